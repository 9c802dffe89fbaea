"""A function's control-flow graph in Graphviz's DOT language."""

from __future__ import annotations

from collections.abc import Callable

from bcio.ir.functions import Function
from bcio.ir.instructions import CatchSwitch, Instruction, Switch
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
