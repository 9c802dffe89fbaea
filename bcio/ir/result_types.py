"""The types that instructions and constant expressions give, from those of their operands."""

from __future__ import annotations

from collections.abc import Sequence

from bcio.errors import IRError
from bcio.ir.constants import ConstantData, ConstantExpr, ConstantInt, ConstantNull
from bcio.ir.types import ArrayType, FloatType, PointerType, StructType, Type, VectorType
from bcio.ir.values import Value


def gep_type(source_type: Type, operands: tuple[Value, ...]) -> Type:
    """`operands` are the pointer and then the indices."""
    pointer = operands[0]._type.scalar
    if not isinstance(pointer, PointerType):
        raise IRError(f"getelementptr needs a pointer, not {operands[0]._type}")
    if pointer.pointee is not None and pointer.pointee is not source_type:
        raise IRError(f"getelementptr on {source_type} cannot start from {pointer}")
    result = pointer.pointing_to(indexed_type(source_type, operands))
    for operand in operands:
        type = operand._type
        if isinstance(type, VectorType):
            return type.of(result)
    return result


def indexed_type(source_type: Type, operands: tuple[Value, ...]) -> Type:
    """What a GEP with these operands points to."""
    current = source_type
    for position in range(2, len(operands)):
        current = member_at_index(current, operands[position])
    return current


def member_at_index(aggregate: Type, index: Value) -> Type:
    """What one index of a GEP picks."""
    if isinstance(aggregate, StructType):
        return _element(aggregate, constant_index(index))
    if isinstance(aggregate, (ArrayType, VectorType)):
        return aggregate._subtypes[0]
    raise IRError(f"getelementptr cannot index into {aggregate}")


def constant_index(index: Value) -> int:
    """The field of a struct that a GEP's index, or a vector of equal ones, picks."""
    if isinstance(index, ConstantInt):
        return index.unsigned
    if isinstance(index, ConstantNull):
        return 0
    if isinstance(index, ConstantData) and len(set(index.numbers)) == 1:
        return index.numbers[0]
    if isinstance(index, ConstantExpr) and index.opcode == "splat":
        return constant_index(index.operands[0])
    raise IRError("an index into a struct must be a constant")


def extracted_type(aggregate: Type, indices: Sequence[int]) -> Type:
    """The member that `extractvalue` or `insertvalue` reaches."""
    if not indices:
        raise IRError("extractvalue and insertvalue need an index")
    for index in indices:
        aggregate = _element(aggregate, index)
    return aggregate


def _element(aggregate: Type, index: int) -> Type:
    if isinstance(aggregate, StructType) and 0 <= index < len(aggregate._subtypes):
        return aggregate._subtypes[index]
    if isinstance(aggregate, ArrayType) and 0 <= index < aggregate.count:
        return aggregate.element
    raise IRError(f"{aggregate} has no element {index}")


def comparison_type(operand: Type) -> Type:
    truth = operand.context.i1
    return operand.of(truth) if isinstance(operand, VectorType) else truth


def shuffle_type(vector: Type, mask: Type) -> Type:
    return as_vector(mask).of(as_vector(vector).element)


def cmpxchg_type(value: Type) -> Type:
    return StructType.get(value.context, [value, value.context.i1])


def as_vector(type: Type) -> VectorType:
    if not isinstance(type, VectorType):
        raise IRError(f"a vector is needed, not {type}")
    return type


def pointee_of(pointer: Type) -> Type:
    """What a typed pointer, or each of a vector of them, points to."""
    scalar = pointer.scalar
    if not isinstance(scalar, PointerType) or scalar.pointee is None:
        raise IRError(f"a typed pointer is needed, not {pointer}")
    return scalar.pointee


def is_floating(type: Type) -> bool:
    """Whether the type is a float or a vector of them."""
    return isinstance(type.scalar, FloatType)


def takes_fast_math(type: Type) -> bool:
    """Whether a call, phi or select of this type can have fast-math flags."""
    if isinstance(type, StructType) and type.is_literal and len(set(type.elements)) == 1:
        type = type.elements[0]
    while isinstance(type, ArrayType):
        type = type.element
    return is_floating(type)
