"""`bcio callgraph`."""

from __future__ import annotations

import json
from typing import Annotated

from bcio.analysis.call_graph import CallGraph
from bcio.cli import common
from bcio.cli.options import Option
from bcio.errors import IRError
from bcio.inspection.calls import graph_json, write_dot
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.ir.symbol_search import named
from bcio.support.strings import printable


def command(
    file: common.InputFile,
    output: common.TextOutput = common.STANDARD_STREAM,
    roots: Annotated[
        list[str] | None,
        Option("--function", metavar="NAME", help="Show only what this one leads to."),
    ] = None,
    demangles: Annotated[
        bool, Option("-C", "--demangle", help="Spell C++ and Rust names as the source does.")
    ] = False,
    shows_intrinsics: Annotated[
        bool, Option("--intrinsics", help="Show calls to intrinsics too.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    module: common.ModuleChoice = None,
) -> None:
    """Print which functions call which, as Graphviz DOT or JSON."""
    loaded = common.open_entry(file, module).read(common.new_context())
    starts = [function for name in roots or [] for function in _functions(loaded, name)]
    graph = CallGraph(loaded)
    reached = graph.reachable_from(*starts) if starts else graph.functions
    shown = [function for function in reached if shows_intrinsics or not function.is_intrinsic]
    with common.text_output(output) as write:
        if as_json:
            write(json.dumps(graph_json(graph, shown, demangles), indent=2) + "\n")
        else:
            write_dot(graph, shown, demangles, write)


def _functions(module: Module, name: str) -> list[Function]:
    found = named(module.functions, name)
    if not found:
        raise IRError(f"there is no function {printable(name)}").within(module.origin.place)
    return found
