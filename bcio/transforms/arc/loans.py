"""References that are alive only because another object is.

In `child = parent->child`, nothing but the parent holds the child until the child is retained. LLVM
takes the load for the parent's last use and moves the parent's release up to it, which can free the
child. So such a load counts here as a loan, and no release moves to where one is outstanding. Every
loan ends at the next instruction that may lower a count, since whatever is still needed after that
has been retained by then.
"""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import opcode_of, strip_pointer_casts
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.transforms.arc.effects import Effects
from bcio.transforms.arc.kinds import ARCInstKind

#: The instructions whose results are on loan from one object.
Loans = tuple[Instruction, ...]

_MAX_LOOKBACK: Final = 100


def loans_after(
    effects: Effects, instruction: Instruction, kind: ARCInstKind, root: Value, loans: Loans
) -> Loans:
    """What is on loan from `root` after the instruction, given what was before it."""
    if loans and effects.can_decrement(instruction, kind, root):
        loans = ()
    if loans and instruction.opcode == "store":
        # The old value of a field that is overwritten belongs to whoever loaded it.
        field = strip_pointer_casts(instruction.operands[1])
        return tuple([each for each in loans if strip_pointer_casts(each.operands[0]) is not field])
    if _borrows(instruction, kind) and effects.can_use(instruction, kind, root):
        return (*loans, instruction)
    return loans


def has_loans_before(effects: Effects, end: Instruction, root: Value) -> bool:
    """Whether the last stretch of the block leaves anything on loan from `root`."""
    stretch: list[Instruction] = []
    current = end.previous
    while current is not None and len(stretch) < _MAX_LOOKBACK:
        stretch.append(current)
        current = current.previous
    loans: Loans = ()
    for instruction in reversed(stretch):
        loans = loans_after(effects, instruction, effects.kind(instruction), root, loans)
    return len(loans) > 0


def _borrows(instruction: Instruction, kind: ARCInstKind) -> bool:
    # A weak store returns its object under what provenance takes for a new identity.
    is_copy = instruction.opcode == "load" or kind.stores_weakly
    if not is_copy or instruction.type.kind != "pointer":
        return False
    return any(opcode_of(user) != "icmp" for user in instruction.users)
