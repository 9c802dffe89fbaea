"""The keywords that follow an opcode: `nsw`, `inbounds`, `volatile`, `fast` and so on."""

from __future__ import annotations

from typing import Final, cast

from bcio.ir.flags import FAST_MATH, NO_FLAGS, Flags
from bcio.records.kinds import InstructionKind
from bcio.text.parser.state import Parser

# Instructions with the same flags share one set.
_shared: Final[dict[Flags, Flags]] = {}


def parse_flags(p: Parser, kind: InstructionKind) -> Flags:
    start = p.at
    if not p.tokens[start].is_flag:
        return NO_FLAGS
    known = p.phrases.kind(kind)
    phrase = p.phrases.longest(known, start)
    if not p.tokens[start + phrase.length].is_flag:
        p.at = start + phrase.length
        return cast(Flags, phrase.meaning)
    flags = _read(p, kind)
    p.phrases.learn(known, start, p.at, flags)
    return flags


def _read(p: Parser, kind: InstructionKind) -> Flags:
    table = kind.flags
    names: set[str] = set()
    while p.tokens[p.at].is_flag:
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
