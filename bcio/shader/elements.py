"""Finding and adding the elements of a signature."""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import IRError
from bcio.ir.module import Module
from bcio.shader import nodes
from bcio.shader.hlsl import Numbers
from bcio.shader.metadata import (
    INPUTS,
    INTERPOLATIONS,
    OUTPUTS,
    PATCH_CONSTANTS,
    STREAM,
    SYSTEM_VALUES,
    Element,
    Entry,
)

#: What each signature holds, for messages.
ROLES: Final = ("input", "output", "patch constant or primitive output")

_SEMANTIC: Final = re.compile(r"([A-Za-z_][A-Za-z0-9_]*?)([0-9]{0,9})")
_REGISTER_COUNT, _TARGET_COUNT = 32, 8
_DISTANCES: Final = ("ClipDistance", "CullDistance")
_DISTANCE_REGISTERS: Final = 2
_GEOMETRIC: Final = ("vertex", "hull", "domain", "geometry")
_TO_RASTERIZER: Final = [(stage, OUTPUTS) for stage in ("vertex", "domain", "geometry")]
_OF_PRIMITIVE: Final = [*_TO_RASTERIZER, ("mesh", PATCH_CONSTANTS), ("pixel", INPUTS)]
_OF_VERTEX: Final = [
    *[(stage, INPUTS) for stage in (*_GEOMETRIC[1:], "pixel")],
    *[(stage, OUTPUTS) for stage in (*_GEOMETRIC, "mesh")],
]
_PIXEL_OUTPUT: Final = [("pixel", OUTPUTS)]
# By system value: its type if that is fixed, and the stages and signatures that can be given one.
_PLACES: Final[dict[str, tuple[str, list[tuple[str, int]]]]] = {
    "": (
        "",
        [
            ("vertex", INPUTS),
            *_OF_VERTEX,
            *[(stage, PATCH_CONSTANTS) for stage in ("hull", "domain", "mesh")],
        ],
    ),
    "Position": ("float4", _OF_VERTEX),
    **dict.fromkeys(_DISTANCES, ("", _OF_VERTEX)),
    **dict.fromkeys(["VertexID", "InstanceID"], ("uint", [("vertex", INPUTS)])),
    **dict.fromkeys(
        ["PrimitiveID", "IsFrontFace"], ("uint", [("pixel", INPUTS), ("geometry", OUTPUTS)])
    ),
    **dict.fromkeys(["RenderTargetArrayIndex", "ViewportArrayIndex"], ("uint", _OF_PRIMITIVE)),
    "Target": ("", _PIXEL_OUTPUT),
    **dict.fromkeys(["Depth", "DepthLessEqual", "DepthGreaterEqual"], ("float", _PIXEL_OUTPUT)),
    **dict.fromkeys(["Coverage", "StencilRef"], ("uint", _PIXEL_OUTPUT)),
}
_SYSTEM_NAMES: Final = {f"SV_{name}".upper(): name for name in _PLACES if name}


def find_element(entry: Entry, side: int, semantic: str) -> tuple[Element, int] | None:
    """The element with a semantic such as "TEXCOORD1", and its row that has that index."""
    name, index = _split(semantic)
    for element in entry.signatures[side]:
        if element.semantic.upper() == name.upper() and index in element.indices:
            return element, element.indices.index(index)
    return None


def add_element(
    module: Module,
    at: int,
    entry: Entry,
    side: int,
    semantic: str,
    type: str,
    interpolation: str | None,
    stream: int,
) -> None:
    """`at` is the place of `entry` in `!dx.entryPoints`. The element gets a register to itself."""
    name, index = _split(semantic)
    system = _SYSTEM_NAMES.get(name.upper(), name) if name.upper().startswith("SV_") else ""
    fixed, places = _PLACES.get(system, ("", []))
    numbers = Numbers.parse(type)
    if (entry.stage, side) not in places:
        raise IRError(f"bcio cannot add {semantic} as a {entry.stage} shader's {ROLES[side]}")
    if fixed and (numbers != Numbers.parse(fixed) or index):
        raise IRError(f"{name} is a single {fixed}")
    if system in _DISTANCES:
        rows = {
            e.start_row + row
            for e in entry.signatures[side]
            for row in range(e.rows)
            if e.system_name in _DISTANCES and e.stream == stream
        }
        if Numbers.parse("float") != numbers._replace(width=1) or len(rows) >= _DISTANCE_REGISTERS:
            raise IRError(f"clip and cull distances are floats, in {_DISTANCE_REGISTERS} registers")
    if find_element(entry, side, semantic):
        raise IRError(f"the shader has the {ROLES[side]} {semantic} already")
    streams = entry.state.get("stream_mask", 1) if side == OUTPUTS else 1
    if stream < 0 or (stream and not streams >> stream & 1):
        raise IRError(f"the shader has no stream {stream} for its {ROLES[side]}s")
    mode = _interpolation(entry.stage, side, system, numbers, interpolation)
    row, i8 = _row(entry, side, system, index, stream), module.context.i8
    records = nodes.element_nodes(module, at, side)
    record = nodes.node(
        module,
        *(len(records), f"SV_{system}" if system else name),
        *(i8(numbers.component_type), i8(SYSTEM_VALUES.index(system))),
        *(nodes.node(module, index), i8(mode)),
        *(1, i8(numbers.width), row, i8(min(row, 0))),
        nodes.node(module, STREAM, stream) if stream else None,
    )
    nodes.set_element_nodes(module, at, side, [*records, record])


def _split(semantic: str) -> tuple[str, int]:
    match = _SEMANTIC.fullmatch(semantic)
    if match is None:
        raise IRError(f"a semantic such as TEXCOORD1 is needed, not {semantic!r}")
    return match[1], int(match[2] or 0)


def _row(entry: Entry, side: int, system: str, index: int, stream: int) -> int:
    if (entry.stage, side) in _PIXEL_OUTPUT and system != "Target":
        return -1
    ends = [
        e.start_row + e.rows for e in entry.signatures[side] if e.is_packed and e.stream == stream
    ]
    row, count = (
        (index, _TARGET_COUNT) if system == "Target" else (max(ends, default=0), _REGISTER_COUNT)
    )
    if row >= count:
        raise IRError(f"the signature has only {count} registers")
    return row


def _interpolation(stage: str, side: int, system: str, numbers: Numbers, chosen: str | None) -> int:
    is_flat = numbers.is_integer or side == PATCH_CONSTANTS
    allowed = INTERPOLATIONS[1:2] if is_flat else INTERPOLATIONS[1:]
    usual = "nointerpolation" if is_flat else "noperspective" if system == "Position" else "linear"
    if (stage, side) in (("vertex", INPUTS), *_PIXEL_OUTPUT) or (
        side == PATCH_CONSTANTS and stage != "mesh"
    ):
        allowed, usual = ("",), ""
    if chosen is not None and chosen not in allowed:
        raise IRError(f"the interpolation can be {' or '.join(map(repr, allowed))}, not {chosen!r}")
    return INTERPOLATIONS.index(usual if chosen is None else chosen)
