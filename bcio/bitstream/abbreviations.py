"""Abbreviations: the layouts that a stream defines for its own records."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from bcio.errors import FormatError

# Abbreviation ids with a fixed meaning.
END_BLOCK_ID: Final = 0
ENTER_BLOCK_ID: Final = 1
DEFINE_ABBREVIATION_ID: Final = 2
UNABBREVIATED_ID: Final = 3
FIRST_DEFINED_ID: Final = 4

# The block that defines abbreviations for other blocks, and its record that picks the block.
BLOCKINFO: Final = 0
SET_BLOCK_ID: Final = 1

# Encodings, by their number in the stream. A literal has no number there.
LITERAL: Final = 0
FIXED: Final = 1
VBR: Final = 2
ARRAY: Final = 3
CHAR6: Final = 4
BLOB: Final = 5

CHAR6_ALPHABET: Final = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
_NAMES: Final = ("literal", "fixed", "vbr", "array", "char6", "blob")


class Encoding:
    """How one operand is stored. `value` is a literal's value, or a width in bits."""

    def __init__(self, kind: int, value: int = 0) -> None:
        if not LITERAL <= kind <= BLOB:
            raise FormatError(f"an abbreviation has the unknown encoding {kind}")
        if (kind == FIXED and value > 64) or (kind == VBR and (value > 32 or value == 1)):
            raise FormatError(f"an abbreviation has a {_NAMES[kind]} field of {value} bits")
        self.kind: i64 = kind
        self.value = value
        self.width: i64 = 6 if kind == CHAR6 else value if kind in (FIXED, VBR) else 0

    @staticmethod
    def literal(value: int) -> Encoding:
        return Encoding(LITERAL, value)

    @staticmethod
    def fixed(width: int) -> Encoding:
        return Encoding(FIXED, width)

    @staticmethod
    def vbr(width: int) -> Encoding:
        return Encoding(VBR, width)

    @staticmethod
    def array() -> Encoding:
        """Stands second to last; the last encoding is that of the elements."""
        return Encoding(ARRAY)

    @staticmethod
    def char6() -> Encoding:
        return Encoding(CHAR6)

    @staticmethod
    def blob() -> Encoding:
        return Encoding(BLOB)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encoding) and (self.kind, self.value) == (other.kind, other.value)

    def __hash__(self) -> int:
        return hash((self.kind, self.value))

    def __repr__(self) -> str:
        name = _NAMES[self.kind]
        return f"{name}({self.value})" if self.kind <= VBR else name


class Abbreviation:
    """The encodings of a record's code and operands, in order."""

    def __init__(self, encodings: list[Encoding]) -> None:
        if not encodings:
            raise FormatError("an abbreviation is empty")
        self.encodings = encodings
        self.has_blob = encodings[-1].kind == BLOB
        self.element: Encoding | None = None
        #: Why no record can use it, if none can. LLVM lets a stream define such an abbreviation,
        #: and Zig's writer does.
        self.fault: str | None = None
        scalars = encodings[:-1] if self.has_blob else encodings
        if not self.has_blob and len(encodings) > 1 and encodings[-2].kind == ARRAY:
            self.element = encodings[-1]
            scalars = encodings[:-2]
            if encodings[-1].width == 0:
                self.fault = "an abbreviation has an array whose elements take no bits"
        if not scalars or any(encoding.kind in (ARRAY, BLOB) for encoding in scalars):
            self.fault = "an abbreviation has a misplaced array or blob"
        self.code = encodings[0]
        self.scalars = scalars[1:]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Abbreviation) and self.encodings == other.encodings

    def __hash__(self) -> int:
        return hash(tuple(self.encodings))

    def __repr__(self) -> str:
        return f"Abbreviation({self.encodings})"
