"""What the records of one function body refer to: its values, and its blocks."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable

from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.records.flags import encode_flags
from bcio.records.generated import blocks
from bcio.records.runtime import Numbering
from bcio.writer.output import Output


class InstructionWriter:
    def __init__(self, out: Output) -> None:
        self.out = out
        self.ids = out.ids
        self.release = out.release
        self.numbering = Numbering(0)
        self._codes = out.codes_of(blocks.FUNCTION)

    def emit(self, code: int, operands: list[int]) -> None:
        self.out.stream.record(code, operands)

    def has(self, code: int) -> bool:
        return code in self._codes

    def id(self, value: Value) -> int:
        return self.ids.value_id(value)

    def type(self, value: Value) -> int:
        return self.ids.type_id(value._type)

    def forward_type(self, value: Value, value_id: int) -> int:
        """A record has an operand's type only if the operand is not defined yet."""
        return self.type(value) if value_id >= self.numbering.next_id else 0

    def flags(self, instruction: Instruction) -> int:
        flags = instruction._flags
        return encode_flags(instruction._opcode, flags, self.release) if flags else 0

    def push_typed(self, value: Value, operands: list[int]) -> None:
        value_id = self.id(value)
        operands.append(self.numbering.relative(value_id))
        if value_id >= self.numbering.next_id:
            operands.append(self.type(value))

    def all_typed(self, values: tuple[Value, ...]) -> list[int]:
        operands: list[int] = []
        for value in values:
            self.push_typed(value, operands)
        return operands

    def blocks(self, values: tuple[Value, ...]) -> list[int]:
        return [self.ids.block_id(value) for value in values]


Encoder = Callable[[InstructionWriter, Instruction], None]
