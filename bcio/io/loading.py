"""From a file or from bytes to modules, whatever the container."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bcio.containers.members import Member
from bcio.containers.search import find_bitcode, member_name
from bcio.errors import BcioError, FormatError
from bcio.io import embedded
from bcio.io.files import read_file
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.ir.services import Source as Source
from bcio.reader.file import ModuleSpan, find_modules
from bcio.reader.module import read_module
from bcio.support.strings import decode, printable

__all__ = ["load", "load_all"]

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_TEXT_SAMPLE = 256
_NEVER_TEXT = (b"!<arch>\n", b"!<thin>\n", b"version https://git-lfs", b"BC\xc0\xde")
_NAMES_LISTED = 8
# With `-S`, clang bundles the text for each target between comments.
_TEXT_BUNDLE = re.compile(rb"\n; __CLANG_OFFLOAD_BUNDLE____START__ ([^\r\n]*)")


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
    #: Whether it lies in a global of another module.
    is_embedded: bool = False
    #: The name of the file in which `member` was found.
    file: str = ""

    def __reduce__(self) -> tuple[Callable[..., Entry], tuple[object, ...]]:
        """A span holds a cursor, which cannot be sent to a worker, so there it is found again."""
        if self.member is None or self.span is None:
            return Entry, (self.name, self.place, self.read)
        return _found_again, (self.member, self.file, self.span.index, self.is_embedded)


def _found_again(member: Member, file: str, index: int, is_embedded: bool) -> Entry:
    return replace(entries_of(member, file)[index], is_embedded=is_embedded)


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
        return _text_entries(data, name)
    entries = [entry for member in find_bitcode(data, name) for entry in entries_of(member, name)]
    return entries + [inner for entry in entries for inner in _embedded_entries(entry, name)]


def _text_entries(data: bytes, name: str) -> list[Entry]:
    head, *pieces = _TEXT_BUNDLE.split(data)
    if len(pieces) <= 2 or head.strip():
        return [Entry("", printable(name), partial(_parse, data, name, 0))]
    entries, lines = [], head.count(b"\n")
    for target, text in zip(map(decode, pieces[::2]), pieces[1::2], strict=True):
        place = member_name(name, [target])
        entries.append(Entry(target, printable(place), partial(_parse, text, place, lines + 1)))
        lines += 1 + text.count(b"\n")
    return entries


def _embedded_entries(host: Entry, name: str) -> list[Entry]:
    if host.member is None or not embedded.may_hold_objects(host.member):
        return []
    try:
        module = host.read(Context(diagnostic_handler=lambda diagnostic: None))
    except BcioError:
        # Whoever reads the host is told.
        return []
    members = embedded.members_in(module, host.member, name)
    entries = [entry for member in members for entry in entries_of(member, name)]
    return [replace(entry, is_embedded=True) for entry in entries]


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
        or [entry for entry in entries if _is_for_processor(entry, str(choice))]
    )
    if not chosen:
        problem = f"there is no module {printable(str(choice))}; the file holds {_listed(entries)}"
        raise FormatError(problem).within(printable(name))
    return chosen


def _is_for_processor(entry: Entry, processor: str) -> bool:
    """A target's name ends with its processor, such as "gfx90a"."""
    is_named_by_target = entry.member is None or entry.member.is_offloaded
    return is_named_by_target and entry.name.endswith(f"-{processor}")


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
        own_name = "/".join(member.path)
        entries.append(Entry(own_name, place, read, member, span, len(spans) > 1, file=name))
    return entries


def _read(member: Member, span: ModuleSpan, name: str, place: str, context: Context) -> Module:
    if member.damage:
        raise FormatError(member.damage).within(place)
    module = read_module(span, context, name, place)
    module._origin.envelope = member.envelope
    if member.stray_bytes and span.index == 0:
        problem = f"ignoring {member.stray_bytes} bytes that are neither bitcode nor padding"
        context.warn(f"{place}: {problem}" if place else problem)
    return module


def _parse(data: bytes, name: str, lines_before: int, context: Context) -> Module:
    from bcio.text.parser.module import parse_module

    return parse_module(b"\n" * lines_before + data, name, context)
