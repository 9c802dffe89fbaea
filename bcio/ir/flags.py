"""The keywords that qualify an instruction or constant expression, as a set of strings."""

from __future__ import annotations

from typing import Final

Flags = frozenset[str]

NO_FLAGS: Final[Flags] = frozenset()
VOLATILE: Final[Flags] = frozenset(["volatile"])
INBOUNDS: Final[Flags] = frozenset(["inbounds"])
CLEANUP: Final[Flags] = frozenset(["cleanup"])

#: In the order of the text, where all seven together are spelled `fast`.
FAST_MATH_ORDER: Final = ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn")
FAST_MATH: Final[Flags] = frozenset(FAST_MATH_ORDER)
