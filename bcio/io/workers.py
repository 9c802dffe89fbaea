"""Running many tasks here, in a pool or on any executor, so that each has exactly one outcome."""

from __future__ import annotations

import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Self, TypeVar

from bcio.errors import BcioError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future
    from queue import SimpleQueue

__all__ = ["WorkerError"]

Task = TypeVar("Task")
Result = TypeVar("Result")

# Each worker has its next tasks at hand, so that it does not wait for a message to go and return.
_TASKS_PER_WORKER = 3
# How long to wait for a result before asking whether the workers are still there.
_PATIENCE_SECONDS = 0.5
# Windows cannot wait on more processes.
_MOST_WINDOWS_WORKERS = 61


class WorkerError(BcioError):
    """A task did not come back: its worker died, or it could not be sent there or back."""


class Workers:
    """`count` workers: those of `executor`, or else this process if it is 1, or else a pool.

    The pool starts with the first task, and ends with the `with` block. `is_lost` is for an
    executor that can go away without finishing or cancelling its tasks.
    """

    def __init__(
        self,
        count: int | None = None,
        executor: Executor | None = None,
        is_lost: Callable[[], bool] = lambda: False,
    ) -> None:
        self._is_lost = is_lost
        self.count = count or _cores()
        self.is_serial = executor is None and self.count == 1
        #: Whether the workers may be on other machines, and in another working directory.
        self.is_foreign = executor is not None
        self._executor = executor

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if self._executor is not None and not self.is_foreign:
            self._executor.shutdown(cancel_futures=True)

    def run(
        self, function: Callable[[Task], Result], tasks: Iterable[Task], in_order: bool = False
    ) -> Iterator[tuple[Task, Result | WorkerError]]:
        """Each task with its result, as it finishes. `function` returns failures, not raises them.

        Only a few tasks for each worker are taken from `tasks` ahead of the results. With
        `in_order`, results are held back until all the earlier ones are there.
        """
        if self.is_serial:
            yield from ((task, function(task)) for task in in_turn(tasks))
            return
        early: dict[int, tuple[Task, Result | WorkerError]] = {}
        given = 0
        for number, task, result in self._finished(function, enumerate(tasks)):
            early[number if in_order else given] = task, result
            while given in early:
                yield early.pop(given)
                given += 1

    def _finished(
        self, function: Callable[[Task], Result], tasks: Iterator[tuple[int, Task]]
    ) -> Generator[tuple[int, Task, Result | WorkerError], None, None]:
        from queue import SimpleQueue

        finished: SimpleQueue[Future[Result]] = SimpleQueue()
        running: dict[Future[Result], tuple[int, Task]] = {}
        # A dying worker takes other tasks along, so each lost one has a second try, alone.
        suspects: deque[tuple[int, Task]] = deque()
        most = self.count * _TASKS_PER_WORKER

        def start(numbered: tuple[int, Task]) -> None:
            future = self._submit(function, numbered[1])
            running[future] = numbered
            future.add_done_callback(finished.put)

        try:
            while True:
                is_second_try = bool(suspects) and not running
                if is_second_try:
                    start(suspects.popleft())
                elif not suspects:
                    while len(running) < most and (numbered := next(tasks, None)):
                        start(numbered)
                if not running:
                    return
                future = self._next_of(finished)
                number, task = running.pop(future)
                result = _result_of(future)
                if isinstance(result, WorkerError) and not is_second_try:
                    suspects.append((number, task))
                else:
                    yield number, task, result
        finally:
            for future in running:
                future.cancel()

    def _next_of(self, finished: SimpleQueue[Future[Result]]) -> Future[Result]:
        from queue import Empty

        while not self._is_lost():
            with suppress(Empty):
                return finished.get(timeout=_PATIENCE_SECONDS)
        raise WorkerError("the connection to the scheduler is lost")

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        if self._executor is None:
            from bcio.io.pool import LocalPool

            self._executor = LocalPool(self.count)
        try:
            return self._executor.submit(_perform, function, task)
        except Exception as error:
            raise WorkerError(f"the workers take no more tasks: {error}") from error


def locate(path: str, is_foreign: bool) -> str:
    """The path by which a worker finds this file."""
    return os.path.join(os.getcwd(), path) if is_foreign else path


def in_turn(items: Iterable[Task]) -> Iterator[Task]:
    """Each item, once the IR that was built for the one before is freed. Keep none of that."""
    for index, item in enumerate(items):
        if index:
            _free_garbage()
        yield item


def detached(error: Exception) -> Exception:
    """With its traceback as text, which keeps no module alive and can go to another process."""
    if not isinstance(error, BcioError):
        import traceback

        error.add_note("".join(["Raised at:\n", *traceback.format_tb(error.__traceback__)]).strip())
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)


def _free_garbage() -> None:
    # The command runs with the collector off, and IR is full of cycles.
    if not gc.isenabled():
        gc.collect(0)


def _perform(function: Callable[[Task], Result], task: Task) -> Result:
    _free_garbage()
    return function(task)


def _result_of(future: Future[Result]) -> Result | WorkerError:
    from concurrent.futures import BrokenExecutor

    if future.cancelled():
        return WorkerError("its task was cancelled")
    error = future.exception()
    if error is None:
        return future.result()
    if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
        return WorkerError("its process was ended, perhaps for want of memory")
    return WorkerError(f"its task did not come back from the worker: {error!r}")


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    count = os.cpu_count() or 1
    return min(count, _MOST_WINDOWS_WORKERS) if sys.platform == "win32" else count
