"""Access to the bytes of a container, in which no offset, count or size is trusted."""

from __future__ import annotations

from typing import Any

from bcio.containers.compression import decompress
from bcio.errors import FormatError
from bcio.support import strings

MAX_NAME_BYTES = 4096

_FREE_BYTES = 32 << 20
_BYTES_PER_BYTE = 64
# Charged for each piece on top of its size, so that many empty ones run out too.
_PIECE_COST = 512


class View:
    """A file, or a file within it. All the views of one file share an allowance of bytes.

    Compressed members, or members that overlap, could otherwise make a small file unfold for ever.
    """

    def __init__(self, data: bytes, outer: View | None = None) -> None:
        self.data = data
        # In a list, to be shared with no cycle, which would keep the file's bytes alive.
        self._allowance: list[int] = (
            [_FREE_BYTES + _BYTES_PER_BYTE * len(data)] if outer is None else outer._allowance
        )

    def cut(self, offset: int, size: int, what: str) -> bytes:
        if offset < 0 or size < 0 or offset + size > len(self.data):
            raise FormatError(f"{what} lies past the end of the file ({size} bytes at {offset})")
        self.spend(size)
        return self.data[offset : offset + size]

    def parse(self, layout: Any, offset: int, what: str) -> Any:
        """The fields of a `construct` layout of fixed size."""
        return layout.parse(self.cut(offset, layout.sizeof(), what))

    def expand(self, packed: bytes, method: str, size: int, what: str) -> bytes:
        """Decompress what claims to come to `size` bytes, and stop there whatever it comes to."""
        return self.expand_start(packed, method, size, what)[0]

    def expand_start(self, packed: bytes, method: str, size: int, what: str) -> tuple[bytes, int]:
        """As `expand`, and how many bytes are left over after the compressed ones."""
        self.spend(size)
        data, rest = decompress(packed, method, size + 1, what)
        pieces, missing = [data], size - len(data)
        # lld compresses a large section as several streams.
        while rest and missing > 0:
            self.spend(0)
            data, rest = decompress(rest, method, missing + 1, what)
            pieces.append(data)
            missing -= len(data)
        if missing or rest is None:
            raise FormatError(f"{what} does not expand to the {size} bytes that it declares")
        return b"".join(pieces), len(rest)

    def spend(self, size: int) -> None:
        """Count bytes that are about to be made against the allowance."""
        self._allowance[0] -= size + _PIECE_COST
        if self._allowance[0] < 0:
            raise FormatError(
                f"the file unfolds to more than {_BYTES_PER_BYTE} times its size, "
                "which is past bcio's limit"
            )


def name_from(raw: bytes) -> str:
    """A member's name, up to the zero that may end it."""
    name = raw.partition(b"\0")[0]
    if len(name) > MAX_NAME_BYTES:
        raise FormatError(f"a member's name is longer than {MAX_NAME_BYTES} bytes")
    return strings.decode(name)


def name_at(table: bytes, at: int) -> str:
    """The name that begins at `at` in a table of names."""
    return name_from(table[at : at + MAX_NAME_BYTES + 1])
