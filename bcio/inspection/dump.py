"""Any bitstream as text: its blocks and records, and if asked, the bits of every field."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from bcio.bitstream.abbreviations import BLOCKINFO, ENTER_BLOCK_ID, UNABBREVIATED_ID
from bcio.bitstream.cursor import Cursor
from bcio.bitstream.entries import Entry, Field, read_entries
from bcio.containers import formats, joined
from bcio.containers.members import Member, NoBitcodeError
from bcio.containers.search import find_bitcode, member_name
from bcio.errors import FormatError
from bcio.inspection.fields import Named, Surroundings, listed, name_record, quoted
from bcio.io.loading import chosen_entries, find_entries, is_text
from bcio.ir.context import Context
from bcio.records.generated import blocks, module, tables
from bcio.records.generated.shapes import BLOCKS
from bcio.support import strings

if TYPE_CHECKING:
    from bcio.bitstream.reference import ReferenceDecoder

Sink = Callable[[str], object]

_INDENT = "  "
_SIGNATURE_SIZE = 4


def dump_file(
    data: bytes, name: str, choice: str | None, shows_bits: bool, context: Context, write: Sink
) -> None:
    """Write all that comes before any damage, and then raise the error. Text is assembled first."""
    damage = None
    try:
        members = _members(data, name, choice, context)
    except FormatError as error:
        start = data.find(joined.MAGIC)
        if start < 0 or choice is not None or isinstance(error, NoBitcodeError):
            raise
        # The container is damaged, but its first bitstream can still be found by its signature.
        members, damage = [Member(data[start:], (f"byte {start}",))], error
    for index, member in enumerate(members):
        place = strings.printable(member_name(name, member.path))
        write(("\n" if index else "") + f"; {place}\n")
        try:
            _Dumper(member.bitcode, shows_bits, write).run()
        except FormatError as error:
            raise (damage or error.within(place)) from None
        if member.stray_bytes:
            write(f"; {member.stray_bytes} bytes nearby are neither bitcode nor padding\n")
    if damage is not None:
        raise damage


def _members(data: bytes, name: str, choice: str | None, context: Context) -> list[Member]:
    if is_text(data):
        from bcio.io.saving import encode_file

        (entry,) = chosen_entries(find_entries(data, name), choice, name)
        return find_bitcode(encode_file([entry.read(context)]), name)
    if choice is not None:
        entries = chosen_entries(find_entries(data, name), choice, name)
        return list({id(each.member): each.member for each in entries if each.member}.values())
    try:
        return find_bitcode(data, name)
    except NoBitcodeError:
        if formats.recognise(data) is not None or not _begins_with_block(data):
            raise
    return [Member(data)]


def _begins_with_block(data: bytes) -> bool:
    """A bitstream may have any signature, so this goes by the header of its first block."""
    cursor = Cursor(data)
    if len(data) <= _SIGNATURE_SIZE or data[_SIGNATURE_SIZE] & 3 != ENTER_BLOCK_ID:
        return False
    try:
        cursor.advance()
    except FormatError:
        return False
    # Zeros align the length that follows the block's id and width.
    return data[_SIGNATURE_SIZE + 3] == 0


class _Dumper:
    def __init__(self, data: bytes, shows_bits: bool, write: Sink) -> None:
        self.data = data
        self.shows_bits = shows_bits
        self.write = write
        self.is_ir = data.startswith(joined.MAGIC)
        self.around = Surroundings()
        self.open: list[int] = []
        # What the stream's BLOCKINFO calls its blocks and records.
        self.described = -1
        self.block_names: dict[int, str] = {}
        self.record_names: dict[tuple[int, int], str] = {}

    def run(self) -> None:
        self.write(f"signature {quoted(list(self.data[:_SIGNATURE_SIZE]))}\n")
        decoder, entries = self._decode()
        try:
            for entry in entries:
                self._show(entry)
        except FormatError as error:
            if not isinstance(decoder, Cursor):
                self._show_fields(decoder.fields, [], len(self.open))
            block = f"{self._block_name(self.open[-1])} block" if self.open else "top level"
            raise error.within(f"{block}: entry at bit {decoder.start}") from None
        rest = self.data[decoder.position // 8 :]
        if rest:
            self.write(f"trailing bytes {quoted(list(rest))}\n")

    def _decode(self) -> tuple[Cursor | ReferenceDecoder, Iterator[Entry]]:
        if self.shows_bits:
            from bcio.bitstream.reference import ReferenceDecoder

            decoder = ReferenceDecoder(self.data)
            return decoder, iter(decoder)
        cursor = Cursor(self.data)
        return cursor, read_entries(cursor)

    def _show(self, entry: Entry) -> None:
        depth = len(self.open)
        named: list[Named] = []
        if entry.kind == "enter":
            self.open.append(entry.block_id)
            name = self._block_name(entry.block_id)
            text = f"{name} (block {entry.block_id}, {entry.size} bytes) {{"
        elif entry.kind == "leave":
            self.open.pop()
            text, depth = "}", depth - 1
        elif entry.defined is not None:
            text = "abbreviation " + " ".join(map(repr, entry.defined.encodings))
        else:
            text, named = self._record(entry)
            self._learn_from(entry)
        self.write(f"{entry.position:9}  {_INDENT * depth}{text}\n")
        if self.shows_bits:
            self._show_fields(entry.fields, named, depth)

    def _record(self, entry: Entry) -> tuple[str, list[Named]]:
        found = None
        if self.is_ir or entry.block_id == BLOCKINFO:
            found = name_record(entry.block_id, entry.code, entry.operands, self.around)
        name, named = found or (
            self.record_names.get((entry.block_id, entry.code), f"record {entry.code}"),
            [listed("operands", entry.operands)] if entry.operands else [],
        )
        words = [name, *[f"{field.name}={field.text}" for field in named]]
        if entry.blob is not None:
            words.append(f'blob="{strings.escape_bytes(entry.blob)}"')
        if entry.abbreviation_id != UNABBREVIATED_ID:
            words.append(f"(abbreviation {entry.abbreviation_id})")
        return " ".join(words), named

    def _learn_from(self, entry: Entry) -> None:
        key, operands = (entry.block_id, entry.code), entry.operands
        if not operands:
            return
        if key == (blocks.MODULE, module.VERSION):
            self.around.module_version = operands[0]
        elif key == (BLOCKINFO, tables.SETBID):
            self.described = operands[0]
        elif key == (BLOCKINFO, tables.BLOCKNAME):
            self.block_names[self.described] = _given_name(operands)
        elif key == (BLOCKINFO, tables.SETRECORDNAME):
            self.record_names[self.described, operands[0]] = _given_name(operands[1:])

    def _block_name(self, block_id: int) -> str:
        if block_id in BLOCKS and (self.is_ir or block_id == BLOCKINFO):
            return BLOCKS[block_id][0]
        return self.block_names.get(block_id, "UNKNOWN")

    def _show_fields(self, fields: list[Field], named: list[Named], depth: int) -> None:
        names = (
            each.name if each.taken == 1 else f"{each.name}[{index}]"
            for each in named
            for index in range(each.taken)
        )
        for field in fields:
            role = next(names, field.role) if field.role == "operand" else field.role
            value = f"{field.value} bytes" if field.role == "blob" else field.value
            bits = f"+{field.width:<3} {field.bits or '-':<20}"
            self.write(f"{field.position:9}  {_INDENT * depth}| {bits} {role} = {value}\n")


def _given_name(operands: list[int]) -> str:
    """It is shown on every line that it names, so a long one is cut."""
    return strings.escape_bytes(bytes([min(operand, 255) for operand in operands[:80]]))
