"""A whole bitstream: the signature, one or more modules, and their string table."""

# build: interpret

from __future__ import annotations

from collections.abc import Sequence

from bcio.bitstream.writer import StreamWriter
from bcio.errors import BcioError, TargetError
from bcio.ir.collector import paused_collector
from bcio.ir.marks import Marks
from bcio.ir.module import Module
from bcio.ir.services import summary_of
from bcio.ir.summary import Summary
from bcio.records.generated import blocks, tables
from bcio.records.values import MAGIC
from bcio.writer.abbreviations import enter
from bcio.writer.enumerator import Enumerator
from bcio.writer.module import write_module
from bcio.writer.output import DROP_ADVICE, Output, StringTable
from bcio.writer.summary import write_combined_index


def encode_modules(modules: Sequence[Module]) -> bytes:
    """Bare bitcode.

    There is no symbol table for linkers: they build one from the IR when a file has none.
    """
    stream, strtab = StreamWriter(MAGIC), StringTable()
    last: Output | None = None
    for module in modules:
        module.materialize()
        try:
            with paused_collector():
                last = _write_identified_module(stream, strtab, module)
        except BcioError as error:
            raise error.within(module._origin.place) from None
    if last is not None and any(module.release.has_string_table for module in modules):
        enter(last, blocks.STRTAB)
        stream.record(tables.STRTAB_BLOB, [], bytes(strtab.data))
        stream.leave()
    foreign = [block.data for module in modules for block in module._origin.foreign_blocks]
    return stream.getvalue() + b"".join(foreign)


def _write_identified_module(stream: StreamWriter, strtab: StringTable, module: Module) -> Output:
    unknown = module._origin.unknown_parts
    if unknown:
        raise TargetError(
            f"cannot write this module: bcio does not know {' or '.join(unknown)}, "
            f"which may hold ids that a rewrite would change; {DROP_ADVICE}"
        )
    summary = summary_of(module, is_saved=True)
    with Marks() as marks:
        out = Output(stream, Enumerator(module, marks), strtab)
        _write_enumerated(out, summary)
    return out


def _write_enumerated(out: Output, summary: Summary | None) -> None:
    module, stream = out.module, out.stream
    if summary is not None and summary.modules is not None:
        write_combined_index(out, summary)
        return
    origin = stream.position - 32
    release = module.release
    if release.has_identification:
        producer = release.producer if module.producer is None else module.producer
        enter(out, blocks.IDENTIFICATION)
        stream.record(tables.PRODUCER, tables.encode_producer(producer))
        stream.record(tables.EPOCH, tables.encode_epoch(0))
        stream.leave()
    write_module(out, origin, summary)
