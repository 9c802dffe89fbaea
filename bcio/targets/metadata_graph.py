"""Walking and rewriting all the metadata of a module.

Uniqued nodes may be shared with other modules of the context, so they are copied and not changed.
"""

from __future__ import annotations

from collections.abc import Iterator

from bcio.ir.calls import Call
from bcio.ir.debug_info import DILocation, DINode, new_node
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalObject
from bcio.ir.metadata import (
    Attachments,
    DIArgList,
    MDNode,
    MDTuple,
    Metadata,
    MetadataAsValue,
    ValueAsMetadata,
)
from bcio.ir.module import Module


def all_nodes(module: Module) -> list[MDNode]:
    """Every node that the module reaches, in an order that does not vary."""
    found: dict[MDNode, None] = {}
    for root in _roots(module):
        pending = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, MDNode) and node not in found:
                found[node] = None
                pending += reversed(node._operands)
    return list(found)


def _roots(module: Module) -> Iterator[Metadata | None]:
    for nodes in module.named_metadata.values():
        yield from nodes
    for value in module.global_values:
        if isinstance(value, GlobalObject):
            yield from [node for _, node in value.attachments]
        for instruction in value.instructions if isinstance(value, Function) else ():
            yield instruction.location
            for _, node in instruction.attachments:
                yield node
            for record in instruction.debug_records:
                yield from (*record.operands, record.location)
            if isinstance(instruction, Call):
                yield from [
                    v.metadata for v in instruction._operands if isinstance(v, MetadataAsValue)
                ]


class Rewriter:
    """Maps each piece of metadata once. Subclasses say what changes."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._mapped: dict[Metadata | None, Metadata | None] = {None: None}
        # Distinct nodes, and uniqued ones on a cycle, keep their identity and are changed in place.
        self._in_place: list[MDNode] = []

    def substitute(self, old: Metadata) -> Metadata | None:
        """What stands for `old`, and is rewritten in its turn. None takes it out of any list."""
        return old

    def edits(self, node: DINode) -> dict[str, object]:
        """New values for fields, given the node with its operands rewritten."""
        return {}

    def rewrite_module(self) -> None:
        for nodes in self.module.named_metadata.values():
            nodes[:] = [node for node in map(self.map, nodes) if isinstance(node, MDNode)]
        for value in self.module.global_values:
            if isinstance(value, GlobalObject):
                value.attachments = self._attachments(value.attachments)
            if isinstance(value, Function):
                self._rewrite_body(value)
        while self._in_place:
            node = self._in_place.pop()
            operands = self._operands_for(node)
            node._forget()
            node._operands = operands
            if isinstance(node, DINode):
                node._operands, node._scalars = node._with_fields(self.edits(node))
            node._intern()

    def map(self, root: Metadata | None) -> Metadata | None:
        mapped = self._mapped
        if root in mapped:
            return mapped[root]
        substitutes: dict[Metadata, Metadata | None] = {}
        opened: set[Metadata] = set()
        pending: list[Metadata | None] = [root]
        while pending:
            old = pending[-1]
            if old is None or old in mapped:
                pending.pop()
                continue
            if old not in substitutes:
                substitutes[old] = self.substitute(old)
            other = substitutes[old]
            if other is not old:
                if other in mapped:
                    mapped[old] = mapped[other]
                elif old in opened:
                    # A cycle leads back here, through a node that can only be kept as it is.
                    self._keep(
                        other if isinstance(other, MDNode) and other in opened else None, old
                    )
                else:
                    opened.add(old)
                    pending.append(other)
            elif not isinstance(old, MDNode):
                mapped[old] = self._leaf(old)
            elif old.is_distinct:
                self._keep(old, old)
            else:
                waiting = [operand for operand in old._operands if operand not in mapped]
                if not waiting:
                    mapped[old] = self._copy(old)
                elif old in opened:
                    self._keep(old, old)
                else:
                    opened.add(old)
                    pending += waiting
        return mapped[root]

    def _keep(self, node: MDNode | None, old: Metadata) -> None:
        self._mapped[old] = node
        if node is not None:
            self._mapped[node] = node
            self._in_place.append(node)

    def _leaf(self, leaf: Metadata) -> Metadata:
        if not isinstance(leaf, DIArgList):
            return leaf
        arguments = [self.map(argument) for argument in leaf.arguments]
        kept = [each for each in arguments if isinstance(each, ValueAsMetadata)]
        return DIArgList.get(self.module.context, kept)

    def _operands_for(self, node: MDNode) -> tuple[Metadata | None, ...]:
        operands = tuple([self.map(operand) for operand in node._operands])
        if isinstance(node, MDTuple) and None in operands:
            pairs = zip(node._operands, operands, strict=True)
            return tuple([new for old, new in pairs if new is not None or old is None])
        return operands

    def _copy(self, node: MDNode) -> MDNode:
        operands = self._operands_for(node)
        if not isinstance(node, DINode):
            return node if operands == node._operands else MDTuple.get(node.context, operands)
        if operands != node._operands:
            node = new_node(node.context, node._kind, operands, node._scalars, False)
        edits = self.edits(node)
        return node.replace(**edits) if edits else node._intern()

    def _attachments(self, attachments: Attachments) -> Attachments:
        pairs = [(kind, self.map(node)) for kind, node in attachments]
        return tuple([(kind, node) for kind, node in pairs if isinstance(node, MDNode)])

    def _required(self, old: Metadata) -> Metadata:
        return self.map(old) or MDTuple.get(self.module.context)

    def _rewrite_body(self, function: Function) -> None:
        context = self.module.context
        for instruction in function.instructions:
            location = self.map(instruction.location)
            instruction.location = location if isinstance(location, DILocation) else None
            if instruction.attachments:
                instruction.attachments = self._attachments(instruction.attachments)
            for record in instruction.debug_records:
                record.operands = tuple([self._required(each) for each in record.operands])
                place = self.map(record.location)
                record.location = place if isinstance(place, MDNode) else record.location
            operands = instruction._operands if isinstance(instruction, Call) else ()
            if any(isinstance(operand, MetadataAsValue) for operand in operands):
                instruction._set_operands(
                    MetadataAsValue(context, self._required(operand.metadata))
                    if isinstance(operand, MetadataAsValue)
                    else operand
                    for operand in operands
                )
