"""The same address, reached through the type that the pointer already has."""

# build: compile

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd
from typing import NamedTuple

from bcio.ir.builder import Builder
from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import Instruction
from bcio.ir.layout import is_open_ended
from bcio.ir.types import ArrayType, IntegerType, PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.targets.pointers.erasure import Eraser
from bcio.targets.pointers.geometry import MAX_STEPS, Geometry, is_bytes, member_type
from bcio.targets.pointers.multiples import as_product, trailing_zeros


class Route(NamedTuple):
    """The indices of a GEP on the pointer's own pointee."""

    indices: list[Value]
    #: Whether `inbounds` still holds: it speaks of each partial sum, not only of the total.
    keeps_flags: bool = True


class _Summand(NamedTuple):
    """`(value >> shift) * factor`, where the shift loses nothing."""

    value: Value
    factor: int
    shift: int = 0
    may_wrap: bool = False


class _Index:
    def __init__(self, type: IntegerType, constant: int = 0) -> None:
        self.type = type
        self.constant = constant
        self.summands: list[_Summand] = []


class Router:
    def __init__(self, geometry: Geometry, eraser: Eraser) -> None:
        self._geometry = geometry
        self._erase = eraser.map_type

    def to_leading(self, pointer: PointerType, wanted: Type) -> list[Value] | None:
        """The indices of a member of type `wanted` that begins where the pointee does."""
        assert pointer.pointee is not None
        steps = self._steps_to(pointer.pointee, lambda type: type is wanted, pointer)
        if not steps:
            return None
        return [self._number(each) for each in [_Index(self._index_type(pointer)), *steps]]

    def route(
        self,
        pointer: PointerType,
        source: Type,
        indices: Sequence[Value],
        wanted: Type,
        at: Instruction | None,
    ) -> Route | None:
        """For a GEP on the opaque type `source`, whose result had best point to `wanted`.

        Arithmetic on indices goes before `at`. A constant has no such place.
        """
        assert pointer.pointee is not None
        if self._erase(pointer.pointee) is source:
            return Route(list(indices))
        if not indices or not all(isinstance(index.type, IntegerType) for index in indices):
            return None
        if len(indices) == 1:
            by_offset = self._by_offset(pointer, source, indices, wanted, at)
            return by_offset or self._by_prefix(pointer, source, indices)
        by_prefix = self._by_prefix(pointer, source, indices)
        return by_prefix or self._by_offset(pointer, source, indices, wanted, at)

    def _by_prefix(
        self, pointer: PointerType, source: Type, indices: Sequence[Value]
    ) -> Route | None:
        """Where the pointee begins with a `source`, or an array of them, no layout matters."""
        assert pointer.pointee is not None
        holder = pointer.pointee
        prefix = [_Index(self._index_type(pointer))]
        for index, member in self._geometry.leading(holder):
            if self._erase(member) is source:
                if not isinstance(holder, StructType):
                    return Route([*map(self._number, prefix), *indices])
                if not isinstance(indices[0], ConstantInt) or indices[0].value != 0:
                    return None
                prefix.append(self._index_into(holder, index, pointer))
                return Route([*map(self._number, prefix), *indices[1:]])
            prefix.append(self._index_into(holder, index, pointer))
            holder = member
        return None

    def _by_offset(
        self,
        pointer: PointerType,
        source: Type,
        indices: Sequence[Value],
        wanted: Type,
        at: Instruction | None,
    ) -> Route | None:
        """For a GEP over bytes or elements. One that names a field keeps to its own struct."""
        geometry, element = self._geometry, source
        for _ in indices[1:]:
            if isinstance(element, StructType):
                return None
            element = element.subtypes[0]
        is_known = geometry.has_offsets and geometry.size(source)
        added = geometry.layout.gep_offset(source, indices) if is_known else None
        if added is None:
            return None
        offset, summands = added.constant, [_Summand(*each) for each in added.scaled]
        half_range = 1 << self._index_type(pointer).width - 1
        if not -half_range <= offset < half_range or (summands and at is None):
            return None
        found = self._descend(pointer, offset, summands.copy())
        if found is None:
            return None
        path, reached = found
        rest = self._steps_to(reached, lambda type: type is wanted, pointer)
        if rest is None:
            shape = self._erase(wanted)
            rest = self._steps_to(reached, lambda type: self._erase(type) is shape, pointer)
        if rest is None and not is_bytes(source) and not isinstance(pointer.pointee, ArrayType):
            return None
        moves = [each.constant for each in path if each.constant]
        if summands:
            used = [summand for each in path for summand in each.summands]
            keeps_flags = len(used) == 1 and not moves and not used[0].may_wrap
        else:
            keeps_flags = len(moves) <= 1 or min(moves) > 0
        return Route([self._build(each, at) for each in path + (rest or [])], keeps_flags)

    def _descend(
        self, pointer: PointerType, offset: int, summands: list[_Summand]
    ) -> tuple[list[_Index], Type] | None:
        """The indices that use up the offset and the summands, and the type that they reach."""
        geometry, current = self._geometry, pointer.pointee
        assert current is not None
        size = geometry.size(current)
        path = [_Index(self._index_type(pointer))]
        # Up to its end, an array's own index can say it all, and the first stays zero.
        is_within = isinstance(current, ArrayType) and offset <= size
        if size and not is_within and not is_open_ended(current):
            path[0].constant, offset = divmod(offset, size)
            self._take_multiples(summands, size, path[0])
        while offset or summands:
            step = geometry.step(current, offset)
            if step is None or len(path) > MAX_STEPS:
                return None
            path.append(self._index_into(current, step[0], pointer))
            if not isinstance(current, StructType):
                self._take_multiples(summands, geometry.layout.stride(current), path[-1])
            current, offset = member_type(current, step[0]), step[1]
        return path, current

    def _take_multiples(self, summands: list[_Summand], stride: int, index: _Index) -> None:
        for summand in summands.copy():
            quotient = _divide(summand, stride, index.type)
            if quotient is not None:
                summands.remove(summand)
                index.summands.append(quotient)

    def _steps_to(
        self, type: Type, is_wanted: Callable[[Type], bool], pointer: PointerType
    ) -> list[_Index] | None:
        if is_wanted(type):
            return []
        steps = []
        for index, member in self._geometry.leading(type):
            steps.append(self._index_into(type, index, pointer))
            if is_wanted(member):
                return steps
            type = member
        return None

    def _index_type(self, pointer: PointerType) -> IntegerType:
        return self._geometry.index_type(pointer.address_space)

    def _index_into(self, holder: Type, index: int, pointer: PointerType) -> _Index:
        is_struct = isinstance(holder, StructType)
        return _Index(holder.context.i32 if is_struct else self._index_type(pointer), index)

    @staticmethod
    def _number(index: _Index) -> Value:
        return ConstantInt.get(index.type, index.constant)

    def _build(self, index: _Index, at: Instruction | None) -> Value:
        if at is None or not index.summands:
            return self._number(index)
        builder = Builder(at, any_release=True)
        is_alone = len(index.summands) == 1 and not index.constant
        total: Value | None = None
        for value, factor, shift, _ in index.summands:
            if shift:
                value = builder.ashr(value, shift, flags="exact")
            if factor != 1 or not is_alone:
                value = builder.int_cast(value, index.type, signed=True)
            if factor != 1:
                value = builder.mul(value, ConstantInt.get(index.type, factor))
            total = value if total is None else builder.add(total, value)
        assert total is not None
        return builder.add(total, self._number(index)) if index.constant else total


def _divide(summand: _Summand, stride: int, index_type: IntegerType) -> _Summand | None:
    """The summand in units of `stride`, if it is provably a whole number of them."""
    value, common = summand.value, gcd(summand.factor, stride)
    factor, lacking = summand.factor // common, stride // common
    if lacking == 1:
        return _Summand(value, factor)
    assert isinstance(value.type, IntegerType)
    product = as_product(value)
    if product is not None and product[1] % lacking == 0:
        may_wrap = not (isinstance(value, Instruction) and "nsw" in value.flags)
        # A product as wide as the address wraps just as the address does.
        if not may_wrap or value.type.width >= index_type.width:
            return _Summand(product[0], factor * product[1] // lacking, 0, may_wrap)
    shift = lacking.bit_length() - 1
    if lacking == 1 << shift and shift <= min(trailing_zeros(value), value.type.width - 1):
        return _Summand(value, factor, shift)
    return None
