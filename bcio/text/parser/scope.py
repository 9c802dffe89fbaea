"""The values and blocks of one function, and operands that may refer to them."""

# build: optimise

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import DIArgList, MDTuple, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.text.parser import literals
from bcio.text.parser.constants import parse_common_constant
from bcio.text.parser.metadata import parse_metadata
from bcio.text.parser.state import BlockReference, Parser
from bcio.text.parser.tokens import LOCAL, METADATA, Token
from bcio.text.parser.types import parse_type


@final
class ForwardValue(Value):
    """Stands for an instruction that comes later. `at` is its first mention."""

    def __init__(self, type: Type, at: int) -> None:
        super().__init__(type)
        self.at = at
        self.definition: Value | None = None
        self.wrapper: ValueAsMetadata | None = None


@final
class Scope:
    def __init__(self, p: Parser, function: Function) -> None:
        self.p = p
        self.function = function
        #: The tokens that hold the arguments, blocks and instructions so far.
        self.keys: list[Token] = []
        self.blocks: dict[str, BasicBlock] = {}
        self.next_number: i64 = 0
        self.keeps_names = not p.context.discard_value_names
        self.forward_values: dict[str, ForwardValue] = {}
        self.forward_blocks = p.promised_blocks.setdefault(function, {})
        p.blocks[function] = self.blocks
        #: Whether the instruction being read has a stand-in, and the earlier ones that have.
        self.has_forward_operand = False
        self.incomplete: list[Instruction] = []

    # Operands

    def value(self, type: Type) -> Value:
        p = self.p
        token = p.tokens[p.at]
        found = token.value
        if found is None or found._type is not type:
            if token.first != LOCAL:
                return parse_common_constant(p, type)
            key = p.named(token)
            found = key.value
            if found is None:
                found = self._early_mention(key, type)
            self._check_mention(key, found._type, type, p.at)
        p.at += 1
        return found

    def typed_value(self) -> Value:
        return self.value(parse_type(self.p))

    def next_typed_value(self) -> Value:
        self.p.expect(",")
        return self.value(parse_type(self.p))

    def typed_values(self, count: int) -> tuple[Value, ...]:
        """No instruction has a fixed number of operands above three."""
        if count == 0:
            return ()
        first = self.typed_value()
        if count == 1:
            return (first,)
        second = self.next_typed_value()
        return (first, second) if count == 2 else (first, second, self.next_typed_value())

    def block(self) -> BasicBlock:
        found = self.value(self.p.context.label)
        if not isinstance(found, BasicBlock):
            raise self.p.error("this is not a block", self.p.at - 1)
        return found

    def label(self) -> BasicBlock:
        self.p.expect("label")
        return self.block()

    def argument(self, type: Type) -> Value:
        """An operand that may be metadata."""
        context = self.p.context
        if type is context.metadata:
            return MetadataAsValue(context, _unwrapped(self.metadata()))
        return self.value(type)

    def metadata(self) -> Metadata:
        """Metadata that may wrap the function's own values."""
        p = self.p
        if p.tokens[p.at].first != METADATA:
            return self._wrapped_value()
        if not p.accept_feature("!DIArgList", spans.ARGUMENT_LISTS, "`DIArgList`"):
            return parse_metadata(p)
        p.expect("(")
        arguments = []
        has_more = not p.accept(")")
        while has_more:
            arguments.append(self._wrapped_value())
            has_more = p.has_more(")")
        return DIArgList.get(p.context, arguments)

    def _wrapped_value(self) -> ValueAsMetadata:
        p, start = self.p, self.p.at
        type = parse_type(p)
        if type is p.context.metadata or type is p.context.label:
            raise p.error(f"metadata cannot hold a value of type {type}", start)
        value = self.value(type)
        if not isinstance(value, ForwardValue):
            return ValueAsMetadata.get(value)
        if value.wrapper is None:
            value.wrapper = ValueAsMetadata(value)
        return value.wrapper

    def _early_mention(self, token: Token, type: Type) -> Value:
        p, key = self.p, token.text
        token.is_awaited = True
        promised = self.forward_blocks.get(key)
        if promised is not None:
            return promised.block
        forward = self.forward_values.get(key)
        if forward is None:
            if type is p.context.label:
                promised = self.forward_blocks[key] = BlockReference(BasicBlock(p.context), p.at)
                return promised.block
            if type.kind == "function":
                raise p.error("no value has the type of a function")
            forward = self.forward_values[key] = ForwardValue(type, p.at)
        self.has_forward_operand = True
        return forward

    # Definitions

    def define(self, value: Value, token: Token | None, at: i64) -> None:
        """Give an argument or instruction its name or number, or with no token the next number."""
        key = self._key_for(token)
        self._claim(value, key, at)
        if not key.is_awaited:
            return
        key.is_awaited = False
        forward = self.forward_values.pop(key.text, None)
        if forward is not None:
            self._check_mention(key, value._type, forward._type, forward.at)
            forward.definition = value
            if forward.wrapper is not None:
                forward.wrapper._bind(value)
        promised = self.forward_blocks.get(key.text)
        if promised is not None:
            self._check_mention(key, value._type, self.p.context.label, promised.at)

    def define_block(self, token: Token | None, at: i64) -> BasicBlock:
        key = self._key_for(token)
        promised = self.forward_blocks.pop(key.text, None)
        block = BasicBlock(self.p.context) if promised is None else promised.block
        self._claim(block, key, at)
        key.is_awaited = False
        forward = self.forward_values.get(key.text)
        if forward is not None:
            self._check_mention(key, block._type, forward._type, forward.at)
        self.blocks[key.text] = block
        return block

    def finish(self) -> None:
        missing = [(each.at, key) for key, each in self.forward_values.items()]
        missing += [(each.at, key) for key, each in self.forward_blocks.items()]
        if missing:
            at, key = min(missing)
            raise self.p.error(f"{literals.spelled(key)} is not defined in the function", at)
        for instruction in self.incomplete:
            instruction._operands = tuple([_defined(each) for each in instruction._operands])
        self.incomplete = []
        self.p.promised_blocks.pop(self.function, None)

    def close(self) -> None:
        """Free the names for the next function."""
        for key in self.keys:
            key.value = None

    def _key_for(self, token: Token | None) -> Token:
        if token is not None and (token.is_key or token.text != '%""'):
            return self.p.named(token)
        return self.p.named(self.p.source.vocabulary.token(f"%{self.next_number}"))

    def _claim(self, value: Value, key: Token, at: i64) -> None:
        if key.number >= 0:
            if key.number < self.next_number:
                raise self.p.error(f"the next number is %{self.next_number}, not {key.text}", at)
            self.next_number = key.number + 1
        elif key.value is not None:
            raise self.p.error(f"{literals.spelled(key.text)} is defined twice", at)
        elif self.keeps_names:
            value._name = literals.name_in(key.text)
        key.value = value
        self.keys.append(key)

    def _check_mention(self, key: Token, actual: Type, mentioned: Type, at: i64) -> None:
        if actual is not mentioned:
            name = literals.spelled(key.text)
            raise self.p.error(f"{name} has type {actual}, not {mentioned}", at)


def _defined(value: Value) -> Value:
    return (value.definition or value) if isinstance(value, ForwardValue) else value


def _unwrapped(metadata: Metadata) -> Metadata:
    """As an argument, LLVM takes `!{i32 0}` for `i32 0`, and `!{null}` for `!{}`."""
    if not isinstance(metadata, MDTuple) or len(metadata._operands) != 1:
        return metadata
    inner = metadata._operands[0]
    if inner is None:
        return MDTuple.get(metadata.context)
    return inner if isinstance(inner, ValueAsMetadata) else metadata
