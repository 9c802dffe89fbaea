"""The abbreviations that bcio defines. A record takes the first that fits it, or else none."""

from __future__ import annotations

from typing import Final

from bcio.bitstream.abbreviations import Abbreviation, Encoding
from bcio.records.generated import (
    blocks,
    constants,
    debug_nodes,
    function,
    metadata,
    module,
    tables,
    types,
)
from bcio.writer.output import Output

# After the code: `f8` is fixed, `v6` variable, `c6` a char6, `type` as wide as a type id, `=0` a
# literal, `*` an array of what follows.
_NAMES: Final = ("* c6", "* f7", "* f8")
_LAYOUTS: Final[dict[int, list[tuple[int, str]]]] = {
    blocks.VALUE_SYMTAB: [
        *[(tables.VST_ENTRY, f"v8 {name}") for name in _NAMES],
        *[(tables.VST_BBENTRY, f"v8 {name}") for name in _NAMES],
        (tables.VST_FNENTRY, "v8 v8"),
        *[(tables.VST_FNENTRY, f"v8 v8 {name}") for name in _NAMES],
    ],
    blocks.CONSTANTS: [
        (constants.SETTYPE, "type"),
        (constants.INTEGER, "v8"),
        (constants.NULL, ""),
        (constants.CE_CAST, "f4 type v8"),
        (constants.AGGREGATE, "* v8"),
        (constants.STRING, "* f7"),
        (constants.STRING, "* f8"),
        *[(constants.CSTRING, name) for name in _NAMES],
        (constants.FLOAT, "f32"),
    ],
    blocks.FUNCTION: [
        (function.INST_LOAD, "v6 type v4 f1"),
        (function.INST_STORE, "v6 v6 v4 f1"),
        (function.INST_BINOP, "v6 v6 f4"),
        (function.INST_BINOP, "v6 v6 f4 f8"),
        (function.INST_CAST, "v6 type f4"),
        (function.INST_CAST, "v6 type f4 f8"),
        (function.INST_CMP2, "v6 v6 f6"),
        (function.INST_CMP2, "v6 v6 f6 f8"),
        (function.INST_UNOP, "v6 =0 f8"),
        (function.INST_RET, ""),
        (function.INST_RET, "v6"),
        (function.INST_BR, "v6"),
        (function.INST_BR, "v6 v6 v4"),
        (function.INST_UNREACHABLE, ""),
        (function.INST_GEP, "f3 type * v6"),
        (function.INST_ALLOCA, "type type v6 f8"),
        (function.INST_PHI, "type * v6"),
        (function.INST_CALL, "v6 =32768 type * v6"),
        (function.INST_CALL, "v6 f18 * v6"),
        (function.DEBUG_LOC_AGAIN, ""),
        (function.DEBUG_LOC, "v6 v6 v6 v6"),
        (function.DEBUG_LOC, "v6 v6 v6 v6 f1"),
        (function.DEBUG_LOC, "v6 v6 v6 v6 =0 =0 =0"),
        (function.DEBUG_LOC, "v6 v6 v6 v6 f1 v6 f3"),
        (function.DEBUG_RECORD_VALUE_SIMPLE, "v7 v7 v7 v6"),
        (function.DEBUG_RECORD_VALUE, "v7 v7 v7 v7"),
        (function.DEBUG_RECORD_DECLARE, "v7 v7 v7 v7"),
    ],
    blocks.METADATA: [
        (metadata.STRINGS, "v6 v6 blob"),
        (metadata.STRING_OLD, "* f8"),
        (metadata.NAME, "* f8"),
        (metadata.VALUE, "type v8"),
        (metadata.NODE, "* v6"),
        (debug_nodes.LOCATION.code, "f1 v6 v8 v6 v6"),
        (debug_nodes.LOCATION.code, "f1 v6 v8 v6 v6 f1"),
        (debug_nodes.LOCATION.code, "f1 v6 v8 v6 v6 =0 =0 =0"),
        (debug_nodes.LOCATION.code, "f1 v6 v8 v6 v6 f1 v6 f3"),
    ],
    blocks.TYPE: [
        (types.POINTER, "type =0"),
        (types.FUNCTION, "f1 * type"),
        (types.STRUCT_ANON, "f1 * type"),
        (types.STRUCT_NAMED, "f1 * type"),
        (types.ARRAY, "v8 type"),
        *[(types.STRUCT_NAME, name) for name in _NAMES],
    ],
    blocks.MODULE: [
        (module.GLOBALVAR, "v8 v6 type f2 v6 f5 f4 f2"),
        (module.SOURCE_FILENAME, "* f8"),
        (module.VSTOFFSET, "f32"),
        (module.ASM, "* f8"),
    ],
    blocks.PARAMATTR_GROUP: [(tables.GROUP, "v6 v8 * v8")],
    blocks.METADATA_KIND: [(metadata.KIND, "v6 * c6"), (metadata.KIND, "v6 * f8")],
    blocks.IDENTIFICATION: [(tables.PRODUCER, "* c6")],
    blocks.STRTAB: [(tables.STRTAB_BLOB, "blob")],
}
#: The blocks that occur many times, whose abbreviations are defined once, in BLOCKINFO.
_REPEATED: Final = (blocks.VALUE_SYMTAB, blocks.CONSTANTS, blocks.FUNCTION, blocks.METADATA)
_RESERVED_IDS: Final = 4
_SIZED: Final = {"f": Encoding.fixed, "v": Encoding.vbr, "=": Encoding.literal}


def _abbreviation(code: int, layout: str, type_width: int) -> Abbreviation:
    named = {
        "type": Encoding.fixed(type_width),
        "*": Encoding.array(),
        "c6": Encoding.char6(),
        "blob": Encoding.blob(),
    }
    rest = [named.get(word) or _SIZED[word[0]](int(word[1:])) for word in layout.split()]
    return Abbreviation([Encoding.literal(code), *rest])


def _define_all(out: Output, block_id: int) -> None:
    for code, layout in _LAYOUTS.get(block_id, []):
        out.stream.define(_abbreviation(code, layout, out.type_width))


def write_block_info(out: Output) -> None:
    out.stream.enter(blocks.BLOCKINFO, 2)
    for block_id in _REPEATED:
        out.stream.record(tables.SETBID, tables.encode_setbid(block_id))
        _define_all(out, block_id)
    out.stream.leave()


def enter(out: Output, block_id: int) -> None:
    """Open a block, with its abbreviations."""
    layouts = _LAYOUTS.get(block_id)
    highest_id = _RESERVED_IDS - 1 + (0 if layouts is None else len(layouts))
    out.stream.enter(block_id, highest_id.bit_length())
    if block_id not in _REPEATED:
        _define_all(out, block_id)
