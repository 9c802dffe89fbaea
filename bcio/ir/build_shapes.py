"""Types and constants in the shape of another, for code that serves scalars and vectors alike."""

from __future__ import annotations

from bcio.ir.constants import Constant, ConstantAggregate, ConstantExpr
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import IntegerType, Type, VectorType


def shaped_like(model: Type, scalar: Type) -> Type:
    return model.of(scalar) if isinstance(model, VectorType) else scalar


def integers_like(model: Type, width: int = 0) -> Type:
    """Integers in the shape of `model`, as wide as its numbers unless `width` is given."""
    return shaped_like(model, IntegerType.get(model.context, width or scalar_width(model)))


def splat(type: Type, element: Constant) -> Constant:
    """`element` in each lane of a vector, or itself for a scalar."""
    if not isinstance(type, VectorType):
        return element
    if element.is_null:
        return Constant.null(type)
    if type.is_scalable:
        return ConstantExpr.get("splat", type, [element])
    return ConstantAggregate.get(type, [element] * type.count)
