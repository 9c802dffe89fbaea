"""What `--target nvvm` writes as inline PTX, beside the PTX of LLVM's own code generator."""

import re

import pytest

import bcio
from bcio.targets.retarget import retarget
from tests.support import llvm, llvm_as, parse
from tests.targets.consumers.oracles import (
    CUDA_RELEASES,
    NVPTX,
    assemble,
    for_nvvm,
    nvvm_compile,
    opcodes_in,
)

PAIR, BRAIN_PAIR, SHARED = "<2 x half>", "<2 x bfloat>", "ptr addrspace(3)"
FLOATS, WORDS, DOUBLES = ["float"], ["i32"], ["double"]
#: By intrinsic, its results and its arguments.
MATRICES = {
    "wmma.m32n8k16.load.a.row.stride.s8": (WORDS * 4, ["ptr", "i32"]),
    "wmma.m8n8k4.load.b.col.f64": (DOUBLES, [SHARED]),
    "wmma.m16n16k8.load.a.col.tf32": (WORDS * 4, ["ptr addrspace(1)"]),
    "wmma.m8n8k32.store.d.row.stride.s32": ([], ["ptr", *WORDS * 3]),
    "wmma.m8n32k16.mma.row.col.f16.f32": ([PAIR] * 4, [PAIR] * 16 + FLOATS * 8),
    "wmma.m32n8k16.mma.col.row.bf16": (FLOATS * 8, WORDS * 10 + FLOATS * 8),
    "wmma.m8n32k16.mma.row.col.u8.satfinite": (WORDS * 8, WORDS * 13),
    "wmma.m16n16k8.mma.row.row.tf32": (FLOATS * 8, WORDS * 8 + FLOATS * 8),
    "wmma.m8n8k4.mma.row.col.rz.f64": (DOUBLES * 2, DOUBLES * 4),
    "wmma.m8n8k128.mma.and.popc.row.col.b1": (WORDS * 2, WORDS * 4),
    "mma.m16n8k16.row.col.f32.f32": (FLOATS * 4, [PAIR] * 6 + FLOATS * 4),
    "mma.m8n8k4.col.row.f32.f16": (FLOATS * 8, [PAIR] * 8),
    "mma.m16n8k8.row.col.tf32": (FLOATS * 4, WORDS * 6 + FLOATS * 4),
    "mma.m16n8k32.row.col.satfinite.s8.u8": (WORDS * 4, WORDS * 10),
    "mma.xor.popc.m16n8k128.row.col.b1": (WORDS * 4, WORDS * 7),
    "ldmatrix.sync.aligned.m8n8.x4.trans.b16": (WORDS * 4, [SHARED]),
    "ldmatrix.sync.aligned.m8n8.x1.b16": (WORDS, ["ptr"]),
}
OTHERS = {
    "mbarrier.init.shared": ([], [SHARED, "i32"]),
    "mbarrier.inval": ([], ["ptr"]),
    "mbarrier.arrive.drop.noComplete.shared": (["i64"], [SHARED, "i32"]),
    "mbarrier.arrive": (["i64"], ["ptr"]),
    "mbarrier.test.wait.shared": (["i1"], [SHARED, "i64"]),
    "mbarrier.pending.count": (WORDS, ["i64"]),
    "cp.async.mbarrier.arrive.noinc.shared": ([], [SHARED]),
    "f2tf32.rna": (WORDS, FLOATS),
    "f2bf16.rz.relu": (["bfloat"], FLOATS),
    "ff2f16x2.rn": ([PAIR], FLOATS * 2),
    "ff2bf16x2.rz": ([BRAIN_PAIR], FLOATS * 2),
    "fma.rn.ftz.relu.f16": (["half"], ["half"] * 3),
    "fma.rn.relu.bf16x2": ([BRAIN_PAIR], [BRAIN_PAIR] * 3),
    "fmax.ftz.nan.f": (FLOATS, FLOATS * 2),
    "fmin.nan.bf16": (["bfloat"], ["bfloat"] * 2),
}


def caller(number, name, results, arguments):
    type = "{" + ", ".join(results) + "}" if len(results) > 1 else (results or ["void"])[0]
    loads = [f"%a{at} = load volatile {each}, ptr %p" for at, each in enumerate(arguments)]
    passed = ", ".join(f"{each} %a{at}" for at, each in enumerate(arguments))
    call = f"call {type} @llvm.nvvm.{name}({passed})"
    uses = [f"%r = {call}", f"store {type} %r, ptr %p"] if results else [call]
    return "\n".join([f"define void @f{number}(ptr %p) {{", *loads, *uses, "ret void }\n"])


def instructions(ptx):
    """With the shape of their operands."""
    found = re.findall(r"(?m)^\s+((?:w?mma|ldmatrix|mbarrier|cp|cvt\.r|fma|min|max)[^;]*)", ptx)
    return [re.sub(r"%\w+|\s", "", each) for each in found]


@pytest.mark.parametrize("calls", [MATRICES, OTHERS])
def test_the_instructions_are_those_of_llvm(calls, tmp_path):
    text = "".join(caller(at, name, *form) for at, (name, form) in enumerate(calls.items()))
    bitcode = llvm_as(NVPTX + text)
    theirs = instructions(llvm("llc", 22, "-mcpu=sm_80", "-mattr=+ptx78", stdin=bitcode).decode())
    assert len(theirs) == len(calls)
    module = bcio.load(bitcode)
    retarget(module, "nvvm", warn=False)
    for cuda in CUDA_RELEASES:
        ptx = nvvm_compile(module.to_bytes(), cuda)
        assemble(ptx, cuda, tmp_path)
        assert instructions(ptx) == theirs


def test_counters_are_read_from_their_registers(tmp_path):
    module = for_nvvm("""define i64 @f() {
      %a = call i64 @llvm.readcyclecounter()
      %b = call i64 @llvm.readsteadycounter()
      %r = sub i64 %a, %b
      ret i64 %r }""")
    assemble(ptx := nvvm_compile(module.to_bytes()), 13, tmp_path)
    assert re.findall("%clock64|%globaltimer", ptx) == ["%clock64", "%globaltimer"]


def test_flushing_is_reported_since_only_an_option_asks_for_it():
    module = parse(
        NVPTX
        + """define float @f(float %x) "denormal-fp-math-f32"="preserve-sign" {
          %r = fmul float %x, %x
          ret float %r }"""
    )
    (lost,) = retarget(module, "nvvm", warn=False).weakenings
    assert "`-ftz=1`" in lost
    for options, wanted in [((), "mul.f32"), (("-ftz=1",), "mul.ftz.f32")]:
        assert opcodes_in(nvvm_compile(module.to_bytes(), 13, *options), "mul") == [wanted]
