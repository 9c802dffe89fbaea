"""The constant expressions that must be worked out at once.

LLVM folds constants when it reads bitcode just as it does when it reads text, so most expressions
can stay as written. These cannot: some have no record, and some stand where only a plain number
will do, such as a `switch` case or an index into a struct.
"""

# build: interpret

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final

from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantByte,
    ConstantExpr,
    ConstantInt,
    ConstantNull,
    ConstantPoison,
    ConstantUndef,
    element_count,
)
from bcio.ir.flags import Flags
from bcio.ir.result_types import extracted_type
from bcio.ir.types import IntegerType, Type
from bcio.text.parser.state import Parser

_WITHOUT_ZERO: Final = ("x86_mmx", "x86_amx")
_BITS: Final = frozenset(["integer", "byte"])
# Wider numbers are left to LLVM, since a short text could ask for very long work.
_MAX_WIDTH: Final = 1 << 10
_OPERATIONS: Final[dict[str, Callable[[int, int], int]]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


def cast(opcode: str, value: Constant, type: Type) -> Constant:
    if value.type is type:
        return value
    if value.is_null and opcode != "addrspacecast" and type.kind not in _WITHOUT_ZERO:
        return Constant.null(type)
    # Bytes and integers of one width are each other's bits.
    if isinstance(value, (ConstantInt, ConstantByte)) and {value.type.kind, type.kind} == _BITS:
        return type(value.unsigned)
    is_narrow = isinstance(type, IntegerType) and type.width <= _MAX_WIDTH
    if isinstance(value, ConstantInt) and isinstance(type, IntegerType) and is_narrow:
        return ConstantInt.get(type, value.unsigned if opcode == "zext" else value.signed)
    return ConstantExpr.get(opcode, type, [value])


def binary(opcode: str, lhs: Constant, rhs: Constant, flags: Flags) -> Constant:
    operation, type = _OPERATIONS.get(opcode), lhs.type
    if operation is not None and isinstance(lhs, ConstantInt) and isinstance(rhs, ConstantInt):
        assert isinstance(type, IntegerType)
        if type.width <= _MAX_WIDTH:
            return ConstantInt.get(type, operation(lhs.value, rhs.value))
    return ConstantExpr.get(opcode, type, [lhs, rhs], flags)


def extract_value(aggregate: Constant, indices: tuple[int, ...]) -> Constant:
    for index in indices:
        aggregate = _member(aggregate, index)
    return aggregate


def insert_value(
    p: Parser, aggregate: Constant, value: Constant, indices: tuple[int, ...]
) -> Constant:
    path = [aggregate]
    for index in indices[:-1]:
        path.append(_member(path[-1], index))
    for outer, index in zip(path[::-1], indices[::-1], strict=True):
        p.allow_elements(element_count(outer.type))
        members = outer.elements
        members[index] = value
        value = ConstantAggregate.get(outer.type, members)
    return value


def _member(aggregate: Constant, index: int) -> Constant:
    if isinstance(aggregate, (ConstantNull, ConstantUndef, ConstantPoison)):
        return aggregate._same_for(extracted_type(aggregate.type, [index]))
    return aggregate.elements[index]
