"""`bcio extract`."""

from __future__ import annotations

from typing import Annotated

import typer

from bcio.cli.common import InputFile, ModuleChoice, new_context, read_input, text_output
from bcio.io.extraction import extract
from bcio.io.loading import chosen_entries, find_entries
from bcio.support.strings import printable


def command(
    file: InputFile,
    folder: Annotated[
        str,
        typer.Option("-o", "--output", metavar="DIR", help="The folder; it is made if need be."),
    ],
    module: ModuleChoice = None,
) -> None:
    """Write each module of a container as a bitcode file, and print their paths."""
    data, name = read_input(file)
    entries = find_entries(data, name)
    chosen = entries if module is None else chosen_entries(entries, module, name)
    paths = extract(chosen, name, folder, new_context)
    with text_output() as write:
        write("".join([printable(path) + "\n" for path in paths]))
