"""References to metadata, and the numbering of nodes."""

from __future__ import annotations

import re
from typing import Final

from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.metadata import Attachments, DIArgList, MDNode, MDString, Metadata, ValueAsMetadata
from bcio.ir.module import Module
from bcio.records.generated import debug_nodes, dwarf
from bcio.releases import Release
from bcio.support import strings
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
        self._texts: dict[Metadata, str] = {}
        self._kinds: dict[str, str] = {}
        self._has_inline_expressions = self.release.prints_expressions_inline
        self._has_old_orders = any(self._old_order(kind.old_order) for kind in debug_nodes.KINDS)

    def text(self, metadata: Metadata | None) -> str:
        if metadata is None:
            return "null"
        found = self._texts.get(metadata)
        return self._first_mention(metadata) if found is None else found

    def attachments(self, attachments: Attachments, separator: str) -> str:
        module = self.module
        if len(attachments) > 1 and module is not None:
            attachments = tuple(sorted(attachments, key=lambda pair: module._kind_rank(pair[0])))
        text = ""
        for kind, node in attachments:
            name = self._kinds.get(kind)
            if name is None:
                name = self._kinds[kind] = metadata_name(kind)
            text += f"{separator}{name} {self.text(node)}"
        return text

    def _first_mention(self, metadata: Metadata) -> str:
        if isinstance(metadata, ValueAsMetadata):
            return self.values.typed(metadata._value)
        if isinstance(metadata, MDString):
            return "!" + self.values.types.quoted(metadata.value)
        if isinstance(metadata, DIArgList):
            return "!DIArgList(" + ", ".join([self.text(a) for a in metadata.arguments]) + ")"
        if isinstance(metadata, DIExpression) and self._has_inline_expressions:
            self._texts[metadata] = expression_text(metadata._scalars, self.release)
        elif isinstance(metadata, MDNode):
            self._number(metadata)
        return self._texts[metadata]

    def _number(self, root: MDNode) -> None:
        texts, nodes = self._texts, self.nodes
        pending = [root]
        while pending:
            node = pending.pop()
            if node in texts:
                continue
            texts[node] = f"!{len(nodes)}"
            nodes.append(node)
            operands = self._leads_to(node)
            at = len(operands)
            while at:
                at -= 1
                operand = operands[at]
                if not isinstance(operand, MDNode) or operand in texts:
                    continue
                if not (self._has_inline_expressions and isinstance(operand, DIExpression)):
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
