"""Dominators, post-dominators and dominance frontiers."""

# build: optimise

from __future__ import annotations

from mypy_extensions import mypyc_attr

from bcio.analysis.control_flow import postorder, predecessor_map
from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction

__all__ = ["DominatorTree", "PostDominatorTree"]


@mypyc_attr(allow_interpreted_subclasses=True)
class DominatorTree:
    """Which blocks lie on every path from the entry to which others. Edits do not update it.

    As in LLVM, everything dominates a block that cannot be reached.
    """

    def __init__(self, function: Function) -> None:
        self.function = function
        # Blocks go by their number in a depth-first walk.
        self._blocks: list[BasicBlock] = []
        self._numbers: dict[BasicBlock, int] = {}
        self._positions: dict[Instruction, int] = {}
        self._frontiers: dict[int, list[BasicBlock]] | None = None
        parents, predecessors = self._walk()
        self._predecessors = predecessors
        self._dominators = _immediate_dominators(parents, predecessors)
        count = len(parents)
        self._children: list[list[int]] = [[] for _ in range(count)]
        # A subtree is the `_sizes[n]` places from `_places[n]` on, in a walk of the tree.
        self._sizes = [1] * count
        self._places = [0] * count
        for number in range(count - 1, 0, -1):
            self._sizes[self._dominators[number]] += self._sizes[number]
        free = [1] * count
        for number in range(1, count):
            parent = self._dominators[number]
            self._children[parent].append(number)
            self._places[number] = free[parent]
            free[number] = free[parent] + 1
            free[parent] += self._sizes[number]

    def is_reachable(self, block: BasicBlock) -> bool:
        """Whether some path leads from the entry to the block."""
        return block in self._numbers

    def immediate_dominator(self, block: BasicBlock) -> BasicBlock | None:
        """None for the entry, and for a block that cannot be reached."""
        number = self._numbers.get(block, 0)
        return self._blocks[self._dominators[number]] if number else None

    def children(self, block: BasicBlock) -> list[BasicBlock]:
        """The blocks whose immediate dominator this is."""
        number = self._numbers.get(block)
        return [] if number is None else [self._blocks[each] for each in self._children[number]]

    def dominates(self, first: BasicBlock | Instruction, second: BasicBlock | Instruction) -> bool:
        """A block dominates itself. An instruction dominates those after it in its block."""
        upper, lower = _block_at(first), _block_at(second)
        below = self._numbers.get(lower)
        if below is None:
            return True
        if upper is lower and isinstance(first, Instruction):
            return isinstance(second, Instruction) and self._comes_first(first, second)
        above = self._numbers.get(upper)
        if above is None:
            return False
        return 0 <= self._places[below] - self._places[above] < self._sizes[above]

    def frontier(self, block: BasicBlock) -> list[BasicBlock]:
        """Where the block's dominance ends: the joins at which a value from it needs a phi."""
        if self._frontiers is None:
            self._frontiers = self._find_frontiers()
        return list(self._frontiers.get(self._numbers.get(block, -1), []))

    def _find_frontiers(self) -> dict[int, list[BasicBlock]]:
        frontiers: dict[int, list[BasicBlock]] = {}
        for number in range(1, len(self._blocks)):
            join = self._blocks[number]
            for source in self._predecessors[number]:
                while source != self._dominators[number]:
                    found = frontiers.setdefault(source, [])
                    if found and found[-1] is join:
                        break
                    found.append(join)
                    source = self._dominators[source]
        return frontiers

    def _roots(self) -> list[BasicBlock]:
        return list(self.function.blocks[:1])

    def _targets(self, block: BasicBlock) -> list[BasicBlock]:
        return block.successors

    def _comes_first(self, first: Instruction, second: Instruction) -> bool:
        return self._position(first) < self._position(second)

    def _position(self, instruction: Instruction) -> int:
        if instruction not in self._positions:
            for position, each in enumerate(_block_at(instruction).instructions):
                self._positions[each] = position
        return self._positions[instruction]

    def _walk(self) -> tuple[list[int], list[list[int]]]:
        parents: list[int] = []
        predecessors: list[list[int]] = []
        pending = [(block, 0) for block in self._roots()]
        while pending:
            block, source = pending.pop()
            number = self._numbers.get(block)
            if number is None:
                number = self._numbers[block] = len(parents)
                self._blocks.append(block)
                parents.append(source)
                predecessors.append([])
                for successor in reversed(self._targets(block)):
                    pending.append((successor, number))
            predecessors[number].append(source)
        return parents, predecessors

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.function!r}>"


class PostDominatorTree(DominatorTree):
    """The dominators of the reversed graph: which blocks lie on every path from others to an exit.

    One block of each endless loop counts as an exit. The `frontier` of a block is the branches
    that decide whether it runs.
    """

    def __init__(self, function: Function) -> None:
        # The root is a block in no function, which stands after every exit.
        self._end = BasicBlock(function.context)
        self._sources = predecessor_map(function)
        self._sources[self._end] = _exits(function, self._sources)
        super().__init__(function)

    def immediate_dominator(self, block: BasicBlock) -> BasicBlock | None:
        """None for an exit, and for a block whose paths meet in no one block."""
        found = super().immediate_dominator(block)
        return None if found is self._end else found

    def _roots(self) -> list[BasicBlock]:
        return [self._end]

    def _targets(self, block: BasicBlock) -> list[BasicBlock]:
        return self._sources[block]

    def _comes_first(self, first: Instruction, second: Instruction) -> bool:
        return self._position(first) > self._position(second)


def _exits(function: Function, sources: dict[BasicBlock, list[BasicBlock]]) -> list[BasicBlock]:
    exits: list[BasicBlock] = []
    leads_out: set[BasicBlock] = set()
    ends = [block for block in function.blocks if not block.successors]
    for block in [*ends, *postorder(function), *function.blocks]:
        if block not in leads_out:
            exits.append(block)
            pending = [block]
            while pending:
                current = pending.pop()
                if current not in leads_out:
                    leads_out.add(current)
                    pending += sources[current]
    return exits


def _block_at(place: BasicBlock | Instruction) -> BasicBlock:
    return place if isinstance(place, BasicBlock) else block_of(place)


def _immediate_dominators(parents: list[int], predecessors: list[list[int]]) -> list[int]:
    """Lengauer and Tarjan's algorithm with path compression, which no shape of graph makes slow."""
    count = len(parents)
    semi, best = list(range(count)), list(range(count))
    ancestors = [-1] * count
    dominators = [0] * count
    buckets: dict[int, list[int]] = {}
    for node in range(count - 1, 0, -1):
        for source in predecessors[node]:
            semi[node] = min(semi[node], semi[_least_on_path(source, ancestors, best, semi)])
        buckets.setdefault(semi[node], []).append(node)
        parent = ancestors[node] = parents[node]
        for waiting in buckets.pop(parent, []):
            least = _least_on_path(waiting, ancestors, best, semi)
            dominators[waiting] = least if semi[least] < semi[waiting] else parent
    for node in range(1, count):
        if dominators[node] != semi[node]:
            dominators[node] = dominators[dominators[node]]
    return dominators


def _least_on_path(node: int, ancestors: list[int], best: list[int], semi: list[int]) -> int:
    """The node with the least semidominator between `node` and the root of its tree."""
    if ancestors[node] < 0:
        return node
    path = []
    current = node
    while ancestors[ancestors[current]] >= 0:
        path.append(current)
        current = ancestors[current]
    for current in reversed(path):
        above = ancestors[current]
        if semi[best[above]] < semi[best[current]]:
            best[current] = best[above]
        ancestors[current] = ancestors[above]
    return best[node]
