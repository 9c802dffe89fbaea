"""Where the results of `bcio opt` go: one file's to `-o`, and those of many into a folder."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from bcio.cli import common
from bcio.cli.batch import Run
from bcio.cli.optimizer import Attempt, Optimizer
from bcio.cli.options import UsageError
from bcio.containers.members import NoBitcodeError
from bcio.errors import FileError
from bcio.io import files
from bcio.io.inputs import Input, are_outsized
from bcio.io.transforming import FileTransform, NewContext, Spread, Transform
from bcio.io.workers import WorkerError, in_turn, locate
from bcio.support.strings import printable


class Output(NamedTuple):
    #: None if nothing is written.
    path: str | None
    as_text: bool
    #: The module to pick from a container.
    choice: str | None
    #: Whether text has `uselistorder` directives.
    use_orders: bool = False


class _Job(NamedTuple):
    """One of many files."""

    file: Input
    output: Output
    temporary_prefix: str
    #: Why its result cannot be written, which matters only if it holds a module.
    obstacle: str


def write_one(run: Run, optimizer: Optimizer, output: Output) -> None:
    file, workers = run.inputs[0], run.workers
    spread = None if workers.is_serial else partial(optimizer.spread, workers, common.new_context)
    tools = optimizer.transform, common.new_context, spread
    transform = FileTransform(file.read(), file.name, output.choice, *tools)
    path = output.path
    if path and files.names_a_folder(path) and (output.as_text or not transform.fills_a_folder()):
        if isinstance(file.source, bytes):
            raise UsageError("name a file, since the input has no name", "-o")
        path = os.path.join(path, output_name(file, output.as_text))
        if files.would_collide(path, file.name):
            raise FileError(f"{printable(path)}: cannot write: it is the input")
        _write(transform, output._replace(path=path), makes_folder=True)
    else:
        _write(transform, output, makes_folder=False)
    optimizer.report(file.name)


def write_many(run: Run, optimizer: Optimizer, output: Output) -> None:
    prefix = files.new_temporary_prefix()
    jobs = list(_jobs(run, output, prefix))
    counts, warnings = Counter[str](), Counter[str]()
    try:
        for job, attempt in _attempts(run, optimizer, jobs):
            is_verbose = optimizer.converter.verbose
            run.warn(attempt.warnings if is_verbose else _first_ones(job.file, attempt, warnings))
            counts[_report(run, job.file, attempt)] += 1
            run.advance()
    finally:
        if output.path is not None and not run.workers.is_serial:
            # A worker that was killed has had no chance to.
            files.remove_temporaries(prefix, output.path)
    run.warn(
        f"{_files(count - 1)} more, which --verbose names: {text}"
        for text, count in warnings.items()
        if count > 1
    )
    optimizer.report(_files(counts["done"]))
    done = f"{counts['done']} {'done' if output.path is None else 'written'}"
    others = [f"{counts[each]} {each}" for each in ("failed", "without bitcode") if counts[each]]
    print(f"files: {', '.join([done, *others])}", file=sys.stderr)
    if not counts["done"] + counts["failed"]:
        run.fail("there is no module to read")


def _attempts(
    run: Run, optimizer: Optimizer, jobs: list[_Job]
) -> Iterator[tuple[_Job, Attempt[None]]]:
    """A worker takes a whole file, unless it is so large that they had better share its modules."""
    workers = run.workers
    shared: list[_Job] = []
    whole: list[_Job] = []
    outsized = are_outsized([job.file for job in jobs], workers.count)
    for job, is_outsized in zip(jobs, outsized, strict=True):
        (shared if is_outsized and job.file.has_several_modules() else whole).append(job)
    if not workers.is_serial:
        # A large file that came last would leave the other workers idle.
        whole.sort(key=lambda job: job.file.size, reverse=True)
    yield from optimizer.attempts(workers, _perform, whole)

    def share(job: _Job, transform: Transform, new_context: NewContext) -> None:
        _perform(job, transform, new_context, partial(optimizer.spread, workers, new_context))

    for job in in_turn(shared):
        attempt = optimizer.attempt(partial(share, job))
        if attempt.error is None:
            optimizer.converter.losses.update(attempt.losses)
        yield job, attempt


def _files(count: int) -> str:
    return f"{count} file{'s' * (count != 1)}"


def _first_ones(file: Input, attempt: Attempt[None], seen: Counter[str]) -> Iterator[str]:
    """The warnings that no other file has given. `seen` counts the files that gave each."""
    prefix = f"{printable(file.name)}: "
    for warning in dict.fromkeys(attempt.warnings):
        text = warning.removeprefix(prefix)
        seen[text] += 1
        if seen[text] == 1:
            yield warning


def _report(run: Run, file: Input, attempt: Attempt[None]) -> str:
    error, place = attempt.error, printable(file.name)
    if error is None:
        return "done"
    if isinstance(error, NoBitcodeError) and file.subpath is not None:
        return "without bitcode"
    if isinstance(error, WorkerError) and not str(error).startswith(place):
        error.within(place)
    run.fail_with(error, place)
    return "failed"


def _jobs(run: Run, output: Output, prefix: str) -> Iterator[_Job]:
    if output.path is None:
        yield from (_Job(file, output, prefix, "") for file in run.inputs)
        return
    taken = {_identity(file.name): f"the input {printable(file.name)}" for file in run.inputs}
    for file in run.inputs:
        path = os.path.join(output.path, output_name(file, output.as_text))
        other = taken.get(_identity(path))
        taken.setdefault(_identity(path), f"the result of {printable(file.name)}")
        obstacle = f"its result, {printable(path)}, would replace {other}" if other else ""
        located = output._replace(path=locate(path, run.workers.is_foreign))
        yield _Job(file, located, prefix, obstacle)


def _identity(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def output_name(file: Input, as_text: bool) -> str:
    name = file.subpath or os.path.basename(file.name)
    if as_text:
        return name.removesuffix(".ll").removesuffix(".bc") + ".ll"
    return name.removesuffix(".ll") + ".bc" if name.endswith(".ll") else name


def _perform(
    job: _Job, transform: Transform, new_context: NewContext, spread: Spread | None = None
) -> None:
    file, output = job.file, job.output
    whole = FileTransform(file.read(), file.name, output.choice, transform, new_context, spread)
    if job.obstacle:
        raise FileError(job.obstacle).within(printable(file.name))
    with files.temporaries_named(job.temporary_prefix):
        _write(whole, output, makes_folder=True)


def _write(transform: FileTransform, output: Output, makes_folder: bool) -> None:
    path = output.path
    if path is None:
        transform.discard()
        return
    if makes_folder:
        files.make_folder(os.path.dirname(path))
    if output.as_text:
        with common.text_output(path) as write:
            transform.print(write, output.use_orders)
    else:
        is_stream = path == common.STANDARD_STREAM
        transform.write(None if is_stream else path, partial(common.write_bitcode, path))
