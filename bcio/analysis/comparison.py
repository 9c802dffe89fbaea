"""How two modules differ in structure.

Globals, types, comdats and named metadata are paired by name, whatever their order. Local values,
blocks and metadata nodes are paired by where they stand, whatever their names and numbers.
"""

# build: interpret

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.analysis.diff import align
from bcio.analysis.outline import Outline, Row
from bcio.ir.collector import paused_collector
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module

_CONTEXT_ROWS: Final = 2


class Difference(NamedTuple):
    #: Such as "function @main".
    subject: str
    #: "removed" (it is only in the first module), "added" or "changed".
    change: str
    #: For a change, lines that begin with "-", "+" or a space, and "..." where some are left out.
    lines: list[str]


def compare_modules(first: Module, second: Module) -> list[Difference]:
    """A change to a metadata node is listed once, under the first subject that leads to it."""
    with paused_collector():
        old, new = Outline(first), Outline(second)
        nodes = _NodeMatcher(old, new)
        found = []
        for subject, rows in old.subjects.items():
            if subject not in new.subjects:
                found.append(Difference(subject, "removed", []))
                continue
            lines = _changed_rows(rows, new.subjects[subject], nodes) + nodes.changed_nodes()
            if lines:
                found.append(Difference(subject, "changed", lines))
        added = [subject for subject in new.subjects if subject not in old.subjects]
        return found + [Difference(subject, "added", []) for subject in added]


class _Pairing:
    """A one-to-one map between references, which grows as they are met."""

    def __init__(self) -> None:
        self.forward: dict[str, str] = {}
        self._taken: set[str] = set()

    def admits(self, old: str, new: str) -> bool:
        if old not in self.forward and new not in self._taken:
            self.forward[old] = new
            self._taken.add(new)
        return self.forward.get(old) == new


class _NodeMatcher:
    """Walks the two graphs of metadata in step. They may have cycles, and chains of any length."""

    def __init__(self, old: Outline, new: Outline) -> None:
        self._old = old
        self._new = new
        self._distinct = _Pairing()
        self._pending: list[tuple[str, str]] = []
        # Nodes that have been compared form classes. Each comparison joins two, so few are made.
        self._leaders: dict[tuple[bool, MDNode], tuple[bool, MDNode]] = {}

    def admits(self, old: str, new: str) -> bool:
        """Whether one may stand for the other. What they hold is compared by `changed_nodes`."""
        first, second = self._old.node(old), self._new.node(new)
        if first.is_distinct and second.is_distinct and not self._distinct.admits(old, new):
            return False
        one, other = self._leader((False, first)), self._leader((True, second))
        if one != other:
            self._leaders[one] = other
            self._pending.append((old, new))
        return True

    def changed_nodes(self) -> list[str]:
        lines: list[str] = []
        at = 0
        while at < len(self._pending):
            old, new = self._pending[at]
            before, after = self._old.node_row(old), self._new.node_row(new)
            is_same = before.shape == after.shape
            if len(before.references) == len(after.references):
                for one, other in zip(before.references, after.references, strict=True):
                    is_same = self.admits(one, other) and is_same
            if not is_same:
                lines += ["-" + before.text, "+" + after.text]
            at += 1
        self._pending = []
        return lines

    def _leader(self, node: tuple[bool, MDNode]) -> tuple[bool, MDNode]:
        leaders = self._leaders
        while node in leaders:
            parent = leaders[node]
            leaders[node] = leaders.get(parent, parent)
            node = leaders[node]
        return node


def _changed_rows(old: list[Row], new: list[Row], nodes: _NodeMatcher) -> list[str]:
    aligned = align([row.shape for row in old], [row.shape for row in new])
    values = _likeliest_pairing([(old[i], new[j]) for i, j in aligned])
    if not len(aligned) == len(old) == len(new):
        # Rows of one shape, such as a run of allocas, may have slipped; their values tell how far.
        counterparts = {name: name for name in values.forward.values()}
        aligned = align(_keys(old, values.forward), _keys(new, counterparts))
    same = [(i, j) for i, j in aligned if _references_match(old[i], new[j], values, nodes)]
    return [] if len(same) == len(old) == len(new) else _hunks(old, new, same)


def _likeliest_pairing(aligned: list[tuple[Row, Row]]) -> _Pairing:
    """Each local value goes with the one that most often stands in its place."""
    votes: dict[tuple[str, str], int] = {}
    for old, new in aligned:
        for at, pair in enumerate(zip(old.references, new.references, strict=False)):
            if pair[0][0] == pair[1][0] == "%":
                # A definition outweighs one use, so that the use of a wrong value is what shows.
                votes[pair] = votes.get(pair, 0) + (3 if at == 0 and old.defines else 2)
    pairing = _Pairing()
    for one, other in sorted(votes, key=votes.__getitem__, reverse=True):
        pairing.admits(one, other)
    return pairing


def _keys(rows: list[Row], names: dict[str, str]) -> list[str]:
    """Each shape, with the name of the value that its row defines."""
    return [row.shape + (names.get(row.references[0], "") if row.defines else "") for row in rows]


def _references_match(old: Row, new: Row, values: _Pairing, nodes: _NodeMatcher) -> bool:
    is_same = old.shape == new.shape
    for one, other in zip(old.references, new.references, strict=False):
        if one[0] != other[0]:
            return False
        is_admitted = nodes.admits(one, other) if one[0] == "!" else values.admits(one, other)
        is_same = is_same and is_admitted
    return is_same


def _hunks(old: list[Row], new: list[Row], same: list[tuple[int, int]]) -> list[str]:
    """The changed rows, among a few of the first module's that are not."""
    lines: list[str] = []
    next_old = next_new = 0
    for i, j in [*same, (len(old), len(new))]:
        lines += ["-" + row.text for row in old[next_old:i]]
        lines += ["+" + row.text for row in new[next_new:j]]
        lines += [" " + row.text for row in old[i : i + 1]]
        next_old, next_new = i + 1, j + 1
    shown: list[str] = []
    for at, line in enumerate(lines):
        nearby = lines[max(0, at - _CONTEXT_ROWS) : at + _CONTEXT_ROWS + 1]
        if any(each[0] != " " for each in nearby):
            shown.append(line)
        elif shown[-1:] != ["..."]:
            shown.append("...")
    return shown
