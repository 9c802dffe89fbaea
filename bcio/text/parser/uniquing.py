"""Nodes that refer to later ones. Equal nodes are one object, but that shows only at the end."""

from __future__ import annotations

from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.shared_types import share_debug_types
from bcio.text.parser.errors import shown
from bcio.text.parser.state import ForwardNode, Parser
from bcio.text.parser.tokens import Token


def forward_node(p: Parser, key: Token) -> Metadata:
    """For the first mention of a numbered node, just passed, if it is not defined yet."""
    if not p.is_defining_nodes:
        raise p.error(f"{shown(p.tokens[p.at - 1].text)} is not defined", p.at - 1)
    key.node = waiting = ForwardNode(key, p.at - 1)
    p.forward_nodes.append(waiting)
    return waiting


def is_defined(key: Token) -> bool:
    node = key.node
    return node is not None and not (isinstance(node, ForwardNode) and node.node is None)


def define(p: Parser, key: Token, node: MDNode) -> None:
    waiting = key.node
    # A node that holds itself cannot be equal to another, and LLVM makes it distinct.
    if waiting is not None and _holds(node, waiting):
        node._is_distinct = True
    key.node = settle(p, node, waiting if isinstance(waiting, ForwardNode) else None)
    p.node_keys.append(key)


def settle(p: Parser, node: MDNode, waiting: ForwardNode | None = None) -> Metadata:
    """The first of the node's equals, or a stand-in while it is not known which that is."""
    if not p.is_defining_nodes or not _holds_stand_in(node):
        node = node._intern()
    elif node._is_distinct:
        p.unresolved_distinct.append(node)
    else:
        if waiting is None:
            waiting = ForwardNode(None, 0)
        waiting.node, waiting.is_open = node, True
        p.unresolved.append(waiting)
        return waiting
    if waiting is not None:
        waiting.node = node
    return node


def resolve_nodes(p: Parser) -> None:
    """Replace the stand-ins, and unique each node after its operands."""
    for waiting in p.forward_nodes:
        if waiting.node is None and waiting.key is not None:
            raise p.error(f"{shown(waiting.key.text)} is not defined", waiting.at)
    _unique(p.unresolved[::-1])
    for node in p.unresolved_distinct:
        _replace_stand_ins(node)
    for key in p.node_keys:
        found = key.node
        if isinstance(found, ForwardNode):
            key.node = found.node
    p.is_defining_nodes, p.forward_nodes, p.unresolved, p.unresolved_distinct = False, [], [], []
    if p.context.unique_debug_types:
        _share_types(p)


def _share_types(p: Parser) -> None:
    table = [key.node for key in p.node_keys if key.node is not None]
    # Nodes that are written within others have no number, and come after.
    listed = set(table)
    for metadata in table:
        for operand in metadata._operands if isinstance(metadata, MDNode) else ():
            if isinstance(operand, MDNode) and operand not in listed:
                listed.add(operand)
                table.append(operand)
    share_debug_types(p.module, table)
    for key, node in zip(p.node_keys, table, strict=False):
        key.node = node


def _unique(pending: list[ForwardNode]) -> None:
    """Intern the nodes, the last first. Each stand-in is left with the first of the equals."""
    while pending:
        waiting = pending.pop()
        node = waiting.node
        assert node is not None
        if waiting.is_open:
            waiting.is_open, waiting.is_entered = False, True
            pending.append(waiting)
            for operand in node._operands:
                if isinstance(operand, ForwardNode):
                    if operand.is_open:
                        pending.append(operand)
                    elif operand.is_entered:
                        operand.is_on_cycle = True
        elif waiting.is_entered:
            waiting.is_entered = False
            _replace_stand_ins(node)
            first = node._intern()
            # A node on a cycle is held by others that are interned already, so it must stay.
            if not waiting.is_on_cycle:
                waiting.node = first


def _holds(node: MDNode, wanted: Metadata) -> bool:
    for operand in node._operands:  # noqa: SIM110 (`in` and `any` are slower when compiled)
        if operand is wanted:
            return True
    return False


def _holds_stand_in(node: MDNode) -> bool:
    for operand in node._operands:  # noqa: SIM110
        if isinstance(operand, ForwardNode):
            return True
    return False


def _replace_stand_ins(node: MDNode) -> None:
    node._operands = tuple(o.node if isinstance(o, ForwardNode) else o for o in node._operands)
