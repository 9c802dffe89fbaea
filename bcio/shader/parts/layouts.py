"""The structures of the parts that describe a program. All are little-endian."""

from __future__ import annotations

from typing import Any

from construct import (
    Aligned,
    BitsInteger,
    BitStruct,
    ByteSwapped,
    Const,
    Flag,
    GreedyBytes,
    GreedyRange,
    If,
    Int8ul,
    Int16ul,
    Int32ul,
    Int64ul,
    Padded,
    Padding,
    Pointer,
    Prefixed,
    PrefixedArray,
    Struct,
    Switch,
    this,
)

WORDS = GreedyRange(Int32ul)


def numbers(kind: Any, names: str) -> list[Any]:
    """Fields of one type."""
    return [name / kind for name in names.split()]


def _bits(**widths: int) -> Any:
    """Bit fields, from the lowest bit up."""
    return ByteSwapped(BitStruct(*[name / BitsInteger(n) for name, n in reversed(widths.items())]))


# ISG1, OSG1 and PSG1

#: One register of an element. `name` is an offset from the start of the part.
SIGNATURE_ROW = Struct(
    *numbers(Int32ul, "stream name index system_value component_type register"),
    "mask" / Int8ul,
    # The components that an input always reads, or that an output never writes.
    "access_mask" / Int8ul,
    Padding(2),
    "minimum_precision" / Int32ul,
)
SIGNATURE_HEADER = Struct("count" / Int32ul, "offset" / Const(8, Int32ul))
SIGNATURE = Struct(
    "header" / SIGNATURE_HEADER, "rows" / GreedyRange(SIGNATURE_ROW), "names" / GreedyBytes
)

# PSV0. Each version adds to the end of a structure, whose size comes before it.

_HAS_POSITION = "has_position" / Flag
_STAGE_STATES = {
    "vertex": Struct(_HAS_POSITION),
    "hull": Struct(*numbers(Int32ul, "input_points output_points domain primitive")),
    "domain": Struct("input_points" / Int32ul, _HAS_POSITION, Padding(3), "domain" / Int32ul),
    "geometry": Struct(*numbers(Int32ul, "primitive topology stream_mask"), _HAS_POSITION),
    "pixel": Struct("has_depth" / Flag, "runs_per_sample" / Flag),
    "mesh": Struct(
        "group_shared_size" / Int32ul,
        Padding(4),
        "payload_size" / Int32ul,
        *numbers(Int16ul, "max_vertices max_primitives"),
    ),
    "amplification": Struct("payload_size" / Int32ul),
}
_PATCH_REGISTERS = "patch_registers" / Int8ul
_MORE_STAGE_STATES = {
    "hull": Struct(_PATCH_REGISTERS),
    "domain": Struct(_PATCH_REGISTERS),
    "geometry": Struct("max_vertices" / Int16ul),
    "mesh": Struct(_PATCH_REGISTERS, "topology" / Int8ul),
}


def _since(version: int, layout: Any) -> Any:
    return If(this["_params"].version >= version, layout)


_PIPELINE_HEADER = Struct(
    "state" / Padded(16, Switch(this["_params"].stage, _STAGE_STATES)),
    "wave_sizes" / Int32ul[2],
    "stage" / _since(1, Int8ul),
    "uses_view_id" / _since(1, Flag),
    "more_state" / _since(1, Padded(2, Switch(this["_params"].stage, _MORE_STAGE_STATES))),
    "element_counts" / _since(1, Int8ul[3]),
    "input_registers" / _since(1, Int8ul),
    "output_registers" / _since(1, Int8ul[4]),
    "threads" / _since(2, Int32ul[3]),
    "name" / _since(3, Int32ul),
)
PIPELINE_RESOURCE = Struct(
    *numbers(Int32ul, "type space register last_register"),
    *numbers(_since(2, Int32ul), "kind has_wide_atomics"),
)
PIPELINE_ELEMENT = Struct(
    *numbers(Int32ul, "name indices"),
    *numbers(Int8ul, "rows start_row"),
    "place" / _bits(columns=4, start_column=2, is_packed=2),
    *numbers(Int8ul, "system_value component_type interpolation"),
    "use" / _bits(dynamic_mask=4, stream=4),
    Padding(1),
)
#: Takes the parameters `version` and `stage`. A stride is absent if its list is empty.
PIPELINE = Struct(
    "header" / Prefixed(Int32ul, _PIPELINE_HEADER),
    "resource_count" / Int32ul,
    "resource_stride" / If(this.resource_count > 0, Int32ul),
    "resources" / PIPELINE_RESOURCE[this.resource_count],
    "names" / _since(1, Prefixed(Int32ul, Aligned(4, GreedyBytes))),
    "indices" / _since(1, PrefixedArray(Int32ul, Int32ul)),
    "element_stride" / _since(1, If(lambda this: any(this.header.element_counts), Int32ul)),
    "elements" / _since(1, GreedyRange(PIPELINE_ELEMENT)),
    "dependencies" / _since(1, WORDS),
)

# RDAT, which is a container of tables. Names, lists and records refer to each other by offset.

RUNTIME_SECTION = Struct("type" / Int32ul, "data" / Prefixed(Int32ul, Aligned(4, GreedyBytes)))
RUNTIME_HEADER = Struct(Const(0x10, Int32ul), "offsets" / PrefixedArray(Int32ul, Int32ul))
RUNTIME_TABLE = Struct("count" / Int32ul, "stride" / Int32ul, "records" / GreedyBytes)
STRINGS, LISTS, RAW_BYTES = 1, 2, 5
#: Takes the parameter `at`.
RUNTIME_LIST = Pointer(this["_params"].at * 4, PrefixedArray(Int32ul, Int32ul))

_ATTRIBUTE = Struct("kind" / Int32ul, "value" / Int32ul)
_PATCH_SIGNATURES = "inputs outputs patch_constants"


def _stage(words: str, mask_count: int, octets: str = "") -> Any:
    """Between the two is room for dependency masks, which DXC leaves empty."""
    tail = Padding(-len(octets.split()) % 4)
    return Struct(*numbers(Int32ul, words), Padding(8 * mask_count), *numbers(Int8ul, octets), tail)


#: By name: the type of a table's section, and its record. They are written in this order.
RUNTIME_TABLES: dict[str, tuple[int, Any]] = {
    "resource": (
        3,
        Struct(
            *numbers(Int32ul, "resource_class kind id space register last_register name"),
            "flags"
            / _bits(coherent=1, counter=1, ordered=1, indexed=1, wide_atomics=1, reordered=27),
        ),
    ),
    "function": (
        4,
        Struct(
            *numbers(
                Int32ul, "name plain_name resources callees stage payload_size attribute_size"
            ),
            "features" / Int64ul,
            "stages" / Int32ul,
            "target" / _bits(minor=4, major=12, stage=16),
            # From validator 1.8.
            "entry"
            / If(
                this["_params"].has_entries,
                Struct("wave_sizes" / Int8ul[2], "flags" / Int16ul, "details" / Int32ul),
            ),
        ),
    ),
    "subobject": (6, Struct("kind" / Int32ul, "name" / Int32ul, "fields" / Int32ul[4])),
    "node id": (7, Struct("name" / Int32ul, "index" / Int32ul)),
    "node attribute": (9, _ATTRIBUTE),
    "port attribute": (8, _ATTRIBUTE),
    "port": (10, Struct("flags" / Int32ul, "attributes" / Int32ul)),
    "node": (11, Struct(*numbers(Int32ul, "launch group_shared_size attributes outputs inputs"))),
    # From validator 1.9, for the entry points of other stages.
    "element": (
        12,
        Struct(
            *numbers(Int32ul, "name indices"),
            *numbers(Int8ul, "system_value component_type interpolation start_row"),
            "place" / _bits(last_column=2, start_column=2, stream=4),
            "use" / _bits(usage_mask=4, dynamic_mask=4),
            Padding(2),
        ),
    ),
    "vertex": (13, _stage("inputs outputs", 1)),
    "pixel": (14, _stage("inputs outputs", 0)),
    "hull": (15, _stage(_PATCH_SIGNATURES, 4, "input_points output_points domain primitive")),
    "domain": (16, _stage(_PATCH_SIGNATURES, 3, "input_points domain")),
    "geometry": (17, _stage("inputs outputs", 2, "primitive topology max_vertices stream_mask")),
    "compute": (18, _stage("threads group_shared_size", 0)),
    "mesh": (
        19,
        Struct(
            *numbers(Int32ul, "outputs patch_constants"),
            Padding(16),
            *numbers(Int32ul, "threads group_shared_size"),
            Padding(4),
            "payload_size" / Int32ul,
            *numbers(Int16ul, "max_vertices max_primitives"),
            "topology" / Int8ul,
            Padding(3),
        ),
    ),
    "amplification": (20, _stage("threads group_shared_size payload_size", 0)),
}
