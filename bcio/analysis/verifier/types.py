"""Types: that they suit the module, and what may be done with each."""

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.errors import IRError
from bcio.ir.constants import ConstantExpr
from bcio.ir.instructions import Instruction
from bcio.ir.operand_rules import scalar_width
from bcio.ir.type_rules import result_type
from bcio.ir.types import (
    ArrayType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from bcio.releases.generated import spans

Operation = Instruction | ConstantExpr

# The traits of a type, which it also has if a member has them, be it sized or not.
SCALABLE: Final = 1
NOT_FOR_GLOBALS: Final = 2
#: Of a vector whose elements are not whole bytes.
BIT_LANES: Final = 4

#: The targets whose types a global may hold, by the first part of the type's name.
_GLOBAL_TARGET_TYPES: Final = ("amdgcn", "dx", "llvm", "spirv")


def check_type(checker: Checker, type: Type) -> None:
    if not checker.marks.add(type):
        return
    if type.context is not checker.context:
        checker.fail(f"the type {type} belongs to another context")
        return
    is_opaque = checker.module.has_opaque_pointers
    pending = [type]
    while pending:
        current = pending.pop()
        is_misfit = isinstance(current, PointerType) and (current.pointee is None) != is_opaque
        if is_misfit:
            style = "opaque" if is_opaque else "typed"
            message = f"the module has {style} pointers, so it cannot use {current}"
            checker.fail(message, unless=spans.MIXED_POINTERS)
        for subtype in current._subtypes:
            if checker.marks.add(subtype):
                pending.append(subtype)


def is_sized(checker: Checker, type: Type) -> bool:
    """`Type.is_sized`, less what the module's release cannot lay out."""
    if isinstance(type, (IntegerType, PointerType)):
        return True
    if not type.is_sized:
        return False
    if isinstance(type, StructType) and traits(checker, type) & SCALABLE:
        return spans.SIZED_SCALABLE_STRUCTS.has(checker.release)
    return True


def known_size(checker: Checker, type: Type) -> int:
    """In bytes; 0 where it depends on the machine."""
    try:
        return checker.module.layout.alloc_size(type) if type.has_fixed_size else 0
    except IRError:
        return 0


def traits(checker: Checker, type: Type) -> int:
    known = checker.type_traits
    found = known.get(type)
    if found is not None:
        return found
    # Named structs nest without limit, and may hold themselves, so members come first in a loop.
    pending = [(type, False)]
    while pending:
        current, is_ready = pending.pop()
        if is_ready:
            for member in current._subtypes:
                known[current] |= known[member]
        elif current not in known:
            known[current] = _own_traits(current)
            if isinstance(current, (ArrayType, StructType)):
                pending.append((current, True))
                pending += [(member, False) for member in current._subtypes]
    return known[type]


def _own_traits(type: Type) -> int:
    found = SCALABLE if type._is_scalable() else 0
    if isinstance(type, VectorType) and scalar_width(type) % 8:
        found |= BIT_LANES
    elif isinstance(type, TargetType) and type.name.partition(".")[0] not in _GLOBAL_TARGET_TYPES:
        found |= NOT_FOR_GLOBALS
    return found


def check_first_class(checker: Checker, type: Type) -> None:
    """For the type of a value that is passed or returned."""
    if isinstance(type, StructType) and type.is_opaque:
        checker.fail(
            f"no value can have the opaque type {type}", unless=spans.VALUES_OF_OPAQUE_STRUCTS
        )


def is_integral(type: Type) -> bool:
    return isinstance(type.scalar, IntegerType)


def points_to(pointer: Type, pointee: Type) -> bool:
    """Whether `pointer` is `pointee*` or `ptr`."""
    return isinstance(pointer, PointerType) and (
        pointer.pointee is None or pointer.pointee is pointee
    )


def is_power_of_two(number: int) -> bool:
    return number > 0 and number & (number - 1) == 0


def check_alignment(checker: Checker, alignment: int) -> None:
    """0 stands for none."""
    if alignment < 0 or alignment & (alignment - 1):
        checker.fail(f"the alignment {alignment} is not a power of two")
    elif alignment > checker.release.max_alignment:
        most = checker.release.max_alignment
        checker.fail(f"the alignment {alignment} is more than the {most} that LLVM allows")


def check_result(checker: Checker, operation: Operation) -> None:
    """For those whose text states no type, or that of the result."""
    type = operation._type
    expect_result(type, result_type(operation.opcode, operation._operands, type))


def expect_result(actual: Type, expected: Type) -> None:
    if actual is not expected:
        raise IRError(f"the result should have type {expected}, not {actual}")
