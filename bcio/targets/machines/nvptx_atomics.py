"""Atomics, whose ordering and scope an older NVPTX code generator has only as intrinsics."""

# build: compile

from __future__ import annotations

import re
from typing import Final

from bcio.intrinsics.declare import declare_intrinsic
from bcio.intrinsics.table import intrinsic_named
from bcio.ir.builder import Builder
from bcio.ir.instructions import MemoryAccess
from bcio.ir.operand_rules import address_space
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.machines.nvptx_intrinsics import ATOMIC_OPERATIONS, DEVICE_ATOMICS

_FIRST_WITH_SCOPES: Final = 60
_WIDEST_ACCESS: Final = 8
_TYPE_WORDS: Final = {"i32": "32", "i64": "64", "float": "f32", "double": "f64"}
#: The generic and the global address space. The host reaches no other.
_SEEN_BY_HOST: Final = (0, 1)
_ORDERED: Final = {
    **dict.fromkeys(["load", "store", "fence"], spans.NVPTX_ORDERED_LOADS),
    "cmpxchg": spans.NVPTX_ORDERED_SWAPS,
    "atomicrmw": spans.NVPTX_ORDERED_UPDATES,
}
#: The barrier for each scope. Any other gets that of the system.
_BARRIERS: Final = {"singlethread": "cta", "block": "cta", "cluster": "gl", "device": "gl"}


def convert_atomics(conversion: Conversion) -> None:
    if conversion.module.target.family != "nvptx" or conversion.is_upward:
        return
    for access in conversion.instructions():
        if not isinstance(access, MemoryAccess) or not access.ordering:
            continue
        if access.opcode == "fence":
            if conversion.loses(_ORDERED["fence"]):
                _add_barrier(Builder(access), access)
                access.erase()
            continue
        if conversion.loses(_ORDERED[access.opcode]):
            _order_by_barriers(access)
        if access.opcode in ("atomicrmw", "cmpxchg"):
            _convert_update(conversion, access)
        elif conversion.loses(spans.NVPTX_RELAXED_LOADS):
            _make_volatile(conversion, access)


def _make_volatile(conversion: Conversion, access: MemoryAccess) -> None:
    """PTX takes a volatile access for a relaxed one, if it is one instruction."""
    size = conversion.module.layout.store_size(access.accessed_type)
    if size > min(access.alignment, _WIDEST_ACCESS):
        what = f"atomic `{access.opcode}` of {size} bytes aligned to {access.alignment} on NVPTX"
        conversion.require(spans.NVPTX_RELAXED_LOADS, what)
    access.ordering, access.sync_scope = "", ""
    access.flags |= {"volatile"}


def _add_barrier(e: Builder, access: MemoryAccess) -> None:
    level = _BARRIERS.get(access.sync_scope, "sys")
    e.call(declare_intrinsic(e.module, f"llvm.nvvm.membar.{level}"))


def _order_by_barriers(access: MemoryAccess) -> None:
    """The access becomes relaxed, after a barrier if it released and before one if it acquired."""
    e, orderings = Builder(access), {access.ordering, access.failure_ordering}
    if orderings & {"release", "acq_rel", "seq_cst"}:
        _add_barrier(e, access)
    if orderings & {"acquire", "acq_rel", "seq_cst"} and access.opcode != "store":
        e.position_after(access)
        _add_barrier(e, access)
    if access.ordering != "unordered":
        access.ordering = "monotonic"
    if access.failure_ordering:
        access.failure_ordering = "monotonic"


def _convert_update(conversion: Conversion, update: MemoryAccess) -> None:
    """Older code generators give every update the device's scope, which hides it from the host."""
    is_system_wide = not update.sync_scope and address_space(update.pointer.type) in _SEEN_BY_HOST
    is_swap = update.opcode == "cmpxchg"
    # An `atomicrmw` got its scope together with its ordering.
    scopes = spans.NVPTX_SCOPED_ATOMICS if is_swap else spans.NVPTX_ORDERED_UPDATES
    is_narrowed = is_system_wide and conversion.loses(scopes) and _has_scopes(update)
    name = _system_wide(update) if is_narrowed else ""
    intrinsic = intrinsic_named(f"llvm.nvvm.atomic.{name or _missing(conversion, update)}")
    is_called = intrinsic is not None and intrinsic.has(conversion.target)
    if is_narrowed and not (name and is_called):
        conversion.losses.add("the system's scope of an atomic update (it gets the device's)")
    if intrinsic is not None and is_called:
        _call_instead(update, intrinsic.name)


def _has_scopes(update: MemoryAccess) -> bool:
    """Whether the processor has scoped atomics, which came with those on doubles."""
    function = update.function
    assert function is not None
    model = re.match(r"sm_(\d{1,3})", function.attributes.function.string("target-cpu") or "")
    return model is not None and int(model[1]) >= _FIRST_WITH_SCOPES


def _system_wide(update: MemoryAccess) -> str:
    type = update.operands[1].type
    if str(type) not in _TYPE_WORDS:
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
    if ".load." not in name and address_space(pointer.type):
        pointer = e.addrspacecast(pointer, e.module.pointer_to(value.type))
    overloads = [pointer.type] if ".load." in name else [value.type, pointer.type]
    old = e.call(declare_intrinsic(e.module, name, overloads), [pointer, value, *new])
    update.replace_with(e.aggregate(update.type, [old, e.icmp("eq", old, value)]) if new else old)
