"""Function bodies.

`Rest` stands where the layout depends on types or repeats. Such operands are, in the comments,
`value` (relative), `typed` (relative, then its type if not yet defined) or `block` (an index).
"""

from schemas.instructions import came_with
from schemas.operands import (
    Added,
    Block,
    Counted,
    Int,
    Packed,
    Rest,
    Trailing,
    Value,
    When,
    record,
    typed,
)

_PADS = came_with("catchpad")
_FLAGS = "flags" / Trailing()
_ACCESS = ("alignment" / Int, "is_volatile" / Int)
_ATOMIC = ("ordering" / Int, "sync_scope" / Int)
_COMPARISON = (*typed("lhs"), "rhs" / Value, "predicate" / Int, _FLAGS)
_UPDATE = ("operation" / Int, "is_volatile" / Int, *_ATOMIC, "alignment" / Added(13))
_EXCHANGE = (
    "new" / Value,
    "is_volatile" / Int,
    *_ATOMIC,
    "failure_ordering" / Added(),
    "is_weak" / Added(absent=-1),
    "alignment" / Added(13),
)
_VARIABLE = ("location" / Int, "variable" / Int, "expression" / Int)
# A value for each fixed parameter (a block, for a label), then a typed for each further argument.
_CALLEE = (*typed("callee"), "arguments" / Rest)

FUNCTION = Block("FUNCTION", 12, "function", [
    record("DECLAREBLOCKS", 1, "count" / Int),
    record("INST_BINOP", 2, *typed("lhs"), "rhs" / Value, "opcode" / Int, _FLAGS),
    record("INST_CAST", 3, *typed("value"), "type" / Int, "opcode" / Int, _FLAGS),
    record("INST_GEP_OLD", 4, "operands" / Rest, until=3.6),
    record("INST_SELECT", 5, *typed("if_true"), "if_false" / Value, "condition" / Value, until=3.0),
    record("INST_EXTRACTELT", 6, *typed("vector"), *typed("index")),
    record("INST_INSERTELT", 7, *typed("vector"), "element" / Value, *typed("index")),
    record("INST_SHUFFLEVEC", 8, *typed("lhs"), "rhs" / Value, *typed("mask")),
    record("INST_CMP", 9, *_COMPARISON, until=3.0),
    # A typed, or nothing.
    record("INST_RET", 10, "operands" / Rest),
    record(
        "INST_BR", 11, "target" / Int, "otherwise" / Trailing(absent=-1),
        "condition" / Trailing(Value, absent=-1),
    ),
    # The cases are pairs of an absolute value id and a block.
    record("INST_SWITCH", 12, "type" / Int, "condition" / Value, "default" / Int, "cases" / Rest),
    record(
        "INST_INVOKE", 13, "attributes" / Int,
        "packed" / Packed(calling_convention=10, unused=3, explicit_type=1),
        "normal" / Int, "unwind" / Int, "function_type" / When("explicit_type", absent=-1),
        *_CALLEE,
    ),
    record("INST_UNREACHABLE", 15),
    # Pairs of a signed relative value and a block; an odd last operand holds the flags.
    record("INST_PHI", 16, "type" / Int, "incoming" / Rest),
    record(
        "INST_ALLOCA", 19, "type" / Int, "count_type" / Int, "count" / Int,
        "packed" / Packed(
            alignment_low=5, inalloca=1, explicit_type=1, swifterror=1, alignment_high=3
        ),
        "address_space" / Trailing(absent=-1),
    ),
    record("INST_LOAD", 20, *typed("pointer"), "type" / Int, *_ACCESS),
    record("INST_LOAD_OLD", 20, *typed("pointer"), *_ACCESS, until=3.6),
    record("INST_VAARG", 23, "list_type" / Int, "arguments" / Value, "type" / Int),
    record("INST_STORE_OLD", 24, *typed("pointer"), "value" / Value, *_ACCESS, until=3.6),
    record("INST_EXTRACTVAL", 26, *typed("aggregate"), "indices" / Rest),
    record("INST_INSERTVAL", 27, *typed("aggregate"), *typed("value"), "indices" / Rest),
    record("INST_CMP2", 28, *_COMPARISON),
    record("INST_VSELECT", 29, *typed("if_true"), "if_false" / Value, *typed("condition"), _FLAGS),
    record("INST_INBOUNDS_GEP_OLD", 30, "operands" / Rest, until=3.6),
    record("INST_INDIRECTBR", 31, "type" / Int, "address" / Value, "targets" / Rest),
    record("DEBUG_LOC_AGAIN", 33),
    record(
        "INST_CALL", 34, "attributes" / Int,
        "packed" / Packed(
            tail=1, calling_convention=10, unused=3, musttail=1, explicit_type=1, notail=1,
            has_flags=1,
        ),
        "flags" / When("has_flags"), "function_type" / When("explicit_type", absent=-1), *_CALLEE,
    ),
    # Belongs to the instruction before it. `scope` and `inlined_at` are metadata ids + 1.
    record(
        "DEBUG_LOC", 35, "line" / Int, "column" / Int, "scope" / Int, "inlined_at" / Int,
        "is_implicit_code" / Added(8), "atom_group" / Added(21), "atom_rank" / Added(21),
    ),
    record("INST_FENCE", 36, *_ATOMIC),
    record("INST_CMPXCHG_OLD", 37, *typed("pointer"), "expected" / Value, *_EXCHANGE, until=3.6),
    record("INST_ATOMICRMW_OLD", 38, *typed("pointer"), "value" / Value, *_UPDATE, until=12),
    record("INST_RESUME", 39, *typed("value")),
    # Each clause is 0 (catch) or 1 (filter), then a typed.
    record(
        "INST_LANDINGPAD_OLD", 40, "type" / Int, *typed("personality"), "is_cleanup" / Int,
        "count" / Int, "clauses" / Rest, until=3.6,
    ),
    record("INST_LOADATOMIC", 41, *typed("pointer"), "type" / Int, *_ACCESS, *_ATOMIC),
    record("INST_LOADATOMIC_OLD", 41, *typed("pointer"), *_ACCESS, *_ATOMIC, until=3.6),
    record(
        "INST_STOREATOMIC_OLD", 42, *typed("pointer"), "value" / Value, *_ACCESS, *_ATOMIC,
        until=3.6,
    ),
    # The operands are each a typed.
    record("INST_GEP", 43, "flags" / Int, "source_type" / Int, "operands" / Rest),
    record("INST_STORE", 44, *typed("pointer"), *typed("value"), *_ACCESS),
    record("INST_STOREATOMIC", 45, *typed("pointer"), *typed("value"), *_ACCESS, *_ATOMIC),
    record("INST_CMPXCHG", 46, *typed("pointer"), *typed("expected"), *_EXCHANGE),
    record(
        "INST_LANDINGPAD", 47, "type" / Int, "is_cleanup" / Int, "count" / Int, "clauses" / Rest
    ),
    record("INST_CLEANUPRET", 48, "pad" / Value, "unwind" / Trailing(absent=-1), since=_PADS),
    record("INST_CATCHRET", 49, "pad" / Value, "target" / Int, since=_PADS),
    # The arguments are each a typed.
    record("INST_CATCHPAD", 50, "parent" / Value, "count" / Int, "arguments" / Rest, since=_PADS),
    record("INST_CLEANUPPAD", 51, "parent" / Value, "count" / Int, "arguments" / Rest, since=_PADS),
    record(
        "INST_CATCHSWITCH", 52, "parent" / Value, "handlers" / Counted,
        "unwind" / Trailing(absent=-1), since=_PADS,
    ),
    # Belongs to the next call. Each input is a typed, or 2**31 and a relative metadata id.
    record("OPERAND_BUNDLE", 55, "tag" / Int, "inputs" / Rest, since=3.8),
    record("INST_UNOP", 56, *typed("value"), "opcode" / Int, _FLAGS, since=came_with("fneg")),
    record(
        "INST_CALLBR", 57, "attributes" / Int,
        "packed" / Packed(tail=1, calling_convention=10, unused=4, explicit_type=1),
        "default" / Int, "targets" / Counted, "function_type" / When("explicit_type", absent=-1),
        *_CALLEE, since=came_with("callbr"),
    ),
    record("INST_FREEZE", 58, *typed("value"), since=came_with("freeze")),
    record("INST_ATOMICRMW", 59, *typed("pointer"), *typed("value"), *_UPDATE, since=13),
    record("BLOCKADDR_USERS", 60, "functions" / Rest, since=15),
    # A debug record is written after the instruction that it precedes. Its ids are of metadata.
    record("DEBUG_RECORD_VALUE", 61, *_VARIABLE, "value" / Int, since=19),
    record("DEBUG_RECORD_DECLARE", 62, *_VARIABLE, "value" / Int, since=19),
    record(
        "DEBUG_RECORD_ASSIGN", 63, *_VARIABLE, "value" / Int, "assign_id" / Int,
        "address_expression" / Int, "address" / Int, since=19,
    ),
    record("DEBUG_RECORD_VALUE_SIMPLE", 64, *_VARIABLE, "value" / Value, since=19),
    record("DEBUG_RECORD_LABEL", 65, "location" / Int, "label" / Int, since=19),
    record("DEBUG_RECORD_DECLARE_VALUE", 66, *_VARIABLE, "value" / Int, since=22),
])  # fmt: skip
