"""`bcio dis`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated

from bcio.cli.colours import colouring_ir, wants_colour
from bcio.cli.common import (
    USE_LIST_ORDER,
    InputFile,
    ModuleChoice,
    TextOutput,
    UseListOrder,
    new_context,
    open_entries,
    text_output,
)
from bcio.cli.options import Option, UsageError
from bcio.errors import IRError
from bcio.io.loading import Entry
from bcio.io.workers import in_turn
from bcio.ir.symbol_search import named
from bcio.support.strings import printable, quote_name
from bcio.text.printer.module import print_function, print_module


def command(
    file: InputFile,
    output: TextOutput = "-",
    function: Annotated[
        str | None,
        Option(metavar="NAME", help="Print only this function, and decode no other."),
    ] = None,
    module: ModuleChoice = None,
    use_orders: UseListOrder = False,
) -> None:
    """Print IR text, as the llvm-dis of the file's own release would."""
    name = None if function is None else function.removeprefix("@")
    if use_orders and name is not None:
        raise UsageError("it needs the whole module, so not --function", USE_LIST_ORDER)
    printed = 0
    with text_output(output) as write_plain:
        write = colouring_ir(write_plain) if wants_colour(output) else write_plain
        for entry in in_turn(open_entries(file, module)):
            printed += _print(entry, name, "\n" if printed else "", write, use_orders)
        if name is not None and not printed:
            raise IRError(f"there is no function @{quote_name(name)}").within(printable(file))


def _print(
    entry: Entry, name: str | None, gap: str, write: Callable[[str], object], use_orders: bool
) -> bool:
    """Print the module, or its functions of this name. The result says whether there were any."""
    module = entry.read(new_context())
    if name is None:
        write(gap)
        print_module(module, write, use_orders)
        return True
    functions = named(module.functions, name)
    for index, function in enumerate(functions):
        write("\n" if index else gap)
        print_function(function, module, write)
    return bool(functions)
