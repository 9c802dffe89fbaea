"""ISG1, OSG1 and PSG1: a shader's inputs, outputs and patch constants, a register to a row."""

from __future__ import annotations

from typing import Final

from bcio.shader.flags import Flag
from bcio.shader.metadata import (
    COMPONENT_TYPES,
    INPUTS,
    PATCH_CONSTANTS,
    USAGE_MASK,
    Declarations,
    Element,
    integer,
    name_in,
    unsigned,
)
from bcio.shader.parts import layouts
from bcio.support.strings import encode

# Direct3D's own numbers.
_SYSTEM_VALUES: Final = {
    "Position": 1,
    "ClipDistance": 2,
    "CullDistance": 3,
    "RenderTargetArrayIndex": 4,
    "ViewportArrayIndex": 5,
    "VertexID": 6,
    "PrimitiveID": 7,
    "InstanceID": 8,
    "IsFrontFace": 9,
    "SampleIndex": 10,
    "Barycentrics": 23,
    "ShadingRate": 24,
    "CullPrimitive": 25,
    "Target": 64,
    "Depth": 65,
    "Coverage": 66,
    "DepthGreaterEqual": 67,
    "DepthLessEqual": 68,
    "StencilRef": 69,
    "InnerCoverage": 70,
}
_LINE_DETAIL, _LINE_DENSITY = 15, 16
# By the tessellator's domain: lines, triangles or quads.
_FACTORS: Final = {
    "TessFactor": {1: _LINE_DENSITY, 2: 13, 3: 11},
    "InsideTessFactor": {2: 14, 3: 12},
}
_TYPES: Final = ("", "uint", "int", "float", "uint16", "int16", "half", "uint64", "int64", "double")
_MINIMUM_PRECISIONS: Final = {"half": 1, "int16": 4, "uint16": 5}


def direct3d_type(element: Element, declared: Declarations) -> int:
    name = name_in(COMPONENT_TYPES, element.component_type)
    if name == "bool" and not declared.is_validated_before(5):
        name = "uint"
    return _TYPES.index(name) if name in _TYPES else 0


def spelling(element: Element) -> str:
    """DXC writes a system value in its own way, whatever the case of the source's letters."""
    return f"SV_{element.system_name}" if element.system_value else element.semantic


def signature_part(declared: Declarations, side: int, shares_names: bool) -> bytes:
    """Without `shares_names`, only system values do."""
    elements = declared.entries[0].signatures[side]
    count = sum(len(each.indices) for each in elements)
    start = layouts.SIGNATURE_HEADER.sizeof() + count * layouts.SIGNATURE_ROW.sizeof()
    offsets: dict[str, int] = {}
    names, rows = b"", []
    for element in elements:
        name = spelling(element)
        if name not in offsets or not (shares_names or element.system_value):
            offsets[name] = start + len(names)
            names += encode(name) + b"\0"
        rows += [{**row, "name": offsets[name]} for row in _rows(element, declared, side)]
    rows.sort(key=lambda row: (row["stream"], row["register"], row["name"]))
    if not declared.is_validated_before(7):
        names += bytes(-len(names) % 4)
    return bytes(
        layouts.SIGNATURE.build({"header": {"count": count}, "rows": rows, "names": names})
    )


def _rows(element: Element, declared: Declarations, side: int) -> list[dict[str, int]]:
    entry, shift = declared.entries[0], max(element.start_column, 0)
    mask = (1 << element.columns) - 1 << shift
    is_read = side == INPUTS or (side == PATCH_CONSTANTS and entry.stage == "domain")
    if declared.is_validated_before(5):
        access_mask = 0 if is_read else ~mask & 0xFF
    else:
        access_mask = element.number(USAGE_MASK) << shift ^ (0 if is_read else 0xF)
    value = _SYSTEM_VALUES.get(element.system_name, 0)
    if element.system_name in _FACTORS:
        value = _FACTORS[element.system_name].get(entry.state.get("domain", 0), 0)
    precision = _MINIMUM_PRECISIONS.get(name_in(COMPONENT_TYPES, element.component_type), 0)
    # A mesh shader's element may have more indices than rows, and then they share a register.
    step = element.rows // max(len(element.indices), 1) * element.is_packed
    return [
        {
            "stream": element.stream,
            "index": unsigned(integer(index)),
            "system_value": _LINE_DETAIL if row and value == _LINE_DENSITY else value,
            "component_type": direct3d_type(element, declared),
            "register": unsigned(element.start_row + row * step),
            "mask": mask,
            "access_mask": access_mask,
            "minimum_precision": 0 if declared.flags & Flag.NATIVE_LOW_PRECISION else precision,
        }
        for row, index in enumerate(element.indices)
    ]
