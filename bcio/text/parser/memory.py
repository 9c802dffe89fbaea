"""The instructions that allocate, read and write memory."""

from __future__ import annotations

from typing import Final, Literal

from bcio.errors import IRError
from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess
from bcio.ir.operand_rules import check_access, check_ordering, check_sized, releases_updating
from bcio.ir.type_rules import result_of
from bcio.ir.types import IntegerType, Type
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.literals import AtomicOperation
from bcio.records.kinds import InstructionKind
from bcio.releases.generated import spans
from bcio.text.parser.flags import parse_flags
from bcio.text.parser.operations import InstructionReader, accept_operand_comma
from bcio.text.parser.scope import Scope
from bcio.text.parser.sizes import default_alignment
from bcio.text.parser.state import Parser
from bcio.text.parser.types import parse_address_space, parse_leading_type, parse_type


def _alloca(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    flags = parse_flags(p, kind)
    type = parse_type(p)
    count: Value = ConstantInt.get(p.context.i32, 1)
    if p.tokens[p.at + 1].text not in ("align", "addrspace") and accept_operand_comma(p):
        count = scope.typed_value()
        if not isinstance(count._type, IntegerType):
            raise IRError(f"the number of elements must be an integer, not {count._type}")
    alignment = _alignment(p)
    space = 0
    if p.accept_after_comma("addrspace"):
        p.require(spans.ALLOCA_ADDRESS_SPACES, "address spaces for `alloca`", p.at - 1)
        space = parse_address_space(p)
        if space != p.module.layout.alloca_address_space:
            p.require(
                spans.ALLOCAS_IN_ANY_ADDRESS_SPACE,
                "`alloca` outside the address space that the data layout gives it",
                p.at - 2,
            )
    if type.kind == "x86_amx":
        raise IRError("`alloca` cannot make room for x86_amx")
    check_sized(kind.name, type)
    alignment = alignment or default_alignment(p, type, kind.name)
    alloca = Alloca(p.module.pointer_to(type, space), type, count, alignment)
    alloca._flags = flags
    return alloca


def _access(scope: Scope, kind: InstructionKind) -> Instruction:
    p, opcode = scope.p, kind.name
    # What does more than read or write is always atomic.
    is_atomic = kind.has_effects or p.accept("atomic")
    flags = parse_flags(p, kind)
    operation: AtomicOperation | Literal[""] = ""
    if opcode == "atomicrmw":
        operation = p.keyword(keywords.ATOMIC_OPERATION, "an operation such as `add` or `xchg`")
    stated = parse_leading_type(p, opcode) if kind.result == "stated" else p.context.void
    operands = scope.typed_values(kind.least_operands)
    access = MemoryAccess(opcode, result_of(kind, operands, stated), operands)
    access._flags = flags
    type = stated
    if operands:
        at = kind.operands.index("pointer")
        if len(operands) > 1:
            type = operands[0 if at else 1]._type
        check_access(opcode, operands[at]._type, type)
    if operation:
        access._operation = operation
        span = releases_updating(operation, type, flags)
        if not span.has(p.release):
            p.require(span, f"`{opcode} {operation}` of {type}", p.statement)
    if is_atomic:
        _read_synchronisation(p, access)
    if not kind.has_effects:
        access._alignment = _alignment(p)
        if not access._alignment:
            if is_atomic:
                raise IRError(f"an atomic `{opcode}` must state its alignment")
            access._alignment = default_alignment(p, type, opcode)
    elif operands:
        access._alignment = _atomic_alignment(p, type, opcode)
    return access


def _alignment(p: Parser) -> int:
    if not p.accept_after_comma("align"):
        return 0
    return p.alignment()


def _atomic_alignment(p: Parser, type: Type, opcode: str) -> int:
    start = p.at + 1
    alignment = _alignment(p)
    if alignment:
        p.require(spans.UNDERALIGNED_ATOMICS, "alignments on `cmpxchg` and `atomicrmw`", start)
    elif p.release.has_atomic_alignment:
        alignment = p.module.layout.store_size(type)
        if alignment & (alignment - 1):
            raise IRError(f"the size of what `{opcode}` changes must be a power of two")
    return alignment


def _read_synchronisation(p: Parser, access: MemoryAccess) -> None:
    if p.accept("singlethread"):
        access._sync_scope = "singlethread"
    elif p.accept("syncscope"):
        p.expect("(")
        access._sync_scope = p.string()
        if access._sync_scope not in keywords.SYNC_SCOPE.by_name:
            p.require(spans.NAMED_SYNC_SCOPES, "named sync scopes", p.at - 1)
        p.expect(")")
        p.context.sync_scopes.id_of(access._sync_scope)
    access._ordering = p.keyword(keywords.ORDERING, "an ordering such as `seq_cst`")
    check_ordering(access._opcode, access._ordering)
    if "elementwise" in access._flags and access._ordering == "seq_cst":
        raise p.error("an `elementwise` update cannot be `seq_cst`", p.at - 1)
    if access._opcode == "cmpxchg":
        access._failure_ordering = p.keyword(keywords.ORDERING, "the ordering in case of failure")
        check_ordering("a failing cmpxchg", access._failure_ordering)


READERS: Final[dict[str, InstructionReader]] = {"alloca": _alloca, "access": _access}
