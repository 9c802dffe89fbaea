"""Blocks of use-list orders."""

from __future__ import annotations

from typing import Final

from bcio.bitstream.cursor import END, Cursor
from bcio.ir.blocks import BasicBlock
from bcio.ir.use_orders import UseOrders
from bcio.ir.values import Value
from bcio.records.generated import tables

# Two places, and the id.
_LEAST_OPERANDS: Final = 3


def read_use_orders(
    cursor: Cursor, values: list[Value], blocks: list[BasicBlock], orders: UseOrders
) -> None:
    """Add to `orders`. One that fits no value is ignored, as LLVM ignores one of a wrong length."""
    cursor.enter()
    while (code := cursor.next_record()) != END:
        ops = cursor.operands
        if len(ops) < _LEAST_OPERANDS:
            continue
        found = ops[-1]
        if code == tables.USELIST_VALUE and found < len(values):
            orders[values[found]] = ops[:-1]
        elif code == tables.USELIST_BB and found < len(blocks):
            orders[blocks[found]] = ops[:-1]
