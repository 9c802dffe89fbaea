"""The bitstream encoder."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter, write_u32_le
from mypy_extensions import i64, u8, u32

from bcio.bitstream.abbreviations import (
    BLOCKINFO,
    CHAR6,
    CHAR6_ALPHABET,
    DEFINE_ABBREVIATION_ID,
    END_BLOCK_ID,
    ENTER_BLOCK_ID,
    FIRST_DEFINED_ID,
    FIXED,
    LITERAL,
    SET_BLOCK_ID,
    UNABBREVIATED_ID,
    VBR,
    Abbreviation,
    Encoding,
)
from bcio.errors import FormatError

_CHAR6_CODES: Final = [CHAR6_ALPHABET.find(bytes([byte])) for byte in range(256)]
#: Only records of lower codes are abbreviated without being asked.
_INDEXED_CODES: Final = 256


class _Choice:
    """An abbreviation worth trying for a record's code, and the one to try after it."""

    def __init__(self, id: i64, abbreviation: Abbreviation) -> None:
        self.id = id
        self.abbreviation = abbreviation
        self.next: _Choice | None = None


class _Table:
    """The abbreviations in force, and for each record code the first that is worth trying."""

    def __init__(self) -> None:
        self.abbreviations: list[Abbreviation] = []
        self.choices: list[_Choice | None] = []

    def add(self, abbreviation: Abbreviation) -> None:
        code = abbreviation.code.value
        if abbreviation.code.kind == LITERAL and code < _INDEXED_CODES:
            choice = _Choice(FIRST_DEFINED_ID + len(self.abbreviations), abbreviation)
            self.choices += [None] * (code + 1 - len(self.choices))
            last = self.choices[code]
            if last is None:
                self.choices[code] = choice
            else:
                while last.next is not None:
                    last = last.next
                last.next = choice
        self.abbreviations.append(abbreviation)

    def copy(self) -> _Table:
        twin = _Table()
        for abbreviation in self.abbreviations:
            twin.add(abbreviation)
        return twin


class _Scope:
    """An open block. `body` is the byte offset that follows its length field."""

    def __init__(self, block_id: int, width: i64, body: int, table: _Table) -> None:
        self.block_id = block_id
        self.width = width
        self.body = body
        #: Shared with BLOCKINFO until the block defines an abbreviation of its own.
        self.table = table
        self.owns_table = False


class StreamWriter:
    """Writes blocks and records, and patches the lengths of the blocks."""

    def __init__(self, magic: bytes = b"") -> None:
        self._out = BytesWriter()
        self._out.write(magic)
        self._bits: i64 = 0
        self._count: i64 = 0
        self._scope = _Scope(-1, 2, 0, _Table())
        self._outer: list[_Scope] = []
        self._block_info: dict[int, _Table] = {}
        self._described: _Table | None = None

    @property
    def position(self) -> int:
        return int(len(self._out) * 8 + self._count)

    def getvalue(self, start: int = 0) -> bytes:
        """The whole words written so far, from byte `start`."""
        return self._out.getvalue()[start:]

    def enter(self, block_id: int, width: int) -> None:
        self.fixed(ENTER_BLOCK_ID, self._scope.width)
        self.vbr(block_id, 8)
        self.vbr(width, 4)
        self.align()
        self.fixed(0, 32)
        if block_id == BLOCKINFO:
            self._block_info = {}
            self._described = None
        table = self._block_info.get(block_id) or _Table()
        self._outer.append(self._scope)
        self._scope = _Scope(block_id, width, len(self._out), table)

    def leave(self) -> None:
        self.fixed(END_BLOCK_ID, self._scope.width)
        self.align()
        body = self._scope.body
        self.patch_word(body * 8 - 32, (len(self._out) - body) // 4)
        self._scope = self._outer.pop()

    def define(self, abbreviation: Abbreviation) -> None:
        """Define an abbreviation for this block or, in BLOCKINFO, for the block last named."""
        scope = self._scope
        if not scope.owns_table:
            scope.table, scope.owns_table = scope.table.copy(), True
        table = self._described if scope.block_id == BLOCKINFO else scope.table
        if table is None:
            raise FormatError("an abbreviation comes before the block that it is for is named")
        self.fixed(DEFINE_ABBREVIATION_ID, self._scope.width)
        self.vbr(len(abbreviation.encodings), 5)
        for encoding in abbreviation.encodings:
            if encoding.kind == LITERAL:
                self.fixed(1, 1)
                self.vbr(encoding.value, 8)
                continue
            self.fixed(encoding.kind << 1, 4)
            if encoding.kind <= VBR:
                self.vbr(encoding.value, 5)
        table.add(abbreviation)

    def record(self, code: int, operands: list[int], blob: bytes | None = None) -> None:
        """Write a record with the first abbreviation that can hold it, or else with none."""
        choices = self._scope.table.choices
        choice = choices[code] if 0 <= code < len(choices) else None
        while choice is not None:
            if _fits(choice.abbreviation, operands, blob):
                self._abbreviated(choice.id, choice.abbreviation, code, operands, blob)
                return
            choice = choice.next
        self.record_as(UNABBREVIATED_ID, code, operands, blob)

    def byte_record(self, code: int, data: bytes) -> None:
        """`record(code, list(data))` without the list, which takes eight times the memory."""
        choices, kinds = self._scope.table.choices, list(set(data))
        choice = choices[code] if 0 <= code < len(choices) else None
        while choice is not None and not _fits(choice.abbreviation, kinds, None):
            choice = choice.next
        element = None if choice is None else choice.abbreviation.element
        if choice is None or element is None or choice.abbreviation.scalars:
            self.record(code, list(data))
            return
        self._begin(choice.id)
        self.vbr(len(data), 6)
        for byte in data:
            self._scalar(element, byte)

    def record_as(self, chosen: int, code: int, operands: list[int], blob: bytes | None) -> None:
        """Write a record with the abbreviation whose id is `chosen`."""
        scope = self._scope
        if chosen == UNABBREVIATED_ID and blob is None:
            self.fixed(UNABBREVIATED_ID, scope.width)
            self.vbr(code, 6)
            self.vbr(len(operands), 6)
            for operand in operands:
                self.vbr(operand, 6)
        else:
            known = scope.table.abbreviations
            index = chosen - FIRST_DEFINED_ID
            if not (
                0 <= index < len(known)
                and _holds(known[index].code, code)
                and _fits(known[index], operands, blob)
            ):
                raise FormatError(f"abbreviation {chosen} cannot hold this record of code {code}")
            self._abbreviated(chosen, known[index], code, operands, blob)
        if scope.block_id == BLOCKINFO and code == SET_BLOCK_ID and operands:
            self._described = self._block_info.setdefault(operands[0], _Table())

    def patch_word(self, position: int, value: int) -> None:
        """Fill in 32 bits that were written as zeros at bit `position`."""
        at: i64 = position // 8
        rest: i64 = value << position % 8
        while rest:
            self._out[at] = u8(i64(self._out[at]) | rest & 0xFF)
            rest >>= 8
            at += 1

    def _begin(self, chosen: i64) -> None:
        if chosen >> self._scope.width:
            raise FormatError(f"abbreviation id {chosen} is too wide for its block")
        self.fixed(chosen, self._scope.width)

    def _abbreviated(
        self, chosen: i64, layout: Abbreviation, code: int, operands: list[int], blob: bytes | None
    ) -> None:
        self._begin(chosen)
        self._scalar(layout.code, code)
        index: i64 = 0
        for encoding in layout.scalars:
            self._scalar(encoding, operands[index])
            index += 1
        element = layout.element
        if element is not None:
            count: i64 = len(operands)
            self.vbr(count - index, 6)
            while index < count:
                self._scalar(element, operands[index])
                index += 1
        if blob is not None:
            self.vbr(len(blob), 6)
            self.align()
            self._out.write(blob)
            self._out.write(bytes(-len(blob) % 4))

    def _scalar(self, encoding: Encoding, value: int) -> None:
        width = encoding.width
        if width == 0:
            return
        if encoding.kind == VBR:
            self.vbr(value, width)
        elif encoding.kind == CHAR6:
            self.fixed(_CHAR6_CODES[value], 6)
        elif width <= 32:
            self.fixed(value, width)
        else:
            self.fixed(value & 0xFFFFFFFF, 32)
            self.fixed(value >> 32, width - 32)

    def vbr(self, value: int, width: i64) -> None:
        step = width - 1
        more: i64 = 1 << step
        if not 0 <= value < 0x40000000:
            if value < 0 or value > 0xFFFFFFFFFFFFFFFF:
                raise FormatError(f"{value} does not fit an operand of 64 bits")
            while value >= 0x2000000000000000:
                low: i64 = value & int(more - 1)
                self.fixed(low | more, width)
                value >>= int(step)
        rest: i64 = value
        while rest >= more:
            self.fixed(rest & (more - 1) | more, width)
            rest >>= step
        self.fixed(rest, width)

    def fixed(self, value: i64, width: i64) -> None:
        """At most 32 bits."""
        bits = self._bits | value << self._count
        count = self._count + width
        if count >= 32:
            write_u32_le(self._out, u32(bits & 0xFFFFFFFF))
            bits >>= 32
            count -= 32
        self._bits = bits
        self._count = count

    def align(self) -> None:
        if self._count:
            self.fixed(0, 32 - self._count)


def _fits(abbreviation: Abbreviation, operands: list[int], blob: bytes | None) -> bool:
    element = abbreviation.element
    count: i64 = len(operands)
    scalars: i64 = len(abbreviation.scalars)
    if count < scalars or (count > scalars and element is None):
        return False
    if abbreviation.has_blob != (blob is not None) or abbreviation.fault is not None:
        return False
    index: i64 = 0
    for encoding in abbreviation.scalars:
        if not _holds(encoding, operands[index]):
            return False
        index += 1
    if element is not None and element.kind != VBR:
        while index < count:
            if not _holds(element, operands[index]):
                return False
            index += 1
    return True


def _holds(encoding: Encoding, value: int) -> bool:
    if encoding.kind == FIXED:
        return value >> encoding.value == 0
    if encoding.kind == CHAR6:
        return 0 <= value < 256 and _CHAR6_CODES[value] >= 0
    return encoding.width > 0 or value == encoding.value
