"""Which release takes which text, and which one is chosen when none is named."""

import subprocess

import pytest

import bcio
from bcio.errors import ParseError
from bcio.releases import NEWEST, RELEASES, Release
from tests.support import llvm_tool, parse


def body(*lines, arguments=""):
    return f"define void @f({arguments}) {{\n" + "\n".join(lines) + "\nret void\n}"


def node(text):
    return f"!named = !{{!0}}\n!0 = {text}"


#: Text, with the first and the last release that can express it.
SPANS = [
    ("declare token @llvm.t()", 3.8, NEWEST),
    ("declare void @f(<vscale x 2 x i8>)", 9, NEWEST),
    ("declare void @f(bfloat)", 11, NEWEST),
    ("declare void @f(x86_mmx)", 3.7, 19),
    ("declare void @f(ptr)", 15, NEWEST),
    ('declare void @f(target("a.b"))', 16, NEWEST),
    ("declare void @f(i8 noundef)", 11, NEWEST),
    ("declare void @f(i8* byval)", 3.7, 11),
    ("declare void @f(i8* byval(i8))", 9, NEWEST),
    ("declare void @f(i8* sret(i8))", 12, NEWEST),
    ("declare void @f(i8* inalloca)", 3.7, 12),
    ("declare void @f(i8 range(i8 0, 0))", 20, NEWEST),
    ("declare void @f() uwtable(sync)", 15, NEWEST),
    ("declare void @f() memory(errnomem: read)", 21, NEWEST),
    ("declare void @f() memory(target_mem0: read)", 22, NEWEST),
    ("declare void @f() addrspace(1)", 8, NEWEST),
    ("declare dso_local void @f()", 6, NEWEST),
    ("declare tailcc void @f()", 10, NEWEST),
    ('source_filename = "a.c"', 3.9, NEWEST),
    ('target datalayout = "i8:32"', 3.7, 15),
    ('target datalayout = "p:32:32:32:64"', 3.7, 17),
    ("@g = global i8 poison", 12, NEWEST),
    ('@g = global i8 0, partition "p"', 9, NEWEST),
    ('@g = global i8 0, code_model "large"', 18, NEWEST),
    ("@g = global i8 0, no_sanitize_address", 15, NEWEST),
    ("@g = global i8 0, align 4294967296", 14, NEWEST),
    ('@g = global i8 0 "key"', 5, NEWEST),
    ("@g = global i8 0, !a !{}", 3.9, NEWEST),
    ("@g = global i8 0\n@a = alias i8* @g", 3.7, 3.7),
    ("@g = global i8 udiv (i8 ptrtoint (i8* @g to i8), i8 3)", 3.7, 14),
    ("@g = global i8 extractvalue ({i8} {i8 1}, 0)", 3.7, 14),
    ("@g = global i8 0\n@h = global i8* getelementptr (i8, i8* @g, inrange i8 1)", 4, 18),
    (
        "@g = global i8 0\n@h = global i8* getelementptr inrange(0, 1) (i8, i8* @g, i8 1)",
        19,
        NEWEST,
    ),
    (body("fneg float 1.0"), 8, NEWEST),
    (body("freeze i8 1"), 10, NEWEST),
    (body("or disjoint i8 1, 2"), 18, NEWEST),
    (body("select nnan i1 true, float 1.0, float 2.0"), 9, NEWEST),
    (body("notail call void @f()"), 3.8, NEWEST),
    (body('call void @f() ["tag"(i8 1)]'), 3.8, NEWEST),
    (body('call void @f() ["tag"(metadata !"text")]'), 20, NEWEST),
    (body('call void asm unwind "", ""()'), 13, NEWEST),
    (body('callbr void asm "", ""() to label %next []', "next:"), 9, NEWEST),
    (body('fence syncscope("agent") acquire'), 5, NEWEST),
    (body("atomicrmw add i8* null, i8 1 acquire, align 1"), 13, NEWEST),
    (body("atomicrmw fmax float* null, float 1.0 acquire"), 15, NEWEST),
    (node("!DISubrange(upperBound: 3)"), 11, NEWEST),
    (node("!DIBasicType(size: !{})"), 21, NEWEST),
    (node("!DIBasicType(flags: DIFlagBlockByrefStruct)"), 8, 9),
    (node('!DIEnumerator(name: "e", value: 36893488147419103232)'), 11, NEWEST),
    (node("!DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed)"), 9, NEWEST),
    (node("!DIExpression(DW_OP_LLVM_tag_offset, 0)"), 9, NEWEST),
    (node("!DIExpression(DW_OP_LLVM_entry_value, 1)"), 10, NEWEST),
    (node("!DIExpression(DW_OP_LLVM_implicit_pointer)"), 12, NEWEST),
    (node("!DIExpression(DW_OP_LLVM_arg, 0)"), 13, NEWEST),
    (node("!DIExpression(DW_OP_LLVM_extract_bits_sext, 0, 1)"), 19, NEWEST),
    (node("!DISubprogram(isDefinition: false, variables: null)"), 3.7, 6),
    (node("!DISubprogram(spFlags: 0)"), 8, 22),
    (node("!DISubprogram(spFlags: 0, type: !{})"), 8, NEWEST),
    (node("!DISubprogram(isDefinition: true)"), 3.7, 3.7),
    (node("distinct !DIAssignID()"), 16, NEWEST),
    (node("!DIBasicType(line: 1)"), 23, NEWEST),
    ("@g = global b8 1", 23, NEWEST),
    ("@g = global float 0.1", 23, NEWEST),
    ("@g = global fp128 1.0", 23, NEWEST),
    ('module asm(target_cpu: "k8") "nop"', 23, NEWEST),
    ('target datalayout = "ve"', 23, NEWEST),
    ('target datalayout = "po1:32:32"', 23, NEWEST),
    ("declare void @f() prefalign(8)", 23, NEWEST),
    ("declare void @f() denormal_fpenv(dynamic)", 23, NEWEST),
    ("declare void @f(ptr dead_on_return)", 21, NEWEST),
    ("declare void @f(ptr dead_on_return(8))", 23, NEWEST),
    (body("sitofp nsz i8 1 to float"), 23, NEWEST),
    (body("call elementtype(i8) ptr null()"), 23, NEWEST),
    (body("atomicrmw xchg float* null, float 1.0 acquire"), 9, NEWEST),
    (body("atomicrmw xchg i8** null, i8* null acquire"), 15, NEWEST),
    (body("atomicrmw fadd ptr null, <2 x float> undef acquire"), 19, NEWEST),
    (body("atomicrmw add ptr null, <2 x i8> undef acquire"), 23, NEWEST),
    (body("atomicrmw elementwise add ptr null, <2 x i8> undef acquire"), 23, NEWEST),
    (body("br i1 true, label %a, label %a", "a:") + "uselistorder_bb @f, %a, {1, 0}", 3.7, 22),
]


def releases_between(first, last):
    return [
        r for r in RELEASES if Release.get(first).version <= r.version <= Release.get(last).version
    ]


def is_accepted(text, release):
    try:
        parse(text, release).to_bytes()
    except ParseError:
        return False
    return True


@pytest.mark.parametrize(("text", "first", "last"), SPANS)
def test_text_is_taken_by_the_releases_that_can_express_it(text, first, last):
    assert [r for r in RELEASES if is_accepted(text, r)] == releases_between(first, last)
    assert parse(text).release in releases_between(first, last)


@pytest.mark.parametrize("release", [7, 14, 19, 22, 23])
def test_llvm_agrees_on_what_its_release_takes(release):
    command = [llvm_tool("llvm-as", release), "-disable-verify", "-o", "-"]
    for text, first, last in SPANS:
        done = subprocess.run(command, input=text.encode(), capture_output=True)
        assert (done.returncode == 0) == (Release.get(release) in releases_between(first, last)), (
            text
        )


@pytest.mark.parametrize(
    ("text", "release", "is_opaque"),
    [
        ("", 22, True),
        ("@g = global ptr null", 22, True),
        ("@g = global float 1.5", 22, True),
        ('declare void @f() "denormal-fp-math"="dynamic" "nooutline"', 22, True),
        ("@g = global float +inf", 23, True),
        ("@g = global b8 1\ndeclare void @f(ptr nocapture)", 23, True),
        ("@g = global float +inf\ndeclare void @f(ptr nocapture)", 22, True),
        ('module asm "a" "b"', 23, True),
        ("declare void @f() memory(target_mem: read)", 23, True),
        ("@g = global i8* null", 14, False),
        ("@g = global i8* null\n@h = global ptr @g", 22, True),
        ("declare void @f(i8*) memory(none)", 16, False),
        ("declare void @f(i8* range(i8 1, 2))", 19, True),
        ("declare void @f(i8* byval)", 11, False),
        ("declare void @f(ptr nocapture)", 20, True),
        ("declare void @f(ptr) readnone", 15, True),
        ("declare void @f(ptr nocapture, ptr captures(none))", 22, True),
        ("declare void @llvm.dbg.value(metadata, metadata, metadata)", 18, True),
        ("declare void @llvm.lifetime.start.p0(i64, ptr)", 21, True),
        ("declare i1 @llvm.coro.end(ptr, i1, token)", 21, True),
        ('target triple = "dxil-ms-dx"\n@g = global i8* null', 3.7, False),
        ('target triple = "dxil-ms-dx"\n@g = global i8* poison', 14, False),
    ],
)
def test_the_default_release_or_the_nearest_that_fits_is_chosen(text, release, is_opaque):
    module = parse(text)
    assert (module.release, module.has_opaque_pointers) == (Release.get(release), is_opaque)


def test_text_that_fits_no_release_shows_both_places():
    with pytest.raises(ParseError) as caught:
        parse("@g = global i8 udiv (i8 1, i8 2)\n@h = global i8 0, no_sanitize_address")
    lines = str(caught.value).split("\n")
    assert lines[0] == "<text>:2:19: LLVM 14 has no sanitizer flags: it came in LLVM 15"
    assert lines[4].startswith("<text>:1:16: LLVM 22 has no `udiv` as a constant")


def test_attempts_that_fail_leave_no_module_and_no_warning():
    seen = []
    context = bcio.Context(diagnostic_handler=seen.append)
    module = bcio.load(b"declare void @f() #0\n@g = global x86_mmx undef", context=context)
    assert context.modules == [module]
    assert [each.message for each in seen] == [
        "the attribute group #0 is not defined, and counts as empty"
    ]


def test_a_star_means_ptr_where_pointers_are_opaque():
    text = "@g = global i8 addrspace(1)** null"
    assert "global ptr null" in str(parse(text, 16))
    assert "global i8 addrspace(1)** null" in str(parse(text, 15))
