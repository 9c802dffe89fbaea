"""The files of a batch: finding them in folders, and telling which are worth taking apart."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from bcio.containers.members import NoBitcodeError
from bcio.errors import BcioError, FileError
from bcio.io.files import is_ordinary_file, read_file
from bcio.io.loading import Entry, chosen_entries, find_entries, is_text
from bcio.support.strings import printable

#: Fewer bytes are dealt with sooner than other processes are started, or sent a part each.
WORTH_SHARING = 1 << 18


class Input(NamedTuple):
    #: What messages call it.
    name: str
    #: Its path, or its bytes.
    source: str | bytes
    #: Its path below the folder in which it was found; None if the user named it.
    subpath: str | None = None
    #: The message, if it is known already that it cannot be read.
    problem: str = ""

    @property
    def size(self) -> int:
        with suppress(OSError):
            source = self.source
            return len(source) if isinstance(source, bytes) else os.path.getsize(source)
        return 0

    def read(self) -> bytes:
        """Of the text files in a folder, only `*.ll` are taken for IR."""
        if self.problem:
            raise FileError(self.problem)
        data = self.source if isinstance(self.source, bytes) else read_file(self.source)
        if self.subpath is not None and is_text(data) and not self.name.endswith(".ll"):
            raise NoBitcodeError("there is no bitcode: this is text").within(printable(self.name))
        return data

    def entries(self, choice: str | int | None = None, takes_all: bool = False) -> list[Entry]:
        entries = find_entries(self.read(), self.name)
        return entries if takes_all else chosen_entries(entries, choice, self.name)

    def has_several_modules(self) -> bool:
        with suppress(BcioError):
            return len(self.entries()) > 1
        return False


def inputs_under(name: str, path: str, leaving_out: str | None = None) -> Iterator[Input]:
    """The file at `path`, or the ordinary files of that folder and its subfolders, in order."""
    if not os.path.isdir(path):
        yield _named_file(name, path)
        return
    left_out = leaving_out and os.path.realpath(leaving_out)
    errors: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=errors.append):
        subfolders[:] = [
            each
            for each in sorted(subfolders)
            if os.path.realpath(os.path.join(folder, each)) != left_out
        ]
        for file in [os.path.join(folder, each) for each in sorted(names)]:
            if os.path.isfile(file):
                subpath = os.path.relpath(file, path)
                yield Input(os.path.join(name, subpath), file, subpath)
    for error in errors:
        problem = f"{printable(error.filename)}: cannot read: {error.strerror}"
        yield Input(error.filename, b"", problem=problem)


def _named_file(name: str, path: str) -> Input:
    if is_ordinary_file(path):
        return Input(name, path)
    try:
        return Input(name, read_file(name))
    except FileError as error:
        return Input(name, b"", problem=str(error))


def are_outsized(inputs: Sequence[Input], worker_count: int) -> list[bool]:
    """For each, whether it is more than one worker's share, and so would keep the rest waiting."""
    sizes = [each.size for each in inputs]
    share = max(sum(sizes) / worker_count, WORTH_SHARING)
    return [size > share for size in sizes]
