"""`define` and `declare`, in the two steps of every global."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.functions import Function
from bcio.ir.types import Type
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.text.parser import attributes, literals
from bcio.text.parser.attributes import parse_attributes, parse_convention
from bcio.text.parser.body import parse_body
from bcio.text.parser.constants import parse_typed_constant
from bcio.text.parser.globals import (
    DECLARED_LINKAGES,
    Pending,
    SymbolWords,
    accept_placement,
    claim_name,
)
from bcio.text.parser.intrinsics import note_declaration
from bcio.text.parser.metadata import is_name, parse_attachment
from bcio.text.parser.old_attributes import with_strings_upgraded
from bcio.text.parser.state import Parser
from bcio.text.parser.types import (
    function_type,
    parse_code_address_space,
    parse_result_type,
    parse_type,
)

_ROLES: Final = ("prefix", "prologue", "personality")
_NOT_FOR_DEFINITIONS: Final = ("appending", "common", "extern_weak")


class _Parameters:
    def __init__(self, p: Parser) -> None:
        self.types: list[Type] = []
        self.attributes: list[AttributeSet] = []
        self.names: list[int] = []
        self.is_vararg = False
        p.expect("(")
        has_more = not p.accept(")")
        while has_more:
            self.is_vararg = p.accept("...")
            if self.is_vararg:
                p.expect(")")
                break
            self.types.append(parse_type(p))
            self.attributes.append(parse_attributes(p, attributes.PARAMETER))
            is_named = p.peek().startswith("%")
            self.names.append(p.at if is_named else -1)
            p.at += int(is_named)
            has_more = p.has_more(")")


def declare_function(p: Parser) -> Pending:
    start = p.at
    is_defined = p.take() == "define"
    attachments_at = p.at if not is_defined and is_name(p.peek()) else -1
    while not is_defined and is_name(p.peek()):
        _skip_attachment(p)
    words = SymbolWords(p)
    if is_defined and words.linkage in _NOT_FOR_DEFINITIONS:
        raise IRError(f"a function that is defined cannot have {words.linkage} linkage")
    if not is_defined and words.linkage and words.linkage not in DECLARED_LINKAGES:
        raise IRError(f"a function that is only declared cannot have {words.linkage} linkage")
    convention = parse_convention(p)
    result_set = parse_attributes(p, attributes.RESULT)
    result = parse_result_type(p)
    key = claim_name(p)
    parameters = _Parameters(p)
    unnamed_addr = p.optional_keyword(keywords.UNNAMED_ADDR)
    type = function_type(result, parameters.types, parameters.is_vararg)
    function = p.module.add_function(literals.name_in(key), type, parse_code_address_space(p))
    words.apply(p, function)
    function.calling_convention, function.unnamed_addr = convention, unnamed_addr
    function_set = _function_attributes(p, function)
    function.attributes = AttributeList.get(
        p.context, function_set, result_set, parameters.attributes
    )
    p.globals[key] = function
    note_declaration(p, function, start)
    pending = Pending(function, start, p.at, is_defined)
    pending.argument_names, pending.attachments_at = parameters.names, attachments_at
    return pending


def finish_function(p: Parser, function: Function, pending: Pending) -> None:
    if pending.attachments_at >= 0:
        p.at = pending.attachments_at
        p.require(spans.GLOBAL_ATTACHMENTS, "metadata on declarations and variables", p.at)
        _attachments(p, function)
        p.at = pending.rest
    while True:
        if p.accept("gc"):
            function.gc = p.string()
        elif p.accept_feature("prefalign", spans.PREFERRED_ALIGNMENTS, "`prefalign`"):
            p.expect("(")
            function.preferred_alignment = p.alignment()
            p.expect(")")
        elif p.peek() in _ROLES:
            role = p.take()
            function._set_operand_for(role, parse_typed_constant(p))
        elif not accept_placement(p, function):
            break
    if pending.is_defined:
        _attachments(p, function)
        parse_body(p, function, pending.argument_names)
    else:
        _check_names(p, pending.argument_names)


def _function_attributes(p: Parser, function: Function) -> AttributeSet:
    start = p.at
    found = with_strings_upgraded(p, parse_attributes(p, attributes.FUNCTION), start)
    if "builtin" in found._by_key:
        raise p.error("`builtin` applies to calls, and not to functions", start)
    function.alignment = found.alignment or 0
    return found.remove("align") if function.alignment else found


def _attachments(p: Parser, function: Function) -> None:
    found = []
    while is_name(p.peek()):
        found.append(parse_attachment(p))
    function._attachments = tuple(found)


def _skip_attachment(p: Parser) -> None:
    p.at += 1
    first = p.take()
    if first == "!" or is_name(first):
        p.skip_brackets()


def _check_names(p: Parser, names: list[int]) -> None:
    """A declaration does not keep the names of its arguments, but they must still differ."""
    seen: set[str] = set()
    for at in names:
        if at >= 0:
            key = p.key(p.tokens[at].text)
            if key in seen:
                raise p.error(f"{literals.spelled(key)} is defined twice", at)
            seen.add(key)
