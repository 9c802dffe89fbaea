"""Finding the function whose graph `bcio cfg` is asked for."""

from __future__ import annotations

from collections.abc import Callable

from bcio.errors import IRError
from bcio.io.loading import Entry
from bcio.io.workers import in_turn
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.symbol_search import named
from bcio.support import strings


def find_definition(
    entries: list[Entry], name: str, file: str, new_context: Callable[[], Context]
) -> Function:
    """The one function of this name that has a body, among the modules of a file."""
    is_mentioned = False
    defined: list[tuple[Entry, Function]] = []
    for entry in in_turn(entries):
        found = named(entry.read(new_context()).functions, name)
        is_mentioned = is_mentioned or bool(found)
        defined += [(entry, function) for function in found if not function.is_declaration]
        # It would keep its module alive.
        del found
        if len(defined) > 1:
            break
    if len(defined) == 1:
        return defined[0][1]
    shown = "@" + strings.quote_name(name)
    if defined and defined[0][0] is defined[1][0]:
        symbols = " and ".join(["@" + strings.quote_name(each.name) for _, each in defined[:2]])
        raise IRError(f"{shown} may mean both {symbols}: pick one by its symbol")
    if defined:
        places = " and ".join([entry.place for entry, _ in defined[:2]])
        raise IRError(f"{shown} is defined in both {places}: pick one with --module")
    problem = f"{shown} is only declared" if is_mentioned else f"there is no function {shown}"
    raise IRError(problem).within(strings.printable(file))
