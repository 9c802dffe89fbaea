"""The releases that have each piece of syntax which no table in `records/` covers."""

from __future__ import annotations

from typing import Final

from bcio.records.kinds import FOREVER, OLDEST_VERSION, Span


def _since(version: int) -> Span:
    return Span(version, FOREVER)


def _until(version: int) -> Span:
    return Span(OLDEST_VERSION, version)


#: By the words that a message has for them.
FEATURES: Final[dict[str, Span]] = {
    # Types and constants
    "`token`": _since(308),
    "`vscale`": _since(900),
    "`bfloat`": _since(1100),
    "`poison`": _since(1200),
    "`x86_amx`": _since(1200),
    "`x86_mmx`": _until(1900),
    "`ptr`": _since(1500),
    "`target` types": _since(1600),
    "`inrange` on an index": Span(400, 1800),
    "`inrange` with offsets": _since(1900),
    "`extractvalue` as a constant": _until(1400),
    "`insertvalue` as a constant": _until(1400),
    "deactivation symbols": _since(2200),
    "inline assembly that unwinds": _since(1300),
    "data layouts that align i8 to more than a byte": _until(1500),
    "data layouts with an index wider than its pointer": _until(1700),
    "`zeroinitializer` for images": _until(1700),
    # Globals
    "DLL storage for local symbols": _until(1500),
    "`source_filename`": _since(309),
    "`ifunc`": _since(309),
    "aliases without a value type": _until(307),
    "metadata on declarations and variables": _since(309),
    "metadata on ifuncs": _since(2200),
    "attributes on variables": _since(500),
    "`dso_local`": _since(600),
    "address spaces for code": _since(800),
    "`partition`": _since(900),
    "sanitizer flags": _since(1500),
    "empty ranges": _since(2000),
    "`errnomem`": _since(2100),
    "`target_mem0`": _since(2200),
    "`target_mem1`": _since(2200),
    # Instructions
    "`catchswitch`": _since(308),
    "`catchpad`": _since(308),
    "`catchret`": _since(308),
    "`cleanuppad`": _since(308),
    "`cleanupret`": _since(308),
    "`notail`": _since(308),
    "operand bundles": _since(308),
    "`swifterror`": _since(309),
    "named sync scopes": _since(500),
    "address spaces for `alloca`": _since(500),
    "`alloca` outside the address space that the data layout gives it": _since(1500),
    "`fneg`": _since(800),
    "`callbr`": _since(900),
    "`freeze`": _since(1000),
    "alignments on `cmpxchg` and `atomicrmw`": _since(1300),
    "alignments above 2**29": _since(1400),
    "metadata in operand bundles": _since(2000),
    # Debug info
    "`DIArgList`": _since(1300),
    "debug records": _since(1900),
    "`#dbg_declare_value`": _since(2200),
    "`DW_OP_LLVM_fragment`": _since(400),
    "`DW_OP_plus_uconst`": _since(500),
    "`DW_OP_LLVM_convert`": _since(900),
    "`DW_OP_LLVM_tag_offset`": _since(900),
    "`DW_OP_LLVM_entry_value`": _since(1000),
    "`DW_OP_LLVM_implicit_pointer`": _since(1200),
    "`DW_OP_LLVM_arg`": _since(1300),
    "`DW_OP_LLVM_extract_bits_sext`": _since(1900),
    "`DW_OP_LLVM_extract_bits_zext`": _since(1900),
    "global variables in debug info that have no name": _since(1500),
    "counts that are not constant": _since(700),
    "lower bounds that are not constant": _since(1100),
    "enumerators of more than 64 bits": _since(1100),
    "sizes that are not constant": _since(2100),
}

#: From these releases on, an access that states no alignment gets that of the data layout.
DEFAULT_ALIGNMENTS: Final = _since(1100)
#: These let a subprogram's definition and a compile unit be uniqued.
UNIQUED_DEFINITIONS: Final = _until(307)
#: These do not check the parameters of the target types that they know.
FREE_TARGET_TYPES: Final = _until(1900)
#: These take the spaces out of the section name of an Objective-C category list.
TRIMMED_CATEGORY_LISTS: Final = _since(600)
#: These read `[]` as `undef`, and later ones as `poison`.
UNDEF_EMPTY_ARRAYS: Final = _until(1900)
#: These have calls to `llvm.dbg.*` where later ones have records.
DEBUG_CALLS: Final = _until(1800)
#: These have `readonly` and its like on functions, where later ones have `memory`.
OLD_MEMORY_ATTRIBUTES: Final = _until(1500)
