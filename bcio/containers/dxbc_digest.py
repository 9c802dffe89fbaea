"""The digest that signs a DXBC container: MD5's block function, with an ending of its own.

The ending is why `hashlib` cannot compute it. No key is involved.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from typing import Final

#: The digest covers the container from here on: all that follows the magic and the digest.
_START: Final = 20
_BLOCK: Final = 64
_MASK: Final = 0xFFFFFFFF
_INITIAL_STATE: Final = (0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476)


def _round(number: int, first: int, stride: int, shifts: tuple[int, ...]) -> list[tuple[int, ...]]:
    """For each step of a round of MD5: the word that it takes, its constant and its rotation."""
    sines = [int(abs(math.sin(16 * number + step + 1)) * 2**32) for step in range(16)]
    return [((first + stride * at) % 16, sine, shifts[at % 4]) for at, sine in enumerate(sines)]


_Mix = Callable[[int, int, int], int]
_ROUNDS: Final[tuple[tuple[_Mix, list[tuple[int, ...]]], ...]] = (
    (lambda b, c, d: d ^ (b & (c ^ d)), _round(0, 0, 1, (7, 12, 17, 22))),
    (lambda b, c, d: c ^ (d & (b ^ c)), _round(1, 1, 5, (5, 9, 14, 20))),
    (lambda b, c, d: b ^ c ^ d, _round(2, 5, 3, (4, 11, 16, 23))),
    (lambda b, c, d: c ^ (b | (d ^ _MASK)), _round(3, 0, 7, (6, 10, 15, 21))),
)


def digest(container: bytes) -> bytes:
    """The 16 bytes that belong at offset 4 of `container`, whatever stands there now."""
    state: tuple[int, ...] = _INITIAL_STATE
    for words in struct.iter_unpack("<16I", _padded(container[_START:])):
        a, b, c, d = state
        for mix, steps in _ROUNDS:
            for word, sine, shift in steps:
                total = (a + mix(b, c, d) + words[word] + sine) & _MASK
                a, b, c, d = d, (b + (total << shift | total >> (32 - shift))) & _MASK, b, c
        state = tuple((old + new) & _MASK for old, new in zip(state, (a, b, c, d), strict=True))
    return struct.pack("<4I", *state)


def _padded(data: bytes) -> bytes:
    """The last block starts with the length in bits, and ends with twice the length plus one."""
    whole = len(data) - len(data) % _BLOCK
    blocks, tail = data[:whole], data[whole:] + b"\x80"
    if len(tail) > _BLOCK - 8:
        blocks, tail = blocks + tail.ljust(_BLOCK, b"\0"), b""
    return blocks + struct.pack("<I56sI", len(data) * 8 & _MASK, tail, (len(data) * 2 + 1) & _MASK)
