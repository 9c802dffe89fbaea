"""RDAT: a library's resources, functions and subobjects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from bcio.ir.walk import References
from bcio.records.dxil_operations import PREFIX
from bcio.shader.flags import Flag, Usage, features_of
from bcio.shader.metadata import (
    ATTRIBUTE_SIZE,
    PAYLOAD_SIZE,
    REORDER_COHERENT,
    RESOURCE_CLASSES,
    STAGES,
    WIDE_ATOMICS,
    Binding,
    Entry,
    integer,
)
from bcio.shader.parts.entry_points import entry_fields
from bcio.shader.parts.pipeline import listed_resources, resource_fields
from bcio.shader.parts.subobjects import Subobject, add_subobject
from bcio.shader.parts.tables import Tables
from bcio.shader.requirements import stated_needs

_MANGLED: Final = "\1?"
_HIT_STAGES: Final = ("anyhit", "closesthit")


def plain_name(name: str) -> str:
    """A function's name as HLSL has it."""
    return name.removeprefix(_MANGLED).partition("@")[0] if name.startswith(_MANGLED) else name


def runtime_part(usage: Usage, subobjects: Sequence[Subobject], counts_annotations: bool) -> bytes:
    declared, functions = usage.declared, usage.module.functions
    tables = Tables(has_entries=not declared.is_validated_before(8))
    resources = listed_resources(declared)
    for binding in resources:
        _add_resource(tables, binding)
    external = {
        each: tables.add_string(each.name)
        for each in functions
        if each.is_declaration and each.is_used and not each.name.startswith(("llvm.", PREFIX))
    }
    marks_all = declared.is_validated_before(8) and any(s.needs_raytracing_1_1 for s in subobjects)
    entries = {entry.target: entry for entry in declared.entries}
    for function in usage.by_function:
        entry, used = entries.get(function), References(function, through_metadata=False)
        needed, flags = stated_needs(usage, function, entry, counts_annotations)
        stage = STAGES.index(entry.stage if entry else "library")
        own = [at for at, b in enumerate(resources) if b.variable in used]
        fields = {
            "name": tables.add_string(function.name),
            "plain_name": tables.add_string(plain_name(function.name)),
            "resources": tables.add_list_if_any(own),
            "callees": tables.add_list_if_any([at for f, at in external.items() if f in used]),
            "stage": stage,
            **_ray_sizes(entry),
            "features": features_of(flags | (Flag.RAYTRACING_1_1 if marks_all else 0)),
            "stages": sum(1 << STAGES.index(each) for each in needed.stages),
            "target": {"minor": needed.minor, "major": 6, "stage": stage},
            "entry": entry_fields(tables, usage, entry, flags) if tables.has_entries else None,
        }
        tables.add_record("function", fields)
    for subobject in subobjects:
        add_subobject(tables, subobject)
    return tables.to_bytes()


def _add_resource(tables: Tables, binding: Binding) -> None:
    flags = {
        "coherent": binding.is_coherent,
        "counter": binding.has_counter,
        "ordered": binding.is_rasterizer_ordered,
        "indexed": False,
        "wide_atomics": bool(binding.number(WIDE_ATOMICS)),
        "reordered": bool(binding.number(REORDER_COHERENT)),
    }
    fields = {
        **resource_fields(binding),
        "resource_class": RESOURCE_CLASSES.index(binding.resource_class),
        "id": binding.id,
        "name": tables.add_string(binding.name),
        "flags": flags,
    }
    tables.add_record("resource", fields)


def _ray_sizes(entry: Entry | None) -> dict[str, int]:
    stage, properties = (entry.stage, entry.properties) if entry else ("", {})
    has_payload = stage in (*_HIT_STAGES, "miss", "callable")
    return {
        "payload_size": integer(properties.get(PAYLOAD_SIZE, 0)) if has_payload else 0,
        "attribute_size": integer(properties.get(ATTRIBUTE_SIZE, 0)) if stage in _HIT_STAGES else 0,
    }
