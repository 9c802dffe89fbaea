"""`--target nvvm`, judged by the libNVVM and the ptxas of two CUDA releases."""

import re

import pytest

import bcio
from bcio.targets.retarget import retarget
from tests.support import FIXTURES, llvm, parse, run_bcio
from tests.targets.consumers.oracles import (
    CUDA_FLAGS,
    CUDA_RELEASES,
    NVPTX,
    Rejected,
    assemble,
    cuda_file,
    for_nvvm,
    nvvm_compile,
    opcodes_in,
)
from tests.targets.conversions import load

SOURCES = FIXTURES / "consumers"
SYNCHRONISING = "atom|fence|membar|(?:ld|st).(?:volatile|acquire|release)"


def compiled(module, folder, *options, libdevice=False):
    """The PTX of the newer CUDA, once both have compiled and assembled the module."""
    for cuda in CUDA_RELEASES:
        ptx = nvvm_compile(module.to_bytes(), cuda, *options, libdevice=libdevice)
        assemble(ptx, cuda, folder)
    return ptx


@pytest.mark.parametrize(
    ("clang", "flags"), [(22, "-O2"), (22, "-O0 -g"), (14, "-O2"), (19, "-O0"), (23, "-O2 -g")]
)
def test_a_kernel_from_clang_compiles(clang, flags, tmp_path):
    features = ["-Xclang", "-target-feature", "-Xclang", "+ptx70"]
    emit = ["-c", "-emit-llvm", SOURCES / "histogram.cu", "-o", "-"]
    module = load(llvm("clang", clang, *CUDA_FLAGS, *features, *flags.split(), *emit))
    retarget(module, "nvvm")
    options = ["-g", "-opt=0"] if flags == "-O0 -g" else []
    ptx = compiled(module, tmp_path, *options, libdevice=True)
    assert re.findall(r"\.entry (\w+)", ptx) == ["histogram"]
    assert re.findall(r"\.extern \.func .* (\w+)", ptx) == ["vprintf"]
    assert opcodes_in(ptx, "atom") and all("add.f32" in each for each in opcodes_in(ptx, "atom"))
    assert opcodes_in(ptx, "ld.acquire|st.release") == ["ld.acquire.sys.b32", "st.release.sys.b32"]
    assert (".loc\t" in ptx) == ("-g" in flags)


def test_a_kernel_from_rustc_compiles(tmp_path):
    module = load((SOURCES / "blend.bc").read_bytes())
    retarget(module, "nvvm")
    ptx = compiled(module, tmp_path, libdevice=True)
    assert re.findall(r"\.entry (\w+)", ptx) == ["blend"]
    assert opcodes_in(ptx, SYNCHRONISING) == ["atom.acq_rel.sys.add.u32", "st.release.sys.b8"]


def test_the_judge_rejects_the_plain_release():
    with pytest.raises(Rejected):
        nvvm_compile(load((SOURCES / "blend.bc").read_bytes()).to_bytes(target="llvm-7"))


ATOMICS = {
    "load atomic i32, ptr %p monotonic, align 4": "ld.volatile.b32",
    "load atomic ptr, ptr addrspace(1) %g acquire, align 8": "ld.acquire.sys.global.b64",
    'load atomic i8, ptr %p syncscope("block") seq_cst, align 1': "fence.sc.cta ld.acquire.cta.b8",
    "store atomic float 1.0, ptr %p release, align 4": "st.release.sys.b32",
    "store atomic i16 1, ptr %p seq_cst, align 2": "fence.sc.sys st.release.sys.b16",
    "fence seq_cst": "fence.sc.sys",
    'fence syncscope("device") release': "fence.acq_rel.gpu",
    'fence syncscope("singlethread") seq_cst': "",
    "atomicrmw fadd ptr %p, float 1.0 monotonic": "atom.sys.add.f32",
    "atomicrmw fsub ptr addrspace(3) %s, double 1.0 acquire": "atom.acquire.sys.shared.add.f64",
    "atomicrmw fadd ptr %p, half 1.0 monotonic": "atom.sys.add.noftz.f16",
    'atomicrmw uinc_wrap ptr %p, i32 9 syncscope("device") monotonic': "atom.gpu.inc.u32",
    "atomicrmw udec_wrap ptr %p, i32 9 release": "atom.release.sys.dec.u32",
    "atomicrmw sub ptr %p, i64 1 seq_cst": "fence.sc.sys atom.acq_rel.sys.add.u64",
    "atomicrmw min ptr %p, i32 1 monotonic": "atom.sys.min.s32",
    "atomicrmw umax ptr %p, i64 1 monotonic": "atom.sys.max.u64",
    "atomicrmw xchg ptr %p, ptr null acq_rel": "atom.acq_rel.sys.exch.b64",
    "cmpxchg ptr %p, i32 1, i32 2 release acquire": "atom.acq_rel.sys.cas.b32",
    "atomicrmw nand ptr %p, i32 1 acquire": "ld.volatile.b32 atom.acquire.sys.cas.b32",
    "atomicrmw add ptr %p, i16 1 monotonic": "ld.volatile.b16 atom.sys.cas.b16",
    "atomicrmw xchg ptr %p, i16 1 monotonic": "ld.volatile.b16 atom.sys.cas.b16",
    "atomicrmw xchg ptr %p, i8 1 acquire": "ld.volatile.b8 atom.acquire.sys.cas.b32",
    "cmpxchg ptr addrspace(3) %s, i8 1, i8 2 release monotonic": "atom.release.sys.shared.cas.b32",
    "atomicrmw fmax ptr %p, float 1.0 monotonic": "ld.volatile.b32 atom.sys.cas.b32",
}


@pytest.mark.parametrize("release", [22, 23])
def test_atomics_keep_their_ordering_and_scope(tmp_path, release):
    parameters = "ptr %p, ptr addrspace(1) %g, ptr addrspace(3) %s"
    text = [
        f"define void @f{n}({parameters}) {{ {each}\nret void }}" for n, each in enumerate(ATOMICS)
    ]
    bodies = compiled(for_nvvm("\n".join(text), release), tmp_path).split(".visible .func")[1:]
    found = [" ".join(opcodes_in(body, SYNCHRONISING)) for body in bodies]
    assert dict(zip(ATOMICS, found, strict=True)) == ATOMICS


def test_maths_finds_its_functions_in_libdevice():
    unary = "trunc rint nearbyint round roundeven exp exp2 exp10 log log2 log10 sin cos tan"
    unary += " asin acos atan sinh cosh tanh"
    calls = [f"{name}(T %x)" for name in unary.split()]
    calls += ["pow(T %x, T %x)", "atan2(T %x, T %x)", "powi(T %x, i32 %n)"]
    text = ""
    for at, type in enumerate(["float", "double", "<2 x half>"]):
        body = [
            f"%r{n} = call T @llvm.{c}\nstore volatile T %r{n}, ptr %p" for n, c in enumerate(calls)
        ]
        text += (
            f"define void @f{at}(T %x, i32 %n, ptr %p) {{\n" + "\n".join(body) + "\nret void }\n"
        )
        text = text.replace("T ", type + " ")
    module = for_nvvm(text)
    libdevice = bcio.load(cuda_file(12, "libdevice.10.bc"))
    called = {f.name: str(f.function_type) for f in module.functions if f.is_declaration}
    assert len(called) == 2 * (len(calls) - 1)
    assert called == {name: str(libdevice.get_function(name).function_type) for name in called}
    assert "__nv_tanhf" in nvvm_compile(module.to_bytes(), 12)


def test_a_remainder_is_exact():
    text = """define void @f(ptr %p, <2 x float> %x, double %y) {
      %a = frem <2 x float> %x, splat (float 3.0)
      %b = frem double %y, 3.0
      store volatile <2 x float> %a, ptr %p
      store volatile double %b, ptr %p
      ret void }"""
    ptx = nvvm_compile(for_nvvm(text).to_bytes())
    assert re.findall(r"(?m)^\s+(__nv_\w+),", ptx) == ["__nv_fmodf", "__nv_fmodf", "__nv_fmod"]


@pytest.mark.filterwarnings("ignore:.*external names were changed")
@pytest.mark.parametrize("order", [1, -1])
def test_a_link_takes_in_libdevice(order, tmp_path):
    """The call to libdevice arises in the conversion, and its library has NVIDIA's intrinsics."""
    text = "define float @f(float %x) { %r = call float @llvm.tanh(float %x) ret float %r }"
    library = bcio.load(cuda_file(13, "libdevice.10.bc"))
    wanted = [library.get_function(name) for name in ("__nv_tanhf", "__nv_fast_tanhf")]
    bcio.extract_globals(library, wanted, recursive=True)
    inputs = [parse(NVPTX + text, 22), library][::order]
    linked = bcio.link(inputs, target="nvvm", only_needed=order == 1)
    assert (linked.get_function("__nv_fast_tanhf") is None) == (order == 1)
    assert ".extern" not in compiled(linked, tmp_path)


HALVES = """
declare {half, i24} @other(<2 x half>, i48)
define ptx_kernel void @kernel(half %h, ptr %p) {
  %v = load <2 x half>, ptr %p
  %r = call {half, i24} @other(<2 x half> %v, i48 7)
  store {half, i24} %r, ptr %p
  ret void
}
define half @twice(half %h) {
  %r = fadd half %h, %h
  ret half %r
}
"""


def test_halves_are_passed_and_returned(tmp_path):
    ptx = compiled(for_nvvm(HALVES), tmp_path)
    assert ".entry kernel" in ptx
    assert set(re.findall(r"st\.param\S*\s+\[(\w+)", ptx)) == {"param0", "param1", "func_retval0"}


def test_newer_intrinsics_become_ptx(tmp_path):
    text = """define i32 @f(ptr addrspace(3) %s, ptr addrspace(1) %g, i32 %n, i64 %v) {
      call void @llvm.nvvm.cp.async.cg.shared.global.16.s(ptr addrspace(3) %s, ptr addrspace(1) %g, i32 %n)
      call void @llvm.nvvm.cp.async.wait.group(i32 2)
      call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 %n, i32 64)
      %a = call i32 @llvm.nvvm.match.any.sync.i64(i32 -1, i64 %v)
      %b = call {i32, i1} @llvm.nvvm.match.all.sync.i64p(i32 -1, i64 %v)
      %r = call i32 @llvm.nvvm.redux.sync.umax(i32 %a, i32 255)
      ret i32 %r }"""  # noqa: E501
    assert opcodes_in(compiled(for_nvvm(text), tmp_path), "cp|bar|match|redux") == [
        *("cp.async.cg.shared.global", "cp.async.wait_group", "bar.sync"),
        *("match.any.sync.b64", "match.all.sync.b64", "redux.sync.max.u32"),
    ]


def test_tensor_cores_get_the_operands_of_llvms_own_ptx(tmp_path):
    source = b"""
    __attribute__((device)) void f(int *a, int *b, int *c, float *d, int *m, int stride) {
      __hmma_m32n8k16_ld_a(a, m, stride, 0);
      __hmma_m32n8k16_ld_b(b, m, stride, 1);
      __hmma_m32n8k16_ld_c_f16(c, m, stride, 0);
      __hmma_m32n8k16_mma_f32f16(d, a, b, c, 1, 0);
      __hmma_m32n8k16_st_c_f32(d, d, stride, 1);
    }"""
    flags = [*CUDA_FLAGS, "-Xclang", "-target-feature", "-Xclang", "+ptx70", "-O2", "-x", "cuda"]
    bitcode = llvm("clang", 22, *flags, "-c", "-emit-llvm", "-", "-o", "-", stdin=source)
    module = load(bitcode)
    retarget(module, "nvvm")

    def shapes(ptx):
        return [re.sub(r"%\w+|\s", "", each) for each in re.findall(r"wmma\.[^;]*", ptx)]

    theirs = shapes(llvm("llc", 22, "-mcpu=sm_80", stdin=bitcode).decode())
    assert len(theirs) == 5
    assert shapes(compiled(module, tmp_path)) == theirs


def test_names_become_legal_and_hints_go(tmp_path):
    text = """@unused = extern_weak addrspace(1) global i8
      @"a.b" = addrspace(1) global i32 1
      @"1-c" = internal addrspace(1) global i32 1
      define i64 @"f.1"(ptr %p) uwtable memory(inaccessiblemem: write) align 2 {
        call void @llvm.prefetch(ptr %p, i32 0, i32 0, i32 1)
        %size = call i64 @llvm.objectsize(ptr %p, i1 false, i1 false, i1 false)
        ret i64 %size }"""
    diagnostics = []
    module = load(parse(NVPTX + text).to_bytes(), diagnostics)
    assert "attribute `uwtable`" in retarget(module, "nvvm", warn=False)
    assert [each.name for each in module.global_values] == ["a_$_b", "_$31__$2d_c", "f_$_1"]
    assert "@a.b is now @a_$_b, and 1 more" in str(diagnostics[0])
    assert "ret i64 -1" in str(module)
    compiled(module, tmp_path)


def test_a_second_conversion_changes_nothing():
    once = for_nvvm(HALVES)
    twice = load(once.to_bytes())
    assert not retarget(twice, "nvvm")
    assert twice.to_bytes() == load(once.to_bytes()).to_bytes()


def function(body):
    return f"define void @f(ptr %p, ptr addrspace(1) %g) {{ {body}\nret void }}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (function("load atomic i128, ptr %p monotonic, align 16"), "@f: .* access to `i128`"),
        (function("store atomic i64 0, ptr %p monotonic, align 4"), "@f: .* access to `i64`"),
        (function("call ptr @llvm.stacksave()"), "@f: .* intrinsic `llvm.stacksave`"),
        (function("call void @llvm.nvvm.fence.sc.cluster()"), "llvm.nvvm.fence.sc.cluster"),
        (function("load fp128, ptr %p"), "type `fp128`"),
        (function("addrspacecast ptr addrspace(1) %g to ptr addrspace(3)"), "space 1 to 3"),
        (function("indirectbr ptr %p, [label %b]\nb:"), "`indirectbr`"),
        ("@w = extern_weak global i8\n" + function("store i8 0, ptr @w"), "@w: .*extern_weak"),
        ("@s = addrspace(3) global i32 1", "@s: .* shared variable with an initial value"),
        ('@s = global i32 1, section "x"', "`section`"),
        ("declare void @f() sspstrong", "attribute `sspstrong`"),
        ('@a.b = global i8 0\n@"a_$_b" = global i8 0', "legal form .* is taken"),
        ('target datalayout = "e-p3:32:32-i64:64"', "pointers of 32 bits"),
    ],
)
def test_what_is_left_is_refused_by_name(text, message):
    with pytest.raises(bcio.TargetError, match=message):
        for_nvvm(text)


def test_the_command_refuses_another_machine(tmp_path):
    hello = FIXTURES / "compiled" / "hello.bc"
    done = run_bcio("opt", hello, "--target", "nvvm", "-o", "out.bc", cwd=tmp_path, status=1)
    assert "only that for nvptx64" in done.stderr
    assert not list(tmp_path.iterdir())
