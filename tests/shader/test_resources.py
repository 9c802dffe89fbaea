import pytest

import bcio
from bcio.errors import IRError
from tests.shader.support import compiled, derived, editor_of, reflected, saved
from tests.targets.dxil.support import dxc, every_shader, program_text, shader
from tools.dxc_oracle import parts

# Handles are made in four ways: before and from shader model 6.6, outside and in a library.
every_binding_model = pytest.mark.parametrize("profile", ["cs_6_0", "cs_6_6", "lib_6_3", "lib_6_6"])

COPY = """
ByteAddressBuffer first : register(%s);
Buffer<uint> rest[4] : register(%s);
RWByteAddressBuffer result : register(u0);
[shader("compute")] [numthreads(1, 1, 1)]
void main(uint i : SV_GroupID) { result.Store(0, first.Load(0) + rest[2][0] + rest[i][0]); }
"""


def add_counter(editor):
    counter = editor.add_resource("counter", "RWByteAddressBuffer", "u0, space9")
    if editor.root_signature is not None:
        editor.root_signature = editor.root_signature.with_descriptor(counter)
    for entry in editor.entry_points:
        builder = editor.builder(entry)
        builder.operation("AtomicBinOp", builder.handle(counter), "add", offset0=0, newValue=1)


@every_shader
def test_a_counter_in_every_shader(name):
    editor = editor_of(shader(name))
    add_counter(editor)
    made = saved(editor, "1.7")
    old, new = (program_text(each).count("; AtomicBinOp(") for each in (shader(name), made))
    assert new == old + len(editor.entry_points)
    if "ILDB" not in editor.parts:
        assert ["counter", "u0,space9"] in [[row[0], row[-2]] for row in reflected(made)]


@pytest.mark.parametrize("name", ["work_graph", "ray_subobjects", "mesh_views", "root_unbounded"])
def test_a_counter_in_shaders_of_dxc_1_8(name):
    editor = editor_of(compiled(name))
    add_counter(editor)
    assert "counter" in [row[0] for row in reflected(saved(editor))]


def test_the_counter_gives_the_parts_of_the_same_hlsl():
    source = """RWByteAddressBuffer counter : register(u0, space9);
        float4 main(float4 p : P) : SV_Position { %s return p; }"""
    editor = editor_of(compiled(source % "", "-T vs_6_7"))
    add_counter(editor)
    wanted = compiled(source % "counter.InterlockedAdd(0, 1);", "-T vs_6_7")
    assert derived(saved(editor)) == derived(wanted)


# The type, the register, the count, and HLSL that uses it as `r`.
KINDS = [
    ("Texture2D<float4>", "t1", 1, "r[uint2(0, 0)].x"),
    ("Texture2DMS<uint2>", "t2", 3, "r[1].Load(0, 0).x"),
    ("StructuredBuffer<float3>", "t5", None, "r[1][0].x"),
    ("RWBuffer<unorm float2>", "u1", 1, "(r[0] = 1).x"),
    ("RWTexture3D<int>", "u2", 2, "(r[1][uint3(0, 0, 0)] = 1)"),
    ("AppendStructuredBuffer<uint>", "u4", 1, "(r.Append(1), 1)"),
    ("ByteAddressBuffer", "t0", 1, "r.Load(0)"),
]


@every_binding_model
def test_each_kind_of_resource_is_declared_as_dxc_declares_it(profile):
    main = '[shader("compute")] [numthreads(1, 1, 1)] void main() { %s }'
    editor = editor_of(compiled(main % "", f"-T {profile}"))
    editor.add_resource("sink", "RWByteAddressBuffer", "u9")
    hlsl, code = "RWByteAddressBuffer sink : register(u9);", ""
    for index, (type, register, count, use) in enumerate(KINDS):
        added = editor.add_resource(f"r{index}", type, register, count=count)
        editor.builder().handle(added, 0 if count == 1 else 1)
        shape = {1: "", None: "[]"}.get(count, f"[{count}]")
        hlsl += f"{type} r{index}{shape} : register({register});"
        code += f"sink.Store(0, (uint){use.replace('r', f'r{index}', 1)});"
    editor.builder().handle("sink")
    made, wanted = saved(editor), compiled(hlsl + main % code, f"-T {profile}")
    assert reflected(made) == reflected(wanted)
    assert annotations(made) == annotations(wanted)


def annotations(container):
    lines = dxc("1.8").dis(container).splitlines()
    return {
        line.partition("ResourceProperties {")[2] for line in lines if "AnnotateHandle(" in line
    }


@every_binding_model
def test_the_kinds_without_an_element_type(profile):
    editor = editor_of(compiled(COPY % ("t0", "t1"), f"-T {profile}"))
    for name, type, register, size in [
        ("options", "cbuffer", "b0", 32),
        ("compare", "SamplerComparisonState", "s0", 0),
        ("scene", "RaytracingAccelerationStructure", "t9", 0),
        ("records", "RWStructuredBuffer", "u1", 24),
    ]:
        editor.builder().handle(editor.add_resource(name, type, register, size=size))
    rows = {row[0]: row[1:4] for row in reflected(saved(editor))}
    assert rows["options"][0] == "cbuffer" and rows["compare"][0] == "sampler"
    assert (rows["scene"], rows["records"]) == (["texture", "i32", "ras"], ["UAV", "struct", "r/w"])


@every_binding_model
def test_rebinding_gives_what_dxc_gives(profile):
    editor = editor_of(compiled(COPY % ("t0", "t1"), f"-T {profile}"))
    editor.rebind({"first": "t1, space3", "t1": "t0"})
    made, wanted = saved(editor), compiled(COPY % ("t1, space3", "t0"), f"-T {profile}")
    assert (derived(made), reflected(made)) == (derived(wanted), reflected(wanted))


def test_a_variable_index_moves_with_its_array():
    editor = editor_of(compiled(COPY % ("t0", "t1"), "-T cs_6_0"))
    editor.rebind({"rest": "t11"})
    registers = [
        each.arguments[3] for each in editor.module.get_function("dx.op.createHandle").users
    ]
    assert {each.value for each in registers if isinstance(each, bcio.ConstantInt)} == {0, 13}
    (moved,) = [each for each in registers if isinstance(each, bcio.Instruction)]
    assert (moved.opcode, moved.operands[1].value, moved.operands[0].operands[1].value) == (
        "add",
        10,
        1,
    )


def test_names_and_layouts_follow_a_swap():
    editor = editor_of(shader("ps_shadowed_lights"))
    editor.rebind({"trilinear": "s1", "lessEqual": "s0", "Frame": "b4"})
    found = {each.name: each for each in bcio.read_shader(saved(editor, "1.7")).resources}
    assert [found[name].register for name in ("trilinear", "lessEqual", "Frame")] == [1, 0, 4]
    assert found["Frame"].layout.members[0].name == "eye"


@every_binding_model
def test_removing_gives_what_dxc_gives(profile):
    source = COPY % ("t0", "t1")
    editor = editor_of(compiled(source, f"-T {profile}"))
    with pytest.raises(IRError, match=r"cannot remove first \(t0, space0\).*still uses it"):
        editor.remove_resource("first")
    main = editor.module.get_function("main")
    read = next(each for each in main.instructions if each.opcode == "extractvalue")
    call = read.operands[0]
    read.replace_with(read.type(7))
    call.erase()
    editor.remove_resource("first")
    made, wanted = saved(editor), compiled(source.replace("first.Load(0)", "7"), f"-T {profile}")
    assert (derived(made), reflected(made)) == (derived(wanted), reflected(wanted))


@every_binding_model
def test_adding_and_removing_leaves_the_parts_as_they_were(profile):
    original = compiled(COPY % ("t0", "t1"), f"-T {profile}")
    editor = editor_of(original)
    added = editor.add_resource("maps", "Texture2D", "t0, space1", count=None)
    builder = editor.builder()
    builder.handle(added, 3)
    builder.handle(added, builder.operation("GroupId", "x"), non_uniform=True)
    saved(editor)
    editor.remove_resource(added)
    assert derived(saved(editor)) == derived(original)


def test_a_stripped_shader_is_edited_by_register():
    editor = editor_of(compiled(COPY % ("t0", "t1"), "-T cs_6_0 -Qstrip_reflect"))
    editor.rebind({"u0": "u5"})
    made = saved(editor)
    assert "STAT" not in dict(parts(made))
    assert [each.register for each in bcio.read_shader(made).resources] == [0, 1, 5]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda e: e.add_resource("a", "RWTextureCube", "u1"), "no type of resource"),
        (lambda e: e.add_resource("a", "AppendBuffer", "u1"), "no type of resource"),
        (lambda e: e.add_resource("a", "Buffer<float5>", "t1"), "a type such as float3"),
        (lambda e: e.add_resource("a", "Buffer", "u1"), "a register such as t0"),
        (lambda e: e.add_resource("a", "Buffer", "t0"), r"a \(t0, space0\) would overlap image"),
        (lambda e: e.add_resource("a", "Buffer", "t1", count=0), "at least one"),
        (lambda e: e.add_resource("a", "Buffer", "t4294967294", count=9), "the last register"),
        (lambda e: e.add_resource("a", "cbuffer", "b0"), "needs a `size`"),
        (lambda e: e.add_resource("a\0b", "Buffer", "t1"), "end at a NUL"),
        (lambda e: e.add_resource("image", "Buffer", "t1"), "a name of its own"),
        (lambda e: e.rebind({"picture": "t1"}), r"no resource picture; it has image \(t0"),
        (lambda e: e.rebind({"image": "t1", "t0": "t2"}), "two new registers"),
        (lambda e: e.rebind({"image": "t99999999999"}), "a register such as"),
        (lambda e: e.builder().handle("image", 1), "has no element 1"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, message):
    editor = editor_of(shader("cs_histogram"))
    text = str(editor.module)
    with pytest.raises(IRError, match=message):
        edit(editor)
    assert str(editor.module) == text
