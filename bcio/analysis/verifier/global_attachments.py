"""The metadata attached to functions and variables."""

from __future__ import annotations

import math
from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts_and_aliases
from bcio.analysis.verifier.attachment_forms import check_ranges, sole_number, sole_value
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.debug_uses import (
    check_global_debug_info,
)
from bcio.ir.constants import Constant
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalObject, GlobalValue
from bcio.ir.metadata import MDNode, MDString, ValueAsMetadata, integer_in
from bcio.ir.types import IntegerType, PointerType
from bcio.records.generated import keywords
from bcio.releases.generated import spans

_KINDS: Final = keywords.METADATA_KIND.by_name
_ENTRY_COUNTS: Final = ("function_entry_count", "synthetic_function_entry_count")


def check_global_attachments(checker: Checker, value: GlobalObject) -> None:
    seen: set[str] = set()
    for kind, node in value._attachments:
        (checker.debug_nodes if kind == "dbg" else checker.lasting_nodes).append(node)
        if kind == "dbg":
            check_global_debug_info(checker, value, node, is_repeated=kind in seen)
        elif kind == "associated":
            _check_association(checker, value, node)
        elif kind == "absolute_symbol" and spans.CHECKS_ABSOLUTE_SYMBOLS.has(checker.release):
            width = checker.module.layout.pointer_bits(value.address_space)
            check_ranges(checker, node, IntegerType.get(checker.context, width), may_be_full=True)
        elif kind == "prof" and isinstance(value, Function):
            if kind in seen or value.is_declaration or not _is_entry_count(node):
                checker.fail("only a definition can have !prof: one, with its entry count", node)
        elif kind == "kcfi_type" and isinstance(value, Function):
            is_repeated = kind in seen and not value.is_declaration
            if is_repeated or sole_number(node, 32) < 0:
                message = "a function can have one !kcfi_type, which holds an i32"
                checker.fail(message, node, when=_KINDS[kind])
        elif kind == "elf_section_properties" and not _integers(node, 2):
            checker.fail(f"!{kind} must hold a type and an entry size", node, when=_KINDS[kind])
        elif kind == "reqd_work_group_size" and isinstance(value, Function):
            sizes = _integers(node, 3)
            if not sizes or math.prod(sizes) >> 64:
                message = f"!{kind} must hold three integers whose product fits 64 bits"
                checker.fail(message, node, when=spans.CHECKS_WORK_GROUP_SIZE)
        seen.add(kind)


def _integers(node: MDNode, count: int) -> list[int]:
    """Empty unless the node holds that many integers and nothing else."""
    numbers = [integer_in(operand) for operand in node._operands]
    found = [number.unsigned for number in numbers if number is not None]
    return found if len(found) == len(numbers) == count else []


def _is_entry_count(node: MDNode) -> bool:
    name = node._operands[0] if node._operands else None
    if not isinstance(name, MDString):
        return False
    has_count = len(node._operands) > 1 and isinstance(node._operands[1], ValueAsMetadata)
    return name.value == "unknown" or (name.value in _ENTRY_COUNTS and has_count)


def _check_association(checker: Checker, value: GlobalValue, node: MDNode) -> None:
    other = sole_value(node)
    if not isinstance(other, Constant) or not isinstance(other._type, PointerType):
        message = "!associated must hold one pointer"
        checker.fail(message, node, when=spans.CHECKS_ASSOCIATED_GLOBALS)
    elif strip_pointer_casts_and_aliases(other) is value:
        message = "a global cannot be associated with itself"
        checker.fail(message, when=spans.CHECKS_ASSOCIATED_GLOBALS)
