"""Turning "this variable lies in that alloca" into "this variable has that value"."""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.analysis.effects import intrinsic_name
from bcio.ir.builder import Builder
from bcio.ir.constants import ConstantInt, ConstantUndef
from bcio.ir.debug_info import DebugRecord, DIExpression, DILocation, DINode
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, Instruction
from bcio.ir.metadata import Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.values import Value
from bcio.records.generated import dwarf

_DECLARING: Final = ("llvm.dbg.declare", "llvm.dbg.addr")
_PIECES: Final = (dwarf.NUMBERS["DW_OP_LLVM_fragment"], dwarf.NUMBERS["DW_OP_bit_piece"])
_DEREF: Final = dwarf.NUMBERS["DW_OP_deref"]


class Declaration(NamedTuple):
    variable: DINode
    expression: DIExpression
    #: In the variable's scope, with no line, since a value is not a statement to stop at.
    location: DILocation
    #: Whether the expression means the same of the alloca's value as it did of its memory.
    holds_for_value: bool


class Declarations:
    """The variables that lie in some allocas, whether records or calls say so."""

    def __init__(self, function: Function, allocas: list[Alloca]) -> None:
        self._found: dict[Value, list[Declaration]] = {alloca: [] for alloca in allocas}
        self._holders: list[Instruction] = []
        self._records: set[DebugRecord] = set()
        #: The calls that declare them, for the caller to erase.
        self.calls: list[Instruction] = []
        if any(alloca.is_in_metadata for alloca in allocas):
            for instruction in function.instructions:
                self._scan(instruction)

    def describe(
        self, alloca: Alloca, value: Value, before: Instruction, is_early: bool = False
    ) -> None:
        """Say that the variables in `alloca` have this value from there on.

        With `is_early` that comes first in the block, ahead of the debug info that is there.
        """
        for each in self._found[alloca]:
            builder = Builder(before)
            if is_early:
                builder.position_at_start(builder.block)
            builder.location = each.location
            shown = value if each.holds_for_value else ConstantUndef.get(value.type)
            builder.debug_value(shown, each.variable, each.expression)

    def drop_records(self) -> None:
        for holder in self._holders:
            holder.debug_records = tuple(
                [r for r in holder.debug_records if r not in self._records]
            )

    def _scan(self, instruction: Instruction) -> None:
        known = len(self._records)
        for record in instruction.debug_records:
            if record.kind == "declare" and self._add(list(record.operands), record.location):
                self._records.add(record)
        if len(self._records) > known:
            self._holders.append(instruction)
        if intrinsic_name(instruction) in _DECLARING:
            operands = [v.metadata for v in instruction.operands if isinstance(v, MetadataAsValue)]
            if self._add(operands, instruction.location):
                self.calls.append(instruction)

    def _add(self, operands: list[Metadata], location: Metadata | None) -> bool:
        address = operands[0] if len(operands) == 3 else None
        alloca = address.value if isinstance(address, ValueAsMetadata) else None
        if not isinstance(alloca, Alloca) or alloca not in self._found:
            return False
        variable, expression = operands[1], operands[2]
        scope = location.scope if isinstance(location, DILocation) else None
        if (
            isinstance(variable, DINode)
            and isinstance(expression, DIExpression)
            and scope is not None
        ):
            assert isinstance(location, DILocation)
            place = DILocation.at(0, 0, scope, location.inlined_at)
            holds = _holds_for_value(alloca, expression.elements)
            self._found[alloca].append(Declaration(variable, expression, place, holds))
        return True


def _holds_for_value(alloca: Alloca, steps: tuple[int, ...]) -> bool:
    if len(steps) >= 3 and steps[-3] in _PIECES:
        steps = steps[:-3]
    is_single = isinstance(alloca.count, ConstantInt) and alloca.count.value == 1
    return is_single and steps in ((), (_DEREF,))
