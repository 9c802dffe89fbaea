"""Calling an operation by its name."""

import pytest

import bcio
from bcio.errors import IRError
from bcio.shader.operations import operation_of
from bcio.shader.prototypes import PROTOTYPES
from tests.shader.support import compiled, editor_of, saved
from tests.targets.dxil.support import dxc, shader


@pytest.mark.parametrize(
    "name",
    "maths wide_atomics textures_67 minimum_precision ray_stages graph_kinds mesh_views".split(),
)
def test_a_call_is_declared_as_dxc_declares_it(name):
    """Each function loses its name, so that the builder has to declare it anew."""
    module = bcio.load(compiled(name))
    functions = [each for each in module.functions if each.name.startswith("dx.op.")]
    assert len(functions) > 5
    for old in functions:
        call = old.users[0]
        operation, signature = operation_of(call), old.function_type
        wanted, old.name = old.name, ""
        types = [signature.result, *signature.parameters]
        prototype = PROTOTYPES[operation]
        overload = next(
            (t for t, word in zip(types, prototype.words, strict=True) if word == "T"), None
        )
        if overload is None and prototype.overloads:
            overload = signature.result.elements[0]
        new = (
            bcio.ShaderBuilder(call)
            .operation(operation, *call.arguments[1:], overload=overload)
            .callee
        )
        assert (new.name, new.function_type) == (wanted, signature)
        assert new.attributes == old.attributes, wanted


def test_arguments_by_name_word_and_number():
    editor = editor_of(compiled("command_info"))
    builder = editor.builder()
    total = builder.operation("WaveActiveOp", builder.operation("Sin", 0.5), "max", sop="signed")
    builder.operation("RawBufferStore", builder.handle("b"), 4, value0=total, mask=1, alignment=4)
    text = dxc("1.8").dis(saved(editor))
    assert "@dx.op.unary.f32(i32 13, float 5.000000e-01)" in text
    assert "i8 3, i8 0)  ; WaveActiveOp" in text
    assert "float undef, float undef, float undef, i8 1, i32 4)  ; RawBufferStore" in text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.operation("Sinn", 1.0), "did you mean Sin"),
        (lambda b: b.operation("MaybeReorderThread"), "cannot declare"),
        (lambda b: b.operation("Sin", 1.0, 2.0), r"not the arguments of Sin\(value\)"),
        (lambda b: b.operation("Sin", angle=1.0), "not the arguments"),
        (lambda b: b.operation("Sin", b.context.double(1.0)), "no overload for f64"),
        (lambda b: b.operation("LoadInput", 0, 0, 0), "needs an `overload`"),
        (lambda b: b.operation("QuadOp", 1.0, "up"), "across_x, across_y, diagonal, not 'up'"),
    ],
)
def test_a_wrong_call(call, message):
    editor = editor_of(shader("ps_solid"))
    text = str(editor.module)
    with pytest.raises(IRError, match=message):
        call(editor.builder())
    assert str(editor.module) == text
