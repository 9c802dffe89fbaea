"""Floating-point literals get the bits that `llvm-as` gives them."""

import random
import subprocess

import pytest

import bcio
from bcio.errors import ParseError
from tests.support import llvm_as, llvm_tool, parse

#: Each type, with decimal exponents that it can reach.
TYPES = {
    "half": (-7, 3),
    "bfloat": (-39, 37),
    "float": (-44, 37),
    "double": (-323, 307),
    "x86_fp80": (-4949, 4931),
    "fp128": (-4964, 4931),
    "ppc_fp128": (-323, 307),
}
FOR_ALL = [
    *("0.0", "-0.0", "1.", "+1.5", "0.1", "-1.1", "0.0e99999", "0x1.8p3", "-0x0.0p0", "+0xA.bP-3"),
    *("+inf", "-inf", "+qnan", "-qnan", "+nan(0x0)", "-nan(0x5)", "+snan(0x0)", "-snan(0x5)"),
    *(f"+nan(0x{'F' * 30})", f"+snan(0x1{'0' * 14})", f"0x1.{'0' * 40}1p0"),
]
#: Halfway between two floats, and so near it that a double cannot tell.
TIES = ["16777217.0", "16777219.0", "16777217.0000000000001", "16777218.9999999999999"]


def bits_in(module):
    return [variable.initializer.bits for variable in module.global_values]


@pytest.mark.parametrize("type", TYPES)
def test_literals_have_the_bits_that_llvm_23_gives_them(type):
    chance, (least, most) = random.Random(type), TYPES[type]
    exponents = [*range(least, least + 20), *[chance.randint(least, most) for _ in range(100)]]
    numbers = [
        f"{chance.choice('+-')}{chance.randint(1, 9)}.{chance.getrandbits(140)}e{exponent}"
        for exponent in exponents
        if exponent <= most
    ]
    width = getattr(bcio.Context(), type).width
    numbers += [*FOR_ALL, *(TIES if type != "half" else []), "f0x3F81".ljust(width // 4 + 3, "9")]
    text = "".join([f"@g{at} = global {type} {each}\n" for at, each in enumerate(numbers)])
    expected = bits_in(bcio.load(llvm_as(text, 23)))
    assert dict(zip(numbers, bits_in(parse(text, 23)), strict=True)) == dict(
        zip(numbers, expected, strict=True)
    )


@pytest.mark.parametrize(
    ("constant", "reason"),
    [
        ("half 65520.0", "too large"),
        ("double 1.0e400", "too large"),
        ("fp128 1.0e99999999999", "too large"),
        ("float 1.0e-50", "too near zero"),
        ("double 1.0e-400", "too near zero"),
        ("ppc_fp128 1.0e-400", "too near zero"),
        ("float 0x1.0p-150", "too near zero"),
        ("float f0x1", "take 8 digits, not 1"),
        ("float 0x3FF0000000000001", "cannot hold this number exactly"),
        ("float inf", "expected a value of type float"),
        ("float +nan", "expected `(`"),
        ("float +nan(12)", "the payload"),
    ],
)
def test_what_llvm_23_refuses_is_refused(constant, reason):
    text = f"@g = global {constant}"
    with pytest.raises(ParseError) as caught:
        parse(text, 23)
    assert reason in str(caught.value)
    command = [llvm_tool("llvm-as", 23), "-o", "-"]
    assert subprocess.run(command, input=text.encode(), capture_output=True).returncode != 0


def test_an_older_release_takes_the_new_literals_that_need_no_rounding():
    module = parse("@a = global float f0x40490FDB\n@b = global float -inf", 14)
    assert bits_in(module) == [0x40490FDB, 0xFF800000]


def test_an_older_release_lets_a_double_overflow():
    assert bits_in(parse("@g = global double 1.0e400")) == [0x7FF << 52]


def test_the_literals_of_llvm_23_reach_an_older_release_with_their_bits():
    constants = ["float f0x40490FDB", "float 1.000000e-01", "float -inf", "bfloat 3.140630e+00"]
    module = parse("".join([f"@g{at} = global {each}\n" for at, each in enumerate(constants)]))
    assert module.release.number == "23"
    bcio.retarget(module, "llvm-19")
    judged = bcio.load(llvm_as(str(module), 19))
    assert bits_in(judged) == [0x40490FDB, 0x3DCCCCCD, 0xFF800000, 0x4049]
