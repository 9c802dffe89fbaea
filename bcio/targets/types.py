"""Types that only some releases have, or can operate on."""

from __future__ import annotations

from bcio.ir.constants import ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.operand_rules import address_space
from bcio.ir.types import ArrayType, StructType, Type, VectorType
from bcio.ir.walk import References
from bcio.records.values import TYPE_SPANS
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion


def check_types(conversion: Conversion) -> None:
    """Refuse the first type that the target lacks."""
    module, found = conversion.module, References(through_metadata=False)
    lacks_operations = conversion.lacks(spans.SCALABLE_SHUFFLES) or (
        conversion.lacks(spans.CASTS_OF_NON_INTEGRAL_POINTERS)
        and module.layout.non_integral_address_spaces
    )
    for value in conversion.visit(module.global_values):
        old_types, old_constants = len(found.types), len(found.constants)
        found.add(value)
        for type in found.types[old_types:]:
            _check_type(conversion, type)
        if lacks_operations:
            body = value.instructions if isinstance(value, Function) else []
            for user in (*found.constants[old_constants:], *body):
                if isinstance(user, (Instruction, ConstantExpr)):
                    _check_operation(conversion, user)


def _check_operation(conversion: Conversion, user: Instruction | ConstantExpr) -> None:
    if user.opcode == "shufflevector" and _is_scalable(user.type):
        conversion.require(spans.SCALABLE_SHUFFLES, "`shufflevector` of scalable vectors")
    elif user.opcode in ("ptrtoint", "inttoptr"):
        pointer = user if user.opcode == "inttoptr" else user.operands[0]
        if address_space(pointer.type) in conversion.module.layout.non_integral_address_spaces:
            what = f"`{user.opcode}` for non-integral pointers"
            conversion.require(spans.CASTS_OF_NON_INTEGRAL_POINTERS, what)


def _check_type(conversion: Conversion, type: Type) -> None:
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
