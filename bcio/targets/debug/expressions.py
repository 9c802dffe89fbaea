"""DWARF expressions: which operators each release has, and what they meant before LLVM 5."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.reader.old_debug_info import modern_elements
from bcio.records.generated import dwarf
from bcio.releases import FOREVER, Release, Span
from bcio.releases.generated import spans

Operation = tuple[int, ...]


def operator(name: str) -> int:
    return dwarf.NUMBERS["DW_OP_" + name]


DEREF: Final = operator("deref")
FRAGMENT: Final = operator("LLVM_fragment")
ARGUMENT: Final = operator("LLVM_arg")
_CONSTANT, _SIGNED_CONSTANT = operator("constu"), operator("consts")
_OFFSET, _PLUS, _MINUS = operator("plus_uconst"), operator("plus"), operator("minus")

_OPERATORS: Final = {
    **{number: Span(first, FOREVER) for number, first in dwarf.OPERATOR_ARRIVALS.items()},
    # Older releases have other spellings for these.
    **dict.fromkeys([FRAGMENT, _OFFSET], spans.ALWAYS),
}


def operations_of(elements: tuple[int, ...], release: Release) -> list[Operation]:
    """The operators of an expression of that release, each with its arguments, in today's terms."""
    if not release.has_stack_expressions:
        elements = tuple(modern_elements(list(elements), _version_of(release)))
    operations, at = [], 0
    while at < len(elements):
        size = 1 + dwarf.OPERATOR_ARGUMENTS.get(elements[at], 0)
        operations.append(elements[at : at + size])
        at += size
    return operations


def elements_for(operations: list[Operation], release: Release) -> tuple[int, ...] | None:
    """The expression as that release spells it, or None if it cannot."""
    if not _OPERATORS[_SIGNED_CONSTANT].has(release):
        # The stack has no signs, so the same bits do.
        operations = [
            (_CONSTANT, *op[1:]) if op[0] == _SIGNED_CONSTANT else op for op in operations
        ]
    elements = tuple([element for operation in operations for element in operation])
    if not release.has_stack_expressions:
        return _old_elements(operations, list(elements), release)
    is_known = all(_OPERATORS.get(op[0], spans.ALWAYS).has(release) for op in operations)
    return elements if is_known else None


def fragment_of(operations: list[Operation]) -> list[Operation]:
    """The last operation if it says which bits of the variable are meant, or else none."""
    return [op for op in operations[-1:] if op[0] == FRAGMENT]


def _version_of(release: Release) -> int:
    return 1 if spans.FRAGMENTS.has(release) else 0


def _old_elements(
    operations: list[Operation], modern: list[int], release: Release
) -> tuple[int, ...] | None:
    """Offsets were single operators, and a last `deref` was written first."""
    fragment = fragment_of(operations)
    body = operations[: len(operations) - len(fragment)]
    if body[-1:] == [(DEREF,)]:
        body = [(DEREF,), *body[:-1]]
    old: list[Operation] = []
    for op in body:
        follows_constant = len(old) > 0 and old[-1][0] == _CONSTANT
        if op[0] == _MINUS and follows_constant and spans.NEGATIVE_DEBUG_OFFSETS.has(release):
            old[-1] = (_MINUS, *old[-1][1:])
        elif op[0] in _OPERATORS and _OPERATORS[op[0]].has(release):
            old.append((_PLUS, *op[1:]) if op[0] == _OFFSET else op)
        else:
            return None
    piece = FRAGMENT if spans.FRAGMENTS.has(release) else operator("bit_piece")
    elements = [each for op in (*old, *[(piece, *op[1:]) for op in fragment]) for each in op]
    means_the_same = modern_elements(elements, _version_of(release)) == modern
    return tuple(elements) if means_the_same else None
