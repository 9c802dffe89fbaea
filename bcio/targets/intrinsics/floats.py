"""Plain code, or calls to the C library, for the intrinsics on floating-point numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from bcio.ir.attribute_values import FLOAT_CLASSES
from bcio.ir.build_shapes import integers_like, shaped_like, splat
from bcio.ir.constants import ConstantFloat
from bcio.ir.instructions import Instruction
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import FloatType, Type, VectorType
from bcio.ir.values import Value
from bcio.targets.declarations import call_external
from bcio.targets.denormals import flushes_alike
from bcio.targets.intrinsics.site import Expansion, Inexpressible, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter


class _Format(NamedTuple):
    exponent_bits: int
    #: All the bits below the exponent. Those of x86_fp80 include the leading 1.
    fraction_bits: int
    leading_one: int = 0

    @property
    def bias(self) -> int:
        return (1 << self.exponent_bits - 1) - 1

    @property
    def sign(self) -> int:
        return 1 << self.exponent_bits + self.fraction_bits

    @property
    def infinity(self) -> int:
        return self.power(self.bias + 1)

    @property
    def quiet_nan(self) -> int:
        return self.infinity | (self.leading_one or 1 << self.fraction_bits) >> 1

    def power(self, exponent: int) -> int:
        """The bits of 2 to that power."""
        return exponent + self.bias << self.fraction_bits | self.leading_one


_FORMATS: Final = {
    "half": _Format(5, 10),
    "bfloat": _Format(8, 7),
    "float": _Format(8, 23),
    "double": _Format(11, 52),
    "x86_fp80": _Format(15, 64, 1 << 63),
    "fp128": _Format(15, 112),
}
_LIBRARY_FUNCTIONS: Final = ["tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"]
_LIBRARY_SUFFIXES: Final = {"float": "f", "double": "", "x86_fp80": "l", "ppc_fp128": "l"}
#: Machines whose code cannot count on a C library.
_FREESTANDING: Final = ("nvptx", "amdgcn", "r600", "spir", "dxil", "air", "bpf")


def _format_of(type: Type) -> _Format:
    if type.scalar.kind not in _FORMATS:
        raise Inexpressible
    return _FORMATS[type.scalar.kind]


def _from_bits(type: Type, bits: int) -> Value:
    assert isinstance(type.scalar, FloatType)
    return splat(type, ConstantFloat.from_bits(type.scalar, bits))


def _bits(e: IntrinsicEmitter, value: Value) -> Value:
    return e.reinterpret(value, integers_like(value.type))


def _extreme(e: IntrinsicEmitter, site: Site) -> Value:
    """These put -0 below +0. A NaN wins in `minimum`, and loses in `minimumnum`."""
    lhs, rhs = site.arguments
    is_least, format = site.name.startswith("min"), _format_of(site.result)
    if site.name.endswith("num"):
        lhs = e.select(e.compare("uno", lhs, lhs), rhs, lhs)
        rhs = e.select(e.compare("uno", rhs, rhs), lhs, rhs)
    ordered = e.pick("olt" if is_least else "ogt", lhs, rhs)
    # Equal numbers differ at most in the sign of a zero.
    merged = e.binary("or" if is_least else "and", _bits(e, lhs), _bits(e, rhs))
    result = e.select(e.compare("oeq", lhs, rhs), e.reinterpret(merged, site.result), ordered)
    return e.select(e.compare("uno", lhs, rhs), _from_bits(site.result, format.quiet_nan), result)


def _canonical(e: IntrinsicEmitter, site: Site) -> Value:
    """A NaN becomes quiet. A denormal equals zero just where the machine flushes it."""
    value, format = site.arguments[0], _format_of(site.result)
    if format.leading_one or not flushes_alike(e.function):
        raise Inexpressible
    bits = _bits(e, value)
    number = e.select(e.compare("oeq", value, 0.0), e.and_(bits, format.sign), bits)
    result = e.select(e.compare("uno", value, value), e.or_(bits, format.quiet_nan), number)
    return e.reinterpret(result, site.result)


def _is_of_class(e: IntrinsicEmitter, site: Site) -> Value:
    """Read as integers, the numbers of each class and sign are one run."""
    value, mask = site.arguments[0], site.constant(1).unsigned
    format = _format_of(value.type)
    least_normal = format.power(1 - format.bias)
    runs = {
        "zero": (0, 1),
        "sub": (1, least_normal),
        "norm": (least_normal, format.infinity),
        "inf": (format.infinity, format.infinity + 1),
        "snan": (format.infinity + 1, format.quiet_nan),
        "qnan": (format.quiet_nan, format.sign),
    }
    bits = _bits(e, value)
    magnitude = e.and_(bits, format.sign - 1)
    result: Value | None = None
    for name, (start, end) in runs.items():
        wanted = mask & FLOAT_CLASSES[name]
        if not wanted:
            continue
        tested = magnitude if wanted == FLOAT_CLASSES[name] else bits
        first = start + (format.sign if wanted == FLOAT_CLASSES.get("n" + name) else 0)
        within = e.compare("ult", e.sub(tested, first) if first else tested, end - start)
        result = within if result is None else e.or_(result, within)
    return site.result(0) if result is None else result


def _saturating_conversion(e: IntrinsicEmitter, site: Site) -> Value:
    value, is_signed = site.arguments[0], site.name == "fptosi.sat"
    format, bits = _format_of(value.type), scalar_width(site.result) - is_signed
    # The first number too great is a power of two, so it is exact unless it is beyond the format.
    limit = format.power(min(bits, format.bias + 1))
    lowest = _from_bits(value.type, limit | format.sign if is_signed else 0)
    too_high = e.compare("oge", value, _from_bits(value.type, limit))
    too_low = e.compare("ole", value, lowest)
    fits = e.xor(e.or_(too_high, e.compare("ule", value, lowest)), 1)
    result: Value = e.cast(site.name.removesuffix(".sat"), e.select(fits, value, 0.0), site.result)
    if is_signed:
        result = e.select(too_low, -(1 << bits), result)
    return e.select(too_high, (1 << bits) - 1, result)


def _round_ties_away(e: IntrinsicEmitter, site: Site) -> Value:
    value = site.arguments[0]
    whole = e.intrinsic("trunc", value)
    is_far = e.compare("oge", e.intrinsic("fabs", e.fsub(value, whole)), 0.5)
    return e.fadd(whole, e.intrinsic("copysign", e.uitofp(is_far, site.result), value))


def _round_to_integer(e: IntrinsicEmitter, site: Site) -> Value:
    """A number that does not fit gives some value, where `fptosi` alone would give poison."""
    rounded = e.intrinsic(site.name.lstrip("l"), site.arguments[0])
    limit = 1 << scalar_width(site.result) - 1
    fits = e.compare("olt", e.intrinsic("fabs", rounded), float(limit))
    converted = e.cast("fptosi", e.select(fits, rounded, 0.0), site.result)
    return e.select(fits, converted, -limit)


def _scale(e: IntrinsicEmitter, site: Site) -> Value:
    """Multiply by powers of two, in steps of which only the last can round."""
    value, exponent = site.arguments
    if value.type.scalar.kind == "half":
        # Too few exponents for the steps, but every result is exact in a float.
        wide = e.float_cast(value, shaped_like(value.type, e.context.float))
        return e.float_cast(_scaled(e, wide, exponent), value.type)
    return _scaled(e, value, exponent)


def _scaled(e: IntrinsicEmitter, value: Value, exponent: Value) -> Value:
    type, format = value.type, _format_of(value.type)
    exponent = e.int_cast(
        exponent, integers_like(type, max(32, scalar_width(exponent.type))), signed=True
    )
    most, least = format.bias, 1 - format.bias
    # A step down keeps room for the whole fraction, so that a subnormal result is rounded once.
    down = least + format.fraction_bits + 1
    for _ in range(2):
        is_high, is_low = e.compare("sgt", exponent, most), e.compare("slt", exponent, least)
        step = e.select(is_high, most, e.select(is_low, down, exponent.type(0)))
        value = e.fmul(value, _power_of_two(e, type, step))
        exponent = e.sub(exponent, step)
    last = e.pick("sgt", e.pick("slt", exponent, most), least)
    return e.fmul(value, _power_of_two(e, type, last))


def _power_of_two(e: IntrinsicEmitter, type: Type, exponent: Value) -> Value:
    format = _format_of(type)
    shifted = e.shl(e.int_cast(exponent, integers_like(type), signed=True), format.fraction_bits)
    return e.reinterpret(e.add(shifted, format.power(0)), type)


def _split_exponent(e: IntrinsicEmitter, site: Site) -> Value:
    value = site.arguments[0]
    type, format = value.type, _format_of(value.type)
    all_ones, lift = (1 << format.exponent_bits) - 1, format.fraction_bits + 1
    field_mask = all_ones << format.fraction_bits
    is_tiny = e.compare("eq", e.and_(_bits(e, value), field_mask), 0)
    lifted = e.fmul(value, _from_bits(type, format.power(lift)))
    bits = _bits(e, e.select(is_tiny, lifted, value))
    field = e.and_(e.lshr(bits, format.fraction_bits), all_ones)
    # Zeros, infinities and NaNs come back as they are.
    is_special = e.or_(e.compare("eq", field, 0), e.compare("eq", field, all_ones))
    fraction = e.or_(e.and_(bits, ~field_mask), format.power(-1))
    offset = e.select(is_tiny, format.bias - 1 + lift, field.type(format.bias - 1))
    exponent = e.select(is_special, 0, e.sub(field, offset))
    parts = [
        e.select(is_special, value, e.reinterpret(fraction, type)),
        e.int_cast(exponent, site.result.subtypes[1], signed=True),
    ]
    return e.aggregate(site.result, parts)


def _split_integer(e: IntrinsicEmitter, site: Site) -> Value:
    value = site.arguments[0]
    whole = e.intrinsic("trunc", value)
    # An infinity has no fraction, and a zero fraction keeps the sign.
    rest = e.select(e.compare("oeq", value, whole), 0.0, e.fsub(value, whole))
    return e.aggregate(site.result, [e.intrinsic("copysign", rest, value), whole])


def _sine_and_cosine(e: IntrinsicEmitter, site: Site) -> Value:
    return e.aggregate(site.result, [e.intrinsic(name, *site.arguments) for name in ("sin", "cos")])


def _power_of_ten(e: IntrinsicEmitter, site: Site) -> Value:
    if e.module.triple.startswith(_FREESTANDING):
        raise Inexpressible
    return e.intrinsic("pow", site.result(10.0), site.arguments[0])


def _library_call(e: IntrinsicEmitter, site: Site) -> Value:
    type = site.result
    if e.module.triple.startswith(_FREESTANDING) or _may_be_in_funclet(e.position):
        raise Inexpressible
    if not isinstance(type, VectorType):
        return _scalar_library_call(e, site.name, site.arguments)
    if type.is_scalable:
        raise Inexpressible
    lanes = [[e.extractelement(each, at) for each in site.arguments] for at in range(type.count)]
    return e.aggregate(type, [_scalar_library_call(e, site.name, each) for each in lanes])


def _may_be_in_funclet(position: Instruction) -> bool:
    """There, LLVM takes a call that does not name its funclet for unreachable."""
    function = position.function
    if function is None or function.personality is None:
        return False
    leaders = [block.first_non_phi for block in function.blocks]
    return any(each is not None and each.opcode in ("catchpad", "cleanuppad") for each in leaders)


def _scalar_library_call(e: IntrinsicEmitter, name: str, arguments: Sequence[Value]) -> Value:
    type = arguments[0].type
    wide = e.context.float if scalar_width(type) < 32 else type
    if wide.kind not in _LIBRARY_SUFFIXES:
        raise Inexpressible
    widened = [e.float_cast(argument, wide) for argument in arguments]
    call = call_external(e, name + _LIBRARY_SUFFIXES[wide.kind], wide, widened)
    # Like the intrinsic, which the code generator turns into this same call, it ignores `errno`.
    call.attributes = call.attributes.add_function("nounwind", "readnone")
    return e.float_cast(call, type)


def _from_half_bits(e: IntrinsicEmitter, site: Site) -> Value:
    bits = site.arguments[0]
    return e.float_cast(e.bitcast(bits, e.context.half), site.result)


def _to_half_bits(e: IntrinsicEmitter, site: Site) -> Value:
    return e.bitcast(e.float_cast(site.arguments[0], e.context.half), site.result)


EXPANSIONS: Final[dict[str, Expansion]] = {
    **dict.fromkeys(["minimum", "maximum", "minimumnum", "maximumnum"], _extreme),
    **dict.fromkeys(["fptosi.sat", "fptoui.sat"], _saturating_conversion),
    **dict.fromkeys(["lround", "llround", "lrint", "llrint"], _round_to_integer),
    **dict.fromkeys(_LIBRARY_FUNCTIONS, _library_call),
    "canonicalize": _canonical,
    "is.fpclass": _is_of_class,
    # Outside strict code, the rounding mode is to nearest with ties to even.
    "roundeven": lambda e, site: e.intrinsic("nearbyint", *site.arguments),
    "round": _round_ties_away,
    "ldexp": _scale,
    "frexp": _split_exponent,
    "modf": _split_integer,
    "sincos": _sine_and_cosine,
    "exp10": _power_of_ten,
    "convert.from.fp16": _from_half_bits,
    "convert.to.fp16": _to_half_bits,
}
