"""What `bcio opt` can say about the passes that it runs. All of it goes to standard error."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bcio.analysis.diff import unified_hunks
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.text.printer.entities import text_of
from bcio.transforms.manager import describe
from bcio.transforms.registry import Pass


def _say(text: str) -> None:
    print(text, file=sys.stderr)


def _say_table(rows: list[tuple[str, ...]]) -> None:
    width = max(len(row[0]) for row in rows)
    for name, *numbers in rows:
        _say(name.ljust(width) + "".join([number.rjust(10) for number in numbers]))


@contextmanager
def print_changes(step: Pass, unit: Function | Module) -> Iterator[None]:
    before = text_of(unit).splitlines()
    yield
    hunks = unified_hunks(before, text_of(unit).splitlines())
    if hunks:
        title = f"{step.name} on {describe(unit)}"
        _say("\n".join([f"--- before {title}", f"+++ after {title}", *hunks]))


class BisectLimit:
    """A pass gate that lets the first `limit` runs through, or with -1 all, and numbers each."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.count = 0

    def __call__(self, name: str, unit: str) -> bool:
        self.count += 1
        runs = self.limit < 0 or self.count <= self.limit
        _say(f"BISECT: {'' if runs else 'NOT '}running pass ({self.count}) {name} on {unit}")
        return runs


class PassTimer:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self.runs: Counter[str] = Counter()

    @contextmanager
    def measure(self, step: Pass, unit: Function | Module) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[step.name] = self.seconds.get(step.name, 0) + time.perf_counter() - start
        self.runs[step.name] += 1

    def report(self) -> None:
        rows = [(name, str(self.runs[name]), f"{took:.4f}") for name, took in self.seconds.items()]
        _say_table([("pass", "runs", "seconds"), *rows])


class Statistics:
    """ARC calls by kind, and all instructions, before and after the passes."""

    def __init__(self) -> None:
        self.before: Counter[str] = Counter()
        self.after: Counter[str] = Counter()

    @contextmanager
    def measure(self, module: Module) -> Iterator[None]:
        self.before.update(_counts(module))
        yield
        self.after.update(_counts(module))

    def report(self) -> None:
        names = dict.fromkeys([*self.before, *self.after])
        rows = [(name, str(self.before[name]), str(self.after[name])) for name in names]
        _say_table([("", "before", "after"), *rows])


def _counts(module: Module) -> dict[str, int]:
    from bcio.transforms.arc.kinds import count_arc_calls

    instructions = sum(len(function.instructions) for function in module.functions)
    return {"instructions": instructions, **count_arc_calls(module)}
