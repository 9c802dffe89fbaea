"""Codecs for the records of the tables. Generated from `schemas/`: do not edit."""

from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    from_text,
    to_text,
    too_short,
)

SETBID: Final = 1
BLOCKNAME: Final = 2
SETRECORDNAME: Final = 3
LIST_OLD: Final = 1
LIST: Final = 2
GROUP: Final = 3
PRODUCER: Final = 1
EPOCH: Final = 2
VST_ENTRY: Final = 1
VST_BBENTRY: Final = 2
VST_FNENTRY: Final = 3
VST_COMBINED_ENTRY: Final = 5
USELIST_VALUE: Final = 1
USELIST_BB: Final = 2
MST_ENTRY: Final = 1
MST_HASH: Final = 2
BUNDLE_TAG: Final = 1
STRTAB_BLOB: Final = 1
SYMTAB_BLOB: Final = 1
SYNC_SCOPE: Final = 1


def decode_setbid(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "block_id")
    return ops[0]


def encode_setbid(block_id: int) -> list[int]:
    ops: list[int] = [block_id]
    return ops


def decode_blockname(ops: list[int]) -> str:
    return to_text(ops)


def encode_blockname(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Setrecordname:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "code")
        self.code = ops[0]
        self.text = to_text(ops[1:])


def encode_setrecordname(code: int, text: str) -> list[int]:
    ops: list[int] = [code]
    ops += from_text(text)
    return ops


def decode_list_old(ops: list[int]) -> list[int]:
    return ops


def decode_list(ops: list[int]) -> list[int]:
    return ops


def encode_list(groups: list[int]) -> list[int]:
    ops: list[int] = []
    ops += groups
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Group:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "id")
        self.id = ops[0]
        if count <= 1:
            raise too_short(ops, "position")
        self.position = ops[1]
        self.attributes = ops[2:]


def encode_group(id: int, position: int, attributes: list[int]) -> list[int]:
    ops: list[int] = [id, position]
    ops += attributes
    return ops


def decode_producer(ops: list[int]) -> str:
    return to_text(ops)


def encode_producer(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_epoch(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "number")
    return ops[0]


def encode_epoch(number: int) -> list[int]:
    ops: list[int] = [number]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class VstEntry:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        self.name = to_text(ops[1:])


def encode_vst_entry(value: int, name: str) -> list[int]:
    ops: list[int] = [value]
    ops += from_text(name)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class VstBbentry:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "block")
        self.block = ops[0]
        self.name = to_text(ops[1:])


def encode_vst_bbentry(block: int, name: str) -> list[int]:
    ops: list[int] = [block]
    ops += from_text(name)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class VstFnentry:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "word_offset")
        self.word_offset = ops[1]
        self.name = to_text(ops[2:])


def encode_vst_fnentry(value: int, word_offset: int, name: str) -> list[int]:
    ops: list[int] = [value, word_offset]
    ops += from_text(name)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class VstCombinedEntry:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "guid")
        self.guid = ops[1]


def encode_vst_combined_entry(value: int, guid: int) -> list[int]:
    ops: list[int] = [value, guid]
    return ops


def decode_uselist_value(ops: list[int]) -> list[int]:
    return ops


def encode_uselist_value(order_then_id: list[int]) -> list[int]:
    ops: list[int] = []
    ops += order_then_id
    return ops


def decode_uselist_bb(ops: list[int]) -> list[int]:
    return ops


def encode_uselist_bb(order_then_id: list[int]) -> list[int]:
    ops: list[int] = []
    ops += order_then_id
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class MstEntry:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "module")
        self.module = ops[0]
        self.path = to_text(ops[1:])


def encode_mst_entry(module: int, path: str) -> list[int]:
    ops: list[int] = [module]
    ops += from_text(path)
    return ops


def decode_mst_hash(ops: list[int]) -> list[int]:
    return ops


def encode_mst_hash(words: list[int]) -> list[int]:
    ops: list[int] = []
    ops += words
    return ops


def decode_bundle_tag(ops: list[int]) -> str:
    return to_text(ops)


def encode_bundle_tag(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_sync_scope(ops: list[int]) -> str:
    return to_text(ops)


def encode_sync_scope(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops
