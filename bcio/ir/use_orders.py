"""The orders of use lists that a file records. They have no meaning, but code generators see them.

Reading bitcode leaves each value with a list of its uses, newest first. An order gives the new
place of each, and is applied once its function is read or, for the module's, before any function.
LLVM ignores an order whose length is not the number of uses by then, so edits need not update them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from bcio.ir.constants import Constant
from bcio.ir.values import Value

if TYPE_CHECKING:
    from bcio.ir.module import Module

UseOrders = dict[Value, list[int]]


def module_orders(module: Module) -> UseOrders:
    """The module's own orders. From here on it counts as one that keeps the order of its uses."""
    if module._use_orders is None:
        module._use_orders = {}
    return module._use_orders


def operand_filler(module: Module) -> Constant:
    """LLVM gives a function all three operands or none, and the unset ones are uses of this."""
    return Constant.null(module.pointer_to(module.context.i1))


def copy_orders(original: Module, twin: Module, copies: dict[Value, Value]) -> None:
    """For a finished copy: a function may hold the order of a constant that is copied after it."""
    copies[operand_filler(original)] = operand_filler(twin)
    twin._use_orders = mapped_orders(original._use_orders, copies)
    for old, new in zip(original._functions, twin._functions, strict=True):
        new._use_orders = mapped_orders(old._use_orders, copies)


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
