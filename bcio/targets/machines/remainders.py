"""`frem`, where an older code generator has no function for it, or calls the wrong one."""

from __future__ import annotations

import math

from bcio.ir.build_shapes import shaped_like
from bcio.ir.instructions import Instruction
from bcio.ir.operand_rules import scalar_width
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics.lowering import IntrinsicEmitter
from bcio.targets.machines.quad_maths import call_library, calls_long_double


def convert_remainder(conversion: Conversion, remainder: Instruction) -> None:
    family = conversion.module.target.family
    if family == "nvptx" and conversion.loses(spans.NVPTX_REMAINDERS):
        _spell_out(IntrinsicEmitter(conversion, remainder), remainder)
    elif family == "amdgpu" and conversion.loses(spans.AMDGPU_EXACT_REMAINDERS):
        is_exact = not remainder.flags & {"afn", "fast"}
        conversion.losses.add("the precision of `frem` for a large quotient", is_exact)
    elif remainder.type.scalar.kind == "fp128" and calls_long_double(conversion):
        call_library(remainder, "frem")


def _spell_out(e: IntrinsicEmitter, remainder: Instruction) -> None:
    """The steps that newer releases take."""
    type = remainder.type
    wide = shaped_like(type, e.context.float) if scalar_width(type) < 32 else type
    dividend, divisor = [e.float_cast(each, wide) for each in remainder.operands]
    quotient = e.intrinsic("trunc", e.fdiv(dividend, divisor))
    rest = e.intrinsic("fma", e.fsub(-0.0, quotient), divisor, dividend)
    is_infinite = e.compare("oeq", e.intrinsic("fabs", divisor), math.inf)
    remainder.replace_with(e.float_cast(e.select(is_infinite, dividend, rest), type))
