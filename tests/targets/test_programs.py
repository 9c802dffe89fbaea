"""Whole C++ programs print the same when another release compiles them."""

from functools import cache

import pytest

from tests.support import FIXTURES, llvm, llvm_as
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


def test_the_text_of_a_string_literal_s_debug_info_suits_the_old_assembler():
    source = b'const char *greeting(void) { return "hello"; }'
    bitcode = llvm("clang", 22, *"-x c -g -c -emit-llvm -o - -".split(), stdin=source)
    assert llvm_as(str(converted(bitcode, 14)[0]), 14)
