import functools
import os
import re
from pathlib import Path

import pytest

import bcio
from bcio.errors import TargetError
from tests.support import llvm, llvm_as, llvm_dis, run_bcio
from tests.targets.dxil.support import (
    NAMES,
    SHADERS,
    assert_sound,
    code_lines,
    dxc,
    every_shader,
    load,
    shader,
)
from tools.dxc_oracle import bitcode

RESOURCE_SYMBOL = re.compile(r'(?m)^(!\d+ = !\{i32 \d+, )(\[[^!]*?\]|%"[^"]*"|%[\w.]+)\* undef')
LIBRARY = 'target triple = "dxil-unknown-shadermodel6.7-library"\n'
LAYOUT = 'target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i64:64-f16:16-f64:64"\n'


@functools.cache
def as_llvm_14(container):
    return llvm_dis(bitcode(container), 14).replace("-i8:32-", "-i8:8-")


def raised(container, *options):
    """The program as LLVM 22 has it, with a global to carry the type of each resource."""
    symbols = []

    def placeholder(match):
        symbols.append(f"@resource.{len(symbols)} = external constant {match[2]}\n")
        return f"{match[1]}{match[2]}* @resource.{len(symbols) - 1}"

    text = RESOURCE_SYMBOL.sub(placeholder, as_llvm_14(container)) + "".join(symbols)
    if symbols:
        listed = ", ".join(f"ptr @resource.{index}" for index in range(len(symbols)))
        text += f"@llvm.compiler.used = appending global [{len(symbols)} x ptr] [{listed}]"
    return llvm("opt", 22, *options, "-o", "-", stdin=text.encode())


def lowered_into(container, *options):
    module, _ = load(raised(container, *options))
    bcio.use_container(module, container)
    return module.to_bytes(target="dxil")


def operations(data):
    return re.findall(r"@dx\.op\.[\w.]+\(i32 \d+", dxc().dis(data))


def compute(body, rest="", minor=0):
    """As clang makes a compute shader. `%i` is a number that nothing can foresee."""
    return f"""
        {LAYOUT}
        target triple = "dxilv1.{minor}-pc-shadermodel6.{minor}-compute"
        @words = external addrspace(3) global [64 x i32], align 4
        declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) nounwind memory(none)
        define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,2,1" {{
          %i = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
          {body}
          ret void
        }}
        {rest}
    """


def lower(text, is_valid=True):
    """DXC's text of the result, and the warnings."""
    module, warnings = load(llvm_as(text))
    data = module.to_bytes(target="dxil")
    assert data.startswith(b"BC")
    if is_valid:
        dxc().validate(data)
    return dxc().dis(data), "\n".join(warnings)


def stored(value, type="i32"):
    return f"store {type} {value}, ptr addrspace(3) @words, align 4"


@every_shader
def test_a_raised_shader_comes_back_with_the_same_operations(name):
    saved = lowered_into(shader(name))
    assert_sound(saved)
    assert operations(bitcode(saved)) == operations(bitcode(shader(name)))


# In lib_exports, instcombine takes a matrix parameter apart. Only a back end could put that right.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "lib_exports"])
def test_a_raised_shader_is_valid_after_instcombine(name):
    assert_sound(lowered_into(shader(name), "-passes=instcombine<no-verify-fixpoint>"))


LIFETIMES = """
    struct Payload { float3 normal; float depth; uint bins[3]; };
    RWTexture2D<float4> films[4];
    Buffer<uint> picks;
    [shader("callable")] void look_up(inout Payload p) { p.depth = p.bins[picks[1]]; }
    [shader("raygeneration")] void start() {
      Payload p = (Payload)0;
      CallShader(0, p);
      films[picks[0]][uint2(0, 0)] += p.depth;
    }
"""
SHARED = """
    RWStructuredBuffer<uint> o;
    groupshared float grid[8][4];
    [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
      grid[i][1] = i;
      uint x = o[0];
      o[1] = (x << 8 | x >> 24) + (x > i ? x - i : 0) + asuint(grid[x][2]);
      switch (x & 3) { case 0: o[7] = 1; break; case 1: o[8] = 2; break; case 2: o[9] = 5; }
    }
"""


@pytest.mark.parametrize(
    ("source", "profile"), [(LIFETIMES, "lib_6_6"), (SHARED, "cs_6_0")], ids=["lib", "cs"]
)
def test_a_shader_before_and_after_llvms_whole_pipeline(source, profile):
    container = dxc().compile(source, profile)
    same = load(container)[0].to_bytes(target="dxil", strict=True)
    assert dxc().dis(bitcode(same)) == dxc().dis(bitcode(container))
    assert_sound(lowered_into(container, "-O2", "-vectorize-slp=false"))


@pytest.mark.parametrize("name", ["cs_histogram", "ps_shadowed_lights", "lib_path_tracer"])
def test_bcio_raises_a_shader_so_that_it_can_come_back_from_an_optimiser(name):
    modern = load(shader(name))[0].to_bytes(target="llvm-22")
    module, _ = load(llvm("opt", 22, "-O2", "-vectorize-slp=false", "-o", "-", stdin=modern))
    bcio.use_container(module, shader(name))
    assert_sound(module.to_bytes(target="dxil"))


def test_the_command_gives_bare_bitcode_unless_it_has_a_container():
    modern, options = raised(shader("cs_histogram")), ["-", "--target", "dxil", "-o", "-"]
    assert run_bcio("opt", *options, stdin=modern).stdout.startswith(b"BC")
    container = ["--container", SHADERS / "cs_histogram.dxil"]
    assert_sound(run_bcio("opt", *options, *container, stdin=modern).stdout)


def test_what_clang_states_in_the_triple_becomes_metadata():
    source = """
        groupshared float g[4];
        [numthreads(4, 2, 1)] void main() { g[1] = __builtin_fabsf(g[3]); }
    """
    options = "-cc1 -triple dxil-pc-shadermodel6.0-compute -x hlsl -hlsl-entry main -O2"
    options += " -validator-version 1.7 -emit-llvm-bc -o -"
    module, _ = load(llvm("clang", 22, *options.split(), stdin=source.encode()))
    data = module.to_bytes(target="dxil")
    dxc().validate(data)
    found = bcio.read_shader(data)
    assert (found.stage, found.shader_model) == ("compute", (6, 0))
    assert [(each.name, each.threads) for each in found.entry_points] == [("main", (4, 2, 1))]
    assert "FAbs(value)" in dxc().dis(data)


ADDRESSES = {
    "a constant offset": (
        "%p = getelementptr i8, ptr addrspace(3) @words, i32 12",
        "i32 0, i32 3",
    ),
    "an element's GEP": (
        "%p = getelementptr i32, ptr addrspace(3) @words, i32 %i",
        "i32 0, i32 %i",
    ),
    "a shifted index": (
        "%b = shl i32 %i, 2\n%p = getelementptr i8, ptr addrspace(3) @words, i32 %b",
        "i32 0, i32 %i",
    ),
    "a chain": (
        "%q = getelementptr [2 x i32], ptr addrspace(3) @words, i32 %i\n"
        "%p = getelementptr i8, ptr addrspace(3) %q, i32 -4",
        "%1 = mul i32 %i, 2\n  %2 = add i32 %1, -1\n",
    ),
    "bytes that only the alignment vouches for": (
        "%p = getelementptr i8, ptr addrspace(3) @words, i32 %i",
        "ashr i32 %i, 2",
    ),
}


@pytest.mark.parametrize("case", ADDRESSES)
@pytest.mark.parametrize("access", ["i32 1", "float 1.0"])
def test_an_offset_in_bytes_becomes_an_index(case, access):
    code, wanted = ADDRESSES[case]
    text, _ = lower(compute(f"{code}\nstore {access}, ptr addrspace(3) %p, align 4"))
    assert wanted in text
    assert text.count("getelementptr") == 1
    assert "i8" not in text.partition("define")[2]


def test_offsets_are_read_by_the_layout_that_they_were_written_for():
    """LLVM pads three floats to 16 bytes, and DXIL does not."""
    text, _ = lower(
        LIBRARY
        + """
        @g = global { <3 x float>, float, float } zeroinitializer
        define float @f() {
          %v = load float, ptr getelementptr (i8, ptr @g, i64 16)
          ret float %v
        }"""
    )
    assert "@g, i32 0, i32 1)" in text


def test_indices_for_64_bit_pointers_do_not_call_for_64_bit_integers():
    body = "%w = zext i32 %i to i64\n"
    body += "%p = getelementptr [64 x i32], ptr addrspace(3) @words, i64 0, i64 %w"
    text, _ = lower(
        compute(body + "\nstore i32 1, ptr addrspace(3) %p").replace("p:32:32", "p:64:64")
    )
    assert "@words, i32 0, i32 %i" in text
    assert "i64" not in text.partition("define")[2]


def test_a_parameter_that_is_reached_by_offsets_becomes_a_struct():
    text, _ = lower(
        LIBRARY
        + LAYOUT
        + """
        define i32 @f(ptr %p) {
          store float 1.0, ptr %p
          %q = getelementptr i8, ptr %p, i32 4
          %v = load i32, ptr %q
          ret i32 %v
        }
        define i32 @g() {
          %a = alloca { float, i32 }
          %v = call i32 @f(ptr %a)
          ret i32 %v
        }"""
    )
    assert "@f({ float, i32 }* %p)" in text
    assert "%p, i32 0, i32 1" in text


def test_a_struct_with_unknown_fields_is_refused():
    code = """define i32 @f(ptr %p) {
      store float 1.0, ptr %p
      %q = getelementptr i8, ptr %p, i32 16
      %v = load i32, ptr %q
      ret i32 %v
    }"""
    module, _ = load(llvm_as(LIBRARY + LAYOUT + code))
    with pytest.raises(TargetError, match=r"@f: .* do not show all of its layout"):
        module.to_bytes(target="dxil")


def test_later_instructions_flags_and_hints():
    text, warnings = lower(
        compute(
            f"""
            %a = uitofp nneg i32 %i to float
            %b = fneg fast float %a
            %c = freeze float %b
            %t = icmp samesign ult i32 %i, 3
            call void @llvm.assume(i1 %t)
            %d = select nnan i1 %t, float %c, float poison
            {stored("%d", "float")}"""
        )
    )
    assert "fsub fast float -0.000000e+00, %a" in text
    assert "select i1 %t, float %b, float 0.000000e+00" in text
    assert "llvm.assume" not in text
    assert "llvm.assume" in warnings


def test_only_the_allowed_attributes_and_metadata_stay():
    text, warnings = lower(
        LIBRARY
        + """
        define float @f(ptr noundef captures(none) %p, i1 %c) #0 {
          br label %loop
        loop:
          %v = load float, ptr %p, !noundef !{}, !tbaa !5, !dx.precise !{i32 1}
          br i1 %c, label %loop, label %end, !llvm.loop !1, !prof !{!"branch_weights", i32 1, i32 2}
        end:
          ret float %v
        }
        attributes #0 = { willreturn memory(read) "frame-pointer"="all" "fp32-denorm-mode"="ftz" }
        !llvm.module.flags = !{!0}
        !other = !{!2}
        !0 = !{i32 7, !"frame-pointer", i32 2}
        !1 = distinct !{!1, !2, !3}
        !2 = !{!"llvm.loop.mustprogress"}
        !3 = !{!"llvm.loop.unroll.disable"}
        !4 = !{!"float", !{!"root"}, i64 0}
        !5 = !{!{!"pair", !4, i64 0, !4, i64 4}, !4, i64 0}
        """
    )
    assert '{ readonly "fp32-denorm-mode"="ftz" }' in text
    assert "float* nocapture %p" in text
    for kept in ("!dx.precise", "llvm.loop.unroll.disable"):
        assert kept in text
    for lost in ('"frame-pointer"', "!other", "!tbaa", "!prof", "!llvm.loop"):
        assert lost in warnings


def test_a_loss_is_an_error_when_strict():
    module, _ = load(llvm_as(LIBRARY + "!other = !{!0}\n!0 = !{}"))
    with pytest.raises(TargetError, match="!other"):
        module.to_bytes(target="dxil", strict=True)


DEBUG_INFO = """
    define float @twice(float %x) !dbg !4 {
        #dbg_value(float %x, !7, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !11)
      %y = fadd float %x, %x, !dbg !11
      ret float %y, !dbg !11
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2, !3}
    !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
    !1 = !DIFile(filename: "twice.hlsl", directory: "/")
    !2 = !{i32 7, !"Dwarf Version", i32 4}
    !3 = !{i32 2, !"Debug Info Version", i32 3}
    !4 = distinct !DISubprogram(name: "twice", file: !1, line: 2, type: !5, unit: !0,
                                spFlags: DISPFlagDefinition, retainedNodes: !{!7})
    !5 = !DISubroutineType(types: !{!6, !8})
    !6 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
    !7 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !1, line: 2, type: !8)
    !8 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 96, elements: !{!9})
    !9 = !DISubrange(count: 3)
    !11 = !DILocation(line: 3, column: 5, scope: !4)
"""


def test_debug_info_takes_the_form_of_llvm_3_7():
    text, _ = lower(LIBRARY + DEBUG_INFO, is_valid=False)
    for wanted in (
        "@llvm.dbg.value(metadata float %x, i64 0,",
        "DW_OP_bit_piece, 0, 32",
        "function: float (float)* @twice",
        "tag: DW_TAG_arg_variable",
        "!DISubrange(count: 3)",
        "line:3 col:5",
    ):
        assert wanted in text


def test_a_library_with_constructors_and_a_resource():
    text, _ = lower(
        LIBRARY
        + """
        %Constants = type { float }
        @constants = external constant %Constants
        @count = internal global i32 0
        @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
            [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]
        define internal void @start() {
          store i32 1, ptr @count
          ret void
        }
        !dx.resources = !{!0}
        !0 = !{null, null, !{!1}, null}
        !1 = !{i32 0, ptr @constants, !"constants", i32 0, i32 0, i32 1, i32 4, null}
        """
    )
    assert "{ i32 65535, void ()* @start, i8* null }" in text
    assert "%Constants* undef" in text


def test_an_empty_module_becomes_an_empty_library():
    text, _ = lower(LIBRARY)
    assert 'target triple = "dxil-ms-dx"' in code_lines(text)
    assert '!{!"lib", i32 6, i32 7}' in text


def test_a_library_is_warned_of_a_cast_that_it_cannot_do_without():
    punning = "define i64 @f(ptr %p) {\nstore i32 0, ptr %p\n%v = load i64, ptr %p\nret i64 %v\n}"
    text, warnings = lower(LIBRARY + punning, is_valid=False)
    assert "bitcast" in text
    assert "function @f: DXIL does not allow reaching into" in warnings


def test_true_16_bit_types_choose_their_layout():
    code = compute(
        f"%h = uitofp i32 %i to half\n%f = fpext half %h to float\n{stored('%f', 'float')}", minor=2
    )
    text, _ = lower(code)
    assert "-i16:16-" in text
    assert "Use native low precision" in dxc().dis(dxc().assemble(text.encode()))


UNARY = "sin cos tan asin acos atan sinh cosh tanh exp2 log2 sqrt floor ceil trunc roundeven fabs"
UNARY_NAMES = "Sin Cos Tan Asin Acos Atan Hsin Hcos Htan Exp Log Sqrt Round_ni Round_pi Round_z"


def test_each_intrinsic_becomes_its_operation():
    calls = [(name, "float", 1) for name in UNARY.split()]
    calls += [("maxnum", "float", 2), ("minnum", "float", 2), ("fmuladd", "float", 3)]
    calls += [(name, "i32", 2) for name in ("smax", "smin", "umax", "umin")]
    calls += [("bitreverse", "i32", 1), ("ctpop", "i32", 1)]
    body = "%float = uitofp i32 %i to float\n%i32 = add i32 %i, 1\n"
    for name, type, count in calls:
        arguments = ", ".join([f"{type} %{type}"] * count)
        body += f"%{name} = call {type} @llvm.{name}({arguments})\n{stored('%' + name, type)}\n"
    text, _ = lower(compute(body))
    rest = "Round_ne FAbs FMax FMin FMad IMax IMin UMax UMin Bfrev Countbits"
    assert re.findall(r"; (\w+)\((?:value|a,b)", text) == f"{UNARY_NAMES} {rest}".split()
    assert "!dx.precise" in text


def test_an_operation_that_is_less_exact_is_a_loss():
    body = "%f = uitofp i32 %i to float\n%p = call fast float @llvm.pow(float %f, float %f)\n"
    body += "%m = call fast float @llvm.fma(float %p, float %f, float %f)\n"
    text, warnings = lower(compute(body + stored("%m", "float")))
    assert re.findall(r"; (\w+)\((?:value|a,b)", text) == ["Log", "Exp", "FMad"]
    assert "dx.precise" not in text
    assert "llvm.pow" in warnings
    assert "llvm.fma" in warnings


REFUSED = {
    "@llvm.dx.thread.id must become `dx.op` calls": "%t = call i32 @llvm.dx.thread.id(i32 0)",
    "on <2 x i32> must be scalarised": "%v = insertelement <2 x i32> poison, i32 %i, i32 0",
    "an array of arrays must be flattened": "%a = alloca [2 x [2 x i32]]",
    "`ptrtoint`": "%n = ptrtoint ptr addrspace(3) @words to i32",
    "`fence`": "fence seq_cst",
    "values of type i8": "%a = alloca i8\nstore i8 1, ptr %a",
    "@llvm.sqrt.f64, and has no operation": "%r = call double @llvm.sqrt(double 2.0)",
    "reaching into": "%a = alloca i32\n%p = getelementptr i8, ptr %a, i32 2\nstore i32 0, ptr %p",
    "`extractvalue` from": "%a = alloca {i32}\n%s = load {i32}, ptr %a\nextractvalue {i32} %s, 0",
    "`select` of pointers": "%p = select i1 true, ptr addrspace(3) @words, ptr addrspace(3) null",
    "no true 16-bit types": "%h = uitofp i32 %i to half",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_takes_a_back_end_is_refused_by_name(message):
    module, _ = load(llvm_as(compute(REFUSED[message])))
    with pytest.raises(TargetError) as refusal:
        module.to_bytes(target="dxil")
    assert message in str(refusal.value)


def test_a_stage_with_signatures_needs_its_metadata():
    module, _ = load(llvm_as(compute("").replace("compute", "pixel")))
    with pytest.raises(TargetError, match=r"pixel shader has no !dx\.entryPoints"):
        module.to_bytes(target="dxil")


def test_a_resource_needs_its_type():
    module, _ = load(llvm_as(as_llvm_14(shader("cs_histogram"))))
    with pytest.raises(TargetError, match=r"srv 0 of !dx\.resources has no type"):
        module.to_bytes(target="dxil")


def corpus_files():
    corpus = os.environ.get("BCIO_CORPUS")
    return sorted(Path(corpus, "llvm19", "DXIL").glob("*.ll")) if corpus else []


@pytest.mark.parametrize("path", corpus_files(), ids=lambda path: path.name)
def test_llvms_own_dxil_tests(path):
    """Runs where BCIO_CORPUS names a folder that has them in llvm19/DXIL."""
    source, _ = load(llvm_as(path.read_text(), 19))
    defined = [each for each in source.functions if not each.is_declaration]
    text = dxc().dis(source.to_bytes(target="dxil"))
    assert 'target triple = "dxil-ms-dx"' in text
    assert text.count("\ndefine ") == len(defined)
    assert ("DICompileUnit" in text) == ("llvm.dbg.cu" in source.named_metadata)
