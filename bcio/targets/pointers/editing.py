"""Edits for a module in mid-conversion, whose types the checked methods of the IR would refuse.

The module must have released its use lists.
"""

from __future__ import annotations

from bcio.ir.blocks import BasicBlock
from bcio.ir.instructions import Instruction


def insert_after(block: BasicBlock, previous: Instruction | None, new: Instruction) -> None:
    """With None for `previous`, the new instruction becomes the block's first."""
    following = block._first if previous is None else previous._next
    new._block = block
    block._join(previous, new)
    block._join(new, following)


def insert_before(position: Instruction, new: Instruction) -> None:
    new.location = position.location
    insert_after(position._home(), position._previous, new)


def remove(instruction: Instruction) -> None:
    block, following = instruction._home(), instruction._next
    if following is not None and instruction.debug_records:
        following.debug_records = instruction.debug_records + following.debug_records
    block._join(instruction._previous, following)
    instruction._block = instruction._previous = instruction._next = None
    if block._parent is not None:
        block._parent._release_name(instruction)
