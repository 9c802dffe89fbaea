"""From typed pointers to opaque ones."""

from __future__ import annotations

from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.collector import paused_collector
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantNull,
    ConstantPoison,
    ConstantUndef,
    InlineAsm,
)
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.values import Value
from bcio.targets.pointers import attributes, editing
from bcio.targets.pointers.erasure import Eraser
from bcio.targets.pointers.intrinsics import opaque_name
from bcio.targets.pointers.metadata import MetadataConverter


def to_opaque_pointers(module: Module) -> None:
    """Make every pointer `ptr`, in place. What a pointee told is moved into attributes."""
    if module.has_opaque_pointers:
        return
    module.materialize()
    module._release_uses()
    with paused_collector():
        _Conversion(module).run()
    module._has_opaque_pointers = True


class _Conversion:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._erase = Eraser().erase
        self._constants: dict[Value, Value] = {}
        self._lists: dict[AttributeList, AttributeList] = {}

    def run(self) -> None:
        module = self._module
        for function in module.functions:
            self._state_pointees(function)
        merged = self._rename_intrinsics()
        for value in module.global_values:
            value._type, value.value_type = self._erase(value.type), self._erase(value.value_type)
        for value in module.global_values:
            value._set_operands([self._constant(operand) for operand in value._operands])
        for function in module.functions:
            self._convert_function(function)
        MetadataConverter(module, self._constant).rewrite_module()
        for function in merged:
            module._remove(function)

    def _state_pointees(self, function: Function) -> None:
        parameters = function.function_type.parameters
        function.attributes = attributes.with_pointees(function.attributes, parameters)
        for instruction in function.instructions:
            if isinstance(instruction, Call):
                instruction.attributes = attributes.call_attributes_with_pointees(instruction)

    def _rename_intrinsics(self) -> list[Function]:
        """The result is those whose place another now takes."""
        module = self._module
        merged = []
        for function in module.functions:
            if not function.is_intrinsic or not function.is_declaration:
                continue
            type = self._signature(function.function_type)
            name = opaque_name(function.name, function.function_type, type, module.release)
            other = module.get_function(name)
            if other is None or other is function or self._erase(other.value_type) is not type:
                function.name = name
            else:
                self._constants[function] = other
                merged.append(function)
        return merged

    def _convert_function(self, function: Function) -> None:
        erase = self._erase
        function.attributes = self._attributes(function.attributes)
        for argument in function._arguments or ():
            argument._type = erase(argument.type)
        instructions = function.instructions
        sources = _cast_sources([each for each in instructions if self._is_idle_cast(each)])
        for instruction in instructions:
            instruction._type = erase(instruction.type)
            operands = [sources.get(each, each) for each in instruction._operands]
            instruction._set_operands(
                [self._constant(each) if isinstance(each, Constant) else each for each in operands]
            )
            if isinstance(instruction, Call):
                instruction.function_type = self._signature(instruction.function_type)
                instruction.attributes = self._attributes(instruction.attributes)
            elif isinstance(instruction, GetElementPtr):
                instruction.source_type = erase(instruction.source_type)
            elif isinstance(instruction, Alloca):
                instruction.allocated_type = erase(instruction.allocated_type)
        for instruction in instructions:
            if instruction in sources:
                instruction._redirect_metadata(instruction._operands[0])
                editing.remove(instruction)

    def _is_idle_cast(self, instruction: Instruction) -> bool:
        return instruction.opcode == "bitcast" and (
            isinstance(instruction.type.scalar, PointerType)
            and self._erase(instruction.type) is self._erase(instruction._operands[0].type)
        )

    def _signature(self, type: FunctionType) -> FunctionType:
        erased = self._erase(type)
        assert isinstance(erased, FunctionType)
        return erased

    def _attributes(self, old: AttributeList) -> AttributeList:
        if old not in self._lists:
            self._lists[old] = attributes.retyped(old, self._erase)
        return self._lists[old]

    def _constant(self, value: Value) -> Value:
        found = self._constants.get(value)
        if found is None:
            found = self._constants[value] = self._rebuild(value, self._erase(value.type))
        return found

    def _rebuild(self, value: Value, type: Type) -> Value:
        if isinstance(value, ConstantNull):
            return Constant.null(type)
        if isinstance(value, (ConstantUndef, ConstantPoison)):
            return value.get(type)
        if isinstance(value, BlockAddress):
            return BlockAddress._of(value.function, value.block)
        if isinstance(value, InlineAsm):
            assert isinstance(type, PointerType)
            signature = self._signature(value.function_type)
            return InlineAsm.get(type, signature, value.assembly, value.constraints, value.flags)
        if isinstance(value, GlobalValue) or not isinstance(value, Constant):
            return value
        operands = list(map(self._constant, value._operands))
        if isinstance(value, ConstantAggregate):
            return ConstantAggregate.get(type, operands)
        if not isinstance(value, ConstantExpr):
            return value
        if operands[0].type is type and _keeps_address(value):
            return operands[0]
        source = None if value.source_type is None else self._erase(value.source_type)
        return ConstantExpr.get(
            value.opcode, type, operands, value.flags, value.predicate, source, value.in_range
        )


def _keeps_address(expression: ConstantExpr) -> bool:
    if expression.opcode == "getelementptr" and not expression.in_range:
        return all(isinstance(each, Constant) and each.is_null for each in expression.operands[1:])
    return expression.opcode == "bitcast"


def _cast_sources(casts: list[Instruction]) -> dict[Value, Value]:
    """What each chain of casts starts from. Of a ring, which dead code may hold, one cast stays."""
    steps: dict[Value, Value] = {cast: cast._operands[0] for cast in casts}
    sources: dict[Value, Value] = {}
    for cast in casts:
        chain: list[Value] = []
        current: Value = cast
        while current in steps:
            chain.append(current)
            current = steps.pop(current)
        source = sources.get(current, current)
        sources.update({each: source for each in chain if each is not source})
    return sources
