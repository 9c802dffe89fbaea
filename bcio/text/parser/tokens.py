"""Tokens. Equal ones are one object, so what the parser learns of one is a field, not a look-up."""

# build: optimise

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64

from bcio.ir.attributes import AttributeList
from bcio.ir.metadata import Metadata
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.records.generated.attributes import BY_NAME
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.kinds import InstructionKind

#: The text that follows the last token, as often as the parser may look ahead.
END: Final = "\n"

#: Values of `Token.first`: `%`, `@`, `!`, `#` and `"`.
LOCAL: Final = 37
GLOBAL: Final = 64
METADATA: Final = 33
HASH: Final = 35
QUOTE: Final = 34

_ZERO: Final = 48
_MOST_DIGITS: Final = 18
_FLAGS: Final = frozenset(
    ["fast", *[name for kind in INSTRUCTIONS.values() for name in kind.flag_names]]
)
_TYPE_SUFFIXES: Final = frozenset(["*", "(", "addrspace"])
_MARKS: Final = frozenset(
    [
        *("=", "define", "declare", "attributes", "target", "module"),
        *("source_filename", "deplibs", "uselistorder", "uselistorder_bb"),
    ]
)


@final
class Token:
    """`text` keeps its sigil, its quotes and, for a label or the name of a field, its colon.

    Each character of it stands for one byte.
    """

    def __init__(self, text: str, serial: i32) -> None:
        first: i32 = ord(text[0])
        has_sigil = first in (LOCAL, METADATA, GLOBAL, HASH)
        number = _number_in(text, 1 if has_sigil else 0)
        is_word = not has_sigil and number < 0 and first != QUOTE
        self.text = text
        self.serial = serial
        self.first = first
        #: What follows the sigil or is the whole token, if that is a short plain number; else -1.
        self.number = number
        self.has_sigil = has_sigil
        #: Whether it shows where a definition is.
        self.is_mark = is_word and text in _MARKS
        self.is_flag = is_word and text in _FLAGS
        self.is_type_suffix = is_word and text in _TYPE_SUFFIXES
        self.begins_attribute = (
            text in BY_NAME
            if is_word
            else (first == QUOTE and text.endswith('"')) or (first == HASH and text[1:].isdecimal())
        )
        self.instruction: InstructionKind | None = INSTRUCTIONS.get(text) if is_word else None
        #: For the scanner: the last bytes of the text, as a number.
        self.tail: i64 = -1
        #: Whether the text is known to be its own key, and if it is known not to be, that key.
        self.is_key = number >= 0
        self.key: Token | None = None

        # What it stands for in the present attempt to read the text.
        self.type: Type | None = None
        #: A value of the open function, a global, or the constant that it was last read as.
        self.value: Value | None = None
        self.node: Metadata | None = None
        #: Those of the last call to it.
        self.call_attributes: AttributeList | None = None
        #: Whether it is in any of the `Phrases`.
        self.is_in_phrase = False
        #: Whether the open function has mentioned it before its definition.
        self.is_awaited = False


@final
class Vocabulary:
    """The different tokens of one text."""

    def __init__(self, node_limit: i64) -> None:
        self.known: dict[str, Token] = {}
        # Most are the numbers of nodes. Below the limit they are kept here, in place of `known`.
        self._nodes: list[Token | None] = []
        self._node_limit = node_limit
        self._count: i32 = 0

    def token(self, text: str) -> Token:
        number = _number_in(text, 1) if ord(text[0]) == METADATA else -1
        if not 0 <= number < self._node_limit:
            found = self.known.get(text)
            if found is None:
                found = self.known[text] = self._new_token(text)
            return found
        while number >= len(self._nodes):
            self._nodes.append(None)
        found = self._nodes[number]
        if found is None:
            found = self._nodes[number] = self._new_token(text)
        return found

    def forget(self) -> None:
        """Make ready for another attempt to read the text."""
        for token in [*self.known.values(), *self._nodes]:
            if token is not None:
                token.type = token.value = token.node = token.call_attributes = None
                token.is_awaited = False

    def _new_token(self, text: str) -> Token:
        self._count += 1
        return Token(text, self._count)


def _number_in(text: str, start: i64) -> i64:
    size: i64 = len(text)
    if not 0 < size - start <= _MOST_DIGITS or (size - start > 1 and ord(text[start]) == _ZERO):
        return -1
    number: i64 = 0
    for at in range(start, size):
        digit: i64 = ord(text[at]) - _ZERO
        if not 0 <= digit <= 9:
            return -1
        number = number * 10 + digit
    return number
