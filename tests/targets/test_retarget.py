"""The driver: losses, refusals, and what it leaves alone."""

import pytest

import bcio
from bcio.errors import TargetError
from bcio.releases import RELEASES
from bcio.targets.retarget import retarget
from tests.support import llvm_as, parse, run_bcio
from tests.targets.conversions import converted, judge, load

LOSSY = """
define noundef i32 @f(i32 noundef %a) {
  %b = or disjoint i32 %a, 1
  ret i32 %b
}
"""


def test_losses_are_data_and_one_warning():
    diagnostics = []
    losses = retarget(load(llvm_as(LOSSY), diagnostics), "llvm-7")
    assert dict(losses) == {"attribute `noundef`": 2, "flag `disjoint` on `or`": 1}
    assert [each.message for each in diagnostics] == [
        "lost in the conversion to LLVM 7: 3 hints to the optimiser, which --verbose lists"
    ]


def test_no_loss_means_no_warning_even_when_strict():
    diagnostics = []
    assert not retarget(load(llvm_as(LOSSY), diagnostics), "llvm-19", strict=True)
    assert diagnostics == []


def test_the_same_release_changes_nothing():
    module = load(llvm_as(LOSSY))
    before = module.to_bytes()
    assert not retarget(module, "llvm-22")
    assert module.to_bytes() == before


def test_strict_writes_nothing(tmp_path):
    (tmp_path / "out.bc").write_bytes(b"earlier")
    arguments = ["opt", "-", "--target", "llvm-7", "--strict", "-o", tmp_path / "out.bc"]
    done = run_bcio(*arguments, stdin=llvm_as(LOSSY), status=1)
    assert "2  attribute `noundef`" in done.stderr
    assert (tmp_path / "out.bc").read_bytes() == b"earlier"


def test_an_unknown_target_is_an_error():
    with pytest.raises(TargetError, match="unknown release 'llvm-99'"):
        retarget(bcio.Module(), "llvm-99")


def test_other_modules_of_the_context_are_untouched():
    bitcode = llvm_as("""
        !types = !{!0, !1}
        !0 = !DIBasicType(name: "int", size: 32, flags: DIFlagBigEndian)
        !1 = !{i32 poison}
    """)
    first = load(bitcode)
    second = bcio.load(bitcode, context=first.context)
    before = str(second)
    retarget(first, "llvm-7")
    assert "BigEndian" not in str(first) and "poison" not in str(first)
    assert str(second) == before


def test_each_release_in_turn_down_and_up_again():
    numbers = [release.number for release in RELEASES]
    module, _ = converted(llvm_as(LOSSY), *reversed(numbers), *numbers)
    assert "%b = or i32 %a, 1" in judge(module)


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        ("declare void @f(ptr byref(i32))", 11, "attribute `byref`: it came in LLVM 12"),
        ("declare void @f(ptr swiftasync)", 12, "attribute `swiftasync`: it came in LLVM 13"),
        (
            "declare void @f() null_pointer_is_valid",
            6,
            "`null_pointer_is_valid`: it came in LLVM 7",
        ),
        ("declare preserve_nonecc void @f()", 18, "`preserve_nonecc`: it came in LLVM 19"),
        ("declare extern_weak dllimport void @f()", 11, "dllimport`: it came in LLVM 12"),
        (
            "define void @f() personality ptr @f {\n"
            "invoke void @llvm.wasm.rethrow() to label %a unwind label %b\n"
            "a:\nunreachable\nb:\ncleanuppad within none []\nunreachable\n}",
            7,
            "`invoke` of `llvm.wasm.rethrow`: it came in LLVM 12",
        ),
        ("declare void @f(ptr byval(i8) align 32768)", 18, "to 32768: it came in LLVM 19"),
        (
            'define void @f() {\ncallbr void asm "", "!i"() to label %a [label %a]\n'
            "a:\nret void\n}",
            14,
            "`callbr` with one label twice: it came in LLVM 15",
        ),
        (
            'define i8 @f() {\n%x = callbr i8 asm "", "=r,!i"() to label %a [label %b]\n'
            "a:\nret i8 0\nb:\nret i8 %x\n}",
            16,
            "on its indirect edges: it came in LLVM 17",
        ),
        (
            "define <vscale x 2 x i8> @f() {\nret <vscale x 2 x i8> splat (i8 1)\n}",
            9,
            "`shufflevector` of scalable vectors: it came in LLVM 10",
        ),
        ("declare bfloat @f()", 10, "type `bfloat`: it came in LLVM 11"),
        ("declare void @f(<vscale x 2 x i8>)", 8, "`<vscale x 2 x i8>`: it came in LLVM 9"),
        ('declare void @f() partition "p"', 8, "`partition`: it came in LLVM 9"),
        (
            "define i32 @f() {\n%n = call i32 @llvm.vscale()\nret i32 %n\n}",
            7,
            "intrinsic `llvm.vscale.i32`: it came in LLVM 11",
        ),
        (
            'define void @f() {\ncall void @f() [ "kcfi"(i32 1) ]\nret void\n}',
            14,
            'operand bundle "kcfi": it came in LLVM 16',
        ),
        (
            "define void @f(ptr %p) {\natomicrmw add ptr %p, i32 1 seq_cst, align 1\nret void\n}",
            12,
            "under-aligned `atomicrmw`: it came in LLVM 13",
        ),
        (
            'target triple = "nvptx64"\n'
            "define float @f(float %x) {\n%y = call float @llvm.tan(float %x)\nret float %y\n}",
            14,
            "intrinsic `llvm.tan.f32`: it came in LLVM 19",
        ),
    ],
)
def test_a_refusal_names_the_thing_the_function_and_the_release(text, target, message):
    with pytest.raises(TargetError) as refusal:
        converted(llvm_as(text), target)
    assert str(refusal.value).startswith(f"function @f: LLVM {target} has no ")
    assert str(refusal.value).endswith(message)


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        ('target datalayout = "p:20:32"', 13, "pointers that are not whole bytes"),
        (
            'target datalayout = "ni:2:1"\n'
            "@g = global ptr addrspace(1) inttoptr (i64 8 to ptr addrspace(1))",
            12,
            "@g: .* `inttoptr` for non-integral pointers",
        ),
        (
            "define ptr @r() addrspace(1) {\nret ptr null\n}\n"
            "@i = ifunc void (), ptr addrspacecast (ptr addrspace(1) @r to ptr)",
            14,
            "@i: .* a resolver in another address space",
        ),
    ],
)
def test_a_refusal_outside_functions(text, target, message):
    with pytest.raises(TargetError, match=message):
        converted(llvm_as(text), target)


def test_an_expression_that_went_is_refused_in_an_initializer():
    text = "@a = global i8 0\n@b = global i64 udiv (i64 ptrtoint (i8* @a to i64), i64 3)"
    with pytest.raises(TargetError, match=r"@b: .*`udiv`: it went after LLVM 14"):
        converted(llvm_as(text, 14), 22)


def test_a_call_of_the_wrong_shape_is_an_error_and_no_crash():
    module = parse(
        "declare i8 @llvm.fshl.i8(i8)\ndefine void @f() {\ncall i8 @llvm.fshl.i8(i8 1)\nret void\n}"
    )
    with pytest.raises(bcio.VerificationError, match="fshl has the signature"):
        retarget(module, "llvm-6")
