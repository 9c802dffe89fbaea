"""Floating-point constants as text: decimal where that reads back exactly, and else their bits."""

from __future__ import annotations

import math
from typing import Final

from bcio.ir import floats
from bcio.releases import Release

_WORD: Final = 0xFFFFFFFFFFFFFFFF
_HEX_DIGITS: Final = {
    "half": 4, "bfloat": 4, "float": 8, "double": 16, "x86_fp80": 20, "fp128": 32, "ppc_fp128": 32,
}  # fmt: skip
_DIGITS: Final = 6
# LLVM's estimate of the bits that six digits need.
_BITS_KEPT: Final = 20


def float_text(kind: str, bits: int, release: Release) -> str:
    if release.prints_float_literals:
        return _literal(kind, bits) or f"f0x{bits:0{_HEX_DIGITS[kind]}X}"
    if kind in ("half", "bfloat"):
        return f"0x{'H' if kind == 'half' else 'R'}{bits:04X}"
    if kind == "x86_fp80":
        return f"0xK{bits:020X}"
    if kind in ("fp128", "ppc_fp128"):
        return f"0x{'L' if kind == 'fp128' else 'M'}{bits & _WORD:016X}{bits >> 64:016X}"
    bits = floats.convert(bits, kind, "double")
    value = floats.from_bits("double", bits)
    if math.isfinite(value):
        text = f"{value:e}"
        # Where seven digits do not give the number back, six cannot.
        if value and release.prints_six_digit_floats and float(text) == value:
            parts = floats.parts_of("double", bits)
            text = ("-" if parts.is_negative else "") + _scientific(*_six_digits(parts))
        if float(text) == value:
            return text
    return f"0x{bits:X}"


def _literal(kind: str, bits: int) -> str:
    """A word or six digits, if they give these bits in this very format."""
    is_pair = kind == "ppc_fp128"
    if is_pair:
        if bits >> 64 & _WORD >> 1:
            return ""
        kind, bits = "double", bits & _WORD
    parts = floats.parts_of(kind, bits)
    # To LLVM, an x86_fp80 with an exponent but no leading 1 is a NaN.
    lacks_one = kind == "x86_fp80" and bits >> 64 & 0x7FFF != 0 and bits >> 63 & 1 == 0
    if lacks_one or not parts.is_finite:
        sign, payload = "-" if parts.is_negative else "+", parts.significand % parts.quiet_bit
        if parts.significand & parts.quiet_bit:
            return f"{sign}nan(0x{payload:X})" if payload else sign + "qnan"
        return f"{sign}snan(0x{payload:X})" if payload or lacks_one else sign + "inf"
    sign = "-" if parts.is_negative else ""
    if not parts.significand:
        return sign + "0.000000e+00"
    digits, exponent = _six_digits(parts)
    # A pair is more precise than its first half, so the digits must be nearer still.
    finest = "fp128" if is_pair else kind
    magnitude = floats.convert(bits % (1 << 4 * _HEX_DIGITS[kind] - 1), kind, finest)
    is_same = floats.decimal_to_bits(finest, digits, exponent) == magnitude
    return sign + _scientific(digits, exponent) if is_same else ""


def _six_digits(parts: floats.Parts) -> tuple[int, int]:
    """Digits, and the power of ten of the last.

    APFloat first cuts off digits by an estimate and only then rounds, so `%e` can differ.
    """
    zeros = (parts.significand & -parts.significand).bit_length() - 1
    significand, scale = parts.significand >> zeros, parts.scale + zeros
    exponent = min(scale, 0)
    significand = significand << scale if scale >= 0 else significand * 5**-scale
    excess = max(significand.bit_length() - _BITS_KEPT, 0) * 59 // 196
    digits = str(significand // 10**excess)
    cut = max(len(digits) - _DIGITS, 0)
    return int(digits[:_DIGITS]) + (digits[_DIGITS:] >= "5"), exponent + excess + cut


def _scientific(number: int, exponent: int) -> str:
    digits = str(number)
    return f"{digits[0]}.{digits[1:].ljust(_DIGITS, '0')}e{exponent + len(digits) - 1:+03d}"
