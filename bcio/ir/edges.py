"""Edits to the edges between blocks."""

from __future__ import annotations

from collections.abc import Iterable

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.instructions import Instruction, Phi
from bcio.releases.generated import spans

__all__ = ["can_split_edge", "split_edge", "split_edges"]


def can_split_edge(origin: BasicBlock, destination: BasicBlock) -> bool:
    """Whether a block can go between the two: not before a pad, nor after an indirect jump."""
    terminator = origin.terminator
    return terminator is not None and _can_split(terminator, destination)


def has_sole_entry(destination: BasicBlock) -> bool:
    """Whether one terminator leads here and no phi comes first, so its edge needs no splitting."""
    return destination.user_count == 1 and not isinstance(destination.first, Phi)


def split_edge(origin: BasicBlock, destination: BasicBlock, name: str = "") -> BasicBlock:
    """Lead all the edges from one block to another through a new block, which is the result.

    It follows `origin`, holds only a branch, and takes the place of `origin` in the phis.
    """
    _check(origin, destination)
    return _reroute(origin, destination, name, origin)


def split_edges(edges: Iterable[tuple[BasicBlock, BasicBlock]]) -> list[BasicBlock]:
    """`split_edge` for each pair, or for none if one is refused. The new blocks keep that order."""
    pairs = list(edges)
    for origin, destination in pairs:
        _check(origin, destination)
    middles: dict[tuple[BasicBlock, BasicBlock], BasicBlock] = {}
    latest: dict[BasicBlock, BasicBlock] = {}
    for origin, destination in dict.fromkeys(pairs):
        middle = _reroute(origin, destination, "", latest.get(origin, origin))
        middles[origin, destination] = latest[origin] = middle
    return [middles[pair] for pair in pairs]


def _can_split(terminator: Instruction, destination: BasicBlock) -> bool:
    module = terminator._module()
    if module is None or terminator._opcode == "indirectbr":
        return False
    jumps_by_address = not spans.LABEL_CONSTRAINTS.has(module.release)
    if (
        terminator._opcode == "callbr"
        and jumps_by_address
        and destination in terminator.successors[1:]
    ):
        return False
    return terminator._leads_to(destination) and not _is_pad(destination)


def _is_pad(block: BasicBlock) -> bool:
    first = block.first_non_phi
    return first is not None and first.kind.is_pad


def _check(origin: BasicBlock, destination: BasicBlock) -> None:
    if not can_split_edge(origin, destination):
        raise IRError(f"there is no edge from {origin!r} to {destination!r} that can be split")


def _reroute(
    origin: BasicBlock, destination: BasicBlock, name: str, after: BasicBlock
) -> BasicBlock:
    terminator = origin.terminator
    assert terminator is not None
    middle = origin._home().add_block(name, after=after)
    branch = Instruction("br", origin.context.void, (destination,))
    branch.location = terminator._location
    middle.append(branch)
    terminator._replace_operand(destination, middle)
    for phi in destination.phis:
        phi._redirect_entry(origin, middle)
    return middle
