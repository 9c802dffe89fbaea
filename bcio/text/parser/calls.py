"""`call`, `invoke` and `callbr`."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.operand_rules import check_fast_math
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.values import Value
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.kinds import InstructionKind
from bcio.releases.generated import spans
from bcio.text.parser import attributes
from bcio.text.parser.attributes import parse_attributes, parse_convention
from bcio.text.parser.constants import is_expression, parse_expression
from bcio.text.parser.control_flow import parse_labels
from bcio.text.parser.flags import parse_flags
from bcio.text.parser.inline_asm import parse_inline_asm, skip_inline_asm
from bcio.text.parser.intrinsics import declare_intrinsic
from bcio.text.parser.operations import InstructionReader
from bcio.text.parser.scope import Scope
from bcio.text.parser.state import Parser
from bcio.text.parser.tokens import Token
from bcio.text.parser.types import (
    function_type,
    parse_code_address_space,
    parse_result_type,
    parse_type,
)

TAIL_MARKS: Final = ("tail", "musttail", "notail")
_CALL: Final = INSTRUCTIONS["call"]


def parse_marked_call(scope: Scope) -> Instruction:
    """From one of `TAIL_MARKS` on."""
    p = scope.p
    mark = p.take()
    if mark == "notail":
        p.require(spans.NOTAIL, "`notail`", p.at - 1)
    p.expect("call")
    return _read(scope, _CALL, mark)


def _call(scope: Scope, kind: InstructionKind) -> Instruction:
    return _read(scope, kind, "")


def _read(scope: Scope, kind: InstructionKind, tail: str) -> Call:
    p, opcode = scope.p, kind.name
    flags = parse_flags(p, kind)
    convention = parse_convention(p)
    result_set = parse_attributes(p, attributes.RESULT)
    space = 0 if opcode == "callbr" else parse_code_address_space(p)
    stated = parse_result_type(p)
    # The callee's type may depend on the arguments, so it is read after them.
    callee_at = p.at
    _skip_callee(p)
    sets: list[AttributeSet] = []
    operands = _arguments(scope, sets, tail == "musttail")
    known = p.tokens[callee_at].value
    if isinstance(known, Function) and _is_plain_call(known.function_type, stated, operands):
        type = known.function_type
    elif isinstance(stated, FunctionType):
        type = stated
        _check_arguments(type, operands)
    else:
        if p.tokens[callee_at - 1].text == "*" and _is_type_of_callee(p, stated, callee_at):
            p.at = callee_at - 1
            raise p.ancient_syntax("a call that states the pointer to its function's type")
        type = function_type(stated, [each._type for each in operands], False)
    count, end = len(operands), p.at
    p.at = callee_at
    callee = _callee(scope, type, space)
    p.at = end
    function_set = parse_attributes(p, attributes.FUNCTION)
    bundles = _bundles(scope, operands) if p.peek() == "[" else []
    if kind.is_terminator:
        operands += _successors(scope, opcode)
    operands.append(callee)
    check_fast_math(kind, type.result, flags)
    lists = _list_of(p, p.tokens[callee_at], function_set, result_set, sets)
    call = Call(opcode, type, tuple(operands), count, lists)
    call._flags, call._calling_convention, call._tail = flags, convention, tail
    if bundles:
        call._bundle_sizes = tuple(bundles)
    return call


def _is_plain_call(type: FunctionType, result: Type, arguments: list[Value]) -> bool:
    """Whether `type` is the one that a call implies if it states only its result."""
    parameters = type.parameters
    if type.result is not result or type.is_vararg or len(parameters) != len(arguments):
        return False
    for at in range(len(arguments)):  # noqa: SIM110 (`all` is slower when compiled)
        if arguments[at]._type is not parameters[at]:
            return False
    return True


def _is_type_of_callee(p: Parser, stated: Type, at: int) -> bool:
    if not isinstance(stated, PointerType) or not isinstance(stated.pointee, FunctionType):
        return False
    callee = p.globals.get(p.tokens[at].text)
    return callee is not None and callee._type is stated


def _list_of(
    p: Parser,
    callee: Token,
    function: AttributeSet,
    result: AttributeSet,
    parameters: list[AttributeSet],
) -> AttributeList:
    last = callee.call_attributes
    is_alike = last is not None and last.function is function and last.result is result
    if last is not None and is_alike and _has_parameters(last, parameters):
        return last
    if function.alignment is not None:
        raise IRError("a call cannot have an alignment")
    made = callee.call_attributes = AttributeList.get(p.context, function, result, parameters)
    return made


def _has_parameters(lists: AttributeList, parameters: list[AttributeSet]) -> bool:
    for at in range(len(parameters)):
        if lists.parameter(at) is not parameters[at]:
            return False
    return len(lists.parameters) <= len(parameters)


def _skip_callee(p: Parser) -> None:
    token = p.peek()
    if p.tokens[p.at].has_sigil:
        p.at += 1
    elif token == "asm":
        skip_inline_asm(p)
    elif is_expression(token):
        parse_expression(p)
    elif token == "(":
        raise p.expected("the function to call")
    else:
        p.take()


def _callee(scope: Scope, type: FunctionType, space: int) -> Value:
    p = scope.p
    known = p.tokens[p.at].value
    if isinstance(known, Function) and known.function_type is type and known.address_space == space:
        return known
    token, pointer = p.peek(), p.module.pointer_to(type, space)
    if token == "asm":
        return parse_inline_asm(p, type)
    if token.startswith("@") and token not in p.globals and p.key(token) not in p.globals:
        declared = declare_intrinsic(p, p.key(token), type)
        if declared is not None and declared._type is pointer:
            return declared
    return scope.value(pointer)


def _arguments(scope: Scope, sets: list[AttributeSet], is_musttail: bool) -> list[Value]:
    p = scope.p
    forwards = is_musttail and scope.function.function_type.is_vararg
    values: list[Value] = []
    p.expect("(")
    # Up to LLVM 15 a lone ellipsis is printed with a comma before it.
    if forwards and p.peek() == "," and p.tokens[p.at + 1].text == "...":
        p.at += 1
    has_more = not p.accept(")")
    while has_more:
        if p.peek() == "...":
            if not forwards:
                raise p.error("only a `musttail` call in a variadic function can pass on `...`")
            p.at += 1
            p.expect(")")
            return values
        type = parse_type(p)
        is_bare = type is p.context.metadata
        sets.append(p.context.empty_attribute_set if is_bare else _parameter_attributes(p))
        values.append(scope.argument(type))
        has_more = p.has_more(")")
    if forwards:
        raise p.error("a `musttail` call in a variadic function must end in `...`", p.at - 1)
    return values


def _parameter_attributes(p: Parser) -> AttributeSet:
    return parse_attributes(p, attributes.PARAMETER)


def _check_arguments(type: FunctionType, arguments: list[Value]) -> None:
    wanted = len(type.parameters)
    if len(arguments) < wanted or (len(arguments) > wanted and not type.is_vararg):
        raise IRError(f"a function of type {type} cannot take {len(arguments)} arguments")
    for at in range(wanted):
        if arguments[at]._type is not type.parameters[at]:
            given = arguments[at]._type
            raise IRError(f"argument {at + 1} must have type {type.parameters[at]}, not {given}")


def _bundles(scope: Scope, operands: list[Value]) -> list[tuple[str, int]]:
    """Add their inputs to `operands`, and give the tag and the size of each."""
    p = scope.p
    p.accept_feature("[", spans.OPERAND_BUNDLES, "operand bundles")
    sizes: list[tuple[str, int]] = []
    while not sizes or p.has_more("]"):
        tag, first = p.string(), len(operands)
        p.context.bundle_tags.id_of(tag)
        p.expect("(")
        has_more = not p.accept(")")
        while has_more:
            if p.peek() == "metadata":
                p.require(spans.METADATA_IN_BUNDLES, "metadata in operand bundles", p.at)
            operands.append(scope.argument(parse_type(p)))
            has_more = p.has_more(")")
        sizes.append((tag, len(operands) - first))
    return sizes


def _successors(scope: Scope, opcode: str) -> list[Value]:
    scope.p.expect("to")
    normal = scope.label()
    if opcode == "callbr":
        return [normal, *parse_labels(scope)]
    scope.p.expect("unwind")
    return [normal, scope.label()]


READERS: Final[dict[str, InstructionReader]] = {"call": _call}
