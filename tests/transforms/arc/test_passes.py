"""Each rewrite, and each reason for making none: what is left, and that LLVM 22 leaves the same."""

import pytest

from tests.transforms.arc.support import (
    ATTACHED,
    bodies,
    module_text,
    optimized,
    optimized_by_llvm,
    outline,
)

INERT = '@text = constant i8 0 "objc_arc_inert"'
GXX = {"head": "personality ptr @__gxx_personality_v0"}
GXX["extra"] = "declare i32 @__gxx_personality_v0(...)"
MSVC = {"head": "personality ptr @__CxxFrameHandler3"}
MSVC["extra"] = "declare i32 @__CxxFrameHandler3(...)"
PTR = {"result": "ptr"}
MARKER = """
!llvm.module.flags = !{!90}
!90 = !{i32 1, !"clang.arc.retainAutoreleasedReturnValueMarker", !"mov fp, fp"}
"""
HALF_NULL = """br i1 %c, label %some, label %join; some:; %o = make(); br label %join
    join:; %p = phi ptr [ %o, %some ], [ null, %entry ];"""
POOL = "%p = autoreleasePoolPush(); {}; autoreleasePoolPop(%p); ret void"
CLEANUP = "%e = landingpad { ptr, i32 } cleanup"


def diamonds(count):
    return "".join(
        f"br i1 %c, label %a{n}, label %b{n}; a{n}:; br label %b{n}; b{n}:;" for n in range(count)
    )


def labels(count):
    return " ".join(f"a{n}: b{n}:" for n in range(count))


OPTIMIZE = {
    "no-op cast": ("%a = retainedObject(%x); use(%a); ret void", "use", {}),
    "null and undef": ("retain(null); release(undef); ret void", "", {}),
    "inert global": ("retain(@text); churn(); use(@text); ret void", "churn use", {"extra": INERT}),
    "weak call on null": ("%a = loadWeak(null); use(%a); ret void", "store use", {}),
    "retainRV away from its call": (
        "%a = make(); churn(); retainRV(%a); ret void",
        "make churn retain",
        {},
    ),
    "autoreleaseRV that is not returned": (
        "use(%x); autoreleaseRV(%x); use(%x); ret void",
        "use autorelease use",
        {},
    ),
    "inlined return": ("%a = autoreleaseRV(%x); %b = retainRV(%a); ret ptr %b", "", PTR),
    "inlined claim": (
        "%a = autoreleaseRV(%x); unsafeClaimAutoreleasedReturnValue(%a); ret void",
        "release",
        {},
    ),
    "call within an inlined return": (
        "%a = autoreleaseRV(%x); churn(); %b = retainRV(%a); ret ptr %b",
        "autorelease churn retain",
        PTR,
    ),
    "unused autorelease": ("%a = make(); autorelease(%a); ret void", "make release", {}),
    "imprecise release of a phi with null": (
        HALF_NULL + "churn(); release(%p)!; ret void",
        "some: make release join: churn",
        {},
    ),
    "precise release of a phi with null": (
        HALF_NULL + "churn(); release(%p); ret void",
        "some: make join: churn release",
        {},
    ),
    "weak load after a load": (
        "%a = loadWeak(%x); %b = loadWeakRetained(%x); use(%a); use(%b); ret void",
        "loadWeak retain use use",
        {},
    ),
    "weak load after a store": (
        "storeWeak(%x, %y); %a = loadWeak(%x); ret ptr %a",
        "storeWeak",
        PTR,
    ),
    "weak load after a store that may alias": (
        "storeWeak(%x, null); storeWeak(%y, %x); %a = loadWeak(%x); ret ptr %a",
        "storeWeak storeWeak loadWeak",
        PTR,
    ),
    "weak variable that is never read": (
        "%w = alloca ptr; initWeak(%w, %x); churn(); destroyWeak(%w); ret void",
        "churn",
        {},
    ),
    "pair with no decrement": ("retain(%x); peek(%x); release(%x)!; ret void", "peek", {}),
    "pair that is needed": (
        "retain(%x); peek(%y); churn(); use(%x); churn(); release(%x)!; ret void",
        "peek retain churn use release churn",
        {},
    ),
    "precise release stays last": (
        "retain(%x); churn(); use(%x); churn(); release(%x); ret void",
        "retain churn use churn release",
        {},
    ),
    "nested pairs": (
        "retain(%x); retain(%x); retain(%x); churn(); use(%x);"
        "release(%x)!; release(%x)!; release(%x)!; ret void",
        "retain churn use release",
        {},
    ),
    "pair that one branch needs": (
        "retain(%x); br i1 %c, label %a, label %b; a:; churn(); use(%x); br label %b;"
        "b:; release(%x)!; ret void",
        "a: retain churn use release b:",
        {},
    ),
    "release on one branch only": (
        "retain(%x); br i1 %c, label %a, label %b; a:; release(%x)!; br label %b; b:; ret void",
        "retain a: release b:",
        {},
    ),
    "retain ahead of a loop": (
        "retain(%x); br label %a; a:; churn(); use(%x); br i1 %c, label %a, label %b;"
        "b:; release(%x)!; ret void",
        "retain a: churn use b: release",
        {},
    ),
    "paths that can be counted": (
        f"retain(%x); {diamonds(31)} release(%x)!; ret void",
        labels(31),
        {},
    ),
    "paths past counting": (
        f"retain(%x); {diamonds(32)} release(%x)!; ret void",
        f"retain {labels(32)} release",
        {},
    ),
    "invoke": (
        "retain(%x); churn(); invoke use(%x) to label %a unwind label %b;"
        f"a:; churn(); release(%x)!; ret void; b:; {CLEANUP}; churn(); release(%x)!; ret void",
        "retain churn use a: release churn b: release churn",
        GXX,
    ),
    "release moved within a funclet": (
        "retain(%x); churn(); invoke use(%x) to label %a unwind label %b;"
        "a:; release(%x)!; ret void; b:; %pad = cleanuppad within none [];"
        'release(%x) [ "funclet"(token %pad) ], !clang.imprecise_release !{};'
        "cleanupret from %pad unwind to caller",
        "retain churn use a: release b: release",
        MSVC,
    ),
    "returned tail call": (
        "%a = tail make(); retainRV(%a); autoreleaseRV(%a); ret ptr %a",
        "make",
        PTR,
    ),
    "returned call that is no tail call": (
        "%a = make(); retainRV(%a); autoreleaseRV(%a); ret ptr %a",
        "make retainRV autoreleaseRV",
        PTR,
    ),
    "returned tail call with a bundle": (
        f"%a = tail make() {ATTACHED}; clang.arc.noop.use(%a); autoreleaseRV(%a); ret ptr %a",
        "make",
        PTR,
    ),
    "invoke with a bundle on a critical edge": (
        f"br i1 %c, label %a, label %b; a:; %o = invoke make() {ATTACHED} to label %b unwind "
        f"label %d; b:; %p = phi ptr [ %x, %entry ], [ %o, %a ]; ret ptr %p;"
        f"d:; {CLEANUP}; unreachable",
        "a: make a.b_crit_edge: b: d:",
        GXX | PTR,
    ),
    "empty pool": (POOL.format("peek(%x)"), "peek", {}),
    "pool that a call may fill": (
        POOL.format("churn()"),
        "autoreleasePoolPush churn autoreleasePoolPop",
        {},
    ),
    "optnone": (
        "retain(%x); release(%x); ret void",
        "retain release",
        {"head": "noinline optnone"},
    ),
}
ASSIGN = "retain(%y); %old = load ptr, ptr %x; {}; release(%old); ret void"
CONTRACT = {
    "retainAutorelease": (
        "retain(%x); churn(); autorelease(%x); ret void",
        "retainAutorelease churn",
        {},
    ),
    "retainAutoreleaseRV": (
        "retain(%x); autoreleaseRV(%x); ret ptr %x",
        "retainAutoreleaseReturnValue",
        PTR,
    ),
    "pool between retain and autorelease": (
        "retain(%x); autoreleasePoolPush(); autorelease(%x); ret void",
        "retain autoreleasePoolPush autorelease",
        {},
    ),
    "storeStrong": (ASSIGN.format("store ptr %y, ptr %x"), "storeStrong", {}),
    "storeStrong past another field": (
        ASSIGN.format(
            "%g = getelementptr i8, ptr %x, i64 8; store i64 0, ptr %g; store ptr %y, ptr %x"
        ),
        "store storeStrong",
        {},
    ),
    "store that overlaps": (
        ASSIGN.format(
            "%g = getelementptr i8, ptr %x, i64 4; store i64 0, ptr %g; store ptr %y, ptr %x"
        ),
        "retain load store store release",
        {},
    ),
    "old value used after the store": (
        ASSIGN.format("store ptr %y, ptr %x; peek(%old)"),
        "retain load store peek release",
        {},
    ),
    "marker": ("%a = make(); retain(%a); ret ptr %a", "make asm retainRV", PTR | {"extra": MARKER}),
    "weak variable that starts as null": ("initWeak(%x, null); ret void", "store", {}),
    "use marks": ("clang.arc.use(%x); clang.arc.noop.use(%x); ret void", "", {}),
    "argument uses": (
        "br i1 %c, label %a, label %b; a:; use(%x); retain(%x); use(%x); br label %b;"
        "b:; %p = phi ptr [ %x, %entry ], [ %x, %a ]; use(%x); ret ptr %p",
        "a: use retain use b: use",
        PTR,
    ),
    "claim": (
        f"%a = tail make() {ATTACHED}; ret ptr %a",
        "make",
        PTR | {"extra": 'target triple = "arm64-apple-macosx13.0"'},
    ),
    "system with no claim": (
        f"%a = tail make() {ATTACHED}; ret ptr %a",
        "make",
        PTR | {"extra": 'target triple = "arm64-apple-macosx12.0"'},
    ),
}
EXPAND = {
    "results": ("%a = retain(%x); %b = autorelease(%a); ret ptr %b", "retain autorelease", PTR)
}
CASES = [
    pytest.param(passes, *case, id=f"{passes}: {name}")
    for passes, table in [
        ("objc-arc", OPTIMIZE),
        ("objc-arc-contract", CONTRACT),
        ("objc-arc-expand", EXPAND),
    ]
    for name, case in table.items()
]


@pytest.mark.parametrize(("passes", "body", "expected", "options"), CASES)
def test_case(passes, body, expected, options):
    text = module_text(body, **options)
    module = optimized(text, passes)
    assert outline(module) == expected
    assert bodies(module) == bodies(optimized_by_llvm(text, passes))
