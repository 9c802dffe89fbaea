"""Calls of DXIL's operations, and the resources that their handles stand for."""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.analysis.pointer_casts import underlying_object
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantAggregate, ConstantInt
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.types import StructType, VectorType
from bcio.ir.values import Value
from bcio.records.dxil_operations import CODES, NAMES, PREFIX
from bcio.shader.metadata import (
    INPUTS,
    OUTPUTS,
    PATCH_CONSTANTS,
    RESOURCE_CLASSES,
    RESOURCE_KINDS,
    Binding,
    Declarations,
    Element,
    Entry,
    name_in,
)

TYPED_KINDS: Final = RESOURCE_KINDS[1 : RESOURCE_KINDS.index("TypedBuffer") + 1]
# In the first word of `%dx.types.ResourceProperties`, above the byte that holds the kind.
IS_UAV: Final = 1 << 12
# The mode of a `Barrier` that only orders UAV accesses, and the bits of the later barriers.
_DEVICE_FENCE: Final = 2
_GROUP_MEMORY, _NODE_MEMORY, _ALL_MEMORY = 0b0010, 0b1100, 0b1111
_GROUP_SCOPES, _REORDER_SCOPE = 0b0011, 0b1000
# Their arguments start: element, row, column.
_SIGNATURE_OF: Final = {
    **dict.fromkeys(["LoadInput", "EvalSnapped", "EvalSampleIndex", "EvalCentroid"], INPUTS),
    "AttributeAtVertex": INPUTS,
    **dict.fromkeys(["StoreOutput", "StoreVertexOutput"], OUTPUTS),
    **dict.fromkeys(["StorePatchConstant", "LoadPatchConstant"], PATCH_CONSTANTS),
    "StorePrimitiveOutput": PATCH_CONSTANTS,
}


def operation_of(value: Value) -> str | None:
    """The name of the operation that `value` calls; None if it is no `dx.op` call."""
    if not isinstance(value, Call) or not value.callee.name.startswith(PREFIX):
        return None
    code = constant_argument(value, 0)
    return None if code is None else NAMES.get(code, str(code))


def operations_in(runs: str) -> list[str]:
    """The names in a text such as "Dot2 Cos..Tan", where two dots span all that lie between."""
    ends = [[CODES[name] for name in run.split("..")] for run in runs.split()]
    return [NAMES[code] for run in ends for code in range(run[0], run[-1] + 1) if code in NAMES]


def constant_argument(call: Call, index: int) -> int | None:
    argument = call.arguments[index : index + 1]
    return argument[0].unsigned if argument and isinstance(argument[0], ConstantInt) else None


def operation_calls(function: Function) -> list[tuple[Call, str]]:
    """Each `dx.op` call, with the name of its operation."""
    calls = [(each, operation_of(each)) for each in function.instructions if isinstance(each, Call)]
    return [(call, operation) for call, operation in calls if operation is not None]


class Barrier(NamedTuple):
    """What a barrier asks of its shader. Any other call asks nothing."""

    needs_group: bool = False
    needs_node: bool = False
    needs_reordering: bool = False
    #: Whether the `Barrier` of shader model 6.0 can say the same.
    has_old_form: bool = True

    @staticmethod
    def of(call: Call) -> Barrier:
        operation = operation_of(call) or ""
        if not operation.startswith("Barrier"):
            return Barrier()
        first, scopes = (constant_argument(call, index) or 0 for index in (1, 2))
        if operation == "Barrier":
            return Barrier(needs_group=first != _DEVICE_FENCE)
        # "All memory" means as much of it as the shader has.
        memory = first if operation == "BarrierByMemoryType" and first != _ALL_MEMORY else 0
        reorders, of_node = bool(scopes & _REORDER_SCOPE), bool(memory & _NODE_MEMORY)
        return Barrier(
            bool(memory & _GROUP_MEMORY or scopes & _GROUP_SCOPES),
            of_node,
            reorders,
            not (of_node or reorders),
        )


class Access(NamedTuple):
    """A read or a write of a signature element. None stands for an index that is no constant."""

    side: int
    id: int | None
    row: int | None
    column: int | None

    @staticmethod
    def of(call: Call, stage: str) -> Access | None:
        operation = operation_of(call) or ""
        side = _SIGNATURE_OF.get(operation)
        if operation == "LoadOutputControlPoint":
            side = OUTPUTS if stage == "hull" else INPUTS
        if side is None:
            return None
        return Access(side, *(constant_argument(call, index) for index in (1, 2, 3)))

    def element_of(self, entry: Entry) -> Element | None:
        elements = entry.signatures[self.side]
        return elements[self.id] if self.id is not None and self.id < len(elements) else None


class Handle(NamedTuple):
    """What is known of the resource behind a handle."""

    #: None for a resource from the descriptor heap, and for one that cannot be traced.
    binding: Binding | None = None
    is_uav: bool = False
    kind: str = ""
    component_count: int = 1

    @property
    def is_typed(self) -> bool:
        return self.kind in TYPED_KINDS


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
            first, second = struct_fields(maker.arguments[2], 2)
            binding = self.binding_made_by(self._source(maker.arguments[1]))
            kind = name_in(RESOURCE_KINDS, first & 0xFF)
            return Handle(binding, bool(first & IS_UAV), kind, second >> 8 & 0xFF)
        binding = self.binding_made_by(maker)
        if binding is None:
            return Handle()
        return Handle(
            binding, binding.resource_class == "uav", binding.kind, component_count(binding)
        )

    def binding_made_by(self, maker: Value) -> Binding | None:
        operation = operation_of(maker)
        if not isinstance(maker, Call) or len(maker.arguments) < 2:
            return None
        first = maker.arguments[1]
        if operation == "CreateHandle" and maker.arguments[2:]:
            id = self._source(maker.arguments[2])
            if isinstance(first, ConstantInt) and isinstance(id, ConstantInt):
                return self._by_id.get((name_in(RESOURCE_CLASSES, first.value), id.value))
        if operation == "CreateHandleFromBinding":
            register, _, space, resource_class = struct_fields(first, 4)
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


def struct_fields(constant: Value, count: int) -> list[int]:
    """The fields of a constant struct, with 0 for any that is missing."""
    fields = constant.operands if isinstance(constant, ConstantAggregate) else ()
    numbers = [each.value if isinstance(each, ConstantInt) else 0 for each in fields]
    return [*numbers, *[0] * count][:count]


def component_count(binding: Binding) -> int:
    """A typed resource is a struct whose first field is one texel."""
    type = binding.type
    texel = type.elements[0] if isinstance(type, StructType) and type.elements else None
    return texel.count if isinstance(texel, VectorType) else 1
