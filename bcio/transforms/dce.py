"""`dce`: remove unused instructions that have no effect."""

# build: compile

from __future__ import annotations

from bcio.analysis.effects import is_lifetime_marker, is_trivially_dead
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, Instruction
from bcio.transforms.remarks import remark_on
from bcio.transforms.utils.erasing import erase_with_operands


def remove_dead_code(function: Function) -> bool:
    instructions = function.instructions
    count = len(erase_with_operands([each for each in instructions if is_trivially_dead(each)]))
    markers = [marker for each in instructions for marker in _unneeded_markers(each)]
    count += len(erase_with_operands(markers))
    if count:
        remark_on(function, "Passed", "dce", "Removed", f"removed {count} unused instructions")
    return count > 0


def _unneeded_markers(instruction: Instruction) -> list[Instruction]:
    """The lifetime markers of an alloca that nothing else uses."""
    if not isinstance(instruction, Alloca):
        return []
    markers = [each for each in instruction.users if isinstance(each, Instruction)]
    return markers if all(is_lifetime_marker(each) for each in markers) else []
