"""Debug info in a form older than the rest of its file."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.metadata import integer_in
from bcio.ir.module import Module
from bcio.records.generated import debug_nodes, dwarf
from bcio.releases import Release

_DEBUG_INFO_VERSION: Final = 3
_EXPRESSION_VERSION: Final = 3
_FIELDS: Final = debug_nodes.SUBPROGRAM.by_name
_SUBPROGRAM_BITS: Final = {"virtuality": 0, "isLocal": 2, "isDefinition": 3, "isOptimized": 4}
_IMPORT_LINE: Final = 4
_IMPORT_WITHOUT_FILE: Final = 6
_OLD_MAIN_FLAG: Final = 1 << 21
_MAIN_FLAG: Final = 1 << 8


def settle_subprogram(scalars: tuple[int, ...], release: Release) -> tuple[int, ...]:
    """Some vendors still write the separate fields that LLVM 8 folded into `spFlags`."""
    if not release.has_subprogram_flags:
        return scalars
    fields = list(scalars)
    folded = _FIELDS["spFlags"].index
    for name, shift in _SUBPROGRAM_BITS.items():
        fields[folded] |= (fields[_FIELDS[name].index] & (1 if shift else 3)) << shift
        fields[_FIELDS[name].index] = 0
    if fields[_FIELDS["flags"].index] & _OLD_MAIN_FLAG:
        fields[_FIELDS["flags"].index] ^= _OLD_MAIN_FLAG
        fields[folded] |= _MAIN_FLAG
    return tuple(fields)


def settle_import(ops: list[int], release: Release) -> list[int]:
    """Once an import can name a file, LLVM ignores the line of a record that is too old to."""
    if len(ops) != _IMPORT_WITHOUT_FILE or not debug_nodes.IMPORTED_ENTITY.by_name["file"].has(
        release
    ):
        return ops
    return [*ops[:_IMPORT_LINE], 0, *ops[_IMPORT_LINE + 1 :]]


def settle_expression(ops: list[int], release: Release) -> list[int]:
    """An expression's record, with the operators that `release` has for the same meaning."""
    version = ops[0] >> 1 if ops else _EXPRESSION_VERSION
    layouts = debug_nodes.EXPRESSION.layouts
    if version >= _EXPRESSION_VERSION or (version < 2 and not layouts[0].has(release)):
        return ops
    return [ops[0] & 1 | _EXPRESSION_VERSION << 1, *modern_elements(ops[1:], version)]


def modern_elements(elements: list[int], version: int) -> list[int]:
    """The operators of an expression of an older version, as LLVM 5 and later spell them."""
    op = dwarf.NUMBERS
    elements = elements.copy()
    has_piece = len(elements) >= 3 and elements[-3] == op["DW_OP_bit_piece"]
    if version == 0 and has_piece:
        elements[-3] = op["DW_OP_LLVM_fragment"]
    end = len(elements)
    if end >= 3 and elements[-3] == op["DW_OP_LLVM_fragment"]:
        end -= 3
    if version <= 1 and end and elements[0] == op["DW_OP_deref"]:
        elements[:end] = [*elements[1:end], op["DW_OP_deref"]]
    modern: list[int] = []
    at = 0
    while at < len(elements):
        operator = elements[at]
        is_offset = operator in (op["DW_OP_plus"], op["DW_OP_minus"])
        size = 2 if is_offset else 1 + dwarf.OPERATOR_ARGUMENTS.get(operator, 0)
        arguments = elements[at + 1 : at + size]
        if operator == op["DW_OP_plus"]:
            modern += [op["DW_OP_plus_uconst"], *arguments]
        elif is_offset:
            modern += [op["DW_OP_constu"], *arguments, operator]
        else:
            modern += [operator, *arguments]
        at += size
    return modern


def drop_outdated_debug_info(module: Module) -> bool:
    """Remove debug info from before LLVM 3.7, as LLVM does. The result says if there was any."""
    version = integer_in(module.get_flag("Debug Info Version"))
    if version is not None and version.value == _DEBUG_INFO_VERSION:
        return False
    names = [name for name in module.named_metadata if name.startswith("llvm.dbg.")]
    for name in names:
        del module.named_metadata[name]
    found = len(names) > 0
    for function in module.functions:
        for instruction in function.instructions:
            found = found or instruction.location is not None
            instruction.location = None
            if isinstance(instruction, Call) and _is_debug_intrinsic(instruction.callee.name):
                instruction.erase()
    for function in module.functions:
        if _is_debug_intrinsic(function.name) and not function.is_used:
            function.erase()
            found = True
    return found


def _is_debug_intrinsic(name: str) -> bool:
    return name in ("llvm.dbg.declare", "llvm.dbg.value")
