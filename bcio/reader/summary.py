"""The summary block, and the table of modules that a combined index has beside it."""

# build: interpret

from __future__ import annotations

from bcio.bitstream.cursor import END, Cursor
from bcio.ir.globals import GlobalValue
from bcio.ir.summary import Summary, SummaryRecord
from bcio.reader.state import ModuleState
from bcio.records.generated import summary as records
from bcio.records.generated.summary_fields import VERSIONS
from bcio.records.operand_queue import OperandQueue

# A type id has its name, then six numbers on its type test, then how each slot is devirtualised.
_FIRST_RESOLUTION = 8
# The first version of the summary with a GUID before the name of each CFI function.
_GUID_BEFORE_CFI_NAME = 14


def read_summary(state: ModuleState, cursor: Cursor) -> None:
    values = [value for value in state.values if isinstance(value, GlobalValue)]
    summary = Summary(cursor.block_id, [], values, guids=state.guids)
    version = 0
    cursor.enter()
    while (code := cursor.next_record()) != END:
        ops = cursor.operands
        version = records.decode_version(ops) if code == records.VERSION else version
        if version > max(VERSIONS):
            state.note_unknown(f"version {version} of the summary")
            return
        places = _names(code, ops, version)
        names = {at: state.string(*OperandQueue(ops, at).take_many(2)) for at in places}
        summary.records.append(SummaryRecord(code, ops, names))
    state.module._summary = summary


def read_module_table(state: ModuleState, cursor: Cursor) -> None:
    if state.module._summary is not None:
        state.module._summary.modules = _plain_records(cursor)


def read_guid_table(state: ModuleState, cursor: Cursor) -> None:
    summary = state.module._summary
    if summary is not None and summary.modules is not None:
        summary.symbols += _plain_records(cursor)


def _plain_records(cursor: Cursor) -> list[SummaryRecord]:
    found = []
    cursor.enter()
    while (code := cursor.next_record()) != END:
        found.append(SummaryRecord(code, cursor.operands))
    return found


def _names(code: int, ops: list[int], version: int) -> list[int]:
    """Where the record has ranges of the string table."""
    if code in (records.CFI_FUNCTION_DEFS, records.CFI_FUNCTION_DECLS):
        has_guids = version >= _GUID_BEFORE_CFI_NAME
        return list(range(1, len(ops), 3) if has_guids else range(0, len(ops), 2))
    if code not in (records.TYPE_ID, records.TYPE_ID_METADATA):
        return []
    places = [0]
    queue = OperandQueue(ops, _FIRST_RESOLUTION if code == records.TYPE_ID else len(ops))
    while queue:
        places.append(queue.at + 2)
        queue.take_many(4)
        for _ in range(queue.take()):
            queue.take_counted()
            queue.take_many(4)
    return places
