"""Floating-point literals: digits, bits in hexadecimal, infinities and NaNs."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import Final

from bcio.errors import IRError
from bcio.ir import floats
from bcio.ir.types import FloatType
from bcio.releases.generated import spans
from bcio.text.parser import literals
from bcio.text.parser.state import Parser

_DECIMAL: Final = re.compile(r"([-+]?)([0-9]+)\.([0-9]*)(?:[eE]([-+]?[0-9]+))?")
_HEXADECIMAL: Final = re.compile(r"([-+]?)0x([0-9a-fA-F]+)\.([0-9a-fA-F]*)[pP]([-+]?[0-9]+)")
_LETTERED_BITS: Final = re.compile(r"0x([HRKLM]?)([0-9a-fA-F]+)")
_BITS: Final = re.compile(r"f0x([0-9a-fA-F]+)")
_NOT_FINITE: Final = re.compile(r"([-+])(inf|qnan|nan|snan)")
_PAYLOAD: Final = re.compile(r"0x[0-9a-fA-F]+")
_LETTERS: Final = {
    "": "double",
    "H": "half",
    "R": "bfloat",
    "K": "x86_fp80",
    "L": "fp128",
    "M": "ppc_fp128",
}
# LLVM reads a ppc_fp128 as one number with twice the precision of a double, and then splits it.
_PAIR: Final = "ppc_fp128"
_DOUBLE_PRECISION: Final = 53
_LEAST_DOUBLE_SCALE: Final = -1074
# Beyond the reach of every format, whether it is a power of two or of ten.
_MAX_EXPONENT: Final = 20_000
_MAX_LENGTH: Final = 20_000


def parse_float(p: Parser, type: FloatType) -> int:
    """The bits of the literal that comes next."""
    start, token = p.at, p.peek()
    match = _DECIMAL.fullmatch(token)
    if match is not None:
        p.at += 1
        return _decimal(p, match, type)
    match = _LETTERED_BITS.fullmatch(token)
    if match is not None:
        p.at += 1
        return _lettered_bits(match, type)
    bits = _newer_literal(p, type)
    p.prefer(spans.FLOAT_LITERALS, "such floating-point literals", start)
    return bits


def _newer_literal(p: Parser, type: FloatType) -> int:
    token = p.peek()
    match = _BITS.fullmatch(token) or _HEXADECIMAL.fullmatch(token) or _NOT_FINITE.fullmatch(token)
    if match is None:
        raise p.expected_constant(type)
    p.at += 1
    if match.re is _HEXADECIMAL:
        return _nearest(match, type)
    if match.re is _NOT_FINITE:
        payload = _payload(p) if match[2] in ("nan", "snan") else 0
        return _not_finite(type.kind, match[1] == "-", match[2], payload)
    if 4 * len(match[1]) != type.width:
        raise IRError(f"the bits of {type} take {type.width // 4} digits, not {len(match[1])}")
    return int(match[1], 16)


def _decimal(p: Parser, match: re.Match[str], type: FloatType) -> int:
    """Older releases go by way of a double, and do not round any further."""
    is_rounded = spans.FLOAT_LITERALS.has(p.release)
    if type.width <= 64:
        number = float(match[0])
        bits = floats.to_bits("double", number)
        narrow = floats.convert(bits, "double", type.kind)
        is_exact = floats.convert(narrow, type.kind, "double") == bits
        if is_exact and (not is_rounded or 0 < abs(number) < math.inf):
            return narrow
    nearest = _nearest(match, type)
    if is_rounded:
        return nearest
    p.misfit = spans.FLOAT_LITERALS
    raise _misfit(type, nearest)


def _lettered_bits(match: re.Match[str], type: FloatType) -> int:
    kind = _LETTERS[match[1]]
    bits = _bits_in_parts(kind, match[2])
    if kind == type.kind:
        return bits
    if kind != "double" or type.width > 64:
        raise _wrong_type(type)
    narrow = floats.convert(bits, kind, type.kind)
    if floats.convert(narrow, type.kind, kind) != bits:
        raise _misfit(type, narrow)
    return narrow


def _wrong_type(type: FloatType) -> IRError:
    letters = [letter for letter, each in _LETTERS.items() if each == type.kind]
    advice = f": write its bits after `0x{letters[0]}`" if letters else ""
    return IRError(f"this is not a constant of type {type}{advice}")


def _misfit(type: FloatType, nearest: int) -> IRError:
    if type.width > 64:
        return _wrong_type(type)
    double = floats.convert(nearest, type.kind, "double")
    return IRError(f"{type} cannot hold this number exactly; the nearest is 0x{double:016X}")


def _bits_in_parts(kind: str, digits: str) -> int:
    """The wide formats are written in two parts, and LLVM fills each part from the left."""
    if kind in ("fp128", _PAIR) and len(digits) <= 32:
        low, high = (digits[:16], digits[16:]) if len(digits) >= 16 else ("0", digits)
        return int(high or "0", 16) << 64 | int(low, 16)
    if kind == "x86_fp80" and len(digits) <= 20:
        return int(digits[:4], 16) << 64 | int(digits[4:] or "0", 16)
    bits = int(digits, 16)
    if len(digits) > 20 or bits >> (64 if kind == "double" else 16):
        raise IRError(f"this constant has more bits than {kind}")
    return bits


def _payload(p: Parser) -> int:
    p.expect("(")
    if _PAYLOAD.fullmatch(p.peek()) is None:
        raise p.expected("the payload of the NaN, such as `0x1`")
    payload = int(p.take(), 16)
    p.expect(")")
    return payload


def _not_finite(kind: str, is_negative: bool, word: str, payload: int) -> int:
    """As in LLVM, a payload that is too long loses its high bits."""
    if kind == _PAIR and word != "inf":
        # Only the high half is kept, and splitting it off makes the NaN quiet.
        is_empty = word == "snan" and payload % (1 << 2 * _DOUBLE_PRECISION - 2) == 0
        high = 1 << _DOUBLE_PRECISION - 3 if is_empty else payload >> _DOUBLE_PRECISION
        return _not_finite("double", is_negative, "nan", high)
    infinity = floats.to_bits(kind, -math.inf if is_negative else math.inf)
    if word == "inf":
        return infinity
    quiet = floats.parts_of(kind, infinity).quiet_bit
    payload %= quiet
    return infinity | (payload or quiet >> 1) if word == "snan" else infinity | quiet | payload


def _nearest(match: re.Match[str], type: FloatType) -> int:
    """Round digits and an exponent just once. A number must stay finite, and apart from zero."""
    digits, exponent = _as_decimal(match)
    kind = "double" if type.kind == _PAIR else type.kind
    bits = floats.decimal_to_bits(kind, digits, exponent)
    if not floats.parts_of(kind, bits).is_finite:
        raise IRError(f"this number is too large for {type}")
    if digits and not bits:
        raise IRError(f"this number is too near zero for {type}")
    sign = int(match[1] == "-")
    if type.kind != _PAIR:
        return sign << type.width - 1 | bits
    return _split(digits * Fraction(10) ** exponent * (-1 if sign else 1)) | sign << 63


def _as_decimal(match: re.Match[str]) -> tuple[int, int]:
    """The digits as one integer, and the power of ten that they are multiplied by."""
    if len(match[0]) > _MAX_LENGTH:
        raise IRError("this number has too many digits")
    digits, places = match[2] + match[3], len(match[3])
    reach = _MAX_EXPONENT + 4 * len(digits)
    exponent = max(-reach, min(literals.integer_value((match[4] or "0").lstrip("+")), reach))
    if match.re is _DECIMAL:
        return literals.integer_value(digits), exponent - places
    exponent -= 4 * places
    factor: int = (5 if exponent < 0 else 2) ** abs(exponent)
    return int(digits, 16) * factor, min(exponent, 0)


def _split(exact: Fraction) -> int:
    """The bits of the nearest double, and above them those of what is left over."""
    top = exact.numerator.bit_length() - exact.denominator.bit_length()
    top += int(abs(exact) >= Fraction(2) ** top)
    unit = Fraction(2) ** max(top - 2 * _DOUBLE_PRECISION, _LEAST_DOUBLE_SCALE)
    number = round(exact / unit) * unit
    try:
        high = float(number)
    except OverflowError:
        raise IRError(f"this number is too large for {_PAIR}") from None
    low = float(number - Fraction(high))
    return floats.to_bits("double", low) << 64 | floats.to_bits("double", high)
