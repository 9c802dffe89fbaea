"""From the orders of a text to those of bitcode, which the IR holds, and back."""

from __future__ import annotations

from bcio.ir.constants import Constant
from bcio.ir.module import Module
from bcio.ir.use_orders import UseOrders, module_orders
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.text.use_orders.replay import BitcodeReplay, Place, Replay, TextReplay


def adopt_directives(module: Module, directives: dict[Place, UseOrders]) -> None:
    """Give the module the orders under which its bitcode has the use lists that the text has."""
    wanted = TextReplay(module).apply(directives)
    orders: dict[Place, UseOrders] = {None: module_orders(module)}
    bitcode = BitcodeReplay(module)
    bitcode.apply({})
    for value, last_used in bitcode.last_used.items():
        order = bitcode.order_for(value, wanted)
        if order is not None:
            orders.setdefault(value._function() or last_used, {})[value] = order
    for place, found in orders.items():
        (place or module)._use_orders = found


def directives_for(module: Module) -> dict[Place, UseOrders]:
    """The orders under which the module's text has the use lists that its bitcode has."""
    orders: dict[Place, UseOrders | None] = {each: each._use_orders for each in module._functions}
    orders[None] = module._use_orders
    # A module that never was bitcode, and has no orders, has the use lists of its plain text.
    if module._use_orders is None and not module._origin.bitcode:
        return {}
    wanted = BitcodeReplay(module).apply(orders)
    text = TextReplay(module)
    is_last = spans.USE_ORDERS_AFTER_FUNCTIONS.has(module.release)
    listed = {} if is_last else _older_listing(text)
    directives: dict[Place, UseOrders] = {}
    for place in text.steps():
        if not is_last:
            values = listed[place]
        elif place is None:
            values = [each for each in text.made if isinstance(each, Constant)]
        else:
            values = [*place.arguments]
            values += [each for block in place._blocks for each in (block, *block.instructions)]
        for value in values:
            order = text.order_for(value, wanted)
            if order is not None:
                directives.setdefault(place, {})[value] = order
    return directives


def _older_listing(text: Replay) -> dict[Place, list[Value]]:
    """The values of each place, where a constant is listed with the last function to reach it."""
    module = text.module
    roots: dict[Place, list[Value]] = {}
    for function in reversed(module._functions):
        roots[function] = values = [*function._blocks, *function.arguments]
        for instruction in function.instructions:
            values += [each for each in text.operands_of(instruction) if each._is_constant()]
            values.append(instruction)
    roots[None] = list[Value](module.global_values)
    seen: set[Value] = set()
    listed: dict[Place, list[Value]] = {}
    for place, values in roots.items():
        found: list[Value] = []
        pending = values[::-1]
        while pending:
            value = pending.pop()
            if value not in seen:
                seen.add(value)
                found.append(value)
                if isinstance(value, Constant):
                    parts = text.operands_of(value)[::-1]
                    pending += [each for each in parts if each._is_constant()]
        listed[place] = found[::-1]
    return listed
