"""What an integer is provably a multiple of."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value

_MAX_DEPTH: Final = 6
_MAX_BRANCHES: Final = 3
#: Their results end in as many zero bits as all of their operands do.
_KEEP_ZEROS: Final = ("add", "sub", "or", "xor", "zext", "sext", "trunc", "phi", "select")
_FOLLOWED: Final = (*_KEEP_ZEROS, "and", "mul", "shl")


def as_product(value: Value) -> tuple[Value, int] | None:
    """`x` and `c`, if the value is `x * c` for a positive constant, wrapping aside."""
    if not isinstance(value, Instruction) or value.opcode not in ("shl", "mul"):
        return None
    operand, constant = value.operands
    if not isinstance(constant, ConstantInt) or constant.signed <= 0:
        return None
    if value.opcode == "mul":
        return operand, constant.signed
    return (operand, 1 << constant.signed) if constant.signed < constant.width - 1 else None


def trailing_zeros(value: Value, path: tuple[Value, ...] = ()) -> int:
    """How many of the lowest bits are known to be zero, up to 32."""
    if isinstance(value, ConstantInt):
        bits = value.unsigned | 1 << 32
        return (bits & -bits).bit_length() - 1
    if not isinstance(value, Instruction) or len(path) >= _MAX_DEPTH:
        return 0
    operands = value.operands[1:] if value.opcode == "select" else value.operands
    if value.opcode not in _FOLLOWED or len(operands) > _MAX_BRANCHES:
        return 0
    if value in path:
        # A counter that steps by multiples stays one. Going round by any other way proves nothing.
        way = path[path.index(value) :]
        return 32 if all(isinstance(v, Instruction) and v.opcode in _KEEP_ZEROS for v in way) else 0
    zeros = [trailing_zeros(operand, (*path, value)) for operand in operands]
    if value.opcode == "and":
        return max(zeros)
    if value.opcode == "mul":
        return min(sum(zeros), 32)
    if value.opcode == "shl":
        amount = operands[1]
        return min(zeros[0] + (amount.unsigned if isinstance(amount, ConstantInt) else 0), 32)
    return min(zeros, default=0)


def known_factor(value: Value) -> int:
    product = as_product(value)
    return 1 << trailing_zeros(value) if product is None else product[1]
