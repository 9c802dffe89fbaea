"""The libraries for each method of compression. One is imported only when a file needs it."""

from __future__ import annotations

import importlib
import sys
from typing import Any

from bcio.errors import FormatError

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
#: Each method's library, what makes its decompressor, and its exception if that is no `OSError`.
_LIBRARIES = {
    "zlib": ("zlib", "decompressobj", "error"),
    "bzip2": ("bz2", "BZ2Decompressor", ""),
    "lzma": ("lzma", "LZMADecompressor", "LZMAError"),
    "zstd": (_ZSTD, "ZstdDecompressor", "ZstdError"),
}


def _library(method: str) -> Any:
    name = _LIBRARIES[method][0]
    try:
        return importlib.import_module(name)
    except ImportError:
        raise FormatError(f"{method} data needs `{name}`, which this Python lacks") from None


def compress(data: bytes, method: str) -> bytes:
    return bytes(_library(method).compress(data))


def decompress(packed: bytes, method: str, limit: int, what: str) -> tuple[bytes, bytes | None]:
    """At most `limit` bytes of the first stream, and what follows it if it has ended by then."""
    library = _library(method)
    _, maker, failure = _LIBRARIES[method]
    decompressor = getattr(library, maker)()
    try:
        data: bytes = decompressor.decompress(packed, limit)
    except getattr(library, failure, OSError):
        raise FormatError(f"{what} is not valid {method} data") from None
    return data, decompressor.unused_data if decompressor.eof else None
