"""Floating-point literals: digits, bits in hexadecimal, infinities and NaNs."""

from __future__ import annotations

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
# More than any format has, so that the last bit only tells whether anything was cut off.
_WORKING_BITS: Final = 128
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
        return _not_finite(type.kind, int(match[1] == "-"), match[2], payload)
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
        if is_exact and (not is_rounded or 0 < abs(number) < float("inf")):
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


def _not_finite(kind: str, sign: int, word: str, payload: int) -> int:
    """As in LLVM, a payload that is too long loses its high bits."""
    if kind == _PAIR and word != "inf":
        # Only the high half is kept, and splitting it off makes the NaN quiet.
        is_empty = word == "snan" and payload % (1 << 2 * _DOUBLE_PRECISION - 2) == 0
        high = 1 << _DOUBLE_PRECISION - 3 if is_empty else payload >> _DOUBLE_PRECISION
        return _not_finite("double", sign, "nan", high)
    kind = "double" if kind == _PAIR else kind
    exponent_bits, fraction_bits = floats._FORMATS[kind]
    quiet = 1 << fraction_bits - 1
    fraction = payload % quiet
    if word == "snan":
        fraction = fraction or quiet >> 1
    elif word != "inf":
        fraction |= quiet
    return floats._assembled(kind, sign, (1 << exponent_bits) - 1 << fraction_bits | fraction)


def _nearest(match: re.Match[str], type: FloatType) -> int:
    """Round digits and an exponent just once. A number must stay finite, and apart from zero."""
    significand, scale = _scaled(match)
    sign = int(match[1] == "-")
    if type.kind == _PAIR:
        return _split(type, sign, significand, scale)
    return floats._assembled(type.kind, sign, _magnitude(type, type.kind, significand, scale))


def _scaled(match: re.Match[str]) -> tuple[int, int]:
    """`(m, e)` such that `m * 2**e` rounds as the literal does."""
    if len(match[0]) > _MAX_LENGTH:
        raise IRError("this number has too many digits")
    digits, places = match[2] + match[3], len(match[3])
    reach = _MAX_EXPONENT + 4 * len(digits)
    exponent = max(-reach, min(literals.integer_value((match[4] or "0").lstrip("+")), reach))
    if match.re is _HEXADECIMAL:
        return int(digits, 16), exponent - 4 * places
    power: int = 10 ** abs(exponent - places)
    number = literals.integer_value(digits)
    if exponent >= places:
        return number * power, 0
    shift = power.bit_length() + _WORKING_BITS
    quotient, rest = divmod(number << shift, power)
    return quotient | int(rest != 0), -shift


def _magnitude(type: FloatType, kind: str, significand: int, scale: int) -> int:
    exponent_bits, fraction_bits = floats._FORMATS[kind]
    magnitude = floats._rounded(significand, scale, exponent_bits, fraction_bits)
    if magnitude >> fraction_bits >= (1 << exponent_bits) - 1:
        raise IRError(f"this number is too large for {type}")
    if significand and not magnitude:
        raise IRError(f"this number is too near zero for {type}")
    return magnitude


def _split(type: FloatType, sign: int, significand: int, scale: int) -> int:
    """The nearest double, and in the high half what is left over."""
    _magnitude(type, "double", significand, scale)
    least = max(significand.bit_length() + scale - 2 * _DOUBLE_PRECISION, _LEAST_DOUBLE_SCALE)
    unit = Fraction(2) ** least
    number = round(significand * Fraction(2) ** scale / unit)
    high = _magnitude(type, "double", number, least)
    rest = number - int(Fraction(floats.from_bits("double", high)) / unit)
    low = _magnitude(type, "double", abs(rest), least)
    low_sign = sign ^ int(rest < 0) if rest else 0
    return (low_sign << 63 | low) << 64 | sign << 63 | high
