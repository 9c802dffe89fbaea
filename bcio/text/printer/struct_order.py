"""The identified structs of a module, in the order that LLVM's text lists them."""

# build: optimise

from __future__ import annotations

from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import CompoundConstant, Constant, ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction
from bcio.ir.marks import Marks
from bcio.ir.metadata import DIArgList, MDNode, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.types import StructType, Type
from bcio.ir.values import Value


def identified_structs(module: Module) -> list[StructType]:
    if not module.context._has_identified_structs:
        return []
    with Marks() as seen:
        return _find_structs(module, _Finder(module, seen))


def _find_structs(module: Module, finder: _Finder) -> list[StructType]:
    for value in [*module._variables, *module._aliases, *module._ifuncs]:
        finder.type(value.value_type)
        for operand in value._operands:
            finder.value(operand)
    for function in module._functions:
        finder.function(function)
    for nodes in module.named_metadata.values():
        for node in nodes:
            finder.metadata(node)
    return finder.found


def _may_name_struct(value: Value) -> bool:
    if not isinstance(value, Constant) or isinstance(value, GlobalValue):
        return False
    type = value._type
    return isinstance(value, CompoundConstant) or isinstance(type, StructType) or type._depth > 0


class _Finder:
    def __init__(self, module: Module, seen: Marks) -> None:
        self.found: list[StructType] = []
        self._seen = seen
        self._seen_attributes: set[AttributeList] = set()
        self._sees_element_types = module.release.prints_element_types_first
        # Debug info is large and seldom holds a constant of such a type.
        self._searches_metadata = any(_may_name_struct(v) for v in module.context._value_metadata)

    def type(self, type: Type) -> None:
        if not self._seen.add(type):
            return
        pending = [type]
        while pending:
            current = pending.pop()
            if isinstance(current, StructType) and not current.is_literal:
                self.found.append(current)
            for subtype in reversed(current._subtypes):
                if self._seen.add(subtype):
                    pending.append(subtype)

    def value(self, value: Value) -> None:
        if isinstance(value, MetadataAsValue):
            self.metadata(value.metadata)
        elif value._is_constant() and self._seen.add(value):
            if isinstance(value, GlobalValue) or not isinstance(value, Constant):
                return
            self.type(value._type)
            if isinstance(value, ConstantExpr) and value.source_type and self._sees_element_types:
                self.type(value.source_type)
            for operand in value._operands:
                self.value(operand)

    def metadata(self, root: Metadata) -> None:
        if not self._searches_metadata:
            return
        pending: list[Metadata | None] = [root]
        while pending:
            current = pending.pop()
            if isinstance(current, MDNode):
                if self._seen.add(current):
                    pending.extend(reversed(current._operands))
            elif isinstance(current, ValueAsMetadata):
                self.value(current._value)
            elif isinstance(current, DIArgList):
                pending.extend(reversed(current.arguments))

    def attributes(self, attributes: AttributeList) -> None:
        if attributes in self._seen_attributes or not self._sees_element_types:
            return
        self._seen_attributes.add(attributes)
        for group in (attributes.function, attributes.result, *attributes.parameters):
            for attribute in group.attributes:
                if isinstance(attribute._value, Type):
                    self.type(attribute._value)

    def function(self, function: Function) -> None:
        self.type(function.value_type)
        self.attributes(function.attributes)
        for operand in function._operands:
            self.value(operand)
        for block in function.blocks:
            instruction = block._first
            while instruction is not None:
                self.instruction(instruction)
                instruction = instruction._next

    def instruction(self, instruction: Instruction) -> None:
        self.type(instruction._type)
        for operand in instruction._operands:
            self.value(operand)
        if isinstance(instruction, Call):
            self.attributes(instruction._attributes)
        elif isinstance(instruction, Alloca):
            self.type(instruction._allocated_type)
        elif isinstance(instruction, GetElementPtr) and self._sees_element_types:
            self.type(instruction._source_type)
        if self._searches_metadata:
            for _, node in instruction._attachments:
                self.metadata(node)
            for record in instruction._debug_records:
                for each in record.operands:
                    if not isinstance(each, MDNode):
                        self.metadata(each)
