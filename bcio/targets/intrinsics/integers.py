"""Plain code for the intrinsics on integers. None of it makes poison that the call would not."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import GetElementPtr
from bcio.ir.types import PointerType, StructType, VectorType
from bcio.ir.values import Value
from bcio.targets.emitter import integers_like, number, width_of
from bcio.targets.intrinsics.site import Expansion, Inexpressible, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_EXTREMES: Final = {"smax": "sgt", "smin": "slt", "umax": "ugt", "umin": "ult"}


def _extreme(e: IntrinsicEmitter, site: Site) -> Value:
    return e.pick(_EXTREMES[site.name], site.arguments[0], site.arguments[1])


def _absolute(e: IntrinsicEmitter, site: Site) -> Value:
    value = site.arguments[0]
    return e.select(e.compare("slt", value, 0), e.op("sub", 0, value), value)


def _three_way(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    greater = e.cast("zext", e.compare(site.name[0] + "gt", lhs, rhs), site.result)
    return e.select(e.compare(site.name[0] + "lt", lhs, rhs), -1, greater)


def _funnel_shift(e: IntrinsicEmitter, site: Site) -> Value:
    high, low, amount = site.arguments
    width, is_left = width_of(site.result), site.name == "fshl"
    if width == 1 or (isinstance(amount, ConstantInt) and amount.unsigned % width == 0):
        return high if is_left else low
    if isinstance(amount, ConstantInt):
        left = (amount.unsigned if is_left else -amount.unsigned) % width
        return e.op("or", e.op("shl", high, left), e.op("lshr", low, width - left))
    is_power = width & (width - 1) == 0
    amount = e.op("and", amount, width - 1) if is_power else e.op("urem", amount, width)
    # The other half moves in two steps, since one shift by the whole width would be poison.
    rest = e.op("sub", width - 1, amount)
    if is_left:
        return e.op("or", e.op("shl", high, amount), e.op("lshr", e.op("lshr", low, 1), rest))
    return e.op("or", e.op("shl", e.op("shl", high, 1), rest), e.op("lshr", low, amount))


def _signed_limit(e: IntrinsicEmitter, toward: Value) -> Value:
    """The least number if `toward` is negative, and else the greatest."""
    width = width_of(toward.type)
    return e.op("xor", e.op("ashr", toward, width - 1), (1 << width - 1) - 1)


def _signed_saturating(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    is_sum = site.name == "sadd.sat"
    wrapped = e.op("add" if is_sum else "sub", lhs, rhs)
    differences = e.op("xor", lhs, wrapped), e.op("xor", rhs, wrapped if is_sum else lhs)
    overflows = e.compare("slt", e.op("and", *differences), 0)
    return e.select(overflows, _signed_limit(e, lhs), wrapped)


def _unsigned_sum(e: IntrinsicEmitter, site: Site) -> Value:
    total = e.op("add", site.arguments[0], site.arguments[1])
    return e.select(e.compare("ult", total, site.arguments[0]), -1, total)


def _unsigned_difference(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    return e.select(e.compare("ugt", lhs, rhs), e.op("sub", lhs, rhs), 0)


def _saturating_shift(e: IntrinsicEmitter, site: Site) -> Value:
    value, amount = site.arguments
    is_signed = site.name == "sshl.sat"
    shifted = e.op("shl", value, amount)
    fits = e.compare("eq", e.op("ashr" if is_signed else "lshr", shifted, amount), value)
    return e.select(fits, shifted, _signed_limit(e, value) if is_signed else -1)


def _fixed_point_product(e: IntrinsicEmitter, site: Site) -> Value:
    width, is_signed = width_of(site.result), site.name[0] == "s"
    wide, extension = integers_like(site.result, 2 * width), "sext" if is_signed else "zext"
    lhs, rhs = (e.cast(extension, each, wide) for each in site.arguments[:2])
    scaled = e.op("ashr" if is_signed else "lshr", e.op("mul", lhs, rhs), site.constant(2).unsigned)
    if site.name == "smul.fix.sat":
        scaled = e.pick("sgt", e.pick("slt", scaled, (1 << width - 1) - 1), -(1 << width - 1))
    elif site.name == "umul.fix.sat":
        scaled = e.pick("ult", scaled, (1 << width) - 1)
    return e.cast("trunc", scaled, site.result)


def _reverse_bits(e: IntrinsicEmitter, site: Site) -> Value:
    """Swap the halves, then the quarters and so on, at the next width that is a power of two."""
    width = width_of(site.result)
    padded = 1 << (width - 1).bit_length()
    value, step = e.cast("zext", site.arguments[0], integers_like(site.result, padded)), padded // 2
    while step:
        mask = ((1 << padded) - 1) // ((1 << step) + 1)
        lower = e.op("shl", e.op("and", value, mask), step)
        value, step = e.op("or", lower, e.op("and", e.op("lshr", value, step), mask)), step // 2
    if padded > width:
        value = e.op("lshr", value, padded - width)
    return e.cast("trunc", value, site.result)


def _carryless_product(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    product = number(site.result, 0)
    for bit in range(width_of(site.result)):
        product = e.op("xor", product, e.op("mul", lhs, e.op("and", rhs, 1 << bit)))
    return product


def _overflow_by_lane(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    if not isinstance(lhs.type, VectorType) or lhs.type.is_scalable:
        raise Inexpressible
    pair = StructType.get(e.context, [lhs.type.element, e.context.i1])
    lanes = [
        e.intrinsic(site.name, e.lane(lhs, at), e.lane(rhs, at), result=pair)
        for at in range(lhs.type.count)
    ]
    halves = [
        e.assemble(half, [e.member(lane, index) for lane in lanes])
        for index, half in enumerate(site.result.subtypes)
    ]
    return e.assemble(site.result, halves)


def _mask_pointer(e: IntrinsicEmitter, site: Site) -> Value:
    """Step the pointer by what the mask takes off, so that it keeps its provenance."""
    pointer, mask = site.arguments
    if not isinstance(pointer.type, PointerType):
        raise Inexpressible
    offsets = integers_like(mask.type, e.module.layout.index_bits(pointer.type.address_space))
    address = e.cast("ptrtoint", pointer, offsets)
    step = e.op("sub", e.op("and", address, e.resize(mask, offsets, "zext")), address)
    start = e.point_to(pointer, e.context.i8)
    return e.cast(
        "bitcast", e.put(GetElementPtr(start.type, e.context.i8, (start, step))), site.result
    )


EXPANSIONS: Final[dict[str, Expansion]] = {
    **dict.fromkeys(_EXTREMES, _extreme),
    **dict.fromkeys(["scmp", "ucmp"], _three_way),
    **dict.fromkeys(["fshl", "fshr"], _funnel_shift),
    **dict.fromkeys(["sadd.sat", "ssub.sat"], _signed_saturating),
    **dict.fromkeys(["sshl.sat", "ushl.sat"], _saturating_shift),
    **dict.fromkeys(["smul.fix", "umul.fix", "smul.fix.sat", "umul.fix.sat"], _fixed_point_product),
    **{
        f"{sign}{operation}.with.overflow": _overflow_by_lane
        for sign in "su"
        for operation in ("add", "sub", "mul")
    },
    "abs": _absolute,
    "uadd.sat": _unsigned_sum,
    "usub.sat": _unsigned_difference,
    "bitreverse": _reverse_bits,
    "clmul": _carryless_product,
    "ptrmask": _mask_pointer,
}
