import random
import struct

import pytest

import bcio
from tests.support import llvm, llvm_as, llvm_dis, parse, without_header


@pytest.mark.parametrize("release", [7, 14, 22])
def test_floats_are_spelled_as_llvm_spells_them(release):
    chance = random.Random(release)
    numbers = [
        float(f"{chance.randint(1, 10**digits)}e{chance.randint(-320, 300)}")
        for digits in range(1, 8)
        for _ in range(80)
    ]
    numbers += [*(2.0**power for power in range(-30, 70)), 1e-6, 999999.5, 5e-324, -0.0]
    words = [struct.pack(">d", number).hex() for number in numbers]
    bitcode = llvm_as(
        "".join(f"@{at} = global double 0x{word}\n" for at, word in enumerate(words)), release
    )
    assert str(bcio.load(bitcode)) == without_header(llvm_dis(bitcode, release))


def test_an_integer_may_be_longer_than_python_converts_at_once():
    module = bcio.Module()
    type = bcio.IntegerType.get(module.context, 40000)
    module.add_global("g", type, bcio.ConstantInt.get(type, -(10**9000)))
    assert f"i40000 -1{'0' * 9000}\n" in str(module)


def test_names_from_a_file_stay_text():
    module = bcio.Module("a\x1b[2Jb")
    module.add_global("\x1b]0;x\x07\n", module.context.i8).section = "\r"
    module.named_metadata["\x1b"] = []
    text = str(module)
    assert text.isascii()
    assert all(line.isprintable() for line in text.split("\n"))


def test_an_intrinsic_shows_the_attributes_that_llvm_gives_it():
    module = parse("declare i8 @llvm.ctpop.i8(i8) mustprogress cold\ndeclare void @llvm.nope()")
    text = str(module)
    assert text == without_header(llvm_dis(module.to_bytes()))
    assert "; Unknown intrinsic\ndeclare void @llvm.nope()" in text
    assert "cold" in module.get_function("llvm.ctpop.i8").attributes.function
    module.producer = "APPLE_1_1700"
    assert "cold mustprogress" in str(module)


def test_an_intrinsic_shows_attributes_that_a_sanitizer_took_from_it():
    source = b"""
        target triple = "x86_64-unknown-linux-gnu"
        define i8 @f(ptr %p, i8 %x) {
          call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 9, i1 false)
          %count = call i8 @llvm.ctpop.i8(i8 %x)
          ret i8 %count
        }"""
    bitcode = llvm("opt", 22, "-passes=asan", stdin=source)
    assert str(bcio.load(bitcode)) == without_header(llvm_dis(bitcode))


def test_a_relocation_names_its_pointers():
    text = """
        declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
        declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
        declare void @g()
        define void @f(ptr addrspace(1) %base, ptr addrspace(1) %part) gc "statepoint-example" {
          %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0,
            i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0)
            [ "gc-live"(ptr addrspace(1) %base, ptr addrspace(1) %part) ]
          call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
          ret void
        }"""
    assert "i32 0, i32 1) ; (%base, %part)\n" in str(parse(text))
