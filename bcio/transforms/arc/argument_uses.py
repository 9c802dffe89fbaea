"""Using an ARC call's result for its argument, which spares a register across the call."""

from __future__ import annotations

from typing import Final

from bcio.analysis.dominators import DominatorTree
from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.calls import Call
from bcio.ir.functions import Argument
from bcio.ir.instructions import Alloca, Instruction, Phi
from bcio.ir.values import Value
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.identity import equivalent_phis, is_noop

# Each call on a value goes through all its users, so one with very many is left as it is.
_MAX_USERS: Final = 500


class ArgumentUses:
    """Serves a walk over the function that may add and erase instructions, but no blocks."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._tree: DominatorTree | None = None
        self._positions: dict[Instruction, int] = {}

    def enter_block(self, instructions: list[Instruction]) -> None:
        self._positions = {each: position for position, each in enumerate(instructions)}

    def prefer_result_of(self, call: Call) -> None:
        """Rewrite the uses that the call dominates, of its argument under any type."""
        if not self._dominators().is_reachable(block_of(call)):
            return
        value = call.operands[0]
        self._rewrite_uses(value, call)
        while isinstance(value, Instruction) and is_noop(value):
            value = value.operands[0]
            self._rewrite_uses(value, call)
        if isinstance(value, Phi):
            for twin in equivalent_phis(value):
                self._rewrite_uses(twin, call)
        casts = _casts_of(call.operands[0])
        while casts:
            cast = casts.pop()
            casts += _casts_of(cast)
            self._rewrite_uses(cast, call)

    def _rewrite_uses(self, value: Value, call: Call) -> None:
        for user in _few_users(value):
            if isinstance(user, Phi):
                self._rewrite_phi(user, value, call)
            elif self._can_take_result(user, value, call):
                for index in reversed(range(len(user.operands))):
                    if user.operands[index] is value:
                        user.set_operand(index, self._result_as(value, call, user))

    def _rewrite_phi(self, phi: Phi, value: Value, call: Call) -> None:
        operands = list(phi.operands)
        results: dict[BasicBlock, Value] = {}
        for index, block in enumerate(phi.incoming_blocks):
            if operands[index] is value and self._dominates_block(call, block):
                if block not in results:
                    results[block] = self._result_as(value, call, self._end_for_casts(block))
                operands[index] = results[block]
        if results:
            phi.set_operands(operands)

    def _result_as(self, value: Value, call: Call, before: Instruction) -> Value:
        self._editor.has_changed = True
        return self._editor.cast(call, value.type, before)

    def _end_for_casts(self, block: BasicBlock) -> Instruction:
        """The block's terminator, or a dominator's: nothing may share a `catchswitch`'s block."""
        end = block.last
        while end is not None and end.opcode == "catchswitch":
            above = self._dominators().immediate_dominator(block_of(end))
            end = None if above is None else above.last
        assert end is not None
        return end

    def _can_take_result(self, user: Instruction, value: Value, call: Call) -> bool:
        if user.block is None:
            return False
        # A lifetime marker has to name its `alloca`, and nothing may stand before a pad.
        is_marker = isinstance(user, Call) and user.callee.name.startswith("llvm.lifetime.")
        if (is_marker and isinstance(value, Alloca)) or user.kind.is_pad:
            return False
        if user.block is call.block:
            return self._position(user) > self._positions[call]
        return self._dominates_block(call, user.block)

    def _dominates_block(self, call: Call, block: BasicBlock) -> bool:
        tree = self._dominators()
        return tree.is_reachable(block) and tree.dominates(block_of(call), block)

    def _position(self, instruction: Instruction) -> int:
        """One that was added since the block was entered shares the position of the next."""
        while instruction not in self._positions and instruction.next is not None:
            instruction = instruction.next
        return self._positions[instruction]

    def _dominators(self) -> DominatorTree:
        if self._tree is None:
            self._tree = self._editor.function.get_analysis(DominatorTree)
        return self._tree


def _few_users(value: Value) -> list[Instruction]:
    """The latest first, as in LLVM. None for a constant, whose users are all over the module."""
    if not isinstance(value, (Instruction, Argument)) or value.user_count > _MAX_USERS:
        return []
    return [user for user in reversed(value.users) if isinstance(user, Instruction)]


def _casts_of(value: Value) -> list[Instruction]:
    return [user for user in _few_users(value) if user.opcode == "bitcast" and is_noop(user)]
