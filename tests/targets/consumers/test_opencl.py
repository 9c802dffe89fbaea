"""OpenCL's handles between target types and pointers, beside clang's own and through SPIR-V."""

import re

import pytest

from tests.support import FIXTURES, llvm
from tests.targets.conversions import convert_text, converted, judge

SPIR = 'target datalayout = "e-i64:64-G1"\ntarget triple = "spir64"\n'


def from_clang(release, level):
    flags = ["-target", "spir64", "-cl-std=CL2.0", level, "-c", "-emit-llvm", "-o", "-"]
    return llvm("clang", release, *flags, FIXTURES / "consumers" / "handles.cl")


def signatures(module):
    """Newer clang gives each kernel a twin that other kernels can call."""
    own = [f for f in module.functions if not f.name.startswith(("llvm.", "__clang_ocl_kern"))]
    return {function.name: str(function.function_type) for function in own}


def spirv_types(bitcode):
    """The kinds of type in the SPIR-V, and all that it says of each image."""
    text = llvm("llvm-spirv", 14, "-spirv-text", "-o", "-", stdin=bitcode).decode()
    return set(re.findall(r"Type\w+", text)), sorted(re.findall(r"TypeImage \d+ \d+ (.*)", text))


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_both_ways_give_the_types_of_the_other_clang(level):
    old, new = from_clang(14, level), from_clang(22, level)
    down, up = converted(new, 14)[0], converted(old, 22)[0]
    judge(down), judge(up)
    assert signatures(down) == signatures(converted(old, 14)[0])
    assert signatures(up) == signatures(converted(new, 22)[0])
    kinds, images = spirv_types(old)
    assert {"TypeSampler", "TypeEvent", "TypePipe", "TypeQueue", "TypeReserveId"} < kinds
    assert spirv_types(down.to_bytes()) == (kinds, images)
    assert spirv_types(up.to_bytes(target="llvm-14")) == (kinds, images)


BLOCKS = b"""kernel void k(global int *g) {
  clk_event_t done;
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(4), 0, 0, &done, ^{ g[1] = 1; });
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(4),
                 ^(local void *l) { *(local int *)l = 1; }, 8u);
  g[0] = get_kernel_work_group_size(^{ g[2] = 1; });
}"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_blocks_are_passed_as_bytes(level):
    flags = ["-target", "spir64", "-cl-std=CL2.0", level, "-c", "-emit-llvm", "-xcl", "-", "-o-"]
    old, new = [converted(llvm("clang", each, *flags, stdin=BLOCKS), 14)[0] for each in (14, 22)]
    wanted = {name: type for name, type in signatures(old).items() if name.startswith("__")}
    assert len(wanted) == 9 and wanted.items() <= signatures(new).items()
    text = llvm("llvm-spirv", 14, "-spirv-text", "-o", "-", stdin=new.to_bytes())
    assert b" EnqueueKernel " in text


def test_llvm_15_gets_plain_pointers():
    module, _ = converted(from_clang(22, "-O2"), 15)
    assert signatures(module)["pipes"] == "void (ptr addrspace(1), ptr addrspace(1))"


def test_a_handle_that_is_cast_stays_a_pointer():
    text = """%opencl.event_t = type opaque
      %opencl.image2d_ro_t.1 = type opaque
      declare void @read(%opencl.image2d_ro_t.1 addrspace(1)* nocapture) argmemonly
      define i64 @f(%opencl.event_t* %e) {
        %r = ptrtoint %opencl.event_t* %e to i64
        ret i64 %r }"""
    result, _ = convert_text(SPIR + text, 22, source=14)
    assert "@f(ptr %e)" in result
    # It would say that the function reads no memory at all.
    assert '@read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))\n' in result


def test_handles_in_structs_and_memory():
    text = """%block = type { i32, target("spirv.Queue") }
      declare void @use(target("spirv.Queue"))
      define void @f(ptr %p) {
        %field = getelementptr %block, ptr %p, i64 0, i32 1
        %q = load target("spirv.Queue"), ptr %field
        call void @use(target("spirv.Queue") %q)
        ret void }"""
    assert "%block = type { i32, %opencl.queue_t* }" in convert_text(SPIR + text, 14)[0]
