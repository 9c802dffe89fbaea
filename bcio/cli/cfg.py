"""`bcio cfg`."""

from __future__ import annotations

from typing import Annotated

from bcio.cli.common import (
    InputFile,
    ModuleChoice,
    TextOutput,
    new_context,
    open_entries,
    text_output,
)
from bcio.cli.options import Option
from bcio.inspection.graph import find_definition
from bcio.io.dot import write_graph


def command(
    file: InputFile,
    function: Annotated[str, Option(metavar="NAME", help="The function to draw.")],
    output: TextOutput = "-",
    brief: Annotated[
        bool, Option("--brief", help="Show the names of the blocks, and not their code.")
    ] = False,
    module: ModuleChoice = None,
) -> None:
    """Print a function's control-flow graph as Graphviz DOT."""
    entries = open_entries(file, module)
    found = find_definition(entries, function.removeprefix("@"), file, new_context)
    with text_output(output) as write:
        write_graph(found, not brief, write)
