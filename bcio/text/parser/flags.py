"""The keywords that follow an opcode: `nsw`, `inbounds`, `volatile`, `fast` and so on."""

from __future__ import annotations

from typing import Final

from bcio.ir.flags import FAST_MATH, NO_FLAGS, Flags
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.kinds import InstructionKind
from bcio.text.parser.state import Parser

_ANY_FLAG: Final = frozenset(
    ["fast", *[name for kind in INSTRUCTIONS.values() for name in kind.flag_names]]
)
# Instructions with the same flags share one set.
_shared: Final[dict[Flags, Flags]] = {}


def parse_flags(p: Parser, kind: InstructionKind) -> Flags:
    if p.tokens[p.at] not in _ANY_FLAG:
        return NO_FLAGS
    if p.tokens[p.at + 1] in _ANY_FLAG:
        return _read(p, kind)
    key = kind.name + p.tokens[p.at]
    flags = p.lone_flags.get(key)
    if flags is None:
        flags = p.lone_flags[key] = _read(p, kind)
    else:
        p.at += 1
    return flags


def _read(p: Parser, kind: InstructionKind) -> Flags:
    table = kind.flags
    names: set[str] = set()
    while p.peek() in _ANY_FLAG:
        token = p.peek()
        word = table.by_name.get("nnan" if token == "fast" else token)
        if word is None:
            raise p.error(f"`{kind.name}` cannot have the flag `{token}`")
        if not word.has(p.release):
            p.require(word, f"`{token}` on `{kind.name}`", p.at)
        # LLVM takes the flags that have no bit only once, and in the order of the table.
        if names and word.code < 0:
            for later in table.words[table.words.index(word) :]:
                if later.name in names:
                    raise p.error(f"`{token}` cannot follow `{later.name}`")
        if token == "fast":
            names.update(FAST_MATH)
        else:
            names.add(token)
        p.at += 1
    if "inbounds" in names:
        names.discard("nusw")
    flags = frozenset(names)
    return _shared.setdefault(flags, flags)
