"""From text to tokens.

Positions are not kept: `offset_of` finds one again when an error needs it.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Final

from bcio.text.parser import scanner
from bcio.text.parser.tokens import END, Token, Vocabulary

_IS_COMPILED: Final = not scanner.__file__.endswith(".py")
_LOOKAHEAD: Final = 4
_PIECE_SIZE: Final = 1 << 18
_BYTES_PER_NODE: Final = 16
_BYTE_ORDER_MARK: Final = b"\xef\xbb\xbf"
# Some alternative matches anywhere, so the engine never backtracks and its time stays linear. A
# comment, and the end, give no token.
_TOKEN: Final = re.compile(
    r"""[ \t\r\n]*
    (?: /\* .*? \*/
      | (   [,=()*\[\]{}<>]
          | [-+a-zA-Z0-9_.] [-+a-zA-Z0-9_.$]* :?
          | [%@#^] [-a-zA-Z0-9_.$]+
          | ! [-a-zA-Z0-9_.$\\]+
          | [%@!$]? "[^"]* "? :?
          | \$ [-a-zA-Z0-9_.$]* :?
          | /\* .*
          | [^;]
        )
      | ; [^\n\r]*
      | \Z
    )""",
    re.DOTALL | re.VERBOSE,
)


class Source:
    """A text and its tokens. As plain Python, a regular expression is the faster way to them."""

    def __init__(self, data: bytes, name: str, uses_scanner: bool = _IS_COMPILED) -> None:
        self.name = name
        self.data = data = data.removeprefix(_BYTE_ORDER_MARK)
        self.vocabulary = Vocabulary(len(data) // _BYTES_PER_NODE if uses_scanner else 0)
        self.tokens: list[Token] = []
        # For each piece of the text, its offset and the index of its first token.
        self._offsets = [0]
        self._first_tokens: list[int] = []
        scanning = scanner.Scanner(data, self.vocabulary) if uses_scanner else None
        while (start := self._offsets[-1]) < len(data):
            self._first_tokens.append(len(self.tokens))
            if scanning is None:
                self._offsets.append(self._match_piece(start))
            else:
                stop = min(start + _PIECE_SIZE, len(data))
                self._offsets.append(scanning.scan(start, stop, self.tokens))
        self.count = len(self.tokens)
        #: Whether the last token is a string or a comment that is never closed.
        self.is_cut_short = self.count > 0 and _is_open(self.tokens[-1].text)
        self.tokens += [self.vocabulary.token(END)] * _LOOKAHEAD

    def offset_of(self, index: int) -> int:
        """Where a token begins. The end is just past the last token."""
        if index >= self.count:
            last = self.count - 1
            return self.offset_of(last) + len(self.tokens[last].text) if self.count else 0
        piece = bisect_right(self._first_tokens, index) - 1
        remaining, start = index - self._first_tokens[piece], self._offsets[piece]
        for match in _TOKEN.finditer(self._text(start, self._offsets[piece + 1])):
            remaining -= int(match.start(1) >= 0)
            if remaining < 0:
                return start + match.start(1)
        return len(self.data)

    def _match_piece(self, start: int) -> int:
        """Add the tokens of some whole lines, and give the offset that follows them."""
        data, size = self.data, _PIECE_SIZE
        while True:
            end = data.find(b"\n", start + size) + 1 or len(data)
            found: list[str] = list(filter(None, _TOKEN.findall(self._text(start, end))))
            if not found or not _is_open(found[-1]) or end == len(data):
                break
            size = 2 * (end - start)
        known, vocabulary = self.vocabulary.known, self.vocabulary
        self.tokens += [known.get(text) or vocabulary.token(text) for text in found]
        return end

    def _text(self, start: int, end: int) -> str:
        return self.data[start:end].decode("latin-1")


def _is_open(token: str) -> bool:
    return token.startswith("/*") or token.count('"') == 1
