"""Ending tidily when another process asks for it."""

from __future__ import annotations

import signal

from bcio.io.files import remove_unfinished_files


def tidy_on_termination() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and `nohup` has asked for it to be ignored.
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, end_tidily)


def end_tidily(number: int, frame: object) -> None:
    """An exception would unwind too, but could be caught or break a library halfway."""
    remove_unfinished_files()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
