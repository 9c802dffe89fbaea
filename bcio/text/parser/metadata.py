"""Metadata: references, nodes written in place, definitions and attachments."""

from __future__ import annotations

from typing import Final, cast

from bcio.ir.constants import ConstantInt
from bcio.ir.debug_info import DIExpression
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata
from bcio.records.generated import debug_nodes
from bcio.records.kinds import NodeKind
from bcio.text.parser import debug_fields, literals
from bcio.text.parser.constants import parse_constant
from bcio.text.parser.debug_fields import Draft, Field
from bcio.text.parser.errors import shown
from bcio.text.parser.state import Parser
from bcio.text.parser.tokens import METADATA, Token
from bcio.text.parser.types import parse_type
from bcio.text.parser.uniquing import define, forward_node, is_defined, settle

_KINDS: Final = {"!" + kind.name: kind for kind in debug_nodes.KINDS}


def parse_metadata(p: Parser) -> Metadata:
    """Any metadata that can stand in a node."""
    first = p.tokens[p.at]
    node = first.node
    if node is not None:
        p.at += 1
        return node
    token = first.text
    if first.first != METADATA:
        type = parse_type(p)
        if type is p.context.metadata:
            raise p.error("metadata within metadata has no type in front", p.at - 1)
        return ValueAsMetadata.get(parse_constant(p, type))
    if first.number >= 0 or literals.is_digits(token[1:]):
        p.at += 1
        return _numbered(p, first)
    if token.startswith('!"') and token.endswith('"'):
        p.at += 1
        return MDString.get(p.context, literals.unescaped(token[2:-1]))
    following = p.tokens[p.at + 1].text
    if token == "!" and following.startswith('"'):
        p.at += 1
        return MDString.get(p.context, p.string())
    if token == "!" and literals.is_digits(following):
        p.at += 2
        return _numbered(p, p.source.vocabulary.token(token + following))
    return _expression(p) if token == "!DIExpression" else settle(p, _node_body(p, False))


def parse_node(p: Parser) -> MDNode:
    """For use once all numbered nodes are defined."""
    start = p.at
    node = parse_metadata(p) if p.tokens[start].first == METADATA else None
    if not isinstance(node, MDNode):
        p.at = start
        raise p.expected("a metadata node")
    return node


def is_name(token: str) -> bool:
    """Whether the token can name a kind of attachment, or named metadata."""
    return token.startswith("!") and len(token) > 1 and token[1] not in '0123456789"'


def parse_attachment(p: Parser) -> tuple[str, MDNode]:
    token = p.peek()
    kind = p.kinds.get(token)
    if kind is None:
        if not is_name(token):
            raise p.expected("a kind of metadata, such as `!dbg`")
        kind = p.kinds[token] = literals.unescaped(token[1:])
        p.context.metadata_kinds.id_of(kind)
        p.module._kind_order.setdefault(kind, len(p.module._kind_order))
    p.at += 1
    return kind, parse_node(p)


def define_node(p: Parser) -> None:
    """`!0 = ...`"""
    start = p.at
    key = p.named(p.tokens[start])
    p.at += 1
    p.expect("=")
    if is_defined(key):
        raise p.error(f"{shown(key.text)} is defined twice", start)
    if p.peek() == "metadata":
        raise p.ancient_syntax("`metadata` in front of a node")
    define(p, key, _node_body(p, p.accept("distinct")))


def define_named(p: Parser) -> None:
    """`!llvm.ident = !{...}`"""
    if not is_name(p.peek()):
        raise p.expected("a name or a number for the metadata")
    nodes = p.module._named_metadata.setdefault(literals.unescaped(p.take()[1:]), [])
    p.expect("=")
    p.expect("!")
    p.expect("{")
    has_more = not p.accept("}")
    while has_more:
        nodes.append(parse_node(p))
        has_more = p.has_more("}")


def _numbered(p: Parser, token: Token) -> Metadata:
    key = p.named(token)
    found = key.node
    return forward_node(p, key) if found is None else found


def _expression(p: Parser) -> Metadata:
    start, known = p.at, p.phrases.kind(debug_nodes.EXPRESSION)
    phrase = p.phrases.longest(known, start)
    if phrase.length:
        p.at = start + phrase.length
        return cast(Metadata, phrase.meaning)
    found = settle(p, _node_body(p, False))
    p.phrases.learn(known, start, p.at, found)
    return found


def _node_body(p: Parser, is_distinct: bool) -> MDNode:
    """The node is not uniqued yet."""
    start, token = p.at, p.peek()
    kind = _KINDS.get(token)
    p.descend()
    node: MDNode
    if token == "!":
        p.at += 1
        node = MDTuple(p.context, tuple(_operand_list(p)), is_distinct)
    elif kind is debug_nodes.EXPRESSION:
        p.at += 1
        node = DIExpression(p.context, kind, (), debug_fields.parse_elements(p), is_distinct)
    elif kind is not None:
        p.at += 1
        node = _debug_node(p, kind, is_distinct, start)
    elif token == "!DIArgList":
        raise p.error("`!DIArgList` can only be an operand of a call or of a debug record")
    else:
        raise p.expected("`!{` or a kind of debug-info node")
    p.depth -= 1
    return node


def _operand_list(p: Parser) -> list[Metadata | None]:
    p.expect("{")
    operands: list[Metadata | None] = []
    has_more = not p.accept("}")
    while has_more:
        operands.append(None if p.accept("null") else parse_metadata(p))
        has_more = p.has_more("}")
    return operands


def _debug_node(p: Parser, kind: NodeKind, is_distinct: bool, start: int) -> MDNode:
    draft = Draft(p, kind, start)
    p.expect("(")
    has_more = not p.accept(")")
    while has_more:
        field = draft.next_field()
        if field.is_node:
            draft.operands[field.index] = _nullable(p, field)
        elif not field.is_operand:
            draft.read_scalar(field)
        elif field.style == "string":
            draft.operands[field.index] = _text(p, field)
        elif field.style == "nodes":
            draft.operands[field.index :] = _operand_list(p)
        else:
            draft.operands[field.index] = _number_or_node(p, field)
        has_more = p.has_more(")")
    return draft.finish(is_distinct)


def _nullable(p: Parser, field: Field) -> Metadata | None:
    if not p.accept("null"):
        return parse_metadata(p)
    if not field.may_be_empty:
        raise p.error(f"`{field.name}` cannot be null", p.at - 1)
    return None


def _text(p: Parser, field: Field) -> Metadata | None:
    text = p.string()
    if not text and not field.may_be_empty:
        raise p.error(f"`{field.name}` cannot be empty", p.at - 1)
    return MDString.get(p.context, text) if text or field.keeps_zero else None


def _number_or_node(p: Parser, field: Field) -> Metadata | None:
    if not literals.is_integer(p.peek()):
        if field.as_node is not None and p.peek() != "null":
            p.require(field.as_node[0], field.as_node[1], p.at)
        return _nullable(p, field)
    number = p.integer(field.least, field.greatest)
    if field.style == "constant_bound":
        return DIExpression.of(p.context, ["DW_OP_consts", number % (1 << 64)])
    if number == 0 and not field.keeps_zero:
        return None
    return ValueAsMetadata.get(ConstantInt.get(p.context.i64, number))
