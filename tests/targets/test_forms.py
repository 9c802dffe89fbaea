"""What each release spells otherwise. LLVM must accept every result, and upgrade none of it."""

import pytest

import bcio
from tests.support import llvm, llvm_as
from tests.targets.conversions import convert_text, converted, judge


def body(*lines, parameters="ptr %p, ptr %q", rest=""):
    return f"define void @f({parameters}) {{\n" + "\n".join(lines) + f"\nret void\n}}\n{rest}"


def flag(behaviour, key, value):
    return f'!llvm.module.flags = !{{!0}}\n!0 = !{{i32 {behaviour}, !"{key}", {value}}}'


COPY = body("call void @llvm.memcpy(ptr align 8 %p, ptr align 4 %q, i64 9, i1 false)")
LIFETIME = body("%a = alloca [3 x i32]", "call void @llvm.lifetime.start(ptr %a)")
MASKED = body(
    "call <2 x i8> @llvm.masked.load(ptr align 2 %p, <2 x i1> <i1 1, i1 0>, <2 x i8> undef)"
)
GOTO = body('callbr void asm "", "r,!i"(i32 0) to label %a [label %b]', "a:", "ret void", "b:")
RETAIN = body("call ptr @llvm.objc.retain(ptr %p)")
MARKER = "clang.arc.retainAutoreleasedReturnValueMarker"
KERNEL = 'define ptx_kernel void @f() "nvvm.maxntid"="4,2" {\nret void\n}'

# Text for LLVM 22, a target, what the result has, and what it has when it comes back to 22.
ROUND_TRIPS = [
    ("declare void @f() memory(argmem: read)", 14, "{ argmemonly readonly }", "(argmem: read)"),
    ("declare void @f() willreturn memory(none)", 7, "{ readnone }", "memory(none)"),
    ("declare void @f() memory(read, argmem: write) cold", 14, "{ cold }", "{ cold }"),
    ("declare void @f() memory(errnomem: write)", 14, "{ writeonly }", "memory(write)"),
    ("declare void @f(ptr captures(none))", 19, "ptr nocapture", "captures(none)"),
    ("declare void @f(ptr captures(address))", 19, "@f(ptr)", "@f(ptr)"),
    ("declare void @f(ptr sret(i64), ptr byval(i16))", 7, "i64* sret, i16* byval)", "byval(i16)"),
    ("declare void @f() uwtable(sync)", 14, "{ uwtable }", "{ uwtable }"),
    ('declare void @f() "frame-pointer"="all"', 7, '-elim"="true"', '"frame-pointer"="all"'),
    ("declare void @f() null_pointer_is_valid", 7, '-is-valid"="true"', "null_pointer_is_valid"),
    ('declare void @f() cold "probe-stack"="inline-asm"', 7, "{ cold }", "{ cold }"),
    (body("fneg nnan float %x", parameters="float %x"), 7, "fsub nnan float -0.0", "fsub nnan"),
    (body("fadd fast float %x, %x", parameters="float %x"), 5, "fadd fast", "fadd fast"),
    (body("fadd reassoc nsz float %x, %x", parameters="float %x"), 5, "fadd nsz", "fadd nsz"),
    (body("%x = freeze i8 poison", "store i8 %x, ptr %p"), 7, "store i8 0", "store i8 0"),
    ("@g = global { i8, i8 } { i8 poison, i8 1 }", 7, "{ i8 undef, i8 1 }", "i8 undef"),
    (body("ptrtoaddr ptr %p to i64"), 19, "ptrtoint", "ptrtoint"),
    (body("cmpxchg ptr %p, i8 0, i8 1 release acquire"), 7, "acq_rel acquire", "acquire, align 1"),
    (body("load atomic float, ptr %p acquire, align 4"), 3.7, "load atomic i32", "atomic i32"),
    (
        body("cmpxchg ptr %p, ptr %q, ptr null seq_cst seq_cst"),
        3.8,
        "cmpxchg i64* %p, i64 ",
        "p, i64 ",
    ),
    (GOTO, 14, '"r,X"(i32 0, i8* blockaddress(@f, %b))', '"r,!i"(i32 0)'),
    (body('call void asm "", "=*m"(ptr elementtype(i16) %p)'), 7, "(i16* %p)", "elementtype(i16)"),
    (COPY, 6, "i64 9, i32 4, i1 false)", "(ptr align 4 %p, ptr align 4 %q, i64 9, i1 false)"),
    (COPY.replace("memcpy", "memcpy.inline") + COPY.replace("@f", "@g"), 5, "i32 4, i1", "align 4"),
    (LIFETIME, 19, "@llvm.lifetime.start.p0(i64 12, ptr %a)", "start.p0(ptr %a)"),
    (LIFETIME, 4, "@llvm.lifetime.start(i64 12, i8* ", "start.p0(ptr %a)"),
    (MASKED, 19, "(ptr %p, i32 2, <2 x i1>", "(ptr align 2 %p, <2 x i1>"),
    (body("call i64 @llvm.objectsize(ptr %p, i1 1, i1 1, i1 0)"), 7, "true, i1 true)", "i1 false)"),
    (
        body("call void @llvm.va_start(ptr %p)", parameters="ptr %p, ..."),
        14,
        "@llvm.va_start(i8*",
        "@llvm.va_start.p0(",
    ),
    (body("call ptr @llvm.stacksave()"), 14, "@llvm.stacksave()", "@llvm.stacksave.p0()"),
    (body("call float @llvm.powi(float 2.0, i32 3)"), 7, "powi.f32(", "powi.f32.i32("),
    (body("call i32 @llvm.get.rounding()"), 14, "@llvm.flt.rounds()", "@llvm.get.rounding()"),
    (body("call float @llvm.sqrt(float %x)", parameters="float %x"), 4, "fcmp olt", "sqrt.f32"),
    (RETAIN, 7, "call i8* @objc_retain(", "call ptr @objc_retain("),
    (RETAIN + flag(1, MARKER, '!"mov"'), 7, f"!{MARKER} = ", "call ptr @llvm.objc.retain("),
    (flag(8, "PIC Level", "i32 2"), 14, 'i32 7, !"PIC Level"', 'i32 8, !"PIC Level"'),
    (flag(7, "Dwarf Version", "i32 5"), 5, 'i32 2, !"Dwarf Version", i32 4', 'i32 7, !"Dwarf'),
    ('!llvm.linker.options = !{!0}\n!0 = !{!"-lz"}', 4, '!"Linker Options"', "!llvm.linker.opt"),
    (body("ret void", "a:", "%x = phi i8", "store i8 %x, ptr %p"), 7, "i8 undef", "i8 undef"),
    (
        body("%v = bitcast ptr %p to <1 x ptr>", "%w = bitcast <1 x ptr> %v to ptr"),
        7,
        "%v = insertelement <1 x i8*>",
        "%w = extractelement <1 x ptr> %v",
    ),
    ("$g = comdat any\n@g = private global i8 0, comdat", 7, "internal global", "internal global"),
    (body("inttoptr i64 8 to ptr, !dereferenceable !{i64 1}"), 7, "to i8*\n", "to ptr\n"),
    (
        "!n = !{!0}\n"
        "!0 = !DIDerivedType(tag: DW_TAG_rvalue_reference_type, baseType: null,"
        " dwarfAddressSpace: 1)",
        7,
        "baseType: null)",
        "baseType: null)",
    ),
    (
        body(
            'call void @f(ptr %p, ptr %q), !memprof !{!{!0, !"cold", !{i64 1, i64 2}}}',
            rest="!0 = !{i64 1}",
        ),
        16,
        ', !"cold"}',
        ', !"cold"}',
    ),
    (KERNEL, 14, '@f, !"maxntidy", i32 2}', '"nvvm.maxntid"="4,2"'),
    (
        body("load i8, ptr %p, !range !0", rest="!0 = !{i8 0, i8 2}"),
        14,
        "%p, align 1\n",
        "%p, align 1\n",
    ),
    (
        body(
            "br i1 true, label %a, label %a, !prof !0",
            "a:",
            rest='!0 = !{!"branch_weights", !"expected", i32 9, i32 1}',
        ),
        14,
        '!{!"branch_weights", i32 9, i32 1}',
        "!prof",
    ),
]


@pytest.mark.parametrize(("text", "target", "there", "back"), ROUND_TRIPS)
def test_down_and_up_again(text, target, there, back):
    bitcode = llvm_as(text)
    assert there in judge(converted(bitcode, target)[0])
    assert back in judge(converted(bitcode, target, 22)[0])


def test_an_attached_runtime_call_is_written_out():
    bundle = '[ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]'
    declarations = "declare ptr @g()\ndeclare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)"
    text, _ = convert_text(body(f"%o = call ptr @g() {bundle}", rest=declarations), 7)
    assert "@objc_retainAutoreleasedReturnValue(i8* %o)" in text
    assert "attachedcall" not in text


def test_a_runtime_call_comes_to_name_its_funclet():
    text, _ = convert_text(
        """
        declare i32 @__CxxFrameHandler3(...)
        declare void @llvm.objc.release(i8*)
        define void @f(i8* %o) personality i32 (...)* @__CxxFrameHandler3 {
          invoke void @f(i8* %o) to label %done unwind label %clean
        clean:
          %pad = cleanuppad within none []
          call void @llvm.objc.release(i8* %o)
          cleanupret from %pad unwind to caller
        done:
          call void @llvm.objc.release(i8* null)
          ret void
        }""",
        22,
        source=14,
    )
    assert '@llvm.objc.release(ptr %o) [ "funclet"(token %pad) ]' in text
    assert "@llvm.objc.release(ptr null)\n" in text


def test_a_typed_pointer_is_cast_where_the_name_loses_its_suffix():
    name = "@llvm.prefetch.p0i32"
    call, declaration = (
        f"call void {name}(i32* %p, i32 0, i32 3, i32 1)",
        f"declare void {name}(i32*, i32, i32, i32)",
    )
    text, _ = convert_text(body(call, parameters="i32* %p", rest=declaration), 7, source=14)
    assert "%1 = bitcast i32* %p to i8*\n  call void @llvm.prefetch(i8* %1," in text


def test_expressions_that_went_become_instructions_and_trap_no_sooner():
    text, _ = convert_text(
        """
        @g = extern_weak global i8
        define { i64, i1 } @f(i1 %c) {
        entry:
          br i1 %c, label %join, label %other
        other:
          ret { i64, i1 } { i64 1, i1 icmp eq (i8* @g, i8* null) }
        join:
          %n = phi i64 [ udiv (i64 8, i64 ptrtoint (i8* @g to i64)), %entry ]
          unreachable
        }
        """,
        22,
        source=14,
    )
    assert "= icmp eq ptr @g, null" in text
    assert text.index("br i1 %c") < text.index("= udiv i64 8, ptrtoint")


def test_lifetime_markers_go_together_if_one_is_not_on_an_alloca():
    text, losses = convert_text(
        body(
            "%a = alloca i8",
            "%either = select i1 %c, ptr %a, ptr null",
            "call void @llvm.lifetime.start.p0(i64 1, ptr %either)",
            "call void @llvm.lifetime.end.p0(i64 1, ptr %a)",
            parameters="i1 %c",
        ),
        22,
        source=19,
    )
    assert "lifetime" not in text
    assert dict(losses) == {"lifetime marker": 2}


def test_a_memory_profile_keeps_its_sizes_and_first_tag():
    profile = '!memprof !{!{!0, !"cold", !"other", !{i64 1, i64 2}}}, !callsite !0'
    source = body(f"call void @f(ptr %p, ptr %q), {profile}", rest="!0 = !{i64 1}")
    text, losses = convert_text(source, 22, source=21)
    assert ', !"cold", !' in text and "other" not in text
    assert dict(losses) == {"tags in `!memprof`": 1}
    with pytest.raises(bcio.VerificationError, match="only one string"):
        bcio.verify(bcio.Module.parse(source, release="llvm-22"))


def test_weights_that_were_never_checked_go_if_they_do_not_fit():
    source = body(
        "%c = icmp eq i8* %p, null, !prof !0",
        "%s = select i1 %c, i8 1, i8 2, !prof !0",
        parameters="i8* %p",
        rest='!0 = !{!"branch_weights", i32 1, i32 9}',
    )
    text, losses = convert_text(source, 14, source=7)
    assert "%p, null\n" in text and "i8 2, !prof" in text
    assert dict(losses) == {"metadata `!prof`": 1}


def test_mmx_values_become_vectors():
    text, _ = convert_text(
        body(
            "%a = load x86_mmx, ptr %p",
            "%b = call x86_mmx @llvm.x86.mmx.padd.b(x86_mmx %a, x86_mmx %a)",
            "store x86_mmx %b, ptr %q",
        ),
        22,
        source=19,
    )
    assert "%b = call <1 x i64> @llvm.x86.mmx.padd.b(<1 x i64> %a, <1 x i64> %a)" in text


def test_an_old_reduction_ignores_its_start_if_it_is_fast():
    name = "@llvm.experimental.vector.reduce.fadd.f32.f32.v2f32"
    text, _ = convert_text(
        body(
            f"call fast float {name}(float undef, <2 x float> %v)",
            parameters="<2 x float> %v",
            rest=f"declare float {name}(float, <2 x float>)",
        ),
        14,
        source=7,
    )
    assert "@llvm.vector.reduce.fadd.v2f32(float -0.000000e+00, <2 x float> %v)" in text


def test_interleaving_of_more_than_two_vectors():
    """LLVM 22 cannot compile these for x86, so its optimiser folds the expansion instead."""
    parts = ", ".join(f"<2 x i8> <i8 {n}, i8 {n + 3}>" for n in (1, 2, 3))
    module, _ = converted(
        llvm_as(f"""
        define <6 x i8> @joined() {{
          %v = call <6 x i8> @llvm.vector.interleave3({parts})
          ret <6 x i8> %v
        }}
        define <2 x i8> @second() {{
          %all = call {{ <2 x i8>, <2 x i8>, <2 x i8> }} @llvm.vector.deinterleave3(
            <6 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6>)
          %v = extractvalue {{ <2 x i8>, <2 x i8>, <2 x i8> }} %all, 1
          ret <2 x i8> %v
        }}"""),
        14,
    )
    folded = llvm("opt", 14, "-O1", "-S", stdin=module.to_bytes()).decode()
    assert "ret <6 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6>" in folded
    assert "ret <2 x i8> <i8 2, i8 5>" in folded


@pytest.mark.parametrize(("system", "is_kept"), [("linux-gnu", False), ("windows-msvc", True)])
def test_a_comdat_that_keeps_duplicates_compiles_before_13(system, is_kept):
    triple = f'target triple = "x86_64-pc-{system}"'
    text = f"{triple}\n$g = comdat nodeduplicate\n@g = global i8 0, comdat"
    module, losses = converted(llvm_as(text), 11)
    assert ("comdat" in judge(module)) == is_kept
    assert bool(losses) != is_kept
    assert b"g:" in llvm("llc", 11, stdin=module.to_bytes())
