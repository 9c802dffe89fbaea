"""The instructions that only compute a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.instructions import AggregateAccess, Compare, GetElementPtr, Instruction, Phi
from bcio.ir.operand_rules import check_fast_math, check_sized
from bcio.ir.type_rules import result_of
from bcio.ir.values import Value
from bcio.records.kinds import InstructionKind
from bcio.text.parser.constants import parse_indices, parse_predicate
from bcio.text.parser.flags import parse_flags
from bcio.text.parser.scope import Scope
from bcio.text.parser.state import Parser
from bcio.text.parser.tokens import METADATA
from bcio.text.parser.types import parse_leading_type, parse_type

#: Reads what follows an opcode, short of the attachments.
InstructionReader = Callable[[Scope, InstructionKind], Instruction]


def accept_operand_comma(p: Parser) -> bool:
    """Pass a comma, unless it is the one before an attachment."""
    if p.peek() != "," or p.tokens[p.at + 1].first == METADATA:
        return False
    p.at += 1
    return True


def _pair(scope: Scope) -> tuple[Value, ...]:
    """Two operands that share one type."""
    lhs = scope.typed_value()
    scope.p.expect(",")
    return lhs, scope.value(lhs._type)


def _binary(scope: Scope, kind: InstructionKind) -> Instruction:
    flags = parse_flags(scope.p, kind)
    operands = _pair(scope)
    return Instruction(kind.name, result_of(kind, operands, operands[0]._type), operands, flags)


def _cast(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    flags = parse_flags(p, kind)
    operands: tuple[Value, ...] = (scope.typed_value(),)
    p.expect("to")
    return Instruction(kind.name, result_of(kind, operands, parse_type(p)), operands, flags)


def _compare(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    flags = parse_flags(p, kind)
    predicate = parse_predicate(p, kind)
    operands = _pair(scope)
    type = result_of(kind, operands, p.context.void)
    compare = Compare(kind.name, type, predicate, operands[0], operands[1])
    compare._flags = flags
    return compare


def _plain(scope: Scope, kind: InstructionKind) -> Instruction:
    flags = parse_flags(scope.p, kind)
    operands = scope.typed_values(kind.least_operands)
    type = result_of(kind, operands, scope.p.context.void)
    if type.kind in ("label", "metadata"):
        raise IRError(f"`{kind.name}` cannot have type {type}")
    check_fast_math(kind, type, flags)
    return Instruction(kind.name, type, operands, flags)


def _member(scope: Scope, kind: InstructionKind) -> Instruction:
    flags = parse_flags(scope.p, kind)
    operands = scope.typed_values(kind.least_operands)
    indices = parse_indices(scope.p)
    type = result_of(kind, operands, scope.p.context.void, indices)
    access = AggregateAccess(kind.name, type, operands, indices)
    access._flags = flags
    return access


def _address(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    flags = parse_flags(p, kind)
    source_type = parse_leading_type(p, kind.name)
    values = [scope.typed_value()]
    while accept_operand_comma(p):
        values.append(scope.typed_value())
    operands = tuple(values)
    if len(operands) > 1:
        check_sized(kind.name, source_type)
    return GetElementPtr(result_of(kind, operands, source_type), source_type, operands, flags)


def _phi(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    flags = parse_flags(p, kind)
    # Each value is read as one of this type, so the rule need not see them.
    type = result_of(kind, (), parse_type(p))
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
    check_fast_math(kind, type, flags)
    phi = Phi(type, tuple(values), tuple(blocks))
    phi._flags = flags
    return phi


def _va_arg(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    flags = parse_flags(p, kind)
    operands = scope.typed_values(kind.least_operands)
    p.expect(",")
    return Instruction(kind.name, result_of(kind, operands, parse_type(p)), operands, flags)


#: By the form of the instruction.
READERS: Final[dict[str, InstructionReader]] = {
    "binary": _binary,
    "unary": _plain,
    "cast": _cast,
    "compare": _compare,
    "plain": _plain,
    "shuffle": _plain,
    "member": _member,
    "address": _address,
    "phi": _phi,
    "va_arg": _va_arg,
}
