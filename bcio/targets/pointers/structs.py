"""Types for memory that the module reaches only by byte offsets."""

# build: compile

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.layout import align_up
from bcio.ir.types import ArrayType, IntegerType, PointerType, StructType, Type
from bcio.targets.pointers.geometry import Geometry
from bcio.targets.pointers.terms import Term, Terms

#: What lies further off is no field: a sanitizer's shadow memory, say.
_MAX_OFFSET: Final = 1 << 24


class StructMaker:
    def __init__(self, terms: Terms, geometry: Geometry, types: Iterable[Type]) -> None:
        self._terms = terms
        self._geometry = geometry
        self._existing = {each.name: each for each in types if isinstance(each, StructType)}
        self._taken = set(self._existing)
        self._anonymous: dict[tuple[object, ...], Term] = {}

    def find(self, name: str) -> StructType | None:
        """The module's own type for the struct or class that the source calls `name`."""
        return self._existing.get(f"struct.{name}") or self._existing.get(f"class.{name}")

    def opaque_struct(self, name: str) -> Term:
        """For a struct that the source only declares."""
        struct = StructType.create(self._terms.context, self._unique(f"struct.{name}"))
        return self.adopt(self._terms.fresh(struct))

    def adopt(self, term: Term) -> Term:
        """Have `find` give a new struct from now on."""
        if isinstance(term.type, StructType):
            self._existing[term.type.name] = term.type
        return term

    def term_for(self, fields: dict[int, Term], stride: int, name: str) -> Term:
        """A type with `fields` at their ascending offsets, repeating every `stride` bytes."""
        fields = {at: term for at, term in fields.items() if abs(at) < _MAX_OFFSET}
        stride = stride if stride < _MAX_OFFSET else 0
        if not fields:
            return self._terms.byte
        first = next(iter(fields.values()))
        is_alone = list(fields) == [0] and stride <= self._geometry.size(first.type)
        if not name and (is_alone or self._is_array_of(first.type, fields, stride)):
            return first
        chosen: dict[int, Term] = {}
        end = 0
        for offset, term in fields.items():
            size = self._geometry.size(term.type)
            if size and offset >= end and (not stride or offset + size <= stride):
                chosen[offset] = term
                end = offset + size
        if not chosen:
            return self._terms.byte
        if not name and list(chosen) == [0] and stride in (0, end):
            return chosen[0]
        return self._struct(chosen, stride, name)

    def _is_array_of(self, type: Type, fields: dict[int, Term], stride: int) -> bool:
        """Pointers side by side are more often a struct's fields, with pointees of their own."""
        size = self._geometry.size(type.scalar)
        if not size or stride % size or (isinstance(type, PointerType) and stride != size):
            return False
        return all(
            term.type.scalar is type.scalar and offset % size == 0
            for offset, term in fields.items()
        )

    def _struct(self, fields: dict[int, Term], stride: int, name: str) -> Term:
        alignment_of = self._geometry.layout.abi_alignment
        alignments = {offset: alignment_of(term.type) for offset, term in fields.items()}
        widest = max(alignments.values())
        is_packed = stride % widest != 0 or any(at % each for at, each in alignments.items())
        # Releases differ on the alignment of `i128`, and the file may meet a later one's linker.
        is_packed = is_packed or any(
            isinstance(term.type, IntegerType) and term.type.width > 64 for term in fields.values()
        )
        members = []
        end = 0
        for offset, term in fields.items():
            if offset != align_up(end, 1 if is_packed else alignments[offset]):
                members.append(self._padding(offset - end))
            members.append(term)
            end = offset + self._geometry.size(term.type)
        if stride > align_up(end, 1 if is_packed else widest):
            members.append(self._padding(stride - end))
        key = (name, is_packed, *members)
        if key not in self._anonymous:
            unique = self._unique(f"struct.{name or 'anon'}")
            self._anonymous[key] = self._terms.new_struct(unique, members, is_packed)
        return self._anonymous[key]

    def _padding(self, size: int) -> Term:
        return self._terms.fresh(ArrayType.get(self._terms.context.i8, size))

    def _unique(self, name: str) -> str:
        unique, number = name, len(self._anonymous)
        while unique in self._taken:
            unique, number = f"{name}.{number}", number + 1
        self._taken.add(unique)
        return unique
