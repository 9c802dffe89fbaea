"""DWARF expressions, and the fragment of a variable that one describes."""

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.ir.debug_info import DINode
from bcio.ir.metadata import Metadata
from bcio.records.generated import dwarf
from bcio.releases.generated import spans

_OPERATOR_NAMES: Final = dwarf.NAMES["DW_OP"]
_USABLE: Final = """
    deref deref_size xderef constu consts lit0 plus_uconst plus minus mul div mod neg abs and or xor
    not shl shr shra eq ne gt ge lt le dup drop over swap rot regx bregx push_object_address
    stack_value bit_piece LLVM_fragment LLVM_convert LLVM_tag_offset LLVM_entry_value LLVM_arg
    LLVM_implicit_pointer LLVM_extract_bits_sext LLVM_extract_bits_zext
"""
_OPERATORS: Final = frozenset([dwarf.NUMBERS["DW_OP_" + name] for name in _USABLE.split()])
_FIRST_REGISTER: Final = dwarf.NUMBERS["DW_OP_reg0"]
_LAST_REGISTER: Final = dwarf.NUMBERS["DW_OP_breg31"]
_FRAGMENTS: Final = (dwarf.NUMBERS["DW_OP_LLVM_fragment"], dwarf.NUMBERS["DW_OP_bit_piece"])
_ONCE_WITH_OFFSET: Final = (dwarf.NUMBERS["DW_OP_plus"], dwarf.NUMBERS["DW_OP_minus"])
_STACK_VALUE: Final = dwarf.NUMBERS["DW_OP_stack_value"]
_SWAP: Final = dwarf.NUMBERS["DW_OP_swap"]
_ENTRY_VALUE: Final = dwarf.NUMBERS["DW_OP_LLVM_entry_value"]
_FIRST_ARGUMENT: Final = (dwarf.NUMBERS["DW_OP_LLVM_arg"], 0)
_ARTIFICIAL: Final = 1 << 6
_LONGEST_TYPE_CHAIN: Final = 100


def _end_of(checker: Checker, elements: tuple[int, ...], at: int) -> int:
    """Where the operator after the one at `at` begins."""
    if elements[at] in _ONCE_WITH_OFFSET and not checker.release.has_stack_expressions:
        return at + 2
    return at + 1 + dwarf.OPERATOR_ARGUMENTS.get(elements[at], 0)


def check_expression(checker: Checker, expression: DINode) -> None:
    elements = expression._scalars
    at = 0
    while at < len(elements):
        operator, end = elements[at], _end_of(checker, elements, at)
        if _FIRST_REGISTER <= operator <= _LAST_REGISTER and end <= len(elements):
            # LLVM does not look past a register.
            return
        problem = _operator_problem(elements, at, end)
        if operator == _ENTRY_VALUE and end < len(elements) and not problem:
            is_allowed = spans.OPERATORS_AFTER_ENTRY_VALUES.has(checker.release)
            problem = "" if is_allowed else "must stand alone"
        if problem:
            name = _OPERATOR_NAMES.get(operator, str(operator))
            checker.fail_debug(f"the operator {name} {problem}", expression)
            return
        at = end


def _operator_problem(elements: tuple[int, ...], at: int, end: int) -> str:
    operator = elements[at]
    if end > len(elements):
        return "lacks its arguments"
    if operator not in _OPERATORS:
        return "cannot be used in IR"
    if end < len(elements):
        if operator in _FRAGMENTS or (operator == _STACK_VALUE and elements[end] not in _FRAGMENTS):
            return "comes too early"
    elif operator == _SWAP and at == 0:
        return "has only one value to work on"
    if operator == _ENTRY_VALUE and (
        elements[at + 1] != 1 or elements[:at] not in ((), _FIRST_ARGUMENT)
    ):
        return "must come first, and cover one operator"
    return ""


def is_entry_value(expression: DINode) -> bool:
    """Whether it speaks of what a register held when the function was entered."""
    elements = expression._scalars
    at = len(_FIRST_ARGUMENT) if elements and elements[0] == _FIRST_ARGUMENT[0] else 0
    return at < len(elements) and elements[at] == _ENTRY_VALUE


def check_fragment(checker: Checker, variable: DINode, expression: DINode) -> None:
    elements = expression._scalars
    start = len(elements) - 3
    if start < 0 or elements[start] not in _FRAGMENTS:
        return
    at = 0
    while at < start:
        at = _end_of(checker, elements, at)
    # The members of an anonymous union are artificial variables that share its storage.
    if at != start or ("flags" in variable and variable["flags"] & _ARTIFICIAL):
        return
    offset, size, whole = elements[start + 1], elements[start + 2], _size_of(variable["type"])
    if whole and (offset + size > whole or size == whole):
        checker.fail_debug(f"a fragment must be a part of the variable's {whole} bits", expression)


def _size_of(type: Metadata | None) -> int:
    """In bits; 0 if it is not known."""
    for _ in range(_LONGEST_TYPE_CHAIN):
        if not isinstance(type, DINode) or "size" not in type:
            break
        size = type["size"]
        if isinstance(size, int) and size:
            return size
        type = type["baseType"] if type.kind == "DIDerivedType" else None
    return 0
