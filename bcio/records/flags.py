"""Between the flag bits of a record and the keywords that they stand for."""

from __future__ import annotations

from typing import Final

from bcio.errors import TargetError
from bcio.records.generated.keywords import FLAGS
from bcio.releases import Release

_FLAGS: Final = FLAGS
_EVERYTHING: Final = frozenset(FLAGS["fadd"].by_name)
_decoded: Final[dict[object, frozenset[str]]] = {}


def decode_flags(opcode: str, bits: int) -> frozenset[str]:
    """Bits that the opcode does not define are ignored, as in LLVM: a flag only ever promises."""
    key: object = (opcode, bits & 0xFFFF)
    found = _decoded.get(key)
    if found is None:
        table = _FLAGS.get(opcode)
        words = [] if table is None else table.words
        found = frozenset([word.name for word in words if bits >> word.code & 1])
        first = None if table is None else table.by_name.get("nnan")
        # The bit below the other fast-math flags is `fast` as it was at first.
        if first is not None and bits >> (first.code - 1) & 1:
            found |= _EVERYTHING
        elif "inbounds" in found:
            found -= {"nusw"}
        _decoded[key] = found
    return found


def encode_flags(opcode: str, flags: frozenset[str], release: Release) -> int:
    if not flags:
        return 0
    table = _FLAGS.get(opcode)
    bits = 0
    if table is not None and flags == _EVERYTHING and not release.has_separate_fast_math_flags:
        bits = 1
        flags = frozenset(["nnan", *[word.name for word in table.words if word.has(release)]])
    for name in flags:
        word = None if table is None else table.by_name.get(name)
        if word is None:
            raise TargetError(f"`{opcode}` cannot have the flag `{name}`")
        if not word.has(release):
            word.require(release, f"`{name}` on `{opcode}`")
        bits |= 1 << word.code
    # From LLVM 19, `inbounds` is written with the `nusw` that it implies.
    return bits | 2 if "inbounds" in flags and release.has_gep_wrap_flags else bits
