"""The walk over all metadata that can be reached, and the named metadata that it starts from."""

# build: optimise

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from bcio.analysis.verifier.checker import WALKED, Checker
from bcio.analysis.verifier.debug_nodes import check_debug_node
from bcio.analysis.verifier.types import check_type
from bcio.ir.constants import CompoundConstant, Constant
from bcio.ir.debug_info import DINode
from bcio.ir.globals import GlobalValue
from bcio.ir.metadata import DIArgList, MDNode, MDString, Metadata, ValueAsMetadata
from bcio.ir.values import Value
from bcio.records.generated import debug_nodes
from bcio.releases.generated import spans

#: Lists of nodes that each hold one string, and the releases that check them.
_STRING_LISTS: Final = {"llvm.ident": spans.ALWAYS, "llvm.commandline": spans.CHECKS_COMMAND_LINES}


def check_named_metadata(checker: Checker) -> None:
    for name, nodes in checker.module.named_metadata.items():
        is_debug = name.startswith("llvm.dbg.") or name == "llvm.gcov"
        if name.startswith("llvm.dbg.") and name != "llvm.dbg.cu":
            message = f"!{name} means nothing, yet has a name kept for debug info"
            checker.fail_debug(message, unless=spans.EARLY_VERIFIERS)
        (checker.debug_nodes if is_debug else checker.lasting_nodes).extend(nodes)
        for node in nodes:
            operands = node._operands
            if name == "llvm.dbg.cu":
                if not isinstance(node, DINode) or node._kind is not debug_nodes.COMPILE_UNIT:
                    checker.fail_debug("!llvm.dbg.cu can list only compile units", node)
            elif name in _STRING_LISTS and not (
                len(operands) == 1 and isinstance(operands[0], MDString)
            ):
                message = f"each node of !{name} must hold one string"
                checker.fail(message, node, when=_STRING_LISTS[name])


def check_metadata_operand(checker: Checker, metadata: Metadata) -> None:
    """Metadata in a call or a debug record: the only place where it may hold a local value."""
    if isinstance(metadata, MDNode):
        checker.debug_nodes.append(metadata)
    elif isinstance(metadata, ValueAsMetadata):
        _check_wrapped(checker, metadata._value)
    elif isinstance(metadata, DIArgList):
        for argument in metadata.arguments:
            _check_wrapped(checker, argument._value)


def _check_wrapped(checker: Checker, value: Value) -> None:
    if isinstance(value, Constant):
        _check_wrapped_constant(checker, value, None)
    elif value._function() is not checker.owner:
        checker.fail(f"metadata mentions {checker.name(value)}, which is not in this function")


def _check_wrapped_constant(checker: Checker, constant: Value, node: MDNode | None) -> None:
    check_type(checker, constant._type)
    if not isinstance(constant, (GlobalValue, CompoundConstant)):
        return
    pending: list[Value] = [constant]
    while pending:
        value = pending.pop()
        if isinstance(value, GlobalValue):
            if value._parent is not checker.module:
                checker.fail(f"metadata mentions {checker.name(value)} of another module", node)
        elif isinstance(value, CompoundConstant) and checker.is_new("in metadata", value):
            pending += value._operands


def check_reachable_nodes(checker: Checker) -> None:
    checker.is_debug_info_lasting = True
    _walk(checker, checker.lasting_nodes)
    checker.is_debug_info_lasting = False
    _walk(checker, checker.debug_nodes)


def _is_first_visit(checker: Checker, node: MDNode) -> bool:
    mark: i64 = max(checker.marks.get(node), 0)
    checker.marks.set(node, mark | WALKED)
    return mark & WALKED == 0


def _walk(checker: Checker, roots: list[MDNode]) -> None:
    pending = [root for root in roots if _is_first_visit(checker, root)]
    pending.reverse()
    while pending:
        node = pending.pop()
        if node.context is not checker.context:
            checker.fail("the node belongs to another context", node)
            continue
        if isinstance(node, DINode):
            check_debug_node(checker, node)
        for operand in node._operands:
            if operand is None or isinstance(operand, MDString):
                continue
            if isinstance(operand, MDNode):
                if _is_first_visit(checker, operand):
                    pending.append(operand)
            elif isinstance(operand, ValueAsMetadata):
                if isinstance(operand._value, Constant):
                    _check_wrapped_constant(checker, operand._value, node)
                else:
                    checker.fail("a node cannot hold a value that is local to a function", node)
            elif isinstance(operand, DIArgList):
                checker.fail("a node cannot hold a DIArgList", node)
