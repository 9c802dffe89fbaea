"""`str` and `repr` of single things in the IR. Metadata is numbered afresh for each."""

# build: interpret

from __future__ import annotations

from typing import Final

from librt.strings import StringWriter

from bcio.ir.attributes import Attribute, AttributeSet
from bcio.ir.blocks import BasicBlock
from bcio.ir.debug_info import DebugRecord
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue, GlobalVariable
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.module import Module
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.releases import DEFAULT
from bcio.support import strings
from bcio.text.printer.functions import function_text, write_block
from bcio.text.printer.globals import indirect_symbol_text, variable_text
from bcio.text.printer.instructions import InstructionPrinter
from bcio.text.printer.module import print_module
from bcio.text.printer.nodes import NodePrinter

_BRIEF_LENGTH: Final = 120


def text_of(entity: object) -> str:
    if isinstance(entity, Module):
        pieces: list[str] = []
        print_module(entity, pieces.append)
        return "".join(pieces)
    printer = _printer_for(entity)
    if isinstance(entity, Value):
        return _value_text(printer, entity)
    if isinstance(entity, Type):
        return printer.types.text(entity)
    if isinstance(entity, Attribute):
        return printer.attributes.text(entity)
    if isinstance(entity, AttributeSet):
        return printer.attributes.words(entity)
    if isinstance(entity, DebugRecord):
        return printer.debug_record(entity)
    if isinstance(entity, MDNode):
        return NodePrinter(printer.metadata).body(entity)
    assert isinstance(entity, Metadata)
    return printer.metadata.text(entity)


def brief_text_of(entity: object) -> str:
    """One short line, for which nothing is decoded."""
    if isinstance(entity, GlobalValue):
        return "@" + strings.quote_name(entity.name) if entity.name else "with no name"
    if isinstance(entity, BasicBlock):
        return _printer_for(entity).values.text(entity)
    text = " ".join(text_of(entity).split())
    return text if len(text) <= _BRIEF_LENGTH else text[: _BRIEF_LENGTH - 3] + "..."


def _printer_for(entity: object) -> InstructionPrinter:
    module = entity._module() if isinstance(entity, Value) else None
    printer = InstructionPrinter(DEFAULT if module is None else module.release, module)
    printer.metadata.follows_operands = False
    return printer


def _value_text(printer: InstructionPrinter, value: Value) -> str:
    if isinstance(value, Instruction):
        return printer.text(value)
    if isinstance(value, Function):
        return function_text(printer, value)
    if isinstance(value, GlobalVariable):
        return variable_text(printer, value)
    if isinstance(value, GlobalValue):
        return indirect_symbol_text(printer, value)
    if isinstance(value, BasicBlock):
        out = StringWriter()
        write_block(printer, out, value, value.predecessors or None)
        return out.getvalue().lstrip("\n") or "\n"
    return printer.typed_list((value,))
