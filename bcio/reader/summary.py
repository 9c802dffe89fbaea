"""The summary block."""

from __future__ import annotations

from typing import Final

from bcio.bitstream.cursor import END, Cursor
from bcio.ir.globals import GlobalValue
from bcio.ir.summary import Summary, SummaryRecord
from bcio.reader.state import ModuleState
from bcio.records import summary as records

_ALL_NAMES: Final = (records.CFI_FUNCTION_DEFS, records.CFI_FUNCTION_DECLS)
_ONE_NAME: Final = (records.TYPE_ID, records.TYPE_ID_METADATA)


def read_summary(state: ModuleState, cursor: Cursor) -> None:
    values = [value for value in state.values if isinstance(value, GlobalValue)]
    summary = Summary(cursor.block_id, [], values)
    cursor.enter()
    while (code := cursor.next_record()) != END:
        ops = cursor.operands
        end = len(ops) // 2 * 2 if code in _ALL_NAMES else 0
        if code in _ONE_NAME and len(ops) >= 2:
            end = 2
        names = [state.string(ops[at], ops[at + 1]) for at in range(0, end, 2)]
        summary.records.append(SummaryRecord(code, ops[end:], names))
    state.module._summary = summary
