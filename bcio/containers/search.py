"""Finding the bitcode in a file."""

from __future__ import annotations

from bcio.containers import wrapper
from bcio.containers.members import Member


def find_bitcode(data: bytes) -> list[Member]:
    """Every bitstream in `data`. If there is none, the error says what `data` is instead."""
    return [wrapper.unwrap(data) if data.startswith(wrapper.MAGIC) else Member(data)]
