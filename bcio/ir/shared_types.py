"""Uniquing debug-info types across the modules of a context, by the one-definition rule.

As in LLVM, the first composite type with an `identifier` stands for all later ones, and a
declaration turns into the first definition that follows it. Unlike in LLVM, a type that leads to a
compile unit, a function's scope or a global is left alone, so each module can still be written.
"""

# build: interpret

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.debug_info import DINode
from bcio.ir.metadata import MDNode, Metadata, ValueAsMetadata
from bcio.records.generated import debug_nodes

if TYPE_CHECKING:
    from bcio.ir.module import Module

_FORWARD_DECLARATION: Final = 4


def share_debug_types(module: Module, table: list[Metadata], start: int = 0) -> None:
    """Merge the types among `table[start:]`, whose operands must be complete, in place."""
    nodes = list(dict.fromkeys([node for node in table[start:] if isinstance(node, MDNode)]))
    bound = module.context._module_bound_nodes
    _mark_bound(nodes, bound)
    merged: dict[Metadata | None, MDNode] = {}
    completed: list[MDNode] = []
    for node in nodes:
        if isinstance(node, DINode) and node._kind is debug_nodes.COMPOSITE_TYPE:
            shared = node if node in bound else _shared_type(module, node)
            if shared is not node:
                merged[node] = shared
                # A declaration that this has just completed holds its operands now.
                if shared._operands is node._operands:
                    completed.append(shared)
    if not merged:
        return
    nodes += completed
    # Nodes mostly follow their operands, so one pass finds most of those that have become equal.
    for node in nodes:
        if node not in merged and _redirect(node, merged) and node._intern() is not node:
            merged[node] = node._intern()
    for node in nodes:
        _redirect(node, merged)
    for index in range(start, len(table)):
        table[index] = merged.get(table[index], table[index])


def _mark_bound(nodes: list[MDNode], bound: set[MDNode]) -> None:
    holders: dict[MDNode, list[MDNode]] = {}
    pending: list[MDNode] = []
    for node in nodes:
        is_bound = _is_definition(node)
        for operand in node._operands:
            if isinstance(operand, MDNode):
                holders.setdefault(operand, []).append(node)
                is_bound = is_bound or operand in bound
            elif isinstance(operand, ValueAsMetadata):
                is_bound = is_bound or operand._value._module() is not None
        if is_bound:
            pending.append(node)
    while pending:
        node = pending.pop()
        bound.add(node)
        pending += holders.pop(node, [])


def _is_definition(node: MDNode) -> bool:
    """Whether the node is a compile unit, or describes a function's body."""
    if not isinstance(node, DINode):
        return False
    if node._kind is debug_nodes.SUBPROGRAM:
        return node.is_distinct or node["function"] is not None
    return node._kind is debug_nodes.COMPILE_UNIT


def _shared_type(module: Module, node: DINode) -> DINode:
    identifier = node["identifier"]
    if not identifier:
        return node
    # What one release can say of a type, another may have no field for.
    key: object = (module.release, module.has_opaque_pointers, node["tag"], identifier)
    shared = module.context._shared_types.setdefault(key, node)
    if not shared.is_distinct:
        shared._forget()
        shared._is_distinct = True
    if shared["flags"] & _FORWARD_DECLARATION and not node["flags"] & _FORWARD_DECLARATION:
        shared._operands, shared._scalars = node._operands, node._scalars
    return shared


def _redirect(node: MDNode, merged: dict[Metadata | None, MDNode]) -> bool:
    if not any(operand in merged for operand in node._operands):
        return False
    node._set_operands(tuple([merged.get(operand, operand) for operand in node._operands]))
    return True
