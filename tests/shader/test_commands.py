import json

import pytest

import bcio
from tests.shader.support import compiled, derived
from tests.support import run_bcio
from tests.targets.dxil.support import SHADERS, assert_sound, dxc, shader
from tools.dxc_oracle import bitcode, parts

HISTOGRAM = SHADERS / "cs_histogram.dxil"
SOURCE = """RWByteAddressBuffer result : register(u0); RWBuffer<uint> extra : register(u1);
    [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { result.Store(0, i); }"""


@pytest.mark.parametrize(
    ("old", "new"),
    [("(0, i);", "(0, i); extra[0] = 1;"), ("(8, 1, 1)", "(4, 4, 2)"), ("(u0)", "(u3, space2)")],
)
def test_edited_text_goes_into_the_old_container(old, new, tmp_path):
    (tmp_path / "in.dxil").write_bytes(compiled(SOURCE, "-T cs_6_0"))
    wanted = compiled(SOURCE.replace(old, new), "-T cs_6_0")
    options = ["--target", "dxil", "--container", tmp_path / "in.dxil", "-o", "-"]
    done = run_bcio("as", "-", *options, stdin=dxc("1.8").dis(wanted).encode())
    assert_sound(done.stdout, "1.8")
    assert (derived(done.stdout), done.stderr) == (derived(wanted), "")


def test_a_bare_program_gets_a_container_only_when_asked():
    bare = bitcode(shader("cs_histogram"))
    assert run_bcio("opt", "-", "-o", "-", stdin=bare).stdout.startswith(b"BC")
    for command, data in [("opt", bare), ("as", str(bcio.load(bare)).encode())]:
        made = run_bcio(
            command, "-", "--target=dxil", "--new-container", "-o", "-", stdin=data
        ).stdout
        assert_sound(made)
        assert derived(made) == derived(shader("cs_histogram"))


def test_rebinding_and_removing_parts():
    options = ["--rebind", "t0=t5", "--rebind=u0=u1,space2", "--remove-part", "STAT"]
    done = run_bcio("opt", HISTOGRAM, *options, "--remove-part=ILDB", "-o", "-")
    assert_sound(done.stdout)
    places = [(each.register, each.space) for each in bcio.read_shader(done.stdout).resources]
    assert places == [(5, 0), (1, 2)]
    assert "STAT" not in dict(parts(done.stdout))
    assert "no ILDB part to remove" in done.stderr


def test_a_shader_is_valid_without_its_debug_parts():
    options = ["--remove-part", "ILDB", "--remove-part", "STAT", "-o", "-"]
    done = run_bcio("opt", SHADERS / "ps_fog_debug_od.dxil", *options)
    assert_sound(done.stdout)
    assert (b"ILDB" in done.stdout, b"STAT" in done.stdout, done.stderr) == (False, False, "")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--rebind", "t0"], 2, "OLD=NEW"),
        (["--rebind", "picture=t1"], 1, "no resource picture"),
        (["--remove-part", "PSV0"], 1, "cannot do without it"),
        (["--new-container", "--container", HISTOGRAM], 2, "cannot go with"),
    ],
)
def test_a_wrong_option_leaves_the_output_whole(options, status, message, tmp_path):
    output = tmp_path / "out.dxil"
    output.write_bytes(b"old")
    assert message in run_bcio("opt", HISTOGRAM, *options, "-o", output, status=status).stderr
    assert output.read_bytes() == b"old"


def test_a_wrong_operation_is_signed_only_on_request():
    text = str(bcio.load(HISTOGRAM)).replace("(i32 93,", "(i32 13,").encode()
    command = ["as", "-", "--target", "dxil", "--container", HISTOGRAM, "-o", "-"]
    assert "Sin must be called" in run_bcio(*command, stdin=text, status=1).stderr
    signed = run_bcio(*command, "--no-verify", stdin=text).stdout
    assert bcio.read_shader(signed).digest == "valid"
    assert "Sin must be called" in run_bcio("verify", "-", stdin=signed, status=1).stderr


def test_info_shows_layouts_and_the_root_signature():
    path = SHADERS / "vs_sprite_rootsig.dxil"
    rows = [line.split() for line in run_bcio("info", path).stdout.decode().splitlines()]
    assert ["8", "float", "eyeShift"] in rows
    assert ["static", "sampler", "s0", "space0", "all"] in rows
    described = json.loads(run_bcio("info", "--json", path).stdout)[0]["shader"]
    member = described["resources"][1]["layout"]["members"][1]
    assert member == {"name": "eyeShift", "type": "float", "offset": 8, "members": []}
    assert described["root_signature"]["static_samplers"][0]["filter"] == 0
