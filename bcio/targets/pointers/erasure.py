"""Types with their pointees left out."""

# build: compile

from __future__ import annotations

from bcio.ir.constants import ConstantInt
from bcio.ir.globals import GlobalValue
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.types import (
    PointerType,
    StructType,
    Type,
    VectorType,
)
from bcio.ir.walk import References


def is_identified(type: Type) -> bool:
    return isinstance(type, StructType) and not type.is_literal


def with_pointee(type: Type, pointee: Type) -> Type:
    """A pointer, or a vector of them, like `type` but to `pointee`."""
    pointer = type.scalar
    assert isinstance(pointer, PointerType)
    changed = PointerType.to(pointee, pointer.address_space)
    return type.of(changed) if isinstance(type, VectorType) else changed


def nodes_may_change(found: References) -> bool:
    """Whether any of the nodes holds a constant that is rebuilt when pointers change their kind.

    Debug info is most of a module and seldom does, so it pays to ask before mapping it all.
    """
    return any(
        isinstance(each, ValueAsMetadata) and not isinstance(each.value, (ConstantInt, GlobalValue))
        for node in found.nodes
        for each in node.operands
    )


class Eraser(ValueMapper):
    """Gives each type its opaque form. A struct that changes is copied, as others may share it."""

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.holds_pointers = _PointerSearch(only_typed=False).finds
        self._holds_typed_pointers = _PointerSearch(only_typed=True).finds

    def substitute_type(self, type: Type) -> Type | None:
        if isinstance(type, PointerType):
            return PointerType.opaque(self.context, type.address_space)
        return None

    def copies_struct(self, struct: StructType) -> bool:
        return self._holds_typed_pointers(struct)


class _PointerSearch:
    """Says which types have a pointer among their parts, and looks into each type once."""

    def __init__(self, only_typed: bool) -> None:
        self._only_typed = only_typed
        self._known: dict[Type, bool] = {}

    def finds(self, type: Type) -> bool:
        known = self._known
        found = known.get(type)
        if found is not None:
            return found
        # Named structs may nest without limit, so there is no recursion.
        pending = [(type, False)]
        while pending:
            current, has_seen_parts = pending.pop()
            if has_seen_parts:
                known[current] = any(known[part] for part in current.subtypes)
            elif isinstance(current, PointerType):
                known[current] = current.pointee is not None or not self._only_typed
            elif current not in known:
                known[current] = False
                pending.append((current, True))
                pending += [(part, False) for part in current.subtypes]
        return known[type]
