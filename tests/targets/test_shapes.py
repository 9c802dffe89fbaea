"""Intrinsics whose types differ between releases, as the generated table has them."""

import pytest

from bcio import TargetError
from tests.support import llvm, llvm_as
from tests.targets.conversions import convert_text, converted, judge


def calling(result, name, *parameters, after=""):
    """A function that passes its arguments on to the intrinsic, and returns its result."""
    arguments = ", ".join(f"{type} %a{index}" for index, type in enumerate(parameters))
    return f"""
    define {result} @f({arguments}) {{
      %r = call {result} @llvm.{name}({arguments}){after}
      ret {result} %r
    }}"""


DOT = calling("<4 x i32>", "x86.avx512.vpdpbusd.128", "<4 x i32>", "<16 x i8>", "<16 x i8>")


def test_arguments_are_cast_down_and_up_again():
    bitcode = llvm_as(DOT.replace("%a1", "range(i8 0, 9) %a1"))
    down = judge(converted(bitcode, 19)[0])
    assert "bitcast <16 x i8> %a1 to <4 x i32>" in down
    assert "@llvm.x86.avx512.vpdpbusd.128(<4 x i32>, <4 x i32>, <4 x i32>)" in down
    up = judge(converted(bitcode, 19, 22)[0])
    assert "@llvm.x86.avx512.vpdpbusd.128(<4 x i32>, <16 x i8>, <16 x i8>)" in up


def test_a_cast_call_selects_the_same_instruction():
    bitcode = converted(llvm_as(DOT), 7)[0].to_bytes()
    flags = ["-mtriple=x86_64--", "-mattr=+avx512vnni,+avx512vl"]
    assert "vpdpbusd\t%xmm2, %xmm1, %xmm0" in llvm("llc", 7, *flags, stdin=bitcode).decode()


def test_a_result_is_cast_back_and_loses_what_spoke_of_its_type():
    text = calling("<1 x i64>", "x86.mmx.padd.b", "<1 x i64>", "<1 x i64>", after=", !range !0")
    result, losses = convert_text(text + "\n!0 = !{i64 0, i64 9}", 19)
    assert "%r = call x86_mmx @llvm.x86.mmx.padd.b(x86_mmx %1, x86_mmx %2)\n" in result
    assert "%3 = bitcast x86_mmx %r to <1 x i64>\n  ret <1 x i64> %3" in result
    assert not losses


def test_a_name_loses_and_gains_its_suffix():
    bitcode = llvm_as(calling("i32", "amdgcn.readfirstlane.i32", "i32"))
    module, losses = converted(bitcode, 14)
    assert "call i32 @llvm.amdgcn.readfirstlane(i32 %a0)" in judge(module)
    assert not losses
    assert "call i32 @llvm.amdgcn.readfirstlane.i32(" in judge(converted(bitcode, 14, 22)[0])


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (calling("<64 x i1>", "hexagon.V6.pred.not", "<64 x i1>"), 7),
        (calling("ptr addrspace(7)", "nvvm.mapa.shared.cluster", "ptr addrspace(3)", "i32"), 19),
        (
            """define float @f(float %x) strictfp {
              %r = call float @llvm.experimental.constrained.ceil(
                float %x, metadata !"fpexcept.strict") strictfp
              ret float %r
            }""",
            9,
        ),
    ],
)
def test_what_no_bitcast_mends_is_refused(text, target):
    with pytest.raises(TargetError, match=r"function @f: .* `llvm\..*` another signature"):
        converted(llvm_as(text), target)


def test_a_second_result_leaves_memory():
    declaration = "\ndeclare i64 @llvm.x86.rdtscp(i8*)"
    module, losses = converted(llvm_as(calling("i64", "x86.rdtscp", "i8*") + declaration, 7), 22)
    assert not losses
    assert "call { i64, i32 } @llvm.x86.rdtscp()" in judge(module)
