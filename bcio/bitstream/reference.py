"""A plain, slow decoder that keeps the place and the bits of every field.

It serves `bcio dump --bits`, and the tests hold `cursor.py` against it, so the two share no logic.
"""

# build: interpret

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from bitstring import Bits

from bcio.bitstream import abbreviations as form
from bcio.bitstream.abbreviations import Abbreviation, Encoding
from bcio.bitstream.cursor import MAX_BLOCK_DEPTH, TOP_LEVEL
from bcio.bitstream.entries import Entry, Field
from bcio.errors import FormatError

_WORD = 32
_SMALLEST_BLOCK = 3 * _WORD


@dataclass
class _Block:
    id: int
    id_width: int
    end: int
    abbreviations: list[Abbreviation] = field(default_factory=list)


class ReferenceDecoder:
    """Iterate over it for the entries that follow the signature."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        # A stream fills each byte from its lowest bit, and bitstring counts from the highest. With
        # the bytes reversed, the stream runs from right to left and each field reads as a number.
        self._bits = Bits(data[: len(data) // 4 * 4][::-1])
        self._size = len(self._bits)
        self._open = [_Block(TOP_LEVEL, 2, self._size)]
        self._block_info: dict[int, list[Abbreviation]] = {}
        self._described: int | None = None
        self.position = _WORD
        #: Where the entry being read begins, and those of its fields that have been read.
        self.start = _WORD
        self.fields: list[Field] = []

    def __iter__(self) -> Iterator[Entry]:
        while len(self._open) > 1 or self._is_before_block():
            self.start, self.fields = self.position, []
            block = self._open[-1]
            if self.position >= block.end:
                raise FormatError("the block runs past its stated length")
            chosen = self._fixed(block.id_width, "abbreviation id")
            if chosen == form.END_BLOCK_ID:
                yield self._leave()
            elif chosen == form.ENTER_BLOCK_ID:
                yield self._enter()
            elif chosen == form.DEFINE_ABBREVIATION_ID:
                yield self._define()
            else:
                yield self._record(chosen)

    def _is_before_block(self) -> bool:
        has_room = self._size - self.position >= _SMALLEST_BLOCK
        return has_room and self._peek(self.position, 2).uint == form.ENTER_BLOCK_ID

    def _entry(self, kind: Literal["enter", "leave", "define", "record"]) -> Entry:
        return Entry(kind, self.start, self._open[-1].id, fields=self.fields)

    def _enter(self) -> Entry:
        block_id = self._vbr(8, "block id")
        id_width = self._vbr(4, "width of abbreviation ids")
        if not 1 <= id_width <= _WORD:
            raise FormatError(f"block {block_id} has abbreviation ids of {id_width} bits")
        self._align()
        words = self._fixed(_WORD, "length in words")
        end = self.position + words * _WORD
        if len(self._open) > 1 and end > self._open[-1].end:
            raise FormatError(f"block {block_id} is longer than the block around it")
        if len(self._open) > MAX_BLOCK_DEPTH:
            raise FormatError(f"blocks are nested more than {MAX_BLOCK_DEPTH} deep")
        if block_id == form.BLOCKINFO:
            self._block_info, self._described = {}, None
        self._open.append(_Block(block_id, id_width, end, [*self._block_info.get(block_id, [])]))
        entry = self._entry("enter")
        entry.size = words * 4
        return entry

    def _leave(self) -> Entry:
        self._align()
        if self.position != self._open[-1].end:
            raise FormatError("the block does not end at its stated length")
        entry = self._entry("leave")
        self._open.pop()
        return entry

    def _define(self) -> Entry:
        encodings = [self._encoding() for _ in range(self._vbr(5, "count of encodings"))]
        entry = self._entry("define")
        entry.defined = Abbreviation(encodings)
        if entry.block_id != form.BLOCKINFO:
            self._open[-1].abbreviations.append(entry.defined)
        elif self._described is None:
            raise FormatError("an abbreviation comes before the block that it is for is named")
        else:
            self._block_info.setdefault(self._described, []).append(entry.defined)
        return entry

    def _encoding(self) -> Encoding:
        if self._fixed(1, "is literal"):
            return Encoding.literal(self._vbr(8, "literal"))
        kind = self._fixed(3, "encoding")
        if kind == form.LITERAL:
            raise FormatError("an abbreviation has the unknown encoding 0")
        return Encoding(kind, self._vbr(5, "width") if kind in (form.FIXED, form.VBR) else 0)

    def _record(self, chosen: int) -> Entry:
        entry = self._entry("record")
        entry.abbreviation_id = chosen
        known = self._open[-1].abbreviations
        if chosen == form.UNABBREVIATED_ID:
            entry.code = self._vbr(6, "code")
            count = self._count(6, "count of operands")
            entry.operands = [self._vbr(6, "operand") for _ in range(count)]
        elif chosen - form.FIRST_DEFINED_ID < len(known):
            abbreviation = known[chosen - form.FIRST_DEFINED_ID]
            if abbreviation.fault is not None:
                raise FormatError(abbreviation.fault)
            self._abbreviated(entry, abbreviation.encodings)
        else:
            raise FormatError(f"abbreviation {chosen} is not defined")
        if entry.block_id == form.BLOCKINFO and entry.code == form.SET_BLOCK_ID:
            if not entry.operands:
                raise FormatError("the record names no block")
            self._described = entry.operands[0]
        return entry

    def _abbreviated(self, entry: Entry, encodings: list[Encoding]) -> None:
        entry.code = self._scalar(encodings[0], "code")
        for encoding in encodings[1:]:
            if encoding.kind == form.ARRAY:
                element = encodings[-1]
                count = self._count(element.width, "length of array")
                entry.operands += [self._scalar(element, "operand") for _ in range(count)]
                return
            if encoding.kind == form.BLOB:
                entry.blob = self._blob()
            else:
                entry.operands.append(self._scalar(encoding, "operand"))

    def _blob(self) -> bytes:
        size = self._count(8, "length of blob")
        self._align()
        first = self.position // 8
        if self.position + size * 8 > self._size:
            raise FormatError("the file ends in the middle of a blob")
        self.fields.append(Field("blob", self.position, size * 8, "", size))
        self.position += size * 8
        self._align()
        return self._data[first : first + size]

    def _count(self, bits_each: int, role: str) -> int:
        count = self._vbr(6, role)
        if count * bits_each > self._size - self.position:
            raise FormatError(
                f"{count} operands are declared, more than the rest of the file holds"
            )
        return count

    def _scalar(self, encoding: Encoding, role: str) -> int:
        if encoding.kind == form.CHAR6:
            self._fixed(6, role)
            self.fields[-1].value = form.CHAR6_ALPHABET[self.fields[-1].value]
            return self.fields[-1].value
        if encoding.kind == form.LITERAL or encoding.value == 0:
            self.fields.append(Field(role, self.position, 0, "", encoding.value))
            return encoding.value
        read = self._fixed if encoding.kind == form.FIXED else self._vbr
        return read(encoding.value, role)

    def _fixed(self, width: int, role: str) -> int:
        bits = self._peek(self.position, width)
        return self._take(Field(role, self.position, width, bits.bin, bits.uint))

    def _vbr(self, width: int, role: str) -> int:
        """Chunks, lowest first, each with a top bit that says whether another follows."""
        chunks = [self._peek(self.position, width)]
        while chunks[-1][0]:
            if len(chunks) * (width - 1) >= 64:
                raise FormatError("a number is longer than 64 bits")
            chunks.append(self._peek(self.position + len(chunks) * width, width))
        value = sum(chunk[1:].uint << at * (width - 1) for at, chunk in enumerate(chunks))
        text = " ".join([chunk.bin for chunk in chunks])
        return self._take(Field(role, self.position, len(chunks) * width, text, value % 2**64))

    def _align(self) -> None:
        if self.position % _WORD:
            self._fixed(-self.position % _WORD, "padding")

    def _take(self, read: Field) -> int:
        self.fields.append(read)
        self.position += read.width
        return read.value

    def _peek(self, position: int, width: int) -> Bits:
        if position + width > self._size:
            raise FormatError("the file ends in the middle of a block")
        return self._bits[self._size - position - width : self._size - position]
