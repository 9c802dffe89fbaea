"""The type table."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.bitstream.cursor import END, Cursor
from bcio.errors import FormatError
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
from bcio.reader.places import unknown_record
from bcio.reader.state import ModuleState
from bcio.records.generated import types as records
from bcio.records.values import PLAIN_TYPES


class _TypeReader:
    def __init__(self, state: ModuleState) -> None:
        self.state = state
        self.context = state.context
        self.name = ""
        # Only an identified struct can be used before it is defined.
        self.promised: dict[int, StructType] = {}

    def type(self, type_id: int) -> Type:
        if type_id < len(self.state.types):
            return self.state.types[type_id]
        if type_id not in self.promised:
            self.promised[type_id] = StructType.create(self.context)
        return self.promised[type_id]

    def types(self, type_ids: list[int]) -> list[Type]:
        return [self.type(type_id) for type_id in type_ids]

    def take_name(self) -> str:
        name, self.name = self.name, ""
        return name

    def identified_struct(self) -> StructType:
        struct = self.promised.pop(len(self.state.types), None) or StructType.create(self.context)
        struct._name = self.take_name()
        return struct


def _integer(reader: _TypeReader, ops: list[int]) -> Type:
    return IntegerType.get(reader.context, records.decode_integer(ops))


def _byte(reader: _TypeReader, ops: list[int]) -> Type:
    return ByteType.get(reader.context, records.decode_byte(ops))


def _pointer(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.Pointer(ops)
    reader.state.module._has_opaque_pointers = False
    return PointerType.to(reader.type(record.pointee), record.address_space)


def _opaque_pointer(reader: _TypeReader, ops: list[int]) -> Type:
    reader.state.module._has_opaque_pointers = True
    return PointerType.opaque(reader.context, records.decode_opaque_pointer(ops))


def _array(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.Array(ops)
    return ArrayType.get(reader.type(record.element), record.count)


def _vector(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.Vector(ops)
    return VectorType.get(reader.type(record.element), record.count, record.is_scalable != 0)


def _function(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.Function(ops)
    parameters = reader.types(record.parameters)
    return FunctionType.get(reader.type(record.result), parameters, record.is_vararg != 0)


def _old_function(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.FunctionOld(ops)
    return _function(reader, [record.is_vararg, record.result, *record.parameters])


def _literal_struct(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.StructAnon(ops)
    return StructType.get(reader.context, reader.types(record.elements), record.is_packed != 0)


def _named_struct(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.StructNamed(ops)
    elements = reader.types(record.elements)
    struct = reader.identified_struct()
    struct._set_body(elements, record.is_packed != 0)
    return struct


def _opaque_struct(reader: _TypeReader, ops: list[int]) -> Type:
    return reader.identified_struct()


def _target(reader: _TypeReader, ops: list[int]) -> Type:
    record = records.TargetType(ops)
    types = reader.types(record.types)
    return TargetType.get(reader.context, reader.take_name(), types, record.integers)


_READERS: Final[dict[int, Callable[[_TypeReader, list[int]], Type]]] = {
    records.INTEGER: _integer,
    records.BYTE: _byte,
    records.POINTER: _pointer,
    records.OPAQUE_POINTER: _opaque_pointer,
    records.ARRAY: _array,
    records.VECTOR: _vector,
    records.FUNCTION: _function,
    records.FUNCTION_OLD: _old_function,
    records.STRUCT_ANON: _literal_struct,
    records.STRUCT_NAMED: _named_struct,
    records.OPAQUE: _opaque_struct,
    records.TARGET_TYPE: _target,
}


def read_types(state: ModuleState, cursor: Cursor) -> None:
    reader = _TypeReader(state)
    cursor.enter()
    while (code := cursor.next_record()) != END:
        if code == records.STRUCT_NAME:
            reader.name = records.decode_struct_name(cursor.operands)
        elif code in PLAIN_TYPES:
            state.types.append(getattr(state.context, PLAIN_TYPES[code]))
        elif code in _READERS:
            state.types.append(_READERS[code](reader, cursor.operands))
        elif code != records.NUMENTRY:
            raise unknown_record()
    if reader.promised:
        raise FormatError(f"type {min(reader.promised)} is used too early, or is never defined")
