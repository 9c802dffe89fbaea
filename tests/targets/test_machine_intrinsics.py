"""Machines' intrinsics that releases renamed, reshaped or removed."""

import re

import pytest

import bcio
from bcio import TargetError
from bcio.intrinsics.table import intrinsics_of
from bcio.targets.machines.rules import rules_for
from tests.support import llvm, llvm_as, llvm_dis
from tests.targets.conversions import converted, judge, load
from tests.targets.test_shapes import calling

NVPTX = 'target triple = "nvptx64-nvidia-cuda"\n'


def choices_for(context):
    """Types to try for an overloaded intrinsic."""
    vector, i1 = bcio.VectorType.get, context.i1
    return [
        context.i32, context.float, context.i64, context.double, vector(context.float, 4),
        vector(context.i32, 4), vector(context.float, 16), vector(context.i32, 16),
        vector(context.i32, 4, True), vector(context.float, 4, True), vector(i1, 4, True),
    ]  # fmt: skip


def module_calling(intrinsic, release):
    """A module whose one function passes its arguments on. None if no types here suit."""
    module = bcio.Module(release=release, context=bcio.Context(diagnostic_handler=lambda d: None))
    context, signature = module.context, intrinsic.signature_in(release)
    numbers = choices_for(context)
    for first in numbers:
        pointer = module.pointer_to(first)
        for rest in (first, pointer, *numbers):
            for overloads in ([first, rest, first], [pointer] * 3):
                try:
                    chosen = overloads[: signature.overload_count]
                    callee = bcio.declare_intrinsic(module, intrinsic.name, chosen)
                except bcio.IRError:
                    continue
                function = module.add_function("f", callee.function_type)
                builder = bcio.Builder(function.add_block())
                arguments = list(function.arguments)
                for at, argument in enumerate(arguments):
                    is_mode = argument.type is context.i1 or re.search("ldg|cmp.p", intrinsic.name)
                    is_mode = is_mode and argument.type.kind == "integer"
                    if at in signature.constant_arguments or is_mode:
                        arguments[at] = argument.type(0)
                result = builder.call(callee, arguments)
                builder.ret(None if result.type is context.void else result)
                return module
    return None


def survey(family, source, target):
    """What becomes of each intrinsic that has a rule, and that the two releases differ on."""
    source, target = bcio.Release.get(source), bcio.Release.get(target)
    done, refused = {}, []
    for intrinsic in intrinsics_of(family):
        if not intrinsic.has(source) or not rules_for(intrinsic.name.removeprefix("llvm.")):
            continue
        old = intrinsic.signature_in(source)
        if intrinsic.has(target) and intrinsic.signature_in(target).has_types_of(old):
            continue
        module = module_calling(intrinsic, source)
        if module is None:
            continue
        try:
            bcio.retarget(module, target)
        except TargetError:
            refused.append(intrinsic.name)
        else:
            done[intrinsic.name] = module
    return done, refused


@pytest.mark.parametrize(
    ("family", "source", "target", "least"),
    [
        ("nvvm", 23, 7, 44), ("nvvm", 7, 23, 63), ("amdgcn", 23, 9, 13), ("amdgcn", 14, 23, 31),
        ("x86", 23, 5, 158), ("x86", 7, 23, 103),
        ("aarch64", 23, 15, 95), ("aarch64", 11, 23, 16), ("arm", 7, 23, 6),
    ],
)  # fmt: skip
def test_rules_lead_to_what_the_target_has(family, source, target, least):
    done, _ = survey(family, source, target)
    assert len(done) >= least
    left = [f.name for module in done.values() for f in module.functions if f.is_intrinsic]
    unknown = [name for name in left if not bcio.find_intrinsic(name, target)]
    # LLVM's reader upgrades x86's rotates and shifts.
    assert [name for name in unknown if not re.search(r"\.(pro[lr]|vpsh[lr]d)", name)] == []


def ptx_of(module, processor="sm_70"):
    flags = [f"-mcpu={processor}", "-mattr=+ptx60"]
    return llvm("llc", module.release.major, *flags, stdin=module.to_bytes()).decode()


@pytest.mark.parametrize("target", [7, 14, 19])
def test_barriers_take_the_older_spelling(target):
    text = """define i32 @k(i1 %p, i32 %n) {
      call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
      call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 %n)
      %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %p)
      %any = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.count(i32 2, i32 %n, i1 %p)
      %r = select i1 %any, i32 %count, i32 0
      ret i32 %r
    }"""
    module, _ = converted(llvm_as(NVPTX + text), target)
    judge(module)
    ptx = ptx_of(module)
    assert re.findall(r"bar\w*\.[a-z.]+", ptx) == [
        "bar.sync", "barrier.sync", "bar.red.popc.u", "bar.red.or.pred",
    ]  # fmt: skip
    assert "llvm." not in ptx


def test_old_intrinsics_are_no_loss_going_up():
    text = """declare void @llvm.nvvm.barrier0()
    declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
    define void @k(float* %p) {
      call void @llvm.nvvm.barrier0()
      call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %p, float 1.0)
      ret void
    }"""
    module, losses = converted(llvm_as(NVPTX + text, 7), 22)
    assert not losses
    judge(module)
    assert re.search(r"bar.sync.*atom[\w.]*\.add\.f32", ptx_of(module), re.DOTALL)


@pytest.mark.parametrize("name", ["nvvm.redux.sync.add", "nvvm.of.a.vendor", "of.a.vendor"])
def test_one_with_no_form_is_refused_unless_allowed(name):
    bitcode = llvm_as(calling("i32", name, "i32", "i32") + f"declare i32 @llvm.{name}(i32, i32)")
    with pytest.raises(TargetError, match=rf"function @f: .* `llvm.{name}`.*--allow-unknown"):
        converted(bitcode, 7)
    module = load(bitcode)
    losses = bcio.retarget(module, "llvm-7", allow_unknown_intrinsics=True)
    assert list(losses) == [f"support for `llvm.{name}`, which LLVM 7 does not have"]
    assert f"call i32 @llvm.{name}(i32 %a0, i32 %a1)" in judge(module)


def test_llvm_upgrades_each_x86_intrinsic_that_is_left_to_it():
    old, names = bcio.Release.get(7), []
    module = bcio.Module(release=old)
    for intrinsic in intrinsics_of("x86"):
        if intrinsic.has(old) and not intrinsic.has(bcio.Release.get(14)):
            callee = bcio.declare_intrinsic(module, intrinsic.name)
            function = module.add_function("", callee.function_type)
            builder = bcio.Builder(function.add_block())
            arguments = [a.type(4) if a.type.kind == "integer" else a for a in function.arguments]
            builder.call(callee, arguments)
            builder.unreachable()
            names.append(intrinsic.name)
    module, losses = converted(module.to_bytes(), 22)
    assert len(names) > 200 and not losses
    assert not set(names) & set(re.findall(r"@(llvm[\w.]+)\(", llvm_dis(module.to_bytes())))


def test_a_clusters_memory_gets_its_own_address_space_as_llvm_gives_it():
    bitcode = llvm_as(NVPTX + """define ptr addrspace(3) @k(ptr addrspace(3) %p) {
      %r = call ptr addrspace(3) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) %p, i32 1)
      ret ptr addrspace(3) %r
    }""", 19)  # fmt: skip
    steps = r"= (call ptr addrspace\(7\) @llvm.nvvm.mapa|addrspacecast ptr addrspace\(7\))"
    ours = re.findall(steps, judge(converted(bitcode, 22)[0]))
    assert len(ours) == 2 and ours == re.findall(steps, llvm_dis(bitcode))


@pytest.mark.parametrize("target", [7, 14])
def test_neon_operations_that_were_split_from_others_give_the_same_instructions(target):
    bitcode = llvm_as("""target triple = "aarch64-linux-gnu"
    define <4 x float> @pairs(<4 x float> %a, <4 x float> %b) {
      %r = call <4 x float> @llvm.aarch64.neon.faddp(<4 x float> %a, <4 x float> %b)
      ret <4 x float> %r }
    define <4 x i32> @lane(<4 x i32> %a, <2 x i32> %b) {
      %r = call <4 x i32> @llvm.aarch64.neon.sqdmulh.lane(<4 x i32> %a, <2 x i32> %b, i32 1)
      ret <4 x i32> %r }
    define <4 x i32> @less(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
      %r = call <4 x i32> @llvm.aarch64.neon.sqrdmlsh(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c)
      ret <4 x i32> %r }
    define void @fetch(ptr %p) {
      call void @llvm.aarch64.prefetch(ptr %p, i32 1, i32 1, i32 0, i32 1)
      call void @llvm.aarch64.prefetch(ptr %p, i32 0, i32 0, i32 1, i32 1)
      ret void }""")

    def instructions(code, release):
        assembly = llvm("llc", release, "-mattr=+v8.1a", stdin=code).decode()
        return re.findall(r"(?m)^\t(?!ret)\w.*", assembly)

    theirs = instructions(bitcode, 22)
    assert len(theirs) == 5
    assert instructions(converted(bitcode, target)[0].to_bytes(), target) == theirs
