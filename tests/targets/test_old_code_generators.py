"""What an old release's verifier takes, and its code generator stops at or gets wrong."""

import re

import pytest

import bcio
from tests.support import llvm, parse, run_bcio
from tests.targets.conversions import X86, converted, output_of

LABELS = """
int probe(int);
int work(int *p, int r) {
  r = probe(r);
  if (probe(1)) { r = 2; goto done; }
  r = probe(r);
  r = probe(r);
  r = probe(r);
clear:
  *p = 0;
done:
  return r;
}
"""


def test_llc_7_compiles_labels_and_says_where_variables_are(tmp_path):
    flags = ("--target=x86_64-linux-gnu", "-O2", "-g", "-c", "-emit-llvm", "-xc")
    new = llvm("clang", 22, *flags, "-", "-o", "-", stdin=LABELS.encode())
    done = run_bcio("opt", "-", "--target", "llvm-7", "-o", "old.bc", stdin=new, cwd=tmp_path)
    assert "where a label is" in done.stderr
    llvm("llc", 7, "-O2", "-filetype=obj", "old.bc", "-o", "old.o", cwd=tmp_path)
    dwarf = llvm("llvm-dwarfdump", 22, "old.o", cwd=tmp_path).decode()
    assert "version = 0x0004" in dwarf
    assert re.search(r'DW_OP_reg4 RSI[^"]*DW_AT_name\s+\("r"\)', dwarf)


WIDE = """
int printf(const char *, ...);
typedef _BitInt(200) S;
typedef unsigned _BitInt(200) U;
volatile long seed = 3;
__attribute__((noinline)) long sum(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  long total = 0;
  while (count--) {
    total = total * 10 + (__builtin_va_arg(list, __int128) >> 64);
    total = total * 10 + __builtin_va_arg(list, int);
  }
  return total;
}
__attribute__((noinline)) void show(U n) { printf("%lx %lx ", (long)(n >> 136), (long)n); }
int main(void) {
  __int128 one = (__int128)1 << 64;
  printf("%ld ", sum(4, one, 2, one * seed, 4, one * 5, 6, one * 7, 8));
  U big = ~(U)0 - seed, half = ((U)seed << 198) + 5, small = ((U)seed << 70) + 1;
  show(big / small), show(big % small), show(big / half), show(big % half);
  S low = -((S)seed << 190) - 77;
  show(low / (S)small), show(low % (S)small), show(low / -(S)seed), show(-low % -(S)small);
}
"""


@pytest.mark.parametrize("target", [7, 14])
def test_wide_integers_are_divided_and_passed_as_before(target, tmp_path):
    new = llvm("clang", 22, "-O1", "-c", "-emit-llvm", "-xc", "-", "-o", "-", stdin=WIDE.encode())
    wanted = output_of(new, 22, tmp_path / "new")
    assert wanted.startswith("12345678 ")
    assert output_of(converted(new, target)[0].to_bytes(), target, tmp_path / "old") == wanted


@pytest.mark.parametrize(
    ("code", "first", "message"),
    [
        ("uitofp i129 %n to float", 16, "code for `uitofp` with `i129`"),
        ('call i8 asm "", "={@ccz}"()', 9, "condition flags as outputs"),
    ],
)
def test_what_the_code_generator_would_stop_at_is_refused(code, first, message):
    text = X86 + f"define void @f(i129 %n) {{ {code}\nret void }}"
    bcio.retarget(parse(text), f"llvm-{first}", warn=False)
    with pytest.raises(bcio.TargetError, match=message):
        bcio.retarget(parse(text), f"llvm-{first - 1}")


@pytest.mark.parametrize(
    ("parameters", "first", "type"),
    [("half", 15, "half"), ("i64, i128, i128, i128", 18, "i128")],
)
def test_a_type_that_is_passed_otherwise_is_reported(parameters, first, type):
    text = X86 + f"declare void @f({parameters})\ndeclare void @g(i128, i128, float, i128)"
    assert not bcio.retarget(parse(text), f"llvm-{first}", warn=False)
    ((what, count),) = bcio.retarget(
        parse(text), f"llvm-{first - 1}", warn=False
    ).weakenings.items()
    assert f"`{type}` is passed" in what and count == 1


def test_webassembly_still_gives_wide_results_through_memory():
    module = parse("""target triple = "wasm32-unknown-unknown"
        define i128 @f(i128 %a) "target-features"="+multivalue,+sign-ext" { ret i128 %a }""")
    signatures = [llvm("llc", 22, stdin=module.to_bytes())]
    signatures.append(llvm("llc", 14, stdin=module.to_bytes(target="llvm-14")))
    assert all(b"f (i32, i64, i64) -> ()" in each for each in signatures)


@pytest.mark.parametrize(
    ("triple", "call", "source", "target"),
    [
        ("x86_64-linux-gnu", "float @llvm.minimum.f32(float %x, float %y)", 18, 14),
        ("nvptx64-nvidia-cuda", "float @llvm.roundeven.f32(float %x)", 22, 14),
        ("nvptx64-nvidia-cuda", "float @llvm.ldexp.f32.i32(float %x, i32 %n)", 22, 19),
        ("amdgcn-amd-amdhsa", "i64 @llvm.lround.i64.f32(float %x)", 22, 14),
        ("wasm32-unknown-unknown", "i32 @llvm.smul.fix.i32(i32 %n, i32 %n, i32 3)", 22, 14),
    ],
)
def test_an_intrinsic_that_the_target_knows_but_cannot_compile(triple, call, source, target):
    type, declaration = call.split()[0], re.sub(r" (%\w|3)", "", call)
    text = f"""target triple = "{triple}"
        declare {declaration}
        define {type} @f(float %x, float %y, i32 %n) {{ %r = call {call}
          ret {type} %r }}"""
    module = parse(text, source)
    assert not bcio.retarget(module, f"llvm-{target}", warn=False).weakenings
    assert not re.search(rb"call|s_swappc", llvm("llc", target, stdin=module.to_bytes()))
