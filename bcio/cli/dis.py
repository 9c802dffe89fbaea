"""`bcio dis`."""

from __future__ import annotations

from typing import Annotated

import typer

from bcio.cli.common import (
    InputFile,
    ModuleChoice,
    TextOutput,
    new_context,
    open_entries,
    text_output,
)
from bcio.errors import IRError
from bcio.support.strings import printable, quote_name
from bcio.text.printer.module import print_function, print_module


def command(
    file: InputFile,
    output: TextOutput = "-",
    function: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Print only this function, and decode no other."),
    ] = None,
    module: ModuleChoice = None,
) -> None:
    """Print IR text, as the llvm-dis of the file's own release would."""
    printed = 0
    with text_output(output) as write:
        for entry in open_entries(file, module):
            loaded = entry.read(new_context())
            found = None if function is None else loaded.get_function(function.removeprefix("@"))
            if function is not None and found is None:
                continue
            if printed:
                write("\n")
            if found is None:
                print_module(loaded, write)
            else:
                print_function(found, loaded, write)
            printed += 1
        if function is not None and not printed:
            name = quote_name(function.removeprefix("@"))
            raise IRError(f"there is no function @{name}").within(printable(file))
