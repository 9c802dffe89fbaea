"""Atomic operations. One that the target lacks becomes a loop around `cmpxchg`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.constants import Constant
from bcio.ir.instructions import Instruction, MemoryAccess, Phi
from bcio.ir.operand_rules import strongest_failure
from bcio.ir.result_types import cmpxchg_type
from bcio.ir.types import FloatType, IntegerType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.literals import (
    Ordering,
)
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.emitter import Emitter, replace
from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_Update = Callable[[IntrinsicEmitter, Value, Value], Value]

#: The weakest ordering for success that covers an `acquire` failure.
_ACQUIRING: Final[dict[Ordering, Ordering]] = {"monotonic": "acquire", "release": "acq_rel"}


def _increment_with_wrap(e: IntrinsicEmitter, old: Value, limit: Value) -> Value:
    return e.select(e.compare("uge", old, limit), 0, e.op("add", old, 1))


def _decrement_with_wrap(e: IntrinsicEmitter, old: Value, limit: Value) -> Value:
    wraps = e.op("or", e.compare("eq", old, 0), e.compare("ugt", old, limit))
    return e.select(wraps, limit, e.op("sub", old, 1))


def _subtract_if_possible(e: IntrinsicEmitter, old: Value, value: Value) -> Value:
    return e.select(e.compare("uge", old, value), e.op("sub", old, value), old)


_UPDATES: Final[dict[str, _Update]] = {
    "fadd": lambda e, old, value: e.op("fadd", old, value),
    "fsub": lambda e, old, value: e.op("fsub", old, value),
    "fmax": lambda e, old, value: e.intrinsic("maxnum", old, value),
    "fmin": lambda e, old, value: e.intrinsic("minnum", old, value),
    "fmaximum": lambda e, old, value: e.intrinsic("maximum", old, value),
    "fminimum": lambda e, old, value: e.intrinsic("minimum", old, value),
    "uinc_wrap": _increment_with_wrap,
    "udec_wrap": _decrement_with_wrap,
    "usub_cond": _subtract_if_possible,
    "usub_sat": lambda e, old, value: e.intrinsic("usub.sat", old, value),
}

#: Which releases let an operation work on a class of type other than integers.
_OPERAND_TYPES: Final[dict[tuple[str, type[Type]], Span]] = {
    **{
        (opcode, kind): spans.ATOMIC_ACCESS_TO_FLOATS_AND_POINTERS
        for opcode in ("load", "store")
        for kind in (FloatType, PointerType)
    },
    ("load", VectorType): spans.ATOMIC_ACCESS_TO_VECTORS,
    ("store", VectorType): spans.ATOMIC_ACCESS_TO_VECTORS,
    ("cmpxchg", PointerType): spans.CMPXCHG_OF_POINTERS,
    ("atomicrmw", FloatType): spans.XCHG_OF_FLOATS,
    ("atomicrmw", PointerType): spans.XCHG_OF_POINTERS,
    ("atomicrmw", VectorType): spans.ATOMIC_UPDATE_OF_VECTORS,
}


def convert_atomic(conversion: Conversion, access: MemoryAccess) -> None:
    is_named_scope = access.sync_scope not in keywords.SYNC_SCOPE.by_name
    if is_named_scope and not conversion.target.has_named_sync_scopes:
        access.sync_scope = ""
        conversion.losses.add("sync scope (widened to the whole system)")
    if access.opcode in ("cmpxchg", "atomicrmw"):
        _convert_alignment(conversion, access)
    if access.opcode == "cmpxchg" and conversion.lacks(spans.STRONGER_FAILURE_ORDERING):
        if access.failure_ordering == "seq_cst":
            access.ordering = "seq_cst"
        elif access.failure_ordering == "acquire":
            access.ordering = _ACQUIRING.get(access.ordering, access.ordering)
    feature = _OPERAND_TYPES.get((access.opcode, type(access.accessed_type)), spans.ALWAYS)
    if access.operation in _UPDATES:
        operation = keywords.ATOMIC_OPERATION.by_name[access.operation]
        if conversion.lacks(feature) or conversion.lacks(operation):
            _expand_to_loop(conversion, access)
    elif conversion.lacks(feature):
        _access_as_integer(access)


def _convert_alignment(conversion: Conversion, access: MemoryAccess) -> None:
    """Where it cannot be stated, the alignment is the size."""
    size = conversion.module.layout.store_size(access.accessed_type)
    if conversion.target.has_atomic_alignment:
        access.alignment = access.alignment or size
        return
    if 0 < access.alignment < size:
        conversion.require(spans.UNDERALIGNED_ATOMICS, f"under-aligned `{access.opcode}`")
    access.alignment = 0


def _integer_for(e: Emitter, type: Type) -> Type:
    return IntegerType.get(e.context, e.module.layout.size_in_bits(type))


def _access_as_integer(access: MemoryAccess) -> None:
    e, type = Emitter(access), access.accessed_type
    integer = _integer_for(e, type)
    pointer_at = 1 if access.opcode == "store" else 0
    twin = access.clone()
    twin._operands = tuple(
        e.point_to(operand, integer) if at == pointer_at else e.reinterpret(operand, integer)
        for at, operand in enumerate(access.operands)
    )
    # What metadata says about a pointer or a float does not hold of an integer.
    twin.attachments = ()
    if access.opcode == "store":
        e.put(twin)
        replace(access, None)
    elif access.opcode == "cmpxchg":
        twin._type = cmpxchg_type(integer)
        e.put(twin)
        parts = [e.reinterpret(e.member(twin, 0), type), e.member(twin, 1)]
        replace(access, e.assemble(access.type, parts))
    else:
        twin._type = integer
        replace(access, e.reinterpret(e.put(twin), type))


def _expand_to_loop(conversion: Conversion, update: MemoryAccess) -> None:
    context, before = conversion.context, Emitter(update)
    integer = _integer_for(before, update.type)
    pointer = before.point_to(update.pointer, integer)
    head, function = update._home(), update.function
    assert function is not None
    tail = head.split(update)
    loop, enter = function.add_block(after=head), head.terminator
    assert enter is not None
    enter.set_operand(0, loop)
    repeat = Instruction("br", context.void, (Constant.null(context.i1), tail, loop))
    repeat.location = update.location
    loop.append(repeat)

    # A plain load would race, and so read `undef`. A volatile update must not gain an access of
    # another kind, so it starts from a guess.
    first: Value = Constant.null(integer)
    if "volatile" not in update.flags:
        size = conversion.module.layout.store_size(integer)
        load = MemoryAccess("load", integer, (pointer,), update.alignment or size)
        load.ordering, load.sync_scope = "monotonic", update.sync_scope
        first = Emitter(enter).put(load)

    e = IntrinsicEmitter(conversion, repeat)
    seen = e.put(Phi(integer, (first,), (head,)))
    old = e.reinterpret(seen, update.type)
    new = e.reinterpret(_UPDATES[update.operation](e, old, update.operands[1]), integer)
    swap = MemoryAccess("cmpxchg", cmpxchg_type(integer), (pointer, seen, new), update.alignment)
    swap.flags, swap.sync_scope, swap.ordering = update.flags, update.sync_scope, update.ordering
    swap.failure_ordering = strongest_failure(update.ordering)
    e.put(swap)
    seen.add_incoming(e.member(swap, 0), loop)
    repeat.set_operand(0, e.member(swap, 1))
    replace(update, old)
