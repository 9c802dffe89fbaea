"""A function's control-flow graph in Graphviz's DOT language."""

from __future__ import annotations

from collections.abc import Callable

from bcio.errors import IRError
from bcio.io.loading import Entry
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.instructions import CatchSwitch, Instruction, Switch
from bcio.ir.symbol_search import named
from bcio.support import strings
from bcio.text.printer.instructions import InstructionPrinter

# In a DOT string a backslash begins an escape, and in a label an ampersand begins an entity.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\l"})
#: What the first edges of a terminator are called, and what the rest are.
_EDGE_NAMES = {
    "invoke": (["normal", "unwind"], ""),
    "callbr": (["default"], "indirect"),
    "cleanupret": (["unwind"], ""),
}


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


def write_graph(function: Function, shows_code: bool, write: Callable[[str], object]) -> None:
    name, module = "@" + strings.quote_name(function.name), function.module
    assert module is not None
    printer = InstructionPrinter(module.release, module)
    printer.metadata.follows_operands = False
    printer.values.enter(function)
    numbers = {block: number for number, block in enumerate(function.blocks)}
    write(f"digraph {dot_string(name)} {{\n  label={dot_string(name)};\n  labelloc=t;\n")
    write('  node [shape=box, fontname="monospace"];\n')
    for block, number in numbers.items():
        label = printer.values.text(block).removeprefix("%")
        if shows_code:
            label += ":\n" + "".join([f"  {printer.text(each)}\n" for each in block.instructions])
        write(f"  b{number} [label={dot_string(label)}];\n")
    for block, number in numbers.items():
        last = block.terminator
        if last is None:
            continue
        for successor, edge in zip(last.successors, _edge_names(printer, last), strict=True):
            style = ", style=dashed" if edge == "unwind" else ""
            attributes = f" [label={dot_string(edge)}{style}]" if edge else ""
            write(f"  b{number} -> b{numbers[successor]}{attributes};\n")
    write("}\n")


def _edge_names(printer: InstructionPrinter, terminator: Instruction) -> list[str]:
    count = len(terminator.successors)
    if isinstance(terminator, Switch):
        return ["default", *[printer.values.text(value) for value, _ in terminator.cases]]
    if isinstance(terminator, CatchSwitch):
        return ([""] * len(terminator.handlers) + ["unwind"])[:count]
    if terminator.opcode == "br" and count == 2:
        return ["true", "false"]
    first, rest = _EDGE_NAMES.get(terminator.opcode, ([], ""))
    return (first + [rest] * count)[:count]


def dot_string(text: str) -> str:
    return '"' + text.translate(_ESCAPES) + '"'
