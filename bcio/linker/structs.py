"""Finding, for a struct of one module, the same struct in the module that it is linked into.

Two are the same if they have one name, ignoring a numeric suffix, and members that are the same. An
opaque one is the same as any of its name. Unlike LLVM, bcio keeps look-alikes of other names apart.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.context import Context
from bcio.ir.types import (
    ArrayType,
    ByteType,
    FunctionType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)

# Namesakes of one shape differ only in far pointees. A struct that is kept twice costs some casts,
# whereas trying them all would make linking quadratic.
_MOST_CANDIDATES: Final = 8


class StructTable:
    """The identified structs of the destination."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.by_name: dict[str, StructType] = {}
        self.first_of_stem: dict[str, StructType] = {}
        self.by_shape: dict[int, list[StructType]] = {}
        self._names: set[str] = set()
        self._last_suffix = 0

    def create(self, name: str) -> StructType:
        unique = name
        while unique and unique in self._names:
            self._last_suffix += 1
            unique = f"{_stem(name)}.{self._last_suffix}"
        self._names.add(unique)
        return StructType.create(self.context, unique)

    def enter(self, structs: Iterable[StructType]) -> None:
        shapes: dict[Type, int] = {}
        for struct in structs:
            if struct.name:
                self._names.add(struct.name)
                self.by_name.setdefault(struct.name, struct)
                self.first_of_stem.setdefault(_stem(struct.name), struct)
            if not struct.is_opaque:
                self.by_shape.setdefault(_shape(struct, shapes), []).append(struct)


class StructMatcher:
    """For one source module. It adds to a mapper's `types`, and to the structs left to fill."""

    def __init__(
        self,
        table: StructTable,
        types: dict[Type, Type],
        unfilled: list[tuple[StructType, StructType]],
    ) -> None:
        self._table = table
        self._types = types
        self._unfilled = unfilled
        #: The destination's structs that this module makes or completes.
        self.defined: dict[StructType, None] = {}
        self._shapes: dict[Type, int] = {}
        self._mismatches: set[tuple[Type, Type]] = set()

    def counterpart(self, struct: StructType) -> StructType:
        table = self._table
        namesake = table.by_name.get(struct.name)
        if namesake is not None and self.match(struct, namesake):
            return namesake
        alike = [] if struct.is_opaque else table.by_shape.get(_shape(struct, self._shapes), [])
        for candidate in alike[-_MOST_CANDIDATES:]:
            if self.match(struct, candidate):
                return candidate
        first = table.first_of_stem.get(_stem(struct.name))
        if first is not None and self.match(struct, first):
            return first
        made = table.create(struct.name)
        self._define(struct, made)
        return made

    def match(self, source: Type, target: Type) -> bool:
        """Map one type to the other, with all their parts, if they are the same."""
        trial: dict[Type, Type] = {}
        completed: dict[StructType, StructType] = {}
        # Each pair has the place of the pair that it is part of.
        pairs: list[tuple[Type, Type, int]] = [(source, target, -1)]
        at = -1
        while at + 1 < len(pairs):
            at += 1
            ours, theirs, _ = pairs[at]
            known = self._types.get(ours) or trial.get(ours)
            if known is theirs:
                continue
            if known is not None or not self._may_match(ours, theirs):
                return self._reject(pairs, at)
            trial[ours] = theirs
            if isinstance(ours, StructType) and isinstance(theirs, StructType):
                if ours.is_opaque:
                    continue
                if theirs.is_opaque:
                    if theirs in completed or theirs in self.defined:
                        return self._reject(pairs, at)
                    completed[theirs] = ours
                    continue
            parts, others = ours.subtypes, theirs.subtypes
            if len(parts) != len(others):
                return self._reject(pairs, at)
            for index, part in enumerate(parts):
                if self._types.get(part) is not others[index]:
                    pairs.append((part, others[index], at))
        self._types.update(trial)
        for opaque, definition in completed.items():
            self._define(definition, opaque)
        return True

    def _may_match(self, ours: Type, theirs: Type) -> bool:
        if isinstance(ours, StructType) and isinstance(theirs, StructType):
            is_open = ours.is_opaque or theirs.is_opaque
            if (ours, theirs) in self._mismatches or (is_open and not ours.name):
                return False
            if ours.is_packed != theirs.is_packed and not is_open:
                return False
        return ours.kind == theirs.kind and _outline(ours) == _outline(theirs)

    def _reject(self, pairs: list[tuple[Type, Type, int]], at: int) -> bool:
        """All that leads to a difference differs too, which later attempts need not find out."""
        while at >= 0:
            ours, theirs, at = pairs[at]
            self._mismatches.add((ours, theirs))
        return False

    def _define(self, definition: StructType, struct: StructType) -> None:
        self.defined[struct] = None
        if not definition.is_opaque:
            self._unfilled.append((definition, struct))


def _stem(name: str) -> str:
    """Without the number that tells namesakes apart, as in "struct.anon.3"."""
    stem, _, suffix = name.rpartition(".")
    return stem if stem and suffix.isdigit() else name


def _outline(type: Type) -> object:
    """What sets a type apart from others of its kind, besides its parts."""
    if isinstance(type, PointerType):
        return type.address_space
    if isinstance(type, StructType):
        return None if type.is_literal else _stem(type.name)
    if isinstance(type, IntegerType):
        return type.width
    if isinstance(type, ArrayType):
        return type.count
    if isinstance(type, FunctionType):
        return type.is_vararg
    if isinstance(type, VectorType):
        return (type.count, type.is_scalable)
    if isinstance(type, TargetType):
        return (type.name, type.integers)
    return type.width if isinstance(type, ByteType) else None


def _shape(root: Type, shapes: dict[Type, int]) -> int:
    """A hash that equal types share. It looks one step past a pointer, so it meets no cycle."""
    entered: set[Type] = set()
    pending = [root]
    while pending:
        type = pending.pop()
        if type in shapes:
            continue
        if isinstance(type, PointerType):
            pointees = tuple([(each.kind, _outline(each)) for each in type.subtypes])
            shapes[type] = hash((type.address_space, pointees))
        elif type in entered:
            parts = tuple([shapes.get(each, 0) for each in type.subtypes])
            shapes[type] = hash((type.kind, _outline(type), parts))
        else:
            entered.add(type)
            pending.append(type)
            pending += type.subtypes
    return shapes[root]
