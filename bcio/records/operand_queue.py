"""Going through a record whose layout depends on counts within it."""

# build: interpret

from __future__ import annotations

from bcio.errors import FormatError


class OperandQueue:
    def __init__(self, operands: list[int], at: int = 0) -> None:
        self.operands = operands
        self.at = at

    def __bool__(self) -> bool:
        return self.at < len(self.operands)

    def take(self) -> int:
        return self.take_many(1)[0]

    def take_many(self, count: int) -> list[int]:
        if count > len(self.operands) - self.at:
            raise FormatError(f"a record ends too early, after {len(self.operands)} operands")
        self.at += count
        return self.operands[self.at - count : self.at]

    def take_counted(self) -> list[int]:
        return self.take_many(self.take())

    def take_rest(self) -> list[int]:
        return self.take_many(max(len(self.operands) - self.at, 0))
