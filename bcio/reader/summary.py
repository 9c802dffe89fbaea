"""The summary block, and the table of modules that a combined index has beside it."""

# build: interpret

from __future__ import annotations

from bcio.bitstream.cursor import END, Cursor
from bcio.ir.globals import GlobalValue
from bcio.ir.summary import Summary, SummaryRecord
from bcio.reader.state import ModuleState
from bcio.records.generated import summary as records
from bcio.records.operand_queue import OperandQueue

# A type id has its name, then six numbers on its type test, then how each slot is devirtualised.
_FIRST_RESOLUTION = 8


def read_summary(state: ModuleState, cursor: Cursor) -> None:
    values = [value for value in state.values if isinstance(value, GlobalValue)]
    summary = Summary(cursor.block_id, [], values)
    cursor.enter()
    while (code := cursor.next_record()) != END:
        ops = cursor.operands
        names = {at: state.string(*OperandQueue(ops, at).take_many(2)) for at in _names(code, ops)}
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


def _names(code: int, ops: list[int]) -> list[int]:
    """Where the record has ranges of the string table."""
    if code in (records.CFI_FUNCTION_DEFS, records.CFI_FUNCTION_DECLS):
        return list(range(0, len(ops), 2))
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
