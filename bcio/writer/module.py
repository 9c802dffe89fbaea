"""The module block."""

from __future__ import annotations

import struct
from collections.abc import Iterable

from bcio.errors import BcioError
from bcio.ir.functions import Function
from bcio.ir.summary import Summary
from bcio.records.generated import blocks, tables
from bcio.records.generated import module as records
from bcio.support import strings
from bcio.writer.abbreviations import enter, write_block_info
from bcio.writer.attributes import write_attributes
from bcio.writer.constants import write_constants
from bcio.writer.function import FunctionWriter
from bcio.writer.globals import GlobalsWriter
from bcio.writer.metadata import MetadataWriter
from bcio.writer.metadata_order import MODULE
from bcio.writer.output import Output
from bcio.writer.summary import write_summary
from bcio.writer.types import write_types
from bcio.writer.use_orders import write_use_orders


def write_module(out: Output, origin: int, summary: Summary | None) -> None:
    """Offsets in the module count from bit `origin`, one word before its identification block."""
    stream, release = out.stream, out.release
    start = stream.position // 8
    enter(out, blocks.MODULE)
    stream.record(records.VERSION, records.encode_version(2 if release.has_string_table else 1))
    write_block_info(out)
    # Attributes can hold types from LLVM 9, but LLVM 3.7 and DXC expect them ahead of the types.
    if release.has_identification:
        write_types(out)
        write_attributes(out)
    else:
        write_attributes(out)
        write_types(out)
    GlobalsWriter(out).write(summary)
    if release.has_function_offsets:
        stream.record(records.VSTOFFSET, records.encode_vstoffset(0))
    offset_field = stream.position - 32
    write_constants(out, out.ids.constants)
    metadata = MetadataWriter(out)
    metadata.write_kinds()
    metadata.write_module_block()
    write_use_orders(out, out.module._use_orders)
    if release.has_operand_bundles:
        _write_strings(out, blocks.OPERAND_BUNDLE_TAGS, out.ids.tag_ids)
    if release.has_named_sync_scopes:
        _write_strings(out, blocks.SYNC_SCOPE_NAMES, out.ids.scope_ids)
    if not release.has_function_offsets:
        _write_symbols(out, {})
    offsets = _write_bodies(out, metadata, origin)
    if summary is not None:
        write_summary(out, summary)
    if release.has_function_offsets:
        symbols_at = (stream.position - origin) // 32
        _write_symbols(out, offsets)
        stream.patch_word(offset_field, symbols_at)
    if out.module._origin.hash and release.has_source_filename:
        import hashlib  # It loads OpenSSL, which most runs have no use for.

        # ThinLTO keys its cache on this, so it must cover the names as well as the records.
        digest = hashlib.sha1(stream.getvalue(start), usedforsecurity=False)
        digest.update(out.strtab.data)
        stream.record(
            records.HASH, records.encode_hash(list(struct.unpack(">5I", digest.digest())))
        )
    stream.leave()


def _write_strings(out: Output, block_id: int, texts: Iterable[str]) -> None:
    enter(out, block_id)
    for text in texts:
        out.stream.record(tables.BUNDLE_TAG, tables.encode_bundle_tag(text))
    out.stream.leave()


def _write_bodies(out: Output, metadata: MetadataWriter, origin: int) -> dict[Function, int]:
    writer = FunctionWriter(out, metadata)
    offsets = {}
    for done, function in enumerate(out.ids.bodies):
        out.module.context.report_progress("writing", done, len(out.ids.bodies))
        offsets[function] = (out.stream.position - origin) // 32
        try:
            writer.write(function, MODULE + 1 + done)
        except BcioError as error:
            raise error.within(f"function @{strings.quote_name(function.name)}") from None
    return offsets


def _write_symbols(out: Output, offsets: dict[Function, int]) -> None:
    """Where each body begins, and before the string table came, each global's name."""
    enter(out, blocks.VALUE_SYMTAB)
    has_strtab = out.release.has_string_table
    for value_id, value in enumerate(out.ids.globals):
        name = "" if has_strtab else value.name
        if isinstance(value, Function) and value in offsets and (name or has_strtab):
            entry = tables.encode_vst_fnentry(value_id, offsets[value], name)
            out.stream.record(tables.VST_FNENTRY, entry)
        elif name:
            out.stream.record(tables.VST_ENTRY, tables.encode_vst_entry(value_id, name))
    out.stream.leave()
