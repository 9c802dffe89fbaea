"""Bitstreams that follow one another, as a linker leaves the sections that it joins and pads."""

from __future__ import annotations

import re
import struct

from bcio.bitstream.abbreviations import ENTER_BLOCK_ID
from bcio.containers import wrapper
from bcio.containers.members import Member

MAGIC = b"BC\xc0\xde"
SIGNATURES = (MAGIC, wrapper.MAGIC)

_SIGNATURE = re.compile(b"|".join(map(re.escape, SIGNATURES)))
# Linkers pad with zeros, and Apple's `ar` with line feeds.
_PADDING = b"\0\n"
# A top-level block begins with a word that holds its id, and then its length in words.
_BLOCK_HEADER = struct.Struct("<II")


def split(data: bytes) -> dict[int, Member]:
    """Each bitstream, by the offset at which it begins."""
    members: dict[int, Member] = {}
    found = _SIGNATURE.search(data)
    # What comes before the first is counted against it.
    stray = _stray_bytes(data[: found.start()]) if found else 0
    while found is not None:
        start = found.start()
        if found[0] == MAGIC:
            end = _end_of_blocks(data, start + len(MAGIC))
            member = Member(data[start:end])
        else:
            member, end = wrapper.unwrap(data, start)
        found = _SIGNATURE.search(data, end)
        member.stray_bytes = stray + _stray_bytes(data[end : found.start() if found else None])
        members[start] = member
        stray = 0
    return members


def _stray_bytes(gap: bytes) -> int:
    return len(gap.strip(_PADDING))


def _end_of_blocks(data: bytes, at: int) -> int:
    """A block that is cut short takes the rest, so that the reader can say where it fails."""
    while at + _BLOCK_HEADER.size <= len(data):
        head, words = _BLOCK_HEADER.unpack_from(data, at)
        if head & 3 != ENTER_BLOCK_ID:
            break
        at += _BLOCK_HEADER.size + 4 * words
    return min(at, len(data))
