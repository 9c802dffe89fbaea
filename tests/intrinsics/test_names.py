import pytest

from bcio import Release
from bcio.intrinsics.table import find_intrinsic, is_known_intrinsic, is_machine_specific


@pytest.mark.parametrize(
    ("name", "last_without", "first_with"),
    [("llvm.smax.i32", 11, 12), ("llvm.scmp.i8.i32", 18, 19), ("llvm.bitreverse.i8", 3.7, 3.8)],
)
def test_an_intrinsic_is_known_from_the_release_that_brought_it(name, last_without, first_with):
    assert not is_known_intrinsic(name, Release.get(last_without))
    assert is_known_intrinsic(name, Release.get(first_with))


def test_the_longest_name_wins():
    assert find_intrinsic("llvm.memcpy.inline.p0.p0.i64").name == "llvm.memcpy.inline"
    assert find_intrinsic("llvm.memcpy.p0.p0.i64").name == "llvm.memcpy"


def test_only_an_overloaded_name_takes_a_suffix():
    assert find_intrinsic("llvm.trap") is not None
    assert find_intrinsic("llvm.trap.i32") is None


def test_an_overloaded_name_needs_its_suffix_before_7():
    assert not is_known_intrinsic("llvm.ctpop", Release.get(6))
    assert is_known_intrinsic("llvm.ctpop", Release.get(7))


def test_lifetime_markers_have_no_suffix_before_5():
    assert is_known_intrinsic("llvm.lifetime.start", Release.get(4))
    assert not is_known_intrinsic("llvm.lifetime.start.p0i8", Release.get(4))
    assert is_known_intrinsic("llvm.lifetime.start.p0i8", Release.get(5))


def test_a_removed_intrinsic_has_an_end():
    assert find_intrinsic("llvm.dbg.addr").until == Release.get(16).version


def test_machines_are_told_from_the_rest():
    assert is_machine_specific("llvm.nvvm.barrier0")
    assert not is_machine_specific("llvm.vector.reduce.add")
