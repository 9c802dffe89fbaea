"""Retains and releases that can only be changed together."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.blocks import block_of
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.transforms.arc.pairs.graph import TOO_MANY_PATHS, Graph
from bcio.transforms.arc.pairs.states import PairState

UNMATCHED: Final = "no one release ends it on every path"
_OVERFLOW: Final = "too many paths lead through it to count them"
_UNBALANCED: Final = "its retains and releases do not balance on every path"
_NEEDED: Final = "the object needs it on some paths, and moving it there would not balance"
_PINNED: Final = "the object needs it, and a loop, an attached call or a borrowed field pins it"


class Group:
    """All that is linked to one retain: its releases, their other retains, and so on.

    `below` has the releases of each retain, and `above` the retains of each release.
    """

    def __init__(
        self, first: Call, below: dict[Call, PairState], above: dict[Call, PairState]
    ) -> None:
        # Dictionaries serve as ordered sets.
        self.retains: Final[dict[Call, None]] = {first: None}
        self.releases: Final[dict[Call, None]] = {}
        #: The instructions that new calls go in front of. With none, the pair just goes.
        self.retain_places: Final[dict[Instruction, None]] = {}
        self.release_places: Final[dict[Instruction, None]] = {}
        self._is_nested = True
        self._is_pinned = False
        self._is_closed = True
        retains = [first]
        while retains:
            releases = self._follow(retains, below, above, self.releases, self.release_places)
            retains = self._follow(releases, above, below, self.retains, self.retain_places)

    def settle(self, graph: Graph, is_immortal: bool) -> str:
        """Decide on the places. The result is why the group has to stay as it is, or empty."""
        if not self._is_closed:
            return UNMATCHED
        if is_immortal:
            self._drop_places()
        counts = [
            _count_paths(graph, each)
            for each in (self.retains, self.releases, self.retain_places, self.release_places)
        ]
        if min(counts) < 0:
            return _OVERFLOW
        if counts[0] != counts[1]:
            return _UNBALANCED
        if self._is_nested:
            self._drop_places()
        elif counts[2] != counts[3]:
            return _NEEDED
        elif self._is_pinned and self.retain_places:
            return _PINNED
        return ""

    def _follow(
        self,
        calls: list[Call],
        pairs: dict[Call, PairState],
        opposite: dict[Call, PairState],
        partners: dict[Call, None],
        places: dict[Instruction, None],
    ) -> list[Call]:
        """Add the partners of `calls` and their places. The result is the new partners."""
        added = []
        for call in calls:
            pair = pairs[call]
            self._is_nested &= pair.is_nested
            self._is_pinned |= pair.is_pinned
            places.update(dict.fromkeys(pair.places))
            for partner in pair.calls:
                if partner not in opposite or call not in opposite[partner].calls:
                    self._is_closed = False
                elif partner not in partners:
                    partners[partner] = None
                    added.append(partner)
        return added

    def _drop_places(self) -> None:
        self.retain_places.clear()
        self.release_places.clear()


def _count_paths(graph: Graph, instructions: Iterable[Instruction]) -> int:
    """How often they run, summed over every path through the function. -1 if past counting."""
    total = 0
    for instruction in instructions:
        paths = graph.paths_through(block_of(instruction))
        if paths >= TOO_MANY_PATHS:
            return -1
        total += paths
    return total
