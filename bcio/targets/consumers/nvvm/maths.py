"""The floating-point intrinsics that libNVVM rejects, as libdevice calls or plain code."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Final

from bcio.ir.build_shapes import integers_like
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.operand_rules import scalar_width
from bcio.ir.values import Value
from bcio.targets.conversion import Conversion
from bcio.targets.declarations import call_external
from bcio.targets.denormals import NVPTX_FLUSHES
from bcio.targets.sites import calls_of, lane_by_lane

#: By intrinsic, the libdevice function for doubles, without its `__nv_`.
LIBDEVICE: Final = {
    **{
        name: name
        for name in (
            *("trunc", "rint", "nearbyint", "round", "pow", "powi"),
            *("exp", "exp2", "exp10", "log", "log2", "log10"),
            *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
        )
    },
    "roundeven": "rint",
}
#: These must keep every other bit, which libdevice's functions do not for NaNs and subnormals.
_SIGN_OPERATIONS: Final = ("fabs", "copysign")
_SUFFIXES: Final = {"half": "f", "float": "f", "double": ""}


def lower_maths(conversion: Conversion) -> None:
    for name, call in calls_of(conversion, {*LIBDEVICE, *_SIGN_OPERATIONS}):
        e = Builder(call)
        kind = call.type.scalar.kind
        if name in _SIGN_OPERATIONS and (kind in _SUFFIXES or kind == "bfloat"):
            call.replace_with(_with_sign(e, call))
        elif kind in _SUFFIXES:
            call.replace_with(lane_by_lane(e, call, partial(_libdevice, e, LIBDEVICE[name])))


def lower_remainders(conversion: Conversion) -> None:
    """libNVVM's `frem` divides, rounds and subtracts, which is far off for a large quotient."""
    for each in conversion.instructions():
        if each.opcode == "frem" and each.type.scalar.kind in _SUFFIXES:
            e = Builder(each)
            each.replace_with(lane_by_lane(e, each, partial(_libdevice, e, "fmod")))


def report_flushing(conversion: Conversion) -> None:
    """libNVVM reads no attribute for this, only an option."""
    for function in conversion.module.functions:
        if function.attributes.function.string(NVPTX_FLUSHES) == "true":
            function.attributes = function.attributes.remove_function(NVPTX_FLUSHES)
            conversion.losses.add("flushing of subnormal floats (give libNVVM `-ftz=1` for that)")


def _with_sign(e: Builder, call: Call) -> Value:
    magnitude, *signs = [e.bitcast(each, integers_like(call.type)) for each in call.arguments]
    sign_bit = 1 << scalar_width(call.type) - 1
    bits = e.and_(magnitude, sign_bit - 1)
    for sign in signs:
        bits = e.or_(bits, e.and_(sign, sign_bit))
    return e.bitcast(bits, call.type)


def _libdevice(e: Builder, name: str, arguments: Sequence[Value]) -> Value:
    type = arguments[0].type
    wide = e.context.float if type.kind == "half" else type
    passed = [
        e.float_cast(v, wide) if v.type is type else e.int_cast(v, e.context.i32, signed=True)
        for v in arguments
    ]
    call = call_external(e, f"__nv_{name}{_SUFFIXES[type.kind]}", wide, passed)
    return e.float_cast(call, type)
