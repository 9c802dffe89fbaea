"""Whether two pointers can lead to the same memory, and what instructions do to a place in it."""

from __future__ import annotations

from typing import Final, Literal

from bcio.analysis.alias_metadata import are_in_separate_scopes, have_separate_types
from bcio.analysis.captures import may_be_captured
from bcio.analysis.effects import (
    ARGUMENT_MEMORY,
    OTHER_MEMORY,
    READS,
    WRITES,
    attributes_of,
    call_access,
    direct_callee,
    has_argument_attribute,
    has_call_attribute,
    intrinsic_name,
)
from bcio.analysis.objects import MAX_STEPS, Address, decompose
from bcio.analysis.pointer_casts import (
    opcode_of,
    strip_pointer_casts_for_alias_analysis,
    underlying_object,
)
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt, ConstantNull, ConstantPoison, ConstantUndef
from bcio.ir.functions import Argument, Function
from bcio.ir.globals import GlobalObject, GlobalVariable
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess, Phi
from bcio.ir.layout import DataLayout
from bcio.ir.metadata import MDNode
from bcio.ir.types import PointerType
from bcio.ir.values import Value

__all__ = ["AliasAnalysis", "MemoryLocation"]

Alias = Literal["no", "may", "must"]

# Past this many objects behind one pointer, the answer is the cautious one.
_MAX_OBJECTS: Final = 16
# Their first three arguments are the destination, the source or the byte, and the length.
_BLOCK_OPERATIONS: Final = tuple(
    f"llvm.{name}.p" for name in ("memcpy", "memmove", "memset", "memcpy.inline", "memset.inline")
)


class MemoryLocation:
    """Some bytes of memory. Make one with `AliasAnalysis.location` or `location_of`."""

    def __init__(
        self,
        address: Address,
        objects: list[Value] | None,
        size: int | None,
        access: Instruction | None,
    ) -> None:
        self.address: Final = address
        self.base: Final = address.base
        #: Each variable index with its stride. They and `offset` are added to `base`.
        self.scaled: Final = address.scaled
        self.offset: Final = address.offset
        #: The objects that it may lie in; None if there are many.
        self.objects: Final = objects
        #: In bytes; None for any part of the object, before the pointer or after it.
        self.size: Final = size
        #: The instruction whose `!tbaa` and alias scopes apply.
        self.access: Final = access


class AliasAnalysis:
    """Answers for the values of one function. "may" and True are the cautious answers.

    A value means what it holds at one time, and not in another round of a loop. Answers are kept,
    so make a new analysis after an edit to a pointer, to its uses, or to a callee's attributes.
    """

    def __init__(self, function: Function) -> None:
        self._function = function
        module = function.module
        self._layout = DataLayout("") if module is None else module.layout
        attributes = function.attributes.function
        self._has_null = (
            "null_pointer_is_valid" in attributes
            or attributes.string("null-pointer-is-valid") == "true"
        )
        self._places: dict[Value, tuple[Address, list[Value] | None]] = {}
        self._private: dict[Value, bool] = {}
        self._separate_types: dict[tuple[MDNode, MDNode], bool] = {}
        self._last_call: Call | None = None
        self._last_effects: tuple[int, list[tuple[MemoryLocation, int]]] = (0, [])

    def location(
        self, pointer: Value, size: int | None = None, access: Instruction | None = None
    ) -> MemoryLocation:
        """`size` bytes from `pointer` on, or with None any part of its object."""
        place = self._places.get(pointer)
        if place is None:
            place = decompose(pointer, self._layout), possible_objects(pointer)
            self._places[pointer] = place
        return MemoryLocation(place[0], place[1], size, access)

    def location_of(self, access: MemoryAccess) -> MemoryLocation:
        """What a `load`, `store`, `cmpxchg` or `atomicrmw` touches."""
        type = access.accessed_type
        size = self._layout.store_size(type) if type.has_fixed_size else None
        return self.location(access.pointer, size, access)

    def alias(self, first: Value, second: Value) -> Alias:
        """The result is "must" for one address, and "no" if no offsets could make the two meet."""
        first = strip_pointer_casts_for_alias_analysis(first)
        second = strip_pointer_casts_for_alias_analysis(second)
        if first is second:
            return "must"
        return (
            "no" if self._share_none(possible_objects(first), possible_objects(second)) else "may"
        )

    def overlap(self, first: MemoryLocation, second: MemoryLocation) -> Alias:
        """The result is "must" for the very same bytes, and "no" if they share none."""
        if first.base is second.base and first.scaled == second.scaled:
            if first.size is None or second.size is None:
                return "may"
            distance = second.offset - first.offset
            if distance == 0 and first.size == second.size:
                return "must"
            return "may" if -second.size < distance < first.size else "no"
        if self._share_none(first.objects, second.objects):
            return "no"
        return "no" if self._is_ruled_out(first.access, second.access) else "may"

    def may_read(self, instruction: Instruction, location: MemoryLocation) -> bool:
        """Whether the instruction may see what the location holds, or let another thread."""
        return self._may_touch(instruction, location, READS)

    def may_modify(self, instruction: Instruction, location: MemoryLocation) -> bool:
        """Whether the location may hold something else after the instruction."""
        return self._may_touch(instruction, location, WRITES)

    def may_clobber(self, instruction: Instruction, load: MemoryAccess) -> bool:
        """Whether `load` could give something else if it ran again after `instruction`."""
        return self.may_modify(instruction, self.location_of(load))

    def are_distinct(self, first: Value, second: Value) -> bool:
        """Whether two underlying objects are sure to share no memory."""
        if self._is_no_object(first) or self._is_no_object(second):
            return True
        if first is second:
            return False
        if is_identified(first) and is_identified(second):
            return True
        return self._is_unknown_to(first, second) or self._is_unknown_to(second, first)

    def is_private(self, allocation: Value) -> bool:
        """Whether this is an allocation whose address no other code learns while this runs."""
        found = self._private.get(allocation)
        if found is None:
            found = self._private[allocation] = _is_local_allocation(
                allocation
            ) and not may_be_captured(allocation, ("icmp", "ret"))
        return found

    def is_hidden_from_calls(self, allocation: Value) -> bool:
        """Whether a callee, or a caller that catches an exception, cannot find this object."""
        if isinstance(allocation, Argument) or not self.is_private(allocation):
            return False
        # After a `longjmp` this function may itself read the heap again, unlike its variables.
        return isinstance(allocation, Alloca) or not self._function.get_analysis(_calls_setjmp)

    def points_to_constant_memory(self, pointer: Value) -> bool:
        """Whether the pointer leads into a constant global."""
        objects = possible_objects(pointer)
        return objects is not None and all(is_constant_memory(each) for each in objects)

    def may_write(self, call: Call) -> bool:
        """Whether the call may write to any memory."""
        return call_access(call) & WRITES != 0

    def touches_only_arguments(self, call: Call) -> bool:
        """Whether the call leaves alone all memory but what its arguments point into."""
        return call_access(call) & ~ARGUMENT_MEMORY == 0

    def effects_of(self, call: Call) -> tuple[int, list[tuple[MemoryLocation, int]]]:
        """What the call may do to memory that has escaped, and through each pointer it is given.

        Both are bits of `MemoryEffects.to_int()`.
        """
        if call is not self._last_call:
            self._last_call, self._last_effects = call, self._find_effects(call)
        return self._last_effects

    def _find_effects(self, call: Call) -> tuple[int, list[tuple[MemoryLocation, int]]]:
        access, count = call_access(call), len(call.arguments)
        length = call.operands[2] if is_block_operation(call) else None
        size = length.unsigned if isinstance(length, ConstantInt) else None
        touched: list[tuple[MemoryLocation, int]] = []
        for index, operand in enumerate(call.operands[:-1]):
            if isinstance(operand.type.scalar, PointerType):
                if index >= count:
                    allowed = access
                elif has_argument_attribute(call, index, "byval"):
                    allowed = READS
                else:
                    allowed = access & ARGUMENT_MEMORY & _allowed_through(call, index)
                if allowed:
                    touched.append((self.location(operand, size), allowed))
        return access & OTHER_MEMORY, touched

    def _may_touch(self, instruction: Instruction, location: MemoryLocation, how: int) -> bool:
        if isinstance(instruction, Call):
            elsewhere, touched = self.effects_of(instruction)
            if instruction.attachments and self._is_ruled_out(instruction, location.access):
                return False
            if elsewhere & how and not self._is_out_of_reach(location):
                return True
            for place, allowed in touched:
                if allowed & how and self.overlap(place, location) != "no":
                    return True
            return False
        kind = instruction.kind
        does = kind.reads if how == READS else kind.writes
        if not isinstance(instruction, MemoryAccess):
            return does
        if instruction.ordering not in ("", "unordered"):
            return True
        return does and self.overlap(self.location_of(instruction), location) != "no"

    def _is_out_of_reach(self, location: MemoryLocation) -> bool:
        objects = location.objects
        return objects is not None and all(self.is_hidden_from_calls(each) for each in objects)

    def _share_none(self, ours: list[Value] | None, theirs: list[Value] | None) -> bool:
        if ours is None or theirs is None:
            return False
        for one in ours:
            for other in theirs:
                if not self.are_distinct(one, other):
                    return False
        return True

    def _is_ruled_out(self, first: Instruction | None, second: Instruction | None) -> bool:
        if first is None or second is None or not (first.attachments and second.attachments):
            return False
        if are_in_separate_scopes(first, second):
            return True
        ours, theirs = first.get_metadata("tbaa"), second.get_metadata("tbaa")
        if ours is None or theirs is None or "sanitize_type" in self._function.attributes.function:
            return False
        found = self._separate_types.get((ours, theirs))
        if found is None:
            found = self._separate_types[ours, theirs] = have_separate_types(ours, theirs)
        return found

    def _is_unknown_to(self, allocation: Value, source: Value) -> bool:
        """Whether `source` comes from where the address of `allocation` cannot be known."""
        if isinstance(source, Argument):
            return _is_local_allocation(allocation)
        return is_from_outside(source) and self.is_private(allocation)

    def _is_no_object(self, value: Value) -> bool:
        if isinstance(value, ConstantNull):
            type = value.type
            return isinstance(type, PointerType) and type.address_space == 0 and not self._has_null
        return isinstance(value, (ConstantUndef, ConstantPoison))


def possible_objects(pointer: Value) -> list[Value] | None:
    """The underlying objects on every arm of phis and selects. None if there are many."""
    if isinstance(pointer, (Alloca, GlobalObject, Argument)):
        return [pointer] if isinstance(pointer.type, PointerType) else None
    objects: list[Value] = []
    seen: set[Value] = set()
    pending = [pointer]
    while pending:
        value = underlying_object(pending.pop(), MAX_STEPS)
        if value in seen:
            continue
        seen.add(value)
        if len(seen) + len(pending) > _MAX_OBJECTS or not isinstance(value.type, PointerType):
            return None
        if isinstance(value, Phi):
            if len(value.operands) > _MAX_OBJECTS:
                return None
            pending += value.operands
        elif isinstance(value, Instruction) and value.opcode == "select":
            pending += value.operands[1:]
        else:
            objects.append(value)
    return objects


def is_block_operation(instruction: Instruction) -> bool:
    """Whether this calls `llvm.memcpy`, `llvm.memmove` or `llvm.memset`."""
    return intrinsic_name(instruction).startswith(_BLOCK_OPERATIONS)


def is_constant_memory(value: Value) -> bool:
    return isinstance(value, GlobalVariable) and value.is_constant


def is_identified(value: Value) -> bool:
    """Whether the value is an allocation that no other such value overlaps."""
    return isinstance(value, GlobalObject) or _is_local_allocation(value)


def is_from_outside(value: Value) -> bool:
    """Whether the value can point only to memory whose address has escaped."""
    return opcode_of(value) in ("load", "call", "invoke", "inttoptr")


def _is_local_allocation(value: Value) -> bool:
    if isinstance(value, Argument):
        return "noalias" in value.attributes or "byval" in value.attributes
    if isinstance(value, Call):
        callee = direct_callee(value)
        return "noalias" in value.attributes.result or (
            callee is not None and "noalias" in callee.attributes.result
        )
    return isinstance(value, Alloca)


def _calls_setjmp(function: Function) -> bool:
    calls = [each for each in function.instructions if isinstance(each, Call)]
    return any(has_call_attribute(each, "returns_twice") for each in calls)


def _allowed_through(call: Call, index: int) -> int:
    callee = direct_callee(call)
    allowed = call.attributes.parameter(index).memory_bits
    return (
        allowed if callee is None else allowed & attributes_of(callee).parameter(index).memory_bits
    )
