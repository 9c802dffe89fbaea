"""The checks before signing."""

import pytest

import bcio
from tests.shader.support import compiled, editor_of
from tests.targets.dxil.support import dxc, edited, load, shader
from tools.dxc_oracle import DxcCrash, DxcError, bitcode

# The shader, an old and a new piece of its text, and the message.
FAULTS = {
    "function": ("cs_histogram", "(i32 93,", "(i32 13,", "Sin must be called through @dx.op.unary"),
    "number": ("cs_histogram", "(i32 93,", "(i32 9999,", "there is no operation 9999"),
    "overload": ("cs_histogram", "unary.f32(i32 23", "unary.f32(i32 30", "Bfrev has no overload"),
    "model": (
        "vs_sprite_rootsig",
        '"vs", i32 6, i32 1',
        '"vs", i32 6, i32 0',
        "needs shader model 6.1",
    ),
    "derivative": ("cs_histogram", "(i32 23,", "(i32 83,", "needs shader model 6.6"),
    "stage": ("vs_skinning", "unary.f32(i32 25", "unary.f32(i32 83", "a vertex shader cannot use"),
    "resource": ("cs_histogram", "57, i8 1, i32 0", "57, i8 1, i32 7", "of no resource"),
    "register": (
        "cs_histogram",
        "57, i8 1, i32 0, i32 0",
        "57, i8 1, i32 0, i32 1",
        "register 1 lies",
    ),
    "overlap": (
        "ps_shadowed_lights",
        '!"", i32 0, i32 2, i32 1',
        '!"", i32 0, i32 1, i32 2',
        r"albedoMap \(t1, space0\) overlaps shadowMaps",
    ),
    "element": ("ps_solid", "(i32 5, i32 0", "(i32 5, i32 4", "no such element"),
    "row": ("ps_solid", "(i32 5, i32 0, i32 0", "(i32 5, i32 0, i32 1", "SV_Target has no row 1"),
    "column": ("ps_solid", "i8 3, float", "i8 77, float", "SV_Target has no such component"),
    "threads": ("cs_histogram", "i32 8, i32 8, i32 1", "i32 8, i32 0, i32 1", "8 x 0 x 1 threads"),
}


def assert_refused(module, message, build="1.7"):
    """DXC must agree, on what is signed without the check."""
    with pytest.raises(bcio.VerificationError, match=message):
        module.to_bytes()
    unchecked = module.to_bytes(verify=False)
    assert bcio.read_shader(unchecked).digest == "valid"
    with pytest.raises((DxcError, DxcCrash)):
        dxc(build).validate(unchecked)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_rule(fault):
    name, old, new, message = FAULTS[fault]
    assert_refused(edited(shader(name), old, new)[0], message)


def use_before_definition(container):
    module, _ = load(container)
    main = module.get_function("main")
    next(each for each in main.instructions if each.opcode == "fmul").insert_before(
        main.entry_block.first
    )
    return module


def test_a_use_before_its_definition():
    assert_refused(use_before_definition(shader("ps_solid")), "dominate")


def test_another_triple_is_no_way_around_the_check():
    module = use_before_definition(shader("ps_solid"))
    module.triple = ""
    assert_refused(module, "dominate")


def test_bare_bitcode_is_not_signed_and_so_not_held_to_the_rules():
    module, _ = load(bitcode(shader("cs_histogram")))
    module.get_function("dx.op.threadId.i32").users[0].set_operand(0, 13)
    assert module.to_bytes().startswith(b"BC")


def test_derivatives_need_whole_quads():
    editor = editor_of(compiled("amplify"))
    editor.set_threads(6)
    assert_refused(editor.module, "whole quads of threads, unlike 6 x 1 x 1", "1.8")
