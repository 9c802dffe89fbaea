"""Plain code for the intrinsics on integers. None of it makes poison that the call would not."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.build_shapes import integers_like
from bcio.ir.constants import ConstantInt
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import PointerType, StructType, Type, VectorType
from bcio.ir.values import Value
from bcio.targets.intrinsics.site import Expansion, Inexpressible, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_EXTREMES: Final = {"smax": "sgt", "smin": "slt", "umax": "ugt", "umin": "ult"}


def _extreme(e: IntrinsicEmitter, site: Site) -> Value:
    return e.pick(_EXTREMES[site.name], site.arguments[0], site.arguments[1])


def _absolute(e: IntrinsicEmitter, site: Site) -> Value:
    value = site.arguments[0]
    return e.select(e.compare("slt", value, 0), e.sub(0, value), value)


def _three_way(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    greater = e.int_cast(e.compare(site.name[0] + "gt", lhs, rhs), site.result)
    return e.select(e.compare(site.name[0] + "lt", lhs, rhs), -1, greater)


def _funnel_shift(e: IntrinsicEmitter, site: Site) -> Value:
    high, low, amount = site.arguments
    width, is_left = scalar_width(site.result), site.name == "fshl"
    if width == 1 or (isinstance(amount, ConstantInt) and amount.unsigned % width == 0):
        return high if is_left else low
    if isinstance(amount, ConstantInt):
        left = (amount.unsigned if is_left else -amount.unsigned) % width
        return e.or_(e.shl(high, left), e.lshr(low, width - left))
    is_power = width & (width - 1) == 0
    amount = e.and_(amount, width - 1) if is_power else e.urem(amount, width)
    # The other half moves in two steps, since one shift by the whole width would be poison.
    rest = e.sub(width - 1, amount)
    if is_left:
        return e.or_(e.shl(high, amount), e.lshr(e.lshr(low, 1), rest))
    return e.or_(e.shl(e.shl(high, 1), rest), e.lshr(low, amount))


def _signed_limit(e: IntrinsicEmitter, toward: Value) -> Value:
    """The least number if `toward` is negative, and else the greatest."""
    width = scalar_width(toward.type)
    return e.xor(e.ashr(toward, width - 1), (1 << width - 1) - 1)


def _signed_saturating(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    is_sum = site.name == "sadd.sat"
    wrapped = e.binary("add" if is_sum else "sub", lhs, rhs)
    differences = e.xor(lhs, wrapped), e.xor(rhs, wrapped if is_sum else lhs)
    overflows = e.compare("slt", e.and_(*differences), 0)
    return e.select(overflows, _signed_limit(e, lhs), wrapped)


def _unsigned_sum(e: IntrinsicEmitter, site: Site) -> Value:
    total = e.add(site.arguments[0], site.arguments[1])
    return e.select(e.compare("ult", total, site.arguments[0]), -1, total)


def _unsigned_difference(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    return e.select(e.compare("ugt", lhs, rhs), e.sub(lhs, rhs), 0)


def _saturating_shift(e: IntrinsicEmitter, site: Site) -> Value:
    value, amount = site.arguments
    is_signed = site.name == "sshl.sat"
    shifted = e.shl(value, amount)
    fits = e.compare("eq", e.binary("ashr" if is_signed else "lshr", shifted, amount), value)
    return e.select(fits, shifted, _signed_limit(e, value) if is_signed else -1)


def _fixed_point_product(e: IntrinsicEmitter, site: Site) -> Value:
    width, is_signed = scalar_width(site.result), site.name[0] == "s"
    wide = integers_like(site.result, 2 * width)
    lhs, rhs = (e.int_cast(each, wide, signed=is_signed) for each in site.arguments[:2])
    scaled: Value = e.binary(
        "ashr" if is_signed else "lshr", e.mul(lhs, rhs), site.constant(2).unsigned
    )
    if site.name == "smul.fix.sat":
        scaled = e.pick("sgt", e.pick("slt", scaled, (1 << width - 1) - 1), -(1 << width - 1))
    elif site.name == "umul.fix.sat":
        scaled = e.pick("ult", scaled, (1 << width) - 1)
    return e.int_cast(scaled, site.result)


def _reverse_bits(e: IntrinsicEmitter, site: Site) -> Value:
    """Swap the halves, then the quarters and so on, at the next width that is a power of two."""
    width = scalar_width(site.result)
    padded = 1 << (width - 1).bit_length()
    value, step = e.int_cast(site.arguments[0], integers_like(site.result, padded)), padded // 2
    while step:
        mask = ((1 << padded) - 1) // ((1 << step) + 1)
        lower = e.shl(e.and_(value, mask), step)
        value, step = e.or_(lower, e.and_(e.lshr(value, step), mask)), step // 2
    if padded > width:
        value = e.lshr(value, padded - width)
    return e.int_cast(value, site.result)


def _carryless_product(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    product: Value = site.result(0)
    for bit in range(scalar_width(site.result)):
        product = e.xor(product, e.mul(lhs, e.and_(rhs, 1 << bit)))
    return product


def _overflow_by_lane(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs = site.arguments
    if not isinstance(lhs.type, VectorType) or lhs.type.is_scalable:
        raise Inexpressible
    pair = StructType.get(e.context, [lhs.type.element, e.context.i1])
    lanes = [
        e.intrinsic(site.name, e.extractelement(lhs, at), e.extractelement(rhs, at), result=pair)
        for at in range(lhs.type.count)
    ]
    halves = [
        e.aggregate(half, [e.extractvalue(lane, index) for lane in lanes])
        for index, half in enumerate(site.result.subtypes)
    ]
    return e.aggregate(site.result, halves)


def _overflowing_product(e: IntrinsicEmitter, site: Site) -> Value:
    type = site.arguments[0].type
    if isinstance(type, VectorType):
        return _overflow_by_lane(e, site)
    wide = integers_like(type, 2 * scalar_width(type))
    exact = e.mul(e.sext(site.arguments[0], wide), e.sext(site.arguments[1], wide))
    product = e.trunc(exact, type)
    return e.aggregate(site.result, [product, e.icmp("ne", e.sext(product, wide), exact)])


def _mask_pointer(e: IntrinsicEmitter, site: Site) -> Value:
    """Step the pointer by what the mask takes off, so that it keeps its provenance."""
    pointer, mask = site.arguments
    if not isinstance(pointer.type, PointerType):
        raise Inexpressible
    offsets = integers_like(mask.type, e.module.layout.index_bits(pointer.type.address_space))
    address = e.cast("ptrtoint", pointer, offsets)
    step = e.sub(e.and_(address, e.int_cast(mask, offsets)), address)
    start = e.point_to(pointer, e.context.i8)
    return e.reinterpret(e.getelementptr(start, [step], source_type=e.context.i8), site.result)


def _masked_division(e: IntrinsicEmitter, site: Site) -> Value:
    """A lane that is off must not trap, so it divides by 1."""
    lhs, rhs, mask = site.arguments
    return e.binary(site.name.removeprefix("masked."), lhs, e.select(mask, rhs, 1))


def _move_bits(e: IntrinsicEmitter, site: Site) -> Value:
    """`pext` gathers the bits under a mask at the low end, and `pdep` does the reverse."""
    value, mask = site.arguments
    width = scalar_width(site.result)
    if _has_bit_instructions(e, site.result):
        return e.intrinsic(f"x86.bmi.{site.name}.{width}", value, mask)
    result: Value = site.result(0)
    taken: Value = site.result(0)
    for bit in range(width):
        is_set = e.and_(e.lshr(mask, bit), 1)
        source, place = (bit, taken) if site.name == "pext" else (taken, bit)
        result = e.or_(result, e.shl(e.and_(e.lshr(value, source), is_set), place))
        taken = e.add(taken, is_set)
    return result


def _has_bit_instructions(e: IntrinsicEmitter, type: Type) -> bool:
    features = e.function.attributes.function.string("target-features") or ""
    if "+bmi2" not in features.split(","):
        return False
    is_long = e.module.triple.startswith("x86_64")
    return type is e.context.i32 or (type is e.context.i64 and is_long)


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
    **{f"masked.{name}": _masked_division for name in ("sdiv", "udiv", "srem", "urem")},
    **dict.fromkeys(["pdep", "pext"], _move_bits),
    "smul.with.overflow": _overflowing_product,
    "abs": _absolute,
    "uadd.sat": _unsigned_sum,
    "usub.sat": _unsigned_difference,
    "bitreverse": _reverse_bits,
    "clmul": _carryless_product,
    "ptrmask": _mask_pointer,
}
