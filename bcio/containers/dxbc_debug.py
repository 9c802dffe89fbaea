"""Where DXC leaves a shader's debug info: in a PDB, or in a part that has no container."""

from __future__ import annotations

import zlib
from typing import Any, Final

from construct import (
    Bytes,
    ConstructError,
    FixedSized,
    GreedyBytes,
    Int16ul,
    Int32ul,
    Padding,
    Struct,
    this,
)

from bcio.containers import dxbc_layouts
from bcio.containers.dxbc import DEBUG_PROGRAM, PROGRAM, REFLECTION, Container, Part, Program
from bcio.containers.members import Member, NoBitcodeError
from bcio.errors import FormatError
from bcio.support.strings import decode

PDB_MAGIC: Final = b"Microsoft C/C++ MSF 7.00\r\n"
SOURCES: Final = "SRCI"

# A PDB is a file system of blocks. One block lists those of the directory, which lists the rest.
_SUPERBLOCK: Final = Struct(
    Padding(32),
    "block_size" / Int32ul,
    Padding(8),
    "directory_size" / Int32ul,
    Padding(4),
    "map" / Int32ul,
)
_CONTAINER_STREAM: Final = 5
_NO_STREAM: Final = 0xFFFFFFFF


def _sized(*fields: Any) -> Any:
    """A structure that starts with its own size."""
    return Struct("size" / Int32ul, "body" / FixedSized(this.size - 4, Struct(*fields)))


# The SRCI part, which has the source files of a PDB.
_SECTION: Final = _sized(Padding(2), "type" / Int16ul, "data" / GreedyBytes)
_SOURCE_INFO: Final = Struct(Padding(6), "count" / Int16ul, "sections" / _SECTION[this.count])
_CONTENTS_SECTION, _NAMES_SECTION = 0, 1
_NAME: Final = _sized(Padding(4), "length" / Int32ul, Padding(4), "text" / Bytes(this.length))
_NAMES: Final = Struct(Padding(4), "count" / Int32ul, Padding(2), "entries" / _NAME[this.count])
_CONTENTS: Final = Struct(
    Padding(6),
    "is_compressed" / Int16ul,
    "stored_size" / Int32ul,
    "size" / Int32ul,
    "count" / Int32ul,
    "data" / Bytes(this.stored_size),
)
_CONTENT: Final = _sized(Padding(4), "length" / Int32ul, "text" / Bytes(this.length))
_MAX_SOURCE_SIZE: Final = 1 << 28


def pdb_container(data: bytes) -> Container:
    try:
        stream = _stream(data, _CONTAINER_STREAM)
    except ConstructError:
        raise FormatError("the PDB is cut short or damaged") from None
    if not stream.startswith(b"DXBC"):
        raise NoBitcodeError("there is no bitcode: this PDB is not that of a DXIL shader")
    return Container.parse(stream)


def pdb_members(data: bytes) -> list[Member]:
    """A PDB is not written again, so its module is saved as bare bitcode."""
    container = pdb_container(data)
    if container.find(SOURCES) and not container.find(DEBUG_PROGRAM):
        raise NoBitcodeError(
            "this PDB was made with -Zs and has no program, only the source: try `bcio sources`"
        )
    return [Member(container.program(DEBUG_PROGRAM).bitcode, (DEBUG_PROGRAM,))]


def part_members(data: bytes) -> list[Member]:
    """The contents of a part, with or without the part's own header."""
    has_header = data[:4].decode("latin-1") in (PROGRAM, DEBUG_PROGRAM, REFLECTION)
    contents = data[dxbc_layouts.PART_HEADER.sizeof() :] if has_header else data
    return [Member(Program.parse(Part("program", contents)).bitcode)]


def sources_in(part: Part) -> list[tuple[str, bytes]]:
    """The name and contents of each file in an SRCI part."""
    try:
        sections = {
            each.body.type: each.body.data for each in _SOURCE_INFO.parse(part.data).sections
        }
        names, stored = (
            _NAMES.parse(sections[_NAMES_SECTION]),
            _CONTENTS.parse(sections[_CONTENTS_SECTION]),
        )
        data = (
            zlib.decompressobj().decompress(stored.data, _MAX_SOURCE_SIZE)
            if stored.is_compressed
            else stored.data
        )
        pairs = zip(names.entries, _CONTENT[stored["count"]].parse(data), strict=True)
        return [(decode(name.body.text[:-1]), content.body.text[:-1]) for name, content in pairs]
    except (ConstructError, KeyError, ValueError, zlib.error):
        raise FormatError("the SRCI part, which holds the source, is damaged") from None


def _stream(data: bytes, index: int) -> bytes:
    header = _SUPERBLOCK.parse(data)
    step = max(header.block_size, 1)

    def block_count(size: int) -> int:
        return 0 if size == _NO_STREAM else -(-size // step)

    def gather(numbers: bytes, size: int) -> bytes:
        if block_count(size) and size > len(data):
            raise ConstructError
        blocks = Int32ul[block_count(size)].parse(numbers)
        return b"".join(data[block * step : (block + 1) * step] for block in blocks)[:size]

    directory = gather(data[header.map * step :], header.directory_size)
    sizes = Int32ul[Int32ul.parse(directory)].parse(directory[4:])
    if index >= len(sizes):
        return b""
    start = 4 * (1 + len(sizes) + sum(map(block_count, sizes[:index])))
    return gather(directory[start:], sizes[index])
