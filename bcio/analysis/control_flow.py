"""Walks over a function's control-flow graph."""

from __future__ import annotations

from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function

__all__ = ["postorder", "reverse_postorder"]


def postorder(function: Function) -> list[BasicBlock]:
    """The blocks that can be reached, each after its successors unless a loop leads back to it."""
    if function.is_declaration:
        return []
    entry = function.entry_block
    order: list[BasicBlock] = []
    seen = {entry}
    path = [entry]
    remaining = [entry.successors[::-1]]
    while path:
        successors = remaining[-1]
        if not successors:
            remaining.pop()
            order.append(path.pop())
            continue
        block = successors.pop()
        if block not in seen:
            seen.add(block)
            path.append(block)
            remaining.append(block.successors[::-1])
    return order


def reverse_postorder(function: Function) -> list[BasicBlock]:
    """The blocks that can be reached, each after all that dominate it."""
    return postorder(function)[::-1]


def predecessor_map(function: Function) -> dict[BasicBlock, list[BasicBlock]]:
    """Every block's predecessors, once for each edge, without the cost of tracking uses."""
    found: dict[BasicBlock, list[BasicBlock]] = {block: [] for block in function.blocks}
    for block in function.blocks:
        for successor in block.successors:
            if successor in found:
                found[successor].append(block)
    return found
