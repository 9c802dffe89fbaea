"""Numbers that one walk over a module gives to its values, types and metadata."""

# build: optimise

from __future__ import annotations

import itertools
import threading
from typing import Final

from mypy_extensions import i64

#: What `Marks.get` gives for a thing that has no number.
UNMARKED: Final[i64] = -1

_NUMBER_BITS: Final = 34
_walks: Final = itertools.count(1)
_field_owner: Final = threading.Lock()


class Markable:
    _mark: i64 = 0


class Marks:
    """A map to numbers from 0 to 2**34, which inside `with` keeps them in the things themselves.

    That spares a hash and a cache miss for each operand. Each walk counts from a higher base than
    any before it, so nothing needs clearing. One map at a time can have the field: any other, such
    as that of a message printed midway, uses a dictionary.
    """

    def __init__(self) -> None:
        self._base: i64 = 0
        self._numbers: dict[Markable, int] = {}

    def __enter__(self) -> Marks:
        if _field_owner.acquire(blocking=False):
            self._base = next(_walks) << _NUMBER_BITS
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._numbers = {}
        if self._base:
            self._base = 0
            _field_owner.release()

    def get(self, thing: Markable) -> i64:
        if self._base:
            number = thing._mark - self._base
            return max(number, UNMARKED)
        return self._numbers.get(thing, UNMARKED)

    def set(self, thing: Markable, number: i64) -> None:
        if self._base:
            thing._mark = self._base + number
        else:
            self._numbers[thing] = number

    def add(self, thing: Markable) -> bool:
        """Give it the number 0 if it has none, and say whether it had none."""
        if self.get(thing) != UNMARKED:
            return False
        self.set(thing, 0)
        return True
