"""Four times the blocks, or the functions, take about four times the steps.

A step is a call of a function, a property or a built-in.
"""

import cProfile

import pytest

import bcio
from bcio.analysis.diff import unified_hunks
from tests.transforms.support import PERSONALITY, module_of
from tools.benchmark_passes import PASSES

pytestmark = pytest.mark.skipif(
    not hasattr(unified_hunks, "__code__"), reason="compiled code makes no calls to count"
)

SIZES = (20, 80)
_CALLEES = """
define internal i32 @small(ptr %p, i1 %c) alwaysinline {
  br i1 %c, label %a, label %b; a: call void @unknown(); ret i32 1; b: ret i32 2 }
"""
_WORK = (
    "%v{i} = load i32, ptr %a; %w{i} = add i32 %v{i}, 1; store i32 %w{i}, ptr %a; load i8, ptr %p"
)


def in_one_function(step, n, start="br label %b0", end=""):
    steps = [step.replace("WORK", _WORK).format(i=i, next=i + 1, back=n - 1 - i) for i in range(n)]
    return f"""{_CALLEES}
        define internal i32 @f(ptr %p, i1 %c, i32 %n) {PERSONALITY} {{
          entry: %a = alloca i32; {start}; {";".join(steps)}; b{n}: {end}; ret i32 0 }}
        define void @main(ptr %p) {{ call i32 @f(ptr %p, i1 true, i32 1); ret void }}"""


def diamonds(n):
    step = """b{i}: WORK; br i1 %c, label %t{i}, label %b{next}
        t{i}: %r{i} = call i32 @small(ptr %p, i1 %c); store i32 %r{i}, ptr %a; br label %b{next}"""
    return in_one_function(step, n)


def nested_loops(n):
    step = "b{i}: WORK; br label %b{next}; l{i}: br i1 %c, label %b{back}, label %l{next}"
    return in_one_function(step, n, end=f"br label %l0; l{n}:")


def one_switch(n):
    cases = " ".join(f"i32 {i}, label %b{i}" for i in range(n))
    step = f"b{{i}}: WORK; call i32 @small(ptr %p, i1 %c); br label %b{n}"
    entries = ", ".join(f"[ %w{i}, %b{i} ]" for i in range(n))
    start = f"switch i32 %n, label %b0 [ {cases} ]"
    return in_one_function(step, n, start, f"phi i32 {entries}; load i32, ptr %a")


def one_handler(n):
    step = "b{i}: WORK; invoke i32 @small(ptr %p, i1 %c) to label %b{next} unwind label %pad"
    entries = ", ".join(f"[ %w{i}, %b{i} ]" for i in range(n))
    end = f"ret i32 1; pad: phi i32 {entries}; landingpad {{ ptr, i32 }} cleanup"
    return in_one_function(step, n, end=end)


def chains_of_calls(n):
    """Two that are equal, from their ends up."""
    text = "define internal i32 @{name}{i}(ptr %p, ptr %q) {{ load i8, ptr %q; {call}; ret i32 1 }}"
    call = "call i32 @{name}{i}(ptr %p, ptr @g)"
    return ";".join(
        text.format(name=name, i=i, call=call.format(name=name, i=i + 1) * (i < n))
        for name in "ab"
        for i in range(n + 1)
    )


SHAPES = [diamonds, nested_loops, one_switch, one_handler, chains_of_calls]


def count_steps(work, thing):
    with cProfile.Profile() as profile:
        work(thing)
    return sum(each.callcount for each in profile.getstats())


def is_linear(work, small, large):
    return count_steps(work, large) <= 4.8 * count_steps(work, small)


def test_quadratic_work_would_be_noticed():
    def frontiers(function):
        bcio.DominatorTree(function).frontier(function.entry_block)

    assert not is_linear(frontiers, *[module_of(nested_loops(n)).function("f") for n in SIZES])


@pytest.mark.parametrize("shape", SHAPES)
def test_passes(shape):
    bcio.run_passes(module_of(shape(3)), list(PASSES))
    modules = [module_of(shape(n)) for n in SIZES]
    # `mem2reg` comes last, or it would leave the others no loads and stores.
    for name in reversed(PASSES):
        assert is_linear(lambda module, name=name: bcio.run_passes(module, name), *modules), name


def test_inlining_beside_a_long_phi():
    modules = [module_of(one_handler(n)) for n in (60, 240)]
    assert is_linear(lambda module: bcio.run_passes(module, "always-inline"), *modules)


@pytest.mark.parametrize("analysis", [bcio.LoopInfo, bcio.PostDominatorTree, bcio.structural_hash])
@pytest.mark.parametrize("shape", [nested_loops, one_switch])
def test_analyses(analysis, shape):
    assert is_linear(analysis, *[module_of(shape(n)).get_function("f") for n in SIZES])


def test_the_diff_of_a_function_with_few_distinct_lines():
    def versions(n):
        old = [f"line {i % 3}" for i in range(n)]
        return old, [line for i, line in enumerate(old) if i % (n // 4)]

    assert is_linear(lambda pair: unified_hunks(*pair), versions(1000), versions(4000))
