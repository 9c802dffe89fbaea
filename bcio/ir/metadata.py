"""Metadata: strings, wrapped values and nodes. Debug-info nodes are in `debug_info.py`."""

# build: optimise

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final

from bcio.errors import IRError
from bcio.ir import services
from bcio.ir.constants import CompoundConstant, ConstantInt, constants_within
from bcio.ir.marks import Markable
from bcio.ir.values import Value, check_alive
from bcio.support.frozen import enforce_final

if TYPE_CHECKING:
    from bcio.ir.context import Context
    from bcio.ir.functions import Function
    from bcio.ir.module import Module

__all__ = [
    "DIArgList",
    "MDNode",
    "MDString",
    "MDTuple",
    "Metadata",
    "MetadataAsValue",
    "ValueAsMetadata",
]


class Metadata(Markable):
    """The root of all metadata. Metadata compares by identity."""

    def __reduce__(self) -> Any:
        raise services.unpicklable("metadata")

    def __str__(self) -> str:
        return services.text_of(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {services.provider().brief_text_of(self)}>"


class MDString(Metadata):
    """A string as an operand of metadata. Its text is `value`."""

    def __init__(self, value: str) -> None:
        self.value: Final = value

    @staticmethod
    def get(context: Context, value: str) -> MDString:
        """The one string of the context that has this text."""
        found = context._strings.get(value)
        if found is None:
            found = context._strings[value] = MDString(value)
        return found


class ValueAsMetadata(Metadata):
    """A value as an operand of metadata. It follows the value through `replace_all_uses_with`."""

    def __init__(self, value: Value) -> None:
        self._value = value
        # Other wrappers that have come to hold the same value, and that move with this one.
        self._twins: list[ValueAsMetadata] | None = None

    @staticmethod
    def get(value: Value) -> ValueAsMetadata:
        """The wrapper of this value."""
        found = value._type.context._value_metadata.get(value)
        if found is None:
            found = ValueAsMetadata(value)
            found._bind(value)
        return found

    @property
    def value(self) -> Value:
        """The value that is wrapped."""
        return self._value

    def _bind(self, value: Value) -> None:
        """Wrap `value` from now on. The context must no longer list this under its old value."""
        self._value = value
        twins = self._twins
        if twins is not None:
            for twin in twins:
                twin._value = value
        context = value._type.context
        first = context._value_metadata.setdefault(value, self)
        if first is not self:
            if first._twins is None:
                first._twins = []
            first._twins += [self, *(twins or [])]
            self._twins = None
        elif isinstance(value, CompoundConstant):
            for part in constants_within(value):
                if part._module() is not None:
                    context._metadata_holding.setdefault(part, {})[self] = None


class DIArgList(Metadata):
    """The several values that one variable's location is computed from."""

    def __init__(self, arguments: tuple[ValueAsMetadata, ...]) -> None:
        self.arguments: Final = arguments

    @staticmethod
    def get(context: Context, arguments: Iterable[ValueAsMetadata]) -> DIArgList:
        """The list of these values, for an expression with `DW_OP_LLVM_arg`."""
        members = tuple(arguments)
        found = context._argument_lists.get(members)
        if found is None:
            found = context._argument_lists[members] = DIArgList(members)
        return found


class MDNode(Metadata):
    """Metadata with operands. Equal nodes are one object, unless they are `distinct`."""

    def __init__(
        self, context: Context, operands: tuple[Metadata | None, ...], is_distinct: bool
    ) -> None:
        self.context: Final = context
        self._operands = operands
        self._is_distinct = is_distinct

    @property
    def is_distinct(self) -> bool:
        """Whether the node has an identity of its own, so that an equal one is another object."""
        return self._is_distinct

    @is_distinct.setter
    def is_distinct(self, is_distinct: bool) -> None:
        if is_distinct != self._is_distinct:
            self._forget()
            self._is_distinct = is_distinct
            self._intern()
            self.context._edited_in_place.add(self)

    @property
    def operands(self) -> tuple[Metadata | None, ...]:
        """What the node holds, with None for `null`. `set_operand` changes one."""
        return self._operands

    def set_operand(self, index: int, operand: Metadata | Value | str | None) -> None:
        """Change the node in place, for everything in the context that refers to it."""
        if not -len(self._operands) <= index < len(self._operands):
            raise IRError(f"{self!r} has no operand {index}")
        operands = list(self._operands)
        operands[index] = node_operand(self.context, operand)
        if operands[index] is not self._operands[index]:
            self._set_operands(tuple(operands))
            self.context._edited_in_place.add(self)

    def _rebuilt(self, context: Context, operands: tuple[Metadata | None, ...]) -> MDNode:
        """A node like this one with other operands, not yet uniqued."""
        return MDTuple(context, operands, self._is_distinct)

    def _set_operands(self, operands: tuple[Metadata | None, ...]) -> None:
        self._forget()
        self._operands = operands
        # A node that holds itself can equal no other, and LLVM makes it distinct.
        self._is_distinct = self._is_distinct or self in operands
        self._intern()

    def _intern(self) -> MDNode:
        """Enter a uniqued node in the context's table. The result is the first of its equals."""
        return self

    def _forget(self) -> None:
        """Take the node out of the context's table."""


class MDTuple(MDNode):
    """The plain node `!{...}`."""

    @staticmethod
    def get(
        context: Context,
        operands: Iterable[Metadata | Value | str | None] = (),
        is_distinct: bool = False,
    ) -> MDNode:
        """Strings and values among the operands are wrapped."""
        members = tuple([node_operand(context, operand) for operand in operands])
        return MDTuple(context, members, is_distinct)._intern()

    def _intern(self) -> MDNode:
        return self if self._is_distinct else self.context._tuples.setdefault(self._operands, self)

    def _forget(self) -> None:
        if self.context._tuples.get(self._operands) is self:
            del self.context._tuples[self._operands]


class UnknownNode(MDNode):
    """A metadata record from a newer LLVM. It can be shown by number, but not written again."""

    def __init__(self, context: Context, code: int, record: list[int]) -> None:
        super().__init__(context, (), False)
        self.code = code
        self.record = record

    def _rebuilt(self, context: Context, operands: tuple[Metadata | None, ...]) -> MDNode:
        return UnknownNode(context, self.code, self.record)


class MetadataAsValue(Value):
    """Metadata as an argument of a call to an intrinsic."""

    def __init__(self, context: Context, metadata: Metadata) -> None:
        super().__init__(context.metadata)
        self.metadata = metadata

    def _function(self) -> Function | None:
        for value in values_in(self.metadata):
            if value._function() is not None:
                return value._function()
        return None

    def _module(self) -> Module | None:
        for value in values_in(self.metadata):
            if value._module() is not None:
                return value._module()
        return None

    def _find_users(self) -> None:
        for module in self.context._modules:
            module._track_uses()


#: The metadata on an instruction or a global: pairs of a kind's name and a node.
Attachments = tuple[tuple[str, MDNode], ...]


def as_metadata(context: Context, operand: Metadata | Value | str | None) -> Metadata | None:
    if isinstance(operand, str):
        return MDString.get(context, operand)
    if isinstance(operand, MetadataAsValue):
        return operand.metadata
    if isinstance(operand, Value):
        check_alive(operand)
        if operand._type.kind in ("void", "label"):
            raise IRError(f"metadata cannot hold {operand!r}")
        operand = ValueAsMetadata.get(operand)
    if operand is not None and not isinstance(operand, Metadata):
        raise IRError(f"{operand!r} is not metadata, a string or a value such as `context.i32(1)`")
    owner = operand.value.context if isinstance(operand, ValueAsMetadata) else context
    if (operand.context if isinstance(operand, MDNode) else owner) is not context:
        raise IRError(f"{operand!r} belongs to another context")
    return operand


def node_operand(context: Context, operand: Metadata | Value | str | None) -> Metadata | None:
    """`as_metadata`, for what a node may hold."""
    metadata = as_metadata(context, operand)
    if isinstance(metadata, MDString):
        return MDString.get(context, metadata.value)
    if isinstance(metadata, ValueAsMetadata):
        value = metadata._value
        if value._function() is not None or value._is_detached():
            raise IRError(f"{value!r} is local to a function, so no node can hold it")
    return metadata


def values_in(metadata: Metadata) -> list[Value]:
    """The values that the argument of a debug intrinsic or the operand of a record stands for."""
    if isinstance(metadata, DIArgList):
        return [argument._value for argument in metadata.arguments]
    return [metadata._value] if isinstance(metadata, ValueAsMetadata) else []


def integer_in(metadata: Metadata | None) -> ConstantInt | None:
    """The integer constant that `metadata` wraps, if it wraps one."""
    if isinstance(metadata, ValueAsMetadata):
        value = metadata.value
        if isinstance(value, ConstantInt):
            return value
    return None


def find_attachment(attachments: Attachments, kind: str) -> MDNode | None:
    for name, node in attachments:
        if name == kind:
            return node
    return None


def with_attachment(
    context: Context, attachments: Attachments, kind: str, node: MDNode | None
) -> Attachments:
    """`attachments` with `node` as the only one of its kind, or with none of that kind."""
    if node is not None and not isinstance(node, MDNode):
        raise IRError(f"only a node can be attached, not {node!r}")
    as_metadata(context, node)
    context.metadata_kinds.id_of(kind)
    kept = tuple([pair for pair in attachments if pair[0] != kind])
    return kept if node is None else (*kept, (kind, node))


enforce_final(MDString, DIArgList)
