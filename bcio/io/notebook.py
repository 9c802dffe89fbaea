"""IR as highlighted HTML, for Jupyter."""

from __future__ import annotations

from typing import Final

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import Token

from bcio.support import strings

# A notebook saves its output, and a browser is slow with much more.
_MAX_LINES: Final = 1000
_MAX_LINE_LENGTH: Final = 1000


def highlighted_html(text: str) -> str:
    lines = strings.encode(text).decode(errors="replace").splitlines()
    shown = [
        line if len(line) <= _MAX_LINE_LENGTH else line[:_MAX_LINE_LENGTH] + "..."
        for line in lines[:_MAX_LINES]
    ]
    if len(lines) > _MAX_LINES:
        shown.append(f"; {len(lines) - _MAX_LINES} more lines: print() shows them all")
    tokens = get_lexer_by_name("llvm").get_tokens("\n".join(shown))
    # A word that the lexer does not know is no error here.
    known = [(Token.Text if kind is Token.Error else kind, word) for kind, word in tokens]
    formatter = HtmlFormatter(noclasses=True, style="friendly", cssstyles="color: black")
    return str(pygments.format(known, formatter))
