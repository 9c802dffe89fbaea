"""Plain code for `llvm.vp.*`, which work on the lanes that a mask and a length both enable.

The other lanes of a result are poison, so what cannot trap is simply done on all of them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.metadata import MDString, MetadataAsValue
from bcio.ir.operand_rules import lanes_of
from bcio.ir.values import Value
from bcio.targets.intrinsics.site import Expansion, Inexpressible, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_OPERATIONS: Final = "add sub mul and or xor shl lshr ashr fadd fsub fmul fdiv frem".split()
_DIVISIONS: Final = "sdiv udiv srem urem".split()
_CASTS: Final = """
    trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr""".split()
_FUNCTIONS: Final = """
    abs bitreverse bswap ceil copysign ctlz ctpop cttz fabs floor fma fmuladd fshl fshr is.fpclass
    llrint lrint maximum maxnum minimum minnum nearbyint rint round roundeven roundtozero sadd.sat
    smax smin sqrt ssub.sat uadd.sat umax umin usub.sat""".split()
#: Their flag, which makes one input poison, has stood both before the mask and after the length.
_WITH_FLAG: Final = ("abs", "ctlz", "cttz")


def _operation(site: Site) -> str:
    return site.name.removeprefix("vp.")


def _enabled(e: IntrinsicEmitter, mask: Value, length: Value) -> Value:
    within = e.intrinsic("get.active.lane.mask", length.type(0), length, result=mask.type)
    return e.and_(mask, within)


def _binary(e: IntrinsicEmitter, site: Site) -> Value:
    return e.binary(_operation(site), site.arguments[0], site.arguments[1], flags=site.flags)


def _division(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs, mask, length = site.arguments
    return e.intrinsic(f"masked.{_operation(site)}", lhs, rhs, _enabled(e, mask, length))


def _function(e: IntrinsicEmitter, site: Site) -> Value:
    name = _operation(site)
    arguments = [site.arguments[0], e.context.i1(0)] if name in _WITH_FLAG else site.arguments[:-2]
    return e.intrinsic(name.replace("roundtozero", "trunc"), *arguments, result=site.result)


def _comparison(e: IntrinsicEmitter, site: Site) -> Value:
    lhs, rhs, word = site.arguments[:3]
    if not isinstance(word, MetadataAsValue) or not isinstance(word.metadata, MDString):
        raise Inexpressible
    return e.compare(word.metadata.value, lhs, rhs)


def _merge(e: IntrinsicEmitter, site: Site) -> Value:
    """The one whose lanes past the length have a value, that of the last vector."""
    mask, chosen, other, length = site.arguments
    return e.select(_enabled(e, mask, length), chosen, other)


def _splat(e: IntrinsicEmitter, site: Site) -> Value:
    if site.result.has_fixed_size:
        return e.aggregate(site.result, [site.arguments[0]] * lanes_of(site.result))
    raise Inexpressible


EXPANSIONS: Final[dict[str, Expansion]] = {
    **{f"vp.{name}": _binary for name in _OPERATIONS},
    **{f"vp.{name}": _division for name in _DIVISIONS},
    **{f"vp.{name}": _function for name in _FUNCTIONS},
    **{
        f"vp.{name}": lambda e, site: e.cast(_operation(site), site.arguments[0], site.result)
        for name in _CASTS
    },
    **dict.fromkeys(["vp.icmp", "vp.fcmp"], _comparison),
    "vp.fneg": lambda e, site: e.fneg(site.arguments[0]),
    "vp.select": lambda e, site: e.select(site.arguments[0], site.arguments[1], site.arguments[2]),
    "vp.merge": _merge,
    "experimental.vp.splat": _splat,
}
