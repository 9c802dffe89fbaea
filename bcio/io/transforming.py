"""Transforming a whole file: which of its modules are read, and in what form they are written."""

from __future__ import annotations

import os
from collections.abc import Callable

from bcio.containers.formats import METAL_LIBRARY
from bcio.errors import FormatError
from bcio.io import embedded
from bcio.io.files import write_file
from bcio.io.loading import Entry, chosen_entries, find_entries, in_turn, only_entry
from bcio.io.saving import encode_file
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.support.strings import printable

_ARCHIVE = b"!<arch>\n"
_SHADER = b"DXBC"
_METAL_SUFFIXES = (".metallib",)
_OBJECT_SUFFIXES = (".o", ".obj")
# A name with one of these is meant for a file, so no folder is made of it.
_FILE_SUFFIXES = (".bc", ".ll", *_METAL_SUFFIXES, *_OBJECT_SUFFIXES)


class FileTransform:
    """`transform` applied to the file's modules that `choice` names, or with none to all."""

    def __init__(
        self,
        data: bytes,
        name: str,
        choice: str | None,
        transform: Callable[[Module], None],
        new_context: Callable[[], Context],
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

    def visit(self, receive: Callable[[Module], None]) -> None:
        """Hand over the chosen modules, with only one in memory at a time."""
        for entry in in_turn(self._chosen):
            receive(self._transformed(entry))

    def discard(self) -> None:
        """Transform every module, for the sake of the messages."""
        for entry in in_turn(self._all):
            self._transformed(entry)

    def write(self, path: str | None, write_one: Callable[[bytes], None]) -> None:
        """Give `write_one` the file that belongs at `path`, or fill a folder there.

        `path` is None for a stream.
        """
        if (
            path is not None
            and self._has_members()
            and (os.path.isdir(path) or path.endswith(os.sep))
        ):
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

            write_one(rewrite_members(self._data, self._name, self._transform, self._new_context))

    def _has_members(self) -> bool:
        """Whether a folder can stand for the file. A shader's parts belong together."""
        is_named = self._entries[0].name != "" and not self._data.startswith(_SHADER)
        return is_named or len(self._all) > 1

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
        from bcio.io.extraction import make_folder, paths_in

        paths = paths_in(folder, self._all, self._name)
        # Nothing is written unless every module can be.
        results = [encode_file([self._transformed(entry)]) for entry in in_turn(self._all)]
        make_folder(folder)
        for path, bitcode in zip(paths, results, strict=True):
            write_file(path, bitcode)

    def _transformed(self, entry: Entry) -> Module:
        module = entry.read(self._new_context())
        if self._choice is None and entry.member and embedded.may_hold_objects(entry.member):
            from bcio.io.archives import ModuleRewriter

            rewriter = ModuleRewriter(self._name, self._transform, self._new_context)
            rewriter.rewrite_embedded(module, entry.member)
        self._transform(module)
        return module


def _stands_alone(entry: Entry) -> bool:
    """Whether it is neither inside another module, nor a shader's second copy of its program."""
    member = entry.member
    return member is None or (not entry.is_embedded and (member.is_default or member.is_offloaded))


def _share_a_stream(entries: list[Entry]) -> bool:
    first = entries[0].member
    return len(entries) == 1 or all(first and entry.member is first for entry in entries)


def _suffix(path: str | None) -> str:
    return os.path.splitext(path or "")[1].lower()
