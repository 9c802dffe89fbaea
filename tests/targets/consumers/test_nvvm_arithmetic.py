"""The plain code that `--target nvvm` writes, run on this machine beside Python's arithmetic."""

import bisect
import ctypes
import itertools
import operator
import struct
from fractions import Fraction

import pytest

import bcio
from bcio.targets.consumers.nvvm.atomics import widen_byte_exchanges
from bcio.targets.conversion import Conversion
from bcio.targets.losses import Losses
from tests.support import parse
from tests.targets.consumers.oracles import CUDA_RELEASES, for_nvvm, nvvm_compile
from tests.targets.conversions import build_library


def bits(value, width):
    return f"{value:0{width}b}"


def signed(value, width):
    return value - (value >> width - 1 << width)


def overflow(sign, name):
    def reference(a, b, width):
        read = signed if sign == "s" else lambda value, width: value
        exact = getattr(operator, name)(read(a, width), read(b, width))
        wrapped = exact % 2**width
        return wrapped | (read(wrapped, width) != exact) << 128

    return reference


UNARY = {
    "ctpop": lambda a, b, width: a.bit_count(),
    "ctlz": lambda a, b, width: width - a.bit_length(),
    "cttz": lambda a, b, width: width - len(bits(a, width).rstrip("0")),
    "bitreverse": lambda a, b, width: int(bits(a, width)[::-1], 2),
    "bswap": lambda a, b, width: int.from_bytes(a.to_bytes(width // 8, "big"), "little"),
}
BINARY = {f"{s}{n}.with.overflow": overflow(s, n) for s in "su" for n in ("add", "sub", "mul")}
CASES = [
    (name, width)
    for name in {**UNARY, **BINARY}
    for width in (8, 48, 80, 128)
    if (name, width) != ("bswap", 8)
]


def function(number, name, width):
    """It reads two numbers, and writes the result, and 16 bytes on whether that overflowed."""
    t = f"i{width}"
    if name in UNARY:
        call = f"%r = call {t} @llvm.{name}({t} %a{', i1 false' * name.endswith('z')})"
    else:
        call = f"""%pair = call {{{t}, i1}} @llvm.{name}({t} %a, {t} %b)
        %r = extractvalue {{{t}, i1}} %pair, 0
        %o = extractvalue {{{t}, i1}} %pair, 1
        %byte = zext i1 %o to i8
        %after = getelementptr i8, ptr %out, i64 16
        store i8 %byte, ptr %after"""
    return f"""define void @f{number}(ptr %x, ptr %y, ptr %out) {{
        %a = load {t}, ptr %x, align 1
        %b = load {t}, ptr %y, align 1
        {call}
        store {t} %r, ptr %out, align 1
        ret void }}\n"""


def on_this_machine(module, folder):
    for cuda in CUDA_RELEASES:
        nvvm_compile(module.to_bytes(), cuda, "-opt=0")
    module.triple, module.data_layout = "x86_64-unknown-linux-gnu", ""
    return build_library(module.to_bytes(), 7, folder / "code.so")


def test_integers_of_other_widths(tmp_path):
    text = "".join(function(number, *case) for number, case in enumerate(CASES))
    library = on_this_machine(for_nvvm(text), tmp_path)
    for number, (name, width) in enumerate(CASES):
        top, half = 1 << width - 1, 1 << width // 2
        numbers = [0, 1, 2, 0x5A, half - 1, half, half // 2, -half, top - 1, top, top + 1, -2, -1]
        for a, b in itertools.product([each % 2**width for each in numbers], repeat=2):
            out = ctypes.create_string_buffer(17)
            library[f"f{number}"](a.to_bytes(16, "little"), b.to_bytes(16, "little"), out)
            wanted = {**UNARY, **BINARY}[name](a, b, width)
            assert int.from_bytes(out.raw, "little") == wanted, (name, width, a, b)


def test_signs_and_carried_values(tmp_path):
    text = """define {i24, half} @pair(half %h, i32 %same, i24 %n) noinline {
      %magnitude = call half @llvm.fabs(half %h)
      %a = insertvalue {i24, half} undef, i24 %n, 0
      %b = insertvalue {i24, half} %a, half %magnitude, 1
      ret {i24, half} %b
    }
    define i64 @both(i16 %bits, i32 %number) {
      %h = bitcast i16 %bits to half
      %n = trunc i32 %number to i24
      %pair = call {i24, half} @pair(half %h, i32 0, i24 %n)
      %a = extractvalue {i24, half} %pair, 0
      %b = extractvalue {i24, half} %pair, 1
      %c = bitcast half %b to i16
      %low = zext i16 %c to i64
      %wide = sext i24 %a to i64
      %high = shl i64 %wide, 16
      %r = or i64 %high, %low
      ret i64 %r
    }
    define double @with_sign(double %a, double %b) {
      %r = call double @llvm.copysign(double %a, double %b)
      ret double %r
    }"""
    library = on_this_machine(for_nvvm(text), tmp_path)
    library.both.restype, library.with_sign.restype = ctypes.c_int64, ctypes.c_double
    library.with_sign.argtypes = [ctypes.c_double] * 2
    assert library.both(0xBC00, 0xFFFFFE) == -2 << 16 | 0x3C00
    assert [library.with_sign(a, b) for a, b in [(2, -0.0), (-3, 1), (-4, -1)]] == [-2, 3, -4]


def test_a_byte_is_exchanged_within_its_word(tmp_path):
    text = """target triple = "x86_64-unknown-linux-gnu"
    define i16 @swap(i8* %p, i8 %wanted, i8 %new) {
      %pair = cmpxchg i8* %p, i8 %wanted, i8 %new acquire acquire
      %old = extractvalue {i8, i1} %pair, 0
      %swapped = extractvalue {i8, i1} %pair, 1
      %low = zext i8 %old to i16
      %high = select i1 %swapped, i16 256, i16 0
      %r = or i16 %low, %high
      ret i16 %r }"""
    module = parse(text, 7)
    widen_byte_exchanges(Conversion(module, module.release, Losses()))
    assert "cmpxchg i32*" in str(module) and "cmpxchg i8*" not in str(module)
    swap = build_library(module.to_bytes(), 7, tmp_path / "code.so").swap
    swap.restype = ctypes.c_uint16
    for at, matches in itertools.product(range(8), (False, True)):
        before = bytearray(b"\x00\xff\x80\x07\x00\x00\x00\x09")
        memory = ctypes.create_string_buffer(bytes(before), 8)
        wanted = before[at] if matches else 0x55
        assert swap(ctypes.byref(memory, at), wanted, 0xAA) == before[at] | matches << 8
        before[at] = 0xAA if matches else before[at]
        assert memory.raw == before


def bfloat_value(bits):
    return struct.unpack("<f", struct.pack("<I", bits << 16))[0]


def nearest_bfloat(number):
    """The bits, by search among the exact values. A tie goes to the even one."""
    above = bisect.bisect_left(range(0x7F80), abs(number), key=bfloat_value)
    exact = {at: Fraction(bfloat_value(at)) for at in (max(above - 1, 0), above)}
    best = min(exact, key=lambda at: (abs(exact[at] - abs(Fraction(number))), at % 2))
    return best | (number < 0) << 15


def test_bfloat_is_rounded_once(tmp_path):
    operations = {"fadd": operator.add, "fmul": operator.mul, "fdiv": operator.truediv}
    text = """%pair = type { bfloat, [2 x bfloat] }
    @table = addrspace(1) global %pair { bfloat 1.0, [2 x bfloat] [bfloat 2.0, bfloat -3.0] }
    define bfloat @narrow(double %x) { %r = fptrunc double %x to bfloat  ret bfloat %r }
    define bfloat @count(i32 %x) { %r = sitofp i32 %x to bfloat  ret bfloat %r }
    define i32 @clamp(bfloat %x) {
      %size = call bfloat @llvm.fabs(bfloat %x)
      %limit = load bfloat, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 4)
      %negative = fneg bfloat %size
      %is_low = fcmp olt bfloat %negative, %limit
      %chosen = select nnan i1 %is_low, bfloat -5.0, bfloat %negative
      %r = fptosi bfloat %chosen to i32
      ret i32 %r }"""
    for name in operations:
        text += f"""define bfloat @{name}_(bfloat %a, bfloat %b) {{
          %r = {name} bfloat %a, %b  ret bfloat %r }}"""
    module = for_nvvm(text)
    module.get_value("table").linkage = "internal"
    library = on_this_machine(module, tmp_path)
    numbers = [0x3F80, 0x3F81, 0x3B80, 0xBFFF, 0x4049, 0x2A55, 0xC2F7]
    for (name, exact), a, b in itertools.product(operations.items(), numbers, numbers):
        wanted = nearest_bfloat(exact(*[Fraction(bfloat_value(each)) for each in (a, b)]))
        assert library[f"{name}_"](a, b) & 0xFFFF == wanted, (name, a, b)
    for tie, step, sign in itertools.product((257, 259), (-(2**-40), 0, 2**-40), (1, -1)):
        number = sign * (tie + step)
        assert library.narrow(ctypes.c_double(number)) & 0xFFFF == nearest_bfloat(number)
    assert library.narrow(ctypes.c_double(float("nan"))) & 0x7FC0 == 0x7FC0
    assert library.narrow(ctypes.c_double(-1e300)) & 0xFFFF == 0xFF80
    for number in (0, -7, (257 << 22) + 1, 257 << 22, (259 << 22) - 1):
        assert library.count(number) & 0xFFFF == nearest_bfloat(number)
    assert [library.clamp(each) for each in (0x4000, 0xC080)] == [-2, -5]


def test_intrinsics_on_bfloat_compile_or_are_refused_by_name():
    def applying(name, count, type="<2 x bfloat>"):
        return f"""define {type} @{name}_({type} %x) {{
          %r = call {type} @llvm.{name}({", ".join([f"{type} %x"] * count)})  ret {type} %r }}"""

    counts = {"sqrt": 1, "exp": 1, "maxnum": 2, "minimum": 2, "copysign": 2, "fma": 3, "fmuladd": 3}
    module = for_nvvm("".join(applying(*each) for each in counts.items()))
    assert nvvm_compile(module.to_bytes(), libdevice=True).count("fma.rn.bf16") == 2
    with pytest.raises(bcio.TargetError, match=r"@vector.reverse_.*`llvm.vector.reverse"):
        for_nvvm(applying("vector.reverse", 1))
