"""Applying a transform to every module of an archive."""

from __future__ import annotations

import gc
from collections.abc import Callable

from bcio.containers import formats, joined
from bcio.containers.archive import Rewritten, rewrite_archive
from bcio.containers.members import Member, NoBitcodeError, Part
from bcio.containers.search import find_bitcode, is_marker, member_name
from bcio.containers.view import View
from bcio.errors import BcioError, FormatError
from bcio.io.loading import entries_of
from bcio.io.saving import encode_file
from bcio.io.symbols import defined_symbols
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.support import strings

# A compiler writes one or two. Each costs a copy of the file.
_MAX_SECTIONS = 8


def rewrite_members(
    data: bytes, name: str, transform: Callable[[Module], None], new_context: Callable[[], Context]
) -> bytes:
    """The archive with each module passed through `transform`, which must drop a stale summary.

    Bitcode inside an object file is replaced too, beside machine code that stays as it is. Bitcode
    that cannot be replaced is an error, so that none is left behind in its old form.
    """
    find_bitcode(data, name)
    rewriter = _Rewriter(name, transform, new_context)
    try:
        archive = rewrite_archive(data, rewriter.rewrite)
    except BcioError as error:
        raise error if rewriter.has_begun else error.within(strings.printable(name)) from None
    if rewriter.objects:
        count = "1 object file" if rewriter.objects == 1 else f"{rewriter.objects} object files"
        new_context().warn(
            f"{strings.printable(name)}: rewrote the bitcode embedded in {count}; "
            "the machine code beside it is unchanged"
        )
    return archive


class _Rewriter:
    def __init__(
        self, name: str, transform: Callable[[Module], None], new_context: Callable[[], Context]
    ) -> None:
        self.name = name
        self.transform = transform
        self.new_context = new_context
        #: From the first member on, errors say by themselves where they are.
        self.has_begun = False
        self.objects = 0

    def rewrite(self, part: Part) -> Rewritten | None:
        self.has_begun = True
        name = member_name(self.name, [part.name])
        if part.data.startswith(joined.SIGNATURES):
            return self._bitcode(find_bitcode(part.data, name), name)
        try:
            find_bitcode(part.data, name)
        except NoBitcodeError:
            return None
        self.objects += 1
        return Rewritten(self._object(part.data, name))

    def _bitcode(self, members: list[Member], name: str) -> Rewritten:
        streams: list[bytes] = []
        before: list[bytes] = []
        after: list[bytes] = []
        for member in members:
            # The command runs with the collector off, and IR is full of cycles.
            gc.collect(0)
            modules = [entry.read(self.new_context()) for entry in entries_of(member, name)]
            for module in modules:
                before += defined_symbols(module)
                self.transform(module)
                after += defined_symbols(module)
            if len(modules) > 1 and not modules[0].release.has_string_table:
                problem = (
                    f"{modules[0].release} has one module to a file, and this has {len(modules)}"
                )
                raise FormatError(problem).within(strings.printable(name))
            streams.append(encode_file(modules))
        return Rewritten(b"".join(streams), after, frozenset(before))

    def _object(self, data: bytes, name: str) -> bytes:
        format = formats.recognise(data)
        assert format is not None
        place = strings.printable(name)
        if format.holds != "sections":
            problem = f"bcio cannot replace bitcode inside this {format.name}"
            raise FormatError(problem).within(place)
        read_sections = format.function(format.opener)
        count = len(read_sections(View(data)))
        if count > _MAX_SECTIONS:
            problem = f"{count} sections hold bitcode, and bcio replaces at most {_MAX_SECTIONS}"
            raise FormatError(problem).within(place)
        for index in range(count):
            # Replacing one section moves the others.
            section = read_sections(View(data))[index]
            if is_marker(section):
                continue
            if not section.data.lstrip(b"\0").startswith(joined.SIGNATURES):
                problem = (
                    f"the section {section.name} is not plain bitcode, so it cannot be replaced"
                )
                raise FormatError(problem).within(place)
            contents = self._bitcode(find_bitcode(section.data.lstrip(b"\0"), name), name).data
            try:
                data = format.function("replace")(View(data), section, contents)
            except BcioError as error:
                raise error.within(place) from None
        return data
