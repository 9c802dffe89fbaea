"""Finding the function whose graph `bcio cfg` is asked for."""

from __future__ import annotations

from collections.abc import Callable

from bcio.errors import IRError
from bcio.io.loading import Entry
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.symbol_search import named
from bcio.support import strings


def find_definition(
    entries: list[Entry], name: str, file: str, new_context: Callable[[], Context]
) -> Function:
    """The one function of this name that has a body, among the modules of a file."""
    found = [(e, f) for e in entries for f in named(e.read(new_context()).functions, name)]
    defined = [(entry, function) for entry, function in found if not function.is_declaration]
    if len(defined) == 1:
        return defined[0][1]
    shown = "@" + strings.quote_name(name)
    if defined and defined[0][0] is defined[1][0]:
        symbols = " and ".join(["@" + strings.quote_name(each.name) for _, each in defined[:2]])
        raise IRError(f"{shown} may mean both {symbols}: pick one by its symbol")
    if defined:
        places = " and ".join([entry.place for entry, _ in defined[:2]])
        raise IRError(f"{shown} is defined in both {places}: pick one with --module")
    problem = f"{shown} is only declared" if found else f"there is no function {shown}"
    raise IRError(problem).within(strings.printable(file))
