"""Whole programs: they run as before, and read like the work of a typed-pointer compiler."""

import re
import subprocess
from functools import cache

import pytest

import bcio
from tests.support import FIXTURES, llvm
from tests.targets.pointers.helpers import casts_in

pytestmark = pytest.mark.filterwarnings("ignore:.*lost in the conversion")


@cache
def compiled(name, release, level):
    source = FIXTURES / "pointers" / name
    standard = "-std=c++17" if source.suffix == ".cpp" else "-std=c11"
    return llvm("clang", release, standard, level, "-c", "-emit-llvm", source, "-o", "-")


@cache
def converted(name, release, level, target):
    return bcio.load(compiled(name, release, level)).to_bytes(target=f"llvm-{target}")


def output_of(bitcode, release, folder):
    native = ["-relocation-model=pic", "-filetype=obj", "-o", "program.o"]
    llvm("llc", release, *native, stdin=bitcode, cwd=folder)
    subprocess.run(["g++", "program.o", "-o", "program"], cwd=folder, check=True)
    return subprocess.run([folder / "program"], capture_output=True, check=True).stdout


@pytest.mark.parametrize("name", ["structures.c", "classes.cpp"])
@pytest.mark.parametrize(
    ("release", "level", "target"), [(22, "-O0", 14), (22, "-O2", 14), (14, "-O2", 19)]
)
def test_a_program_prints_the_same(name, release, level, target, tmp_path):
    expected = output_of(compiled(name, release, level), release, tmp_path)
    assert len(expected.splitlines()) > 4
    # An optimiser is the first to punish a wrong type or flag.
    optimised = llvm("opt", target, "-O2", stdin=converted(name, release, level, target))
    assert output_of(optimised, target, tmp_path) == expected


def types_of(bitcode, pattern):
    module = bcio.load(bitcode)
    functions = {f.name: str(f.function_type) for f in module.functions}
    return {name: type for name, type in functions.items() if re.fullmatch(pattern, name)}


@pytest.mark.parametrize(
    ("level", "names"),
    [
        ("-O0", "push|total|reverse|insert|show|width|shift|scale|energy|grow|peek|main|malloc"),
        ("-O2", "push|total|reverse|insert|show|shift|scale|grow|main|malloc|free|printf"),
    ],
)
def test_signatures_are_those_that_clang_14_gives(level, names):
    ours = types_of(converted("structures.c", 22, level, 14), names)
    assert ours == types_of(compiled("structures.c", 14, level), names)
    assert len(ours) == names.count("|") + 1


@pytest.mark.parametrize("name", ["structures.c", "classes.cpp"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_there_are_no_more_casts_than_clang_14_makes(name, level):
    ours, theirs = converted(name, 22, level, 14), compiled(name, 14, level)
    assert casts_in(str(bcio.load(ours))) <= casts_in(str(bcio.load(theirs)))
