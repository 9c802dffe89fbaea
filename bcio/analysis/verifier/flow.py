"""Control flow as the rules ask about it, worked out only for the functions that need it."""

# build: optimise

from __future__ import annotations

from bcio.analysis.control_flow import predecessor_map
from bcio.analysis.dominators import DominatorTree
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction


class Flow:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._predecessors: dict[BasicBlock, list[BasicBlock]] | None = None
        self._tree: DominatorTree | None = None
        self._result_blocks: dict[Instruction, BasicBlock | None] = {}

    @property
    def tree(self) -> DominatorTree:
        if self._tree is None:
            self._tree = DominatorTree(self._function)
        return self._tree

    def predecessors(self, block: BasicBlock) -> list[BasicBlock]:
        if self._predecessors is None:
            self._predecessors = predecessor_map(self._function)
        return self._predecessors.get(block) or []

    def is_available(self, value: Instruction, home: BasicBlock, block: BasicBlock) -> bool:
        """Whether `value`, which is in `home`, is defined on every way to the end of `block`."""
        if value._opcode != "invoke":
            is_plain = home is block or home is self._function._order.first
            return is_plain or self.tree.dominates(home, block)
        if value not in self._result_blocks:
            self._result_blocks[value] = self._result_block(value, home)
        start = self._result_blocks[value]
        if start is None:
            return not self.tree.is_reachable(block)
        return self.tree.dominates(start, block)

    def _result_block(self, invoke: Instruction, home: BasicBlock) -> BasicBlock | None:
        """The normal destination, if there is no way into it but by the invoke's return."""
        successors = invoke.successors
        if len(successors) != 2 or successors[0] is successors[1]:
            return None
        normal = successors[0]
        for source in self.predecessors(normal):
            if source is not home and not self.tree.dominates(normal, source):
                return None
        return normal
