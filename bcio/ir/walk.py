"""One walk over all that a thing refers to."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.ir.attributes import AttributeList
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, InlineAsm
from bcio.ir.debug_info import DebugRecord
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalObject, GlobalValue
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction
from bcio.ir.metadata import DIArgList, MDNode, MDString, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.types import Type
from bcio.ir.values import Value

__all__ = ["References"]


class References:
    """The types, constants, globals and metadata nodes that some things refer to, at any depth.

    A root is a module, a value, a type or metadata. Each list has a thing once, in an order that
    does not vary. The walk stops at a global that is not a root, unless `through_globals`. The
    lists grow with each `add`, so a loop over `globals` that adds some of them is a worklist.
    """

    def __init__(
        self,
        *roots: Module | Value | Type | Metadata,
        through_globals: bool = False,
        through_metadata: bool = True,
    ) -> None:
        self.types: Final[list[Type]] = []
        #: All but the globals.
        self.constants: Final[list[Constant]] = []
        self.globals: Final[list[GlobalValue]] = []
        self.nodes: Final[list[MDNode]] = []
        self._through_globals = through_globals
        self._through_metadata = through_metadata
        self._seen: set[object] = set()
        self._entered: set[GlobalValue] = set()
        self._next_global = 0
        for root in roots:
            self.add(root)

    def __contains__(self, thing: object) -> bool:
        return thing in self._seen

    def add(self, root: Module | Value | Type | Metadata) -> None:
        """Take in one more root, and whatever it refers to that is not listed yet."""
        if isinstance(root, Module):
            self._module(root)
        elif isinstance(root, Type):
            self._type(root)
        elif isinstance(root, Metadata):
            self._metadata(root)
        elif isinstance(root, GlobalValue):
            self._enter(root)
        elif isinstance(root, BasicBlock):
            self._block(root)
        elif isinstance(root, Instruction):
            self._instruction(root)
        else:
            self._value(root)
        while self._through_globals and self._next_global < len(self.globals):
            self._enter(self.globals[self._next_global])
            self._next_global += 1

    def _module(self, module: Module) -> None:
        if self._through_metadata:
            for nodes in module.named_metadata.values():
                for node in nodes:
                    self._metadata(node)
        for value in module.global_values:
            self._enter(value)

    def _enter(self, value: GlobalValue) -> None:
        if value in self._entered:
            return
        self._entered.add(value)
        self._value(value)
        for operand in value.operands:
            self._value(operand)
        if isinstance(value, GlobalObject) and self._through_metadata:
            for _, node in value.attachments:
                self._metadata(node)
        if isinstance(value, Function):
            self._attributes(value.attributes)
            for block in value.blocks:
                self._block(block)

    def _block(self, block: BasicBlock) -> None:
        instruction = block._first
        while instruction is not None:
            self._instruction(instruction)
            instruction = instruction._next

    def _instruction(self, instruction: Instruction) -> None:
        self._type(instruction._type)
        if self._through_metadata:
            if instruction._location is not None:
                self._metadata(instruction._location)
            for _, node in instruction._attachments:
                self._metadata(node)
            for record in instruction._debug_records:
                self._record(record)
        for operand in instruction.operands:
            if not isinstance(operand, Instruction):
                self._value(operand)
        if isinstance(instruction, Call):
            self._type(instruction._function_type)
            self._attributes(instruction._attributes)
        elif isinstance(instruction, Alloca):
            self._type(instruction._allocated_type)
        elif isinstance(instruction, GetElementPtr):
            self._type(instruction._source_type)

    def _record(self, record: DebugRecord) -> None:
        for operand in record.operands:
            self._metadata(operand)
        self._metadata(record.location)

    def _attributes(self, attributes: AttributeList) -> None:
        if attributes in self._seen:
            return
        self._seen.add(attributes)
        for group in (attributes.function, attributes.result, *attributes.parameters):
            for attribute in group.attributes:
                value = attribute._value
                if isinstance(value, Type):
                    self._type(value)

    def _value(self, value: Value) -> None:
        """Constants nest within `MAX_NESTING`, and a global is not entered from here."""
        if not isinstance(value, Constant):
            self._type(value._type)
            if isinstance(value, MetadataAsValue) and self._through_metadata:
                self._metadata(value.metadata)
            return
        if value in self._seen:
            return
        self._seen.add(value)
        self._type(value._type)
        if isinstance(value, GlobalValue):
            self.globals.append(value)
            self._type(value.value_type)
            return
        self.constants.append(value)
        if isinstance(value, InlineAsm):
            self._type(value.function_type)
        elif isinstance(value, ConstantExpr) and value.source_type is not None:
            self._type(value.source_type)
        for operand in value._operands:
            self._value(operand)

    def _type(self, root: Type) -> None:
        seen = self._seen
        if root in seen:
            return
        pending = [root]
        while pending:
            type = pending.pop()
            if type not in seen:
                seen.add(type)
                self.types.append(type)
                pending.extend(type._subtypes[::-1])

    def _metadata(self, root: Metadata) -> None:
        seen = self._seen
        if root in seen:
            return
        pending = [root]
        while pending:
            current = pending.pop()
            if isinstance(current, MDNode):
                if current not in seen:
                    seen.add(current)
                    self.nodes.append(current)
                    for operand in reversed(current._operands):
                        if operand is not None and not isinstance(operand, MDString):
                            pending.append(operand)
            elif isinstance(current, ValueAsMetadata):
                self._value(current._value)
            elif isinstance(current, DIArgList):
                pending.extend(current.arguments[::-1])
