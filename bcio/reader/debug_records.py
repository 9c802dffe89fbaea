"""Source locations and debug records, which follow the instruction that they belong to."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.errors import FormatError
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.metadata import Metadata, ValueAsMetadata
from bcio.reader.body import Body
from bcio.records.generated import debug_nodes
from bcio.records.generated import function as records

_LOCATION: Final = debug_nodes.LOCATION

KINDS: Final = {
    records.DEBUG_RECORD_VALUE: "value",
    records.DEBUG_RECORD_VALUE_SIMPLE: "value",
    records.DEBUG_RECORD_DECLARE: "declare",
    records.DEBUG_RECORD_DECLARE_VALUE: "declare_value",
    records.DEBUG_RECORD_ASSIGN: "assign",
    records.DEBUG_RECORD_LABEL: "label",
}


def read_location(body: Body, ops: list[int]) -> DILocation | None:
    record = records.DebugLoc(ops)
    if record.scope == 0:
        return None
    state = body.state
    inlined_at = state.node(record.inlined_at - 1) if record.inlined_at else None
    operands = (state.node(record.scope - 1), inlined_at)
    scalars = (
        record.line,
        record.column,
        record.is_implicit_code,
        record.atom_group,
        record.atom_rank,
    )
    location = DILocation(body.context, _LOCATION, operands, scalars, False)._intern()
    assert isinstance(location, DILocation)
    return location


def read_debug_record(body: Body, code: int, ops: list[int]) -> DebugRecord:
    state = body.state
    if code == records.DEBUG_RECORD_LABEL:
        label = records.DebugRecordLabel(ops)
        return DebugRecord("label", (state.node(label.label),), state.node(label.location))
    record = records.DebugRecordValue(ops)
    value: Metadata
    if code == records.DEBUG_RECORD_VALUE_SIMPLE:
        value_id = body.ids.absolute(record.value)
        if value_id >= len(body.values):
            raise FormatError(f"refers to value {value_id} of {len(body.values)}")
        value = ValueAsMetadata.get(body.values[value_id])
    else:
        value = state.any_metadata(record.value)
    operands: tuple[Metadata, ...] = (
        value,
        state.node(record.variable),
        state.node(record.expression),
    )
    if code == records.DEBUG_RECORD_ASSIGN:
        assign = records.DebugRecordAssign(ops)
        address = state.any_metadata(assign.address)
        operands += (state.node(assign.assign_id), address, state.node(assign.address_expression))
    return DebugRecord(KINDS[code], operands, state.node(record.location))
