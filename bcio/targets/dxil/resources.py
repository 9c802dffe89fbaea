"""The symbols of resources, and the loads from them by which a library makes its handles."""

from __future__ import annotations

from bcio.analysis.pointer_casts import underlying_object
from bcio.errors import TargetError
from bcio.ir.calls import Call
from bcio.ir.instructions import AggregateAccess, Instruction, MemoryAccess
from bcio.ir.module import Module
from bcio.ir.result_types import pointee_of
from bcio.ir.types import ArrayType, PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.targets.dxil.metadata import Declarations
from bcio.targets.dxil.operations import operation_of
from bcio.targets.emitter import Emitter
from bcio.targets.losses import Losses


def check_resource_types(declared: Declarations) -> None:
    """The validator reads a resource's type off its symbol, and `ptr undef` has none."""
    for binding in declared.bindings:
        pointer = None if binding.symbol is None else binding.symbol.value.type
        type = _innermost(pointee_of(pointer)) if isinstance(pointer, PointerType) else None
        if not isinstance(type, StructType):
            raise TargetError(
                f"{binding.resource_class} {binding.id} of !dx.resources has no type: "
                "give it an external global of the resource's type as its symbol"
            )


def drop_used_lists(module: Module, declared: Declarations, losses: Losses) -> None:
    """DXIL has no such lists. In modern IR they keep the symbols of resources from an optimiser."""
    symbols = {binding.symbol.target for binding in declared.bindings if binding.symbol}
    for name in ("llvm.used", "llvm.compiler.used"):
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
    emit = Emitter(call)
    pointer = emit.point_to(first.pointer, resource.type)
    call.replace_operand(resource, emit.put(MemoryAccess("load", resource.type, (pointer,), 4)))
    pending = [resource]
    while pending:
        part = pending.pop()
        is_piece = isinstance(part, Instruction) and part.opcode in ("insertvalue", "load")
        if is_piece and isinstance(part, Instruction) and part.block and not part.is_used:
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


def _innermost(type: Type) -> Type:
    while isinstance(type, ArrayType):
        type = type.element
    return type
