"""The bitcode sections of ELF objects, programs and shared libraries."""

from __future__ import annotations

import struct
from functools import cache
from typing import Any

from construct import Bytes, FormatField, Padding, Struct

from bcio.containers.formats import SECTION_NAMES
from bcio.containers.members import Section
from bcio.containers.splicing import padded
from bcio.containers.view import View, name_at
from bcio.errors import FormatError
from bcio.support.strings import printable

_RELOCATABLE = 1
_NO_BITS = 8
_COMPRESSED = 0x800
_METHODS = {1: "zlib", 2: "zstd"}
# Stands for an index too large for the header, which the first section then holds.
_EXTENDED_INDEX = 0xFFFF
# The sections after a rewritten one move by a multiple of this, and so stay aligned in the file.
_FILE_ALIGNMENT = 64


class _Layouts:
    def __init__(self, is_wide: bool, order: str) -> None:
        half, word = FormatField(order, "H"), FormatField(order, "L")
        address = FormatField(order, "Q") if is_wide else word
        self.order = order
        self.header = Struct(
            "identity" / Bytes(16), "type" / half, "machine" / half, "version" / word,
            "entry" / address, "segments" / address, "sections" / address, "flags" / word,
            "header_size" / half, "segment_size" / half, "segment_count" / half,
            "section_size" / half, "section_count" / half, "names_index" / half,
        )  # fmt: skip
        self.section = Struct(
            "name" / word, "type" / word, "flags" / address, "address" / address,
            "offset" / address, "size" / address, "link" / word, "info" / word,
            "alignment" / address, "entry_size" / address,
        )  # fmt: skip
        self.compression = Struct(
            "method" / word, Padding(4 if is_wide else 0), "size" / address, "alignment" / address
        )


@cache
def _layouts_for(class_and_order: bytes) -> _Layouts:
    if not set(class_and_order) <= {1, 2}:
        raise FormatError("the ELF header names an unknown word size or byte order")
    return _Layouts(class_and_order[0] == 2, "<" if class_and_order[1] == 1 else ">")


class _File:
    def __init__(self, view: View) -> None:
        self.view = view
        self.layouts = _layouts_for(view.cut(4, 2, "the ELF header"))
        self.header = header = view.parse(self.layouts.header, 0, "the ELF header")
        self.step: int = self.layouts.section.sizeof()
        self.table = self.names = b""
        if not header.sections:
            return
        if header.section_size != self.step:
            raise FormatError(f"the ELF header declares sections of {header.section_size} bytes")
        first = self.section_at(header.sections)
        count = header.section_count or first.size
        self.table = view.cut(header.sections, count * self.step, "the section table")
        index = first.link if header.names_index == _EXTENDED_INDEX else header.names_index
        if index >= count:
            raise FormatError(f"the names of the sections are in section {index} of {count}")
        names = self.section_at(header.sections + index * self.step)
        self.names = view.cut(names.offset, names.size, "the table of section names")

    def section_at(self, offset: int) -> Any:
        return self.view.parse(self.layouts.section, offset, "a section header")


def sections(view: View) -> list[Section]:
    file = _File(view)
    found = []
    # An object may have a section for each function, so only their names are decoded at first.
    name_offsets = struct.iter_unpack(f"{file.layouts.order}L{file.step - 4}x", file.table)
    for index, (at,) in enumerate(name_offsets):
        if file.names.startswith(SECTION_NAMES, at):
            name = name_at(file.names, at)
            place = file.header.sections + index * file.step
            header = file.section_at(place)
            found.append(Section(name, _contents(file, header, name), header.offset, place))
    return found


def _contents(file: _File, header: Any, name: str) -> bytes:
    what = f"the section {printable(name)}"
    data = b"" if header.type == _NO_BITS else file.view.cut(header.offset, header.size, what)
    if not header.flags & _COMPRESSED:
        return data
    layout = file.layouts.compression
    compression = View(data, file.view).parse(layout, 0, f"the header of {what}")
    if compression.method not in _METHODS:
        raise FormatError(f"{what} is compressed with the unknown method {compression.method}")
    method = _METHODS[compression.method]
    return file.view.expand(data[layout.sizeof() :], method, compression.size, what)


def replace(view: View, section: Section, contents: bytes) -> bytes:
    file = _File(view)
    header, layouts = file.header, file.layouts
    if header.type != _RELOCATABLE or header.segment_count:
        raise FormatError("bcio cannot replace the bitcode of an ELF file that is already linked")
    start, old_size = section.offset, file.section_at(section.header).size
    end = start + old_size
    table_end = header.sections + len(file.table)
    if start < layouts.header.sizeof() or (start < table_end and header.sections < end):
        raise FormatError(f"the section {printable(section.name)} overlaps the headers of its file")
    stored = padded(contents, old_size, _FILE_ALIGNMENT)
    shift = len(stored) - old_size
    table = bytearray()
    for place in range(header.sections, table_end, file.step):
        entry = file.section_at(place)
        if place == section.header:
            entry.size, entry.flags = len(contents), entry.flags & ~_COMPRESSED
        elif end <= entry.offset <= len(view.data):
            entry.offset += shift
        table += layouts.section.build(entry)
    header.sections += shift if header.sections >= end else 0
    out = bytearray(view.data)
    out[start:end] = stored
    out[header.sections : header.sections + len(table)] = table
    out[: layouts.header.sizeof()] = layouts.header.build(header)
    return bytes(out)
