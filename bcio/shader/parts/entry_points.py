"""What RDAT says of a library's entry points, from validator 1.8."""

from __future__ import annotations

from typing import Final

from bcio.ir.walk import References
from bcio.shader.flags import Flag, Usage
from bcio.shader.metadata import DYNAMIC_MASK, OUTPUTS, USAGE_MASK, Element, Entry, integers
from bcio.shader.parts import work_graphs
from bcio.shader.parts.layouts import RUNTIME_TABLES
from bcio.shader.parts.pipeline import group_shared_size, signature_traits
from bcio.shader.parts.signatures import spelling
from bcio.shader.parts.tables import NOTHING, Tables

_IS_PROGRAM_ENTRY, _USES_VIEW_ID = 1, 16
# The bit of each trait, and the stages that state it.
_TRAITS: Final = {
    "has_position": (2, ("vertex", "geometry", "domain", "mesh")),
    "has_depth": (4, ("pixel",)),
    "runs_per_sample": (8, ("pixel",)),
}
_SIGNATURES: Final = ("inputs", "outputs", "patch_constants")


def entry_fields(tables: Tables, usage: Usage, entry: Entry | None, shader_flags: int) -> object:
    flags, details = 0, NOTHING
    if entry and entry.stage == "node":
        details = work_graphs.add_node(tables, entry, _group_shared_size(usage, entry))
        flags = _IS_PROGRAM_ENTRY if entry.properties.get(work_graphs.IS_PROGRAM_ENTRY) else 0
    elif entry and entry.stage in RUNTIME_TABLES and not usage.declared.is_validated_before(9):
        details, traits = _add_stage(tables, usage, entry), signature_traits(entry)
        flags = sum(
            bit for name, (bit, at) in _TRAITS.items() if traits[name] and entry.stage in at
        )
        flags |= _USES_VIEW_ID if shader_flags & Flag.VIEW_ID else 0
    return {
        "wave_sizes": (entry and entry.wave_sizes) or (0, 0),
        "flags": flags,
        "details": details,
    }


def _group_shared_size(usage: Usage, entry: Entry) -> int:
    roots = [entry.target] if entry.target else []
    reached = References(*roots, through_globals=True, through_metadata=False)
    return group_shared_size(usage.module, reached.globals)


def _add_stage(tables: Tables, usage: Usage, entry: Entry) -> int:
    wanted = {each.name for each in RUNTIME_TABLES[entry.stage][1].subcons}
    fields = entry.state | {"group_shared_size": _group_shared_size(usage, entry)}
    for name, elements in zip(_SIGNATURES, entry.signatures, strict=True):
        if name in wanted:
            fields[name] = tables.add_list([_add_element(tables, each) for each in elements])
    if entry.threads:
        fields["threads"] = tables.add_list(entry.threads)
    if entry.stage == "geometry":
        # The topology is that of the first stream, and the count is cut to a byte.
        fields["topology"] *= fields["stream_mask"] & 1
        fields["max_vertices"] &= 0xFF
        fields["stream_mask"] = sum({1 << each.stream for each in entry.signatures[OUTPUTS]})
    return tables.add_record(entry.stage, fields)


def _add_element(tables: Tables, element: Element) -> int:
    fields = element._asdict() | {
        "name": tables.add_string(spelling(element)),
        "indices": tables.add_list(integers(element.indices)),
        "start_row": element.start_row & 0xFF,
        "place": {
            "last_column": element.columns - 1,
            "start_column": element.start_column & 3,
            "stream": element.stream,
        },
        "use": {
            "usage_mask": element.number(USAGE_MASK),
            "dynamic_mask": element.number(DYNAMIC_MASK),
        },
    }
    return tables.add_record("element", fields)
