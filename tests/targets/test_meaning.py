"""The target's optimiser and code generator make the same program of a converted module."""

import re

import pytest

import bcio
from bcio.errors import TargetError
from tests.support import llvm, parse


def convert(text, target, source=None):
    module = parse(text, source)
    bcio.retarget(module, f"llvm-{target}", warn=False)
    return module


def optimised(module, name):
    text = llvm("opt", module.release.major, "-O2", "-S", stdin=module.to_bytes()).decode()
    return re.search(rf"(?ms)^define [^\n]*@{name}\(.*?^}}", text)[0]


def assembly(module, *flags):
    return llvm("llc", module.release.major, *flags, stdin=module.to_bytes()).decode()


ENDLESS = {
    "loop": "define void @g(i1 %b) noinline {\ne: br label %l\nl: br i1 %b, label %l, label %x\n"
    "x: ret void\n}",
    "recursion": "define void @g(i1 %b) noinline {\nbr i1 %b, label %l, label %x\n"
    "l: call void @g(i1 %b)\nret void\nx: ret void\n}",
    "declaration": "declare void @g(i1) nounwind memory(read)",
}
CALLER = "\ndefine void @f(i1 %b) {\ncall void @g(i1 %b)\nret void\n}"


@pytest.mark.parametrize("kind", ENDLESS)
def test_a_call_that_may_not_return_stays(kind):
    assert "call void @g" in optimised(convert(ENDLESS[kind] + CALLER, 7), "f")


def test_a_call_that_must_return_may_still_go():
    text = ENDLESS["declaration"] + " willreturn" + CALLER
    assert "call" not in optimised(convert(text, 7), "f")


def test_before_the_marker_existed_empty_assembly_stands_for_it():
    assert 'call void asm sideeffect "", ""()' in str(convert(ENDLESS["loop"], 5))


@pytest.mark.parametrize(
    ("step", "test", "hints", "is_marked"),
    [
        (1, "ne i8 %j, %n", "", False),
        (-1, "sgt i8 %i, %n", "", False),
        (2, "ne i8 %j, %n", ", !llvm.loop !0", False),
        (2, "ne i8 %j, %n", "", True),
        (1, "ule i8 %j, %n", "", True),
        (1, "ne i8 %j, %i", "", True),
    ],
)
def test_only_a_loop_that_may_be_endless_is_marked(step, test, hints, is_marked):
    text = f"""define void @f(i8 %n) {{
        e: br label %l
        l: %i = phi i8 [0, %e], [%j, %l]
           %j = add i8 %i, {step}
           %more = icmp {test}
           br i1 %more, label %l, label %x{hints}
        x: ret void }}
        !0 = distinct !{{!0, !{{!"llvm.loop.mustprogress"}}}}"""
    assert ("call void @llvm.sideeffect" in str(convert(text, 7))) == is_marked


@pytest.mark.parametrize(("promise", "is_folded"), [("nonnull", False), ("noundef nonnull", True)])
def test_poison_does_not_become_undefined_behaviour(promise, is_folded):
    text = f"""declare void @ignore(ptr {promise})
        define i1 @f(ptr %p) {{
          call void @ignore(ptr {promise} %p)
          %z = icmp eq ptr %p, null
          ret i1 %z }}"""
    assert ("ret i1 false" in optimised(convert(text, 7), "f")) == is_folded


@pytest.mark.parametrize(("promise", "stays"), [("", False), ("noundef", True)])
def test_the_range_of_a_call_needs_noundef(promise, stays):
    text = f"""declare i8 @g()
        define i8 @f() {{ %r = call {promise} i8 @g(), !range !{{i8 0, i8 2}}
          ret i8 %r }}"""
    assert ("!range" in str(convert(text, 14))) == stays


def test_the_alignment_of_a_copy_stays():
    text = """declare void @g(ptr byval(i64) align 32)
        define void @f(ptr %p) {
          call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 64, i1 false)
          ret void }"""
    result = str(convert(text, 11))
    assert "align 32" in result and "align 16" in result


def test_alias_scopes_go_with_their_declaration():
    text = """define void @f(ptr %a, ptr %b) {
          call void @llvm.experimental.noalias.scope.decl(metadata !0)
          %v = load i32, ptr %a, !alias.scope !0
          store i32 %v, ptr %b, !noalias !0
          ret void }
        !0 = !{!1}
        !1 = distinct !{!1, !2}
        !2 = distinct !{!2}"""
    assert "!noalias" in str(convert(text, 12)) and "!noalias" not in str(convert(text, 11))


@pytest.mark.parametrize(("attribute", "stays"), [("", False), ("noinline", True)])
def test_inlining_makes_no_scopes_that_outlast_the_call(attribute, stays):
    text = f"""define void @g(ptr noalias %p) {attribute} {{ ret void }}
        define void @f(ptr %p) {{ call void @g(ptr %p)
          ret void }}"""
    assert ("noalias" in str(convert(text, 7))) == stays


@pytest.mark.parametrize(("flags", "start"), [("reassoc", "1.000000e+02"), ("fast", "-0.0")])
def test_an_old_reduction_ignores_its_start_only_under_fast(flags, start):
    name = "@llvm.experimental.vector.reduce.fadd.f32.f32.v4f32"
    text = f"""declare float {name}(float, <4 x float>)
        define float @f(<4 x float> %v) {{
          %s = call {flags} float {name}(float 100.0, <4 x float> %v)
          ret float %s }}"""
    assert f"reduce.fadd.v4f32(float {start}" in str(convert(text, 22, source=7))


@pytest.mark.parametrize(("type", "number"), [("double", "1.0e30"), ("half", "0xH7C00")])
def test_rounding_a_huge_number_gives_a_value(type, number):
    name = f"@llvm.lround.i64.f{64 if type == 'double' else 16}"
    text = f"define i64 @f() {{ %r = call i64 {name}({type} {number})\nret i64 %r }}"
    assert f"ret i64 {-(1 << 63)}" in optimised(convert(text, 7), "f")


def test_virtual_functions_are_not_removed_unasked():
    text = "@table = constant i8 0, !vcall_visibility !{i64 1}"
    assert "!vcall_visibility" in str(convert(text, 11))
    assert "!vcall_visibility" not in str(convert(text, 10))


def test_a_function_signature_is_never_run_as_code():
    module = parse("define void @f() !func_sanitize !{i32 -1056584962, i32 1} { ret void }")
    losses = bcio.retarget(module, "llvm-16", warn=False)
    assert list(losses.weakenings) == ["metadata `!func_sanitize`"]
    assert "func_sanitize" not in str(module)


def protected(attributes, flag):
    return f"""target triple = "aarch64-unknown-linux-gnu"
        declare void @g()
        define void @leaf() {attributes[0]} {{ ret void }}
        define void @plain() {attributes[1]} {{ ret void }}
        define void @caller() {attributes[0]} {{ call void @g() {attributes[0]}
          ret void }}
        !llvm.module.flags = !{{!0, !1}}
        !0 = !{{i32 {flag[0]}, !"branch-target-enforcement", i32 {flag[1]}}}
        !1 = !{{i32 {flag[0]}, !"sign-return-address", i32 {flag[1]}}}"""


PROTECTED = {
    14: protected(["", '"branch-target-enforcement"="false"'], (1, 1)),
    19: protected(['"branch-target-enforcement" "sign-return-address"="non-leaf"', ""], (8, 1)),
    22: protected(['"branch-target-enforcement" "sign-return-address"="non-leaf"', ""], (8, 2)),
}


@pytest.mark.parametrize(("source", "target"), [(22, 14), (22, 19), (14, 19), (14, 22), (19, 22)])
def test_each_function_keeps_its_branch_protection(source, target):
    code = assembly(convert(PROTECTED[source], target, source))
    bodies = dict(re.findall(r"(?ms)^(\w+):(.*?)^\.Lfunc_end", code))
    assert re.search(r"hint\s+#34|bti", bodies["leaf"])
    assert re.search(r"hint\s+#25|paciasp", bodies["caller"])
    assert not re.search(r"hint|bti", bodies["plain"])


def test_branch_protection_is_refused_where_there_is_none():
    with pytest.raises(TargetError, match="@leaf: LLVM 7 has no branch protection"):
        convert(PROTECTED[22], 7)


def adder(triple, attributes):
    return f"""target triple = "{triple}"
        define float @f(float %a, float %b) {attributes} {{ %s = fadd float %a, %b
          ret float %s }}"""


FLUSHES = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'


@pytest.mark.parametrize(
    ("attributes", "source", "target"), [(FLUSHES, 22, 7), ('"nvptx-f32ftz"="true"', 7, 22)]
)
def test_nvptx_still_flushes_denormals(attributes, source, target):
    assert ".ftz.f32" in assembly(convert(adder("nvptx64-nvidia-cuda", attributes), target, source))
    assert ".ftz" not in assembly(convert(adder("nvptx64-nvidia-cuda", ""), target, source))


def test_amdgpu_keeps_its_mode_though_the_default_changed():
    triple = "amdgcn-amd-amdhsa"
    assert "+fp32-denormals" in str(convert(adder(triple, ""), 10, 14))
    assert "fp32-denormals" not in str(convert(adder(triple, FLUSHES), 10, 14))
    assert FLUSHES in str(convert(adder(triple, ""), 14, 10))


def with_flag(triple, behaviour, key, value, code=""):
    flag = f'!{{i32 {behaviour}, !"{key}", i32 {value}}}'
    return f'target triple = "{triple}"\n{code}\n!llvm.module.flags = !{{!0}}\n!0 = {flag}'


def test_a_stack_that_may_be_unaligned_is_realigned():
    code = """declare void @use(ptr)
        define void @f() { %a = alloca <4 x float>, align 16
          call void @use(ptr %a)
          ret void }"""
    text = with_flag("x86_64-unknown-linux-gnu", 1, "override-stack-alignment", 8, code)
    assert re.search(r"andq\s+\$-16, %rsp", assembly(convert(text, 7)))


@pytest.mark.parametrize(("source", "limit"), [(19, 8), (22, 0)])
def test_riscv_code_links_with_the_targets_own(source, limit, tmp_path):
    triple = "riscv64-unknown-linux-gnu"
    convert(with_flag(triple, 8, "SmallDataLimit", limit), 14, source).save(tmp_path / "new.bc")
    (tmp_path / "own.ll").write_text(with_flag(triple, 1, "SmallDataLimit", 8))
    linked = llvm("llvm-link", 14, "-S", "new.bc", "own.ll", cwd=tmp_path).decode()
    assert '!{i32 1, !"SmallDataLimit", i32 8}' in linked


def test_a_matrix_register_is_still_shared():
    module = convert('declare void @f() "aarch64_inout_za"', 17)
    assert '{ "aarch64_pstate_za_shared" }' in str(module)
    bcio.retarget(module, "llvm-19")
    assert '{ "aarch64_inout_za" }' in str(module)


def test_probes_that_the_machine_would_skip_are_reported():
    module = parse(adder("aarch64-linux-gnu", '"probe-stack"="inline-asm"'))
    assert list(bcio.retarget(module, "llvm-17", warn=False).weakenings) == ["inline stack probes"]


@pytest.mark.parametrize(("triple", "count"), [("x86_64-linux-gnu", 1), ("arm64-apple-macos", 0)])
def test_a_section_that_the_linker_may_now_discard_is_reported(triple, count):
    module = parse(f"""target triple = "{triple}"
        @kept = internal global i8 0
        @llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata" """)
    losses = bcio.retarget(module, "llvm-12", warn=False).weakenings
    assert losses.get("what keeps `llvm.used` from the linker's --gc-sections", 0) == count


def test_a_local_symbol_is_not_exported():
    assert "@g = internal global" in str(convert("@g = internal dllexport global i8 0", 16, 14))
