"""Messages that show their place in the text."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.errors import ParseError
from bcio.support import strings
from bcio.text.parser.lexer import Source
from bcio.text.parser.tokens import END

# How much of a long line is shown on each side of the caret, and how much of a long token.
_CONTEXT: Final = 100
_TOKEN_SHOWN: Final = 60
_MESSAGE_SHOWN: Final = 600


def error_at(source: Source, index: int, problem: str) -> ParseError:
    """An error at a token: the file, line and column, then the line itself and a caret."""
    data, offset = source.data, source.offset_of(index)
    start, end = data.rfind(b"\n", 0, offset) + 1, data.find(b"\n", offset)
    head = strings.decode(data[start:offset])
    tail = strings.decode(data[offset : len(data) if end < 0 else end]).rstrip("\r")
    line, column = data.count(b"\n", 0, offset) + 1, len(head) + 1
    before = _visible("..." + head[-_CONTEXT:] if len(head) > _CONTEXT else head)
    after = _visible(_shortened(tail, _CONTEXT))
    problem = _visible(_shortened(problem, _MESSAGE_SHOWN))
    place = f"{strings.printable(source.name) or '<text>'}:{line}:{column}"
    error = ParseError(f"{place}: {problem}\n{before}{after}\n{' ' * len(before)}^")
    error.line, error.column = line, column
    return error


def shown(token: str) -> str:
    """A token, for a message."""
    if token == END:
        return "the end of the text"
    return f"`{_visible(_shortened(_decoded(token), _TOKEN_SHOWN))}`"


def _decoded(text: str) -> str:
    return strings.decode(text.encode("latin-1"))


def _shortened(text: str, length: int) -> str:
    return text[:length] + "..." if len(text) > length else text


def _visible(text: str) -> str:
    """Nothing that a terminal would act on. A tab becomes a space, so that the caret lines up."""
    return "".join([strings.printable(each) for each in text.replace("\t", " ")])
