"""Which subprogram a local scope lies in, and which list may hold what is declared there."""

# build: optimise

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from bcio.analysis.verifier.checker import WALKED, Checker
from bcio.analysis.verifier.debug_fields import LOCAL_SCOPE, TYPE, operand, scalar, sort_of
from bcio.ir.debug_info import DILocation, DINode
from bcio.ir.metadata import MDNode, Metadata
from bcio.records.generated import debug_nodes
from bcio.releases.generated import spans

_VARIABLE: Final = debug_nodes.BY_NAME["DILocalVariable"]
_GLOBAL: Final = debug_nodes.BY_NAME["DIGlobalVariableExpression"]
_SUBPROGRAM: Final = debug_nodes.SUBPROGRAM
# Indices among the checker's `subprograms`.
_UNKNOWN: Final[i64] = 0
_NOWHERE: Final[i64] = 1


def subprogram_of(checker: Checker, scope: MDNode) -> MDNode | None:
    return checker.subprograms[_place_of(checker, scope)]


def host_of(checker: Checker, call_site: DILocation) -> MDNode | None:
    """The subprogram at the outer end of a chain of inlined calls."""
    found = _noted_place(checker, call_site)
    if found != _UNKNOWN:
        return checker.subprograms[found]
    checker.debug_nodes.append(call_site)
    path: list[MDNode] = []
    current = call_site
    while found == _UNKNOWN:
        _note_place(checker, current, _NOWHERE)
        path.append(current)
        scope, outer = current._operands[0], current._operands[1]
        if isinstance(outer, DILocation):
            current = outer
            found = _noted_place(checker, outer)
        else:
            found = _place_of(checker, scope) if isinstance(scope, MDNode) else _NOWHERE
    for each in path:
        _note_place(checker, each, found)
    return checker.subprograms[found]


def _place_of(checker: Checker, scope: MDNode) -> i64:
    found: i64 = _UNKNOWN if isinstance(scope, DILocation) else _noted_place(checker, scope)
    if found != _UNKNOWN:
        return found
    checker.debug_nodes.append(scope)
    path: list[MDNode] = []
    current: Metadata | None = scope
    while found == _UNKNOWN:
        if not (isinstance(current, DINode) and sort_of(current) & LOCAL_SCOPE):
            found = _NOWHERE
        elif (found := _noted_place(checker, current)) == _UNKNOWN:
            # Until the end is known, a chain that comes back here leads nowhere.
            _note_place(checker, current, _NOWHERE)
            path.append(current)
            if current._kind is _SUBPROGRAM:
                found = len(checker.subprograms)
                checker.subprograms.append(current)
            else:
                current = operand(current, "scope")
    for each in path:
        _note_place(checker, each, found)
    return found


def _noted_place(checker: Checker, node: MDNode) -> i64:
    return max(checker.marks.get(node), 0) >> 1


def _note_place(checker: Checker, node: MDNode, place: i64) -> None:
    checker.marks.set(node, place << 1 | max(checker.marks.get(node), 0) & WALKED)


def _listed(node: DINode, field: str) -> list[DINode]:
    items = operand(node, field)
    if not isinstance(items, MDNode):
        return []
    return [item for item in items._operands if isinstance(item, DINode)]


def _local_scope_of(entity: DINode) -> MDNode | None:
    declared = operand(entity, "var") if entity._kind is _GLOBAL else entity
    if not isinstance(declared, DINode) or "scope" not in declared._kind.by_name:
        return None
    scope = operand(declared, "scope")
    return scope if isinstance(scope, MDNode) and sort_of(scope) & LOCAL_SCOPE else None


def check_retained_nodes(checker: Checker, subprogram: DINode) -> None:
    arguments: dict[int, DINode] = {}
    for entity in _listed(subprogram, "retainedNodes"):
        if sort_of(entity) & TYPE:
            # LLVM takes a type that belongs elsewhere out of the list as it reads.
            message = "a subprogram cannot retain a type"
            checker.fail_debug(message, subprogram, unless=spans.RETAINED_TYPES)
            continue
        if entity._kind is _GLOBAL:
            message = "a subprogram cannot retain a global variable"
            checker.fail_debug(message, subprogram, unless=spans.RETAINED_GLOBALS)
        elif entity._kind is _VARIABLE:
            number = scalar(entity, "arg")
            if number and arguments.setdefault(number, entity) is not entity:
                message = f"two retained variables claim to be argument {number}"
                checker.fail_debug(message, subprogram, when=spans.CHECKS_RETAINED_ARGUMENTS)
        scope = _local_scope_of(entity)
        if scope is not subprogram and (
            scope is None or subprogram_of(checker, scope) is not subprogram
        ):
            message = "a subprogram can retain only what is declared within it"
            checker.fail_debug(message, entity, when=spans.CHECKS_RETAINED_SCOPES)


def check_unit_lists(checker: Checker, unit: DINode) -> None:
    # From bitcode, LLVM moves such a node to the list of its subprogram.
    report = checker.tolerate if checker.module._origin.bitcode else checker.fail_debug
    for field in ("enums", "globals", "imports"):
        for entity in _listed(unit, field):
            if _local_scope_of(entity) is not None:
                report(f"the `{field}` of a unit cannot list what is local to a function", entity)
