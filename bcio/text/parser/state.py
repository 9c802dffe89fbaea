"""The position in the tokens, and all that the text has defined so far."""

# build: optimise

from __future__ import annotations

from typing import Final, Literal, TypeVar, final

from mypy_extensions import i64

from bcio.errors import IRError, ParseError, TargetError
from bcio.ir.attributes import Attribute
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import Constant
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.limits import MAX_NESTING, SHALLOW_NESTING, allow_deep_nesting
from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.module import Module
from bcio.ir.types import Type
from bcio.ir.use_orders import UseOrders
from bcio.ir.values import Value
from bcio.records.kinds import Keywords
from bcio.releases import NEWEST, OLDEST, Span
from bcio.releases.generated import spans
from bcio.text.parser import literals
from bcio.text.parser.errors import error_at, shown
from bcio.text.parser.lexer import Source
from bcio.text.parser.outline import Outline
from bcio.text.parser.phrases import Phrases
from bcio.text.parser.tokens import END, QUOTE, Token

U32: Final = 0xFFFFFFFF
U64: Final = 0xFFFFFFFFFFFFFFFF
_SPARE_ELEMENTS: Final = 1 << 20
_SPARE_ELEMENTS_PER_TOKEN: Final = 16
_OUTSIDE_ASCII: Final = "a character outside ASCII, such as a no-break space or an unquoted accent"
_OPENERS: Final = ("(", "[", "{", "<")
_CLOSERS: Final = (")", "]", "}", ">")
_Name = TypeVar("_Name", bound=str)


class BlockReference:
    """A block that is mentioned before its label, and the token of the first mention."""

    def __init__(self, block: BasicBlock, at: int) -> None:
        self.block = block
        self.at = at


@final
class ForwardNode(Metadata):
    """Stands for a node that is not defined yet, or that holds such stand-ins.

    For the former, `key` is its number and `at` its first mention.
    """

    def __init__(self, key: Token | None, at: i64) -> None:
        self.key = key
        self.at = at
        self.node: MDNode | None = None
        # Whether uniquing has yet to come to it, is at its operands, or has come round to it again.
        self.is_open = False
        self.is_entered = False
        self.is_on_cycle = False


@final
class Parser:
    """One attempt to read a text as one release. Tables of names go by `literals.key_of`."""

    def __init__(
        self, source: Source, outline: Outline, module: Module, prefers_old_spellings: bool
    ) -> None:
        self.source = source
        self.tokens = source.tokens
        self.outline = outline
        #: The index of the next token.
        self.at: i64 = 0
        #: Where the instruction or definition began. An `IRError` is reported there.
        self.statement: i64 = 0
        self.depth: i64 = 0
        self.module = module
        self.context = module.context
        self.release = module.release
        self.version = module.release.version
        self.prefers_old_spellings = prefers_old_spellings
        self.met_old_spelling = False
        #: If the attempt failed for want of something, the releases that have it.
        self.misfit: Span | None = None
        #: Given to the context only if the attempt succeeds.
        self.warnings: dict[str, None] = {}

        self.types: dict[str, Type] = {}
        self.globals: dict[str, GlobalValue] = {}
        self.next_global_number = 0
        #: The tokens of the numbered nodes that are defined.
        self.node_keys: list[Token] = []
        self.attribute_groups: dict[str, list[Attribute]] = {}
        #: The blocks whose labels have been read, and the others that have been mentioned.
        self.blocks: dict[Function, dict[str, BasicBlock]] = {}
        self.promised_blocks: dict[Function, dict[str, BlockReference]] = {}
        #: While numbered nodes are defined: those mentioned early, and those that hold stand-ins.
        self.is_defining_nodes = False
        self.forward_nodes: list[ForwardNode] = []
        self.unresolved: list[ForwardNode] = []
        self.unresolved_distinct: list[MDNode] = []
        #: The functions whose calls become debug records, and how debug info has been written.
        self.debug_intrinsics: dict[Value, str] = {}
        self.debug_form = ""
        #: The intrinsics that are called with no declaration, by key and type.
        self.implied_functions: dict[tuple[str, Type], Function] = {}
        #: Where the `uselistorder` directives within functions begin.
        self.local_use_orders: set[int] = set()
        #: The orders of the directives, by their function; with None, of those outside any.
        self.use_orders: dict[Function | None, UseOrders] = {}
        self._spare_elements = _SPARE_ELEMENTS + _SPARE_ELEMENTS_PER_TOKEN * source.count

        # What has been worked out once.
        self.kinds: dict[str, str] = {}
        self.bare_attributes: dict[str, Attribute] = {}
        self.splats: dict[tuple[Type, Value], Constant] = {}
        self.phrases = Phrases(source.tokens)
        self.type_phrases = self.phrases.kind(Type)
        #: That of functions and callees, by the data layout.
        self.code_address_space = 0

    # Tokens

    def peek(self) -> str:
        return self.tokens[self.at].text

    def take(self) -> str:
        token = self.tokens[self.at].text
        if token == END:
            raise self.error("the text ends too soon")
        self.at += 1
        return token

    def accept(self, token: str) -> bool:
        if self.tokens[self.at].text == token:
            self.at += 1
            return True
        return False

    def expect(self, token: str) -> None:
        if self.tokens[self.at].text != token:
            raise self.expected(f"`{token}`")
        self.at += 1

    def accept_label(self, word: str) -> bool:
        """A word and its colon, which are two tokens if a space parts them."""
        if self.peek() == word and self.tokens[self.at + 1].text == ":":
            self.at += 2
            return True
        return self.accept(word + ":")

    def accept_after_comma(self, token: str) -> bool:
        if self.tokens[self.at].text == "," and self.tokens[self.at + 1].text == token:
            self.at += 2
            return True
        return False

    def has_more(self, closer: str) -> bool:
        """After an item of a list, pass the comma or the end."""
        token = self.tokens[self.at].text
        if token != "," and token != closer:
            raise self.expected(f"`,` or `{closer}`")
        self.at += 1
        return token == ","

    def skip_brackets(self) -> None:
        """Pass one token, and if it is an opening bracket, all up to its partner."""
        depth = 0
        while True:
            if self.outline.is_start(self.at):
                raise self.error("the definition before this is not complete")
            token = self.take()
            if len(token) == 1:
                depth += int(token in _OPENERS) - int(token in _CLOSERS)
            if depth <= 0:
                return

    def descend(self) -> None:
        self.depth += 1
        if self.depth > SHALLOW_NESTING:
            if self.depth > MAX_NESTING + 1:
                raise self.error(f"this is nested more than {MAX_NESTING} deep")
            allow_deep_nesting()

    def allow_elements(self, count: int) -> None:
        """Count elements that are made but not written, since a few words can ask for billions."""
        self._spare_elements -= count
        if self._spare_elements < 0:
            raise IRError("this constant has too many elements for a text of this size")

    # Literals

    def key(self, token: str) -> str:
        return self.named(self.source.vocabulary.token(token)).text

    def named(self, token: Token) -> Token:
        """The token whose text is the key of this one. It holds what the name stands for."""
        if token.is_key:
            return token
        found = token.key
        if found is None:
            key = literals.key_of(token.text)
            if key == token.text:
                token.is_key = True
                return token
            found = token.key = self.source.vocabulary.token(key)
        return found

    def string(self) -> str:
        return literals.unescaped(self.quoted()[1:-1])

    def quoted(self) -> str:
        """The next token, which must be a string, with its quotes."""
        token = self.tokens[self.at]
        if token.first != QUOTE or not token.text.endswith('"'):
            raise self.expected("a string")
        self.at += 1
        return token.text

    def integer(self, least: int, greatest: int) -> int:
        token = self.tokens[self.at]
        number: int = token.number
        if number < 0 or token.has_sigil:
            if not literals.is_integer(token.text):
                raise self.expected("an integer")
            number = literals.integer_value(token.text, (greatest - least).bit_length())
        if not least <= number <= greatest:
            is_short = greatest <= U64
            raise self.expected(f"{least} to {greatest}" if is_short else "a smaller integer")
        self.at += 1
        return number

    def alignment(self) -> int:
        number = self.integer(0, U64)
        if number == 0 or number & (number - 1) or number > NEWEST.max_alignment:
            raise self.error("an alignment must be a power of two, up to 2**32", self.at - 1)
        if number > self.release.max_alignment:
            self.require(spans.HUGE_ALIGNMENTS, "alignments above 2**29", self.at - 1)
        return number

    def optional_keyword(self, table: Keywords[_Name]) -> _Name | Literal[""]:
        """The next token if it is in the table, or else nothing."""
        word = table.by_name.get(self.tokens[self.at].text)
        if word is None:
            return ""
        if not word.since <= self.version <= word.until:
            self.require(word, f"{table.what} `{word.name}`", self.at)
        self.at += 1
        return table.checked(word.name)

    def keyword(self, table: Keywords[_Name], what: str) -> _Name:
        found = self.optional_keyword(table)
        if not found:
            raise self.expected(what)
        return found

    # Releases

    def require(self, span: Span, what: str, at: int) -> None:
        """Refuse the token at `at` unless the release is in `span`."""
        if span.has(self.release):
            return
        try:
            span.require(self.release, what)
        except TargetError as error:
            self.misfit = span
            raise self.error(str(error), at) from None

    def accept_feature(self, token: str, span: Span, what: str) -> bool:
        if self.tokens[self.at].text != token:
            return False
        self.require(span, what, self.at)
        self.at += 1
        return True

    def is_outdated(self, span: Span, what: str, at: int) -> bool:
        """Whether a spelling of the releases in `span` is to be upgraded, as `llvm-as` does.

        While the release is still to be chosen, one that has the spelling is asked for instead.
        """
        if self.version <= span.until:
            return False
        self.prefer(span, what, at)
        return True

    def prefer(self, span: Span, what: str, at: int) -> None:
        """For a spelling that any release takes: ask for one that has it, if there is a choice."""
        if self.prefers_old_spellings and not span.has(self.release):
            self.met_old_spelling = True
            self.require(span, what, at)

    # Messages

    def error(self, problem: str, at: int = -1) -> ParseError:
        """An error at a token, by default the next."""
        return error_at(self.source, self.at if at < 0 else at, problem)

    def expected(self, what: str) -> ParseError:
        token = self.tokens[self.at].text
        found = _OUTSIDE_ASCII if len(token) == 1 and not token.isascii() else shown(token)
        return self.error(f"expected {what}, not {found}")

    def expected_constant(self, type: Type) -> ParseError:
        is_local = self.peek().startswith("%")
        return self.expected(f"{'a constant' if is_local else 'a value'} of type {type}")

    def ancient_syntax(self, what: str) -> ParseError:
        return self.error(
            f"{what} is from before {OLDEST}, the oldest release that bcio reads:"
            " assemble this text with an `llvm-as` of its own time"
        )

    def warn(self, message: str) -> None:
        self.warnings[message] = None
