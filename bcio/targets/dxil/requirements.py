"""The shader model and the stages that an operation needs. A library states them in RDAT."""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.records.dxil_operations import CODES
from bcio.targets.dxil.flags import DERIVATIVES
from bcio.targets.dxil.metadata import STAGES
from bcio.targets.dxil.operations import constant_argument, operation_of


class Requirement(NamedTuple):
    #: Of shader model 6.
    minor: int
    stages: frozenset[str]


_ANY: Final = " ".join(STAGES)
_GROUPED: Final = "compute mesh amplification node"
_HIT: Final = "library intersection anyhit closesthit"
_TRACING: Final = "library raygeneration closesthit miss"

# Runs of operations, as their first and last; the minor version; the stages. Others need nothing.
_RUNS: Final = (
    ("RenderTargetGetSamplePosition", "RenderTargetGetSampleCount", 0, "pixel"),
    ("Discard", "Discard", 0, "pixel"),
    ("EvalSnapped", "InnerCoverage", 0, "pixel"),
    ("ThreadId", "FlattenedThreadIdInGroup", 0, _GROUPED),
    ("EmitStream", "GSInstanceID", 0, "geometry"),
    ("LoadOutputControlPoint", "LoadPatchConstant", 0, "hull domain"),
    ("DomainLocation", "DomainLocation", 0, "domain"),
    ("StorePatchConstant", "OutputControlPointID", 0, "hull"),
    ("PrimitiveID", "PrimitiveID", 0, "geometry hull domain"),
    ("QuadReadLaneAt", "QuadOp", 0, f"library pixel {_GROUPED}"),
    ("AttributeAtVertex", "AttributeAtVertex", 1, "pixel"),
    ("ViewID", "ViewID", 1, "vertex hull domain geometry pixel mesh"),
    ("InstanceID", "HitKind", 3, _HIT),
    ("RayFlags", "RayFlags", 3, f"{_HIT} miss"),
    ("DispatchRaysIndex", "DispatchRaysDimensions", 3, f"{_HIT} {_TRACING} callable"),
    ("WorldRayOrigin", "WorldRayDirection", 3, f"{_HIT} miss"),
    ("ObjectRayOrigin", "WorldToObject", 3, _HIT),
    ("RayTMin", "RayTCurrent", 3, f"{_HIT} miss"),
    ("IgnoreHit", "AcceptHitAndEndSearch", 3, "anyhit"),
    ("TraceRay", "TraceRay", 3, _TRACING),
    ("ReportHit", "ReportHit", 3, "library intersection"),
    ("CallShader", "CallShader", 3, f"{_TRACING} callable"),
    ("PrimitiveIndex", "PrimitiveIndex", 3, _HIT),
    ("Dot2AddHalf", "Dot4AddU8Packed", 4, _ANY),
    ("WaveMatch", "WaveMultiPrefixBitCount", 5, _ANY),
    ("SetMeshOutputCounts", "StorePrimitiveOutput", 5, "mesh"),
    ("DispatchMesh", "DispatchMesh", 5, "amplification"),
    ("WriteSamplerFeedback", "WriteSamplerFeedbackBias", 5, "library pixel"),
    ("WriteSamplerFeedbackLevel", "RayQuery_CommittedInstanceContributionToHitGroupIndex", 5, _ANY),
    ("GeometryIndex", "GeometryIndex", 5, _HIT),
    ("CreateHandleFromHeap", "IsHelperLane", 6, _ANY),
    ("QuadVote", "QuadVote", 0, f"library pixel {_GROUPED}"),
    ("TextureGatherRaw", "TextureStoreSample", 7, _ANY),
    ("AllocateNodeOutputRecords", "GetRemainingRecursionLevels", 8, "node"),
    ("BarrierByMemoryType", "BarrierByMemoryHandle", 8, _ANY),
    ("SampleCmpGrad", "SampleCmpBias", 8, _ANY),
    ("StartVertexLocation", "StartInstanceLocation", 8, "vertex"),
    ("AllocateRayQuery2", "FDot", 9, _ANY),
    ("HitObject_TraceRay", "HitObject_Attributes", 9, _TRACING),
    ("MaybeReorderThread", "MaybeReorderThread", 9, "library raygeneration"),
)
# A later run overrides an earlier one.
_BY_CODE: Final = {
    code: Requirement(minor, frozenset(stages.split()))
    for first, last, minor, stages in _RUNS
    for code in range(CODES[first], CODES[last] + 1)
}
_NOTHING: Final = Requirement(0, frozenset(STAGES))
_WIDE_ATOMIC: Final = Requirement(6, _NOTHING.stages)
# What these need depends on their arguments or on the validator's version. So the result is marked
# with them instead, which makes any change in their use count as one of the requirement.
_BARRIERS: Final = ("Barrier", "BarrierByMemoryType", "BarrierByMemoryHandle")


def requirement_of(function: Function) -> tuple[Requirement, frozenset[object]]:
    """Something that stays equal for as long as what the function needs does."""
    minor, stages = _NOTHING
    marks: set[object] = set()
    for call in function.instructions:
        operation = operation_of(call)
        if operation is None or not isinstance(call, Call):
            continue
        needed = _BY_CODE.get(constant_argument(call, 0) or 0, _NOTHING)
        if operation.startswith("Atomic") and call.type is call.context.i64:
            needed = _WIDE_ATOMIC
        minor, stages = max(minor, needed.minor), stages & needed.stages
        if operation in _BARRIERS:
            marks.add((operation, constant_argument(call, 1), constant_argument(call, 2)))
        elif operation in DERIVATIVES:
            marks.add("derivatives")
        elif operation not in CODES:
            marks.add(operation)
    return Requirement(minor, stages), frozenset(marks)
