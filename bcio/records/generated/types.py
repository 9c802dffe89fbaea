"""Codecs for the records of the types. Generated from `schemas/`: do not edit."""

from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    from_text,
    to_text,
    too_short,
)

NUMENTRY: Final = 1
VOID: Final = 2
FLOAT: Final = 3
DOUBLE: Final = 4
LABEL: Final = 5
OPAQUE: Final = 6
INTEGER: Final = 7
POINTER: Final = 8
FUNCTION_OLD: Final = 9
HALF: Final = 10
ARRAY: Final = 11
VECTOR: Final = 12
X86_FP80: Final = 13
FP128: Final = 14
PPC_FP128: Final = 15
METADATA: Final = 16
X86_MMX: Final = 17
STRUCT_ANON: Final = 18
STRUCT_NAME: Final = 19
STRUCT_NAMED: Final = 20
FUNCTION: Final = 21
TOKEN: Final = 22
BFLOAT: Final = 23
X86_AMX: Final = 24
OPAQUE_POINTER: Final = 25
TARGET_TYPE: Final = 26
BYTE: Final = 27


def decode_numentry(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "count")
    return ops[0]


def encode_numentry(count: int) -> list[int]:
    ops: list[int] = [count]
    return ops


def decode_opaque(ops: list[int]) -> int:
    count = len(ops)
    return ops[0] if count > 0 else 0


def encode_opaque(unused: int) -> list[int]:
    ops: list[int] = [unused]
    return ops


def decode_integer(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "width")
    return ops[0]


def encode_integer(width: int) -> list[int]:
    ops: list[int] = [width]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Pointer:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointee")
        self.pointee = ops[0]
        self.address_space = ops[1] if count > 1 else 0


def encode_pointer(pointee: int, address_space: int) -> list[int]:
    ops: list[int] = [pointee, address_space]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class FunctionOld:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "is_vararg")
        self.is_vararg = ops[0]
        if count <= 1:
            raise too_short(ops, "unused")
        self.unused = ops[1]
        if count <= 2:
            raise too_short(ops, "result")
        self.result = ops[2]
        self.parameters = ops[3:]


@mypyc_attr(acyclic=True, free_list_len=1)
class Array:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "count")
        self.count = ops[0]
        if count <= 1:
            raise too_short(ops, "element")
        self.element = ops[1]


def encode_array(count: int, element: int) -> list[int]:
    ops: list[int] = [count, element]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Vector:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "count")
        self.count = ops[0]
        if count <= 1:
            raise too_short(ops, "element")
        self.element = ops[1]
        self.is_scalable = ops[2] if count > 2 else 0


def encode_vector(count: int, element: int, is_scalable: int) -> list[int]:
    ops: list[int] = [count, element]
    if is_scalable != 0:
        ops.append(is_scalable)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class StructAnon:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "is_packed")
        self.is_packed = ops[0]
        self.elements = ops[1:]


def encode_struct_anon(is_packed: int, elements: list[int]) -> list[int]:
    ops: list[int] = [is_packed]
    ops += elements
    return ops


def decode_struct_name(ops: list[int]) -> str:
    return to_text(ops)


def encode_struct_name(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class StructNamed:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "is_packed")
        self.is_packed = ops[0]
        self.elements = ops[1:]


def encode_struct_named(is_packed: int, elements: list[int]) -> list[int]:
    ops: list[int] = [is_packed]
    ops += elements
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Function:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "is_vararg")
        self.is_vararg = ops[0]
        if count <= 1:
            raise too_short(ops, "result")
        self.result = ops[1]
        self.parameters = ops[2:]


def encode_function(is_vararg: int, result: int, parameters: list[int]) -> list[int]:
    ops: list[int] = [is_vararg, result]
    ops += parameters
    return ops


def decode_opaque_pointer(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "address_space")
    return ops[0]


def encode_opaque_pointer(address_space: int) -> list[int]:
    ops: list[int] = [address_space]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class TargetType:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        at = 0
        if count <= at:
            raise too_short(ops, "types")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "types")
        self.types = ops[at + 1 : end]
        at = end
        self.integers = ops[at:]


def encode_target_type(types: list[int], integers: list[int]) -> list[int]:
    ops: list[int] = []
    items = types
    ops.append(len(items))
    ops += items
    ops += integers
    return ops


def decode_byte(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "width")
    return ops[0]


def encode_byte(width: int) -> list[int]:
    ops: list[int] = [width]
    return ops
