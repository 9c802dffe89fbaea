"""From a file or from bytes to modules, whatever the container."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bcio.containers.members import Member
from bcio.containers.search import find_bitcode, member_name
from bcio.errors import BcioError, FormatError
from bcio.io.files import read_file
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.reader.file import ModuleSpan, find_modules
from bcio.reader.module import read_module
from bcio.support.strings import printable

__all__ = ["load", "load_all"]

Source = str | os.PathLike[str] | bytes | bytearray | memoryview

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_TEXT_SAMPLE = 256
_NEVER_TEXT = (b"!<arch>\n", b"!<thin>\n", b"version https://git-lfs", b"BC\xc0\xde")
_NAMES_LISTED = 8


@dataclass
class Entry:
    """A module that has been found but not read."""

    #: What `--module` picks it by; empty for a file that is nothing but the module.
    name: str
    #: How messages refer to it, such as "lib.a(x.o)".
    place: str
    read: Callable[[Context], Module]
    #: The bitstream that holds it and where in that it lies; None for text.
    member: Member | None = None
    span: ModuleSpan | None = None
    #: Whether the bitstream holds other modules too.
    has_siblings: bool = False


def load(
    source: Source, *, module: str | int | None = None, context: Context | None = None
) -> Module:
    """Read one module from a path, or from the bytes of a file: bitcode, a container or text.

    If a container holds several, `module` picks one by name or index. Function bodies and metadata
    are decoded on first use, so damage in them is reported then.
    """
    data, name = read_source(source)
    return only_entry(find_entries(data, name), module, name).read(context or Context())


def load_all(source: Source, *, context: Context | None = None) -> list[Module]:
    """Read every module of a container, in order, into one context."""
    shared = context or Context()
    return [entry.read(shared) for entry in find_entries(*read_source(source))]


def read_source(source: Source) -> tuple[bytes, str]:
    """The bytes, and the name of their file if they have one."""
    if isinstance(source, (bytes, bytearray, memoryview)):
        return bytes(source), ""
    return read_file(source), os.fspath(source)


def is_text(data: bytes) -> bool:
    is_binary = data.startswith(_NEVER_TEXT) or _BINARY.search(data, 0, _TEXT_SAMPLE)
    return len(data) > 0 and not is_binary


def find_entries(data: bytes, name: str) -> list[Entry]:
    if is_text(data):
        return [Entry("", printable(name), partial(_parse, data, name))]
    return [entry for member in find_bitcode(data, name) for entry in entries_of(member, name)]


def chosen_entries(entries: list[Entry], choice: str | int | None, name: str) -> list[Entry]:
    """Those that `choice` names, or with no choice, all that are meant by default."""
    if choice is None:
        return [
            each for each in entries if each.member is None or each.member.is_default
        ] or entries
    # An index comes first, since it is the one way to reach every module: names can repeat.
    chosen = (
        [entry for index, entry in enumerate(entries) if str(index) == str(choice)]
        or [entry for entry in entries if entry.name == choice]
        or [entry for entry in entries if entry.member and choice in entry.member.path]
    )
    if not chosen:
        problem = f"there is no module {printable(str(choice))}; the file holds {_listed(entries)}"
        raise FormatError(problem).within(printable(name))
    return chosen


def only_entry(entries: list[Entry], choice: str | int | None, name: str) -> Entry:
    chosen = chosen_entries(entries, choice, name)
    if len(chosen) > 1:
        problem = f"pick one module by its name or index; the file holds {_listed(entries)}"
        raise FormatError(problem).within(printable(name))
    return chosen[0]


def _listed(entries: list[Entry]) -> str:
    names = [
        f"{index} ({printable(entry.name)})" if entry.name else str(index)
        for index, entry in enumerate(entries[:_NAMES_LISTED])
    ]
    more = len(entries) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")


def entries_of(member: Member, name: str) -> list[Entry]:
    """The modules of one bitstream in the file of this name."""
    identifier = member_name(name, member.path)
    try:
        spans = find_modules(member.bitcode)
    except BcioError as error:
        raise error.within(printable(identifier)) from None
    entries = []
    for span in spans:
        place = printable(identifier) + (f"[{span.index}]" if len(spans) > 1 else "")
        read = partial(_read, member, span, identifier, place)
        entries.append(Entry("/".join(member.path), place, read, member, span, len(spans) > 1))
    return entries


def _read(member: Member, span: ModuleSpan, name: str, place: str, context: Context) -> Module:
    module = read_module(span, context, name, place)
    module._origin.envelope = member.envelope
    if member.stray_bytes and span.index == 0:
        problem = f"ignoring {member.stray_bytes} bytes that are neither bitcode nor padding"
        context.warn(f"{place}: {problem}" if place else problem)
    return module


def _parse(data: bytes, name: str, context: Context) -> Module:
    from bcio.text.parser.module import parse_module

    return parse_module(data, name, context)
