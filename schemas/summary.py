"""The ThinLTO summary of a module, in the layout of summary version 7 and later."""

from schemas.operands import Block, Int, Rest, record

_FUNCTION = (
    "value" / Int,
    "flags" / Int,
    "instruction_count" / Int,
    "function_flags" / Int,
    "reference_count" / Int,
    "read_only_count" / Int,
    "write_only_count" / Int,
    "references_then_calls" / Rest,
)

_RECORDS = [
    record("PERMODULE", 1, *_FUNCTION),
    record("PERMODULE_PROFILE", 2, *_FUNCTION),
    record(
        "PERMODULE_GLOBALVAR_INIT_REFS", 3, "value" / Int, "flags" / Int, "variable_flags" / Int,
        "references" / Rest,
    ),
    record("COMBINED", 4, "operands" / Rest),
    record("COMBINED_PROFILE", 5, "operands" / Rest),
    record("COMBINED_GLOBALVAR_INIT_REFS", 6, "operands" / Rest),
    record("ALIAS", 7, "value" / Int, "flags" / Int, "aliasee" / Int),
    record("COMBINED_ALIAS", 8, "operands" / Rest),
    record("COMBINED_ORIGINAL_NAME", 9, "guid" / Int),
    record("VERSION", 10, "number" / Int),
    # These five, PARAM_ACCESS and the memory-profile records belong to the next function.
    record("TYPE_TESTS", 11, "guids" / Rest),
    record("TYPE_TEST_ASSUME_VCALLS", 12, "guids_and_offsets" / Rest),
    record("TYPE_CHECKED_LOAD_VCALLS", 13, "guids_and_offsets" / Rest),
    record("TYPE_TEST_ASSUME_CONST_VCALL", 14, "guid" / Int, "offset" / Int, "arguments" / Rest),
    record("TYPE_CHECKED_LOAD_CONST_VCALL", 15, "guid" / Int, "offset" / Int, "arguments" / Rest),
    record("VALUE_GUID", 16, "value" / Int, "guid" / Rest),
    record("CFI_FUNCTION_DEFS", 17, "names" / Rest),
    record("CFI_FUNCTION_DECLS", 18, "names" / Rest),
    record("PERMODULE_RELBF", 19, *_FUNCTION),
    record("FLAGS", 20, "flags" / Int),
    record("TYPE_ID", 21, "name_offset" / Int, "name_size" / Int, "resolutions" / Rest),
    record(
        "TYPE_ID_METADATA", 22, "name_offset" / Int, "name_size" / Int, "offsets_and_values" / Rest
    ),
    record(
        "PERMODULE_VTABLE_GLOBALVAR_INIT_REFS", 23, "value" / Int, "flags" / Int,
        "variable_flags" / Int, "reference_count" / Int, "references_then_functions" / Rest,
    ),
    record("BLOCK_COUNT", 24, "count" / Int),
    record("PARAM_ACCESS", 25, "accesses" / Rest),
    record("PERMODULE_CALLSITE_INFO", 26, "callee" / Int, "stack_indices" / Rest),
    record("PERMODULE_ALLOC_INFO", 27, "operands" / Rest),
    record("COMBINED_CALLSITE_INFO", 28, "operands" / Rest),
    record("COMBINED_ALLOC_INFO", 29, "operands" / Rest),
    record("STACK_IDS", 30, "ids" / Rest),
    record("ALLOC_CONTEXT_IDS", 31, "ids" / Rest),
    record("CONTEXT_RADIX_TREE_ARRAY", 32, "entries" / Rest),
    record("COMBINED_ALLOC_INFO_NO_CONTEXT", 33, "operands" / Rest),
]  # fmt: skip

THIN_SUMMARY = Block("GLOBALVAL_SUMMARY", 20, "summary", _RECORDS, since=3.8)
FULL_SUMMARY = Block("FULL_LTO_GLOBALVAL_SUMMARY", 24, "summary", _RECORDS, since=5)
