"""The operations on integers that libNVVM takes only for some widths, as plain code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Final

from bcio.ir.build_shapes import integers_like
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.ir.layout import align_up
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import IntegerType, VectorType
from bcio.ir.values import Value
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics.lowering import IntrinsicEmitter
from bcio.targets.sites import calls_of, lane_by_lane

_WORD: Final = 64
#: libNVVM takes all of these intrinsics on scalars of these widths.
_WIDTHS: Final = (16, 32, 64)
_DIVISIONS: Final = ("udiv", "sdiv", "urem", "srem")
_OVERFLOWS: Final = [f"{s}{name}.with.overflow" for s in "su" for name in ("add", "sub", "mul")]


def lower_integers(conversion: Conversion) -> None:
    for name, call in calls_of(conversion, {*_ON_BITS, *_OVERFLOWS}):
        type = call.arguments[0].type
        if isinstance(type, VectorType) or scalar_width(type) not in _WIDTHS:
            e = IntrinsicEmitter(conversion, call)
            if name in _ON_BITS:
                call.replace_with(lane_by_lane(e, call, partial(_on_bits, e, name)))
            else:
                call.replace_with(_with_overflow(e, name[0] == "s", name[1:4], call))
    for instruction in conversion.instructions():
        if instruction.opcode in _DIVISIONS and _WORD < scalar_width(instruction.type) < 2 * _WORD:
            _widen_division(instruction)


def _widen_division(division: Instruction) -> None:
    """libNVVM crashes on one that is between 64 and 128 bits wide."""
    e, wide = Builder(division), integers_like(division.type, 2 * _WORD)
    lhs, rhs = [e.int_cast(v, wide, signed=division.opcode[0] == "s") for v in division.operands]
    division.replace_with(e.int_cast(e.binary(division.opcode, lhs, rhs), division.type))


def _on_bits(e: IntrinsicEmitter, name: str, arguments: Sequence[Value]) -> Value:
    value = arguments[0]
    if scalar_width(value.type) in _WIDTHS:
        return e.intrinsic(name, *arguments)
    return e.int_cast(_ON_BITS[name](e, name, value), value.type)


def _words(e: IntrinsicEmitter, value: Value) -> list[Value]:
    """The lowest first."""
    starts = range(0, scalar_width(value.type), _WORD)
    return [e.int_cast(e.lshr(value, at) if at else value, e.context.i64) for at in starts]


def _count_ones(e: IntrinsicEmitter, name: str, value: Value) -> Value:
    return reduce(e.add, [e.intrinsic(name, word) for word in _words(e, value)])


def _count_zeros(e: IntrinsicEmitter, name: str, value: Value) -> Value:
    words, width = _words(e, value), scalar_width(value.type)
    # The words come from the far end, so that one with a bit set starts the count anew.
    count: Value = e.context.i64(0)
    for word in words if name == "ctlz" else reversed(words):
        own = e.intrinsic(name, word, e.context.i1(0))
        count = e.select(e.icmp("eq", word, 0), e.add(count, _WORD), own)
    return e.sub(count, -width % _WORD) if name == "ctlz" else e.pick("ult", count, width)


def _reverse(e: IntrinsicEmitter, name: str, value: Value) -> Value:
    width = scalar_width(value.type)
    wide = IntegerType.get(e.context, align_up(width, _WORD))
    words = [e.int_cast(e.intrinsic(name, word), wide) for word in _words(e, value)]
    whole = reduce(lambda high, low: e.or_(e.shl(high, _WORD), low), words)
    return e.lshr(whole, wide.width - width)


_ON_BITS: Final[dict[str, Callable[[IntrinsicEmitter, str, Value], Value]]] = {
    "ctpop": _count_ones,
    **dict.fromkeys(["ctlz", "cttz"], _count_zeros),
    **dict.fromkeys(["bswap", "bitreverse"], _reverse),
}


def _with_overflow(e: IntrinsicEmitter, is_signed: bool, operation: str, call: Call) -> Value:
    lhs, rhs = call.arguments
    result = e.binary(operation, lhs, rhs)
    if operation == "mul":
        overflows = _product_overflows(e, is_signed, lhs, rhs)
    else:
        # A sum is less than its first term just if the second is negative, unless it wrapped.
        relation = ("s" if is_signed else "u") + ("lt" if operation == "add" else "gt")
        overflows = e.compare(relation, result, lhs)
        if is_signed:
            overflows = e.xor(overflows, e.icmp("slt", rhs, 0))
    return e.aggregate(call.type, [result, overflows])


def _product_overflows(e: IntrinsicEmitter, is_signed: bool, lhs: Value, rhs: Value) -> Value:
    """Whether one magnitude is above the limit divided by the other. No wider type is needed."""
    limit: Value = lhs.type(-1)
    if is_signed:
        highest = (1 << scalar_width(lhs.type) - 1) - 1
        is_negative = e.icmp("slt", e.xor(lhs, rhs), 0)
        limit = e.add(e.int_cast(is_negative, lhs.type), highest)
        lhs, rhs = [e.select(e.icmp("slt", each, 0), e.sub(0, each), each) for each in (lhs, rhs)]
    most = e.udiv(limit, e.pick("ugt", lhs, 1))
    return e.and_(e.icmp("ne", lhs, 0), e.icmp("ugt", rhs, most))
