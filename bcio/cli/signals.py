"""Ending tidily when another process asks for it."""

from __future__ import annotations

import os
import signal
import sys

# As a shell reports a process that a signal has ended.
_STATUS_BASE = 128


def unwind_on_termination() -> None:
    """Let SIGTERM and SIGHUP end the workers, and unwind, which removes temporary files."""
    main_process = os.getpid()

    def stop(number: int, frame: object) -> None:
        # A forked worker inherits this handler, and has nothing to tidy.
        if os.getpid() != main_process:
            os._exit(_STATUS_BASE + number)
        if "multiprocessing" in sys.modules:
            for worker in sys.modules["multiprocessing"].active_children():
                worker.kill()
        raise SystemExit(_STATUS_BASE + number)

    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and `nohup` has asked for it to be ignored.
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, stop)
