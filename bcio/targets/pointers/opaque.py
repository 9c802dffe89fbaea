"""From typed pointers to opaque ones."""

# build: compile

from __future__ import annotations

from bcio.analysis.pointer_casts import has_zero_indices
from bcio.ir.calls import Call
from bcio.ir.collector import paused_collector
from bcio.ir.constants import (
    Constant,
    ConstantExpr,
)
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, PointerType
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.targets.pointers import attributes
from bcio.targets.pointers.erasure import Eraser, nodes_may_change
from bcio.targets.pointers.intrinsics import opaque_name


def to_opaque_pointers(module: Module) -> None:
    """Make every pointer `ptr`, in place. What a pointee told is moved into attributes."""
    if module.has_opaque_pointers:
        return
    module.materialize()
    with paused_collector():
        _Conversion(module).run()
    module.mutate_pointers(opaque=True)


class _Conversion(Eraser):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        #: What each cast that no longer changes the type gives way to.
        self._sources: dict[Value, Value] = {}
        self._maps_nodes = True

    def run(self) -> None:
        casts: list[Instruction] = []
        for function in self.module.functions:
            self._state_pointees(function)
            casts += filter(self._is_idle_cast, function.instructions)
        self._sources = _cast_sources(casts)
        merged = self._rename_intrinsics()
        self._maps_nodes = bool(merged) or nodes_may_change(References(self.module))
        self.remap_module()
        for cast in casts:
            if cast in self._sources:
                cast.erase()
        for function in merged:
            function.erase()

    def substitute_value(self, value: Value) -> Value | None:
        source = self._sources.get(value)
        return None if source is None else self.map_value(source)

    def shares_node(self, node: MDNode) -> bool:
        return not self._maps_nodes

    def finish_constant(self, constant: Constant) -> Value:
        is_idle = isinstance(constant, ConstantExpr) and _keeps_address(constant)
        return constant.operands[0] if is_idle else constant

    def _state_pointees(self, function: Function) -> None:
        parameters = function.function_type.parameters
        function.attributes = attributes.with_pointees(function.attributes, parameters)
        for instruction in function.instructions:
            if isinstance(instruction, Call):
                instruction.attributes = attributes.call_attributes_with_pointees(instruction)

    def _rename_intrinsics(self) -> list[Function]:
        """The result is those whose place another now takes."""
        module = self.module
        merged = []
        for function in module.functions:
            if not function.is_intrinsic or not function.is_declaration:
                continue
            type = self.map_type(function.function_type)
            assert isinstance(type, FunctionType)
            name = opaque_name(function.name, function.function_type, type, module.release)
            other = module.get_function(name)
            if other is None or other is function or self.map_type(other.value_type) is not type:
                function.name = name
            else:
                self.values[function] = other
                merged.append(function)
        return merged

    def _is_idle_cast(self, instruction: Instruction) -> bool:
        return instruction.opcode == "bitcast" and (
            isinstance(instruction.type.scalar, PointerType)
            and self.map_type(instruction.type) is self.map_type(instruction.operands[0].type)
        )


def _keeps_address(expression: ConstantExpr) -> bool:
    if expression.operands[0].type is not expression.type:
        return False
    if expression.opcode == "getelementptr":
        return not expression.in_range and has_zero_indices(expression)
    return expression.opcode == "bitcast"


def _cast_sources(casts: list[Instruction]) -> dict[Value, Value]:
    """What each chain of casts starts from. Of a ring, which dead code may hold, one cast stays."""
    steps: dict[Value, Value] = {cast: cast.operands[0] for cast in casts}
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
