"""The type table. Each record but NUMENTRY and STRUCT_NAME defines the next type id."""

from schemas.operands import Added, Block, Counted, Int, Rest, Text, Trailing, record

TYPES = Block("TYPE", 17, "types", [
    record("NUMENTRY", 1, "count" / Int),
    record("VOID", 2),
    record("FLOAT", 3),
    record("DOUBLE", 4),
    record("LABEL", 5),
    record("OPAQUE", 6, "unused" / Added()),
    record("INTEGER", 7, "width" / Int),
    record("POINTER", 8, "pointee" / Int, "address_space" / Added(), until=16),
    record(
        "FUNCTION_OLD", 9, "is_vararg" / Int, "unused" / Int, "result" / Int, "parameters" / Rest,
        until=3.0,
    ),
    record("HALF", 10),
    record("ARRAY", 11, "count" / Int, "element" / Int),
    record("VECTOR", 12, "count" / Int, "element" / Int, "is_scalable" / Trailing()),
    record("X86_FP80", 13),
    record("FP128", 14),
    record("PPC_FP128", 15),
    record("METADATA", 16),
    record("X86_MMX", 17, until=19),
    record("STRUCT_ANON", 18, "is_packed" / Int, "elements" / Rest),
    # Names the next STRUCT_NAMED, OPAQUE or TARGET_TYPE.
    record("STRUCT_NAME", 19, "text" / Text),
    record("STRUCT_NAMED", 20, "is_packed" / Int, "elements" / Rest),
    record("FUNCTION", 21, "is_vararg" / Int, "result" / Int, "parameters" / Rest),
    record("TOKEN", 22, since=3.8),
    record("BFLOAT", 23, since=11),
    record("X86_AMX", 24, since=12),
    record("OPAQUE_POINTER", 25, "address_space" / Int, since=13),
    record("TARGET_TYPE", 26, "types" / Counted, "integers" / Rest, since=16),
    record("BYTE", 27, "width" / Int, since=23),
])  # fmt: skip
