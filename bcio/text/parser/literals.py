"""What the text of one token means: a string, a name or an integer."""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import IRError
from bcio.ir.limits import MAX_INTEGER_WIDTH
from bcio.support import strings

_LONE_BACKSLASH: Final = re.compile(r"\\(?![0-9a-fA-F]{2})")
_ESCAPED_AT_ONCE: Final = 1 << 18
_BARE_NAME: Final = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")
_INTEGER: Final = re.compile(r"-?[0-9]+|[us]0x[0-9a-fA-F]+")
# Python refuses to convert more digits than a limit, which can be set as low as 640.
_DIGITS_CONVERTED_AT_ONCE: Final = 600
_SHORT: Final = 18


def unescaped_bytes(text: str, margin: int = 0) -> bytes:
    """The bytes of a string, less `margin` characters at each end. It may be huge."""
    pieces = []
    start, stop = margin, len(text) - margin
    while start < stop:
        end = min(start + _ESCAPED_AT_ONCE, stop)
        piece = text[start:end].replace("\\\\", "\\5C")
        cut = piece.rfind("\\", -2) if end < stop else -1
        if cut >= 0:
            # The rest of this escape is in the next piece.
            piece, end = piece[:cut], end - (len(piece) - cut)
        pieces.append(_unescaped_piece(piece))
        start = end
    return b"".join(pieces)


def _unescaped_piece(piece: str) -> bytes:
    if "\\" in piece:
        # In Python's own notation, a codec does the work.
        piece = _LONE_BACKSLASH.sub(r"\\5C", piece).replace("\\", "\\x")
        piece = piece.encode("latin-1").decode("unicode_escape")
    return piece.encode("latin-1")


def unescaped(text: str) -> str:
    return text if text.isascii() and "\\" not in text else strings.decode(unescaped_bytes(text))


def is_digits(text: str) -> bool:
    # Of the 256 characters that a token can hold, only 0 to 9 are decimal.
    return text.isdecimal()


def key_of(token: str) -> str:
    """One spelling for all the tokens that name one thing, such as `%x` and `%"x"`.

    It is the sigil and then a number, a name that needs no quotes, or a space and any other name.
    """
    sigil, rest = token[0], token[1:]
    if rest.startswith('"') and rest.endswith('"'):
        name = unescaped(rest[1:-1])
        if "\0" in name:
            raise IRError("a name cannot hold a NUL character")
        return key_for(sigil, name)
    if not rest or is_digits(rest[0]) or rest.endswith(":"):
        if not is_digits(rest) or len(rest) > _SHORT:
            raise IRError("this is neither a name nor a number that a value can have")
        return sigil + str(int(rest))
    return token


def key_for(sigil: str, name: str) -> str:
    return sigil + name if _BARE_NAME.fullmatch(name) is not None else f"{sigil} {name}"


def name_in(key: str) -> str:
    """The name, which is empty if the key is a number."""
    if key[1] == " ":
        return key[2:]
    return "" if is_digits(key[1]) else key[1:]


def spelled(key: str) -> str:
    """A key as the text would have it."""
    return key[0] + strings.quote_name(key[2:]) if key[1] == " " else key


def is_integer(token: str) -> bool:
    return is_digits(token) or _INTEGER.fullmatch(token) is not None


def integer_value(token: str, width: int = MAX_INTEGER_WIDTH) -> int:
    """The value of a token that `is_integer`. One far wider than `width` bits is not converted."""
    if len(token) > width // 3 + _DIGITS_CONVERTED_AT_ONCE:
        raise IRError("this integer is too large")
    if token[0] == "u":
        return int(token[3:], 16)
    if token[0] == "s":
        # As in LLVM, the highest bit that is set is the sign.
        bits = int(token[3:], 16)
        return bits - (1 << bits.bit_length()) if bits else 0
    if len(token) <= _DIGITS_CONVERTED_AT_ONCE:
        return int(token)
    return -_long_decimal(token[1:]) if token[0] == "-" else _long_decimal(token)


def _long_decimal(digits: str) -> int:
    if len(digits) <= _DIGITS_CONVERTED_AT_ONCE:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return _long_decimal(digits[:-half]) * scale + _long_decimal(digits[-half:])
