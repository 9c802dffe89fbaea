"""The function that each operation is called through, up to shader model 6.8."""

from __future__ import annotations

from typing import Final, NamedTuple

from bcio.errors import IRError
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import FloatType, FunctionType, IntegerType, PointerType, StructType, Type
from bcio.records.dxil_operations import PREFIX
from bcio.shader.operations import operations_in

#: Stands for the type that a function is overloaded on.
OVERLOAD: Final = "T"
#: The overload that is any struct, or a pointer to one.
ANY_STRUCT: Final = "struct"

_SHORT: Final = "f16 f32"
_FLOATS: Final = "f16 f32 f64"
_INTEGERS: Final = "i16 i32 i64"
_NARROW: Final = "f16 f32 i16 i32"
_ALL: Final = f"{_FLOATS} {_INTEGERS}"
_PURE, _READS, _WRITES, _BARRIER, _ENDS = "readnone", "readonly", "", "noduplicate", "noreturn"
_SAMPLE: Final = "ResRet <- Handle*2 f32*4"
_ELEMENT: Final = "i32 i32 i8"
_FEEDBACK: Final = "void <- Handle*3 f32*4"
_QUERY: Final = "RayQuery_"

# The operations; their overloads; their effect; their result and their parameters after the
# operation's number, where `*N` repeats a type; and their function, if it is not named after them.
_ROWS: Final = (
    ("TempRegLoad", _NARROW, _READS, "T <- i32"),
    ("TempRegStore", _NARROW, _WRITES, "void <- i32 T"),
    ("LoadInput LoadOutputControlPoint", _NARROW, _PURE, f"T <- {_ELEMENT} i32"),
    ("LoadPatchConstant", _NARROW, _PURE, f"T <- {_ELEMENT}"),
    ("StoreOutput StorePatchConstant", _NARROW, _WRITES, f"void <- {_ELEMENT} T"),
    ("StoreVertexOutput StorePrimitiveOutput", _NARROW, _WRITES, f"void <- {_ELEMENT} T i32"),
    ("EvalSnapped", _SHORT, _PURE, f"T <- {_ELEMENT} i32 i32"),
    ("EvalSampleIndex", _SHORT, _PURE, f"T <- {_ELEMENT} i32"),
    ("EvalCentroid", _SHORT, _PURE, f"T <- {_ELEMENT}"),
    ("AttributeAtVertex", _NARROW, _PURE, f"T <- {_ELEMENT} i8"),
    # Arithmetic
    ("FAbs Saturate", _FLOATS, _PURE, "T <- T", "unary"),
    ("Cos..Round_z DerivCoarseX..DerivFineY", _SHORT, _PURE, "T <- T", "unary"),
    ("Bfrev", _INTEGERS, _PURE, "T <- T", "unary"),
    ("IsNaN..IsNormal", _SHORT, _PURE, "i1 <- T", "isSpecialFloat"),
    ("Countbits..FirstbitSHi", _INTEGERS, _PURE, "i32 <- T", "unaryBits"),
    ("FMax FMin", _FLOATS, _PURE, "T <- T T", "binary"),
    ("IMax..UMin", _INTEGERS, _PURE, "T <- T T", "binary"),
    ("IMul..UDiv", "i32", _PURE, "twoi32 <- T T", "binaryWithTwoOuts"),
    ("UAddc USubb", "i32", _PURE, "i32c <- T T", "binaryWithCarryOrBorrow"),
    ("FMad", _FLOATS, _PURE, "T <- T*3", "tertiary"),
    ("Fma", "f64", _PURE, "T <- T*3", "tertiary"),
    ("IMad UMad", _INTEGERS, _PURE, "T <- T*3", "tertiary"),
    ("Msad..Ubfe", "i32 i64", _PURE, "T <- T*3", "tertiary"),
    ("Bfi", "i32", _PURE, "T <- T*4", "quaternary"),
    ("Dot2", _SHORT, _PURE, "T <- T*4"),
    ("Dot3", _SHORT, _PURE, "T <- T*6"),
    ("Dot4", _SHORT, _PURE, "T <- T*8"),
    ("Dot2AddHalf", "f32", _PURE, "T <- T f16*4"),
    ("Dot4AddI8Packed Dot4AddU8Packed", "i32", _PURE, "T <- T*3", "dot4AddPacked"),
    ("MakeDouble", "f64", _PURE, "T <- i32 i32"),
    ("SplitDouble", "f64", _PURE, "splitdouble <- T"),
    ("BitcastI16toF16", "", _PURE, "f16 <- i16"),
    ("BitcastF16toI16", "", _PURE, "i16 <- f16"),
    ("BitcastI32toF32 LegacyF16ToF32", "", _PURE, "f32 <- i32"),
    ("BitcastF32toI32 LegacyF32ToF16", "", _PURE, "i32 <- f32"),
    ("BitcastI64toF64", "", _PURE, "f64 <- i64"),
    ("BitcastF64toI64", "", _PURE, "i64 <- f64"),
    ("LegacyDoubleToFloat", "", _PURE, "f32 <- f64"),
    ("LegacyDoubleToSInt32 LegacyDoubleToUInt32", "", _PURE, "i32 <- f64"),
    ("Unpack4x8", "i16 i32", _PURE, "four <- i8 i32"),
    ("Pack4x8", "i16 i32", _PURE, "i32 <- i8 T*4"),
    # Resources
    ("CreateHandle", "", _READS, "Handle <- i8 i32 i32 i1"),
    ("CreateHandleForLib", ANY_STRUCT, _READS, "Handle <- T"),
    ("CreateHandleFromBinding", "", _PURE, "Handle <- ResBind i32 i1"),
    ("CreateHandleFromHeap", "", _PURE, "Handle <- i32 i1 i1"),
    ("AnnotateHandle", "", _PURE, "Handle <- Handle ResourceProperties"),
    ("CBufferLoad", f"{_ALL} i8", _READS, "T <- Handle i32 i32", "cbufferLoad"),
    ("CBufferLoadLegacy", _ALL, _READS, "CBufRet <- Handle i32", "cbufferLoadLegacy"),
    ("Sample SampleLevel", _NARROW, _READS, f"{_SAMPLE} i32*3 f32"),
    ("SampleBias", _NARROW, _READS, f"{_SAMPLE} i32*3 f32*2"),
    ("SampleGrad", _NARROW, _READS, f"{_SAMPLE} i32*3 f32*7"),
    ("SampleCmpLevelZero", _SHORT, _READS, f"{_SAMPLE} i32*3 f32"),
    ("SampleCmp SampleCmpLevel", _SHORT, _READS, f"{_SAMPLE} i32*3 f32*2"),
    ("SampleCmpBias", _SHORT, _READS, f"{_SAMPLE} i32*3 f32*3"),
    ("SampleCmpGrad", _SHORT, _READS, f"{_SAMPLE} i32*3 f32*8"),
    ("TextureGather", _NARROW, _READS, f"{_SAMPLE} i32*3"),
    ("TextureGatherCmp", _NARROW, _READS, f"{_SAMPLE} i32*3 f32"),
    ("TextureGatherRaw", _INTEGERS, _READS, f"{_SAMPLE} i32*2"),
    ("CalculateLOD", "f32", _READS, "T <- Handle*2 f32*3 i1"),
    ("TextureLoad", _NARROW, _READS, "ResRet <- Handle i32*7"),
    ("TextureStore", _NARROW, _WRITES, "void <- Handle i32*3 T*4 i8"),
    ("TextureStoreSample", _NARROW, _WRITES, "void <- Handle i32*3 T*4 i8 i32"),
    ("BufferLoad", _NARROW, _READS, "ResRet <- Handle i32 i32"),
    ("BufferStore", _NARROW, _WRITES, "void <- Handle i32 i32 T*4 i8"),
    ("RawBufferLoad", _ALL, _READS, "ResRet <- Handle i32 i32 i8 i32"),
    ("RawBufferStore", _ALL, _WRITES, "void <- Handle i32 i32 T*4 i8 i32"),
    ("BufferUpdateCounter", "", _WRITES, "i32 <- Handle i8"),
    ("CheckAccessFullyMapped", "i32", _READS, "i1 <- T"),
    ("GetDimensions", "", _READS, "Dimensions <- Handle i32"),
    ("Texture2DMSGetSamplePosition", "", _READS, "SamplePos <- Handle i32"),
    ("RenderTargetGetSamplePosition", "", _READS, "SamplePos <- i32"),
    ("RenderTargetGetSampleCount GetRemainingRecursionLevels", "", _READS, "i32 <-"),
    ("AtomicBinOp", "i32 i64", _WRITES, "T <- Handle i32*4 T"),
    ("AtomicCompareExchange", "i32 i64", _WRITES, "T <- Handle i32*3 T T"),
    ("WriteSamplerFeedback WriteSamplerFeedbackLevel", "", _WRITES, f"{_FEEDBACK} f32"),
    ("WriteSamplerFeedbackBias", "", _WRITES, f"{_FEEDBACK} f32*2"),
    ("WriteSamplerFeedbackGrad", "", _WRITES, f"{_FEEDBACK} f32*7"),
    ("Barrier", "", _BARRIER, "void <- i32"),
    ("BarrierByMemoryType", "", _BARRIER, "void <- i32 i32"),
    ("BarrierByMemoryHandle", "", _BARRIER, "void <- Handle i32"),
    # System values, and the work of single stages
    ("SampleIndex..InnerCoverage FlattenedThreadIdInGroup ViewID", "i32", _PURE, "T <-"),
    (
        "OutputControlPointID PrimitiveID StartVertexLocation..StartInstanceLocation",
        "i32",
        _PURE,
        "T <-",
    ),
    ("GSInstanceID", "i32", _PURE, "T <-", "gsInstanceID"),
    ("ThreadId..ThreadIdInGroup", "i32", _PURE, "T <- i32"),
    ("DomainLocation WorldRayOrigin..ObjectRayDirection", "f32", _PURE, "T <- i8"),
    ("IsHelperLane", "i1", _READS, "T <-"),
    ("CycleCounterLegacy", "", _WRITES, "twoi32 <-"),
    ("Discard", "", _WRITES, "void <- i1"),
    ("EmitStream..EmitThenCutStream", "", _WRITES, "void <- i8"),
    ("SetMeshOutputCounts", "", _WRITES, "void <- i32 i32"),
    ("EmitIndices", "", _WRITES, "void <- i32*4"),
    ("GetMeshPayload", ANY_STRUCT, _READS, "T <-"),
    ("DispatchMesh", ANY_STRUCT, _WRITES, "void <- i32*3 T"),
    # Waves
    ("WaveIsFirstLane", "", _WRITES, "i1 <-"),
    ("WaveGetLaneIndex", "", _READS, "i32 <-"),
    ("WaveGetLaneCount", "", _PURE, "i32 <-"),
    ("WaveAnyTrue WaveAllTrue", "", _WRITES, "i1 <- i1"),
    ("WaveActiveBallot", "", _WRITES, "fouri32 <- i1"),
    ("WaveAllBitCount", "", _WRITES, "i32 <- i1", "waveAllOp"),
    ("WavePrefixBitCount", "", _WRITES, "i32 <- i1", "wavePrefixOp"),
    ("WaveActiveAllEqual", f"{_ALL} i1 i8", _WRITES, "i1 <- T"),
    ("WaveReadLaneAt QuadReadLaneAt", f"{_ALL} i1 i8", _WRITES, "T <- T i32"),
    ("WaveReadLaneFirst", f"{_ALL} i1 i8", _WRITES, "T <- T"),
    ("WaveActiveOp", f"{_ALL} i1 i8", _WRITES, "T <- T i8 i8"),
    ("WavePrefixOp", f"{_ALL} i8", _WRITES, "T <- T i8 i8"),
    ("WaveActiveBit", f"{_INTEGERS} i8", _WRITES, "T <- T i8"),
    ("WaveMatch", f"{_ALL} i8", _WRITES, "fouri32 <- T"),
    ("WaveMultiPrefixOp", f"{_ALL} i8", _WRITES, "T <- T i32*4 i8 i8"),
    ("WaveMultiPrefixBitCount", "", _WRITES, "i32 <- i1 i32*4"),
    ("QuadOp", f"{_ALL} i8", _WRITES, "T <- T i8"),
    ("QuadVote", "i1", _WRITES, "T <- T i8"),
    # Ray tracing
    ("InstanceID..RayFlags PrimitiveIndex GeometryIndex", "i32", _PURE, "T <-"),
    ("DispatchRaysIndex DispatchRaysDimensions", "i32", _PURE, "T <- i8"),
    ("ObjectToWorld WorldToObject", "f32", _PURE, "T <- i32 i8"),
    ("RayTMin", "f32", _PURE, "T <-"),
    ("RayTCurrent", "f32", _READS, "T <-"),
    ("IgnoreHit AcceptHitAndEndSearch", "", _ENDS, "void <-"),
    ("TraceRay", ANY_STRUCT, _WRITES, "void <- Handle i32*5 f32*8 T"),
    ("ReportHit", ANY_STRUCT, _WRITES, "i1 <- f32 i32 T"),
    ("CallShader", ANY_STRUCT, _WRITES, "void <- i32 T"),
    ("AllocateRayQuery", "", _WRITES, "i32 <- i32"),
    (f"{_QUERY}TraceRayInline", "", _WRITES, "void <- i32 Handle i32 i32 f32*8"),
    (f"{_QUERY}Proceed", "i1", _WRITES, "T <- i32"),
    (f"{_QUERY}Abort {_QUERY}CommitNonOpaqueTriangleHit", "", _WRITES, "void <- i32"),
    (f"{_QUERY}CommitProceduralPrimitiveHit", "", _WRITES, "void <- i32 f32"),
    # Work graphs
    ("AllocateNodeOutputRecords", "", _WRITES, "NodeRecordHandle <- NodeHandle i32 i1"),
    ("GetNodeRecordPtr", ANY_STRUCT, _PURE, "T <- NodeRecordHandle i32"),
    ("IncrementOutputCount", "", _WRITES, "void <- NodeHandle i32 i1"),
    ("OutputComplete", "", _WRITES, "void <- NodeRecordHandle"),
    ("GetInputRecordCount", "", _READS, "i32 <- NodeRecordHandle"),
    ("FinishedCrossGroupSharing", "", _WRITES, "i1 <- NodeRecordHandle"),
    ("BarrierByNodeRecordHandle", "", _BARRIER, "void <- NodeRecordHandle i32"),
    ("CreateNodeOutputHandle", "", _PURE, "NodeHandle <- i32"),
    ("IndexNodeHandle", "", _PURE, "NodeHandle <- NodeHandle i32"),
    ("AnnotateNodeHandle", "", _PURE, "NodeHandle <- NodeHandle NodeInfo"),
    ("CreateNodeInputRecordHandle", "", _PURE, "NodeRecordHandle <- i32"),
    ("AnnotateNodeRecordHandle", "", _PURE, "NodeRecordHandle <- NodeRecordHandle NodeRecordInfo"),
    ("NodeOutputIsValid", "", _READS, "i1 <- NodeHandle"),
)
# The state of a ray query: the operations without their prefix, the overload, and the shape.
_QUERY_STATE: Final = (
    ("CommittedStatus CandidateType RayFlags", "i32", "Scalar"),
    ("CandidateInstanceIndex..CandidatePrimitiveIndex", "i32", "Scalar"),
    ("CommittedInstanceIndex..CommittedPrimitiveIndex", "i32", "Scalar"),
    ("CandidateInstanceContributionToHitGroupIndex", "i32", "Scalar"),
    ("CommittedInstanceContributionToHitGroupIndex", "i32", "Scalar"),
    ("CandidateProceduralPrimitiveNonOpaque..CommittedTriangleFrontFace", "i1", "Scalar"),
    ("RayTMin..CommittedRayT", "f32", "Scalar"),
    ("CandidateTriangleBarycentrics CommittedTriangleBarycentrics", "f32", "Vector"),
    ("WorldRayOrigin WorldRayDirection", "f32", "Vector"),
    ("CandidateObjectRayOrigin CandidateObjectRayDirection", "f32", "Vector"),
    ("CommittedObjectRayOrigin CommittedObjectRayDirection", "f32", "Vector"),
    ("CandidateObjectToWorld3x4..CommittedWorldToObject3x4", "f32", "Matrix"),
)
_QUERY_SHAPES: Final = {"Scalar": "T <- i32", "Vector": "T <- i32 i8", "Matrix": "T <- i32 i32 i8"}

# The members of `%dx.types.NAME`.
_STRUCTS: Final = {
    **dict.fromkeys(["Handle", "NodeHandle", "NodeRecordHandle"], "pointer"),
    **dict.fromkeys(["twoi32", "splitdouble", "ResourceProperties"], "i32 i32"),
    **dict.fromkeys(["NodeInfo", "NodeRecordInfo"], "i32 i32"),
    **dict.fromkeys(["Dimensions", "fouri32"], "i32*4"),
    "i32c": "i32 i1",
    "SamplePos": "f32 f32",
    "ResBind": "i32*3 i8",
}
_FLOAT_TYPES: Final = {"f16": "half", "f32": "float", "f64": "double"}
_ROW_BITS: Final = 128


class Prototype(NamedTuple):
    function: str
    overloads: list[str]
    effect: str
    #: The result, and then the parameters with the operation's number.
    words: list[str]

    def name(self, overload: Type | None) -> str:
        return PREFIX + self.function + ("" if overload is None else f".{spelling(overload)}")

    def type(self, module: Module, overload: Type | None) -> FunctionType:
        # A struct that the module lacks is made anew each time that it is asked for.
        types = {word: type_named(module, word, overload) for word in dict.fromkeys(self.words)}
        result, *parameters = [types[word] for word in self.words]
        return FunctionType.get(result, parameters)

    def takes(self, overload: Type) -> bool:
        is_struct = isinstance(_held(overload), StructType)
        return (ANY_STRUCT if is_struct else spelling(overload)) in self.overloads

    def declare(self, module: Module, overload: Type | None) -> Function:
        function = module.get_function(self.name(overload))
        if function is None:
            function = module.add_function(self.name(overload), self.type(module, overload))
            effects = filter(None, ["nounwind", self.effect])
            function.attributes = function.attributes.add_function(*effects)
        return function


def spelling(type: Type) -> str:
    """Such as "f32", or the name of a struct."""
    if isinstance(type, (IntegerType, FloatType)):
        return f"{'i' if isinstance(type, IntegerType) else 'f'}{scalar_width(type)}"
    held = _held(type)
    return held.name if isinstance(held, StructType) else str(type)


def is_struct_word(word: str) -> bool:
    return word in _STRUCTS or word in ("ResRet", "CBufRet", "four")


def type_named(module: Module, word: str, overload: Type | None = None) -> Type:
    context = module.context
    if word in _STRUCTS:
        return struct_named(
            module, f"dx.types.{word}", [type_named(module, w) for w in _words(_STRUCTS[word])]
        )
    if word == "pointer":
        return module.pointer_to(context.i8)
    if word != OVERLOAD and not is_struct_word(word):
        scalar: Type = getattr(context, _FLOAT_TYPES.get(word, word))
        return scalar
    if overload is None:
        raise IRError("the operation needs an overload")
    return overload if word == OVERLOAD else _result_struct(module, word, overload)


def struct_named(module: Module, name: str, members: list[Type]) -> StructType:
    """The module's struct of this name, or else a new one."""
    return module.get_struct(name) or StructType.create(module.context, name, members)


def _result_struct(module: Module, word: str, element: Type) -> StructType:
    suffix = spelling(element)
    if word == "four":
        return struct_named(module, f"dx.types.four{suffix}", [element] * 4)
    if word == "ResRet":
        return struct_named(
            module, f"dx.types.ResRet.{suffix}", [*[element] * 4, module.context.i32]
        )
    count = _ROW_BITS // (8 * module.layout.alloc_size(element))
    name = f"dx.types.CBufRet.{suffix}{'.8' if count == 8 else ''}"
    return struct_named(module, name, [element] * count)


def _held(type: Type) -> Type | None:
    return type.pointee if isinstance(type, PointerType) else type


def _words(text: str) -> list[str]:
    repeats = [word.partition("*") for word in text.split()]
    return [word for word, _, count in repeats for _ in range(int(count or 1))]


def _prototypes(
    runs: str, overloads: str, effect: str, form: str, function: str = ""
) -> dict[str, Prototype]:
    words = _words(form.replace("<-", "i32"))
    return {
        name: Prototype(function or name[0].lower() + name[1:], overloads.split(), effect, words)
        for name in operations_in(runs)
    }


def _query_row(runs: str, overload: str, shape: str) -> tuple[str, ...]:
    prefixed = " ".join(_QUERY + run.replace("..", f"..{_QUERY}") for run in runs.split())
    return prefixed, overload, _READS, _QUERY_SHAPES[shape], f"rayQuery_State{shape}"


PROTOTYPES: Final = {
    name: prototype
    for row in (*_ROWS, *[_query_row(*each) for each in _QUERY_STATE])
    for name, prototype in _prototypes(*row).items()
}
