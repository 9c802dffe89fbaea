"""What RDAT says of a node of a work graph, and of its ports: its inputs and outputs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from bcio.shader.metadata import (
    THREADS,
    Entry,
    Plain,
    fields_of,
    integer,
    integers,
    properties_of,
    string,
    unsigned,
)
from bcio.shader.parts.tables import Tables

# The tags of a node's properties, of a port's, and of those of a port's record.
_LAUNCH, IS_PROGRAM_ENTRY, _ID, _ROOT_TABLE, _SHARED_INPUT, _GRID, _DEPTH = range(13, 20)
_INPUTS, _OUTPUTS, _MAX_GRID = range(20, 23)
_PORT_ID, _FLAGS, _RECORD, _MAX_RECORDS, _SHARED_MAX, _ARRAY_SIZE, _IS_SPARSE = range(7)
_SIZE, _GRID_FIELD, _ALIGNMENT = range(3)
_IS_OUTPUT: Final = 2
_ABSENT: Final = (None, 0, (0, 0, 0))

# In the order of writing: the tag in the metadata, and the kind of attribute in RDAT.
_NODE_KINDS: Final = {
    _ID: 1,
    THREADS: 2,
    _ROOT_TABLE: 6,
    _SHARED_INPUT: 3,
    _GRID: 4,
    _DEPTH: 5,
    _MAX_GRID: 7,
}
_PORT_KINDS: Final = {_PORT_ID: 1, _ARRAY_SIZE: 6, _MAX_RECORDS: 2, _SHARED_MAX: 3, _IS_SPARSE: 7}
_RECORD_KINDS: Final = {_SIZE: 4, _GRID_FIELD: 5, _ALIGNMENT: 8}


def add_node(tables: Tables, entry: Entry, group_shared_size: int) -> int:
    properties, attributes = entry.properties, []
    for tag, kind in _NODE_KINDS.items():
        value = properties.get(tag)
        if value in ((None, -1) if tag == _ROOT_TABLE else _ABSENT):
            continue
        if tag in (_ID, _SHARED_INPUT):
            value = _add_id(tables, value)
        number = tables.add_list(integers(value)) if isinstance(value, tuple) else integer(value)
        attributes.append(_add_attribute(tables, "node attribute", kind, number))
    fields = {
        "launch": integer(properties.get(_LAUNCH, 0)),
        "group_shared_size": group_shared_size,
        "attributes": tables.add_list(attributes),
    }
    for name, tag in (("inputs", _INPUTS), ("outputs", _OUTPUTS)):
        ports = [properties_of(port) for port in fields_of(properties.get(tag))]
        fields[name] = tables.add_list([_add_port(tables, port) for port in ports])
    return tables.add_record("node", fields)


def _add_port(tables: Tables, port: dict[int, Plain]) -> int:
    flags = integer(port.get(_FLAGS, 0))
    attributes = [
        _add_attribute(tables, "port attribute", kind, number)
        for kind, number in _port_attributes(tables, port, bool(flags & _IS_OUTPUT))
    ]
    return tables.add_record("port", {"flags": flags, "attributes": tables.add_list(attributes)})


def _port_attributes(
    tables: Tables, port: dict[int, Plain], is_output: bool
) -> Iterator[tuple[int, int]]:
    if is_output:
        yield _PORT_KINDS[_PORT_ID], _add_id(tables, port.get(_PORT_ID, ("", 0)))
        yield _PORT_KINDS[_ARRAY_SIZE], integer(port.get(_ARRAY_SIZE, 0))
    if port.get(_MAX_RECORDS):
        yield _PORT_KINDS[_MAX_RECORDS], integer(port[_MAX_RECORDS])
    elif is_output and integer(port.get(_SHARED_MAX, -1)) >= 0:
        yield _PORT_KINDS[_SHARED_MAX], integer(port[_SHARED_MAX])
    if is_output and port.get(_IS_SPARSE):
        yield _PORT_KINDS[_IS_SPARSE], 1
    record = properties_of(port.get(_RECORD))
    for tag, kind in _RECORD_KINDS.items():
        if record.get(_SIZE) and record.get(tag):
            yield kind, _grid_field(record[tag]) if tag == _GRID_FIELD else integer(record[tag])


def _grid_field(field: Plain) -> int:
    """Where a record has its `SV_DispatchGrid`."""
    offset, component_type, count = integers(field, 3)[:3]
    return offset | (count | component_type << 2) << 16


def _add_id(tables: Tables, id: Plain) -> int:
    name, index = fields_of(id, 2)[:2]
    fields = {"name": tables.add_string(string(name)), "index": unsigned(integer(index))}
    return tables.add_record("node id", fields)


def _add_attribute(tables: Tables, table: str, kind: int, number: int) -> int:
    return tables.add_record(table, {"kind": kind, "value": unsigned(number)})
