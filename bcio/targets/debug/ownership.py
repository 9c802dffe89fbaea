"""Which way the links run between functions, variables, their debug nodes and compile units.

These nodes describe one module, so they are changed in place.
"""

# build: compile

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.constants import ConstantExpr, ConstantInt
from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata, ValueAsMetadata
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.records.generated import dwarf
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.debug.expressions import operator

_UNITS: Final = "llvm.dbg.cu"
_CONSTANT, _STACK_VALUE = operator("constu"), operator("stack_value")
_ENUMERATION: Final = dwarf.NUMBERS["DW_TAG_enumeration_type"]
_LOCAL_SCOPES: Final = ("DILexicalBlock", "DILexicalBlockFile")
_LOST_ADDRESS: Final = "debug info: where a global variable is"
#: Lists of a unit, and the releases in which a function retains its own members of each instead.
_RETAINED: Final = {
    "imports": spans.RETAINED_IMPORTS,
    "enums": spans.RETAINED_TYPES,
    "globals": spans.RETAINED_GLOBALS,
}
#: The fields that could name a type by its identifier.
_TYPE_FIELDS: Final = (
    "scope",
    "baseType",
    "type",
    "containingType",
    "vtableHolder",
    "entity",
    "extraData",
)


def convert_ownership(conversion: Conversion) -> None:
    module = conversion.module
    units = _nodes(module.named_metadata.get(_UNITS, []), "DICompileUnit")
    if conversion.loses(spans.TYPE_REFERENCES_BY_NAME):
        _resolve_type_names(conversion)
    if conversion.gains(spans.SUBPROGRAM_ATTACHMENTS):
        _attach_subprograms(conversion)
    if conversion.loses(spans.UNITS_LIST_SUBPROGRAMS):
        _point_to_units(units)
    may_be_bare = spans.BARE_VARIABLES.has(conversion.source)
    if may_be_bare and not conversion.lacks(spans.VARIABLE_EXPRESSIONS):
        _attach_variables(conversion, units)
    for field, span in _RETAINED.items():
        if conversion.gains(span):
            _retain_local_nodes(units, field)
    if units and any(map(conversion.loses, _RETAINED.values())):
        _release_retained_nodes(conversion)
    if conversion.loses(spans.VARIABLE_EXPRESSIONS):
        _point_to_variables(conversion, units)
    if conversion.gains(spans.UNITS_LIST_SUBPROGRAMS):
        _list_subprograms(conversion)
    if conversion.loses(spans.SUBPROGRAM_ATTACHMENTS):
        _point_to_functions(conversion)


def _nodes(metadata: Iterable[Metadata | None], kind: str) -> list[DINode]:
    return [node for node in metadata if isinstance(node, DINode) and node.kind == kind]


def _listed(node: DINode, field: str) -> list[Metadata | None]:
    members = node[field]
    return list(members.operands) if isinstance(members, MDNode) else []


def _set_list(node: DINode, field: str, members: Iterable[Metadata | None]) -> None:
    unique = list(dict.fromkeys(members))
    if unique != _listed(node, field):
        node[field] = MDTuple.get(node.context, unique) if unique else None


def _wrapped(metadata: Metadata | None) -> Value | None:
    value = metadata.value if isinstance(metadata, ValueAsMetadata) else None
    while isinstance(value, ConstantExpr) and value.opcode in ("bitcast", "addrspacecast"):
        value = value.operands[0]
    return value


def _resolve_type_names(conversion: Conversion) -> None:
    nodes = [node for node in References(conversion.module).nodes if isinstance(node, DINode)]
    named: dict[str, DINode] = {}
    for node in _nodes(nodes, "DICompositeType"):
        if node["identifier"] and (node["identifier"] not in named or node["elements"]):
            named[node["identifier"]] = node

    def resolve(reference: Metadata | None) -> Metadata | None:
        return named.get(reference.value) if isinstance(reference, MDString) else reference

    for node in nodes:
        for field in _TYPE_FIELDS:
            if field in node and isinstance(node[field], MDString):
                is_data = field == "extraData" and node[field].value not in named
                node[field] = node[field] if is_data else resolve(node[field])
        for field in ("types", "retainedTypes"):
            if field in node and any(isinstance(each, MDString) for each in _listed(node, field)):
                node[field] = MDTuple.get(node.context, map(resolve, _listed(node, field)))


def _attach_subprograms(conversion: Conversion) -> None:
    for node in References(conversion.module).nodes:
        if isinstance(node, DINode) and node.kind == "DICompileUnit":
            node.is_distinct = True
        elif isinstance(node, DINode) and node.kind == "DISubprogram":
            function = _wrapped(node["function"])
            node["function"] = None
            if node["isDefinition"]:
                node.is_distinct = True
            if isinstance(function, Function) and not function.is_declaration:
                function.set_metadata("dbg", node)


def _point_to_functions(conversion: Conversion) -> None:
    for function in conversion.module.functions:
        subprogram = function.get_metadata("dbg")
        if isinstance(subprogram, DINode) and not function.is_declaration:
            function.set_metadata("dbg", None)
            subprogram["function"] = function


def _point_to_units(units: list[DINode]) -> None:
    for unit in units:
        for subprogram in _nodes(_listed(unit, "subprograms"), "DISubprogram"):
            if subprogram["isDefinition"]:
                subprogram["unit"] = unit
        unit["subprograms"] = None


def _list_subprograms(conversion: Conversion) -> None:
    members: dict[DINode, list[Metadata | None]] = {}
    for subprogram in _nodes(References(conversion.module).nodes, "DISubprogram"):
        unit = subprogram["unit"]
        if isinstance(unit, DINode):
            members.setdefault(unit, []).append(subprogram)
            subprogram["unit"] = None
    for unit, subprograms in members.items():
        _set_list(unit, "subprograms", subprograms)
        retained = _listed(unit, "retainedTypes")
        declarations = set(_nodes(retained, "DISubprogram"))
        _set_list(unit, "retainedTypes", [each for each in retained if each not in declarations])


def _attach_variables(conversion: Conversion, units: list[DINode]) -> None:
    """Builds on the way to 4 attached the bare node, and kept an expression as its `variable`."""
    context = conversion.context
    pairs: dict[Metadata | None, DINode] = {}
    for node in _nodes(References(conversion.module).nodes, "DIGlobalVariable"):
        place, node["variable"] = node["variable"], None
        value = _wrapped(place)
        node.is_distinct = True
        number = value if isinstance(value, ConstantInt) and value.width <= 64 else None
        elements = [] if number is None else [_CONSTANT, number.unsigned, _STACK_VALUE]
        if not isinstance(place, DIExpression):
            place = DIExpression.of(context, elements)
        pairs[node] = DINode.get(context, "DIGlobalVariableExpression", var=node, expr=place)
        if isinstance(value, GlobalVariable):
            value.attachments += (("dbg", pairs[node]),)
        elif value is not None and number is None:
            conversion.losses.add(_LOST_ADDRESS)
    for variable in conversion.module.global_variables:
        attachments = [(kind, pairs.get(node, node)) for kind, node in variable.attachments]
        variable.attachments = tuple(attachments)
    for unit in units:
        _set_list(unit, "globals", [pairs.get(each, each) for each in _listed(unit, "globals")])


def _point_to_variables(conversion: Conversion, units: list[DINode]) -> None:
    for variable in conversion.module.global_variables:
        for kind, pair in variable.attachments:
            if kind == "dbg" and isinstance(pair, DINode) and _names_variable(pair):
                if _elements(pair) or pair["var"]["variable"] is not None:
                    conversion.losses.add(_LOST_ADDRESS)
                else:
                    pair["var"]["variable"] = variable
        variable.set_metadata("dbg", None)
    for unit in units:
        listed = _nodes(_listed(unit, "globals"), "DIGlobalVariableExpression")
        pairs = [pair for pair in listed if _names_variable(pair)]
        if len(pairs) < len(listed):
            conversion.losses.add("debug info: malformed global variable", len(listed) - len(pairs))
        for pair in pairs:
            elements = _elements(pair)
            if elements[:1] == (_CONSTANT,) and elements[2:] == (_STACK_VALUE,):
                pair["var"]["variable"] = ConstantInt.get(conversion.context.i64, elements[1])
        _set_list(unit, "globals", [pair["var"] for pair in pairs])


def _names_variable(pair: DINode) -> bool:
    """Malformed debug info only draws a warning from the verifier, so it can get this far."""
    return "var" in pair and len(_nodes([pair["var"]], "DIGlobalVariable")) == 1


def _elements(pair: DINode) -> tuple[int, ...]:
    expression = pair["expr"]
    return expression.elements if isinstance(expression, DIExpression) else ()


def _enclosing_subprogram(node: Metadata | None) -> DINode | None:
    if isinstance(node, DINode) and _names_variable(node):
        node = node["var"]
    seen = set()
    scope = node["scope"] if isinstance(node, DINode) and "scope" in node else None
    while isinstance(scope, DINode) and scope.kind in _LOCAL_SCOPES and scope not in seen:
        seen.add(scope)
        scope = scope["scope"]
    return scope if isinstance(scope, DINode) and scope.kind == "DISubprogram" else None


def _retain_local_nodes(units: list[DINode], field: str) -> None:
    """A `using`, enum or static variable inside a function moves from the unit to the function."""
    for unit in units:
        owned: dict[DINode | None, list[Metadata | None]] = {}
        for node in _listed(unit, field):
            owned.setdefault(_enclosing_subprogram(node), []).append(node)
        _set_list(unit, field, owned.pop(None, []))
        for subprogram, nodes in owned.items():
            assert subprogram is not None
            _set_list(subprogram, "retainedNodes", _listed(subprogram, "retainedNodes") + nodes)


def _release_retained_nodes(conversion: Conversion) -> None:
    """What a function cannot retain in the target goes to the lists of its unit."""
    moved: dict[tuple[DINode, str], list[Metadata | None]] = {}
    for subprogram in conversion.subprograms():
        kept = []
        for node in _listed(subprogram, "retainedNodes"):
            field = _unit_list_for(conversion, node)
            if not field:
                kept.append(node)
            elif isinstance(subprogram["unit"], DINode):
                moved.setdefault((subprogram["unit"], field), []).append(node)
            else:
                conversion.losses.add("debug info: what a declared function retains")
        _set_list(subprogram, "retainedNodes", kept)
    for (unit, field), nodes in moved.items():
        _set_list(unit, field, _listed(unit, field) + nodes)


def _unit_list_for(conversion: Conversion, node: Metadata | None) -> str:
    if not isinstance(node, DINode):
        return ""
    if node.kind == "DIImportedEntity":
        return "imports" if conversion.lacks(spans.RETAINED_IMPORTS) else ""
    if node.kind == "DIGlobalVariableExpression":
        return "globals"
    if node.kind == "DICompositeType" and node["tag"] == _ENUMERATION:
        return "enums"
    return "retainedTypes" if node.kind.endswith("Type") else ""
