"""Writing each module of a container to a file of its own."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from bcio.bitstream.abbreviations import Abbreviation, Encoding
from bcio.bitstream.writer import StreamWriter
from bcio.containers.view import View
from bcio.errors import FileError, FormatError
from bcio.io.files import make_folder, write_file
from bcio.io.loading import Entry
from bcio.ir.context import Context
from bcio.reader.file import ModuleSpan
from bcio.records.generated import blocks, tables
from bcio.records.values import MAGIC
from bcio.support.strings import printable

_UNSAFE = re.compile(r"[^A-Za-z0-9_.+-]+")
# Windows takes these for devices, in any folder and with any suffix.
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_KNOWN_SUFFIX = re.compile(r"\.(bc|ll|o|obj)$")
_LONGEST_STEM = 180


def extract(
    entries: list[Entry], source: str, folder: str, new_context: Callable[[], Context]
) -> list[str]:
    """Write the modules of the file `source` straight into `folder`, and give their paths."""
    paths = paths_in(folder, entries, source)
    make_folder(folder)
    for entry, path in zip(entries, paths, strict=True):
        if entry.span is None:
            bitcode = entry.read(new_context()).to_bytes()
        else:
            bitcode = _one_of_several(entry.span) if entry.has_siblings else entry.span.cursor.data
        write_file(path, bitcode)
    return paths


def paths_in(folder: str, entries: list[Entry], source: str) -> list[str]:
    """A path for each module of the file `source`, checked to be one that may be written."""
    paths = [os.path.join(folder, name) for name in _file_names(entries, source)]
    for path in paths:
        _check_destination(path, source)
    _check_size(entries, source)
    return paths


def plain_file_name(name: str) -> str:
    """A name that is safe on any system, and leads to no other folder."""
    plain = _plain(name)[:_LONGEST_STEM] or "file"
    return "_" + plain if _DEVICE.match(plain) else plain


def _plain(name: str) -> str:
    return _UNSAFE.sub("_", name).strip("._-")


def _file_names(entries: list[Entry], source: str) -> list[str]:
    """Plain names that differ, even where a file system ignores case."""
    own = os.path.splitext(os.path.basename(source))[0]
    names: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for entry in entries:
        steps = (entry.name,) if entry.member is None else entry.member.path
        if not any(steps) or steps[0].startswith("#"):
            steps = (own, *steps)
        words = [_plain(_KNOWN_SUFFIX.sub("", step)) for step in steps]
        stem = plain_file_name(".".join(filter(None, words)) or "module")
        name = f"{stem}.bc"
        while name.lower() in names:
            repeats[stem.lower()] = repeats.get(stem.lower(), 0) + 1
            name = f"{stem}.{repeats[stem.lower()]}.bc"
        names[name.lower()] = name
    return list(names.values())


def _one_of_several(span: ModuleSpan) -> bytes:
    """A module that shares its stream: its own bits, and a copy of the string table."""
    data, end = span.cursor.data, span.cursor.block_end // 8
    tail = StreamWriter()
    if span.strtab is not None:
        tail.enter(blocks.STRTAB, 3)
        tail.define(Abbreviation([Encoding.literal(tables.STRTAB_BLOB), Encoding.blob()]))
        tail.record(tables.STRTAB_BLOB, [], span.strtab)
        tail.leave()
    foreign = b"".join([block.data for block in span.foreign_blocks])
    return MAGIC + data[span.start : end] + tail.getvalue() + foreign


def _check_size(entries: list[Entry], source: str) -> None:
    """Many tiny modules that share one large string table would fill a disk with copies of it."""
    views: dict[int, View] = {}
    try:
        for span in [entry.span for entry in entries if entry.span is not None]:
            data = span.cursor.data
            views.setdefault(id(data), View(data)).spend(len(span.strtab or b""))
    except FormatError as error:
        raise error.within(printable(source)) from None


def _check_destination(path: str, source: str) -> None:
    if os.path.islink(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise FileError(f"{printable(path)}: cannot write: it is a link, or no ordinary file")
    if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
        raise FileError(f"{printable(path)}: cannot write: it is the file being extracted")
