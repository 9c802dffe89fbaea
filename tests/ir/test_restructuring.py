"""Uses, edges, signatures, offsets and triples."""

import pytest

import bcio

TEXT = """
@address = global i8* blockaddress(@f, %out)
define internal i32 @f(i32 signext %a, i8* nonnull %unused, i32 %b) allocsize(2) {
entry:
  switch i32 %a, label %out [ i32 1, label %out  i32 2, label %other ]
other:
  %square = mul i32 %b, %b
  br label %out
out:
  %r = phi i32 [ 0, %entry ], [ 0, %entry ], [ %square, %other ]
  ret i32 %r
}
define i32 @g() {
  %r = call i32 @f(i32 signext 1, i8* nonnull null, i32 3)
  ret i32 %r
}
"""


@pytest.fixture(params=[14, 22])
def module(request):
    module = bcio.Module.parse(TEXT, 14)
    bcio.retarget(module, f"llvm-{request.param}")
    return module


def test_uses_have_operand_indices(module):
    f = module.get_function("f")
    square = f.get_value("square")
    assert f.get_value("b").uses == [bcio.Use(square, 0), bcio.Use(square, 1)]


def test_splitting_an_edge_merges_its_entries_in_phis(module):
    f = module.get_function("f")
    entry, other, out = f.blocks
    middle = bcio.split_edge(entry, out, "middle")
    assert f.blocks == (entry, middle, other, out)
    assert out.phis[0].incoming_blocks == (middle, other) and middle.predecessors == [entry, entry]
    bcio.verify(module)
    with pytest.raises(bcio.IRError, match="no edge"):
        bcio.split_edge(out, entry)


def test_attributes_follow_their_parameters_to_a_new_signature(module):
    f, context = module.get_function("f"), module.context
    f.change_signature([2, context.i64, 0])
    bcio.verify(module)
    (call,) = f.callers
    call.change_signature([2, context.i64(9), 0])
    bcio.verify(module)
    assert "@f(i32 %b, i64 %0, i32 signext %a)" in str(f)
    assert f.attributes.function.allocsize == (0, None)
    assert str(call) == "%r = call i32 @f(i32 3, i64 9, i32 signext 1)"


def test_a_signature_keeps_what_is_used(module):
    f = module.get_function("f")
    with pytest.raises(bcio.IRError, match="still uses it"):
        f.change_signature([0, 1])
    with pytest.raises(bcio.IRError, match="does not take"):
        f.callers[0].change_signature([0])
    bcio.verify(module)


def test_a_body_moves_with_its_addresses(module):
    f, i32 = module.get_function("f"), module.context.i32
    h = module.add_function("h", bcio.FunctionType.get(i32, [i32]))
    h.take_body(f, [h.arguments[0], f.arguments[1].type(None), i32(5)])
    assert f.is_declaration and str(h.get_value("square")) == "%square = mul i32 5, 5"
    assert module.get_global("address").initializer.function is h
    bcio.verify(module)


def test_offsets_and_indices_are_inverses():
    module = bcio.Module.parse("""
        %s = type { i8, [3 x i32], i16 }
        define void @f(ptr %p, i64 %i) { %q = getelementptr %s, ptr %p, i64 -1, i32 1, i64 %i
        ret void }""")
    gep, layout, context = module.functions[0].get_value("q"), module.layout, module.context
    assert layout.gep_offset(gep.source_type, gep.indices) == (-16, ((gep.indices[2], 4),))
    assert layout.gep_indices(gep.source_type, -11) == ((-1, 1, 1), context.i32, 1)
    assert layout.gep_indices(gep.source_type, 2) == ((0,), gep.source_type, 2)
    scalable = bcio.VectorType.get(context.i32, 4, True)
    assert scalable.is_sized and layout.gep_offset(scalable, gep.indices[:1]) is None
    assert not bcio.ArrayType.get(bcio.StructType.create(context), 2).is_sized


@pytest.mark.parametrize(
    ("text", "family", "os", "format"),
    [
        ("x86_64-linux-gnu", "x86", "linux", "elf"),
        ("arm64e-apple-ios17", "aarch64", "ios17", "macho"),
        ("thumbv7-pc-windows-msvc", "arm", "windows", "coff"),
        ("i686-pc-windows-msvc-elf", "x86", "windows", "elf"),
        ("powerpc64-ibm-aix7.2", "powerpc", "aix7.2", "xcoff"),
        ("spirv64", "spirv", "", "spirv"),
    ],
)
def test_a_triple_is_taken_apart(text, family, os, format):
    triple = bcio.Triple.parse(text)
    assert (triple.family, triple.os, triple.object_format) == (family, os, format)
