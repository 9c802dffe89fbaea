"""The operations that are both instructions and constant expressions: what `result_type` leaves."""

# build: optimise

from __future__ import annotations

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import (
    BIT_LANES,
    SCALABLE,
    Operation,
    check_result,
    check_type,
    expect_result,
    is_sized,
    traits,
)
from bcio.errors import IRError
from bcio.ir.constants import ConstantExpr
from bcio.ir.instructions import AggregateAccess, Compare, GetElementPtr
from bcio.ir.operand_rules import address_space, scalar_width
from bcio.ir.result_types import member_at_index
from bcio.ir.type_rules import result_type
from bcio.ir.types import PointerType, StructType, Type, VectorType
from bcio.records.generated import keywords
from bcio.releases.generated import spans


def check_scalar_operation(checker: Checker, operation: Operation) -> None:
    """For one or two operands whose types are all that counts. A module has few such signatures."""
    operands = operation._operands
    signature: object = (operation.opcode, operands[0]._type, operands[-1]._type, operation._type)
    if signature not in checker.sound_signatures:
        check_result(checker, operation)
        checker.sound_signatures.add(signature)


def check_address_cast(checker: Checker, cast: Operation) -> None:
    check_scalar_operation(checker, cast)
    width = checker.module.layout.index_bits(address_space(cast._operands[0]._type))
    if scalar_width(cast._type) != width:
        checker.fail(f"an address has {width} bits here, not {scalar_width(cast._type)}", cast)


def check_bitcast(checker: Checker, cast: Operation) -> None:
    try:
        check_scalar_operation(checker, cast)
    except IRError as error:
        source, target = cast._operands[0]._type, cast._type
        if isinstance(source, PointerType) and isinstance(target, PointerType):
            # LLVM reads that as an `addrspacecast`.
            checker.tolerate(str(error), cast)
        elif source is not target or source.kind != "target":
            checker.fail(str(error), cast)


def check_comparison(checker: Checker, compare: Compare | ConstantExpr) -> None:
    opcode = compare.opcode
    predicates = (
        keywords.INTEGER_PREDICATE.by_name if opcode == "icmp" else keywords.FLOAT_PREDICATE.by_name
    )
    if compare.predicate not in predicates:
        checker.fail(f"`{opcode}` has no predicate {compare.predicate!r}", compare)
    check_scalar_operation(checker, compare)


def check_member_access(checker: Checker, access: AggregateAccess) -> None:
    type = access._type
    expect_result(type, result_type(access._opcode, access._operands, type, access.indices))


def check_address(checker: Checker, gep: GetElementPtr | ConstantExpr) -> None:
    source, operands = gep.source_type, gep._operands
    if source is None:
        checker.fail("`getelementptr` has no source type")
        return
    # Only from the second index on does more than an operand's type count.
    first = operands[1]._type if len(operands) > 1 else None
    signature: object = (source, operands[0]._type, first, operands[2:], gep._type)
    if signature in checker.sound_signatures:
        return
    errors = len(checker.errors)
    check_type(checker, source)
    expect_result(gep._type, result_type("getelementptr", operands, source))
    if isinstance(gep, GetElementPtr):
        _check_stepped_type(checker, gep, source)
        if len(checker.errors) == errors:
            checker.sound_signatures.add(signature)


def _check_stepped_type(checker: Checker, gep: GetElementPtr, source: Type) -> None:
    found = traits(checker, source)
    if not is_sized(checker, source):
        checker.fail(f"`getelementptr` cannot step over {source}, which has no size")
    elif found & SCALABLE and isinstance(source, StructType):
        checker.fail("`getelementptr` cannot enter a struct of scalable vectors")
    elif found & BIT_LANES:
        _check_lanes_are_addressable(checker, gep, source)
    if checker.has_logical_pointers:
        checker.fail("a module of logical pointers cannot have `getelementptr`")


def _check_lanes_are_addressable(checker: Checker, gep: GetElementPtr, reached: Type) -> None:
    for index in gep._operands[2:]:
        if isinstance(reached, VectorType) and traits(checker, reached) & BIT_LANES:
            message = f"`getelementptr` cannot enter {reached}, whose lanes are not whole bytes"
            checker.fail(message, when=spans.CHECKS_GEP_INTO_VECTOR)
        reached = member_at_index(reached, index)
