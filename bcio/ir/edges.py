"""Edits to the edges between blocks."""

from __future__ import annotations

from collections.abc import Iterable

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.values import Value
from bcio.releases.generated import spans

__all__ = ["can_split_edge", "split_edge", "split_edges"]

#: By origin and then by destination, the block that goes between them.
_Detours = dict[BasicBlock, dict[BasicBlock, BasicBlock]]


def can_split_edge(origin: BasicBlock, destination: BasicBlock) -> bool:
    """Whether a block can go between the two: not before a pad, nor after an indirect jump."""
    terminator = origin.terminator
    return terminator is not None and destination in _splittable(terminator)


def has_sole_entry(destination: BasicBlock) -> bool:
    """Whether one terminator leads here and no phi comes first, so its edge needs no splitting."""
    return destination.user_count == 1 and not isinstance(destination.first, Phi)


def split_edge(origin: BasicBlock, destination: BasicBlock, name: str = "") -> BasicBlock:
    """Lead all the edges from one block to another through a new block, which is the result.

    It follows `origin`, holds only a branch, and takes the place of `origin` in the phis.
    """
    _check(origin, [destination])
    middle = origin._home().add_block(name, after=origin)
    _reroute({origin: {destination: middle}})
    return middle


def split_edges(edges: Iterable[tuple[BasicBlock, BasicBlock]]) -> list[BasicBlock]:
    """`split_edge` for each pair, in one pass however large the phis and switches are."""
    pairs = list(edges)
    destinations: dict[BasicBlock, list[BasicBlock]] = {}
    for origin, destination in dict.fromkeys(pairs):
        destinations.setdefault(origin, []).append(destination)
    for origin, ends in destinations.items():
        _check(origin, ends)
    detours: _Detours = {origin: {} for origin in destinations}
    for function in dict.fromkeys([origin._home() for origin in destinations]):
        order: list[BasicBlock] = []
        for block in function.blocks:
            order.append(block)
            for destination in destinations.get(block, []):
                middle = detours[block][destination] = function.add_block()
                order.append(middle)
        function.reorder_blocks(order)
    _reroute(detours)
    return [detours[origin][destination] for origin, destination in pairs]


def _splittable(terminator: Instruction) -> list[BasicBlock]:
    module, ends = terminator._module(), terminator.successors
    if module is None or terminator._opcode == "indirectbr":
        return []
    if terminator._opcode == "callbr" and not spans.LABEL_CONSTRAINTS.has(module.release):
        ends = [] if ends[0] in ends[1:] else ends[:1]
    return [each for each in ends if not _is_pad(each)]


def _is_pad(block: BasicBlock) -> bool:
    first = block.first_non_phi
    return first is not None and first.kind.is_pad


def _check(origin: BasicBlock, destinations: list[BasicBlock]) -> None:
    terminator = origin.terminator
    allowed = set([] if terminator is None else _splittable(terminator))
    for destination in destinations:
        if destination not in allowed:
            raise IRError(f"there is no edge from {origin!r} to {destination!r} that can be split")


def _reroute(detours: _Detours) -> None:
    arrivals: dict[BasicBlock, dict[BasicBlock, BasicBlock]] = {}
    for origin, middles in detours.items():
        terminator = origin.terminator
        assert terminator is not None
        for destination, middle in middles.items():
            branch = Instruction("br", origin.context.void, (destination,))
            branch.location = terminator._location
            middle.append(branch)
            arrivals.setdefault(destination, {})[origin] = middle
        terminator._set_operands(
            [middles.get(v, v) if isinstance(v, BasicBlock) else v for v in terminator._operands]
        )
    for destination, middles in arrivals.items():
        for phi in destination.phis:
            _move_entries(phi, middles)


def _move_entries(phi: Phi, middles: dict[BasicBlock, BasicBlock]) -> None:
    """An origin has an entry for each of its edges, and the block in their place needs one."""
    values: list[Value] = []
    blocks: list[BasicBlock] = []
    moved: set[BasicBlock] = set()
    for value, block in phi.incoming:
        if block not in moved:
            values.append(value)
            blocks.append(middles.get(block, block))
            if block in middles:
                moved.add(block)
    phi._set_operands(values)
    phi._blocks = phi._changed(phi._blocks, tuple(blocks))
