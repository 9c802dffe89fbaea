"""Working out an instruction whose operands are constants."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, Final

from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantData,
    ConstantFloat,
    ConstantInt,
    ConstantNull,
)
from bcio.ir.instructions import AggregateAccess, Compare, Instruction
from bcio.ir.types import FloatType, IntegerType, Type, VectorType

__all__ = ["fold_constant"]


def _signed_quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def _signed_remainder(a: int, b: int) -> int:
    return a - b * _signed_quotient(a, b)


_Operation = Callable[[Any, Any], Any]
_UNSIGNED: Final[dict[str, _Operation]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "shl": operator.lshift,
    "lshr": operator.rshift,
}
_SIGNED: Final[dict[str, _Operation]] = {
    "sdiv": _signed_quotient,
    "srem": _signed_remainder,
    "ashr": operator.rshift,
}
_FLOAT: Final[dict[str, _Operation]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": operator.truediv,
}
# By the last two letters of a predicate.
_RELATIONS: Final[dict[str, _Operation]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
# The least normal number of each type that a Python float can stand for and round right.
_LEAST_NORMAL: Final = {"half": 2.0**-14, "float": 2.0**-126, "double": 2.0**-1022}
_EXACT_INTEGERS: Final = 2**53


def fold_constant(instruction: Instruction) -> Constant | None:
    """The constant that can take the instruction's place, or None.

    It knows arithmetic, comparisons and casts of numbers and their vectors, `select` and
    `extractvalue`. It leaves what is undefined, and infinities, NaNs and denormal numbers.
    """
    operands = [each for each in instruction.operands if isinstance(each, Constant)]
    if not operands or len(operands) < len(instruction.operands):
        return None
    opcode, type = instruction.opcode, instruction.type
    if isinstance(instruction, AggregateAccess) and opcode == "extractvalue":
        return _member(operands[0], instruction.indices)
    if opcode == "select" and isinstance(operands[0], ConstantInt):
        return operands[2 if operands[0].is_null else 1]
    if instruction.kind.form not in ("binary", "compare", "cast", "unary") or opcode == "bitcast":
        return None
    name: str = instruction.predicate if isinstance(instruction, Compare) else opcode
    if not isinstance(type, VectorType):
        return _scalar(name, operands, type)
    if type.is_scalable or not all(_has_members(each) for each in operands):
        return None
    lanes = zip(*[each.elements for each in operands], strict=True)
    results = [_scalar(name, list(lane), type.element) for lane in lanes]
    known = [each for each in results if each is not None]
    return ConstantAggregate.get(type, known) if len(known) == len(results) else None


def _has_members(constant: Constant) -> bool:
    return isinstance(constant, (ConstantAggregate, ConstantData, ConstantNull))


def _member(constant: Constant, indices: tuple[int, ...]) -> Constant | None:
    for index in indices:
        if not _has_members(constant):
            return None
        constant = constant.elements[index]
    return constant


def _scalar(name: str, operands: list[Constant], type: Type) -> Constant | None:
    first, last = operands[0], operands[-1]
    result: int | float | None = None
    if isinstance(first, ConstantInt) and isinstance(last, ConstantInt):
        result = _of_integers(name, first, last)
    elif isinstance(first, ConstantFloat) and isinstance(last, ConstantFloat):
        is_known = _is_ordinary(first.value, first.type) and _is_ordinary(last.value, last.type)
        result = _of_floats(name, first.value, last.value) if is_known else None
    if isinstance(result, int) and isinstance(type, IntegerType):
        return ConstantInt.get(type, int(result))
    if isinstance(result, float) and isinstance(type, FloatType) and _is_ordinary(result, type):
        return ConstantFloat.get(type, result)
    return None


def _of_integers(name: str, a: ConstantInt, b: ConstantInt) -> int | float | None:
    """Wrapping is right even with `nsw` or `exact`, since any value may stand for poison."""
    if name.endswith(("div", "rem")):
        overflows = name in _SIGNED and b.signed == -1 and a.signed == -(1 << a.width - 1)
        if b.is_null or overflows:
            return None
    if name in ("shl", "lshr", "ashr") and b.unsigned >= a.width:
        return None
    is_signed = name in _SIGNED or name in ("sext", "sitofp", "slt", "sle", "sgt", "sge")
    x, y = (a.signed, b.signed) if is_signed else (a.unsigned, b.unsigned)
    if name in ("trunc", "zext", "sext"):
        return x
    if name in ("uitofp", "sitofp"):
        return float(x) if abs(x) <= _EXACT_INTEGERS else None
    operation = _UNSIGNED.get(name) or _SIGNED.get(name) or _RELATIONS.get(name[-2:])
    return None if operation is None else int(operation(x, b.unsigned if name == "ashr" else y))


def _of_floats(name: str, a: float, b: float) -> int | float | None:
    if name in _FLOAT:
        return None if name == "fdiv" and not b else float(_FLOAT[name](a, b))
    if name in ("fptosi", "fptoui"):
        return int(a)
    if name in ("fneg", "fpext", "fptrunc"):
        return -a if name == "fneg" else a
    if name in ("true", "ord", "false", "uno"):
        return int(name in ("true", "ord"))
    return int(_RELATIONS[name[-2:]](a, b)) if name[-2:] in _RELATIONS else None


def _is_ordinary(number: float, type: Type) -> bool:
    """What becomes of the others depends on the machine and on the function's attributes."""
    least = _LEAST_NORMAL.get(type.kind)
    return least is not None and math.isfinite(number) and (not number or abs(number) >= least)
