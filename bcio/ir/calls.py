"""Calls: `call`, `invoke` and `callbr`."""

# build: optimise

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final, Literal, NamedTuple, cast

from bcio.errors import IRError
from bcio.ir.attributes import AttributeList
from bcio.ir.constants import ConstantExpr
from bcio.ir.functions import POINTER_CASTS, Function
from bcio.ir.instructions import Instruction
from bcio.ir.snapshots import AssignableSnapshot
from bcio.ir.types import FunctionType, Type
from bcio.ir.values import Value

__all__ = ["Call", "OperandBundle"]

TailMarker = Literal["", "tail", "musttail", "notail"]

_NO_BUNDLES: Final[tuple[tuple[str, int], ...]] = ()


class OperandBundle(NamedTuple):
    """Extra operands of a call, under a tag such as "funclet"."""

    tag: str
    inputs: tuple[Value, ...]


class Call(Instruction):
    """The operands are the arguments, the inputs of the bundles, the successors and the callee.

    An `invoke` has its normal and unwind blocks as successors; a `callbr` has its default block
    and then the indirect ones.
    """

    def __init__(
        self,
        opcode: str,
        function_type: FunctionType,
        operands: tuple[Value, ...],
        argument_count: int,
        attributes: AttributeList,
    ) -> None:
        super().__init__(opcode, function_type.result, operands)
        self._function_type: FunctionType = function_type
        self._attributes: AttributeList = attributes
        self._calling_convention: str = "ccc"
        self._tail: str = ""
        self._argument_count = argument_count
        self._bundle_sizes = _NO_BUNDLES

    @property
    def function_type(self) -> FunctionType:
        """The signature that the callee is called with. See also `change_signature`."""
        return self._function_type

    @function_type.setter
    def function_type(self, type: FunctionType) -> None:
        self._function_type = self._changed(self._function_type, type)

    @property
    def attributes(self) -> AttributeList:
        """Its own attributes, and those of its result and parameters."""
        return self._attributes

    @attributes.setter
    def attributes(self, attributes: AttributeList) -> None:
        self._attributes = self._changed(self._attributes, attributes)

    @property
    def calling_convention(self) -> str:
        """A keyword such as "fastcc", or "cc" and a number."""
        return self._calling_convention

    @calling_convention.setter
    def calling_convention(self, convention: str) -> None:
        self._calling_convention = self._changed(self._calling_convention, convention)

    @property
    def tail(self) -> TailMarker:
        """One of "tail", "musttail" and "notail", or empty."""
        return cast("TailMarker", self._tail)

    @tail.setter
    def tail(self, tail: TailMarker) -> None:
        self._tail = self._changed(self._tail, tail)

    @staticmethod
    def create(
        function_type: FunctionType,
        callee: Value,
        arguments: Iterable[Value] = (),
        bundles: Iterable[OperandBundle] = (),
        opcode: str = "call",
        successors: Iterable[Value] = (),
    ) -> Call:
        """A call that is in no block yet."""
        given = tuple(arguments)
        operands = (*given, *successors, callee)
        call = Call(
            opcode, function_type, operands, len(given), callee.context.empty_attribute_list
        )
        call.bundles = list(bundles)
        return call

    @property
    def callee(self) -> Value:
        """The operand that is called, as it stands. A new one must have the same signature."""
        return self._operands[-1]

    @callee.setter
    def callee(self, callee: Value) -> None:
        if isinstance(callee, Function) and callee.function_type is not self._function_type:
            raise IRError(f"{callee!r} has type {callee.function_type}, not {self._function_type}")
        self.set_operand(-1, callee)

    @property
    def called_function(self) -> Function | None:
        """The function that is called, directly or through pointer casts."""
        callee = self._operands[-1]
        seen: set[Value] = set()
        while not isinstance(callee, Function):
            if not isinstance(callee, (ConstantExpr, Instruction)) or callee in seen:
                return None
            if callee.opcode not in POINTER_CASTS:
                return None
            seen.add(callee)
            callee = callee.operands[0]
        return callee

    @property
    def arguments(self) -> tuple[Value, ...]:
        """The values that are passed. `set_operand` changes one, by the same index."""
        return self._operands[: self._argument_count]

    @property
    def bundles(self) -> list[OperandBundle]:
        """A snapshot of the operand bundles. Assign a list to change them."""
        return AssignableSnapshot(self._bundles())

    @bundles.setter
    def bundles(self, given: Iterable[OperandBundle]) -> None:
        bundles = list(given)
        inputs = [value for bundle in bundles for value in bundle.inputs]
        for value in inputs:
            self._check_operand(value)
        for bundle in bundles:
            self.context.bundle_tags.id_of(bundle.tag)
        self._set_operands([*self.arguments, *inputs, *self._operands[self._successors_start() :]])
        sizes = tuple([(bundle.tag, len(bundle.inputs)) for bundle in bundles])
        self._bundle_sizes = self._changed(self._bundle_sizes, sizes)

    def get_bundle(self, tag: str) -> OperandBundle | None:
        """The first operand bundle with this tag, if there is one."""
        for bundle in self._bundles():
            if bundle.tag == tag:
                return bundle
        return None

    def change_signature(
        self,
        arguments: Sequence[int | Value],
        callee: Value | None = None,
        function_type: FunctionType | None = None,
    ) -> None:
        """Pass other arguments: each a value, or the index of a present one with its attributes.

        The callee stays unless another is given. The call takes its signature if it is a function,
        and else one that fits the arguments. The result's type can change only if it is unused.
        """
        from bcio.ir.signatures import change_call

        change_call(self, arguments, callee, function_type)

    def _bundles(self) -> list[OperandBundle]:
        found = []
        at = self._argument_count
        for tag, size in self._bundle_sizes:
            found.append(OperandBundle(tag, self._operands[at : at + size]))
            at += size
        return found

    def _stated_type(self) -> Type:
        return self._function_type

    def _successors_start(self) -> int:
        start = self._argument_count
        for _, size in self._bundle_sizes:
            start += size
        return start

    def _edges(self) -> tuple[Value, ...]:
        return self._operands[self._successors_start() : -1]

    def _copy(self) -> Instruction:
        twin = Call(
            self._opcode,
            self._function_type,
            self._operands,
            self._argument_count,
            self._attributes,
        )
        twin.calling_convention = self._calling_convention
        twin.tail = self.tail
        twin._bundle_sizes = self._bundle_sizes
        return twin
