"""The attributes that state what a pointer points to."""

# build: compile

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from bcio.ir.attributes import Attribute, AttributeList, AttributeSet
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.functions import Function
from bcio.ir.types import PointerType, Type

_ONCE_BARE: Final = ("byval", "sret", "inalloca")
#: By how an intrinsic's name begins, the argument that needs `elementtype` if it is opaque.
_ELEMENT_TYPED: Final = {
    "llvm.experimental.gc.statepoint.": 2,
    "llvm.preserve.array.access.index.": 0,
    "llvm.preserve.struct.access.index.": 0,
    "llvm.aarch64.ldxr.": 0,
    "llvm.aarch64.ldaxr.": 0,
    "llvm.aarch64.stxr.": 1,
    "llvm.aarch64.stlxr.": 1,
    "llvm.arm.ldrex.": 0,
    "llvm.arm.ldaex.": 0,
    "llvm.arm.strex.": 1,
    "llvm.arm.stlex.": 1,
}


def stated_pointee(attributes: AttributeSet) -> Type | None:
    """What a parameter with these attributes must point to, if they say."""
    for attribute in attributes.attributes:
        if isinstance(attribute.value, Type):
            return attribute.value
    return attributes.context.ptr if "swifterror" in attributes else None


def with_pointees(attributes: AttributeList, types: Sequence[Type]) -> AttributeList:
    """With a type for each bare `byval`, `sret` and `inalloca`, from the parameters' `types`."""
    for index, each in enumerate(attributes.parameters[: len(types)]):
        for name in _ONCE_BARE if each else ():
            if name in each:
                attributes = _with_pointee(attributes, index, name, types[index])
    return attributes


def call_attributes_with_pointees(call: Call) -> AttributeList:
    """With all that the call must state once its arguments are opaque."""
    types = [argument.type for argument in call.arguments]
    attributes = with_pointees(call.attributes, types)
    for index in _element_typed_arguments(call):
        if index < len(types):
            attributes = _with_pointee(attributes, index, "elementtype", types[index])
    return attributes


def _with_pointee(attributes: AttributeList, index: int, name: str, type: Type) -> AttributeList:
    if not isinstance(type, PointerType) or type.pointee is None:
        return attributes
    if attributes.parameter(index).type(name) is not None:
        return attributes
    return attributes.add_parameter(index, Attribute.get(type.context, name, type.pointee))


def _element_typed_arguments(call: Call) -> list[int]:
    callee = call.callee
    if isinstance(callee, InlineAsm):
        return _indirect_operands(callee.constraints)
    if isinstance(callee, Function) and callee.is_intrinsic:
        return [index for start, index in _ELEMENT_TYPED.items() if callee.name.startswith(start)]
    return []


def _indirect_operands(constraints: str) -> list[int]:
    """Clobbers, labels and direct outputs have no argument."""
    found = []
    index = 0
    for constraint in constraints.split(","):
        is_indirect = constraint.removeprefix("=").startswith("*")
        if is_indirect:
            found.append(index)
        if is_indirect or not constraint.startswith(("=", "~", "!")):
            index += 1
    return found
