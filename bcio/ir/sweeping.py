"""Clearing a context's tables of what belonged to the modules that it has removed.

An entry goes if it is made, at any depth, from such a module's values, distinct nodes or structs.
Plain types, numbers, strings and attributes stay: a program may hold one and compare it with `is`.
"""

# build: interpret

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from bcio.ir.collector import paused_collector
from bcio.ir.context import Context
from bcio.ir.debug_info import DebugRecord
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.ir.walk import References

#: A sweep waits until it would cost at most this many steps for each value that has been removed.
_STEPS_PER_VALUE = 16


def note_removed(module: Module) -> None:
    """Sweep now, unless the context is so much larger that a loop of removals would be slow."""
    context = module.context
    context._steps_until_sweep -= _STEPS_PER_VALUE * _size(module)
    if context._steps_until_sweep <= 0:
        with paused_collector():
            _sweep(context)


def _size(module: Module) -> int:
    blocks = [block for function in module._functions for block in function._blocks]
    return 1 + len(module._symbols) + sum([len(block.instructions) for block in blocks])


def _sweep(context: Context) -> None:
    context._pending.settle()
    # A module that is as it was read holds nothing of another, apart from shared debug types.
    edited = [module for module in context._modules if module.is_edited]
    live = References(*edited, *context._shared_types.values())
    structs = [*context._unindexed_structs]
    structs += [struct for named in context._structs_by_name.values() for struct in named]
    tables: list[dict[Any, Any]] = [
        context._types,
        context._attributes,
        context._attribute_sets,
        context._attribute_lists,
        context._tuples,
        context._debug_nodes,
        context._argument_lists,
        context._value_metadata,
    ]
    types = {*context._types.values(), *structs}
    tables += [type._constants for type in types]
    holders = _holders(tables)
    for type in types:
        holders[type] += type._constants.values()
    dead: set[object] = set()
    pending = _owned(context, list(holders))
    while pending:
        part = pending.pop()
        if part not in dead and (part not in live or isinstance(part, Value)):
            dead.add(part)
            pending += holders.get(part, ())
    for table in tables:
        for key in [key for key, entry in table.items() if entry in dead]:
            del table[key]
    _forget(context, dead)
    context._unindexed_structs = [each for each in dict.fromkeys(structs) if each not in dead]
    context._structs_by_name, context._removed_modules = {}, []
    context._steps_until_sweep = sum(map(len, tables)) + sum(map(_size, edited))


def _holders(tables: list[dict[Any, Any]]) -> dict[object, list[object]]:
    """For each thing in a key, the entries that are made from it; and the same for all nodes."""
    holders: dict[object, list[object]] = defaultdict(list)
    for table in tables:
        for key, entry in table.items():
            for part in _parts(key):
                holders[part].append(entry)
    pending = [part for part in holders if isinstance(part, MDNode)]
    while pending:
        node = pending.pop()
        for operand in node._operands:
            if operand not in holders and isinstance(operand, MDNode):
                pending.append(operand)
            holders[operand].append(node)
    return holders


def _parts(key: object) -> Iterator[object]:
    if isinstance(key, tuple):
        for each in key:
            yield from _parts(each)
    elif not isinstance(key, (int, str, bytes)):
        yield key


def _owned(context: Context, parts: list[object]) -> list[object]:
    """The values, structs and distinct nodes of the removed modules."""
    removed = set(context._removed_modules)
    owned: list[object] = [struct for module in removed for struct in module._structs_read]
    values = [*parts, *context._metadata_holding, *context._retyped, *context._use_counts]
    owned += [
        each
        for each in values
        if isinstance(each, Value) and (each._is_erased or each._module() in removed)
    ]
    nodes = References(*removed).nodes if context._modules else [*parts, *context._edited_in_place]
    return owned + [node for node in nodes if isinstance(node, MDNode) and node.is_distinct]


def _forget(context: Context, dead: set[object]) -> None:
    """Drop the notes that the context keeps about these."""
    context._retyped = {each for each in context._retyped if each not in dead}
    context._module_bound_nodes = {each for each in context._module_bound_nodes if each not in dead}
    context._edited_in_place = {
        each
        for each in context._edited_in_place
        if (each.location if isinstance(each, DebugRecord) else each) not in dead
    }
    for value in [each for each in context._metadata_holding if each in dead]:
        del context._metadata_holding[value]
    for value in [each for each in context._use_counts if each in dead]:
        value._is_counted = False
        del context._use_counts[value]
    for module in context._modules:
        # It counts on `_edited_in_place` never to shrink.
        module._struct_index = None
