"""Searching backwards for the instruction that a call may not be moved above."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value
from bcio.transforms.arc import kinds
from bcio.transforms.arc.effects import Effects

#: Says whether the search for an object's dependency stops at an instruction.
Barrier = Callable[[Effects, Instruction, Value], bool]

# How many instructions and edges one search may look at.
_MAX_STEPS: Final = 1000


def find_dependency(
    effects: Effects, start: Instruction, root: Value, is_barrier: Barrier
) -> Instruction | None:
    """The barrier, or the definition of `root`, that every path to `start` passes last.

    None unless there is just one, and it runs exactly as often as `start` does.
    """
    home = block_of(start)
    found: Instruction | None = None
    region: dict[BasicBlock, None] = {}
    pending: list[tuple[BasicBlock, Instruction | None]] = [(home, start.previous)]
    steps = 0
    while pending:
        block, current = pending.pop()
        while current is not None and current is not root and steps <= _MAX_STEPS:
            if is_barrier(effects, current, root):
                break
            current = current.previous
            steps += 1
        if steps > _MAX_STEPS or (current is not None and found is not None):
            return None
        if current is not None:
            found = current
            continue
        predecessors = block.predecessors
        steps += len(predecessors)
        # Either way `start` could run with no barrier before it.
        if not predecessors or home in predecessors:
            return None
        for predecessor in predecessors:
            if predecessor not in region:
                region[predecessor] = None
                pending.append((predecessor, predecessor.last))
    return found if found is not None and _only_leads_to(home, region, block_of(found)) else None


def _only_leads_to(goal: BasicBlock, region: dict[BasicBlock, None], head: BasicBlock) -> bool:
    for block in region:
        for successor in block.successors:
            if successor is not goal and (successor is head or successor not in region):
                return False
    return True


def needs_object(effects: Effects, instruction: Instruction, root: Value) -> bool:
    kind = effects.kind(instruction)
    if kind is kinds.NONE or kind is kinds.POOL_PUSH or kind is kinds.POOL_POP:
        return False
    return effects.can_use(instruction, kind, root)


def changes_count(effects: Effects, instruction: Instruction, root: Value) -> bool:
    kind = effects.kind(instruction)
    if kind is kinds.NONE or kind is kinds.POOL_PUSH:
        return False
    return kind is kinds.POOL_POP or effects.can_change_count(instruction, kind, root)


def bounds_pool(effects: Effects, instruction: Instruction, root: Value) -> bool:
    kind = effects.runtime.basic_kind(instruction)
    return kind is kinds.POOL_PUSH or kind is kinds.POOL_POP


def retains_or_bounds_pool(effects: Effects, instruction: Instruction, root: Value) -> bool:
    return is_retain_of(effects, instruction, root) or bounds_pool(effects, instruction, root)


def retains_or_interrupts_return(effects: Effects, instruction: Instruction, root: Value) -> bool:
    kind = effects.runtime.basic_kind(instruction)
    return kind.can_interrupt_return or is_retain_of(effects, instruction, root)


def is_retain_of(effects: Effects, instruction: Instruction, root: Value) -> bool:
    return (
        isinstance(instruction, Call)
        and effects.runtime.basic_kind(instruction).is_retain
        and effects.identity.argument_root(instruction) is root
    )
