"""Constants from plain Python values, where a type says what they are to be."""

# build: interpret

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.build_shapes import splat
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantByte,
    ConstantData,
    ConstantFloat,
    ConstantInt,
    element_count,
)
from bcio.ir.metadata import Metadata, MetadataAsValue, as_metadata
from bcio.ir.types import (
    ArrayType,
    ByteType,
    FloatType,
    IntegerType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
from bcio.ir.values import Value
from bcio.support import strings


def constant_of(type: Type, value: object) -> Constant:
    """See `Type.__call__`."""
    if isinstance(value, Constant):
        if value.type is not type:
            raise IRError(f"{value!r} is not of type {type}")
        return value
    if isinstance(type, (IntegerType, ByteType)) and isinstance(value, int):
        if value >> type.width and value >> (type.width - 1) != -1:
            raise IRError(f"{strings.decimal(value)} does not fit in {type}")
        if isinstance(type, ByteType):
            return ConstantByte.get(type, int(value))
        return ConstantInt.get(type, int(value))
    if isinstance(type, FloatType) and isinstance(value, int):
        return ConstantFloat._from_integer(type, int(value))
    if isinstance(type, FloatType) and isinstance(value, float):
        return ConstantFloat.get(type, value)
    if isinstance(type, PointerType) and value is None:
        return Constant.null(type)
    if isinstance(type, VectorType) and isinstance(value, (int, float)):
        return splat(type, constant_of(type.element, value))
    if isinstance(type, (ArrayType, VectorType)) and isinstance(value, (str, bytes)):
        return ConstantData.get(type, strings.encode(value) if isinstance(value, str) else value)
    if isinstance(type, (ArrayType, VectorType, StructType)) and isinstance(value, (list, tuple)):
        return _aggregate(type, list(value))
    raise IRError(f"{value!r} cannot be a constant of type {type}")


def value_of(type: Type, value: object, role: str) -> Value:
    """A value of exactly this type, for the operand that `role` names in messages."""
    if isinstance(value, Metadata) and type.kind == "metadata":
        as_metadata(type.context, value)
        return MetadataAsValue(type.context, value)
    if not isinstance(value, Value):
        try:
            return constant_of(type, value)
        except IRError as error:
            raise error.within(role) from None
    if value.type.context is not type.context:
        raise IRError(f"{value!r} belongs to another context")
    if value.type is not type:
        raise IRError(f"{role} must have type {type}, but {value!r} has type {value.type}")
    return value


def _aggregate(type: Type, members: list[object]) -> Constant:
    if len(members) != element_count(type):
        raise IRError(f"{type} has {element_count(type)} elements, not {len(members)}")
    is_struct = isinstance(type, StructType)
    elements = [
        constant_of(type.subtypes[index if is_struct else 0], member)
        for index, member in enumerate(members)
    ]
    return ConstantAggregate.get(type, elements)
