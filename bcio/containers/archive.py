"""ar archives in their GNU, BSD and Windows forms. A Rust rlib is one of these."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bcio import strings
from bcio.containers import archive_index
from bcio.containers.archive_index import Symbol
from bcio.containers.members import Part
from bcio.containers.view import MAX_NAME_BYTES, View, name_from
from bcio.errors import FormatError

MAGIC = b"!<arch>\n"

# A header is text: a name, a time, an owner, a group, a mode, a size and two closing bytes.
_HEADER_SIZE = 60
_NAME = slice(0, 16)
_SIZE = slice(48, 58)
_CLOSING = b"`\n"
_BSD_LONG_NAME = b"#1/"
_GNU_LONG_NAMES = "//"
_END_OF_LONG_NAME = re.compile(rb"/?\n|\0")
# Apple's linker wants members at multiples of eight bytes.
_BSD_ALIGNMENT = 8


@dataclass
class _Entry:
    name: str
    data: bytes
    #: Its header, followed by its name if that is in BSD's long form.
    header: bytes
    offset: int = -1

    @property
    def is_file(self) -> bool:
        """Whether it is a member, and not a table of the archive's own."""
        is_table = self.name == _GNU_LONG_NAMES or self.name in archive_index.NAMES
        return not is_table and not self.name.startswith("/<")

    def encode(self) -> bytes:
        size = len(self.header) - _HEADER_SIZE + len(self.data)
        header = self.header[: _SIZE.start] + b"%-10d" % size + self.header[_SIZE.stop :]
        return header + self.data + b"\n" * (size % 2)


@dataclass
class Rewritten:
    """A member's new contents, and what becomes of its symbols in the index."""

    data: bytes
    #: The symbols that it defines now; None if they are those of machine code, which stays.
    symbols: list[bytes] | None = None
    #: Those that it defined before. Others in the index, as from inline assembly, stay there.
    old_symbols: frozenset[bytes] = frozenset()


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
        if raw.startswith(_BSD_LONG_NAME) and raw[len(_BSD_LONG_NAME) :].isdigit():
            size = int(raw[len(_BSD_LONG_NAME) :])
            if size > len(data):
                raise FormatError(f"the member at {at} is shorter than its own name")
            raw, header, data = data[:size], header + data[:size], data[size:]
        elif raw.startswith(b"/") and raw[1:].isdigit():
            raw = _long_name(long_names, int(raw[1:]))
        elif not raw.startswith(b"/"):
            raw = raw.removesuffix(b"/")
        entry = _Entry(name_from(raw), data, header, at)
        long_names = data if entry.name == _GNU_LONG_NAMES else long_names
        yield entry
        at = following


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
    is_bsd = any(not entry.header[_NAME].strip().startswith(b"/") for entry in indexes) or (
        not any(b"/" in entry.header[_NAME].removeprefix(_BSD_LONG_NAME) for entry in entries)
    )
    listed = _listed_symbols(view, indexes, members)
    are_all_known = True
    for number, member in enumerate(members):
        new = rewrite(Part(member.name, member.data))
        if new is not None:
            padding = (len(member.data) - len(new.data)) % _BSD_ALIGNMENT if is_bsd else 0
            member.data = new.data + bytes(padding)
        if new is None or new.symbols is None:
            are_all_known = False
        else:
            gone = new.old_symbols.difference(new.symbols)
            kept = [name for name in listed[number] if name not in gone]
            listed[number] = list(dict.fromkeys([*kept, *new.symbols]))
    if members and are_all_known and not indexes:
        indexes = [_new_index(is_bsd)]
        entries.insert(0, indexes[0])
    symbols = [Symbol(name, number) for number, names in enumerate(listed) for name in names]
    _fill_indexes(entries, indexes, symbols)
    return MAGIC + b"".join([entry.encode() for entry in entries])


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
    name, field, long_name = (
        ("__.SYMDEF", b"#1/12", b"__.SYMDEF\0\0\0") if is_bsd else ("/", b"/", b"")
    )
    return _Entry(
        name, b"", b"%-16s%-12d%-6d%-6d%-8d%-10d" % (field, *[0] * 5) + _CLOSING + long_name
    )


def _fill_indexes(entries: list[_Entry], indexes: list[_Entry], symbols: list[Symbol]) -> None:
    originals = [replace(index) for index in indexes]
    offsets = [0] * sum(entry.is_file for entry in entries)
    # An index's size does not depend on the offsets in it, so the first round settles those.
    for _ in range(2):
        for number, (index, old) in enumerate(zip(indexes, originals, strict=True)):
            index.data = archive_index.build(index.name, number, symbols, offsets, len(old.data))
        offsets, at = [], len(MAGIC)
        for entry in entries:
            if entry.is_file:
                offsets.append(at)
            size = len(entry.header) + len(entry.data)
            at += size + size % 2
