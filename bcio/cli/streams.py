"""The standard streams of the command, which may be closed, full or a terminal."""

from __future__ import annotations

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import IO, Any, TextIO, cast

from bcio.errors import FileError
from bcio.support.strings import printable

_NOT_PLAIN = re.compile(r"[^\n\t -~]")
# Files report their own failures, so one of these that gets as far as the top is a stream's.
_WRITE_FAILURES = (errno.EBADF, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOSPC)


def hold_closed_streams() -> None:
    """Fill each closed descriptor, or else the next file to be opened would become that stream.

    Input and output are opened the wrong way round, so that using them fails as it should.
    """
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


class _Messages:
    """Standard error, as all messages reach it: as text that a terminal does not act on."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        shown = _NOT_PLAIN.sub(lambda found: printable(found[0]), text)
        try:
            self.stream.write(shown)
            self.stream.flush()
        except OSError:
            # A message that nobody can read is no reason to give up the work.
            _abandon(self.stream)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def escaped_messages() -> Iterator[None]:
    with redirect_stderr(cast(TextIO, _Messages(sys.stderr))):
        yield


def terminal() -> TextIO:
    """Standard error with nothing escaped, for drawing progress."""
    stream: object = sys.stderr
    return stream.stream if isinstance(stream, _Messages) else sys.stderr


@contextmanager
def reporting_output_failures() -> Iterator[None]:
    """Make a message of a failure to write to standard output. A reader may leave early."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _abandon(sys.stdout)
        raise
    except OSError as error:
        if error.errno not in _WRITE_FAILURES:
            raise
        _abandon(sys.stdout)
        raise FileError(f"cannot write to standard output: {error.strerror}") from None


def read_standard_input() -> bytes:
    try:
        return sys.stdin.buffer.read()
    except OSError as error:
        raise FileError(f"cannot read standard input: {error.strerror}") from None


def _abandon(stream: IO[str]) -> None:
    """Python would try the failed write again on its way out, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
