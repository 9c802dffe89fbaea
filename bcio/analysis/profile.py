"""How often each block runs, from a function's entry count and the weights of its branches."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.analysis.control_flow import reverse_postorder
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.metadata import MDNode, MDString, integer_in

# What a loop with no way out counts as, for each time that it is entered.
_ENDLESS_LOOP: Final = 4096.0


def block_counts(function: Function) -> dict[BasicBlock, int]:
    """Empty if the function has no profile. A loop with several entries gets an estimate."""
    entered = _numbers(function.get_metadata("prof"), "function_entry_count")
    if not entered:
        return {}
    order = reverse_postorder(function)
    places = {block: place for place, block in enumerate(order)}
    edges = [[(places[to], chance) for to, chance in _chances(block)] for block in order]
    last_latches: dict[int, int] = {}
    for source, targets in enumerate(edges):
        last_latches.update({target: source for target, _ in targets if target <= source})
    # Inner loops first: what comes back to a header, of one entry to it, says how often it repeats.
    repeats: dict[int, float] = {}
    for header in sorted(last_latches, reverse=True):
        returning = _flow(edges, repeats, header, last_latches[header])[1]
        repeats[header] = 1 / (1 - returning) if returning < 1 - 1e-12 else _ENDLESS_LOOP
    shares = _flow(edges, repeats, 0, len(order) - 1)[0]
    return {block: round(shares[place] * entered[0]) for place, block in enumerate(order)}


def _flow(
    edges: list[list[tuple[int, float]]], repeats: dict[int, float], first: int, last: int
) -> tuple[list[float], float]:
    """How often each of these blocks runs for one entry to the first, and what returns to it."""
    shares = [1.0] + [0.0] * (last - first)
    returning = 0.0
    for place in range(first, last + 1):
        share = shares[place - first] = min(shares[place - first] * repeats.get(place, 1.0), 1e30)
        for target, chance in edges[place]:
            if target == first:
                returning += share * chance
            elif place < target <= last:
                shares[target - first] += share * chance
    return shares, returning


def _chances(block: BasicBlock) -> list[tuple[BasicBlock, float]]:
    successors, terminator = block.successors, block.terminator
    profile = None if terminator is None else terminator.get_metadata("prof")
    weights = _numbers(profile, "branch_weights")
    if len(weights) != len(successors) or not any(weights):
        is_invoke = terminator is not None and terminator.opcode == "invoke"
        weights = [1, 0] if is_invoke else [1] * len(successors)
    total = sum(weights)
    return [(successor, weights[index] / total) for index, successor in enumerate(successors)]


def _numbers(node: MDNode | None, tag: str) -> list[int]:
    first = node.operands[0] if node is not None and node.operands else None
    if node is None or not isinstance(first, MDString) or first.value != tag:
        return []
    numbers = [integer_in(operand) for operand in node.operands]
    return [number.unsigned for number in numbers if number is not None]
