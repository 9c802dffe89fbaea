"""The keywords that qualify an instruction or constant expression, as a set of strings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.records.generated.instructions import INSTRUCTIONS

Flags = frozenset[str]
#: Keywords such as "nsw nuw", or a collection of them.
FlagWords = str | Iterable[str]

NO_FLAGS: Final[Flags] = frozenset()
VOLATILE: Final[Flags] = frozenset(["volatile"])
INBOUNDS: Final[Flags] = frozenset(["inbounds"])
CLEANUP: Final[Flags] = frozenset(["cleanup"])

#: The text spells all of these together as `fast`.
FAST_MATH: Final[Flags] = INSTRUCTIONS["fadd"].flag_names


def flags_from(words: FlagWords) -> Flags:
    return frozenset(words.split() if isinstance(words, str) else words)
