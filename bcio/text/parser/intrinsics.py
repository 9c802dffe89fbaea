"""Intrinsics: those that are called with no declaration, and those that records replaced."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.debug_info import DebugRecord
from bcio.ir.functions import Function
from bcio.ir.metadata import MetadataAsValue
from bcio.ir.types import FunctionType
from bcio.records.intrinsic_names import find_intrinsic
from bcio.text.parser import literals
from bcio.text.parser.features import DEBUG_CALLS
from bcio.text.parser.state import Parser

#: The kinds of debug record, and how many operands each has before its location.
RECORD_SIZES: Final = {"value": 3, "declare": 3, "declare_value": 3, "assign": 6, "label": 1}
DEBUG_PREFIX: Final = "llvm.dbg."


def declare_intrinsic(p: Parser, key: str, type: FunctionType) -> Function | None:
    """The declaration for a call to a name that the text lacks, if the name is an intrinsic's."""
    name = literals.name_in(key)
    if find_intrinsic(name, p.release) is None:
        return None
    function = p.globals[key] = p.module.add_function(name, type)
    return function


def is_debug_intrinsic(name: str) -> bool:
    return name.startswith(DEBUG_PREFIX) and name[len(DEBUG_PREFIX) :] in RECORD_SIZES


def as_debug_record(call: Call) -> DebugRecord | None:
    """The record for a call to `llvm.dbg.*`. A call that is not well formed stays a call."""
    kind = call.callee._name[len(DEBUG_PREFIX) :]
    operands = [each.metadata for each in call.arguments if isinstance(each, MetadataAsValue)]
    if call.location is None or not RECORD_SIZES[kind] == len(operands) == call._argument_count:
        return None
    return DebugRecord(kind, tuple(operands), call.location)


def check_declaration(p: Parser, name: str, at: int) -> None:
    if is_debug_intrinsic(name):
        p.is_outdated(DEBUG_CALLS, f"calls to `{name}`", at)


def drop_debug_intrinsics(p: Parser) -> None:
    """Remove the declarations whose calls have all become records."""
    if p.release.has_debug_records:
        for kind in RECORD_SIZES:
            function = p.module.get_function(DEBUG_PREFIX + kind)
            if function is not None and function.is_declaration and not function.is_used:
                function.erase()
