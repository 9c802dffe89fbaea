"""A module as rows of text in which local values and metadata nodes can be told from the rest.

Their names and numbers say nothing of structure, so `comparison.py` matches them up instead.
"""

from __future__ import annotations

import re
from typing import Final

from bcio.ir.attributes import AttributeSet
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import Constant
from bcio.ir.debug_info import DINode
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.module import Module
from bcio.text.printer.attributes import AttributePrinter
from bcio.text.printer.functions import signature
from bcio.text.printer.globals import comdat_text, indirect_symbol_text, variable_text
from bcio.text.printer.instructions import InstructionPrinter
from bcio.text.printer.metadata import MetadataPrinter, metadata_name
from bcio.text.printer.nodes import NodePrinter
from bcio.text.printer.struct_order import identified_structs
from bcio.text.printer.types import TypePrinter
from bcio.text.printer.values import ValuePrinter

# The printer escapes every control character, so this one can set references apart.
_MARK: Final = "\x01"
_PARAMETER_NAME: Final = re.compile(f" {_MARK}%[^{_MARK}]*{_MARK}")


class Row:
    """One line. Rows that are alike have the same `shape`, which leaves out the `references`."""

    def __init__(self, marked: str, defines: bool = False) -> None:
        pieces = marked.split(_MARK)
        self.text = "".join(pieces)
        self.shape = _MARK.join(pieces[::2])
        #: Such as "%x" and "!7".
        self.references = pieces[1::2]
        #: Whether the first reference is to the value or block that the row itself makes.
        self.defines = defines


class _MarkedValues(ValuePrinter):
    def __init__(self, types: TypePrinter) -> None:
        super().__init__(types)
        self._block_numbers: dict[BasicBlock, int] = {}

    def enter(self, function: Function) -> None:
        super().enter(function)
        self._locals = {value: _MARK + text + _MARK for value, text in self._locals.items()}

    def _constant(self, value: Constant) -> str:
        if not isinstance(value, BlockAddress):
            return super()._constant(value)
        # It may stand outside its function, where the block's name could not be matched up.
        if value.block not in self._block_numbers:
            for number, block in enumerate(value.function.blocks):
                self._block_numbers[block] = number
        return (
            f"blockaddress({self.text(value.function)}, block {self._block_numbers[value.block]})"
        )


class _MarkedMetadata(MetadataPrinter):
    def text(self, metadata: Metadata | None) -> str:
        text = super().text(metadata)
        return _MARK + text + _MARK if isinstance(metadata, MDNode) and text[1].isdigit() else text


class _SpelledAttributes(AttributePrinter):
    def group(self, attributes: AttributeSet) -> str:
        return self.spaced(attributes)


class Outline:
    """Metadata has the numbers that it has in the module's text."""

    def __init__(self, module: Module) -> None:
        module.materialize()
        printer = self._printer = InstructionPrinter(module.release, module)
        printer.attributes = _SpelledAttributes(printer.types)
        printer.values = _MarkedValues(printer.types)
        printer.metadata = _MarkedMetadata(printer.values, module)
        self._bodies = NodePrinter(printer.metadata)
        #: The rows of each thing, under a subject such as "function @main".
        self.subjects: dict[str, list[Row]] = {"module": self._properties(module)}
        self._add_types_and_comdats(module)
        variables = self._variables(module)
        # Named metadata is numbered after the variables. It is compared before them, so that a
        # change to a compile unit is not put down to the first global that leads there.
        for name, nodes in module.named_metadata.items():
            self.subjects[f"metadata {metadata_name(name)}"] = [self._named(n) for n in nodes]
        self.subjects.update(variables)
        for function in module.functions:
            self.subjects[f"function {printer.values.text(function)}"] = self._function(function)

    def node(self, reference: str) -> MDNode:
        return self._printer.metadata.nodes[int(reference[1:])]

    def node_row(self, reference: str) -> Row:
        row = Row(self._bodies.body(self.node(reference)))
        row.text = f"{reference} = {row.text}"
        return row

    def _properties(self, module: Module) -> list[Row]:
        lines = [("target datalayout =", module.data_layout), ("target triple =", module.triple)]
        lines += [("module asm", line) for line in module.assembly.split("\n")]
        return [Row(f"{head} {self._printer.types.quoted(text)}") for head, text in lines if text]

    def _add_types_and_comdats(self, module: Module) -> None:
        types = self._printer.types
        structs = identified_structs(module)
        names = [types.text(struct) for struct in structs]
        for name, struct in zip(names, structs, strict=True):
            self.subjects[f"type {name}"] = [Row(f"{name} = type {types.body(struct)}")]
        for comdat in [each.comdat for each in [*module._variables, *module._functions]]:
            if comdat is not None:
                row = Row(comdat_text(self._printer, comdat))
                self.subjects[f"comdat ${types.name(comdat.name)}"] = [row]

    def _variables(self, module: Module) -> dict[str, list[Row]]:
        printer = self._printer
        found = {}
        for variable in module.global_variables:
            found[f"global {printer.values.text(variable)}"] = [
                Row(variable_text(printer, variable))
            ]
        for symbol in [*module.aliases, *module.ifuncs]:
            row = Row(indirect_symbol_text(printer, symbol))
            found[f"global {printer.values.text(symbol)}"] = [row]
        return found

    def _named(self, node: MDNode) -> Row:
        """Its shape tells the operands apart, so that one more flag does not displace the rest."""
        row = Row(self._printer.metadata.text(node))
        if row.references:
            body = self.node_row(row.references[0])
            row.text, row.shape = body.text, node.kind if isinstance(node, DINode) else body.shape
        return row

    def _function(self, function: Function) -> list[Row]:
        printer = self._printer
        printer.values.enter(function)
        head = signature(printer, function)
        if not function.is_declaration:
            head += printer.metadata.attachments(function.attachments, " ")
        # Releases differ in which parameters they name, so each gets a row of its own instead.
        rows = [Row(_PARAMETER_NAME.sub("", head))]
        if not function.is_declaration:
            for argument in function.arguments:
                name = printer.values.text(argument)
                rows.append(Row(f"; {name} is parameter {argument.index}", defines=True))
        for block in function.blocks:
            label = Row(printer.values.text(block) + ":", defines=True)
            label.text = label.text[1:]
            rows.append(label)
            for instruction in block.instructions:
                for record in instruction.debug_records:
                    rows.append(Row("    " + printer.debug_record(record)))
                rows.append(Row("  " + printer.text(instruction), instruction.type.kind != "void"))
        return rows
