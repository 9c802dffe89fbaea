"""Natural loops."""

from __future__ import annotations

from bcio.analysis.control_flow import postorder, predecessor_map
from bcio.analysis.dominators import DominatorTree
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function

__all__ = ["Loop", "LoopInfo"]


class Loop:
    """A cycle of blocks that can be entered only at its `header`."""

    def __init__(self, header: BasicBlock, latches: list[BasicBlock]) -> None:
        self.header = header
        #: The blocks that branch back to the header.
        self.latches = latches
        self.parent: Loop | None = None
        self.children: list[Loop] = []
        #: 1 for an outermost loop.
        self.depth = 1
        #: Those of `blocks` that are in no inner loop.
        self.own_blocks: list[BasicBlock] = []

    @property
    def blocks(self) -> list[BasicBlock]:
        """All its blocks, the header first, and those of inner loops last."""
        found: list[BasicBlock] = []
        pending = [self]
        while pending:
            loop = pending.pop()
            found += loop.own_blocks
            pending += reversed(loop.children)
        return found

    @property
    def exits(self) -> list[BasicBlock]:
        """The blocks outside the loop that it branches to."""
        blocks = self.blocks
        inside = set(blocks)
        targets = [each for block in blocks for each in block.successors if each not in inside]
        return list(dict.fromkeys(targets))

    @property
    def preheader(self) -> BasicBlock | None:
        """The one block outside that leads to the header, if it leads nowhere else."""
        entries = set(self.header.predecessors) - set(self.latches)
        entry = entries.pop() if len(entries) == 1 else None
        return entry if entry is not None and len(entry.successors) == 1 else None

    def __repr__(self) -> str:
        return f"<Loop at {self.header!r}>"


class LoopInfo:
    """The loops of a function. A cycle with several entries is none. Edits do not update it."""

    def __init__(self, function: Function) -> None:
        #: Every loop, each before those inside it.
        self.loops: list[Loop] = []
        self._innermost: dict[BasicBlock, Loop] = {}
        # From each loop to one that encloses it, shortened as it is followed.
        self._enclosing: dict[Loop, Loop] = {}
        tree, order = function.get_analysis(DominatorTree), postorder(function)
        sources = {
            block: [each for each in dict.fromkeys(blocks) if tree.is_reachable(each)]
            for block, blocks in predecessor_map(function).items()
        }
        for header in order:
            latches = [each for each in sources[header] if tree.dominates(header, each)]
            if latches:
                self._gather(Loop(header, latches), sources)
        self.loops.reverse()
        for loop in self.loops:
            if loop.parent is not None:
                loop.depth = loop.parent.depth + 1
                loop.parent.children.append(loop)
        for block in reversed(order):
            if block in self._innermost:
                self._innermost[block].own_blocks.append(block)

    def loop_of(self, block: BasicBlock) -> Loop | None:
        """The innermost loop that the block is in."""
        return self._innermost.get(block)

    def _gather(self, loop: Loop, sources: dict[BasicBlock, list[BasicBlock]]) -> None:
        """Walk back from the latches, stepping over the inner loops, which are known by now."""
        self.loops.append(loop)
        self._innermost[loop.header] = loop
        pending = list(loop.latches)
        while pending:
            block = pending.pop()
            if block not in self._innermost:
                self._innermost[block] = loop
                pending += sources[block]
                continue
            inner = self._outermost(self._innermost[block])
            if inner is not loop:
                inner.parent = self._enclosing[inner] = loop
                pending += sources[inner.header]

    def _outermost(self, loop: Loop) -> Loop:
        path = []
        while loop in self._enclosing:
            path.append(loop)
            loop = self._enclosing[loop]
        for each in path:
            self._enclosing[each] = loop
        return loop
