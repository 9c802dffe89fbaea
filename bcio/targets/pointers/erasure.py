"""Types with their pointees left out."""

from __future__ import annotations

from collections.abc import Sequence

from bcio.ir.types import (
    ArrayType,
    FunctionType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)


def is_identified(type: Type) -> bool:
    return isinstance(type, StructType) and not type.is_literal


def with_subtypes(type: Type, subtypes: Sequence[Type]) -> Type:
    """A type like this one, made of others. Not for pointers or identified structs."""
    if isinstance(type, ArrayType):
        return ArrayType.get(subtypes[0], type.count)
    if isinstance(type, VectorType):
        return type.of(subtypes[0])
    if isinstance(type, StructType):
        return StructType.get(type.context, subtypes, type.is_packed)
    if isinstance(type, FunctionType):
        return FunctionType.get(subtypes[0], subtypes[1:], type.is_vararg)
    if isinstance(type, TargetType):
        return TargetType.get(type.context, type.name, subtypes, type.integers)
    return type


def with_pointee(type: Type, pointee: Type) -> Type:
    """A pointer, or a vector of them, like `type` but to `pointee`."""
    pointer = type.scalar
    assert isinstance(pointer, PointerType)
    changed = PointerType.to(pointee, pointer.address_space)
    return type.of(changed) if isinstance(type, VectorType) else changed


class Eraser:
    """Gives each type its opaque form. A struct that changes is copied, as others may share it."""

    def __init__(self) -> None:
        self._erased: dict[Type, Type] = {}
        self._holds_pointers: dict[Type, bool] = {}
        self._unfilled: list[tuple[StructType, StructType]] = []

    def holds_pointers(self, type: Type) -> bool:
        known = self._holds_pointers
        found = known.get(type)
        if found is not None:
            return found
        # Named structs may nest without limit, so there is no recursion.
        pending = [(type, False)]
        while pending:
            current, has_seen_parts = pending.pop()
            if has_seen_parts:
                known[current] = any(known[part] for part in current.subtypes)
            elif current not in known:
                known[current] = isinstance(current, PointerType)
                if not known[current]:
                    pending.append((current, True))
                    pending += [(part, False) for part in current.subtypes]
        return known[type]

    def erase(self, type: Type) -> Type:
        found = self._erased.get(type)
        if found is None:
            found = self._erase(type)
            while self._unfilled:
                original, copy = self._unfilled.pop()
                copy.set_body([self._erase(each) for each in original.elements], original.is_packed)
        return found

    def pair(self, typed: StructType, opaque: StructType) -> None:
        """State that one struct is the other with pointees."""
        self._erased[typed] = self._erased[opaque] = opaque

    def _erase(self, type: Type) -> Type:
        found = self._erased.get(type)
        if found is not None:
            return found
        if isinstance(type, PointerType):
            found = PointerType.opaque(type.context, type.address_space)
        elif not self.holds_pointers(type):
            found = type
        elif isinstance(type, StructType) and not type.is_literal:
            found = StructType.create(type.context, type.name)
            self._unfilled.append((type, found))
        else:
            found = with_subtypes(type, list(map(self._erase, type.subtypes)))
        self._erased[type] = self._erased[found] = found
        return found
