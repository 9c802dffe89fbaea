"""Calling a function on every module of many files, on many cores or machines."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from bcio.containers.members import NoBitcodeError
from bcio.errors import BcioError
from bcio.io.cluster import DaskClient, workers_of
from bcio.io.inputs import Input, are_outsized, inputs_under
from bcio.io.loading import Entry, Source
from bcio.io.workers import WorkerError, Workers, detached, in_turn, locate
from bcio.ir.context import Context
from bcio.ir.diagnostics import Diagnostic
from bcio.ir.module import Module
from bcio.support.strings import printable

if TYPE_CHECKING:
    from concurrent.futures import Executor

__all__ = ["ModuleResult", "map_modules"]

Value = TypeVar("Value")

# So many files for each worker are weighed against each other, to find the outsized ones.
_FILES_WEIGHED = 8


@dataclass(frozen=True)
class ModuleResult(Generic[Value]):
    """What became of one module, or of a file whose modules could not be found.

    `path` is the file's, and empty for bytes. `name` is the module's within its container, and
    `place` is how messages refer to it, such as "lib.a(x.o)". `error` is what reading the module or
    the function raised, or None. `warnings` are the messages that its context was given.
    """

    path: str
    name: str
    place: str
    error: Exception | None = None
    warnings: tuple[str, ...] = ()
    _value: Value | None = None

    @property
    def value(self) -> Value:
        """What the function returned. If there is an `error`, this raises it."""
        if self.error is not None:
            raise self.error
        return cast(Value, self._value)

    def __reduce__(self) -> tuple[Any, ...]:
        error = None if self.error is None else _portable(self.error)
        return ModuleResult, (self.path, self.name, self.place, error, self.warnings, self._value)


def map_modules(
    function: Callable[[Module], Value],
    paths: Source | Iterable[Source],
    *,
    executor: Executor | DaskClient | None = None,
    jobs: int | None = None,
) -> Iterator[ModuleResult[Value]]:
    """Call `function` on every module of these files and folders, and yield results as they finish.

    The calls run on `executor`, which is any from `concurrent.futures` or a Dask client, or else in
    a pool of processes. `jobs` is the number of workers: by default one for each core, or for each
    thread of the Dask cluster. With `jobs=1` and no executor, all runs in this process.

    Each module is yielded once, and a failure stops no other. Files in a folder that hold no
    bitcode are skipped. Only a few files for each worker are queued at a time.
    """
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be at least 1")
    if isinstance(executor, DaskClient):
        workers = workers_of(executor, jobs)
    else:
        workers = Workers(jobs, executor)
    if executor is None and not workers.is_serial:
        # A function that cannot be sent is one error now, and not one for each module.
        pickle.dumps(function)
    is_one = isinstance(paths, (str, os.PathLike, bytes, bytearray, memoryview))
    sources = cast(Iterable[Source], [paths] if is_one else paths)
    return _results(function, sources, workers)


def _results(
    function: Callable[[Module], Value], sources: Iterable[Source], workers: Workers
) -> Iterator[ModuleResult[Value]]:
    inputs = (each for source in sources for each in _inputs_of(source, workers))
    with workers:
        for _, results in Survey(partial(_on_module, function), workers).run(inputs):
            yield from results


def _inputs_of(source: Source, workers: Workers) -> Iterable[Input]:
    if isinstance(source, (bytes, bytearray, memoryview)):
        return [Input("", bytes(source))]
    return inputs_under(os.fspath(source), locate(os.fspath(source), workers.is_foreign))


def _on_module(function: Callable[[Module], Value], entry: Entry, context: Context) -> Value:
    return function(entry.read(context))


@dataclass(frozen=True)
class _Task(Generic[Value]):
    """A whole file, which the worker reads, or one module of a file that has been taken apart."""

    function: Callable[[Entry, Context], Value]
    file: Input
    choice: str | None
    takes_all: bool
    entry: Entry | None = None
    #: How much of the file it is.
    share: float = 1

    def entries(self) -> list[Entry]:
        return [self.entry] if self.entry else self.file.entries(self.choice, self.takes_all)

    def pieces(self) -> list[_Task[Value]]:
        """A task for each module; none if that would be no more than this one."""
        with suppress(BcioError, MemoryError):
            if len(entries := self.entries()) > 1:
                piece = replace(self, file=self.file._replace(source=b""), share=1 / len(entries))
                return [replace(piece, entry=entry) for entry in entries]
        return []

    def failure(self, error: Exception) -> ModuleResult[Value]:
        if self.entry is None:
            return ModuleResult(self.file.name, "", printable(self.file.name), error)
        return ModuleResult(self.file.name, self.entry.name, self.entry.place, error)

    def perform(self) -> list[ModuleResult[Value]]:
        try:
            entries = self.entries()
        except Exception as error:
            is_passed_over = isinstance(error, NoBitcodeError) and self.file.subpath is not None
            return [] if is_passed_over else [self.failure(detached(error))]
        return [self._call(entry) for entry in in_turn(entries)]

    def _call(self, entry: Entry) -> ModuleResult[Value]:
        diagnostics: list[Diagnostic] = []
        value = error = None
        try:
            value = self.function(entry, Context(diagnostic_handler=diagnostics.append))
        except Exception as raised:
            error = detached(raised)
        warnings = tuple(each.message for each in diagnostics if each.severity == "warning")
        return ModuleResult(self.file.name, entry.name, entry.place, error, warnings, value)


@dataclass(frozen=True)
class Survey(Generic[Value]):
    """`function` for each module that `choice` names, or with `takes_all` for every one."""

    function: Callable[[Entry, Context], Value]
    workers: Workers
    choice: str | None = None
    takes_all: bool = False

    def run(
        self, inputs: Iterable[Input], in_order: bool = False
    ) -> Iterator[tuple[float, list[ModuleResult[Value]]]]:
        """The results of each task, with how much of a file that was."""
        for task, results in self.workers.run(_Task.perform, self._tasks(iter(inputs)), in_order):
            yield task.share, self._recovered(task, results)

    def _tasks(self, inputs: Iterator[Input]) -> Iterator[_Task[Value]]:
        count = self.workers.count
        while group := list(islice(inputs, count * _FILES_WEIGHED)):
            for file, is_outsized in zip(group, are_outsized(group, count), strict=True):
                task = _Task(self.function, file, self.choice, self.takes_all)
                yield from (is_outsized and task.pieces()) or [task]

    def _recovered(
        self, task: _Task[Value], results: list[ModuleResult[Value]] | WorkerError
    ) -> list[ModuleResult[Value]]:
        """If a file's task was lost, only the module that is to blame fails."""
        if not isinstance(results, WorkerError):
            return results
        if pieces := task.pieces():
            retried = self.workers.run(_Task.perform, pieces, in_order=True)
            return [each for piece, result in retried for each in self._recovered(piece, result)]
        failure = task.failure(results)
        results.within(failure.place)
        return [failure]


def _portable(error: Exception) -> Exception:
    """Many an exception is pickled well, and then fails to be rebuilt, which breaks a pool."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        stand_in = RuntimeError(f"{type(error).__name__}: {error}")
        stand_in.__notes__ = getattr(error, "__notes__", [])
        return stand_in
    return error
