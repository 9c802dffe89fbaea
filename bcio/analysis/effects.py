"""What an instruction may do besides giving its result."""

from __future__ import annotations

from typing import Final

from bcio.intrinsics.table import find_intrinsic
from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt, ConstantNull, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import CatchSwitch, Instruction, MemoryAccess
from bcio.ir.values import Value

__all__ = [
    "is_trivially_dead",
    "may_have_side_effects",
    "may_read_memory",
    "may_throw",
    "may_write_memory",
    "will_return",
]

# Masks over `MemoryEffects.to_int()`.
ANY_ACCESS: Final = 0xFFF
READS: Final = 0x555
WRITES: Final = 0xAAA
ARGUMENT_MEMORY: Final = 0x3
INACCESSIBLE_MEMORY: Final = 0xC
#: What a pointer can lead to besides the arguments: `errno`, and all other memory.
OTHER_MEMORY: Final = 0xF0

# A bundle that is not listed may do anything, whatever the callee promises.
_BUNDLE_ACCESS: Final = {
    "ptrauth": 0,
    "kcfi": 0,
    "convergencectrl": 0,
    "deopt": READS,
    "funclet": READS,
}
# These do nothing when their condition is true.
_CHECKS: Final = ("llvm.assume", "llvm.experimental.guard")


def may_read_memory(instruction: Instruction) -> bool:
    """A volatile or ordered store counts, since it may not move past a write."""
    if isinstance(instruction, Call):
        return call_access(instruction) & READS != 0
    return instruction.kind.reads or is_ordered(instruction)


def may_write_memory(instruction: Instruction) -> bool:
    """A volatile or ordered load counts, since it may not move past a read."""
    if isinstance(instruction, Call):
        return call_access(instruction) & WRITES != 0
    return instruction.kind.writes or is_ordered(instruction)


def may_throw(instruction: Instruction) -> bool:
    """Whether an exception may leave the function here. An `invoke` must catch all to stop it."""
    if isinstance(instruction, Call):
        return not has_call_attribute(instruction, "nounwind") and not _catches_all(instruction)
    if isinstance(instruction, CatchSwitch):
        return instruction.unwinds_to_caller
    opcode = instruction.opcode
    return opcode == "resume" or (opcode == "cleanupret" and not instruction.successors)


def will_return(instruction: Instruction) -> bool:
    """Whether the instruction is sure to end, if only by throwing."""
    if not isinstance(instruction, Call):
        return "volatile" not in instruction.flags
    if has_call_attribute(instruction, "willreturn"):
        return True
    # Older releases have no attribute to say so.
    return (
        bool(intrinsic_name(instruction))
        and not may_write_memory(instruction)
        and not has_call_attribute(instruction, "noreturn")
    )


def may_have_side_effects(instruction: Instruction) -> bool:
    """Whether the instruction may write to memory, throw, or never end."""
    return may_write_memory(instruction) or may_throw(instruction) or not will_return(instruction)


def is_trivially_dead(instruction: Instruction) -> bool:
    """Whether nothing uses the instruction, and nothing would miss it."""
    return not instruction.is_used and is_removable(instruction)


def is_removable(instruction: Instruction) -> bool:
    """Whether the instruction could go if nothing used it."""
    kind = instruction.kind
    if kind.is_terminator or kind.is_pad or is_debug_call(instruction):
        return False
    if isinstance(instruction, Call):
        name = intrinsic_name(instruction)
        if name in _CHECKS and instruction.arguments:
            condition = instruction.operands[0]
            says_more = name == "llvm.assume" and bool(instruction.bundles)
            return isinstance(condition, ConstantInt) and not condition.is_null and not says_more
        callee = instruction.callee
        if isinstance(callee, InlineAsm) and "sideeffect" in callee.flags:
            return False
    return not may_have_side_effects(instruction)


def is_ordered(instruction: Instruction) -> bool:
    """Whether this is a volatile access, or an atomic one that orders others."""
    return isinstance(instruction, MemoryAccess) and (
        "volatile" in instruction.flags or instruction.ordering not in ("", "unordered")
    )


def call_access(call: Call) -> int:
    """What the call may do to memory, as `MemoryEffects.to_int()` has it."""
    access = call.attributes.function.memory_bits
    callee = direct_callee(call)
    if callee is not None:
        promised = attributes_of(callee).function.memory_bits
        for bundle in call.bundles:
            promised |= _BUNDLE_ACCESS.get(bundle.tag, ANY_ACCESS)
        access &= promised
    if not access & ARGUMENT_MEMORY & READS:
        # The copy is the caller's work, whatever the callee does with it.
        for index in range(len(call.arguments)):
            if has_argument_attribute(call, index, "byval"):
                access |= ARGUMENT_MEMORY & READS
    return access


def direct_callee(call: Call) -> Function | None:
    """The callee, if it is a function that is called as it was declared."""
    callee = call.operands[-1]
    if isinstance(callee, Function) and callee.value_type is call.function_type:
        return callee
    return None


def attributes_of(callee: Function) -> AttributeList:
    """An intrinsic that was declared in text may state none, and still has those of its release."""
    stated = callee.attributes
    if stated is callee.context.empty_attribute_list and callee.is_intrinsic:
        return callee.get_analysis(_intrinsic_attributes)
    return stated


def _intrinsic_attributes(function: Function) -> AttributeList:
    module = function.module
    intrinsic = None if module is None else find_intrinsic(function.name, module.release)
    if module is None or intrinsic is None:
        return function.attributes
    return intrinsic.attributes_in(module.release, function.function_type)


def has_call_attribute(call: Call, name: str) -> bool:
    """Whether the call or its callee has this function attribute."""
    callee = direct_callee(call)
    return name in call.attributes.function or (
        callee is not None and name in attributes_of(callee).function
    )


def has_argument_attribute(call: Call, index: int, name: str) -> bool:
    """Whether the call or its callee has this attribute on a parameter."""
    callee = direct_callee(call)
    return name in call.attributes.parameter(index) or (
        callee is not None and name in attributes_of(callee).parameter(index)
    )


def intrinsic_name(value: Value) -> str:
    """The full name of the intrinsic that the value calls; empty for anything else."""
    callee = value.operands[-1] if isinstance(value, Call) else None
    return callee.name if isinstance(callee, Function) and callee.is_intrinsic else ""


def is_debug_call(value: Value) -> bool:
    return intrinsic_name(value).startswith("llvm.dbg.")


def is_lifetime_marker(value: Value) -> bool:
    return intrinsic_name(value).startswith("llvm.lifetime.")


def _catches_all(call: Call) -> bool:
    pad = call.successors[1].first_non_phi if call.opcode == "invoke" else None
    return (
        pad is not None
        and pad.opcode == "landingpad"
        and any(
            isinstance(each, ConstantNull) and each.type.kind == "pointer" for each in pad.operands
        )
    )
