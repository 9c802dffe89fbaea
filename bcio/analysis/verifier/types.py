"""Types: that they suit the module, and what may be done with each."""

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.ir.types import (
    ArrayType,
    FloatType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

# The traits of a type, which it also has if a member has them.
UNSIZED: Final = 1
SCALABLE: Final = 2
NOT_FOR_GLOBALS: Final = 4

_UNSIZED_KINDS: Final = frozenset(["void", "label", "metadata", "token", "function"])
#: By the first part of a target type's name. One that LLVM does not know has no layout.
_TARGET_TRAITS: Final = {
    "aarch64": SCALABLE | NOT_FOR_GLOBALS,
    "riscv": SCALABLE | NOT_FOR_GLOBALS,
    "amdgcn": 0,
    "dx": 0,
    "llvm": 0,
    "spirv": 0,
}
_MIXES_POINTERS: Final = 13


def check_type(checker: Checker, type: Type) -> None:
    seen = checker.seen_types
    if type in seen:
        return
    seen.add(type)
    if type.context is not checker.context:
        checker.fail(f"the type {type} belongs to another context")
        return
    is_opaque = checker.module.has_opaque_pointers
    pending = [type]
    while pending:
        current = pending.pop()
        is_misfit = isinstance(current, PointerType) and (current.pointee is None) != is_opaque
        if is_misfit and checker.major != _MIXES_POINTERS:
            style = "opaque" if is_opaque else "typed"
            checker.fail(f"the module has {style} pointers, so it cannot use {current}")
        for subtype in current._subtypes:
            if subtype not in seen:
                seen.add(subtype)
                pending.append(subtype)


def is_sized(checker: Checker, type: Type) -> bool:
    if isinstance(type, (IntegerType, PointerType, FloatType, VectorType)):
        return True
    return traits(checker, type) & UNSIZED == 0


def traits(checker: Checker, type: Type) -> int:
    known = checker.type_traits
    found = known.get(type)
    if found is not None:
        return found
    # Named structs nest without limit, so members come first in a loop. While a type waits for
    # them it counts as unsized, which is right for any that contains itself.
    pending = [(type, False)]
    while pending:
        current, is_ready = pending.pop()
        if is_ready:
            known[current] = _own_traits(checker, current)
        elif current not in known:
            known[current] = UNSIZED
            pending.append((current, True))
            if isinstance(current, (ArrayType, StructType)):
                pending += [(member, False) for member in current._subtypes]
    return known[type]


def _own_traits(checker: Checker, type: Type) -> int:
    if isinstance(type, VectorType):
        return SCALABLE if type.is_scalable else 0
    if isinstance(type, TargetType):
        return _TARGET_TRAITS.get(type.name.partition(".")[0], UNSIZED | NOT_FOR_GLOBALS)
    if not isinstance(type, (ArrayType, StructType)):
        return UNSIZED if type.kind in _UNSIZED_KINDS else 0
    found = 0
    for member in type._subtypes:
        found |= checker.type_traits[member]
    if isinstance(type, StructType):
        is_tuple = checker.major >= 17 and len(set(type._subtypes)) == 1
        if type.is_opaque or (found & SCALABLE and not is_tuple and checker.major >= 12):
            found |= UNSIZED
    return found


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


def expect_result(checker: Checker, actual: Type, expected: Type) -> None:
    if actual is not expected:
        checker.fail(f"the result should have type {expected}, not {actual}")
