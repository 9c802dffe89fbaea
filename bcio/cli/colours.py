"""Colour for IR and for differences, where they go to a terminal."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from bcio.cli.common import STANDARD_STREAM

_BOLD = "\x1b[1m"
_PLAIN = "\x1b[0m"
#: By how a line of `bcio diff` begins.
_DIFFERENCE_COLOURS = {"  -": "\x1b[31m", "  +": "\x1b[32m"}
# The lexer takes about a second for this much, which is far more than a terminal keeps.
_MOST_COLOURED_CHARACTERS = 1 << 20


def wants_colour(output: str = STANDARD_STREAM) -> bool:
    is_refused = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
    return output == STANDARD_STREAM and sys.stdout.isatty() and not is_refused


def colouring_ir(write: Callable[[str], object]) -> Callable[[str], object]:
    """A writer that colours the IR that it passes on. It must be given whole lines."""
    from pygments import highlight
    from pygments.formatters import TerminalFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Keyword, Name, Number, String, Token

    # A word that the lexer does not know is no error here, so it has no entry.
    colours = {Token: "", Comment: "brightblack", Keyword: "blue", Keyword.Type: "cyan"}
    colours |= {Name.Variable: "yellow", Name.Label: "*yellow*", Number: "magenta", String: "green"}
    formatter = TerminalFormatter(colorscheme={kind: (c, c) for kind, c in colours.items()})
    lexer = get_lexer_by_name("llvm", stripnl=False, ensurenl=False)

    def write_coloured(text: str) -> object:
        is_short = len(text) <= _MOST_COLOURED_CHARACTERS
        return write(highlight(text, lexer, formatter) if is_short else text)

    return write_coloured


def colour_difference(text: str) -> str:
    return "\n".join(map(_colour_line, text.split("\n")))


def _colour_line(line: str) -> str:
    colour = _DIFFERENCE_COLOURS.get(line[:3]) if line.startswith(" ") else _BOLD
    return f"{colour}{line}{_PLAIN}" if colour else line
