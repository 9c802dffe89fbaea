"""Maths on `fp128` where `long double` is another type.

An older code generator calls `sqrtl` and its like all the same, and the result is nonsense.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.declarations import call_external
from bcio.targets.sites import base_name, lane_by_lane

_STRICT: Final = "experimental.constrained."
#: By intrinsic, glibc's function without its `f128`.
_FUNCTIONS: Final = {
    **{
        name: name
        for name in (
            *("floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"),
            *("lrint", "llrint", "lround", "llround", "sqrt", "fma", "pow", "ldexp"),
            *("exp", "exp2", "exp10", "log", "log2", "log10"),
            *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
        )
    },
    "minnum": "fmin",
    "maxnum": "fmax",
    "frem": "fmod",
}


def calls_long_double(conversion: Conversion) -> bool:
    """Whether the target would, on a system whose C library has the right functions."""
    target = conversion.module.target
    if conversion.is_upward or target.os != "linux" or not target.environment.startswith("gnu"):
        return False
    if target.arch == "x86_64":
        return conversion.lacks(spans.X86_64_QUAD_MATHS)
    return (target.family == "x86" or target.arch == "powerpc64le") and conversion.lacks(
        spans.QUAD_MATHS
    )


def convert_quad_intrinsics(conversion: Conversion) -> None:
    if not calls_long_double(conversion):
        return
    for function in conversion.module.functions:
        parameters = function.function_type.parameters if function.is_intrinsic else ()
        if not parameters or parameters[0].scalar.kind != "fp128":
            continue
        name = base_name(function).removeprefix(_STRICT)
        if name in _FUNCTIONS:
            for call in function.callers:
                call_library(call, name)
            if not function.is_used:
                function.erase()


def call_library(operation: Instruction, name: str) -> None:
    e = Builder(operation)
    is_strict = isinstance(operation, Call) and "strictfp" in operation.attributes.function
    scalar = partial(_call, e, _FUNCTIONS[name], operation.type.scalar, is_strict)
    operation.replace_with(lane_by_lane(e, operation, scalar))


def _call(e: Builder, name: str, result: Type, is_strict: bool, given: Sequence[Value]) -> Value:
    arguments = [each for each in given if each.type.kind != "metadata"]
    call = call_external(e, name + "f128", result, arguments)
    # Like the intrinsic, a call outside strict code ignores `errno`.
    effect = "strictfp" if is_strict else "readnone"
    call.attributes = call.attributes.add_function("nounwind", effect)
    return call
