"""Whether a pointer can become known beyond the values that are computed from it."""

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import attributes_of, direct_callee, is_lifetime_marker
from bcio.analysis.pointer_casts import opcode_of
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.ir.values import User, Value

_POINTER_CARRIERS: Final = frozenset(["bitcast", "addrspacecast", "getelementptr", "phi", "select"])
# Past this many uses, the answer is the cautious one.
_MAX_USES: Final = 1000


def may_be_captured(pointer: Value, harmless: tuple[str, ...] = ()) -> bool:
    """Whether anything but an access through it, or a `harmless` opcode, may see the pointer."""
    seen = {pointer}
    pending = [pointer]
    uses = 0
    while pending:
        value = pending.pop()
        uses += value.user_count
        if uses > _MAX_USES:
            return True
        for user in value.users:
            opcode = opcode_of(user)
            if opcode not in _POINTER_CARRIERS:
                if opcode not in harmless and _may_capture(user, value):
                    return True
            elif user not in seen:
                seen.add(user)
                pending.append(user)
    return False


def _may_capture(user: User, pointer: Value) -> bool:
    if isinstance(user, Call):
        return not is_lifetime_marker(user) and any(
            operand is pointer and _may_keep_operand(user, index)
            for index, operand in enumerate(user.operands)
        )
    # A device may note the address of a volatile access.
    if not isinstance(user, Instruction) or "volatile" in user.flags:
        return True
    if user.opcode == "store":
        return user.operands[0] is pointer
    return user.opcode != "load"


def _may_keep_operand(call: Call, index: int) -> bool:
    callee = direct_callee(call)
    lists = [call.attributes] if callee is None else [call.attributes, attributes_of(callee)]
    return index >= len(call.arguments) or all(
        each.parameter(index).captures.to_int() for each in lists
    )
