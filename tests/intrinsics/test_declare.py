"""Declaring intrinsics from the table, with real LLVM to judge the signatures."""

import itertools
import re
import subprocess

import pytest

import bcio
from bcio import IRError, TargetError, VectorType, declare_intrinsic, find_intrinsic
from bcio.intrinsics.table import GENERIC, MACHINES, intrinsics_of
from tests.support import llvm_tool

#: Of the machines' thousands, one in so many is tried.
STEP = 23
#: LLVM trusts the arguments of these before it verifies them.
UNSAFE = ("llvm.dbg.", "llvm.experimental.gc.", "llvm.matrix.")
COMPLAINT = re.compile(
    r"(?:Intrinsic (?:has|was|name)|intrinsic |Callsite was not).*\n"
    r"(?:declare |ptr |.*\* )[^@]*(@[\w.]+)"
)


def declare_somehow(module, intrinsic):
    """With the first overloaded types that suit it."""
    context, signature = module.context, intrinsic.signature_in(module.release)
    pointer = module.pointer_to(context.i32)
    vectors = [VectorType.get(each, 840) for each in (context.i32, context.float, pointer)]
    choices = [vectors[0], pointer, vectors[1], context.i32, context.float, vectors[2]]
    for overloads in itertools.product(choices, repeat=signature.overload_count):
        try:
            return declare_intrinsic(module, intrinsic.name, overloads)
        except IRError:
            continue
    pytest.fail(f"nothing suits {intrinsic.name}: {signature}")


def call_text(index, function):
    type = function.function_type
    values = {"metadata": "!{}", "token": "none"}
    arguments = ", ".join(f"{each} {values.get(each.kind, 'undef')}" for each in type.parameters)
    listed = ", ".join([*map(str, type.parameters), *["..."] * type.is_vararg])
    return (
        f"declare {type.result} @{function.name}({listed})\n"
        f"define void @f{index}() {{\n  call {type} @{function.name}({arguments})\n  ret void\n}}\n"
    )


def refused_signatures(release, step):
    module = bcio.Module(release=release)
    every = [each for machine in sorted(MACHINES) for each in intrinsics_of(machine)][::step]
    functions = [
        declare_somehow(module, each)
        for each in [*intrinsics_of(GENERIC), *every]
        if each.has(module.release) and not each.name.startswith(UNSAFE)
    ]
    text = "".join(call_text(*each) for each in enumerate(functions))
    text += "declare i8 @llvm.ctpop.i8(i16)\n"
    text += "define void @control() {\n  call i8 @llvm.ctpop.i8(i16 0)\n  ret void\n}\n"
    command = [llvm_tool("llvm-as", release), "-disable-output"]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    lines = done.stderr.decode().splitlines()
    assert done.returncode == 1 and "does not verify" in lines[0], lines[:3]
    # The made-up arguments break other rules too, but only a signature's names the declaration.
    pairs = [f"{a}\n{b}" for a, b in itertools.pairwise(lines)]
    return {found[1] for each in pairs if (found := COMPLAINT.match(each))}


@pytest.mark.parametrize("release", [7, 14, 19, 22, 23])
def test_llvm_takes_the_declarations(release):
    assert refused_signatures(release, STEP) == {"@llvm.ctpop.i8"}


@pytest.mark.parametrize(
    ("release", "declaration"),
    [
        (6, "void @llvm.memset.p0i8.i64(i8* nocapture writeonly, i8, i64, i32, i1)"),
        (14, "void @llvm.memset.p0i8.i64(i8* nocapture writeonly, i8, i64, i1 immarg)"),
        (22, "void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)"),
    ],
)
def test_a_declaration_has_the_form_of_the_modules_release(release, declaration):
    module = bcio.Module(release=release)
    overloads = [module.pointer_to(module.context.i8), module.context.i64]
    function = declare_intrinsic(module, "llvm.memset", overloads)
    assert declaration in str(function) and "nounwind" in function.attributes.function
    assert declare_intrinsic(module, "llvm.memset", overloads) is function


def test_what_cannot_be_declared_is_refused():
    module = bcio.Module(release=14)
    context = module.context
    with pytest.raises(TargetError, match="came in LLVM 19"):
        declare_intrinsic(module, "llvm.scmp", [context.i8, context.i32])
    with pytest.raises(IRError, match="without type suffixes"):
        declare_intrinsic(module, "llvm.ctpop.i32")
    for overloads in ([], [context.float], [context.i8, context.i8]):
        with pytest.raises(IRError, match="cannot be overloaded on"):
            declare_intrinsic(module, "llvm.ctpop", overloads)
    module.add_function("llvm.ctpop.i8", bcio.FunctionType.get(context.void))
    with pytest.raises(IRError, match="already"):
        declare_intrinsic(module, "llvm.ctpop", [context.i8])


def test_signatures_compare_between_releases():
    gather = find_intrinsic("llvm.masked.gather")
    assert gather.signature_in(8) != gather.signature_in(9) == gather.signature_in(21)
    assert gather.signature_in(8).has_types_of(gather.signature_in(21))
    assert not gather.signature_in(21).has_types_of(gather.signature_in(22))
    assert gather.signature_in(21).constant_arguments == (1,)
    assert (
        find_intrinsic("llvm.va_end")
        .signature_in(7)
        .has_types_of(find_intrinsic("llvm.va_end").signature_in(18))
    )
