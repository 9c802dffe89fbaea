"""References to metadata, and the numbering of nodes."""

# build: optimise

from __future__ import annotations

import re
from typing import Final

from librt.strings import StringWriter

from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.marks import UNMARKED
from bcio.ir.metadata import Attachments, DIArgList, MDNode, MDString, Metadata, ValueAsMetadata
from bcio.ir.module import Module
from bcio.records.generated import debug_nodes, dwarf
from bcio.releases import Release
from bcio.support import strings
from bcio.text.printer.numbers import write_number
from bcio.text.printer.values import ValuePrinter

_NOT_IN_NAME: Final = re.compile(r"^[0-9]|[^-a-zA-Z$._0-9]")
_CONVERT: Final = dwarf.NUMBERS["DW_OP_LLVM_convert"]
_ONCE_WITH_OFFSET: Final = (dwarf.NUMBERS["DW_OP_plus"], dwarf.NUMBERS["DW_OP_minus"])
_OPERATORS: Final = dwarf.NAMES["DW_OP"]


def metadata_name(name: str) -> str:
    """A kind of attachment, or the name of named metadata, with its `!`."""
    raw = strings.encode(name).decode("latin-1")
    return "!" + (_NOT_IN_NAME.sub(lambda match: f"\\{ord(match[0]):02X}", raw) or "<empty name> ")


def expression_text(elements: tuple[int, ...], release: Release) -> str:
    """Operators by name, or all as numbers if they make no sense."""
    words: list[str] = []
    at = 0
    while at < len(elements):
        operator = elements[at]
        count = dwarf.OPERATOR_ARGUMENTS.get(operator, 0)
        if operator in _ONCE_WITH_OFFSET and not release.has_stack_expressions:
            count = 1
        if operator not in _OPERATORS or at + count >= len(elements):
            words = [str(element) for element in elements]
            break
        words.append(_OPERATORS[operator])
        words += [str(argument) for argument in elements[at + 1 : at + 1 + count]]
        if operator == _CONVERT:
            words[-1] = dwarf.NAMES["DW_ATE"].get(elements[at + 2], words[-1])
        at += 1 + count
    return "!DIExpression(" + ", ".join(words) + ")"


class MetadataPrinter:
    """Numbers each node when it is first mentioned, and after it all that it leads to."""

    def __init__(self, values: ValuePrinter, module: Module | None) -> None:
        self.values = values
        self.release = values.release
        self.module = module
        #: The numbered nodes, in order.
        self.nodes: list[MDNode] = []
        #: Whether a mention numbers the node's operands too, and whether those of a compile unit.
        self.follows_operands = True
        self.follows_units = True
        self._marks = values.types.marks
        self._expressions: dict[Metadata, str] = {}
        self._kinds: dict[str, str] = {}
        self._has_inline_expressions = self.release.prints_expressions_inline
        self._has_old_orders = any(self._old_order(kind.old_order) for kind in debug_nodes.KINDS)

    def text(self, metadata: Metadata | None) -> str:
        out = StringWriter()
        self.write(out, metadata)
        return out.getvalue()

    def write(self, out: StringWriter, metadata: Metadata | None) -> None:
        if metadata is None:
            out.write("null")
            return
        number = self._marks.get(metadata)
        if number == UNMARKED:
            self._write_unnumbered(out, metadata)
        else:
            out.write("!")
            write_number(out, number)

    def write_list(self, out: StringWriter, operands: tuple[Metadata | None, ...]) -> None:
        separator = ""
        for operand in operands:
            out.write(separator)
            self.write(out, operand)
            separator = ", "

    def attachments(self, attachments: Attachments, separator: str) -> str:
        out = StringWriter()
        self.write_attachments(out, attachments, separator)
        return out.getvalue()

    def write_attachments(self, out: StringWriter, attachments: Attachments, lead: str) -> None:
        for kind, node in self._in_order(attachments):
            name = self._kinds.get(kind)
            if name is None:
                name = self._kinds[kind] = metadata_name(kind) + " "
            out.write(lead)
            out.write(name)
            self.write(out, node)

    def _in_order(self, attachments: Attachments) -> Attachments:
        module = self.module
        if len(attachments) < 2 or module is None:
            return attachments
        ranks = [module._kind_rank(kind) for kind, _ in attachments]
        if ranks == sorted(ranks):
            return attachments
        return tuple(
            [attachments[at] for _, at in sorted(zip(ranks, range(len(ranks)), strict=True))]
        )

    def _write_unnumbered(self, out: StringWriter, metadata: Metadata) -> None:
        if isinstance(metadata, ValueAsMetadata):
            self.values.write_typed(out, metadata._value)
        elif isinstance(metadata, MDString):
            out.write("!" + self.values.types.quoted(metadata.value))
        elif isinstance(metadata, DIArgList):
            out.write("!DIArgList(")
            self.write_list(out, metadata.arguments)
            out.write(")")
        elif isinstance(metadata, DIExpression) and self._has_inline_expressions:
            if metadata not in self._expressions:
                self._expressions[metadata] = expression_text(metadata._scalars, self.release)
            out.write(self._expressions[metadata])
        else:
            assert isinstance(metadata, MDNode)
            self._number(metadata)
            self.write(out, metadata)

    def _number(self, root: MDNode) -> None:
        marks, nodes = self._marks, self.nodes
        pending = [root]
        while pending:
            node = pending.pop()
            if marks.get(node) != UNMARKED:
                continue
            marks.set(node, len(nodes))
            nodes.append(node)
            for operand in reversed(self._leads_to(node)):
                if not isinstance(operand, MDNode):
                    continue
                is_inline = self._has_inline_expressions and isinstance(operand, DIExpression)
                if not is_inline and marks.get(operand) == UNMARKED:
                    pending.append(operand)

    def _leads_to(self, node: MDNode) -> tuple[Metadata | None, ...]:
        if not self.follows_operands:
            return ()
        if (self._has_old_orders or not self.follows_units) and isinstance(node, DINode):
            if node._kind is debug_nodes.COMPILE_UNIT and not self.follows_units:
                return ()
            if self._old_order(node._kind.old_order):
                return tuple([node._operands[index] for index in node._kind.old_order[1]])
        return node._operands

    def _old_order(self, order: tuple[int, tuple[int, ...]]) -> bool:
        return self.release.version <= order[0]
