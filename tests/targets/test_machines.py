"""Data layouts, processors, features and code objects, judged by each release's code generator."""

import re
import subprocess

import pytest

from bcio import Release, TargetError, Triple
from bcio.targets.machines.layouts import default_layout
from tests.support import llvm, llvm_as, llvm_tool
from tests.targets.conversions import converted, judge, load

TRIPLES = """
    x86_64-linux-gnu x86_64-linux-gnux32 i686-pc-windows-msvc19.33.0 i686-w64-mingw32
    arm64-apple-macosx14.0.0 aarch64-linux-android24 aarch64-pc-windows-msvc thumbv7em-none-eabihf
    armv7-apple-ios9 armv7k-apple-watchos armebv7-linux-gnueabi powerpc64le-linux-gnu
    powerpc64-unknown-freebsd13 mips64el-linux-gnuabi64 s390x-ibm-linux wasm32-wasip1
    nvptx64-nvidia-cuda amdgcn-amd-amdhsa sparc64-linux-gnu bpf
""".split()


def clang(source, *flags, release=22, language="c"):
    command = ["-x", language, *flags, "-c", "-emit-llvm", "-", "-o", "-"]
    return llvm("clang", release, *command, stdin=source.encode())


def assembly(module, *flags):
    """What the target's code generator makes, which must have nothing to complain of."""
    command = [llvm_tool("llc", module.release.major), *flags]
    done = subprocess.run(command, input=module.to_bytes(), capture_output=True, check=True)
    assert not done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize("release", [7, 19])
def test_the_table_has_the_layout_of_each_spelling_of_a_triple(release):
    for triple in TRIPLES:
        flags = [f"-mtriple={triple}", "-stop-after=verify"]
        theirs = re.search(r'datalayout = "(.*)"', llvm("llc", release, *flags, stdin=b"").decode())
        assert default_layout(Triple.parse(triple), Release.get(release)) == theirs[1], triple


def test_a_double_stays_where_it_is_on_aix():
    source = "struct S { int tag; double x; }; double get(struct S *s) { return s->x; }"
    module, _ = converted(clang(source, "--target=powerpc64-ibm-aix"), 19)
    assert "lfd 1, 4(3)" in assembly(module)


def test_what_an_abi_changes_in_the_layout_stays():
    module, _ = converted(clang("int x;", "--target=riscv64", "-mabi=lp64e", "-march=rv64e"), 14)
    assert module.data_layout == "e-m:e-p:64:64-i64:64-i128:128-n64-S64"


def test_a_pointer_that_would_change_its_size_is_refused():
    bitcode = clang("int *__ptr32 p;", "--target=x86_64-linux-gnu", "-fms-extensions")
    with pytest.raises(TargetError, match=r"`ptr addrspace\(270\)` 64 bits .* not 32"):
        converted(bitcode, 7)


def test_a_system_that_the_target_takes_for_another_is_refused():
    with pytest.raises(TargetError, match="another kind of object file for arm64-apple-xros"):
        converted(clang("int x;", "--target=arm64-apple-xros"), 14)


def with_attributes(triple, attributes, release=22, type="<8 x float>"):
    return llvm_as(
        f"""target triple = "{triple}"
        define {type} @f({type} %x) {attributes} {{
          %r = fadd {type} %x, %x
          ret {type} %r
        }}""",
        release,
    )


def test_an_unknown_processor_leaves_its_features_and_so_its_calling_convention():
    module, losses = converted(with_attributes("x86_64-linux", '"target-cpu"="x86-64-v3"'), 7)
    assert "vaddps\t%ymm0, %ymm0, %ymm0" in assembly(module)
    assert list(losses.hints) == list(losses) == ["the processor x86-64-v3"]


def test_a_processor_gives_way_to_the_last_of_its_series():
    attributes = '"target-cpu"="sm_90a" "target-features"="+ptx80,+sm_90a"'
    text = judge(converted(with_attributes("nvptx64--", attributes), 14)[0])
    assert '"target-cpu"="sm_86" "target-features"="+ptx75,+sm_86"' in text


def test_an_arm_float_unit_survives_both_ways():
    flags = ["--target=thumbv7em-none-eabihf", "-mcpu=cortex-m4", "-O1"]
    bitcode = clang("double f(float a, double b) { return a * a + b; }", *flags)
    for route in ([7], [7, 22]):
        text = assembly(converted(bitcode, *route)[0])
        assert "vmul.f32" in text and "__aeabi_dadd" in text


def test_a_feature_that_was_split_off_comes_along_going_up():
    bitcode = with_attributes("x86_64-linux", '"target-features"="+sse4.2,+avx512f"', 7)
    assert '"+sse4.2,+avx512f,+crc32,+evex512"' in judge(converted(bitcode, 19)[0])


@pytest.mark.parametrize(
    ("triple", "attributes", "message"),
    [
        ("x86_64-linux", '"target-features"="+lvi-cfi"', r"the feature \+lvi-cfi"),
        ("amdgcn--", '"target-cpu"="gfx90a"', "the processor gfx90a"),
    ],
)
def test_a_name_that_the_code_relies_on_is_refused(triple, attributes, message):
    with pytest.raises(TargetError, match=f"function @f: .*{message}"):
        converted(with_attributes(triple, attributes), 7)


def hip(body, *flags, release=22):
    source = f'extern "C" __attribute__((global)) void k(int *out, int n) {{ {body} }}'
    flags = ["--offload-arch=gfx90a", "-nogpuinc", "-nogpulib", "--cuda-device-only", *flags]
    return clang(source, *flags, release=release, language="hip")


def test_a_code_object_is_no_newer_than_the_target_makes():
    module, _ = converted(hip("*out = __builtin_amdgcn_workgroup_size_x();", "-O2"), 19, 18)
    assert 'code_object_version", i32 500}' in str(module)


@pytest.mark.parametrize(("release", "level"), [(22, "-O2"), (19, "-O0")])
def test_a_block_size_comes_from_the_dispatch_packet_under_version_4(release, level):
    bitcode = hip("*out = __builtin_amdgcn_workgroup_size_y();", level, release=release)
    module, _ = converted(bitcode, 14)
    text = judge(module)
    assert "implicitarg.ptr()\n" not in text and "dispatch.ptr()" in text
    assert re.search(r"getelementptr .* i(32|64) [36]\n", text)
    assert "amdhsa_user_sgpr_dispatch_ptr 1" in assembly(module, "-mcpu=gfx90a")


@pytest.mark.parametrize(("index", "message"), [("n", "cannot tell which"), (24, "at offset 96")])
def test_an_implicit_argument_with_no_older_place_is_refused(index, message):
    bitcode = hip(f"*out = ((const int *)__builtin_amdgcn_implicitarg_ptr())[{index}];", "-O2")
    with pytest.raises(TargetError, match=f"function @k: .*{message}"):
        converted(bitcode, 14)


def test_a_kernel_with_no_flag_keeps_version_4_going_up():
    bitcode = hip("*out = *(const int *)__builtin_amdgcn_implicitarg_ptr();", "-O2", release=14)
    text = assembly(converted(bitcode, 22)[0], "-mcpu=gfx90a")
    assert ".amdhsa_code_object_version 4" in text


@pytest.mark.parametrize(
    ("update", "instruction"),
    [
        ('atomicrmw uinc_wrap ptr %p, i32 9 syncscope("device") monotonic', "atom.inc.u32"),
        ("atomicrmw fadd ptr %p, float 1.0 seq_cst", "atom.add.f32"),
        ("atomicrmw add ptr %p, i32 1 monotonic", "atom.add.u32"),
        ("cmpxchg ptr %p, i32 1, i32 2 monotonic monotonic", "atom.sys.cas"),
    ],
)
def test_an_nvptx_update_stays_one_instruction_of_its_scope(update, instruction):
    text = f"""target triple = "nvptx64-nvidia-cuda"
    define void @k(ptr %p) "target-cpu"="sm_70" {{
      {update}
      ret void
    }}"""
    assert instruction in assembly(converted(llvm_as(text), 7)[0], "-mcpu=sm_70")


def nvptx_atomics(code, source, target):
    text = f"""target triple = "nvptx64-nvidia-cuda"
    define void @k(ptr %p, ptr addrspace(1) %g) "target-cpu"="sm_70" {{
      {code}
      ret void
    }}"""
    module, losses = converted(llvm_as(text, source), target)
    ptx = assembly(module, "-mcpu=sm_70")
    return " ".join(re.findall(r"(?:membar|atom|(?:ld|st)\.volatile)[\w.]*", ptx)), losses


@pytest.mark.parametrize(
    ("code", "source", "target", "wanted"),
    [
        ("load atomic i32, ptr %p acquire, align 4", 22, 7, "ld.volatile.u32 membar.sys"),
        ("store atomic i32 1, ptr %p release, align 4", 22, 19, "membar.sys st.volatile.u32"),
        ('fence syncscope("block") acq_rel', 22, 14, "membar.cta"),
        (
            'cmpxchg ptr %p, i32 1, i32 2 syncscope("device") release acquire',
            22, 19, "membar.gl atom.cas.b32 membar.gl",
        ),
        ("atomicrmw add ptr addrspace(1) %g, i32 1 acquire", 23, 14, "atom.sys.add.s32 membar.sys"),
    ],
)  # fmt: skip
def test_barriers_keep_the_order_that_an_old_nvptx_back_end_ignores(code, source, target, wanted):
    assert nvptx_atomics(code, source, target) == (wanted, {})


def test_an_atomic_load_that_could_tear_is_refused():
    with pytest.raises(TargetError, match="atomic `load` of 16 bytes"):
        nvptx_atomics("load atomic i128, ptr %p monotonic, align 16", 22, 7)


def test_a_scope_that_is_narrowed_is_reported():
    _, losses = nvptx_atomics("atomicrmw umax ptr %p, i32 1 monotonic", 23, 14)
    assert "the system's scope of an atomic update (it gets the device's)" in losses.weakenings


def test_systemz_keeps_the_layout_of_its_vector_abi():
    source, flags = "int f(void) { return 1; }", ["--target=s390x-linux-gnu", "-march=z13"]
    own = load(clang(source, *flags, release=14))
    assert converted(clang(source, *flags), 14)[0].data_layout == own.data_layout


def test_a_thread_local_variable_compiles_for_wasi():
    bitcode = clang("extern __thread int n; int f(void) { return n; }", "--target=wasm32-wasi")
    assert "__tls_base" in assembly(converted(bitcode, 14)[0], "-relocation-model=pic")
