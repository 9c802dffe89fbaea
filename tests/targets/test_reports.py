"""A conversion verifies on both sides, and reports what people can act on."""

import pickle
import subprocess

import pytest

import bcio
from bcio.errors import TargetError
from bcio.targets import verification
from bcio.targets.intrinsics import lowering
from tests.support import llvm_as, llvm_tool, parse, run_bcio

LOSSY = """
define noundef i32 @f(i32 noundef %a) sanitize_type {
  ret i32 %a
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"DWARF64", i32 1}
"""
INVALID = """
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}
"""


def test_the_classes_stand_apart():
    losses = bcio.retarget(parse(LOSSY), "llvm-7", warn=False)
    start = (
        "lost in the conversion to LLVM 7:\n  weaker code:\n    1  attribute `sanitize_type`\n"
        '  debug info:\n    1  module flag "DWARF64"\n'
    )
    assert (
        losses.report("LLVM 7") == start + "  and 2 hints to the optimiser, which --verbose lists"
    )
    assert losses.report("LLVM 7", verbose=True) == start + "  hints:\n    2  attribute `noundef`"
    assert pickle.loads(pickle.dumps(losses)).hints == {"attribute `noundef`": 2}


def test_a_name_cannot_forge_a_line():
    losses = bcio.Losses()
    losses.add("a\nwarning: b")
    assert len(losses.report("LLVM 7").splitlines()) == 3


def test_an_archive_gets_one_report(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.o").write_bytes(llvm_as(LOSSY.replace("@f", f"@{name}")))
    subprocess.run([llvm_tool("llvm-ar", 22), "rc", "l.a", "a.o", "b.o"], cwd=tmp_path, check=True)
    done = run_bcio("opt", "l.a", "--target", "llvm-7", "--verbose", "-o", "out.a", cwd=tmp_path)
    assert done.stderr.count("warning") == 1 and "4  attribute `noundef`" in done.stderr


@pytest.mark.parametrize("target", ["llvm-7", "llvm-22", "dxil"])
def test_invalid_input_gets_the_verifiers_message(target):
    with pytest.raises(bcio.VerificationError, match="does not dominate"):
        bcio.retarget(parse(INVALID), target)


@pytest.mark.parametrize(("target", "count"), [("llvm-22", 1), ("llvm-14", 2)])
def test_each_form_is_verified_once(target, count, monkeypatch):
    runs, real = [], verification.find_problems
    monkeypatch.setattr(verification, "find_problems", lambda m: runs.append(m) or real(m))
    bcio.retarget(parse(LOSSY), target, warn=False)
    assert len(runs) == count


def test_a_bug_of_ours_is_not_blamed_on_the_input(monkeypatch):
    monkeypatch.setitem(lowering._EXPANSIONS, "smax", lambda e, site: site.arguments[2])
    text = "define i8 @f(i8 %a) { %r = call i8 @llvm.smax.i8(i8 %a, i8 1)\nret i8 %r }"
    with pytest.raises(IndexError):
        bcio.retarget(parse(text), "llvm-7")


GC_RESULT = """define i32 @f() gc "statepoint-example" {
  %r = call i32 @llvm.experimental.gc.result.i32(token poison)
  ret i32 %r }"""
UNEVEN = """define void @f(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 4 %p, i8 0, i32 7, i32 4)
  ret void }"""
TWO_PADS = """declare void @g()
declare i32 @p(...)
define void @f() personality ptr @p {
   invoke void @g() to label %x unwind label %a
a: %pa = cleanuppad within none []
   invoke void @llvm.seh.scope.end() to label %x unwind label %b
b: %pb = cleanuppad within %pa []
   unreachable
x: unreachable }"""
UNNAMED = """%0 = type { i8 }
%1 = type { i16 }
declare %0* @llvm.ssa.copy.p0s_s.0(%0* returned)
declare %1* @llvm.ssa.copy.p0s_s.1(%1* returned)
define void @both(%0* %a, %1* %b) {
  %x = call %0* @llvm.ssa.copy.p0s_s.0(%0* %a)
  %y = call %1* @llvm.ssa.copy.p0s_s.1(%1* %b)
  ret void }"""
ENTRY_VALUE = "!n = !{!DIExpression(DW_OP_LLVM_entry_value, 1, DW_OP_lit0, DW_OP_plus)}"
OPAQUE = "%hidden = type opaque\ndefine %hidden @f() { ret %hidden undef }"


@pytest.mark.parametrize(
    ("text", "source", "accepts", "rejects", "why"),
    [
        (GC_RESULT, 22, 16, 15, "takes the token of a statepoint"),
        (UNEVEN, 22, 11, 10, "must be whole elements"),
        (TWO_PADS, 22, 19, 18, "can enter only one pad"),
        (UNNAMED, 14, 13, 12, "would both be read as"),
        (ENTRY_VALUE, 22, 13, 12, "must stand alone"),
        (OPAQUE, 14, 20, 21, "opaque type %hidden"),
    ],
)
def test_what_the_target_would_reject_is_refused(text, source, accepts, rejects, why):
    bcio.retarget(parse(text, source), f"llvm-{accepts}", warn=False)
    with pytest.raises(TargetError, match=f"LLVM {rejects}: it would reject the result: .*{why}"):
        bcio.retarget(parse(text, source), f"llvm-{rejects}")


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("e-i32:3z", "`i32:3z` in the data layout is not well formed"),
        ("e-i64:48", "needs alignments that are a power of two bytes"),
        ("e-i8:32", "LLVM 22 takes no data layouts that align i8"),
    ],
)
@pytest.mark.parametrize("target", ["llvm-14", "llvm-22"])
def test_a_data_layout_that_no_reader_takes_is_invalid_input(layout, message, target):
    module = parse(LOSSY)
    module._data_layout = layout
    with pytest.raises(bcio.VerificationError, match=message):
        bcio.retarget(module, target)
