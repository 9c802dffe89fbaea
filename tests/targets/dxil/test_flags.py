"""The flags that bcio works out are those that DXC states, for each flag that DXC can set."""

import pytest

import bcio
from bcio.containers.dxbc import Container
from bcio.ir.metadata import MDTuple
from bcio.shader.flags import Flag, Usage, features_of, state_flags, true_flags
from bcio.shader.metadata import read_declarations
from tests.targets.dxil.support import dxc, edited, every_shader, shader

OUT = "RWStructuredBuffer<uint> o;"
COMPUTE = "[numthreads(4, 2, 1)] void main(uint i : SV_GroupIndex)"
PIXEL = "float4 main(float4 c : C) : SV_Target"

CASES = {
    "DOUBLES": (
        "cs_6_0",
        f"{OUT} {COMPUTE} {{ o[0] = float(asdouble(o[1], i) * asdouble(i, i)); }}",
    ),
    "DOUBLE_EXTENSIONS": ("cs_6_0", f"{OUT} {COMPUTE} {{ o[0] = double(i) / double(o[1]); }}"),
    "LOW_PRECISION": (
        "ps_6_0",
        "min16float4 main(min16float4 c : C) : SV_Target { return c * c; }",
    ),
    "MSAD": ("cs_6_0", f"{OUT} {COMPUTE} {{ o[0] = msad4(i, uint2(i, o[1]), 0).x; }}"),
    "VIEWPORT_OR_TARGET_INDEX": (
        "vs_6_0",
        "float4 main(out uint v : SV_ViewportArrayIndex) : SV_Position { v = 1; return 0; }",
    ),
    "INNER_COVERAGE": (
        "ps_6_0",
        "float4 main(uint c : SV_InnerCoverage) : SV_Target { return c; }",
    ),
    "STENCIL_REF": (
        "ps_6_0",
        "float4 main(out uint s : SV_StencilRef) : SV_Target { s = 1; return 0; }",
    ),
    "TILED_RESOURCES": (
        "ps_6_0",
        f"Texture2D t; {PIXEL} {{ uint s; t.Load(0, 0, s); return CheckAccessFullyMapped(s); }}",
    ),
    "TYPED_UAV_LOADS": ("ps_6_0", f"RWTexture2D<float4> t[2]; {PIXEL} {{ return t[c.z][c.xy]; }}"),
    "TYPED_UAV_LOADS bound": ("ps_6_6", f"RWBuffer<float4> t; {PIXEL} {{ return t[c.x]; }}"),
    "TYPED_UAV_LOADS library": (
        "lib_6_3",
        "RWBuffer<float2> t; export float f(uint i) { return t[i].y; }",
    ),
    "MANY_UAVS": ("ps_6_0", f"RWBuffer<float> t[9]; {PIXEL} {{ return t[c.x][0]; }}"),
    "UAVS_AT_EVERY_STAGE": ("vs_6_0", f"{OUT} float4 main() : SV_Position {{ return o[0]; }}"),
    "RASTERIZER_ORDERED_VIEWS": (
        "ps_6_0",
        f"RasterizerOrderedBuffer<float> t; {PIXEL} {{ return t[0]; }}",
    ),
    "WAVE_OPERATIONS": ("ps_6_0", f"{PIXEL} {{ return QuadReadAcrossX(c); }}"),
    "BARYCENTRICS": ("ps_6_1", "float3 main(float3 b : SV_Barycentrics) : SV_Target { return b; }"),
    "SHADING_RATE": ("ps_6_4", "float4 main(uint r : SV_ShadingRate) : SV_Target { return r; }"),
    "RAYTRACING_1_1": (
        "cs_6_5",
        f"{OUT} RaytracingAccelerationStructure a; {COMPUTE} {{ RayQuery<0> q; "
        "q.TraceRayInline(a, 0, 1, (RayDesc)0); o[0] = q.Proceed(); }",
    ),
    "INT64_ATOMICS_ON_TYPED": (
        "cs_6_6",
        f"RWBuffer<uint64_t> t; {COMPUTE} {{ InterlockedAdd(t[i], 1); }}",
    ),
    "INT64_ATOMICS_ON_HEAP": (
        "cs_6_6",
        f"{COMPUTE} {{ RWByteAddressBuffer b = ResourceDescriptorHeap[i]; uint64_t old; "
        "b.InterlockedAdd64(0, 1, old); }",
    ),
    "MESH_DERIVATIVES": (
        "as_6_6",
        f"struct P {{ float x; }}; {COMPUTE} "
        "{ P p = { ddx(float(i)) }; DispatchMesh(1, 1, 1, p); }",
    ),
}


def assert_flags_are_found(container):
    module = bcio.load(container)
    stated = read_declarations(module).flags
    assert features_of(stated) == Container.parse(container).features
    chosen = stated & (Flag.DISABLE_OPTIMIZATIONS | Flag.NATIVE_LOW_PRECISION)
    state_flags(module, chosen)
    assert Flag(true_flags(Usage(module, read_declarations(module)))) == Flag(stated)
    return stated


@every_shader
def test_the_fixtures(name):
    assert_flags_are_found(shader(name))


@pytest.mark.parametrize("case", CASES)
def test_each_flag(case):
    profile, source = CASES[case]
    assert assert_flags_are_found(dxc().compile(source, profile)) & Flag[case.split()[0]]


def test_a_vector_that_is_only_passed_on_calls_for_nothing():
    source = "export void copy(in double2 a[2], inout double2 b[2]) { b[1] = a[0]; }"
    assert assert_flags_are_found(dxc().compile(source, "lib_6_3")) == 0


def test_a_flag_that_only_the_state_objects_call_for_survives_an_edit():
    source = """
        RaytracingPipelineConfig1 config = { 1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES };
        export float f(float x) { return x * 2; }
    """
    module, _ = edited(dxc().compile(source, "lib_6_5"), "2.000000e+00", "3.000000e+00")
    saved = module.to_bytes()
    dxc().validate(saved)
    assert "raytracing_1_1" in bcio.read_shader(saved).flags


def test_the_compilers_word_stands_until_the_use_changes():
    """A compiler with other rules is played by a shader whose wave flag is taken away."""
    before, now = (bcio.load(shader("cs_wave_compact")) for _ in range(2))
    stated = read_declarations(before).flags & ~Flag.WAVE_OPERATIONS
    state_flags(before, stated)
    usages = [Usage(module, read_declarations(module)) for module in (now, before)]
    assert true_flags(*usages) == stated
    assert true_flags(usages[0]) == stated | Flag.WAVE_OPERATIONS


NEWER_CASES = {
    "TILED_RESOURCES": (
        "ps_6_6",
        f"Texture2D t; SamplerState s; {PIXEL} {{ return t.Sample(s, c.xy, 0, 1.5); }}",
    ),
    "EXTENDED_COMMAND_INFO": (
        "vs_6_8",
        "float4 main(int v : SV_StartVertexLocation) : SV_Position { return v; }",
    ),
    "SAMPLE_COMPARE_GRADIENT_OR_BIAS": (
        "ps_6_8",
        f"Texture2D<float> t; SamplerComparisonState s; {PIXEL} "
        "{ return t.SampleCmpBias(s, c.xy, 0, 1); }",
    ),
    "WRITABLE_MSAA": (
        "ps_6_7",
        f"RWTexture2DMS<float, 4> t; {PIXEL} {{ t.sample[1][c.xy] = 1; return 0; }}",
    ),
}


@pytest.mark.parametrize("flag", NEWER_CASES)
def test_each_flag_of_validator_1_8(flag):
    profile, source = NEWER_CASES[flag]
    shader = dxc("1.8").compile(source, profile, flags=["-res-may-alias"])
    assert assert_flags_are_found(shader) & Flag[flag]


def flags_for(container, minor, *replacements):
    """No validator here judges 1.9. The rules are those of DXC's source."""
    module, _ = edited(container, *replacements)
    for name, index in (("dx.shaderModel", 2), ("dx.valver", 1)):
        operands = list(module.named_metadata[name][0].operands)
        operands[index] = module.context.i32(minor)
        module.named_metadata[name] = [MDTuple.get(module.context, operands)]
    return Flag(true_flags(Usage(module, read_declarations(module))))


def test_sampler_feedback_follows_the_code_from_validator_1_9():
    source = f"""FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> f; Texture2D t; SamplerState s;
        {PIXEL} {{ f.WriteSamplerFeedback(t, s, c.xy); return 0; }}"""
    container = dxc("1.8").compile(source, "ps_6_5")
    assert not assert_flags_are_found(dxc().compile(source, "ps_6_5")) & Flag.SAMPLER_FEEDBACK
    assert Flag.SAMPLER_FEEDBACK not in flags_for(container, 8)
    assert Flag.SAMPLER_FEEDBACK in flags_for(container, 9)


@pytest.mark.parametrize(("type", "counts"), [("i64", True), ("<2 x i64>", False)])
def test_only_scalars_count_in_shader_model_6_9(type, counts):
    code = f"%wide = add {type} zeroinitializer, zeroinitializer\nret void"
    assert (Flag.INT64 in flags_for(shader("ps_solid"), 9, "ret void", code)) == counts
