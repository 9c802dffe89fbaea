"""Reading and writing files, so that a failure is a message and leaves the old file whole."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO

from bcio.errors import FileError
from bcio.support.strings import printable

Path = str | os.PathLike[str]

_DESCRIPTORS = "/dev/fd"
_MOST_LINKS = 40
_ANY_WRITER = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_unfinished: set[str] = set()
_temporary_prefix = ContextVar("temporary_prefix", default=".bcio-")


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
        descriptor = _descriptor_named(path)
        if descriptor is not None:
            # Its file is the caller's, who may have written to it already, and may go on.
            with open(descriptor, "wb", closefd=False) as stream:
                yield stream
        elif _is_special(path) or not os.path.basename(path):
            # A device or a pipe must not be renamed over. For a folder, the system has the error.
            with open(path, "wb") as device:
                yield device
        else:
            with _replacement(os.path.realpath(path), old) as file:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _failure("write", path, error) from None


@contextmanager
def _replacement(target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    if old is not None and not (old.st_mode & _ANY_WRITER and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    temporary = os.path.join(os.path.dirname(target), f"{new_temporary_prefix()}.tmp")
    # The old file may be private, so its replacement is until it is complete.
    mode = 0o666 if old is None else 0o600
    _unfinished.add(temporary)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        if old is not None:
            os.chmod(temporary, stat.S_IMODE(old.st_mode))
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
        _unfinished.discard(temporary)


def remove_unfinished_files() -> None:
    """For a process that is about to end in the middle of writing."""
    for temporary in list(_unfinished):
        with suppress(OSError):
            os.unlink(temporary)


def forget_unfinished_files() -> None:
    """For a forked process, since they are its parent's."""
    _unfinished.clear()


def new_temporary_prefix() -> str:
    return _temporary_prefix.get() + os.urandom(6).hex()


@contextmanager
def temporaries_named(prefix: str) -> Iterator[None]:
    """Let another process tell the temporary files of this one, which may be killed outright."""
    token = _temporary_prefix.set(prefix)
    try:
        yield
    finally:
        _temporary_prefix.reset(token)


def remove_temporaries(prefix: str, folder: str) -> None:
    for parent, _, names in os.walk(folder):
        for name in names:
            if name.startswith(prefix):
                with suppress(OSError):
                    os.unlink(os.path.join(parent, name))


def _is_special(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def is_ordinary_file(path: Path) -> bool:
    """Whether another process can read the same from it, as from no pipe or descriptor."""
    return os.path.isfile(path) and _descriptor_named(path) is None


def _descriptor_named(path: Path) -> int | None:
    """The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath(_DESCRIPTORS):
            return int(name) if os.path.exists(path) else None
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def names_a_folder(path: str) -> bool:
    return os.path.isdir(path) or path.endswith(("/", os.sep))


def make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise _failure("make the folder", folder, error) from None


def would_collide(first: Path, second: Path) -> bool:
    """Whether writing to one of the paths would replace what the other holds."""
    is_stream = _is_special(first) or None not in map(_descriptor_named, (first, second))
    return not is_stream and os.path.realpath(first) == os.path.realpath(second)


def share_a_stream(first: Path, second: Path) -> bool:
    """Whether what is written to the two would be mixed in one pipe or open file."""
    with suppress(OSError):
        return os.path.samefile(first, second) and not os.path.samefile(first, os.devnull)
    return False


def _failure(action: str, path: Path, error: OSError) -> FileError:
    return FileError(f"{printable(os.fspath(path))}: cannot {action}: {error.strerror or error}")
