"""`--target dxil`: the conversion to LLVM 3.7, and the steps that DXIL's rules add."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.calls import Call
from bcio.ir.module import Module
from bcio.shader.cleanup import has_code, remove_unused
from bcio.shader.flags import Flag, Usage, has_16_bits, state_flags, true_flags
from bcio.shader.metadata import TRIPLE, Declarations, read_declarations
from bcio.targets.dxil import refusals
from bcio.targets.dxil.addresses import LIFETIME_MARKERS, narrow_indices, rebuild_addresses
from bcio.targets.dxil.annotations import filter_annotations
from bcio.targets.dxil.declaring import declare_shader
from bcio.targets.dxil.integers import widen_integers
from bcio.targets.dxil.maths import lower_maths, mark_pure_operations
from bcio.targets.dxil.parameters import choose_pointees, named_structs
from bcio.targets.dxil.resources import check_resource_types, drop_used_lists, join_resource_loads
from bcio.targets.dxil.undefined import define_undefined
from bcio.targets.losses import Losses

# Unless 16-bit types are native, they are hints, and take up 32 bits.
_LAYOUT: Final = "e-m:e-p:32:32-i1:32-i8:{}-i16:{}-i32:32-i64:64-f16:{}-f32:32-f64:64-n8:16:32:64"
_DEFAULT_LAYOUT: Final = _LAYOUT.format(32, 32, 32)
_NATIVE_LAYOUT: Final = _LAYOUT.format(8, 16, 16)
# They only inform an optimiser. One with a result gives its first argument.
_HINTS: Final = ("llvm.assume", "llvm.donothing", "llvm.expect.")
_LIFETIME_MARKERS_SINCE: Final = (6, 6)


def lower(module: Module, losses: Losses, to_release: Callable[[], None]) -> None:
    """In place. Valid DXIL stays as it is."""
    refusals.refuse_back_end_input(module)
    declare_shader(module, losses)
    declared = read_declarations(module)
    refusals.refuse_vectors(module, declared)
    keeps_i16 = has_16_bits(declared)
    layout, had_opaque_pointers = module.layout, module.has_opaque_pointers
    struct_names = set(named_structs(module))

    # The conversion goes by the triple.
    module.triple = TRIPLE
    # Before the conversion expands what DXIL has operations for, and after, for what it brings in.
    lower_maths(module, losses, keeps_i16)
    to_release()
    lower_maths(module, losses, keeps_i16)
    mark_pure_operations(module)

    declared = read_declarations(module)
    _drop_hints(module, declared, losses)
    check_resource_types(declared)
    drop_used_lists(module, declared, losses)
    join_resource_loads(module)
    if had_opaque_pointers:
        choose_pointees(module, declared, layout, struct_names)
    for function in module.functions:
        if not function.is_declaration:
            if layout.pointer_bits() > 32:
                narrow_indices(function)
            rebuild_addresses(function, layout)
            widen_integers(function, keeps_i16)
            define_undefined(function, declared.is_library)
    filter_annotations(module, losses)

    is_native = declared.flags & Flag.NATIVE_LOW_PRECISION
    module.data_layout = _NATIVE_LAYOUT if is_native else _DEFAULT_LAYOUT
    if has_code(module):
        # This also turns the global that only carried a resource's type into a typed `undef`.
        remove_unused(module)
        refusals.refuse_leftovers(module, declared, layout)
        _state_true_flags(module)


def _drop_hints(module: Module, declared: Declarations, losses: Losses) -> None:
    has_markers = declared.shader_model >= _LIFETIME_MARKERS_SINCE
    dropped = _HINTS if has_markers else (*_HINTS, LIFETIME_MARKERS)
    for function in module.functions:
        for call in function.users if function.name.startswith(dropped) else []:
            if isinstance(call, Call):
                if call.type is module.context.void:
                    call.erase()
                else:
                    call.replace_with(call.arguments[0])
                losses.add(f"call of `{function.name}`")


def _state_true_flags(module: Module) -> None:
    usage = Usage(module, read_declarations(module))
    flags = true_flags(usage)
    if flags != usage.declared.flags:
        state_flags(module, flags)
