"""The instructions that only compute a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.flags import Flags
from bcio.ir.instructions import (
    BINARY_OPERATIONS,
    CASTS,
    AggregateAccess,
    Compare,
    GetElementPtr,
    Instruction,
    Phi,
)
from bcio.ir.operand_rules import check_cast
from bcio.ir.result_types import extracted_type, takes_fast_math
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.text.parser import rules
from bcio.text.parser.constants import parse_indices, parse_predicate
from bcio.text.parser.flags import parse_flags
from bcio.text.parser.scope import Scope
from bcio.text.parser.state import Parser
from bcio.text.parser.types import parse_type

#: Reads what follows an opcode, short of the attachments.
InstructionReader = Callable[[Scope, str], Instruction]


def accept_operand_comma(p: Parser) -> bool:
    """Pass a comma, unless it is the one before an attachment."""
    if p.tokens[p.at] != "," or p.tokens[p.at + 1].startswith("!"):
        return False
    p.at += 1
    return True


def check_fast_math(opcode: str, type: Type, flags: Flags) -> None:
    if flags and not takes_fast_math(type):
        raise IRError(f"a `{opcode}` of type {type} cannot have fast-math flags")


def parse_value_type(p: Parser) -> Type:
    type = parse_type(p)
    if type.kind in ("function", "label", "metadata"):
        raise IRError(f"an instruction cannot have type {type}")
    return type


def _binary(scope: Scope, opcode: str) -> Instruction:
    flags = parse_flags(scope.p, opcode)
    lhs = scope.typed_value()
    scope.p.expect(",")
    type = lhs._type
    rhs = scope.value(type)
    rules.check_arithmetic(opcode, type, type)
    return Instruction(opcode, type, (lhs, rhs), flags)


def _unary(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    flags = parse_flags(p, opcode)
    value = scope.value(parse_value_type(p))
    if opcode == "fneg":
        rules.check_arithmetic(opcode, value._type, value._type)
    return Instruction(opcode, value._type, (value,), flags)


def _cast(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    flags = parse_flags(p, opcode)
    value = scope.typed_value()
    p.expect("to")
    type = parse_type(p)
    check_cast(opcode, value._type, type)
    return Instruction(opcode, type, (value,), flags)


def _compare(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    flags = parse_flags(p, opcode)
    predicate = parse_predicate(p, opcode)
    lhs = scope.typed_value()
    p.expect(",")
    rhs = scope.value(lhs._type)
    compare = Compare(opcode, rules.compared(opcode, lhs._type, rhs._type), predicate, lhs, rhs)
    compare._flags = flags
    return compare


def _plain(scope: Scope, opcode: str) -> Instruction:
    flags = parse_flags(scope.p, opcode)
    values = [scope.typed_value()]
    for _ in range(rules.OPERAND_COUNTS[opcode] - 1):
        values.append(scope.next_typed_value())
    operands = tuple(values)
    type = rules.plain_result(opcode, operands)
    if type.kind in ("label", "metadata"):
        raise IRError(f"an instruction cannot have type {type}")
    check_fast_math(opcode, type, flags)
    return Instruction(opcode, type, operands, flags)


def _aggregate_access(scope: Scope, opcode: str) -> Instruction:
    aggregate = scope.typed_value()
    member = scope.next_typed_value() if opcode == "insertvalue" else None
    indices = parse_indices(scope.p)
    type = extracted_type(aggregate._type, indices)
    if member is None:
        return AggregateAccess(opcode, type, (aggregate,), indices)
    rules.check_same("the member and its new value", type, member._type)
    return AggregateAccess(opcode, aggregate._type, (aggregate, member), indices)


def _gep(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    flags = parse_flags(p, opcode)
    source_type = parse_type(p)
    values = [scope.next_typed_value()]
    while accept_operand_comma(p):
        values.append(scope.typed_value())
    operands = tuple(values)
    return GetElementPtr(rules.gep_result(p, source_type, operands), source_type, operands, flags)


def _phi(scope: Scope, opcode: str) -> Instruction:
    p = scope.p
    flags = parse_flags(p, opcode)
    type = parse_value_type(p)
    values: list[Value] = []
    blocks: list[BasicBlock] = []
    has_more = p.peek() == "["
    while has_more:
        p.expect("[")
        values.append(scope.value(type))
        p.expect(",")
        blocks.append(scope.block())
        p.expect("]")
        has_more = accept_operand_comma(p)
    check_fast_math(opcode, type, flags)
    phi = Phi(type, tuple(values), tuple(blocks))
    phi._flags = flags
    return phi


def _va_arg(scope: Scope, opcode: str) -> Instruction:
    arguments = scope.typed_value()
    scope.p.expect(",")
    return Instruction(opcode, parse_value_type(scope.p), (arguments,))


READERS: Final[dict[str, InstructionReader]] = {
    **dict.fromkeys(BINARY_OPERATIONS, _binary),
    **dict.fromkeys(CASTS, _cast),
    **dict.fromkeys(rules.OPERAND_COUNTS, _plain),
    **dict.fromkeys(["fneg", "freeze"], _unary),
    **dict.fromkeys(["icmp", "fcmp"], _compare),
    **dict.fromkeys(["extractvalue", "insertvalue"], _aggregate_access),
    "getelementptr": _gep,
    "phi": _phi,
    "va_arg": _va_arg,
}
