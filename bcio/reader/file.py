"""The top level of a bitstream: its modules, each with its producer and its string table."""

from __future__ import annotations

from bcio.bitstream.cursor import END, Cursor
from bcio.bitstream.tree import at_top_level_block
from bcio.errors import BcioError, FormatError
from bcio.ir.origin import UnknownBlock
from bcio.reader.places import located_at
from bcio.records.generated import blocks, tables
from bcio.records.values import MAGIC


class ModuleSpan:
    """Where one module lies in a bitstream. `cursor` stands before its block: fork it to read."""

    def __init__(self, cursor: Cursor, index: int, producer: str | None, start: int) -> None:
        self.cursor = cursor
        self.index = index
        self.producer = producer
        #: The byte at which its identification block begins, or else its module block.
        self.start = start
        self.strtab: bytes | None = None
        self.foreign_blocks: list[UnknownBlock] = []


def find_modules(data: bytes) -> list[ModuleSpan]:
    if not data.startswith(MAGIC):
        raise FormatError("this is not LLVM bitcode: it lacks the signature")
    cursor = Cursor(data)
    try:
        spans = _scan(cursor)
    except BcioError as error:
        raise located_at(error, cursor) from None
    if not spans:
        raise FormatError("the bitcode holds no module")
    return spans


def _scan(cursor: Cursor) -> list[ModuleSpan]:
    spans: list[ModuleSpan] = []
    foreign: list[UnknownBlock] = []
    producer: str | None = None
    start = -1
    while at_top_level_block(cursor):
        offset = cursor.position // 8
        cursor.advance()
        block_id = cursor.block_id
        if block_id == blocks.IDENTIFICATION:
            producer, start = _read_identification(cursor), offset
        elif block_id == blocks.STRTAB:
            # A string table serves all the modules before it that have none yet.
            strtab = _read_strtab(cursor)
            for span in spans:
                span.strtab = strtab if span.strtab is None else span.strtab
        elif block_id == blocks.MODULE:
            spans.append(
                ModuleSpan(cursor.fork(), len(spans), producer, offset if start < 0 else start)
            )
            producer, start = None, -1
            cursor.skip()
        else:
            cursor.skip()
            if block_id not in (blocks.SYMTAB, blocks.BLOCKINFO):
                foreign.append(UnknownBlock(block_id, cursor.data[offset : cursor.position // 8]))
    if spans:
        spans[-1].foreign_blocks = foreign
    return spans


def _read_identification(cursor: Cursor) -> str:
    producer = ""
    cursor.enter()
    while (code := cursor.next_record()) != END:
        if code == tables.PRODUCER:
            producer = tables.decode_producer(cursor.operands)
        elif code == tables.EPOCH and (epoch := tables.decode_epoch(cursor.operands)) != 0:
            raise FormatError(f"the file is of bitcode epoch {epoch}, and bcio knows only 0")
    return producer


def _read_strtab(cursor: Cursor) -> bytes:
    strtab = b""
    cursor.enter()
    while (code := cursor.next_record()) != END:
        if code == tables.STRTAB_BLOB:
            strtab = cursor.blob or b""
    return strtab
