"""`bcio diff`."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated

from bcio.cli.colours import colour_difference, wants_colour
from bcio.cli.common import STANDARD_STREAM, ModuleChoice, new_context, read_input, text_output
from bcio.cli.options import Argument, Exit, Option, UsageError
from bcio.inspection.differences import difference_lines
from bcio.io.loading import chosen_entries, find_entries

_DIFFERENT = 1
_HELP = 'Bitcode, a container or IR text; "-" is standard input.'


def command(
    first: Annotated[str, Argument(metavar="A", help=_HELP)],
    second: Annotated[str, Argument(metavar="B", help=_HELP)],
    brief: Annotated[bool, Option("--brief", help="Only name what differs.")] = False,
    module: ModuleChoice = None,
) -> None:
    """Compare two files function by function. The exit status is 1 if they differ."""
    if first == second == STANDARD_STREAM:
        raise UsageError("only one of the files can be standard input")
    files = [read_input(first), read_input(second)]
    held = [find_entries(data, name) for data, name in files]
    # Beside a container, a file that is only a module has nothing to pick from.
    is_plain = [len(entries) == 1 and not entries[0].name for entries in held]
    old, new = [
        chosen_entries(entries, None if plain and not all(is_plain) else module, name)
        for entries, plain, (_, name) in zip(held, is_plain, files, strict=True)
    ]
    lines = list(difference_lines(old, new, brief, new_context))
    shown = map(colour_difference, lines) if wants_colour() else lines
    # A reader who leaves early does not make the files the same.
    with suppress(Exit), text_output() as write:
        write("".join([line + "\n" for line in shown]))
    if lines:
        raise Exit(_DIFFERENT)
