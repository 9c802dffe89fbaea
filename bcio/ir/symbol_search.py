"""Finding globals by the names that people know them by."""

# build: interpret

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeVar

from bcio.errors import IRError
from bcio.ir.globals import GlobalValue
from bcio.support.demangling import demangle, spellings
from bcio.support.strings import printable

_Global = TypeVar("_Global", bound=GlobalValue)


def named(values: Sequence[_Global], name: str) -> list[_Global]:
    """The one with this symbol, or else all with this demangled name, which overloads share."""
    for symbol in (name, name.removeprefix("@")):
        exact = [value for value in values if value.name == symbol and symbol]
        if exact:
            return exact
    return [value for value in values if value.name and name in spellings(value.name)]


def matching(values: Sequence[_Global], pattern: str) -> list[_Global]:
    """Those in whose symbol or demangled name a regular expression finds a match."""
    try:
        search = re.compile(pattern).search
    except re.error as error:
        raise IRError(f"{printable(pattern)} is no regular expression: {error}") from None
    return [value for value in values if search(value.name) or search(demangle(value.name))]
