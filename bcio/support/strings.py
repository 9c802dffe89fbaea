"""LLVM's names and strings are arbitrary bytes; bcio holds them as `str` without losing any."""

# build: compile

from __future__ import annotations

import re
from typing import Final

from bcio.errors import IRError

_BARE_NAME: Final = re.compile(r"[-a-zA-Z._][-a-zA-Z._0-9]*")
_ESCAPES: Final = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:02X}"
    for byte in range(256)
]
_BITS_CONVERTED_AT_ONCE: Final = 2000
_ESCAPES_DOUBLING: Final = [*_ESCAPES[:92], "\\\\", *_ESCAPES[93:]]


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raise IRError(f"{text!a} holds half of a surrogate pair, which is no character") from None


def escape_bytes(data: bytes, double_backslash: bool = True) -> str:
    """`data` as it stands between the quotes of an IR string: printable ASCII only."""
    return data.decode("latin-1").translate(_ESCAPES_DOUBLING if double_backslash else _ESCAPES)


def escape(text: str, double_backslash: bool = True) -> str:
    """`text` as it stands between the quotes of an IR string; safe to show on a terminal."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return text
    return escape_bytes(encode(text), double_backslash)


def quote_name(name: str, double_backslash: bool = True) -> str:
    """A name as it follows `@` or `%`, in quotes only if it needs them."""
    return name if is_bare_name(name) else '"' + escape(name, double_backslash) + '"'


def is_bare_name(name: str) -> bool:
    return (name.isascii() and name.isidentifier()) or _BARE_NAME.fullmatch(name) is not None


def decimal(number: int) -> str:
    """`str(number)` without Python's limit on digits, which LLVM's widest integers exceed."""
    if number.bit_length() < _BITS_CONVERTED_AT_ONCE:
        return str(number)
    if number < 0:
        return "-" + decimal(-number)
    digits = number.bit_length() * 3 // 20
    high, low = divmod(number, 10**digits)
    return decimal(high) + decimal(low).rjust(digits, "0")


def printable(text: str) -> str:
    """`text` for a message: as it is, unless it holds something that a terminal would act on."""
    return text if text.isprintable() else escape(text)
