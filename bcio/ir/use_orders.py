"""The orders of use lists that a file records. They have no meaning, but code generators see them.

Reading bitcode leaves each value with a list of its uses, newest first. An order gives the new
place of each, and is applied once its function is read or, for the module's, before any function.
LLVM ignores an order whose length is not the number of uses by then, so edits need not update them.
"""

from __future__ import annotations

from bcio.ir.values import Value

UseOrders = dict[Value, list[int]]


def mapped_orders(orders: UseOrders | None, copies: dict[Value, Value]) -> UseOrders | None:
    """The same orders, for the copies of their values."""
    if orders is None:
        return None
    return {copies[value]: order for value, order in orders.items() if value in copies}


def local_orders(orders: UseOrders | None) -> UseOrders | None:
    """The orders that go with a body when it moves: all but those of constants."""
    if orders is None:
        return None
    return {value: order for value, order in orders.items() if not value._is_constant()}
