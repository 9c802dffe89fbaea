"""`--target nvvm`: the conversion to libNVVM's release, and the steps that its rules add."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import TargetError
from bcio.ir.metadata import MDTuple
from bcio.ir.module import Module
from bcio.targets.consumers.nvvm import (
    atomics,
    brain_floats,
    calls,
    integers,
    maths,
    ptx,
    refusals,
    symbols,
    tensor_cores,
)
from bcio.targets.conversion import Conversion
from bcio.targets.losses import Losses

_TRIPLE: Final = "nvptx64-nvidia-cuda"
_LAYOUT: Final = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
_IR_VERSION: Final = (2, 0)
_DEBUG_VERSION: Final = (3, 1)

_Steps = tuple[Callable[[Conversion], None], ...]
#: These take what libNVVM can do before the conversion refuses it, widens it or makes a loop.
_BEFORE: Final[_Steps] = (
    symbols.drop_unused,
    atomics.lower_atomics,
    maths.lower_maths,
    integers.lower_integers,
    ptx.inline_intrinsics,
    tensor_cores.inline_matrix_operations,
    brain_floats.replace_bfloats,
    maths.lower_maths,
    maths.lower_remainders,
)
#: Some run again, for what the conversion brings in.
_AFTER: Final[_Steps] = (
    atomics.lower_atomics,
    maths.lower_maths,
    maths.report_flushing,
    ptx.inline_intrinsics,
    integers.lower_integers,
    calls.pass_in_integers,
    symbols.drop_hints,
    symbols.drop_unused,
    refusals.refuse_leftovers,
    symbols.make_names_legal,
)


def lower(module: Module, losses: Losses, to_release: Callable[[], None]) -> None:
    # rustc writes one into every module, and libNVVM has no use for it.
    if module.drop_summary():
        losses.add_hint("ThinLTO summary")
    _state_machine(module)
    _state_version(module)
    _run(_BEFORE, module, losses)
    with symbols.hidden_vendor_intrinsics(module):
        to_release()
    _run(_AFTER, module, losses)


def _run(steps: _Steps, module: Module, losses: Losses) -> None:
    conversion = Conversion(module, module.release, losses)
    try:
        for step in steps:
            step(conversion)
    except TargetError as error:
        raise error.within(conversion.place) from None


def _state_machine(module: Module) -> None:
    if module.triple and module.target.arch != "nvptx64":
        raise refusals.refusal(f"code for {module.triple!r}, only that for nvptx64")
    module.triple = _TRIPLE
    module.data_layout = module.data_layout or _LAYOUT
    if any(module.layout.pointer_bits(space) != 64 for space in refusals.ADDRESS_SPACES):
        raise refusals.refusal("pointers of 32 bits, as `-fcuda-short-ptr` makes them")


def _state_version(module: Module) -> None:
    has_debug_info = bool(module.named_metadata.get("llvm.dbg.cu"))
    numbers = (*_IR_VERSION, *_DEBUG_VERSION) if has_debug_info else _IR_VERSION
    version = MDTuple.get(module.context, [module.context.i32(each) for each in numbers])
    module.named_metadata["nvvmir.version"] = [version]
