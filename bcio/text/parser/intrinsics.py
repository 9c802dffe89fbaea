"""Intrinsics: those that are called with no declaration, and what others tell of the release."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.intrinsics.table import Intrinsic, find_intrinsic
from bcio.ir.functions import Function
from bcio.ir.types import FunctionType
from bcio.releases import FOREVER, OLDEST_VERSION, RELEASES, Release, Span
from bcio.text.parser import literals
from bcio.text.parser.debug_records import note_debug_intrinsic
from bcio.text.parser.state import Parser

_WITH_OPAQUE_POINTERS: Final = [each for each in RELEASES if each.defaults_to_opaque_pointers]


def note_declaration(p: Parser, function: Function, at: int) -> None:
    if not function.is_intrinsic:
        return
    note_debug_intrinsic(p, function, at)
    intrinsic = find_intrinsic(function._name) if p.prefers_old_spellings else None
    if intrinsic is not None and not _is_current(intrinsic, function, p.release):
        fitting = [r for r in _WITH_OPAQUE_POINTERS if _is_current(intrinsic, function, r)]
        older = [each.version for each in fitting if each.version < p.release.version]
        what = f"`{function._name}` in this form"
        if older:
            p.is_outdated(Span(OLDEST_VERSION, older[-1]), what, at)
        elif fitting and p.module.has_opaque_pointers:
            # Like an old spelling, this gives way if no one release has all that the text needs.
            p.met_old_spelling = True
            p.require(Span(fitting[0].version, FOREVER), what, at)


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
    overloads = intrinsic.signature_in(release).match(function.function_type)
    return overloads is not None and bool(overloads) == (function._name != intrinsic.name)
