"""The structures of a DXBC container. All are little-endian, and none need be aligned."""

from __future__ import annotations

from construct import Bytes, Const, Int16ul, Int32ul, Int64ul, Struct

#: One `OFFSET` for each part follows it.
HEADER = Struct(
    Const(b"DXBC"),
    "digest" / Bytes(16),
    "major" / Int16ul,
    "minor" / Int16ul,
    "size" / Int32ul,
    "part_count" / Int32ul,
)
#: From the start of the container to a `PART_HEADER`.
OFFSET = Int32ul
PART_HEADER = Struct("name" / Bytes(4), "size" / Int32ul)

#: Starts the DXIL, ILDB and STAT parts.
PROGRAM_HEADER = Struct(
    "shader_model" / Int16ul,  # major << 4 | minor
    "kind" / Int16ul,
    "size_in_words" / Int32ul,
    Const(b"DXIL"),
    "dxil_version" / Int32ul,  # major << 8 | minor
    "bitcode_offset" / Int32ul,
    "bitcode_size" / Int32ul,
)
#: Where the program header has "DXIL", from which `bitcode_offset` counts.
PROGRAM_MAGIC_OFFSET = 8

#: The HASH part. With the low flag set, it is the MD5 of the ILDB bitcode and not of the DXIL.
SHADER_HASH = Struct("flags" / Int32ul, "md5" / Bytes(16))
#: The SFI0 part.
FEATURES = Int64ul
