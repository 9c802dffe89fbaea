"""Thread counts, names and signatures."""

import pytest

import bcio
from bcio.errors import IRError
from tests.shader.support import SOURCES, compiled, derived, editor_of, saved
from tests.targets.dxil.support import shader


@pytest.mark.parametrize(
    ("name", "entry", "old"),
    [
        ("resource_kinds", None, "numthreads(8, 4, 1)"),
        ("mesh_views", None, "numthreads(4, 1, 1)"),
        ("amplify", None, "numthreads(2, 2, 1)"),
        ("work_graph", "gather", "NumThreads(4, 2, 1)"),
    ],
)
def test_thread_counts(name, entry, old):
    editor = editor_of(compiled(name))
    editor.set_threads(6, 2, 3, entry=entry)
    assert old in SOURCES[name]
    wanted = compiled(SOURCES[name].replace(old, "numthreads(6, 2, 3)"))
    assert derived(saved(editor)) == derived(wanted)


def test_a_new_name():
    source = "float %s() : SV_Target { return 1; }"
    editor = editor_of(compiled(source % "main", "-T ps_6_0"))
    editor.rename_entry_point("main", "shade")
    made = saved(editor)
    assert b"shade\0" in dict(derived(made))["PSV0"]
    assert bcio.load(made, module="STAT").get_function("shade") is not None


def test_subobjects_follow_a_new_name():
    editor = editor_of(compiled("ray_subobjects"))
    editor.rename_entry_point("shade_hit", "shade_near")
    wanted = compiled(SOURCES["ray_subobjects"].replace("shade_hit", "shade_near"))
    assert derived(saved(editor)) == derived(wanted)


def test_an_input_and_an_output_give_what_dxc_gives():
    old = "void main(float4 p : P, out float4 o : SV_Position) { o = p; }"
    editor = editor_of(compiled(old, "-T vs_6_0"))
    editor.add_input("SV_InstanceID", "uint")
    editor.add_output("TAG2", "uint2")
    builder = editor.builder()
    builder.store_output("TAG2", "x", 5)
    builder.store_output("TAG2", "y", builder.load_input("SV_InstanceID"))
    new = old.replace(") {", ", uint i : SV_InstanceID, out uint2 t : TAG2) { t = uint2(5, i);")
    assert derived(saved(editor)) == derived(compiled(new, "-T vs_6_0"))


@pytest.mark.parametrize(
    ("name", "semantic", "type", "options"),
    [
        ("nothing", "SV_Target5", "half2", {}),
        ("nothing", "SV_Depth", "float", {}),
        ("nothing", "SV_StencilRef", "uint", {}),
        ("sample_compare", "sv_coverage", "uint", {}),
        ("command_info", "SV_ClipDistance", "float2", {}),
        ("command_info", "SV_RenderTargetArrayIndex", "uint", {}),
        ("command_info", "FOG", "float", {"interpolation": "centroid"}),
        ("no_points", "SV_Position", "float4", {}),
        ("domain_views", "EXTRA", "int3", {}),
        ("streams", "EXTRA", "float", {"stream": 1}),
    ],
)
def test_a_new_output(name, semantic, type, options):
    editor = editor_of(compiled(name))
    editor.add_output(semantic, type, **options)
    components = "xyzw"[: int(type[-1]) if type[-1].isdigit() else 1]
    for component in components:
        editor.builder().store_output(semantic, component, 1)
    added = bcio.read_shader(saved(editor)).entry_points[0].outputs[-1]
    assert (added.semantic.upper(), added.components) == (semantic.upper().rstrip("5"), components)
    assert all(getattr(added, key) == value for key, value in options.items())


@pytest.mark.parametrize(
    ("name", "semantic", "type", "vertex"),
    [
        ("sample_compare", "SV_Position", "float4", None),
        ("sample_compare", "SV_IsFrontFace", "uint", None),
        ("adjacency", "EXTRA", "float2", 5),
        ("pass_through_hull", "SV_CullDistance", "float", 0),
    ],
)
def test_a_new_input(name, semantic, type, vertex):
    editor = editor_of(compiled(name))
    editor.add_input(semantic, type)
    editor.builder().load_input(semantic, vertex=vertex)
    assert bcio.read_shader(saved(editor)).entry_points[0].inputs[-1].semantic == semantic


def test_a_new_patch_constant_in_both_stages():
    hull, domain = editor_of(compiled("pass_through_hull")), editor_of(compiled("domain_views"))
    for editor in (hull, domain):
        editor.add_patch_constant("LEVEL", "float")
    constants = next(each for each in hull.module.functions if "?pc@" in each.name)
    bcio.ShaderBuilder(constants.entry_block.terminator).store_output("LEVEL", "x", 2.0)
    domain.builder().load_input("LEVEL")
    for editor in (hull, domain):
        assert b"LEVEL\0" in dict(derived(saved(editor)))["PSG1"]


def test_a_new_primitive_output():
    editor = editor_of(compiled("mesh_views"))
    editor.add_patch_constant("SV_ViewportArrayIndex", "uint")
    last = editor.module.get_function("dx.op.emitIndices").users[0]
    bcio.ShaderBuilder(last).store_output("SV_ViewportArrayIndex", "x", 1, index=0)
    assert b"SV_ViewportArrayIndex\0" in dict(derived(saved(editor)))["PSG1"]


def test_an_entry_point_of_a_library_takes_an_output():
    editor = editor_of(compiled("every_stage"))
    editor.add_output("SV_Target1", "float", entry="pixel")
    editor.builder("pixel").store_output("SV_Target1", "x", 1.0)
    entries = {each.stage: each for each in bcio.read_shader(saved(editor)).entry_points}
    assert [each.indices for each in entries["pixel"].outputs] == [(0,), (1,)]


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("ps_solid", lambda e: e.set_threads(2), "no thread counts"),
        ("cs_histogram", lambda e: e.set_threads(64, 64), "cannot have 64 x 64 x 1 threads"),
        ("ms_meshlet", lambda e: e.set_threads(129), "at most 128"),
        ("ps_solid", lambda e: e.rename_entry_point("main", "a b"), "needs an HLSL name"),
        ("ps_solid", lambda e: e.rename_entry_point("other", "a"), "it has main"),
        ("lib_path_tracer", lambda e: e.builder(), "name one of"),
        ("ps_solid", lambda e: e.add_output("COLOR", "float4"), "cannot add COLOR"),
        ("ps_solid", lambda e: e.add_output("SV_Target", "float4"), "already"),
        ("ps_solid", lambda e: e.add_output("SV_Target8", "float4"), "only 8 registers"),
        ("ps_solid", lambda e: e.add_output("SV_Depth", "float2"), "a single float"),
        ("ps_solid", lambda e: e.add_input("SV_ClipDistance", "uint"), "are floats"),
        ("ps_solid", lambda e: e.add_input("2D", "float"), "a semantic such as"),
        ("ps_solid", lambda e: e.add_input("N", "uint", interpolation="linear"), "nointerp"),
        ("gs_cube_faces", lambda e: e.add_output("N", "uint", stream=2), "no stream 2"),
        ("ps_solid", lambda e: e.builder().load_input("NORMAL"), "no input NORMAL"),
        ("ps_solid", lambda e: e.builder().load_input("COLOR", "q"), "no component 'q'"),
        ("ps_solid", lambda e: e.builder().load_input("COLOR", vertex=0), "takes no `vertex`"),
    ],
)
def test_a_refused_edit_changes_nothing(name, edit, message):
    editor = editor_of(shader(name))
    text = str(editor.module)
    with pytest.raises(IRError, match=message):
        edit(editor)
    assert str(editor.module) == text


def test_modern_ir_is_no_shader():
    with pytest.raises(IRError, match="no DXIL shader"):
        bcio.ShaderEditor(bcio.Module())
