"""The operations that are both instructions and constant expressions: their operand types."""

from __future__ import annotations

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import (
    SCALABLE,
    check_type,
    expect_result,
    is_integral,
    is_sized,
    traits,
)
from bcio.ir.constants import (
    ConstantAggregate,
    ConstantData,
    ConstantExpr,
    ConstantInt,
    ConstantNull,
    ConstantPoison,
    ConstantUndef,
)
from bcio.ir.instructions import AggregateAccess, Compare, GetElementPtr, Instruction
from bcio.ir.operand_rules import address_space, can_cast, lanes_of, scalar_width
from bcio.ir.result_types import (
    comparison_type,
    constant_index,
    extracted_type,
    gep_type,
    is_floating,
    shuffle_type,
)
from bcio.ir.types import (
    IntegerType,
    PointerType,
    StructType,
    VectorType,
)
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.releases.generated import spans

Operation = Instruction | ConstantExpr


def check_integer_arithmetic(checker: Checker, operation: Operation) -> None:
    _check_uniform(checker, operation)
    if not is_integral(operation._type):
        checker.fail(f"`{operation.opcode}` works on integers, not {operation._type}", operation)


def check_float_arithmetic(checker: Checker, operation: Operation) -> None:
    _check_uniform(checker, operation)
    if not is_floating(operation._type):
        checker.fail(f"`{operation.opcode}` works on floats, not {operation._type}", operation)


def check_freeze(checker: Checker, operation: Instruction) -> None:
    _check_uniform(checker, operation)


def _check_uniform(checker: Checker, operation: Operation) -> None:
    type = operation._type
    for operand in operation._operands:
        if operand._type is not type:
            checker.fail(f"an operand has type {operand._type}, but the result {type}", operation)
            return


def check_conversion(checker: Checker, cast: Operation) -> None:
    opcode, source, target = cast.opcode, cast._operands[0]._type, cast._type
    if opcode == "addrspacecast" and address_space(source) == address_space(target) >= 0:
        checker.fail("`addrspacecast` must change the address space", cast)
    elif not can_cast(opcode, source, target):
        checker.fail(f"`{opcode}` cannot convert {source} to {target}", cast)
    elif opcode == "ptrtoaddr":
        width = checker.module.layout.index_bits(address_space(source))
        if scalar_width(target) != width:
            checker.fail(f"an address has {width} bits here, not {scalar_width(target)}", cast)


def check_bitcast(checker: Checker, cast: Operation) -> None:
    source, target = cast._operands[0]._type, cast._type
    if can_cast("bitcast", source, target) or (source is target and source.kind == "target"):
        return
    if isinstance(source, PointerType) and isinstance(target, PointerType):
        checker.tolerate("`bitcast` cannot change the address space: use `addrspacecast`", cast)
    else:
        checker.fail(f"`bitcast` cannot convert {source} to {target}", cast)


def check_comparison(checker: Checker, compare: Compare | ConstantExpr) -> None:
    opcode, type, other = compare.opcode, compare._operands[0]._type, compare._operands[1]._type
    if opcode == "icmp":
        is_comparable = isinstance(type.scalar, (IntegerType, PointerType))
        predicates = keywords.INTEGER_PREDICATE.by_name
    else:
        is_comparable = is_floating(type)
        predicates = keywords.FLOAT_PREDICATE.by_name
    if compare.predicate not in predicates:
        checker.fail(f"`{opcode}` has no predicate {compare.predicate!r}", compare)
    elif type is not other or not is_comparable:
        checker.fail(f"`{opcode}` cannot compare {type} with {other}", compare)
    else:
        expect_result(checker, compare._type, comparison_type(type))


def check_select(checker: Checker, select: Operation) -> None:
    condition, type, other = [operand._type for operand in select._operands]
    if type is not other or type.kind == "token":
        checker.fail(f"`select` cannot choose between {type} and {other}", select)
    elif condition is not checker.context.i1 and condition is not comparison_type(type):
        checker.fail(f"`select` cannot choose {type} by {condition}", select)
    else:
        expect_result(checker, select._type, type)


def check_element_access(checker: Checker, access: Operation) -> None:
    operands = access._operands
    vector, index = operands[0]._type, operands[-1]._type
    if not isinstance(vector, VectorType):
        checker.fail(f"`{access.opcode}` needs a vector, not {vector}", access)
    elif not isinstance(index, IntegerType):
        checker.fail(f"the index must be an integer, not {index}", access)
    elif len(operands) == 2:
        expect_result(checker, access._type, vector.element)
    elif operands[1]._type is not vector.element:
        checker.fail(f"{vector} cannot hold {operands[1]._type}", access)
    else:
        expect_result(checker, access._type, vector)


def check_shuffle(checker: Checker, shuffle: Operation) -> None:
    first, second, mask = shuffle._operands
    vector = first._type
    if not isinstance(vector, VectorType) or second._type is not vector:
        checker.fail(f"`shufflevector` cannot mix {vector} with {second._type}", shuffle)
    elif (
        lanes_of(mask._type) * lanes_of(vector) <= 0 or mask._type.scalar is not checker.context.i32
    ):
        checker.fail(f"{mask._type} cannot be the mask for {vector}", shuffle)
    elif not _is_mask(mask, 2 * vector.count):
        checker.fail(f"the mask must be a constant with indices below {2 * vector.count}", shuffle)
    else:
        expect_result(checker, shuffle._type, shuffle_type(vector, mask._type))


def _is_mask(mask: Value, limit: int) -> bool:
    if isinstance(mask, ConstantData):
        return max(mask.numbers) < limit
    for index in mask._operands if isinstance(mask, ConstantAggregate) else (mask,):
        if isinstance(index, ConstantInt):
            if index.unsigned >= limit:
                return False
        elif not isinstance(index, (ConstantNull, ConstantUndef, ConstantPoison)):
            return False
    return True


def check_member_access(checker: Checker, access: AggregateAccess) -> None:
    aggregate = access._operands[0]._type
    member = extracted_type(aggregate, access.indices)
    if len(access._operands) == 1:
        expect_result(checker, access._type, member)
    elif access._operands[1]._type is not member:
        checker.fail(f"the member has type {member}, not {access._operands[1]._type}")
    else:
        expect_result(checker, access._type, aggregate)


def check_address(checker: Checker, gep: GetElementPtr | ConstantExpr) -> None:
    source, operands = gep.source_type, gep._operands
    if source is None:
        checker.fail("`getelementptr` has no source type")
        return
    check_type(checker, source)
    type = gep_type(source, operands)
    expect_result(checker, gep._type, type)
    if isinstance(gep, GetElementPtr):
        if not is_sized(checker, source):
            checker.fail(f"`getelementptr` cannot step over {source}, which has no size")
        elif isinstance(source, StructType) and traits(checker, source) & SCALABLE:
            checker.fail(
                "`getelementptr` cannot enter a struct of scalable vectors",
                when=spans.CHECKS_GEP_INTO_SCALABLE_STRUCT,
            )
    current = source
    for position in range(1, len(operands)):
        index = operands[position]
        index_type = index._type
        if not is_integral(index_type):
            checker.fail(f"an index must be an integer, not {index_type}", gep)
        elif isinstance(index_type, VectorType) and lanes_of(index_type) != lanes_of(type):
            checker.fail("the vectors among the operands differ in length", gep)
        if position == 1:
            continue
        if not isinstance(current, StructType):
            current = current._subtypes[0]
            continue
        if index_type.scalar is not checker.context.i32:
            checker.fail(f"an index into a struct must be an i32, not {index_type}", gep)
        current = current._subtypes[constant_index(index)]
