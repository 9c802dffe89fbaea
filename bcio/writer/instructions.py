"""The records of instructions that compute a value or touch memory."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.errors import TargetError
from bcio.ir.instructions import (
    AggregateAccess,
    Alloca,
    Compare,
    GetElementPtr,
    Instruction,
    MemoryAccess,
    Phi,
)
from bcio.ir.types import PointerType
from bcio.records.generated import function as records
from bcio.records.generated import keywords
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.runtime import from_signed
from bcio.records.values import (
    ELEMENTWISE,
    encode_alignment,
    encode_predicate,
)
from bcio.writer.body import Encoder, InstructionWriter

_KINDS: Final = INSTRUCTIONS


def _binary(w: InstructionWriter, instruction: Instruction) -> None:
    lhs, rhs = instruction._operands
    left, code = w.id(lhs), _KINDS[instruction._opcode].code
    ops = records.encode_inst_binop(
        left, w.forward_type(lhs, left), w.id(rhs), code, w.flags(instruction), w.numbering
    )
    w.emit(records.INST_BINOP, ops)


def _unary(w: InstructionWriter, instruction: Instruction) -> None:
    value = instruction._operands[0]
    code, flags = _KINDS[instruction._opcode].code, w.flags(instruction)
    w.emit(
        records.INST_UNOP,
        records.encode_inst_unop(w.id(value), w.type(value), code, flags, w.numbering),
    )


def _freeze(w: InstructionWriter, instruction: Instruction) -> None:
    value = instruction._operands[0]
    w.emit(records.INST_FREEZE, records.encode_inst_freeze(w.id(value), w.type(value), w.numbering))


def _cast(w: InstructionWriter, cast: Instruction) -> None:
    value = cast._operands[0]
    source, code = w.id(value), _KINDS[cast._opcode].code
    ops = records.encode_inst_cast(
        source, w.forward_type(value, source), w.type(cast), code, w.flags(cast), w.numbering
    )
    w.emit(records.INST_CAST, ops)


def _compare(w: InstructionWriter, compare: Instruction) -> None:
    assert isinstance(compare, Compare)
    lhs, rhs = compare._operands
    left, predicate = w.id(lhs), encode_predicate(compare._opcode, compare._predicate, w.release)
    ops = records.encode_inst_cmp2(
        left, w.forward_type(lhs, left), w.id(rhs), predicate, w.flags(compare), w.numbering
    )
    w.emit(records.INST_CMP2, ops)


def _select(w: InstructionWriter, select: Instruction) -> None:
    test, yes, no = select._operands
    ops = records.encode_inst_vselect(
        w.id(yes), w.type(yes), w.id(no), w.id(test), w.type(test), w.flags(select), w.numbering
    )
    w.emit(records.INST_VSELECT, ops)


def _phi(w: InstructionWriter, phi: Instruction) -> None:
    assert isinstance(phi, Phi)
    incoming = []
    for at, value in enumerate(phi._operands):
        incoming.append(from_signed(w.numbering.next_id - w.id(value)))
        incoming.append(w.ids.block_id(phi._blocks[at]))
    if phi._flags:
        incoming.append(w.flags(phi))
    w.emit(records.INST_PHI, records.encode_inst_phi(w.type(phi), incoming))


def _gep(w: InstructionWriter, gep: Instruction) -> None:
    assert isinstance(gep, GetElementPtr)
    source = w.ids.type_id(gep._source_type)
    w.emit(
        records.INST_GEP, records.encode_inst_gep(w.flags(gep), source, w.all_typed(gep._operands))
    )


def _aggregate(w: InstructionWriter, access: Instruction) -> None:
    assert isinstance(access, AggregateAccess)
    whole, part, indices = access._operands[0], access._operands[-1], list(access.indices)
    if access._opcode == "extractvalue":
        ops = records.encode_inst_extractval(w.id(whole), w.type(whole), indices, w.numbering)
        w.emit(records.INST_EXTRACTVAL, ops)
    else:
        ops = records.encode_inst_insertval(
            w.id(whole), w.type(whole), w.id(part), w.type(part), indices, w.numbering
        )
        w.emit(records.INST_INSERTVAL, ops)


def _extract_element(w: InstructionWriter, instruction: Instruction) -> None:
    vector, index = instruction._operands
    ops = records.encode_inst_extractelt(
        w.id(vector), w.type(vector), w.id(index), w.type(index), w.numbering
    )
    w.emit(records.INST_EXTRACTELT, ops)


def _insert_element(w: InstructionWriter, instruction: Instruction) -> None:
    vector, element, index = instruction._operands
    ops = records.encode_inst_insertelt(
        w.id(vector), w.type(vector), w.id(element), w.id(index), w.type(index), w.numbering
    )
    w.emit(records.INST_INSERTELT, ops)


def _shuffle(w: InstructionWriter, instruction: Instruction) -> None:
    lhs, rhs, mask = instruction._operands
    ops = records.encode_inst_shufflevec(
        w.id(lhs), w.type(lhs), w.id(rhs), w.id(mask), w.type(mask), w.numbering
    )
    w.emit(records.INST_SHUFFLEVEC, ops)


def _va_arg(w: InstructionWriter, instruction: Instruction) -> None:
    arguments = instruction._operands[0]
    ops = records.encode_inst_vaarg(
        w.type(arguments), w.id(arguments), w.type(instruction), w.numbering
    )
    w.emit(records.INST_VAARG, ops)


def _alloca(w: InstructionWriter, alloca: Instruction) -> None:
    assert isinstance(alloca, Alloca) and isinstance(alloca._type, PointerType)
    space = alloca._type.address_space
    if space == w.out.module.layout.alloca_address_space:
        space = -1
    elif not w.release.has_alloca_address_operand:
        raise TargetError(f"in {w.release} an alloca must be in the data layout's address space")
    alignment = encode_alignment(alloca._alignment, w.release)
    ops = records.encode_inst_alloca(
        type=w.ids.type_id(alloca._allocated_type),
        count_type=w.type(alloca.count),
        count=w.id(alloca.count),
        alignment_low=alignment & 31,
        inalloca=int("inalloca" in alloca._flags),
        explicit_type=1,
        swifterror=int("swifterror" in alloca._flags),
        alignment_high=alignment >> 5,
        address_space=space,
    )
    w.emit(records.INST_ALLOCA, ops)


def _ordering(w: InstructionWriter, name: str) -> int:
    return keywords.ORDERING.encode(name, w.release)


def _scope(w: InstructionWriter, access: MemoryAccess) -> int:
    scope = w.ids.scope_ids[access._sync_scope]
    if scope > 1 and not w.release.has_named_sync_scopes:
        raise TargetError(f"{w.release} has no sync scope {access._sync_scope!r}")
    return scope


def _load(w: InstructionWriter, load: Instruction) -> None:
    assert isinstance(load, MemoryAccess)
    pointer = load._operands[0]
    address, alignment = w.id(pointer), encode_alignment(load._alignment, w.release)
    volatile = int("volatile" in load._flags)
    ops = records.encode_inst_load(
        address, w.forward_type(pointer, address), w.type(load), alignment, volatile, w.numbering
    )
    _emit_access(w, load, records.INST_LOADATOMIC if load._ordering else records.INST_LOAD, ops)


def _store(w: InstructionWriter, store: Instruction) -> None:
    assert isinstance(store, MemoryAccess)
    value, pointer = store._operands
    address, stored = w.id(pointer), w.id(value)
    ops = records.encode_inst_store(
        address,
        w.forward_type(pointer, address),
        stored,
        w.forward_type(value, stored),
        encode_alignment(store._alignment, w.release),
        int("volatile" in store._flags),
        w.numbering,
    )
    _emit_access(w, store, records.INST_STOREATOMIC if store._ordering else records.INST_STORE, ops)


def _fence(w: InstructionWriter, fence: Instruction) -> None:
    assert isinstance(fence, MemoryAccess)
    _emit_access(w, fence, records.INST_FENCE, [])


def _emit_access(w: InstructionWriter, access: MemoryAccess, code: int, ops: list[int]) -> None:
    """An atomic load or store is the plain one followed by the operands of a fence."""
    if access._ordering:
        ops += records.encode_inst_fence(_ordering(w, access._ordering), _scope(w, access))
    w.emit(code, ops)


def _cmpxchg(w: InstructionWriter, access: Instruction) -> None:
    assert isinstance(access, MemoryAccess)
    pointer, expected, new = access._operands
    ops = records.encode_inst_cmpxchg(
        w.id(pointer),
        w.type(pointer),
        w.id(expected),
        w.type(expected),
        w.id(new),
        int("volatile" in access._flags),
        _ordering(w, access._ordering),
        _scope(w, access),
        _ordering(w, access.failure_ordering),
        int("weak" in access._flags),
        encode_alignment(access._alignment, w.release),
        w.numbering,
        w.out.version,
    )
    w.emit(records.INST_CMPXCHG, ops)


def _atomicrmw(w: InstructionWriter, access: Instruction) -> None:
    assert isinstance(access, MemoryAccess)
    pointer, value = access._operands
    operation = keywords.ATOMIC_OPERATION.encode(access.operation, w.release)
    operation |= ELEMENTWISE if "elementwise" in access._flags else 0
    volatile, alignment = (
        int("volatile" in access._flags),
        encode_alignment(access._alignment, w.release),
    )
    ordering, scope = _ordering(w, access._ordering), _scope(w, access)
    if w.has(records.INST_ATOMICRMW):
        ops = records.encode_inst_atomicrmw(
            w.id(pointer), w.type(pointer), w.id(value), w.type(value),
            operation, volatile, ordering, scope, alignment, w.numbering, w.out.version,
        )  # fmt: skip
        w.emit(records.INST_ATOMICRMW, ops)
    else:
        ops = records.encode_inst_atomicrmw_old(
            w.id(pointer), w.type(pointer), w.id(value),
            operation, volatile, ordering, scope, alignment, w.numbering, w.out.version,
        )  # fmt: skip
        w.emit(records.INST_ATOMICRMW_OLD, ops)


#: By form, where its instructions share a record, and else by opcode.
ENCODERS: Final[dict[str, Encoder]] = {
    "binary": _binary,
    "unary": _unary,
    "cast": _cast,
    "compare": _compare,
    "member": _aggregate,
    "phi": _phi,
    "address": _gep,
    "shuffle": _shuffle,
    "va_arg": _va_arg,
    "alloca": _alloca,
    "freeze": _freeze,
    "select": _select,
    "extractelement": _extract_element,
    "insertelement": _insert_element,
    "load": _load,
    "store": _store,
    "fence": _fence,
    "cmpxchg": _cmpxchg,
    "atomicrmw": _atomicrmw,
}
