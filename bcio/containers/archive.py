"""ar archives in their GNU, BSD and Windows forms. A Rust rlib is one of these."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bcio.containers import archive_index
from bcio.containers.archive_index import Symbol
from bcio.containers.members import Part
from bcio.containers.view import MAX_NAME_BYTES, View, name_from
from bcio.errors import FormatError
from bcio.support import strings

MAGIC = b"!<arch>\n"

# A header is text: a name, a time, an owner, a group, a mode, a size and two closing bytes.
_HEADER_SIZE = 60
_NAME = slice(0, 16)
_SIZE = slice(48, 58)
_CLOSING = b"`\n"
_BSD_LONG_NAME = b"#1/"
_GNU_LONG_NAMES = "//"
_END_OF_LONG_NAME = re.compile(rb"/?\n|\0")
# BSD pads a long name so that the contents begin at a multiple of this, as Apple's linker needs.
_BSD_ALIGNMENT = 8
# A Windows library has two.
_MAX_INDEXES = 2


@dataclass
class _Entry:
    name: str
    data: bytes
    header: bytes
    offset: int = -1

    @property
    def is_file(self) -> bool:
        """Whether it is a member, and not a table of the archive's own."""
        is_table = self.name == _GNU_LONG_NAMES or self.name in archive_index.NAMES
        return not is_table and not self.name.startswith("/<")

    def encode(self, offset: int) -> bytes:
        field, long_name = self.header[_NAME], b""
        if _bsd_name_size(field) is not None:
            long_name = strings.encode(self.name)
            long_name += bytes(-(offset + _HEADER_SIZE + len(long_name)) % _BSD_ALIGNMENT)
            field = b"%b%-13d" % (_BSD_LONG_NAME, len(long_name))
        size = len(long_name) + len(self.data)
        header = field + self.header[_NAME.stop : _SIZE.start] + b"%-10d" % size + _CLOSING
        return header + long_name + self.data + b"\n" * (size % 2)


@dataclass
class Rewritten:
    """A member's new contents, and what becomes of its symbols in the index."""

    data: bytes
    #: The symbols that it defines now; None if they are those of machine code, which stays.
    symbols: list[bytes] | None = None
    #: Those that it defined before. Others in the index, as from inline assembly, stay there.
    old_symbols: frozenset[bytes] = frozenset()
    #: Whether its symbols belong in the ARM64EC index, if the archive has one.
    is_ec: bool = False


def is_archive(data: bytes) -> bool:
    return data.startswith(MAGIC)


def files(view: View) -> Iterator[Part]:
    return (Part(entry.name, entry.data) for entry in _entries(view) if entry.is_file)


def _entries(view: View) -> Iterator[_Entry]:
    long_names = b""
    at = len(MAGIC)
    while at < len(view.data):
        header = view.cut(at, _HEADER_SIZE, "a member's header")
        if not header.endswith(_CLOSING) or not header[_SIZE].strip().isdigit():
            raise FormatError(f"the member's header at {at} is damaged")
        data = view.cut(at + _HEADER_SIZE, int(header[_SIZE]), "a member")
        following = at + _HEADER_SIZE + len(data) + len(data) % 2
        raw = header[_NAME].rstrip(b" ")
        if (size := _bsd_name_size(raw)) is not None:
            if size > len(data):
                raise FormatError(f"the member at {at} is shorter than its own name")
            raw, data = data[:size], data[size:]
        elif raw.startswith(b"/") and raw[1:].isdigit():
            raw = _long_name(long_names, int(raw[1:]))
        elif not raw.startswith(b"/"):
            raw = raw.removesuffix(b"/")
        entry = _Entry(name_from(raw), data, header, at)
        long_names = data if entry.name == _GNU_LONG_NAMES else long_names
        yield entry
        at = following


def _bsd_name_size(field: bytes) -> int | None:
    """In BSD's long form, the field gives the size of a name that comes before the contents."""
    digits = field[len(_BSD_LONG_NAME) :].rstrip(b" ")
    return int(digits) if field.startswith(_BSD_LONG_NAME) and digits.isdigit() else None


def _long_name(table: bytes, at: int) -> bytes:
    end = _END_OF_LONG_NAME.search(table, at, at + MAX_NAME_BYTES + 2)
    if end is None:
        raise FormatError(f"the table of long names has none at {at}")
    return table[at : end.start()]


def rewrite_archive(data: bytes, rewrite: Callable[[Part], Rewritten | None]) -> bytes:
    """The archive with the members that `rewrite` replaces, and an index that fits them.

    Names, order, times and modes stay. An archive with no index gets one only if the symbols of
    all its members are known.
    """
    view = View(data)
    entries = list(_entries(view))
    indexes = [entry for entry in entries if entry.name in archive_index.NAMES]
    members = [entry for entry in entries if entry.is_file]
    if len(indexes) > _MAX_INDEXES:
        raise FormatError(f"the archive has {len(indexes)} indexes")
    listed = _listed_symbols(view, indexes, members)
    ec_index = next((entry for entry in entries if entry.name == archive_index.EC_NAME), None)
    listed_ec: list[list[bytes]] = [[] for _ in members]
    if ec_index is not None:
        for name, number in archive_index.read_ec(View(ec_index.data, view), len(members)):
            listed_ec[number].append(name)
    are_all_known = True
    for number, member in enumerate(members):
        new = rewrite(Part(member.name, member.data))
        if new is not None:
            member.data = new.data
        if new is None or new.symbols is None:
            are_all_known = False
        else:
            gone = new.old_symbols.difference(new.symbols)
            kept = [name for name in listed[number] + listed_ec[number] if name not in gone]
            names = list(dict.fromkeys([*kept, *new.symbols]))
            is_ec = new.is_ec and ec_index is not None
            listed[number], listed_ec[number] = ([], names) if is_ec else (names, [])
    if members and are_all_known and not indexes:
        # In the GNU form, the field of every name has a slash.
        indexes = [_new_index(b"/" not in members[0].header[_NAME].removeprefix(_BSD_LONG_NAME))]
        entries.insert(0, indexes[0])
    if ec_index is not None:
        ec_index.data = archive_index.build_ec(_numbered(listed_ec))
    return _assemble(entries, indexes, _numbered(listed))


def _numbered(listed: list[list[bytes]]) -> list[Symbol]:
    return [Symbol(name, number) for number, names in enumerate(listed) for name in names]


def _listed_symbols(view: View, indexes: list[_Entry], members: list[_Entry]) -> list[list[bytes]]:
    """For each member, its symbols in the index. A second index only repeats the first."""
    listed: dict[int, list[bytes]] = {member.offset: [] for member in members}
    for index in indexes[:1]:
        for name, offset in archive_index.read(index.name, View(index.data, view)):
            if offset not in listed:
                shown = strings.printable(strings.decode(name))
                raise FormatError(f"the index puts {shown} at {offset}, where no member begins")
            listed[offset].append(name)
    return list(listed.values())


def _new_index(is_bsd: bool) -> _Entry:
    name, field = ("__.SYMDEF", _BSD_LONG_NAME + b"0") if is_bsd else ("/", b"/")
    return _Entry(name, b"", b"%-16s%-12d%-6d%-6d%-8d%-10d" % (field, 0, 0, 0, 0, 0) + _CLOSING)


def _assemble(entries: list[_Entry], indexes: list[_Entry], symbols: list[Symbol]) -> bytes:
    offsets = [0] * sum(entry.is_file for entry in entries)
    # An index's size does not depend on the offsets in it, so the first round settles those.
    for _ in range(2):
        for rank, index in enumerate(indexes):
            index.data = archive_index.build(index.name, rank, symbols, offsets)
        offsets, archive = [], bytearray(MAGIC)
        for entry in entries:
            if entry.is_file:
                offsets.append(len(archive))
            archive += entry.encode(len(archive))
    return bytes(archive)
