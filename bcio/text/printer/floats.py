"""Floating-point constants as text: decimal where that reads back exactly, and else their bits."""

from __future__ import annotations

import math
from typing import Final

from bcio.ir import floats
from bcio.releases import Release

_WORD: Final = 0xFFFFFFFFFFFFFFFF
_DIGITS: Final = 6
# LLVM's estimate of the bits that six digits need.
_BITS_KEPT: Final = 20


def float_text(kind: str, bits: int, release: Release) -> str:
    if kind in ("half", "bfloat"):
        return f"0x{'H' if kind == 'half' else 'R'}{bits:04X}"
    if kind == "x86_fp80":
        return f"0xK{bits:020X}"
    if kind in ("fp128", "ppc_fp128"):
        return f"0x{'L' if kind == 'fp128' else 'M'}{bits & _WORD:016X}{bits >> 64:016X}"
    bits = floats.convert(bits, kind, "double")
    value = floats.from_bits("double", bits)
    if math.isfinite(value):
        text = _six_digits(value) if value and release.prints_six_digit_floats else f"{value:e}"
        if float(text) == value:
            return text
    return f"0x{bits:X}"


def _six_digits(value: float) -> str:
    """APFloat first cuts off digits by an estimate and only then rounds, so `%e` can differ."""
    numerator, denominator = abs(value).as_integer_ratio()
    if denominator == 1:
        significand, exponent = numerator, 0
    else:
        exponent = 1 - denominator.bit_length()
        significand = numerator * 5**-exponent
    excess = max(significand.bit_length() - _BITS_KEPT, 0) * 59 // 196
    digits = str(significand // 10**excess)
    exponent += excess + len(digits) - 1
    if len(digits) > _DIGITS:
        digits = str(int(digits[:_DIGITS]) + (digits[_DIGITS] >= "5"))
        exponent += len(digits) - _DIGITS
    fraction = digits[1:_DIGITS].ljust(_DIGITS, "0")
    return f"{'-' if value < 0 else ''}{digits[0]}.{fraction}e{exponent:+03d}"
