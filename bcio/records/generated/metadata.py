"""Codecs for the records of the metadata. Generated from `schemas/`: do not edit."""

from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    from_text,
    to_text,
    too_short,
)

STRING_OLD: Final = 1
VALUE: Final = 2
NODE: Final = 3
NAME: Final = 4
DISTINCT_NODE: Final = 5
KIND: Final = 6
OLD_NODE: Final = 8
OLD_FN_NODE: Final = 9
NAMED_NODE: Final = 10
STRINGS: Final = 35
GLOBAL_DECL_ATTACHMENT: Final = 36
INDEX_OFFSET: Final = 38
INDEX: Final = 39
ARG_LIST: Final = 46
ATTACHMENT: Final = 11


def decode_string_old(ops: list[int]) -> str:
    return to_text(ops)


def encode_string_old(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Value:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "value")
        self.value = ops[1]


def encode_value(type: int, value: int) -> list[int]:
    ops: list[int] = [type, value]
    return ops


def decode_node(ops: list[int]) -> list[int]:
    return ops


def encode_node(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


def decode_name(ops: list[int]) -> str:
    return to_text(ops)


def encode_name(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_distinct_node(ops: list[int]) -> list[int]:
    return ops


def encode_distinct_node(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Kind:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "id")
        self.id = ops[0]
        self.name = to_text(ops[1:])


def encode_kind(id: int, name: str) -> list[int]:
    ops: list[int] = [id]
    ops += from_text(name)
    return ops


def decode_old_node(ops: list[int]) -> list[int]:
    return ops


def decode_old_fn_node(ops: list[int]) -> list[int]:
    return ops


def decode_named_node(ops: list[int]) -> list[int]:
    return ops


def encode_named_node(nodes: list[int]) -> list[int]:
    ops: list[int] = []
    ops += nodes
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Strings:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "count")
        self.count = ops[0]
        if count <= 1:
            raise too_short(ops, "offset")
        self.offset = ops[1]


def encode_strings(count: int, offset: int) -> list[int]:
    ops: list[int] = [count, offset]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class GlobalDeclAttachment:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        self.kinds_and_nodes = ops[1:]


def encode_global_decl_attachment(value: int, kinds_and_nodes: list[int]) -> list[int]:
    ops: list[int] = [value]
    ops += kinds_and_nodes
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class IndexOffset:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "low")
        self.low = ops[0]
        if count <= 1:
            raise too_short(ops, "high")
        self.high = ops[1]


def encode_index_offset(low: int, high: int) -> list[int]:
    ops: list[int] = [low, high]
    return ops


def decode_index(ops: list[int]) -> list[int]:
    return ops


def encode_index(bit_distances: list[int]) -> list[int]:
    ops: list[int] = []
    ops += bit_distances
    return ops


def decode_arg_list(ops: list[int]) -> list[int]:
    return ops


def encode_arg_list(arguments: list[int]) -> list[int]:
    ops: list[int] = []
    ops += arguments
    return ops


def decode_attachment(ops: list[int]) -> list[int]:
    return ops


def encode_attachment(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops
