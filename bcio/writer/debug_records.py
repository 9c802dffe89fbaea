"""Source locations and debug records, which follow the instruction that they belong to."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.metadata import MDNode, ValueAsMetadata
from bcio.records.generated import blocks
from bcio.records.generated import function as records
from bcio.writer.body import InstructionWriter
from bcio.writer.enumerator import Enumerator
from bcio.writer.metadata import MetadataWriter

_CODES: Final = {
    "value": records.DEBUG_RECORD_VALUE,
    "label": records.DEBUG_RECORD_LABEL,
    "assign": records.DEBUG_RECORD_ASSIGN,
    "declare": records.DEBUG_RECORD_DECLARE,
    "declare_value": records.DEBUG_RECORD_DECLARE_VALUE,
}


def write_location(w: InstructionWriter, location: DILocation, layouts: MetadataWriter) -> None:
    order, scalars = w.ids.metadata, location._scalars
    scope, inlined_at = location._operands
    if not isinstance(scope, MDNode) or not (inlined_at is None or isinstance(inlined_at, MDNode)):
        raise IRError(f"the scope and `inlinedAt` of {location!r} must be nodes")
    ops = records.encode_debug_loc(
        scalars[0],
        scalars[1],
        order.id_of(scope) + 1,
        0 if inlined_at is None else order.id_of(inlined_at) + 1,
        scalars[2],
        scalars[3],
        scalars[4],
        layouts.version_for(location) if scalars[2] or scalars[3] or scalars[4] else w.out.version,
    )
    w.out.stream.record(records.DEBUG_LOC, ops)


def direct_value_id(ids: Enumerator, record: DebugRecord, next_id: int) -> int:
    """The id of a local value that the record can name with no metadata around it, or else -1."""
    wrapper = record.operands[0]
    if record.kind != "value" or not isinstance(wrapper, ValueAsMetadata):
        return -1
    value_id = -1 if wrapper._value._is_constant() else ids.value_id(wrapper._value)
    return value_id if value_id < next_id else -1


def write_debug_record(w: InstructionWriter, record: DebugRecord) -> None:
    code = _CODES[record.kind]
    if not w.has(code):
        w.out.require(blocks.FUNCTION, code, f"`#dbg_{record.kind}`")
    order, operands = w.ids.metadata, record.operands
    location = order.id_of(record.location)
    if record.kind == "label":
        label = order.id_of(operands[0])
        w.emit(code, records.encode_debug_record_label(location, label))
        return
    variable, expression = order.id_of(operands[1]), order.id_of(operands[2])
    value = direct_value_id(w.ids, record, w.numbering.next_id)
    if value >= 0:
        ops = records.encode_debug_record_value_simple(
            location, variable, expression, value, w.numbering
        )
        w.emit(records.DEBUG_RECORD_VALUE_SIMPLE, ops)
        return
    value = order.id_of(operands[0])
    if record.kind == "assign":
        assignment, address, of_address = [order.id_of(each) for each in operands[3:]]
        ops = records.encode_debug_record_assign(
            location, variable, expression, value, assignment, of_address, address
        )
        w.emit(code, ops)
    else:
        w.emit(code, records.encode_debug_record_value(location, variable, expression, value))
