"""A call graph as Graphviz DOT, or as JSON."""

from __future__ import annotations

from collections.abc import Callable

from bcio.analysis.call_graph import CallGraph
from bcio.io.dot import dot_string
from bcio.ir.functions import Function
from bcio.support.demangling import demangle
from bcio.support.strings import printable


def write_dot(
    graph: CallGraph, shown: list[Function], demangles: bool, write: Callable[[str], object]
) -> None:
    """Declarations are dashed, and so are the edges to the one node for all unknown callees."""
    numbers = {function: number for number, function in enumerate(shown)}
    write('digraph "calls" {\n  rankdir=LR;\n  node [shape=box, fontname="monospace"];\n')
    for function, number in numbers.items():
        name = printable(demangle(function.name) if demangles else function.name) or "(unnamed)"
        style = ", style=dashed" if function.is_declaration else ""
        write(f"  f{number} [label={dot_string(name)}{style}];\n")
    if any(graph.indirect_calls(function) for function in shown):
        write('  indirect [label="(indirect)", shape=ellipse, style=dashed];\n')
    for function, number in numbers.items():
        for callee in graph.callees(function):
            if callee in numbers:
                write(f"  f{number} -> f{numbers[callee]};\n")
        if graph.indirect_calls(function):
            write(f"  f{number} -> indirect [style=dashed];\n")
    write("}\n")


def graph_json(graph: CallGraph, shown: list[Function], demangles: bool) -> dict[str, object]:
    """Functions refer to each other by their places in the list, since some have no name."""
    numbers = {function: number for number, function in enumerate(shown)}
    functions = [
        {
            "name": function.name,
            **({"demangled": demangle(function.name)} if demangles else {}),
            "defined": not function.is_declaration,
            "callees": [numbers[each] for each in graph.callees(function) if each in numbers],
            "indirect_calls": len(graph.indirect_calls(function)),
        }
        for function in shown
    ]
    cycles = [
        [numbers[each] for each in group]
        for group in graph.components()
        if group[0] in numbers and graph.is_recursive(group[0])
    ]
    return {"functions": functions, "cycles": cycles}
