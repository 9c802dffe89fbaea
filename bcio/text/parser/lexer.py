"""From text to tokens.

A token is nothing but its own text, so that the regular-expression engine does all the work. It
keeps its sigil, its quotes and, if it is a label or the name of a field, its colon. Positions are
not kept: `offset_of` finds one again when an error needs it.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Final

#: Follows the last token, as often as the parser may look ahead.
END: Final = "\n"

_LOOKAHEAD: Final = 4
_PIECE_SIZE: Final = 1 << 18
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
    """A text and its tokens. Each character of `text` stands for one byte."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self.text = data.removeprefix(_BYTE_ORDER_MARK).decode("latin-1")
        self.tokens: list[str] = []
        #: Whether the last token is a string or a comment that is never closed.
        self.is_cut_short = False
        # For each piece of the text, its offset and the index of its first token.
        self._offsets: list[int] = []
        self._first_tokens: list[int] = []
        # Not `sys.intern`, which in Python 3.12 keeps its strings for ever.
        distinct: dict[str, str] = {}
        start = 0
        while start < len(self.text):
            start = self._add_piece(start, distinct)
        self.count = len(self.tokens)
        self.tokens += [END] * _LOOKAHEAD

    def offset_of(self, index: int) -> int:
        """Where a token begins. The end is just past the last token."""
        if index >= self.count:
            last = self.count - 1
            return self.offset_of(last) + len(self.tokens[last]) if self.count else 0
        piece = bisect_right(self._first_tokens, index) - 1
        remaining = index - self._first_tokens[piece]
        for match in _TOKEN.finditer(self.text, self._offsets[piece]):
            remaining -= int(match[1] is not None)
            if remaining < 0:
                return match.start(1)
        return len(self.text)

    def _add_piece(self, start: int, distinct: dict[str, str]) -> int:
        """Equal tokens become one object, piece by piece, or they would fill the memory."""
        text, size = self.text, _PIECE_SIZE
        while True:
            end = text.find("\n", start + size) + 1 or len(text)
            found: list[str] = list(filter(None, _TOKEN.findall(text, start, end)))
            self.is_cut_short = len(found) > 0 and _is_open(found[-1])
            if not self.is_cut_short or end == len(text):
                break
            size = 2 * (end - start)
        self._offsets.append(start)
        self._first_tokens.append(len(self.tokens))
        self.tokens.extend(map(distinct.setdefault, found, found))
        return end


def _is_open(token: str) -> bool:
    return token.startswith("/*") or token.count('"') == 1
