"""The rules for intrinsics that came with LLVM 23, judged by it and by the release before."""

import subprocess

import pytest

from bcio.analysis.verifier import VerificationError, verify
from tests.support import llvm_tool, parse

ASSUMED = [
    '"nonnull"(ptr %p)', '"nonnull"(i8 1)', '"nonnull"(ptr %p, ptr %p)', '"cold"()', '"cold"(i8 1)',
    '"noundef"(i8 1)', '"noundef"()', '"noalias"(ptr %p)', '"ignore"(i8 1)',
    '"align"(ptr %p, i64 8)', '"align"(ptr %p, i128 8)', '"align"(ptr %p, i64 8, i128 1)',
    '"dereferenceable"(ptr %p, i64 8)', '"dereferenceable"(ptr %p, i128 8)',
    '"dereferenceable_or_null"(ptr %p, i32 8)',
]  # fmt: skip
ID = "%id = call token @llvm.coro.id(i32 0, ptr {}, ptr null, ptr null)\n"
SHARED = [
    *[f"call void @llvm.assume(i1 true) [{bundle}]" for bundle in ASSUMED],
    ID.format("null") + "call ptr @llvm.coro.begin(token %id, ptr null)",
    ID.format("%p"),
    "call ptr @llvm.coro.begin(token none, ptr null)",
]
UNPACK = 'call float @llvm.convert.from.arbitrary.fp.f32.{0}({0} 1, metadata !"{1}")'
PACK = (
    'call i8 @llvm.convert.to.arbitrary.fp.i8.f32(float 1.0, metadata !"Float8E5M2", '
    'metadata !"round.{}", i1 true)'
)
NEW = [
    *[UNPACK.format(type, "Float4E2M1FN") for type in ("i4", "i8")],
    *[UNPACK.format("i8", format) for format in ("Float8E8M0FNU", "Float8E5M3FNU", "Float8")],
    *[PACK.format(mode) for mode in ("upward", "dynamic")],
    *[f"call {each} ptr @llvm.structured.alloca.p0()" for each in ("", "elementtype(i8)")],
]


def verdicts(text, release):
    command = [llvm_tool("llvm-as", release), "-disable-output"]
    theirs = subprocess.run(command, input=text.encode(), capture_output=True).returncode == 0
    try:
        verify(parse(text, release))
    except VerificationError:
        return False, theirs
    return True, theirs


@pytest.mark.parametrize(
    ("body", "release"), [*[(b, r) for b in SHARED for r in (22, 23)], *[(b, 23) for b in NEW]]
)
def test_a_call_is_judged_as_llvm_judges_it(body, release):
    ours, theirs = verdicts(f"define void @f(ptr %p) {{\n{body}\nret void\n}}\n", release)
    assert ours == theirs


def test_an_unused_declaration_needs_the_right_signature_from_23():
    text = "declare void @llvm.assume()\n"
    assert (verdicts(text, 22), verdicts(text, 23)) == ((True, True), (False, False))
