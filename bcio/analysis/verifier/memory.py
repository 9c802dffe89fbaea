"""Allocas, loads, stores and atomics."""

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import (
    check_alignment,
    check_result,
    check_type,
    is_power_of_two,
    is_sized,
    points_to,
)
from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Alloca, MemoryAccess
from bcio.ir.operand_rules import address_space, check_ordering, releases_updating
from bcio.ir.types import ByteType, FloatType, IntegerType, PointerType, Type, VectorType
from bcio.records.generated import keywords
from bcio.releases.generated import spans

#: For a `cmpxchg` that fails, the orderings on success that are at least as strong.
_FAILURE_ORDERINGS: Final[dict[str, tuple[str, ...]]] = {
    "monotonic": ("monotonic", "acquire", "release", "acq_rel", "seq_cst"),
    "acquire": ("acquire", "release", "acq_rel", "seq_cst"),
    "seq_cst": ("seq_cst",),
}
_SCALARS: Final = (IntegerType, ByteType, FloatType, PointerType)
_AMDGPU_STACK: Final = 5


def check_alloca(checker: Checker, alloca: Alloca) -> None:
    allocated, count = alloca._allocated_type, alloca._operands[0]
    check_type(checker, allocated)
    check_alignment(checker, alloca._alignment)
    if not points_to(alloca._type, allocated):
        checker.fail(f"the result should point to {allocated}, but has type {alloca._type}")
    elif not is_sized(checker, allocated):
        checker.fail(f"cannot allocate {allocated}, which has no size")
    if not isinstance(count._type, IntegerType):
        checker.fail(f"the number of elements must be an integer, not {count._type}")
    space = address_space(alloca._type)
    if space != checker.module.layout.alloca_address_space:
        message = "the data layout puts the stack in another address space"
        checker.fail(message, when=spans.CHECKS_STACK_ADDRESS_SPACE)
    if space != _AMDGPU_STACK and checker.is_for_amdgcn:
        message = f"AMDGPU has its stack in address space {_AMDGPU_STACK}"
        checker.fail(message, when=spans.CHECKS_AMDGPU_STACK)
    if checker.has_logical_pointers:
        checker.fail("a module of logical pointers cannot have `alloca`")
    if "swifterror" in alloca._flags:
        checker.body.has_swifterror = True
        is_single = isinstance(count, ConstantInt) and count.value == 1
        if not isinstance(allocated, PointerType) or not is_single:
            message = "a `swifterror` alloca must hold exactly one pointer"
            checker.fail(message, when=spans.CHECKS_SWIFTERROR_ALLOCA)


def check_transfer(checker: Checker, access: MemoryAccess) -> None:
    """A load or a store."""
    operands = access._operands
    pointer, type = operands[-1]._type, access._type if len(operands) == 1 else operands[0]._type
    _check_access(checker, access, pointer, type)
    if access._ordering:
        is_vector = isinstance(type, VectorType) and spans.ATOMIC_ACCESS_TO_VECTORS.has(
            checker.release
        )
        _check_atomic(checker, access, type, is_vector or isinstance(type, _SCALARS))
        if access._alignment == 0:
            checker.fail(f"an atomic `{access._opcode}` must state its alignment")
    elif access._sync_scope:
        checker.fail("only an atomic access can have a sync scope")


def _check_access(checker: Checker, access: MemoryAccess, pointer: Type, type: Type) -> None:
    check_alignment(checker, access._alignment)
    if not points_to(pointer, type):
        checker.fail(f"`{access._opcode}` cannot reach {type} through {pointer}")
    elif not is_sized(checker, type):
        message = f"`{access._opcode}` cannot move {type}, which has no size"
        checker.fail(message, unless=spans.EARLY_VERIFIERS)


def check_compare_exchange(checker: Checker, access: MemoryAccess) -> None:
    pointer, expected = access._operands[0]._type, access._operands[1]._type
    _check_access(checker, access, pointer, expected)
    _check_atomic(checker, access, expected, isinstance(expected, (IntegerType, PointerType)))
    strong_enough = _FAILURE_ORDERINGS.get(access.failure_ordering)
    if strong_enough is None:
        checker.fail(f"`cmpxchg` cannot fail with the ordering {access.failure_ordering!r}")
    elif access._ordering not in strong_enough:
        message = "the ordering on failure is stronger than that on success"
        checker.fail(message, unless=spans.STRONGER_FAILURE_ORDERING)
    check_result(checker, access)


def check_read_modify_write(checker: Checker, access: MemoryAccess) -> None:
    operation, type = access.operation, access._operands[1]._type
    _check_access(checker, access, access._operands[0]._type, type)
    check_result(checker, access)
    if operation not in keywords.ATOMIC_OPERATION.by_name:
        checker.fail(f"`atomicrmw` has no operation {operation!r}")
        return
    releases = releases_updating(operation, type, access._flags)
    _check_atomic(checker, access, type, releases.has(checker.release))
    if "elementwise" in access._flags and access._ordering == "seq_cst":
        checker.fail("an `elementwise` update cannot be `seq_cst`")


def check_fence(checker: Checker, fence: MemoryAccess) -> None:
    check_ordering(fence._opcode, fence._ordering)


def _check_atomic(checker: Checker, access: MemoryAccess, type: Type, is_fitting: bool) -> None:
    check_ordering(access._opcode, access._ordering)
    if not is_fitting:
        what = f"{access._opcode} {access.operation}".strip()
        checker.fail(f"an atomic `{what}` cannot work on {type}", unless=spans.EARLY_VERIFIERS)
        return
    bits = checker.module.layout.size_in_bits(type)
    if bits < 8 or not is_power_of_two(bits):
        message = f"an atomic access needs a power of two of bytes, not {bits} bits"
        checker.fail(message, unless=spans.EARLY_VERIFIERS)
