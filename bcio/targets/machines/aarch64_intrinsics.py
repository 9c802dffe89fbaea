"""Other forms of `llvm.aarch64.*`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from bcio.ir.constants import Constant, ConstantUndef
from bcio.ir.operand_rules import lanes_of
from bcio.ir.types import StructType, VectorType
from bcio.ir.values import Value
from bcio.targets.intrinsics.site import Inexpressible, Site
from bcio.targets.machines.rules import Rules, call_as, is_zero, renamed, resized

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_PER_DOUBLEWORD: Final = {"b": 8, "h": 4, "w": 2}
_CACHE_LEVELS: Final = 3


def _narrow_to_half(e: IntrinsicEmitter, site: Site) -> Value:
    return e.bitcast(e.fptrunc(site.arguments[0], VectorType.get(e.context.half, 4)), site.result)


def _widen_half(e: IntrinsicEmitter, site: Site) -> Value:
    return e.fpext(e.bitcast(site.arguments[0], VectorType.get(e.context.half, 4)), site.result)


def _narrow_to_bfloat(e: IntrinsicEmitter, site: Site, upper: str) -> Value:
    half = e.fptrunc(site.arguments[-1], VectorType.get(e.context.bfloat, 4))
    if upper:
        return e.shufflevector(e.shufflevector(site.arguments[0], None, range(4)), half, range(8))
    return e.shufflevector(half, Constant.null(half.type), range(8))


def _other_predicate(e: IntrinsicEmitter, site: Site, name: str, is_newer: str) -> Value:
    """The first form had a predicate for each narrow lane, and the second for each wide one."""
    inactive, predicate, value = site.arguments
    i1 = e.context.i1
    whole = e.intrinsic(
        "aarch64.sve.convert.to.svbool", predicate, result=VectorType.get(i1, 16, True)
    )
    type = VectorType.get(i1, 8 if is_newer else 4, True)
    predicate = e.intrinsic("aarch64.sve.convert.from.svbool", whole, result=type)
    other = f"aarch64.{name}" if is_newer else f"aarch64.{name}.v2"
    return call_as(e, site, other, [inactive, predicate, value])


def _multiply_matrices(e: IntrinsicEmitter, site: Site) -> Value:
    if site.arguments[1].type.scalar.kind != "bfloat" or site.result.scalar.kind != "float":
        raise Inexpressible
    return call_as(e, site, "aarch64.sve.bfmmla")


def _vector_offset(e: IntrinsicEmitter, site: Site) -> Value:
    if len(site.arguments) == 2:
        return call_as(e, site, site.name, [*site.arguments, e.context.i32(0)])
    if not is_zero(site.arguments[2]):
        raise Inexpressible
    return call_as(e, site, site.name, site.arguments[:2])


def _streaming_count(e: IntrinsicEmitter, site: Site, size: str) -> Value:
    return e.mul(call_as(e, site, "aarch64.sme.cntsd"), _PER_DOUBLEWORD[size])


def _by_lane(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    lanes = [site.constant(2).unsigned] * lanes_of(site.result)
    factor = e.shufflevector(site.arguments[1], None, lanes)
    return call_as(e, site, f"aarch64.{name}", [site.arguments[0], factor])


def _accumulate(e: IntrinsicEmitter, site: Site, sign: str) -> Value:
    """Older code generators make the one instruction of this pair."""
    total, *factors = site.arguments
    product = call_as(e, site, "aarch64.neon.sqrdmulh", factors)
    return call_as(e, site, f"aarch64.neon.sq{'add' if sign == 'a' else 'sub'}", [total, product])


def _prefetch(e: IntrinsicEmitter, site: Site) -> Value:
    """The nearer the cache, the higher the locality. Data that streams has none."""
    pointer, writes, _, _, is_data = site.arguments
    locality = max(_CACHE_LEVELS - site.constant(2).unsigned, 0) * is_zero(site.arguments[3])
    return call_as(e, site, "prefetch", [pointer, writes, e.context.i32(locality), is_data])


# A tuple of vectors was once a single long vector.


def _set_part(e: IntrinsicEmitter, whole: Value, index: int, part: Value) -> Value:
    return e.intrinsic("vector.insert", whole, part, e.context.i64(index * lanes_of(part.type)))


def _join(e: IntrinsicEmitter, site: Site, parts: Sequence[Value]) -> Value:
    whole: Value = ConstantUndef.get(site.result)
    for index, part in enumerate(parts):
        whole = _set_part(e, whole, index, part)
    return whole


def _get_part(e: IntrinsicEmitter, site: Site) -> Value:
    first = e.context.i64(site.constant(1).unsigned * lanes_of(site.result))
    return call_as(e, site, "vector.extract", [site.arguments[0], first])


def _load_tuple(e: IntrinsicEmitter, site: Site, number: str) -> Value:
    count = int(number)
    part = VectorType.get(site.result.scalar, lanes_of(site.result) // count, True)
    type = StructType.get(e.context, [part] * count)
    parts = e.intrinsic(site.name + ".sret", *site.arguments, result=type)
    return _join(e, site, [e.extractvalue(parts, at) for at in range(count)])


RULES: Final[Rules] = {
    # Inactive lanes may hold anything in the one, so also what the other leaves there.
    r"(sve.\w+).u": renamed("aarch64.{0}"),
    "prefetch": _prefetch,
    "neon.faddp": renamed("aarch64.neon.addp"),
    "(neon.sqr?dmulh).laneq?": _by_lane,
    "neon.sqrdml([as])h": _accumulate,
    "neon.frintn": renamed("roundeven"),
    "neon.rbit": renamed("bitreverse"),
    "neon.vcvtfp2hf": _narrow_to_half,
    "neon.vcvthf2fp": _widen_half,
    "neon.bfcvt": lambda e, site: e.fptrunc(site.arguments[0], site.result),
    "neon.bfcvtn(2?)": _narrow_to_bfloat,
    "(sve.bf(?:dot|mlalb|mlalt).lane)": resized("aarch64.{0}.v2", 3),
    "(sve.bf(?:dot|mlalb|mlalt).lane).v2": resized("aarch64.{0}", 3),
    "(sve.fcvt(?:nt)?.bf16f32)(.v2)?": _other_predicate,
    "sve.bfmmla": renamed("aarch64.sve.fmmla"),
    "sve.fmmla": _multiply_matrices,
    "sve.rev": renamed("vector.reverse"),
    "sve.ld([234])": _load_tuple,
    "sve.tuple.create[234]": lambda e, site: _join(e, site, site.arguments),
    "sve.tuple.get": _get_part,
    "sve.tuple.set": lambda e, site: _set_part(
        e, site.arguments[0], site.constant(1).unsigned, site.arguments[2]
    ),
    "sme.cnts([bhw])": _streaming_count,
    "sme.(?:ldr|str)": _vector_offset,
    # The number of a tile was an `i64` at first.
    r"(sme.(?:add[hv]a|zero|\w*mop[as](?:.wide)?))": resized("aarch64.{0}", 0),
    "(sme.writeq?.(?:horiz|vert))": resized("aarch64.{0}", 0),
    r"(sme.(?:readq?|ld1\w|st1\w).(?:horiz|vert))": resized("aarch64.{0}", 2),
}
