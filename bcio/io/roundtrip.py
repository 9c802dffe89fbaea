"""Checking that modules come back the same from being written and read again."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from bcio.containers.members import NoBitcodeError
from bcio.containers.search import find_bitcode
from bcio.errors import BcioError
from bcio.io.files import read_file
from bcio.io.loading import Entry, find_entries, is_text
from bcio.io.saving import encode_file
from bcio.ir.context import Context
from bcio.ir.diagnostics import Diagnostic
from bcio.ir.module import Module
from bcio.reader.file import find_modules
from bcio.reader.module import read_module
from bcio.support.strings import printable

Verdict = Literal["same", "different", "failed", "crashed", "skipped"]

_SHOWN_LENGTH = 200


@dataclass(frozen=True)
class Input:
    path: str
    #: Whether the user named it. Of the text files in a folder, only `*.ll` are taken for IR.
    is_named: bool = True
    #: Its bytes, if they do not come from the path.
    data: bytes | None = None
    #: Why it cannot be read, if that is known already.
    problem: str = ""


@dataclass(frozen=True)
class Outcome:
    """What became of one module, or of a file that did not get as far as its modules."""

    verdict: Verdict
    message: str = ""
    #: The `version` of its release, or zero.
    version: int = 0
    warnings: tuple[str, ...] = ()


def inputs_under(path: str) -> list[Input]:
    """The file itself, or the ordinary files of a folder and its subfolders, in order."""
    if not os.path.isdir(path):
        return [Input(path)]
    errors: list[OSError] = []
    paths = [
        os.path.join(folder, name)
        for folder, _, names in os.walk(path, onerror=errors.append)
        for name in names
    ]
    found = [Input(each, is_named=False) for each in sorted(paths) if os.path.isfile(each)]
    return found + [Input(str(e.filename), problem=f"cannot read: {e.strerror}") for e in errors]


def check_all(inputs: Iterable[Input], jobs: int) -> Iterator[list[Outcome]]:
    """The outcomes of each file, as it is finished."""
    waiting = deque(inputs)
    if jobs == 1 or len(waiting) < 2:
        yield from map(check_file, waiting)
        return
    while waiting:
        suspects: list[Input] = []
        yield from _run_pool(waiting, min(jobs, len(waiting)), suspects)
        # A worker that dies takes its pool along, so each file that was in hand is tried alone.
        for suspect in suspects:
            fatal: list[Input] = []
            yield from _run_pool(deque([suspect]), 1, fatal)
            if fatal:
                message = "its process was ended, perhaps for want of memory"
                yield [Outcome("failed", f"{printable(suspect.path)}: {message}")]


def _run_pool(waiting: deque[Input], jobs: int, unfinished: list[Input]) -> Iterator[list[Outcome]]:
    running: dict[Future[list[Outcome]], Input] = {}
    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < jobs:
                    future = pool.submit(check_file, waiting[0])
                    running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield future.result()
                    del running[future]
        except BrokenProcessPool:
            unfinished += running.values()


def _start_worker() -> None:
    # Ctrl-C ends the workers at once, and only the main process reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """However the main process ends, no worker is left waiting for its next file."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def check_file(file: Input) -> list[Outcome]:
    place = printable(file.path)
    if file.problem:
        return [Outcome("failed", f"{place}: {file.problem}")]
    try:
        data = read_file(file.path) if file.data is None else file.data
        if is_text(data) and not (file.is_named or file.path.endswith(".ll")):
            return [Outcome("skipped")]
        entries = find_entries(data, file.path)
    except NoBitcodeError as error:
        return [Outcome("skipped", str(error) if file.is_named else "")]
    except Exception as error:
        return [Outcome(*_failure(error, place))]
    return [_check_module(entry) for entry in entries]


def _check_module(entry: Entry) -> Outcome:
    # The command runs with the collector off, and IR is full of cycles.
    gc.collect(0)
    diagnostics: list[Diagnostic] = []
    version = 0
    verdict: Verdict
    try:
        module = entry.read(Context(diagnostic_handler=diagnostics.append))
        version = module.release.version
        difference = _first_difference(str(module), str(_written_and_reread(module, entry)))
        verdict, message = (
            ("different", f"{entry.place}: {difference}") if difference else ("same", "")
        )
    except Exception as error:
        verdict, message = _failure(error, entry.place)
    warnings = [each.message for each in diagnostics if each.severity == "warning"]
    return Outcome(verdict, message, version, tuple(warnings))


def _written_and_reread(module: Module, entry: Entry) -> Module:
    place = f"{entry.place}, as rewritten"
    members = find_bitcode(encode_file([module]), place)
    # A shader comes back with all the parts of its container.
    part = () if entry.member is None else entry.member.path[-1:]
    member = next((each for each in members if each.path == part), members[0])
    quiet = Context(diagnostic_handler=lambda diagnostic: None)
    # Text has no release of its own to be found again from the bitcode.
    release = module.release if entry.member is None else None
    twin = read_module(find_modules(member.bitcode)[0], quiet, module.name, place, release)
    # A hash is of the module's bits, so it is meant to change.
    if twin._origin.hash:
        twin._origin.hash = module._origin.hash
    return twin


def _first_difference(before: str, after: str) -> str:
    if before == after:
        return ""
    pairs = enumerate(zip_longest(before.split("\n"), after.split("\n"), fillvalue="(the end)"), 1)
    number, (old, new) = next(each for each in pairs if each[1][0] != each[1][1])
    column = next(at for at, (one, other) in enumerate(zip_longest(old, new)) if one != other)
    start = max(0, column - _SHOWN_LENGTH // 2)
    old, new = (line[start : start + _SHOWN_LENGTH] for line in (old, new))
    return f"line {number} of the text has changed\n  - {old}\n  + {new}"


def _failure(error: Exception, place: str) -> tuple[Verdict, str]:
    """One file must not stop the rest, even if it meets a bug."""
    if isinstance(error, BcioError):
        return "failed", str(error)
    if isinstance(error, MemoryError):
        return "failed", f"{place}: out of memory"
    if os.environ.get("BCIO_DEBUG"):
        raise error
    return "crashed", f"{place}: internal error: {error!r}"
