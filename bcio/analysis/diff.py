"""The diff of two lists, by Myers's search for the fewest insertions and deletions.

`difflib` takes quadratic time on lists with few distinct items, and a long function is one.
"""

from __future__ import annotations

from typing import Final, NamedTuple

# The search settles for its best path after this many edits and starts again from there, which
# keeps the time linear. A longer run of edits may then be lined up less than perfectly.
_EDITS_AT_A_TIME: Final = 400
_CONTEXT: Final = 3


class _Change(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


class _Path:
    """It ends before `old[i]` and `new[j]`, with a run of `agreed` items that are the same."""

    def __init__(self, i: int, j: int, agreed: int, before: _Path | None) -> None:
        self.i = i
        self.j = j
        self.agreed = agreed
        self.before = before


def align(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Pairs of indexes, rising in both lists, at which the lists agree."""
    # What the other list lacks cannot be lined up, so the search need not spend edits on it.
    common = set(old) & set(new)
    old_at = [at for at, item in enumerate(old) if item in common]
    new_at = [at for at, item in enumerate(new) if item in common]
    pairs = _search([old[at] for at in old_at], [new[at] for at in new_at])
    return [(old_at[i], new_at[j]) for i, j in pairs]


def unified_hunks(old: list[str], new: list[str]) -> list[str]:
    """The lines of a unified diff, without the two that name the files."""
    lines: list[str] = []
    for changes in _nearby_changes(old, new):
        first, last = changes[0], changes[-1]
        before, after = min(first.old_start, _CONTEXT), min(len(old) - last.old_end, _CONTEXT)
        at = first.old_start - before
        old_range = _range(at, last.old_end + after)
        lines.append(
            f"@@ -{old_range} +{_range(first.new_start - before, last.new_end + after)} @@"
        )
        for change in changes:
            lines += [" " + each for each in old[at : change.old_start]]
            lines += ["-" + each for each in old[change.old_start : change.old_end]]
            lines += ["+" + each for each in new[change.new_start : change.new_end]]
            at = change.old_end
        lines += [" " + each for each in old[at : at + after]]
    return lines


def _nearby_changes(old: list[str], new: list[str]) -> list[list[_Change]]:
    """The changes, in groups whose lines of context touch."""
    groups: list[list[_Change]] = []
    old_start = new_start = 0
    for i, j in [*align(old, new), (len(old), len(new))]:
        if i > old_start or j > new_start:
            if not groups or old_start - groups[-1][-1].old_end > 2 * _CONTEXT:
                groups.append([])
            groups[-1].append(_Change(old_start, i, new_start, j))
        old_start, new_start = i + 1, j + 1
    return groups


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"


def _search(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    i = j = 0
    while i < len(old) and j < len(new):
        end = _furthest_path(old, new, i, j)
        found: list[tuple[int, int]] = []
        path: _Path | None = end
        while path is not None:
            found += [(path.i - back, path.j - back) for back in range(1, path.agreed + 1)]
            path = path.before
        pairs += reversed(found)
        i, j = end.i, end.j
    return pairs


def _furthest_path(old: list[str], new: list[str], i: int, j: int) -> _Path:
    # For each diagonal, the path that gets furthest with the edits made so far.
    paths = {i - j: _extended(old, new, i, j, None)}
    for _ in range(_EDITS_AT_A_TIME):
        steps: dict[int, tuple[int, _Path]] = {}
        for path in paths.values():
            if path.i == len(old) and path.j == len(new):
                return path
            for to_i, to_j in ((path.i + 1, path.j), (path.i, path.j + 1)):
                rival = steps.get(to_i - to_j)
                if to_i <= len(old) and to_j <= len(new) and (rival is None or rival[0] < to_i):
                    steps[to_i - to_j] = to_i, path
        paths = {
            diagonal: _extended(old, new, to_i, to_i - diagonal, before)
            for diagonal, (to_i, before) in steps.items()
        }
    # Among equals, the one that leaves the two lists most alike in length.
    goal = len(old) - len(new)
    return max(paths.values(), key=lambda path: (path.i + path.j, -abs(path.i - path.j - goal)))


def _extended(old: list[str], new: list[str], i: int, j: int, before: _Path | None) -> _Path:
    agreed = 0
    while i + agreed < len(old) and j + agreed < len(new) and old[i + agreed] == new[j + agreed]:
        agreed += 1
    return _Path(i + agreed, j + agreed, agreed, before)
