"""Functions and their blocks as text."""

from __future__ import annotations

from typing import Final

from bcio.intrinsics.table import is_known_intrinsic
from bcio.ir.attributes import AttributeList
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.instructions import TERMINATORS
from bcio.ir.use_orders import UseOrders
from bcio.text.printer.globals import placement, symbol_words
from bcio.text.printer.instructions import InstructionPrinter, convention_text
from bcio.text.printer.intrinsics import shown_attributes

_COMMENT_COLUMN: Final = 50


def function_text(
    printer: InstructionPrinter, function: Function, directives: UseOrders | None = None
) -> str:
    printer.values.enter(function)
    lines = _comments(printer, function)
    lines.append(signature(printer, function))
    if function._blocks:
        lines[-1] += printer.metadata.attachments(function.attachments, " ") + " {"
        sources = _sources(function)
        for block in function._blocks:
            add_block(printer, block, sources.get(block), lines)
        lines.append(directives_text(printer, directives, "  ") + "}")
    lines.append("")
    return "\n".join(lines)


def directives_text(printer: InstructionPrinter, orders: UseOrders | None, indent: str) -> str:
    if not orders:
        return ""
    lines = ["\n; uselistorder directives\n"]
    for value, order in orders.items():
        places = ", ".join([str(place) for place in order])
        lines.append(f"{indent}uselistorder {printer.values.typed(value)}, {{ {places} }}\n")
    return "".join(lines)


def _comments(printer: InstructionPrinter, function: Function) -> list[str]:
    keywords = printer.attributes.keywords(shown_attributes(function).function)
    lines = ["; Function Attrs: " + keywords] if keywords else []
    may_be_unknown = function.is_intrinsic and printer.release.prints_unknown_intrinsics
    if may_be_unknown and not is_known_intrinsic(function._name, printer.release):
        lines.append("; Unknown intrinsic")
    return lines


def signature(printer: InstructionPrinter, function: Function) -> str:
    types, attributes, lists = printer.types, printer.attributes, shown_attributes(function)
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
    latest_first = sources[::-1]
    orders = None if block._parent is None else block._parent._use_orders
    order = None if orders is None else orders.get(block)
    if order is None or len(order) - len(sources) not in (0, int(block._address is not None)):
        return latest_first
    return [latest_first[at] for _, at in sorted(zip(order, range(len(sources)), strict=False))]


def add_block(
    printer: InstructionPrinter,
    block: BasicBlock,
    sources: list[BasicBlock] | None,
    lines: list[str],
) -> None:
    function = block._parent
    is_entry = function is not None and function._blocks[0] is block
    label = _label(printer, block, sources is not None or block._address is not None)
    if not is_entry:
        if sources is None:
            comment = "; No predecessors!"
        else:
            names = [printer.values.text(source) for source in _in_use_order(block, sources)]
            comment = "; preds = " + ", ".join(names)
        if label:
            lines.append("")
        lines.append(f"{label.ljust(_COMMENT_COLUMN - 1)} {comment}")
    elif block._name:
        lines.append(label)
    instruction = block._first
    while instruction is not None:
        for record in instruction._debug_records:
            lines.append("    " + printer.debug_record(record))
        lines.append("  " + printer.text(instruction))
        instruction = instruction._next


def _label(printer: InstructionPrinter, block: BasicBlock, is_used: bool) -> str:
    name, release = printer.values.text(block).removeprefix("%"), printer.release
    if block._name or release.prints_numbered_labels:
        return name + ":"
    if not is_used:
        return ""
    return f"; <label>:{name}:" if release.prints_colon_in_label_comment else f"; <label>:{name}"
