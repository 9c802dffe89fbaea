"""The structured values that some attributes pack into their integer."""

# mypyc cannot keep the docstrings of a named tuple's methods.
# build: interpret

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.errors import IRError

__all__ = ["Captures", "DenormalModes", "IntegerRange", "MemoryEffects"]

#: What may be done to a kind of memory, by its two bits.
ACCESSES: Final = ("none", "read", "write", "readwrite")

#: What becomes of a denormal number, by its two bits.
DENORMAL_MODES: Final = ("ieee", "preservesign", "positivezero", "dynamic")
#: The value of a `dead_on_return` that states no size.
ALL_BYTES: Final = 0xFFFFFFFFFFFFFFFF

#: The bits of `nofpclass`, with the names for several bits first, as the text prefers them.
FLOAT_CLASSES: Final = {
    "all": 0x3FF,
    "nan": 0x3,
    "snan": 0x1,
    "qnan": 0x2,
    "inf": 0x204,
    "ninf": 0x4,
    "pinf": 0x200,
    "zero": 0x60,
    "nzero": 0x20,
    "pzero": 0x40,
    "sub": 0x90,
    "nsub": 0x10,
    "psub": 0x80,
    "norm": 0x108,
    "nnorm": 0x8,
    "pnorm": 0x100,
}

#: The bits of `allockind`.
ALLOC_KINDS: Final = {
    "alloc": 1,
    "realloc": 2,
    "free": 4,
    "uninitialized": 8,
    "zeroed": 16,
    "aligned": 32,
}

#: The bits of each half of `captures`, the wider of each pair first.
CAPTURE_COMPONENTS: Final = {
    "address": 3,
    "address_is_null": 1,
    "provenance": 12,
    "read_provenance": 4,
}


def names_of_bits(bits: int, table: dict[str, int]) -> tuple[str, ...]:
    names = []
    for name, mask in table.items():
        if bits & mask == mask:
            names.append(name)
            bits &= ~mask
    return tuple(names)


class IntegerRange(NamedTuple):
    """The integers of `width` bits from `lower` up to but not including `upper`, both signed."""

    width: int
    lower: int
    upper: int


class MemoryEffects(NamedTuple):
    """For each kind of memory: "none", "read", "write" or "readwrite"."""

    argmem: str = "none"
    inaccessiblemem: str = "none"
    errnomem: str = "none"
    other: str = "none"
    target_mem0: str = "none"
    target_mem1: str = "none"

    @staticmethod
    def from_int(bits: int) -> MemoryEffects:
        """From the number that bitcode holds."""
        return MemoryEffects(*[ACCESSES[bits >> shift & 3] for shift in range(0, 12, 2)])

    def to_int(self) -> int:
        """The value of a `memory` attribute with these effects."""
        for access in self:
            if access not in ACCESSES:
                raise IRError(f"unknown access {access!r}: choose from {', '.join(ACCESSES)}")
        return sum(ACCESSES.index(access) << 2 * index for index, access in enumerate(self))

    @property
    def may_read(self) -> bool:
        """Whether any kind of memory may be read."""
        return "read" in self or "readwrite" in self

    @property
    def may_write(self) -> bool:
        """Whether any kind of memory may be written."""
        return "write" in self or "readwrite" in self


class DenormalModes(NamedTuple):
    """The value of `denormal_fpenv`: for results and for operands, then the same for `float`.

    Each is "ieee", "preservesign", "positivezero" or "dynamic".
    """

    output: str = "ieee"
    input: str = "ieee"
    float_output: str = "ieee"
    float_input: str = "ieee"

    @staticmethod
    def from_int(bits: int) -> DenormalModes:
        """From the number that bitcode holds."""
        return DenormalModes(*[DENORMAL_MODES[bits >> shift & 3] for shift in range(0, 8, 2)])

    def to_int(self) -> int:
        """The value of a `denormal_fpenv` attribute with these modes."""
        for mode in self:
            if mode not in DENORMAL_MODES:
                raise IRError(f"unknown mode {mode!r}: choose from {', '.join(DENORMAL_MODES)}")
        return sum(DENORMAL_MODES.index(mode) << 2 * index for index, mode in enumerate(self))


class Captures(NamedTuple):
    """What of a pointer may be captured through the result, and what in any other way."""

    other: tuple[str, ...]
    result: tuple[str, ...]

    @staticmethod
    def from_int(bits: int) -> Captures:
        """From the number that bitcode holds."""
        table = CAPTURE_COMPONENTS
        return Captures(names_of_bits(bits >> 4, table), names_of_bits(bits & 15, table))

    def to_int(self) -> int:
        """The value of a `captures` attribute that allows this much."""
        bits = 0
        for shift, names in ((4, self.other), (0, self.result)):
            for name in names:
                if name not in CAPTURE_COMPONENTS:
                    known = ", ".join(CAPTURE_COMPONENTS)
                    raise IRError(f"{name!r} cannot be captured: choose from {known}")
                bits |= CAPTURE_COMPONENTS[name] << shift
        return bits
