"""Where LLVM 22 is unsafe, and bcio does otherwise."""

import pytest

from tests.transforms.arc.support import module_text, optimized, optimized_by_llvm, outline

CASES = {
    "field of a released object": (
        "objc-arc",
        "retain(%x); churn(); %a = load ptr, ptr %x; retain(%a); use(%a); release(%a)!;"
        "release(%x)!; ret void",
        "retain churn load use release",
    ),
    "field of an object behind a phi": (
        "objc-arc",
        "br i1 %c, label %a, label %b; a:; %f = load ptr, ptr %x; br label %b; b:;"
        "%p = phi ptr [ %x, %a ], [ null, %entry ]; %q = phi ptr [ %f, %a ], [ %y, %entry ];"
        "retain(%q); release(%p)!; ret void",
        "a: load b: retain release",
    ),
    "weak copy of a released object": (
        "objc-arc",
        "retain(%x); churn(); storeWeak(%y, %x); %a = loadWeakRetained(%y); release(%a)!;"
        "release(%x)!; ret void",
        "retain churn storeWeak retain release release",
    ),
    "weak copy taken for an outer reference": (
        "objc-arc",
        "retain(%x); retain(%x); use(%x); churn(); storeWeak(%y, %x); %a = loadWeakRetained(%y);"
        "release(%a); release(%x); ret void",
        "retain retain use churn storeWeak retain release release",
    ),
    "autorelease in a loop": (
        "objc-arc",
        "br i1 %c, label %a, label %b; a:; br label %b; b:;"
        "%p = phi ptr [ %x, %a ], [ null, %entry ]; br label %d;"
        "d:; retain(%p); autorelease(%p); use(%p); br i1 %c, label %d, label %e;"
        "e:; ret void",
        "a: b: d: retain autorelease use e:",
    ),
    "atomic store, after which another thread may release": (
        "objc-arc",
        "retain(%x); store atomic ptr null, ptr %y seq_cst, align 8; peek(%x); release(%x)!;"
        "ret void",
        "retain store peek release",
    ),
    "storeStrong ahead of a retain": (
        "objc-arc-contract",
        "%n = make(); churn(); retain(%n); %old = load ptr, ptr %x; store ptr %n, ptr %x;"
        "retain(%y); release(%old); ret void",
        "make churn retain load store retain release",
    ),
    "storeStrong ahead of a precise release": (
        "objc-arc-contract",
        "retain(%y); %old = load ptr, ptr %x; store ptr %y, ptr %x; churn();"
        "release(%old); ret void",
        "retain load store churn release",
    ),
}


@pytest.mark.parametrize(("passes", "body", "expected"), CASES.values(), ids=CASES)
def test_bcio_keeps_the_safe_order(passes, body, expected):
    text = module_text(body)
    assert outline(optimized(text, passes)) == expected
    assert outline(optimized_by_llvm(text, passes)) != expected


def test_every_new_call_in_a_funclet_names_its_pad():
    text = module_text(
        "invoke churn() to label %a unwind label %b; a:; ret void;"
        'b:; %pad = cleanuppad within none []; %o = make() [ "funclet"(token %pad) ];'
        'autorelease(%o) [ "funclet"(token %pad) ]; cleanupret from %pad unwind to caller',
        head="personality ptr @__CxxFrameHandler3",
        extra="declare i32 @__CxxFrameHandler3(...)",
    )
    function = optimized(text).get_function("f")
    release = function.blocks[-1].terminator.previous
    assert release.callee.name == "llvm.objc.release"
    assert release.get_bundle("funclet").inputs == (function.get_value("pad"),)


def test_expand_leaves_a_musttail_call_returned():
    text = """
    declare ptr @llvm.objc.retain(ptr)
    define ptr @f(ptr %x) {
      %a = musttail call ptr @llvm.objc.retain(ptr %x)
      ret ptr %a
    }"""
    assert "ret ptr %a" in str(optimized(text, "objc-arc-expand"))
