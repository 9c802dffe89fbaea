"""Debug records, and the calls to `llvm.dbg.*` that become records in releases that have them."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.debug_info import DebugRecord, DIExpression
from bcio.ir.functions import Function
from bcio.ir.metadata import Metadata, MetadataAsValue
from bcio.records.generated import dwarf
from bcio.releases.generated import spans
from bcio.text.parser.metadata import parse_node
from bcio.text.parser.scope import Scope
from bcio.text.parser.state import Parser

PREFIX: Final = "#dbg_"

#: The kinds of record, and how many operands each has before its location.
_SIZES: Final = {"value": 3, "declare": 3, "declare_value": 3, "assign": 6, "label": 1}
_INTRINSICS: Final = {f"llvm.dbg.{kind}": kind for kind in [*_SIZES, "addr"]}
_FRAGMENT: Final = dwarf.NUMBERS["DW_OP_LLVM_fragment"]


def parse_debug_record(scope: Scope) -> DebugRecord:
    p = scope.p
    kind = p.peek()[len(PREFIX) :]
    if kind not in _SIZES:
        raise p.expected("a kind of debug record, such as `#dbg_value`")
    if kind == "declare_value":
        p.require(spans.DECLARED_VALUES, "`#dbg_declare_value`", p.at)
    p.require(spans.DEBUG_RECORDS, "debug records", p.at)
    _keep_to_form(p, "records")
    p.at += 1
    p.expect("(")
    operands: list[Metadata] = []
    for at in range(_SIZES[kind]):
        is_value = kind != "label" and (at == 0 or at == 4)
        operands.append(scope.metadata() if is_value else parse_node(p))
        p.expect(",")
    location = parse_node(p)
    p.expect(")")
    return DebugRecord(kind, tuple(operands), location)


def note_debug_intrinsic(p: Parser, function: Function, at: int) -> None:
    """If calls to the function are to become records, see to that."""
    kind = _INTRINSICS.get(function._name)
    if kind is not None and p.is_outdated(spans.DEBUG_CALLS, f"calls to `{function._name}`", at):
        p.debug_intrinsics[function] = kind


def replacing_call(p: Parser, call: Call) -> list[DebugRecord]:
    """The record for a call to one of `p.debug_intrinsics`, or none if it can have none."""
    _keep_to_form(p, "calls")
    kind, arguments = p.debug_intrinsics[call.callee], list(call.arguments)
    # Up to LLVM 5 `llvm.dbg.value` had an offset, which only ever meant something as zero.
    has_offset = kind == "value" and len(arguments) == _SIZES[kind] + 1
    offset = arguments.pop(1) if has_offset else None
    operands = [each.metadata for each in arguments if isinstance(each, MetadataAsValue)]
    if call._opcode != "call" or call._type.kind != "void" or len(operands) != len(arguments):
        raise IRError(f"`llvm.dbg.{kind}` is called with metadata alone, and has no result")
    is_plain = offset is None or (isinstance(offset, Constant) and offset.is_null)
    is_whole = len(operands) == _SIZES["value" if kind == "addr" else kind]
    if call._location is None or not is_plain or not is_whole:
        p.warn(f"dropping calls to `llvm.dbg.{kind}` that no debug record can express")
        return []
    if kind == "addr":
        kind, operands[2] = "value", _dereferenced(operands[2])
    return [DebugRecord(kind, tuple(operands), call._location)]


def drop_debug_intrinsics(p: Parser) -> None:
    """Remove the declarations whose calls have become records."""
    for function in p.debug_intrinsics:
        if isinstance(function, Function) and function.is_declaration and not function.is_used:
            function.erase()


def _keep_to_form(p: Parser, form: str) -> None:
    if p.debug_form and p.debug_form != form:
        raise IRError("a module cannot have both debug records and calls to `llvm.dbg.*`")
    p.debug_form = form


def _dereferenced(expression: Metadata) -> Metadata:
    if not isinstance(expression, DIExpression):
        return expression
    elements = expression.elements
    end = len(elements) - (3 if elements[-3:-2] == (_FRAGMENT,) else 0)
    return DIExpression.of(expression.context, [*elements[:end], "DW_OP_deref", *elements[end:]])
