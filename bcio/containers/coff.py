"""The bitcode sections of COFF objects, "big" ones too, and of PE programs."""

from __future__ import annotations

import zlib
from typing import Any

from construct import Bytes, Int16ul, Int32ul, Padding, Struct

from bcio.containers.formats import HIP_RUNTIME_SECTION, SECTION_NAMES
from bcio.containers.members import Section
from bcio.containers.splicing import padded
from bcio.containers.view import View, name_at
from bcio.errors import FormatError
from bcio.support.strings import printable

# A linker may cut a name to the eight bytes that a section header has for it.
_SHORT_NAMES = {
    name.encode()[:8].ljust(8, b"\0"): name
    for name in (".llvmbc", ".llvm.lto", HIP_RUNTIME_SECTION)
}
_STUB = Struct(Padding(60), "signature" / Int32ul)
_HEADER = Struct(
    "machine" / Int16ul, "section_count" / Int16ul, "time" / Int32ul, "symbols" / Int32ul,
    "symbol_count" / Int32ul, "optional_size" / Int16ul, "flags" / Int16ul,
)  # fmt: skip
_BIG_HEADER = Struct(
    "identity" / Bytes(44), "section_count" / Int32ul, "symbols" / Int32ul, "symbol_count" / Int32ul
)
_SECTION = Struct(
    "name" / Bytes(8), "virtual_size" / Int32ul, "address" / Int32ul, "size" / Int32ul,
    "offset" / Int32ul, "relocations" / Int32ul, "lines" / Int32ul, "rest" / Bytes(8),
)  # fmt: skip
# What follows the symbol that stands for a section.
_DEFINITION = Struct("size" / Int32ul, "counts" / Bytes(4), "checksum" / Int32ul)
_FILE_ALIGNMENT = 4


class _File:
    def __init__(self, view: View) -> None:
        self.view = view
        self.is_linked = view.data.startswith(b"MZ")
        is_big = view.data.startswith(b"\0\0")
        start = 0
        if self.is_linked:
            start = view.parse(_STUB, 0, "the DOS header").signature + 4
            if view.cut(start - 4, 4, "the PE signature") != b"PE\0\0":
                raise FormatError("the program lacks the PE signature")
        self.layout = _BIG_HEADER if is_big else _HEADER
        self.header = header = view.parse(self.layout, start, "the COFF header")
        self.symbol_size = 20 if is_big else 18
        first, step = (
            start + self.layout.sizeof() + header.get("optional_size", 0),
            _SECTION.sizeof(),
        )
        self.places = range(first, first + header.section_count * step, step)
        view.cut(first, len(self.places) * step, "the section table")

    def section_at(self, place: int) -> Any:
        return self.view.parse(_SECTION, place, "a section header")

    def bitcode_name(self, place: int) -> str | None:
        """The section's name, if it is one for bitcode. "/4" is an offset in the strings."""
        data = self.view.data
        short = data[place : place + 8]
        digits = short[1:].rstrip(b"\0")
        if not (short.startswith(b"/") and digits.isdigit()):
            return _SHORT_NAMES.get(short)
        at = self.header.symbols + self.header.symbol_count * self.symbol_size + int(digits)
        return name_at(data, at) if data.startswith(SECTION_NAMES, at) else None


def sections(view: View) -> list[Section]:
    file = _File(view)
    found = []
    for place in file.places:
        name = file.bitcode_name(place)
        if name is not None:
            header = file.section_at(place)
            size = min(header.size, header.virtual_size) if file.is_linked else header.size
            what = f"the section {printable(name)}"
            data = view.cut(header.offset, size if header.offset else 0, what)
            found.append(Section(name, data, header.offset, place))
    return found


def replace(view: View, section: Section, contents: bytes) -> bytes:
    file = _File(view)
    if file.is_linked:
        raise FormatError("bcio cannot replace the bitcode of a program that is already linked")
    if section.offset < file.places.stop:
        raise FormatError(f"the section {printable(section.name)} overlaps the headers of its file")
    end = section.offset + len(section.data)
    stored = padded(contents, len(section.data), _FILE_ALIGNMENT)

    def moved(offset: int) -> int:
        is_after = end <= offset <= len(view.data)
        return offset + len(stored) - len(section.data) if is_after else offset

    out = bytearray(view.data)
    _update_definition(file, section, contents, out)
    out[section.offset : end] = stored
    for place in file.places:
        entry = file.section_at(place)
        entry.size = len(contents) if place == section.header else entry.size
        entry.update({field: moved(entry[field]) for field in ("offset", "relocations", "lines")})
        out[place : place + _SECTION.sizeof()] = _SECTION.build(entry)
    file.header.symbols = moved(file.header.symbols)
    out[: file.layout.sizeof()] = file.layout.build(file.header)
    return bytes(out)


def _update_definition(file: _File, section: Section, contents: bytes, out: bytearray) -> None:
    """The symbol table repeats a section's size, with a checksum."""
    number, step = file.places.index(section.header) + 1, file.symbol_size
    table = file.view.cut(file.header.symbols, file.header.symbol_count * step, "the symbol table")
    at = 0
    while at + step < len(table):
        # A symbol ends with its section, its type, its class and a count of records that follow.
        followers = table[at + step - 1]
        if followers and int.from_bytes(table[at + 12 : at + step - 4], "little") == number:
            place = file.header.symbols + at + step
            definition = file.view.parse(_DEFINITION, place, "a symbol")
            definition.size = len(contents)
            definition.checksum = zlib.crc32(contents, 0xFFFFFFFF) ^ 0xFFFFFFFF
            out[place : place + _DEFINITION.sizeof()] = _DEFINITION.build(definition)
            return
        at += step * (1 + followers)
