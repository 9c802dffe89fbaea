"""Metal libraries: a list of functions, and a module for each."""

from __future__ import annotations

import hashlib
import uuid
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from construct import Bytes, Int16ul, Int32ul, Int64ul, Struct

from bcio.containers import joined
from bcio.containers.members import Part
from bcio.containers.splicing import Splice, padded
from bcio.containers.view import View, name_from
from bcio.errors import FormatError
from bcio.support import strings

_RANGE = Struct("offset" / Int64ul, "size" / Int64ul)
_RANGES = ("functions", "public", "private", "bitcode")
_HEADER = Struct("identity" / Bytes(16), "size" / Int64ul, *[name / _RANGE for name in _RANGES])
_TAG = Struct("name" / Bytes(4), "size" / Int16ul)
_LAST_TAG = b"ENDT"
# The tag OFFT: where a function's parts lie, each within the range of that name.
_OFFSETS = Struct("public" / Int64ul, "private" / Int64ul, "bitcode" / Int64ul)
# The library's own tags that hold a range of the file: sources, with and without their folder,
# reflection, scripts, the name of a dynamic library, and its imports.
_RANGE_TAGS = (b"HSRC", b"HSRD", b"RLST", b"SLST", b"HDYN", b"ILST")
# The reflection buffers that follow the modules are aligned to this in the file.
_ALIGNMENT = 16


class _Tag(NamedTuple):
    offset: int
    data: bytes


_Tags = dict[bytes, _Tag]


class _Library:
    def __init__(self, view: View) -> None:
        self.view = view
        self.header = header = view.parse(_HEADER, 0, "the header")
        bitcode = view.cut(header.bitcode.offset, header.bitcode.size, "the bitcode")
        bounds = pairwise([*joined.split(bitcode), len(bitcode)])
        #: Each module with its padding, and the functions that have it, by its offset.
        self.modules = {start: bitcode[start:end] for start, end in bounds}
        self.functions: dict[int, list[_Tags]] = {start: [] for start in self.modules}
        count = view.parse(Int32ul, header.functions.offset, "the list of functions")
        self.list_end = header.functions.offset + Int32ul.sizeof()
        for _ in range(count):
            # The tags follow a size, which producers count in different ways.
            tags, self.list_end = self.tags_at(self.list_end + Int32ul.sizeof(), "a function's tag")
            what = f"the function {strings.printable(_name(tags))}"
            field = tags[b"OFFT"].data if b"OFFT" in tags else b""
            start = View(field, view).parse(_OFFSETS, 0, f"the offset of {what}").bitcode
            if start not in self.modules:
                raise FormatError(f"{what} has no bitcode at its offset {start}")
            self.functions[start].append(tags)

    def tags_at(self, at: int, what: str) -> tuple[_Tags, int]:
        """A group of tags, and the offset at which it ends."""
        tags = {}
        while self.view.cut(at, len(_LAST_TAG), what) != _LAST_TAG:
            tag = self.view.parse(_TAG, at, what)
            at += _TAG.sizeof()
            tags[tag.name] = _Tag(at, self.view.cut(at, tag.size, what))
            at += tag.size
        return tags, at + len(_LAST_TAG)

    def matches_hash(self, module: bytes, tags: _Tags) -> bool:
        # The oldest libraries give no size.
        size = int.from_bytes(tags[b"MDSZ"].data, "little") if b"MDSZ" in tags else len(module)
        self.view.spend(len(module))
        return b"HASH" not in tags or hashlib.sha256(module[:size]).digest() == tags[b"HASH"].data


def _name(tags: _Tags) -> str:
    return name_from(tags[b"NAME"].data) if b"NAME" in tags else ""


def files(view: View) -> list[Part]:
    """A module that no function names, such as that of a library's variables, is listed too."""
    library = _Library(view)
    parts = []
    for index, (start, module) in enumerate(library.modules.items()):
        functions = library.functions[start]
        part = Part(_name(functions[0]) if functions else f"#{index}", module)
        if not all(library.matches_hash(module, tags) for tags in functions):
            part.damage = "the module does not match its hash in the Metal library"
        parts.append(part)
    return parts


def rebuild(view: View, contents: Sequence[bytes]) -> bytes:
    """The library with new contents for each of its `files`. Only what they outdate is renewed."""
    library = _Library(view)
    header, base = library.header, library.header.bitcode.offset
    own_tags, tags_end = _own_tags(library)
    changed = {
        start: padded(new, len(old), _ALIGNMENT)
        for (start, old), new in zip(library.modules.items(), contents, strict=True)
        if new != old
    }
    pieces = [(base + start, len(library.modules[start]), new) for start, new in changed.items()]
    splice = Splice(view.data, pieces, _ALIGNMENT, max(tags_end, _HEADER.sizeof()))

    def renew(tags: _Tags, name: bytes, value: bytes) -> None:
        if name in tags:
            if len(tags[name].data) != len(value):
                raise FormatError(f"the tag {name.decode()} does not have {len(value)} bytes")
            splice.patch(tags[name].offset, value)

    def moved(offset: int) -> int:
        return splice.moved(offset) if offset <= len(view.data) else offset

    for start, functions in library.functions.items():
        for tags in functions:
            offsets = _OFFSETS.parse(tags[b"OFFT"].data)
            offsets.bitcode = moved(base + start) - base
            renew(tags, b"OFFT", _OFFSETS.build(offsets))
            if start in changed:
                renew(tags, b"MDSZ", Int64ul.build(len(changed[start])))
                renew(tags, b"HASH", hashlib.sha256(changed[start]).digest())
    for name in own_tags.keys() & _RANGE_TAGS:
        span = View(own_tags[name].data).parse(_RANGE, 0, f"the range of the tag {name.decode()}")
        renew(own_tags, name, _RANGE.build({"offset": moved(span.offset), "size": span.size}))
    header.size = len(splice.data)
    header.bitcode.size += len(splice.data) - len(view.data)
    for field in _RANGES:
        header[field].offset = moved(header[field].offset)
    splice.patch(0, _HEADER.build(header))
    if changed:
        # A cache must not take the new library for the old. Apple's are of version 3 as well.
        digest = hashlib.sha256(splice.data).digest()
        renew(own_tags, b"UUID", uuid.UUID(bytes=digest[:16], version=3).bytes)
    return bytes(splice.data)


def _own_tags(library: _Library) -> tuple[_Tags, int]:
    """The tags after the list of functions, and their end. None may hold offsets unknown to us."""
    tags: _Tags = {}
    end = library.list_end
    if end < library.header.public.offset:
        tags, end = library.tags_at(end, "a tag of the library")
    for name in sorted(tags.keys() - {*_RANGE_TAGS, b"UUID"}):
        shown = strings.printable(strings.decode(name))
        raise FormatError(f"bcio cannot renew the tag {shown} of this Metal library")
    if not all(library.functions.values()):
        raise FormatError("bcio cannot move a module that no function of the Metal library names")
    return tags, end
