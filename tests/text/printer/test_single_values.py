"""`str` of one unnamed value after another."""

import pytest

from tests.ir.test_edit_growth import count_steps
from tests.support import parse


def instructions(n):
    module = parse("define void @f(ptr) {\n" + "load i8, ptr %0\n" * n + "ret void }")
    return module.get_function("f").instructions


def blocks(n):
    jumps = "".join([f"br label %{at + 1}\n" for at in range(n)])
    return parse(f"define void @f() {{\n{jumps} ret void }}").get_function("f").blocks


def variables(n):
    return parse("\n".join([f"@{at} = global i32 {at}" for at in range(n)])).global_variables


@pytest.mark.parametrize("show", [str, repr])
@pytest.mark.parametrize("values", [instructions, blocks, variables])
def test_four_times_the_values_take_about_four_times_the_steps(values, show):
    show(values(1)[0])
    small, large = [count_steps(show, values(n))[0] for n in (50, 200)]
    assert large <= 5 * small


def test_the_numbers_follow_an_edit():
    first, second, third = instructions(3)[:3]
    assert str(third).startswith("%4 = ")
    first.erase()
    assert str(third).startswith("%3 = ")
    second.name = "named"
    assert str(third).startswith("%2 = ")

    first, second, third = variables(3)
    assert str(third).startswith("@2 = ")
    first.erase()
    assert str(third).startswith("@1 = ")
    second.name = "named"
    assert str(third).startswith("@0 = ")
