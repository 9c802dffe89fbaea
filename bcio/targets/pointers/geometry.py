"""What lies at which offset within a type."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.module import Module
from bcio.ir.types import ArrayType, IntegerType, StructType, Type

#: How far into nested aggregates to look.
MAX_STEPS: Final = 24


class Geometry:
    """Sizes and members by the module's layout.

    A module that states no layout gets one from the code generator. Without `has_offsets`, only
    what lies at offset zero is therefore known.
    """

    def __init__(self, module: Module) -> None:
        self.layout = module.layout
        self.has_offsets = module.data_layout != ""
        self._context = module.context
        self._sizes: dict[Type, int] = {}
        self._leading: dict[Type, list[tuple[int, Type]]] = {}

    def size(self, type: Type) -> int:
        """Zero for a type with no fixed size."""
        found = self._sizes.get(type)
        if found is None:
            found = self.layout.alloc_size(type) if type.has_fixed_size else 0
            self._sizes[type] = found
        return found

    def index_type(self, address_space: int) -> IntegerType:
        return IntegerType.get(self._context, self.layout.index_bits(address_space))

    def step(self, type: Type, offset: int) -> tuple[int, int] | None:
        """The index of the member that `offset` falls in, and the offset within it."""
        if isinstance(type, StructType) and not self.size(type):
            return None
        if isinstance(type, StructType) and not self.has_offsets:
            return (0, 0) if offset == 0 else None
        return self.layout.member_at(type, offset)

    def leading(self, type: Type) -> list[tuple[int, Type]]:
        """The members that begin where `type` does, outermost first, each with its index."""
        found = self._leading.get(type)
        if found is None:
            found = self._leading[type] = []
            while len(found) < MAX_STEPS and (step := self.step(type, 0)) is not None:
                type = member_type(type, step[0])
                found.append((step[0], type))
        return found


def member_type(type: Type, index: int) -> Type:
    return type.subtypes[index if isinstance(type, StructType) else 0]


def is_bytes(type: Type) -> bool:
    """Whether it is `i8` or an array of them, which stand for memory of any type."""
    return (type.element if isinstance(type, ArrayType) else type) is type.context.i8
