"""The instructions that allocate, read and write memory."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.constants import ConstantInt
from bcio.ir.flags import NO_FLAGS, VOLATILE, Flags
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess
from bcio.ir.operand_rules import check_ordering, family_of, lanes_of
from bcio.ir.result_types import cmpxchg_type
from bcio.ir.types import IntegerType, PointerType, Type
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.text.parser import rules
from bcio.text.parser.operations import InstructionReader, accept_operand_comma
from bcio.text.parser.scope import Scope
from bcio.text.parser.sizes import check_sized, default_alignment
from bcio.text.parser.state import Parser
from bcio.text.parser.types import parse_address_space, parse_type


def _alloca(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    flags = ["inalloca"] if p.accept("inalloca") else []
    if p.accept_feature("swifterror", spans.SWIFTERROR, "`swifterror`"):
        flags.append("swifterror")
    type = parse_type(p)
    count: Value = ConstantInt.get(p.context.i32, 1)
    if p.tokens[p.at + 1] not in ("align", "addrspace") and accept_operand_comma(p):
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
    check_sized(p, type, opcode)
    alignment = alignment or default_alignment(p, type, opcode)
    alloca = Alloca(p.module.pointer_to(type, space), type, count, alignment)
    if flags:
        alloca._flags = frozenset(flags)
    return alloca


def _load_or_store(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    is_atomic = p.accept("atomic")
    flags = _volatility(p)
    type = parse_type(p)
    if opcode == "load":
        access = MemoryAccess(opcode, type, (scope.next_typed_value(),))
    else:
        value = scope.value(type)
        access = MemoryAccess(opcode, p.context.void, (value, scope.next_typed_value()))
    _check_pointer(opcode, access._operands[-1], type)
    access._flags = flags
    if is_atomic:
        _read_synchronisation(p, access)
    access._alignment = _alignment(p)
    if not access._alignment:
        if is_atomic:
            raise IRError(f"an atomic `{opcode}` must state its alignment")
        access._alignment = default_alignment(p, type, opcode)
    return access


def _cmpxchg(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    is_weak = p.accept("weak")
    flags = _volatility(p)
    pointer = scope.typed_value()
    expected = scope.next_typed_value()
    new = scope.next_typed_value()
    rules.check_same("the expected value and the new one", expected._type, new._type)
    _check_pointer(opcode, pointer, new._type)
    access = MemoryAccess(opcode, cmpxchg_type(new._type), (pointer, expected, new))
    access._flags = flags | {"weak"} if is_weak else flags
    _read_synchronisation(p, access)
    access.failure_ordering = p.keyword(keywords.ORDERING, "the ordering in case of failure")
    check_ordering("a failing cmpxchg", access.failure_ordering)
    access._alignment = _atomic_alignment(p, new._type, opcode)
    return access


def _atomicrmw(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    flags = _volatility(p)
    operation = p.keyword(keywords.ATOMIC_OPERATION, "an operation such as `add` or `xchg`")
    pointer = scope.typed_value()
    value = scope.next_typed_value()
    _check_pointer(opcode, pointer, value._type)
    _check_updated(operation, value._type)
    access = MemoryAccess(opcode, value._type, (pointer, value))
    access._flags, access.operation = flags, operation
    _read_synchronisation(p, access)
    access._alignment = _atomic_alignment(p, value._type, opcode)
    return access


def _fence(scope: Scope, opcode: str) -> Instruction:
    access = MemoryAccess(opcode, scope.p.context.void, ())
    _read_synchronisation(scope.p, access)
    return access


def _volatility(p: Parser) -> Flags:
    return VOLATILE if p.accept("volatile") else NO_FLAGS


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


def _check_pointer(opcode: str, pointer: Value, accessed: Type) -> None:
    type = pointer._type
    if not isinstance(type, PointerType):
        raise IRError(f"`{opcode}` needs a pointer, not {type}")
    if type.pointee is not None and type.pointee is not accessed:
        raise IRError(f"`{opcode}` cannot access {accessed} through {type}")
    if accessed.kind in ("function", "label", "metadata"):
        raise IRError(f"`{opcode}` cannot access {accessed}")


def _check_updated(operation: str, type: Type) -> None:
    family = family_of(type)
    if operation.startswith("f"):
        fits = family == "float" and lanes_of(type) >= 0
    else:
        families = ("integer", "float", "pointer") if operation == "xchg" else ("integer",)
        fits = family in families and lanes_of(type) == 0
    if not fits:
        raise IRError(f"`atomicrmw {operation}` cannot work on {type}")


READERS: Final[dict[str, InstructionReader]] = {
    "alloca": _alloca,
    "load": _load_or_store,
    "store": _load_or_store,
    "cmpxchg": _cmpxchg,
    "atomicrmw": _atomicrmw,
    "fence": _fence,
}
