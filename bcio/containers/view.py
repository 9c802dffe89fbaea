"""Access to the bytes of a container, in which no offset, count or size is trusted."""

from __future__ import annotations

import importlib
from typing import Any

from bcio.errors import FormatError
from bcio.support import strings

MAX_NAME_BYTES = 4096

_FREE_BYTES = 32 << 20
_BYTES_PER_BYTE = 64
# Charged for each piece on top of its size, so that many empty ones run out too.
_PIECE_COST = 512
_DECOMPRESSORS = {
    "zlib": ("zlib", "decompressobj"),
    "bzip2": ("bz2", "BZ2Decompressor"),
    "lzma": ("lzma", "LZMADecompressor"),
}


class View:
    """A file, or a file within it. All the views of one file share an allowance of bytes.

    Compressed members, or members that overlap, could otherwise make a small file unfold for ever.
    """

    def __init__(self, data: bytes, outer: View | None = None) -> None:
        self.data = data
        self._root: View = self if outer is None else outer._root
        self._allowance = _FREE_BYTES + _BYTES_PER_BYTE * len(data)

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
        self.spend(size)
        library, maker = _DECOMPRESSORS[method]
        try:
            module = importlib.import_module(library)
        except ImportError:
            raise FormatError(f"{what} needs `{library}`, which this Python lacks") from None
        decompressor = getattr(module, maker)()
        # Each of the three libraries reports damage in its own way.
        failure = getattr(module, "error", None) or getattr(module, "LZMAError", OSError)
        try:
            data: bytes = decompressor.decompress(packed, size + 1)
        except failure:
            raise FormatError(f"{what} is not valid {method} data") from None
        if len(data) != size or not decompressor.eof:
            raise FormatError(f"{what} does not expand to the {size} bytes that it declares")
        return data

    def spend(self, size: int) -> None:
        """Count bytes that are about to be made against the allowance."""
        self._root._allowance -= size + _PIECE_COST
        if self._root._allowance < 0:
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
