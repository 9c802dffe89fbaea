"""Metal libraries: a list of functions, and a module for each."""

from __future__ import annotations

from collections.abc import Iterator

from construct import Bytes, Int16ul, Int32ul, Int64ul, Padding, Struct

from bcio.containers import joined
from bcio.containers.members import Member
from bcio.containers.view import View, name_from
from bcio.errors import FormatError
from bcio.support import strings

_RANGE = Struct("offset" / Int64ul, "size" / Int64ul)
_HEADER = Struct(
    Padding(24), "functions" / _RANGE, "public" / _RANGE, "private" / _RANGE, "bitcode" / _RANGE
)
_TAG = Struct("name" / Bytes(4), "size" / Int16ul)
_LAST_TAG = b"ENDT"
# The tag OFFT: where a function's parts lie, each within the range of that name.
_OFFSETS = Struct("public" / Int64ul, "private" / Int64ul, "bitcode" / Int64ul)


def members(view: View) -> list[Member]:
    """A module that no function names, such as that of a library's variables, is listed too."""
    header = view.parse(_HEADER, 0, "the header")
    found = joined.split(view.cut(header.bitcode.offset, header.bitcode.size, "the bitcode"))
    for tags in _functions(view, header.functions.offset):
        name = name_from(tags.get(b"NAME", b""))
        what = f"the function {strings.printable(name)}"
        offsets = View(tags.get(b"OFFT", b""), view).parse(_OFFSETS, 0, f"the offset of {what}")
        if offsets.bitcode not in found:
            raise FormatError(f"{what} has no bitcode at its offset {offsets.bitcode}")
        member = found[offsets.bitcode]
        member.path = member.path or (name,)
    for index, member in enumerate(found.values()):
        member.path = member.path or (f"#{index}",)
    return list(found.values())


def _functions(view: View, at: int) -> Iterator[dict[bytes, bytes]]:
    """The tags of each. They follow a size, which producers count in different ways."""
    count = view.parse(Int32ul, at, "the list of functions")
    at += Int32ul.sizeof()
    for _ in range(count):
        at += Int32ul.sizeof()
        tags = {}
        while view.cut(at, len(_LAST_TAG), "a function's tag") != _LAST_TAG:
            tag = view.parse(_TAG, at, "a function's tag")
            tags[tag.name] = view.cut(at + _TAG.sizeof(), tag.size, "a function's tag")
            at += _TAG.sizeof() + tag.size
        at += len(_LAST_TAG)
        yield tags
