"""Conversion between Python floats and the bits of LLVM's floating-point formats."""

from __future__ import annotations

import math
import struct
from typing import Final, NamedTuple

# Bits of exponent and of fraction. x86_fp80 also stores the leading 1, which these leave out.
_FORMATS: Final = {
    "half": (5, 10),
    "bfloat": (8, 7),
    "float": (8, 23),
    "double": (11, 52),
    "x86_fp80": (15, 63),
    "fp128": (15, 112),
}


def to_bits(kind: str, value: float) -> int:
    return convert(int.from_bytes(struct.pack("<d", value), "little"), "double", kind)


def integer_to_bits(kind: str, value: int) -> int:
    if kind == "ppc_fp128":
        high = integer_to_bits("double", value)
        rounded = from_bits("double", high)
        rest = value - int(rounded) if math.isfinite(rounded) else 0
        return integer_to_bits("double", rest) << 64 | high
    exponent_bits, fraction_bits = _FORMATS[kind]
    infinity = ((1 << exponent_bits) - 1) << fraction_bits
    magnitude = min(_rounded(abs(value), 0, exponent_bits, fraction_bits), infinity)
    return _assembled(kind, int(value < 0), magnitude)


def decimal_to_bits(kind: str, digits: int, exponent: int) -> int:
    """The number nearest to `digits * 10**exponent`, rounded once. `digits` is not negative."""
    exponent_bits, fraction_bits = _FORMATS[kind]
    power: int = 10 ** abs(exponent)
    significand, shift = digits * power, 0
    if exponent < 0:
        # With bits to spare, the last one only tells whether anything was cut off.
        shift = power.bit_length() + fraction_bits + 4
        quotient, rest = divmod(digits << shift, power)
        significand = quotient | int(rest != 0)
    infinity = ((1 << exponent_bits) - 1) << fraction_bits
    magnitude = min(_rounded(significand, -shift, exponent_bits, fraction_bits), infinity)
    return _assembled(kind, 0, magnitude)


class Parts(NamedTuple):
    """A finite number is `significand * 2**scale`. Any other has its fraction as `significand`."""

    is_negative: bool
    is_finite: bool
    significand: int
    scale: int
    #: The bit of the fraction that makes a NaN quiet.
    quiet_bit: int


def parts_of(kind: str, bits: int) -> Parts:
    """For any format but ppc_fp128, which is two doubles."""
    exponent_bits, fraction_bits = _FORMATS[kind]
    if kind == "x86_fp80":
        bits = bits >> 64 << 63 | bits & ((1 << 63) - 1)
    exponent = bits >> fraction_bits & ((1 << exponent_bits) - 1)
    fraction = bits & ((1 << fraction_bits) - 1)
    is_finite = exponent != (1 << exponent_bits) - 1
    return Parts(
        bits >> (exponent_bits + fraction_bits) != 0,
        is_finite,
        fraction | 1 << fraction_bits if exponent and is_finite else fraction,
        max(exponent, 1) - _bias(exponent_bits) - fraction_bits,
        1 << (fraction_bits - 1),
    )


def from_bits(kind: str, bits: int) -> float:
    if kind == "ppc_fp128":
        high = from_bits("double", bits & 0xFFFFFFFFFFFFFFFF)
        return high + from_bits("double", bits >> 64) if high and math.isfinite(high) else high
    return float(struct.unpack("<d", convert(bits, kind, "double").to_bytes(8, "little"))[0])


def convert(bits: int, source: str, target: str) -> int:
    """Round to the nearest, ties to even. A NaN keeps the top of its payload."""
    if target == "ppc_fp128":
        return convert(bits, source, "double")
    if source == target:
        return bits
    if source == "x86_fp80":
        bits = bits >> 64 << 63 | bits & ((1 << 63) - 1)
    from_exponent, from_fraction = _FORMATS[source]
    to_exponent, to_fraction = _FORMATS[target]
    sign = bits >> (from_exponent + from_fraction)
    exponent = bits >> from_fraction & ((1 << from_exponent) - 1)
    fraction = bits & ((1 << from_fraction) - 1)
    infinity = ((1 << to_exponent) - 1) << to_fraction
    if exponent == (1 << from_exponent) - 1:
        payload = fraction << to_fraction >> from_fraction
        magnitude = infinity | (1 << (to_fraction - 1) if fraction and not payload else payload)
    else:
        significand = fraction | 1 << from_fraction if exponent else fraction
        scale = max(exponent, 1) - _bias(from_exponent) - from_fraction
        magnitude = min(_rounded(significand, scale, to_exponent, to_fraction), infinity)
    return _assembled(target, sign, magnitude)


def _assembled(kind: str, sign: int, magnitude: int) -> int:
    exponent_bits, fraction_bits = _FORMATS[kind]
    result = sign << (exponent_bits + fraction_bits) | magnitude
    if kind == "x86_fp80":
        leading = 1 << 63 if magnitude >> 63 else 0
        return result >> 63 << 64 | leading | result & ((1 << 63) - 1)
    return result


def _bias(exponent_bits: int) -> int:
    return (1 << (exponent_bits - 1)) - 1


def _rounded(significand: int, scale: int, exponent_bits: int, fraction_bits: int) -> int:
    """The exponent and fraction fields of `significand * 2**scale`."""
    if significand == 0:
        return 0
    exponent = max(significand.bit_length() - 1 + scale + _bias(exponent_bits), 1)
    excess = exponent - _bias(exponent_bits) - fraction_bits - scale
    if excess <= 0:
        kept = significand << -excess
    else:
        kept = significand >> excess
        lost, half = significand - (kept << excess), 1 << (excess - 1)
        if lost > half or (lost == half and kept & 1):
            kept += 1
    # The leading 1, and any carry out of rounding, add into the exponent.
    return ((exponent - 1) << fraction_bits) + kept
