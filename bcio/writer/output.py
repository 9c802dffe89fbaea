"""What the writers of all blocks share: the stream, the ids and the string table."""

from __future__ import annotations

from typing import Final

from bcio.bitstream.writer import StreamWriter
from bcio.records.generated.shapes import RECORDS
from bcio.releases import Span, is_stock_producer
from bcio.support import strings
from bcio.writer.enumerator import Enumerator

DROP_ADVICE: Final = "--drop-unknown, or `bcio.drop_unknown`, leaves such parts out"


class StringTable:
    def __init__(self) -> None:
        self.data = bytearray()
        self._ranges: dict[str, tuple[int, int]] = {"": (0, 0)}

    def add(self, text: str) -> tuple[int, int]:
        """The offset and the size of `text`."""
        found = self._ranges.get(text)
        if found is None:
            encoded = strings.encode(text)
            found = self._ranges[text] = (len(self.data), len(encoded))
            self.data += encoded
        return found


class Output:
    def __init__(self, stream: StreamWriter, ids: Enumerator, strtab: StringTable) -> None:
        self.stream = stream
        self.ids = ids
        self.strtab = strtab
        self.module = ids.module
        self.release = ids.release
        self.version = ids.release.version
        producer = ids.module.producer
        #: Whether the file is a vendor's, or from between releases. Such a producer's reader has
        #: features from either side of the release that fits it best, so none is refused.
        self.is_lenient = producer is not None and not is_stock_producer(producer)
        #: The bits that a type id needs.
        self.type_width = max(len(ids.type_ids).bit_length(), 1)

    def codes_of(self, block_id: int) -> frozenset[int]:
        """The records of a block that the release has."""
        return frozenset(
            [
                code
                for (block, code), shapes in RECORDS.items()
                if block == block_id and any(s[1] <= self.version <= s[2] for s in shapes)
            ]
        )

    def may_exceed_release(self) -> bool:
        """Whether records may have a later release's operands. An unedited file's came with it."""
        module = self.module
        return self.is_lenient or (len(module._origin.bitcode) > 0 and not module.is_edited)

    def require_span(self, span: Span, what: str) -> None:
        """For what a later reader still takes, and upgrades."""
        if not (self.is_lenient and self.version > span.until):
            span.require(self.release, what)

    def require(self, block_id: int, code: int, what: str) -> None:
        """Refuse `what` unless the release has the record that it needs."""
        shapes = RECORDS[block_id, code]
        span = Span(min([shape[1] for shape in shapes]), max([shape[2] for shape in shapes]))
        span.require(self.release, what)
