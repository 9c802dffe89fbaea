"""The passes that cut a whole program down."""

import pytest

import bcio
from tests.linker.support import defined, essence, parsed
from tests.support import llvm, llvm_as

PROGRAM = """
target triple = "x86_64-linux-gnu"
target datalayout = "e"
$pair = comdat any
$solo = comdat any
@pair = linkonce_odr global i8 0, comdat
@mate = linkonce_odr global i8 0, comdat($pair)
@solo = linkonce_odr hidden global i8 0, comdat
@used = global i8 0
@llvm.used = appending global [1 x ptr] [ptr @used]
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}]
  [{i32, ptr, ptr} {i32 1, ptr @idle, ptr null}]
@table = internal constant [2 x ptr] [ptr @first, ptr @second], !type !1, !vcall_visibility !{i64 2}
declare void @unused()
define internal void @idle() { ret void }
define internal void @loop() { call void @loop() ret void }
define internal void @first() { ret void }
define internal void @second() { ret void }
define ptr @main() {
  call {ptr, i1} @llvm.type.checked.load(ptr @table, i32 8, metadata !"T")
  ret ptr @pair }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Virtual Function Elim", i32 1}
!1 = !{i64 0, !"T"}
"""
SOURCE = b"""struct point { int x; }; static struct point origin;
static int get(int n) { while (n--) origin.x += n; return origin.x; }
int main(int count, char **words) { return get(count); }"""


@pytest.mark.parametrize("name", ["internalize", "globaldce"])
def test_as_llvms_pass(name):
    bitcode = llvm_as(PROGRAM)
    module = bcio.load(bitcode)
    assert bcio.run_passes(module, name) and not bcio.run_passes(module, name)
    assert essence(module.to_bytes()) == essence(llvm("opt", 22, f"-passes={name}", stdin=bitcode))


def test_keep_takes_names_and_patterns():
    (module,) = parsed(PROGRAM)
    with pytest.warns(Warning, match="no symbol mian to keep"):
        bcio.internalize(module, ["ma?n", "mian"])
    bcio.run_passes(module, "globaldce")
    assert "main" in defined(module) and "solo" not in defined(module)


@pytest.mark.parametrize("release", [14, 22])
@pytest.mark.parametrize("name", ["strip-debug", "strip"])
def test_stripping(release, name):
    flags = ["-g", "-fno-discard-value-names", "-c", "-emit-llvm", "-xc", "-", "-o-"]
    module = bcio.load(llvm("clang", release, *flags, stdin=SOURCE))
    assert bcio.run_passes(module, name) and not bcio.run_passes(module, name)
    bcio.verify(module, strict=True)
    text = str(module)
    assert "!DI" not in text and "dbg" not in text and "llvm.loop.mustprogress" in text
    for word in ("@origin", "@get", "%count", "struct.point"):
        assert (word in text) == (name == "strip-debug")


def test_a_call_that_becomes_direct_gets_a_location():
    text = """
    define void @callee() !dbg !5 { ret void }
    define void @caller() !dbg !4 {
      %a = bitcast void ()* @callee to i8*
      %b = bitcast i8* %a to void ()*
      call void %b()
      ret void }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
    !1 = !DIFile(filename: "a.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !4 = distinct !DISubprogram(name: "caller", file: !1, unit: !0, spFlags: DISPFlagDefinition)
    !5 = distinct !DISubprogram(name: "callee", file: !1, unit: !0, spFlags: DISPFlagDefinition)
    """
    (module,) = parsed(text, release=14)
    bcio.run_passes(module, "strip-pointer-casts")
    bcio.verify(module, strict=True)
    assert "call void @callee(), !dbg" in str(module)


def test_other_metadata_does_not_keep_a_stripped_unit():
    text = """@v = global i8 0, !note !3
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !notes = !{!3}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
    !1 = !DIFile(filename: "a.c", directory: "")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = !{!"kept", !0}"""
    module = bcio.Module.parse(text, 22)
    bcio.run_passes(module, "strip-debug")
    bcio.verify(module, strict=True)
    assert '!{!"kept"}' in str(module) and "!DI" not in str(module)
