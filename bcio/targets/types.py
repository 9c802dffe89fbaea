"""Types that only some releases have, or can operate on."""

from __future__ import annotations

from collections.abc import Iterator

from bcio.ir.calls import Call
from bcio.ir.constants import CompoundConstant, ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction
from bcio.ir.types import ArrayType, PointerType, StructType, Type, VectorType
from bcio.ir.values import User
from bcio.records.values import TYPE_SPANS
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion


def check_types(conversion: Conversion) -> None:
    """Refuse the first type that the target lacks."""
    checked: set[Type] = set()
    visited: set[User] = set()
    uncastable = _uncastable_address_spaces(conversion)
    for value in conversion.visit(conversion.module.global_values):
        pending: list[User] = [value, *(value.instructions if isinstance(value, Function) else ())]
        while pending:
            user = pending.pop()
            for type in _types_of(user):
                if type not in checked:
                    _check(conversion, type, checked)
            if isinstance(user, (Instruction, ConstantExpr)):
                _check_operation(conversion, user, uncastable)
            for operand in user._operands:
                if isinstance(operand, CompoundConstant) and operand not in visited:
                    visited.add(operand)
                    pending.append(operand)
                elif operand.type not in checked:
                    _check(conversion, operand.type, checked)


def _uncastable_address_spaces(conversion: Conversion) -> list[str]:
    if not conversion.lacks(spans.CASTS_OF_NON_INTEGRAL_POINTERS):
        return []
    parts = [part.split(":") for part in conversion.module.data_layout.split("-")]
    return [space for name, *spaces in parts if name == "ni" for space in spaces]


def _check_operation(
    conversion: Conversion, user: Instruction | ConstantExpr, uncastable: list[str]
) -> None:
    if user.opcode == "shufflevector" and _is_scalable(user.type):
        conversion.require(spans.SCALABLE_SHUFFLES, "`shufflevector` of scalable vectors")
    elif uncastable and user.opcode in ("ptrtoint", "inttoptr"):
        pointer = (user if user.opcode == "inttoptr" else user.operands[0]).type.scalar
        if isinstance(pointer, PointerType) and str(pointer.address_space) in uncastable:
            what = f"`{user.opcode}` for non-integral pointers"
            conversion.require(spans.CASTS_OF_NON_INTEGRAL_POINTERS, what)


def _types_of(user: User) -> Iterator[Type]:
    yield user.type
    if isinstance(user, GlobalValue):
        yield user.value_type
    elif isinstance(user, Alloca):
        yield user.allocated_type
    elif isinstance(user, Call):
        yield user.function_type
    elif isinstance(user, (GetElementPtr, ConstantExpr)) and user.source_type is not None:
        yield user.source_type


def _check(conversion: Conversion, root: Type, checked: set[Type]) -> None:
    pending = [root]
    while pending:
        type = pending.pop()
        if type in checked:
            continue
        checked.add(type)
        pending += type.subtypes
        feature = TYPE_SPANS.get(type.kind, spans.ALWAYS)
        if _is_scalable(type):
            feature = spans.SCALABLE_VECTORS
        elif isinstance(type, ArrayType) and _is_scalable(type.element):
            feature = spans.SCALABLE_ARRAYS
        elif isinstance(type, StructType) and any(map(_is_scalable, type.elements)):
            feature = spans.SCALABLE_STRUCTS
        if conversion.lacks(feature):
            conversion.require(feature, f"type `{type}`")


def _is_scalable(type: Type) -> bool:
    return isinstance(type, VectorType) and type.is_scalable
