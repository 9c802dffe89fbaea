"""The parts that bcio derives from a program, against those that DXC wrote for it."""

import pytest

import bcio
from bcio.containers.dxbc import Container
from bcio.errors import FormatError, IRError, TargetError
from bcio.shader import dependencies
from bcio.shader.metadata import read_declarations
from bcio.shader.parts.derived import derived_parts, subobjects_of
from bcio.shader.rules import check_rules
from bcio.shader.upkeep import keep_true, usage_of
from tests.shader.support import SOURCES, compiled, derived, editor_of, saved
from tests.targets.dxil.support import assert_sound, dxc, edited, every_shader, load, shader
from tools.dxc_oracle import bitcode, parts


def in_new_container(container):
    module, warnings = load(bitcode(container))
    bcio.use_container(module)
    made = module.to_bytes()
    assert warnings == []
    return made


def assert_derivable(container):
    """From the code alone, with no word of the compiler's kept."""
    module, held = bcio.load(container), Container.parse(container)
    check_rules(module, held)
    stated, words = read_declarations(module), dependencies.stated_words(module)
    usage = keep_true(module, None)
    assert usage.declared == stated
    assert dependencies.true_words(usage) == words
    assert list(derived_parts(usage, subobjects_of(held)).items()) == derived(container)


@pytest.mark.parametrize("name", SOURCES)
def test_as_dxc_1_8_writes_them(name):
    assert_derivable(compiled(name))


@pytest.mark.parametrize(
    ("name", "version"),
    [
        *[("minimum_precision", f"1.{minor}") for minor in (0, 1, 4, 5, 6, 7)],
        *[("ray_stages", f"1.{minor}") for minor in (3, 5, 7)],
        ("streams", "1.4"),
        ("isolines", "1.1"),
        ("every_stage", "1.6"),
        ("mesh_lines", "1.5"),
    ],
)
def test_for_an_older_validator(name, version):
    assert_derivable(compiled(name, f"-validator-version {version}"))


@every_shader
def test_a_new_container(name):
    made = in_new_container(shader(name))
    assert_sound(made)
    # DXC's assembler too has only the program, and so no subobjects.
    assert derived(made) == derived(dxc().assemble(bitcode(shader(name))))


@pytest.mark.parametrize("name", ["streams", "offline", "old_library"])
def test_the_ways_of_the_older_compiler_are_kept(name):
    original = compiled(name, build="1.7")
    assert derived(in_new_container(original)) == derived(original)


@pytest.mark.parametrize("build", ["1.7", "1.8"])
def test_an_edit_is_written_in_the_way_of_the_shaders_own_compiler(build):
    source = "void main(float a : UV0%s) {}"
    editor = editor_of(compiled(source % "", "-T vs_6_0 -validator-version 1.7", build))
    editor.add_input("UV1", "float")
    wanted = compiled(source % ", float b : UV1", "-T vs_6_0 -validator-version 1.7", build)
    assert derived(saved(editor, build)) == derived(wanted)


def test_the_older_compiler_counts_annotations_in_a_library():
    editor = editor_of(compiled("ray_1_1", build="1.7"))
    editor.rebind({"b": "u7"})
    assert derived(saved(editor, "1.7")) != derived(compiled("ray_1_1", build="1.7"))


def test_a_library_without_code_has_a_container_but_reflection_has_none():
    assert_sound(in_new_container(compiled("empty_library")), "1.8")
    with pytest.raises(TargetError, match="has no code"):
        in_new_container(
            Container(()).with_part("DXIL", dict(parts(shader("cs_histogram")))["STAT"]).to_bytes()
        )


@pytest.mark.parametrize(
    ("name", "lost"), [("root_1_0", "root signature"), ("ray_1_1", "subobjects")]
)
def test_a_new_container_says_what_it_lacks(name, lost):
    module, warnings = load(compiled(name))
    bcio.use_container(module)
    assert len(warnings) == 1 and lost in warnings[0]


@pytest.mark.parametrize("options", ["", "-Zi -Qembed_debug", "-Zi -Qembed_debug -Zss"])
def test_an_unedited_shader_warns_of_nothing(options):
    original = compiled("sample_compare", options)
    for target in (None, "dxil"):
        module, warnings = load(original)
        made = module.to_bytes(target=target)
        assert_sound(made, "1.8")
        assert (derived(made), warnings) == (derived(original), [])


def test_an_output_that_comes_to_depend_on_the_view():
    source = "float2 main(float a : A, uint v : SV_ViewID) : B { return float2(a + v, %s); }"
    editor = editor_of(compiled(source % "2", "-T vs_6_1"))
    first, second = [
        each for each in editor.module.functions[0].instructions if "storeOutput" in str(each)
    ]
    second.set_operand(4, first.arguments[4])
    assert derived(saved(editor)) == derived(compiled(source % "a + v", "-T vs_6_1"))


def test_dependencies_through_calls_are_at_least_those_that_dxc_finds():
    source = """static float g;
        [noinline] float twice(float x, inout float y) { y += g; return x * 2; }
        float2 main(float4 a : A) : SV_Target { g = a.w; return float2(twice(a.x, a.y), a.y); }"""
    module = bcio.load(compiled(source, "-T ps_6_0"))
    inputs, outputs, x, y, z, w = dependencies.true_words(usage_of(module))
    assert (inputs, outputs, x & 1, y & 2, z, w & 2) == (4, 2, 1, 2, 0, 2)


def test_the_parts_of_a_later_validator_are_not_guessed():
    module, _ = edited(shader("ps_solid"), "!{i32 1, i32 7}", "!{i32 1, i32 42}")
    bcio.use_container(module)
    with pytest.raises(TargetError, match="so new a validator"):
        module.to_bytes()


def test_getting_setting_and_removing_parts():
    editor = editor_of(compiled("root_1_0"))
    editor.set_part("PRIV", b"mine")
    assert editor.remove_part("STAT") and not editor.remove_part("STAT")
    assert (editor.get_part("PRIV"), editor.get_part("STAT")) == (b"mine", None)
    assert editor.parts == ("SFI0", "ISG1", "OSG1", "PSV0", "RTS0", "HASH", "DXIL", "PRIV")
    assert tuple(name for name, _ in parts(saved(editor))) == editor.parts


@pytest.mark.parametrize(
    ("name", "message"), [("PSV0", "follows the module"), ("DXIL", "follows"), ("LONGER", "four")]
)
def test_a_part_that_cannot_be_set(name, message):
    with pytest.raises(IRError, match=message):
        editor_of(shader("ps_solid")).set_part(name, b"")


def test_damaged_runtime_data():
    container = Container.parse(compiled("ray_subobjects"))
    whole, refused = container.find("RDAT").data, 0
    for at in range(0, len(whole), 4):
        for damaged in (whole[:at], whole[:at] + b"\xff" * 4 + whole[at + 4 :]):
            try:
                subobjects_of(container.with_part("RDAT", damaged))
            except FormatError as error:
                refused += "RDAT" in str(error)
    assert refused > len(whole) // 4
