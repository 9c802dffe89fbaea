"""The module block, and the small blocks in and around it."""

from schemas.operands import Added, Block, CountedText, Int, Packed, Rest, Text, When, record

# From module version 2, a symbol's name is a range of the string table.
_NAME = ("name_offset" / When("has_strtab"), "name_size" / When("has_strtab"))
_PARTITION = ("partition_offset" / Added(9), "partition_size" / Added(9))
_ALIAS_TAIL = (
    "aliasee" / Int,
    "linkage" / Int,
    "visibility" / Added(),
    "dll_storage" / Added(),
    "thread_local" / Added(),
    "unnamed_addr" / Added(),
)

# Alignments are log2 + 1. Initialisers, sections, comdats, collectors, attribute lists and a
# function's constants are ids + 1. Zero is none.
MODULE = Block("MODULE", 8, "module", [
    record("VERSION", 1, "number" / Int),
    record("TRIPLE", 2, "text" / Text),
    record("DATALAYOUT", 3, "text" / Text),
    record("ASM", 4, "text" / Text),
    record("SECTIONNAME", 5, "text" / Text),
    record("DEPLIB", 6, "text" / Text, until=3.2),
    record(
        "GLOBALVAR", 7, *_NAME,
        "type" / Int,
        # Without `explicit_type`, `type` is that of the pointer and not of the value.
        "packed" / Packed(is_constant=1, explicit_type=1, address_space=24),
        "initializer" / Int,
        "linkage" / Int,
        "alignment" / Int,
        "section" / Int,
        "visibility" / Added(),
        "thread_local" / Added(),
        "unnamed_addr" / Added(),
        "externally_initialized" / Added(),
        "dll_storage" / Added(),
        "comdat" / Added(),
        "attributes" / Added(5),
        "dso_local" / Added(6),
        *_PARTITION,
        "sanitizer" / Added(15),
        "code_model" / Added(18),
    ),
    record(
        "FUNCTION", 8, *_NAME,
        "type" / Int,
        "calling_convention" / Int,
        "is_declaration" / Int,
        "linkage" / Int,
        "attributes" / Int,
        "alignment" / Int,
        "section" / Int,
        "visibility" / Int,
        "gc" / Added(),
        "unnamed_addr" / Added(),
        "prologue" / Added(),
        "dll_storage" / Added(),
        "comdat" / Added(),
        "prefix" / Added(),
        "personality" / Added(),
        "dso_local" / Added(6),
        "address_space" / Added(8),
        *_PARTITION,
        "preferred_alignment" / Added(23),
    ),
    record("ALIAS_OLD", 9, "pointer_type" / Int, *_ALIAS_TAIL, until=3.7),
    record("GCNAME", 11, "text" / Text),
    record("COMDAT", 12, "name_offset" / Int, "name_size" / Int, "selection" / Int, since=5),
    record("COMDAT_OLD", 12, "selection" / Int, "name" / CountedText, until=4),
    record("VSTOFFSET", 13, "word_offset" / Int, since=3.8),
    record(
        "ALIAS", 14, *_NAME, "type" / Int, "address_space" / Int, *_ALIAS_TAIL,
        "dso_local" / Added(6), *_PARTITION, since=3.8,
    ),
    record("METADATA_VALUES", 15, "count" / Int, since=3.8, until=3.8),
    record("SOURCE_FILENAME", 16, "text" / Text, since=3.9),
    record("HASH", 17, "words" / Rest, since=3.9),
    record(
        "IFUNC", 18, *_NAME, "type" / Int, "address_space" / Int, "resolver" / Int,
        "linkage" / Int, "visibility" / Added(), "dso_local" / Added(7), *_PARTITION, since=3.9,
    ),
    # Belongs to the next ASM. A NUL stands between the property's name and its value.
    record("ASM_PROPERTY", 19, "text" / Text, since=23),
    # For each global, in the order of their ids, the two halves of its GUID or zeros.
    record("GUIDLIST", 20, "halves" / Rest, since=23),
])  # fmt: skip

BLOCKINFO = Block("BLOCKINFO", 0, "tables", [
    record("SETBID", 1, "block_id" / Int),
    record("BLOCKNAME", 2, "text" / Text),
    record("SETRECORDNAME", 3, "code" / Int, "text" / Text),
])  # fmt: skip

ATTRIBUTE_LISTS = Block("PARAMATTR", 9, "tables", [
    # Pairs of a position and a bit mask.
    record("LIST_OLD", 1, "pairs" / Rest, until=3.2),
    record("LIST", 2, "groups" / Rest),
])  # fmt: skip

ATTRIBUTE_GROUPS = Block("PARAMATTR_GROUP", 10, "tables", [
    # Position 0 is the result, 2**32 - 1 the function. Each attribute begins with its form.
    record("GROUP", 3, "id" / Int, "position" / Int, "attributes" / Rest),
])  # fmt: skip

IDENTIFICATION = Block("IDENTIFICATION", 13, "tables", [
    record("PRODUCER", 1, "text" / Text),
    record("EPOCH", 2, "number" / Int),
], since=3.8)  # fmt: skip

VALUE_SYMTAB = Block("VALUE_SYMTAB", 14, "tables", [
    record("VST_ENTRY", 1, "value" / Int, "name" / Text),
    record("VST_BBENTRY", 2, "block" / Int, "name" / Text),
    record("VST_FNENTRY", 3, "value" / Int, "word_offset" / Int, "name" / Text, since=3.8),
    record("VST_COMBINED_ENTRY", 5, "value" / Int, "guid" / Int, since=3.9),
])  # fmt: skip

USELIST = Block("USELIST", 18, "tables", [
    # Where each use belongs in the list, and last the id of the value or block.
    record("USELIST_VALUE", 1, "order_then_id" / Rest),
    record("USELIST_BB", 2, "order_then_id" / Rest),
])  # fmt: skip

MODULE_STRTAB = Block("MODULE_STRTAB", 19, "tables", [
    record("MST_ENTRY", 1, "module" / Int, "path" / Text),
    record("MST_HASH", 2, "words" / Rest),
], since=3.8)  # fmt: skip

BUNDLE_TAGS = Block("OPERAND_BUNDLE_TAGS", 21, "tables", [
    record("BUNDLE_TAG", 1, "text" / Text),
], since=3.8)  # fmt: skip

STRTAB = Block("STRTAB", 23, "tables", [record("STRTAB_BLOB", 1)], since=5)
SYMTAB = Block("SYMTAB", 25, "tables", [record("SYMTAB_BLOB", 1)], since=5)

SYNC_SCOPES = Block("SYNC_SCOPE_NAMES", 26, "tables", [
    record("SYNC_SCOPE", 1, "text" / Text),
], since=5)  # fmt: skip
