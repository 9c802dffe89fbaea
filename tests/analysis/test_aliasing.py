"""Aliasing, and what calls do to memory."""

import pytest

from bcio.analysis.aliasing import AliasAnalysis
from tests.support import parse

TEXT = """
@g = global ptr null
@k = constant [2 x ptr] zeroinitializer
declare void @keep(ptr)
declare void @read(ptr captures(none)) memory(read)
declare void @fill(ptr captures(none)) memory(argmem: write)
define void @f(ptr %x, ptr %y, ptr noalias %own, i1 %c) {
  %private = alloca ptr
  %shared = alloca ptr
  %same = getelementptr i8, ptr %x, i64 0
  %field = getelementptr i8, ptr %x, i64 8
  %either = select i1 %c, ptr %private, ptr @g
  %entry = getelementptr ptr, ptr @k, i64 1
  %loaded = load ptr, ptr @g
  %kept = load ptr, ptr %private
  call void @keep(ptr %shared)
  call void @read(ptr %private)
  call void @fill(ptr %private)
  ret void
}
"""


@pytest.fixture(scope="module")
def function():
    return parse(TEXT).get_function("f")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("x", "same", "must"),
        ("x", "y", "may"),
        ("x", "field", "may"),
        ("x", "own", "no"),
        ("private", "shared", "no"),
        ("private", "loaded", "no"),
        ("shared", "loaded", "may"),
        ("either", "shared", "no"),
        ("either", "private", "may"),
    ],
)
def test_alias(function, first, second, expected):
    aliasing = AliasAnalysis(function)
    first, second = function.get_value(first), function.get_value(second)
    assert aliasing.alias(first, second) == aliasing.alias(second, first) == expected


def test_constant_memory(function):
    aliasing = AliasAnalysis(function)
    assert aliasing.points_to_constant_memory(function.get_value("entry"))
    assert not aliasing.points_to_constant_memory(function.get_value("either"))


@pytest.mark.parametrize(
    ("load", "expected"), [("loaded", [True, False, False]), ("kept", [False, False, True])]
)
def test_which_calls_clobber_a_load(function, load, expected):
    aliasing = AliasAnalysis(function)
    calls = [each for each in function.instructions if each.opcode == "call"]
    assert [aliasing.may_clobber(call, function.get_value(load)) for call in calls] == expected
