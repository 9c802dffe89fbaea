"""A function's control flow without its back edges, and the number of paths through it."""

from __future__ import annotations

from typing import Final

from bcio.analysis.control_flow import postorder
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function

#: Path counts stop here, where LLVM's do. They double with each `if`.
TOO_MANY_PATHS: Final = 0xFFFFFFFF


class Node:
    """A block that can be reached. Its lists have an entry for each edge."""

    def __init__(self, block: BasicBlock, number: int) -> None:
        self.block: Final = block
        #: Its place in postorder.
        self.number: Final = number
        self.predecessors: Final[list[Node]] = []
        self.successors: Final[list[Node]] = []
        #: The successors, with the loop headers that the block jumps back to.
        self.targets: Final[list[Node]] = []
        #: Whether it is also entered by a back edge, or from dead code.
        self.has_unseen_entries = False
        self.paths_from_entry = 0
        self.paths_to_exits = 0


class Graph:
    def __init__(self, function: Function) -> None:
        order = [Node(block, number) for number, block in enumerate(postorder(function))]
        self.nodes: Final = {node.block: node for node in order}
        #: Each node comes after its predecessors.
        self.top_down: Final = order[::-1]
        self._link(function)
        #: Each node comes after its successors.
        self.bottom_up: Final = self._order_from_exits(function)
        for node in order:
            paths = sum([each.paths_to_exits for each in node.successors])
            node.paths_to_exits = min(paths or 1, TOO_MANY_PATHS)
        for node in self.top_down:
            paths = sum([each.paths_from_entry for each in node.predecessors])
            node.paths_from_entry = min(paths or 1, TOO_MANY_PATHS)

    def paths_through(self, block: BasicBlock) -> int:
        node = self.nodes[block]
        return node.paths_from_entry * node.paths_to_exits

    def _link(self, function: Function) -> None:
        for block in function.blocks:
            node = self.nodes.get(block)
            for successor in block.successors:
                target = self.nodes.get(successor)
                if target is None:
                    continue
                if node is not None:
                    node.targets.append(target)
                if node is None or target.number >= node.number:
                    target.has_unseen_entries = True
                else:
                    node.successors.append(target)
        # In the order in which a depth-first walk meets the edges.
        pending = [(self.top_down[0], each) for each in reversed(self.top_down[0].successors)]
        while pending:
            source, target = pending.pop()
            if not target.predecessors:
                pending += [(target, each) for each in reversed(target.successors)]
            target.predecessors.append(source)

    def _order_from_exits(self, function: Function) -> list[Node]:
        """LLVM's order, which decides that of calls that are moved to the same place."""
        exits = [self.nodes[block] for block in function.blocks if block in self.nodes]
        pending = [(node, False) for node in reversed(exits) if not node.successors]
        order: list[Node] = []
        seen: set[Node] = set()
        while pending:
            node, is_finished = pending.pop()
            if is_finished:
                order.append(node)
            elif node not in seen:
                seen.add(node)
                pending.append((node, True))
                pending += [(each, False) for each in reversed(node.predecessors)]
        return order[::-1]
