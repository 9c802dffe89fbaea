"""The part of a `ValueMapper` that maps values and metadata."""

# build: optimise

from __future__ import annotations

from mypy_extensions import mypyc_attr

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import Constant
from bcio.ir.debug_info import DINode
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue
from bcio.ir.map_types import TypeMapper
from bcio.ir.metadata import (
    DIArgList,
    MDNode,
    MDString,
    MDTuple,
    Metadata,
    MetadataAsValue,
    ValueAsMetadata,
)
from bcio.ir.module import Module
from bcio.ir.values import Value


@mypyc_attr(allow_interpreted_subclasses=True)
class OperandMapper(TypeMapper):
    """Gives each value and each piece of metadata its counterpart in `module`, once."""

    def __init__(self, module: Module, *, copies_nodes: bool = False) -> None:
        super().__init__(module.context)
        #: Where the results are to be used.
        self.module = module
        #: What each value has become. Enter your own pairs before they are needed.
        self.values: dict[Value, Value] = {}
        #: The same for metadata. None takes it out of any list that holds it.
        self.metadata: dict[Metadata, Metadata | None] = {}
        self._copies_nodes = copies_nodes
        # Distinct nodes, and uniqued ones on a cycle, each with the node that awaits its operands.
        self._unfinished: list[tuple[MDNode, MDNode]] = []
        self._defers_nodes = False
        # Whether bodies are taken from their module, so that their blocks and values stay the same.
        self._moves_bodies = False
        # Whether metadata that is mapped to None leaves a null in a list.
        self._keeps_gaps = False

    # What a subclass may decide

    def substitute_value(self, value: Value) -> Value | None:
        """Override this to choose what a value becomes, such as a global of another module.

        With None, a constant is made of its mapped parts, and anything else stays itself.
        """
        return None

    def finish_constant(self, constant: Constant) -> Value:
        """Override this to change or fold a constant, once it is made of its mapped parts."""
        return constant

    def substitute_metadata(self, metadata: Metadata) -> Metadata | None:
        """Override this to put other metadata, which is then mapped, or none in its place."""
        return metadata

    def shares_node(self, node: MDNode) -> bool:
        """Override this to say which nodes stay as they are, with all that they refer to."""
        return False

    def edit_node(self, node: DINode) -> dict[str, object]:
        """Override this to give new values for fields of a node whose operands are mapped."""
        return {}

    # Values

    def map_value(self, value: Value) -> Value:
        """The value that stands for `value`."""
        found = self.values.get(value)
        if found is not None:
            return found
        found = self.substitute_value(value)
        if found is None:
            if isinstance(value, MetadataAsValue):
                return self._wrapper(value)
            if not isinstance(value, Constant):
                return self._local(value)
            found = self._constant(value)
        self.values[value] = found
        return found

    def _local(self, value: Value) -> Value:
        home = value._module()
        if home is not None and home is not self.module:
            raise IRError(f"{value!r} is of another module, and nothing was given to stand for it")
        return value

    def _wrapper(self, wrapper: MetadataAsValue) -> Value:
        metadata = self._required(wrapper.metadata)
        return wrapper if metadata is wrapper.metadata else MetadataAsValue(self.context, metadata)

    def _constant(self, constant: Constant) -> Value:
        if isinstance(constant, GlobalValue):
            return self._local(constant)
        if isinstance(constant, BlockAddress):
            return self._address(constant)
        parts: list[Value] = []
        for part in constant._operands:
            parts.append(self.map_value(part))
        return self.finish_constant(constant._rebuilt(self, parts))

    def _address(self, address: BlockAddress) -> Value:
        function, block = address.function, address.block
        if function._parent is self.module:
            # The block stays in its function, whoever takes over the function's other uses.
            return BlockAddress._of(function, block)
        owner = self.map_value(function)
        if not isinstance(owner, Function):
            raise IRError(f"{address!r} needs a function to stand for {function!r}, not {owner!r}")
        return BlockAddress._of(owner, self._block_for(block))

    def _block_for(self, block: BasicBlock) -> BasicBlock:
        """The copy of a block. Its address may be needed before its function's body is copied."""
        if self._moves_bodies:
            return block
        found = self.values.get(block)
        if isinstance(found, BasicBlock) and found._parent is None and not found._is_erased:
            return found
        if isinstance(found, BasicBlock) and block._module() is not self.module:
            return found
        made = self.values[block] = BasicBlock(self.context)
        return made

    # Metadata

    def map_metadata(self, metadata: Metadata | None) -> Metadata | None:
        """The metadata that stands for `metadata`.

        A uniqued node gives way to another if its operands change. A distinct one is changed in
        place, or gets a copy if the mapper `copies_nodes` or the node is of another context.
        """
        if metadata is None:
            return None
        found = self.metadata.get(metadata)
        if found is not None and (self._defers_nodes or not self._unfinished):
            return found
        if found is None and metadata not in self.metadata:
            was_deferring, self._defers_nodes = self._defers_nodes, True
            try:
                self._map_graph(metadata)
            finally:
                self._defers_nodes = was_deferring
        if self._unfinished:
            self._finish_nodes()
        return self.metadata[metadata]

    def _required(self, metadata: Metadata) -> Metadata:
        return self.map_metadata(metadata) or MDTuple.get(self.context)

    def _map_graph(self, root: Metadata) -> None:
        mapped = self.metadata
        # For what has been met and waits for other metadata, what `substitute_metadata` gave.
        opened: dict[Metadata, Metadata] = {}
        pending = [root]
        while pending:
            old = pending.pop()
            if old in mapped:
                continue
            other = opened.get(old)
            is_open = other is not None
            if other is None:
                other = self.substitute_metadata(old)
            if other is None:
                mapped[old] = None
            elif other is not old:
                if other in mapped:
                    mapped[old] = mapped[other]
                elif not is_open:
                    opened[old] = other
                    pending += (old, other)
                elif isinstance(other, MDNode) and other in opened:
                    mapped[old] = self._anchor(other)
                else:
                    mapped[old] = None
            elif not isinstance(old, MDNode):
                mapped[old] = self._leaf(old)
            elif self.shares_node(old):
                mapped[old] = old
            elif old._is_distinct:
                self._anchor(old)
            else:
                waiting = [
                    each for each in old._operands if each is not None and each not in mapped
                ]
                if not waiting:
                    mapped[old] = self._uniqued(old)
                elif is_open:
                    self._anchor(old)
                else:
                    opened[old] = old
                    pending.append(old)
                    pending += waiting

    def _anchor(self, old: MDNode) -> MDNode:
        """Settle which node stands for `old` before its operands are known, which ends a cycle."""
        is_copied = self._copies_nodes or old.context is not self.context
        new = self.metadata[old] = old._rebuilt(self.context, ()) if is_copied else old
        self._unfinished.append((old, new))
        return new

    def _finish_nodes(self) -> None:
        if self._defers_nodes or not self._unfinished:
            return
        self._defers_nodes = True
        try:
            while self._unfinished:
                old, new = self._unfinished.pop()
                self._finish(old, new)
        finally:
            self._defers_nodes = False

    def _finish(self, old: MDNode, new: MDNode) -> None:
        operands = self._operands_for(old)
        is_changed = operands != new._operands
        new._forget()
        if is_changed:
            new._operands = operands
        if isinstance(new, DINode):
            edits = self.edit_node(new)
            if edits:
                new._operands, new._scalars = new._with_fields(edits)
                is_changed = True
        new._intern()
        if is_changed and new is old:
            self.module._edits += 1

    def _leaf(self, leaf: Metadata) -> Metadata:
        if isinstance(leaf, MDString):
            return MDString.get(self.context, leaf.value)
        if isinstance(leaf, ValueAsMetadata):
            value = self.map_value(leaf._value)
            is_same = value is leaf._value and not self._moves_bodies
            return leaf if is_same else ValueAsMetadata.get(value)
        assert isinstance(leaf, DIArgList)
        arguments = [self.map_metadata(argument) for argument in leaf.arguments]
        return DIArgList.get(self.context, [a for a in arguments if isinstance(a, ValueAsMetadata)])

    def _operands_for(self, node: MDNode) -> tuple[Metadata | None, ...]:
        """Its very operands, if none changes."""
        is_list = isinstance(node, MDTuple) and not self._keeps_gaps
        operands: list[Metadata | None] | None = None
        for at, old in enumerate(node._operands):
            new = None if old is None else self.map_metadata(old)
            if operands is None:
                if new is old:
                    continue
                operands = list(node._operands[:at])
            if new is not None or old is None or not is_list:
                operands.append(new)
        return node._operands if operands is None else tuple(operands)

    def _uniqued(self, node: MDNode) -> MDNode:
        operands = self._operands_for(node)
        is_changed = operands is not node._operands or node.context is not self.context
        if is_changed:
            node = node._rebuilt(self.context, operands)
        if isinstance(node, DINode):
            edits = self.edit_node(node)
            if edits:
                return node.replace(**edits)
        return node._intern() if is_changed else node
