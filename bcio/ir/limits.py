"""Bounds on what a module may hold, far above what compilers produce.

They keep a small hostile file from costing much time or memory, or from overflowing the stack.
"""

from typing import Final

#: How deep types may nest within types, and constants within constants.
MAX_NESTING: Final = 250
#: How many parts a type or a constant may have when it is written out in full.
MAX_EXPANDED_PARTS: Final = 1 << 26
#: LLVM's own limits.
MAX_INTEGER_WIDTH: Final = (1 << 24) - 1
MAX_PARAMETER_INDEX: Final = 1 << 20
