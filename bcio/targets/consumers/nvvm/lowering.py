"""`--target nvvm`: the conversion to libNVVM's release, and the steps that its rules add."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import TargetError
from bcio.ir.metadata import MDTuple
from bcio.ir.module import Module
from bcio.targets.losses import Losses

_TRIPLE: Final = "nvptx64-nvidia-cuda"
_IR_VERSION: Final = (2, 0)
_DEBUG_VERSION: Final = (3, 1)


def lower(module: Module, losses: Losses, to_release: Callable[[], None]) -> None:
    if module.target.arch != "nvptx64":
        raise TargetError(f"NVVM IR is for nvptx64, and this module is for `{module.triple}`")
    to_release()
    module.triple = _TRIPLE
    _state_version(module)


def _state_version(module: Module) -> None:
    has_debug_info = bool(module.named_metadata.get("llvm.dbg.cu"))
    numbers = (*_IR_VERSION, *_DEBUG_VERSION) if has_debug_info else _IR_VERSION
    version = MDTuple.get(module.context, [module.context.i32(each) for each in numbers])
    module.named_metadata["nvvmir.version"] = [version]
