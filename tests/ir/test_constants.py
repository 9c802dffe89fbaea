"""Constants from Python values, and constants as bytes."""

import pytest

import bcio
from bcio import ArrayType, ConstantExpr, IRError, StructType, VectorType
from tests.support import llvm

DATA = """
%record = type { i8, i32, <{ i8, i16 }>, [2 x i24], double, x86_fp80, ppc_fp128, ptr, half }
@all = global %record {
  i8 -2, i32 16909060, <{ i8, i16 }> <{ i8 5, i16 1543 }>, [2 x i24] [i24 526602, i24 undef],
  double 1.5, x86_fp80 0xK4000C90FDAA22168C235, ppc_fp128 0xM3FF00000000000013C80000000000002,
  ptr inttoptr (i64 77 to ptr), half 0xH3C01 }
@numbers = global [3 x i16] [i16 258, i16 772, i16 -3]
@lanes = global { <3 x i32>, <8 x i1>, i128 } {
  <3 x i32> <i32 1, i32 2, i32 3>, <8 x i1> <i1 1, i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0>,
  i128 1339673755198158349044581307228491536 }
"""


@pytest.fixture
def c():
    return bcio.Context()


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda c: c.i8(255), "i8 -1"),
        (lambda c: c.i8(-128), "i8 -128"),
        (lambda c: c.i32(True), "i32 1"),
        (lambda c: bcio.ConstantInt.get(c.i32, True), "i32 1"),
        (lambda c: c.float(2), "float 2.000000e+00"),
        (lambda c: c.half(1 << 20), "half 0xH7C00"),
        (lambda c: c.x86_fp80((1 << 64) - 1), "x86_fp80 0xK403EFFFFFFFFFFFFFFFF"),
        (lambda c: c.ppc_fp128((1 << 60) + 1), "ppc_fp128 0xM43B00000000000003FF0000000000000"),
        (lambda c: c.ptr(None), "ptr null"),
        (lambda c: VectorType.get(c.i8, 2)(3), "<2 x i8> splat (i8 3)"),
        (lambda c: VectorType.get(c.i8, 2, True)(0), "<vscale x 2 x i8> zeroinitializer"),
        (lambda c: ArrayType.get(c.i8, 2)("é"), '[2 x i8] c"\\C3\\A9"'),
        (
            lambda c: StructType.get(c, [c.i1, c.ptr])([1, None]),
            "{ i1, ptr } { i1 true, ptr null }",
        ),
    ],
)
def test_a_type_makes_constants(c, make, text):
    assert str(make(c)) == text


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda c: c.i8(256), "does not fit"),
        (lambda c: c.i8(-129), "does not fit"),
        (lambda c: c.i8(1.0), "cannot be a constant"),
        (lambda c: c.ptr(0), "cannot be a constant"),
        (lambda c: c.i8(c.i16(1)), "is not of type i8"),
        (lambda c: ArrayType.get(c.i8, 2)([1]), "has 2 elements, not 1"),
        (lambda c: ArrayType.get(c.i8, 2)(b"abc"), "3 bytes do not make"),
        (lambda c: ConstantExpr.cast("trunc", c.i8(1), c.i32), "must be narrower"),
        (lambda c: ConstantExpr.getelementptr(c.i8, c.ptr(None), [0, 1]), "cannot index"),
    ],
)
def test_what_does_not_fit_is_refused(c, make, message):
    with pytest.raises(IRError, match=message):
        make(c)


def test_a_number_of_the_wrong_class_does_not_take_the_place_of_the_right_one(c):
    with pytest.raises((IRError, TypeError)):
        bcio.ConstantInt.get(c.double, 0)
    assert str(c.double(0)) == "double 0.000000e+00"


def test_elements_read_alike_however_they_are_held(c):
    type = ArrayType.get(c.i8, 2)
    undef = bcio.ConstantUndef.get(c.i8)
    for members in ([c.i8(0)] * 2, [c.i8(1), c.i8(2)], [undef] * 2, [undef, c.i8(1)]):
        assert type(members).elements == members


@pytest.mark.parametrize("triple", ["x86_64-linux-gnu", "powerpc64-linux-gnu", "i686-linux-gnu"])
def test_the_bytes_are_those_that_llvm_emits(triple):
    data = llvm("opt", 22, f"-mtriple={triple}", stdin=DATA.encode())
    emitted = llvm("llc", 22, "-filetype=obj", stdin=data)
    module = bcio.load(data)
    for variable in module.global_variables:
        image = variable.initializer_bytes()
        assert len(image) == module.layout.alloc_size(variable.value_type)
        assert any(image) and image in emitted, variable


def test_an_address_has_no_bytes():
    pointer, declared = bcio.Module.parse(
        "@p = global ptr @q  @q = external global i8"
    ).global_values
    with pytest.raises(IRError, match="not known before linking"):
        pointer.initializer_bytes()
    with pytest.raises(IRError, match="has no initializer"):
        declared.initializer_bytes()


def test_struct_layout_follows_the_data_layout(c):
    type = StructType.get(c, [c.i8, c.i64, c.ptr])
    assert bcio.DataLayout("e-i64:64").struct_layout(type) == (24, 8, (0, 8, 16))
    assert bcio.DataLayout("e-p:32:32").struct_layout(type) == (16, 4, (0, 4, 12))
    ring = StructType.create(c, "ring")
    ring.set_body([ArrayType.get(ring, 1)])
    with pytest.raises(IRError, match="contains itself"):
        bcio.DataLayout("").alloc_size(ring)


@pytest.mark.parametrize(
    "type",
    [
        'target("aarch64.svcount")',
        'target("spirv.Event")',
        'target("spirv.Type", 21, 12, 32)',
        'target("riscv.vector.tuple", <vscale x 4 x i8>, 3)',
    ],
)
def test_target_types_are_aligned_as_in_llvm(type):
    text = f"define void @f(ptr %p) {{ load {type}, ptr %p  ret void }}"
    module = bcio.load(llvm("llvm-as", 22, stdin=text.encode()))
    load = module.functions[0].instructions[0]
    assert module.layout.abi_alignment(load.type) == load.alignment
