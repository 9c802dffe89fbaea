"""The plain code that `--target nvvm` writes, run on this machine beside Python's arithmetic."""

import ctypes
import itertools
import operator

from bcio.targets.consumers.nvvm.atomics import widen_byte_exchanges
from bcio.targets.conversion import Conversion
from bcio.targets.losses import Losses
from tests.support import parse
from tests.targets.consumers.judges import CUDA_RELEASES, for_nvvm, nvvm_compile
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
