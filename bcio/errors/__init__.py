"""Every failure that bcio reports."""

from __future__ import annotations

from typing import Self

__all__ = [
    "BcioError",
    "CancelledError",
    "FileError",
    "FormatError",
    "IRError",
    "LinkError",
    "ParseError",
    "PassError",
    "TargetError",
]


class BcioError(Exception):
    """The root of all of bcio's errors. Its text is one message for a person."""

    def within(self, place: str) -> Self:
        """Put `place` (a file, a function, a record) in front of the message."""
        if place:
            self.args = (f"{place}: {self.args[0]}", *self.args[1:])
        return self


class FormatError(BcioError):
    """The input is not well-formed bitcode, or not a container that holds any."""


class LocatedError(FormatError):
    """A `FormatError` whose message already names the block, the record and the bit."""


class FileError(BcioError):
    """A file could not be read or written."""


class IRError(BcioError):
    """A request would make the IR inconsistent, or names something that it lacks."""


class TargetError(BcioError):
    """The module holds something that the release being written cannot express."""


class LinkError(BcioError):
    """Two modules cannot be joined, as when both define one symbol."""


class CancelledError(BcioError):
    """The context's progress callback asked to stop."""


class PassError(BcioError):
    """A pass is unknown, or a plugin failed."""


class ParseError(FormatError):
    """IR text is wrong at `line` and `column`, which count from 1. The message shows the place."""

    line: int = 0
    column: int = 0
