import pytest

import bcio
from bcio.containers.dxbc import Container, Part
from bcio.errors import TargetError
from bcio.ir.builder import Builder
from bcio.ir.constants import ConstantFloat
from bcio.shader.parts.derived import DERIVED
from tests.support import run_bcio
from tests.targets.dxil.support import (
    SHADERS,
    WITH_DEBUG_INFO,
    assert_sound,
    code_lines,
    dxc,
    edited,
    every_shader,
    load,
    program_text,
    shader,
)
from tools.dxc_oracle import bitcode, parts


def other_parts(container, rewritten=("DXIL", "HASH")):
    return [(name, name in rewritten or data) for name, data in parts(container)]


def first(module, opcode):
    return next(each for each in module.get_function("main").instructions if each.opcode == opcode)


def add_64_bit_code(module):
    compare = first(module, "icmp")
    builder, context = Builder(compare), module.context
    wide = builder.mul(builder.zext(compare.operands[0], context.i64), 1 << 33)
    compare.set_operand(0, builder.trunc(builder.lshr(wide, 33), context.i32))


@every_shader
def test_an_unedited_shader_is_only_signed(name):
    module, warnings = load(shader(name))
    saved = module.to_bytes()
    assert_sound(saved)
    assert other_parts(saved) == other_parts(shader(name))
    assert program_text(saved) == program_text(shader(name))
    assert warnings == []


def test_unknown_and_unaligned_parts_keep_their_places():
    container = Container.parse(shader("ps_solid"))
    strange = (Part("ZZ\xff1", b"odd"), *container.parts, Part("ZZ\xff1", b""))
    data = Container(strange).to_bytes()
    module, _ = edited(data, "fmul fast", "fadd fast")
    assert other_parts(module.to_bytes()) == other_parts(data)


def test_a_changed_constant(tmp_path):
    module, _ = load(shader("cs_histogram"))
    first(module, "fmul").set_operand(1, ConstantFloat.get(module.context.float, 6.5))
    module.save(tmp_path / "out.dxil")
    saved = (tmp_path / "out.dxil").read_bytes()
    assert_sound(saved)
    wanted = program_text(shader("cs_histogram")).replace("4.000000e+00", "6.500000e+00")
    assert "6.500000e+00" in wanted
    assert program_text(saved) == wanted
    assert other_parts(saved) == other_parts(shader("cs_histogram"))


def test_an_inserted_instruction():
    module, _ = load(shader("ps_solid"))
    store = module.get_function("dx.op.storeOutput.f32").users[0]
    store.set_operand(4, Builder(store).fsub(1.0, store.arguments[4], "inverted"))
    saved = module.to_bytes()
    assert_sound(saved)
    assert "%inverted = fsub float 1.000000e+00, %" in program_text(saved)
    assert "i8 0, float %inverted)" in program_text(saved)


def test_flags_and_features_follow_the_code_both_ways():
    module, _ = load(shader("cs_histogram"))
    add_64_bit_code(module)
    text = str(module)
    saved = module.to_bytes()
    assert_sound(saved)
    assert "64-Bit integer" in dxc().dis(saved)
    assert str(module) == text, "saving changed the caller's module"

    again = bcio.load(saved)
    trunc = first(again, "trunc")
    trunc.replace_all_uses_with(first(again, "zext").operands[0])
    for opcode in ("trunc", "lshr", "mul", "zext"):
        first(again, opcode).erase()
    assert_sound(again.to_bytes())
    rewritten = ("DXIL", "HASH", "STAT")
    assert other_parts(again.to_bytes(), rewritten) == other_parts(
        shader("cs_histogram"), rewritten
    )


def test_the_first_flag_of_a_shader_that_had_none():
    wave = "call float @dx.op.waveReadLaneFirst.f32(i32 118, float"
    module, _ = edited(
        shader("ps_solid"),
        *("fmul fast float %4, %1", f"{wave} %1)"),
        *(
            "attributes #0",
            "declare float @dx.op.waveReadLaneFirst.f32(i32, float) #1\nattributes #0",
        ),
    )
    assert_sound(module.to_bytes())
    assert bcio.read_shader(module.to_bytes()).flags == ("wave_operations",)


def test_bare_bitcode_stays_bare_and_gets_true_flags():
    module, _ = load(bitcode(shader("cs_histogram")))
    add_64_bit_code(module)
    saved = module.to_bytes()
    assert saved.startswith(b"BC")
    dxc().validate(saved)


def test_what_an_edit_leaves_unused_is_removed():
    module, _ = load(shader("ps_tonemap_half"))
    for call in module.get_function("dx.op.dot2.f16").users:
        call.replace_all_uses_with(call.arguments[1])
        call.erase()
    table = module.global_variables[0]
    for gep in table.users:
        for read in gep.users:
            read.replace_all_uses_with(ConstantFloat.get(read.type, 0))
            read.erase()
        gep.erase()
    saved = module.to_bytes()
    assert_sound(saved)
    assert "dot2" not in program_text(saved)
    assert table.name not in program_text(saved)
    assert module.get_function("dx.op.dot2.f16") is not None


def test_an_unused_function_takes_its_annotation_with_it():
    module, _ = load(bitcode(shader("lib_exports")))
    (external,) = [each for each in module.functions if "environment" in each.name]
    for call in external.users:
        call.replace_all_uses_with(call.arguments[0])
        call.erase()
    dxc().validate(module.to_bytes())
    assert "environment" not in dxc().dis(module.to_bytes())


def test_a_new_shader_model_reaches_the_program_header():
    module, _ = edited(
        shader("ps_solid"),
        *('!"ps", i32 6, i32 0', '!"ps", i32 6, i32 2'),
        *("!1 = !{i32 1, i32 0}", "!1 = !{i32 1, i32 2}"),
    )
    assert_sound(module.to_bytes())
    program = Container.parse(module.to_bytes()).program()
    assert (program.kind, program.shader_model, program.dxil_version) == (0, (6, 2), (1, 2))


# An edit of the text, and the parts that describe what it changes.
EDITS = {
    "threads": ("cs_histogram", "i32 8, i32 8, i32 1", "i32 4, i32 8, i32 1", "PSV0"),
    "space": (
        "cs_histogram",
        '!"", i32 0, i32 0, i32 1, i32 11',
        '!"", i32 3, i32 0, i32 1, i32 11',
        "PSV0",
    ),
    "input": ("ps_solid", '"COLOR"', '"SHADE"', "ISG1 PSV0"),
    "output": ("vs_sprite_rootsig", '"PAGE"', '"LEAF"', "OSG1 PSV0"),
    "patch constant": ("hs_terrain", '"LOD"', '"MIP"', "PSG1 PSV0"),
    "mesh size": ("ms_meshlet", "i32 64, i32 126", "i32 65, i32 126", "PSV0"),
    "view": (
        "vs_sprite_rootsig",
        "call i32 @dx.op.viewID.i32(i32 138)",
        "add i32 0, 0",
        "SFI0 PSV0",
    ),
    "resource name": ("lib_path_tracer", '!"film"', '!"plate"', "RDAT"),
    "payload": ("lib_path_tracer", "i32 11, i32 6, i32 28", "i32 11, i32 6, i32 32", "RDAT"),
    "function name": ("lib_exports", "?fresnel@", "?schlick@", "RDAT"),
    "features": (
        "lib_exports",
        "%24 = add nuw i32 %9, 1",
        "%w = zext i32 %9 to i64\n%24 = trunc i64 %w to i32",
        "SFI0 RDAT",
    ),
    "stages": ("lib_exports", "(i32 12, float", "(i32 83, float", "RDAT"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_parts_follow_an_edit(edit):
    name, old, new, changed = EDITS[edit]
    saved = edited(shader(name), old, new)[0].to_bytes()
    assert_sound(saved)
    before = dict(parts(shader(name)))
    differing = [part for part, data in parts(saved) if part in DERIVED and data != before[part]]
    assert differing == changed.split()


def test_reading_an_unused_input_marks_it_and_what_depends_on_it():
    source = "float4 main(float2 uv : UV) : SV_Target { return uv.x; }"
    module, _ = edited(dxc().compile(source, "ps_6_0"), "i8 0, i32 undef", "i8 1, i32 undef")
    rewritten = ("DXIL", "HASH", "STAT")
    wanted = dxc().compile(source.replace("uv.x", "uv.y"), "ps_6_0")
    assert other_parts(module.to_bytes(), rewritten) == other_parts(wanted, rewritten)


def test_a_part_that_bcio_would_not_have_made_is_kept_or_else_refused():
    container = Container.parse(shader("cs_histogram"))
    data = container.with_part("PSV0", container.find("PSV0").data + b"more").to_bytes()
    saved = edited(data, "4.000000e+00", "5.000000e+00")[0].to_bytes()
    assert dict(parts(saved))["PSV0"].endswith(b"more")
    with pytest.raises(TargetError, match=r"changes the PSV0 part.*--new-container"):
        edited(data, *EDITS["threads"][1:3])[0].to_bytes()


def test_a_library_takes_an_edit_that_its_runtime_data_does_not_see():
    module, _ = edited(shader("lib_path_tracer"), "5.000000e-01", "2.500000e-01")
    assert_sound(module.to_bytes())
    assert "2.500000e-01" in program_text(module.to_bytes())


def test_a_refusal_leaves_the_old_file_whole(tmp_path):
    text = str(bcio.load(shader("cs_histogram"))).replace(
        "i32 8, i32 8, i32 1", "i32 8, i32 8, i32 99"
    )
    output = tmp_path / "out.dxil"
    output.write_bytes(b"old")
    options = ["--target", "dxil", "--container", SHADERS / "cs_histogram.dxil", "-o", output]
    assert (
        "8 x 8 x 99 threads" in run_bcio("as", "-", *options, stdin=text.encode(), status=1).stderr
    )
    assert output.read_bytes() == b"old"


@pytest.mark.parametrize("part", ["DXIL", "ILDB"])
def test_editing_one_of_the_two_programs_warns_and_leaves_the_other(part):
    data = shader("ps_fog_debug_od")
    module, warnings = load(data, module=part)
    first(module, "fsub").set_operand(0, ConstantFloat.get(module.context.float, 7))
    saved = module.to_bytes()
    assert_sound(saved)
    assert "7.000000e+00" in program_text(saved, part)
    assert other_parts(saved, (part, "HASH")) == other_parts(data, (part, "HASH"))
    assert len(warnings) == 1
    assert "ILDB part no longer matches" in warnings[0]


def test_new_code_gets_a_new_hash_though_the_old_one_was_of_ildb():
    module, _ = edited(shader("cs_scan_debug"), " = add ", " = sub ")
    assert_sound(module.to_bytes())
    hashes = [dict(parts(each))["HASH"] for each in (shader("cs_scan_debug"), module.to_bytes())]
    assert [each[0] for each in hashes] == [1, 0]


@pytest.mark.parametrize("part", ["ILDB", "STAT"])
def test_the_other_modules_go_back_into_their_own_parts(part):
    data = shader("cs_scan_debug")
    module, warnings = load(data, module=part)
    module.named_metadata["llvm.ident"][0].set_operand(0, "someone else")
    saved = module.to_bytes()
    assert_sound(saved)
    assert other_parts(saved, (part, "HASH")) == other_parts(data, (part, "HASH"))
    assert "someone else" in program_text(saved, part)
    assert program_text(saved, part).count("declare") == program_text(data, part).count("declare")
    assert warnings == []


@every_shader
def test_dis_then_as(name):
    module, warnings = edited(shader(name))
    saved = module.to_bytes(target="dxil")
    assert_sound(saved)
    assert code_lines(program_text(saved)) == code_lines(program_text(shader(name)))
    assert other_parts(saved) == other_parts(shader(name))
    assert warnings == []


@pytest.mark.parametrize("name", [*WITH_DEBUG_INFO, "cs_histogram", "lib_path_tracer"])
def test_dxcs_own_text_is_taken(name):
    text = dxc().dis(shader(name))
    module, warnings = load(text.encode())
    bcio.use_container(module, shader(name))
    saved = module.to_bytes(target="dxil")
    assert_sound(saved)
    assert code_lines(dxc().dis(saved)) == code_lines(text)
    assert warnings == []


def test_an_edit_of_dxcs_debug_text_reaches_both_programs(tmp_path):
    name = "cs_scan_debug"
    (tmp_path / "edited.ll").write_text(dxc().dis(shader(name)).replace(" = add ", " = sub "))
    options = ["--target", "dxil", "--container", SHADERS / f"{name}.dxil", "-o", "-"]
    done = run_bcio("as", tmp_path / "edited.ll", *options)
    assert done.stderr == ""
    assert_sound(done.stdout)
    for part in ("DXIL", "ILDB"):
        assert " = add " in program_text(shader(name), part)
        assert " = add " not in program_text(done.stdout, part)
    assert "!dbg" not in program_text(done.stdout)


def test_opt_signs_and_its_help_says_what_that_is_not():
    assert_sound(run_bcio("opt", SHADERS / "vs_skinning.dxil", "-o", "-").stdout)
    assert "signing is not validation" in " ".join(run_bcio("opt", "-h").stdout.decode().split())


def test_a_container_takes_only_dxil():
    module = bcio.Module(release="llvm-14")
    bcio.use_container(module, shader("ps_solid"))
    with pytest.raises(TargetError, match="holds only DXIL"):
        module.to_bytes()
