"""Calls of LLVM's scalar maths intrinsics, as DXIL's operations."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Final

from bcio.ir.build_shapes import integers_like
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt
from bcio.ir.functions import Function
from bcio.ir.metadata import MDTuple
from bcio.ir.module import Module
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import FloatType
from bcio.ir.values import Value
from bcio.records.dxil_operations import CODES, PREFIX
from bcio.shader.prototypes import PROTOTYPES
from bcio.targets.declarations import call_external
from bcio.targets.losses import Losses

_PURE_PREFIXES: Final = tuple(
    f"{PREFIX}{name}." for name in ("unary", "binary", "tertiary", "unaryBits")
)

_SHORT_FLOATS: Final = ("f16", "f32")
_FLOATS: Final = (*_SHORT_FLOATS, "f64")
_INTEGERS: Final = ("i16", "i32", "i64")


class _Site(Builder):
    """Builds what stands in for one call."""

    def __init__(self, call: Call, losses: Losses) -> None:
        super().__init__(call, any_release=True)
        self.type = call.type
        self.arguments = call.arguments
        self.flags = call.flags
        self.losses = losses

    def operation(self, name: str, *arguments: Value) -> Value:
        i32, type = self.context.i32, arguments[0].type
        prototype = PROTOTYPES[name]
        result = prototype.type(self.module, type).result
        code = ConstantInt.get(i32, CODES[name])
        call = call_external(self, prototype.name(type), result, [code, *arguments])
        if isinstance(type, FloatType) and not self.flags:
            # An operation is free of IEEE's rules unless it says otherwise; an intrinsic is not.
            call.set_metadata("dx.precise", MDTuple.get(self.context, [ConstantInt.get(i32, 1)]))
        return call


def _direct(name: str, site: _Site) -> Value:
    return site.operation(name, *site.arguments)


def _exponential(base: float, site: _Site) -> Value:
    return site.operation("Exp", site.fmul(site.arguments[0], math.log2(base), flags=site.flags))


def _logarithm(base: float, site: _Site) -> Value:
    binary = site.operation("Log", site.arguments[0])
    return site.fmul(binary, 1 / math.log2(base), flags=site.flags)


def _power(site: _Site) -> Value:
    base, exponent = site.arguments
    site.losses.add("`llvm.pow` of a base that is not positive: as in HLSL, it may be NaN")
    return site.operation("Exp", site.fmul(site.operation("Log", base), exponent, flags=site.flags))


def _fused(site: _Site) -> Value:
    if site.type is site.context.double:
        return _direct("Fma", site)
    site.losses.add("the single rounding of `llvm.fma`, which DXIL has only for `double`")
    return _direct("FMad", site)


def _with_sign(site: _Site, magnitude: Value, sign: Value) -> Value:
    bits = integers_like(magnitude.type)
    top = 1 << (scalar_width(bits) - 1)
    low = site.and_(site.bitcast(magnitude, bits), top - 1)
    joined = site.or_(low, site.and_(site.bitcast(sign, bits), top))
    return site.bitcast(joined, magnitude.type)


def _round_away(site: _Site) -> Value:
    """Halves go away from zero, which none of DXIL's roundings does."""
    value = site.arguments[0]
    size = site.operation("FAbs", value)
    whole = site.operation("Round_z", size)
    goes_up = site.compare("oge", site.fsub(size, whole), 0.5)
    return _with_sign(site, site.select(goes_up, site.fadd(whole, 1.0), whole), value)


def _absolute(site: _Site) -> Value:
    value = site.arguments[0]
    return site.operation("IMax", value, site.sub(0, value))


def _bit_count(name: str, site: _Site) -> Value:
    value = site.arguments[0]
    count = site.operation(name, value)
    is_zero_allowed = any(
        isinstance(each, ConstantInt) and each.is_null for each in site.arguments[1:]
    )
    if is_zero_allowed:
        # With no bit set the operation gives -1, and the intrinsic the width.
        count = site.operation(
            "UMin", count, ConstantInt.get(site.context.i32, scalar_width(value.type))
        )
    return site.int_cast(count, value.type)


def _swap_bytes(site: _Site) -> Value:
    value = site.arguments[0]
    last = scalar_width(value.type) - 8
    swapped = site.shl(value, last)
    for at in range(8, last + 1, 8):
        byte = site.and_(site.lshr(value, at), 0xFF)
        swapped = site.or_(swapped, site.shl(byte, last - at) if at < last else byte)
    return swapped


_Lowering = tuple[Callable[[_Site], Value], tuple[str, ...]]


def _each(overloads: tuple[str, ...], **operations: str) -> dict[str, _Lowering]:
    return {name: (partial(_direct, target), overloads) for name, target in operations.items()}


# By the intrinsic's name after "llvm.": how, and for which types.
_LOWERINGS: Final[dict[str, _Lowering]] = {
    **_each(_SHORT_FLOATS, sin="Sin", cos="Cos", tan="Tan", asin="Asin", acos="Acos", atan="Atan"),
    **_each(_SHORT_FLOATS, sinh="Hsin", cosh="Hcos", tanh="Htan"),
    **_each(_SHORT_FLOATS, exp2="Exp", log2="Log", sqrt="Sqrt"),
    **_each(_SHORT_FLOATS, floor="Round_ni", ceil="Round_pi", trunc="Round_z"),
    **_each(_SHORT_FLOATS, roundeven="Round_ne", rint="Round_ne", nearbyint="Round_ne"),
    **_each(_FLOATS, fabs="FAbs", fmuladd="FMad", maxnum="FMax", minnum="FMin"),
    **_each(_FLOATS, maximumnum="FMax", minimumnum="FMin"),
    **_each(_INTEGERS, smax="IMax", smin="IMin", umax="UMax", umin="UMin", bitreverse="Bfrev"),
    "exp": (partial(_exponential, math.e), _SHORT_FLOATS),
    "exp10": (partial(_exponential, 10), _SHORT_FLOATS),
    "log": (partial(_logarithm, math.e), _SHORT_FLOATS),
    "log10": (partial(_logarithm, 10), _SHORT_FLOATS),
    "pow": (_power, _SHORT_FLOATS),
    "round": (_round_away, _SHORT_FLOATS),
    "fma": (_fused, _FLOATS),
    "copysign": (lambda site: _with_sign(site, *site.arguments), _FLOATS),
    "abs": (_absolute, _INTEGERS),
    "ctpop": (partial(_bit_count, "Countbits"), _INTEGERS),
    "cttz": (partial(_bit_count, "FirstbitLo"), _INTEGERS),
    "ctlz": (partial(_bit_count, "FirstbitHi"), _INTEGERS),
    "bswap": (_swap_bytes, _INTEGERS),
}


def lower_maths(module: Module, losses: Losses, has_16_bits: bool) -> None:
    """Without `has_16_bits`, what works on `i16` stays, to be expanded and then widened."""
    for function in module.functions:
        base, _, overload = function.name.removeprefix("llvm.").partition(".")
        lower, overloads = _LOWERINGS.get(base, (None, ()))
        is_ours = function.is_intrinsic and overload in overloads
        if lower is None or not is_ours or (overload == "i16" and not has_16_bits):
            continue
        for call in function.users:
            if isinstance(call, Call) and call.callee is function and call.opcode == "call":
                call.replace_with(lower(_Site(call, losses)))
        if not function.is_used:
            function.erase()


def mark_pure_operations(module: Module) -> None:
    """Give the declarations that `lower_maths` made their attributes, as LLVM 3.7 spells them."""
    for function in module.functions:
        if _is_pure_operation(function) and "readonly" not in function.attributes.function:
            function.attributes = function.attributes.add_function("nounwind", "readnone")


def _is_pure_operation(function: Function) -> bool:
    return function.is_declaration and function.name.startswith(_PURE_PREFIXES)
