"""The layouts of constant buffers and structured buffers, from `!dx.typeAnnotations`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod
from typing import Final

from bcio.errors import FormatError
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, StructType, Type, VectorType
from bcio.shader.metadata import (
    COMPONENT_TYPES,
    STRIDE,
    Binding,
    Plain,
    Symbol,
    fields_of,
    integer,
    integers,
    name_in,
    named,
    properties_of,
    string,
)

__all__ = ["BufferLayout", "BufferMember"]

# A node that starts with this has pairs of a struct and its annotation.
_STRUCT_ANNOTATIONS: Final = 0
# The tags of a member's annotation.
_MATRIX, _OFFSET, _NAME, _COMPONENT_TYPE = 2, 3, 6, 7
_ROW_MAJOR: Final = 1
# What Direct3D's reflection calls the element of a structured buffer.
_ELEMENT: Final = "$Element"
_PREFIXES: Final = ("dx.alignment.legacy.", "hostlayout.", "struct.", "class.")
# Structs that hold each other twice over would unfold without end.
_MAX_MEMBERS: Final = 1 << 16
_MAX_DEPTH: Final = 64


@dataclass(frozen=True)
class BufferMember:
    """A member of a constant buffer or of a struct."""

    name: str
    #: As in HLSL, such as "float3", "row_major float3x4" or "Light[8]".
    type: str
    #: In bytes, from the start of the buffer or its element. For an array, of its first element.
    offset: int
    #: Those of a struct.
    members: tuple[BufferMember, ...] = ()


@dataclass(frozen=True)
class BufferLayout:
    """What a constant buffer holds, or one element of a structured buffer."""

    size: int
    members: tuple[BufferMember, ...]


class Layouts:
    def __init__(self, *modules: Module) -> None:
        self._module = modules[0]
        self._annotations: dict[Type, tuple[Plain, ...]] = {}
        self._budget = _MAX_MEMBERS
        for module in modules:
            for node in map(fields_of, named(module, "dx.typeAnnotations")):
                pairs = node[1:] if node[:1] == (_STRUCT_ANNOTATIONS,) else ()
                for struct, annotation in zip(pairs[::2], pairs[1::2], strict=False):
                    if isinstance(struct, Symbol):
                        self._annotations[struct.value.type] = fields_of(annotation, 1)

    def of_resource(self, binding: Binding) -> BufferLayout | None:
        type = binding.type
        if type is None or type not in self._annotations:
            return None
        if binding.kind == "StructuredBuffer":
            members = [replace(each, name=_ELEMENT) for each in self._members(type, 0, True, 0)[0]]
            return BufferLayout(binding.number(STRIDE), tuple(members))
        if binding.kind not in ("CBuffer", "TBuffer"):
            return None
        size = integer(self._annotations[type][0])
        return BufferLayout(size, self._members(type, 0, False, 0)[0])

    def _members(
        self, struct: Type, base: int, is_packed: bool, depth: int
    ) -> tuple[tuple[BufferMember, ...], int]:
        """Also where they end if packed, for the annotations have a constant buffer's offsets."""
        members, end = [], base
        for type, tagged in zip(
            struct.subtypes, self._annotations.get(struct, ())[1:], strict=False
        ):
            self._spend(depth)
            notes = properties_of(tagged)
            start = base + integer(notes.get(_OFFSET, 0))
            if is_packed:
                start = end + -end % self._alignment(type, depth)
            name, leaf, counts = _hlsl_type(type, notes)
            inner, inner_end = self._members(leaf, start, is_packed, depth + 1)
            members.append(BufferMember(string(notes.get(_NAME, "")), name, start, inner))
            if is_packed:
                size = inner_end - start if inner else self._alignment(leaf, depth)
                end = start + (size + -size % self._alignment(leaf, depth)) * prod(counts)
        return tuple(members), end

    def _alignment(self, type: Type, depth: int) -> int:
        """That of its widest scalar."""
        self._spend(depth)
        if isinstance(type, (StructType, ArrayType, VectorType)):
            return max([self._alignment(each, depth + 1) for each in type.subtypes], default=1)
        return max(self._module.layout.alloc_size(type), 1)

    def _spend(self, depth: int) -> None:
        self._budget -= 1
        if self._budget < 0 or depth > _MAX_DEPTH:
            raise FormatError("the shader's structs are too large to describe")


def _hlsl_type(type: Type, notes: dict[int, Plain]) -> tuple[str, Type, list[int]]:
    """Its name; the scalar or the struct that it is made of; and all its dimensions."""
    arrays: list[int] = []
    shape = integers(notes.get(_MATRIX))[:3]
    while isinstance(type, ArrayType):
        arrays.append(type.count)
        type = type.element
    if len(shape) == 3:
        # A matrix is an array of vectors, which may be wrapped in a struct.
        arrays = arrays if isinstance(type, StructType) else arrays[:-1]
        for _ in range(3):
            type = type.subtypes[0] if type.subtypes else type
    counts = (
        list(shape[:2]) if len(shape) == 3 else [type.count] if isinstance(type, VectorType) else []
    )
    if isinstance(type, StructType):
        name = type.name
        for prefix in _PREFIXES:
            name = name.removeprefix(prefix)
    else:
        name = name_in(COMPONENT_TYPES, integer(notes.get(_COMPONENT_TYPE, 0)))
    order = "row_major " if shape[2:] == (_ROW_MAJOR,) else ""
    name = order + name + "x".join(map(str, counts)) + "".join(f"[{n}]" for n in arrays)
    return name, type.scalar, arrays + counts
