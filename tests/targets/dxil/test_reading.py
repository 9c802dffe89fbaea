import json
import re

import pytest

import bcio
from bcio.errors import FormatError
from tests.support import parse, run_bcio
from tests.targets.dxil.support import (
    SHADERS,
    code_lines,
    dxc,
    every_shader,
    program_text,
    shader,
)
from tools import dxc_oracle

LAST_OPERATION_OF_THE_ORACLE = 221


def operation_comments(text):
    return re.findall(r"(?m)@dx\.op\..*  ; (.*?)(?:  resource: .*)?$", text)


@every_shader
def test_text_is_that_of_dxc(name):
    data = shader(name)
    for part in dict(dxc_oracle.parts(data)).keys() & {"DXIL", "ILDB", "STAT"}:
        ours, theirs = str(bcio.load(data, module=part)), program_text(data, part)
        assert code_lines(ours) == code_lines(theirs)
        assert operation_comments(ours) == operation_comments(theirs)


def test_dis_prints_the_program_unless_asked_for_ildb():
    name = "ps_fog_debug_od"
    path = SHADERS / f"{name}.dxil"
    assert b"DICompileUnit" not in run_bcio("dis", path).stdout
    debug = run_bcio("dis", path, "--module", "ILDB").stdout.decode()
    assert "DICompileUnit" in debug
    assert code_lines(debug) == code_lines(dxc().dis(shader(name)))


def calling(codes):
    calls = "".join(f"  call void @dx.op.any(i32 {code})\n" for code in codes)
    text = f"declare void @dx.op.any(i32)\ndefine void @main() {{\n{calls}  ret void\n}}"
    return parse(f'target triple = "dxil-ms-dx"\n{text}', "3.7")


def test_every_operation_is_named_as_dxc_names_it():
    module = calling(range(LAST_OPERATION_OF_THE_ORACLE + 1))
    theirs = operation_comments(dxc().dis(module.to_bytes()))
    assert len(theirs) == LAST_OPERATION_OF_THE_ORACLE + 1
    assert operation_comments(str(module)) == theirs


def test_later_and_unknown_operations():
    assert operation_comments(str(calling([244, 268, 5000]))) == [
        "BarrierByMemoryType(MemoryTypeFlags,SemanticFlags)",
        "MaybeReorderThread",
        "unknown DXIL operation 5000",
    ]


def test_a_compute_shader_is_described():
    found = bcio.read_shader(SHADERS / "cs_histogram.dxil")
    assert (found.stage, found.shader_model, found.digest) == ("compute", (6, 0), "unsigned")
    assert [(each.name, each.threads) for each in found.entry_points] == [("main", (8, 8, 1))]
    assert found.flags == ("raw_and_structured_buffers",)
    assert found.resources == (
        bcio.ResourceBinding("image", "srv", "Texture2D", space=0, register=0, count=1),
        bcio.ResourceBinding("histogram", "uav", "RawBuffer", space=0, register=0, count=1),
    )


def test_the_stages_of_a_library_and_the_threads_of_a_mesh_shader():
    stages = [entry.stage for entry in bcio.read_shader(shader("lib_path_tracer")).entry_points]
    assert stages == ["anyhit", "miss", "closesthit", "raygeneration"]
    (mesh,) = bcio.read_shader(shader("ms_meshlet")).entry_points
    assert mesh.threads == (128, 1, 1)
    assert [(each.semantic, each.register) for each in mesh.primitive_outputs] == [
        ("TRIANGLE", 0),
        ("SV_CullPrimitive", None),
    ]


@every_shader
def test_the_description_agrees_with_the_tables_that_dxc_prints(name):
    found, header = bcio.read_shader(shader(name)), dxc().dis(shader(name)).split("\ntarget")[0]
    assert found.parts == tuple((part, len(data)) for part, data in dxc_oracle.parts(shader(name)))

    letters = {"srv": "t", "uav": "u", "cbuffer": "cb", "sampler": "s"}
    rows = re.findall(r"(?m)^; (\w+) .* [A-Z]+\d+ +([a-z]+\d+)(?:,space(\d+))? *(\w+)$", header)
    assert sorted(rows) == sorted(
        (
            each.name,
            f"{letters[each.resource_class]}{each.register}",
            str(each.space or ""),
            str(each.count or "unbounded"),
        )
        for each in found.resources
    )

    # These rows come from the signature parts, which bcio does not read.
    rows = re.findall(r"(?m)^; (?:m\d:)?(\w+) +(\d+) +([xyzw]+) +(\d+) +[A-Z]+ ", header)
    assert sorted(rows) == sorted(
        (each.semantic, str(index), each.components, str(each.register + row))
        for entry in found.entry_points
        for each in (
            *entry.inputs,
            *entry.outputs,
            *entry.patch_constants,
            *entry.primitive_outputs,
        )
        if each.register is not None
        for row, index in enumerate(each.indices)
    )


def test_arrays_of_resources():
    source = """
        Texture2D fixed[4] : register(t2, space1);
        Texture2D endless[] : register(t0, space7);
        float4 main(uint i : I) : SV_Target { return fixed[i].Load(0) + endless[i].Load(0); }
    """
    found = bcio.read_shader(dxc().compile(source, "ps_6_0"))
    assert [(each.name, each.space, each.register, each.count) for each in found.resources] == [
        ("fixed", 1, 2, 4),
        ("endless", 7, 0, None),
    ]


def test_bare_bitcode_and_a_module_have_no_container():
    data = shader("gs_cube_faces")
    bare = bcio.read_shader(dxc_oracle.bitcode(data))
    assert (bare.stage, bare.parts, bare.digest) == ("geometry", (), None)
    assert bcio.read_shader(bcio.load(data)) == bare


def test_info_shows_the_shader():
    path = SHADERS / "ms_meshlet.dxil"
    text = run_bcio("info", path).stdout.decode()
    for wanted in ("mesh, shader model 6.5", "128 x 1 x 1", "SV_Position", "meshlets", "unsigned"):
        assert wanted in text
    as_json = json.dumps(json.loads(run_bcio("info", path, "--json").stdout))
    assert '"threads": [128, 1, 1]' in as_json


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('!"ps", i32 6, i32 0', '!"zs", i32 6, i32 0', "shaderModel is unknown"),
        ('!"ps", i32 6, i32 0', '!"ps", i32 6', "malformed"),
        ('!"COLOR"', "null", "malformed"),
        ('!"main", ', '!"main", !99, !99, !99}\n!99 = !{!99, ', "contains itself"),
        ("!dx.entryPoints", "!dx.other", "lacks"),
    ],
)
def test_malformed_metadata_is_an_error(old, new, message):
    text = str(bcio.load(shader("ps_solid")))
    assert old in text
    with pytest.raises(FormatError, match=message):
        bcio.read_shader(parse(text.replace(old, new), "3.7"))
