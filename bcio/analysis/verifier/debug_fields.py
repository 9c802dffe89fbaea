"""What each field of a debug-info node may refer to.

A sort of metadata is one bit: for a debug-info node, the bit of its record's code. So the sorts
that a field allows are a mask, and checking a field is one `&`.
"""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.ir.debug_info import DINode
from bcio.ir.metadata import MDString, MDTuple, Metadata, ValueAsMetadata
from bcio.records.generated import debug_nodes
from bcio.records.kinds import NodeField, NodeKind

# No debug-info record has one of these codes.
NULL: Final = 1 << 0
STRING: Final = 1 << 1
VALUE: Final = 1 << 2
TUPLE: Final = 1 << 3
OTHER: Final = 1 << 4
ANYTHING: Final = -1


def sort_of(metadata: Metadata | None) -> int:
    if metadata is None:
        return NULL
    if isinstance(metadata, DINode):
        return 1 << metadata._kind.code
    if isinstance(metadata, MDString):
        return STRING
    if isinstance(metadata, MDTuple):
        return TUPLE
    return VALUE if isinstance(metadata, ValueAsMetadata) else OTHER


def operand(node: DINode, name: str) -> Metadata | None:
    """`node[name]` without its conversions, which cost more than the rules."""
    return node._operands[node._kind.by_name[name].index]


def scalar(node: DINode, name: str) -> int:
    return node._scalars[node._kind.by_name[name].index]


def sorts(names: str) -> int:
    """The mask for kinds of node, named without their "DI"."""
    return sum([1 << debug_nodes.BY_NAME["DI" + name].code for name in names.split()])


FILE: Final = sorts("File")
SUBPROGRAM: Final = sorts("Subprogram")
LOCATION: Final = sorts("Location")
EXPRESSION: Final = sorts("Expression")
LOCAL_SCOPE: Final = sorts("Subprogram LexicalBlock LexicalBlockFile")
TYPE: Final = sorts(
    "BasicType DerivedType CompositeType SubroutineType StringType SubrangeType FixedPointType"
)
_SCOPE: Final = TYPE | LOCAL_SCOPE | sorts("File CompileUnit Namespace Module CommonBlock")
_VARIABLE: Final = sorts("LocalVariable GlobalVariable")
_PARAMETER: Final = sorts("TemplateTypeParameter TemplateValueParameter")
_MACRO: Final = sorts("Macro MacroFile")
_ENTITY: Final = _SCOPE | _VARIABLE | _PARAMETER | sorts("ImportedEntity Label ObjCProperty")
_ENTITY_PART: Final = (
    sorts("Enumerator Subrange GenericSubrange") | 1 << debug_nodes.GENERIC_DEBUG.code
)
_BOUND: Final = NULL | VALUE | _VARIABLE | EXPRESSION
# Early releases give a type or a scope by its identifier, and later ones look that up.
_ANY_TYPE: Final = NULL | STRING | TYPE
_ANY_SCOPE: Final = NULL | STRING | _SCOPE
_BOUNDS: Final = ("count", "lowerBound", "upperBound", "stride")

#: What a field may be, in any kind of node that has it.
_BY_FIELD: Final = {
    "file": NULL | FILE,
    "scope": _ANY_SCOPE,
    "type": _ANY_TYPE,
    "baseType": _ANY_TYPE,
    "containingType": _ANY_TYPE,
    "vtableHolder": _ANY_TYPE,
    "inlinedAt": NULL | LOCATION,
    "unit": NULL | sorts("CompileUnit"),
    "entity": NULL | STRING | _ENTITY | _ENTITY_PART,
    "discriminator": NULL | sorts("DerivedType"),
    "var": sorts("GlobalVariable"),
    "expr": NULL | EXPRESSION,
    "bias": _BOUND,
    **dict.fromkeys(_BOUNDS, _BOUND | sorts("DerivedType")),
}
#: Where a kind differs from that.
_BY_KIND_AND_FIELD: Final = {
    ("DILocation", "scope"): LOCAL_SCOPE,
    ("DILexicalBlock", "scope"): LOCAL_SCOPE,
    ("DILexicalBlockFile", "scope"): LOCAL_SCOPE,
    ("DILocalVariable", "scope"): LOCAL_SCOPE,
    ("DILabel", "scope"): LOCAL_SCOPE,
    ("DICompileUnit", "file"): FILE,
    ("DISubprogram", "type"): NULL | sorts("SubroutineType"),
    ("DISubprogram", "declaration"): NULL | SUBPROGRAM,
    ("DIGlobalVariable", "declaration"): NULL | sorts("DerivedType"),
    ("DICommonBlock", "declaration"): NULL | sorts("GlobalVariable"),
    **{("DISubrange", name): _BOUND for name in _BOUNDS},
    **{("DIGenericSubrange", name): NULL | _VARIABLE | EXPRESSION for name in _BOUNDS},
}
#: What LLVM never looks at, so that it may be anything.
_UNCHECKED: Final[dict[str, tuple[str, ...]]] = {
    "DICommonBlock": ("file",),
    "DIGlobalVariable": ("templateParams",),
    "DIImportedEntity": ("file", "elements"),
    "DILexicalBlock": ("file",),
    "DILexicalBlockFile": ("file",),
    "DIModule": ("file", "scope"),
    "DISubrangeType": ("file", "scope"),
}
#: The fields that are lists, and what their elements may be.
_LISTS: Final = {
    "types": _ANY_TYPE,
    "thrownTypes": TYPE,
    "templateParams": _PARAMETER,
    "elements": ANYTHING,
    "enums": sorts("CompositeType"),
    "retainedTypes": STRING | TYPE | SUBPROGRAM,
    "subprograms": SUBPROGRAM,
    "globals": sorts("GlobalVariable GlobalVariableExpression"),
    "imports": sorts("ImportedEntity"),
    "macros": _MACRO,
    "nodes": _MACRO,
    "retainedNodes": TYPE | sorts("LocalVariable Label ImportedEntity GlobalVariableExpression"),
}


class FieldRule:
    def __init__(self, field: NodeField, allowed: int, elements: int) -> None:
        self.name = field.name
        self.index = field.index
        self.allowed = allowed
        #: What the elements may be if the field is a list, and else 0.
        self.elements = elements


def field_rules(kind: NodeKind) -> list[FieldRule]:
    rules = []
    for field in kind.fields:
        is_checked = field.name not in _UNCHECKED.get(kind.name, ())
        if not (field.is_operand and is_checked) or field.style == "nodes":
            continue
        allowed = _BY_KIND_AND_FIELD.get((kind.name, field.name), _BY_FIELD.get(field.name))
        if field.style == "string":
            rules.append(FieldRule(field, NULL | STRING, 0))
        elif field.name in _LISTS:
            rules.append(FieldRule(field, NULL | TUPLE, _LISTS[field.name]))
        elif allowed is not None:
            rules.append(FieldRule(field, allowed, 0))
    return rules
