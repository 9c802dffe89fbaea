"""One call to an intrinsic, in a form that is easy to change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bcio.errors import IRError
from bcio.ir.attributes import AttributeList
from bcio.ir.constants import ConstantInt
from bcio.ir.flags import NO_FLAGS, Flags
from bcio.ir.types import Type
from bcio.ir.values import Value

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter


class Inexpressible(Exception):
    """An expansion does not cover this call, so the target's lack of the intrinsic stands."""


@dataclass
class Site:
    #: Without "llvm." and without the suffix.
    name: str
    #: Such as ".p0.i64". `shapes.fit` brings it up to date, so a rule need not.
    suffix: str
    result: Type
    arguments: list[Value]
    attributes: AttributeList
    flags: Flags = NO_FLAGS
    #: Set by a rule that has done the call's work by other means, with the value, if any.
    is_replaced: bool = False
    replacement: Value | None = field(default=None, repr=False)

    @property
    def full_name(self) -> str:
        return f"llvm.{self.name}{self.suffix}"

    def constant(self, index: int) -> ConstantInt:
        argument = self.arguments[index]
        if not isinstance(argument, ConstantInt):
            raise IRError(f"argument {index} of `llvm.{self.name}` must be a constant")
        return argument

    def replace_with(self, value: Value | None) -> None:
        self.is_replaced, self.replacement = True, value

    def set_result(self, type: Type) -> None:
        """As with `set_argument`, the attributes go, since they speak of the old type."""
        old = self.attributes
        nothing = old.context.empty_attribute_set
        self.attributes = AttributeList.get(old.context, old.function, nothing, old.parameters)
        self.result = type

    def set_argument(self, index: int, value: Value) -> None:
        self.arguments[index] = value
        self._splice_attributes(index, 1, 1)

    def insert_argument(self, index: int, value: Value) -> None:
        self.arguments.insert(index, value)
        self._splice_attributes(index, 0, 1)

    def remove_argument(self, index: int) -> None:
        del self.arguments[index]
        self._splice_attributes(index, 1, 0)

    def _splice_attributes(self, index: int, removed: int, added: int) -> None:
        old = self.attributes
        sets = list(old.parameters)
        if index < len(sets):
            sets[index : index + removed] = [old.context.empty_attribute_set] * added
        self.attributes = AttributeList.get(old.context, old.function, old.result, sets)


#: Emits code with the meaning of the call, and gives its value, if it has one.
Expansion = Callable[["IntrinsicEmitter", Site], Value | None]
