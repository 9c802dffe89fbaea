"""Each expansion, compiled by an older LLVM, against LLVM 22's own code on edge values."""

import ctypes
import itertools
import random
import re
from functools import cache

import pytest

from bcio.ir import floats
from tests.support import llvm, llvm_as
from tests.targets.conversions import X86, build_library, converted

SLOT = 64
MOST_INPUTS = 700
FLOAT_BITS = {"half": (5, 10), "float": (8, 23), "double": (11, 52), "x86_fp80": (15, 63)}


def each(template, **choices):
    names = list(choices)
    rows = itertools.product(*[choices[name].split("|") for name in names])
    return [template.format(**dict(zip(names, row, strict=True))) for row in rows]


# A case is `result name(arguments)`. An argument with a value is a constant.
INTEGERS = "i8|i13|i32|i64|i128|<4 x i16>"
FLOATS = "float|double|<2 x float>"
ALL_LANES = "<4 x i1> splat (i1 true), i32 4"
CASES = [
    *each("{t} {f}({t}, {t})", t=INTEGERS, f="smax|smin|umax|umin"),
    *each("{t} {f}.sat({t}, {t})", t=INTEGERS, f="sadd|ssub|uadd|usub"),
    *each("{t} {f}({t}, {t}, {t})", t=INTEGERS + "|i1", f="fshl|fshr"),
    *each("i32 {f}(i32, i32, i32 {n})", f="fshl|fshr", n="0|5|32|-1"),
    *each("{t} {f}.sat({t}, {t} {n})", t="i8|i64", f="sshl|ushl", n="0|1|7"),
    *each("{t} abs({t}, i1 false)", t=INTEGERS),
    *each("{t} bitreverse({t})", t=INTEGERS),
    *each("{t} clmul({t}, {t})", t="i8|i32"),
    *each("{r} {f}({t}, {t})", r="i2|i32", f="scmp|ucmp", t="i8|i128"),
    *each("i16 {f}(i16, i16, i32 {n})", f="smul.fix|umul.fix|smul.fix.sat|umul.fix.sat", n="0|7"),
    *each("{{<4 x i32>,<4 x i1>}} {f}.with.overflow(<4 x i32>, <4 x i32>)", f="sadd|usub|umul"),
    "{i128,i1} smul.with.overflow(i128, i128)",
    "ptr ptrmask(ptr, i64)",
    *each("{t} {f}({t}, {t})", t=FLOATS, f="minimum|maximum|minimumnum|maximumnum"),
    *each("i1 is.fpclass({t}, i32 {n})", t="float|x86_fp80", n="0|1|2|4|8|16|32|64|128|256|512"),
    *each("i1 is.fpclass(double, i32 {n})", n="3|96|144|264|516|519|1023|682"),
    *each("{r} {f}.sat({t})", r="i1|i8|i32|i64|i128", f="fptosi|fptoui", t="float|double"),
    "<2 x i32> fptosi.sat(<2 x double>)",
    *each("{r} {f}.sat(half)", r="i8|i32", f="fptosi|fptoui"),
    "half ldexp(half, i32)",
    "{half,i32} frexp(half)",
    "half minimum(half, half)",
    *each("{t} {f}({t})", t=FLOATS, f="roundeven|tan|asin|acos|atan|sinh|cosh|tanh"),
    *each("{t} canonicalize({t})", t="float|double"),
    *each("{t} atan2({t}, {t})", t="float|double"),
    *each("{t} ldexp({t}, i32)", t="float|double|x86_fp80"),
    *each("{{{t},i32}} frexp({t})", t="float|double|x86_fp80"),
    *each("{{{t},{t}}} {f}({t})", t="float|double", f="modf|sincos"),
    *each("i64 {f}(double)", f="lround|llround|lrint|llrint"),
    *each("i16 vector.reduce.{f}(<4 x i16>)", f="add|mul|and|or|xor|smax|smin|umax|umin"),
    *each("float vector.reduce.{f}(float, <4 x float>)", f="fadd|fmul"),
    *each("float vector.reduce.{f}(<4 x float>)", f="fmax|fmin|fmaximum|fminimum"),
    "<4 x i32> vector.reverse(<4 x i32>)",
    *each("<4 x i32> vector.splice.{f}(<4 x i32>, <4 x i32>, i32 {n})", f="left|right", n="0|1|3"),
    "<8 x i32> vector.interleave2(<4 x i32>, <4 x i32>)",
    "{<4 x i16>,<4 x i16>} vector.deinterleave2(<8 x i16>)",
    "<2 x i32> vector.extract(<4 x i32>, i64 2)",
    "<4 x i32> vector.insert(<4 x i32>, <2 x i32>, i64 2)",
    "<4 x i32> stepvector()",
    "<4 x i1> get.active.lane.mask(i32, i32)",
    "i32 experimental.cttz.elts(<4 x i16>, i1 false)",
    "i16 experimental.vector.extract.last.active(<4 x i16>, <4 x i1>, i16)",
    "i32 expect.with.probability(i32, i32 1, double 0.5)",
    # LLVM 22 compiles these for any machine. With all lanes on, none of a result is poison.
    *each("<4 x i16> vp.{f}(<4 x i16>, <4 x i16>, {on})", f="sub|xor|umax|sadd.sat", on=ALL_LANES),
    *each("<4 x float> vp.{f}(<4 x float>, {on})", f="fneg|fabs", on=ALL_LANES),
    *each("<4 x i16> vp.ctlz(<4 x i16>, i1 false, {on})", on=ALL_LANES),
    *each("<4 x i32> vp.sext(<4 x i16>, {on})", on=ALL_LANES),
    *each('<4 x i1> vp.icmp(<4 x i16>, <4 x i16>, metadata !"slt", {on})', on=ALL_LANES),
    *each("<4 x i16> vp.merge(<4 x i1>, <4 x i16>, <4 x i16>, i32 {n})", n="0|3|4"),
    *each("i32 atomicrmw {f}(i32, i32)", f="uinc_wrap|udec_wrap|usub_cond|usub_sat"),
    *each("{t} atomicrmw {f}({t}, {t})", t="float|double", f="fadd|fsub|fmax|fmin|xchg"),
    *each("float atomicrmw {f}(float, float)", f="fmaximum|fminimum|volatile fadd"),
    "<2 x float> atomicrmw fadd(<2 x float>, <2 x float>)",
    "ptr atomicrmw xchg(ptr, ptr)",
]


def parse_case(case):
    result, name, arguments = re.fullmatch(r"(\{.*\}|<.*?>|\S+) (.*?)\((.*)\)", case).groups()
    results = result.strip("{}").split(",")
    return result, results, name, [argument for argument in arguments.split(", ") if argument]


def is_constant(argument):
    return " " in argument and not argument.endswith(">")


def lanes_of(type):
    match = re.fullmatch(r"<(\d+) x (\w+)>", type)
    return (int(match[1]), match[2]) if match else (1, type)


def width_of(scalar):
    if scalar in FLOAT_BITS:
        return 1 + sum(FLOAT_BITS[scalar]) + (scalar == "x86_fp80")
    return 64 if scalar == "ptr" else int(scalar[1:])


def in_memory(type):
    """Odd integers are kept in wider ones, so that no bits are unspecified."""
    count, scalar = lanes_of(type)
    if scalar[0] != "i" or width_of(scalar) % 8 == 0:
        return type
    return "i16" if count == 1 else f"<{count} x i16>"


def function_for(index, case):
    result, results, name, arguments = parse_case(case)
    lines, given = [], []
    for at, type in enumerate(arguments):
        if is_constant(type):
            given.append(type)
            continue
        wide = in_memory(type)
        lines += [
            f"%p{at} = getelementptr i8, ptr %in, i64 {at * SLOT}",
            f"%w{at} = load {wide}, ptr %p{at}, align 1",
            f"%a{at} = {'bitcast' if wide == type else 'trunc'} {wide} %w{at} to {type}",
        ]
        given.append(f"{type} %a{at}")
    if name.startswith("atomicrmw"):
        # The cell is the second slot of the output.
        lines += [
            f"%cell = getelementptr i8, ptr %out, i64 {SLOT}",
            f"store {given[0]}, ptr %cell",
            f"%r = {name} ptr %cell, {given[1]} acq_rel",
        ]
    else:
        lines.append(f"%r = call {result} @llvm.{name}({', '.join(given)})")
    for at, type in enumerate(results):
        wide = in_memory(type)
        part = f"extractvalue {result} %r, {at}" if results[1:] else f"bitcast {type} %r to {type}"
        lines += [
            f"%r{at} = {part}",
            f"%z{at} = {'bitcast' if wide == type else 'zext'} {type} %r{at} to {wide}",
            f"%q{at} = getelementptr i8, ptr %out, i64 {at * SLOT}",
            f"store {wide} %z{at}, ptr %q{at}, align 1",
        ]
    # The runtime's helpers for `half` differ between releases, and these instructions do not.
    features = '"target-features"="+f16c"' if "half" in case else ""
    head = f"define void @f{index}(ptr %in, ptr %out) {features} {{"
    return "\n".join([head, *lines, "ret void", "}", ""])


@cache
def edge_values(scalar):
    width = width_of(scalar)
    if scalar not in FLOAT_BITS:
        small = [0, 1, 2, 3, width - 1, width, width + 1, 127, 128, 149, 150, 277, 1023, 1075, 2098]
        large = [16383, 16445, 1 << width - 1, (1 << width - 1) - 1, (1 << width) // 3]
        return sorted({sign * n % (1 << width) for n in small + large for sign in (1, -1)})
    powers = [2.0**n + step for n in (7, 8, 31, 32, 63, 64, 127) for step in (-1, -0.5, 0, 1)]
    numbers = [0.0, 0.3, 0.5, 1.0, 1.5, 2.5, 1e30, 1e-30, float("inf"), float("nan"), *powers]
    bits = [floats.to_bits(scalar, number) for number in numbers]
    exponent, fraction = FLOAT_BITS[scalar]
    leading = 1 << fraction if scalar == "x86_fp80" else 0
    unit = 1 << width - 1 - exponent
    infinity = floats.to_bits(scalar, float("inf"))
    largest = infinity - unit | (1 << fraction) - 1
    bits += [1, 3, (1 << fraction) - 1, unit | leading, largest, infinity + 1]
    return sorted({each | sign << width - 1 for each in bits for sign in (0, 1)})


def is_nan(scalar, bits):
    return scalar in FLOAT_BITS and (value := floats.from_bits(scalar, bits)) != value


def is_defined(name, scalar, bits):
    """Leave out the inputs on which LLVM allows more than one result."""
    if scalar not in FLOAT_BITS:
        return "lane.mask" not in name or 0 < bits < 1 << 31
    value = floats.from_bits(scalar, bits)
    if name.endswith(("fmax", "fmin")):
        is_signalling = value != value and not bits >> FLOAT_BITS[scalar][1] - 1 & 1
        return not is_signalling and bits != floats.to_bits(scalar, -0.0)
    if name == "frexp":
        return abs(value) < float("inf")
    return abs(value) < 2**62 if re.fullmatch("ll?(round|rint)", name) else True


@cache
def inputs_for(case):
    _, _, name, arguments = parse_case(case)
    lanes = []
    for at, type in enumerate(arguments):
        count, scalar = (0, "i8") if is_constant(type) else lanes_of(type)
        size = width_of(lanes_of(in_memory(scalar))[1]) // 8
        values = [bits for bits in edge_values(scalar) if is_defined(name, scalar, bits)]
        lanes += [
            [bits << 8 * (at * SLOT + lane * size) for bits in values] for lane in range(count)
        ]
    chance = random.Random(case)
    if len(lanes) <= 2:
        rows = list(itertools.product(*lanes))
    else:
        rows = [[chance.choice(lane) for lane in lanes] for _ in range(MOST_INPUTS)]
    return [sum(row).to_bytes(4 * SLOT, "little") for row in rows]


def numbers_in(case, output):
    """Any NaN counts as any other."""
    result, results, name, _ = parse_case(case)
    found = []
    for at, type in enumerate([result] * 2 if name.startswith("atomicrmw") else results):
        count, scalar = lanes_of(in_memory(type))
        size = width_of(scalar) // 8
        for start in range(at * SLOT, at * SLOT + count * size, size):
            bits = int.from_bytes(output[start : start + size], "little")
            found.append("nan" if is_nan(scalar, bits) else hex(bits))
    return found


def run_all(library):
    outputs = {}
    for index, case in enumerate(CASES):
        function, output = library[f"f{index}"], ctypes.create_string_buffer(2 * SLOT)
        outputs[case] = []
        for data in inputs_for(case):
            function(data, output)
            outputs[case].append(output.raw)
    return outputs


def differences(expected, actual):
    """For each case that differs, the first input on which it does."""
    found = {}
    for case in CASES:
        for data, ours, theirs in zip(inputs_for(case), actual[case], expected[case], strict=True):
            if ours != theirs and numbers_in(case, ours) != numbers_in(case, theirs):
                slots = [data[at : at + SLOT][::-1].hex().lstrip("0") for at in (0, SLOT, 2 * SLOT)]
                found.setdefault(case, (slots, numbers_in(case, theirs), numbers_in(case, ours)))
    return found


@cache
def original():
    return llvm_as(X86 + "".join(function_for(*pair) for pair in enumerate(CASES)))


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return run_all(build_library(original(), 22, tmp_path_factory.mktemp("new") / "new.so"))


@pytest.mark.parametrize(("target", "compiler"), [(3.7, 7), (7, 7), (14, 14), (19, 19)])
def test_expansions_compute_what_llvm_does(target, compiler, expected, tmp_path):
    module, _ = converted(original(), target)
    library = build_library(module.to_bytes(), compiler, tmp_path / "old.so")
    assert differences(expected, run_all(library)) == {}


def test_a_lane_that_is_off_does_not_divide_by_zero(tmp_path):
    text = """define i32 @f(i32 %length, i32 %zero) {
      %divisors = insertelement <4 x i32> <i32 2, i32 0, i32 3, i32 1>, i32 %zero, i32 3
      %r = call <4 x i32> @llvm.vp.udiv(<4 x i32> splat (i32 12), <4 x i32> %divisors,
                                        <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 %length)
      %lane = extractelement <4 x i32> %r, i32 2
      ret i32 %lane
    }"""
    module, _ = converted(llvm_as(X86 + text), 7)
    assert build_library(module.to_bytes(), 7, tmp_path / "old.so").f(3, 0) == 4


@pytest.mark.parametrize("target", [14, 19])
def test_a_partial_sum_of_scalable_vectors_adds_their_halves(target):
    half, whole = "<vscale x 2 x i64>", "<vscale x 4 x i64>"
    text = f"""target triple = "aarch64-linux-gnu"
    define {half} @f({half} %sum, {whole} %v) "target-features"="+sve" {{
      %r = call {half} @llvm.vector.partial.reduce.add({half} %sum, {whole} %v)
      ret {half} %r }}"""
    module, _ = converted(llvm_as(text), target)
    assembly = llvm("llc", target, stdin=module.to_bytes()).decode()
    assert set(re.findall(r"z\d", "".join(re.findall(r"add\t.*", assembly)))) == {"z0", "z1", "z2"}
