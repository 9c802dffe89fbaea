"""A bitstream as a flat run of entries, which can be shown as far as the stream is sound."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bcio.bitstream.abbreviations import Abbreviation
from bcio.bitstream.cursor import ABBREVIATION, BLOCK, END, TOP_LEVEL, Cursor
from bcio.bitstream.tree import at_top_level_block


@dataclass
class Field:
    """A number as the stream stores it. `bits` has each chunk with its highest bit first."""

    role: str
    position: int
    width: int
    bits: str
    value: int


@dataclass
class Entry:
    """The start or the end of a block, the definition of an abbreviation, or a record."""

    kind: Literal["enter", "leave", "define", "record"]
    position: int
    #: The block that begins or ends here, or else the one around the entry.
    block_id: int
    #: The stated length in bytes of a block that begins.
    size: int = 0
    defined: Abbreviation | None = None
    abbreviation_id: int = 0
    code: int = 0
    operands: list[int] = field(default_factory=list)
    blob: bytes | None = None
    #: Only the reference decoder fills this in.
    fields: list[Field] = field(default_factory=list, compare=False)


def read_entries(cursor: Cursor) -> Iterator[Entry]:
    """The entries from a cursor that stands at the top level."""
    cursor.reports_abbreviations = True
    while cursor.current_block != TOP_LEVEL or at_top_level_block(cursor):
        around = cursor.current_block
        code = cursor.advance()
        if code == BLOCK:
            size = (cursor.block_end - cursor.position) // 8
            cursor.enter()
            yield Entry("enter", cursor.start, cursor.block_id, size=size)
        elif code == END:
            yield Entry("leave", cursor.start, around)
        elif code == ABBREVIATION:
            yield Entry("define", cursor.start, around, defined=cursor.defined)
        else:
            entry = Entry("record", cursor.start, around, abbreviation_id=cursor.abbreviation_id)
            entry.code, entry.operands, entry.blob = code, cursor.operands, cursor.blob
            yield entry
