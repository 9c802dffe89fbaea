"""The maths intrinsics that AMDGPU's code generator once made one approximate instruction of."""

from __future__ import annotations

from typing import Final

from bcio.intrinsics.table import find_intrinsic
from bcio.ir.calls import Call
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

#: By intrinsic and type, the releases that compute it to its full precision.
_PRECISE: Final = {
    ("llvm.sqrt", "float"): spans.AMDGPU_PRECISE_ROOTS_OF_FLOATS,
    ("llvm.sqrt", "double"): spans.AMDGPU_PRECISE_MATHS,
    **{
        (f"llvm.{name}", "float"): spans.AMDGPU_PRECISE_MATHS
        for name in ("exp", "exp2", "log", "log2", "log10")
    },
}


def report_approximations(conversion: Conversion) -> None:
    if conversion.module.target.family != "amdgpu":
        return
    for function in conversion.module.functions:
        intrinsic = find_intrinsic(function.name) if function.is_intrinsic else None
        if intrinsic is None:
            continue
        kind = function.function_type.result.scalar.kind
        if conversion.loses(_PRECISE.get((intrinsic.name, kind), spans.ALWAYS)):
            conversion.losses.add(
                f"the precision of `{intrinsic.name}` on `{kind}` (the GPU approximates it)",
                sum(map(_needs_precision, function.callers)),
            )


def _needs_precision(call: Call) -> bool:
    return not call.flags & {"afn", "fast"} and call.get_metadata("fpmath") is None
