"""Lowered arithmetic gives the same results, as LLVM's interpreter runs it before and after."""

import itertools
import re

from tests.support import llvm, llvm_as, llvm_dis
from tests.targets.dxil.support import dxc, load

NUMBERS = [0, 1, 2, 5, 127, 128, 255, 256, 0x8000, 0x12345678, -1, -2, -129, -(2**31)]
# As bits: zeros, halves, the float just below one half, and one too large to have a fraction.
FLOATS = [0, -(2**31), 0x3F000000, 0x3EFFFFFF, 0x40200000, -0x3FE00000, 0x4B000001, 0x3FB33333]

# The operations by their descriptions in DXIL's specification.
OPERATIONS = """
    define i32 @dx.op.unaryBits.i32(i32 %code, i32 %x) {
      %low = call i32 @llvm.cttz.i32(i32 %x, i1 false)
      %high = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
      %is_low = icmp eq i32 %code, 32
      %found = select i1 %is_low, i32 %low, i32 %high
      %is_zero = icmp eq i32 %x, 0
      %result = select i1 %is_zero, i32 -1, i32 %found
      ret i32 %result
    }
    define i32 @dx.op.binary.i32(i32 %code, i32 %a, i32 %b) {
      %imax = call i32 @llvm.smax.i32(i32 %a, i32 %b)
      %umin = call i32 @llvm.umin.i32(i32 %a, i32 %b)
      %is_imax = icmp eq i32 %code, 37
      %result = select i1 %is_imax, i32 %imax, i32 %umin
      ret i32 %result
    }
    define float @dx.op.unary.f32(i32 %code, float %x) {
      %size = call float @llvm.fabs.f32(float %x)
      %whole = call float @llvm.trunc.f32(float %x)
      %is_fabs = icmp eq i32 %code, 6
      %result = select i1 %is_fabs, float %size, float %whole
      ret float %result
    }
"""


def results(functions, count, numbers):
    """What each of @f0, @f1 and so on gives for each pair of the numbers."""
    calls = [
        f"%r{at}.{index} = call i32 @f{index}(i32 {a}, i32 {b})\n"
        f"call i32 (ptr, ...) @printf(ptr @format, i32 %r{at}.{index})\n"
        for at, (a, b) in enumerate(itertools.product(numbers, repeat=2))
        for index in range(count)
    ]
    program = f"""{functions}
        @format = constant [4 x i8] c"%x\\0A\\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {{\n{"".join(calls)}ret i32 0\n}}"""
    found = llvm("lli", 22, "-O0", stdin=program.encode()).split()
    assert len(found) == len(calls)
    return found


def assert_same_results(bodies, numbers):
    """Each body makes `%r` of `%a` and `%b`. The result is the lowered text."""
    source = "".join(
        f"define i32 @f{index}(i32 %a, i32 %b) {{\n{body}\nret i32 %r\n}}\n"
        for index, body in enumerate(bodies)
    )
    module, warnings = load(llvm_as(source))
    data = module.to_bytes(target="dxil")
    assert warnings == []
    dxc().validate(data)
    lowered = re.sub(r"(?m)^(target|declare) .*", "", llvm_dis(data, 14))
    assert results(lowered + OPERATIONS, len(bodies), numbers) == results(
        source, len(bodies), numbers
    )
    return lowered


def narrowly(type, code, extension):
    return f"""
        %x = trunc i32 %a to {type}
        %y = trunc i32 %b to {type}
        %odd = or {type} %y, 1
        %small = and {type} %y, 3
        %positive = add {type} %small, 1
        %n = {code}
        %r = {extension} {type} %n to i32"""


def test_narrow_arithmetic_is_widened():
    codes = ["add", "sub", "mul", "xor", "udiv", "urem", "sdiv", "srem", "shl", "lshr", "ashr"]
    right = ["%y"] * 4 + ["%odd"] * 2 + ["%positive"] * 2 + ["%small"] * 3
    bodies = [
        narrowly(type, f"{opcode} {type} %x, {operand}", extension)
        for type, extension in (("i8", "zext"), ("i5", "sext"))
        for opcode, operand in zip(codes, right, strict=True)
    ]
    assert not re.search(r"\bi[58]\b", assert_same_results(bodies, NUMBERS))


def test_narrow_comparisons_conversions_and_control_flow():
    narrow = "%x = trunc i32 %a to i8\n%y = trunc i32 %b to i8\n"
    bodies = [
        *(
            f"{narrow}%t = icmp {how} i8 %x, %y\n%r = zext i1 %t to i32"
            for how in ("eq", "slt", "ugt")
        ),
        *(
            f"{narrow}%f = {how} i8 %x to float\n%r = bitcast float %f to i32"
            for how in ("sitofp", "uitofp")
        ),
        f"{narrow}%m = call i8 @llvm.smax(i8 %x, i8 %y)\n%r = zext i8 %m to i32",
        "%x = sext i32 %a to i33\n%s = add i33 %x, %x\n"
        "%h = lshr i33 %s, 2\n%r = trunc i33 %h to i32",
        f"""{narrow}br label %loop
        loop:
          %n = phi i8 [%x, %0], [%next, %loop], [%next, %loop]
          %next = add i8 %n, 100
          switch i8 %next, label %end [i8 -56, label %loop  i8 99, label %loop]
        end:
          %r = sext i8 %n to i32""",
    ]
    assert not re.search(r"\bi(8|33)\b", assert_same_results(bodies, [*NUMBERS, 100]))


def test_integer_intrinsics():
    calls = [
        "cttz(i32 %a, i1 false)",
        "ctlz(i32 %a, i1 false)",
        "abs(i32 %a, i1 false)",
        "bswap(i32 %a)",
    ]
    assert_same_results([f"%r = call i32 @llvm.{call}" for call in calls], NUMBERS)


def test_float_intrinsics():
    floats = "%x = bitcast i32 %a to float\n%y = bitcast i32 %b to float\n"
    bodies = [
        f"{floats}%f = call float @llvm.{call}\n%r = bitcast float %f to i32"
        for call in ("round(float %x)", "copysign(float %x, float %y)")
    ]
    assert_same_results(bodies, FLOATS)
