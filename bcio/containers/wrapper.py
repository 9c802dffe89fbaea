"""Apple's wrapper header, which every file for a Darwin target has."""

from __future__ import annotations

import struct
from dataclasses import dataclass

from bcio.containers.members import Member
from bcio.errors import FormatError

MAGIC = b"\xde\xc0\x17\x0b"
# The magic, a version, the bitcode's offset and size, and a Mach-O CPU type.
_HEADER = struct.Struct("<4sIIII")
_ALIGNMENT = 16


@dataclass(frozen=True)
class Wrapper:
    version: int
    cpu_type: int

    def wrap(self, bitcode: bytes) -> bytes:
        data = (
            _HEADER.pack(MAGIC, self.version, _HEADER.size, len(bitcode), self.cpu_type) + bitcode
        )
        return data + bytes(-len(data) % _ALIGNMENT)


def unwrap(data: bytes, start: int) -> tuple[Member, int]:
    """The bitstream whose wrapper begins at `start`, and the offset at which it ends."""
    if start + _HEADER.size > len(data):
        raise FormatError("the file ends in the middle of its wrapper header")
    _, version, offset, size, cpu_type = _HEADER.unpack_from(data, start)
    if offset < _HEADER.size:
        raise FormatError(f"the wrapper puts its bitcode at {offset}, inside its own header")
    end = start + offset + size
    if end > len(data):
        raise FormatError(
            f"the wrapper declares {size} bytes at {offset}, past the end of the file"
        )
    envelope = Wrapper(version, cpu_type)
    return Member(data[start + offset : end], envelope=envelope, containers=("wrapper",)), end
