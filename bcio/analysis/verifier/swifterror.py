"""The few things that may be done with a `swifterror` slot, which lives in a register."""

# build: interpret

from __future__ import annotations

from bcio.analysis.verifier.checker import Checker
from bcio.ir.calls import Call
from bcio.ir.functions import Argument
from bcio.ir.instructions import Alloca, Instruction
from bcio.ir.values import Value


def is_swifterror(value: Value) -> bool:
    if isinstance(value, Argument):
        return "swifterror" in value.attributes
    return isinstance(value, Alloca) and "swifterror" in value.flags


def check_swifterror_uses(checker: Checker) -> None:
    for instruction in checker.body.function.instructions:
        for position, operand in enumerate(instruction._operands):
            if is_swifterror(operand) and not _is_allowed(instruction, position):
                checker.move_to(instruction)
                checker.fail(
                    f"{checker.name(operand)} is `swifterror`, so it can only be loaded from, "
                    "stored to, or passed as `swifterror`"
                )


def _is_allowed(user: Instruction, position: int) -> bool:
    if not isinstance(user, Call):
        return user.opcode == "load" or (user.opcode == "store" and position == 1)
    if position >= user._argument_count or "swifterror" in user.attributes.parameter(position):
        return True
    callee = user.called_function
    return callee is not None and "swifterror" in callee.attributes.parameter(position)
