"""Basic blocks."""

# build: optimise

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bcio.errors import IRError
from bcio.ir.constants import ConstantUndef
from bcio.ir.debug_info import DebugRecord
from bcio.ir.drafts import LONG
from bcio.ir.instructions import EXCEPTION_PADS, TERMINATORS, Instruction, Phi, rename_local
from bcio.ir.snapshots import Snapshot
from bcio.ir.values import User, Value, check_reach

if TYPE_CHECKING:
    from bcio.ir.context import Context
    from bcio.ir.functions import BlockAddress, Function
    from bcio.ir.maybe import MaybeNone

__all__ = ["BasicBlock"]


class BasicBlock(Value):
    """A list of instructions that ends in a terminator. Make one with `Function.add_block`."""

    # Where edges that have gone led. The phis there may still list this block.
    _former_successors: list[BasicBlock] | None = None

    def __init__(self, context: Context) -> None:
        super().__init__(context.label)
        self._parent: Function | None = None
        self._before: BasicBlock | None = None
        self._after: BasicBlock | None = None
        self._first: Instruction | None = None
        self._last: Instruction | None = None
        self._address: BlockAddress | None = None
        # Debug records whose instruction was the last and has gone. The next one added takes them.
        self._loose_records: tuple[DebugRecord, ...] = ()

    @property
    def function(self) -> Function | MaybeNone:
        """The function that it is in; None once it is erased."""
        return self._parent

    @property
    def instructions(self) -> list[Instruction]:
        """A snapshot, so the block may be edited while you go through it."""
        return Snapshot(self._listed())

    def _listed(self) -> list[Instruction]:
        found = []
        instruction = self._first
        while instruction is not None:
            found.append(instruction)
            instruction = instruction._next
        return found

    def __iter__(self) -> Iterator[Instruction]:
        return iter(self._listed())

    @property
    def first(self) -> Instruction | MaybeNone:
        """The first instruction; None if the block is empty."""
        return self._first

    @property
    def last(self) -> Instruction | MaybeNone:
        """The last instruction, which in a finished block is the `terminator`."""
        return self._last

    @property
    def address(self) -> BlockAddress | None:
        """Its `blockaddress` constant, if one has been made. See `BlockAddress.get`."""
        return self._address

    @property
    def terminator(self) -> Instruction | MaybeNone:
        """The instruction that ends the block, such as a branch; None if it has none yet."""
        last = self._last
        return last if last is not None and last._opcode in TERMINATORS else None

    @property
    def phis(self) -> list[Phi]:
        """A snapshot of the phis at the start of the block."""
        found = []
        instruction = self._first
        while isinstance(instruction, Phi):
            found.append(instruction)
            instruction = instruction._next
        return Snapshot(found)

    @property
    def first_non_phi(self) -> Instruction | MaybeNone:
        """The first instruction after the phis, if there is one."""
        instruction = self._first
        while isinstance(instruction, Phi):
            instruction = instruction._next
        return instruction

    @property
    def first_insertion_point(self) -> Instruction | MaybeNone:
        """The first instruction that ordinary code may precede: past phis and exception pads."""
        instruction = self.first_non_phi
        if instruction is not None and instruction._opcode in EXCEPTION_PADS:
            return instruction._next
        return instruction

    @property
    def successors(self) -> list[BasicBlock]:
        """A snapshot of the blocks that this one may go to, once for each edge."""
        return Snapshot() if self._last is None else self._last.successors

    @property
    def predecessors(self) -> list[BasicBlock]:
        """A snapshot of the blocks that may come to this one, once for each edge."""
        self._find_users()
        found: list[BasicBlock] = []
        for user, count in (self._users or {}).items():
            if isinstance(user, Instruction) and user._block is not None and user.is_terminator:
                found += [user._home()] * count
        return Snapshot(found)

    def append(self, instruction: Instruction) -> None:
        """Put an instruction at the end, moving it if it is in a block already."""
        self.insert(instruction, None)

    def insert(
        self,
        instruction: Instruction,
        before: Instruction | None,
        before_debug_records: bool = False,
    ) -> None:
        """Put `instruction` before another or, with None, at the end; it leaves its old place.

        It comes after the debug records of `before`, unless `before_debug_records`.
        """
        if before is instruction:
            return
        if before is not None and before.block is not self:
            raise IRError(f"{before!r} is not in {self!r}")
        self._check_entry(instruction)
        self._find_users()
        if instruction._block is not None:
            if instruction._function() is not self._parent:
                instruction._leave_debug_info()
            instruction._home()._unlink(instruction)
        # All the instructions of a block point to it, or all to its stand-in.
        instruction._block = self if self._first is None else self._first._block
        instruction._is_erased = False
        previous = self._last if before is None else before._previous
        self._join(previous, instruction)
        self._join(instruction, before)
        # Nothing may come before a phi or a pad, not even a record.
        takes_records = instruction._opcode != "phi" and instruction._opcode not in EXCEPTION_PADS
        if takes_records and before is None:
            instruction.debug_records = self._loose_records + instruction._debug_records
            self._loose_records = ()
        elif takes_records and before is not None and not before_debug_records:
            instruction.debug_records = before._debug_records + instruction._debug_records
            before.debug_records = ()
        instruction._register()
        self._note_edit()
        if self._parent is not None:
            self._parent._adopt_name(instruction)

    def split(self, at: Instruction, name: str = "") -> BasicBlock:
        """Move `at` and all that follows it to a new block, which this one then branches to.

        Returns the new block. The phis of the successors are updated to name it.
        """
        function = self._home()
        if at.block is not self:
            raise IRError(f"{at!r} is not in {self!r}")
        if at._opcode == "phi" or at._opcode in EXCEPTION_PADS:
            raise IRError(f"cannot split {self!r} at {at!r}, which must lead its block")
        tail = function.add_block(name, after=self)
        tail._last = self._last
        self._join(at._previous, None)
        tail._join(None, at)
        tail._loose_records, self._loose_records = self._loose_records, ()
        self._hand_over(tail, at._block or self)
        for successor in dict.fromkeys(tail.successors):
            for phi in successor.phis:
                phi.replace_incoming_block(self, tail)
        branch = Instruction("br", self.context.void, (tail,))
        branch.location = at._location
        self.append(branch)
        return tail

    def move_before(self, other: BasicBlock) -> None:
        """Change the block's place in its function. The first block is the entry."""
        self._home()._move_block(self, other, is_after=False)

    def move_after(self, other: BasicBlock) -> None:
        """Move the block to just after another of its function."""
        self._home()._move_block(self, other, is_after=True)

    def erase(self) -> None:
        """Delete the block and its instructions, which nothing outside it may use.

        Phis lose their entries for it. `Function.erase_blocks` deletes blocks that use each other.
        """
        if self._is_erased:
            return
        function = self._home()
        function._empty_blocks([self], self._blocks_with_entries())
        function._remove_block(self)

    def _blocks_with_entries(self) -> list[BasicBlock]:
        """Those whose phis may have an entry for this block."""
        return self.successors + (self._former_successors or [])

    def _note_lost_edges(self, successors: list[BasicBlock]) -> None:
        if self._former_successors is None:
            self._former_successors = []
        self._former_successors.extend(successors)

    def _drop_user(self, user: User) -> None:
        super()._drop_user(user)
        has_phis = isinstance(self._first, Phi)
        if has_phis and isinstance(user, Instruction) and user._block is not None:
            user._home()._note_lost_edges([self])

    def _home(self) -> Function:
        if self._parent is None:
            raise IRError(f"{self!r} is not in a function")
        return self._parent

    def _hand_over(self, tail: BasicBlock, old: BasicBlock) -> None:
        """Point the two parts of a split, which point to `old`, each to its own block.

        Only the shorter part is gone through, if the longer can keep a stand-in. See `drafts.py`.
        """
        pending, length = self.context._pending, 0
        ahead, behind = self._first, tail._first
        while behind is not None and (ahead is not None or length < LONG):
            ahead, behind = None if ahead is None else ahead._next, behind._next
            length += 1
        if behind is None:
            tail._claim(tail)
            return
        if old is self:
            old = BasicBlock(self.context)
            old._parent, old._is_outdated = self._parent, True
            pending.code[old] = None
            tail._claim(old)
        pending.stand_ins[old] = tail
        self._claim(self)

    def _claim(self, owner: BasicBlock) -> None:
        instruction = self._first
        while instruction is not None:
            instruction._block = owner
            instruction = instruction._next

    def _settle(self) -> None:
        pending = self.context._pending
        if self._is_outdated:
            del pending.code[self]
            block = pending.stand_ins.pop(self)
            block._claim(block)
        else:
            pending.settle_code()

    def _erase_contents(self) -> None:
        for instruction in self.instructions:
            instruction._discard()
            instruction._is_erased = True
        self._loose_records = ()
        self._is_erased = True
        if self._address is not None:
            self._address._redirect_metadata(ConstantUndef.get(self._address._type))
            self._address._is_erased = True

    def _append_unregistered(self, instruction: Instruction) -> None:
        """The quick way to fill a block, while nothing yet tracks the function's uses or names."""
        last = self._last
        instruction._block = self
        instruction._previous = last
        if last is None:
            self._first = instruction
        else:
            last._next = instruction
        self._last = instruction

    def _check_entry(self, instruction: Instruction) -> None:
        if not isinstance(instruction, Instruction):
            raise IRError(f"a block holds instructions, not {instruction!r}")
        context, function = self.context, self._parent
        if instruction.context is not context:
            raise IRError(f"{instruction!r} belongs to another context")
        if self._is_erased:
            raise IRError(f"{self!r} has been erased")
        if function is None:
            return
        for operand in instruction.operands:
            if operand is not instruction:
                check_reach(operand, context, function, function._parent)
        if isinstance(instruction, Phi):
            for block in instruction.incoming_blocks:
                check_reach(block, context, function, function._parent)
        if instruction._function() is not function:
            for user in instruction.users:
                owner = user._function()
                if owner is not None and owner is not function and user is not instruction:
                    raise IRError(f"cannot move {instruction!r} to {function!r}: {user!r} uses it")

    def _join(self, earlier: Instruction | None, later: Instruction | None) -> None:
        if earlier is None:
            self._first = later
        else:
            earlier._next = later
        if later is None:
            self._last = earlier
        else:
            later._previous = earlier

    def _unlink(self, instruction: Instruction) -> None:
        self._find_users()
        if instruction._opcode in TERMINATORS:
            self._note_lost_edges(instruction.successors)
        following = instruction._next
        # Debug records describe a point in the program, so they stay where they are.
        if instruction._debug_records:
            if following is None:
                self._loose_records = instruction._debug_records + self._loose_records
            else:
                following.debug_records = instruction._debug_records + following._debug_records
            instruction.debug_records = ()
        self._join(instruction._previous, following)
        self._note_edit()
        instruction._block = instruction._previous = instruction._next = None
        if self._parent is not None:
            self._parent._release_name(instruction)

    def _replace_uses(self, replacement: Value) -> None:
        block = replacement._as_block()
        if block is None:
            raise IRError(f"{replacement!r} is not a block")
        if self._address is not None:
            self._address._move_to(block)
        for successor in dict.fromkeys(self.successors):
            for phi in successor.phis:
                phi.replace_incoming_block(self, block)
        super()._replace_uses(replacement)

    def _as_block(self) -> BasicBlock | None:
        return self

    def _function(self) -> Function | None:
        return self._parent

    def _find_users(self) -> None:
        if self._parent is not None:
            self._parent._track_uses()

    def _rename(self, name: str) -> None:
        rename_local(self, name)


def block_of(instruction: Instruction) -> BasicBlock:
    """`instruction.block`, for one that must be in a block."""
    return instruction._home()
