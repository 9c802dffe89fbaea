"""The fast bitstream decoder: a cursor over blocks and records."""

from __future__ import annotations

from typing import Final

from librt.strings import read_u32_le
from mypy_extensions import i64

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

# What `Cursor.advance` returns in place of a record's code.
END: Final = -1
BLOCK: Final = -2
ABBREVIATION: Final = -3

MAX_BLOCK_DEPTH: Final = 64
MAX_ABBREVIATION_LENGTH: Final = 256
TOP_LEVEL: Final = -1

BlockInfo = dict[int, list[Abbreviation]]


class _Scope:
    """An open block."""

    def __init__(self, block_id: int, width: i64, end: i64, known: list[Abbreviation]) -> None:
        self.block_id = block_id
        self.width = width
        self.end = end
        self.abbreviations = known


class Cursor:
    """Reads a stream entry by entry. Positions are bit offsets from the start of `data`.

    After `advance` returns BLOCK, call either `enter` or `skip`.
    """

    def __init__(self, data: bytes, position: int = 32, info: BlockInfo | None = None) -> None:
        self.data = data
        self.block_info: BlockInfo = {} if info is None else info
        #: Whether `advance` also stops at the definition of an abbreviation.
        self.reports_abbreviations = False

        # The entry last read.
        self.start: i64 = position
        self.code = END
        self.operands: list[int] = []
        self.blob: bytes | None = None
        self.abbreviation_id: i64 = 0
        self.defined: Abbreviation | None = None
        self.block_id = TOP_LEVEL
        self.block_width: i64 = 0
        self.block_end: i64 = 0

        self._size: i64 = len(data)
        self._next_byte: i64 = 0
        self._bits: i64 = 0
        self._count: i64 = 0
        self._scope = _Scope(TOP_LEVEL, 2, len(data) * 8, [])
        self._outer: list[_Scope] = []
        self._described: list[Abbreviation] | None = None
        self.seek(position)

    @property
    def position(self) -> int:
        return self._next_byte * 8 - self._count

    @property
    def current_block(self) -> int:
        """The id of the innermost open block, or TOP_LEVEL."""
        return self._scope.block_id

    @property
    def open_blocks(self) -> list[int]:
        """The ids of the open blocks, outermost first."""
        return [scope.block_id for scope in [*self._outer, self._scope][1:]]

    @property
    def scope_end(self) -> int:
        """Where the innermost open block says that it ends."""
        return min(int(self._scope.end), len(self.data) * 8)

    def seek(self, position: int) -> None:
        self._next_byte = position // 32 * 4
        self._bits = 0
        self._count = 0
        self._fixed(position % 32)

    def fork(self) -> Cursor:
        """A cursor that stands before the same block as this one, to enter it later."""
        twin = Cursor(self.data, self.position, self.block_info)
        twin.start = self.start
        twin.block_id = self.block_id
        twin.block_width = self.block_width
        twin.block_end = self.block_end
        return twin

    def advance(self) -> int:
        """Read the next entry. The result is a record's code, or END, BLOCK or ABBREVIATION."""
        while True:
            scope = self._scope
            self.start = self._next_byte * 8 - self._count
            self.code = END
            if self.start >= scope.end:
                raise FormatError("the block runs past its stated length")
            chosen = self._fixed(scope.width)
            self.abbreviation_id = chosen
            if chosen >= FIRST_DEFINED_ID:
                if chosen - FIRST_DEFINED_ID >= len(scope.abbreviations):
                    raise FormatError(f"abbreviation {chosen} is not defined")
                self._abbreviated(scope.abbreviations[chosen - FIRST_DEFINED_ID])
            elif chosen == UNABBREVIATED_ID:
                self._unabbreviated()
            elif chosen == END_BLOCK_ID:
                self._leave()
                return END
            elif chosen == ENTER_BLOCK_ID:
                self._block_header()
                return BLOCK
            elif chosen == DEFINE_ABBREVIATION_ID:
                self._define()
                if self.reports_abbreviations:
                    return ABBREVIATION
                continue
            if scope.block_id == BLOCKINFO and self.code == SET_BLOCK_ID:
                self._describe_block()
            return self.code

    def next_record(self) -> int:
        """Like `advance`, but passes over nested blocks."""
        code = self.advance()
        while code == BLOCK:
            self.skip()
            code = self.advance()
        return code

    def enter(self) -> None:
        if len(self._outer) >= MAX_BLOCK_DEPTH:
            raise FormatError(f"blocks are nested more than {MAX_BLOCK_DEPTH} deep")
        if self.block_id == BLOCKINFO:
            # A new table, so that cursors forked earlier keep the one they knew.
            self.block_info = {}
            self._described = None
        inherited = self.block_info.get(self.block_id)
        known = [] if inherited is None else inherited.copy()
        self._outer.append(self._scope)
        self._scope = _Scope(self.block_id, self.block_width, self.block_end, known)

    def skip(self) -> None:
        """Pass over the block. BLOCKINFO is read all the same, since later blocks depend on it."""
        if self.block_id != BLOCKINFO:
            if self.block_end > self._size * 8:
                raise FormatError("the file ends in the middle of a block")
            self.seek(self.block_end)
            return
        self.enter()
        while self.next_record() != END:
            pass

    # Entries

    def _unabbreviated(self) -> None:
        self.code = self._vbr(6)
        count = self._length(6)
        operands = [0] * count
        index: i64 = 0
        while index < count:
            chunk = self._fixed(6)
            if chunk >= 32:
                operands[index] = self._vbr_from(chunk, 6)
            elif chunk:
                operands[index] = chunk
            index += 1
        self.operands = operands
        self.blob = None

    def _abbreviated(self, abbreviation: Abbreviation) -> None:
        if abbreviation.fault is not None:
            raise FormatError(abbreviation.fault)
        self.code = self._scalar(abbreviation.code)
        operands = [self._scalar(encoding) for encoding in abbreviation.scalars]
        element = abbreviation.element
        if element is not None:
            count = self._length(element.width)
            while count:
                operands.append(self._scalar(element))
                count -= 1
        self.operands = operands
        self.blob = self._blob() if abbreviation.has_blob else None

    def _blob(self) -> bytes:
        size = self._length(8)
        self._align()
        first = self._next_byte
        if first + size > self._size:
            raise FormatError("the file ends in the middle of a blob")
        self._next_byte = first + (size + 3) // 4 * 4
        return self.data[first : first + size]

    def _block_header(self) -> None:
        self.block_id = self._vbr(8)
        width = self._vbr(4)
        if not 1 <= width <= 32:
            raise FormatError(f"block {self.block_id} has abbreviation ids of {width} bits")
        self.block_width = width
        self._align()
        words = self._fixed(32)
        self.block_end = self._next_byte * 8 + words * 32
        if self._outer and self.block_end > self._scope.end:
            raise FormatError(f"block {self.block_id} is longer than the block around it")

    def _leave(self) -> None:
        if not self._outer:
            raise FormatError("a block ends where none is open")
        self._align()
        if self._next_byte * 8 != self._scope.end:
            raise FormatError("the block does not end at its stated length")
        self._scope = self._outer.pop()

    def _define(self) -> None:
        encodings: list[Encoding] = []
        count = self._vbr(5)
        # A literal takes no bits in a record, so a long run of them would make work from nothing.
        if count > MAX_ABBREVIATION_LENGTH:
            raise FormatError(f"an abbreviation has more than {MAX_ABBREVIATION_LENGTH} fields")
        for _ in range(count):
            if self._fixed(1):
                encodings.append(Encoding(LITERAL, self._vbr(8)))
                continue
            kind = self._fixed(3)
            if kind == LITERAL:
                raise FormatError("an abbreviation has the unknown encoding 0")
            encodings.append(Encoding(kind, self._vbr(5) if kind <= VBR else 0))
        defined = Abbreviation(encodings)
        self.defined = defined
        if self._scope.block_id != BLOCKINFO:
            self._scope.abbreviations.append(defined)
        elif self._described is None:
            raise FormatError("an abbreviation comes before the block that it is for is named")
        else:
            self._described.append(defined)

    def _describe_block(self) -> None:
        if not self.operands:
            raise FormatError("the record names no block")
        self._described = self.block_info.setdefault(self.operands[0], [])

    # Fields

    def _length(self, bits_each: i64) -> i64:
        count = self._vbr(6)
        # In Python's integers, since the product may not fit a machine word.
        if count * int(bits_each) > len(self.data) * 8 - self.position:
            raise FormatError(
                f"{count} operands are declared, more than the rest of the file holds"
            )
        return count

    def _scalar(self, encoding: Encoding) -> int:
        kind = encoding.kind
        width = encoding.width
        if kind == FIXED:
            if width <= 32:
                return self._fixed(width)
            low: int = self._fixed(32)
            high: int = self._fixed(width - 32)
            return high << 32 | low
        if kind == CHAR6:
            return CHAR6_ALPHABET[self._fixed(6)]
        if width == 0:
            return encoding.value
        return self._vbr(width)

    def _vbr(self, width: i64) -> int:
        chunk = self._fixed(width)
        if chunk >> (width - 1):
            return self._vbr_from(chunk, width)
        return chunk

    def _vbr_from(self, chunk: i64, width: i64) -> int:
        """The rest of a variable-width number whose first chunk says that more follow."""
        step = width - 1
        more: i64 = 1 << step
        value = chunk - more
        shift = step
        while shift + step < 62:
            chunk = self._fixed(width)
            if chunk < more:
                return value | chunk << shift
            value |= (chunk - more) << shift
            shift += step
        # Past what a machine word holds safely, go on with Python's integers.
        wide: int = value
        while shift < 64:
            chunk = self._fixed(width)
            payload: int = chunk & (more - 1)
            wide |= payload << int(shift)
            if chunk < more:
                return wide & 0xFFFFFFFFFFFFFFFF
            shift += step
        raise FormatError("a number is longer than 64 bits")

    def _fixed(self, width: i64) -> i64:
        """At most 32 bits."""
        if self._count < width:
            self._refill()
        bits = self._bits
        self._bits = bits >> width
        self._count -= width
        return bits & ((1 << width) - 1)

    def _refill(self) -> None:
        at = self._next_byte
        if at + 4 > self._size:
            raise FormatError("the file ends in the middle of a block")
        self._bits |= i64(read_u32_le(self.data, at)) << self._count
        self._count += 32
        self._next_byte = at + 4

    def _align(self) -> None:
        # The buffer is refilled a word at a time and only on need, so it holds under one word.
        self._bits = 0
        self._count = 0


def read_vbr6_run(data: bytes, count: int) -> list[int]:
    """`count` numbers that follow one another in 6-bit chunks."""
    cursor = Cursor(data + bytes(-len(data) % 4), 0)
    return [cursor._vbr(6) for _ in range(count)]
