"""Numbers written straight into the text, with no string made for each."""

# build: optimise

from __future__ import annotations

from typing import Final

from librt.strings import StringWriter

from bcio.support.strings import decimal

_GROUP: Final = 1000
_LEADING: Final = [str(number) for number in range(_GROUP)]
_FOLLOWING: Final = [text.zfill(3) for text in _LEADING]


def write_number(out: StringWriter, number: int) -> None:
    if 0 <= number < _GROUP:
        out.write(_LEADING[number])
    elif 0 < number < _GROUP * _GROUP * _GROUP:
        write_number(out, number // _GROUP)
        out.write(_FOLLOWING[number % _GROUP])
    else:
        out.write(decimal(number))
