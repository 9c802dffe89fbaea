"""`deadargelim`, `argpromotion`, `function-attrs` and `mergefunc`."""

import pytest

from tests.support import parse
from tests.transforms.support import count, module_of, run

CALLER = "define void @f(ptr %p, i32 %n) { call i32 @h(ptr %p, i32 %n); ret void }"


def signature_after(name, body, head="internal", tail="", extra=""):
    module = module_of(f"define {head} i32 @h(ptr %p, i32 %n) {tail} {{ {body} }} {CALLER} {extra}")
    run(module, name)
    return str(module.get_function("h").function_type)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("ret i32 %n", "void ()"),
        ("store i32 1, ptr %p; ret i32 %n", "void (ptr)"),
        ("%r = call i32 @h(ptr %p, i32 %n); ret i32 %r", "void ()"),
        ("%r = call i32 @h(ptr %p, i32 1); store i32 %r, ptr @g; ret i32 %n", "i32 (i32)"),
        ("%r = musttail call i32 @h(ptr %p, i32 %n); ret i32 %r", "i32 (ptr, i32)"),
        (
            '%r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]; ret i32 %r',
            "i32 (ptr, i32)",
        ),
    ],
)
def test_deadargelim(body, expected):
    assert signature_after("deadargelim", body) == expected


def test_attributes_follow_their_arguments_and_unread_varargs_go():
    module = module_of("""
        define internal void @h(ptr %dead, i8 signext %n, ...) { store i8 %n, ptr @g; ret void }
        define void @f() { call void (ptr, i8, ...) @h(ptr noundef @g, i8 signext 1, i32 2)
          ret void }""")
    assert run(module, "deadargelim")[0].message == "dropped argument 0, the varargs"
    assert "@h(i8 signext %n)" in str(module) and "call void @h(i8 signext 1)" in str(module)


@pytest.mark.parametrize("name", ["deadargelim", "argpromotion"])
@pytest.mark.parametrize(
    "obstacle",
    [
        {"head": ""},
        {"tail": "optnone noinline"},
        {"tail": '"interrupt"'},
        {"extra": "@address = global ptr @h"},
        {"extra": '!nvvm.annotations = !{!99}; !99 = !{ptr @h, !"kernel", i32 1}'},
        {"extra": "define void @other() { call void @h(); ret void }"},
    ],
)
def test_a_signature_that_others_rely_on_stays(name, obstacle):
    body = "%v = load i32, ptr %p; ret i32 %v"
    assert signature_after(name, body) != "i32 (ptr, i32)"
    assert signature_after(name, body, **obstacle) == "i32 (ptr, i32)"


MAYBE = "%c = trunc i32 %n to i1; br i1 %c, label %a, label %b; b: ret i32 0; a:"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%v = load i8, ptr %p", "i8"),
        ("%r = getelementptr i8, ptr %p, i64 8; load i64, ptr %r; load i8, ptr %p", "i8, i64"),
        ("%r = load ptr, ptr %p; load i16, ptr %r", "i16"),
        ("load i8, ptr %p; call void @unknown()", "i8"),
        ("call void @unknown(); load i8, ptr %p", "ptr"),
        ("call void @throws(); load i8, ptr %p", "ptr"),
        ("store i32 1, ptr @g; load i8, ptr %p", "ptr"),
        ("load i8, ptr %p; load i16, ptr %p", "ptr"),
        ("load volatile i8, ptr %p", "ptr"),
        (f"{MAYBE} load i8, ptr %p", "ptr"),
        (f"load i8, ptr %p; {MAYBE} load i8, ptr %p; store i32 1, ptr @g; br label %a; z:", "ptr"),
    ],
)
def test_argpromotion(body, expected):
    assert signature_after("argpromotion", f"{body}; ret i32 %n") == f"i32 ({expected}, i32)"


def test_a_load_that_may_not_run_is_promoted_if_every_caller_passes_valid_memory():
    module = module_of(f"""
        define internal i32 @h(ptr %p, i32 %n) {{ {MAYBE} %v = load i32, ptr %p; ret i32 %v }}
        define void @f() {{ %a = alloca i32; call i32 @h(ptr %a, i32 0); ret void }}""")
    run(module, "argpromotion")
    assert [count(module.get_function(name), "load") for name in "fh"] == [1, 0]


def inferred(body, linkage=""):
    module = module_of(f"define {linkage} void @h(ptr %p) {{ {body}; ret void }}")
    run(module, "function-attrs")
    attributes = module.get_function("h").attributes
    return f"{attributes.function} {attributes.parameter(0)}".strip()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%a = alloca i8; store i8 0, ptr %a", "norecurse nounwind memory(none) captures(none)"),
        ("load i8, ptr %p", "norecurse nounwind memory(argmem: read) captures(none)"),
        ("call void @read(ptr %p)", "nounwind memory(argmem: read) captures(none)"),
        ("call void @throws()", "memory(none) captures(none)"),
        ("call void @keep(ptr %p)", ""),
        ("%a = alloca ptr; store ptr %p, ptr %a; fence seq_cst", "norecurse nounwind"),
    ],
)
def test_function_attrs(body, expected):
    assert inferred(body) == expected


def test_an_argument_of_a_recursive_call_may_be_a_global():
    words = inferred("store i8 0, ptr %p; call void @h(ptr @g)")
    assert "memory(write" in words and "norecurse" not in words


@pytest.mark.parametrize("linkage", ["weak", "linkonce_odr", "available_externally"])
def test_nothing_is_inferred_from_a_body_that_may_be_replaced(linkage):
    assert inferred("load i8, ptr %p", linkage) == ""


def test_older_releases_get_their_own_words():
    module = parse("define void @h(i8* %p) { load i8, i8* %p\n ret void }", 14)
    run(module, "function-attrs")
    attributes = module.get_function("h").attributes
    assert str(attributes.function) == "argmemonly norecurse nounwind readonly"
    assert str(attributes.parameter(0)) == "nocapture"


BODY = "%a = add i32 %n, 1; %b = mul i32 %a, %n; ret i32 %b"


def merged(linkage="internal", tail="", body=BODY, extra=""):
    """What becomes of `@b`, beside `@a`."""
    module = module_of(f"""{extra}
        define i32 @a(i32 %n) {{ {BODY} }}
        define {linkage} i32 @b(i32 %n) {tail} {{ {body} }}
        define void @f() {{ call i32 @b(i32 1); ret void }}""")
    run(module, "mergefunc")
    duplicate = module.get_function("b")
    fate = "erased" if duplicate is None else "thunk" if count(duplicate, "call") else "kept"
    return fate, module.get_function("f").entry_block.first.callee.name


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ("erased", "a")),
        ({"linkage": ""}, ("thunk", "a")),
        ({"linkage": "weak"}, ("thunk", "b")),
        ({"extra": "@address = global ptr @b"}, ("thunk", "a")),
        ({"extra": "@address = global ptr @b", "tail": "unnamed_addr"}, ("erased", "a")),
        ({"extra": "define void @odd() { call void @b(); ret void }"}, ("thunk", "a")),
        ({"body": BODY.replace("add", "add nsw")}, ("kept", "b")),
        ({"body": BODY.replace("%a, %n", "%n, %a")}, ("kept", "b")),
        ({"tail": 'section "other"'}, ("kept", "b")),
        ({"tail": "cold"}, ("kept", "b")),
    ],
)
def test_mergefunc(options, expected):
    assert merged(**options) == expected


def test_merging_callees_makes_their_callers_equal():
    lines = [f"define internal i32 @{name}(i32 %n) {{ {BODY} }}" for name in "ab"]
    lines += [f"define void @f{name}() {{ call i32 @{name}(i32 1); ret void }}" for name in "ab"]
    assert [each.name for each in run(module_of(";".join(lines)), "mergefunc")] == [
        "Merged",
        "Thunk",
    ]


@pytest.mark.parametrize(("linkage", "is_merged"), [("", True), ("weak", False)])
def test_recursive_functions_are_equal_unless_the_linker_may_replace_one(linkage, is_merged):
    text = "define {0} void @{1}() {{ call void @unknown(); call void @{1}(); ret void }}"
    module = module_of(text.format(linkage, "a") + text.format(linkage, "b"))
    assert bool(run(module, "mergefunc")) == is_merged
