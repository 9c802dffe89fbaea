"""Editing bitcode as blocks and records, to make files that no LLVM at hand would write."""

import bcio
from bcio.bitstream import Block, Record, Stream
from bcio.records.generated import blocks
from tests.support import FIXTURES


def stream_of(name="compiled/hello.bc"):
    return Stream.from_bytes((FIXTURES / name).read_bytes())


def blocks_in(parent, block_id):
    found = []
    for item in parent.blocks if isinstance(parent, Stream) else parent.items:
        if isinstance(item, Block):
            found += [item] if item.id == block_id else blocks_in(item, block_id)
    return found


def records_in(stream, block_id, code):
    """They lose their abbreviations, so that any operands fit."""
    found = [
        item
        for block in blocks_in(stream, block_id)
        for item in block.items
        if isinstance(item, Record) and item.code == code
    ]
    for record in found:
        record.abbreviation = 3
    return found


def set_producer(stream, producer):
    records_in(stream, blocks.IDENTIFICATION, 1)[0].operands = list(producer.encode())


def load_with_warnings(stream):
    warnings = []
    context = bcio.Context(diagnostic_handler=lambda each: warnings.append(each.message))
    return bcio.load(stream.to_bytes(), context=context), warnings
