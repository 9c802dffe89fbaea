"""Terminators other than calls, and exception pads."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import CatchSwitch, Instruction, Switch
from bcio.ir.type_rules import result_of
from bcio.ir.types import ArrayType, IntegerType, PointerType
from bcio.ir.values import Value
from bcio.records.kinds import InstructionKind
from bcio.text.parser.constants import parse_typed_constant
from bcio.text.parser.flags import parse_flags
from bcio.text.parser.operations import InstructionReader
from bcio.text.parser.scope import Scope
from bcio.text.parser.types import parse_result_type, parse_type


def parse_labels(scope: Scope) -> list[Value]:
    """`[label %a, label %b]`"""
    p = scope.p
    p.expect("[")
    blocks: list[Value] = []
    has_more = not p.accept("]")
    while has_more:
        blocks.append(scope.label())
        has_more = p.has_more("]")
    return blocks


def _return(scope: Scope, kind: InstructionKind) -> Instruction:
    p, start = scope.p, scope.p.at
    type, wanted = parse_result_type(p), scope.function.function_type.result
    if type is not wanted:
        raise p.error(f"the function returns {wanted}, not {type}", start)
    void = p.context.void
    return Instruction(kind.name, void, () if type is void else (scope.value(type),))


def _branch(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    if p.peek() == "label":
        return Instruction(kind.name, p.context.void, (scope.label(),))
    condition = scope.typed_value()
    if condition._type is not p.context.i1:
        raise IRError(f"the condition of `br` must be an i1, not {condition._type}")
    p.expect(",")
    if_true = scope.label()
    p.expect(",")
    return Instruction(kind.name, p.context.void, (condition, if_true, scope.label()))


def _switch(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    condition = scope.typed_value()
    if not isinstance(condition._type, IntegerType):
        raise IRError(f"`switch` needs an integer, not {condition._type}")
    p.expect(",")
    operands: list[Value] = [condition, scope.label()]
    seen: set[Value] = set()
    p.expect("[")
    while not p.accept("]"):
        start = p.at
        case = parse_typed_constant(p)
        if not isinstance(case, ConstantInt) or case._type is not condition._type:
            raise p.error(f"a case must be a plain number of type {condition._type}", start)
        if case in seen:
            raise p.error("the `switch` has this case already", start)
        seen.add(case)
        p.expect(",")
        operands.append(case)
        operands.append(scope.label())
    return Switch(tuple(operands))


def _indirect_branch(scope: Scope, kind: InstructionKind) -> Instruction:
    address = scope.typed_value()
    if not isinstance(address._type, PointerType):
        raise IRError(f"`indirectbr` needs a pointer, not {address._type}")
    scope.p.expect(",")
    return Instruction(kind.name, scope.p.context.void, (address, *parse_labels(scope)))


def _landing_pad(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    type = result_of(kind, (), parse_type(p))
    if p.peek() == "personality":
        raise p.ancient_syntax(f"`personality` on `{kind.name}`")
    flags = parse_flags(p, kind)
    clauses: list[Value] = []
    while p.peek() in ("catch", "filter"):
        start = p.at
        is_filter = p.take() == "filter"
        clauses.append(parse_typed_constant(p))
        if is_filter != isinstance(clauses[-1]._type, ArrayType):
            raise p.error("a `filter` takes an array, and a `catch` anything else", start)
    return Instruction(kind.name, type, tuple(clauses), flags)


def _token_after(scope: Scope, opcode: str, word: str) -> Value:
    p = scope.p
    p.expect(word)
    may_be_none = opcode in ("cleanuppad", "catchswitch")
    if (
        word == "within"
        and not p.peek().startswith("%")
        and not (may_be_none and p.peek() == "none")
    ):
        raise p.expected(f"the pad that this `{opcode}` is within")
    return scope.value(p.context.token)


def _unwind_target(scope: Scope) -> list[Value]:
    p = scope.p
    p.expect("unwind")
    if not p.accept("to"):
        return [scope.label()]
    p.expect("caller")
    return []


def _pad(scope: Scope, kind: InstructionKind) -> Instruction:
    p = scope.p
    operands = [_token_after(scope, kind.name, "within")]
    p.expect("[")
    has_more = not p.accept("]")
    while has_more:
        operands.append(scope.argument(parse_type(p)))
        has_more = p.has_more("]")
    return Instruction(kind.name, p.context.token, tuple(operands))


def _catch_switch(scope: Scope, kind: InstructionKind) -> Instruction:
    parent = _token_after(scope, kind.name, "within")
    handlers = parse_labels(scope)
    if not handlers:
        raise IRError("a `catchswitch` needs a handler")
    target = _unwind_target(scope)
    return CatchSwitch((parent, *handlers, *target), not target)


def _pad_return(scope: Scope, kind: InstructionKind) -> Instruction:
    operands = [_token_after(scope, kind.name, "from")]
    if kind.operands[-1] == "unwind":
        operands += _unwind_target(scope)
    else:
        scope.p.expect("to")
        operands.append(scope.label())
    return Instruction(kind.name, scope.p.context.void, tuple(operands))


READERS: Final[dict[str, InstructionReader]] = {
    "return": _return,
    "branch": _branch,
    "switch": _switch,
    "indirect_branch": _indirect_branch,
    "landing_pad": _landing_pad,
    "pad": _pad,
    "catch_switch": _catch_switch,
    "pad_return": _pad_return,
}
