"""A whole bitstream as a tree of blocks and records, which encodes again to the same bits."""

# build: interpret

from __future__ import annotations

from dataclasses import dataclass, field

from bcio.bitstream.abbreviations import ENTER_BLOCK_ID, UNABBREVIATED_ID, Abbreviation
from bcio.bitstream.cursor import ABBREVIATION, BLOCK, END, Cursor
from bcio.bitstream.writer import StreamWriter
from bcio.errors import FormatError

_SMALLEST_BLOCK_BITS = 96


@dataclass
class Record:
    """A code and its operands. `abbreviation` is the id of the layout that stores them."""

    code: int
    operands: list[int] = field(default_factory=list)
    blob: bytes | None = None
    abbreviation: int = UNABBREVIATED_ID


@dataclass
class Block:
    """Records, nested blocks and definitions of abbreviations, in the order of the stream."""

    id: int
    items: list[Block | Record | Abbreviation] = field(default_factory=list)
    abbreviation_width: int = 4


@dataclass
class Stream:
    """A four-byte signature, the top-level blocks, and whatever padding follows them."""

    magic: bytes
    blocks: list[Block] = field(default_factory=list)
    trailer: bytes = b""

    @staticmethod
    def from_bytes(data: bytes) -> Stream:
        """Decode any bitstream, whether or not it holds IR."""
        if len(data) < 4:
            raise FormatError("the data is too short to be a bitstream")
        stream = Stream(data[:4])
        cursor = Cursor(data)
        cursor.reports_abbreviations = True
        try:
            while at_top_level_block(cursor):
                cursor.advance()
                stream.blocks.append(read_block(cursor))
        except FormatError as error:
            raise error.within(f"block {cursor.current_block} at bit {cursor.start}") from None
        stream.trailer = data[cursor.position // 8 :]
        return stream

    def to_bytes(self) -> bytes:
        writer = StreamWriter(self.magic)
        for block in self.blocks:
            write_block(writer, block)
        return writer.getvalue() + self.trailer


def at_top_level_block(cursor: Cursor) -> bool:
    """Whether another block follows, and not padding or the end of the data."""
    position = cursor.position
    if len(cursor.data) * 8 - position < _SMALLEST_BLOCK_BITS:
        return False
    return cursor.data[position // 8] & 3 == ENTER_BLOCK_ID


def read_block(cursor: Cursor) -> Block:
    """Read the block whose header the cursor has just passed."""
    block = Block(cursor.block_id, [], cursor.block_width)
    cursor.enter()
    while (code := cursor.advance()) != END:
        if code == BLOCK:
            block.items.append(read_block(cursor))
        elif code != ABBREVIATION:
            block.items.append(Record(code, cursor.operands, cursor.blob, cursor.abbreviation_id))
        elif cursor.defined is not None:
            block.items.append(cursor.defined)
    return block


def write_block(writer: StreamWriter, block: Block) -> None:
    writer.enter(block.id, block.abbreviation_width)
    for item in block.items:
        if isinstance(item, Record):
            writer.record_as(item.abbreviation, item.code, item.operands, item.blob)
        elif isinstance(item, Block):
            write_block(writer, item)
        else:
            writer.define(item)
    writer.leave()
