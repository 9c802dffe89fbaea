"""A ray-tracing library's subobjects. The compiler moves them out of the program, into RDAT."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple

from construct import ConstructError

from bcio.errors import FormatError
from bcio.shader.parts import layouts
from bcio.shader.parts.tables import Tables
from bcio.support.strings import decode

_STATE_CONFIG, _GLOBAL_ROOT, _LOCAL_ROOT = range(3)
_ASSOCIATION, _SHADER_CONFIG, _PIPELINE_CONFIG, _HIT_GROUP, _PIPELINE_CONFIG_1 = range(8, 13)
_ALLOWS_ADDITIONS: Final = 4
# What the four words of each kind hold. "bytes" takes two of them.
_FIELDS: Final = {
    _STATE_CONFIG: ("number",),
    _GLOBAL_ROOT: ("bytes",),
    _LOCAL_ROOT: ("bytes",),
    _ASSOCIATION: ("name", "names"),
    _SHADER_CONFIG: ("number", "number"),
    _PIPELINE_CONFIG: ("number",),
    _HIT_GROUP: ("number", "name", "name", "name"),
    _PIPELINE_CONFIG_1: ("number", "number"),
}

_Field = int | bytes | str | tuple[str, ...]


class Subobject(NamedTuple):
    kind: int
    name: str
    fields: tuple[_Field, ...]

    @property
    def needs_raytracing_1_1(self) -> bool:
        flags = self.fields[0] if self.kind == _STATE_CONFIG else 0
        adds = isinstance(flags, int) and flags & _ALLOWS_ADDITIONS
        return bool(adds) or self.kind == _PIPELINE_CONFIG_1

    def renamed(self, names: Mapping[str, str]) -> Subobject:
        """With new names for the functions that it refers to."""

        def rename(field: _Field) -> _Field:
            if isinstance(field, tuple):
                return tuple(names.get(each, each) for each in field)
            return names.get(field, field) if isinstance(field, str) else field

        return self._replace(fields=tuple(map(rename, self.fields)))


def read_subobjects(part: bytes) -> list[Subobject]:
    type, layout = layouts.RUNTIME_TABLES["subobject"]
    try:
        offsets = layouts.RUNTIME_HEADER.parse(part).offsets
        found = (layouts.RUNTIME_SECTION.parse(part[offset:]) for offset in offsets)
        sections = {each.type: each.data for each in found}
        if type not in sections:
            return []
        table = layouts.RUNTIME_TABLE.parse(sections[type])
        if table.stride != layout.sizeof():
            raise FormatError("the RDAT part has subobjects of a form that bcio does not know")
        records = layout[table.count].parse(table.records)
        return [_read(each.kind, each.name, each.fields, sections) for each in records]
    except (ConstructError, KeyError, ValueError):
        raise FormatError(
            "the RDAT part is damaged, or has a kind of subobject that is new"
        ) from None


def _read(kind: int, name: int, words: list[int], sections: dict[int, bytes]) -> Subobject:
    def text(start: int) -> str:
        strings = sections[layouts.STRINGS]
        return decode(strings[start : strings.index(0, start)])

    def field(form: str, word: int) -> _Field:
        if form == "bytes":
            return sections[layouts.RAW_BYTES][word : word + words[1]]
        if form == "names":
            return tuple(map(text, layouts.RUNTIME_LIST.parse(sections[layouts.LISTS], at=word)))
        return text(word) if form == "name" else word

    return Subobject(kind, text(name), tuple(map(field, _FIELDS[kind], words)))


def add_subobject(tables: Tables, subobject: Subobject) -> None:
    name, words = tables.add_string(subobject.name), []
    for field in subobject.fields:
        if isinstance(field, bytes):
            words += [tables.add_bytes(field), len(field)]
        elif isinstance(field, tuple):
            words.append(tables.add_list(map(tables.add_string, field)))
        else:
            words.append(tables.add_string(field) if isinstance(field, str) else field)
    fields = (*words, 0, 0, 0)[:4]
    tables.add_record("subobject", {"kind": subobject.kind, "name": name, "fields": fields})
