"""Writing a shader's `dx.*` metadata. Nodes are shared, so each change makes new ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final

from bcio.ir.metadata import MDNode, MDTuple, Metadata, integer_in
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.shader.metadata import RESOURCE_CLASSES

#: An operand of a node. A number is an `i32`.
Field = int | str | Value | Metadata | None

# The fields of an entry point, and those that a resource starts with.
ENTRY_FUNCTION, ENTRY_NAME, ENTRY_SIGNATURES, ENTRY_RESOURCES, ENTRY_PROPERTIES = range(5)
RESOURCE_ID, RESOURCE_SYMBOL, RESOURCE_NAME, RESOURCE_SPACE, RESOURCE_REGISTER = range(5)
ELEMENT_PROPERTIES: Final = 10


def node(module: Module, *fields: Field) -> MDNode:
    i32 = module.context.i32
    return MDTuple.get(module.context, [i32(f) if isinstance(f, int) else f for f in fields])


def operands_of(metadata: Metadata | None) -> list[Metadata | None]:
    """`null` stands for an empty list."""
    return list(metadata.operands) if isinstance(metadata, MDNode) else []


def nodes_in(metadata: Metadata | None) -> list[MDNode]:
    return [each for each in operands_of(metadata) if isinstance(each, MDNode)]


def with_fields(module: Module, old: Metadata | None, changes: Mapping[int, Field]) -> MDNode:
    return node(module, *[changes.get(at, each) for at, each in enumerate(operands_of(old))])


def tagged_value(tagged: Metadata | None, tag: int) -> Metadata | None:
    return _pairs(tagged).get(tag)


def with_tag(module: Module, tagged: Metadata | None, tag: int, value: Field) -> MDNode | None:
    """A list of tags and values. A new tag goes before the first higher one; None removes it."""
    old = _pairs(tagged)
    tags = list(old)
    if tag not in old:
        tags.insert(next((at for at, each in enumerate(tags) if each > tag), len(tags)), tag)
    values: dict[int, Field] = {**old, tag: value}
    kept = [each for each in tags if each != tag or value is not None]
    return (
        node(module, *[field for each in kept for field in (each, values[each])]) if kept else None
    )


def entry_field(module: Module, entry: int, field: int) -> Metadata | None:
    return module.named_metadata["dx.entryPoints"][entry].operands[field]


def set_entry_field(module: Module, entry: int, field: int, value: Field) -> None:
    entries = module.named_metadata["dx.entryPoints"]
    entries[entry] = with_fields(module, entries[entry], {field: value})


def set_property(module: Module, entry: int, tag: int, value: Field) -> None:
    tagged = with_tag(module, entry_field(module, entry, ENTRY_PROPERTIES), tag, value)
    set_entry_field(module, entry, ENTRY_PROPERTIES, tagged)


def element_nodes(module: Module, entry: int, side: int) -> list[MDNode]:
    return _list_in(entry_field(module, entry, ENTRY_SIGNATURES), side)


def set_element_nodes(module: Module, entry: int, side: int, elements: Sequence[MDNode]) -> None:
    lists = _with_list(module, entry_field(module, entry, ENTRY_SIGNATURES), 3, side, elements)
    set_entry_field(module, entry, ENTRY_SIGNATURES, lists)


def resource_nodes(module: Module, resource_class: str) -> list[MDNode]:
    return _list_in(_resource_lists(module), RESOURCE_CLASSES.index(resource_class))


def set_resource_nodes(module: Module, resource_class: str, resources: Sequence[MDNode]) -> None:
    at = RESOURCE_CLASSES.index(resource_class)
    lists = _with_list(module, _resource_lists(module), len(RESOURCE_CLASSES), at, resources)
    set_entry_field(module, 0, ENTRY_RESOURCES, lists)
    set_named(module, "dx.resources", lists)


def set_named(module: Module, name: str, only: MDNode | None) -> None:
    if only is None:
        module.named_metadata.pop(name, None)
    else:
        module.named_metadata[name] = [only]


def _resource_lists(module: Module) -> Metadata | None:
    named = module.named_metadata.get("dx.resources")
    return named[0] if named else entry_field(module, 0, ENTRY_RESOURCES)


def _list_in(lists: Metadata | None, index: int) -> list[MDNode]:
    return nodes_in((*operands_of(lists)[index:], None)[0])


def _with_list(
    module: Module, lists: Metadata | None, count: int, index: int, members: Sequence[MDNode]
) -> MDNode | None:
    fields = [*operands_of(lists), *[None] * count][:count]
    fields[index] = node(module, *members) if members else None
    return node(module, *fields) if any(each is not None for each in fields) else None


def _pairs(tagged: Metadata | None) -> dict[int, Metadata | None]:
    items = operands_of(tagged)
    pairs = zip(map(integer_in, items[::2]), items[1::2], strict=False)
    return {tag.value: value for tag, value in pairs if tag is not None}
