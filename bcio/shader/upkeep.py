"""The metadata that follows from a shader's code: flags, masks and dependencies.

Compilers differ in small ways. So where `before` is the shader that this one was edited from, its
compiler's word stands until the use that the word is about changes.
"""

from __future__ import annotations

from collections import defaultdict

from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.ir.types import ArrayType
from bcio.shader import dependencies, nodes
from bcio.shader.flags import Usage, state_flags, true_flags
from bcio.shader.metadata import (
    DYNAMIC_MASK,
    USAGE_MASK,
    WIDE_ATOMICS,
    Entry,
    read_declarations,
)
from bcio.shader.operations import Access, operation_calls
from bcio.shader.requirements import reached_functions

#: By signature, element and tag.
_Masks = defaultdict[tuple[int, int, int], int]


def usage_of(module: Module) -> Usage:
    return Usage(module, read_declarations(module))


def functions_of(entry: Entry) -> list[Function]:
    roots = [each for each in (entry.target, entry.patch_function) if isinstance(each, Function)]
    return reached_functions(*roots)


def keep_true(module: Module, before: Usage | None) -> Usage:
    now = usage_of(module)
    flags = true_flags(now, before)
    if flags != now.declared.flags:
        state_flags(module, flags)
    if not now.declared.is_library:
        _state_masks(now, before)
    _state_wide_atomics(now)
    _state_dependencies(now, before)
    now.declared = read_declarations(module)
    return now


def _state_masks(now: Usage, before: Usage | None) -> None:
    declared, module = now.declared, now.module
    since = {DYNAMIC_MASK: 1, USAGE_MASK: 5}
    tags = [tag for tag, minor in since.items() if not declared.is_validated_before(minor)]
    was_used: _Masks = _masks(before.declared.entries[0]) if before else defaultdict(int)
    for index, entry in enumerate(declared.entries):
        used = _masks(entry)
        for side, elements in enumerate(entry.signatures):
            records = nodes.element_nodes(module, index, side)
            for at, element in enumerate(elements):
                tagged = records[at].operands[nodes.ELEMENT_PROPERTIES]
                for tag in tags:
                    changed = was_used[side, at, tag] ^ used[side, at, tag]
                    mask = element.number(tag) & ~changed | used[side, at, tag] & changed
                    if mask != element.number(tag):
                        tagged = nodes.with_tag(module, tagged, tag, mask or None)
                records[at] = nodes.with_fields(
                    module, records[at], {nodes.ELEMENT_PROPERTIES: tagged}
                )
            if records != nodes.element_nodes(module, index, side):
                nodes.set_element_nodes(module, index, side, records)


def _masks(entry: Entry) -> _Masks:
    masks: _Masks = defaultdict(int)
    for function in functions_of(entry) if any(entry.signatures) else []:
        for call, operation in operation_calls(function):
            # DXC counts neither the interpolating reads nor a hull shader's of its own outputs.
            is_own_output = entry.stage == "hull" and operation == "LoadOutputControlPoint"
            counts = operation.startswith(("Load", "Store")) and not is_own_output
            access = Access.of(call, entry.stage) if counts else None
            if not access or access.id is None or access.column is None:
                continue
            bit = 1 << access.column if access.column < 4 else 0
            masks[access.side, access.id, USAGE_MASK] |= bit
            if access.row is None:
                masks[access.side, access.id, DYNAMIC_MASK] |= bit
    return masks


def _state_wide_atomics(now: Usage) -> None:
    module, uavs = now.module, [b for b in now.declared.bindings if b.resource_class == "uav"]
    records = nodes.resource_nodes(module, "uav")
    for at, uav in enumerate(uavs):
        is_wide = uav.key in now.wide_atomics
        if is_wide != bool(uav.number(WIDE_ATOMICS)) and not now.declared.is_validated_before(6):
            *fields, tagged = records[at].operands
            tagged = nodes.with_tag(module, tagged, WIDE_ATOMICS, 1 if is_wide else None)
            records[at] = nodes.node(module, *fields, tagged)
            nodes.set_resource_nodes(module, "uav", records)


def _state_dependencies(now: Usage, before: Usage | None) -> None:
    module, words = now.module, dependencies.true_words(now)
    stated, old = (dependencies.stated_words(each.module) if each else [] for each in (now, before))
    if stated != old and dependencies.covers(stated, words, now):
        # Whoever wrote these tables knew of the present code.
        return
    if before is not None and words == dependencies.true_words(before):
        words = old
    if words != stated:
        array = ArrayType.get(module.context.i32, len(words))(words) if words else None
        nodes.set_named(module, dependencies.STATE, nodes.node(module, array) if array else None)
