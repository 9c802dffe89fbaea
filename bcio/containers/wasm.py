"""The bitcode in the custom sections of WebAssembly objects and programs."""

from __future__ import annotations

from construct import ConstructError, VarInt

from bcio.containers.members import Section
from bcio.containers.view import View
from bcio.errors import FormatError

_NAMES = (b".llvmbc", b".llvm.lto")
_HEADER_SIZE = 8
_CUSTOM = 0
_LONGEST_NUMBER = 5


def sections(view: View) -> list[Section]:
    found = []
    at = len(view.cut(0, _HEADER_SIZE, "the header"))
    while at < len(view.data):
        size, start = _number(view, at + 1)
        end = start + size
        if end > len(view.data):
            raise FormatError(
                f"the section at {at} declares {size} bytes, past the end of the file"
            )
        if view.data[at] == _CUSTOM:
            name_size, name_start = _number(view, start)
            name = view.cut(name_start, name_size, "the name of a section")
            if name in _NAMES:
                offset = name_start + name_size
                data = view.cut(offset, end - offset, f"the section {name.decode()}")
                found.append(Section(name.decode(), data, offset, at))
        at = end
    return found


def _number(view: View, at: int) -> tuple[int, int]:
    """A LEB128 number, which linkers pad to five bytes, and the offset after it."""
    raw = view.data[at : at + _LONGEST_NUMBER]
    try:
        value: int = VarInt.parse(raw)
    except ConstructError:
        raise FormatError(f"the number at {at} does not end") from None
    return value, at + 1 + next(index for index, byte in enumerate(raw) if byte < 0x80)


def replace(view: View, section: Section, contents: bytes) -> bytes:
    """Nothing in the format refers to an offset in the file, so the rest may move."""
    data = view.data
    body = data[_number(view, section.header + 1)[1] : section.offset] + contents
    size: bytes = VarInt.build(len(body))
    return data[: section.header + 1] + size + body + data[section.offset + len(section.data) :]
