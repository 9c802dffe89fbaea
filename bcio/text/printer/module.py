"""A whole module, or one function of it, as text."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from librt.strings import StringWriter

from bcio.ir.assembly import AssemblyPart
from bcio.ir.collector import paused_collector
from bcio.ir.functions import Function
from bcio.ir.marks import Marks
from bcio.ir.module import Module
from bcio.ir.services import summary_of
from bcio.ir.types import StructType
from bcio.ir.use_orders import UseOrders
from bcio.releases.generated import spans
from bcio.support import strings
from bcio.text.printer.functions import directives_text, function_text, write_function
from bcio.text.printer.globals import comdat_text, indirect_symbol_text, variable_text
from bcio.text.printer.instructions import InstructionPrinter
from bcio.text.printer.metadata import metadata_name
from bcio.text.printer.nodes import NodePrinter
from bcio.text.printer.numbers import write_number
from bcio.text.printer.struct_order import identified_structs

Sink = Callable[[str], object]

_PIECE_LENGTH: Final = 1 << 16


def print_module(module: Module, write: Sink, use_list_order: bool = False) -> None:
    """Pass the text to `write` piece by piece. All of it is ASCII but the module's name."""
    module.materialize()
    with paused_collector():
        structs, directives = identified_structs(module), _directives(module, use_list_order)
    with paused_collector(), Marks() as marks:
        printer = InstructionPrinter(module.release, module, marks)
        is_last = spans.USE_ORDERS_AFTER_FUNCTIONS.has(module.release)
        write(_header(printer, module))
        _section(write, _type_definitions(printer, structs))
        objects = [*module._functions, *module._variables]
        comdats = dict.fromkeys([each.comdat for each in objects if each.comdat is not None])
        for comdat in comdats:
            write(f"\n{comdat_text(printer, comdat)}\n")
        _section(write, [variable_text(printer, each) + "\n" for each in module._variables])
        _section(write, [indirect_symbol_text(printer, each) + "\n" for each in module._aliases])
        _section(write, [indirect_symbol_text(printer, each) + "\n" for each in module._ifuncs])
        write(directives_text(printer, None if is_last else directives.get(None), ""))
        # These are numbered before anything in a function body, though they are printed after.
        named = _named_metadata(printer, module)
        for function in module._functions:
            printer.attributes.group(printer.attributes_of(function).function)
        out = StringWriter()
        for done, function in enumerate(module._functions):
            module.context.report_progress("printing", done, len(module._functions))
            out.write("\n")
            write_function(printer, out, function, directives.get(function))
            out = _passed_on(out, write)
        write(out.getvalue())
        write(directives_text(printer, directives.get(None) if is_last else None, ""))
        _section(write, printer.attributes.group_definitions())
        _section(write, named)
        _print_nodes(printer, write)
        summary = summary_of(module, is_saved=False)
        if summary is not None and module.release.prints_summaries:
            from bcio.text.printer.summary import summary_text

            write(summary_text(module, summary))


def print_function(function: Function, module: Module, write: Sink) -> None:
    """One function, with its attribute groups and its metadata, short of the compile unit's."""
    with paused_collector():
        printer = InstructionPrinter(module.release, module)
        printer.metadata.follows_units = False
        write(function_text(printer, function))
        _section(write, printer.attributes.group_definitions())
        printer.metadata.follows_operands = False
        _print_nodes(printer, write)


def _directives(module: Module, are_wanted: bool) -> dict[Function | None, UseOrders]:
    if not are_wanted:
        return {}
    from bcio.text.use_orders.translation import directives_for

    return directives_for(module)


def _section(write: Sink, lines: list[str]) -> None:
    if lines:
        write("\n" + "".join(lines))


def _header(printer: InstructionPrinter, module: Module) -> str:
    quoted = printer.types.quoted
    name = strings.printable(module.name)
    text = f"; ModuleID = '{name}'\n" if name else ""
    if module.source_filename and module.release.has_source_filename:
        text += f"source_filename = {quoted(module.source_filename)}\n"
    if module.data_layout:
        text += f"target datalayout = {quoted(module.data_layout)}\n"
    if module.triple:
        text += f"target triple = {quoted(module.triple)}\n"
    parts = [_assembly(printer, part) for part in module.assembly_parts]
    return text + "\n" + "".join(parts) if parts else text


def _assembly(printer: InstructionPrinter, part: AssemblyPart) -> str:
    quoted = printer.types.quoted
    lines = [quoted(line) for line in part.text.removesuffix("\n").split("\n")]
    settings = ", ".join([f"{name}: {quoted(value)}" for name, value in part.properties.items()])
    if not settings and not printer.release.prints_assembly_in_parts:
        return "".join([f"module asm {line}\n" for line in lines])
    head = f"module asm({settings})\n" if settings else "module asm\n"
    return head + "".join([f"    {line}\n" for line in lines])


def _type_definitions(printer: InstructionPrinter, structs: list[StructType]) -> list[str]:
    structs = [each for each in structs if not each.name] + [each for each in structs if each.name]
    # Each gets its name or number before any body mentions it.
    names = [printer.types.text(struct) for struct in structs]
    return [f"{names[at]} = type {printer.types.body(each)}\n" for at, each in enumerate(structs)]


def _named_metadata(printer: InstructionPrinter, module: Module) -> list[str]:
    lines = []
    for name, nodes in module.named_metadata.items():
        operands = ", ".join([printer.metadata.text(node) for node in nodes])
        lines.append(metadata_name(name) + " = !{" + operands + "}\n")
    return lines


def _print_nodes(printer: InstructionPrinter, write: Sink) -> None:
    nodes, bodies, out = printer.metadata.nodes, NodePrinter(printer.metadata), StringWriter()
    out.write("\n" if nodes else "")
    for number in range(len(nodes)):
        out.write("!")
        write_number(out, number)
        out.write(" = ")
        bodies.write_body(out, nodes[number])
        out.write("\n")
        out = _passed_on(out, write)
    write(out.getvalue())


def _passed_on(out: StringWriter, write: Sink) -> StringWriter:
    """The buffer to go on with: a new one, if this one was full enough to write."""
    if len(out) < _PIECE_LENGTH:
        return out
    write(out.getvalue())
    return StringWriter()
