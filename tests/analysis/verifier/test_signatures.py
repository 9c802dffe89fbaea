"""The table of intrinsic signatures, against real LLVM."""

import itertools
import subprocess

import pytest

import bcio
from bcio.analysis.verifier import VerificationError, verify
from bcio.analysis.verifier.signatures import all_signatures, expand_names, signatures_of
from bcio.records.intrinsic_names import find_intrinsic
from tests.support import llvm_tool, parse

OVERLOADED = {
    "int": ("i32", "i32"),
    "float": ("float", "f32"),
    "vector": ("<4 x i32>", "v4i32"),
    "pointer": ("i8*", "p0i8"),
    "any": ("i8*", "p0i8"),
}
FIXED = {"ptr": "i8*", "pointers0": "<4 x i32*>", "element0": "i32", "half0": "<2 x i32>"}
#: What `ref` has to point to where pointers have types.
POINTEES = {"invariant": "{}", "masked": "i32", "matrix": "i32"}


def call_text(name, signature, release):
    """A declaration with the signature, and a function that calls it."""
    words = signature.results + signature.parameters
    chosen = [OVERLOADED[word] for word in words if word in OVERLOADED]

    def spell(word):
        if word.startswith("$"):
            return chosen[int(word[1])][0]
        if word == "mask0":
            return "<4 x i1>" if chosen[0][0].startswith("<") else "i1"
        if word == "ref":
            return POINTEES.get(name.split(".")[1], "i8*") + "*"
        return OVERLOADED[word][0] if word in OVERLOADED else FIXED.get(word, word)

    results = [spell(word) for word in signature.results]
    result = "{" + ", ".join(results) + "}" if len(results) > 1 else "".join(results) or "void"
    parameters = [spell(word) for word in signature.parameters]
    listed = ", ".join(parameters + ["..."] * signature.is_vararg)
    values = {"metadata": "!{}", "token": "none"}
    arguments = ", ".join(f"{each} {values.get(each, 'zeroinitializer')}" for each in parameters)
    symbol = name
    if find_intrinsic(name, release).is_overloaded_in(release):
        symbol += "".join(f".{suffix}" for _, suffix in chosen)
    return (
        f"declare {result} @{symbol}({listed})\n"
        f'define void @"call {name}"() {{\n'
        f"  call {result} ({listed}) @{symbol}({arguments})\n  ret void\n}}\n"
    )


def calls_of_all(release):
    return "".join(
        call_text(name, signatures_of(name, release)[0], release)
        for name in all_signatures()
        if find_intrinsic(name, release)
        and find_intrinsic(name, release).name == name
        and signatures_of(name, release)
        # LLVM trusts the arguments of these before it verifies them.
        and not name.startswith(("llvm.dbg.", "llvm.experimental.gc.", "llvm.matrix."))
    )


def signature_complaints(text, major):
    """Made-up arguments break other rules, but LLVM looks at the signature first."""
    command = [llvm_tool("llvm-as", major), "-disable-output"]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    lines = done.stderr.decode().splitlines()
    assert "does not verify" in lines[0], lines[:3]
    marks = ("Intrinsic has", "was not defined with variable")
    # Only the complaints about a signature are followed by the declaration.
    pairs = itertools.pairwise(lines)
    return [after for line, after in pairs if "@" in after and any(mark in line for mark in marks)]


@pytest.mark.parametrize("major", [7, 14, 19, 22])
def test_llvm_has_the_same_signatures(major):
    control = "declare i8 @llvm.ctpop.i8(i16)\n"
    control += "define void @control() {\n  call i8 @llvm.ctpop.i8(i16 0)\n  ret void\n}\n"
    complaints = signature_complaints(calls_of_all(bcio.Release.get(major)) + control, major)
    assert [line.split()[-1] for line in complaints] == ["@llvm.ctpop.i8"]


def test_each_name_in_the_table_is_an_intrinsic():
    for name in all_signatures():
        assert find_intrinsic(name).name == name


def test_alternatives_multiply():
    assert expand_names("{s,u}add{,.sat} x") == [
        *("llvm.sadd", "llvm.sadd.sat", "llvm.uadd", "llvm.uadd.sat", "llvm.x")
    ]


@pytest.mark.parametrize(
    ("result", "name", "parameters"),
    [
        ("float", "ctpop.f32", ["float"]),
        ("i32", "sqrt.i32", ["i32"]),
        ("i32", "smax.i32", ["i32", "i64"]),
        ("i32", "smax.i32", ["i32"]),
        ("{ i32, i8 }", "sadd.with.overflow.i32", ["i32", "i32"]),
        ("i32", "sadd.with.overflow.i32", ["i32", "i32"]),
        ("i64", "vector.reduce.add.v2i32", ["<2 x i32>"]),
        ("<4 x i8>", "vector.interleave2.v4i8", ["<4 x i8>", "<4 x i8>"]),
        ("<2 x i8>", "masked.gather.v2i8.v4p0", ["<4 x ptr>", "<2 x i1>", "<2 x i8>"]),
        ("<2 x i8>", "masked.load.v2i8.p0", ["ptr", "<4 x i1>", "<2 x i8>"]),
        ("void", "objc.release", ["ptr addrspace(1)"]),
        ("void", "localescape", []),
    ],
)
def test_a_wrong_signature_is_reported_with_the_right_one(result, name, parameters):
    arguments = ", ".join(f"{each} poison" for each in parameters)
    text = f"declare {result} @llvm.{name}({', '.join(parameters)})\n"
    text += f"define void @f() {{\n  call {result} @llvm.{name}({arguments})\n  ret void\n}}\n"
    with pytest.raises(VerificationError, match="has the signature"):
        verify(parse(text, 22))


def test_a_call_to_a_retired_intrinsic_is_left_to_llvms_upgrade():
    text = """
    declare i32 @llvm.amdgcn.atomic.dec.i32.p0(ptr, i32, i32 immarg, i32 immarg, i1 immarg)
    define void @f(ptr %p, i32 %n) {
      call i32 @llvm.amdgcn.atomic.dec.i32.p0(ptr %p, i32 1, i32 %n, i32 0, i1 false)
      ret void
    }
    """
    verify(parse(text, 19))
    with pytest.raises(VerificationError, match="must be a plain number"):
        verify(parse(text, 16))
