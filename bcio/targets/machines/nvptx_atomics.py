"""Atomic updates that an older NVPTX code generator has only as intrinsics."""

from __future__ import annotations

import re
from typing import Final

from bcio.intrinsics.declare import declare_intrinsic
from bcio.intrinsics.table import intrinsic_named
from bcio.ir.builder import Builder
from bcio.ir.instructions import MemoryAccess
from bcio.ir.types import PointerType
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.machines.nvptx_intrinsics import ATOMIC_OPERATIONS, DEVICE_ATOMICS

_FIRST_WITH_SCOPES: Final = 60
_TYPE_WORDS: Final = {"i32": "32", "i64": "64", "float": "f32", "double": "f64"}


def convert_atomics(conversion: Conversion) -> None:
    if conversion.module.target.family != "nvptx" or conversion.is_upward:
        return
    for update in list(conversion.instructions()):
        if isinstance(update, MemoryAccess) and update.opcode in ("atomicrmw", "cmpxchg"):
            name = _system_wide(conversion, update) or _missing(conversion, update)
            intrinsic = intrinsic_named(f"llvm.nvvm.atomic.{name}")
            if intrinsic is not None and intrinsic.has(conversion.target):
                _call_instead(update, intrinsic.name)


def _has_scopes(update: MemoryAccess) -> bool:
    """Whether the processor has scoped atomics, which came with those on doubles."""
    function = update.function
    assert function is not None
    model = re.match(r"sm_(\d{1,3})", function.attributes.function.string("target-cpu") or "")
    return model is not None and int(model[1]) >= _FIRST_WITH_SCOPES


def _system_wide(conversion: Conversion, update: MemoryAccess) -> str:
    """Older code generators give every update the device's scope, which hides it from the host."""
    type, pointer = update.operands[1].type, update.pointer.type
    assert isinstance(pointer, PointerType)
    is_plain = update.ordering == "monotonic" and pointer.address_space == 0
    if not (conversion.loses(spans.NVPTX_SCOPED_ATOMICS) and is_plain and not update.sync_scope):
        return ""
    if str(type) not in _TYPE_WORDS or not _has_scopes(update):
        return ""
    if update.opcode == "cmpxchg":
        return "cas.gen.i.sys"
    if type.kind != "integer" and update.operation != "fadd":
        return ""
    if update.operation.endswith("_wrap") and str(type) != "i32":
        return ""
    words = [word for word, each in ATOMIC_OPERATIONS.items() if each == update.operation]
    return f"{words[0]}.sys" if words else ""


def _missing(conversion: Conversion, update: MemoryAccess) -> str:
    """One instruction, where the target would else get a loop around `cmpxchg`."""
    if update.opcode != "atomicrmw" or (update.type.kind == "double" and not _has_scopes(update)):
        return ""
    if not conversion.lacks(keywords.ATOMIC_OPERATION.by_name[update.operation]):
        return ""
    suffix = "." + _TYPE_WORDS.get(str(update.type), "")
    words = [word for word, each in DEVICE_ATOMICS.items() if each == update.operation]
    return next((f"load.{word}" for word in words if word.endswith(suffix)), "")


def _call_instead(update: MemoryAccess, name: str) -> None:
    e = Builder(update)
    pointer, value, *new = update.operands
    overloads = [pointer.type] if ".load." in name else [value.type, pointer.type]
    old = e.call(declare_intrinsic(e.module, name, overloads), update.operands)
    update.replace_with(e.aggregate(update.type, [old, e.icmp("eq", old, value)]) if new else old)
