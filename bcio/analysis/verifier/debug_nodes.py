"""Debug-info nodes, each by itself: its tag, what its fields refer to, and how they agree."""

# build: optimise

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.debug_expressions import check_expression, check_fragment
from bcio.analysis.verifier.debug_fields import (
    TYPE,
    FieldRule,
    field_rules,
    operand,
    scalar,
    sort_of,
)
from bcio.analysis.verifier.debug_scopes import check_retained_nodes, check_unit_lists
from bcio.ir.debug_info import DINode
from bcio.ir.metadata import MDNode, MDTuple, Metadata, integer_in
from bcio.records.generated import debug_nodes, dwarf
from bcio.records.kinds import NodeKind
from bcio.releases.generated import spans


def _tags(names: str) -> frozenset[int]:
    return frozenset([dwarf.NUMBERS["DW_TAG_" + name] for name in names.split()])


_TAGS: Final = {
    "DIBasicType": _tags("base_type unspecified_type string_type"),
    "DIStringType": _tags("string_type"),
    "DIFixedPointType": _tags("base_type"),
    "DIDerivedType": _tags("""
        typedef pointer_type ptr_to_member_type reference_type rvalue_reference_type const_type
        immutable_type volatile_type restrict_type atomic_type LLVM_ptrauth_type member variable
        inheritance friend set_type template_alias
    """),
    "DICompositeType": _tags("""
        array_type structure_type union_type enumeration_type class_type variant_part variant
        namelist
    """),
    "DITemplateValueParameter": _tags(
        "template_value_parameter GNU_template_template_param GNU_template_parameter_pack"
    ),
    "DIImportedEntity": _tags("imported_module imported_declaration"),
}
_POINTER_TAGS: Final = _tags("pointer_type reference_type rvalue_reference_type")
_ARRAY: Final = dwarf.NUMBERS["DW_TAG_array_type"]
_VARIANT_PART: Final = dwarf.NUMBERS["DW_TAG_variant_part"]
_MACRO_TYPES: Final = (dwarf.NUMBERS["DW_MACINFO_define"], dwarf.NUMBERS["DW_MACINFO_undef"])
_FLAGS: Final = {row[0]: row[1] for table in dwarf.FLAGS.values() for row in table}
_BOTH_REFERENCES: Final = _FLAGS["DIFlagLValueReference"] | _FLAGS["DIFlagRValueReference"]
_BOTH_PASSINGS: Final = _FLAGS["DIFlagTypePassByValue"] | _FLAGS["DIFlagTypePassByReference"]
_BLOCK_BY_REFERENCE: Final = _FLAGS["DIFlagBlockByrefStruct"]
_VECTOR: Final = _FLAGS["DIFlagVector"]
_ALL_CALLS_DESCRIBED: Final = _FLAGS["DIFlagAllCallsDescribed"]
_DEFINITION: Final = _FLAGS["DISPFlagDefinition"]
#: The hexadecimal digits of each kind of checksum.
_CHECKSUM_LENGTHS: Final = {1: 32, 2: 40, 3: 64}
_HEXADECIMAL: Final = re.compile("[0-9a-fA-F]*")
_SUBPROGRAM: Final = debug_nodes.SUBPROGRAM
_SHORT_LIST: Final = 16


def is_definition(subprogram: DINode) -> bool:
    return (
        scalar(subprogram, "spFlags") & _DEFINITION != 0 or scalar(subprogram, "isDefinition") != 0
    )


def check_debug_node(checker: Checker, node: DINode) -> None:
    plan = _PLANS[node._kind]
    operands = node._operands
    for rule in plan.fields:
        value = operands[rule.index]
        if not sort_of(value) & rule.allowed:
            checker.fail_debug(f"`{rule.name}` cannot be {_noun(value)}", node)
            return
        if rule.elements and isinstance(value, MDTuple):
            _check_list(checker, node, rule, value)
    if plan.tags is not None and scalar(node, "tag") not in plan.tags:
        checker.fail_debug(f"a {node.kind} cannot have this tag", node)
    elif plan.rule is not None:
        plan.rule(checker, node)
    if plan.is_placed_type and operand(node, "file") is None and scalar(node, "line"):
        checker.fail_debug("there is a `line` but no `file`", node, when=spans.CHECKS_TYPE_FILE)


def _check_list(checker: Checker, node: DINode, rule: FieldRule, items: MDNode) -> None:
    if len(items._operands) > _SHORT_LIST and not checker.is_new(rule.name, items):
        return
    for item in items._operands:
        if not sort_of(item) & rule.elements:
            checker.fail_debug(f"`{rule.name}` cannot list {_noun(item)}", node)
            return


def _noun(metadata: Metadata | None) -> str:
    if metadata is None:
        return "null"
    return "a " + (metadata.kind if isinstance(metadata, DINode) else type(metadata).__name__)


def _location(checker: Checker, node: DINode) -> None:
    scope = operand(node, "scope")
    if isinstance(scope, DINode) and scope._kind is _SUBPROGRAM and not is_definition(scope):
        message = "the scope is a subprogram that is only declared"
        checker.fail_debug(message, node, when=spans.CHECKS_SCOPE_IS_DEFINED)


def _subrange(checker: Checker, node: DINode) -> None:
    count, upper = operand(node, "count"), operand(node, "upperBound")
    number = integer_in(count)
    if count is not None and upper is not None:
        checker.fail_debug("a subrange cannot have both `count` and `upperBound`", node)
    elif number is not None and number.value < -1:
        checker.fail_debug("`count` cannot be below -1", node)
    is_whole = operand(node, "lowerBound") is not None and operand(node, "stride") is not None
    if node._kind is debug_nodes.GENERIC_SUBRANGE and not is_whole:
        checker.fail_debug("a generic subrange needs `lowerBound` and `stride`", node)


def _file(checker: Checker, node: DINode) -> None:
    kind = scalar(node, "checksumkind")
    if kind:
        checksum = node["checksum"] or ""
        if len(checksum) != _CHECKSUM_LENGTHS.get(kind) or not _HEXADECIMAL.fullmatch(checksum):
            message = "the checksum does not have the digits of its kind"
            checker.fail_debug(message, node, when=spans.CHECKS_CHECKSUMS)


def _derived_type(checker: Checker, node: DINode) -> None:
    if scalar(node, "dwarfAddressSpace") >= 0 and scalar(node, "tag") not in _POINTER_TAGS:
        checker.fail_debug("only a pointer or a reference can have an address space", node)


def _check_reference_flags(checker: Checker, node: DINode) -> None:
    flags = scalar(node, "flags")
    if flags & _BOTH_REFERENCES == _BOTH_REFERENCES:
        checker.fail_debug("the flags make it both kinds of reference", node)
    if flags & _BOTH_PASSINGS == _BOTH_PASSINGS:
        message = "the flags pass it both by value and by reference"
        checker.fail_debug(message, node, when=spans.CHECKS_PASSING_FLAGS)


def _composite_type(checker: Checker, node: DINode) -> None:
    tag, flags = scalar(node, "tag"), scalar(node, "flags")
    _check_reference_flags(checker, node)
    if flags & _BLOCK_BY_REFERENCE:
        message = "DIFlagBlockByrefStruct is no longer supported"
        checker.fail_debug(message, node, when=spans.CHECKS_BLOCK_BYREF_FLAG)
    if tag != _VARIANT_PART and operand(node, "discriminator") is not None:
        checker.fail_debug("only a variant part can have `discriminator`", node)
    if tag != _ARRAY:
        for name in ("dataLocation", "associated", "allocated", "rank"):
            if operand(node, name) is not None:
                checker.fail_debug(f"only an array can have `{name}`", node)
    elif operand(node, "baseType") is None:
        checker.fail_debug("an array needs `baseType`", node, when=spans.CHECKS_ARRAY_BASE_TYPE)
    if flags & _VECTOR:
        elements = operand(node, "elements")
        items = elements._operands if isinstance(elements, MDNode) else ()
        if len(items) != 1 or sort_of(items[0]) != 1 << debug_nodes.SUBRANGE.code:
            message = "a vector needs exactly one subrange"
            checker.fail_debug(message, node, when=spans.CHECKS_VECTOR_SUBRANGE)


def _compile_unit(checker: Checker, node: DINode) -> None:
    file = operand(node, "file")
    if not node._is_distinct:
        checker.tolerate("a compile unit must be distinct", node, unless=spans.EARLY_VERIFIERS)
    if isinstance(file, DINode) and not file["filename"]:
        checker.fail_debug("the file of a compile unit needs a name", node)
    if spans.CHECKS_UNIT_LISTS.has(checker.release):
        check_unit_lists(checker, node)
    if node not in checker.listed_units:
        # `opt` does not look, as it expects to have linked modules together.
        report = checker.tolerate if checker.is_debug_info_lasting else checker.fail_debug
        report("the compile unit is not listed in !llvm.dbg.cu", node, unless=spans.EARLY_VERIFIERS)


def _subprogram(checker: Checker, node: DINode) -> None:
    _check_reference_flags(checker, node)
    if operand(node, "file") is None and scalar(node, "line"):
        message = "there is a `line` but no `file`"
        checker.fail_debug(message, node, when=spans.CHECKS_SUBPROGRAM_FILE)
    if operand(node, "type") is None:
        checker.fail_debug("a subprogram needs `type`", node, when=spans.CHECKS_SUBPROGRAM_TYPE)
    if operand(node, "retainedNodes") is not None:
        check_retained_nodes(checker, node)
    declaration, has_unit = operand(node, "declaration"), operand(node, "unit") is not None
    if isinstance(declaration, DINode) and is_definition(declaration):
        checker.fail_debug("`declaration` cannot be a definition", node)
    if is_definition(node):
        if not node._is_distinct or not has_unit:
            message = "a definition must be distinct, and have a `unit`"
            checker.fail_debug(message, node, unless=spans.EARLY_VERIFIERS)
    elif has_unit or scalar(node, "flags") & _ALL_CALLS_DESCRIBED:
        checker.fail_debug("only a definition can have `unit` or DIFlagAllCallsDescribed", node)
    elif declaration is not None:
        message = "only a definition can have `declaration`"
        checker.fail_debug(message, node, when=spans.CHECKS_DECLARATION_OF_DECLARATION)


def _lexical_block(checker: Checker, node: DINode) -> None:
    _location(checker, node)
    if scalar(node, "column") and not scalar(node, "line"):
        checker.fail_debug("there is a `column` but no `line`", node)


def _local_variable(checker: Checker, node: DINode) -> None:
    if sort_of(operand(node, "type")) == 1 << debug_nodes.SUBROUTINE_TYPE.code:
        message = "a variable cannot have a subroutine type"
        checker.fail_debug(message, node, when=spans.CHECKS_LOCAL_VARIABLE_TYPE)


def _global_variable(checker: Checker, node: DINode) -> None:
    if operand(node, "type") is None and scalar(node, "isDefinition"):
        message = "the definition of a global variable needs `type`"
        checker.fail_debug(message, node, when=spans.CHECKS_GLOBAL_VARIABLE_TYPE)


def _global_expression(checker: Checker, node: DINode) -> None:
    variable, expression = operand(node, "var"), operand(node, "expr")
    if isinstance(variable, DINode) and isinstance(expression, DINode):
        check_fragment(checker, variable, expression)


def _named(checker: Checker, node: DINode) -> None:
    if not node["name"]:
        checker.fail_debug(f"a {node.kind} needs a name", node)


def _macro(checker: Checker, node: DINode) -> None:
    _named(checker, node)
    if scalar(node, "type") not in _MACRO_TYPES:
        checker.fail_debug("a macro must be a definition or its removal", node)


def _assignment_id(checker: Checker, node: DINode) -> None:
    if not node._is_distinct:
        checker.fail_debug("a DIAssignID must be distinct", node)


_RULES: Final[dict[str, Callable[[Checker, DINode], None]]] = {
    "DIAssignID": _assignment_id,
    "DICompileUnit": _compile_unit,
    "DICompositeType": _composite_type,
    "DIDerivedType": _derived_type,
    "DIExpression": check_expression,
    "DIFile": _file,
    "DIGenericSubrange": _subrange,
    "DIGlobalVariable": _global_variable,
    "DIGlobalVariableExpression": _global_expression,
    "DILexicalBlock": _lexical_block,
    "DILocalVariable": _local_variable,
    "DILocation": _location,
    "DIMacro": _macro,
    "DIModule": _named,
    "DISubprogram": _subprogram,
    "DISubrange": _subrange,
    "DISubroutineType": _check_reference_flags,
}


class _Plan:
    def __init__(self, kind: NodeKind) -> None:
        self.fields = field_rules(kind)
        self.tags = _TAGS.get(kind.name)
        self.rule = _RULES.get(kind.name)
        self.is_placed_type = 1 << kind.code & TYPE != 0 and "line" in kind.by_name


_PLANS: Final = {kind: _Plan(kind) for kind in debug_nodes.KINDS}
