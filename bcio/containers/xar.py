"""xar archives, in which Apple's linker bundles the bitcode of a program."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree import ElementTree

from construct import Int16ub, Int64ub, Padding, Struct

from bcio.containers.members import Part
from bcio.containers.view import View, name_from
from bcio.errors import FormatError
from bcio.support import strings

_HEADER = Struct(
    Padding(4), "size" / Int16ub, Padding(2), "packed_size" / Int64ub, "table_size" / Int64ub
)
# What xar calls gzip is a zlib stream.
_METHODS = {
    "application/octet-stream": None,
    "application/x-gzip": "zlib",
    "application/x-bzip2": "bzip2",
    "application/x-lzma": "lzma",
    "application/x-xz": "lzma",
}
_LONGEST_NUMBER = 20
# About the memory that parsing takes.
_BYTES_PER_TAG = 64


def files(view: View) -> Iterator[Part]:
    header = view.parse(_HEADER, 0, "the xar header")
    what = "the table of contents"
    packed = view.cut(header.size, header.packed_size, what)
    xml = view.expand(packed, "zlib", header.table_size, what)
    view.spend(xml.count(b"<") * _BYTES_PER_TAG)
    table = _parse_table(xml)
    heap = header.size + header.packed_size
    for file in table.iter("file"):
        data = file.find("data")
        if data is not None:
            name = name_from(strings.encode(file.findtext("name", "")))
            yield Part(name, _contents(view, heap, data, f"the file {strings.printable(name)}"))


def _parse_table(xml: bytes) -> ElementTree.Element:
    # Only a document type can define entities, with which a small document expands to a huge one.
    # Zeros would be those of UTF-16, in which it could hide.
    if b"<!DOCTYPE" in xml or 0 in xml:
        raise FormatError("the table of contents is not plain XML")
    try:
        return ElementTree.fromstring(xml, ElementTree.XMLParser(encoding="utf-8"))
    except ElementTree.ParseError as error:
        raise FormatError(f"the table of contents is not valid XML: {error}") from None


def _contents(view: View, heap: int, data: ElementTree.Element, what: str) -> bytes:
    def number(tag: str) -> int:
        text = data.findtext(tag, "").strip()
        if not text.isdecimal() or len(text) > _LONGEST_NUMBER:
            raise FormatError(f"{what} has no valid <{tag}>")
        return int(text)

    stored = view.cut(heap + number("offset"), number("length"), what)
    encoding = data.find("encoding")
    style = "application/octet-stream" if encoding is None else encoding.get("style", "")
    if style not in _METHODS:
        raise FormatError(f"{what} has the unknown encoding {strings.printable(style)}")
    method = _METHODS[style]
    return stored if method is None else view.expand(stored, method, number("size"), what)
