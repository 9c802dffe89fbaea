"""What `!tbaa`, `!alias.scope` and `!noalias` say of two accesses."""

from __future__ import annotations

from typing import Final

from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, MDString, Metadata, integer_in

# Only a damaged module has a cycle of types.
_MAX_DEPTH: Final = 256


def are_in_separate_scopes(first: Instruction, second: Instruction) -> bool:
    return _excludes(first, second) or _excludes(second, first)


def _excludes(first: Instruction, second: Instruction) -> bool:
    """Whether, in some domain, `first` is `noalias` with every scope that `second` is in."""
    excluded, scopes = first.get_metadata("noalias"), second.get_metadata("alias.scope")
    if excluded is None or scopes is None:
        return False
    covered: dict[Metadata | None, bool] = {}
    for scope in scopes.operands:
        if isinstance(scope, MDNode) and len(scope.operands) > 1:
            domain = scope.operands[1]
            covered[domain] = covered.get(domain, True) and scope in excluded.operands
    return True in covered.values()


def have_separate_types(first: MDNode, second: MDNode) -> bool:
    """Whether two `!tbaa` tags rule out the same memory. Tags with sizes rule out nothing here."""
    ours, theirs = _path(first), _path(second)
    if ours is None or theirs is None or ours[-1][0] is not theirs[-1][0]:
        return False
    # If one access's base type lies on the way down to the other's, they meet at the same offset.
    for outer, inner, tag in ((ours, theirs, second), (theirs, ours, first)):
        base, offset = inner[0]
        for type, remainder in outer:
            if type is base:
                return remainder != offset and base is not tag.operands[1]
    return True


def _path(tag: MDNode) -> list[tuple[MDNode, int]] | None:
    """The types from a tag's base through its member to the root, with the offset in each."""
    start = integer_in(tag.operands[2]) if len(tag.operands) > 2 else None
    if start is None:
        return None
    type, offset = tag.operands[0], start.unsigned
    path: list[tuple[MDNode, int]] = []
    while isinstance(type, MDNode) and len(path) < _MAX_DEPTH:
        path.append((type, offset))
        operands = type.operands
        if len(operands) < 2:
            return path
        if not isinstance(operands[0], MDString):
            return None
        type, field_start = operands[1], 0
        for index in range(2, len(operands), 2):
            place = integer_in(operands[index])
            if place is not None and place.unsigned <= offset:
                type, field_start = operands[index - 1], place.unsigned
        offset -= field_start
    return None
