"""Where code meets debug info: subprograms, locations, and the records or calls for variables."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import INTERPOSABLE
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.debug_expressions import check_fragment, is_entry_value
from bcio.analysis.verifier.debug_fields import (
    EXPRESSION,
    LOCAL_SCOPE,
    OTHER,
    SUBPROGRAM,
    TUPLE,
    VALUE,
    operand,
    scalar,
    sort_of,
    sorts,
)
from bcio.analysis.verifier.debug_nodes import is_definition
from bcio.analysis.verifier.debug_scopes import host_of, subprogram_of
from bcio.analysis.verifier.metadata import check_metadata_operand
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantPoison, ConstantUndef
from bcio.ir.debug_info import DebugRecord, DILocation, DINode
from bcio.ir.functions import Argument, Function
from bcio.ir.globals import GlobalObject
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, Metadata, MetadataAsValue, ValueAsMetadata, find_attachment
from bcio.releases.generated import spans

# A value, a DIArgList, or the empty node that is left when the value has gone.
_PLACE: Final = VALUE | OTHER | TUPLE
_VARIABLE: Final = [_PLACE, sorts("LocalVariable"), EXPRESSION]
_ASSIGNMENT_ID: Final = sorts("AssignID")
#: What the operands of each kind of record, or the arguments of its intrinsic, may be.
_OPERANDS: Final = {
    **dict.fromkeys(["value", "declare", "declare_value", "addr"], _VARIABLE),
    "assign": [*_VARIABLE, _ASSIGNMENT_ID, _PLACE, EXPRESSION],
    "label": [sorts("Label")],
}
_ASSIGNING: Final = ("alloca", "store", "call")


def check_global_debug_info(
    checker: Checker, value: GlobalObject, node: MDNode, is_repeated: bool
) -> None:
    if not isinstance(value, Function):
        if sort_of(node) != sorts("GlobalVariableExpression"):
            message = "the !dbg of a global must be a DIGlobalVariableExpression"
            checker.fail_debug(message, node, when=spans.CHECKS_VARIABLE_ATTACHMENT)
    elif is_repeated or sort_of(node) != SUBPROGRAM:
        checker.fail_debug("a function can have one !dbg, which must be a DISubprogram", node)
    elif value.is_declaration:
        if node._is_distinct:
            checker.fail_debug("the subprogram of a declaration cannot be distinct", node)
    elif not node._is_distinct:
        message = "the subprogram of a definition must be distinct"
        checker.fail_debug(message, node, when=spans.CHECKS_SUBPROGRAM_IS_DISTINCT)
    elif checker.node_owners.setdefault(node, value) is not value:
        other = checker.name(checker.node_owners[node])
        message = f"the subprogram already belongs to {other}"
        checker.fail_debug(message, node, when=spans.CHECKS_SUBPROGRAM_OWNER)


def check_subprogram(checker: Checker, function: Function) -> None:
    """Note the function's subprogram, for the rules on its locations."""
    node = find_attachment(function._attachments, "dbg")
    checker.body.subprogram = node if sort_of(node) == SUBPROGRAM else None


def check_location(checker: Checker, location: DILocation) -> None:
    # There is nearly one for each instruction, so they are not queued for the walk over nodes.
    scope = location._operands[0]
    if not isinstance(scope, DINode) or not sort_of(scope) & LOCAL_SCOPE:
        checker.debug_nodes.append(location)
        return
    host = subprogram_of(checker, scope)
    call_site = location._operands[1]
    if isinstance(call_site, DILocation):
        host = host_of(checker, call_site)
    elif call_site is not None or (host is scope and not is_definition(scope)):
        checker.debug_nodes.append(location)
    own = checker.body.subprogram
    if host is not own and own is not None and checker.is_new("strays", (host, own)):
        checker.fail_debug("the location is not within the function's subprogram")


def check_unlocated_call(checker: Checker, callee: Function) -> None:
    """Inlining needs to know where the call stood."""
    if checker.body.subprogram is None or callee.is_declaration or callee.linkage in INTERPOSABLE:
        return
    if find_attachment(callee._attachments, "dbg") is not None:
        message = "a call between functions with debug info needs a location"
        checker.fail_debug(message, unless=spans.EARLY_VERIFIERS)


def check_assignment_id(checker: Checker, instruction: Instruction, node: MDNode) -> None:
    if sort_of(node) != _ASSIGNMENT_ID or instruction._opcode not in _ASSIGNING:
        message = "!DIAssignID is a DIAssignID on an alloca, a store or a call"
        checker.fail_debug(message, when=spans.ASSIGNMENT_TRACKING)


def check_record(checker: Checker, record: DebugRecord) -> None:
    checker.has_debug_records = True
    kind, operands = record.kind, record.operands
    expected = _OPERANDS.get(kind)
    if expected is None or kind == "addr" or len(expected) != len(operands):
        checker.fail(f"there is no debug record {kind!r} of {len(operands)} operands")
        return
    for each in operands:
        check_metadata_operand(checker, each)
    _check_description(checker, kind, operands, record.location, record)


def check_debug_call(checker: Checker, call: Call, name: str) -> None:
    checker.has_debug_calls = True
    operands = [each.metadata for each in call._operands if isinstance(each, MetadataAsValue)]
    kind = name.removeprefix("llvm.dbg.")
    if len(operands) == len(_OPERANDS[kind]):
        _check_description(checker, kind, tuple(operands), call._location, call)


def _has_entry_value(place: Metadata) -> bool:
    value = place.value if isinstance(place, ValueAsMetadata) else None
    if isinstance(value, Argument):
        return "swiftasync" in value.attributes
    return isinstance(value, (ConstantUndef, ConstantPoison))


def _check_description(
    checker: Checker,
    kind: str,
    operands: tuple[Metadata, ...],
    location: MDNode | None,
    culprit: Call | DebugRecord,
) -> None:
    for position, allowed in enumerate(_OPERANDS[kind]):
        given = operands[position]
        is_filled = isinstance(given, MDNode) and allowed == _PLACE and len(given._operands) > 0
        if not sort_of(given) & allowed or is_filled:
            checker.fail_debug(f"operand {position} is the wrong sort of metadata", culprit)
            return
    if not isinstance(location, DILocation):
        checker.fail_debug("a debug value, declaration or label needs a location", culprit)
        return
    if isinstance(culprit, DebugRecord):
        check_location(checker, location)
    described = operands[0 if kind == "label" else 1]
    assert isinstance(described, DINode)
    theirs, ours = operand(described, "scope"), location._operands[0]
    if theirs is not ours and isinstance(theirs, MDNode) and isinstance(ours, MDNode):
        first, second = subprogram_of(checker, theirs), subprogram_of(checker, ours)
        if first is not second and first is not None and second is not None:
            checker.fail_debug("what is described lies in another subprogram", culprit)
    if kind != "label":
        expression = operands[2]
        assert isinstance(expression, DINode)
        check_fragment(checker, described, expression)
        if is_entry_value(expression) and not _has_entry_value(operands[0]):
            message = "only a `swiftasync` argument has an entry value"
            checker.fail_debug(message, culprit, when=spans.CHECKS_ENTRY_VALUES)
        if location._operands[1] is None and checker.body.subprogram is not None:
            number = scalar(described, "arg")
            if (
                number
                and checker.body.argument_variables.setdefault(number, described) is not described
            ):
                message = f"two variables claim to be argument {number}"
                checker.fail_debug(message, culprit, when=spans.CHECKS_ARGUMENT_VARIABLES)
