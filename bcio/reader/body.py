"""What the records of one function body refer to: its values, and its blocks."""

# build: optimise

from __future__ import annotations

from bcio.errors import FormatError
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import OperandBundle
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MetadataAsValue
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.reader.state import ModuleState, Placeholder
from bcio.records.runtime import Numbering, too_short


class Body:
    def __init__(self, state: ModuleState, function: Function) -> None:
        self.state = state
        self.function = function
        self.context = state.context
        self.values = state.values
        self.ids = Numbering(len(state.values), state.has_relative_ids)
        self.blocks: list[BasicBlock] = []
        #: The operand bundles of the call that comes next.
        self.bundles: list[OperandBundle] = []
        #: Whether the instruction being read has an operand that is not defined yet.
        self.used_placeholder = False
        #: An instruction that has no record of its own, and goes before the one being read.
        self.prelude: Instruction | None = None
        #: Where `next_typed` stopped.
        self.at = 0

    def value(self, value_id: int, type: Type) -> Value:
        """An operand whose type the instruction implies."""
        if type is self.context.metadata:
            return MetadataAsValue(self.context, self.state.any_metadata(value_id))
        if value_id >= len(self.values):
            self.used_placeholder = True
            return Placeholder(type, value_id)
        value = self.values[value_id]
        if value._type is not type:
            raise FormatError(f"value {value_id} has type {value._type}, where {type} is needed")
        return value

    def typed(self, value_id: int, type_id: int) -> Value:
        """An operand that comes with its type if it is not defined yet."""
        if value_id < len(self.values):
            return self.values[value_id]
        if type_id >= len(self.state.types):
            raise FormatError(f"an operand refers to value {value_id} of {len(self.values)}")
        return self.value(value_id, self.state.type(type_id))

    def next_typed(self, ops: list[int]) -> Value:
        """The operand, with its type if need be, at `self.at`, which moves past it."""
        at = self.at
        if at >= len(ops):
            raise too_short(ops, "operand")
        value_id = self.ids.absolute(ops[at])
        if value_id < len(self.values):
            self.at = at + 1
            return self.values[value_id]
        self.at = at + 2
        return self.typed(value_id, ops[at + 1] if at + 1 < len(ops) else len(self.state.types))

    def all_typed(self, ops: list[int], start: int) -> list[Value]:
        found = []
        self.at = start
        while self.at < len(ops):
            found.append(self.next_typed(ops))
        return found

    def block(self, index: int) -> BasicBlock:
        if not 0 <= index < len(self.blocks):
            raise FormatError(f"refers to block {index} of {len(self.blocks)}")
        return self.blocks[index]

    def resolve(self, value: Value) -> Value:
        """The value that a placeholder stood for, once the whole body has been read."""
        if not isinstance(value, Placeholder):
            return value
        if value.value_id >= len(self.values):
            raise FormatError(f"an operand refers to value {value.value_id} of {len(self.values)}")
        return self.value(value.value_id, value._type)
