"""What the generated codecs call."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.errors import FormatError, TargetError
from bcio.support import strings

MASK64: Final = 0xFFFFFFFFFFFFFFFF


class Numbering:
    """Where a function's records stand among the value ids."""

    def __init__(self, next_id: int, is_relative: bool = True) -> None:
        self.next_id = next_id
        #: Module version 0 has absolute ids.
        self.is_relative = is_relative

    def absolute(self, operand: int) -> int:
        if not self.is_relative:
            return operand
        distance = self.next_id - operand
        return distance if distance >= 0 else distance & 0xFFFFFFFF

    def relative(self, value_id: int) -> int:
        distance = self.next_id - value_id
        return distance if distance >= 0 else distance + 0x100000000


def too_short(operands: list[int], field: str) -> FormatError:
    return FormatError(f"the record ends after {len(operands)} operands, before `{field}`")


def too_new(field: str) -> TargetError:
    return TargetError(f"this release has no `{field}`")


def to_bytes(operands: list[int]) -> bytes:
    try:
        return bytes(operands)
    except ValueError:
        raise FormatError("a character is above 255") from None


def to_text(operands: list[int]) -> str:
    return strings.decode(to_bytes(operands))


def from_text(text: str) -> list[int]:
    return list(strings.encode(text))


def to_signed(operand: int) -> int:
    """Undo the encoding that keeps the sign in the low bit. "Minus zero" is the least i64."""
    if operand & 1 == 0:
        return operand >> 1
    return -(operand >> 1) if operand != 1 else -0x8000000000000000


def from_signed(number: int) -> int:
    if number >= 0:
        return number << 1
    return -number << 1 | 1 if number != -0x8000000000000000 else 1


def to_wide(words: list[int]) -> int:
    """The bits of an integer stored as signed 64-bit words, lowest first."""
    if len(words) == 1:
        return to_signed(words[0]) & MASK64
    parts = [(to_signed(word) & MASK64).to_bytes(8, "little") for word in words]
    return int.from_bytes(b"".join(parts), "little")


def from_wide(bits: int) -> list[int]:
    count = max(1, (bits.bit_length() + 63) // 64)
    data = bits.to_bytes(count * 8, "little")
    return [
        from_signed(int.from_bytes(data[at : at + 8], "little", signed=True))
        for at in range(0, count * 8, 8)
    ]


def to_range(operands: list[int], at: int, width: int) -> tuple[int, int, int]:
    """The bits of a range's two ends, and the index of the operand after them."""
    mask = (1 << width) - 1
    if width <= 64:
        if at + 2 > len(operands):
            raise too_short(operands, "range")
        return to_signed(operands[at]) & mask, to_signed(operands[at + 1]) & mask, at + 2
    counts = operands[at] if at < len(operands) else 0
    middle = at + 1 + (counts & 0xFFFFFFFF)
    end = middle + (counts >> 32)
    if end > len(operands):
        raise too_short(operands, "range")
    return to_wide(operands[at + 1 : middle]) & mask, to_wide(operands[middle:end]) & mask, end


def from_range(lower: int, upper: int, width: int) -> list[int]:
    mask = (1 << width) - 1
    if width <= 64:
        return [from_signed(sign_extend(end & mask, width)) for end in (lower, upper)]
    low, high = from_wide(lower & mask), from_wide(upper & mask)
    return [len(low) | len(high) << 32, *low, *high]


def sign_extend(bits: int, width: int) -> int:
    return bits - (1 << width) if width and bits >> (width - 1) else bits
