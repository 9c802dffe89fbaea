"""Short runs of tokens that have been read before, such as `<4 x float>` or `noundef nonnull`.

Most of a text repeats a few hundred of them, and following a known one costs far less than parsing.
"""

# build: optimise

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from bcio.text.parser.tokens import Token

_LONGEST: Final = 64
_MOST_SLOTS: Final = 1 << 14
# Odd, and about 0.618 of the slots, which spreads the phrases evenly.
_STRIDE: Final = 10125


@final
class Phrase:
    """A shorter phrase and one more token. An empty one stands for a kind of thing to be read."""

    def __init__(self, before: Phrase | None, last: Token | None, slot: i64) -> None:
        self.before = before
        self.last = last
        self.length: i64 = 0 if before is None else before.length + 1
        #: Where the search for its continuations begins.
        self.slot = slot
        #: What the tokens were read as. None if they have only been the start of something.
        self.meaning: object = None


@final
class Phrases:
    """A tree of phrases, whose branches share one hash table. It starts again when that fills."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._mask: i64 = min(4 * _LONGEST << (len(tokens) >> 6).bit_length(), _MOST_SLOTS) - 1
        self._table: list[Phrase | None] = [None] * (self._mask + 1)
        self._count: i64 = 0
        self._kinds: dict[object, Phrase] = {}

    def kind(self, key: object) -> Phrase:
        """The empty phrase, for things that are read in the way that `key` stands for."""
        found = self._kinds.get(key)
        if found is None:
            found = self._kinds[key] = Phrase(None, None, -_STRIDE * len(self._kinds))
        return found

    def longest(self, kind: Phrase, at: i64) -> Phrase:
        """The longest that begins at this token and has a meaning, or else `kind` itself."""
        best = phrase = kind
        while True:
            token = self._tokens[at]
            longer = self._table[self._slot_of(phrase, token)] if token.is_in_phrase else None
            if longer is None:
                return best
            phrase = longer
            at += 1
            if phrase.meaning is not None:
                best = phrase

    def learn(self, kind: Phrase, start: i64, end: i64, meaning: object) -> None:
        if not 0 < end - start <= _LONGEST:
            return
        if 2 * self._count > self._mask:
            self._table, self._count = [None] * (self._mask + 1), 0
        phrase = kind
        for at in range(start, end):
            token = self._tokens[at]
            token.is_in_phrase = True
            slot = self._slot_of(phrase, token)
            longer = self._table[slot]
            if longer is None:
                self._count += 1
                longer = self._table[slot] = Phrase(phrase, token, _STRIDE * self._count)
            phrase = longer
        phrase.meaning = meaning

    def _slot_of(self, before: Phrase, last: Token) -> i64:
        """Where that phrase is, or would be put."""
        slot = (before.slot + _STRIDE * 7 * i64(last.serial)) & self._mask
        while True:
            found = self._table[slot]
            if found is None or (found.last is last and found.before is before):
                return slot
            slot = (slot + 1) & self._mask
