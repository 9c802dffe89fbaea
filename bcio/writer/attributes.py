"""Attribute groups, and the lists made of them."""

from __future__ import annotations

from bcio.errors import TargetError
from bcio.ir.attributes import Attribute
from bcio.ir.types import Type
from bcio.records import values
from bcio.records.generated import blocks, tables
from bcio.records.generated.attributes import BY_CODE
from bcio.records.runtime import from_range, from_text
from bcio.writer.abbreviations import enter
from bcio.writer.enumerator import groups_of
from bcio.writer.output import Output


def write_attributes(out: Output) -> None:
    ids, stream = out.ids, out.stream
    if not ids.list_ids:
        return
    enter(out, blocks.PARAMATTR_GROUP)
    for (position, group), group_id in ids.group_ids.items():
        operands = [each for attribute in group.attributes for each in _encode(out, attribute)]
        stream.record(tables.GROUP, tables.encode_group(group_id, position, operands))
    stream.leave()
    enter(out, blocks.PARAMATTR)
    for attributes in ids.list_ids:
        group_ids = [ids.group_ids[group] for group in groups_of(attributes)]
        stream.record(tables.LIST, tables.encode_list(group_ids))
    stream.leave()


def _as_read(out: Output, attribute: Attribute) -> list[int] | None:
    value = attribute._value
    if isinstance(value, Type) and out.module.has_opaque_pointers:
        return None
    key = (attribute.name, value if isinstance(value, int) else None)
    return out.module._origin.attribute_encodings.get(key)


def _encode(out: Output, attribute: Attribute) -> list[int]:
    code, value = attribute.code, attribute._value
    if isinstance(value, str):
        if "\0" in attribute.name + value:
            raise TargetError(f"bitcode cannot hold the NUL in the attribute {attribute}")
        key = [*from_text(attribute.name), 0]
        return (
            [values.KEY_VALUE_FORM, *key, *from_text(value), 0]
            if value
            else [values.KEY_FORM, *key]
        )
    kind = BY_CODE.get(code)
    takes_value = kind is not None and kind.form != "enum" and out.version >= kind.valued_since
    if kind is not None:
        out.require_span(kind, f"attribute `{kind.name}`")
        if value is not None and not takes_value:
            raise TargetError(f"in {out.release} the attribute `{kind.name}` takes no value")
    as_read = _as_read(out, attribute) if out.is_lenient else None
    if as_read is not None:
        return as_read
    if value is None and takes_value and attribute.name in values.IMPLIED_VALUES:
        value = values.IMPLIED_VALUES[attribute.name]
    if value is None:
        is_typed = takes_value and kind is not None and kind.form == "type"
        return [values.UNTYPED_FORM if is_typed else values.ENUM_FORM, code]
    if isinstance(value, int):
        is_memory = attribute.name == "memory"
        return [
            values.INT_FORM,
            code,
            values.encode_memory(value, out.release) if is_memory else value,
        ]
    if isinstance(value, Type):
        return [values.TYPE_FORM, code, out.ids.type_id(value)]
    assert isinstance(value, tuple)
    if attribute.form == "range":
        return [values.RANGE_FORM, code, value[0], *from_range(value[1], value[2], value[0])]
    width = value[0][0] if value else 64
    ends = [each for pair in value for each in from_range(pair[1], pair[2], width)]
    return [values.RANGES_FORM, code, len(value), width, *ends]
