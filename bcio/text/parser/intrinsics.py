"""Intrinsics: those that are called with no declaration, and what others tell of the release."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.ir.functions import Function
from bcio.ir.types import FunctionType
from bcio.records.intrinsic_names import Intrinsic, find_intrinsic
from bcio.releases import OLDEST_VERSION, RELEASES, Release, Span
from bcio.text.parser import literals
from bcio.text.parser.debug_records import note_debug_intrinsic
from bcio.text.parser.state import Parser

#: Those that lost a parameter and kept their name: how many they had, and the last release then.
_SHORTENED: Final = {
    **dict.fromkeys(["llvm.lifetime.start", "llvm.lifetime.end"], (2, 2100)),
    **dict.fromkeys(["llvm.masked.load", "llvm.masked.store"], (4, 2100)),
    **dict.fromkeys(["llvm.masked.gather", "llvm.masked.scatter"], (4, 2100)),
}
_WITH_OPAQUE_POINTERS: Final = [each for each in RELEASES if each.defaults_to_opaque_pointers]


def note_declaration(p: Parser, function: Function, at: int) -> None:
    if not function.is_intrinsic:
        return
    note_debug_intrinsic(p, function, at)
    intrinsic = find_intrinsic(function._name) if p.prefers_old_spellings else None
    if intrinsic is not None and not _is_current(intrinsic, function, p.release):
        fitting = [r for r in _WITH_OPAQUE_POINTERS if _is_current(intrinsic, function, r)]
        if fitting:
            span = Span(OLDEST_VERSION, fitting[-1].version)
            p.is_outdated(span, f"`{function._name}` in this form", at)


def declare_intrinsic(p: Parser, key: str, type: FunctionType) -> Function | None:
    """The declaration for a call to a name that the text lacks, if the name is an intrinsic's."""
    function = p.implied_functions.get((key, type))
    if function is None:
        name = literals.name_in(key)
        if find_intrinsic(name) is None:
            return None
        function = p.implied_functions[key, type] = p.module.add_function(name, type)
        note_declaration(p, function, p.at)
    return function


def sort_implied_functions(p: Parser) -> None:
    """LLVM declares them last, in the order of their names."""
    functions = p.module._functions
    for function in sorted(p.implied_functions.values(), key=_name_of):
        functions[function] = functions.pop(function)


def _name_of(function: Function) -> str:
    return function._name


def _is_current(intrinsic: Intrinsic, function: Function, release: Release) -> bool:
    if not intrinsic.has(release):
        return False
    count, last = _SHORTENED.get(intrinsic.name, (-1, 0))
    if len(function.function_type.parameters) == count and release.version > last:
        return False
    return intrinsic.is_overloaded_in(release) == (function._name != intrinsic.name)
