"""Nodes that refer to later ones. Equal nodes are one object, but that shows only at the end."""

from __future__ import annotations

from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.shared_types import share_debug_types
from bcio.text.parser.errors import shown
from bcio.text.parser.state import Parser


class ForwardNode(Metadata):
    """Stands for a numbered node that is not defined yet. `at` is its first mention."""

    def __init__(self, key: str, at: int) -> None:
        self.key = key
        self.at = at


def settle(p: Parser, node: MDNode) -> MDNode:
    """The first of the node's equals, or the node itself while its operands may still change."""
    if p.forward_nodes is not None:
        for operand in node._operands:
            if isinstance(operand, MDNode):
                is_open = not operand._is_distinct and operand in p.unresolved
            else:
                is_open = isinstance(operand, ForwardNode)
            if is_open:
                p.unresolved[node] = None
                return node
    return node._intern()


def resolve_nodes(p: Parser) -> None:
    """Replace the stand-ins, and unique each node after its operands."""
    for waiting in (p.forward_nodes or {}).values():
        if isinstance(waiting, ForwardNode) and waiting.key not in p.nodes:
            raise p.error(f"{shown(waiting.key)} is not defined", waiting.at)
    p.forward_nodes = None
    for node in p.unresolved:
        operands = [p.nodes[o.key] if isinstance(o, ForwardNode) else o for o in node._operands]
        node._operands = tuple(operands)
        # A node that holds itself cannot be equal to another, and LLVM makes it distinct.
        node._is_distinct = node._is_distinct or _holds(node, node)
    merged = _unique([node for node in p.unresolved if not node._is_distinct])
    if merged:
        for node in p.unresolved:
            if node._is_distinct:
                _redirect(node, merged)
        for key, node in p.nodes.items():
            p.nodes[key] = merged.get(node, node)
    p.unresolved = {}
    if p.context.unique_debug_types:
        _share_types(p)


def _share_types(p: Parser) -> None:
    table: list[Metadata] = list(p.nodes.values())
    # Nodes that are written within others have no number, and come after.
    listed = set(table)
    for metadata in table:
        for operand in metadata._operands if isinstance(metadata, MDNode) else ():
            if isinstance(operand, MDNode) and operand not in listed:
                listed.add(operand)
                table.append(operand)
    share_debug_types(p.module, table)
    for key, node in zip(list(p.nodes), table, strict=False):
        assert isinstance(node, MDNode)
        p.nodes[key] = node


def _unique(nodes: list[MDNode]) -> dict[MDNode, MDNode]:
    """Intern the nodes, and give those that turned out to be equal to others."""
    merged: dict[MDNode, MDNode] = {}
    unvisited = set(nodes)
    # The nodes whose operands are being visited, and whether a cycle has led back to them.
    entered: dict[MDNode, bool] = {}
    pending = [(node, False) for node in reversed(nodes)]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            if merged:
                _redirect(node, merged)
            first = node._intern()
            # A node on a cycle is held by others that are interned already, so it must stay.
            if not entered.pop(node) and first is not node:
                merged[node] = first
        elif node in unvisited:
            unvisited.remove(node)
            entered[node] = False
            pending.append((node, True))
            for operand in node._operands:
                if not isinstance(operand, MDNode):
                    continue
                if operand in unvisited:
                    pending.append((operand, False))
                elif operand in entered:
                    entered[operand] = True
    return merged


def _holds(node: MDNode, wanted: MDNode) -> bool:
    for operand in node._operands:  # noqa: SIM110 (`in` and `any` are slower when compiled)
        if operand is wanted:
            return True
    return False


def _redirect(node: MDNode, merged: dict[MDNode, MDNode]) -> None:
    operands = [merged.get(o, o) if isinstance(o, MDNode) else o for o in node._operands]
    node._operands = tuple(operands)
