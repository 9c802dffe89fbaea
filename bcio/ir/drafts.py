"""Edits that wait, so that a loop of them takes linear time.

Operands are tuples, and each instruction points to its block: that is small and quick to read, but
one edit to a long phi, switch, table or block would have to rewrite it all. Such an edit goes to a
draft instead, and marks what it leaves behind as `_is_outdated`. Use lists are true at once.

Public members see through this. Code that reads `_operands`, `Phi._blocks` or `Instruction._block`
must first call `Module.materialize`, or for one function's instructions `Function.blocks`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from collections.abc import Collection

    from bcio.ir.blocks import BasicBlock
    from bcio.ir.values import User, Value

#: From this many operands, users or instructions on, going through them all is avoided.
LONG: Final = 32


class Slots:
    """A list of values in which one is found, replaced or removed in constant time."""

    def __init__(self, values: tuple[Value, ...]) -> None:
        #: None where a value was removed, so that the others keep their places.
        self.items: list[Value | None] = list(values)
        self._holes = 0
        self._places: dict[Value, set[int]] | None = None

    def find(self, value: Value) -> list[int]:
        if len(self.items) < LONG:
            return [at for at, each in enumerate(self.items) if each is value]
        if self._places is None:
            self._places = {}
            for at, each in enumerate(self.items):
                self._index(at, each)
        return sorted(self._places.get(value, ()))

    def find_all(self, values: Collection[Value]) -> list[int]:
        if len(values) >= len(self.items):
            return [at for at, each in enumerate(self.items) if each in values]
        return [at for value in values for at in self.find(value)]

    def append(self, value: Value) -> None:
        self._index(len(self.items), value)
        self.items.append(value)

    def put(self, at: int, value: Value | None) -> None:
        old, self.items[at] = self.items[at], value
        if self._places is not None and old is not None:
            self._places[old].discard(at)
        self._index(at, value)
        if value is None:
            self._holes += 1

    def close_holes(self) -> None:
        if self._holes:
            self.items = [each for each in self.items if each is not None]
            self._holes, self._places = 0, None

    def _index(self, at: int, value: Value | None) -> None:
        if self._places is not None and value is not None:
            self._places.setdefault(value, set()).add(at)


class Draft:
    """The operands of one user as they are now, and for a phi the block of each."""

    def __init__(self, operands: tuple[Value, ...], blocks: tuple[Value, ...]) -> None:
        self.operands = Slots(operands)
        self.blocks = Slots(blocks)
        # The tuples that the user holds. Once it holds others, this draft is of no more use.
        self.held_operands = operands
        self.held_blocks = blocks

    def close_holes(self) -> None:
        self.operands.close_holes()
        self.blocks.close_holes()


class PendingEdits:
    """What is outdated in one context."""

    def __init__(self) -> None:
        self.drafts: dict[User, Draft] = {}
        #: Outdated phis and switches, and the stand-ins.
        self.code: dict[Value, None] = {}
        #: Blocks outside any function's list, each with the real block that it stands for.
        self.stand_ins: dict[BasicBlock, BasicBlock] = {}
        #: Tables with drafts, the aggregates around them, and the variables that hold those.
        self.data: dict[User, None] = {}

    def settle_code(self) -> None:
        for value in list(self.code):
            value._settle()

    def settle_data(self) -> None:
        if self.data:
            next(iter(self.data))._settle()

    def settle(self) -> None:
        self.settle_code()
        self.settle_data()
        self.drafts.clear()
