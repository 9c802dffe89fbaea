"""Constants. Each record but SETTYPE defines the next value id; operands are absolute ids."""

from schemas.operands import Block, CountedText, Int, Packed, Rest, Signed, Trailing, record

_ASM = (
    "packed" / Packed(has_side_effects=1, aligns_stack=1, is_intel=1, can_unwind=1),
    "assembly" / CountedText,
    "constraints" / CountedText,
)
_SIGNED_POINTER = ("pointer" / Int, "key" / Int, "discriminator" / Int, "address" / Int)

CONSTANTS = Block("CONSTANTS", 11, "constants", [
    record("SETTYPE", 1, "type" / Int),
    record("NULL", 2),
    record("UNDEF", 3),
    record("INTEGER", 4, "value" / Signed),
    record("WIDE_INTEGER", 5, "signed_words" / Rest),
    record("FLOAT", 6, "first" / Int, "second" / Trailing(absent=-1)),
    record("AGGREGATE", 7, "elements" / Rest),
    record("STRING", 8, "characters" / Rest),
    record("CSTRING", 9, "characters" / Rest),
    record("CE_BINOP", 10, "opcode" / Int, "lhs" / Int, "rhs" / Int, "flags" / Trailing()),
    record("CE_CAST", 11, "opcode" / Int, "value_type" / Int, "value" / Int),
    # A GEP's operands are pairs of a type and a value. An odd count begins with the source type.
    record("CE_GEP_OLD", 12, "operands" / Rest, until=18),
    record("CE_SELECT", 13, "condition" / Int, "if_true" / Int, "if_false" / Int, until=16),
    # Before 3.5 the index was an i32, and the third operand was its id.
    record(
        "CE_EXTRACTELT", 14, "vector_type" / Int, "vector" / Int, "index_type" / Int,
        "index" / Trailing(absent=-1),
    ),
    record(
        "CE_INSERTELT", 15, "vector" / Int, "element" / Int, "index_type" / Int,
        "index" / Trailing(absent=-1),
    ),
    record("CE_SHUFFLEVEC", 16, "lhs" / Int, "rhs" / Int, "mask" / Int),
    record("CE_CMP", 17, "type" / Int, "lhs" / Int, "rhs" / Int, "predicate" / Int, until=18),
    record("INLINEASM_OLD", 18, *_ASM, until=3.1),
    record("CE_SHUFVEC_EX", 19, "type" / Int, "lhs" / Int, "rhs" / Int, "mask" / Int),
    record("CE_INBOUNDS_GEP", 20, "operands" / Rest, until=18),
    record("BLOCKADDRESS", 21, "function_type" / Int, "function" / Int, "block" / Int),
    record("DATA", 22, "elements" / Rest),
    record("INLINEASM_OLD2", 23, *_ASM, until=12),
    record(
        "CE_GEP_WITH_INRANGE_INDEX", 24, "source_type" / Int,
        "packed" / Packed(inbounds=1, index=31), "operands" / Rest, since=4, until=18,
    ),
    record("CE_UNOP", 25, "opcode" / Int, "value" / Int, since=8, until=15),
    record("POISON", 26, since=12),
    record("DSO_LOCAL_EQUIVALENT", 27, "type" / Int, "value" / Int, since=12),
    record("INLINEASM_OLD3", 28, *_ASM, since=13, until=13),
    record("NO_CFI", 29, "type" / Int, "value" / Int, since=14),
    record("INLINEASM", 30, "function_type" / Int, *_ASM, since=14),
    record(
        "CE_GEP_WITH_INRANGE", 31, "source_type" / Int, "flags" / Int, "width" / Int,
        "range_then_operands" / Rest, since=19,
    ),
    record("CE_GEP", 32, "source_type" / Int, "flags" / Int, "operands" / Rest, since=19),
    record("PTRAUTH", 33, *_SIGNED_POINTER, since=19, until=21),
    record("PTRAUTH2", 34, *_SIGNED_POINTER, "deactivation_symbol" / Int, since=22),
    record("BYTE", 35, "value" / Signed, since=23),
    record("WIDE_BYTE", 36, "signed_words" / Rest, since=23),
])  # fmt: skip
