"""Sizes, alignments and offsets, by a module's data layout."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Final, NamedTuple

from bcio.errors import IRError
from bcio.ir.constants import ConstantInt
from bcio.ir.result_types import constant_index, member_at_index
from bcio.ir.types import (
    ArrayType,
    ByteType,
    FloatType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from bcio.ir.values import Value

__all__ = ["AddressOffset", "DataLayout", "MemberPath", "StructLayout"]

_DEFAULTS: Final = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-a:0:64"
_VECTOR_DEFAULTS: Final = "v64:64-v128:128"
_SIZED: Final = re.compile(r"([ifva]|p[uezo]*)(\d{0,8})(?:\(\w+\))?((?::\d{1,8})+)")
_ADDRESS_SPACE: Final = re.compile(r"([PAG])(\d{1,8})")
_NON_INTEGRAL: Final = re.compile(r"ni(:\d{1,8})+")
_FIXED_SIZES: Final = {"x86_mmx": 64, "x86_amx": 8192}


class StructLayout(NamedTuple):
    """In bytes."""

    size: int
    alignment: int
    offsets: tuple[int, ...]


class AddressOffset(NamedTuple):
    """What a GEP adds to its pointer: `constant` bytes, and each of `scaled` times its number."""

    constant: int
    scaled: tuple[tuple[Value, int], ...]


class MemberPath(NamedTuple):
    """The `indices` of a GEP, the `type` that they reach, and the bytes that are left over."""

    indices: tuple[int, ...]
    type: Type
    remainder: int


class DataLayout:
    """A parsed `target datalayout`. Results are in bytes unless their names say bits.

    A scalable vector counts with `vscale` as 1. A text that is not well formed raises `IRError`,
    or without `check` has its unknown parts ignored.
    """

    def __init__(self, text: str, *, check: bool = True) -> None:
        if text and check:
            from bcio.ir.layout_rules import check_layout

            check_layout(text)
        self.text = text
        self.is_big_endian = False
        self.program_address_space = 0
        self.alloca_address_space = 0
        self.global_address_space = 0
        #: How names become symbols: "e" for ELF, "o" for Mach-O, "w" or "x" for Windows; or empty.
        self.mangling = ""
        #: The address spaces whose pointers have no stable value as integers.
        self.non_integral_address_spaces: frozenset[int] = frozenset()
        # By letter and then by width or address space, the numbers after the colons.
        self._specs: dict[str, dict[int, list[int]]] = {letter: {} for letter in "pifva"}
        self._structs: dict[Type, StructLayout] = {}
        self._sizes: dict[Type, int] = {}
        self._aligns_vectors_as_elements = "ve" in text.split("-")
        vectors = "" if self._aligns_vectors_as_elements else _VECTOR_DEFAULTS
        for part in f"{_DEFAULTS}-{vectors}-{text}".split("-"):
            self._read(part)

    def _read(self, part: str) -> None:
        sized = _SIZED.fullmatch(part)
        space = _ADDRESS_SPACE.fullmatch(part)
        if sized is not None:
            numbers = [int(number) for number in sized[3][1:].split(":")]
            self._specs[part[0]][int(sized[2] or "0")] = numbers
        elif part.startswith("m:"):
            self.mangling = part[2:]
        elif _NON_INTEGRAL.fullmatch(part):
            self.non_integral_address_spaces |= {int(each) for each in part.split(":")[1:]}
        elif part in ("e", "E"):
            self.is_big_endian = part == "E"
        elif space is not None and space[1] == "P":
            self.program_address_space = int(space[2])
        elif space is not None and space[1] == "A":
            self.alloca_address_space = int(space[2])
        elif space is not None:
            self.global_address_space = int(space[2])

    def pointer_bits(self, address_space: int = 0) -> int:
        """The width of a pointer into this address space."""
        return self._pointer(address_space)[0]

    def index_bits(self, address_space: int = 0) -> int:
        """The width of the offsets that a GEP adds to such a pointer."""
        spec = self._pointer(address_space)
        return spec[3] if len(spec) > 3 else spec[0]

    def size_in_bits(self, type: Type) -> int:
        """The bits that a value holds: 1 for `i1`, 80 for `x86_fp80`."""
        if isinstance(type, (IntegerType, ByteType, FloatType)):
            return type.width
        if isinstance(type, PointerType):
            return self.pointer_bits(type.address_space)
        if isinstance(type, VectorType):
            return type.count * self.size_in_bits(type.element)
        if isinstance(type, ArrayType):
            return type.count * self.alloc_size(type.element) * 8
        if isinstance(type, StructType):
            return self.struct_layout(type).size * 8
        if isinstance(type, TargetType):
            return self.size_in_bits(_stand_in(type))
        if type.kind not in _FIXED_SIZES:
            raise IRError(f"{type} has no size")
        return _FIXED_SIZES[type.kind]

    def store_size(self, type: Type) -> int:
        """How many bytes a store may overwrite."""
        return (self.size_in_bits(type) + 7) // 8

    def alloc_size(self, type: Type) -> int:
        """The distance between neighbours in an array: `sizeof`."""
        size = self._sizes.get(type)
        if size is None:
            size = self._sizes[type] = align_up(self.store_size(type), self.abi_alignment(type))
        return size

    def abi_alignment(self, type: Type) -> int:
        """The alignment that the type must have: `alignof`."""
        return self._alignment(type, 0)

    def preferred_alignment(self, type: Type) -> int:
        """The alignment that a variable of the type is given where there is a choice."""
        return self._alignment(type, 1)

    def aligns_like(self, other: DataLayout) -> bool:
        """Whether the two give all integers, floats, vectors and aggregates the same alignments."""
        if self._aligns_vectors_as_elements != other._aligns_vectors_as_elements:
            return False
        return all(self._specs[letter] == other._specs[letter] for letter in "ifva")

    def struct_layout(self, type: StructType) -> StructLayout:
        """The size and alignment of a struct, and the offset of each member."""
        # Named structs may nest without limit, so the inner ones are laid out first, in a loop.
        pending = [type]
        opened: set[Type] = set()
        while pending:
            current = pending[-1]
            if current in self._structs:
                pending.pop()
                continue
            inner = [each for each in _structs_within(current) if each not in self._structs]
            if not inner:
                self._structs[current] = self._lay_out(current)
            elif current in opened:
                raise IRError(f"{current} contains itself")
            opened.add(current)
            pending += inner
        return self._structs[type]

    def gep_offset(self, source_type: Type, indices: Iterable[Value]) -> AddressOffset | None:
        """What a GEP with these indices adds; None if that depends on `vscale` or on the lane.

        Nothing is wrapped to the width of an index. Each scaled value counts as signed.
        """
        if not source_type.has_fixed_size:
            return None
        constant, type = 0, source_type
        scaled: list[tuple[Value, int]] = []
        for position, index in enumerate(indices):
            if not isinstance(index._type, IntegerType):
                return None
            if position and isinstance(type, StructType):
                constant += self.struct_layout(type).offsets[constant_index(index)]
                type = member_at_index(type, index)
                continue
            step = self.stride(type) if position else self.alloc_size(type)
            if step == 0 and isinstance(type, VectorType):
                return None
            type = member_at_index(type, index) if position else type
            if isinstance(index, ConstantInt):
                constant += index.signed * step
            elif step:
                scaled.append((index, step))
        return AddressOffset(constant, tuple(scaled))

    def gep_indices(self, source_type: Type, offset: int, until: Type | None = None) -> MemberPath:
        """The way to the innermost member at `offset`, or to the first there of type `until`."""
        size = self.alloc_size(source_type) if source_type.has_fixed_size else 0
        first, rest = divmod(offset, size) if size else (0, offset)
        indices, type = [first], source_type
        while not (type is until and rest == 0):
            step = self.member_at(type, rest)
            if step is None:
                break
            indices.append(step[0])
            type, rest = type._subtypes[step[0] if isinstance(type, StructType) else 0], step[1]
        return MemberPath(tuple(indices), type, rest)

    def stride(self, type: Type) -> int:
        """The distance between the elements of an array or vector; 0 if they have no addresses."""
        if not isinstance(type, (ArrayType, VectorType)) or not type.has_fixed_size:
            return 0
        element = type._subtypes[0]
        size = self.alloc_size(element)
        return size if isinstance(type, ArrayType) or self.size_in_bits(element) == size * 8 else 0

    def member_at(self, type: Type, offset: int) -> tuple[int, int] | None:
        """The index of the member that `offset` falls in, and the offset within that.

        An array has no bounds here, nor a struct that ends in one of no length. Padding has none.
        """
        if not isinstance(type, StructType):
            stride = self.stride(type)
            return divmod(offset, stride) if stride else None
        if offset < 0 or not type.elements or not type.has_fixed_size:
            return None
        index, rest = self.nearest_field(type, offset)
        field = type.elements[index]
        return (index, rest) if rest < self.alloc_size(field) or is_open_ended(field) else None

    def nearest_field(self, type: StructType, offset: int) -> tuple[int, int]:
        """The last field that starts by `offset`, or else the first, and the offset from there."""
        offsets = self.struct_layout(type).offsets
        if not offsets:
            raise IRError(f"{type} has no fields")
        index = max(bisect_right(offsets, offset) - 1, 0)
        return index, offset - offsets[index]

    def _lay_out(self, type: StructType) -> StructLayout:
        if type.is_opaque:
            raise IRError(f"{type} has no size")
        offsets = []
        size, alignment = 0, 1
        for element in type.elements:
            needed = 1 if type.is_packed else self.abi_alignment(element)
            size, alignment = align_up(size, needed), max(alignment, needed)
            offsets.append(size)
            size += self.alloc_size(element)
        return StructLayout(align_up(size, alignment), alignment, tuple(offsets))

    def _pointer(self, address_space: int) -> list[int]:
        return self._specs["p"].get(address_space) or self._specs["p"][0]

    def _alignment(self, type: Type, which: int) -> int:
        if isinstance(type, TargetType):
            return self._alignment(_stand_in(type), which)
        if isinstance(type, ArrayType):
            return self._alignment(type.element, which)
        if isinstance(type, StructType):
            if type.is_packed and which == 0:
                return 1
            return max(_pick(self._specs["a"][0], which), self.struct_layout(type).alignment)
        if isinstance(type, PointerType):
            spec = self._pointer(type.address_space)
            return _pick(spec[1:3] or spec, which)
        bits = self.size_in_bits(type)
        if isinstance(type, (IntegerType, ByteType)):
            widths = self._specs["i"]
            wide_enough = [width for width in widths if width >= bits]
            return _pick(widths[min(wide_enough) if wide_enough else max(widths)], which)
        if type.kind == "x86_amx":
            return 64
        stated = self._specs["f" if isinstance(type, FloatType) else "v"].get(bits)
        if stated is not None:
            return _pick(stated, which)
        if isinstance(type, VectorType) and self._aligns_vectors_as_elements:
            return self._alignment(type.element, which)
        return 1 << ((bits + 7) // 8 - 1).bit_length()

    def __repr__(self) -> str:
        return f"<DataLayout {self.text!r}>"


def is_open_ended(type: Type) -> bool:
    """Whether the type ends in an array of unstated length."""
    if isinstance(type, StructType) and type.elements:
        type = type.elements[-1]
    return isinstance(type, ArrayType) and type.count == 0


def align_up(offset: int, alignment: int) -> int:
    return (offset + alignment - 1) // alignment * alignment


def _stand_in(type: TargetType) -> Type:
    found = type._laid_out_as()
    if found is None:
        raise IRError(f"{type} has no size")
    return found


def _pick(alignments: list[int], which: int) -> int:
    return max(1, alignments[min(which, len(alignments) - 1)] // 8)


def _structs_within(type: StructType) -> list[StructType]:
    found = []
    for element in type.elements:
        while isinstance(element, ArrayType):
            element = element.element
        if isinstance(element, StructType):
            found.append(element)
    return found
