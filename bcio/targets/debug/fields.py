"""The fields of debug-info nodes: those that moved are respelled, and those that went are lost."""

# build: compile

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.metadata import MDNode, MDTuple
from bcio.records.generated import debug_nodes, dwarf
from bcio.records.kinds import NodeField, NodeKind
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.debug.expressions import elements_for, operations_of

_Edits = dict[str, Any]
_N: Final = dwarf.NUMBERS
_KINDS: Final = debug_nodes.BY_NAME

#: The fields that LLVM 8 folded into `spFlags`, each with its lowest bit and its mask.
_SUBPROGRAM_BITS: Final = {
    "virtuality": (0, 3),
    "isLocal": (2, 1),
    "isDefinition": (3, 1),
    "isOptimized": (4, 1),
}
#: Flags of which a later name means the same as an earlier one.
_SYNONYMS: Final = {"DIFlagFixedEnum": "DIFlagEnumClass"}
_OLD_MAIN, _MAIN = 1 << 21, 1 << 8
_CLASS_TAGS: Final = (_N["DW_TAG_class_type"], _N["DW_TAG_union_type"])

#: By node and field, newer constants: where each is known, and the one that comes nearest.
_NEWER_CONSTANTS: Final[dict[tuple[str, str], dict[str, tuple[Span, str]]]] = {
    ("DIDerivedType", "tag"): {
        "DW_TAG_set_type": (spans.SET_TYPES, "DW_TAG_typedef"),
        "DW_TAG_variable": (spans.STATIC_MEMBER_VARIABLES, "DW_TAG_member"),
        "DW_TAG_template_alias": (spans.TEMPLATE_ALIASES, "DW_TAG_typedef"),
    },
    ("DICompositeType", "tag"): {
        "DW_TAG_variant_part": (spans.COMPILED_VARIANT_PARTS, "DW_TAG_union_type"),
        "DW_TAG_namelist": (spans.NAMELISTS, "DW_TAG_structure_type"),
        "DW_TAG_variant": (spans.VARIANTS, "DW_TAG_structure_type"),
    },
    ("DIBasicType", "tag"): {"DW_TAG_string_type": (spans.STRING_BASE_TYPES, "DW_TAG_base_type")},
    ("DICompileUnit", "emissionKind"): {
        "DebugDirectivesOnly": (spans.DIRECTIVES_ONLY_UNITS, "LineTablesOnly")
    },
    ("DICompileUnit", "nameTableKind"): {
        "None": (spans.UNITS_WITH_NO_NAME_TABLE, "Default"),
        "Apple": (spans.APPLE_NAME_TABLES, "Default"),
    },
    ("DICompileUnit", "language"): {
        "DW_LANG_C17": (spans.LANGUAGES_OF_2017, "DW_LANG_C11"),
        "DW_LANG_C_plus_plus_17": (spans.LANGUAGES_OF_2017, "DW_LANG_C_plus_plus_14"),
        "DW_LANG_C_plus_plus_20": (spans.LANGUAGES_OF_2017, "DW_LANG_C_plus_plus_14"),
    },
}
#: DWARF 6 names languages apart from their versions. These have no older constant of one name.
_LANGUAGES: Final = {
    "Ada": "Ada95",
    "Cobol": "Cobol85",
    "Fortran": "Fortran95",
    "OpenCL_C": "OpenCL",
    "Pascal": "Pascal83",
}


class FieldConverter:
    def __init__(self, conversion: Conversion) -> None:
        self.conversion = conversion
        self._missing = {
            kind: [field for field in kind.fields if self._is_missing(field)]
            for kind in debug_nodes.KINDS
        }
        self._flag_fields = {
            kind: [field for field in kind.fields if field.style in dwarf.FLAGS]
            for kind in debug_nodes.KINDS
        }
        self._newer: dict[NodeKind, list[tuple[str, int, int]]] = {k: [] for k in debug_nodes.KINDS}
        for (kind, field), constants in _NEWER_CONSTANTS.items():
            for name, (feature, nearest) in constants.items():
                if conversion.lacks(feature):
                    self._newer[debug_nodes.BY_NAME[kind]].append((field, _N[name], _N[nearest]))
        self._kept_flags = {style: self._common_flags(style) for style in dwarf.FLAGS}
        file = debug_nodes.BY_NAME["DIFile"]
        if conversion.loses(spans.PARTLY_EMBEDDED_SOURCE) and _embeds_partly(conversion):
            self._missing[file].append(file.by_name["source"])

    def edits(self, node: DINode) -> _Edits:
        kind = _KINDS[node.kind]
        rule = _RULES.get(kind.name)
        edits = {} if rule is None else rule(self.conversion, node)
        for name, newer, nearest in self._newer[kind]:
            if edits.get(name, node[name]) == newer:
                edits[name] = nearest
                _lose(self.conversion, node, name)
        for field in self._flag_fields[kind]:
            flags = edits.get(field.name, node[field.name])
            if flags & ~self._kept_flags[field.style]:
                edits[field.name] = flags & self._kept_flags[field.style]
                self.conversion.losses.add(f"debug info: newer flags of {kind.name}")
        for field in self._missing[kind]:
            if field.name not in edits and node.is_set(field.name):
                edits[field.name] = None if field.is_operand else field.default
                _lose(self.conversion, node, field.name)
        return edits

    def _is_missing(self, field: NodeField) -> bool:
        return field.style != "hidden" and self.conversion.lacks(field)

    def _common_flags(self, style: str) -> int:
        """All bits but those that the source gives a meaning that they lack in the target."""
        source, target = self.conversion.source.version, self.conversion.target.version
        rows = [(_SYNONYMS.get(row[0], row[0]), *row[1:]) for row in dwarf.FLAGS[style]]
        known = {name for name, _, _, first, last in rows if first <= target <= last}
        kept = -1
        for name, _, mask, first, last in rows:
            is_folded = style == "DISPFlag" and source < first
            if first <= source <= last and name not in known and not is_folded:
                kept &= ~(0 if name == "DIFlagIndirectVirtualBase" else mask)
        return kept


def _embeds_partly(conversion: Conversion) -> bool:
    """Whether a function and its unit disagree on whether their files hold the source."""
    return "llvm.dbg.cu" in conversion.module.named_metadata and any(
        _has_source(node) != _has_source(node["unit"])
        for node in conversion.subprograms()
        if node["file"] is not None and isinstance(node["unit"], DINode)
    )


def _has_source(node: DINode) -> bool:
    return _of_file(node, "source") is not None


def _of_file(node: DINode, field: str) -> object:
    if "file" not in node:
        return None
    file = node["file"]
    return file[field] if isinstance(file, DINode) and field in file else None


def _field(node: DINode, name: str) -> NodeField:
    return _KINDS[node.kind].by_name[name]


def _lose(conversion: Conversion, node: DINode, field: str) -> None:
    conversion.losses.add(f"debug info: `{field}` of {node.kind}")


def _subprogram(conversion: Conversion, node: DINode) -> _Edits:
    flags, folded = node["flags"], node["spFlags"]
    if conversion.gains(spans.MAIN_IN_SUBPROGRAM_FLAGS) and flags & _OLD_MAIN:
        flags, folded = flags ^ _OLD_MAIN, folded | _MAIN
    edits: _Edits = {}
    has_flags = conversion.target.has_subprogram_flags
    if has_flags != conversion.source.has_subprogram_flags:
        for name, (shift, mask) in _SUBPROGRAM_BITS.items():
            edits[name] = 0 if has_flags else folded >> shift & mask
            folded = (
                folded | (node[name] & mask) << shift if has_flags else folded & ~(mask << shift)
            )
    if (flags, folded) != (node["flags"], node["spFlags"]):
        edits.update(flags=flags, spFlags=folded)
    if node["type"] is None and conversion.gains(spans.CHECKS_SUBPROGRAM_TYPE):
        edits["type"] = DINode.get(node.context, "DISubroutineType")
    return edits


def _compile_unit(conversion: Conversion, node: DINode) -> _Edits:
    if not node["hasLanguageName"] or not conversion.lacks(_field(node, "hasLanguageName")):
        return {}
    name = dwarf.NAMES["DW_LNAME"].get(node["language"], "").removeprefix("DW_LNAME_")
    language = _N.get("DW_LANG_" + _LANGUAGES.get(name, name), _N["DW_LANG_C"])
    return {"hasLanguageName": 0, "language": language}


def _file(conversion: Conversion, node: DINode) -> _Edits:
    if node["checksumkind"] == _N["CSK_SHA256"] and conversion.lacks(spans.SHA256_CHECKSUMS):
        _lose(conversion, node, "checksum")
        return {"checksumkind": 0, "checksum": None}
    return {}


def _subrange(conversion: Conversion, node: DINode) -> _Edits:
    count, lower, upper = node["count"], node["lowerBound"], node["upperBound"]
    if not conversion.lacks(spans.GENERAL_BOUNDS):
        is_open = count is None and upper is None and conversion.lacks(spans.OPTIONAL_BOUNDS)
        return {"count": -1} if is_open else {}
    edits: _Edits = {"lowerBound": lower if isinstance(lower, int) and lower else None}
    if isinstance(upper, int) and isinstance(lower, int):
        count, edits["upperBound"] = upper - lower + 1, None
    is_variable = isinstance(count, DINode) and count.kind.endswith("Variable")
    if not isinstance(count, int) and not (
        is_variable and not conversion.lacks(spans.VARIABLE_COUNTS)
    ):
        if count is not None:
            _lose(conversion, node, "count")
        count = -1
    if isinstance(lower, MDNode):
        _lose(conversion, node, "lowerBound")
    return {**edits, "count": count}


def _enumerator(conversion: Conversion, node: DINode) -> _Edits:
    if conversion.lacks(spans.WIDE_ENUMERATORS) and node["valueWidth"] != 64:
        return {"valueWidth": 64, "value": node["value"] % (1 << 64)}
    return {}


def _sized_type(conversion: Conversion, node: DINode) -> _Edits:
    edits: _Edits = {}
    for name in ("size", "offset") if conversion.lacks(spans.COMPUTED_SIZES) else ():
        if name in node and isinstance(node[name], MDNode):
            edits[name] = None
            _lose(conversion, node, name)
        elif name in node and node[name] == 0:
            edits[name] = None
    if conversion.gains(spans.CHECKS_TYPE_FILE) and _has_line_alone(node):
        edits["line"] = 0
        _lose(conversion, node, "line")
    return edits


def _has_line_alone(node: DINode) -> bool:
    return "line" in node and node["line"] != 0 and node["file"] is None


def _derived_type(conversion: Conversion, node: DINode) -> _Edits:
    edits, space = _sized_type(conversion, node), _field(node, "dwarfAddressSpace")
    is_located = node["tag"] == _N["DW_TAG_rvalue_reference_type"] and node.is_set(space.name)
    if is_located and conversion.lacks(spans.ADDRESS_SPACES_OF_RVALUE_REFERENCES):
        edits[space.name] = space.default
        _lose(conversion, node, space.name)
    return edits


def _composite_type(conversion: Conversion, node: DINode) -> _Edits:
    edits = _sized_type(conversion, node)
    becomes_union = node["tag"] == _N["DW_TAG_variant_part"] and conversion.lacks(
        spans.COMPILED_VARIANT_PARTS
    )
    if becomes_union and node["discriminator"] is not None:
        edits["discriminator"] = None
        _lose(conversion, node, "discriminator")
    is_class = becomes_union or node["tag"] in _CLASS_TAGS
    needs_file = is_class and conversion.lacks(spans.CLASSES_WITH_NO_FILE)
    if needs_file and not _of_file(node, "filename"):
        edits["file"] = DINode.get(node.context, "DIFile", filename="<unknown>")
    elements = node["elements"]
    has_gaps = isinstance(elements, MDTuple) and None in elements.operands
    if has_gaps and conversion.gains(spans.ELEMENTS_ARE_REQUIRED):
        edits["elements"] = MDTuple.get(node.context, filter(None, elements.operands))
    return edits


def _local_variable(conversion: Conversion, node: DINode) -> _Edits:
    tag = _field(node, "tag")
    if conversion.gains(tag):
        return {"tag": _N["DW_TAG_arg_variable" if node["arg"] else "DW_TAG_auto_variable"]}
    return {"tag": tag.default} if conversion.loses(tag) else {}


def _global_variable(conversion: Conversion, node: DINode) -> _Edits:
    # Bitcode could do without a name earlier than text, and the output may be either.
    if not node["name"] and conversion.lacks(spans.NAMELESS_GLOBAL_VARIABLES_IN_TEXT):
        return {"name": node["linkageName"] or "<unnamed>"}
    return {}


def _variable_expression(conversion: Conversion, node: DINode) -> _Edits:
    old = node["expr"]
    if not isinstance(old, DIExpression):
        is_required = not conversion.lacks(spans.EXPRESSION_IS_REQUIRED)
        return {"expr": DIExpression.of(node.context)} if is_required else {}
    elements = elements_for(operations_of(old.elements, conversion.source), conversion.target)
    return (
        {}
        if elements in (None, old.elements)
        else {"expr": DIExpression.of(node.context, elements)}
    )


_RULES: Final[dict[str, Callable[[Conversion, DINode], _Edits]]] = {
    "DISubprogram": _subprogram,
    "DICompileUnit": _compile_unit,
    "DIFile": _file,
    "DISubrange": _subrange,
    "DIEnumerator": _enumerator,
    "DIDerivedType": _derived_type,
    "DICompositeType": _composite_type,
    "DIGlobalVariable": _global_variable,
    "DILocalVariable": _local_variable,
    "DIGlobalVariableExpression": _variable_expression,
    **dict.fromkeys(["DIBasicType", "DIStringType"], _sized_type),
}
