"""Codecs for the records of the summary. Generated from `schemas/`: do not edit."""

from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    too_short,
)

PERMODULE: Final = 1
PERMODULE_PROFILE: Final = 2
PERMODULE_GLOBALVAR_INIT_REFS: Final = 3
COMBINED: Final = 4
COMBINED_PROFILE: Final = 5
COMBINED_GLOBALVAR_INIT_REFS: Final = 6
ALIAS: Final = 7
COMBINED_ALIAS: Final = 8
COMBINED_ORIGINAL_NAME: Final = 9
VERSION: Final = 10
TYPE_TESTS: Final = 11
TYPE_TEST_ASSUME_VCALLS: Final = 12
TYPE_CHECKED_LOAD_VCALLS: Final = 13
TYPE_TEST_ASSUME_CONST_VCALL: Final = 14
TYPE_CHECKED_LOAD_CONST_VCALL: Final = 15
VALUE_GUID: Final = 16
CFI_FUNCTION_DEFS: Final = 17
CFI_FUNCTION_DECLS: Final = 18
PERMODULE_RELBF: Final = 19
FLAGS: Final = 20
TYPE_ID: Final = 21
TYPE_ID_METADATA: Final = 22
PERMODULE_VTABLE_GLOBALVAR_INIT_REFS: Final = 23
BLOCK_COUNT: Final = 24
PARAM_ACCESS: Final = 25
PERMODULE_CALLSITE_INFO: Final = 26
PERMODULE_ALLOC_INFO: Final = 27
COMBINED_CALLSITE_INFO: Final = 28
COMBINED_ALLOC_INFO: Final = 29
STACK_IDS: Final = 30
ALLOC_CONTEXT_IDS: Final = 31
CONTEXT_RADIX_TREE_ARRAY: Final = 32
COMBINED_ALLOC_INFO_NO_CONTEXT: Final = 33


@mypyc_attr(acyclic=True, free_list_len=1)
class Permodule:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        if count <= 2:
            raise too_short(ops, "instruction_count")
        self.instruction_count = ops[2]
        if count <= 3:
            raise too_short(ops, "function_flags")
        self.function_flags = ops[3]
        if count <= 4:
            raise too_short(ops, "reference_count")
        self.reference_count = ops[4]
        if count <= 5:
            raise too_short(ops, "read_only_count")
        self.read_only_count = ops[5]
        if count <= 6:
            raise too_short(ops, "write_only_count")
        self.write_only_count = ops[6]
        self.references_then_calls = ops[7:]


def encode_permodule(
    value: int,
    flags: int,
    instruction_count: int,
    function_flags: int,
    reference_count: int,
    read_only_count: int,
    write_only_count: int,
    references_then_calls: list[int],
) -> list[int]:
    ops: list[int] = [
        value,
        flags,
        instruction_count,
        function_flags,
        reference_count,
        read_only_count,
        write_only_count,
    ]
    ops += references_then_calls
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class PermoduleProfile:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        if count <= 2:
            raise too_short(ops, "instruction_count")
        self.instruction_count = ops[2]
        if count <= 3:
            raise too_short(ops, "function_flags")
        self.function_flags = ops[3]
        if count <= 4:
            raise too_short(ops, "reference_count")
        self.reference_count = ops[4]
        if count <= 5:
            raise too_short(ops, "read_only_count")
        self.read_only_count = ops[5]
        if count <= 6:
            raise too_short(ops, "write_only_count")
        self.write_only_count = ops[6]
        self.references_then_calls = ops[7:]


def encode_permodule_profile(
    value: int,
    flags: int,
    instruction_count: int,
    function_flags: int,
    reference_count: int,
    read_only_count: int,
    write_only_count: int,
    references_then_calls: list[int],
) -> list[int]:
    ops: list[int] = [
        value,
        flags,
        instruction_count,
        function_flags,
        reference_count,
        read_only_count,
        write_only_count,
    ]
    ops += references_then_calls
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class PermoduleGlobalvarInitRefs:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        if count <= 2:
            raise too_short(ops, "variable_flags")
        self.variable_flags = ops[2]
        self.references = ops[3:]


def encode_permodule_globalvar_init_refs(
    value: int, flags: int, variable_flags: int, references: list[int]
) -> list[int]:
    ops: list[int] = [value, flags, variable_flags]
    ops += references
    return ops


def decode_combined(ops: list[int]) -> list[int]:
    return ops


def encode_combined(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


def decode_combined_profile(ops: list[int]) -> list[int]:
    return ops


def encode_combined_profile(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


def decode_combined_globalvar_init_refs(ops: list[int]) -> list[int]:
    return ops


def encode_combined_globalvar_init_refs(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Alias:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        if count <= 2:
            raise too_short(ops, "aliasee")
        self.aliasee = ops[2]


def encode_alias(value: int, flags: int, aliasee: int) -> list[int]:
    ops: list[int] = [value, flags, aliasee]
    return ops


def decode_combined_alias(ops: list[int]) -> list[int]:
    return ops


def encode_combined_alias(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


def decode_combined_original_name(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "guid")
    return ops[0]


def encode_combined_original_name(guid: int) -> list[int]:
    ops: list[int] = [guid]
    return ops


def decode_version(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "number")
    return ops[0]


def encode_version(number: int) -> list[int]:
    ops: list[int] = [number]
    return ops


def decode_type_tests(ops: list[int]) -> list[int]:
    return ops


def encode_type_tests(guids: list[int]) -> list[int]:
    ops: list[int] = []
    ops += guids
    return ops


def decode_type_test_assume_vcalls(ops: list[int]) -> list[int]:
    return ops


def encode_type_test_assume_vcalls(guids_and_offsets: list[int]) -> list[int]:
    ops: list[int] = []
    ops += guids_and_offsets
    return ops


def decode_type_checked_load_vcalls(ops: list[int]) -> list[int]:
    return ops


def encode_type_checked_load_vcalls(guids_and_offsets: list[int]) -> list[int]:
    ops: list[int] = []
    ops += guids_and_offsets
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class TypeTestAssumeConstVcall:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "guid")
        self.guid = ops[0]
        if count <= 1:
            raise too_short(ops, "offset")
        self.offset = ops[1]
        self.arguments = ops[2:]


def encode_type_test_assume_const_vcall(guid: int, offset: int, arguments: list[int]) -> list[int]:
    ops: list[int] = [guid, offset]
    ops += arguments
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class TypeCheckedLoadConstVcall:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "guid")
        self.guid = ops[0]
        if count <= 1:
            raise too_short(ops, "offset")
        self.offset = ops[1]
        self.arguments = ops[2:]


def encode_type_checked_load_const_vcall(guid: int, offset: int, arguments: list[int]) -> list[int]:
    ops: list[int] = [guid, offset]
    ops += arguments
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class ValueGuid:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        self.guid = ops[1:]


def encode_value_guid(value: int, guid: list[int]) -> list[int]:
    ops: list[int] = [value]
    ops += guid
    return ops


def decode_cfi_function_defs(ops: list[int]) -> list[int]:
    return ops


def encode_cfi_function_defs(names: list[int]) -> list[int]:
    ops: list[int] = []
    ops += names
    return ops


def decode_cfi_function_decls(ops: list[int]) -> list[int]:
    return ops


def encode_cfi_function_decls(names: list[int]) -> list[int]:
    ops: list[int] = []
    ops += names
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class PermoduleRelbf:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        if count <= 2:
            raise too_short(ops, "instruction_count")
        self.instruction_count = ops[2]
        if count <= 3:
            raise too_short(ops, "function_flags")
        self.function_flags = ops[3]
        if count <= 4:
            raise too_short(ops, "reference_count")
        self.reference_count = ops[4]
        if count <= 5:
            raise too_short(ops, "read_only_count")
        self.read_only_count = ops[5]
        if count <= 6:
            raise too_short(ops, "write_only_count")
        self.write_only_count = ops[6]
        self.references_then_calls = ops[7:]


def encode_permodule_relbf(
    value: int,
    flags: int,
    instruction_count: int,
    function_flags: int,
    reference_count: int,
    read_only_count: int,
    write_only_count: int,
    references_then_calls: list[int],
) -> list[int]:
    ops: list[int] = [
        value,
        flags,
        instruction_count,
        function_flags,
        reference_count,
        read_only_count,
        write_only_count,
    ]
    ops += references_then_calls
    return ops


def decode_flags(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "flags")
    return ops[0]


def encode_flags(flags: int) -> list[int]:
    ops: list[int] = [flags]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class TypeId:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "name_offset")
        self.name_offset = ops[0]
        if count <= 1:
            raise too_short(ops, "name_size")
        self.name_size = ops[1]
        self.resolutions = ops[2:]


def encode_type_id(name_offset: int, name_size: int, resolutions: list[int]) -> list[int]:
    ops: list[int] = [name_offset, name_size]
    ops += resolutions
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class TypeIdMetadata:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "name_offset")
        self.name_offset = ops[0]
        if count <= 1:
            raise too_short(ops, "name_size")
        self.name_size = ops[1]
        self.offsets_and_values = ops[2:]


def encode_type_id_metadata(
    name_offset: int, name_size: int, offsets_and_values: list[int]
) -> list[int]:
    ops: list[int] = [name_offset, name_size]
    ops += offsets_and_values
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class PermoduleVtableGlobalvarInitRefs:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        if count <= 2:
            raise too_short(ops, "variable_flags")
        self.variable_flags = ops[2]
        if count <= 3:
            raise too_short(ops, "reference_count")
        self.reference_count = ops[3]
        self.references_then_functions = ops[4:]


def encode_permodule_vtable_globalvar_init_refs(
    value: int,
    flags: int,
    variable_flags: int,
    reference_count: int,
    references_then_functions: list[int],
) -> list[int]:
    ops: list[int] = [value, flags, variable_flags, reference_count]
    ops += references_then_functions
    return ops


def decode_block_count(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "count")
    return ops[0]


def encode_block_count(count: int) -> list[int]:
    ops: list[int] = [count]
    return ops


def decode_param_access(ops: list[int]) -> list[int]:
    return ops


def encode_param_access(accesses: list[int]) -> list[int]:
    ops: list[int] = []
    ops += accesses
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class PermoduleCallsiteInfo:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "callee")
        self.callee = ops[0]
        self.stack_indices = ops[1:]


def encode_permodule_callsite_info(callee: int, stack_indices: list[int]) -> list[int]:
    ops: list[int] = [callee]
    ops += stack_indices
    return ops


def decode_permodule_alloc_info(ops: list[int]) -> list[int]:
    return ops


def encode_permodule_alloc_info(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


def decode_combined_callsite_info(ops: list[int]) -> list[int]:
    return ops


def encode_combined_callsite_info(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


def decode_combined_alloc_info(ops: list[int]) -> list[int]:
    return ops


def encode_combined_alloc_info(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


def decode_stack_ids(ops: list[int]) -> list[int]:
    return ops


def encode_stack_ids(ids: list[int]) -> list[int]:
    ops: list[int] = []
    ops += ids
    return ops


def decode_alloc_context_ids(ops: list[int]) -> list[int]:
    return ops


def encode_alloc_context_ids(ids: list[int]) -> list[int]:
    ops: list[int] = []
    ops += ids
    return ops


def decode_context_radix_tree_array(ops: list[int]) -> list[int]:
    return ops


def encode_context_radix_tree_array(entries: list[int]) -> list[int]:
    ops: list[int] = []
    ops += entries
    return ops


def decode_combined_alloc_info_no_context(ops: list[int]) -> list[int]:
    return ops


def encode_combined_alloc_info_no_context(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops
