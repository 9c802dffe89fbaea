"""Metadata, apart from the debug-info nodes of `debug_nodes.py`."""

from schemas.operands import Block, Int, Rest, Text, record

_KIND = record("KIND", 6, "id" / Int, "name" / Text)

# A string, value or node takes the next metadata id. Operands of nodes are ids + 1; zero is null.
METADATA = Block("METADATA", 15, "metadata", [
    record("STRING_OLD", 1, "text" / Text, until=3.8),
    record("VALUE", 2, "type" / Int, "value" / Int),
    record("NODE", 3, "operands" / Rest),
    # Names the NAMED_NODE that follows.
    record("NAME", 4, "text" / Text),
    record("DISTINCT_NODE", 5, "operands" / Rest),
    _KIND,
    # Pairs of a type and a value, from when metadata was a kind of value.
    record("OLD_NODE", 8, "pairs" / Rest, until=3.5),
    record("OLD_FN_NODE", 9, "pairs" / Rest, until=3.5),
    record("NAMED_NODE", 10, "nodes" / Rest),
    # The blob holds each length as a 6-bit VBR, and from `offset` the characters.
    record("STRINGS", 35, "count" / Int, "offset" / Int, since=3.9),
    record("GLOBAL_DECL_ATTACHMENT", 36, "value" / Int, "kinds_and_nodes" / Rest, since=3.9),
    record("INDEX_OFFSET", 38, "low" / Int, "high" / Int, since=4),
    record("INDEX", 39, "bit_distances" / Rest, since=4),
    record("ARG_LIST", 46, "arguments" / Rest, since=13),
])  # fmt: skip

ATTACHMENTS = Block("METADATA_ATTACHMENT", 16, "metadata", [
    # Pairs of a kind and a node. An odd count begins with an instruction's index.
    record("ATTACHMENT", 11, "operands" / Rest),
])  # fmt: skip

KINDS = Block("METADATA_KIND", 22, "metadata", [_KIND], since=3.8)
