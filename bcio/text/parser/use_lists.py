"""`uselistorder` and `uselistorder_bb`."""

# build: interpret

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.text.parser.constants import parse_block_of, parse_global, parse_typed_constant
from bcio.text.parser.scope import Scope
from bcio.text.parser.state import U32, Parser


def parse_local_use_order(scope: Scope) -> None:
    p = scope.p
    p.statement = p.at
    p.local_use_orders.add(p.at)
    p.expect("uselistorder")
    value = scope.typed_value()
    scope.finish()
    order = _permutation(p)
    # Other functions may use a constant too, and its block's address, so those cannot be counted.
    if not value._is_constant() and not (isinstance(value, BasicBlock) and value._address):
        _check_count(value, order)
    _note(p, scope.function, value, order)


def parse_global_use_order(p: Parser) -> None:
    """For use once all bodies are read."""
    if p.take() == "uselistorder":
        value = parse_typed_constant(p)
        order = _permutation(p)
        if isinstance(value, GlobalValue):
            _check_count(value, order)
        _note(p, None, value, order)
        return
    p.require(spans.USE_LIST_ORDER_BB, "`uselistorder_bb`", p.at - 1)
    function = parse_global(p)
    if not isinstance(function, Function) or function.is_declaration:
        raise p.error("`uselistorder_bb` needs a function with a body", p.at - 1)
    p.expect(",")
    block = parse_block_of(p, function)
    order = _permutation(p)
    _check_count(block, order)
    _note(p, function, block, order)


def finish_use_orders(p: Parser) -> None:
    """For use once the module is complete."""
    if p.use_orders:
        from bcio.text.use_orders.translation import adopt_directives

        adopt_directives(p.module, p.use_orders)


def _note(p: Parser, function: Function | None, value: Value, order: list[int]) -> None:
    orders = p.use_orders.setdefault(function, {})
    earlier = orders.get(value)
    # A second directive starts from the result of the first.
    is_second = earlier is not None and len(earlier) == len(order)
    orders[value] = [order[place] for place in orders[value]] if is_second else order


def _permutation(p: Parser) -> list[int]:
    p.expect(",")
    start = p.at
    p.expect("{")
    order = [p.integer(0, U32)]
    while p.has_more("}"):
        order.append(p.integer(0, U32))
    identity = list(range(len(order)))
    if sorted(order) != identity or order == identity:
        raise p.error("these must be the numbers from 0 up, once each and in another order", start)
    return order


def _check_count(value: Value, order: list[int]) -> None:
    count = value.use_count + int(isinstance(value, BasicBlock) and value._address is not None)
    if count != len(order):
        raise IRError(f"the value has {count} uses, not {len(order)}")
