"""The type table."""

from __future__ import annotations

from typing import Final

from bcio.errors import TargetError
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
from bcio.records.generated import blocks
from bcio.records.generated import types as records
from bcio.records.values import PLAIN_TYPES
from bcio.writer.abbreviations import enter
from bcio.writer.output import Output

_PLAIN_CODES: Final = {name: code for code, name in PLAIN_TYPES.items()}


def write_types(out: Output) -> None:
    enter(out, blocks.TYPE)
    out.stream.record(records.NUMENTRY, records.encode_numentry(len(out.ids.type_ids)))
    available = out.codes_of(blocks.TYPE)
    for type in out.ids.type_ids:
        code, operands = _record(out, type)
        if code not in available:
            out.require(blocks.TYPE, code, f"type {type}")
        if isinstance(type, (StructType, TargetType)) and type.name:
            out.stream.record(records.STRUCT_NAME, records.encode_struct_name(type.name))
        out.stream.record(code, operands)
    out.stream.leave()


def _record(out: Output, type: Type) -> tuple[int, list[int]]:
    parts = [out.ids.type_id(subtype) for subtype in type._subtypes]
    if isinstance(type, IntegerType):
        return records.INTEGER, records.encode_integer(type.width)
    if isinstance(type, PointerType):
        if (type.pointee is None) != out.module.has_opaque_pointers:
            style = "opaque" if out.module.has_opaque_pointers else "typed"
            raise TargetError(f"the module has {style} pointers, so it cannot use {type}")
        if type.pointee is None:
            return records.OPAQUE_POINTER, records.encode_opaque_pointer(type.address_space)
        return records.POINTER, records.encode_pointer(parts[0], type.address_space)
    if isinstance(type, StructType):
        if type.is_opaque:
            return records.OPAQUE, records.encode_opaque(0)
        if type.is_literal:
            return records.STRUCT_ANON, records.encode_struct_anon(int(type.is_packed), parts)
        return records.STRUCT_NAMED, records.encode_struct_named(int(type.is_packed), parts)
    if isinstance(type, FunctionType):
        return records.FUNCTION, records.encode_function(int(type.is_vararg), parts[0], parts[1:])
    if isinstance(type, ArrayType):
        return records.ARRAY, records.encode_array(type.count, parts[0])
    if isinstance(type, VectorType):
        if type.is_scalable and not out.release.has_scalable_vectors:
            raise TargetError(f"{out.release} has no scalable vectors, such as {type}")
        return records.VECTOR, records.encode_vector(type.count, parts[0], int(type.is_scalable))
    if isinstance(type, ByteType):
        return records.BYTE, records.encode_byte(type.width)
    if isinstance(type, TargetType):
        return records.TARGET_TYPE, records.encode_target_type(parts, list(type.integers))
    return _PLAIN_CODES[type.kind], []
