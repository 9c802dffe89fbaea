"""The shader flags of `!dx.entryPoints`, which must say exactly what the shader uses."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntFlag
from functools import reduce
from operator import or_
from typing import Final

from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantFloat, ConstantUndef
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.module import Module
from bcio.ir.types import PointerType
from bcio.ir.values import Value
from bcio.records.dxil_operations import CODES
from bcio.shader.metadata import FLAGS, GROUP_SHARED_SPACE, UNBOUNDED, Declarations, Entry
from bcio.shader.nodes import set_property
from bcio.shader.operations import Barrier, Handles, constant_argument, operation_of


class Flag(IntFlag):
    DISABLE_OPTIMIZATIONS = 1 << 0
    DISABLE_MATH_REFACTORING = 1 << 1
    DOUBLES = 1 << 2
    EARLY_DEPTH_STENCIL = 1 << 3
    RAW_AND_STRUCTURED_BUFFERS = 1 << 4
    LOW_PRECISION = 1 << 5
    DOUBLE_EXTENSIONS = 1 << 6
    MSAD = 1 << 7
    ALL_RESOURCES_BOUND = 1 << 8
    VIEWPORT_OR_TARGET_INDEX = 1 << 9
    INNER_COVERAGE = 1 << 10
    STENCIL_REF = 1 << 11
    TILED_RESOURCES = 1 << 12
    TYPED_UAV_LOADS = 1 << 13
    LEVEL_9_COMPARISON_FILTERING = 1 << 14
    MANY_UAVS = 1 << 15
    UAVS_AT_EVERY_STAGE = 1 << 16
    SHADER_MODEL_4_BUFFERS = 1 << 17
    RASTERIZER_ORDERED_VIEWS = 1 << 18
    WAVE_OPERATIONS = 1 << 19
    INT64 = 1 << 20
    VIEW_ID = 1 << 21
    BARYCENTRICS = 1 << 22
    NATIVE_LOW_PRECISION = 1 << 23
    SHADING_RATE = 1 << 24
    RAYTRACING_1_1 = 1 << 25
    SAMPLER_FEEDBACK = 1 << 26
    INT64_ATOMICS_ON_TYPED = 1 << 27
    INT64_ATOMICS_ON_GROUP_SHARED = 1 << 28
    MESH_DERIVATIVES = 1 << 29
    RESOURCE_HEAP = 1 << 30
    SAMPLER_HEAP = 1 << 31
    INT64_ATOMICS_ON_HEAP = 1 << 32
    RESOURCES_DO_NOT_ALIAS = 1 << 33
    ADVANCED_TEXTURE_OPERATIONS = 1 << 34
    WRITABLE_MSAA = 1 << 35
    SAMPLE_COMPARE_GRADIENT_OR_BIAS = 1 << 37
    EXTENDED_COMMAND_INFO = 1 << 38


# These two describe a function in RDAT, and never a module.
USES_DERIVATIVES, REQUIRES_GROUP = 1 << 39, 1 << 40


def _union(flags: Iterable[int]) -> int:
    return reduce(or_, map(int, flags), 0)


# The compiler's options and the author set these. All the others follow from the module.
_CHOSEN: Final = (
    Flag.DISABLE_OPTIMIZATIONS
    | Flag.DISABLE_MATH_REFACTORING
    | Flag.EARLY_DEPTH_STENCIL
    | Flag.ALL_RESOURCES_BOUND
    | Flag.LEVEL_9_COMPARISON_FILTERING
    | Flag.NATIVE_LOW_PRECISION
)
_DERIVED: Final = _union(Flag) & ~int(_CHOSEN)

# For each bit of SFI0, the bit of the shader flags that it repeats. See `features_of` for -1.
_FEATURE_SOURCES: Final = (
    *(2, 17, 16, 15, -1, 6, 7, 14, 12, 11, 10, 13, 18, 9, 19, 20, 21),
    *(22, -1, 24, 25, 26, 27, 28, 29, 30, 31, 36, 32, 34, 35, 37, 38),
    *(-1, -1, -1, -1, -1, -1, -1, 39, 40),
)
_MINIMUM_PRECISION_FEATURE: Final = 1 << 4
_NATIVE_PRECISION_FEATURE: Final = 1 << 18

DERIVATIVES: Final = frozenset(
    [
        *("Sample", "SampleBias", "SampleCmp", "SampleCmpBias", "CalculateLOD"),
        *("DerivCoarseX", "DerivCoarseY", "DerivFineX", "DerivFineY"),
    ]
)
_BY_OPERATION: Final[dict[str, int]] = {
    **{name: Flag.WAVE_OPERATIONS for name in CODES if name.startswith(("Wave", "Quad"))},
    **{name: Flag.SAMPLER_FEEDBACK for name in CODES if name.startswith("WriteSamplerFeedback")},
    **dict.fromkeys(DERIVATIVES, USES_DERIVATIVES),
    "CheckAccessFullyMapped": Flag.TILED_RESOURCES,
    "Msad": Flag.MSAD,
    "InnerCoverage": Flag.INNER_COVERAGE,
    "ViewID": Flag.VIEW_ID,
    "AttributeAtVertex": Flag.BARYCENTRICS,
    "AllocateRayQuery": Flag.RAYTRACING_1_1,
    "AllocateRayQuery2": Flag.RAYTRACING_1_1,
    "GeometryIndex": Flag.RAYTRACING_1_1,
    "TextureGatherRaw": Flag.ADVANCED_TEXTURE_OPERATIONS,
    "SampleCmpLevel": Flag.ADVANCED_TEXTURE_OPERATIONS,
    "TextureStoreSample": Flag.ADVANCED_TEXTURE_OPERATIONS | Flag.WRITABLE_MSAA,
    "StartVertexLocation": Flag.EXTENDED_COMMAND_INFO,
    "StartInstanceLocation": Flag.EXTENDED_COMMAND_INFO,
}
# Their last argument clamps the level of detail.
_CLAMPED: Final = (
    "Sample",
    "SampleBias",
    "SampleGrad",
    "SampleCmp",
    "SampleCmpBias",
    "SampleCmpGrad",
)
# Which argument is the first of the three texel offsets.
_OFFSETS: Final = {
    **dict.fromkeys([*_CLAMPED, "SampleLevel", "SampleCmpLevelZero"], 7),
    "TextureLoad": 6,
}
_HANDLE_MAKERS: Final = ("CreateHandle", "CreateHandleForLib", "AnnotateHandle")
_MULTISAMPLED: Final = ("Texture2DMS", "Texture2DMSArray")
# With a double or an `i64` among the operands or as the result.
_EXTENDED_DOUBLE_CODE: Final = ("fdiv", "uitofp", "sitofp", "fptoui", "fptosi", "Fma")
_ATOMIC_INSTRUCTIONS: Final = ("cmpxchg", "atomicrmw")
_ATOMIC_OPERATIONS: Final = ("AtomicBinOp", "AtomicCompareExchange")

_FEW_UAVS: Final = 8
# The first validator, as 1.N, that works each of these out.
_SINCE: Final[dict[int, int]] = {
    Flag.BARYCENTRICS: 6,
    USES_DERIVATIVES: 8,
    REQUIRES_GROUP: 8,
    Flag.SAMPLER_FEEDBACK: 9,
}


class Usage:
    """The flags that a shader's code and declarations call for."""

    def __init__(self, module: Module, declared: Declarations) -> None:
        self.module = module
        self.declared = declared
        self.handles = Handles(declared)
        context = module.context
        # A vector of these calls for nothing, even in shader model 6.9, which computes with them.
        self._by_type: dict[object, int] = {
            context.double: int(Flag.DOUBLES),
            context.i64: int(Flag.INT64),
            context.half: int(Flag.LOW_PRECISION),
            context.i16: int(Flag.LOW_PRECISION),
        }
        #: The resources that take 64-bit atomics, by class and id.
        self.wide_atomics: set[tuple[str, int]] = set()
        #: Without what the functions that it calls use.
        self.by_function: dict[Function, int] = {
            function: self._of_function(function)
            for function in module.functions
            if not function.is_declaration
        }
        self.flags = self._of_module()

    def _of_function(self, function: Function) -> int:
        declared = self.declared
        entries = [entry for entry in declared.entries if entry.target is function]
        flags = _union(map(self._of_instruction, function.instructions))
        flags |= _union(map(self._of_signatures, entries))
        # The validator goes by a function's last sampling call alone, and rejects any other flags.
        samplings = [name for name in map(operation_of, function.instructions) if name in _CLAMPED]
        if samplings and samplings[-1] in ("SampleCmpGrad", "SampleCmpBias"):
            flags |= Flag.SAMPLE_COMPARE_GRADIENT_OR_BIAS
        stages = [declared.stage]
        if declared.is_validated_before(8):
            # Until then a UAV counts once it is declared, and from then on once it is used.
            uavs = [each for each in declared.bindings if each.resource_class == "uav"]
            flags |= _union(_of_uav(each.kind) for each in uavs)
        else:
            stages += [entry.stage for entry in entries]
        if flags & USES_DERIVATIVES and {"mesh", "amplification"}.intersection(stages):
            flags |= Flag.MESH_DERIVATIVES
        unknown = [flag for flag, minor in _SINCE.items() if declared.is_validated_before(minor)]
        return int(flags & ~_union(unknown))

    def _of_module(self) -> int:
        declared = self.declared
        flags = _union(self.by_function.values()) | self._of_resources()
        # An option can withhold this promise, so it may lapse but is never made here.
        flags &= declared.flags | ~int(Flag.RESOURCES_DO_NOT_ALIAS)
        if declared.is_library and declared.is_validated_before(8):
            # State objects can call for it too, and only the container has those.
            flags |= declared.flags & Flag.RAYTRACING_1_1
        return int(flags & ~(USES_DERIVATIVES | REQUIRES_GROUP))

    def _of_instruction(self, instruction: Instruction) -> int:
        operation = operation_of(instruction)
        is_plain_call = isinstance(instruction, Call) and operation is None
        if is_plain_call or instruction.opcode in ("extractelement", "insertelement"):
            return 0
        flags = 0
        for value in (instruction, *instruction.operands):
            flags |= self._by_type.get(value.type, 0)
            if (
                isinstance(value.type, PointerType)
                and value.type.address_space == GROUP_SHARED_SPACE
            ):
                flags |= REQUIRES_GROUP
        if (operation or instruction.opcode) in _EXTENDED_DOUBLE_CODE and flags & Flag.DOUBLES:
            flags |= Flag.DOUBLE_EXTENSIONS
        if instruction.opcode in _ATOMIC_INSTRUCTIONS and flags & Flag.INT64:
            flags |= Flag.INT64_ATOMICS_ON_GROUP_SHARED
        if isinstance(instruction, Call) and operation is not None:
            flags |= _BY_OPERATION.get(operation, 0) | self._of_sampling(instruction, operation)
            flags |= REQUIRES_GROUP if Barrier.of(instruction).needs_group else 0
            if len(instruction.arguments) > 1:
                flags |= self._of_access(instruction, operation)
        return flags

    def _of_sampling(self, call: Call, operation: str) -> int:
        declared, flags = self.declared, 0
        if operation in _OFFSETS and declared.shader_model >= (6, 7):
            offsets = call.arguments[_OFFSETS[operation] :][:3]
            if not all(isinstance(offset, Constant) for offset in offsets):
                flags |= Flag.ADVANCED_TEXTURE_OPERATIONS
        is_clamped = operation in _CLAMPED and not _is_zero_or_undef(call.arguments[-1])
        if is_clamped and not declared.is_validated_before(8):
            flags |= Flag.TILED_RESOURCES
        return flags

    def _of_access(self, call: Call, operation: str) -> int:
        if operation == "CreateHandleFromHeap":
            return Flag.SAMPLER_HEAP if constant_argument(call, 2) else Flag.RESOURCE_HEAP
        if operation in _HANDLE_MAKERS and not self.declared.is_validated_before(8):
            handle = self.handles.trace(call)
            return _of_uav(handle.kind) if handle.is_uav else 0
        if operation in ("BufferLoad", "TextureLoad"):
            handle = self.handles.trace(call.arguments[1])
            is_wide = handle.is_typed and handle.component_count > 1
            counts = is_wide or self.declared.is_validated_before(1)
            return Flag.TYPED_UAV_LOADS if handle.is_uav and counts else 0
        if operation in _ATOMIC_OPERATIONS and call.type is call.context.i64:
            handle = self.handles.trace(call.arguments[1])
            flags = Flag.INT64_ATOMICS_ON_TYPED if handle.is_typed else 0
            if handle.binding is None:
                return flags | Flag.INT64_ATOMICS_ON_HEAP
            self.wide_atomics.add((handle.binding.resource_class, handle.binding.id))
            return flags
        return 0

    def _of_signatures(self, entry: Entry) -> int:
        inputs, outputs = ({each.system_name for each in side} for side in entry.signatures[:2])
        takes_index = entry.stage == "geometry" or (
            entry.stage in ("hull", "domain") and not self.declared.is_validated_before(4)
        )
        gives_index = entry.stage in ("vertex", "hull", "domain")
        indexing = (inputs if takes_index else set()) | (outputs if gives_index else set())
        rules = {
            Flag.VIEWPORT_OR_TARGET_INDEX: bool(
                indexing & {"RenderTargetArrayIndex", "ViewportArrayIndex"}
            ),
            Flag.SHADING_RATE: "ShadingRate" in inputs | outputs,
            Flag.BARYCENTRICS: "Barycentrics" in inputs,
            Flag.STENCIL_REF: "StencilRef" in outputs and entry.stage == "pixel",
        }
        return _union(flag for flag, applies in rules.items() if applies)

    def _of_resources(self) -> int:
        declared = self.declared
        uavs = [each for each in declared.bindings if each.resource_class == "uav"]
        slots = sum(_FEW_UAVS + 1 if each.size == UNBOUNDED else each.size for each in uavs)
        is_old = declared.is_validated_before(8)
        is_early_stage = declared.stage in ("vertex", "hull", "domain", "geometry") or (
            is_old and declared.stage not in ("pixel", "compute")
        )
        rules = {
            Flag.MANY_UAVS: (len(uavs) if declared.is_validated_before(6) else slots) > _FEW_UAVS,
            Flag.UAVS_AT_EVERY_STAGE: bool(uavs) and is_early_stage,
            Flag.RASTERIZER_ORDERED_VIEWS: any(each.is_rasterizer_ordered for each in uavs),
            Flag.RAW_AND_STRUCTURED_BUFFERS: any(
                each.kind in ("RawBuffer", "StructuredBuffer") for each in declared.bindings
            ),
        }
        return _union(flag for flag, applies in rules.items() if applies)


def true_flags(now: Usage, before: Usage | None = None) -> int:
    """The flags that the shader should state; `before` is the shader that it was edited from.

    Compilers differ in small ways. Where the one that made `before` did not follow the rules here,
    its word stands until the use that the flag is about changes.
    """
    derived = now.flags
    if before is not None:
        kept = (before.flags ^ before.declared.flags) & ~(before.flags ^ now.flags)
        derived = derived & ~kept | before.declared.flags & kept
    return now.declared.flags & ~_DERIVED | derived & _DERIVED


def state_flags(module: Module, flags: int) -> None:
    """Put `flags` in the first entry point. DXC leaves the tag out when there are none."""
    set_property(module, 0, FLAGS, module.context.i64(flags) if flags else None)


def features_of(flags: int) -> int:
    """The bits of the SFI0 part that go with these shader flags."""
    features = _union(
        1 << bit
        for bit, source in enumerate(_FEATURE_SOURCES)
        if source >= 0 and flags >> source & 1
    )
    if not flags & Flag.LOW_PRECISION:
        return features
    is_native = flags & Flag.NATIVE_LOW_PRECISION
    return features | (_NATIVE_PRECISION_FEATURE if is_native else _MINIMUM_PRECISION_FEATURE)


def has_16_bits(declared: Declarations) -> bool:
    """If not, an `i16` is an optimiser's and must wrap, as a minimum-precision type need not."""
    return bool(declared.flags & (Flag.LOW_PRECISION | Flag.NATIVE_LOW_PRECISION))


def flag_names(flags: int) -> tuple[str, ...]:
    known = {int(flag): str(flag.name).lower() for flag in Flag}
    bits = [bit for bit in range(flags.bit_length()) if flags >> bit & 1]
    return tuple(known.get(1 << bit, f"bit_{bit}") for bit in bits)


def _of_uav(kind: str) -> int:
    return Flag.RESOURCES_DO_NOT_ALIAS | (Flag.WRITABLE_MSAA if kind in _MULTISAMPLED else 0)


def _is_zero_or_undef(value: Value) -> bool:
    return isinstance(value, ConstantUndef) or (
        isinstance(value, ConstantFloat) and not value.value
    )
