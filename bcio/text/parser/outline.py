"""Where each definition of a text begins, so that they can be read in the order that suits.

The tokens that begin one occur nowhere else, so nothing need be parsed to find them.
"""

from __future__ import annotations

from typing import Final

from bcio.text.parser import literals
from bcio.text.parser.lexer import Source

_MARKS: Final = frozenset(
    [
        *("=", "*", "ptr", "define", "declare", "attributes", "target", "module"),
        *("source_filename", "deplibs", "uselistorder", "uselistorder_bb"),
    ]
)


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
        self.has_typed_pointers = False
        self.has_opaque_pointers = False
        #: All the first tokens, and the end of the text.
        self.starts = {source.count}
        tokens = source.tokens
        for at, token in enumerate(tokens):
            if token in _MARKS:
                if token == "ptr":
                    self.has_opaque_pointers = True
                else:
                    self._note(tokens, at)

    def _note(self, tokens: list[str], at: int) -> None:
        token, following = tokens[at], tokens[at + 1]
        if token == "*":
            self.has_typed_pointers = True
        elif token == "=":
            if at > 0:
                self._note_named(tokens[at - 1], following, at - 1)
        elif token == "define" or token == "declare":
            self._add(self.globals, at)
        elif token == "attributes":
            self._add(self.attribute_groups, at)
        elif token.startswith("uselistorder"):
            self._add(self.use_orders, at)
        elif token != "target" or following != "(":
            self._add(self.properties, at)

    def _note_named(self, name: str, following: str, at: int) -> None:
        if name.startswith("%"):
            if following == "type":
                self._add(self.types, at)
        elif name.startswith("!"):
            self._add(self.nodes if literals.is_digits(name[1:]) else self.named_metadata, at)
        elif name.startswith("@"):
            self._add(self.globals, at)
        elif name.startswith("$"):
            self._add(self.comdats, at)
        elif name.startswith("^"):
            self._add(self.summaries, at)

    def _add(self, starts: list[int], at: int) -> None:
        starts.append(at)
        self.starts.add(at)
