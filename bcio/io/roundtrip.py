"""Checking that modules come back the same from being written and read again."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from bcio.containers.search import find_bitcode
from bcio.errors import BcioError
from bcio.io.loading import Entry
from bcio.io.saving import encode_file
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.reader.file import find_modules
from bcio.reader.module import read_module

_SHOWN_LENGTH = 200


@dataclass(frozen=True)
class Outcome:
    """What became of a module that could be read."""

    verdict: Literal["same", "different", "failed"]
    message: str
    #: The `version` of its release.
    version: int


def check_module(entry: Entry, context: Context) -> Outcome:
    module = entry.read(context)
    version = module.release.version
    try:
        difference = _first_difference(str(module), str(_written_and_reread(module, entry)))
    except BcioError as error:
        return Outcome("failed", str(error), version)
    if difference:
        return Outcome("different", f"{entry.place}: {difference}", version)
    return Outcome("same", "", version)


def _written_and_reread(module: Module, entry: Entry) -> Module:
    place = f"{entry.place}, as rewritten"
    members = find_bitcode(encode_file([module]), place)
    # A shader comes back with all the parts of its container.
    part = () if entry.member is None else entry.member.path[-1:]
    member = next((each for each in members if each.path == part), members[0])
    quiet = Context(diagnostic_handler=lambda diagnostic: None)
    # Text has no release of its own to be found again from the bitcode.
    release = module.release if entry.member is None else None
    twin = read_module(find_modules(member.bitcode)[0], quiet, module.name, place, release)
    # A hash is of the module's bits, so it is meant to change.
    if twin._origin.hash:
        twin._origin.hash = module._origin.hash
    return twin


def _first_difference(before: str, after: str) -> str:
    if before == after:
        return ""
    pairs = enumerate(zip_longest(before.split("\n"), after.split("\n"), fillvalue="(the end)"), 1)
    number, (old, new) = next(each for each in pairs if each[1][0] != each[1][1])
    column = next(at for at, (one, other) in enumerate(zip_longest(old, new)) if one != other)
    start = max(0, column - _SHOWN_LENGTH // 2)
    old, new = (line[start : start + _SHOWN_LENGTH] for line in (old, new))
    return f"line {number} of the text has changed\n  - {old}\n  + {new}"
