import random

import pytest

import bcio
from bcio.analysis.control_flow import postorder
from bcio.analysis.profile import block_counts
from tests.support import parse


def random_function(chance):
    count = chance.randint(2, 12)
    text = "define void @f(i1 %c) {\n"
    for block in range(count):
        yes, no = (chance.randrange(1, count) for _ in range(2))
        text += f"b{block}: br i1 %c, label %b{yes}, label %b{no}\n"
    return parse(text + "}").get_function("f")


def reachable_without(function, removed):
    seen = []
    pending = [function.entry_block]
    while pending:
        block = pending.pop()
        if block is not removed and block not in seen:
            seen.append(block)
            pending += block.successors
    return seen


@pytest.mark.parametrize("seed", range(40))
def test_a_block_dominates_what_cannot_be_reached_without_it(seed):
    function = random_function(random.Random(seed))
    tree = bcio.DominatorTree(function)
    assert set(postorder(function)) == set(filter(tree.is_reachable, function.blocks))
    for upper in function.blocks:
        others = reachable_without(function, upper)
        assert [tree.dominates(upper, each) for each in function.blocks] == [
            each not in others for each in function.blocks
        ]
        assert all(tree.immediate_dominator(child) is upper for child in tree.children(upper))


def test_an_instruction_dominates_only_what_follows_it():
    function = parse("define i8 @f() { %a = add i8 1, 2 ret i8 %a }").get_function("f")
    tree, (first, second) = bcio.DominatorTree(function), function.instructions
    assert [
        tree.dominates(*pair) for pair in [(first, second), (second, first), (first, first)]
    ] == [
        True,
        False,
        False,
    ]


def test_counts_follow_the_weights_through_nested_loops():
    text = """
        define void @f(i1 %c) !prof !{!"function_entry_count", i64 10} {
        entry: br i1 %c, label %outer, label %exit, !prof !{!"branch_weights", i32 1, i32 1}
        outer: br label %inner
        inner: br i1 %c, label %inner, label %latch, !prof !{!"branch_weights", i32 9, i32 1}
        latch: br i1 %c, label %outer, label %exit, !prof !{!"branch_weights", i32 3, i32 1}
        exit: ret void
        }"""
    counts = {block.name: n for block, n in block_counts(parse(text).get_function("f")).items()}
    assert counts == {"entry": 10, "outer": 20, "inner": 200, "latch": 20, "exit": 10}
