"""The processes that do a batch's work on this machine."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from bcio.io import files, signals

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class LocalPool(Executor):
    """A process pool that starts again after a worker has died, which ends Python's own."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._pool = self._new_pool()

    def submit(
        self,
        function: Callable[Parameters, Result],
        /,
        *arguments: Parameters.args,
        **keywords: Parameters.kwargs,
    ) -> Future[Result]:
        try:
            return self._pool.submit(function, *arguments, **keywords)
        except BrokenExecutor:
            self._pool.shutdown()
            self._pool = self._new_pool()
            return self._pool.submit(function, *arguments, **keywords)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.shutdown(wait, cancel_futures=cancel_futures)

    def _new_pool(self) -> ProcessPoolExecutor:
        start = partial(_start_worker, gc.isenabled())
        return ProcessPoolExecutor(self._size, initializer=start)


def _start_worker(collects_cycles: bool) -> None:
    # A forked worker has a copy of the main process, whose files and objects are not its business.
    files.forget_unfinished_files()
    gc.freeze()
    if not collects_cycles:
        gc.disable()
    signals.tidy_on_termination()
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        # Ctrl-C ends the workers at once, and only the main process reports it.
        signal.signal(signal.SIGINT, signals.end_tidily)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """However the main process ends, no worker is left waiting for its next task."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    files.remove_unfinished_files()
    os._exit(1)
