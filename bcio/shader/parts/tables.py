"""The strings, lists and tables that make up RDAT. Each holds an equal thing only once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Final

from bcio.shader.metadata import LAST_REGISTER, unsigned
from bcio.shader.parts import layouts
from bcio.shader.parts.layouts import LISTS, RAW_BYTES, RUNTIME_TABLES, STRINGS
from bcio.support.strings import encode

#: Refers to nothing.
NOTHING: Final = LAST_REGISTER
_TYPES: Final = [type for type, _ in RUNTIME_TABLES.values()]
_ORDER: Final = [STRINGS, *_TYPES[:2], LISTS, RAW_BYTES, *_TYPES[2:]]


class Tables:
    def __init__(self, has_entries: bool) -> None:
        #: Whether the record of a function says more about an entry point.
        self.has_entries = has_entries
        # By the type of a section: where each piece starts in it.
        self._pieces: defaultdict[int, dict[bytes, int]] = defaultdict(dict)
        self._sizes: defaultdict[int, int] = defaultdict(int)
        self.add_string("")

    def add_string(self, text: str) -> int:
        return self._add(STRINGS, encode(text) + b"\0")

    def add_bytes(self, data: bytes) -> int:
        return self._add(RAW_BYTES, data)

    def add_list(self, numbers: Iterable[int]) -> int:
        words = [unsigned(each) for each in numbers]
        return self._add(LISTS, layouts.WORDS.build([len(words), *words])) // 4

    def add_list_if_any(self, numbers: list[int]) -> int:
        return self.add_list(numbers) if numbers else NOTHING

    def add_record(self, table: str, fields: Mapping[str, object]) -> int:
        type, layout = RUNTIME_TABLES[table]
        record = layout.build(fields, has_entries=self.has_entries)
        return self._add(type, record) // len(record)

    def to_bytes(self) -> bytes:
        sections = [self._section(type) for type in _ORDER if self._pieces[type]]
        start = len(layouts.RUNTIME_HEADER.build({"offsets": [0] * len(sections)}))
        offsets = list(accumulate(map(len, sections[:-1]), initial=start))
        return bytes(layouts.RUNTIME_HEADER.build({"offsets": offsets})) + b"".join(sections)

    def _section(self, type: int) -> bytes:
        data, count = b"".join(self._pieces[type]), len(self._pieces[type])
        if type in _TYPES:
            fields = {"count": count, "stride": len(data) // count, "records": data}
            data = layouts.RUNTIME_TABLE.build(fields)
        return bytes(layouts.RUNTIME_SECTION.build({"type": type, "data": data}))

    def _add(self, type: int, piece: bytes) -> int:
        pieces = self._pieces[type]
        if piece not in pieces:
            pieces[piece] = self._sizes[type]
            self._sizes[type] += len(piece)
        return pieces[piece]
