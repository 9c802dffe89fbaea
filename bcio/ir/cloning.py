"""Copying a function within its module."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import CompoundConstant, final_users
from bcio.ir.debug_info import DebugRecord, DILocation, DINode, new_node
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.metadata import (
    Attachments,
    DIArgList,
    MDNode,
    MDTuple,
    Metadata,
    MetadataAsValue,
    ValueAsMetadata,
)
from bcio.ir.values import Value

# The debug nodes that may belong to one function. Types, files and the rest are shared.
_LOCAL_KINDS: Final = frozenset(
    [
        "DILocation",
        "DILexicalBlock",
        "DILexicalBlockFile",
        "DILocalVariable",
        "DILabel",
        "DIImportedEntity",
        "DIAssignID",
    ]
)


def clone_function(original: Function, name: str) -> Function:
    module = original._parent
    if module is None:
        raise IRError(f"{original!r} is not in a module")
    _check_addresses_stay_inside(original)
    for instruction in original.instructions:
        for operand in instruction._operands:
            if operand._is_adrift():
                raise IRError(
                    f"cannot clone {original!r}: it uses {operand!r}, which is in no block"
                )
    twin = module.add_function(name, original.function_type, original.address_space)
    _copy_properties(original, twin)
    _Cloner(original, twin).copy_body()
    return twin


def _check_addresses_stay_inside(function: Function) -> None:
    """Through a table in a global, the copy would jump into the original."""
    for block in function.blocks:
        for user in [] if block._address is None else final_users(block._address):
            if user._function() is not function:
                raise IRError(f"cannot clone {function!r}: {user!r} holds the address of {block!r}")


def _copy_properties(original: Function, twin: Function) -> None:
    # No other module would define the copy of an `available_externally` body.
    is_borrowed = original.linkage == "available_externally"
    twin.linkage = "internal" if is_borrowed else original.linkage
    twin.visibility = "default" if is_borrowed else original.visibility
    twin.dll_storage = "" if is_borrowed else original.dll_storage
    twin.unnamed_addr = original.unnamed_addr
    twin.is_dso_local = original.is_dso_local
    twin.partition = original.partition
    twin.section = original.section
    twin.alignment = original.alignment
    twin.attributes = original.attributes
    twin.calling_convention = original.calling_convention
    twin.gc = original.gc
    twin._roles = original._roles
    twin._set_operands(original._operands)


class _Cloner:
    def __init__(self, original: Function, twin: Function) -> None:
        self.original = original
        self.twin = twin
        self.subprogram = original.subprogram
        self.values: dict[Value, Value] = {}
        self.blocks: dict[BasicBlock, BasicBlock] = {}
        self.nodes: dict[Metadata, MDNode] = {}

    def copy_body(self) -> None:
        original, twin = self.original, self.twin
        arguments = twin._new_arguments()
        for old, new in zip(original.arguments, arguments, strict=True):
            new._name = old._name
            self.values[old] = new
        copies = [pair for block in original.blocks for pair in self.copy_block(block)]
        self.copy_nodes([instruction for instruction, _ in copies])
        for instruction, copy in copies:
            self.fill(instruction, copy)
        twin._attachments = self.attachments(original.attachments)
        twin._set_body(arguments, list(self.blocks.values()))
        if self.subprogram is not None:
            self.adopt_subprogram(self.subprogram)

    def copy_block(self, block: BasicBlock) -> list[tuple[Instruction, Instruction]]:
        new = BasicBlock(block.context)
        new._name, new._use_order = block._name, block._use_order
        self.values[block] = self.blocks[block] = new
        if block._address is not None:
            self.values[block._address] = BlockAddress._of(self.twin, new)
        pairs = [(instruction, instruction.clone()) for instruction in block.instructions]
        for instruction, copy in pairs:
            copy._name = instruction._name
            self.values[instruction] = copy
            new._append_unregistered(copy)
        return pairs

    def fill(self, instruction: Instruction, copy: Instruction) -> None:
        copy._operands = tuple([self.value(operand) for operand in instruction._operands])
        if isinstance(copy, Phi):
            copy._blocks = tuple([self.blocks.get(block, block) for block in copy._blocks])
        if instruction.location is not None:
            location = self.node(instruction.location)
            assert isinstance(location, DILocation)
            copy.location = location
        copy.attachments = self.attachments(instruction.attachments)
        copy.debug_records = tuple([self.record(each) for each in instruction.debug_records])

    def value(self, value: Value) -> Value:
        found = self.values.get(value)
        if found is None:
            found = value
            if isinstance(value, MetadataAsValue):
                found = MetadataAsValue(value.context, self.metadata(value.metadata))
            elif isinstance(value, CompoundConstant) and value._home is not None:
                found = value.with_operands([self.value(each) for each in value._operands])
            self.values[value] = found
        return found

    def metadata(self, metadata: Metadata) -> Metadata:
        if isinstance(metadata, ValueAsMetadata):
            return self.wrapper(metadata)
        if isinstance(metadata, DIArgList):
            arguments = [self.wrapper(each) for each in metadata.arguments]
            return DIArgList.get(self.twin.context, arguments)
        return self.nodes.get(metadata, metadata)

    def wrapper(self, wrapper: ValueAsMetadata) -> ValueAsMetadata:
        return ValueAsMetadata.get(self.value(wrapper._value))

    def node(self, node: MDNode) -> MDNode:
        return self.nodes.get(node, node)

    def attachments(self, attachments: Attachments) -> Attachments:
        return tuple([(kind, self.node(node)) for kind, node in attachments])

    def record(self, record: DebugRecord) -> DebugRecord:
        operands = tuple([self.metadata(each) for each in record.operands])
        return DebugRecord(record.kind, operands, self.node(record.location))

    def copy_nodes(self, instructions: list[Instruction]) -> None:
        """Copy the nodes that stand for this very function, and all that lead to one of them."""
        holders = self.holders_of(_mentioned(self.original, instructions, self.subprogram))
        pending = [node for node in holders if self.is_own(node)]
        pending += [
            n for each in instructions for kind, n in each.attachments if kind == "llvm.loop"
        ]
        for node in pending:
            if node not in self.nodes:
                self.nodes[node] = _blank_like(node)
                pending += holders.get(node, [])
        for node in dict.fromkeys(pending):
            operands = [None if each is None else self.metadata(each) for each in node._operands]
            self.nodes[node]._set_operands(tuple(operands))

    def holders_of(self, roots: list[Metadata]) -> dict[MDNode, list[MDNode]]:
        """Each node in reach that may be local, with the nodes that have it as an operand."""
        holders: dict[MDNode, list[MDNode]] = {
            root: [] for root in roots if isinstance(root, MDNode) and self.may_be_local(root)
        }
        pending = list(holders)
        for node in pending:
            for operand in node._operands:
                if isinstance(operand, MDNode) and self.may_be_local(operand):
                    if operand not in holders:
                        holders[operand] = []
                        pending.append(operand)
                    holders[operand].append(node)
        return holders

    def may_be_local(self, node: MDNode) -> bool:
        if isinstance(node, DINode):
            return node is self.subprogram or node.kind in _LOCAL_KINDS
        return isinstance(node, MDTuple)

    def is_own(self, node: MDNode) -> bool:
        if node is self.subprogram or (isinstance(node, DINode) and node.kind == "DIAssignID"):
            return True
        return any(
            isinstance(each, ValueAsMetadata) and self.value(each._value) is not each._value
            for each in node._operands
        )

    def adopt_subprogram(self, old: DINode) -> None:
        new = self.nodes[old]
        assert isinstance(new, DINode)
        if new.kind != "DISubprogram":
            return
        if new["linkageName"] == self.original._name:
            new["linkageName"] = self.twin._name
        if new["function"] is not None:
            new["function"] = self.twin
        for unit, listed in self.original._listed_subprograms():
            if old in listed._operands:
                unit["subprograms"] = MDTuple.get(new.context, [*listed._operands, new])


def _mentioned(
    function: Function, instructions: list[Instruction], subprogram: DINode | None
) -> list[Metadata]:
    found: list[Metadata] = [] if subprogram is None else [subprogram]
    found += [node for _, node in function.attachments]
    for instruction in instructions:
        if instruction.location is not None:
            found.append(instruction.location)
        found += [node for _, node in instruction.attachments]
        found += [
            each.metadata for each in instruction._operands if isinstance(each, MetadataAsValue)
        ]
        for record in instruction.debug_records:
            found += [record.location, *record.operands]
    return found


def _blank_like(node: MDNode) -> MDNode:
    """A node of the same kind that is not uniqued yet, and waits for its operands."""
    if isinstance(node, DINode):
        return new_node(node.context, node._kind, (), node._scalars, node.is_distinct)
    return MDTuple(node.context, (), node.is_distinct)
