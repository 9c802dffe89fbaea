"""What `bcio info` says of a file, as data that is ready for JSON. No function body is decoded."""

from __future__ import annotations

import gc
from collections.abc import Callable
from typing import Any

from bcio.bitstream.cursor import BLOCK, END, Cursor
from bcio.bitstream.tree import at_top_level_block
from bcio.errors import BcioError
from bcio.io.loading import Entry, chosen_entries, find_entries
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.reader.evidence import Evidence, gather_evidence
from bcio.reader.file import ModuleSpan
from bcio.records.generated import blocks
from bcio.records.generated.shapes import BLOCKS
from bcio.releases import newer_release, release_at, version_in_producer
from bcio.support.strings import printable

Facts = dict[str, Any]

_SHADER_MAGIC = b"DXBC"


def describe_file(
    data: bytes, name: str, choice: str | None, new_context: Callable[[], Context]
) -> Facts:
    """A shader whose own metadata is malformed has an "error" beside the other facts."""
    entries = find_entries(data, name)
    chosen = entries if choice is None else chosen_entries(entries, choice, name)
    indexes = {id(entry): index for index, entry in enumerate(entries)}
    facts: Facts = {"file": name, "bytes": len(data), "modules": []}
    for entry in chosen:
        # The command runs with the collector off, and IR is full of cycles.
        gc.collect(0)
        facts["modules"].append(_describe_module(entry, indexes[id(entry)], new_context()))
    is_bare_shader = len(entries) == 1 and facts["modules"][0]["triple"].startswith("dxil")
    if data.startswith(_SHADER_MAGIC) or is_bare_shader:
        from bcio.io.shaders import describe_shader

        try:
            shader = describe_shader(data)
        except BcioError as error:
            facts["error"] = str(error.within(printable(name)))
        else:
            facts |= {} if shader is None else {"shader": shader}
    return facts


def _describe_module(entry: Entry, index: int, context: Context) -> Facts:
    module = entry.read(context)
    defined = [function for function in module.functions if not function.is_declaration]
    stated = version_in_producer(module.producer or "")
    facts: Facts = {
        "index": index,
        "name": entry.name,
        "form": "text" if entry.member is None else "bitcode",
        "containers": [] if entry.member is None else list(entry.member.containers),
        "producer": module.producer,
        "release": module.release.number,
        "is_release_inferred": stated != module.release.version,
        "source_filename": _source_filename(module),
        "triple": module.triple,
        "data_layout": module.data_layout,
        "pointers": "opaque" if module.has_opaque_pointers else "typed",
        "counts": {
            "defined_functions": len(defined),
            "declared_functions": len(module.functions) - len(defined),
            "variables": len(module.global_variables),
            "aliases": len(module.aliases),
            "ifuncs": len(module.ifuncs),
        },
    }
    if entry.span is not None:
        try:
            evidence = gather_evidence(entry.span)
        except BcioError as error:
            raise error.within(entry.place) from None
        facts["oldest_reader"], facts["oldest_reader_reason"] = _oldest_reader(evidence, module)
        facts |= _sizes(entry.span, [function.name for function in defined])
    return facts


def _oldest_reader(evidence: Evidence, module: Module) -> tuple[str | None, str]:
    """Of a file with more in it than bcio knows, only its producer is sure to be a reader."""
    if newer := newer_release(module.producer):
        return newer, "all that bcio can tell of a file so new"
    if evidence.unknown:
        return None, f"{evidence.unknown}, which bcio does not know"
    return release_at(evidence.needed_since).number, evidence.reason


def _source_filename(module: Module) -> str:
    """A module that states none goes by the name of its file."""
    return "" if module.source_filename == module.name else module.source_filename


def _sizes(span: ModuleSpan, names: list[str]) -> Facts:
    """Bits by kind of block, each with all that it holds. They add up to the module's size."""
    data = span.cursor.data
    pieces: list[tuple[int, int]] = []
    cursor = span.cursor.fork()
    start = cursor.start
    cursor.enter()
    while (code := cursor.advance()) != END:
        if code == BLOCK:
            pieces.append(_pass_over(cursor))
    pieces.append((blocks.MODULE, cursor.position - start - sum(bits for _, bits in pieces)))
    if start > span.start * 8:
        pieces.append((blocks.IDENTIFICATION, start - span.start * 8))
    pieces += _tables_after(Cursor(data, cursor.position))
    kinds: dict[int, Facts] = {}
    for block_id, bits in pieces:
        name = BLOCKS[block_id][0] if block_id in BLOCKS else f"block {block_id}"
        kind = kinds.setdefault(block_id, {"name": name, "count": 0, "bits": 0})
        kind["count"] += 1
        kind["bits"] += bits
    bodies = [bits for block_id, bits in pieces if block_id == blocks.FUNCTION]
    functions = [{"name": name, "bits": bits} for name, bits in zip(names, bodies, strict=True)]
    return {
        "bits": sum(bits for _, bits in pieces),
        "blocks": sorted(kinds.values(), key=lambda each: -each["bits"]),
        "functions": sorted(functions, key=lambda each: each["bits"], reverse=True),
    }


def _tables_after(cursor: Cursor) -> list[tuple[int, int]]:
    """The top-level blocks up to the next module. A table that modules share goes to the last."""
    pieces = []
    while at_top_level_block(cursor):
        cursor.advance()
        if cursor.block_id in (blocks.IDENTIFICATION, blocks.MODULE):
            break
        pieces.append(_pass_over(cursor))
    return pieces


def _pass_over(cursor: Cursor) -> tuple[int, int]:
    piece = cursor.block_id, cursor.block_end - cursor.start
    cursor.skip()
    return piece
