"""Room for a loop that stands in for one instruction."""

from __future__ import annotations

from bcio.ir.constants import Constant
from bcio.ir.instructions import Instruction


def insert_loop(position: Instruction) -> tuple[Instruction, Instruction]:
    """Put a block that repeats itself before `position`, and give the branches into and out of it.

    The first operand of the second says when to leave, and is for the caller to set.
    """
    context, head, function = position.context, position.block, position.function
    assert head is not None and function is not None
    tail = head.split(position)
    loop, enter = function.add_block(after=head), head.terminator
    assert enter is not None
    enter.set_operand(0, loop)
    repeat = Instruction("br", context.void, (Constant.null(context.i1), tail, loop))
    repeat.location = position.location
    loop.append(repeat)
    return enter, repeat
