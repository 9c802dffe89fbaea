"""The symbols of resources, and the loads from them by which a library makes its handles."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import underlying_object
from bcio.errors import TargetError
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantAggregate, ConstantExpr, ConstantUndef
from bcio.ir.instructions import AggregateAccess, Instruction, MemoryAccess
from bcio.ir.metadata import MDNode, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.result_types import pointee_of
from bcio.ir.types import ArrayType, PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.shader.metadata import Declarations
from bcio.shader.operations import operation_of
from bcio.targets.losses import Losses

_PIECES: Final = ("insertvalue", "load")
_KEPT_FROM_OPTIMISERS: Final = "llvm.compiler.used"


def add_placeholders(module: Module) -> None:
    """For a shader on its way to opaque pointers: a global to carry the type of each resource."""
    byte_pointer = module.pointer_to(module.context.i8)
    listed: list[Value] = []
    for classes in module.named_metadata.get("dx.resources", []):
        for record in [each for records in _nodes_in(classes) for each in _nodes_in(records)]:
            symbol = record.operands[1] if len(record.operands) > 1 else None
            value = symbol.value if isinstance(symbol, ValueAsMetadata) else None
            if isinstance(value, ConstantUndef) and _is_resource(value.type):
                placeholder = module.add_global(f"resource.{len(listed)}", pointee_of(value.type))
                placeholder.is_constant = True
                record.set_operand(1, placeholder)
                listed.append(ConstantExpr.get("bitcast", byte_pointer, [placeholder]))
    if listed and module.get_value(_KEPT_FROM_OPTIMISERS) is None:
        entries = ConstantAggregate.get(ArrayType.get(byte_pointer, len(listed)), listed)
        listing = module.add_global(_KEPT_FROM_OPTIMISERS, entries.type, entries)
        listing.linkage, listing.section = "appending", "llvm.metadata"


def check_resource_types(declared: Declarations) -> None:
    """The validator reads a resource's type off its symbol, and `ptr undef` has none."""
    for binding in declared.bindings:
        if binding.symbol is None or not _is_resource(binding.symbol.value.type):
            raise TargetError(
                f"{binding.resource_class} {binding.id} of !dx.resources has no type: "
                "give it an external global of the resource's type as its symbol"
            )


def drop_used_lists(module: Module, declared: Declarations, losses: Losses) -> None:
    """DXIL has no such lists. In modern IR they keep the symbols of resources from an optimiser."""
    symbols = {binding.symbol.target for binding in declared.bindings if binding.symbol}
    for name in ("llvm.used", _KEPT_FROM_OPTIMISERS):
        listing = module.get_global(name)
        if listing is not None:
            entries = () if listing.initializer is None else listing.initializer.operands
            others = [each for each in entries if underlying_object(each) not in symbols]
            losses.add(f"entry of `@{name}`", len(others))
            listing.erase()


def join_resource_loads(module: Module) -> None:
    """An optimiser loads a resource field by field, but a handle must come from a single load."""
    for function in module.functions:
        for call in function.instructions:
            if isinstance(call, Call) and operation_of(call) == "CreateHandleForLib":
                _join(call)


def _join(call: Call) -> None:
    resource = call.arguments[-1]
    first = _first_field(resource)
    if first is resource or not isinstance(first, MemoryAccess) or first.opcode != "load":
        return
    builder = Builder(call)
    pointer = builder.point_to(first.pointer, resource.type)
    call.replace_operand(resource, builder.load(pointer, alignment=4))
    pending = [resource]
    while pending:
        part = pending.pop()
        if (
            isinstance(part, Instruction)
            and part.opcode in _PIECES
            and part.block
            and not part.is_used
        ):
            pending += part.operands
            part.erase()


def _first_field(value: Value) -> Value:
    """What a chain of `insertvalue` puts at the very start of the aggregate."""
    seen = set()
    while (
        isinstance(value, AggregateAccess) and value.opcode == "insertvalue" and value not in seen
    ):
        seen.add(value)
        value = value.operands[0 if any(value.indices) else 1]
    return value


def _is_resource(pointer: Type) -> bool:
    type = pointer.pointee if isinstance(pointer, PointerType) else None
    while isinstance(type, ArrayType):
        type = type.element
    return isinstance(type, StructType)


def _nodes_in(node: MDNode) -> list[MDNode]:
    return [operand for operand in node.operands if isinstance(operand, MDNode)]
