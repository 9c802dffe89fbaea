"""LLVM's offload binaries, which follow one another in the section `.llvm.offloading`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from construct import Bytes, Int16ul, Int32ul, Int64ul, Struct

from bcio.containers.members import Part
from bcio.containers.splicing import Splice, after_zeros
from bcio.containers.view import View, name_at, name_from
from bcio.errors import FormatError
from bcio.support.strings import printable

_MAGIC = b"\x10\xff\x10\xad"
# Offsets count from the header. Version 1 has one entry, and gives its size in place of `count`.
_HEADER = Struct(
    "magic" / Bytes(4), "version" / Int32ul, "size" / Int64ul, "entries" / Int64ul,
    "count" / Int64ul,
)  # fmt: skip
_ENTRY = Struct(
    "image_kind" / Int16ul, "language" / Int16ul, "flags" / Int32ul, "strings" / Int64ul,
    "string_count" / Int64ul, "offset" / Int64ul, "size" / Int64ul,
)  # fmt: skip
_STRINGS = {
    1: Struct("key" / Int64ul, "value" / Int64ul),
    2: Struct("key" / Int64ul, "value" / Int64ul, "size" / Int64ul),
}
# HIP was 3 before these became bits.
_LANGUAGES = {1: "openmp", 2: "cuda", 3: "hip", 4: "hip", 8: "sycl"}
_ALIGNMENT = 8


@dataclass
class _Binary:
    offset: int
    data: bytes
    header: Any
    #: Each has the fields of `_ENTRY`, its own `place`, the `end` of its tables and a `part`.
    entries: list[Any]


def files(view: View) -> Iterator[Part]:
    return (entry.part for binary in _binaries(view) for entry in binary.entries)


def _binaries(view: View) -> Iterator[_Binary]:
    at = 0
    while at < len(view.data):
        header = view.parse(_HEADER, at, "the header of an offload binary")
        if header.magic != _MAGIC or header.size < _HEADER.sizeof():
            raise FormatError(f"no offload binary begins at {at}")
        if header.version not in _STRINGS:
            raise FormatError(
                f"the offload binary is of version {header.version}, which bcio does not know"
            )
        own = View(view.cut(at, header.size, "an offload binary"), view)
        count = 1 if header.version == 1 else header.count
        entries = [_entry(own, header, index) for index in range(count)]
        yield _Binary(at, own.data, header, entries)
        at = after_zeros(view.data, at + len(own.data))


def _entry(view: View, header: Any, index: int) -> Any:
    place = header.entries + index * _ENTRY.sizeof()
    entry = view.parse(_ENTRY, place, "an entry of the offload binary")
    layout = _STRINGS[header.version]
    entry.place = place
    entry.end = max(place + _ENTRY.sizeof(), entry.strings + entry.string_count * layout.sizeof())
    strings = {}
    for number in range(entry.string_count):
        pair = view.parse(layout, entry.strings + number * layout.sizeof(), "a string")
        entry.end = max(entry.end, pair.key, pair.value + pair.get("size", 0))
        strings[_string(view, pair.key)] = pair
    triple, processor = [
        _string(view, strings[key].value, strings[key].get("size")) if key in strings else ""
        for key in ("triple", "arch")
    ]
    name = _target_name(_LANGUAGES.get(entry.language, "unknown"), triple, processor)
    entry.part = Part(name, view.cut(entry.offset, entry.size, f"the image for {printable(name)}"))
    return entry


def _string(view: View, at: int, size: int | None = None) -> str:
    stored = view.cut(at, size or 0, "a string")
    return name_at(view.data, at) if size is None else name_from(stored)


def _target_name(language: str, triple: str, processor: str) -> str:
    """As a bundle spells it, with all four parts of the triple, so that both forms agree."""
    return f"{language}-{triple}{'-' * (3 - triple.count('-'))}-{processor}"


def rebuild(view: View, contents: Sequence[bytes]) -> bytes:
    """The binaries with new contents for each of their `files`."""
    remaining = iter(contents)
    rebuilt = []
    for binary in _binaries(view):
        pairs = [(entry, next(remaining)) for entry in binary.entries]
        pieces = [(each.offset, each.size, new) for each, new in pairs if each.size]
        tables_end = max([_HEADER.sizeof(), *[entry.end for entry in binary.entries]])
        splice = Splice(binary.data, pieces, _ALIGNMENT, tables_end)
        for entry, new in pairs:
            entry.offset, entry.size = splice.moved(entry.offset), len(new)
            splice.patch(entry.place, _ENTRY.build(entry))
        binary.header.size = len(splice.data)
        splice.patch(0, _HEADER.build(binary.header))
        rebuilt.append((binary.offset, len(binary.data), bytes(splice.data)))
    return bytes(Splice(view.data, rebuilt, _ALIGNMENT, 0).data)
