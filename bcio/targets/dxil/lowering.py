"""`--target dxil`: the conversion to LLVM 3.7, and the steps that DXIL's rules add."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.module import Module
from bcio.releases import OLDEST
from bcio.targets.dxil import refusals
from bcio.targets.dxil.addresses import narrow_indices, rebuild_addresses
from bcio.targets.dxil.annotations import filter_annotations
from bcio.targets.dxil.cleanup import has_code, remove_unused
from bcio.targets.dxil.declaring import declare_shader, remove_placeholders
from bcio.targets.dxil.flags import Flag, Usage, state_flags, true_flags
from bcio.targets.dxil.integers import widen_integers
from bcio.targets.dxil.maths import lower_maths, mark_pure_operations
from bcio.targets.dxil.metadata import TRIPLE, Declarations, read_declarations
from bcio.targets.dxil.parameters import choose_pointees
from bcio.targets.emitter import replace
from bcio.targets.losses import Losses
from bcio.targets.retarget import convert

# Unless 16-bit types are native, they are hints, and take up 32 bits.
_LAYOUT: Final = "e-m:e-p:32:32-i1:32-i8:{}-i16:{}-i32:32-i64:64-f16:{}-f32:32-f64:64-n8:16:32:64"
_DEFAULT_LAYOUT: Final = _LAYOUT.format(32, 32, 32)
_NATIVE_LAYOUT: Final = _LAYOUT.format(8, 16, 16)
# They only inform an optimiser. One with a result gives its first argument.
_HINTS: Final = ("llvm.assume", "llvm.donothing", "llvm.expect.")
_LIFETIME_MARKERS_SINCE: Final = (6, 6)


def lower_to_dxil(module: Module, losses: Losses) -> None:
    """In place. Valid DXIL stays as it is."""
    refusals.refuse_back_end_input(module)
    declare_shader(module, losses)
    declared = read_declarations(module)
    refusals.refuse_vectors(module, declared)
    # In a shader that states none, an `i16` is an optimiser's and must wrap, as a hint need not.
    has_16_bits = bool(declared.flags & (Flag.LOW_PRECISION | Flag.NATIVE_LOW_PRECISION))
    layout, had_opaque_pointers = module.layout, module.has_opaque_pointers

    # Before the conversion expands what DXIL has operations for, and after, for what it brings in.
    lower_maths(module, losses, has_16_bits)
    convert(module, OLDEST, losses)
    lower_maths(module, losses, has_16_bits)
    mark_pure_operations(module)

    declared = read_declarations(module)
    _drop_hints(module, declared, losses)
    if had_opaque_pointers:
        choose_pointees(module, declared, layout)
    for function in module.functions:
        if not function.is_declaration:
            if layout.pointer_bits() > 32:
                narrow_indices(function)
            rebuild_addresses(function, layout)
            widen_integers(function, has_16_bits)
    remove_placeholders(module, declared)
    filter_annotations(module, losses)

    module.triple = TRIPLE
    is_native = declared.flags & Flag.NATIVE_LOW_PRECISION
    module.data_layout = _NATIVE_LAYOUT if is_native else _DEFAULT_LAYOUT
    if has_code(module):
        remove_unused(module)
        refusals.refuse_leftovers(module, declared, has_16_bits)
        _state_true_flags(module)


def _drop_hints(module: Module, declared: Declarations, losses: Losses) -> None:
    has_markers = declared.shader_model >= _LIFETIME_MARKERS_SINCE
    dropped = _HINTS if has_markers else (*_HINTS, refusals.LIFETIME_MARKERS)
    for function in module.functions:
        for call in function.users if function.name.startswith(dropped) else []:
            if isinstance(call, Call):
                replace(call, None if call.type is module.context.void else call.arguments[0])
                losses.add(f"call of `{function.name}`")


def _state_true_flags(module: Module) -> None:
    usage = Usage(module, read_declarations(module))
    flags = true_flags(usage)
    if flags != usage.declared.flags:
        state_flags(module, flags)
