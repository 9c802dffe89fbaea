"""Unified diffs."""

import difflib
import random

import pytest

from bcio.analysis.diff import unified_hunks


@pytest.mark.parametrize("seed", range(30))
def test_the_hunks_are_those_of_difflib_where_lines_are_distinct(seed):
    chance = random.Random(seed)
    lines = [str(number) for number in range(seed * 2)]
    old, new = ([each for each in lines if chance.random() < 0.9] for _ in range(2))
    assert unified_hunks(old, new) == list(difflib.unified_diff(old, new, lineterm=""))[2:]
