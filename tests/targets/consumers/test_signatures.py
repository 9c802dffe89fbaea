"""Declarations that decide the pointer types."""

import pytest

import bcio
from tests.support import llvm_as, llvm_dis, run_bcio
from tests.targets.conversions import X86, load

PROGRAM = """%struct.file = type { i32, ptr }
@current = external global ptr
declare ptr @open(ptr, ptr)
declare { ptr, i64 } @split(ptr)
declare ptr @malloc(i64)
define ptr @data_of(ptr %name) {
  %file = call ptr @open(ptr %name, ptr null)
  store ptr %file, ptr @current
  %field = getelementptr %struct.file, ptr %file, i64 0, i32 1
  %data = load ptr, ptr %field
  %first = load float, ptr %data
  ret ptr %data
}
"""
SIGNATURES = """%struct.file = type { i32, %List* }
%List = type { %List*, %Item* }
%Item = type opaque
@current = external global %struct.file*
declare %struct.file* @open(i8*, void (%Item*)*)
declare { %Item*, i64 } @split(%List*)
declare i16* @malloc(i64)
declare void @absent(%Item*)
"""


def with_signatures(signatures, target="llvm-14", program=PROGRAM, release=22):
    module = load(llvm_as(X86 + program, release))
    return module.to_bytes(target=target, signatures=load(signatures.encode()))


def test_the_given_types_are_used_and_spread():
    text = llvm_dis(with_signatures(SIGNATURES), 14)
    for line in SIGNATURES.splitlines()[:-1]:
        assert line in text
    assert "@absent" not in text
    assert "load %List*, %List** %field" in text


def test_the_command_takes_a_file(tmp_path):
    (tmp_path / "in.ll").write_text(X86 + PROGRAM)
    (tmp_path / "given.ll").write_text(SIGNATURES)
    arguments = ["opt", "in.ll", "--signatures", "given.ll", "-S"]
    done = run_bcio(*arguments, "--target", "llvm-7", cwd=tmp_path)
    assert b"declare { %Item*, i64 } @split(%List*)" in done.stdout
    assert "it needs a --target" in run_bcio(*arguments, cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("signatures", "target", "message"),
    [
        (
            "declare i8* @open(i8*)",
            "llvm-14",
            r"@open has the type .* cannot get the `i8\* \(i8\*\)`",
        ),
        ("declare i8 addrspace(1)* @malloc(i64)", "llvm-14", "@malloc has the type"),
        (SIGNATURES.replace("{ i32,", "{ i64,"), "llvm-14", "their `%struct.file` is another"),
        ("declare ptr @open(ptr, ptr)", "llvm-14", "no typed pointer"),
        (SIGNATURES, "llvm-19", "LLVM 19 gets opaque ones"),
    ],
)
def test_what_cannot_be_had_is_refused(signatures, target, message):
    with pytest.raises(bcio.TargetError, match=message):
        with_signatures(signatures, target)


def test_a_module_with_typed_pointers_is_only_checked():
    program = "declare void @f(i32*)"
    assert "@f(i32*)" in llvm_dis(with_signatures(program, "llvm-7", program, 14), 7)
    with pytest.raises(bcio.TargetError, match="cannot get"):
        with_signatures("declare void @f(i8*)", "llvm-7", program, 14)
