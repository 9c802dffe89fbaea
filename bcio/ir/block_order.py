"""Where a block is in its function's list, found without searching the whole list."""

from __future__ import annotations

from bisect import bisect_left
from math import isqrt
from typing import TYPE_CHECKING

from bcio.ir.drafts import LONG

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock


class BlockOrder:
    """Ranks that never fall along the list. A new or moved block shares that of its neighbour."""

    def __init__(self) -> None:
        self._ranks: dict[BasicBlock, int] = {}
        self._last_found = 0

    def index(self, blocks: list[BasicBlock], block: BasicBlock) -> int:
        # Edits mostly move along a function, so the place of the last one is tried first.
        start = max(self._last_found - 2, 0)
        nearby = blocks[start : start + 5]
        if block not in nearby:
            start = bisect_left(blocks, self._rank(block), key=self._rank)
            nearby = blocks[start : start + LONG + isqrt(len(blocks))]
        if block in nearby:
            self._last_found = start + nearby.index(block)
        else:
            self._ranks = {each: at for at, each in enumerate(blocks)}
            self._last_found = self._ranks[block]
        return self._last_found

    def note_inserted(self, blocks: list[BasicBlock], start: int, count: int) -> None:
        rank = self._rank(blocks[start - 1]) if start else 0
        for block in blocks[start : start + count]:
            self._ranks[block] = rank

    def _rank(self, block: BasicBlock) -> int:
        return self._ranks.get(block, 0)
