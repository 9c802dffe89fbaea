"""Reading and writing files, so that a failure is a message and leaves the old file whole."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from bcio.errors import FileError
from bcio.support.strings import printable

Path = str | os.PathLike[str]


def read_file(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise _failure("read", path, error) from None


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A temporary file that takes the place of `path` if the `with` block ends well."""
    try:
        old = os.stat(path) if os.path.exists(path) else None
        if old is not None and not stat.S_ISREG(old.st_mode):
            # A device or a pipe must not be renamed over.
            with open(path, "wb") as device:
                yield device
            return
        target = os.path.realpath(path)
        temporary = os.path.join(os.path.dirname(target), f".bcio-{os.urandom(6).hex()}.tmp")
        try:
            with open(temporary, "xb") as file:
                yield file
            if old is not None:
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
            os.replace(temporary, target)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(temporary)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _failure("write", path, error) from None


def _failure(action: str, path: Path, error: OSError) -> FileError:
    return FileError(f"{printable(os.fspath(path))}: cannot {action}: {error.strerror or error}")
