"""PSV0: what Direct3D checks a pipeline with, without reading the program."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.globals import GlobalValue, GlobalVariable
from bcio.ir.module import Module
from bcio.shader import dependencies
from bcio.shader.flags import Flag, Usage
from bcio.shader.metadata import (
    DYNAMIC_MASK,
    GROUP_SHARED_SPACE,
    INPUTS,
    INTERPOLATIONS,
    LAST_REGISTER,
    OUTPUTS,
    PATCH_CONSTANTS,
    RESOURCE_KINDS,
    STAGES,
    STREAM_COUNT,
    WIDE_ATOMICS,
    Binding,
    Declarations,
    Element,
    Entry,
    integers,
    name_in,
    unsigned,
)
from bcio.shader.parts import layouts
from bcio.shader.parts.signatures import direct3d_type
from bcio.support.strings import encode

# The validators, as 1.N, that brought versions 1, 2 and 3 of the part.
_VERSION_STARTS: Final = (1, 6, 8)
_CLASS_ORDER: Final = ("cbuffer", "sampler", "srv", "uav")
# The type of a resource is that of its class, plus that of its kind.
_CLASS_TYPES: Final = {"sampler": 1, "cbuffer": 2, "srv": 3, "uav": 6}
_KIND_TYPES: Final = {"RawBuffer": 1, "RTAccelerationStructure": 1, "StructuredBuffer": 2}


def listed_resources(declared: Declarations) -> list[Binding]:
    return sorted(declared.bindings, key=lambda each: _CLASS_ORDER.index(each.resource_class))


def resource_fields(binding: Binding) -> dict[str, int]:
    """Those that PSV0 and RDAT have in common."""
    kind = binding.kind
    return {
        "kind": RESOURCE_KINDS.index(kind) if kind in RESOURCE_KINDS else int(kind),
        "space": unsigned(binding.space),
        "register": unsigned(binding.register),
        "last_register": binding.last_register,
    }


def signature_traits(entry: Entry) -> dict[str, bool]:
    modes = [name_in(INTERPOLATIONS, each.interpolation) for each in entry.signatures[INPUTS]]
    return {
        "has_position": entry.has_system_value(OUTPUTS, "Position"),
        "has_depth": entry.has_system_value(
            OUTPUTS, "Depth", "DepthLessEqual", "DepthGreaterEqual"
        ),
        "runs_per_sample": entry.has_system_value(INPUTS, "SampleIndex")
        or any("sample" in mode for mode in modes),
    }


def group_shared_size(module: Module, values: Iterable[GlobalValue]) -> int:
    return sum(
        module.layout.alloc_size(each.value_type)
        for each in values
        if isinstance(each, GlobalVariable) and each.address_space == GROUP_SHARED_SPACE
    )


def pipeline_part(usage: Usage, fills_one_stream: bool) -> bytes:
    declared, entry = usage.declared, usage.declared.entries[0]
    version = sum(not declared.is_validated_before(minor) for minor in _VERSION_STARTS)
    names, indices = bytearray(1), list[int]()
    elements = [_element(e, declared, names, indices) for side in entry.signatures for e in side]
    header = _header(usage) | {"name": len(names)}
    names += encode(entry.name) + b"\0" if version >= 3 else b""
    fields = {
        "header": header,
        "resource_count": len(declared.bindings),
        "resource_stride": layouts.PIPELINE_RESOURCE.sizeof(version=version),
        "resources": [_resource(each) for each in listed_resources(declared)],
        "names": bytes(names),
        "indices": indices,
        "element_stride": layouts.PIPELINE_ELEMENT.sizeof(),
        "elements": elements,
        "dependencies": _dependencies(usage, fills_one_stream),
    }
    return bytes(layouts.PIPELINE.build(fields, version=version, stage=entry.stage))


def _header(usage: Usage) -> dict[str, object]:
    entry, module = usage.declared.entries[0], usage.module
    state = {
        **entry.state,
        **signature_traits(entry),
        "stream_mask": entry.state.get("stream_mask") or 1,
        "group_shared_size": group_shared_size(module, module.global_variables),
        "patch_registers": _registers(entry.signatures[PATCH_CONSTANTS]),
    }
    return {
        "state": state,
        "more_state": state,
        "wave_sizes": entry.wave_sizes or (0, LAST_REGISTER),
        "stage": STAGES.index(entry.stage),
        "uses_view_id": bool(usage.declared.flags & Flag.VIEW_ID),
        "element_counts": [len(side) for side in entry.signatures],
        "input_registers": _registers(entry.signatures[INPUTS]),
        "output_registers": [_registers(entry.signatures[OUTPUTS], n) for n in range(STREAM_COUNT)],
        "threads": entry.threads or (0, 0, 0),
    }


def _registers(elements: list[Element], stream: int = 0) -> int:
    return -(-dependencies.component_count(elements, stream) // 4)


def _resource(binding: Binding) -> dict[str, int]:
    type = _CLASS_TYPES[binding.resource_class] + _KIND_TYPES.get(binding.kind, 0)
    return resource_fields(binding) | {
        "type": type + (binding.has_counter and binding.kind == "StructuredBuffer"),
        "has_wide_atomics": bool(binding.number(WIDE_ATOMICS)),
    }


def _element(
    element: Element, declared: Declarations, names: bytearray, indices: list[int]
) -> dict[str, object]:
    """Its name and its indices join those two tables. A run of indices is there only once."""
    name = len(names) if element.semantic and not element.system_value else 0
    names += encode(element.semantic) + b"\0" if name else b""
    own = [unsigned(index) for index in integers(element.indices)]
    wanted = own[: element.rows]
    starts = [at for at in range(len(indices)) if indices[at : at + len(wanted)] == wanted]
    first = starts[0] if starts else len(indices)
    indices += [] if starts else own
    return element._asdict() | {
        "name": name,
        "indices": first,
        "start_row": max(element.start_row, 0),
        "place": {
            "columns": element.columns,
            "start_column": element.start_column * element.is_packed,
            "is_packed": int(element.is_packed),
        },
        "component_type": direct3d_type(element, declared),
        "use": {"dynamic_mask": element.number(DYNAMIC_MASK), "stream": element.stream},
    }


def _dependencies(usage: Usage, fills_one_stream: bool) -> list[int]:
    """The view masks come first here, and the other masks fill whole registers."""
    entry, uses_view_id = usage.declared.entries[0], bool(usage.declared.flags & Flag.VIEW_ID)
    views, others = [], []
    words = dependencies.stated_words(usage.module)
    last = max([each.stream for each in entry.signatures[OUTPUTS]], default=0)
    for table, view, masks in dependencies.split_words(words, entry, uses_view_id):
        if fills_one_stream and table.stream < last:
            view, masks = [0] * len(view), [0] * len(masks)
        views += view
        others += masks + [0] * (-table.source_count % 4 * table.width)
    return views + others
