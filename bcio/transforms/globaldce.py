"""The pass `globaldce`."""

from __future__ import annotations

from bcio.analysis.pointer_casts import INTERPOSABLE, strip_pointer_casts
from bcio.ir.constants import Constant, ConstantAggregate
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.linkage import DISCARDABLE, comdat_members, comdat_of, globals_in
from bcio.ir.module import Module
from bcio.ir.removal import remove_globals
from bcio.ir.types import ArrayType
from bcio.ir.walk import References
from bcio.transforms.strip import is_debug_call
from bcio.transforms.utils.virtual_calls import VirtualCalls


def remove_dead_globals(module: Module) -> bool:
    """Erase all that no exported definition leads to. Dead bodies are not decoded."""
    has_changed = _drop_empty_constructors(module)
    values = module.global_values
    virtual = VirtualCalls(module)
    live = _reached_from([value for value in values if _is_root(value)], virtual)
    virtual.clear_slots(live)
    dead = [value for value in values if value not in live]
    remove_globals(module, dead)
    return has_changed or bool(dead)


def _is_root(value: GlobalValue) -> bool:
    return not value.is_declaration and value.linkage not in DISCARDABLE


def _reached_from(pending: list[GlobalValue], virtual: VirtualCalls) -> set[GlobalValue]:
    groups = comdat_members(virtual.module.global_values)
    mentioned = References(through_metadata=False)
    live: set[GlobalValue] = set()
    while pending:
        value = pending.pop()
        if value in live:
            continue
        live.add(value)
        comdat = comdat_of(value)
        pending += [] if comdat is None else groups.pop(comdat, [])
        pending += virtual.callees.get(value, [])
        if value in virtual.closed:
            pending += [each for each in globals_in(value) if not isinstance(each, Function)]
        else:
            known = len(mentioned.globals)
            mentioned.add(value)
            pending += mentioned.globals[known:]
    return live


def _drop_empty_constructors(module: Module) -> bool:
    array = module.get_global("llvm.global_ctors")
    entries = None if array is None else array.initializer
    if array is None or not isinstance(entries, ConstantAggregate):
        return False
    kept = [entry for entry in entries.elements if not _does_nothing(entry)]
    if len(kept) == len(entries.operands):
        return False
    type = ArrayType.get(entries.type.subtypes[0], len(kept))
    array.replace_initializer(ConstantAggregate.get(type, kept))
    return True


def _does_nothing(entry: Constant) -> bool:
    function = strip_pointer_casts(entry.operands[1]) if len(entry.operands) > 1 else None
    if not isinstance(function, Function) or function.is_declaration:
        return False
    code = [each for each in function.entry_block if not is_debug_call(each)]
    return function.linkage not in INTERPOSABLE and [each.opcode for each in code] == ["ret"]
