"""Whole C++ programs print the same when another release compiles them."""

from functools import cache

import pytest

from tests.support import FIXTURES, llvm
from tests.targets.conversions import converted, judge, output_of


@cache
def compiled(name, clang):
    source = FIXTURES / "programs" / f"{name}.cpp"
    return llvm("clang", clang, "-std=c++17", "-O2", "-g", "-c", "-emit-llvm", source, "-o", "-")


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        ("atomics", 22, 7),
        ("exceptions", 22, 14),
        ("exceptions", 14, 22),
        ("int128", 22, 3.7),
        ("int128", 22, 14),
        ("int128", 14, 19),
        ("templates", 22, 7),
        ("virtual_calls", 22, 19),
        ("virtual_calls", 14, 7),
    ],
)
def test_program_prints_the_same(name, source, target, tmp_path):
    bitcode = compiled(name, source)
    module, _ = converted(bitcode, target)
    assert "!DILocalVariable(" in judge(module)
    expected = output_of(bitcode, source, tmp_path / "before")
    assert expected
    assert output_of(module.to_bytes(), max(int(target), 7), tmp_path / "after") == expected
