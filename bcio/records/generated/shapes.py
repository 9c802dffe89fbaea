"""The names and fields of all records. Generated from `schemas/`: do not edit."""

# build: interpret

from typing import Final

# For each block, its name and the release that added it.
# For each record, the forms that it has had: (name, since, until, fields).
# A field is (name, shape, detail). The shapes are those of `schemas/operands.py`; the detail is the
# release of an "added" field, the flag of a "when" field, or the bit widths of a "packed" one.
# Debug-info nodes list one form for each layout, in the order of `debug_nodes`.
Field = tuple[str, str, object]
Shape = tuple[str, int, int, tuple[Field, ...]]

BLOCKS: Final = {
    0: ("BLOCKINFO", 307),
    8: ("MODULE", 307),
    9: ("PARAMATTR", 307),
    10: ("PARAMATTR_GROUP", 307),
    11: ("CONSTANTS", 307),
    12: ("FUNCTION", 307),
    13: ("IDENTIFICATION", 308),
    14: ("VALUE_SYMTAB", 307),
    15: ("METADATA", 307),
    16: ("METADATA_ATTACHMENT", 307),
    17: ("TYPE", 307),
    18: ("USELIST", 307),
    19: ("MODULE_STRTAB", 308),
    20: ("GLOBALVAL_SUMMARY", 308),
    21: ("OPERAND_BUNDLE_TAGS", 308),
    22: ("METADATA_KIND", 308),
    23: ("STRTAB", 500),
    24: ("FULL_LTO_GLOBALVAL_SUMMARY", 500),
    25: ("SYMTAB", 500),
    26: ("SYNC_SCOPE_NAMES", 500),
}
RECORDS: Final[dict[tuple[int, int], list[Shape]]] = {
    (0, 1): [("SETBID", 307, 9900, (("block_id", "int", None),))],
    (0, 2): [("BLOCKNAME", 307, 9900, (("text", "text", None),))],
    (0, 3): [("SETRECORDNAME", 307, 9900, (("code", "int", None), ("text", "text", None)))],
    (8, 1): [("VERSION", 307, 9900, (("number", "int", None),))],
    (8, 2): [("TRIPLE", 307, 9900, (("text", "text", None),))],
    (8, 3): [("DATALAYOUT", 307, 9900, (("text", "text", None),))],
    (8, 4): [("ASM", 307, 9900, (("text", "text", None),))],
    (8, 5): [("SECTIONNAME", 307, 9900, (("text", "text", None),))],
    (8, 6): [("DEPLIB", 307, 302, (("text", "text", None),))],
    (8, 7): [
        (
            "GLOBALVAR",
            307,
            9900,
            (
                ("name_offset", "when", "has_strtab"),
                ("name_size", "when", "has_strtab"),
                ("type", "int", None),
                ("packed", "packed", {"is_constant": 1, "explicit_type": 1, "address_space": 24}),
                ("initializer", "int", None),
                ("linkage", "int", None),
                ("alignment", "int", None),
                ("section", "int", None),
                ("visibility", "added", 307),
                ("thread_local", "added", 307),
                ("unnamed_addr", "added", 307),
                ("externally_initialized", "added", 307),
                ("dll_storage", "added", 307),
                ("comdat", "added", 307),
                ("attributes", "added", 500),
                ("dso_local", "added", 600),
                ("partition_offset", "added", 900),
                ("partition_size", "added", 900),
                ("sanitizer", "added", 1500),
                ("code_model", "added", 1800),
            ),
        )
    ],
    (8, 8): [
        (
            "FUNCTION",
            307,
            9900,
            (
                ("name_offset", "when", "has_strtab"),
                ("name_size", "when", "has_strtab"),
                ("type", "int", None),
                ("calling_convention", "int", None),
                ("is_declaration", "int", None),
                ("linkage", "int", None),
                ("attributes", "int", None),
                ("alignment", "int", None),
                ("section", "int", None),
                ("visibility", "int", None),
                ("gc", "added", 307),
                ("unnamed_addr", "added", 307),
                ("prologue", "added", 307),
                ("dll_storage", "added", 307),
                ("comdat", "added", 307),
                ("prefix", "added", 307),
                ("personality", "added", 307),
                ("dso_local", "added", 600),
                ("address_space", "added", 800),
                ("partition_offset", "added", 900),
                ("partition_size", "added", 900),
                ("preferred_alignment", "added", 2300),
            ),
        )
    ],
    (8, 9): [
        (
            "ALIAS_OLD",
            307,
            307,
            (
                ("pointer_type", "int", None),
                ("aliasee", "int", None),
                ("linkage", "int", None),
                ("visibility", "added", 307),
                ("dll_storage", "added", 307),
                ("thread_local", "added", 307),
                ("unnamed_addr", "added", 307),
            ),
        )
    ],
    (8, 11): [("GCNAME", 307, 9900, (("text", "text", None),))],
    (8, 12): [
        (
            "COMDAT",
            500,
            9900,
            (("name_offset", "int", None), ("name_size", "int", None), ("selection", "int", None)),
        ),
        ("COMDAT_OLD", 307, 400, (("selection", "int", None), ("name", "counted_text", None))),
    ],
    (8, 13): [("VSTOFFSET", 308, 9900, (("word_offset", "int", None),))],
    (8, 14): [
        (
            "ALIAS",
            308,
            9900,
            (
                ("name_offset", "when", "has_strtab"),
                ("name_size", "when", "has_strtab"),
                ("type", "int", None),
                ("address_space", "int", None),
                ("aliasee", "int", None),
                ("linkage", "int", None),
                ("visibility", "added", 307),
                ("dll_storage", "added", 307),
                ("thread_local", "added", 307),
                ("unnamed_addr", "added", 307),
                ("dso_local", "added", 600),
                ("partition_offset", "added", 900),
                ("partition_size", "added", 900),
            ),
        )
    ],
    (8, 15): [("METADATA_VALUES", 308, 308, (("count", "int", None),))],
    (8, 16): [("SOURCE_FILENAME", 309, 9900, (("text", "text", None),))],
    (8, 17): [("HASH", 309, 9900, (("words", "rest", None),))],
    (8, 18): [
        (
            "IFUNC",
            309,
            9900,
            (
                ("name_offset", "when", "has_strtab"),
                ("name_size", "when", "has_strtab"),
                ("type", "int", None),
                ("address_space", "int", None),
                ("resolver", "int", None),
                ("linkage", "int", None),
                ("visibility", "added", 307),
                ("dso_local", "added", 700),
                ("partition_offset", "added", 900),
                ("partition_size", "added", 900),
            ),
        )
    ],
    (8, 19): [("ASM_PROPERTY", 2300, 9900, (("text", "text", None),))],
    (8, 20): [("GUIDLIST", 2300, 9900, (("halves", "rest", None),))],
    (9, 1): [("LIST_OLD", 307, 302, (("pairs", "rest", None),))],
    (9, 2): [("LIST", 307, 9900, (("groups", "rest", None),))],
    (10, 3): [
        (
            "GROUP",
            307,
            9900,
            (("id", "int", None), ("position", "int", None), ("attributes", "rest", None)),
        )
    ],
    (11, 1): [("SETTYPE", 307, 9900, (("type", "int", None),))],
    (11, 2): [("NULL", 307, 9900, ())],
    (11, 3): [("UNDEF", 307, 9900, ())],
    (11, 4): [("INTEGER", 307, 9900, (("value", "signed", None),))],
    (11, 5): [("WIDE_INTEGER", 307, 9900, (("signed_words", "rest", None),))],
    (11, 6): [("FLOAT", 307, 9900, (("first", "int", None), ("second", "trailing", None)))],
    (11, 7): [("AGGREGATE", 307, 9900, (("elements", "rest", None),))],
    (11, 8): [("STRING", 307, 9900, (("characters", "rest", None),))],
    (11, 9): [("CSTRING", 307, 9900, (("characters", "rest", None),))],
    (11, 10): [
        (
            "CE_BINOP",
            307,
            9900,
            (
                ("opcode", "int", None),
                ("lhs", "int", None),
                ("rhs", "int", None),
                ("flags", "trailing", None),
            ),
        )
    ],
    (11, 11): [
        (
            "CE_CAST",
            307,
            9900,
            (("opcode", "int", None), ("value_type", "int", None), ("value", "int", None)),
        )
    ],
    (11, 12): [("CE_GEP_OLD", 307, 1800, (("operands", "rest", None),))],
    (11, 13): [
        (
            "CE_SELECT",
            307,
            1600,
            (("condition", "int", None), ("if_true", "int", None), ("if_false", "int", None)),
        )
    ],
    (11, 14): [
        (
            "CE_EXTRACTELT",
            307,
            9900,
            (
                ("vector_type", "int", None),
                ("vector", "int", None),
                ("index_type", "int", None),
                ("index", "trailing", None),
            ),
        )
    ],
    (11, 15): [
        (
            "CE_INSERTELT",
            307,
            9900,
            (
                ("vector", "int", None),
                ("element", "int", None),
                ("index_type", "int", None),
                ("index", "trailing", None),
            ),
        )
    ],
    (11, 16): [
        (
            "CE_SHUFFLEVEC",
            307,
            9900,
            (("lhs", "int", None), ("rhs", "int", None), ("mask", "int", None)),
        )
    ],
    (11, 17): [
        (
            "CE_CMP",
            307,
            1800,
            (
                ("type", "int", None),
                ("lhs", "int", None),
                ("rhs", "int", None),
                ("predicate", "int", None),
            ),
        )
    ],
    (11, 18): [
        (
            "INLINEASM_OLD",
            307,
            301,
            (
                (
                    "packed",
                    "packed",
                    {"has_side_effects": 1, "aligns_stack": 1, "is_intel": 1, "can_unwind": 1},
                ),
                ("assembly", "counted_text", None),
                ("constraints", "counted_text", None),
            ),
        )
    ],
    (11, 19): [
        (
            "CE_SHUFVEC_EX",
            307,
            9900,
            (
                ("type", "int", None),
                ("lhs", "int", None),
                ("rhs", "int", None),
                ("mask", "int", None),
            ),
        )
    ],
    (11, 20): [("CE_INBOUNDS_GEP", 307, 1800, (("operands", "rest", None),))],
    (11, 21): [
        (
            "BLOCKADDRESS",
            307,
            9900,
            (("function_type", "int", None), ("function", "int", None), ("block", "int", None)),
        )
    ],
    (11, 22): [("DATA", 307, 9900, (("elements", "rest", None),))],
    (11, 23): [
        (
            "INLINEASM_OLD2",
            307,
            1200,
            (
                (
                    "packed",
                    "packed",
                    {"has_side_effects": 1, "aligns_stack": 1, "is_intel": 1, "can_unwind": 1},
                ),
                ("assembly", "counted_text", None),
                ("constraints", "counted_text", None),
            ),
        )
    ],
    (11, 24): [
        (
            "CE_GEP_WITH_INRANGE_INDEX",
            400,
            1800,
            (
                ("source_type", "int", None),
                ("packed", "packed", {"inbounds": 1, "index": 31}),
                ("operands", "rest", None),
            ),
        )
    ],
    (11, 25): [("CE_UNOP", 800, 1500, (("opcode", "int", None), ("value", "int", None)))],
    (11, 26): [("POISON", 1200, 9900, ())],
    (11, 27): [
        ("DSO_LOCAL_EQUIVALENT", 1200, 9900, (("type", "int", None), ("value", "int", None)))
    ],
    (11, 28): [
        (
            "INLINEASM_OLD3",
            1300,
            1300,
            (
                (
                    "packed",
                    "packed",
                    {"has_side_effects": 1, "aligns_stack": 1, "is_intel": 1, "can_unwind": 1},
                ),
                ("assembly", "counted_text", None),
                ("constraints", "counted_text", None),
            ),
        )
    ],
    (11, 29): [("NO_CFI", 1400, 9900, (("type", "int", None), ("value", "int", None)))],
    (11, 30): [
        (
            "INLINEASM",
            1400,
            9900,
            (
                ("function_type", "int", None),
                (
                    "packed",
                    "packed",
                    {"has_side_effects": 1, "aligns_stack": 1, "is_intel": 1, "can_unwind": 1},
                ),
                ("assembly", "counted_text", None),
                ("constraints", "counted_text", None),
            ),
        )
    ],
    (11, 31): [
        (
            "CE_GEP_WITH_INRANGE",
            1900,
            9900,
            (
                ("source_type", "int", None),
                ("flags", "int", None),
                ("width", "int", None),
                ("range_then_operands", "rest", None),
            ),
        )
    ],
    (11, 32): [
        (
            "CE_GEP",
            1900,
            9900,
            (("source_type", "int", None), ("flags", "int", None), ("operands", "rest", None)),
        )
    ],
    (11, 33): [
        (
            "PTRAUTH",
            1900,
            2100,
            (
                ("pointer", "int", None),
                ("key", "int", None),
                ("discriminator", "int", None),
                ("address", "int", None),
            ),
        )
    ],
    (11, 34): [
        (
            "PTRAUTH2",
            2200,
            9900,
            (
                ("pointer", "int", None),
                ("key", "int", None),
                ("discriminator", "int", None),
                ("address", "int", None),
                ("deactivation_symbol", "int", None),
            ),
        )
    ],
    (11, 35): [("BYTE", 2300, 9900, (("value", "signed", None),))],
    (11, 36): [("WIDE_BYTE", 2300, 9900, (("signed_words", "rest", None),))],
    (12, 1): [("DECLAREBLOCKS", 307, 9900, (("count", "int", None),))],
    (12, 2): [
        (
            "INST_BINOP",
            307,
            9900,
            (
                ("lhs", "value", None),
                ("lhs_type", "forward_type", None),
                ("rhs", "value", None),
                ("opcode", "int", None),
                ("flags", "trailing", None),
            ),
        )
    ],
    (12, 3): [
        (
            "INST_CAST",
            307,
            9900,
            (
                ("value", "value", None),
                ("value_type", "forward_type", None),
                ("type", "int", None),
                ("opcode", "int", None),
                ("flags", "trailing", None),
            ),
        )
    ],
    (12, 4): [("INST_GEP_OLD", 307, 306, (("operands", "rest", None),))],
    (12, 5): [
        (
            "INST_SELECT",
            307,
            300,
            (
                ("if_true", "value", None),
                ("if_true_type", "forward_type", None),
                ("if_false", "value", None),
                ("condition", "value", None),
            ),
        )
    ],
    (12, 6): [
        (
            "INST_EXTRACTELT",
            307,
            9900,
            (
                ("vector", "value", None),
                ("vector_type", "forward_type", None),
                ("index", "value", None),
                ("index_type", "forward_type", None),
            ),
        )
    ],
    (12, 7): [
        (
            "INST_INSERTELT",
            307,
            9900,
            (
                ("vector", "value", None),
                ("vector_type", "forward_type", None),
                ("element", "value", None),
                ("index", "value", None),
                ("index_type", "forward_type", None),
            ),
        )
    ],
    (12, 8): [
        (
            "INST_SHUFFLEVEC",
            307,
            9900,
            (
                ("lhs", "value", None),
                ("lhs_type", "forward_type", None),
                ("rhs", "value", None),
                ("mask", "value", None),
                ("mask_type", "forward_type", None),
            ),
        )
    ],
    (12, 9): [
        (
            "INST_CMP",
            307,
            300,
            (
                ("lhs", "value", None),
                ("lhs_type", "forward_type", None),
                ("rhs", "value", None),
                ("predicate", "int", None),
                ("flags", "trailing", None),
            ),
        )
    ],
    (12, 10): [("INST_RET", 307, 9900, (("operands", "rest", None),))],
    (12, 11): [
        (
            "INST_BR",
            307,
            9900,
            (
                ("target", "int", None),
                ("otherwise", "trailing", None),
                ("condition", "trailing", None),
            ),
        )
    ],
    (12, 12): [
        (
            "INST_SWITCH",
            307,
            9900,
            (
                ("type", "int", None),
                ("condition", "value", None),
                ("default", "int", None),
                ("cases", "rest", None),
            ),
        )
    ],
    (12, 13): [
        (
            "INST_INVOKE",
            307,
            9900,
            (
                ("attributes", "int", None),
                ("packed", "packed", {"calling_convention": 10, "unused": 3, "explicit_type": 1}),
                ("normal", "int", None),
                ("unwind", "int", None),
                ("function_type", "when", "explicit_type"),
                ("callee", "value", None),
                ("callee_type", "forward_type", None),
                ("arguments", "rest", None),
            ),
        )
    ],
    (12, 15): [("INST_UNREACHABLE", 307, 9900, ())],
    (12, 16): [("INST_PHI", 307, 9900, (("type", "int", None), ("incoming", "rest", None)))],
    (12, 19): [
        (
            "INST_ALLOCA",
            307,
            9900,
            (
                ("type", "int", None),
                ("count_type", "int", None),
                ("count", "int", None),
                (
                    "packed",
                    "packed",
                    {
                        "alignment_low": 5,
                        "inalloca": 1,
                        "explicit_type": 1,
                        "swifterror": 1,
                        "alignment_high": 3,
                    },
                ),
                ("address_space", "trailing", None),
            ),
        )
    ],
    (12, 20): [
        (
            "INST_LOAD",
            307,
            9900,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("type", "int", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
            ),
        ),
        (
            "INST_LOAD_OLD",
            307,
            306,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
            ),
        ),
    ],
    (12, 23): [
        (
            "INST_VAARG",
            307,
            9900,
            (("list_type", "int", None), ("arguments", "value", None), ("type", "int", None)),
        )
    ],
    (12, 24): [
        (
            "INST_STORE_OLD",
            307,
            306,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("value", "value", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
            ),
        )
    ],
    (12, 26): [
        (
            "INST_EXTRACTVAL",
            307,
            9900,
            (
                ("aggregate", "value", None),
                ("aggregate_type", "forward_type", None),
                ("indices", "rest", None),
            ),
        )
    ],
    (12, 27): [
        (
            "INST_INSERTVAL",
            307,
            9900,
            (
                ("aggregate", "value", None),
                ("aggregate_type", "forward_type", None),
                ("value", "value", None),
                ("value_type", "forward_type", None),
                ("indices", "rest", None),
            ),
        )
    ],
    (12, 28): [
        (
            "INST_CMP2",
            307,
            9900,
            (
                ("lhs", "value", None),
                ("lhs_type", "forward_type", None),
                ("rhs", "value", None),
                ("predicate", "int", None),
                ("flags", "trailing", None),
            ),
        )
    ],
    (12, 29): [
        (
            "INST_VSELECT",
            307,
            9900,
            (
                ("if_true", "value", None),
                ("if_true_type", "forward_type", None),
                ("if_false", "value", None),
                ("condition", "value", None),
                ("condition_type", "forward_type", None),
                ("flags", "trailing", None),
            ),
        )
    ],
    (12, 30): [("INST_INBOUNDS_GEP_OLD", 307, 306, (("operands", "rest", None),))],
    (12, 31): [
        (
            "INST_INDIRECTBR",
            307,
            9900,
            (("type", "int", None), ("address", "value", None), ("targets", "rest", None)),
        )
    ],
    (12, 33): [("DEBUG_LOC_AGAIN", 307, 9900, ())],
    (12, 34): [
        (
            "INST_CALL",
            307,
            9900,
            (
                ("attributes", "int", None),
                (
                    "packed",
                    "packed",
                    {
                        "tail": 1,
                        "calling_convention": 10,
                        "unused": 3,
                        "musttail": 1,
                        "explicit_type": 1,
                        "notail": 1,
                        "has_flags": 1,
                    },
                ),
                ("flags", "when", "has_flags"),
                ("function_type", "when", "explicit_type"),
                ("callee", "value", None),
                ("callee_type", "forward_type", None),
                ("arguments", "rest", None),
            ),
        )
    ],
    (12, 35): [
        (
            "DEBUG_LOC",
            307,
            9900,
            (
                ("line", "int", None),
                ("column", "int", None),
                ("scope", "int", None),
                ("inlined_at", "int", None),
                ("is_implicit_code", "added", 800),
                ("atom_group", "added", 2100),
                ("atom_rank", "added", 2100),
            ),
        )
    ],
    (12, 36): [("INST_FENCE", 307, 9900, (("ordering", "int", None), ("sync_scope", "int", None)))],
    (12, 37): [
        (
            "INST_CMPXCHG_OLD",
            307,
            306,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("expected", "value", None),
                ("new", "value", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
                ("failure_ordering", "added", 307),
                ("is_weak", "added", 307),
                ("alignment", "added", 1300),
            ),
        )
    ],
    (12, 38): [
        (
            "INST_ATOMICRMW_OLD",
            307,
            1200,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("value", "value", None),
                ("operation", "int", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
                ("alignment", "added", 1300),
            ),
        )
    ],
    (12, 39): [
        ("INST_RESUME", 307, 9900, (("value", "value", None), ("value_type", "forward_type", None)))
    ],
    (12, 40): [
        (
            "INST_LANDINGPAD_OLD",
            307,
            306,
            (
                ("type", "int", None),
                ("personality", "value", None),
                ("personality_type", "forward_type", None),
                ("is_cleanup", "int", None),
                ("count", "int", None),
                ("clauses", "rest", None),
            ),
        )
    ],
    (12, 41): [
        (
            "INST_LOADATOMIC",
            307,
            9900,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("type", "int", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
            ),
        ),
        (
            "INST_LOADATOMIC_OLD",
            307,
            306,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
            ),
        ),
    ],
    (12, 42): [
        (
            "INST_STOREATOMIC_OLD",
            307,
            306,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("value", "value", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
            ),
        )
    ],
    (12, 43): [
        (
            "INST_GEP",
            307,
            9900,
            (("flags", "int", None), ("source_type", "int", None), ("operands", "rest", None)),
        )
    ],
    (12, 44): [
        (
            "INST_STORE",
            307,
            9900,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("value", "value", None),
                ("value_type", "forward_type", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
            ),
        )
    ],
    (12, 45): [
        (
            "INST_STOREATOMIC",
            307,
            9900,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("value", "value", None),
                ("value_type", "forward_type", None),
                ("alignment", "int", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
            ),
        )
    ],
    (12, 46): [
        (
            "INST_CMPXCHG",
            307,
            9900,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("expected", "value", None),
                ("expected_type", "forward_type", None),
                ("new", "value", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
                ("failure_ordering", "added", 307),
                ("is_weak", "added", 307),
                ("alignment", "added", 1300),
            ),
        )
    ],
    (12, 47): [
        (
            "INST_LANDINGPAD",
            307,
            9900,
            (
                ("type", "int", None),
                ("is_cleanup", "int", None),
                ("count", "int", None),
                ("clauses", "rest", None),
            ),
        )
    ],
    (12, 48): [
        ("INST_CLEANUPRET", 308, 9900, (("pad", "value", None), ("unwind", "trailing", None)))
    ],
    (12, 49): [("INST_CATCHRET", 308, 9900, (("pad", "value", None), ("target", "int", None)))],
    (12, 50): [
        (
            "INST_CATCHPAD",
            308,
            9900,
            (("parent", "value", None), ("count", "int", None), ("arguments", "rest", None)),
        )
    ],
    (12, 51): [
        (
            "INST_CLEANUPPAD",
            308,
            9900,
            (("parent", "value", None), ("count", "int", None), ("arguments", "rest", None)),
        )
    ],
    (12, 52): [
        (
            "INST_CATCHSWITCH",
            308,
            9900,
            (
                ("parent", "value", None),
                ("handlers", "counted", None),
                ("unwind", "trailing", None),
            ),
        )
    ],
    (12, 55): [("OPERAND_BUNDLE", 308, 9900, (("tag", "int", None), ("inputs", "rest", None)))],
    (12, 56): [
        (
            "INST_UNOP",
            800,
            9900,
            (
                ("value", "value", None),
                ("value_type", "forward_type", None),
                ("opcode", "int", None),
                ("flags", "trailing", None),
            ),
        )
    ],
    (12, 57): [
        (
            "INST_CALLBR",
            900,
            9900,
            (
                ("attributes", "int", None),
                (
                    "packed",
                    "packed",
                    {"tail": 1, "calling_convention": 10, "unused": 4, "explicit_type": 1},
                ),
                ("default", "int", None),
                ("targets", "counted", None),
                ("function_type", "when", "explicit_type"),
                ("callee", "value", None),
                ("callee_type", "forward_type", None),
                ("arguments", "rest", None),
            ),
        )
    ],
    (12, 58): [
        (
            "INST_FREEZE",
            1000,
            9900,
            (("value", "value", None), ("value_type", "forward_type", None)),
        )
    ],
    (12, 59): [
        (
            "INST_ATOMICRMW",
            1300,
            9900,
            (
                ("pointer", "value", None),
                ("pointer_type", "forward_type", None),
                ("value", "value", None),
                ("value_type", "forward_type", None),
                ("operation", "int", None),
                ("is_volatile", "int", None),
                ("ordering", "int", None),
                ("sync_scope", "int", None),
                ("alignment", "added", 1300),
            ),
        )
    ],
    (12, 60): [("BLOCKADDR_USERS", 1500, 9900, (("functions", "rest", None),))],
    (12, 61): [
        (
            "DEBUG_RECORD_VALUE",
            1900,
            9900,
            (
                ("location", "int", None),
                ("variable", "int", None),
                ("expression", "int", None),
                ("value", "int", None),
            ),
        )
    ],
    (12, 62): [
        (
            "DEBUG_RECORD_DECLARE",
            1900,
            9900,
            (
                ("location", "int", None),
                ("variable", "int", None),
                ("expression", "int", None),
                ("value", "int", None),
            ),
        )
    ],
    (12, 63): [
        (
            "DEBUG_RECORD_ASSIGN",
            1900,
            9900,
            (
                ("location", "int", None),
                ("variable", "int", None),
                ("expression", "int", None),
                ("value", "int", None),
                ("assign_id", "int", None),
                ("address_expression", "int", None),
                ("address", "int", None),
            ),
        )
    ],
    (12, 64): [
        (
            "DEBUG_RECORD_VALUE_SIMPLE",
            1900,
            9900,
            (
                ("location", "int", None),
                ("variable", "int", None),
                ("expression", "int", None),
                ("value", "value", None),
            ),
        )
    ],
    (12, 65): [
        ("DEBUG_RECORD_LABEL", 1900, 9900, (("location", "int", None), ("label", "int", None)))
    ],
    (12, 66): [
        (
            "DEBUG_RECORD_DECLARE_VALUE",
            2200,
            9900,
            (
                ("location", "int", None),
                ("variable", "int", None),
                ("expression", "int", None),
                ("value", "int", None),
            ),
        )
    ],
    (13, 1): [("PRODUCER", 307, 9900, (("text", "text", None),))],
    (13, 2): [("EPOCH", 307, 9900, (("number", "int", None),))],
    (14, 1): [("VST_ENTRY", 307, 9900, (("value", "int", None), ("name", "text", None)))],
    (14, 2): [("VST_BBENTRY", 307, 9900, (("block", "int", None), ("name", "text", None)))],
    (14, 3): [
        (
            "VST_FNENTRY",
            308,
            9900,
            (("value", "int", None), ("word_offset", "int", None), ("name", "text", None)),
        )
    ],
    (14, 5): [("VST_COMBINED_ENTRY", 309, 9900, (("value", "int", None), ("guid", "int", None)))],
    (15, 1): [("STRING_OLD", 307, 308, (("text", "text", None),))],
    (15, 2): [("VALUE", 307, 9900, (("type", "int", None), ("value", "int", None)))],
    (15, 3): [("NODE", 307, 9900, (("operands", "rest", None),))],
    (15, 4): [("NAME", 307, 9900, (("text", "text", None),))],
    (15, 5): [("DISTINCT_NODE", 307, 9900, (("operands", "rest", None),))],
    (15, 6): [("KIND", 307, 9900, (("id", "int", None), ("name", "text", None)))],
    (15, 8): [("OLD_NODE", 307, 305, (("pairs", "rest", None),))],
    (15, 9): [("OLD_FN_NODE", 307, 305, (("pairs", "rest", None),))],
    (15, 10): [("NAMED_NODE", 307, 9900, (("nodes", "rest", None),))],
    (15, 35): [("STRINGS", 309, 9900, (("count", "int", None), ("offset", "int", None)))],
    (15, 36): [
        (
            "GLOBAL_DECL_ATTACHMENT",
            309,
            9900,
            (("value", "int", None), ("kinds_and_nodes", "rest", None)),
        )
    ],
    (15, 38): [("INDEX_OFFSET", 400, 9900, (("low", "int", None), ("high", "int", None)))],
    (15, 39): [("INDEX", 400, 9900, (("bit_distances", "rest", None),))],
    (15, 46): [("ARG_LIST", 1300, 9900, (("arguments", "rest", None),))],
    (16, 11): [("ATTACHMENT", 307, 9900, (("operands", "rest", None),))],
    (17, 1): [("NUMENTRY", 307, 9900, (("count", "int", None),))],
    (17, 2): [("VOID", 307, 9900, ())],
    (17, 3): [("FLOAT", 307, 9900, ())],
    (17, 4): [("DOUBLE", 307, 9900, ())],
    (17, 5): [("LABEL", 307, 9900, ())],
    (17, 6): [("OPAQUE", 307, 9900, (("unused", "added", 307),))],
    (17, 7): [("INTEGER", 307, 9900, (("width", "int", None),))],
    (17, 8): [("POINTER", 307, 1600, (("pointee", "int", None), ("address_space", "added", 307)))],
    (17, 9): [
        (
            "FUNCTION_OLD",
            307,
            300,
            (
                ("is_vararg", "int", None),
                ("unused", "int", None),
                ("result", "int", None),
                ("parameters", "rest", None),
            ),
        )
    ],
    (17, 10): [("HALF", 307, 9900, ())],
    (17, 11): [("ARRAY", 307, 9900, (("count", "int", None), ("element", "int", None)))],
    (17, 12): [
        (
            "VECTOR",
            307,
            9900,
            (("count", "int", None), ("element", "int", None), ("is_scalable", "trailing", None)),
        )
    ],
    (17, 13): [("X86_FP80", 307, 9900, ())],
    (17, 14): [("FP128", 307, 9900, ())],
    (17, 15): [("PPC_FP128", 307, 9900, ())],
    (17, 16): [("METADATA", 307, 9900, ())],
    (17, 17): [("X86_MMX", 307, 1900, ())],
    (17, 18): [
        ("STRUCT_ANON", 307, 9900, (("is_packed", "int", None), ("elements", "rest", None)))
    ],
    (17, 19): [("STRUCT_NAME", 307, 9900, (("text", "text", None),))],
    (17, 20): [
        ("STRUCT_NAMED", 307, 9900, (("is_packed", "int", None), ("elements", "rest", None)))
    ],
    (17, 21): [
        (
            "FUNCTION",
            307,
            9900,
            (("is_vararg", "int", None), ("result", "int", None), ("parameters", "rest", None)),
        )
    ],
    (17, 22): [("TOKEN", 308, 9900, ())],
    (17, 23): [("BFLOAT", 1100, 9900, ())],
    (17, 24): [("X86_AMX", 1200, 9900, ())],
    (17, 25): [("OPAQUE_POINTER", 1300, 9900, (("address_space", "int", None),))],
    (17, 26): [
        ("TARGET_TYPE", 1600, 9900, (("types", "counted", None), ("integers", "rest", None)))
    ],
    (17, 27): [("BYTE", 2300, 9900, (("width", "int", None),))],
    (18, 1): [("USELIST_VALUE", 307, 9900, (("order_then_id", "rest", None),))],
    (18, 2): [("USELIST_BB", 307, 9900, (("order_then_id", "rest", None),))],
    (19, 1): [("MST_ENTRY", 307, 9900, (("module", "int", None), ("path", "text", None)))],
    (19, 2): [("MST_HASH", 307, 9900, (("words", "rest", None),))],
    (20, 1): [
        (
            "PERMODULE",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("instruction_count", "int", None),
                ("function_flags", "int", None),
                ("reference_count", "int", None),
                ("read_only_count", "int", None),
                ("write_only_count", "int", None),
                ("references_then_calls", "rest", None),
            ),
        )
    ],
    (20, 2): [
        (
            "PERMODULE_PROFILE",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("instruction_count", "int", None),
                ("function_flags", "int", None),
                ("reference_count", "int", None),
                ("read_only_count", "int", None),
                ("write_only_count", "int", None),
                ("references_then_calls", "rest", None),
            ),
        )
    ],
    (20, 3): [
        (
            "PERMODULE_GLOBALVAR_INIT_REFS",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("variable_flags", "int", None),
                ("references", "rest", None),
            ),
        )
    ],
    (20, 4): [("COMBINED", 307, 9900, (("operands", "rest", None),))],
    (20, 5): [("COMBINED_PROFILE", 307, 9900, (("operands", "rest", None),))],
    (20, 6): [("COMBINED_GLOBALVAR_INIT_REFS", 307, 9900, (("operands", "rest", None),))],
    (20, 7): [
        (
            "ALIAS",
            307,
            9900,
            (("value", "int", None), ("flags", "int", None), ("aliasee", "int", None)),
        )
    ],
    (20, 8): [("COMBINED_ALIAS", 307, 9900, (("operands", "rest", None),))],
    (20, 9): [("COMBINED_ORIGINAL_NAME", 307, 9900, (("guid", "int", None),))],
    (20, 10): [("VERSION", 307, 9900, (("number", "int", None),))],
    (20, 11): [("TYPE_TESTS", 307, 9900, (("guids", "rest", None),))],
    (20, 12): [("TYPE_TEST_ASSUME_VCALLS", 307, 9900, (("guids_and_offsets", "rest", None),))],
    (20, 13): [("TYPE_CHECKED_LOAD_VCALLS", 307, 9900, (("guids_and_offsets", "rest", None),))],
    (20, 14): [
        (
            "TYPE_TEST_ASSUME_CONST_VCALL",
            307,
            9900,
            (("guid", "int", None), ("offset", "int", None), ("arguments", "rest", None)),
        )
    ],
    (20, 15): [
        (
            "TYPE_CHECKED_LOAD_CONST_VCALL",
            307,
            9900,
            (("guid", "int", None), ("offset", "int", None), ("arguments", "rest", None)),
        )
    ],
    (20, 16): [("VALUE_GUID", 307, 9900, (("value", "int", None), ("guid", "rest", None)))],
    (20, 17): [("CFI_FUNCTION_DEFS", 307, 9900, (("names", "rest", None),))],
    (20, 18): [("CFI_FUNCTION_DECLS", 307, 9900, (("names", "rest", None),))],
    (20, 19): [
        (
            "PERMODULE_RELBF",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("instruction_count", "int", None),
                ("function_flags", "int", None),
                ("reference_count", "int", None),
                ("read_only_count", "int", None),
                ("write_only_count", "int", None),
                ("references_then_calls", "rest", None),
            ),
        )
    ],
    (20, 20): [("FLAGS", 307, 9900, (("flags", "int", None),))],
    (20, 21): [
        (
            "TYPE_ID",
            307,
            9900,
            (
                ("name_offset", "int", None),
                ("name_size", "int", None),
                ("resolutions", "rest", None),
            ),
        )
    ],
    (20, 22): [
        (
            "TYPE_ID_METADATA",
            307,
            9900,
            (
                ("name_offset", "int", None),
                ("name_size", "int", None),
                ("offsets_and_values", "rest", None),
            ),
        )
    ],
    (20, 23): [
        (
            "PERMODULE_VTABLE_GLOBALVAR_INIT_REFS",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("variable_flags", "int", None),
                ("reference_count", "int", None),
                ("references_then_functions", "rest", None),
            ),
        )
    ],
    (20, 24): [("BLOCK_COUNT", 307, 9900, (("count", "int", None),))],
    (20, 25): [("PARAM_ACCESS", 307, 9900, (("accesses", "rest", None),))],
    (20, 26): [
        (
            "PERMODULE_CALLSITE_INFO",
            307,
            9900,
            (("callee", "int", None), ("stack_indices", "rest", None)),
        )
    ],
    (20, 27): [("PERMODULE_ALLOC_INFO", 307, 9900, (("operands", "rest", None),))],
    (20, 28): [("COMBINED_CALLSITE_INFO", 307, 9900, (("operands", "rest", None),))],
    (20, 29): [("COMBINED_ALLOC_INFO", 307, 9900, (("operands", "rest", None),))],
    (20, 30): [("STACK_IDS", 307, 9900, (("ids", "rest", None),))],
    (20, 31): [("ALLOC_CONTEXT_IDS", 307, 9900, (("ids", "rest", None),))],
    (20, 32): [("CONTEXT_RADIX_TREE_ARRAY", 307, 9900, (("entries", "rest", None),))],
    (20, 33): [("COMBINED_ALLOC_INFO_NO_CONTEXT", 307, 9900, (("operands", "rest", None),))],
    (21, 1): [("BUNDLE_TAG", 307, 9900, (("text", "text", None),))],
    (22, 6): [("KIND", 307, 9900, (("id", "int", None), ("name", "text", None)))],
    (23, 1): [("STRTAB_BLOB", 307, 9900, ())],
    (24, 1): [
        (
            "PERMODULE",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("instruction_count", "int", None),
                ("function_flags", "int", None),
                ("reference_count", "int", None),
                ("read_only_count", "int", None),
                ("write_only_count", "int", None),
                ("references_then_calls", "rest", None),
            ),
        )
    ],
    (24, 2): [
        (
            "PERMODULE_PROFILE",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("instruction_count", "int", None),
                ("function_flags", "int", None),
                ("reference_count", "int", None),
                ("read_only_count", "int", None),
                ("write_only_count", "int", None),
                ("references_then_calls", "rest", None),
            ),
        )
    ],
    (24, 3): [
        (
            "PERMODULE_GLOBALVAR_INIT_REFS",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("variable_flags", "int", None),
                ("references", "rest", None),
            ),
        )
    ],
    (24, 4): [("COMBINED", 307, 9900, (("operands", "rest", None),))],
    (24, 5): [("COMBINED_PROFILE", 307, 9900, (("operands", "rest", None),))],
    (24, 6): [("COMBINED_GLOBALVAR_INIT_REFS", 307, 9900, (("operands", "rest", None),))],
    (24, 7): [
        (
            "ALIAS",
            307,
            9900,
            (("value", "int", None), ("flags", "int", None), ("aliasee", "int", None)),
        )
    ],
    (24, 8): [("COMBINED_ALIAS", 307, 9900, (("operands", "rest", None),))],
    (24, 9): [("COMBINED_ORIGINAL_NAME", 307, 9900, (("guid", "int", None),))],
    (24, 10): [("VERSION", 307, 9900, (("number", "int", None),))],
    (24, 11): [("TYPE_TESTS", 307, 9900, (("guids", "rest", None),))],
    (24, 12): [("TYPE_TEST_ASSUME_VCALLS", 307, 9900, (("guids_and_offsets", "rest", None),))],
    (24, 13): [("TYPE_CHECKED_LOAD_VCALLS", 307, 9900, (("guids_and_offsets", "rest", None),))],
    (24, 14): [
        (
            "TYPE_TEST_ASSUME_CONST_VCALL",
            307,
            9900,
            (("guid", "int", None), ("offset", "int", None), ("arguments", "rest", None)),
        )
    ],
    (24, 15): [
        (
            "TYPE_CHECKED_LOAD_CONST_VCALL",
            307,
            9900,
            (("guid", "int", None), ("offset", "int", None), ("arguments", "rest", None)),
        )
    ],
    (24, 16): [("VALUE_GUID", 307, 9900, (("value", "int", None), ("guid", "rest", None)))],
    (24, 17): [("CFI_FUNCTION_DEFS", 307, 9900, (("names", "rest", None),))],
    (24, 18): [("CFI_FUNCTION_DECLS", 307, 9900, (("names", "rest", None),))],
    (24, 19): [
        (
            "PERMODULE_RELBF",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("instruction_count", "int", None),
                ("function_flags", "int", None),
                ("reference_count", "int", None),
                ("read_only_count", "int", None),
                ("write_only_count", "int", None),
                ("references_then_calls", "rest", None),
            ),
        )
    ],
    (24, 20): [("FLAGS", 307, 9900, (("flags", "int", None),))],
    (24, 21): [
        (
            "TYPE_ID",
            307,
            9900,
            (
                ("name_offset", "int", None),
                ("name_size", "int", None),
                ("resolutions", "rest", None),
            ),
        )
    ],
    (24, 22): [
        (
            "TYPE_ID_METADATA",
            307,
            9900,
            (
                ("name_offset", "int", None),
                ("name_size", "int", None),
                ("offsets_and_values", "rest", None),
            ),
        )
    ],
    (24, 23): [
        (
            "PERMODULE_VTABLE_GLOBALVAR_INIT_REFS",
            307,
            9900,
            (
                ("value", "int", None),
                ("flags", "int", None),
                ("variable_flags", "int", None),
                ("reference_count", "int", None),
                ("references_then_functions", "rest", None),
            ),
        )
    ],
    (24, 24): [("BLOCK_COUNT", 307, 9900, (("count", "int", None),))],
    (24, 25): [("PARAM_ACCESS", 307, 9900, (("accesses", "rest", None),))],
    (24, 26): [
        (
            "PERMODULE_CALLSITE_INFO",
            307,
            9900,
            (("callee", "int", None), ("stack_indices", "rest", None)),
        )
    ],
    (24, 27): [("PERMODULE_ALLOC_INFO", 307, 9900, (("operands", "rest", None),))],
    (24, 28): [("COMBINED_CALLSITE_INFO", 307, 9900, (("operands", "rest", None),))],
    (24, 29): [("COMBINED_ALLOC_INFO", 307, 9900, (("operands", "rest", None),))],
    (24, 30): [("STACK_IDS", 307, 9900, (("ids", "rest", None),))],
    (24, 31): [("ALLOC_CONTEXT_IDS", 307, 9900, (("ids", "rest", None),))],
    (24, 32): [("CONTEXT_RADIX_TREE_ARRAY", 307, 9900, (("entries", "rest", None),))],
    (24, 33): [("COMBINED_ALLOC_INFO_NO_CONTEXT", 307, 9900, (("operands", "rest", None),))],
    (25, 1): [("SYMTAB_BLOB", 307, 9900, ())],
    (26, 1): [("SYNC_SCOPE", 307, 9900, (("text", "text", None),))],
    (15, 7): [
        (
            "LOCATION",
            307,
            9900,
            (
                ("head", "int", None),
                ("line", "int", None),
                ("column", "int", None),
                ("scope", "int", None),
                ("inlinedAt", "int", None),
                ("isImplicitCode", "int", None),
                ("atomGroup", "int", None),
                ("atomRank", "int", None),
            ),
        )
    ],
    (15, 12): [
        (
            "GENERIC_DEBUG",
            307,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("version", "int", None),
                ("header", "int", None),
                ("operands", "rest", None),
            ),
        )
    ],
    (15, 13): [
        (
            "SUBRANGE",
            1100,
            9900,
            (
                ("head", "int", None),
                ("count", "int", None),
                ("lowerBound", "int", None),
                ("upperBound", "int", None),
                ("stride", "int", None),
            ),
        ),
        (
            "SUBRANGE",
            700,
            1000,
            (("head", "int", None), ("count", "int", None), ("lowerBound", "int", None)),
        ),
        (
            "SUBRANGE",
            307,
            600,
            (("head", "int", None), ("count", "int", None), ("lowerBound", "int", None)),
        ),
    ],
    (15, 14): [
        (
            "ENUMERATOR",
            1100,
            9900,
            (
                ("head", "int", None),
                ("valueWidth", "int", None),
                ("name", "int", None),
                ("value", "int", None),
            ),
        ),
        (
            "ENUMERATOR",
            307,
            1000,
            (("head", "int", None), ("value", "int", None), ("name", "int", None)),
        ),
    ],
    (15, 15): [
        (
            "BASIC_TYPE",
            2100,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("encoding", "int", None),
                ("flags", "int", None),
                ("num_extra_inhabitants", "int", None),
                ("dataSize", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
            ),
        ),
        (
            "BASIC_TYPE",
            307,
            2000,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("encoding", "int", None),
                ("flags", "int", None),
                ("num_extra_inhabitants", "int", None),
                ("dataSize", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
            ),
        ),
    ],
    (15, 16): [
        (
            "FILE",
            307,
            9900,
            (
                ("head", "int", None),
                ("filename", "int", None),
                ("directory", "int", None),
                ("checksumkind", "int", None),
                ("checksum", "int", None),
                ("source", "int", None),
            ),
        )
    ],
    (15, 17): [
        (
            "DERIVED_TYPE",
            2100,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
                ("baseType", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("offset", "int", None),
                ("flags", "int", None),
                ("extraData", "int", None),
                ("dwarfAddressSpace", "int", None),
                ("annotations", "int", None),
                ("ptrauth", "int", None),
            ),
        ),
        (
            "DERIVED_TYPE",
            307,
            2000,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
                ("baseType", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("offset", "int", None),
                ("flags", "int", None),
                ("extraData", "int", None),
                ("dwarfAddressSpace", "int", None),
                ("annotations", "int", None),
                ("ptrauth", "int", None),
            ),
        ),
    ],
    (15, 18): [
        (
            "COMPOSITE_TYPE",
            2100,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
                ("baseType", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("offset", "int", None),
                ("flags", "int", None),
                ("elements", "int", None),
                ("runtimeLang", "int", None),
                ("vtableHolder", "int", None),
                ("templateParams", "int", None),
                ("identifier", "int", None),
                ("discriminator", "int", None),
                ("dataLocation", "int", None),
                ("associated", "int", None),
                ("allocated", "int", None),
                ("rank", "int", None),
                ("annotations", "int", None),
                ("num_extra_inhabitants", "int", None),
                ("specification", "int", None),
                ("enumKind", "int", None),
                ("bitStride", "int", None),
            ),
        ),
        (
            "COMPOSITE_TYPE",
            309,
            2000,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
                ("baseType", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("offset", "int", None),
                ("flags", "int", None),
                ("elements", "int", None),
                ("runtimeLang", "int", None),
                ("vtableHolder", "int", None),
                ("templateParams", "int", None),
                ("identifier", "int", None),
                ("discriminator", "int", None),
                ("dataLocation", "int", None),
                ("associated", "int", None),
                ("allocated", "int", None),
                ("rank", "int", None),
                ("annotations", "int", None),
                ("num_extra_inhabitants", "int", None),
                ("specification", "int", None),
                ("enumKind", "int", None),
                ("bitStride", "int", None),
            ),
        ),
        (
            "COMPOSITE_TYPE",
            307,
            308,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
                ("baseType", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("offset", "int", None),
                ("flags", "int", None),
                ("elements", "int", None),
                ("runtimeLang", "int", None),
                ("vtableHolder", "int", None),
                ("templateParams", "int", None),
                ("identifier", "int", None),
                ("discriminator", "int", None),
                ("dataLocation", "int", None),
                ("associated", "int", None),
                ("allocated", "int", None),
                ("rank", "int", None),
                ("annotations", "int", None),
                ("num_extra_inhabitants", "int", None),
                ("specification", "int", None),
                ("enumKind", "int", None),
                ("bitStride", "int", None),
            ),
        ),
    ],
    (15, 19): [
        (
            "SUBROUTINE_TYPE",
            309,
            9900,
            (
                ("head", "int", None),
                ("flags", "int", None),
                ("types", "int", None),
                ("cc", "int", None),
            ),
        ),
        (
            "SUBROUTINE_TYPE",
            307,
            308,
            (("head", "int", None), ("flags", "int", None), ("types", "int", None)),
        ),
    ],
    (15, 20): [
        (
            "COMPILE_UNIT",
            307,
            9900,
            (
                ("head", "int", None),
                ("source", "int", None),
                ("file", "int", None),
                ("producer", "int", None),
                ("isOptimized", "int", None),
                ("flags", "int", None),
                ("runtimeVersion", "int", None),
                ("splitDebugFilename", "int", None),
                ("emissionKind", "int", None),
                ("enums", "int", None),
                ("retainedTypes", "int", None),
                ("subprograms", "int", None),
                ("globals", "int", None),
                ("imports", "int", None),
                ("dwoId", "int", None),
                ("macros", "int", None),
                ("splitDebugInlining", "int", None),
                ("debugInfoForProfiling", "int", None),
                ("nameTableKind", "int", None),
                ("rangesBaseAddress", "int", None),
                ("sysroot", "int", None),
                ("sdk", "int", None),
                ("sourceLanguageVersion", "int", None),
                ("dialect", "int", None),
            ),
        )
    ],
    (15, 21): [
        (
            "SUBPROGRAM",
            800,
            9900,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("linkageName", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("scopeLine", "int", None),
                ("containingType", "int", None),
                ("spFlags", "int", None),
                ("virtualIndex", "int", None),
                ("flags", "int", None),
                ("unit", "int", None),
                ("templateParams", "int", None),
                ("declaration", "int", None),
                ("retainedNodes", "int", None),
                ("thisAdjustment", "int", None),
                ("thrownTypes", "int", None),
                ("annotations", "int", None),
                ("targetFuncName", "int", None),
                ("keyInstructions", "int", None),
            ),
        ),
        (
            "SUBPROGRAM",
            309,
            700,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("linkageName", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("isLocal", "int", None),
                ("isDefinition", "int", None),
                ("scopeLine", "int", None),
                ("containingType", "int", None),
                ("virtuality", "int", None),
                ("virtualIndex", "int", None),
                ("flags", "int", None),
                ("isOptimized", "int", None),
                ("unit", "int", None),
                ("templateParams", "int", None),
                ("declaration", "int", None),
                ("retainedNodes", "int", None),
                ("thisAdjustment", "int", None),
                ("thrownTypes", "int", None),
            ),
        ),
        (
            "SUBPROGRAM",
            307,
            307,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("linkageName", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("isLocal", "int", None),
                ("isDefinition", "int", None),
                ("scopeLine", "int", None),
                ("containingType", "int", None),
                ("virtuality", "int", None),
                ("virtualIndex", "int", None),
                ("flags", "int", None),
                ("isOptimized", "int", None),
                ("function", "int", None),
                ("templateParams", "int", None),
                ("declaration", "int", None),
                ("retainedNodes", "int", None),
            ),
        ),
        (
            "SUBPROGRAM",
            308,
            308,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("linkageName", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("isLocal", "int", None),
                ("isDefinition", "int", None),
                ("scopeLine", "int", None),
                ("containingType", "int", None),
                ("virtuality", "int", None),
                ("virtualIndex", "int", None),
                ("flags", "int", None),
                ("isOptimized", "int", None),
                ("templateParams", "int", None),
                ("declaration", "int", None),
                ("retainedNodes", "int", None),
            ),
        ),
    ],
    (15, 22): [
        (
            "LEXICAL_BLOCK",
            307,
            9900,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("column", "int", None),
            ),
        )
    ],
    (15, 23): [
        (
            "LEXICAL_BLOCK_FILE",
            307,
            9900,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("file", "int", None),
                ("discriminator", "int", None),
            ),
        )
    ],
    (15, 24): [
        (
            "NAMESPACE",
            307,
            400,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("file", "int", None),
                ("name", "int", None),
                ("line", "int", None),
            ),
        ),
        (
            "NAMESPACE",
            500,
            9900,
            (("head", "int", None), ("scope", "int", None), ("name", "int", None)),
        ),
    ],
    (15, 25): [
        (
            "TEMPLATE_TYPE",
            307,
            9900,
            (
                ("head", "int", None),
                ("name", "int", None),
                ("type", "int", None),
                ("defaulted", "int", None),
            ),
        )
    ],
    (15, 26): [
        (
            "TEMPLATE_VALUE",
            1100,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("type", "int", None),
                ("defaulted", "int", None),
                ("value", "int", None),
            ),
        ),
        (
            "TEMPLATE_VALUE",
            307,
            1000,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("type", "int", None),
                ("value", "int", None),
            ),
        ),
    ],
    (15, 27): [
        (
            "GLOBAL_VAR",
            800,
            9900,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("linkageName", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("isLocal", "int", None),
                ("isDefinition", "int", None),
                ("declaration", "int", None),
                ("templateParams", "int", None),
                ("align", "int", None),
                ("annotations", "int", None),
            ),
        ),
        (
            "GLOBAL_VAR",
            400,
            700,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("linkageName", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("isLocal", "int", None),
                ("isDefinition", "int", None),
                ("unused", "int", None),
                ("declaration", "int", None),
                ("align", "int", None),
            ),
        ),
        (
            "GLOBAL_VAR",
            307,
            309,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("linkageName", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("isLocal", "int", None),
                ("isDefinition", "int", None),
                ("variable", "int", None),
                ("declaration", "int", None),
            ),
        ),
    ],
    (15, 28): [
        (
            "LOCAL_VAR",
            400,
            9900,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("arg", "int", None),
                ("flags", "int", None),
                ("align", "int", None),
                ("annotations", "int", None),
            ),
        ),
        (
            "LOCAL_VAR",
            307,
            307,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("arg", "int", None),
                ("flags", "int", None),
            ),
        ),
        (
            "LOCAL_VAR",
            308,
            309,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("type", "int", None),
                ("arg", "int", None),
                ("flags", "int", None),
            ),
        ),
    ],
    (15, 29): [
        ("EXPRESSION", 500, 9900, (("head", "int", None), ("elements", "rest", None))),
        ("EXPRESSION", 400, 400, (("head", "int", None), ("elements", "rest", None))),
        ("EXPRESSION", 307, 309, (("head", "int", None), ("elements", "rest", None))),
    ],
    (15, 30): [
        (
            "OBJC_PROPERTY",
            307,
            9900,
            (
                ("head", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("getter", "int", None),
                ("setter", "int", None),
                ("attributes", "int", None),
                ("type", "int", None),
            ),
        )
    ],
    (15, 31): [
        (
            "IMPORTED_ENTITY",
            307,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("scope", "int", None),
                ("entity", "int", None),
                ("line", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("elements", "int", None),
            ),
        )
    ],
    (15, 32): [
        (
            "MODULE",
            1100,
            9900,
            (
                ("head", "int", None),
                ("file", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("configMacros", "int", None),
                ("includePath", "int", None),
                ("apinotes", "int", None),
                ("line", "int", None),
                ("isDecl", "int", None),
            ),
        ),
        (
            "MODULE",
            307,
            1000,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("configMacros", "int", None),
                ("includePath", "int", None),
                ("sysroot", "int", None),
            ),
        ),
    ],
    (15, 33): [
        (
            "MACRO",
            308,
            9900,
            (
                ("head", "int", None),
                ("type", "int", None),
                ("line", "int", None),
                ("name", "int", None),
                ("value", "int", None),
            ),
        )
    ],
    (15, 34): [
        (
            "MACRO_FILE",
            308,
            9900,
            (
                ("head", "int", None),
                ("type", "int", None),
                ("line", "int", None),
                ("file", "int", None),
                ("nodes", "int", None),
            ),
        )
    ],
    (15, 37): [
        (
            "GLOBAL_VAR_EXPR",
            400,
            9900,
            (("head", "int", None), ("var", "int", None), ("expr", "int", None)),
        )
    ],
    (15, 40): [
        (
            "LABEL",
            700,
            9900,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("column", "int", None),
                ("coroSuspendIdx", "int", None),
            ),
        )
    ],
    (15, 41): [
        (
            "STRING_TYPE",
            2100,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("stringLength", "int", None),
                ("stringLengthExpression", "int", None),
                ("stringLocationExpression", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("encoding", "int", None),
            ),
        ),
        (
            "STRING_TYPE",
            1400,
            2000,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("stringLength", "int", None),
                ("stringLengthExpression", "int", None),
                ("stringLocationExpression", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("encoding", "int", None),
            ),
        ),
        (
            "STRING_TYPE",
            1200,
            1300,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("stringLength", "int", None),
                ("stringLengthExpression", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("encoding", "int", None),
            ),
        ),
    ],
    (15, 44): [
        (
            "COMMON_BLOCK",
            900,
            9900,
            (
                ("head", "int", None),
                ("scope", "int", None),
                ("declaration", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
            ),
        )
    ],
    (15, 45): [
        (
            "GENERIC_SUBRANGE",
            1200,
            9900,
            (
                ("head", "int", None),
                ("count", "int", None),
                ("lowerBound", "int", None),
                ("upperBound", "int", None),
                ("stride", "int", None),
            ),
        )
    ],
    (15, 47): [("ASSIGN_ID", 1600, 9900, (("head", "int", None),))],
    (15, 48): [
        (
            "SUBRANGE_TYPE",
            2100,
            9900,
            (
                ("head", "int", None),
                ("name", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("flags", "int", None),
                ("baseType", "int", None),
                ("lowerBound", "int", None),
                ("upperBound", "int", None),
                ("stride", "int", None),
                ("bias", "int", None),
            ),
        )
    ],
    (15, 49): [
        (
            "FIXED_POINT_TYPE",
            2100,
            9900,
            (
                ("head", "int", None),
                ("tag", "int", None),
                ("name", "int", None),
                ("size", "int", None),
                ("align", "int", None),
                ("encoding", "int", None),
                ("flags", "int", None),
                ("kind", "int", None),
                ("factor", "int", None),
                ("numerator", "int", None),
                ("denominator", "int", None),
                ("file", "int", None),
                ("line", "int", None),
                ("scope", "int", None),
            ),
        )
    ],
}
