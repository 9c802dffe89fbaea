"""A ThinLTO summary. It is written as it was read, except its offsets in the string table."""

# build: interpret

from __future__ import annotations

from bcio.ir.summary import Summary, SummaryRecord
from bcio.records.generated import blocks
from bcio.records.generated import module as records
from bcio.writer.abbreviations import enter
from bcio.writer.output import Output


def write_summary(out: Output, summary: Summary) -> None:
    _write_block(out, summary.block_id, summary.records)


def write_combined_index(out: Output, summary: Summary) -> None:
    """A module block that holds no IR, as a ThinLTO link writes it."""
    stream = out.stream
    origin = stream.position - 32
    enter(out, blocks.MODULE)
    stream.record(records.VERSION, records.encode_version(2 if out.release.has_string_table else 1))
    if summary.symbols:
        stream.record(records.VSTOFFSET, records.encode_vstoffset(0))
    offset_field = stream.position - 32
    _write_block(out, blocks.MODULE_STRTAB, summary.modules or [])
    write_summary(out, summary)
    if summary.symbols:
        symbols_at = (stream.position - origin) // 32
        _write_block(out, blocks.VALUE_SYMTAB, summary.symbols)
        stream.patch_word(offset_field, symbols_at)
    stream.leave()


def _write_block(out: Output, block_id: int, entries: list[SummaryRecord]) -> None:
    enter(out, block_id)
    for record in entries:
        operands = record.operands.copy()
        for at, name in record.names.items():
            operands[at], operands[at + 1] = out.strtab.add(name)
        out.stream.record(record.code, operands)
    out.stream.leave()
