"""The index of an ar archive, which tells a linker the member that defines each symbol."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from bcio.containers.view import View
from bcio.errors import FormatError

#: The names under which an index is stored, each with the `struct` format of its numbers.
NAMES = {
    "/": ">I",
    "/SYM64/": ">Q",
    "__.SYMDEF": "<I",
    "__.SYMDEF SORTED": "<I",
    "__.SYMDEF_64": "<Q",
    "__.SYMDEF_64 SORTED": "<Q",
}
#: A library for Windows on Arm has a further index, of what ARM64EC and x86-64 members define.
EC_NAME = "/<ECSYMBOLS>/"
_WHAT = "the archive's index"
_TOO_LARGE = "the archive has grown too large for its kind of index"


class Symbol(NamedTuple):
    name: bytes
    #: Which member defines it, counted from zero.
    member: int


def read(index_name: str, view: View) -> Iterator[tuple[bytes, int]]:
    """Each symbol, with the offset of its member's header."""
    number = struct.Struct(NAMES[index_name])
    size = number.size

    def numbers(at: int, count: int) -> list[int]:
        return [value for (value,) in number.iter_unpack(view.cut(at, count * size, _WHAT))]

    if not view.data:
        return
    (count,) = numbers(0, 1)
    if index_name.startswith("/"):
        at = size * (1 + count)
        for offset in numbers(size, count):
            name = _name_at(view, at)
            at += len(name) + 1
            yield name, offset
        return
    # BSD counts bytes, of pairs of a name's offset and a member's. The names follow their own size.
    pairs = numbers(size, count // (2 * size) * 2)
    for name_offset, offset in zip(pairs[::2], pairs[1::2], strict=True):
        yield _name_at(view, 2 * size + count + name_offset), offset


def read_ec(view: View, member_count: int) -> Iterator[Symbol]:
    """A count, a member for each symbol, and then the names. Members are counted from one."""
    (count,) = struct.unpack("<I", view.cut(0, 4, _WHAT))
    at = 4 + 2 * count
    for (member,) in struct.iter_unpack("<H", view.cut(4, 2 * count, _WHAT)):
        if not 1 <= member <= member_count:
            raise FormatError(f"the ARM64EC index names member {member} of {member_count}")
        name = _name_at(view, at)
        at += len(name) + 1
        yield Symbol(name, member - 1)


def build_ec(symbols: list[Symbol]) -> bytes:
    symbols = sorted(symbols)
    names = b"".join([symbol.name + b"\0" for symbol in symbols])
    try:
        table = struct.pack(f"<I{len(symbols)}H", len(symbols), *[s.member + 1 for s in symbols])
    except struct.error:
        raise FormatError(_TOO_LARGE) from None
    return table + names + bytes(len(names) % 2)


def _name_at(view: View, at: int) -> bytes:
    return view.cut(at, view.data.find(0, min(at, len(view.data))) - at, "a name in the index")


def build(index_name: str, rank: int, symbols: list[Symbol], offsets: list[int]) -> bytes:
    """The archive's index number `rank`, given the offset of each member."""
    code = NAMES[index_name][1]
    is_gnu = index_name.startswith("/")
    if index_name.endswith("SORTED") or (is_gnu and rank):
        symbols = sorted(symbols)
    names = b"".join([symbol.name + b"\0" for symbol in symbols])
    try:
        if not is_gnu:
            return _bsd(code, symbols, offsets, names)
        if rank:
            return _windows(symbols, offsets) + names + bytes(len(names) % 2)
        places = [offsets[symbol.member] for symbol in symbols]
        table = struct.pack(f">{1 + len(places)}{code}", len(places), *places)
        return table + names + bytes(len(names) % 2)
    except struct.error:
        raise FormatError(_TOO_LARGE) from None


def _bsd(code: str, symbols: list[Symbol], offsets: list[int], names: bytes) -> bytes:
    pairs: list[int] = []
    at = 0
    for symbol in symbols:
        pairs += (at, offsets[symbol.member])
        at += len(symbol.name) + 1
    names += bytes(-len(names) % 8)
    pairs_size = len(pairs) * struct.calcsize(f"<{code}")
    return struct.pack(f"<{len(pairs) + 2}{code}", pairs_size, *pairs, len(names)) + names


def _windows(symbols: list[Symbol], offsets: list[int]) -> bytes:
    """A Windows library has a second, sorted index, which counts members from one."""
    members = [symbol.member + 1 for symbol in symbols]
    layout = f"<{len(offsets) + 2}I{len(members)}H"
    return struct.pack(layout, len(offsets), *offsets, len(members), *members)
