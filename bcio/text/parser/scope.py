"""The values and blocks of one function, and operands that may refer to them."""

from __future__ import annotations

from bcio.ir.blocks import BasicBlock
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import DIArgList, MDTuple, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.text.parser import literals
from bcio.text.parser.constants import parse_constant
from bcio.text.parser.metadata import parse_metadata
from bcio.text.parser.state import BlockReference, Parser
from bcio.text.parser.types import parse_type


class ForwardValue(Value):
    """Stands for an instruction that comes later. `at` is its first mention."""

    def __init__(self, type: Type, at: int) -> None:
        super().__init__(type)
        self.at = at
        self.definition: Value | None = None
        self.wrapper: ValueAsMetadata | None = None


class Scope:
    def __init__(self, p: Parser, function: Function) -> None:
        self.p = p
        self.function = function
        #: The arguments, blocks and instructions so far, by key.
        self.values: dict[str, Value] = {}
        self.blocks: dict[str, BasicBlock] = {}
        self.next_number = 0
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
        found = self.values.get(token)
        if found is None:
            if not token.startswith("%"):
                return parse_constant(p, type)
            found = self._first_mention(p.key(token), type)
        if found._type is not type:
            raise p.error(f"{literals.spelled(p.key(token))} has type {found._type}, not {type}")
        p.at += 1
        return found

    def typed_value(self) -> Value:
        return self.value(parse_type(self.p))

    def next_typed_value(self) -> Value:
        self.p.expect(",")
        return self.value(parse_type(self.p))

    def typed_values(self, count: int) -> tuple[Value, ...]:
        if count == 0:
            return ()
        values: tuple[Value, ...] = (self.value(parse_type(self.p)),)
        while len(values) < count:
            values += (self.next_typed_value(),)
        return values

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
        if not p.peek().startswith("!"):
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

    def _first_mention(self, key: str, type: Type) -> Value:
        p = self.p
        found = self.values.get(key)
        if found is not None:
            return found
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

    def define(self, value: Value, token: str, at: int) -> None:
        """Give an argument or instruction its name or number. `token` is empty if it has none."""
        key = self._claim(value, token, at)
        if self.forward_values:
            forward = self.forward_values.pop(key, None)
            if forward is not None:
                self._check_mention(key, value._type, forward._type, forward.at)
                forward.definition = value
                if forward.wrapper is not None:
                    forward.wrapper._bind(value)
        if key in self.forward_blocks:
            self._check_mention(key, value._type, self.p.context.label, self.forward_blocks[key].at)
        self.values[key] = value

    def define_block(self, token: str, at: int) -> BasicBlock:
        p = self.p
        key = self._key_for(token)
        promised = self.forward_blocks.pop(key, None)
        block = BasicBlock(p.context) if promised is None else promised.block
        self._claim(block, token, at)
        forward = self.forward_values.get(key)
        if forward is not None:
            self._check_mention(key, block._type, forward._type, forward.at)
        self.values[key] = self.blocks[key] = block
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

    def _key_for(self, token: str) -> str:
        return self.p.key(token) if token and token != '%""' else "%" + str(self.next_number)

    def _claim(self, value: Value, token: str, at: int) -> str:
        key = self._key_for(token)
        name = literals.name_in(key)
        if not name:
            number = int(key[1:])
            if number < self.next_number:
                raise self.p.error(f"the next number is %{self.next_number}, not {key}", at)
            self.next_number = number + 1
        elif key in self.values:
            raise self.p.error(f"{literals.spelled(key)} is defined twice", at)
        elif self.keeps_names:
            value._name = name
        return key

    def _check_mention(self, key: str, actual: Type, mentioned: Type, at: int) -> None:
        if actual is not mentioned:
            raise self.p.error(f"{literals.spelled(key)} has type {actual}, not {mentioned}", at)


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
