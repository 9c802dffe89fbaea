"""Whether two pointers can lead to the same memory, and what calls do to memory."""

from __future__ import annotations

from typing import Final, Literal

from bcio.analysis.pointer_casts import (
    opcode_of,
    strip_pointer_casts_for_alias_analysis,
    underlying_object,
)
from bcio.ir.attributes import AttributeSet
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantExpr, ConstantNull, ConstantPoison, ConstantUndef
from bcio.ir.functions import Argument, Function
from bcio.ir.globals import GlobalObject, GlobalVariable
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess, Phi
from bcio.ir.layout import DataLayout
from bcio.ir.types import PointerType
from bcio.ir.values import User, Value

Alias = Literal["no", "may", "must"]

# Masks over `MemoryEffects.to_int()`.
_ANY_ACCESS: Final = 0xFFF
_READS: Final = 0x555
_WRITES: Final = 0xAAA
_ARGUMENT_MEMORY: Final = 0x3
_INACCESSIBLE_MEMORY: Final = 0xC

# A bundle that is not listed may do anything, whatever the callee promises.
_BUNDLE_ACCESS: Final = {
    "ptrauth": 0,
    "kcfi": 0,
    "convergencectrl": 0,
    "deopt": _READS,
    "funclet": _READS,
}
_POINTER_CARRIERS: Final = frozenset(["bitcast", "addrspacecast", "getelementptr", "phi", "select"])

# Bounds on the work of one query. Past them, the answer is the cautious one.
_MAX_STEPS: Final = 32
_MAX_OBJECTS: Final = 16
_MAX_USES: Final = 100


class AliasAnalysis:
    """Answers for the values of one function. "may" and True are the cautious answers."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._access: dict[AttributeSet, int] = {}

    def alias(self, first: Value, second: Value) -> Alias:
        """ "must" for one address, and "no" if no offsets could make the two meet."""
        first = strip_pointer_casts_for_alias_analysis(first)
        second = strip_pointer_casts_for_alias_analysis(second)
        if first is second:
            return "must"
        ours, theirs = _possible_objects(first), _possible_objects(second)
        if ours is None or theirs is None:
            return "may"
        for one in ours:
            for other in theirs:
                if not self.are_distinct(one, other):
                    return "may"
        return "no"

    def are_distinct(self, first: Value, second: Value) -> bool:
        """Whether two underlying objects are sure to share no memory."""
        if self._is_no_object(first) or self._is_no_object(second):
            return True
        if first is second:
            return False
        if _is_identified(first) and _is_identified(second):
            return True
        return _is_unknown_to(first, second) or _is_unknown_to(second, first)

    def points_to_constant_memory(self, pointer: Value) -> bool:
        objects = _possible_objects(pointer)
        if objects is None:
            return False
        return all(isinstance(each, GlobalVariable) and each.is_constant for each in objects)

    def may_write(self, call: Call) -> bool:
        return self._access_of(call) & _WRITES != 0

    def touches_only_arguments(self, call: Call) -> bool:
        """Whether the call leaves alone all memory but what its arguments point into."""
        return self._access_of(call) & ~_ARGUMENT_MEMORY == 0

    def may_clobber(self, instruction: Instruction, load: MemoryAccess) -> bool:
        """Whether `load` could give something else if it ran again after `instruction`."""
        if isinstance(instruction, Call):
            return self._may_call_write_to(instruction, load.pointer)
        if isinstance(instruction, MemoryAccess):
            if instruction.ordering not in ("", "unordered"):
                return True
            if instruction.opcode == "store":
                return self._may_overlap(instruction, load)
        return instruction.kind.writes

    def _may_call_write_to(self, call: Call, pointer: Value) -> bool:
        writes = self._access_of(call) & _WRITES & ~_INACCESSIBLE_MEMORY
        if not writes:
            return False
        target = underlying_object(pointer, _MAX_STEPS)
        if writes & ~_ARGUMENT_MEMORY and not (isinstance(target, Alloca) and _is_private(target)):
            return True
        for operand in call.operands[:-1]:
            if isinstance(operand.type, PointerType) and self.alias(operand, pointer) != "no":
                return True
        return False

    def _may_overlap(self, first: MemoryAccess, second: MemoryAccess) -> bool:
        if self.alias(first.pointer, second.pointer) == "no":
            return False
        module = self._function.module
        if module is None or not (_is_scalar(first) and _is_scalar(second)):
            return True
        layout = module.layout
        base, start = _base_and_offset(first.pointer, layout)
        other_base, other_start = _base_and_offset(second.pointer, layout)
        return base is not other_base or (
            start < other_start + layout.store_size(second.accessed_type)
            and other_start < start + layout.store_size(first.accessed_type)
        )

    def _access_of(self, call: Call) -> int:
        access = self._allowed_by(call.attributes.function)
        callee = direct_callee(call)
        if callee is None:
            return access
        promised = self._allowed_by(callee.attributes.function)
        for bundle in call.bundles:
            promised |= _BUNDLE_ACCESS.get(bundle.tag, _ANY_ACCESS)
        return access & promised

    def _allowed_by(self, attributes: AttributeSet) -> int:
        access = self._access.get(attributes)
        if access is None:
            access = self._access[attributes] = attributes.memory.to_int()
        return access

    def _is_no_object(self, value: Value) -> bool:
        if isinstance(value, (ConstantUndef, ConstantPoison)):
            return True
        type = value.type
        return (
            isinstance(value, ConstantNull)
            and isinstance(type, PointerType)
            and type.address_space == 0
            and "null_pointer_is_valid" not in self._function.attributes.function
        )


def direct_callee(call: Call) -> Function | None:
    """The callee, if it is a function that is called as it was declared."""
    callee = call.operands[-1]
    if isinstance(callee, Function) and callee.value_type is call.function_type:
        return callee
    return None


def has_call_attribute(call: Call, name: str) -> bool:
    """Whether the call or its callee has this function attribute."""
    callee = direct_callee(call)
    return name in call.attributes.function or (
        callee is not None and name in callee.attributes.function
    )


def _possible_objects(pointer: Value) -> list[Value] | None:
    """The underlying objects on every arm of phis and selects. None if there are many."""
    objects: list[Value] = []
    seen: set[Value] = set()
    pending = [pointer]
    while pending:
        value = underlying_object(pending.pop(), _MAX_STEPS)
        if value in seen:
            continue
        seen.add(value)
        if isinstance(value, Phi):
            pending += value.operands
        elif isinstance(value, Instruction) and value.opcode == "select":
            pending += value.operands[1:]
        else:
            objects.append(value)
        if len(seen) + len(pending) > _MAX_OBJECTS:
            return None
    return objects


def _is_identified(value: Value) -> bool:
    """Whether the value is an allocation that no other such value overlaps."""
    return isinstance(value, GlobalObject) or _is_local_allocation(value)


def _is_local_allocation(value: Value) -> bool:
    if isinstance(value, Argument):
        return "noalias" in value.attributes or "byval" in value.attributes
    if isinstance(value, Call):
        callee = direct_callee(value)
        return "noalias" in value.attributes.result or (
            callee is not None and "noalias" in callee.attributes.result
        )
    return isinstance(value, Alloca)


def _is_unknown_to(allocation: Value, source: Value) -> bool:
    """Whether `source` comes from somewhere that cannot have learnt the address of `allocation`."""
    if not _is_local_allocation(allocation):
        return False
    if isinstance(source, Argument):
        return True
    is_from_outside = opcode_of(source) in ("load", "call", "invoke", "inttoptr")
    return is_from_outside and _is_private(allocation)


def _is_private(allocation: Value) -> bool:
    """Whether the address is never stored, or passed to a call that may keep it."""
    seen = {allocation}
    pending = [allocation]
    uses = 0
    while pending:
        value = pending.pop()
        uses += value.user_count
        if uses > _MAX_USES:
            return False
        for user in value.users:
            if opcode_of(user) not in _POINTER_CARRIERS:
                if _may_capture(user, value):
                    return False
            elif user not in seen:
                seen.add(user)
                pending.append(user)
    return True


def _may_capture(user: User, pointer: Value) -> bool:
    if isinstance(user, Call):
        return any(
            operand is pointer and _may_keep_operand(user, index)
            for index, operand in enumerate(user.operands)
        )
    opcode = opcode_of(user)
    if opcode == "store":
        return user.operands[0] is pointer
    return opcode not in ("load", "icmp", "ret")


def _may_keep_operand(call: Call, index: int) -> bool:
    callee = direct_callee(call)
    lists = [call.attributes] if callee is None else [call.attributes, callee.attributes]
    return index >= len(call.arguments) or all(
        each.parameter(index).captures.to_int() for each in lists
    )


def _is_scalar(access: MemoryAccess) -> bool:
    return access.accessed_type.kind in ("integer", "pointer", "float", "double")


def _base_and_offset(pointer: Value, layout: DataLayout) -> tuple[Value, int]:
    """The pointer as a constant number of bytes from another."""
    total = 0
    for _ in range(_MAX_STEPS):
        pointer = strip_pointer_casts_for_alias_analysis(pointer)
        if not isinstance(pointer, (GetElementPtr, ConstantExpr)):
            break
        source, base = pointer.source_type, pointer.operands[0]
        offset = None if source is None else layout.gep_offset(source, pointer.operands[1:])
        if offset is None or offset.scaled or not isinstance(base.type, PointerType):
            break
        # Two offsets that are far apart could meet by wrapping around the address space.
        if (
            abs(total + offset.constant).bit_length()
            > layout.index_bits(base.type.address_space) - 2
        ):
            break
        pointer, total = base, total + offset.constant
    return pointer, total
