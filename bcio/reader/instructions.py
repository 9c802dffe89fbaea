"""The records of instructions that compute a value or touch memory."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import FormatError
from bcio.ir import result_types
from bcio.ir.flags import INBOUNDS, NO_FLAGS, VOLATILE, Flags
from bcio.ir.instructions import (
    AggregateAccess,
    Alloca,
    Compare,
    GetElementPtr,
    Instruction,
    MemoryAccess,
    Phi,
)
from bcio.ir.operand_rules import strongest_failure
from bcio.ir.result_types import as_vector, is_floating, pointee_of, takes_fast_math
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.reader.body import Body
from bcio.reader.expressions import binary_opcode
from bcio.records.flags import decode_flags
from bcio.records.generated import function as records
from bcio.records.generated import keywords
from bcio.records.runtime import to_signed
from bcio.records.values import ELEMENTWISE, decode_alignment

InstructionReader = Callable[[Body, list[int]], Instruction]
_INTEGER_PREDICATE: Final = keywords.INTEGER_PREDICATE
_FLOAT_PREDICATE: Final = keywords.FLOAT_PREDICATE
_CAST: Final = keywords.CAST


def _flags(opcode: str, bits: int) -> Flags:
    return decode_flags(opcode, bits) if bits else NO_FLAGS


def _unary(body: Body, ops: list[int]) -> Instruction:
    record = records.InstUnop(ops, body.ids)
    opcode = keywords.UNARY_OPERATION.decode(record.opcode)
    value = body.typed(record.value, record.value_type)
    return Instruction(opcode, value._type, (value,), _flags(opcode, record.flags))


def _binary(body: Body, ops: list[int]) -> Instruction:
    record = records.InstBinop(ops, body.ids)
    lhs = body.typed(record.lhs, record.lhs_type)
    opcode = binary_opcode(record.opcode, lhs._type)
    rhs = body.value(record.rhs, lhs._type)
    return Instruction(opcode, lhs._type, (lhs, rhs), _flags(opcode, record.flags))


def _cast(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCast(ops, body.ids)
    opcode = _CAST.decode(record.opcode)
    value = body.typed(record.value, record.value_type)
    return Instruction(opcode, body.state.type(record.type), (value,), _flags(opcode, record.flags))


def _freeze(body: Body, ops: list[int]) -> Instruction:
    record = records.InstFreeze(ops, body.ids)
    value = body.typed(record.value, record.value_type)
    return Instruction("freeze", value._type, (value,))


def _compare(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCmp2(ops, body.ids)
    lhs = body.typed(record.lhs, record.lhs_type)
    predicate: str
    if is_floating(lhs._type):
        opcode, predicate = "fcmp", _FLOAT_PREDICATE.decode(record.predicate)
    else:
        opcode, predicate = "icmp", _INTEGER_PREDICATE.decode(record.predicate)
    type = result_types.comparison_type(lhs._type)
    compare = Compare(opcode, type, predicate, lhs, body.value(record.rhs, lhs._type))
    compare._flags = _flags(opcode, record.flags)
    return compare


def _select(body: Body, ops: list[int]) -> Instruction:
    record = records.InstVselect(ops, body.ids)
    if_true = body.typed(record.if_true, record.if_true_type)
    if_false = body.value(record.if_false, if_true._type)
    operands = (body.typed(record.condition, record.condition_type), if_true, if_false)
    select = Instruction("select", if_true._type, operands)
    if record.flags and takes_fast_math(select._type):
        select._flags = decode_flags("select", record.flags)
    return select


def _old_select(body: Body, ops: list[int]) -> Instruction:
    record = records.InstSelect(ops, body.ids)
    if_true = body.typed(record.if_true, record.if_true_type)
    condition = body.value(record.condition, body.context.i1)
    operands = (condition, if_true, body.value(record.if_false, if_true._type))
    return Instruction("select", if_true._type, operands)


def _phi(body: Body, ops: list[int]) -> Instruction:
    record = records.InstPhi(ops)
    type = body.state.type(record.type)
    pairs = record.incoming
    values: list[Value] = []
    blocks = []
    for at in range(0, len(pairs) - 1, 2):
        value_id = body.ids.next_id - to_signed(pairs[at]) if body.ids.is_relative else pairs[at]
        values.append(body.value(value_id & 0xFFFFFFFF, type))
        blocks.append(body.block(pairs[at + 1]))
    phi = Phi(type, tuple(values), tuple(blocks))
    if len(pairs) % 2 and takes_fast_math(type):
        phi._flags = _flags("phi", pairs[-1])
    return phi


def _gep_of(source_type: Type | None, operands: list[Value], flags: Flags) -> Instruction:
    if not operands:
        raise FormatError("getelementptr has no pointer")
    source = pointee_of(operands[0]._type) if source_type is None else source_type
    fixed = tuple(operands)
    return GetElementPtr(result_types.gep_type(source, fixed), source, fixed, flags)


def _gep(body: Body, ops: list[int]) -> Instruction:
    record = records.InstGep(ops)
    bits = record.flags if body.state.release.has_gep_wrap_flags else min(record.flags, 1)
    operands = body.all_typed(record.operands, 0)
    return _gep_of(body.state.type(record.source_type), operands, _flags("getelementptr", bits))


def _old_gep(body: Body, ops: list[int]) -> Instruction:
    return _gep_of(None, body.all_typed(records.decode_inst_gep_old(ops), 0), NO_FLAGS)


def _old_inbounds_gep(body: Body, ops: list[int]) -> Instruction:
    return _gep_of(None, body.all_typed(records.decode_inst_inbounds_gep_old(ops), 0), INBOUNDS)


def _extract_value(body: Body, ops: list[int]) -> Instruction:
    record = records.InstExtractval(ops, body.ids)
    aggregate = body.typed(record.aggregate, record.aggregate_type)
    type = result_types.extracted_type(aggregate._type, record.indices)
    return AggregateAccess("extractvalue", type, (aggregate,), tuple(record.indices))


def _insert_value(body: Body, ops: list[int]) -> Instruction:
    record = records.InstInsertval(ops, body.ids)
    aggregate = body.typed(record.aggregate, record.aggregate_type)
    value = body.typed(record.value, record.value_type)
    if result_types.extracted_type(aggregate._type, record.indices) is not value._type:
        raise FormatError(f"that member of {aggregate._type} is not of type {value._type}")
    return AggregateAccess(
        "insertvalue", aggregate._type, (aggregate, value), tuple(record.indices)
    )


def _extract_element(body: Body, ops: list[int]) -> Instruction:
    record = records.InstExtractelt(ops, body.ids)
    vector = body.typed(record.vector, record.vector_type)
    index = body.typed(record.index, record.index_type)
    return Instruction("extractelement", as_vector(vector._type).element, (vector, index))


def _insert_element(body: Body, ops: list[int]) -> Instruction:
    record = records.InstInsertelt(ops, body.ids)
    vector = body.typed(record.vector, record.vector_type)
    element = body.value(record.element, as_vector(vector._type).element)
    index = body.typed(record.index, record.index_type)
    return Instruction("insertelement", vector._type, (vector, element, index))


def _shuffle(body: Body, ops: list[int]) -> Instruction:
    record = records.InstShufflevec(ops, body.ids)
    lhs = body.typed(record.lhs, record.lhs_type)
    mask = body.typed(record.mask, record.mask_type)
    type = result_types.shuffle_type(lhs._type, mask._type)
    return Instruction("shufflevector", type, (lhs, body.value(record.rhs, lhs._type), mask))


def _va_arg(body: Body, ops: list[int]) -> Instruction:
    record = records.InstVaarg(ops, body.ids)
    arguments = body.value(record.arguments, body.state.type(record.list_type))
    return Instruction("va_arg", body.state.type(record.type), (arguments,))


def _alloca(body: Body, ops: list[int]) -> Instruction:
    record = records.InstAlloca(ops)
    state = body.state
    stated = state.type(record.type)
    allocated = stated if record.explicit_type else pointee_of(stated)
    space = record.address_space
    if space < 0:
        space = state.module.layout.alloca_address_space
    count = body.value(record.count, state.type(record.count_type))
    alignment = decode_alignment(record.alignment_high << 5 | record.alignment_low)
    alloca = Alloca(state.module.pointer_to(allocated, space), allocated, count, alignment)
    if record.inalloca or record.swifterror:
        alloca._flags = frozenset(
            ["inalloca"] * record.inalloca + ["swifterror"] * record.swifterror
        )
    return alloca


def _access(
    opcode: str, type: Type, operands: tuple[Value, ...], alignment: int, is_volatile: int
) -> MemoryAccess:
    access = MemoryAccess(opcode, type, operands, decode_alignment(alignment))
    pointer = access.pointer._type
    if not isinstance(pointer, PointerType):
        raise FormatError(f"{opcode} needs a pointer, not {pointer}")
    if pointer.pointee is not None and pointer.pointee is not access.accessed_type:
        raise FormatError(f"{opcode} of {access.accessed_type} cannot go through {pointer}")
    if is_volatile:
        access._flags = VOLATILE
    return access


def _atomic(body: Body, access: MemoryAccess, ordering: int, sync_scope: int) -> MemoryAccess:
    if ordering == 0:
        raise FormatError("an atomic instruction has no ordering")
    access._ordering = keywords.ORDERING.decode(ordering)
    access._sync_scope = body.state.sync_scope(sync_scope)
    return access


def _lacks_type(body: Body, ops: list[int], fields: int) -> bool:
    """Before 3.7 a load did not state its type, which only the record's length shows."""
    is_forward = len(ops) > 0 and body.ids.absolute(ops[0]) >= body.ids.next_id
    return len(ops) == fields + is_forward


def _load(body: Body, ops: list[int]) -> MemoryAccess:
    if _lacks_type(body, ops, 3):
        return _old_load(body, ops)
    record = records.InstLoad(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    type = body.state.type(record.type)
    return _access("load", type, (pointer,), record.alignment, record.is_volatile)


def _old_load(body: Body, ops: list[int]) -> MemoryAccess:
    record = records.InstLoadOld(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    return _access(
        "load", pointee_of(pointer._type), (pointer,), record.alignment, record.is_volatile
    )


def _atomic_load(body: Body, ops: list[int]) -> Instruction:
    if _lacks_type(body, ops, 5):
        old = records.InstLoadatomicOld(ops, body.ids)
        return _atomic(body, _old_load(body, ops), old.ordering, old.sync_scope)
    record = records.InstLoadatomic(ops, body.ids)
    return _atomic(body, _load(body, ops), record.ordering, record.sync_scope)


def _store(body: Body, ops: list[int]) -> MemoryAccess:
    record = records.InstStore(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    operands = (body.typed(record.value, record.value_type), pointer)
    return _access("store", body.context.void, operands, record.alignment, record.is_volatile)


def _old_store(body: Body, ops: list[int]) -> MemoryAccess:
    record = records.InstStoreOld(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    operands = (body.value(record.value, pointee_of(pointer._type)), pointer)
    return _access("store", body.context.void, operands, record.alignment, record.is_volatile)


def _atomic_store(body: Body, ops: list[int]) -> Instruction:
    record = records.InstStoreatomic(ops, body.ids)
    return _atomic(body, _store(body, ops), record.ordering, record.sync_scope)


def _old_atomic_store(body: Body, ops: list[int]) -> Instruction:
    record = records.InstStoreatomicOld(ops, body.ids)
    return _atomic(body, _old_store(body, ops), record.ordering, record.sync_scope)


def _fence(body: Body, ops: list[int]) -> Instruction:
    record = records.InstFence(ops)
    fence = MemoryAccess("fence", body.context.void, ())
    return _atomic(body, fence, record.ordering, record.sync_scope)


def _exchange(
    body: Body,
    record: records.InstCmpxchg | records.InstCmpxchgOld,
    pointer: Value,
    expected: Value,
) -> Instruction:
    operands = (pointer, expected, body.value(record.new, expected._type))
    type = result_types.cmpxchg_type(expected._type)
    access = _access("cmpxchg", type, operands, record.alignment, record.is_volatile)
    _atomic(body, access, record.ordering, record.sync_scope)
    implied = strongest_failure(access._ordering)
    access.failure_ordering = keywords.ORDERING.decode(record.failure_ordering) or implied
    if record.is_weak > 0:
        access._flags |= {"weak"}
    if record.is_weak >= 0:
        return access
    # Before `weak`, the result was the old value alone.
    body.prelude = access
    return AggregateAccess("extractvalue", expected._type, (access,), (0,))


def _cmpxchg(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCmpxchg(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    return _exchange(body, record, pointer, body.typed(record.expected, record.expected_type))


def _old_cmpxchg(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCmpxchgOld(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    return _exchange(body, record, pointer, body.value(record.expected, pointee_of(pointer._type)))


def _update(
    body: Body,
    record: records.InstAtomicrmw | records.InstAtomicrmwOld,
    pointer: Value,
    value: Value,
) -> Instruction:
    access = _access(
        "atomicrmw", value._type, (pointer, value), record.alignment, record.is_volatile
    )
    access.operation = keywords.ATOMIC_OPERATION.decode(record.operation & ~ELEMENTWISE)
    if record.operation & ELEMENTWISE:
        access._flags |= {"elementwise"}
    return _atomic(body, access, record.ordering, record.sync_scope)


def _atomicrmw(body: Body, ops: list[int]) -> Instruction:
    record = records.InstAtomicrmw(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    return _update(body, record, pointer, body.typed(record.value, record.value_type))


def _old_atomicrmw(body: Body, ops: list[int]) -> Instruction:
    record = records.InstAtomicrmwOld(ops, body.ids)
    pointer = body.typed(record.pointer, record.pointer_type)
    return _update(body, record, pointer, body.value(record.value, pointee_of(pointer._type)))


READERS: Final[dict[int, InstructionReader]] = {
    records.INST_UNOP: _unary,
    records.INST_BINOP: _binary,
    records.INST_CAST: _cast,
    records.INST_FREEZE: _freeze,
    records.INST_CMP: _compare,
    records.INST_CMP2: _compare,
    records.INST_VSELECT: _select,
    records.INST_SELECT: _old_select,
    records.INST_PHI: _phi,
    records.INST_GEP: _gep,
    records.INST_GEP_OLD: _old_gep,
    records.INST_INBOUNDS_GEP_OLD: _old_inbounds_gep,
    records.INST_EXTRACTVAL: _extract_value,
    records.INST_INSERTVAL: _insert_value,
    records.INST_EXTRACTELT: _extract_element,
    records.INST_INSERTELT: _insert_element,
    records.INST_SHUFFLEVEC: _shuffle,
    records.INST_VAARG: _va_arg,
    records.INST_ALLOCA: _alloca,
    records.INST_LOAD: _load,
    records.INST_LOADATOMIC: _atomic_load,
    records.INST_STORE: _store,
    records.INST_STORE_OLD: _old_store,
    records.INST_STOREATOMIC: _atomic_store,
    records.INST_STOREATOMIC_OLD: _old_atomic_store,
    records.INST_FENCE: _fence,
    records.INST_CMPXCHG: _cmpxchg,
    records.INST_CMPXCHG_OLD: _old_cmpxchg,
    records.INST_ATOMICRMW: _atomicrmw,
    records.INST_ATOMICRMW_OLD: _old_atomicrmw,
}
