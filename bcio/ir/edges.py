"""Edits to the edges between blocks."""

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.instructions import Instruction
from bcio.releases.generated import spans

__all__ = ["can_split_edge", "split_edge"]


def can_split_edge(origin: BasicBlock, destination: BasicBlock) -> bool:
    """Whether a block can go between the two: not before a pad, nor after an indirect jump."""
    terminator, first, module = origin.terminator, destination.first_non_phi, origin._module()
    if terminator is None or module is None or destination not in terminator._edges():
        return False
    if terminator._opcode == "callbr" and not spans.LABEL_CONSTRAINTS.has(module.release):
        return destination not in terminator.successors[1:]
    return terminator._opcode != "indirectbr" and (first is None or not first.kind.is_pad)


def split_edge(origin: BasicBlock, destination: BasicBlock, name: str = "") -> BasicBlock:
    """Lead all the edges from one block to another through a new block, which is the result.

    It follows `origin`, holds only a branch, and takes the place of `origin` in the phis.
    """
    terminator = origin.terminator
    if terminator is None or not can_split_edge(origin, destination):
        raise IRError(f"there is no edge from {origin!r} to {destination!r} that can be split")
    middle = origin._home().add_block(name, after=origin)
    branch = Instruction("br", origin.context.void, (destination,))
    branch.location = terminator._location
    middle.append(branch)
    terminator._replace_operand(destination, middle)
    for phi in destination.phis:
        phi._merge_entries(origin, middle)
    return middle
