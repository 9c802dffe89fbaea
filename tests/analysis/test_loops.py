"""Loops, post-dominators and frontiers, against their definitions on random graphs."""

import random

import pytest

import bcio
from tests.support import parse


def random_function(seed):
    """Every block can be reached, and can reach the exit."""
    chance = random.Random(seed)
    count = chance.randint(2, 10)
    jumps = [
        f"b{n}: br i1 %c, label %b{n + 1}, label %b{chance.randint(1, count)}" for n in range(count)
    ]
    text = "\n".join(["define void @f(i1 %c) {", *jumps, f"b{count}: ret void }}"])
    return parse(text).get_function("f")


def reaching(targets, without):
    """The blocks from which a path that avoids one block leads to a target."""
    found, pending = set(), list(targets)
    while pending:
        block = pending.pop()
        if block is not without and block not in found:
            found.add(block)
            pending += block.predecessors
    return found


@pytest.mark.parametrize("seed", range(25))
def test_post_dominators_and_frontiers(seed):
    function = random_function(seed)
    blocks = function.blocks
    tree, post = bcio.DominatorTree(function), bcio.PostDominatorTree(function)
    for block in blocks:
        around = reaching(blocks[-1:], block)
        assert {each for each in blocks if not post.dominates(block, each)} == around
        for each, edges in ((tree, "predecessors"), (post, "successors")):
            assert set(each.frontier(block)) == {
                join
                for join in blocks
                if any(each.dominates(block, source) for source in getattr(join, edges))
                and (join is block or not each.dominates(block, join))
            }


@pytest.mark.parametrize("seed", range(25))
def test_loops(seed):
    function = random_function(seed)
    tree, info = bcio.DominatorTree(function), bcio.LoopInfo(function)
    expected = {}
    for header in function.blocks:
        latches = [each for each in header.predecessors if tree.dominates(header, each)]
        if latches:
            expected[header] = {header} | reaching(latches, header)
    assert {loop.header: set(loop.blocks) for loop in info.loops} == expected
    for block in function.blocks:
        loop = info.loop_of(block)
        assert (loop.depth if loop else 0) == sum(block in body for body in expected.values())


def test_preheader_exits_and_keeping_until_an_edit():
    text = "define void @f(i1 %c) { a: br label %b b: br i1 %c, label %b, label %e e: ret void }"
    function = parse(text).get_function("f")
    before, header, after = function.blocks
    info = function.get_analysis(bcio.LoopInfo)
    assert (info.loops[0].preheader, info.loops[0].exits) == (before, [after])
    assert function.get_analysis(bcio.LoopInfo) is info
    header.terminator.set_operand(1, after)
    assert function.get_analysis(bcio.LoopInfo).loops == []
