"""Replacing pieces of a file whose headers hold offsets, and leaving every other byte as it is."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable

from bcio.errors import FormatError

_NOT_ZERO = re.compile(rb"[^\0]")


class Splice:
    """`data` with new contents for some pieces, each given as its offset, size and contents.

    Zeros follow the new contents, so that all that comes later moves by a multiple of `alignment`.
    The pieces must lie past `headers_end`, so that the caller can patch the headers where they are.
    """

    def __init__(
        self,
        data: bytes,
        pieces: Iterable[tuple[int, int, bytes]],
        alignment: int,
        headers_end: int,
    ) -> None:
        self.data = bytearray()
        self._ends, self._shifts = [0], [0]
        for offset, size, contents in sorted(pieces):
            if offset < max(headers_end, self._ends[-1]):
                raise FormatError(f"the module at {offset} overlaps a header or another module")
            self.data += data[self._ends[-1] : offset] + padded(contents, size, alignment)
            self._ends.append(offset + size)
            self._shifts.append(len(self.data) - offset - size)
        self.data += data[self._ends[-1] :]

    def moved(self, offset: int) -> int:
        """Where the byte that was at `offset` is now."""
        index = bisect_right(self._ends, offset)
        return max(offset + self._shifts[index - 1], 0)

    def patch(self, offset: int, contents: bytes) -> None:
        self.data[offset : offset + len(contents)] = contents


def padded(contents: bytes, old_size: int, alignment: int) -> bytes:
    """`contents` and zeros, of a size that differs from the old by a multiple of `alignment`."""
    return contents + bytes((old_size - len(contents)) % alignment)


def after_zeros(data: bytes, at: int) -> int:
    """Where the padding ends that a linker puts between the sections that it joins."""
    found = _NOT_ZERO.search(data, at)
    return len(data) if found is None else found.start()
