"""Replacing and erasing many instructions at once, in time that is linear in their number."""

from __future__ import annotations

from collections.abc import Iterable

from bcio.analysis.effects import is_removable
from bcio.analysis.pointer_casts import has_zero_indices
from bcio.ir.constants import Constant, ConstantPoison, ConstantUndef
from bcio.ir.debug_info import DebugRecord
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.module import Module
from bcio.ir.types import Type
from bcio.ir.values import User, Value


def module_of(function: Function) -> Module:
    module = function.module
    assert module is not None
    return module


def unused_value(type: Type, module: Module) -> Constant:
    """What stands where no value matters: `poison`, if the release has it."""
    return ConstantPoison.get(type) if module.release.has_poison else ConstantUndef.get(type)


def replace_uses(replacements: dict[Value, Value]) -> None:
    """Give users the replacement of each value, which may have one itself. A user changes once."""
    users: dict[User, None] = {}
    for old in list(replacements):
        new = resolve(old, replacements)
        if old.is_in_metadata:
            old.replace_in_metadata(new)
        for user in old.users:
            users[user] = None
    for user in users:
        user.set_operands([replacements.get(each, each) for each in user.operands])


def resolve(value: Value, replacements: dict[Value, Value]) -> Value:
    """The end of the chain of replacements, which is then shortened."""
    last = value
    while last in replacements:
        last = replacements[last]
    while value is not last:
        following = replacements[value]
        replacements[value] = last
        value = following
    return last


def erase_all(instructions: Iterable[Instruction]) -> None:
    """Erase instructions that only each other use. None may be a terminator."""
    to_erase = dict.fromkeys(instructions)
    for instruction in to_erase:
        if instruction.previous not in to_erase:
            _move_records_past(instruction, to_erase)
    for instruction in to_erase:
        instruction.set_operands(())
    for instruction in to_erase:
        instruction.erase()


def erase_with_operands(instructions: Iterable[Instruction]) -> list[Instruction]:
    """Erase unused instructions, and all that then is dead. The result lists them."""
    to_erase = list(instructions)
    uses_left: dict[Instruction, int] = {}
    for instruction in to_erase:
        _salvage(instruction)
        for operand in instruction.operands:
            if isinstance(operand, Instruction):
                if operand not in uses_left:
                    uses_left[operand] = operand.use_count
                uses_left[operand] -= 1
                if not uses_left[operand] and is_removable(operand):
                    to_erase.append(operand)
    erase_all(to_erase)
    return to_erase


def _salvage(instruction: Instruction) -> None:
    """A debugger can show the source of a cast that changes no bits."""
    if instruction.is_in_metadata:
        opcode = instruction.opcode
        if opcode == "bitcast" or (opcode == "getelementptr" and has_zero_indices(instruction)):
            instruction.replace_in_metadata(instruction.operands[0])


def _move_records_past(first: Instruction, to_erase: dict[Instruction, None]) -> None:
    """Erasing one by one would hand the debug records down the whole run, each time copied."""
    records: list[DebugRecord] = []
    current: Instruction | None = first
    while current is not None and current in to_erase:
        if current.debug_records:
            records += current.debug_records
            current.debug_records = ()
        current = current.next
    if records and current is not None:
        current.debug_records = (*records, *current.debug_records)
