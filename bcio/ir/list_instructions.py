"""`phi` and `switch`, whose lists of operands grow and shrink."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, cast

from bcio.errors import IRError
from bcio.ir.drafts import LONG, Draft
from bcio.ir.instruction_base import Instruction, blocks_among
from bcio.ir.operand_rules import check_cases
from bcio.ir.snapshots import Snapshot
from bcio.ir.types import Type
from bcio.ir.values import Value, operand_for

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock

__all__ = ["Phi", "Switch"]


class ListInstruction(Instruction):
    """An instruction that may have thousands of operands, which are edited through a draft."""

    def set_operand(self, index: int, value: Value | int | float) -> None:
        """Replace one operand with a value of the same type."""
        draft = self._draft()
        draft.close_holes()
        count = len(draft.operands.items)
        old = draft.operands.items[index] if -count <= index < count else None
        if old is None:
            raise IRError(f"{self!r} has no operand {index}")
        self._substitute(draft, [index % count], old, self._checked_substitute(old, value))

    def replace_operand(self, old: Value, new: Value | int | float) -> None:
        """Replace `old` wherever it is an operand of this instruction."""
        value, draft = self._checked_substitute(old, new), self._draft()
        self._substitute(draft, draft.operands.find(old), old, value)

    def _substitute(self, draft: Draft, places: list[int], old: Value, new: Value) -> None:
        if new is not old:
            self._check_substitute(draft, places, new)
            self._put_all(draft, places, new)

    def _check_substitute(self, draft: Draft, places: list[int], new: Value) -> None:
        """Refuse a value that has the right type and yet does not fit in these places."""

    def _replace_operand(self, old: Value, new: Value) -> None:
        if new is not old:
            draft = self._draft()
            self._put_all(draft, draft.operands.find(old), new)

    def _put_all(self, draft: Draft, places: list[int], value: Value | None) -> None:
        for at in places:
            self._put(draft, at, value)
        if places:
            self._commit(draft)

    def _append(self, draft: Draft, value: Value) -> None:
        draft.operands.append(value)
        if self._is_registered:
            value._add_user(self)

    def _commit(self, draft: Draft) -> None:
        self._note_edit()
        if len(self._operands) < LONG:
            self._take(draft)
        else:
            self._is_outdated = True
            self.context._pending.code[self] = None

    def _settle(self) -> None:
        if self._is_outdated:
            pending = self.context._pending
            self._is_outdated = False
            del pending.code[self]
            self._take(pending.drafts[self])

    def _take(self, draft: Draft) -> None:
        draft.close_holes()
        operands = cast("tuple[Value, ...]", tuple(draft.operands.items))
        self._operands = draft.held_operands = operands


class Phi(ListInstruction):
    """A `phi`. Its operands are the incoming values. As in LLVM, it is no user of the blocks."""

    def __init__(
        self, type: Type, values: tuple[Value, ...] = (), blocks: tuple[BasicBlock, ...] = ()
    ) -> None:
        super().__init__("phi", type, values)
        self._blocks = blocks

    @property
    def incoming_blocks(self) -> tuple[BasicBlock, ...]:
        """The block of each entry, in the order of the `operands`."""
        self._settle()
        return self._blocks

    @property
    def incoming(self) -> list[tuple[Value, BasicBlock]]:
        """A snapshot of the entries: each a value, and the block that it comes from."""
        return Snapshot(zip(self.operands, self.incoming_blocks, strict=True))

    def incoming_value(self, block: BasicBlock) -> Value:
        """The value when control comes from `block`, which must have an entry."""
        draft = self._draft()
        places = draft.blocks.find(block)
        value = draft.operands.items[places[0]] if places else None
        if value is None:
            raise IRError(f"{self!r} has no entry for {block!r}")
        return value

    def set_incoming(self, incoming: Iterable[tuple[Value | int | float, BasicBlock]]) -> None:
        """Replace all the entries at once."""
        pairs = [(self._checked_entry(value, block), block) for value, block in incoming]
        self._set_operands([value for value, _ in pairs])
        self._blocks = self._changed(self._blocks, tuple([block for _, block in pairs]))

    def add_incoming(self, incoming: Value | int | float, block: BasicBlock, /) -> None:
        """Add an entry: the phi has this value when control comes from `block`."""
        value = self._checked_entry(incoming, block)
        draft = self._draft()
        self._append(draft, value)
        draft.blocks.append(block)
        self._commit(draft)

    def remove_incoming(self, block: BasicBlock) -> None:
        """Drop every entry for `block`."""
        self._drop_entries([block])

    def replace_incoming_block(self, old: BasicBlock, new: BasicBlock) -> None:
        """Make the entries for `old` be for `new`, with the same values."""
        self._check_block(new)
        draft = self._draft()
        places = [] if new is old else draft.blocks.find(old)
        for at in places:
            draft.blocks.put(at, new)
        if places:
            self._commit(draft)

    def _checked_entry(self, incoming: Value | int | float, block: BasicBlock) -> Value:
        value = operand_for(self._type, incoming)
        self._check_operand(value)
        self._check_block(block)
        if value._type is not self._type:
            raise IRError(f"a phi of type {self._type} cannot take {value!r}")
        return value

    def _drop_entries(self, blocks: Collection[BasicBlock]) -> None:
        draft = self._draft()
        self._drop_at(draft, draft.blocks.find_all(blocks))

    def _redirect_entry(self, old: BasicBlock, new: BasicBlock) -> None:
        """`old` has an entry for each of its edges, and `new` needs only one in their place."""
        draft = self._draft()
        self._drop_at(draft, draft.blocks.find(old)[1:])
        self.replace_incoming_block(old, new)

    def _drop_at(self, draft: Draft, places: list[int]) -> None:
        for at in places:
            draft.blocks.put(at, None)
        self._put_all(draft, places, None)

    def _comes_only_from(self, value: Value, blocks: set[BasicBlock]) -> bool:
        draft = self._draft()
        return all(draft.blocks.items[at] in blocks for at in draft.operands.find(value))

    def _draft(self, blocks: tuple[Value, ...] = ()) -> Draft:
        return super()._draft(self._blocks)

    def _take(self, draft: Draft) -> None:
        super()._take(draft)
        self._blocks = draft.held_blocks = cast("tuple[BasicBlock, ...]", tuple(draft.blocks.items))

    def _copy(self) -> Instruction:
        return Phi(self._type, self.operands, self.incoming_blocks)


class Switch(ListInstruction):
    """A `switch`. Its operands are the condition, the default, then each case's value and block."""

    def __init__(self, operands: tuple[Value, ...]) -> None:
        super().__init__("switch", operands[0]._type.context.void, operands)

    @property
    def cases(self) -> list[tuple[Value, BasicBlock]]:
        """A snapshot of the cases: each a number, and the block that it leads to."""
        operands = self.operands
        return Snapshot(zip(operands[2::2], blocks_among(operands[3::2]), strict=True))

    @property
    def default(self) -> BasicBlock:
        """Where control goes if no case fits."""
        operand = self._draft().operands.items[1] if self._is_outdated else self._operands[1]
        return cast("BasicBlock", operand)

    def add_case(self, value: Value | int, block: BasicBlock) -> None:
        """Go to `block` for this number, which must have no case yet."""
        number = self._checked_substitute(self._operands[0], value)
        self._check_block(block)
        check_cases((number,))
        draft = self._draft()
        if _case_at(draft, number):
            raise IRError(f"`switch` has the case {number} already")
        self._append(draft, number)
        self._append(draft, block)
        self._commit(draft)

    def remove_case(self, value: Value | int) -> None:
        """Drop the case for this number. The phis of its block are left as they are."""
        # The case's block must hear that it loses an edge.
        self.default._find_users()
        number, draft = operand_for(self._operands[0]._type, value), self._draft()
        at = _case_at(draft, number) if number._is_constant() else 0
        if not at:
            raise IRError(f"`switch` has no case {number}")
        self._put_all(draft, [at, at + 1], None)

    def _check_substitute(self, draft: Draft, places: list[int], new: Value) -> None:
        cases = [new for at in places if at and at % 2 == 0]
        if cases:
            check_cases((*cases, new) if _case_at(draft, new) else tuple(cases))

    def _leads_to(self, block: BasicBlock) -> bool:
        return len(self._draft().operands.find(block)) > 0

    def _copy(self) -> Instruction:
        return Switch(self.operands)


def _case_at(draft: Draft, number: Value) -> int:
    """The place of a case's number, or else 0, which is that of the condition."""
    return max(draft.operands.find(number), default=0)
