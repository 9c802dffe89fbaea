"""Atomic operations. One that the target lacks becomes a loop around `cmpxchg`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.constants import Constant
from bcio.ir.instructions import Instruction, MemoryAccess, Phi
from bcio.ir.operand_rules import lanes_of, releases_updating, strongest_failure
from bcio.ir.result_types import cmpxchg_type
from bcio.ir.types import FloatType, IntegerType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.literals import Ordering
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics.lowering import IntrinsicEmitter
from bcio.targets.loops import insert_loop

_Update = Callable[[Builder, Value, Value], Value]

_ELEMENTWISE: Final = frozenset(["elementwise"])
#: The weakest ordering for success that covers an `acquire` failure.
_ACQUIRING: Final[dict[Ordering, Ordering]] = {"monotonic": "acquire", "release": "acq_rel"}


def _increment_with_wrap(e: Builder, old: Value, limit: Value) -> Value:
    return e.select(e.icmp("uge", old, limit), 0, e.add(old, 1))


def _decrement_with_wrap(e: Builder, old: Value, limit: Value) -> Value:
    wraps = e.or_(e.icmp("eq", old, 0), e.icmp("ugt", old, limit))
    return e.select(wraps, limit, e.sub(old, 1))


def _subtract_if_possible(e: Builder, old: Value, value: Value) -> Value:
    return e.select(e.icmp("uge", old, value), e.sub(old, value), old)


#: How each operation gives its new value. The others are binary operations of the same name.
_UPDATES: Final[dict[str, _Update]] = {
    "xchg": lambda e, old, value: value,
    "nand": lambda e, old, value: e.xor(e.and_(old, value), -1),
    "uinc_wrap": _increment_with_wrap,
    "udec_wrap": _decrement_with_wrap,
    "usub_cond": _subtract_if_possible,
}
_INTRINSICS: Final = {
    **{name: name for name in ("umax", "umin")},
    **{"f" + name: name for name in ("maximum", "minimum", "maximumnum", "minimumnum")},
    "max": "smax",
    "min": "smin",
    "fmax": "maxnum",
    "fmin": "minnum",
    "usub_sat": "usub.sat",
}

#: Which releases let an access work on a class of type other than integers.
_OPERAND_TYPES: Final[dict[tuple[str, type[Type]], Span]] = {
    **{
        (opcode, kind): spans.ATOMIC_ACCESS_TO_FLOATS_AND_POINTERS
        for opcode in ("load", "store")
        for kind in (FloatType, PointerType)
    },
    ("load", VectorType): spans.ATOMIC_ACCESS_TO_VECTORS,
    ("store", VectorType): spans.ATOMIC_ACCESS_TO_VECTORS,
    ("cmpxchg", PointerType): spans.CMPXCHG_OF_POINTERS,
}


def convert_atomic(conversion: Conversion, access: MemoryAccess) -> None:
    is_by_lane = "elementwise" in access.flags and conversion.lacks(spans.ELEMENTWISE_ATOMICS)
    # Lanes within one byte can only be updated together, which is the stronger promise.
    if is_by_lane and conversion.module.layout.size_in_bits(access.type.scalar) >= 8:
        _update_each_lane(conversion, access)
        return
    is_named_scope = access.sync_scope not in keywords.SYNC_SCOPE.by_name
    if is_named_scope and not conversion.target.has_named_sync_scopes:
        access.sync_scope = ""
        conversion.losses.add_hint("sync scope (widened to the whole system)")
    if access.opcode in ("cmpxchg", "atomicrmw"):
        _convert_alignment(conversion, access)
    if access.opcode == "cmpxchg" and conversion.lacks(spans.STRONGER_FAILURE_ORDERING):
        if access.failure_ordering == "seq_cst":
            access.ordering = "seq_cst"
        elif access.failure_ordering == "acquire":
            access.ordering = _ACQUIRING.get(access.ordering, access.ordering)
    feature = _OPERAND_TYPES.get((access.opcode, type(access.accessed_type)), spans.ALWAYS)
    if access.opcode == "atomicrmw":
        feature = releases_updating(access.operation, access.type, access.flags)
        if is_by_lane:
            access.flags -= _ELEMENTWISE
    if access.operation not in ("", "xchg"):
        operation = keywords.ATOMIC_OPERATION.by_name[access.operation]
        if conversion.lacks(feature) or conversion.lacks(operation):
            expand_to_loop(conversion, access)
    elif conversion.lacks(feature):
        _access_as_integer(access)


def _update_each_lane(conversion: Conversion, update: MemoryAccess) -> None:
    e, type = Builder(update, any_release=True), update.type
    size, lanes = conversion.module.layout.store_size(type.scalar), []
    for index in range(lanes_of(type)):
        offset, lane = index * size, update.clone()
        pointer = (
            e.getelementptr(update.pointer, [offset], e.context.i8) if index else update.pointer
        )
        lane.set_operands([pointer, e.extractelement(update.operands[1], index)])
        lane.mutate_type(type.scalar)
        lane.flags -= _ELEMENTWISE
        assert isinstance(lane, MemoryAccess)
        lane.alignment = math.gcd(update.alignment, offset)
        lanes.append(e.insert(lane))
    update.replace_with(e.aggregate(type, lanes))
    for lane in lanes:
        convert_atomic(conversion, lane)


def _convert_alignment(conversion: Conversion, access: MemoryAccess) -> None:
    """Where it cannot be stated, the alignment is the size."""
    size = conversion.module.layout.store_size(access.accessed_type)
    if conversion.target.has_atomic_alignment:
        access.alignment = access.alignment or size
        return
    if 0 < access.alignment < size:
        conversion.require(spans.UNDERALIGNED_ATOMICS, f"under-aligned `{access.opcode}`")
    access.alignment = 0


def _integer_for(e: Builder, type: Type) -> Type:
    return IntegerType.get(e.context, e.module.layout.size_in_bits(type))


def _access_as_integer(access: MemoryAccess) -> None:
    e, type = Builder(access), access.accessed_type
    integer = _integer_for(e, type)
    pointer_at = 1 if access.opcode == "store" else 0
    twin = access.clone()
    twin.set_operands(
        e.point_to(operand, integer) if at == pointer_at else e.reinterpret(operand, integer)
        for at, operand in enumerate(access.operands)
    )
    # What metadata says about a pointer or a float does not hold of an integer.
    twin.attachments = ()
    if access.opcode == "store":
        e.insert(twin)
        access.erase()
    elif access.opcode == "cmpxchg":
        twin.mutate_type(cmpxchg_type(integer))
        e.insert(twin)
        parts = [e.reinterpret(e.extractvalue(twin, 0), type), e.extractvalue(twin, 1)]
        access.replace_with(e.aggregate(access.type, parts))
    else:
        twin.mutate_type(integer)
        access.replace_with(e.reinterpret(e.insert(twin), type))


def expand_to_loop(conversion: Conversion, update: MemoryAccess) -> None:
    before = Builder(update)
    integer = _integer_for(before, update.type)
    pointer = before.point_to(update.pointer, integer)
    enter, repeat = insert_loop(update)
    head, loop = enter.block, repeat.block
    assert head is not None and loop is not None

    # A plain load would race, and so read `undef`. A volatile update must not gain an access of
    # another kind, so it starts from a guess.
    first: Value = Constant.null(integer)
    if "volatile" not in update.flags:
        size = conversion.module.layout.store_size(integer)
        load = MemoryAccess("load", integer, (pointer,), update.alignment or size)
        load.ordering, load.sync_scope = "monotonic", update.sync_scope
        first = Builder(enter).insert(load)

    e = Builder(repeat)
    seen = e.insert(Phi(integer, (first,), (head,)))
    old = e.reinterpret(seen, update.type)
    new = e.reinterpret(_updated(conversion, repeat, update, old), integer)
    swap = MemoryAccess("cmpxchg", cmpxchg_type(integer), (pointer, seen, new), update.alignment)
    swap.flags, swap.sync_scope, swap.ordering = update.flags, update.sync_scope, update.ordering
    swap.failure_ordering = strongest_failure(update.ordering)
    e.insert(swap)
    seen.add_incoming(e.extractvalue(swap, 0), loop)
    repeat.set_operand(0, e.extractvalue(swap, 1))
    update.replace_with(old)


def _updated(conversion: Conversion, at: Instruction, update: MemoryAccess, old: Value) -> Value:
    operation, value = update.operation, update.operands[1]
    if operation in _INTRINSICS:
        return IntrinsicEmitter(conversion, at).intrinsic(_INTRINSICS[operation], old, value)
    if operation in _UPDATES:
        return _UPDATES[operation](Builder(at), old, value)
    return Builder(at).binary(operation, old, value)
