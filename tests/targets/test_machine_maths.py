"""Maths that code generators once computed otherwise."""

import ctypes
import math
import re

import pytest

from tests.support import llvm, llvm_as
from tests.targets.conversions import X86, build_library, converted

NVPTX = 'target triple = "nvptx64-nvidia-cuda"\n'
AMDGPU = 'target triple = "amdgcn-amd-amdhsa"\n'
ROUND = """define double @nearest(double %x) {
  %r = call double @llvm.round(double %x)  ret double %r }"""
REMAINDER = """define double @rest(double %x, double %y) {
  %r = frem double %x, %y  ret double %r }"""


def on_this_machine(module, name, folder):
    module.triple, module.data_layout = "x86_64-unknown-linux-gnu", ""
    function = build_library(module.to_bytes(), module.release.major, folder / "code.so")[name]
    function.restype = ctypes.c_double
    return lambda *numbers: function(*map(ctypes.c_double, numbers))


@pytest.mark.parametrize(("machine", "target"), [(NVPTX, 7), (AMDGPU, 14)])
def test_round_takes_ties_away_from_zero(machine, target, tmp_path):
    module, losses = converted(llvm_as(machine + ROUND), target)
    assert not losses.weakenings and "llvm.round" not in str(module)
    llvm("llc", target, *["-mcpu=gfx900"] * (machine == AMDGPU), stdin=module.to_bytes())
    nearest = on_this_machine(module, "nearest", tmp_path)
    wanted = {2.5: 3.0, -0.5: -1.0, -0.25: -0.0, 0.49999999999999994: 0.0, 7.25: 7.0}
    wanted |= {each: each for each in (2.0**52 + 1, -math.inf, math.nan)}
    assert [repr(nearest(each)) for each in wanted] == list(map(repr, wanted.values()))


@pytest.mark.parametrize("target", [7, 14])
def test_a_remainder_on_nvptx_has_the_sign_of_its_dividend(target, tmp_path):
    halves = "define <2 x half> @h(<2 x half> %x) { %r = frem <2 x half> %x, %x ret <2 x half> %r }"
    module, _ = converted(llvm_as(NVPTX + REMAINDER + halves), target)
    ptx = llvm("llc", target, stdin=module.to_bytes()).decode()
    assert set(re.findall(r"cvt\.(r.i)", ptx)) == {"rzi"}
    rest = on_this_machine(converted(llvm_as(NVPTX + REMAINDER), target)[0], "rest", tmp_path)
    for pair in [(-7.0, 2.0), (7.5, -2.0), (5.0, 3.0), (-3.0, math.inf)]:
        assert rest(*pair) == math.fmod(*pair)


@pytest.mark.parametrize("target", [19, 22])
def test_an_inexact_remainder_on_amdgpu_is_reported(target):
    module, losses = converted(llvm_as(AMDGPU + REMAINDER), target)
    is_exact = b"v_frexp" in llvm("llc", target, "-mcpu=gfx900", stdin=module.to_bytes())
    assert is_exact == (target == 22) == (not losses.weakenings)


@pytest.mark.parametrize("target", [14, 19])
def test_maths_that_an_old_amdgpu_code_generator_approximates_is_reported(target):
    module, losses = converted(llvm_as("""target triple = "amdgcn-amd-amdhsa"
    define double @root(double %x) {
      %r = call double @llvm.sqrt(double %x)
      ret double %r }
    define float @rough(float %x) {
      %a = call afn float @llvm.exp2(float %x)
      %b = call float @llvm.sqrt(float %a), !fpmath !{float 3.0}
      ret float %b }"""), target)  # fmt: skip
    assembly = llvm("llc", target, "-mcpu=gfx900", stdin=module.to_bytes()).decode()
    is_refined = "v_fma_f64" in assembly
    assert is_refined == (target == 19)
    lost = ["the precision of `llvm.sqrt` on `double` (the GPU approximates it)"]
    assert list(losses.weakenings) == ([] if is_refined else lost)


@pytest.mark.parametrize("target", [7, 14])
def test_maths_on_fp128_does_not_call_the_functions_for_long_double(target, tmp_path):
    # LLVM 7 passes it in a vector register only for a processor with MMX.
    text = """define double @f(double %x) "target-cpu"="x86-64" {
      %wide = fpext double %x to fp128
      %root = call fp128 @llvm.sqrt(fp128 %wide)
      %whole = call fp128 @llvm.floor(fp128 %root)
      %rest = frem fp128 %wide, %whole
      %parts = call {fp128, i32} @llvm.frexp(fp128 %rest)
      %fraction = extractvalue {fp128, i32} %parts, 0
      %count = call i64 @llvm.lround(fp128 %root)
      %a = fptrunc fp128 %fraction to double
      %b = sitofp i64 %count to double
      %r = fadd double %a, %b
      ret double %r }"""
    module, _ = converted(llvm_as(X86 + text), target)
    assert on_this_machine(module, "f", tmp_path)(59) == 8.75


def test_strict_maths_on_fp128_stays_strict(tmp_path):
    text = """define double @f(double %x) strictfp {
      %wide = call fp128 @llvm.experimental.constrained.fpext(double %x, FLAGS) strictfp
      %root = call fp128 @llvm.experimental.constrained.sqrt(fp128 %wide, MODE, FLAGS) strictfp
      %r = call double @llvm.experimental.constrained.fptrunc(fp128 %root, MODE, FLAGS) strictfp
      ret double %r }"""
    text = text.replace("MODE", 'metadata !"round.dynamic"')
    module, _ = converted(llvm_as(X86 + text.replace("FLAGS", 'metadata !"fpexcept.strict"')), 14)
    (call,) = module.get_function("sqrtf128").callers
    assert "strictfp" in call.attributes.function and "readnone" not in call.attributes.function
    assert on_this_machine(module, "f", tmp_path)(6.25) == 2.5
