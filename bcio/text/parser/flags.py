"""The keywords that follow an opcode: `nsw`, `inbounds`, `fast` and so on."""

from __future__ import annotations

from typing import Final

from bcio.ir.flags import FAST_MATH, NO_FLAGS, Flags
from bcio.records.generated.keywords import FLAGS
from bcio.text.parser.state import Parser

_ANY_FLAG: Final = frozenset(["fast", *[name for each in FLAGS.values() for name in each.by_name]])
# Instructions with the same flags share one set.
_shared: Final[dict[Flags, Flags]] = {}


def parse_flags(p: Parser, opcode: str) -> Flags:
    if p.tokens[p.at] not in _ANY_FLAG:
        return NO_FLAGS
    table = FLAGS.get(opcode)
    names: set[str] = set()
    while p.peek() in _ANY_FLAG:
        token = p.peek()
        word = None if table is None else table.by_name.get("nnan" if token == "fast" else token)
        if word is None:
            raise p.error(f"`{opcode}` cannot have the flag `{token}`")
        if not word.has(p.release):
            p.require(word, f"`{token}` on `{opcode}`", p.at)
        if token == "fast":
            names.update(FAST_MATH)
        else:
            names.add(token)
        p.at += 1
    if "inbounds" in names:
        names.discard("nusw")
    flags = frozenset(names)
    return _shared.setdefault(flags, flags)
