"""Calls to intrinsics are held to the table's signatures."""

import pytest

from bcio.analysis.verifier import VerificationError, verify
from bcio.analysis.verifier.signatures import expand_names
from tests.support import parse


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
        ("i64", "nvvm.read.ptx.sreg.tid.x", []),
        ("<4 x i16>", "aarch64.neon.sqxtn.v4i16", ["<4 x i64>"]),
        ("i32", "amdgcn.implicitarg.ptr", []),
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


def test_a_machine_intrinsic_needs_its_constants_whatever_the_declaration_says():
    text = """
    declare void @llvm.amdgcn.s.sleep(i32)
    define void @f(i32 %n) {
      call void @llvm.amdgcn.s.sleep(i32 %n)
      ret void
    }
    """
    verify(parse(text, 8))
    with pytest.raises(VerificationError, match="argument 0 must be a plain number"):
        verify(parse(text, 9))


def test_only_an_earlier_form_is_left_to_llvms_upgrade():
    text = """
    declare RESULT @llvm.x86.rdtscp(PARAMETER)
    define void @f() {
      call RESULT @llvm.x86.rdtscp(ARGUMENT)
      ret void
    }
    """
    old = text.replace("RESULT", "i64").replace("PARAMETER", "i8*").replace("ARGUMENT", "i8* null")
    new = text.replace("RESULT", "{ i64, i32 }").replace("PARAMETER", "").replace("ARGUMENT", "")
    verify(parse(old, 14))
    with pytest.raises(VerificationError, match="has the signature"):
        verify(parse(new, 7))
