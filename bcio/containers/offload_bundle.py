"""Clang's offload bundles, plain and compressed: a file for each target, named by that target."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from construct import Bytes, Int16ul, Int32ul, Int64ul, Struct

from bcio.containers.compression import compress
from bcio.containers.members import Part
from bcio.containers.splicing import Splice, after_zeros
from bcio.containers.view import View, name_from
from bcio.errors import FormatError
from bcio.support.strings import printable

_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
_HEADER = Struct("magic" / Bytes(len(_MAGIC)), "count" / Int64ul)
_ENTRY = Struct("offset" / Int64ul, "size" / Int64ul, "name_size" / Int64ul)
# What HIP asks for. The header does not say what was asked, so the offsets have to.
_LARGEST_ALIGNMENT = 4096

_COMPRESSED_MAGIC = b"CCOB"
_COMPRESSION = ("magic" / Bytes(4), "version" / Int16ul, "method" / Int16ul)
# `total` counts the header and the compressed bytes. `hash` is the start of the bundle's MD5.
_COMPRESSED_HEADERS = {
    1: Struct(*_COMPRESSION, "size" / Int32ul, "hash" / Bytes(8)),
    2: Struct(*_COMPRESSION, "total" / Int32ul, "size" / Int32ul, "hash" / Bytes(8)),
    3: Struct(*_COMPRESSION, "total" / Int64ul, "size" / Int64ul, "hash" / Bytes(8)),
}
_METHODS = {0: "zlib", 1: "zstd"}


@dataclass
class _Bundle:
    #: Where it lies in the file, and its size there.
    offset: int
    size: int
    #: Its bytes, with no compression.
    data: bytes
    #: Each has the fields of `_ENTRY`, its own `place` and a `part`.
    entries: list[Any]
    compression: Any = None


def files(view: View) -> Iterator[Part]:
    return (entry.part for bundle in _bundles(view) for entry in bundle.entries)


def _bundles(view: View) -> Iterator[_Bundle]:
    """A linked program has one for each of its objects."""
    at = 0
    while at < len(view.data):
        is_compressed = view.data.startswith(_COMPRESSED_MAGIC, at)
        bundle = _compressed(view, at) if is_compressed else _plain(view, at)
        yield bundle
        at = after_zeros(view.data, at + bundle.size)


def _plain(view: View, start: int) -> _Bundle:
    if not view.data.startswith(_MAGIC, start):
        raise FormatError(f"no offload bundle begins at {start}")
    entries = []
    at = _HEADER.sizeof()
    for _ in range(view.parse(_HEADER, start, "the bundle's header").count):
        entry = view.parse(_ENTRY, start + at, "an entry of the bundle")
        entry.place, at = at, at + _ENTRY.sizeof()
        name = name_from(view.cut(start + at, entry.name_size, "the name of a target"))
        what = f"the file for {printable(name)}"
        entry.part = Part(name, view.cut(start + entry.offset, entry.size, what))
        at += entry.name_size
        entries.append(entry)
    size = max([at, *[entry.offset + entry.size for entry in entries]])
    return _Bundle(start, size, view.data[start : start + size], entries)


def _compressed(view: View, start: int) -> _Bundle:
    what = "the compressed bundle"
    version = int.from_bytes(view.cut(start + 4, 2, what), "little")
    if version not in _COMPRESSED_HEADERS:
        raise FormatError(f"{what} has a header of version {version}, which bcio does not know")
    layout = _COMPRESSED_HEADERS[version]
    header = view.parse(layout, start, what)
    if header.method not in _METHODS:
        raise FormatError(f"{what} uses the unknown method {header.method}")
    total = header.get("total", len(view.data) - start)
    packed = view.cut(start + layout.sizeof(), total - layout.sizeof(), what)
    data, unused = view.expand_start(packed, _METHODS[header.method], header.size, what)
    if _hash(data) != header.hash:
        raise FormatError(f"{what} does not match its hash")
    return _Bundle(start, total - unused, data, _plain(View(data, view), 0).entries, header)


def _hash(data: bytes) -> bytes:
    return hashlib.md5(data, usedforsecurity=False).digest()[:8]


def rebuild(view: View, contents: Sequence[bytes]) -> bytes:
    """The bundles with new contents for each of their `files`, and compressed as they were."""
    remaining = iter(contents)
    pieces = []
    for bundle in _bundles(view):
        data = _with_contents(bundle, list(islice(remaining, len(bundle.entries))))
        if data != bundle.data:
            stored = data if bundle.compression is None else _packed(data, bundle.compression)
            pieces.append((bundle.offset, bundle.size, stored))
    if len(pieces) == 1 and pieces[0][1] == len(view.data):
        return pieces[0][2]
    return bytes(Splice(view.data, pieces, _LARGEST_ALIGNMENT, 0).data)


def _with_contents(bundle: _Bundle, contents: list[bytes]) -> bytes:
    pairs = list(zip(bundle.entries, contents, strict=True))
    if all(new == entry.part.data for entry, new in pairs):
        return bundle.data
    # Those that stay are pieces too, so that one which lies within another is noticed.
    pieces = [(entry.offset, entry.size, new) for entry, new in pairs if entry.size]
    alignment = math.gcd(_LARGEST_ALIGNMENT, *[entry.offset for entry in bundle.entries])
    last = bundle.entries[-1]
    splice = Splice(bundle.data, pieces, alignment, last.place + _ENTRY.sizeof() + last.name_size)
    for entry, new in pairs:
        entry.offset, entry.size = splice.moved(entry.offset), len(new)
        splice.patch(entry.place, _ENTRY.build(entry))
    return bytes(splice.data[: max(entry.offset + entry.size for entry in bundle.entries)])


def _packed(data: bytes, header: Any) -> bytes:
    layout = _COMPRESSED_HEADERS[header.version]
    packed = compress(data, _METHODS[header.method])
    header.total, header.size, header.hash = layout.sizeof() + len(packed), len(data), _hash(data)
    return bytes(layout.build(header)) + packed
