"""The bitcode sections of Mach-O files, and the slices of universal ("fat") ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from construct import Bytes, FormatField, Int32ub, Int64ub, Padding, Struct

from bcio.containers.members import Part, Section
from bcio.containers.splicing import Splice
from bcio.containers.view import View
from bcio.errors import FormatError

# An object has `__bitcode`; Apple's linker gathers those into an xar archive in `__bundle`.
_NAMES = (b"__LLVM,__bitcode", b"__LLVM,__bundle")
_NAME = Bytes(16)

_FAT_HEADER = Struct("magic" / Bytes(4), "count" / Int32ub)
_CPU = ("cpu" / Int32ub, "subtype" / Int32ub)
_SLICE = Struct(*_CPU, "offset" / Int32ub, "size" / Int32ub, "align" / Int32ub)
_WIDE_SLICE = Struct(*_CPU, "offset" / Int64ub, "size" / Int64ub, "align" / Int32ub, Padding(4))
# `align` is a power of two, and Apple's tools go no higher.
_LARGEST_ALIGN = 15
# The top byte of a subtype holds capabilities.
_SUBTYPE_MASK = 0xFFFFFF
_ARCHITECTURES = {
    (7, 3): "i386",
    (0x1000007, 3): "x86_64",
    (0x1000007, 8): "x86_64h",
    (12, 6): "armv6",
    (12, 9): "armv7",
    (12, 11): "armv7s",
    (12, 12): "armv7k",
    (0x100000C, 0): "arm64",
    (0x100000C, 2): "arm64e",
    (0x200000C, 1): "arm64_32",
    (18, 0): "ppc",
    (0x1000012, 0): "ppc64",
}


class _Layouts:
    def __init__(self, is_wide: bool, order: str) -> None:
        word = FormatField(order, "L")
        address = FormatField(order, "Q") if is_wide else word
        self.segment_command = 0x19 if is_wide else 0x1
        self.header = Struct(Padding(16), "command_count" / word, Padding(12 if is_wide else 8))
        self.command = Struct("kind" / word, "size" / word)
        self.segment = Struct(
            Padding(24 + 4 * address.sizeof() + 8), "section_count" / word, Padding(4)
        )
        self.section = Struct(
            "name" / _NAME, "segment" / _NAME, "address" / address, "size" / address,
            "offset" / word, "rest" / Bytes(28 if is_wide else 24),
        )  # fmt: skip


@cache
def _layouts_for(magic: bytes) -> _Layouts:
    return _Layouts(0xCF in magic, ">" if magic[0] == 0xFE else "<")


def slices(view: View) -> Iterator[Part]:
    for entry in _slice_entries(view)[1]:
        subtype = entry.subtype & _SUBTYPE_MASK
        name = _ARCHITECTURES.get((entry.cpu, subtype), f"cpu{entry.cpu}.{subtype}")
        yield Part(name, view.cut(entry.offset, entry.size, f"the slice for {name}"))


def _slice_entries(view: View) -> tuple[Any, list[Any]]:
    """The layout of an entry, and each of them."""
    header = view.parse(_FAT_HEADER, 0, "the header")
    layout = _WIDE_SLICE if header.magic[3] & 1 else _SLICE
    places = [_FAT_HEADER.sizeof() + index * layout.sizeof() for index in range(header.count)]
    return layout, [view.parse(layout, place, "a slice") for place in places]


def rebuild(view: View, contents: Sequence[bytes]) -> bytes:
    """The universal binary with new contents for each of its `slices`."""
    layout, entries = _slice_entries(view)
    pairs = list(zip(entries, contents, strict=True))
    alignment = 1 << min(max(entry.align for entry in entries), _LARGEST_ALIGN)
    table_end = _FAT_HEADER.sizeof() + len(entries) * layout.sizeof()
    pieces = [(entry.offset, entry.size, new) for entry, new in pairs if entry.size]
    splice = Splice(view.data, pieces, alignment, table_end)
    for entry, new in pairs:
        entry.offset, entry.size = splice.moved(entry.offset), len(new)
    splice.patch(_FAT_HEADER.sizeof(), b"".join(map(layout.build, entries)))
    return bytes(splice.data[: max(entry.offset + entry.size for entry in entries)])


def sections(view: View) -> list[Section]:
    layouts = _layouts_for(view.data[:4])
    found = []
    for place in _section_headers(view, layouts):
        header = view.parse(layouts.section, place, "a section header")
        name = header.segment.rstrip(b"\0") + b"," + header.name.rstrip(b"\0")
        if name in _NAMES:
            # A section with no offset has no contents in this file, as in a dSYM.
            size = header.size if header.offset else 0
            data = view.cut(header.offset, size, f"the section {name.decode()}")
            found.append(Section(name.decode(), data, header.offset, place))
    return found


def _section_headers(view: View, layouts: _Layouts) -> Iterator[int]:
    at = layouts.header.sizeof()
    for _ in range(view.parse(layouts.header, 0, "the Mach-O header").command_count):
        command = view.parse(layouts.command, at, "a load command")
        if command.size < layouts.command.sizeof():
            raise FormatError(f"the load command at {at} declares {command.size} bytes")
        if command.kind == layouts.segment_command:
            count = view.parse(layouts.segment, at, "a segment").section_count
            first, step = at + layouts.segment.sizeof(), layouts.section.sizeof()
            if first + count * step > at + command.size:
                raise FormatError(f"the segment at {at} has no room for its {count} sections")
            yield from range(first, first + count * step, step)
        at += command.size


def replace(view: View, section: Section, contents: bytes) -> bytes:
    """The section cannot grow: that would move the addresses of code and data after it."""
    room = len(section.data)
    if len(contents) > room:
        raise FormatError(
            f"the new bitcode takes {len(contents)} bytes, and the section {section.name} cannot "
            f"grow past {room}; `llvm-objcopy --remove-section={section.name}` drops it"
        )
    layout = _layouts_for(view.data[:4]).section
    header = view.parse(layout, section.header, "a section header")
    header.size = len(contents)
    out = bytearray(view.data)
    out[section.offset : section.offset + room] = contents.ljust(room, b"\0")
    out[section.header : section.header + layout.sizeof()] = layout.build(header)
    return bytes(out)
