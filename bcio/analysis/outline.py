"""A module as rows of text in which local values and metadata nodes can be told from the rest.

Their names and numbers say nothing of structure, so `comparison.py` matches them up instead.
"""

from __future__ import annotations

import re
from itertools import islice
from typing import Final

from bcio.ir.attributes import AttributeSet
from bcio.ir.debug_info import DINode
from bcio.ir.functions import Function
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.text.printer.functions import signature
from bcio.text.printer.globals import comdat_text, indirect_symbol_text, variable_text
from bcio.text.printer.instructions import InstructionPrinter
from bcio.text.printer.metadata import metadata_name
from bcio.text.printer.nodes import NodePrinter
from bcio.text.printer.slots import local_values
from bcio.text.printer.struct_order import identified_structs

# The printer escapes every control character, so this one can set references apart.
_MARK: Final = "\x01"
# Strings are matched too, so as to pass over what they hold.
_NUMBERED: Final = re.compile(r'"[^"]*"|[!#][0-9]+')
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


class Outline:
    """Metadata has the numbers that it has in the module's text."""

    def __init__(self, module: Module) -> None:
        module.materialize()
        printer = self._printer = InstructionPrinter(module.release, module)
        self._groups: list[AttributeSet] = []
        self._number_addressed_blocks(module)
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
        row = self._row(self._bodies.body(self.node(reference)))
        row.text = f"{reference} = {row.text}"
        return row

    def _row(self, text: str, defines: bool = False) -> Row:
        has_numbers = "!" in text or "#" in text
        return Row(_NUMBERED.sub(self._resolve, text) if has_numbers else text, defines)

    def _resolve(self, match: re.Match[str]) -> str:
        """Mark a node, and spell out a group of attributes."""
        token, attributes = match[0], self._printer.attributes
        if token[0] != "#":
            return _MARK + token + _MARK if token[0] == "!" else token
        number = int(token[1:])
        if number >= len(self._groups):
            self._groups += islice(attributes._groups, len(self._groups), None)
        return attributes.words(self._groups[number])

    def _number_addressed_blocks(self, module: Module) -> None:
        """An address may stand outside its function, where a block's name cannot be matched up."""
        values = self._printer.values
        for function in module.functions:
            for number, block in enumerate(function.blocks):
                if block.address is not None:
                    text = f"blockaddress({values.text(function)}, block {number})"
                    values.spell_as(block.address, text)

    def _properties(self, module: Module) -> list[Row]:
        lines = [("target datalayout =", module.data_layout), ("target triple =", module.triple)]
        quoted = self._printer.types.quoted
        for part in module.assembly_parts:
            stated = ", ".join([f"{key}: {quoted(text)}" for key, text in part.properties.items()])
            head = f"module asm({stated})" if stated else "module asm"
            lines += [(head, line) for line in part.text.split("\n")]
        return [self._row(f"{head} {quoted(text)}") for head, text in lines if text]

    def _add_types_and_comdats(self, module: Module) -> None:
        types = self._printer.types
        structs = identified_structs(module)
        names = [types.text(struct) for struct in structs]
        for name, struct in zip(names, structs, strict=True):
            self.subjects[f"type {name}"] = [self._row(f"{name} = type {types.body(struct)}")]
        for comdat in [each.comdat for each in [*module.global_variables, *module.functions]]:
            if comdat is not None:
                row = self._row(comdat_text(self._printer, comdat))
                self.subjects[f"comdat ${types.name(comdat.name)}"] = [row]

    def _variables(self, module: Module) -> dict[str, list[Row]]:
        printer = self._printer
        found = {}
        for variable in module.global_variables:
            found[f"global {printer.values.text(variable)}"] = [
                self._row(variable_text(printer, variable))
            ]
        for symbol in [*module.aliases, *module.ifuncs]:
            row = self._row(indirect_symbol_text(printer, symbol))
            found[f"global {printer.values.text(symbol)}"] = [row]
        return found

    def _named(self, node: MDNode) -> Row:
        """Its shape tells the operands apart, so that one more flag does not displace the rest."""
        row = self._row(self._printer.metadata.text(node))
        if row.references:
            body = self.node_row(row.references[0])
            row.text, row.shape = body.text, node.kind if isinstance(node, DINode) else body.shape
        return row

    def _function(self, function: Function) -> list[Row]:
        printer = self._printer
        printer.values.enter(function)
        for value in local_values(function):
            printer.values.spell_as(value, _MARK + printer.values.text(value) + _MARK)
        head = signature(printer, function)
        if not function.is_declaration:
            head += printer.metadata.attachments(function.attachments, " ")
        # Releases differ in which parameters they name, so each gets a row of its own instead.
        rows = [self._row(_PARAMETER_NAME.sub("", head))]
        if not function.is_declaration:
            for argument in function.arguments:
                name = printer.values.text(argument)
                rows.append(self._row(f"; {name} is parameter {argument.index}", defines=True))
        for block in function.blocks:
            label = self._row(printer.values.text(block) + ":", defines=True)
            label.text = label.text[1:]
            rows.append(label)
            for instruction in block.instructions:
                for record in instruction.debug_records:
                    rows.append(self._row("    " + printer.debug_record(record)))
                rows.append(
                    self._row("  " + printer.text(instruction), instruction.type.kind != "void")
                )
        return rows
