"""What LLVM 23 changed, converted in both directions and judged by each release's own tools."""

import re

import pytest

import bcio
from tests.support import llvm_as
from tests.targets.conversions import X86, convert_text, converted, output_of

AARCH64 = 'target triple = "aarch64-unknown-linux-gnu"\n'


def down(text, target=22):
    return convert_text(text, target, source=23)


def up(text):
    return convert_text(text, 23, source=22)


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("denormal_fpenv(preservesign)", '"denormal-fp-math"="preserve-sign,preserve-sign"'),
        (
            "denormal_fpenv(dynamic|ieee, float: positivezero)",
            '"denormal-fp-math"="dynamic,ieee" '
            '"denormal-fp-math-f32"="positive-zero,positive-zero"',
        ),
        ("nooutline", '"nooutline"'),
        ('"uniform-work-group-size"', '"uniform-work-group-size"="true"'),
    ],
)
def test_function_attributes_are_respelled(newer, older):
    for convert, given, wanted in ((down, newer, older), (up, older, newer)):
        text, losses = convert(f"define void @f() {given} {{ ret void }}")
        assert f"attributes #0 = {{ {wanted} }}" in text and not losses


def test_only_a_dead_on_return_of_all_the_memory_survives():
    text, losses = down("declare void @f(ptr dead_on_return, ptr dead_on_return(4))")
    assert "@f(ptr dead_on_return, ptr)" in text
    assert dict(losses) == {"attribute `dead_on_return`": 1}
    assert "@f(ptr dead_on_return)" in up("declare void @f(ptr dead_on_return)")[0]


def test_hints_are_lost():
    text, losses = down("""
        module asm(target_cpu: "k8") "nop"
        define float @f(i32 %n, ptr %p) flatten noipa prefalign(16) {
          %y = load float, ptr %p, !nofpclass !{i32 3}
          %x = sitofp nsz i32 %n to float
          ret float %x
        }""")
    assert 'module asm "nop"' in text
    assert list(losses) == [
        "`prefalign`",
        "attribute `flatten`",
        "attribute `noipa`",
        "flag `nsz` on `sitofp`",
        "metadata `!nofpclass`",
        "the processor and features of `module asm`",
    ]


@pytest.mark.parametrize(
    ("text", "source", "target", "message"),
    [
        ('target datalayout = "e-po3:32:32"', 23, 22, "po3:32:32"),
        (
            '@g = global i8 0, section "s", !elf_section_properties !{i32 1, i32 8}',
            23, 22, "elf_section_properties",
        ),
        ('target datalayout = "p:16:16"\n@g = global [65536 x i8] undef', 22, 23, "larger than"),
        (
            "define void @f(ptr %p) { getelementptr <8 x i1>, ptr %p, i32 0, i32 1 ret void }",
            22, 23, "into `<8 x i1>`",
        ),
        ("define void @f(ptr %p) { call ptx_kernel void %p() ret void }", 22, 23, "ptx_kernel"),
    ],
)  # fmt: skip
def test_what_would_change_meaning_is_refused(text, source, target, message):
    with pytest.raises(bcio.TargetError, match=message):
        converted(llvm_as(text, source), target)


PROGRAM = """
%box = type { b8, [2 x b64] }
@format = constant [16 x b8] c"%d %d %d %d %g\\0A\\00"
@number = global i32 7
@box = global %box { b8 -3, [2 x b64] [b64 bitcast (ptr @number to b64), b64 1] }
@lanes = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>, align 16
@pair = global <2 x i16> <i16 -1, i16 5>, align 4
@float = global float 0x7FF8000000000000

declare i32 @printf(ptr, ...)

define i32 @main() {
  %slot = getelementptr %box, ptr @box, i32 0, i32 1
  %raw = load <2 x b32>, ptr %slot, align 8
  %pointer = bitcast <2 x b32> %raw to ptr
  %again = bitcast ptr %pointer to b64
  %address = bitcast b64 %again to ptr
  %seven = load i32, ptr %address
  %byte = load b8, ptr @box
  %small = bitcast b8 %byte to i8
  %wide = sext i8 %small to i32
  %old = atomicrmw elementwise add ptr @lanes, <4 x i32> splat (i32 10) monotonic
  %new = load <4 x i32>, ptr @lanes
  %both = add <4 x i32> %old, %new
  %last = extractelement <4 x i32> %both, i32 3
  atomicrmw nand ptr @pair, <2 x i16> <i16 1, i16 1> seq_cst
  atomicrmw max ptr @pair, <2 x i16> <i16 3, i16 -9> seq_cst
  %halves = load i32, ptr @pair
  atomicrmw fmaximumnum ptr @float, float 2.5 seq_cst
  %float = load float, ptr @float
  %double = fpext float %float to double
  call i32 (ptr, ...) @printf(ptr @format, i32 %seven, i32 %wide, i32 %last,
                              i32 %halves, double %double)
  ret i32 0
}
"""


@pytest.mark.parametrize("target", [7, 22])
def test_bytes_and_new_atomics_run_as_before(target, tmp_path):
    module, losses = converted(llvm_as(X86 + PROGRAM, 23), target)
    bcio.verify(module)
    assert "type `b64` (an integer takes its place)" in losses and "%box = type" in str(module)
    assert output_of(module.to_bytes(), target, tmp_path / "p") == "7 -3 18 -131069 2.5\n"


def test_each_lane_is_updated_at_its_own_alignment():
    text, losses = down("""
        define <2 x float> @f(ptr %p, <2 x float> %v) {
          %old = atomicrmw volatile elementwise fadd ptr %p, <2 x float> %v acquire, align 8
          ret <2 x float> %old
        }""")
    assert re.findall(r"atomicrmw volatile fadd .* acquire, align (\d)", text) == ["8", "4"]
    assert not losses


def test_an_intrinsic_on_bytes_is_renamed():
    text, _ = down("""
        define <4 x b8> @f(ptr %p, <4 x i1> %m) {
          %v = call <4 x b8> @llvm.masked.load(ptr align 1 %p, <4 x i1> %m, <4 x b8> poison)
          ret <4 x b8> %v
        }""")
    assert "@llvm.masked.load.v4i8.p0(" in text


LOCALS = """
@s = internal global i32 0, !dbg !4
define void @f() !dbg !3 { ret void }
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug,
                             globals: !{!4}, enums: !{!7})
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "s", scope: !3, file: !2, type: !6, isDefinition: true)
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "t", line: 3, baseType: !7)
!7 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", scope: !3, size: 32, elements: !{})
"""


def test_a_function_retains_its_statics_and_enums_only_from_23():
    text, losses = up(LOCALS)
    assert "retainedNodes: " in text and "globals: " not in text and "enums: " not in text
    assert "!DISubroutineType(" in text
    assert dict(losses) == {"debug info: `line` of DIDerivedType": 1}
    text, losses = down(text)
    assert "retainedNodes: " not in text and "globals: " in text and "enums: " in text
    assert not losses
    assert "retainedNodes: " not in convert_text(LOCALS, 22, source=19)[0]


def test_hints_that_23_rejects_are_lost():
    text, losses = up("""
        define i32 @f(ptr %p) {
          call void @llvm.assume(i1 true) [ "noalias"(ptr %p), "nonnull"(ptr %p) ]
          %n = call i32 %p(), !noundef !{}, !invariant.load !{}
          ret i32 %n
        }""")
    assert '[ "nonnull"(ptr %p) ]' in text and len(losses) == 3


def test_the_call_graph_section_keeps_its_types():
    name = '!"_ZTSFvvE.generalized"'
    code = "define void @f(ptr %p) !{} !0 {{ call void %p(), !callee_type !{{!0}}\nret void }}\n"
    text, losses = up(code.format("type") + f"!0 = !{{i64 0, {name}}}")
    assert "!callgraph !1" in text and f"!1 = !{{{name}}}" in text and "!2 = !{!1}" in text
    assert not losses
    text, losses = down(code.format("callgraph") + f"!0 = !{{{name}}}")
    assert "!type !0" in text and f"!0 = !{{i64 0, {name}}}" in text and "!1 = !{!0}" in text
    assert not losses


def test_the_list_of_cfi_functions_gains_and_loses_guids():
    older = '!{!"a", i8 0, !1}'
    text, _ = up(f'!cfi.functions = !{{!0}}\n!0 = {older}\n!1 = !{{i64 0, !"type"}}')
    assert '!{!"a", i8 0, i64 -6289574019528802036, !1}' in text
    assert older in down(text)[0]


def test_target_memory_was_inaccessible_memory_on_aarch64():
    text, _ = up(AARCH64 + "declare void @f() memory(inaccessiblemem: write)")
    assert "memory(inaccessiblemem: write, target_mem: write)" in text
    text, _ = down(AARCH64 + "declare void @f() memory(target_mem0: read)")
    assert "memory(inaccessiblemem: read, target_mem0: read)" in text


def test_signed_constructors_are_constants_or_flags():
    newer = AARCH64 + """
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
        declare void @start()
        !llvm.module.flags = !{!0, !1}
        !0 = !{i32 1, !"ptrauth-init-fini", i32 1}
        !1 = !{i32 1, !"ptrauth-init-fini-address-discrimination", i32 1}"""  # fmt: skip
    text, _ = down(newer)
    assert "ptrauth (ptr @start, i32 0, i64 55764, ptr inttoptr (i64 1 to ptr))" in text
    assert "ptrauth-init-fini" not in text
    assert '"ptrauth-init-fini-address-discrimination", i32 1' in up(text)[0]
    with pytest.raises(bcio.TargetError, match="signed as the ABI says"):
        up(text.replace("55764", "1"))
    with pytest.raises(bcio.TargetError, match="ptrauth"):
        down(newer, 14)


def test_flags_that_turn_signing_off_do_not_turn_it_on_in_older_releases():
    text, losses = down(AARCH64 + """
        !llvm.module.flags = !{!0, !1, !2}
        !0 = !{i32 1, !"aarch64-elf-pauthabi-platform", i32 268435458}
        !1 = !{i32 1, !"aarch64-elf-pauthabi-version", i32 0}
        !2 = !{i32 1, !"ptrauth-elf-got", i32 1}""")  # fmt: skip
    assert "pauthabi" not in text and '!{i32 8, !"ptrauth-elf-got", i32 1}' in text and not losses


def test_an_amdgpu_triple_gives_its_processor_to_the_functions():
    source = 'target triple = "amdgpu9.0a-amd-amdhsa"\ndefine void @f() { ret void }'
    module, losses = converted(llvm_as(source, 23), 22)
    assert module.triple == "amdgcn-amd-amdhsa" and not losses
    assert module.get_function("f").attributes.function.string("target-cpu") == "gfx90a"


def test_vectors_that_were_aligned_as_their_elements_keep_their_offsets():
    text = 'target datalayout = "e-ve-pz1:32:32"\n@g = global { i32, <4 x i32> } zeroinitializer'
    module, _ = converted(llvm_as(text, 23), 22)
    assert module.data_layout == "e-p1:32:32"
    assert module.layout.struct_layout(module.get_global("g").value_type).offsets == (0, 4)
