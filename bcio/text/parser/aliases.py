"""Aliases and ifuncs, in the two steps of every global."""

# build: interpret

from __future__ import annotations

from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalValue
from bcio.ir.instructions import CASTS
from bcio.ir.result_types import constant_index, extracted_type, pointee_of
from bcio.ir.types import PointerType, StructType, Type
from bcio.releases.generated import spans
from bcio.text.parser.constants import parse_expression, parse_typed_constant
from bcio.text.parser.metadata import is_name, parse_attachment
from bcio.text.parser.state import Parser
from bcio.text.parser.types import parse_leading_type, parse_type


def declare_indirect(p: Parser, name: str) -> GlobalValue:
    """From `alias` or `ifunc` up to the target."""
    is_ifunc = p.accept_feature("ifunc", spans.IFUNCS, "`ifunc`")
    if not is_ifunc:
        p.expect("alias")
    start = p.at
    stated = None if _is_untyped(p.peek()) else parse_type(p)
    if stated is None or not p.accept(","):
        p.require(spans.UNTYPED_ALIASES, "aliases without a value type", start)
        stated, p.at = None, start
    target_at = p.at
    pointer = _type_of_target(p)
    if not isinstance(pointer, PointerType):
        raise p.error(f"an alias or ifunc needs a pointer, not {pointer}", target_at)
    p.at = target_at
    type = stated or pointee_of(pointer)
    if is_ifunc:
        return p.module.add_ifunc(name, type, None, pointer.address_space)
    return p.module.add_alias(name, type, None, pointer.address_space)


def finish_indirect(p: Parser, value: GlobalValue) -> None:
    start = p.at
    target = parse_expression(p) if _is_untyped(p.peek()) else parse_typed_constant(p)
    if isinstance(value, GlobalAlias) and target.type is not value.type:
        raise p.error(f"the alias has type {value.type}, not {target.type}", start)
    value._operands = (target,)
    attachments = []
    while p.accept(","):
        if isinstance(value, GlobalIFunc) and is_name(p.peek()):
            p.require(spans.IFUNC_ATTACHMENTS, "metadata on ifuncs", p.at)
            attachments.append(parse_attachment(p))
        elif p.accept_feature("partition", spans.PARTITIONS, "`partition`"):
            value.partition = p.string()
        else:
            raise p.expected("`partition`")
    if isinstance(value, GlobalIFunc):
        value._attachments = tuple(attachments)


def _is_untyped(token: str) -> bool:
    """Whether the token begins an expression that is written with no type in front."""
    return token in CASTS or token in ("getelementptr", "select")


def _type_of_target(p: Parser) -> Type:
    """Found by skipping over the operands, since the globals among them may not exist yet."""
    if not _is_untyped(p.peek()):
        return parse_type(p)
    opcode = p.take()
    while p.peek() != "(" or p.tokens[p.at - 1].text == "inrange":
        p.skip_brackets()
    p.at += 1
    if opcode == "getelementptr":
        return _type_of_gep(p)
    while not p.accept("," if opcode == "select" else "to"):
        p.skip_brackets()
    return parse_type(p)


def _type_of_gep(p: Parser) -> Type:
    reached = parse_leading_type(p, "getelementptr")
    pointer = parse_type(p)
    if not isinstance(pointer, PointerType) or pointer.pointee is None:
        return pointer
    # Neither the pointer nor the first index changes what is pointed to.
    has_more = _skip_operand(p) and _skip_operand(p)
    while has_more:
        p.accept("inrange")
        if isinstance(reached, StructType):
            reached = extracted_type(reached, [constant_index(parse_typed_constant(p))])
        elif reached.subtypes:
            reached = reached.subtypes[0]
        has_more = _skip_operand(p)
    return pointer.pointing_to(reached)


def _skip_operand(p: Parser) -> bool:
    """Pass the rest of an operand, and say whether another follows."""
    while p.peek() not in (",", ")"):
        p.skip_brackets()
    return p.has_more(")")
