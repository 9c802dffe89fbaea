"""Where each definition of a text begins, so that they can be read in the order that suits.

The tokens that begin one occur nowhere else, so nothing need be parsed to find them.
"""

# build: optimise

from __future__ import annotations

from mypy_extensions import i64

from bcio.text.parser import literals
from bcio.text.parser.lexer import Source
from bcio.text.parser.tokens import GLOBAL, LOCAL, METADATA, Token


class Outline:
    """Each list holds the indices of first tokens, in the order of the text."""

    def __init__(self, source: Source) -> None:
        self.properties: list[int] = []
        self.comdats: list[int] = []
        self.types: list[int] = []
        self.attribute_groups: list[int] = []
        self.globals: list[int] = []
        self.nodes: list[int] = []
        self.named_metadata: list[int] = []
        self.summaries: list[int] = []
        #: Those within functions too.
        self.use_orders: list[int] = []
        self.has_typed_pointers = "*" in source.vocabulary.known
        self.has_opaque_pointers = "ptr" in source.vocabulary.known
        tokens = source.tokens
        at: i64
        for at in range(i64(source.count)):
            if tokens[at].is_mark:
                self._note(tokens, at)
        flags = bytearray(len(tokens))
        for starts in (
            *(self.properties, self.comdats, self.types, self.attribute_groups, self.globals),
            *(self.nodes, self.named_metadata, self.summaries, self.use_orders, [source.count]),
        ):
            for start in starts:
                flags[start] = 1
        self._starts = bytes(flags)

    def is_start(self, at: i64) -> bool:
        """Whether a definition begins at this token, or the text ends."""
        return self._starts[at] != 0

    def _note(self, tokens: list[Token], at: i64) -> None:
        token, following = tokens[at].text, tokens[at + 1].text
        if token == "=":
            if at > 0:
                self._note_named(tokens[at - 1], following, at - 1)
        elif token == "define" or token == "declare":
            self.globals.append(at)
        elif token == "attributes":
            self.attribute_groups.append(at)
        elif token.startswith("uselistorder"):
            self.use_orders.append(at)
        elif token != "target" or following != "(":
            self.properties.append(at)

    def _note_named(self, name: Token, following: str, at: i64) -> None:
        if name.first == LOCAL:
            if following == "type":
                self.types.append(at)
        elif name.first == METADATA:
            is_numbered = name.number >= 0 or literals.is_digits(name.text[1:])
            (self.nodes if is_numbered else self.named_metadata).append(at)
        elif name.first == GLOBAL:
            self.globals.append(at)
        elif name.text.startswith("$"):
            self.comdats.append(at)
        elif name.text.startswith("^"):
            self.summaries.append(at)
