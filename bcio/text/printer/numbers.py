"""Numbers written straight into the text, with no string made for each."""

# build: optimise

from __future__ import annotations

from typing import Final

from librt.strings import StringWriter
from mypy_extensions import i32, i64

from bcio.support.strings import decimal

_ZERO: Final = 48
_LARGE: Final = 1 << 31


def write_number(out: StringWriter, number: int) -> None:
    if 0 <= number < _LARGE:
        _write_digits(out, i64(number))
    else:
        out.write(decimal(number))


def _write_digits(out: StringWriter, number: i64) -> None:
    if number >= 10:
        _write_digits(out, number // 10)
    out.append(i32(_ZERO + number % 10))
