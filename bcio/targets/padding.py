"""Keeping sizes and offsets as they were under another data layout.

Values keep their types, since those decide how they are passed. Only the types that describe memory
change, each to a packed struct with its padding spelled out.
"""

# build: compile

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple

from bcio.ir.attributes import Attribute, AttributeList
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import (
    CompoundConstant,
    Constant,
    ConstantAggregate,
    ConstantData,
    ConstantExpr,
    ConstantPoison,
    ConstantUndef,
    element_count,
)
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess
from bcio.ir.layout import DataLayout
from bcio.ir.mapping import ValueMapper
from bcio.ir.result_types import constant_index
from bcio.ir.types import ArrayType, StructType, Type
from bcio.ir.values import User, Value
from bcio.ir.walk import References
from bcio.targets.conversion import Conversion
from bcio.targets.instructions import state_alignment

#: A global of more bytes than this is aligned to as many.
_LARGE_GLOBAL: Final = 16


class _Padded(NamedTuple):
    type: Type
    #: Where each field of a struct went.
    positions: tuple[int, ...] = ()


class Padder(ValueMapper):
    """As a mapper, it gives the GEPs in constants their padded types."""

    def __init__(self, conversion: Conversion, old: DataLayout, new: DataLayout) -> None:
        super().__init__(conversion.module)
        self.conversion = conversion
        self.old = old
        self.new = new
        self._padded: dict[Type, _Padded] = {}

    def is_needed(self) -> bool:
        """Whether a module with typed pointers has a type that must change."""
        if self.old.aligns_like(self.new):
            return False
        types = References(self.module, through_metadata=False).types
        return any(type.is_sized and self._moves(type) for type in types)

    def pad_module(self) -> None:
        conversion = self.conversion
        for value in conversion.visit(conversion.module.global_values):
            self._pad_operands(value)
            if isinstance(value, GlobalVariable):
                self._pad_variable(value)
            elif isinstance(value, Function):
                value.attributes = self._in_attributes(value.attributes)
                for instruction in value.instructions:
                    self._pad_instruction(instruction)

    # Types

    def _moves(self, type: Type) -> bool:
        if self.old.alloc_size(type) != self.new.alloc_size(type):
            return True
        return isinstance(type, StructType) and (
            self.old.struct_layout(type).offsets != self.new.struct_layout(type).offsets
        )

    def _pad(self, root: Type) -> _Padded:
        """A type whose new layout is the old layout of `root`: that type itself, if it can be."""
        pending = [root]
        while root not in self._padded:
            type = pending[-1]
            is_whole = isinstance(type, (ArrayType, StructType)) and type.is_sized
            parts = [part for part in type.subtypes if is_whole and part not in self._padded]
            pending += parts
            if not parts and pending.pop() not in self._padded:
                self._padded[type] = self._make(type)
        return self._padded[root]

    def _make(self, type: Type) -> _Padded:
        if not type.is_sized:
            return _Padded(type)
        if isinstance(type, ArrayType):
            return _Padded(ArrayType.get(self._padded[type.element].type, type.count))
        if not isinstance(type, StructType):
            return self._pack(type, [type], (0,)) if self._moves(type) else _Padded(type)
        fields = [self._padded[field].type for field in type.elements]
        if tuple(fields) == type.elements and not self._moves(type):
            return _Padded(type)
        return self._pack(type, fields, self.old.struct_layout(type).offsets)

    def _pack(self, type: Type, fields: list[Type], offsets: tuple[int, ...]) -> _Padded:
        members: list[Type] = []
        positions = []
        end = 0
        for field, offset in zip(
            [*fields, None], [*offsets, self.old.alloc_size(type)], strict=True
        ):
            if offset < end:
                raise self.conversion.refusal(f"its data layout makes `{type}` larger")
            if offset > end:
                members.append(ArrayType.get(self.context.i8, offset - end))
            if field is not None:
                positions.append(len(members))
                members.append(field)
                end = offset + self.new.alloc_size(field)
        if isinstance(type, StructType) and type.name:
            padded = StructType.create(self.context, type.name + ".padded", members, True)
        else:
            padded = StructType.get(self.context, members, True)
        return _Padded(padded, tuple(positions))

    def _storage_for(self, type: Type) -> Type:
        """For a single object, which has no neighbours that its size could move."""
        return self._pad(type).type if isinstance(type, (ArrayType, StructType)) else type

    def _indices(self, source: Type, indices: Iterable[Value]) -> list[Value]:
        """The indices of a GEP, for the padded form of its source type."""
        first, *rest = indices
        result, type = [first], source
        for index in rest:
            padded = self._pad(type)
            if isinstance(type, StructType):
                field = constant_index(index)
                index = index.type(padded.positions[field]) if padded.positions else index
                type = type.elements[field]
            else:
                if padded.positions:
                    result.append(Constant.null(self.context.i32))
                type = type.subtypes[0]
            result.append(index)
        return result

    # Constants

    def finish_constant(self, constant: Constant) -> Value:
        if not isinstance(constant, ConstantExpr) or constant.source_type is None:
            return constant
        source, (pointer, *indices) = constant.source_type, constant.operands
        padded = self._pad(source).type
        if padded is source:
            return constant
        operands = [pointer, *(self._indices(source, indices) if indices else ())]
        return ConstantExpr.get(
            constant.opcode, constant.type, operands, constant.flags, "", padded
        )

    def _pad_operands(self, user: User) -> None:
        old = user.operands
        if any(isinstance(each, CompoundConstant) for each in old):
            user.set_operands(
                [
                    self.map_value(each) if isinstance(each, CompoundConstant) else each
                    for each in old
                ]
            )

    def _padded_constant(self, value: Value) -> Value:
        padded = self._pad(value.type)
        if padded.type is value.type:
            return value
        if isinstance(value, Constant) and value.is_null:
            return Constant.null(padded.type)
        if isinstance(value, (ConstantUndef, ConstantPoison)):
            return ConstantUndef.get(padded.type)
        parts = [value]
        if isinstance(value.type, (ArrayType, StructType)):
            if not isinstance(value, (ConstantAggregate, ConstantData)):
                raise self.conversion.refusal(f"cannot lay out the constant {value} anew")
            inner = value.elements if isinstance(value, ConstantData) else value.operands
            parts = [self._padded_constant(part) for part in inner]
        return ConstantAggregate.get(padded.type, _spread(padded, parts))

    # What holds or addresses memory

    def _pad_variable(self, variable: GlobalVariable) -> None:
        type, initializer = variable.value_type, variable.initializer
        if not type.is_sized:
            return
        variable.value_type = self._storage_for(type)
        if initializer is not None and variable.value_type is not type:
            variable.set_operands([self._padded_constant(initializer)])
        if not variable.alignment and self._realigns(type):
            variable.alignment = self._implied_alignment(type, initializer is not None)

    def _implied_alignment(self, type: Type, is_definition: bool) -> int:
        """What LLVM gives a global that states none, and so what its users may have assumed."""
        if not is_definition:
            return self.old.abi_alignment(type)
        is_large = self.old.store_size(type) > _LARGE_GLOBAL
        return max(self.old.preferred_alignment(type), _LARGE_GLOBAL if is_large else 1)

    def _realigns(self, type: Type) -> bool:
        return self.old.abi_alignment(type) != self.new.abi_alignment(self._storage_for(type))

    def _in_attributes(self, attributes: AttributeList) -> AttributeList:
        for index, parameter in enumerate(attributes.parameters):
            for attribute in parameter.attributes:
                type = attribute.value
                if not isinstance(type, Type) or not type.is_sized:
                    continue
                added = [Attribute.get(self.context, attribute.name, self._storage_for(type))]
                if attribute.name == "byval" and not parameter.alignment and self._realigns(type):
                    added.append(Attribute.get(self.context, "align", self.old.abi_alignment(type)))
                attributes = attributes.add_parameter(index, *added)
        return attributes

    def _pad_instruction(self, instruction: Instruction) -> None:
        self._pad_operands(instruction)
        state_alignment(self.conversion, instruction)
        if isinstance(instruction, Alloca):
            type = instruction.allocated_type
            is_single = instruction.count is instruction.count.type(1)
            instruction.allocated_type = (
                self._storage_for(type) if is_single else self._pad(type).type
            )
        elif isinstance(instruction, GetElementPtr):
            source = instruction.source_type
            if instruction.indices and self._pad(source).type is not source:
                indices = self._indices(source, instruction.indices)
                instruction.set_operands([instruction.pointer, *indices])
                instruction.source_type = self._pad(source).type
        elif isinstance(instruction, Call):
            instruction.attributes = self._in_attributes(instruction.attributes)
        elif isinstance(instruction, MemoryAccess):
            type = instruction.accessed_type
            if self._storage_for(type) is not type:
                self._pad_access(instruction)

    def _pad_access(self, access: MemoryAccess) -> None:
        e, type = Builder(access), access.accessed_type
        if access.opcode == "store":
            access.set_operands([self._padded_value(e, access.operands[0]), access.pointer])
        else:
            load = access.clone()
            load.mutate_type(self._pad(type).type)
            access.replace_with(self._plain_value(e, e.insert(load), type))

    def _padded_value(self, e: Builder, value: Value) -> Value:
        padded = self._pad(value.type)
        if isinstance(value, Constant) or padded.type is value.type:
            return self._padded_constant(value)
        parts = [value]
        if isinstance(value.type, (ArrayType, StructType)):
            count = element_count(value.type)
            parts = [self._padded_value(e, e.extractvalue(value, at)) for at in range(count)]
        return e.aggregate(padded.type, _spread(padded, parts))

    def _plain_value(self, e: Builder, value: Value, type: Type) -> Value:
        if value.type is type:
            return value
        if isinstance(type, ArrayType):
            places = [(at, type.element) for at in range(type.count)]
        elif isinstance(type, StructType):
            places = list(zip(self._pad(type).positions, type.elements, strict=True))
        else:
            return e.extractvalue(value, 0)
        parts = [self._plain_value(e, e.extractvalue(value, at), part) for at, part in places]
        return e.aggregate(type, parts)


def _spread(padded: _Padded, parts: list[Value]) -> list[Value]:
    """The parts, with zeros for the padding between them."""
    if not padded.positions:
        return parts
    members: list[Value] = [Constant.null(member) for member in padded.type.subtypes]
    for position, part in zip(padded.positions, parts, strict=True):
        members[position] = part
    return members
