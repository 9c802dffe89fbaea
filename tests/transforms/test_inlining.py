"""`inline_call` and `always-inline`."""

import pytest

import bcio
from tests.support import llvm
from tests.transforms.support import IN_SCOPE, NOT_IN_SCOPE, PERSONALITY, count, module_of, run

CALL = "define void @f(ptr %p) { call void @h(ptr %p); ret void }"
INVOKE = f"""
define i32 @f(ptr %p) {PERSONALITY} {{
  invoke void @h(ptr %p) to label %ok unwind label %pad
ok: ret i32 0
pad: %why = phi i32 [ 7, %0 ]; landingpad {{ ptr, i32 }} catch ptr @g; ret i32 %why
}}"""


def inlined(text):
    module = module_of(text)
    caller = module.get_function("f")
    for call in module.get_function("h").callers:
        bcio.inline_call(call)
    bcio.verify(module)
    return caller


def callees(function, opcode):
    return [each.callee.name for each in function.instructions if each.opcode == opcode]


def test_several_returns_meet_in_a_phi():
    caller = inlined("""
        define i32 @h(i1 %c) { br i1 %c, label %a, label %b; a: ret i32 1; b: ret i32 2 }
        define i32 @f(i1 %c) { %r = call i32 @h(i1 %c); ret i32 %r }""")
    assert [each.value for each in caller.get_value("r").operands] == [1, 2]


def test_what_may_throw_is_invoked():
    body = "call void @unknown(); call void @read(ptr %p); call void @llvm.coro.resume(ptr %p)"
    caller = inlined(f"define void @h(ptr %p) {{ {body}; ret void }}" + INVOKE)
    assert callees(caller, "invoke") == ["unknown", "llvm.coro.resume"]
    assert [each.value for each in caller.get_value("why").operands] == [7, 7]


def test_a_handler_that_nothing_reaches_has_no_empty_phi():
    assert count(inlined("define void @h(ptr %p) { ret void }" + INVOKE), "phi") == 0


def test_a_resumed_exception_goes_on_in_the_callers_handler():
    caller = inlined(f"""{INVOKE}
        define void @h(ptr %p) {PERSONALITY} {{
          invoke void @unknown() to label %ok unwind label %pad
        ok: ret void
        pad: %inner = landingpad {{ ptr, i32 }} cleanup; resume {{ ptr, i32 }} %inner
        }}""")
    assert count(caller, "resume") == 0
    assert "cleanup catch ptr @g" in " ".join(str(caller.get_value("inner")).split())


def test_calls_in_a_funclet_name_its_pad():
    caller = inlined("""
        declare i32 @__CxxFrameHandler3(...)
        define void @h() { call void @unknown(); ret void }
        define void @f() personality ptr @__CxxFrameHandler3 {
          invoke void @throws() to label %ok unwind label %clean
        ok: ret void
        clean: %pad = cleanuppad within none []; call void @h() [ "funclet"(token %pad) ]
          cleanupret from %pad unwind to caller
        }""")
    (call,) = caller.module.get_function("unknown").users[1:]
    assert call.bundles == [("funclet", (caller.get_value("pad"),))]


def test_byval_is_copied_and_no_tail_call_sees_the_copy():
    caller = inlined("""
        define void @h(ptr byval(i64) %p) { tail call void @keep(ptr %p); ret void }
        define void @f(ptr %p) { tail call void @h(ptr byval(i64) %p); ret void }""")
    copy, memcpy, keep, _ = caller.instructions
    assert memcpy.arguments[:2] == (copy, caller.arguments[0]) and memcpy.arguments[2].value == 8
    assert keep.arguments == (copy,) and not keep.tail


def test_fixed_allocas_join_the_entry_and_others_are_given_back():
    caller = inlined("""
        define void @h(i32 %n) { %fixed = alloca i32; %sized = alloca i32, i32 %n; ret void }
        define void @f(i32 %n) { br label %l; l: call void @h(i32 %n); br label %l }""")
    assert caller.entry_block.first.name == "fixed"
    assert callees(caller, "call") == ["llvm.stacksave.p0", "llvm.stackrestore.p0"]


def test_each_copy_has_its_own_alias_scopes():
    caller = inlined(f"""
        define void @h(ptr %p, ptr %q) {{
          store i32 1, ptr %p{IN_SCOPE}; store i32 2, ptr %q{NOT_IN_SCOPE}; ret void }}
        define void @f(ptr %p, ptr %q) {{
          call void @h(ptr %p, ptr %q); call void @h(ptr %q, ptr %q); ret void }}""")
    aliasing = bcio.AliasAnalysis(caller)
    first, second, _, fourth = map(aliasing.location_of, caller.instructions[:4])
    assert (aliasing.overlap(first, second), aliasing.overlap(first, fourth)) == ("no", "may")


@pytest.mark.parametrize("release", [14, 22])
def test_locations_say_where_they_were_inlined(release):
    source = b"int h(int x) { return x * 3; }\nint f(int x) {\nreturn h(x) + h(1); }"
    module = bcio.load(llvm("clang", release, *"-xc - -g -c -emit-llvm -o -".split(), stdin=source))
    callee = module.get_function("h")
    callee.attributes = callee.attributes.remove_function("optnone")
    for call in callee.callers:
        bcio.inline_call(call)
    first, second = (e.location for e in module.get_function("f").instructions if e.opcode == "mul")
    assert (first.line, first.scope, first.inlined_at.line) == (1, callee.subprogram, 3)
    assert first.inlined_at is not second.inlined_at
    text = llvm("opt", release, "-S", stdin=module.to_bytes()).decode()
    assert text.count("inlinedAt") >= 4


@pytest.mark.parametrize(
    ("callee", "reason"),
    [
        ("declare void @h(ptr) alwaysinline", "no body"),
        ("define weak void @h(ptr %p) alwaysinline { ret void }", "linker may replace"),
        ("define void @h(ptr %p) alwaysinline naked { unreachable }", "naked"),
        ("define void @h(ptr %p) alwaysinline strictfp { ret void }", "strictfp"),
        ("define void @h(ptr %p) alwaysinline { call void @h(ptr %p); ret void }", "recursive"),
        ("define void @h(ptr %p) alwaysinline { call i32 @setjmp(ptr %p); ret void }", "twice"),
        ('define void @h(ptr %p) alwaysinline "target-features"="+avx2" { ret void }', "+avx2"),
    ],
)
def test_refusals(callee, reason):
    module = module_of(callee + ";" + CALL.replace("{", '"target-cpu"="x86-64" {'))
    remark = run(module, "always-inline")[-1]
    assert remark.kind == "Missed" and reason in remark.message
    call = module.get_function("f").entry_block.first
    assert reason in bcio.why_not_inlinable(call)
    with pytest.raises(bcio.IRError, match="cannot inline"):
        bcio.inline_call(call)


def test_the_pass_inlines_through_and_drops_only_discardable_callees():
    module = module_of(f"""{CALL}
        define internal void @h(ptr %p) alwaysinline {{ call void @i(ptr %p); ret void }}
        define void @i(ptr %p) alwaysinline {{ call void @keep(ptr %p); ret void }}""")
    assert [each.name for each in run(module, "always-inline")] == ["Inlined"] * 2
    assert callees(module.get_function("f"), "call") == ["keep"]
    assert [each.name for each in module.functions if not each.is_declaration] == ["f", "i"]
