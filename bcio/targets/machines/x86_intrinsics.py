"""Other forms of `llvm.x86.*`.

Most rules lead to older forms. LLVM's reader upgrades the hundreds that the older releases removed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.build_shapes import integers_like
from bcio.ir.builder import Builder
from bcio.ir.constants import Constant
from bcio.ir.operand_rules import lanes_of, scalar_width
from bcio.ir.types import IntegerType, StructType, Type, VectorType
from bcio.ir.values import Value
from bcio.targets.intrinsics import shapes
from bcio.targets.intrinsics.site import Inexpressible, Site
from bcio.targets.machines.rules import Rules, call_as

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_ELEMENT_WORDS: Final = {
    "i8": "b",
    "i16": "w",
    "i32": "d",
    "i64": "q",
    "float": "ps",
    "double": "pd",
}
#: Operations whose last argument, the rounding mode, came after the mask.
_ROUNDED: Final = "(?:add|sub|mul|div|max|min|sqrt|vfmadd|vfmaddsub).p[sd].512"
_ONCE_MASKED: Final = (
    r"(?:conflict|pmultishift|permvar|pternlog|pro[lr]v?|vpsh[lr]d|vpermi2var|vpmadd52[hl]"
    r"|pmaddubs|pmaddw|pmul.hr|pmulhu?).\w+|dbpsadbw|vpdp(?:busd|wssd)s?"
)


def _mask_type(e: Builder, lanes: int) -> Type:
    return IntegerType.get(e.context, max(lanes, 8))


def _mask_to_integer(e: Builder, mask: Value) -> Value:
    lanes = lanes_of(mask.type)
    if lanes < 8:
        mask = e.shufflevector(mask, Constant.null(mask.type), [min(at, lanes) for at in range(8)])
    return e.bitcast(mask, _mask_type(e, lanes))


def _mask_to_lanes(e: Builder, mask: Value, lanes: int) -> Value:
    bits = e.bitcast(mask, VectorType.get(e.context.i1, scalar_width(mask.type)))
    return bits if lanes_of(bits.type) == lanes else e.shufflevector(bits, None, range(lanes))


def _with_full_mask(e: IntrinsicEmitter, site: Site, name: str, rounded: str) -> Value:
    """The older form also blended its result, with a further operand or with one of these."""
    masked = f"x86.avx512.mask.{name or rounded}"
    signature = shapes.signature_in(masked, e.conversion.target)
    if signature is None:
        raise Inexpressible
    blended = [Constant.null(site.result)] * (signature.parameter_count - len(site.arguments) - 1)
    at = len(site.arguments) - bool(rounded)
    mask = _mask_type(e, lanes_of(site.result))(-1)
    return call_as(e, site, masked, [*site.arguments[:at], *blended, mask, *site.arguments[at:]])


def _to_mask_register(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    """Like `_with_full_mask`, for a result that is itself a mask."""
    lanes = lanes_of(site.result)
    at, type = (3 if name.startswith("cmp") else 2), _mask_type(e, lanes)
    arguments = [*site.arguments[:at], type(-1), *site.arguments[at:]]
    bits = e.intrinsic(f"x86.avx512.mask.{name}", *arguments, result=type)
    return _mask_to_lanes(e, bits, lanes)


def _compare_under_mask(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    arguments = [*site.arguments[:3], site.result(1), *site.arguments[3:]]
    return call_as(e, site, f"x86.avx512.mask.{name}", arguments)


def _compare_then_mask(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    arguments, lanes = site.arguments.copy(), lanes_of(site.arguments[0].type)
    mask, type = arguments.pop(3), VectorType.get(e.context.i1, lanes)
    bits = e.intrinsic(f"x86.avx512.{name}", *arguments, result=type)
    return e.and_(bits if mask.type is type else _mask_to_integer(e, bits), mask)


def _mask_as_integer(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    arguments, at = site.arguments.copy(), 1 if name.startswith("scatter") else 3
    arguments[at] = _mask_to_integer(e, arguments[at])
    return call_as(e, site, f"x86.avx512.{name}", arguments)


def _type_in_name(e: IntrinsicEmitter, site: Site) -> Value:
    word = _ELEMENT_WORDS.get(str(site.result.scalar), "unknown")
    name = f"{site.name}.{word}.{e.module.layout.size_in_bits(site.result)}"
    return call_as(e, site, name, [*site.arguments[:2], _mask_to_integer(e, site.arguments[2])])


def _type_in_suffix(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    mask = _mask_to_lanes(e, site.arguments[2], lanes_of(site.result))
    return call_as(e, site, f"x86.avx512.mask.{name}", [*site.arguments[:2], mask])


def _rounded_conversion(e: IntrinsicEmitter, site: Site, sign: str) -> Value:
    value, rounding = site.arguments
    source = ("u" if sign == "u" else "") + ("dq" if scalar_width(value.type) == 32 else "qq")
    word = _ELEMENT_WORDS.get(str(site.result.scalar), "unknown")
    mask = _mask_type(e, lanes_of(site.result))(-1)
    arguments = [value, Constant.null(site.result), mask, rounding]
    return call_as(e, site, f"x86.avx512.mask.cvt{source}2{word}.512", arguments)


def _average(e: IntrinsicEmitter, site: Site) -> Value:
    wide = integers_like(site.result, scalar_width(site.result) * 2)
    total = e.add(e.zext(site.arguments[0], wide), e.zext(site.arguments[1], wide))
    return e.trunc(e.lshr(e.add(total, 1), 1), site.result)


def _alternating_sum(e: IntrinsicEmitter, site: Site) -> Value:
    first, second, third = site.arguments
    lanes = lanes_of(site.result)
    even, odd = e.intrinsic("fma", first, second, e.fneg(third)), call_as(e, site, "fma")
    return e.shufflevector(even, odd, [at + at % 2 * lanes for at in range(lanes)])


def _add_masks(e: IntrinsicEmitter, site: Site) -> Value:
    first, second = [_mask_to_integer(e, each) for each in site.arguments]
    return e.bitcast(e.add(first, second), site.result)


def _test_masks(e: IntrinsicEmitter, site: Site, flag: str) -> Value:
    first, second = [_mask_to_integer(e, each) for each in site.arguments]
    common = e.and_(e.xor(first, -1) if flag == "c" else first, second)
    return e.zext(e.icmp("eq", common, 0), site.result)


def _result_through_memory(e: IntrinsicEmitter, site: Site, name: str) -> Value:
    """The second result was once stored through a last argument."""
    first, second = site.result.subtypes
    entry = Builder(e.function.blocks[0])
    entry.position_at_start(e.function.blocks[0])
    slot = entry.alloca(second)
    result = e.intrinsic(name, *site.arguments, slot, result=first)
    return e.aggregate(site.result, [result, e.load(slot, second)])


def _result_in_pair(e: IntrinsicEmitter, site: Site, name: str, second: Type) -> Value:
    *arguments, pointer = site.arguments
    pair = e.intrinsic(name, *arguments, result=StructType.get(e.context, [site.result, second]))
    e.store(e.extractvalue(pair, 1), e.point_to(pointer, second), alignment=1)
    return e.extractvalue(pair, 0)


def _time_stamp(e: IntrinsicEmitter, site: Site) -> Value:
    if site.arguments:
        return _result_in_pair(e, site, site.name, e.context.i32)
    return _result_through_memory(e, site, site.name)


RULES: Final[Rules] = {
    "(addcarry|subborrow).(32|64)": lambda e, site, name, width: _result_through_memory(
        e, site, f"x86.{name}.u{width}"
    ),
    "(addcarry|subborrow)x?.u(32|64)": lambda e, site, name, width: _result_in_pair(
        e, site, f"x86.{name}.{width}", site.arguments[1].type
    ),
    "rdtscp": _time_stamp,
    rf"avx512.(?:((?:{_ONCE_MASKED}).\d+)|({_ROUNDED}))": _with_full_mask,
    r"avx512.(cmp.p[sd].\d+)": _compare_under_mask,
    r"avx512.((?:cmp.p[sd]|fpclass.p[sd]|vpshufbitqmb).\d+)": _to_mask_register,
    r"avx512.mask.(cmp.p[sd].\d+)": _compare_then_mask,
    r"avx512.mask.((?:gather|scatter)\S+)": _mask_as_integer,
    "avx512.mask.(?:compress|expand)": _type_in_name,
    r"avx512.mask.(compress|expand).(?:[bwdq]|p[sd]).\d+": _type_in_suffix,
    "avx512.([su])itofp.round": _rounded_conversion,
    "(?:sse2|avx2|avx512).pavg.[bw](?:.512)?": _average,
    "fma.vfmaddsub.p[sd](?:.256)?": _alternating_sum,
    "avx512.kadd.[bwdq]": _add_masks,
    "avx512.ktest([cz]).[bwdq]": _test_masks,
}
