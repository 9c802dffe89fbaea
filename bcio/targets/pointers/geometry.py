"""What lies at which offset within a type."""

from __future__ import annotations

from bisect import bisect_right
from typing import Final

from bcio.errors import IRError
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, IntegerType, StructType, Type, VectorType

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

    def size(self, type: Type) -> int:
        """Zero for a type with no fixed size."""
        found = self._sizes.get(type)
        if found is None:
            try:
                found = 0 if _is_scalable(type) else self.layout.alloc_size(type)
            except IRError:
                found = 0
            self._sizes[type] = found
        return found

    def index_type(self, address_space: int) -> IntegerType:
        return IntegerType.get(self._context, self.layout.index_bits(address_space))

    def stride(self, type: Type) -> int:
        """The distance between the elements of an array or vector; zero for anything else."""
        if isinstance(type, VectorType):
            size = self.size(type.element)
            is_spaced = size and self.layout.size_in_bits(type.element) == size * 8
            return size if is_spaced and not type.is_scalable else 0
        return self.size(type.element) if isinstance(type, ArrayType) else 0

    def step(self, type: Type, offset: int) -> tuple[int, int] | None:
        """The index of the member that `offset` falls in, and the offset within it."""
        if not isinstance(type, StructType):
            stride = self.stride(type)
            return divmod(offset, stride) if stride else None
        if offset < 0 or not type.elements or not self.size(type):
            return None
        if not self.has_offsets:
            return (0, 0) if offset == 0 else None
        offsets = self.layout.struct_layout(type).offsets
        index = bisect_right(offsets, offset) - 1
        field, rest = type.elements[index], offset - offsets[index]
        return (index, rest) if rest < self.size(field) or is_open_ended(field) else None

    def leading(self, type: Type) -> list[tuple[int, Type]]:
        """The members that begin where `type` does, outermost first, each with its index."""
        found: list[tuple[int, Type]] = []
        while len(found) < MAX_STEPS and (step := self.step(type, 0)) is not None:
            type = member_type(type, step[0])
            found.append((step[0], type))
        return found


def member_type(type: Type, index: int) -> Type:
    return type.subtypes[index if isinstance(type, StructType) else 0]


def is_open_ended(type: Type) -> bool:
    """Whether the type ends in an array of unstated length."""
    if isinstance(type, StructType) and type.elements:
        type = type.elements[-1]
    return isinstance(type, ArrayType) and type.count == 0


def is_bytes(type: Type) -> bool:
    """Whether it is `i8` or an array of them, which stand for memory of any type."""
    return (type.element if isinstance(type, ArrayType) else type) is type.context.i8


def _is_scalable(type: Type) -> bool:
    for _ in range(MAX_STEPS):
        if not isinstance(type, (ArrayType, StructType)) or not type.subtypes:
            break
        # A struct holds either scalable vectors alone or none.
        type = type.subtypes[0]
    return isinstance(type, VectorType) and type.is_scalable
