"""Objective-C programs: the passes do what LLVM's do, and what they leave runs soundly."""

import sys

import pytest

import bcio
from bcio.transforms.manager import run_passes
from tests.support import FIXTURES, llvm, llvm_tool
from tests.transforms.arc.support import bodies
from tools.arc.execute import PASSES, PREPARATIONS, Machine, optimize
from tools.arc.random_program import Shape, generate, write_program

OBJC = FIXTURES / "objc"
SOURCES = sorted(path.name for path in OBJC.glob("*.m*"))


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the counting runtime is built for Linux")
    return Machine(tmp_path_factory.mktemp("programs"), 22, llvm_tool)


def compare_with_llvm(source, release):
    flags = ["-target", "arm64-apple-macos13", "-fobjc-arc", "-fblocks", "-O2", "-w"]
    unoptimized = ["-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
    bitcode = llvm("clang", release, *flags, *unoptimized, source, "-o", "-")
    bitcode = llvm("opt", release, f"-passes={PREPARATIONS['inlined']}", "-o", "-", stdin=bitcode)
    for passes in (PASSES, "objc-arc-contract,objc-arc-expand"):
        expected = llvm("opt", release, f"-passes={passes}", "-o", "-", stdin=bitcode)
        module = bcio.load(bitcode)
        run_passes(module, passes)
        assert bodies(module) == bodies(bcio.load(expected))


@pytest.mark.parametrize("name", [name for name in SOURCES if name != "borrowed_references.m"])
def test_fixture_is_optimized_as_by_llvm(name):
    compare_with_llvm(OBJC / name, 22)


def test_typed_pointers_are_optimized_as_by_llvm():
    compare_with_llvm(OBJC / "classes.m", 14)


@pytest.mark.parametrize("seed", [1, 3])
def test_random_program_is_optimized_as_by_llvm(seed, tmp_path):
    compare_with_llvm(write_program(tmp_path, seed, Shape()), 22)


@pytest.mark.parametrize("name", [name for name in SOURCES if name != "classes.m"])
def test_fixture_runs_soundly(machine, name):
    bitcode = machine.compile(OBJC / name)
    before, after = machine.run(bitcode), machine.run(optimize(bitcode))
    assert (before.fault, after.fault) == ("", "")
    assert after.calls <= before.calls


@pytest.mark.parametrize(
    ("seed", "preparation"), [(1, "inlined"), (3, "inlined"), (6, "optimized")]
)
def test_random_program_runs_soundly(machine, seed, preparation, tmp_path):
    source = write_program(tmp_path, seed, Shape(groups=3, statements=4, borrows=True))
    bitcode = machine.compile(source, preparation)
    before, after = machine.run(bitcode), machine.run(optimize(bitcode))
    assert (before.fault, after.fault) == ("", "")
    assert after.calls < before.calls


def test_a_seed_always_gives_one_program():
    assert generate(5, Shape()) == generate(5, Shape()) != generate(7, Shape())


# The runtime must notice each fault that the fixtures are there to rule out.


def calls_to(module, function, name):
    instructions = module.get_function(function).instructions
    return [each for each in instructions if each.opcode == "call" and each.callee.name == name]


def test_runtime_notices_what_llvm_does_to_a_borrowed_reference(machine):
    bitcode = machine.optimize(machine.compile(OBJC / "borrowed_references.m"), PASSES)
    assert "after its last release" in machine.run(bitcode).fault


def test_runtime_notices_a_retain_moved_into_a_loop(machine):
    module = bcio.load(machine.compile(OBJC / "retain_before_loop.m"))
    [churn] = calls_to(module, "run", "churn")[:1]
    calls_to(module, "run", "llvm.objc.retain")[0].insert_before(churn)
    assert machine.run(module.to_bytes()).fault.startswith("leaked")


def test_runtime_notices_a_precise_release_moved_up(machine):
    module = bcio.load(machine.compile(OBJC / "precise_conditional.m"))
    [churn] = calls_to(module, "run", "churn")
    calls_to(module, "run", "llvm.objc.release")[-1].insert_before(churn)
    assert "precise lifetime" in machine.run(module.to_bytes()).fault


def test_runtime_notices_a_relay_removed_from_a_call_that_is_no_tail_call(machine):
    bitcode = machine.compile(OBJC / "returned_call.m")
    module = bcio.load(bitcode)
    [call] = calls_to(module, "relay", "make_autoreleased")
    call.tail = "tail"
    run_passes(module, "objc-arc")
    calls_to(module, "relay", "make_autoreleased")[0].tail = "notail"
    assert machine.run(optimize(bitcode)).pooled == 0 < machine.run(module.to_bytes()).pooled
