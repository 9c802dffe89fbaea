"""Functions and their blocks as text."""

# build: optimise

from __future__ import annotations

from typing import Final

from librt.strings import StringWriter

from bcio.intrinsics.table import is_known_intrinsic
from bcio.ir.attributes import AttributeList
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.instructions import TERMINATORS
from bcio.ir.use_orders import UseOrders
from bcio.text.printer.globals import placement, symbol_words
from bcio.text.printer.instructions import InstructionPrinter, convention_text

_COMMENT_COLUMN: Final = 50
_PADDING: Final = [" " * (_COMMENT_COLUMN - length) for length in range(_COMMENT_COLUMN)]


def function_text(printer: InstructionPrinter, function: Function) -> str:
    out = StringWriter()
    write_function(printer, out, function, None)
    return out.getvalue()


def write_function(
    printer: InstructionPrinter, out: StringWriter, function: Function, directives: UseOrders | None
) -> None:
    printer.values.enter(function)
    for comment in _comments(printer, function):
        out.write(comment + "\n")
    out.write(signature(printer, function))
    if function._blocks:
        printer.metadata.write_attachments(out, function.attachments, " ")
        out.write(" {\n")
        sources = _sources(function)
        for block in function._blocks:
            write_block(printer, out, block, sources.get(block))
        out.write(directives_text(printer, directives, "  "))
        out.write("}")
    out.write("\n")


def directives_text(printer: InstructionPrinter, orders: UseOrders | None, indent: str) -> str:
    if not orders:
        return ""
    lines = ["\n; uselistorder directives\n"]
    for value, order in orders.items():
        places = ", ".join([str(place) for place in order])
        lines.append(f"{indent}uselistorder {printer.values.typed(value)}, {{ {places} }}\n")
    return "".join(lines)


def _comments(printer: InstructionPrinter, function: Function) -> list[str]:
    keywords = printer.attributes.keywords(printer.attributes_of(function).function)
    lines = ["; Function Attrs: " + keywords] if keywords else []
    may_be_unknown = function.is_intrinsic and printer.release.prints_unknown_intrinsics
    if may_be_unknown and not is_known_intrinsic(function._name, printer.release):
        lines.append("; Unknown intrinsic")
    return lines


def signature(printer: InstructionPrinter, function: Function) -> str:
    types, attributes, lists = printer.types, printer.attributes, printer.attributes_of(function)
    if function.is_declaration:
        text = "declare" + printer.metadata.attachments(function.attachments, " ")
    else:
        text = "define"
    text += symbol_words(printer, function)
    text += convention_text(function.calling_convention, printer.release)
    text += attributes.spaced(lists.result)
    text += f" {types.text(function.function_type.result)} {printer.values.text(function)}"
    text += f"({_parameters(printer, function, lists)})"
    if function.unnamed_addr:
        text += " " + function.unnamed_addr
    text += printer.code_space(function) + attributes.group(lists.function)
    parts = [text, *placement(printer, function)]
    if function.preferred_alignment:
        parts.append(f"prefalign({function.preferred_alignment})")
    if function.gc:
        parts.append("gc " + types.quoted(function.gc))
    for role in ("prefix", "prologue", "personality"):
        operand = function._operand_for(role)
        if operand is not None:
            parts.append(f"{role} {printer.values.typed(operand)}")
    return " ".join(parts)


def _parameters(printer: InstructionPrinter, function: Function, lists: AttributeList) -> str:
    parts = []
    for argument in function.arguments:
        text = printer.types.text(argument._type) + printer.attributes.spaced(
            lists.parameter(argument.index)
        )
        is_shown = argument._name != "" or printer.release.prints_argument_numbers
        parts.append(
            f"{text} {printer.values.text(argument)}" if is_shown and function._blocks else text
        )
    return ", ".join([*parts, "..."] if function.function_type.is_vararg else parts)


def _sources(function: Function) -> dict[BasicBlock, list[BasicBlock]]:
    """Each block's predecessors, in the order that a reader meets their branches."""
    sources: dict[BasicBlock, list[BasicBlock]] = {}
    for block in function._blocks:
        last = block._last
        if last is None or last._opcode not in TERMINATORS:
            continue
        for target in last._edges():
            if isinstance(target, BasicBlock):
                known = sources.get(target)
                if known is None:
                    sources[target] = [block]
                else:
                    known.append(block)
    return sources


def _in_use_order(block: BasicBlock, sources: list[BasicBlock]) -> list[BasicBlock]:
    """LLVM lists the latest use first, and then applies the file's permutation, if it fits."""
    if len(sources) == 1:
        return sources
    latest_first = sources[::-1]
    orders = None if block._parent is None else block._parent._use_orders
    order = None if orders is None else orders.get(block)
    if order is None or len(order) - len(sources) not in (0, int(block._address is not None)):
        return latest_first
    return [latest_first[at] for _, at in sorted(zip(order, range(len(sources)), strict=False))]


def write_block(
    printer: InstructionPrinter,
    out: StringWriter,
    block: BasicBlock,
    sources: list[BasicBlock] | None,
) -> None:
    function = block._parent
    if function is None or function._order.first is not block:
        label = _label(printer, block, sources is not None or block._address is not None)
        out.write("\n" if label else "")
        out.write(label)
        out.write(_PADDING[min(len(label), _COMMENT_COLUMN - 1)])
        separator = "; preds = "
        for source in [] if sources is None else _in_use_order(block, sources):
            out.write(separator)
            printer.values.write(out, source)
            separator = ", "
        out.write("; No predecessors!\n" if sources is None else "\n")
    elif block._name:
        out.write(_label(printer, block, True) + "\n")
    instruction = block._first
    while instruction is not None:
        for record in instruction._debug_records:
            out.write("    ")
            printer.write_debug_record(out, record)
            out.write("\n")
        out.write("  ")
        printer.write(out, instruction)
        out.write("\n")
        instruction = instruction._next


def _label(printer: InstructionPrinter, block: BasicBlock, is_used: bool) -> str:
    name, release = printer.values.text(block).removeprefix("%"), printer.release
    if block._name or release.prints_numbered_labels:
        return name + ":"
    if not is_used:
        return ""
    return f"; <label>:{name}:" if release.prints_colon_in_label_comment else f"; <label>:{name}"
