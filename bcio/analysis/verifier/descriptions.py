"""The places and the IR text in messages. Nothing here runs for a module that is well formed."""

# build: interpret

from __future__ import annotations

import re
from typing import Final

from bcio.errors import BcioError
from bcio.ir.blocks import BasicBlock
from bcio.ir.debug_info import DebugRecord
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalValue
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.support.strings import printable
from bcio.text.printer.instructions import InstructionPrinter
from bcio.text.printer.nodes import NodePrinter

_LONGEST_TEXT: Final = 240
# Their numbers would not be those of `bcio dis`, which takes printing the whole module.
_ATTACHMENTS: Final = re.compile(r"(, ![^ ]+ !\d+)+$")
_NODE_NUMBER: Final = re.compile(r"(?<=[ ({])!\d+(?=[,)}])")

Culprit = Value | Metadata | DebugRecord


class Describer:
    """Keeps one printer, so that a function's values are numbered once for all its problems."""

    def __init__(self, module: Module) -> None:
        self._printer = InstructionPrinter(module.release, module)
        self._printer.metadata.follows_operands = False

    def name(self, value: Value) -> str:
        return self._printer.values.text(value)

    def place(
        self, owner: GlobalValue | None, block: BasicBlock | None, instruction: Instruction | None
    ) -> str:
        if owner is None:
            return ""
        place = f"{_noun(owner)} {self.name(owner)}"
        if block is not None:
            place += f", block {self.name(block)}"
        location = None if instruction is None else instruction.location
        if location is not None and location.line and location.filename:
            place += f" ({printable(location.filename)}:{location.line})"
        return place

    def text(self, culprit: Culprit) -> str:
        try:
            text = self._full_text(culprit)
        except (BcioError, AssertionError, LookupError, TypeError, ValueError):
            # The printer counts on what the verifier has just found to be untrue.
            return culprit.opcode + " ..." if isinstance(culprit, Instruction) else ""
        text = _NODE_NUMBER.sub("!...", _ATTACHMENTS.sub("", " ".join(text.split())))
        return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."

    def _full_text(self, culprit: Culprit) -> str:
        printer = self._printer
        if isinstance(culprit, Instruction):
            return printer.text(culprit)
        if isinstance(culprit, Value):
            return printer.typed_list((culprit,))
        if isinstance(culprit, DebugRecord):
            return printer.debug_record(culprit)
        if isinstance(culprit, MDNode):
            return NodePrinter(printer.metadata).body(culprit)
        return printer.metadata.text(culprit)


def _noun(value: GlobalValue) -> str:
    if isinstance(value, Function):
        return "function"
    if isinstance(value, GlobalAlias):
        return "alias"
    return "ifunc" if isinstance(value, GlobalIFunc) else "global"
