"""Calls of DXIL's operations, and the resources that their handles stand for."""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.analysis.pointer_casts import underlying_object
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantAggregate, ConstantInt
from bcio.ir.instructions import Instruction
from bcio.ir.types import ArrayType, PointerType, StructType, VectorType
from bcio.ir.values import Value
from bcio.records.dxil_operations import NAMES, PREFIX
from bcio.targets.dxil.metadata import (
    RESOURCE_CLASSES,
    RESOURCE_KINDS,
    Binding,
    Declarations,
    name_in,
)

_TYPED_KINDS: Final = RESOURCE_KINDS[1 : RESOURCE_KINDS.index("TypedBuffer") + 1]
# In the first word of `%dx.types.ResourceProperties`, above the byte that holds the kind.
_IS_UAV: Final = 1 << 12


def operation_of(value: Value) -> str | None:
    """The name of the operation that `value` calls; None if it is no `dx.op` call."""
    if not isinstance(value, Call) or not value.callee.name.startswith(PREFIX):
        return None
    code = constant_argument(value, 0)
    return None if code is None else NAMES.get(code, str(code))


def constant_argument(call: Call, index: int) -> int | None:
    argument = call.arguments[index : index + 1]
    return argument[0].unsigned if argument and isinstance(argument[0], ConstantInt) else None


class Handle(NamedTuple):
    """What is known of the resource behind a handle."""

    #: None for a resource from the descriptor heap, and for one that cannot be traced.
    binding: Binding | None = None
    is_uav: bool = False
    kind: str = ""
    component_count: int = 1

    @property
    def is_typed(self) -> bool:
        return self.kind in _TYPED_KINDS


class Handles:
    """Traces handles to the calls that made them."""

    def __init__(self, declared: Declarations) -> None:
        bindings = declared.bindings
        self._by_id = {(each.resource_class, each.id): each for each in bindings}
        self._by_place = {
            (each.resource_class, each.space, each.register): each for each in bindings
        }
        self._by_symbol: dict[Value | None, Binding] = {
            each.symbol.target: each for each in bindings if each.symbol and each.symbol.target
        }
        self._sources: dict[Value, Value] = {}

    def binding_of_global(self, value: Value) -> Binding | None:
        """In a library, each resource is a global."""
        return self._by_symbol.get(underlying_object(value))

    def trace(self, handle: Value) -> Handle:
        maker = self._source(handle)
        if (
            isinstance(maker, Call)
            and operation_of(maker) == "AnnotateHandle"
            and maker.arguments[2:]
        ):
            first, second = _integers(maker.arguments[2], 2)
            binding = self._binding(self._source(maker.arguments[1]))
            kind = name_in(RESOURCE_KINDS, first & 0xFF)
            return Handle(binding, bool(first & _IS_UAV), kind, second >> 8 & 0xFF)
        binding = self._binding(maker)
        if binding is None:
            return Handle()
        return Handle(binding, binding.resource_class == "uav", binding.kind, _components(binding))

    def _binding(self, maker: Value) -> Binding | None:
        operation = operation_of(maker)
        if not isinstance(maker, Call) or len(maker.arguments) < 2:
            return None
        first = maker.arguments[1]
        if operation == "CreateHandle" and maker.arguments[2:]:
            id = self._source(maker.arguments[2])
            if isinstance(first, ConstantInt) and isinstance(id, ConstantInt):
                return self._by_id.get((name_in(RESOURCE_CLASSES, first.value), id.value))
        if operation == "CreateHandleFromBinding":
            register, _, space, resource_class = _integers(first, 4)
            return self._by_place.get((name_in(RESOURCE_CLASSES, resource_class), space, register))
        if operation == "CreateHandleForLib" and isinstance(first, Instruction):
            return self.binding_of_global(first.operands[0]) if first.opcode == "load" else None
        return None

    def _source(self, value: Value) -> Value:
        """Through each `phi` and `select`, its first choice stands for all, as in the validator."""
        passed: dict[Value, None] = {}
        while isinstance(value, Instruction) and value.opcode in ("phi", "select"):
            if value in self._sources or value in passed or not value.operands:
                break
            passed[value] = None
            value = value.operands[value.opcode == "select"]
        value = self._sources.get(value, value)
        self._sources.update(dict.fromkeys(passed, value))
        return value


def _integers(constant: Value, count: int) -> list[int]:
    """The fields of a constant struct, with 0 for any that is missing."""
    fields = constant.operands if isinstance(constant, ConstantAggregate) else ()
    numbers = [each.value if isinstance(each, ConstantInt) else 0 for each in fields]
    return [*numbers, *[0] * count][:count]


def _components(binding: Binding) -> int:
    """A typed resource is a struct whose first field is one texel."""
    pointer = None if binding.symbol is None else binding.symbol.value.type
    type = pointer.pointee if isinstance(pointer, PointerType) else None
    while isinstance(type, ArrayType):
        type = type.element
    texel = type.elements[0] if isinstance(type, StructType) and type.elements else None
    return texel.count if isinstance(texel, VectorType) else 1
