"""What `bcio diff` prints of two files."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Callable, Iterator

from bcio.analysis.comparison import Difference, compare_modules
from bcio.io.loading import Entry
from bcio.ir.context import Context
from bcio.support.strings import printable

_VERDICTS = {"removed": "only in the first", "added": "only in the second", "changed": "differs"}


def difference_lines(
    first: list[Entry], second: list[Entry], is_brief: bool, new_context: Callable[[], Context]
) -> Iterator[str]:
    """Two lone modules are compared whatever their names. Otherwise modules are paired by name."""
    if len(first) == len(second) == 1:
        yield from _module_lines(first[0], second[0], "", is_brief, new_context)
        return
    old, new = _by_label(first), _by_label(second)
    for label, entry in old.items():
        if label in new:
            yield from _module_lines(entry, new[label], f"{label}: ", is_brief, new_context)
        else:
            yield _heading(Difference(label, "removed", []))
    yield from [_heading(Difference(label, "added", [])) for label in new if label not in old]


def _by_label(entries: list[Entry]) -> dict[str, Entry]:
    """Modules of one name, or of none, are told apart by their order."""
    seen: Counter[str] = Counter()
    labelled = {}
    for entry in entries:
        name = printable(entry.name)
        while True:
            label = f"{name}[{seen[name]}]" if seen[name] or not name else name
            seen[name] += 1
            if f"module {label}" not in labelled:
                break
        labelled[f"module {label}"] = entry
    return labelled


def _module_lines(
    first: Entry, second: Entry, prefix: str, is_brief: bool, new_context: Callable[[], Context]
) -> Iterator[str]:
    # The command runs with the collector off, and IR is full of cycles.
    gc.collect(0)
    for difference in compare_modules(first.read(new_context()), second.read(new_context())):
        yield prefix + _heading(difference)
        if not is_brief:
            yield from ["  " + line.replace("\n", f"\n  {line[0]}") for line in difference.lines]


def _heading(difference: Difference) -> str:
    return f"{difference.subject}: {_VERDICTS[difference.change]}"
