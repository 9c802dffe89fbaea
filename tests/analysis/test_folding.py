"""Constant folding, against LLVM's."""

import random

import pytest

import bcio
from tests.support import llvm, parse
from tests.transforms.support import function_of

INTEGERS = ["0", "1", "-1", "3", "7", "-128", "127", "100"]
FLOATS = ["0.0", "-0.0", "1.5", "-3.0", "7.0", "16777216.0", "0x47EFFFFFE0000000"]
_ON_INTEGERS = "add sub mul and or xor udiv sdiv urem srem shl lshr ashr".split()
_ORDERS = "eq ne lt le gt ge".split()


def expressions(chance):
    """Each with the type of its result."""
    a, b = chance.choices(INTEGERS, k=2)
    x, y = chance.choices(FLOATS, k=2)
    yield from [("i8", f"{name} i8 {a}, {b}") for name in _ON_INTEGERS]
    yield from [("float", f"{name} float {x}, {y}") for name in "fadd fsub fmul fdiv".split()]
    yield from [("i1", f"icmp {s}{order} i8 {a}, {b}") for s in "su" for order in _ORDERS[2:]]
    yield "i1", f"fcmp {chance.choice('ou')}{chance.choice(_ORDERS)} float {x}, {y}"
    yield from [("i32", f"{name} i8 {a} to i32") for name in ("zext", "sext")]
    yield from [("half", f"{name} i8 {a} to half") for name in ("uitofp", "sitofp")]
    yield "i3", f"trunc i8 {a} to i3"
    yield "i32", f"fptosi float {x} to i32"
    yield "half", f"fptrunc float {x} to half"
    yield "float", f"fneg float {x}"
    yield "<2 x i8>", f"sub <2 x i8> <i8 {a}, i8 {b}>, <i8 {b}, i8 1>"
    yield "i8", f"extractvalue {{ i8, i8 }} {{ i8 {a}, i8 {b} }}, 1"
    yield "i8", f"select i1 {chance.choice(['true', 'false'])}, i8 {a}, i8 {b}"


def test_every_result_is_llvms():
    chance = random.Random(0)
    cases = [each for _ in range(20) for each in expressions(chance)]
    text = "\n".join(
        f"define {type} @f{n}() {{ %r = {code} ret {type} %r }}"
        for n, (type, code) in enumerate(cases)
    )
    theirs = bcio.load(llvm("opt", 22, "-passes=instsimplify", "-o", "-", stdin=text.encode()))
    ours = [bcio.fold_constant(each.entry_block.first) for each in parse(text).functions]
    assert ours.count(None) < len(cases) / 8
    for (_, code), folded, function in zip(cases, ours, theirs.functions, strict=True):
        expected = str(function.entry_block.last.operands[0])
        assert folded is None or "poison" in expected or str(folded) == expected, code


@pytest.mark.parametrize(
    "code",
    ["add i32 %n, 1", "udiv i8 1, 0", "sdiv i8 -128, -1", "shl i8 1, 8", "fdiv float 0.0, 0.0"],
)
def test_what_is_unknown_or_undefined_stays(code):
    assert bcio.fold_constant(function_of(code).entry_block.first) is None
