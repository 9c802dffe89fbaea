"""Lifetime markers, which took any pointer and a size, and now take only an `alloca`."""

# build: compile

from __future__ import annotations

from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction
from bcio.ir.layout import DataLayout
from bcio.ir.types import PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

UNKNOWN_SIZE = -1


def settle_markers(conversion: Conversion) -> None:
    """Drop the markers of a function if the target cannot take one of them.

    They go all together, since an object with some of its markers missing would seem dead.
    """
    needs_allocas = conversion.loses(spans.SIZED_LIFETIMES)
    if not needs_allocas and not conversion.loses(spans.LIFETIMES_IN_ANY_ADDRESS_SPACE):
        return
    for function in conversion.module.functions:
        markers = [call for call in function.calls if call.callee.name.startswith("llvm.lifetime.")]
        pointers = [marker.arguments[-1] for marker in markers]
        if needs_allocas:
            fits = all(marked_alloca(pointer) is not None for pointer in pointers)
        else:
            fits = not any(
                isinstance(p.type, PointerType) and p.type.address_space for p in pointers
            )
        if not fits:
            conversion.losses.add_hint("lifetime marker", len(markers))
            for marker in markers:
                marker.erase()


def marked_alloca(pointer: Value) -> Alloca | None:
    seen: set[Value] = set()
    while isinstance(pointer, Instruction) and pointer not in seen:
        if isinstance(pointer, Alloca):
            return pointer
        is_same_address = pointer.opcode in ("bitcast", "addrspacecast") or (
            isinstance(pointer, GetElementPtr)
            and all(isinstance(index, ConstantInt) and index.is_null for index in pointer.indices)
        )
        if not is_same_address:
            break
        seen.add(pointer)
        pointer = pointer.operands[0]
    return None


def size_of_object(layout: DataLayout, pointer: Value) -> int:
    if not isinstance(pointer, Alloca) or not isinstance(pointer.count, ConstantInt):
        return UNKNOWN_SIZE
    pending: list[Type] = [pointer.allocated_type]
    seen = set(pending)
    while pending:
        type = pending.pop()
        if type.kind == "target" or (isinstance(type, VectorType) and type.is_scalable):
            return UNKNOWN_SIZE
        if not isinstance(type, PointerType):
            pending += [part for part in dict.fromkeys(type.subtypes) if part not in seen]
            seen.update(type.subtypes)
    return layout.alloc_size(pointer.allocated_type) * pointer.count.unsigned
