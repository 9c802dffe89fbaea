"""Addresses as DXIL wants them: one GEP from the object to the element, and no cast of size.

Modern IR reaches an element by its offset in bytes, through any number of GEPs. Once its pointers
are typed, those are chains of casts and GEPs, which this reduces to an offset and builds anew.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.analysis.control_flow import reverse_postorder
from bcio.analysis.pointer_casts import opcode_of
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, ConstantInt
from bcio.ir.flags import INBOUNDS, NO_FLAGS
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess
from bcio.ir.layout import DataLayout
from bcio.ir.result_types import pointee_of
from bcio.ir.types import ArrayType, FunctionType, PointerType, StructType, Type, VectorType
from bcio.ir.values import User, Value
from bcio.shader.metadata import GROUP_SHARED_SPACE

LIFETIME_MARKERS: Final = "llvm.lifetime."

_STEPS: Final = ("bitcast", "getelementptr")
# Of arithmetic to look through in an index, for the size of an element that it multiplies by.
_MAX_INDEX_DEPTH: Final = 4

#: A value, and how many bytes each unit of it adds.
Term = tuple[Value, int]


class Address(NamedTuple):
    """`offset` and the sum of the `terms` in bytes past `root`."""

    root: Value
    offset: int = 0
    terms: tuple[Term, ...] = ()
    is_in_bounds: bool = True
    #: Whether the chain that leads here is fit for DXIL as it stands.
    is_plain: bool = True


class _Index(NamedTuple):
    """A constant and terms, in elements, and then terms in bytes that are known to divide."""

    constant: int
    terms: tuple[Term, ...] = ()
    byte_terms: tuple[Term, ...] = ()
    element_size: int = 1


def is_step(value: Value) -> bool:
    """Whether `value` is a cast of a pointer to data, or a GEP."""
    type = value.type
    is_data = isinstance(type, PointerType) and not isinstance(type.pointee, FunctionType)
    return is_data and opcode_of(value) in _STEPS


def is_lifetime_marker(value: Value) -> bool:
    """These alone may take an `i8*`."""
    return isinstance(value, Call) and value.callee.name.startswith(LIFETIME_MARKERS)


def moves_off_base(gep: User) -> bool:
    """Whether a GEP's first index leaves the object that its pointer points to."""
    return any(not (isinstance(each, Constant) and each.is_null) for each in gep.operands[1:2])


def keeps_size(cast: User, layout: DataLayout) -> bool:
    old, new = pointee_of(cast.operands[0].type), pointee_of(cast.type)
    return old.is_sized and new.is_sized and layout.alloc_size(old) == layout.alloc_size(new)


class Addresses:
    """Works out addresses by the `layout` that the offsets were written for."""

    def __init__(self, layout: DataLayout) -> None:
        self.layout = layout
        self._known: dict[Value, Address] = {}

    def of(self, pointer: Value) -> Address:
        chain: dict[User, None] = {}
        while is_step(pointer) and pointer not in self._known and pointer not in chain:
            assert isinstance(pointer, User)
            chain[pointer] = None
            pointer = pointer.operands[0]
        address = self._known.get(pointer) or Address(pointer)
        for step in reversed(chain):
            address = self._known[step] = self._after(address, step)
        return address

    def _after(self, address: Address, step: User) -> Address:
        base = step.operands[0]
        is_plain = address.is_plain and opcode_of(base) != "bitcast"
        if opcode_of(step) == "bitcast":
            is_plain &= keeps_size(step, self.layout)
            sides = (pointee_of(base.type), pointee_of(step.type))
            is_plain &= not any(isinstance(side, (ArrayType, StructType)) for side in sides)
            return address._replace(is_plain=is_plain)
        assert isinstance(step, (GetElementPtr, ConstantExpr))
        if is_step(base):
            assert isinstance(base.type, PointerType)
            is_shared = base.type.address_space == GROUP_SHARED_SPACE
            is_plain &= not moves_off_base(step)
            is_plain &= not is_shared or isinstance(base, Constant)
        added = self.layout.gep_offset(pointee_of(base.type), step.operands[1:])
        if added is None:
            return Address(step)
        offset, terms = address.offset + added.constant, address.terms + added.scaled
        is_in_bounds = address.is_in_bounds and "inbounds" in step.flags
        return Address(address.root, offset, terms, is_in_bounds, is_plain)


def rebuild_addresses(function: Function, layout: DataLayout) -> None:
    """What cannot be rebuilt stays as it is, with its casts, for the caller to refuse."""
    addresses = Addresses(layout)
    rebuilt: dict[Value, Value] = {}
    code = [each for block in reverse_postorder(function) for each in block.instructions]
    users = [each for each in code if not is_step(each) and not is_lifetime_marker(each)]
    for user in users:
        for pointer in user.operands:
            if is_step(pointer) and pointer not in rebuilt:
                rebuilt[pointer] = _rebuilt(pointer, addresses, user)
    for user in users:
        if any(operand in rebuilt for operand in user.operands):
            user.set_operands([rebuilt.get(operand, operand) for operand in user.operands])
    for old in reversed(code):
        if is_step(old) and not old.is_used:
            new = rebuilt.get(old, old)
            if new is old:
                old.erase()
            else:
                old.replace_with(new)


def narrow_indices(function: Function) -> None:
    """For IR with 64-bit pointers. An `i64` index would make the shader need 64-bit integers."""
    for gep in function.instructions:
        if isinstance(gep, GetElementPtr) and isinstance(gep.type, PointerType):
            old, builder = gep.indices, Builder(gep)
            gep.set_operands([gep.pointer, *[_as_i32(builder, index) for index in old]])
            for index in dict.fromkeys(old):
                is_extension = opcode_of(index) in ("sext", "zext")
                if is_extension and isinstance(index, Instruction) and not index.is_used:
                    index.erase()


def _rebuilt(pointer: Value, addresses: Addresses, user: Instruction) -> Value:
    address, wanted = addresses.of(pointer), pointee_of(pointer.type)
    if address.is_plain or not wanted.is_sized or not pointee_of(address.root.type).is_sized:
        return pointer
    if address.terms and isinstance(pointer, Constant):
        return pointer
    path = _path(address, wanted, addresses.layout, _alignment(pointer, addresses.layout))
    if path is None:
        return pointer
    builder = Builder(pointer if isinstance(pointer, Instruction) else user)
    result = address.root
    if path != [_Index(0)]:
        source, flags = pointee_of(result.type), INBOUNDS if address.is_in_bounds else NO_FLAGS
        indices = [_index_value(builder, index) for index in path]
        constants = [each for each in indices if isinstance(each, Constant)]
        if isinstance(result, Constant) and constants == indices:
            result = ConstantExpr.getelementptr(source, result, constants, inbounds=bool(flags))
        else:
            result = builder.getelementptr(result, indices, flags=flags)
    return builder.pointer_cast(result, pointer.type)


def _alignment(pointer: Value, layout: DataLayout) -> int:
    """What all the accesses through `pointer` promise."""
    if not isinstance(pointer, Instruction):
        return 1
    return min(
        (user.alignment or layout.abi_alignment(user.accessed_type))
        if isinstance(user, MemoryAccess) and user.pointer is pointer
        else 1
        for user in pointer.users
        if not is_step(user)
    )


def _path(address: Address, wanted: Type, layout: DataLayout, aligned: int) -> list[_Index] | None:
    """The indices down to a `wanted`, or failing that to something of its size."""
    offset, terms = address.offset, list(address.terms)
    type, path = pointee_of(address.root.type), []
    is_object = isinstance(address.root, (GlobalVariable, Alloca))
    if is_object and isinstance(type, (ArrayType, StructType, VectorType)):
        path.append(_Index(0))
    else:
        type = ArrayType.get(type, 0)
    same_size = None
    while True:
        if path and offset == 0 and not terms:
            if type is wanted:
                return path
            is_better = same_size is None or not type.subtypes
            if is_better and layout.alloc_size(type) == layout.alloc_size(wanted):
                same_size = path.copy()
        if isinstance(type, StructType) and type.elements:
            field, offset = layout.nearest_field(type, offset)
            path.append(_Index(field))
            type = type.elements[field]
        elif isinstance(type, (ArrayType, VectorType)) and layout.alloc_size(type.element):
            type = type.element
            index, offset, terms = _divide(offset, terms, type, layout, aligned)
            path.append(index)
        else:
            return same_size


def _divide(
    offset: int, terms: list[Term], element: Type, layout: DataLayout, aligned: int
) -> tuple[_Index, int, list[Term]]:
    """The index into an array of `element`, and the offset and terms that remain within one."""
    size = layout.alloc_size(element)
    whole, rest = [], []
    for term in terms:
        (value, scale), added = _factored(term, size)
        offset += added
        if scale % size:
            rest.append((value, scale))
        else:
            whole.append((value, scale // size))
    if rest and not element.subtypes and aligned >= size and not offset % size:
        # The access is aligned as the elements are, so the bytes must make a whole number of them.
        return _Index(offset // size, tuple(whole), tuple(rest), size), 0, []
    return _Index(offset // size, tuple(whole)), offset % size, rest


def _factored(term: Term, size: int) -> tuple[Term, int]:
    """The term in multiples of `size`, if its arithmetic shows that it is one; and a constant."""
    (value, scale), added = term, 0
    for _ in range(_MAX_INDEX_DEPTH):
        if not scale % size or not isinstance(value, Instruction) or len(value.operands) != 2:
            break
        other, constant = value.operands
        # Arithmetic that wraps short of the 32 bits of an address cannot be taken apart.
        if not isinstance(constant, ConstantInt) or constant.width < 32:
            break
        if value.opcode == "add":
            added += constant.value * scale
        elif value.opcode == "mul":
            scale *= constant.value
        elif value.opcode == "shl" and constant.unsigned < 32:
            scale <<= constant.unsigned
        else:
            break
        value = other
    return (term, 0) if scale % size else ((value, scale), added)


def _index_value(builder: Builder, index: _Index) -> Value:
    parts = [_scaled(builder, term) for term in index.terms]
    if index.byte_terms:
        total = _sum(builder, [_scaled(builder, term) for term in index.byte_terms])
        parts.append(builder.ashr(total, index.element_size.bit_length() - 1))
    if index.constant or not parts:
        parts.append(ConstantInt.get(builder.context.i32, index.constant))
    return _sum(builder, parts)


def _scaled(builder: Builder, term: Term) -> Value:
    value = _as_i32(builder, term[0])
    return (
        value if term[1] == 1 else builder.mul(value, ConstantInt.get(builder.context.i32, term[1]))
    )


def _sum(builder: Builder, parts: list[Value]) -> Value:
    total = parts[0]
    for part in parts[1:]:
        total = builder.add(total, part)
    return total


def _as_i32(builder: Builder, index: Value) -> Value:
    i32 = builder.context.i32
    if isinstance(index, ConstantInt):
        return ConstantInt.get(i32, index.signed)
    if isinstance(index, Instruction) and index.opcode in ("sext", "zext"):
        source = index.operands[0]
        if source.type is i32:
            return source
    return builder.int_cast(index, i32, signed=True)
