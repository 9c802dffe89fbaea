"""Sizes, alignments and offsets, by a module's data layout."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from bcio.errors import IRError
from bcio.ir.types import (
    ArrayType,
    FloatType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

_DEFAULTS: Final = (
    "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64"
)
_SIZED: Final = re.compile(r"([ifva]|p[ue]*)(\d{0,8})(?:\(\w+\))?((?::\d{1,8})+)")
_ADDRESS_SPACE: Final = re.compile(r"([PAG])(\d{1,8})")
_FIXED_SIZES: Final = {"x86_mmx": 64, "x86_amx": 8192}


class StructLayout(NamedTuple):
    """In bytes."""

    size: int
    alignment: int
    offsets: tuple[int, ...]


class DataLayout:
    """A parsed `target datalayout`. Results are in bytes unless their names say bits.

    A scalable vector counts with `vscale` as 1.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_big_endian = False
        self.program_address_space = 0
        self.alloca_address_space = 0
        self.global_address_space = 0
        # By letter and then by width or address space, the numbers after the colons.
        self._specs: dict[str, dict[int, list[int]]] = {letter: {} for letter in "pifva"}
        self._structs: dict[Type, StructLayout] = {}
        for part in f"{_DEFAULTS}-{text}".split("-"):
            self._read(part)

    def _read(self, part: str) -> None:
        sized = _SIZED.fullmatch(part)
        space = _ADDRESS_SPACE.fullmatch(part)
        if sized is not None:
            numbers = [int(number) for number in sized[3][1:].split(":")]
            self._specs[part[0]][int(sized[2] or "0")] = numbers
        elif part in ("e", "E"):
            self.is_big_endian = part == "E"
        elif space is not None and space[1] == "P":
            self.program_address_space = int(space[2])
        elif space is not None and space[1] == "A":
            self.alloca_address_space = int(space[2])
        elif space is not None:
            self.global_address_space = int(space[2])

    def pointer_bits(self, address_space: int = 0) -> int:
        return self._pointer(address_space)[0]

    def index_bits(self, address_space: int = 0) -> int:
        """The width of the offsets that a GEP adds to such a pointer."""
        spec = self._pointer(address_space)
        return spec[3] if len(spec) > 3 else spec[0]

    def size_in_bits(self, type: Type) -> int:
        """The bits that a value holds: 1 for `i1`, 80 for `x86_fp80`."""
        if isinstance(type, (IntegerType, FloatType)):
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
        return align_up(self.store_size(type), self.abi_alignment(type))

    def abi_alignment(self, type: Type) -> int:
        return self._alignment(type, 0)

    def preferred_alignment(self, type: Type) -> int:
        return self._alignment(type, 1)

    def struct_layout(self, type: StructType) -> StructLayout:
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
        if isinstance(type, IntegerType):
            widths = self._specs["i"]
            wide_enough = [width for width in widths if width >= bits]
            return _pick(widths[min(wide_enough) if wide_enough else max(widths)], which)
        if type.kind == "x86_amx":
            return 64
        stated = self._specs["f" if isinstance(type, FloatType) else "v"].get(bits)
        if stated is not None:
            return _pick(stated, which)
        return 1 << ((bits + 7) // 8 - 1).bit_length()

    def __repr__(self) -> str:
        return f"<DataLayout {self.text!r}>"


def align_up(offset: int, alignment: int) -> int:
    return (offset + alignment - 1) // alignment * alignment


def _stand_in(type: TargetType) -> Type:
    """The ordinary type that a target's own is laid out as."""
    context, name, numbers = type.context, type.name, type.integers
    if name == "aarch64.svcount":
        return VectorType.get(context.i1, 16, True)
    if name == "amdgcn.named.barrier":
        return VectorType.get(context.i32, 4)
    register = type.subtypes[0] if type.subtypes else None
    if name == "riscv.vector.tuple" and isinstance(register, VectorType) and numbers:
        return VectorType.get(context.i8, max(register.count, 8) * numbers[0], True)
    if name == "spirv.Padding" and numbers:
        return ArrayType.get(context.i8, numbers[0])
    if name == "spirv.Type" and len(numbers) == 3:
        # The size is in bytes, and the alignment in bits.
        size, alignment = numbers[1], numbers[2]
        if size == 0 or alignment == 0:
            return context.i32
        return ArrayType.get(IntegerType.get(context, alignment), size * 8 // alignment)
    if name.startswith(("spirv.", "dx.")) and name not in (
        "spirv.IntegralConstant",
        "spirv.Literal",
    ):
        return context.ptr
    raise IRError(f"{type} has no size")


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
