"""Codecs for the records of the module. Generated from `schemas/`: do not edit."""

from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    from_text,
    to_text,
    too_new,
    too_short,
)

VERSION: Final = 1
TRIPLE: Final = 2
DATALAYOUT: Final = 3
ASM: Final = 4
SECTIONNAME: Final = 5
DEPLIB: Final = 6
GLOBALVAR: Final = 7
FUNCTION: Final = 8
ALIAS_OLD: Final = 9
GCNAME: Final = 11
COMDAT: Final = 12
COMDAT_OLD: Final = 12
VSTOFFSET: Final = 13
ALIAS: Final = 14
METADATA_VALUES: Final = 15
SOURCE_FILENAME: Final = 16
HASH: Final = 17
IFUNC: Final = 18
ASM_PROPERTY: Final = 19
GUIDLIST: Final = 20


def decode_version(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "number")
    return ops[0]


def encode_version(number: int) -> list[int]:
    ops: list[int] = [number]
    return ops


def decode_triple(ops: list[int]) -> str:
    return to_text(ops)


def encode_triple(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_datalayout(ops: list[int]) -> str:
    return to_text(ops)


def encode_datalayout(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_asm(ops: list[int]) -> str:
    return to_text(ops)


def encode_asm(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_sectionname(ops: list[int]) -> str:
    return to_text(ops)


def encode_sectionname(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_deplib(ops: list[int]) -> str:
    return to_text(ops)


@mypyc_attr(acyclic=True, free_list_len=1)
class Globalvar:
    def __init__(self, ops: list[int], has_strtab: bool) -> None:
        count = len(ops)
        at = 0
        self.name_offset = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_offset")
            self.name_offset = ops[at]
            at += 1
        self.name_size = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_size")
            self.name_size = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "type")
        self.type = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "packed")
        word = ops[at]
        at += 1
        self.is_constant = word >> 0 & 0x1
        self.explicit_type = word >> 1 & 0x1
        self.address_space = word >> 2 & 0xFFFFFF
        if count <= at:
            raise too_short(ops, "initializer")
        self.initializer = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "linkage")
        self.linkage = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "section")
        self.section = ops[at]
        at += 1
        self.visibility = ops[at] if count > at else 0
        at += 1
        self.thread_local = ops[at] if count > at else 0
        at += 1
        self.unnamed_addr = ops[at] if count > at else 0
        at += 1
        self.externally_initialized = ops[at] if count > at else 0
        at += 1
        self.dll_storage = ops[at] if count > at else 0
        at += 1
        self.comdat = ops[at] if count > at else 0
        at += 1
        self.attributes = ops[at] if count > at else 0
        at += 1
        self.dso_local = ops[at] if count > at else 0
        at += 1
        self.partition_offset = ops[at] if count > at else 0
        at += 1
        self.partition_size = ops[at] if count > at else 0
        at += 1
        self.sanitizer = ops[at] if count > at else 0
        at += 1
        self.code_model = ops[at] if count > at else 0


def encode_globalvar(
    name_offset: int,
    name_size: int,
    type: int,
    is_constant: int,
    explicit_type: int,
    address_space: int,
    initializer: int,
    linkage: int,
    alignment: int,
    section: int,
    visibility: int,
    thread_local: int,
    unnamed_addr: int,
    externally_initialized: int,
    dll_storage: int,
    comdat: int,
    attributes: int,
    dso_local: int,
    partition_offset: int,
    partition_size: int,
    sanitizer: int,
    code_model: int,
    version: int,
    has_strtab: bool,
) -> list[int]:
    ops: list[int] = []
    if has_strtab:
        ops.append(name_offset)
    if has_strtab:
        ops.append(name_size)
    ops.append(type)
    ops.append(is_constant << 0 | explicit_type << 1 | address_space << 2)
    ops.append(initializer)
    ops.append(linkage)
    ops.append(alignment)
    ops.append(section)
    ops.append(visibility)
    ops.append(thread_local)
    ops.append(unnamed_addr)
    ops.append(externally_initialized)
    ops.append(dll_storage)
    ops.append(comdat)
    if version >= 500:
        ops.append(attributes)
    elif attributes != 0:
        raise too_new("attributes")
    if version >= 600:
        ops.append(dso_local)
    elif dso_local != 0:
        raise too_new("dso_local")
    if version >= 900:
        ops.append(partition_offset)
    elif partition_offset != 0:
        raise too_new("partition_offset")
    if version >= 900:
        ops.append(partition_size)
    elif partition_size != 0:
        raise too_new("partition_size")
    if version >= 1500:
        ops.append(sanitizer)
    elif sanitizer != 0:
        raise too_new("sanitizer")
    if version >= 1800:
        ops.append(code_model)
    elif code_model != 0:
        raise too_new("code_model")
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Function:
    def __init__(self, ops: list[int], has_strtab: bool) -> None:
        count = len(ops)
        at = 0
        self.name_offset = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_offset")
            self.name_offset = ops[at]
            at += 1
        self.name_size = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_size")
            self.name_size = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "type")
        self.type = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "calling_convention")
        self.calling_convention = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_declaration")
        self.is_declaration = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "linkage")
        self.linkage = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "attributes")
        self.attributes = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "section")
        self.section = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "visibility")
        self.visibility = ops[at]
        at += 1
        self.gc = ops[at] if count > at else 0
        at += 1
        self.unnamed_addr = ops[at] if count > at else 0
        at += 1
        self.prologue = ops[at] if count > at else 0
        at += 1
        self.dll_storage = ops[at] if count > at else 0
        at += 1
        self.comdat = ops[at] if count > at else 0
        at += 1
        self.prefix = ops[at] if count > at else 0
        at += 1
        self.personality = ops[at] if count > at else 0
        at += 1
        self.dso_local = ops[at] if count > at else 0
        at += 1
        self.address_space = ops[at] if count > at else 0
        at += 1
        self.partition_offset = ops[at] if count > at else 0
        at += 1
        self.partition_size = ops[at] if count > at else 0
        at += 1
        self.preferred_alignment = ops[at] if count > at else 0


def encode_function(
    name_offset: int,
    name_size: int,
    type: int,
    calling_convention: int,
    is_declaration: int,
    linkage: int,
    attributes: int,
    alignment: int,
    section: int,
    visibility: int,
    gc: int,
    unnamed_addr: int,
    prologue: int,
    dll_storage: int,
    comdat: int,
    prefix: int,
    personality: int,
    dso_local: int,
    address_space: int,
    partition_offset: int,
    partition_size: int,
    preferred_alignment: int,
    version: int,
    has_strtab: bool,
) -> list[int]:
    ops: list[int] = []
    if has_strtab:
        ops.append(name_offset)
    if has_strtab:
        ops.append(name_size)
    ops.append(type)
    ops.append(calling_convention)
    ops.append(is_declaration)
    ops.append(linkage)
    ops.append(attributes)
    ops.append(alignment)
    ops.append(section)
    ops.append(visibility)
    ops.append(gc)
    ops.append(unnamed_addr)
    ops.append(prologue)
    ops.append(dll_storage)
    ops.append(comdat)
    ops.append(prefix)
    ops.append(personality)
    if version >= 600:
        ops.append(dso_local)
    elif dso_local != 0:
        raise too_new("dso_local")
    if version >= 800:
        ops.append(address_space)
    elif address_space != 0:
        raise too_new("address_space")
    if version >= 900:
        ops.append(partition_offset)
    elif partition_offset != 0:
        raise too_new("partition_offset")
    if version >= 900:
        ops.append(partition_size)
    elif partition_size != 0:
        raise too_new("partition_size")
    if version >= 2300:
        ops.append(preferred_alignment)
    elif preferred_alignment != 0:
        raise too_new("preferred_alignment")
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class AliasOld:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer_type")
        self.pointer_type = ops[0]
        if count <= 1:
            raise too_short(ops, "aliasee")
        self.aliasee = ops[1]
        if count <= 2:
            raise too_short(ops, "linkage")
        self.linkage = ops[2]
        self.visibility = ops[3] if count > 3 else 0
        self.dll_storage = ops[4] if count > 4 else 0
        self.thread_local = ops[5] if count > 5 else 0
        self.unnamed_addr = ops[6] if count > 6 else 0


def encode_alias_old(
    pointer_type: int,
    aliasee: int,
    linkage: int,
    visibility: int,
    dll_storage: int,
    thread_local: int,
    unnamed_addr: int,
) -> list[int]:
    ops: list[int] = [
        pointer_type,
        aliasee,
        linkage,
        visibility,
        dll_storage,
        thread_local,
        unnamed_addr,
    ]
    return ops


def decode_gcname(ops: list[int]) -> str:
    return to_text(ops)


def encode_gcname(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Comdat:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "name_offset")
        self.name_offset = ops[0]
        if count <= 1:
            raise too_short(ops, "name_size")
        self.name_size = ops[1]
        if count <= 2:
            raise too_short(ops, "selection")
        self.selection = ops[2]


def encode_comdat(name_offset: int, name_size: int, selection: int) -> list[int]:
    ops: list[int] = [name_offset, name_size, selection]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class ComdatOld:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "selection")
        self.selection = ops[0]
        at = 1
        if count <= at:
            raise too_short(ops, "name")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "name")
        self.name = to_text(ops[at + 1 : end])


def encode_comdat_old(selection: int, name: str) -> list[int]:
    ops: list[int] = [selection]
    items = from_text(name)
    ops.append(len(items))
    ops += items
    return ops


def decode_vstoffset(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "word_offset")
    return ops[0]


def encode_vstoffset(word_offset: int) -> list[int]:
    ops: list[int] = [word_offset]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Alias:
    def __init__(self, ops: list[int], has_strtab: bool) -> None:
        count = len(ops)
        at = 0
        self.name_offset = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_offset")
            self.name_offset = ops[at]
            at += 1
        self.name_size = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_size")
            self.name_size = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "type")
        self.type = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "address_space")
        self.address_space = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "aliasee")
        self.aliasee = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "linkage")
        self.linkage = ops[at]
        at += 1
        self.visibility = ops[at] if count > at else 0
        at += 1
        self.dll_storage = ops[at] if count > at else 0
        at += 1
        self.thread_local = ops[at] if count > at else 0
        at += 1
        self.unnamed_addr = ops[at] if count > at else 0
        at += 1
        self.dso_local = ops[at] if count > at else 0
        at += 1
        self.partition_offset = ops[at] if count > at else 0
        at += 1
        self.partition_size = ops[at] if count > at else 0


def encode_alias(
    name_offset: int,
    name_size: int,
    type: int,
    address_space: int,
    aliasee: int,
    linkage: int,
    visibility: int,
    dll_storage: int,
    thread_local: int,
    unnamed_addr: int,
    dso_local: int,
    partition_offset: int,
    partition_size: int,
    version: int,
    has_strtab: bool,
) -> list[int]:
    ops: list[int] = []
    if has_strtab:
        ops.append(name_offset)
    if has_strtab:
        ops.append(name_size)
    ops.append(type)
    ops.append(address_space)
    ops.append(aliasee)
    ops.append(linkage)
    ops.append(visibility)
    ops.append(dll_storage)
    ops.append(thread_local)
    ops.append(unnamed_addr)
    if version >= 600:
        ops.append(dso_local)
    elif dso_local != 0:
        raise too_new("dso_local")
    if version >= 900:
        ops.append(partition_offset)
    elif partition_offset != 0:
        raise too_new("partition_offset")
    if version >= 900:
        ops.append(partition_size)
    elif partition_size != 0:
        raise too_new("partition_size")
    return ops


def decode_metadata_values(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "count")
    return ops[0]


def encode_metadata_values(count: int) -> list[int]:
    ops: list[int] = [count]
    return ops


def decode_source_filename(ops: list[int]) -> str:
    return to_text(ops)


def encode_source_filename(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_hash(ops: list[int]) -> list[int]:
    return ops


def encode_hash(words: list[int]) -> list[int]:
    ops: list[int] = []
    ops += words
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Ifunc:
    def __init__(self, ops: list[int], has_strtab: bool) -> None:
        count = len(ops)
        at = 0
        self.name_offset = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_offset")
            self.name_offset = ops[at]
            at += 1
        self.name_size = 0
        if has_strtab:
            if count <= at:
                raise too_short(ops, "name_size")
            self.name_size = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "type")
        self.type = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "address_space")
        self.address_space = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "resolver")
        self.resolver = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "linkage")
        self.linkage = ops[at]
        at += 1
        self.visibility = ops[at] if count > at else 0
        at += 1
        self.dso_local = ops[at] if count > at else 0
        at += 1
        self.partition_offset = ops[at] if count > at else 0
        at += 1
        self.partition_size = ops[at] if count > at else 0


def encode_ifunc(
    name_offset: int,
    name_size: int,
    type: int,
    address_space: int,
    resolver: int,
    linkage: int,
    visibility: int,
    dso_local: int,
    partition_offset: int,
    partition_size: int,
    version: int,
    has_strtab: bool,
) -> list[int]:
    ops: list[int] = []
    if has_strtab:
        ops.append(name_offset)
    if has_strtab:
        ops.append(name_size)
    ops.append(type)
    ops.append(address_space)
    ops.append(resolver)
    ops.append(linkage)
    ops.append(visibility)
    if version >= 700:
        ops.append(dso_local)
    elif dso_local != 0:
        raise too_new("dso_local")
    if version >= 900:
        ops.append(partition_offset)
    elif partition_offset != 0:
        raise too_new("partition_offset")
    if version >= 900:
        ops.append(partition_size)
    elif partition_size != 0:
        raise too_new("partition_size")
    return ops


def decode_asm_property(ops: list[int]) -> str:
    return to_text(ops)


def encode_asm_property(text: str) -> list[int]:
    ops: list[int] = []
    ops += from_text(text)
    return ops


def decode_guidlist(ops: list[int]) -> list[int]:
    return ops


def encode_guidlist(halves: list[int]) -> list[int]:
    ops: list[int] = []
    ops += halves
    return ops
