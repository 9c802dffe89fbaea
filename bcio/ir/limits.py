"""Bounds on what a module may hold, far above what compilers produce.

They keep a small hostile file from costing much time or memory, or from overflowing the stack.
"""

import sys
from typing import Final

from bcio.errors import IRError

#: How deep types may nest within types, and constants within constants.
MAX_NESTING: Final = 250
#: Up to this depth, walks fit in Python's usual stack.
SHALLOW_NESTING: Final = 50
#: How many parts a type or a constant may have when it is written out in full.
MAX_EXPANDED_PARTS: Final = 1 << 26
#: LLVM's own limits.
MAX_INTEGER_WIDTH: Final = (1 << 24) - 1
MAX_PARAMETER_INDEX: Final = 1 << 20

# Enough for the walk with the most frames for each level, and Python's usual 1,000 for the caller.
_MAX_FRAMES: Final = 1000 + 12 * MAX_NESTING


def allow_deep_nesting() -> None:
    """Raise Python's recursion limit, which uncompiled code would meet before `MAX_NESTING`."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _MAX_FRAMES))


def check_depth(depth: int, what: str) -> None:
    """For a type or constant that nests deeper than `SHALLOW_NESTING`."""
    if depth > MAX_NESTING:
        raise IRError(f"{what} is nested more than {MAX_NESTING} deep")
    allow_deep_nesting()
