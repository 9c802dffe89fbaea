"""Plain code for the intrinsics that reduce or rearrange vectors of a fixed length."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING, Final

from bcio.ir.build_shapes import integers_like
from bcio.ir.constants import Constant, ConstantAggregate
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import Type, VectorType
from bcio.ir.values import Value
from bcio.targets.intrinsics import signatures
from bcio.targets.intrinsics.site import Expansion, Inexpressible, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_BY_INSTRUCTION: Final = ("add", "mul", "and", "or", "xor", "fadd", "fmul")
_BY_INTRINSIC: Final = {
    **{name: name for name in ("smax", "smin", "umax", "umin")},
    "fmax": "maxnum",
    "fmin": "minnum",
    "fmaximum": "maximum",
    "fminimum": "minimum",
}


def _length(type: Type) -> int:
    if not isinstance(type, VectorType) or type.is_scalable:
        raise Inexpressible
    return type.count


def _wrapped(type: Type, number: int) -> Constant:
    return type(number % (1 << scalar_width(type)))


def _counting(type: Type) -> Value:
    return ConstantAggregate.get(type, [_wrapped(type.scalar, at) for at in range(_length(type))])


def _reduce(e: IntrinsicEmitter, site: Site) -> Value:
    """From the start value, if there is one, through the lanes in order, which is always right."""
    *start, vector = site.arguments
    operation = site.name.rpartition(".")[2]

    def combine(lhs: Value, rhs: Value) -> Value:
        if operation in _BY_INTRINSIC:
            return e.intrinsic(_BY_INTRINSIC[operation], lhs, rhs)
        return e.binary(operation, lhs, rhs, flags=site.flags)

    return reduce(
        combine, [*start, *[e.extractelement(vector, at) for at in range(_length(vector.type))]]
    )


def _reduce_partly(e: IntrinsicEmitter, site: Site) -> Value:
    total, vector = site.arguments
    assert isinstance(total.type, VectorType) and isinstance(vector.type, VectorType)
    type = total.type
    for start in range(0, vector.type.count, type.count):
        total = e.binary(site.name.rpartition(".")[2], total, _part(e, vector, start, type))
    return total


def _part(e: IntrinsicEmitter, vector: Value, start: int, type: VectorType) -> Value:
    if not type.is_scalable:
        return e.shufflevector(vector, None, range(start, start + type.count))
    arguments = [vector, e.context.i64(start)]
    site = Site("vector.extract", "", type, arguments, e.context.empty_attribute_list)
    signatures.adapt(e, site)
    part = e.emit(site)
    assert part is not None
    return part


def _reverse(e: IntrinsicEmitter, site: Site) -> Value:
    return e.shufflevector(site.arguments[0], None, range(_length(site.result))[::-1])


def _splice(e: IntrinsicEmitter, site: Site) -> Value:
    count = _length(site.result)
    start = site.constant(2).signed % count
    return e.shufflevector(site.arguments[0], site.arguments[1], range(start, start + count))


def _interleave(e: IntrinsicEmitter, site: Site) -> Value:
    parts = site.arguments
    count = _length(parts[0].type)
    if len(parts) == 2:
        return e.shufflevector(
            parts[0], parts[1], [at // 2 + at % 2 * count for at in range(2 * count)]
        )
    return e.aggregate(
        site.result, [e.extractelement(part, at) for at in range(count) for part in parts]
    )


def _deinterleave(e: IntrinsicEmitter, site: Site) -> Value:
    vector, ways = site.arguments[0], len(site.result.subtypes)
    count = _length(vector.type)
    return e.aggregate(
        site.result, [e.shufflevector(vector, None, range(way, count, ways)) for way in range(ways)]
    )


def _extract(e: IntrinsicEmitter, site: Site) -> Value:
    vector, start = site.arguments[0], site.constant(1).unsigned
    if start + _length(site.result) > _length(vector.type):
        raise Inexpressible
    return e.shufflevector(vector, None, range(start, start + _length(site.result)))


def _insert(e: IntrinsicEmitter, site: Site) -> Value:
    vector, part = site.arguments[:2]
    count, size, start = _length(vector.type), _length(part.type), site.constant(2).unsigned
    widened = e.shufflevector(part, None, [at % size for at in range(count)])
    lanes = [count + at - start if start <= at < start + size else at for at in range(count)]
    return e.shufflevector(vector, widened, lanes)


def _active_lanes(e: IntrinsicEmitter, site: Site) -> Value:
    """Lane `i` is active if `base + i < end` with no wrapping, that is if `i < end - base`."""
    base, end = site.arguments
    count = _length(site.result)
    lanes = integers_like(site.result, max(32, scalar_width(base.type)))
    left = e.int_cast(e.intrinsic("usub.sat", end, base), lanes.scalar)
    return e.compare(
        "ult", _counting(lanes), e.shufflevector(e.aggregate(lanes, [left]), None, [0] * count)
    )


def _trailing_zero_lanes(e: IntrinsicEmitter, site: Site) -> Value:
    vector = site.arguments[0]
    result: Value = _wrapped(site.result, _length(vector.type))
    for at in reversed(range(_length(vector.type))):
        result = e.select(
            e.compare("ne", e.extractelement(vector, at), 0), _wrapped(site.result, at), result
        )
    return result


def _last_active_lane(e: IntrinsicEmitter, site: Site) -> Value:
    vector, mask, result = site.arguments
    for at in range(_length(vector.type)):
        result = e.select(e.extractelement(mask, at), e.extractelement(vector, at), result)
    return result


def _with_experimental_names(expansions: dict[str, Expansion]) -> dict[str, Expansion]:
    return {
        prefix + name: expand
        for name, expand in expansions.items()
        for prefix in ("", "experimental.")
    }


EXPANSIONS: Final = _with_experimental_names(
    {
        **{f"vector.reduce.{name}": _reduce for name in (*_BY_INSTRUCTION, *_BY_INTRINSIC)},
        **{f"vector.partial.reduce.{name}": _reduce_partly for name in ("add", "fadd")},
        **{f"vector.interleave{ways}": _interleave for ways in range(2, 9)},
        **{f"vector.deinterleave{ways}": _deinterleave for ways in range(2, 9)},
        "vector.reverse": _reverse,
        "vector.splice": _splice,
        "vector.extract": _extract,
        "vector.insert": _insert,
        "vector.extract.last.active": _last_active_lane,
        "stepvector": lambda e, site: _counting(site.result),
        "get.active.lane.mask": _active_lanes,
        "cttz.elts": _trailing_zero_lanes,
    }
)
