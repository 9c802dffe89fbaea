"""The builder's methods that choose their opcode, or make several instructions."""

import pytest

import bcio


def builder_in(parameters, release=22, **options):
    text = f"define void @f({parameters}) {{\n  ret void\n}}"
    function = bcio.Module.parse(text, release=release).get_function("f")
    return bcio.Builder(function.instructions[0], **options), function


def opcodes(function):
    return [instruction.opcode for instruction in function.instructions[:-1]]


def test_compare_goes_by_the_type():
    builder, function = builder_in("i32 %i, <2 x float> %f")
    builder.compare("ult", function.arguments[0], 1)
    assert str(builder.compare("ult", function.arguments[1], 1.0).type) == "<2 x i1>"
    assert opcodes(function) == ["icmp", "fcmp"]


def test_reinterpret_goes_between_pointers_and_numbers_of_their_size():
    builder, function = builder_in("ptr %p")
    context, pointer = builder.context, function.arguments[0]
    assert builder.reinterpret(pointer, pointer.type) is pointer
    builder.reinterpret(builder.reinterpret(pointer, context.double), pointer.type)
    with pytest.raises(bcio.IRError, match="sizes differ"):
        builder.reinterpret(pointer, context.i32)
    assert opcodes(function) == ["ptrtoint", "bitcast", "bitcast", "inttoptr"]


def test_float_cast_goes_by_the_widths():
    builder, function = builder_in("float %f")
    context, value = builder.context, function.arguments[0]
    assert builder.float_cast(value, context.float) is value
    builder.float_cast(builder.float_cast(value, context.double), context.half)
    assert opcodes(function) == ["fpext", "fptrunc"]


def test_point_to_casts_only_typed_pointers():
    builder, function = builder_in("i8* %p", release=14)
    assert str(builder.point_to(function.arguments[0], builder.context.i32).type) == "i32*"
    builder, function = builder_in("ptr %p")
    assert builder.point_to(function.arguments[0], builder.context.i32) is function.arguments[0]


def test_aggregate_skips_undefined_parts_and_refuses_spare_ones():
    builder, function = builder_in("i32 %i, <3 x i32> %v, {i32, float} %s")
    number, vector, pair = function.arguments
    builder.aggregate(vector.type, [number, bcio.ConstantUndef.get(number.type), 7])
    builder.aggregate(pair.type, [number, 1.5])
    assert opcodes(function) == ["insertelement"] * 2 + ["insertvalue"] * 2
    with pytest.raises(bcio.IRError, match="has no element 3"):
        builder.aggregate(vector.type, [1, 2, 3, 4])


def test_any_release_makes_what_the_module_cannot_hold_yet():
    builder, function = builder_in("i32 %i", release=7)
    with pytest.raises(bcio.TargetError, match="freeze"):
        builder.freeze(function.arguments[0])
    builder, function = builder_in("i32 %i", release=7, any_release=True)
    builder.or_(builder.freeze(function.arguments[0]), 1, flags="disjoint")
    assert opcodes(function) == ["freeze", "or"]


def test_an_update_of_lanes_needs_llvm_23():
    builder, function = builder_in("ptr %p, <2 x i32> %v", release=23)
    update = builder.atomicrmw("add", *function.arguments, ordering="monotonic", elementwise=True)
    assert "atomicrmw elementwise add" in str(update)
    builder, function = builder_in("ptr %p, <2 x i32> %v")
    with pytest.raises(bcio.TargetError, match="atomicrmw add"):
        builder.atomicrmw("add", *function.arguments)
