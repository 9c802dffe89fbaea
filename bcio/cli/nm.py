"""`bcio nm`."""

from __future__ import annotations

import json
from typing import Annotated

from bcio.cli import common
from bcio.cli.options import Argument, Option
from bcio.inspection.symbol_list import Symbol, symbol_json, symbol_lines, symbols_of
from bcio.io.loading import Entry, chosen_entries, find_entries
from bcio.io.symbols import warn_of_machine_code
from bcio.io.workers import in_turn
from bcio.support.strings import printable


def command(
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="Bitcode, containers or IR text.")
    ],
    output: common.TextOutput = common.STANDARD_STREAM,
    demangles: Annotated[
        bool, Option("-C", "--demangle", help="Spell C++ and Rust names as the source does.")
    ] = False,
    only_defined: Annotated[
        bool, Option("-U", "--defined-only", help="Leave out what is only declared.")
    ] = False,
    only_undefined: Annotated[
        bool, Option("-u", "--undefined-only", help="List just what is only declared.")
    ] = False,
    only_external: Annotated[
        bool, Option("-g", "--extern-only", help="Leave out local symbols.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    module: common.ModuleChoice = None,
) -> None:
    """List the symbols of each module, as llvm-nm does."""

    def is_wanted(symbol: Symbol) -> bool:
        if only_external and symbol.is_local:
            return False
        return not (only_undefined if symbol.is_defined else only_defined)

    def listing(entry: Entry) -> object:
        """Text or a JSON object. The module is let go before the next is read."""
        loaded = entry.read(common.new_context())
        if loaded.assembly:
            loaded.warn(
                "symbols that its module assembly only uses, or makes by macros, are left out"
            )
        symbols = [each for each in symbols_of(loaded) if is_wanted(each)]
        if as_json:
            rows = [symbol_json(each, demangles) for each in symbols]
            return {"module": entry.place, "symbols": rows}
        has_heading = entry.name or len(entries) > 1
        heading = f"\n{printable(entry.name) or entry.place}:\n" if has_heading else ""
        return heading + symbol_lines(loaded, symbols, demangles)

    entries: list[Entry] = []
    for data, name in map(common.read_input, files):
        entries += chosen_entries(find_entries(data, name), module, name)
        if module is None:
            warn_of_machine_code(data, name, common.new_context())
    listings = map(listing, in_turn(entries))
    with common.text_output(output) as write:
        if as_json:
            write(json.dumps(list(listings), indent=2) + "\n")
        else:
            for text in listings:
                write(str(text))
