"""The nearest thing to a debug-info node of a kind, or with a tag, that the target lacks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.debug_info import DINode
from bcio.ir.metadata import Metadata
from bcio.records import debug_nodes, dwarf
from bcio.targets import features
from bcio.targets.conversion import Conversion
from bcio.targets.features import since

#: Qualifiers, for which the type that they qualify stands in.
_QUALIFIERS: Final = {
    dwarf.NUMBERS["DW_TAG_atomic_type"]: since(4),
    dwarf.NUMBERS["DW_TAG_immutable_type"]: since(14),
    dwarf.NUMBERS["DW_TAG_LLVM_ptrauth_type"]: since(19),
}
_SIGNED_FIXED: Final = dwarf.NUMBERS["DW_ATE_signed_fixed"]


def stand_in_for(conversion: Conversion, node: DINode) -> Metadata | None:
    """The node itself, if the target has its like."""
    kind = node._kind
    if not kind.has(conversion.target):
        if kind not in (debug_nodes.ASSIGN_ID, debug_nodes.GLOBAL_VAR_EXPR):
            conversion.losses.add(f"debug info: {kind.name}")
        return _STAND_INS[kind.name](node) if kind.name in _STAND_INS else None
    if kind is debug_nodes.DERIVED_TYPE:
        if conversion.lacks(_QUALIFIERS.get(node["tag"], features.ALWAYS)):
            conversion.losses.add(f"debug info: {dwarf.NAMES['DW_TAG'][node['tag']]}")
            base: Metadata | None = node["baseType"]
            return base or _plain_type(node)
    elif kind is debug_nodes.ENUMERATOR and conversion.lacks(features.WIDE_ENUMERATORS):
        if not -(1 << 63) <= node["value"] < 1 << (64 if node["isUnsigned"] else 63):
            conversion.losses.add("debug info: enumerator of more than 64 bits")
            return None
    return node


def _plain_type(node: DINode) -> DINode:
    is_signed = "encoding" in node and node["encoding"] == _SIGNED_FIXED
    return DINode.get(
        node.context,
        "DIBasicType",
        name=node["name"],
        size=node["size"],
        encoding="DW_ATE_signed" if is_signed else "DW_ATE_unsigned",
    )


_STAND_INS: Final[dict[str, Callable[[DINode], Metadata | None]]] = {
    "DIStringType": _plain_type,
    "DIFixedPointType": _plain_type,
    "DISubrangeType": lambda node: node["baseType"] or _plain_type(node),
    "DIGenericSubrange": lambda node: DINode.get(node.context, "DISubrange", count=-1),
    "DICommonBlock": lambda node: node["scope"],
    "DIGlobalVariableExpression": lambda node: node["var"],
}
