"""Typed pointers, the plain names of the runtime, and the counts for `--stats`."""

import pytest

from bcio.transforms.arc.kinds import count_arc_calls
from tests.support import llvm, parse
from tests.transforms.arc.support import ATTACHED, module_text, optimized, outline

TYPED = """
%Node = type { i64 }
declare i8* @PREFIXretain(i8*)
declare void @PREFIXrelease(i8*)
declare void @churn()
declare void @use(%Node*)
define void @f(%Node* %x, %Node** %place) {
entry:
  %a = bitcast %Node* %x to i8*
  call i8* @PREFIXretain(i8* %a)
  call i8* @PREFIXretain(i8* %a)
  call void @churn()
  call void @use(%Node* %x)
  call void @PREFIXrelease(i8* %a), !clang.imprecise_release !{}
  call void @churn()
  call void @PREFIXrelease(i8* %a), !clang.imprecise_release !{}
  %new = call i8* @PREFIXretain(i8* %a)
  %old = load %Node*, %Node** %place
  %b = bitcast %Node* %old to i8*
  store %Node* %x, %Node** %place
  call void @PREFIXrelease(i8* %b)
  ret void
}
"""
PLAIN = TYPED.replace("PREFIX", "objc_")
COMPILED = '!llvm.ident = !{!0}\n!0 = !{!"clang"}\n'


@pytest.mark.parametrize(("release", "prefix"), [(7, "objc_"), (14, "objc_"), (14, "llvm.objc.")])
def test_new_calls_are_spelled_as_the_old_ones(release, prefix):
    module = optimized(TYPED.replace("PREFIX", prefix), "objc-arc,objc-arc-contract", release)
    assert outline(module) == "retain churn use release churn load storeStrong"
    assert module.get_function(f"{prefix}storeStrong").is_used
    llvm("opt", release, "-disable-output", stdin=module.to_bytes())


@pytest.mark.parametrize(
    ("release", "extra", "is_arc"),
    [
        (7, COMPILED, True),
        (14, COMPILED, False),
        (14, COMPILED + "declare void @objc_storeStrong(i8**, i8*)", True),
        (14, "declare void @llvm.objc.release(i8*)", False),
    ],
)
def test_counting_by_hand_is_left_alone(release, extra, is_arc):
    retains = count_arc_calls(optimized(PLAIN + extra, release=release))["retain"]
    assert retains == (2 if is_arc else 3)


def test_a_function_of_another_type_is_not_the_runtime():
    text = """
    declare void @objc_release(i32)
    define void @f() {
    entry:
      call void @objc_release(i32 0)
      ret void
    }"""
    assert outline(optimized(text, release=7)) == "release"


def test_the_marker_of_old_releases_is_named_metadata():
    text = """
    declare i8* @make()
    declare i8* @objc_retain(i8*)
    define void @f() {
    entry:
      %a = call i8* @make()
      call i8* @objc_retain(i8* %a)
      ret void
    }
    !clang.arc.retainAutoreleasedReturnValueMarker = !{!0}
    !0 = !{!"mov fp, fp"}"""
    assert outline(optimized(text, "objc-arc-contract", 7)) == "make asm retainRV"


def test_counts_include_attached_calls():
    module = parse(module_text(f"%a = make() {ATTACHED}; release(%a); release(%x); ret void"))
    assert count_arc_calls(module) == {"release": 2, "retainAutoreleasedReturnValue": 1}
