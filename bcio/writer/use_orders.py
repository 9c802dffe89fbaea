"""Blocks of use-list orders."""

from __future__ import annotations

from bcio.ir.use_orders import UseOrders
from bcio.records.generated import blocks, tables
from bcio.writer.abbreviations import enter
from bcio.writer.output import Output


def write_use_orders(out: Output, orders: UseOrders | None) -> None:
    """Those of the module, or of the open function. A value that an edit has removed has no id."""
    if not orders:
        return
    ids, stream = out.ids, out.stream
    is_open = False
    for value, order in orders.items():
        code, found = tables.USELIST_VALUE, int(ids.find_value(value))
        if found < 0:
            code, found = tables.USELIST_BB, int(ids.find_block(value))
        if found >= 0:
            if not is_open:
                enter(out, blocks.USELIST)
                is_open = True
            stream.record(code, [*order, found])
    if is_open:
        stream.leave()
