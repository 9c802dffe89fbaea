"""The entry of a variable, and what it adds if it is a vtable."""

from __future__ import annotations

from collections.abc import Iterator

from bcio.analysis.pointer_casts import strip_pointer_casts, strip_pointer_casts_and_aliases
from bcio.analysis.summary.entries import Index, VariableEntry
from bcio.analysis.summary.references import globals_in
from bcio.analysis.summary.symbols import base_object, can_be_internalized, value_flags
from bcio.ir.constants import ConstantAggregate, ConstantExpr, constants_within
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue, GlobalVariable
from bcio.ir.metadata import MDString, integer_in
from bcio.ir.module import Module
from bcio.ir.types import ArrayType, StructType
from bcio.ir.values import Value
from bcio.releases.generated import spans


def variable_entry(variable: GlobalVariable, module: Module, index: Index) -> VariableEntry:
    release, (initializer,) = module.release, variable.operands
    entry = VariableEntry(variable, value_flags(variable, release), [*globals_in([initializer])])
    # The first two say only that the linker may find the variable to be so.
    is_private = can_be_internalized(variable, module)
    is_constant = variable.is_constant and spans.SUMMARY_MARKS_CONSTANTS.has(release)
    visibility = variable.get_metadata("vcall_visibility")
    reach = integer_in(visibility.operands[0]) if visibility and visibility.operands else None
    entry.variable_flags = {
        "readonly": is_private,
        "writeonly": is_private and not is_constant,
        "constant": is_constant,
        "vcall_visibility": 0 if reach is None else reach.unsigned,
    }
    if any(
        isinstance(each, BlockAddress) for each in (initializer, *constants_within(initializer))
    ):
        entry.forbid_import()
    types = [node.operands for kind, node in variable.attachments if kind == "type"]
    # The vtables of a split file are in its full-LTO half, where the linker reads the IR itself.
    if types and not index.is_split and spans.SUMMARY_LISTS_VTABLES.has(release):
        entry.slots = list(_slots(variable, module)) if variable.is_constant else []
        for place, name in [operands for operands in types if len(operands) == 2]:
            offset = integer_in(place)
            if offset is not None and isinstance(name, MDString):
                index.vtables.setdefault(name.value, []).append((offset.unsigned, variable))
    return entry


def _slots(vtable: GlobalVariable, module: Module) -> Iterator[tuple[GlobalValue, int]]:
    layout = module.layout
    pending: list[tuple[Value, int]] = [(vtable.operands[0], 0)]
    while pending:
        value, offset = pending.pop()
        type = value.type
        if isinstance(value, ConstantAggregate) and isinstance(type, StructType | ArrayType):
            if isinstance(type, StructType):
                places = list(layout.struct_layout(type).offsets)
            else:
                places = [at * layout.alloc_size(type.element) for at in range(type.count)]
            parts = zip(value.operands, places, strict=True)
            pending += [(part, offset + place) for part, place in parts][::-1]
            continue
        if spans.SUMMARY_LISTS_RELATIVE_VTABLES.has(module.release):
            value = _relative_target(value, vtable) or value
        if spans.CASTS_ARE_STRIPPED_THROUGH_ALIASES.has(module.release):
            value = strip_pointer_casts_and_aliases(value)
        value = strip_pointer_casts(value)
        takes_aliases = spans.SUMMARY_LISTS_ALIASES_IN_VTABLES.has(module.release)
        function = base_object(value) if takes_aliases else value
        # To call a pure virtual function is undefined, so it is never the target.
        is_target = isinstance(function, Function) and value.name != "__cxa_pure_virtual"
        if is_target and isinstance(value, GlobalValue):
            yield value, offset


def _relative_target(slot: Value, vtable: GlobalVariable) -> GlobalValue | None:
    """The function in `trunc (sub (ptrtoint function, ptrtoint vtable))`."""
    difference = _operands_of(slot, "trunc")
    ends = _operands_of(difference[0], "sub") if difference else []
    if not ends or base_object(ends[1]) is not vtable:
        return None
    for pointer in _operands_of(ends[0], "ptrtoint"):
        target = strip_pointer_casts(pointer)
        target = (_operands_of(target, "dso_local_equivalent") or [target])[0]
        if isinstance(target, GlobalValue):
            return target
    return None


def _operands_of(value: Value, opcode: str) -> list[Value]:
    return (
        list(value.operands) if isinstance(value, ConstantExpr) and value.opcode == opcode else []
    )
