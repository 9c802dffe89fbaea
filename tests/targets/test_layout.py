import pytest

from bcio import BcioError
from tests.support import llvm_as
from tests.targets.conversions import X86, X86_LAYOUT, convert_text, converted, judge, output_of

OLD_X86 = X86.replace("-i128:128", "")

# Prints where the fields are, and values that went through memory as whole structs.
PROGRAM = """
%inner = type { i8, i128 }
%outer = type { i16, [2 x %inner], i8 }
@table = global %outer {
  i16 1, [2 x %inner] [%inner { i8 2, i128 3 }, %inner { i8 4, i128 5 }], i8 6
}
@format = constant [22 x i8] c"%ld %ld %ld %ld %hhd\\0A\\00"
declare i32 @printf(i8*, ...)

define i32 @main() {
  %copy = alloca %outer
  %whole = load %outer, %outer* @table
  store %outer %whole, %outer* %copy
  %field = getelementptr %outer, %outer* %copy, i32 0, i32 1, i32 1, i32 1
  %start = ptrtoint %outer* %copy to i64
  %at = ptrtoint i128* %field to i64
  %offset = sub i64 %at, %start
  %wide = load i128, i128* %field
  %stored = trunc i128 %wide to i64
  %member = extractvalue %outer %whole, 1, 0, 1
  %loaded = trunc i128 %member to i64
  %last = load i8, i8* getelementptr inbounds (%outer, %outer* @table, i32 0, i32 2)
  %size = ptrtoint %outer* getelementptr (%outer, %outer* null, i32 1) to i64
  %text = getelementptr [22 x i8], [22 x i8]* @format, i32 0, i32 0
  call i32 (i8*, ...) @printf(i8* %text, i64 %offset, i64 %size, i64 %stored, i64 %loaded, i8 %last)
  ret i32 0
}
"""


@pytest.mark.parametrize(
    ("header", "source", "target", "expected"),
    [
        (X86, 19, 14, "64 96 5 3 6\n"),
        (X86, 19, 7, "64 96 5 3 6\n"),
        (OLD_X86, 14, 22, "40 64 5 3 6\n"),
    ],
    ids=["to 14", "to 7", "to 22"],
)
def test_offsets_stay_when_the_alignment_of_i128_changes(
    header, source, target, expected, tmp_path
):
    bitcode = llvm_as(header + PROGRAM, source)
    assert output_of(bitcode, source, tmp_path / "before") == expected
    module, _ = converted(bitcode, target)
    judge(module)
    assert output_of(module.to_bytes(), target, tmp_path / "after") == expected


def test_values_keep_their_types_so_that_calls_keep_their_registers():
    text, _ = convert_text(X86 + "declare { i8, i128 } @f({ i8, i128 })", 14)
    assert "declare { i8, i128 } @f({ i8, i128 })" in text


def test_offsets_stay_between_two_releases_with_typed_pointers():
    text, _ = convert_text(
        """
        target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
        target triple = "nvptx64--"
        @g = global { i8, i128 } { i8 1, i128 2 }
        """,
        5,
        source=14,
    )
    assert "<{ i8 1, [15 x i8] zeroinitializer, i128 2 }>, align 16" in text


@pytest.mark.parametrize(
    ("triple", "new", "old"),
    [
        ("x86_64-linux-gnu", X86_LAYOUT, "e-m:e-i64:64-f80:128-n8:16:32:64-S128"),
        (
            "arm64-apple-macosx",
            "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32",
            "e-m:o-i64:64-i128:128-n32:64-S128",
        ),
        (
            "nvptx64-nvidia-cuda",
            "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
            "e-i64:64-i128:128-v16:16-v32:32-n16:32:64",
        ),
    ],
)
def test_the_layout_becomes_that_of_the_targets_code_generator(triple, new, old):
    bitcode = llvm_as(f'target datalayout = "{new}"\ntarget triple = "{triple}"')
    assert converted(bitcode, 7)[0].data_layout == old
    assert converted(bitcode, 7, 22)[0].data_layout == new


def test_renumbered_address_spaces_are_refused():
    with pytest.raises(BcioError, match="renumbered in LLVM 7"):
        converted(llvm_as('target triple = "amdgcn-amd-amdhsa"'), 6)
