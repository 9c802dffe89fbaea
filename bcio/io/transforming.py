"""Transforming a whole file: which of its modules are read, and in what form they are written."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol, TypeVar

from bcio.containers.formats import METAL_LIBRARY
from bcio.errors import FormatError
from bcio.io import embedded
from bcio.io.files import make_folder, names_a_folder, write_file
from bcio.io.loading import Entry, chosen_entries, find_entries, only_entry
from bcio.io.saving import encode_file
from bcio.io.workers import in_turn
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.support.strings import printable

_ARCHIVE = b"!<arch>\n"
_SHADER = b"DXBC"
_METAL_SUFFIXES = (".metallib",)
_OBJECT_SUFFIXES = (".o", ".obj")
# A name with one of these is meant for a file, so no folder is made of it.
_FILE_SUFFIXES = (".bc", ".ll", *_METAL_SUFFIXES, *_OBJECT_SUFFIXES)

Item = TypeVar("Item")
Result = TypeVar("Result")
Transform = Callable[[Module], None]
NewContext = Callable[[], Context]


class Spread(Protocol):
    """The result of `work` on each item, in order, from workers with copies of the transform."""

    def __call__(
        self,
        work: Callable[[Item, Transform, NewContext], Result],
        items: Sequence[Item],
        places: Sequence[str],
    ) -> Iterator[Result]: ...


class FileTransform:
    """`transform` applied to the file's modules that `choice` names, or with none to all."""

    def __init__(
        self,
        data: bytes,
        name: str,
        choice: str | None,
        transform: Transform,
        new_context: NewContext,
        spread: Spread | None = None,
    ) -> None:
        self._data, self._name, self._choice = data, name, choice
        self._transform, self._new_context = transform, new_context
        self._entries = find_entries(data, name)
        #: Those that are shown, or written as one bitcode file.
        self._chosen = chosen_entries(self._entries, choice, name)
        #: Those that a container or a folder takes. A host brings its embedded modules along.
        self._all = (
            self._chosen if choice is not None else list(filter(_stands_alone, self._entries))
        )
        self._spread = spread if len(self._all) > 1 else None

    def print(self, write: Callable[[str], object], use_orders: bool = False) -> None:
        """Write the text of the chosen modules, with only one in a process at a time."""
        from bcio.text.printer.module import print_module

        if self._spread is not None:
            for index, text in enumerate(self._each(partial(_text, use_orders), self._chosen)):
                write("\n" + text if index else text)
            return
        for index, entry in enumerate(in_turn(self._chosen)):
            write("\n" if index else "")
            print_module(self._transformed(entry), write, use_orders)

    def discard(self) -> None:
        """Transform every module, for the sake of the messages."""
        for _ in self._each(_nothing, self._all):
            pass

    def write(self, path: str | None, write_one: Callable[[bytes], None]) -> None:
        """Give `write_one` the file that belongs at `path`, or fill a folder there.

        `path` is None for a stream.
        """
        if path is not None and self.fills_a_folder() and names_a_folder(path):
            self._write_folder(path)
        elif not self._wants_container(path):
            write_one(self._bitcode())
        elif obstacle := self._obstacle():
            if path is None or os.path.exists(path) or _suffix(path) in _FILE_SUFFIXES:
                advice = "name a folder with -o, or pick one module with --module"
                raise FormatError(f"{obstacle}; {advice}").within(printable(self._name))
            self._write_folder(path)
            self._new_context().warn(
                f"{printable(self._name)}: {obstacle}, so its modules are in the folder "
                + printable(path)
            )
        else:
            from bcio.io.archives import rewrite_members

            tools = self._transform, self._new_context, self._spread
            write_one(rewrite_members(self._data, self._name, *tools))

    def fills_a_folder(self) -> bool:
        """Whether a folder can stand for the file. An archive or a shader stays together."""
        is_named = self._entries[0].name != "" and not self._data.startswith(_SHADER)
        return (is_named or len(self._all) > 1) and not self._data.startswith(_ARCHIVE)

    def _wants_container(self, path: str | None) -> bool:
        """A single bitstream is written as bitcode, unless the output's name asks for more."""
        if self._choice is not None:
            return False
        if self._data.startswith(_ARCHIVE) or not _share_a_stream(self._chosen):
            return True
        members = [entry.member for entry in self._all if entry.member is not None]
        if any(METAL_LIBRARY in member.containers for member in members):
            suffixes: tuple[str, ...] = _METAL_SUFFIXES
        elif any(member.is_offloaded for member in members):
            suffixes = _OBJECT_SUFFIXES
        else:
            return False
        return _suffix(path) != "" and _suffix(path) in (*suffixes, _suffix(self._name))

    def _obstacle(self) -> str:
        """Why the container cannot be written back. In an archive, that is an error in itself."""
        from bcio.containers.rewriting import why_not_writable

        if self._entries[0].member is None:
            return "bcio writes no bundle of text"
        return "" if self._data.startswith(_ARCHIVE) else why_not_writable(self._data)

    def _bitcode(self) -> bytes:
        chosen = self._chosen
        if not _share_a_stream(chosen):
            chosen = [only_entry(self._entries, self._choice, self._name)]
        modules = [self._transformed(entry) for entry in chosen]
        if len(modules) > 1 and not modules[0].release.has_string_table:
            problem = f"{modules[0].release} has one module to a file: pick one with --module"
            raise FormatError(problem).within(printable(self._name))
        if self._choice is None and len(self._all) > len(chosen):
            self._new_context().warn(
                f"{printable(self._name)}: the output has none of the modules for devices; "
                "give it the suffix of the input to keep them"
            )
        return encode_file(modules)

    def _write_folder(self, folder: str) -> None:
        from bcio.io.extraction import paths_in

        paths = paths_in(folder, self._all, self._name)
        # Nothing is written unless every module can be.
        results = list(self._each(_encoded, self._all))
        make_folder(folder)
        for path, bitcode in zip(paths, results, strict=True):
            write_file(path, bitcode)

    def _transformed(self, entry: Entry) -> Module:
        return _transformed(self._choice is None, entry, self._transform, self._new_context)

    def _each(self, finish: Callable[[Module], Result], entries: list[Entry]) -> Iterator[Result]:
        if self._spread is None:
            return (finish(self._transformed(entry)) for entry in in_turn(entries))
        work = partial(_finished, finish, self._choice is None)
        return self._spread(work, entries, [entry.place for entry in entries])


def _text(use_orders: bool, module: Module) -> str:
    from bcio.text.printer.module import print_module

    pieces: list[str] = []
    print_module(module, pieces.append, use_orders)
    return "".join(pieces)


def _transformed(
    with_embedded: bool, entry: Entry, transform: Transform, new_context: NewContext
) -> Module:
    module = entry.read(new_context())
    if with_embedded and entry.member and embedded.may_hold_objects(entry.member):
        from bcio.io.archives import ModuleRewriter

        ModuleRewriter(entry.file, transform, new_context).rewrite_embedded(module, entry.member)
    transform(module)
    return module


def _finished(
    finish: Callable[[Module], Result],
    with_embedded: bool,
    entry: Entry,
    transform: Transform,
    new_context: NewContext,
) -> Result:
    return finish(_transformed(with_embedded, entry, transform, new_context))


def _encoded(module: Module) -> bytes:
    return encode_file([module])


def _nothing(module: Module) -> None:
    pass


def _stands_alone(entry: Entry) -> bool:
    """Whether it is neither inside another module, nor a shader's second copy of its program."""
    member = entry.member
    return member is None or (not entry.is_embedded and (member.is_default or member.is_offloaded))


def _share_a_stream(entries: list[Entry]) -> bool:
    first = entries[0].member
    return len(entries) == 1 or all(first and entry.member is first for entry in entries)


def _suffix(path: str | None) -> str:
    return os.path.splitext(path or "")[1].lower()
