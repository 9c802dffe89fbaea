"""Small encodings that the reader and the writer must agree on."""

from __future__ import annotations

from typing import Final

from bcio.errors import FormatError, TargetError
from bcio.records.generated import keywords, types
from bcio.records.generated.keywords import CALLING_CONVENTION
from bcio.releases import Release
from bcio.releases.generated import spans

MAGIC: Final = b"BC\xc0\xde"

#: An attribute group's position when it is the function's own.
FUNCTION_POSITION: Final = 0xFFFFFFFF
# What each attribute in a group begins with.
ENUM_FORM: Final = 0
INT_FORM: Final = 1
KEY_FORM: Final = 3
KEY_VALUE_FORM: Final = 4
UNTYPED_FORM: Final = 5
TYPE_FORM: Final = 6
RANGE_FORM: Final = 7
RANGES_FORM: Final = 8

#: What these attributes mean where they have no value, though their release gives them one.
IMPLIED_VALUES: Final = {"uwtable": 2, "dead_on_return": 0xFFFFFFFFFFFFFFFF}
#: Added to the operation of an `atomicrmw`.
ELEMENTWISE: Final = 1 << 5

#: In an operand bundle, this precedes an input that is metadata.
BUNDLE_METADATA: Final = 0x80000000
#: By bit.
ASM_FLAGS: Final = ("sideeffect", "alignstack", "inteldialect", "unwind")
SANITIZER_FLAGS: Final = (
    "no_sanitize_address",
    "no_sanitize_hwaddress",
    "sanitize_memtag",
    "sanitize_address_dyninit",
)

#: The types with nothing to them but a code, by their names in a context.
PLAIN_TYPES: Final = {
    types.VOID: "void",
    types.HALF: "half",
    types.BFLOAT: "bfloat",
    types.FLOAT: "float",
    types.DOUBLE: "double",
    types.X86_FP80: "x86_fp80",
    types.FP128: "fp128",
    types.PPC_FP128: "ppc_fp128",
    types.LABEL: "label",
    types.METADATA: "metadata",
    types.X86_MMX: "x86_mmx",
    types.X86_AMX: "x86_amx",
    types.TOKEN: "token",
}

#: By `Type.kind`, those that only some releases have.
TYPE_SPANS: Final = {
    "token": spans.TOKENS,
    "byte": spans.BYTES,
    "bfloat": spans.BFLOAT,
    "x86_amx": spans.X86_AMX,
    "x86_mmx": spans.X86_MMX,
    "target": spans.TARGET_TYPES,
}

_FLOAT_PREDICATE: Final = keywords.FLOAT_PREDICATE
_INTEGER_PREDICATE: Final = keywords.INTEGER_PREDICATE
_MAX_ALIGNMENT_CODE: Final = 33
_MEMORY_VERSION_SHIFT: Final = 56


def decode_alignment(code: int) -> int:
    if code > _MAX_ALIGNMENT_CODE:
        raise FormatError(f"an alignment of 2**{code - 1} is too large")
    return 1 << code >> 1


def encode_alignment(alignment: int, release: Release) -> int:
    if alignment & (alignment - 1) or not 0 <= alignment <= release.max_alignment:
        raise TargetError(f"{alignment} is not a valid alignment in {release}")
    return alignment.bit_length()


def encode_predicate(opcode: str, predicate: str, release: Release) -> int:
    table = _FLOAT_PREDICATE if opcode == "fcmp" else _INTEGER_PREDICATE
    return table.encode(predicate, release)


def decode_convention(code: int) -> str:
    word = CALLING_CONVENTION.by_code.get(code)
    return f"cc{code}" if word is None else word.name


def encode_convention(name: str) -> int:
    word = CALLING_CONVENTION.by_name.get(name)
    if word is not None:
        return word.code
    number = name.removeprefix("cc").strip()
    if not (number.isdecimal() and len(number) < 5 and int(number) < 1024):
        raise TargetError(f"unknown calling convention {name!r}")
    return int(number)


def order_accessors(record: list[int], release: Release) -> list[int]:
    """A DIObjCProperty's record, to or from the order of its schema. Nothing in it marks which."""
    if not release.stores_setter_first:
        return record
    return record[:4] + record[5:6] + record[4:5] + record[6:]


def decode_memory(stored: int, release: Release) -> int:
    """A `memory` attribute in its newest layout. Kinds that the file lacks follow other memory."""
    bits = stored & 0xFFF
    if stored >> _MEMORY_VERSION_SHIFT == 0:
        bits = bits & 0x3F | (bits & 0x30) << 2
    if not release.has_target_memory:
        bits = bits & 0xFF | (bits & 0xC0) << 2 | (bits & 0xC0) << 4
    return bits


def encode_memory(bits: int, release: Release) -> int:
    """A kind of memory that the release lacks counts as the kind that it used to be part of."""
    if not release.has_target_memory:
        other = bits >> 6 & 3
        for shift in (8, 10):
            if bits >> shift & 3 != other:
                bits |= (bits >> shift & 3) << 2
        bits &= 0xFF
    if release.has_errno_memory:
        return (2 if release.marks_target_memory else 1) << _MEMORY_VERSION_SHIFT | bits
    return bits & 0x3F | (bits & 0xC0) >> 2
