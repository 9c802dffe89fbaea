"""Integers too wide for the runtime's helpers, on which older code generators stop."""

from __future__ import annotations

from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.operand_rules import scalar_width
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.loops import insert_loop

_WIDEST_WITH_HELPERS: Final = 128


def check_float_conversion(conversion: Conversion, cast: Instruction) -> None:
    type = cast.type if cast.opcode.startswith("fpto") else cast.operands[0].type
    if scalar_width(type) > _WIDEST_WITH_HELPERS and conversion.loses(spans.COMPILES_WIDE_INTEGERS):
        conversion.require(spans.COMPILES_WIDE_INTEGERS, f"code for `{cast.opcode}` with `{type}`")


def convert_division(conversion: Conversion, division: Instruction) -> None:
    is_wide = scalar_width(division.type) > _WIDEST_WITH_HELPERS
    if not is_wide or not conversion.loses(spans.COMPILES_WIDE_INTEGERS):
        return
    dividend, divisor = division.operands
    if isinstance(divisor, ConstantInt) and divisor.unsigned.bit_count() == 1:
        return
    is_quotient, is_signed = division.opcode.endswith("div"), division.opcode.startswith("s")
    e, sign = Builder(division), None
    if is_signed:
        first, second = [e.ashr(each, scalar_width(each.type) - 1) for each in division.operands]
        sign = e.xor(first, second) if is_quotient else first
        dividend, divisor = _negated_if(e, dividend, first), _negated_if(e, divisor, second)
    quotient, remainder = _divide(division, dividend, divisor)
    result = quotient if is_quotient else remainder
    division.replace_with(result if sign is None else _negated_if(Builder(division), result, sign))


def _negated_if(e: Builder, value: Value, sign: Value) -> Value:
    """`sign` has all its bits set, or none."""
    return e.sub(e.xor(value, sign), sign)


def _divide(position: Instruction, dividend: Value, divisor: Value) -> tuple[Value, Value]:
    """Long division. Each turn moves a bit of the dividend out, and one of the quotient in."""
    type, width = dividend.type, scalar_width(dividend.type)
    enter, repeat = insert_loop(position)
    head, loop = enter.block, repeat.block
    assert head is not None and loop is not None
    e = Builder(repeat)
    starts = e.context.i32(width), dividend, type(0)
    left, bits, rest = phis = [e.insert(Phi(each.type, (each,), (head,))) for each in starts]
    doubled = e.or_(e.shl(rest, 1), e.lshr(bits, width - 1))
    # The bit that doubling pushed out counts too.
    fits = e.or_(e.icmp("slt", rest, 0), e.icmp("uge", doubled, divisor))
    remainder = e.select(fits, e.sub(doubled, divisor), doubled)
    quotient, fewer = e.or_(e.shl(bits, 1), e.zext(fits, type)), e.sub(left, 1)
    for phi, value in zip(phis, (fewer, quotient, remainder), strict=True):
        phi.add_incoming(value, loop)
    repeat.set_operand(0, e.icmp("eq", fewer, 0))
    return quotient, remainder
