"""Text finds a release by the intrinsics that it calls."""

import pytest

from tests.support import llvm, parse


@pytest.mark.parametrize(
    ("result", "name", "arguments", "release"),
    [
        ("i1", "coro.end", "ptr null, i1 false, token none", 21),
        ("void", "coro.end", "ptr null, i1 false, token none", 22),
        ("ptr", "returnaddress", "i32 0", 22),
        ("ptr", "returnaddress.p0", "i32 0", 23),
        ("i32", "pdep.i32", "i32 1, i32 2", 23),
    ],
)
def test_text_is_written_for_a_release_that_takes_the_call(result, name, arguments, release):
    types = ", ".join(each.split()[0] for each in arguments.split(", "))
    text = f"define void @f() {{\n  call {result} @llvm.{name}({arguments})\n  ret void\n}}\n"
    module = parse(f"{text}declare {result} @llvm.{name}({types})\n")
    assert module.release.major == release
    llvm("opt", release, "-disable-output", stdin=module.to_bytes())
