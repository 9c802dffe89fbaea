"""From IR text to a module, and the choice of its release."""

from __future__ import annotations

from typing import Final

from bcio.errors import BcioError, IRError, ParseError
from bcio.ir.collector import paused_collector
from bcio.ir.context import Context
from bcio.ir.module import Module
from bcio.releases import DEFAULT, NEWEST, OLDEST, RELEASES, Release, Span, release_at
from bcio.support import strings
from bcio.text.parser.definitions import DefinitionReader
from bcio.text.parser.errors import error_at
from bcio.text.parser.lexer import Source
from bcio.text.parser.outline import Outline
from bcio.text.parser.state import Parser

_LAST_TYPED_BY_DEFAULT: Final = [r for r in RELEASES if not r.defaults_to_opaque_pointers][-1]
# The `llvm-as` of this release still keeps typed pointers if the text has them.
_FIRST_OPAQUE_BY_DEFAULT: Final = RELEASES[RELEASES.index(_LAST_TYPED_BY_DEFAULT) + 1]


def parse_module(
    data: bytes, name: str, context: Context, release: Release | None = None
) -> Module:
    """Read IR text as `release`, or else as the release nearest to the default that it fits.

    `name` is for messages. Text that is wrong raises `ParseError`. The module is not verified.
    """
    with paused_collector():
        text = _Text(data, name, context)
        if release is not None:
            is_typed = release is _FIRST_OPAQUE_BY_DEFAULT and text.is_typed
            return text.read(release, is_typed, False)
        if text.is_old_shader():
            try:
                return text.read(OLDEST, True, False)
            except ParseError:
                if text.misfit is None:
                    raise
        try:
            return text.search(True)
        except ParseError:
            if not text.met_old_spelling:
                raise
        # No one release has all its spellings, so the old ones are upgraded.
        return text.search(False)


class _Text:
    def __init__(self, data: bytes, name: str, context: Context) -> None:
        self.name = name
        self.context = context
        self.source = source = Source(data, name)
        if source.is_cut_short:
            raise error_at(source, source.count - 1, "this string or comment is never closed")
        self.outline = Outline(source)
        self.is_typed = self.outline.has_typed_pointers and not self.outline.has_opaque_pointers
        #: If the last attempt failed for want of something, the releases that have it.
        self.misfit: Span | None = None
        self.met_old_spelling = False

    def is_old_shader(self) -> bool:
        """Whether the text may be DXC's, which is that of the oldest release."""
        tokens, starts = self.source.tokens, self.outline.properties
        triples = [tokens[at + 3].text for at in starts if tokens[at + 1].text == "triple"]
        return triples == ['"dxil-ms-dx"'] and not self.outline.has_opaque_pointers

    def search(self, prefers_old_spellings: bool) -> Module:
        """Each attempt that fails names the releases that could do better."""
        release = _LAST_TYPED_BY_DEFAULT if self.is_typed else DEFAULT
        oldest, newest = OLDEST.version, NEWEST.version
        reason = ""
        while True:
            try:
                return self.read(release, self.is_typed, prefers_old_spellings)
            except ParseError as error:
                span = self.misfit
                if span is None:
                    raise
                oldest, newest = max(oldest, span.since), min(newest, span.until)
                if oldest > newest:
                    error.args = (f"{error}\nThe text was read as {release} because of\n{reason}",)
                    raise
                release, reason = release_at(min(max(release.version, oldest), newest)), str(error)

    def read(self, release: Release, is_typed: bool, prefers_old_spellings: bool) -> Module:
        is_opaque = release.defaults_to_opaque_pointers
        if is_typed and release.has_typed_pointers:
            is_opaque = False
        module = Module(self.name, release, context=self.context, opaque_pointers=is_opaque)
        module._origin.place = strings.printable(self.name)
        p = Parser(self.source, self.outline, module, prefers_old_spellings)
        try:
            _read_definitions(p)
        except BcioError:
            self.misfit = p.misfit
            self.met_old_spelling = self.met_old_spelling or p.met_old_spelling
            self.context._disown(module)
            self.source.vocabulary.forget()
            raise
        module._note_unedited()
        for warning in p.warnings:
            self.context.warn(f"{module._origin.place}: {warning}" if self.name else warning)
        return module


def _read_definitions(p: Parser) -> None:
    try:
        DefinitionReader(p).read()
    except IRError as error:
        raise p.error(str(error), p.statement) from None
    except RecursionError:
        raise p.error("this is nested too deep for Python's stack") from None
