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
    # These five and PARAM_ACCESS belong to the next function. So did the memory-profile records,
    # which from version 13 follow their function.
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

# By version of the summary, the first release to read it, and a late one to write it.
VERSIONS = {
    1: (3.9, 3.9), 2: (4, 4), 3: (4, 5), 4: (6, 7), 5: (8, 8), 6: (8, 8), 7: (9, 9), 8: (10, 10),
    9: (11, 17), 10: (19, 19), 11: (20, 20), 12: (20, 22), 13: (23, 23), 14: (23, 23),
}  # fmt: skip

# The fields of each word of flags in the order of the text: the name, the lowest bit, the width,
# and the first release to print it.
FLAGS = {
    "VALUE_FLAGS": [
        ("linkage", 0, 4, 7), ("visibility", 8, 2, 13), ("notEligibleToImport", 4, 1, 7),
        ("live", 5, 1, 7), ("dsoLocal", 6, 1, 7), ("canAutoHide", 7, 1, 9),
        ("importType", 10, 1, 19), ("noRenameOnPromotion", 11, 1, 23),
    ],
    "FUNCTION_FLAGS": [
        ("readNone", 0, 1, 7), ("readOnly", 1, 1, 7), ("noRecurse", 2, 1, 7),
        ("returnDoesNotAlias", 3, 1, 7), ("noInline", 4, 1, 8), ("alwaysInline", 5, 1, 10),
        ("noUnwind", 6, 1, 14), ("mayThrow", 7, 1, 14), ("hasUnknownCall", 8, 1, 14),
        ("mustBeUnreachable", 9, 1, 14),
    ],
    "VARIABLE_FLAGS": [("readonly", 0, 1, 8), ("writeonly", 1, 1, 9), ("constant", 2, 1, 11)],
    # A vtable has these after a variable's.
    "VTABLE_FLAGS": [("vcall_visibility", 3, 2, 11)],
}  # fmt: skip

# The words for 0, 1 and so on, in the fields that are not yes or no.
WORDS = {
    "linkage": (
        "external available_externally linkonce linkonce_odr weak weak_odr appending internal"
        " private extern_weak common"
    ),
    "visibility": "default hidden protected",
    "importType": "definition declaration",
    "hotness": "unknown cold none hot critical",
}
