"""Intrinsics that releases knew well before their code generators compiled them right."""

from __future__ import annotations

from typing import Final

from bcio.ir.operand_rules import scalar_width
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics import predicated
from bcio.targets.intrinsics.site import Site

_COMPILED: Final = {
    **dict.fromkeys(["minimum", "maximum"], spans.COMPILES_MINIMUM),
    **dict.fromkeys(["vector.reduce.fminimum", "vector.reduce.fmaximum"], spans.COMPILES_MINIMUM),
    **dict.fromkeys(["fshl", "fshr"], spans.COMPILES_FUNNEL_SHIFTS),
    "roundeven": spans.COMPILES_ROUNDING_TO_EVEN,
    **dict.fromkeys(["fptosi.sat", "fptoui.sat"], spans.COMPILES_SATURATING_CONVERSIONS),
    **dict.fromkeys(
        ["smul.fix", "umul.fix", "smul.fix.sat", "umul.fix.sat"],
        spans.COMPILES_FIXED_POINT_PRODUCTS,
    ),
    "experimental.vector.extract": spans.COMPILES_VECTOR_EXTRACTS,
    "ptrmask": spans.COMPILES_POINTER_MASKS,
    "get.active.lane.mask": spans.LANE_MASKS_COUNT_TRIPS,
    **dict.fromkeys(["vector.insert", "experimental.vector.insert"], spans.COMPILES_VECTOR_INSERTS),
    "expect.with.probability": spans.COMPILES_PROBABILITIES,
    "experimental.vector.extract.last.active": spans.COMPILES_LAST_ACTIVE_LANE,
    **dict.fromkeys(["minimumnum", "maximumnum"], spans.COMPILES_MINIMUM_NUMBER),
}
#: Other machines call the C library for these, which a GPU does not have.
_ON_GPUS: Final = {
    **dict.fromkeys(["lround", "llround", "lrint", "llrint"], spans.GPUS_ROUND_TO_INTEGERS),
    **dict.fromkeys(["ldexp", "frexp"], spans.GPUS_SCALE_BY_EXPONENTS),
}
#: On `fp128`, older releases may call the functions for `long double`.
_WITH_TWO_RESULTS: Final = ("frexp", "modf", "sincos")
_ROUNDING: Final = {"nvptx": spans.NVPTX_ROUNDING, "amdgpu": spans.AMDGPU_ROUNDING}


def is_compiled(conversion: Conversion, site: Site) -> bool:
    """Going up, the target does at least as well as the source did."""
    return conversion.is_upward or not conversion.lacks(_releases_compiling(conversion, site))


def _releases_compiling(conversion: Conversion, site: Site) -> Span:
    name, module = site.name, conversion.module
    if name == "smul.with.overflow":
        is_wide = scalar_width(site.arguments[0].type) > module.layout.pointer_bits()
        return spans.COMPILES_OVERFLOWING_PRODUCTS if is_wide else spans.ALWAYS
    if name in predicated.EXPANSIONS and site.result.has_fixed_size:
        return spans.COMPILES_PREDICATED_OPERATIONS
    if name in _ON_GPUS and module.target.family in ("nvptx", "amdgpu"):
        return _ON_GPUS[name]
    if name in _WITH_TWO_RESULTS and site.arguments[0].type.scalar.kind == "fp128":
        return spans.QUAD_MATHS
    if name == "round":
        return _ROUNDING.get(module.target.family, spans.ALWAYS)
    if name == "canonicalize" and module.target.family != "amdgpu":
        return spans.COMPILES_CANONICAL_FLOATS
    return _COMPILED.get(name, spans.ALWAYS)
