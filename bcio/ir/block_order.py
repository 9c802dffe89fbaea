"""The order of a function's blocks."""

# build: optimise

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock


class BlockOrder:
    """A chain through the blocks, so that an edit costs the same wherever it is."""

    def __init__(self, blocks: Iterable[BasicBlock] = ()) -> None:
        self.first: BasicBlock | None = None
        self.last: BasicBlock | None = None
        self.count = 0
        self._listed: tuple[BasicBlock, ...] | None = None
        self.insert(blocks, None)

    def listed(self) -> tuple[BasicBlock, ...]:
        if self._listed is None:
            found = []
            block = self.first
            while block is not None:
                found.append(block)
                block = block._after
            self._listed = tuple(found)
        return self._listed

    def insert(self, blocks: Iterable[BasicBlock], after: BasicBlock | None) -> None:
        """After None is at the front."""
        following = self.first if after is None else after._after
        for block in blocks:
            self._join(after, block)
            after = block
            self.count += 1
        self._join(after, following)

    def remove(self, block: BasicBlock) -> None:
        self._join(block._before, block._after)
        block._before = block._after = None
        self.count -= 1

    def _join(self, before: BasicBlock | None, after: BasicBlock | None) -> None:
        self._listed = None
        if before is None:
            self.first = after
        else:
            before._after = after
        if after is None:
            self.last = before
        else:
            after._before = before
