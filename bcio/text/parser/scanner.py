"""The tokens of the lexer's pattern, found byte by byte. Compiled, that is far faster."""

# build: optimise

from __future__ import annotations

from string import ascii_letters, digits
from typing import Final, final

from mypy_extensions import i64

from bcio.text.parser.tokens import END, QUOTE, Token, Vocabulary

# What the first byte of a token allows to follow, and what a later byte may be part of.
_WORD: Final = 1
_NAME: Final = 2
_METADATA_NAME: Final = 4
_COLON: Final = 8
_STRING: Final = 16
_SPACE: Final = 32
_OTHER: Final = 64
_RUNS: Final = _WORD | _NAME | _METADATA_NAME
_PLAIN: Final = ascii_letters + digits + "-_."

_LINE_FEED: Final = 10
_RETURN: Final = 13
_STAR: Final = 42
_SLASH: Final = 47
_COLON_BYTE: Final = 58
_SEMICOLON: Final = 59
#: So many bytes of a token are in its `tail`.
_TAIL_SIZE: Final = 7
_SHORTER_TAIL: Final = (1 << 8 * (_TAIL_SIZE - 1)) - 1
_MOST_RECENT: Final = 1 << 19


def _table(rows: dict[str, int]) -> bytes:
    table = bytearray(256)
    for characters, bits in rows.items():
        for character in characters:
            table[ord(character)] |= bits
    return bytes(table)


_FIRST: Final = _table(
    {
        _PLAIN + "+": _WORD | _COLON,
        "%@#^$": _NAME,
        "!": _METADATA_NAME,
        "$": _COLON,
        "%@!$": _STRING,
        " \t\r\n": _SPACE,
        '";/': _OTHER,
    }
)
_LATER: Final = _table({_PLAIN + "$": _RUNS, "+": _WORD, "\\": _METADATA_NAME})


@final
class Scanner:
    def __init__(self, data: bytes, vocabulary: Vocabulary) -> None:
        self.data = data
        self.vocabulary = vocabulary
        #: The latest token with each hash. One that is found here needs no string made for it.
        self.recent = [Token(END, 0)] * min(1 << (len(data) >> 5).bit_length(), _MOST_RECENT)

    def scan(self, at: i64, stop: i64, tokens: list[Token]) -> i64:
        """Add the tokens that begin before `stop`, and give the offset that follows them."""
        data, recent, firsts, laters = self.data, self.recent, _FIRST, _LATER
        size: i64 = len(data)
        mask: i64 = len(recent) - 1
        while at < stop:
            start = at
            byte: i64 = data[at]
            allowed: i64 = firsts[byte]
            at += 1
            if allowed == _SPACE:
                continue
            if allowed == _OTHER or (allowed & _STRING and at < size and data[at] == QUOTE):
                at = self._scan_other(start, tokens)
                continue
            # With ten as the factor, numbered names take one slot after another.
            slot = tail = byte
            while allowed and at < size:
                byte = data[at]
                later: i64 = laters[byte]
                if not later & allowed:
                    if byte != _COLON_BYTE or not allowed & _COLON:
                        break
                    allowed = 0
                slot = (slot * 10 + byte) & mask
                tail = (tail & _SHORTER_TAIL) << 8 | byte
                at += 1
            token = recent[slot & mask]
            if token.tail != tail or (at - start >= _TAIL_SIZE and self._differs(token, start, at)):
                token = recent[slot & mask] = self._token(start, at)
                token.tail = tail
            tokens.append(token)
        return at

    def _differs(self, token: Token, start: i64, end: i64) -> bool:
        """Whether the token is other than those bytes, given that the tails are equal."""
        text, data = token.text, self.data
        if len(text) != end - start:
            return True
        for at in range(start, end - _TAIL_SIZE):  # noqa: SIM110 (`any` is slower when compiled)
            if ord(text[at - start]) != data[at]:
                return True
        return False

    def _scan_other(self, start: i64, tokens: list[Token]) -> i64:
        """A comment, a slash, or a string with or without a sigil."""
        data = self.data
        size: i64 = len(data)
        end = start + 1
        if data[start] == _SEMICOLON:
            while end < size and data[end] != _LINE_FEED and data[end] != _RETURN:
                end += 1
            return end
        if data[start] == QUOTE or (end < size and data[end] == QUOTE and data[start] != _SLASH):
            end += i64(data[start] != QUOTE)
            while end < size and data[end] != QUOTE:
                end += 1
            end += i64(end < size)
            end += i64(end < size and data[end] == _COLON_BYTE)
        elif end < size and data[end] == _STAR:
            closer: i64 = data.find(b"*/", end + 1)
            if closer >= 0:
                return closer + 2
            end = size
        tokens.append(self._token(start, end))
        return end

    def _token(self, start: i64, end: i64) -> Token:
        return self.vocabulary.token(self.data[start:end].decode("latin-1"))
