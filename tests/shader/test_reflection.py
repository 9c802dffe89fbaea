"""Root signatures, and the layouts of buffers."""

import re
from dataclasses import replace

import pytest

import bcio
from bcio import RegisterRange, RootParameter, RootSignature, StaticSampler
from bcio.errors import FormatError, IRError
from tests.shader.support import SOURCES, compiled, editor_of, saved
from tests.shader.test_rules import assert_refused
from tests.targets.dxil.support import dxc, load, shader
from tools.dxc_oracle import parts


def root_part(container):
    return dict(parts(container))["RTS0"]


def test_a_root_signature_is_read_as_its_source_has_it():
    table = (RegisterRange("srv", 0, count=16, flags=1), RegisterRange("cbuffer", 1, offset=20))
    assert bcio.read_shader(compiled("root_unbounded")).root_signature == RootSignature(
        (
            RootParameter("table", table, "pixel"),
            RootParameter("constants", (RegisterRange("cbuffer", 0),), word_count=4),
            RootParameter("descriptor", (RegisterRange("uav", 1, space=2, flags=2),)),
            RootParameter("table", (RegisterRange("sampler", 1, count=None),)),
        ),
        (StaticSampler(0, filter=0, mip_lod_bias=0.5),),
        ("allow_input_assembler_input_layout", "deny_hull_shader_root_access"),
    )


@pytest.mark.parametrize("name", ["root_unbounded", "root_1_0"])
def test_it_is_written_as_dxc_writes_it(name):
    assert RootSignature.parse(compiled(name)).to_bytes() == root_part(compiled(name))


def test_new_parameters_are_those_of_the_same_hlsl():
    editor = editor_of(compiled("root_1_0"))
    for name, type, register in [("raw", "RWByteAddressBuffer", "u1"), ("map", "Texture2D", "t1")]:
        added = editor.add_resource(name, type, register)
        editor.root_signature = editor.root_signature.with_descriptor(added)
    more = 'UAV(u0)), UAV(u1), DescriptorTable(SRV(t1))"'
    wanted = compiled(SOURCES["root_1_0"].replace('UAV(u0))"', more))
    assert root_part(saved(editor)) == root_part(wanted)


def test_it_can_be_removed():
    editor = editor_of(compiled("root_1_0"))
    editor.root_signature = None
    assert "RTS0" not in dict(parts(saved(editor)))


def test_a_resource_that_it_no_longer_covers_is_named():
    module, warnings = load(shader("vs_sprite_rootsig"))
    # There is a table for t1, but only the pixel shader sees it.
    bcio.ShaderEditor(module).rebind({"sprites": "t1"})
    assert_refused(module, r"does not cover sprites \(t1, space0\)")
    assert warnings == ["(DXIL): the root signature does not cover sprites (t1, space0)"]


MIXED = RootParameter("table", (RegisterRange("srv", 7), RegisterRange("sampler", 7)))
ADDRESS = RootParameter("descriptor", (RegisterRange("uav", 0),))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda root: root.with_descriptor(RegisterRange("srv", 0)), "binds t0, space0 twice"),
        (lambda root: replace(root, parameters=(*root.parameters, MIXED)), "mixes samplers"),
        (lambda root: replace(root, parameters=(*root.parameters[:2], ADDRESS)), "u .* in a table"),
        (lambda root: replace(root, flags=("deny_vertex_shader_root_access",)), "does not cover"),
    ],
)
def test_a_root_signature_that_the_validator_rejects(change, message):
    editor = editor_of(compiled("root_1_0"))
    editor.root_signature = change(editor.root_signature)
    assert_refused(editor.module, message, "1.8")


def test_one_that_is_too_large_is_kept_but_does_not_grow():
    editor = editor_of(
        compiled(SOURCES["root_unbounded"].replace("Constants = 4", "Constants = 70"))
    )
    saved(editor)
    with pytest.raises(IRError, match="75 of Direct3D's 64 words"):
        editor.root_signature.with_descriptor(RegisterRange("srv", 99))


@pytest.mark.parametrize(
    ("signature", "message"),
    [
        (RootSignature(flags=("fast",)), "no flag 'fast'"),
        (RootSignature(version="2.0"), "`version`"),
        (RootSignature((replace(ADDRESS, visibility="compute"),)), "`visibility`"),
        (RootSignature((replace(ADDRESS, ranges=()),)), "with one register"),
        (RootSignature((replace(ADDRESS, kind="constants"),)), "stand for a constant buffer"),
        (RootSignature(static_samplers=(StaticSampler(-1),)), "`register`"),
        (RootSignature(static_samplers=(StaticSampler(0, flags=1),)), "no room for such flags"),
    ],
)
def test_one_that_cannot_be_written(signature, message):
    with pytest.raises(IRError, match=message):
        signature.to_bytes()


def test_a_damaged_one():
    whole = root_part(compiled("root_unbounded"))
    for size in range(0, len(whole), 4):
        with pytest.raises(FormatError, match="root signature is damaged"):
            RootSignature.parse(whole[:size])
    # The version, and each count and offset of the header.
    for at in range(0, 20, 4):
        with pytest.raises(FormatError, match="root signature is damaged"):
            RootSignature.parse(whole[:at] + b"\xff" * 4 + whole[at + 4 :])
    with pytest.raises(FormatError, match="has no root signature"):
        RootSignature.parse(shader("ps_solid"))


def offsets(members):
    """Members before their struct, as DXC prints them."""
    return [each for m in members for each in [*offsets(m.members), (m.name, m.offset)]]


@pytest.mark.parametrize(
    "options", ["", "-enable-16bit-types", "-Zi -Qembed_debug -Qstrip_reflect"]
)
def test_layouts_have_the_offsets_that_dxc_prints(options):
    container = compiled("resource_kinds", options)
    layouts = {each.name: each.layout for each in bcio.read_shader(container).resources}
    text = dxc("1.8").dis(container)
    for name in ("Frame", "lamps", "packed", "Table"):
        block = re.search(rf"(?s); (?:[ct]buffer|Resource bind info for) {name}\b.*?\n; }}", text)[
            0
        ]
        *members, (whole, _) = re.findall(r"([\w$]+)(?:\[\d+\])*;+ +; Offset: +(\d+)", block)
        printed = [(member, int(at)) for member, at in members] + [(whole, 0)] * (name == "packed")
        assert offsets(layouts[name].members) == printed
        assert layouts[name].size == int(re.search(r"Size: +(\d+)", block)[1])
    types = [each.type for each in layouts["Frame"].members]
    assert types == ["float2", "Light", "float4x4[2]", "bool"]
