"""The shader model and the stages that an operation needs. A library states them in RDAT."""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.walk import References
from bcio.shader.flags import DERIVATIVES, USES_DERIVATIVES, Flag, Usage
from bcio.shader.metadata import STAGES, WAVE_SIZE_RANGE, Declarations, Entry, fields_of
from bcio.shader.operations import Barrier, operation_calls, operations_in


class Requirement(NamedTuple):
    #: Of shader model 6.
    minor: int
    stages: frozenset[str]

    def joined(self, other: Requirement) -> Requirement:
        return Requirement(max(self.minor, other.minor), self.stages & other.stages)


_ANY: Final = " ".join(STAGES)
_GROUPED: Final = "compute mesh amplification node"
_HIT: Final = "library intersection anyhit closesthit"
_TRACING: Final = "library raygeneration closesthit miss"

# Operations; the minor version; the stages. Others need nothing.
_RUNS: Final = (
    ("RenderTargetGetSamplePosition..RenderTargetGetSampleCount", 0, "pixel"),
    ("Discard", 0, "pixel"),
    ("EvalSnapped..InnerCoverage", 0, "pixel"),
    ("ThreadId..FlattenedThreadIdInGroup", 0, _GROUPED),
    ("EmitStream..GSInstanceID", 0, "geometry"),
    ("LoadOutputControlPoint..LoadPatchConstant", 0, "hull domain"),
    ("DomainLocation", 0, "domain"),
    ("StorePatchConstant..OutputControlPointID", 0, "hull"),
    ("PrimitiveID", 0, "geometry hull domain"),
    ("QuadReadLaneAt..QuadOp", 0, f"library pixel {_GROUPED}"),
    ("AttributeAtVertex", 1, "pixel"),
    ("ViewID", 1, "vertex hull domain geometry pixel mesh"),
    ("RawBufferLoad RawBufferStore", 2, _ANY),
    ("CreateHandleForLib", 3, _ANY),
    ("InstanceID..HitKind", 3, _HIT),
    ("RayFlags", 3, f"{_HIT} miss"),
    ("DispatchRaysIndex..DispatchRaysDimensions", 3, f"{_HIT} {_TRACING} callable"),
    ("WorldRayOrigin..WorldRayDirection", 3, f"{_HIT} miss"),
    ("ObjectRayOrigin..WorldToObject", 3, _HIT),
    ("RayTMin..RayTCurrent", 3, f"{_HIT} miss"),
    ("IgnoreHit..AcceptHitAndEndSearch", 3, "anyhit"),
    ("TraceRay", 3, _TRACING),
    ("ReportHit", 3, "library intersection"),
    ("CallShader", 3, f"{_TRACING} callable"),
    ("PrimitiveIndex", 3, _HIT),
    ("Dot2AddHalf..Dot4AddU8Packed", 4, _ANY),
    ("WaveMatch..WaveMultiPrefixBitCount", 5, _ANY),
    ("SetMeshOutputCounts..StorePrimitiveOutput", 5, "mesh"),
    ("DispatchMesh", 5, "amplification"),
    ("WriteSamplerFeedback..WriteSamplerFeedbackBias", 5, "library pixel"),
    ("WriteSamplerFeedbackLevel..RayQuery_CommittedInstanceContributionToHitGroupIndex", 5, _ANY),
    ("GeometryIndex", 5, _HIT),
    ("AnnotateHandle..IsHelperLane", 6, _ANY),
    ("QuadVote", 7, f"library pixel {_GROUPED}"),
    ("TextureGatherRaw..TextureStoreSample", 7, _ANY),
    ("AllocateNodeOutputRecords..GetRemainingRecursionLevels", 8, "node"),
    ("BarrierByMemoryType..BarrierByMemoryHandle", 8, _ANY),
    ("SampleCmpGrad", 8, _ANY),
    ("SampleCmpBias", 8, f"library pixel {_GROUPED}"),
    ("StartVertexLocation..StartInstanceLocation", 8, "vertex"),
    ("AllocateRayQuery2..FDot", 9, _ANY),
    ("HitObject_TraceRay..HitObject_Attributes", 9, _TRACING),
    ("MaybeReorderThread", 9, "library raygeneration"),
)
_NOTHING: Final = Requirement(0, frozenset(STAGES))
# A later run overrides an earlier one.
_BY_OPERATION: Final = {
    **dict.fromkeys(DERIVATIVES, Requirement(0, frozenset(f"library pixel {_GROUPED}".split()))),
    **{
        name: Requirement(minor, frozenset(stages.split()))
        for run, minor, stages in _RUNS
        for name in operations_in(run)
    },
}
# A linker rewrites these for an older shader model, so they ask nothing of a library's.
_REWRITTEN: Final = operations_in(
    "RawBufferLoad RawBufferStore CreateHandleForLib AnnotateHandle CreateHandleFromBinding "
    "QuadVote BarrierByMemoryType"
)
_WIDE_ATOMICS: Final = (
    Flag.INT64_ATOMICS_ON_TYPED | Flag.INT64_ATOMICS_ON_GROUP_SHARED | Flag.INT64_ATOMICS_ON_HEAP
)
# Validators before 1.8 know only of the first.
_MINORS_OF_FLAGS: Final = (
    (Flag.VIEW_ID | Flag.BARYCENTRICS, 1),
    (Flag.SHADING_RATE, 4),
    (Flag.RAYTRACING_1_1 | Flag.SAMPLER_FEEDBACK, 5),
    (_WIDE_ATOMICS | Flag.RESOURCE_HEAP | Flag.SAMPLER_HEAP, 6),
    (Flag.ADVANCED_TEXTURE_OPERATIONS | Flag.WRITABLE_MSAA, 7),
    (Flag.SAMPLE_COMPARE_GRADIENT_OR_BIAS | Flag.EXTENDED_COMMAND_INFO, 8),
)
_MINORS_OF_STAGES: Final = {
    **dict.fromkeys(STAGES[STAGES.index("raygeneration") : STAGES.index("mesh")], 3),
    "mesh": 5,
    "amplification": 5,
    "node": 8,
}
# The first stage that validators before 1.N lack.
_NEW_STAGES: Final = {5: "mesh", 8: "node"}
#: These have derivatives from shader model 6.6.
COMPUTING_STAGES: Final = frozenset(["compute", "mesh", "amplification"])


def requirement_of(call: Call, operation: str, is_linked_later: bool) -> Requirement:
    needed, barrier = _BY_OPERATION.get(operation, _NOTHING), Barrier.of(call)
    if is_linked_later and operation in _REWRITTEN and barrier.has_old_form:
        needed = needed._replace(minor=0)
    if operation.startswith("Atomic") and call.type is call.context.i64:
        return needed._replace(minor=6)
    for applies, minor, stages in (
        (barrier.needs_reordering, 9, "raygeneration"),
        (barrier.needs_node, 0, "node"),
        (barrier.needs_group, 0, _GROUPED),
    ):
        if applies:
            return needed.joined(Requirement(minor, frozenset(["library", *stages.split()])))
    return needed


def reached_functions(*roots: Function) -> list[Function]:
    """The definitions that these lead to, with themselves."""
    reached = References(*roots, through_globals=True, through_metadata=False).globals
    functions = [each for each in dict.fromkeys([*roots, *reached]) if isinstance(each, Function)]
    return [each for each in functions if not each.is_declaration]


def stated_needs(
    usage: Usage, function: Function, entry: Entry | None, counts_annotations: bool
) -> tuple[Requirement, int]:
    """What RDAT says of a library's function: its requirement, and its shader flags."""
    declared, is_old = usage.declared, usage.declared.is_validated_before(8)
    lacking = [name for minor, name in _NEW_STAGES.items() if declared.is_validated_before(minor)]
    known = STAGES[: STAGES.index(lacking[0])] if lacking else STAGES
    needed = Requirement(0, frozenset([entry.stage] if entry else known))
    flags = int(declared.flags & Flag.NATIVE_LOW_PRECISION)
    for each in [function] if is_old else reached_functions(function):
        flags |= usage.by_function[each]
        for call, operation in operation_calls(each):
            needed = needed.joined(_as_stated(call, operation, declared, counts_annotations))
    minors = [minor for mask, minor in _MINORS_OF_FLAGS[: 1 if is_old else None] if flags & mask]
    minors += [2] if flags & Flag.LOW_PRECISION and flags & Flag.NATIVE_LOW_PRECISION else []
    if entry and not is_old:
        minors += [_MINORS_OF_STAGES.get(entry.stage, 0), _minor_of_wave_size(entry)]
        if flags & USES_DERIVATIVES and entry.stage in COMPUTING_STAGES:
            minors.append(6)
            flags |= 0 if entry.stage == "compute" else Flag.MESH_DERIVATIVES
    return needed._replace(minor=max([needed.minor, *minors])), flags


def _as_stated(
    call: Call, operation: str, declared: Declarations, counts_annotations: bool
) -> Requirement:
    """With the slips of older validators, which compare RDAT with their own."""
    needed = requirement_of(call, operation, is_linked_later=True)
    if operation in DERIVATIVES and declared.is_validated_before(8):
        return needed._replace(stages=needed.stages - COMPUTING_STAGES)
    if operation.startswith(("Wave", "Quad", "Barrier")) and declared.is_validated_before(5):
        return needed._replace(stages=_NOTHING.stages)
    is_annotation = operation in ("AnnotateHandle", "CreateHandleFromBinding")
    counts = counts_annotations or declared.validator_version == (1, 6)
    return needed._replace(minor=6) if is_annotation and counts else needed


def _minor_of_wave_size(entry: Entry) -> int:
    is_range = any(fields_of(entry.properties.get(WAVE_SIZE_RANGE))[1:2])
    return 8 if is_range else 6 if entry.wave_sizes else 0
