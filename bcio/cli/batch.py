"""What the commands that take many files share: `--jobs`, `--scheduler`, progress and failures."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Annotated

from bcio.cli.common import STANDARD_STREAM, read_input
from bcio.cli.main import BAD_INPUT, INTERNAL_ERROR
from bcio.cli.options import Option
from bcio.cli.progress import terminal_progress
from bcio.errors import BcioError
from bcio.io.inputs import WORTH_SHARING, Input, inputs_under
from bcio.io.workers import Workers, locate

Jobs = Annotated[
    int | None,
    Option(
        "-j",
        "--jobs",
        metavar="N",
        min=1,
        help="How many workers to use; by default, one for each core.",
        show_default=False,
    ),
]
Scheduler = Annotated[
    str | None,
    Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Work on this Dask cluster, which must see the files at the same paths.",
        show_default=False,
    ),
]


class Run:
    """One command's way through its inputs. A failure is shown at once, and stops nothing."""

    def __init__(self, inputs: list[Input], workers: Workers) -> None:
        self.inputs = inputs
        self.workers = workers
        #: The exit status so far.
        self.status = 0
        self._done = 0.0
        self._progress = terminal_progress()

    def workers_for_modules(self) -> Workers:
        """As `workers`, but a lone module is not worth starting a pool for."""
        workers, inputs = self.workers, self.inputs
        has_one_file = not (workers.is_serial or workers.is_foreign) and len(inputs) == 1
        return Workers(1) if has_one_file and not inputs[0].has_several_modules() else workers

    def advance(self, files: float = 1) -> None:
        self._done += files
        if self._progress is not None:
            self._progress("files", round(self._done), len(self.inputs))

    def warn(self, messages: Iterable[str]) -> None:
        for message in messages:
            self._say(f"warning: {message}")

    def fail(self, message: str, status: int = BAD_INPUT) -> None:
        self._say(f"error: {message}")
        self.status = max(self.status, status)

    def fail_with(self, error: Exception, place: str) -> None:
        if isinstance(error, BcioError):
            self.fail(str(error))
        elif isinstance(error, MemoryError):
            self.fail(f"{place}: out of memory")
        elif os.environ.get("BCIO_DEBUG"):
            raise error
        else:
            self.fail(f"{place}: internal error: {error!r}", INTERNAL_ERROR)

    def _say(self, text: str) -> None:
        if self._progress is not None:
            self._progress("files", 0, 0)
        print(text, file=sys.stderr)


@contextmanager
def start(
    paths: list[str], jobs: int | None, scheduler: str | None, leaving_out: str | None = None
) -> Iterator[Run]:
    """`leaving_out` is a folder that is passed over where it lies in one of `paths`."""
    inputs = [each for path in paths for each in _inputs(path, scheduler, leaving_out)]
    with _workers(inputs, jobs, scheduler) as workers:
        yield Run(inputs, workers)


def _inputs(path: str, scheduler: str | None, leaving_out: str | None) -> Iterable[Input]:
    if path != STANDARD_STREAM:
        return inputs_under(path, locate(path, scheduler is not None), leaving_out)
    data, name = read_input(path)
    return [Input(name, data)]


def _workers(
    inputs: list[Input], jobs: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        from bcio.io.cluster import connect

        return connect(scheduler, jobs)
    if jobs is None and sum(each.size for each in inputs) < WORTH_SHARING:
        jobs = 1
    return Workers(jobs)
