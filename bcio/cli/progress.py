"""One line of progress on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

from bcio.cli.streams import terminal

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_BAR = 30


class _ProgressLine:
    def __init__(self) -> None:
        self._next_draw = time.monotonic() + _QUIET_SECONDS
        self._shown = ""

    def report(self, stage: str, done: int, total: int) -> None:
        if done + 1 >= total:
            self._draw("")
        elif time.monotonic() >= self._next_draw and not (
            stage == "printing" and sys.stdout.isatty()
        ):
            self._next_draw = time.monotonic() + _REDRAW_SECONDS
            self._draw(f"{stage} [{'#' * (done * _BAR // total):{_BAR}}] {done}/{total}")

    def _draw(self, line: str) -> None:
        if line or self._shown:
            # The cursor goes back to the start, so that a message overwrites the line.
            print(line.ljust(len(self._shown)), end="\r", file=terminal(), flush=True)
            self._shown = line


def terminal_progress() -> Callable[[str, int, int], None] | None:
    """A progress callback for a context; None if standard error is no terminal."""
    return _ProgressLine().report if sys.stderr.isatty() else None
