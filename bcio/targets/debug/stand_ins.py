"""The nearest thing to a debug-info node that the target cannot hold."""

# build: compile

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.metadata import Metadata
from bcio.records.generated import debug_nodes, dwarf
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.debug.expressions import elements_for, operations_of

#: Qualifiers, for which the type that they qualify stands in.
_QUALIFIERS: Final = {
    dwarf.NUMBERS["DW_TAG_atomic_type"]: spans.ATOMIC_TYPES,
    dwarf.NUMBERS["DW_TAG_immutable_type"]: spans.IMMUTABLE_TYPES,
    dwarf.NUMBERS["DW_TAG_LLVM_ptrauth_type"]: spans.PTRAUTH_TYPES,
}
_KINDS: Final = debug_nodes.BY_NAME
_SIGNED_FIXED: Final = dwarf.NUMBERS["DW_ATE_signed_fixed"]


def stand_in_for(conversion: Conversion, node: DINode) -> Metadata | None:
    """The node itself, if the target has its like."""
    kind = _KINDS[node.kind]
    if kind.has(conversion.target):
        return _BY_CONTENT[kind.name](conversion, node) if kind.name in _BY_CONTENT else node
    if kind not in (debug_nodes.ASSIGN_ID, debug_nodes.GLOBAL_VAR_EXPR):
        conversion.losses.add(f"debug info: {kind.name}")
    return _BY_KIND[kind.name](node) if kind.name in _BY_KIND else None


def _plain_type(node: DINode) -> DINode:
    is_signed = "encoding" in node and node["encoding"] == _SIGNED_FIXED
    return DINode.get(
        node.context,
        "DIBasicType",
        name=node["name"],
        size=node["size"],
        encoding="DW_ATE_signed" if is_signed else "DW_ATE_unsigned",
    )


def _base_type(node: DINode) -> Metadata:
    base: Metadata | None = node["baseType"]
    return base or _plain_type(node)


def _derived_type(conversion: Conversion, node: DINode) -> Metadata:
    if not conversion.lacks(_QUALIFIERS.get(node["tag"], spans.ALWAYS)):
        return node
    conversion.losses.add(f"debug info: {dwarf.NAMES['DW_TAG'][node['tag']]}")
    return _base_type(node)


def _enumerator(conversion: Conversion, node: DINode) -> Metadata | None:
    fits = -(1 << 63) <= node["value"] < 1 << (64 if node["isUnsigned"] else 63)
    if fits or not conversion.lacks(spans.WIDE_ENUMERATORS):
        return node
    conversion.losses.add("debug info: enumerator of more than 64 bits")
    return None


def _global_variable(conversion: Conversion, node: DINode) -> Metadata | None:
    expression = node["expr"]
    elements = expression.elements if isinstance(expression, DIExpression) else ()
    if elements_for(operations_of(elements, conversion.source), conversion.target) is not None:
        return node
    conversion.losses.add("debug info: global variable with a newer expression")
    return None


def _expression(conversion: Conversion, node: DINode) -> Metadata | None:
    """For fields such as bounds. Before LLVM 5 only variables had expressions."""
    source, target = conversion.source, conversion.target
    if not (source.has_stack_expressions and target.has_stack_expressions):
        return node
    elements = elements_for(operations_of(node["elements"], source), target)
    if elements is None:
        conversion.losses.add("debug info: expression in a type")
    return None if elements is None else DIExpression.of(node.context, elements)


#: For the kinds that the target lacks. Those not here are left out.
_BY_KIND: Final[dict[str, Callable[[DINode], Metadata | None]]] = {
    "DIStringType": _plain_type,
    "DIFixedPointType": _plain_type,
    "DISubrangeType": _base_type,
    "DIGenericSubrange": lambda node: DINode.get(node.context, "DISubrange", count=-1),
    "DICommonBlock": lambda node: node["scope"],
    "DIGlobalVariableExpression": lambda node: node["var"],
}
#: For the kinds that it has, but not with every content.
_BY_CONTENT: Final[dict[str, Callable[[Conversion, DINode], Metadata | None]]] = {
    "DIDerivedType": _derived_type,
    "DIEnumerator": _enumerator,
    "DIGlobalVariableExpression": _global_variable,
    "DIExpression": _expression,
}
