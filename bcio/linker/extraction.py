"""Cutting a module down to some of its definitions."""

# build: interpret

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.errors import IRError
from bcio.ir.calls import Call
from bcio.ir.collector import paused_collector
from bcio.ir.constants import Constant
from bcio.ir.debug_info import DIExpression, DINode
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalObject, GlobalValue
from bcio.ir.linkage import globals_in
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.ir.removal import (
    dead_address,
    declare_like,
    make_declaration,
    remove_globals,
    replace_globals,
)
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.records.generated import dwarf
from bcio.records.generated.literals import Linkage
from bcio.support.strings import quote_name

__all__ = ["extract_globals"]

_UNIT_LIST: Final = "llvm.dbg.cu"
_PUSHES: Final = [(dwarf.NUMBERS[name],) for name in ("DW_OP_constu", "DW_OP_consts")]
# The other part of the module may need these, so they must not be dropped for want of a user.
_LASTING: Final[dict[str, Linkage]] = {"linkonce": "weak", "linkonce_odr": "weak_odr"}


def extract_globals(
    module: Module, values: Iterable[GlobalValue], *, recursive: bool = False, delete: bool = False
) -> None:
    """Cut a module down, in place, to some definitions, or with `delete` to all the others.

    With `recursive`, the functions that they call directly count too. What is left out but used is
    declared. Local symbols become hidden external ones, so that the two parts link again. Bodies
    that go are not decoded.
    """
    chosen = list(values)
    for value in chosen:
        if value.module is not module:
            raise IRError(f"{value!r} is not in {module!r}")
    with paused_collector():
        kept = _with_callees(chosen) if recursive else set(chosen)
        if delete:
            kept = _without_orphans(set(module.global_values) - kept)
        else:
            kept, module.assembly_parts = _with_aliasees(kept), ()
        # A body may name the blocks of another, so it is decoded while that one is still there.
        staying = [
            value for value in module.global_values if value in kept and not value.is_declaration
        ]
        used = References(*staying, through_metadata=False)
        _declare_the_rest(module, kept, used)
        _prune_debug_info(module)


def _with_callees(roots: list[GlobalValue]) -> set[GlobalValue]:
    found, pending = set(roots), list(roots)
    while pending:
        caller = pending.pop()
        reached = globals_in(caller) if isinstance(caller, GlobalAlias) else []
        for each in caller.instructions if isinstance(caller, Function) else []:
            if isinstance(each, Call):
                callee = each.callee
                if isinstance(callee, Function) and callee.function_type is each.function_type:
                    reached.append(callee)
        for value in reached:
            if value not in found and not value.is_declaration:
                found.add(value)
                pending.append(value)
    return found


def _targets(value: GlobalValue) -> list[GlobalValue]:
    return globals_in(value) if isinstance(value, (GlobalAlias, GlobalIFunc)) else []


def _with_aliasees(kept: set[GlobalValue]) -> set[GlobalValue]:
    """An alias or an ifunc cannot stand for a declaration."""
    pending = list(kept)
    while pending:
        new = [target for target in _targets(pending.pop()) if target not in kept]
        kept.update(new)
        pending += new
    return kept


def _without_orphans(kept: set[GlobalValue]) -> set[GlobalValue]:
    return {value for value in kept if not _targets(value) or _with_aliasees({value}) <= kept}


def _declare_the_rest(module: Module, kept: set[GlobalValue], used: References) -> None:
    successors: dict[Value, Constant] = {}
    for address in used.constants:
        if isinstance(address, BlockAddress) and address.function not in kept:
            name = quote_name(address.function.name)
            module.warn(f"the address of a block is void, since @{name} is left out")
            successors[address] = dead_address(address)
    unused = []
    for value in module.global_values:
        if value not in used:
            unused.append(value)
            continue
        if value.has_local_linkage:
            value.linkage, value.visibility = "external", "hidden"
        if value in kept or value.is_declaration:
            value.linkage = _LASTING.get(value.linkage, value.linkage)
        elif isinstance(value, GlobalObject) and not isinstance(value, GlobalIFunc):
            make_declaration(value)
        else:
            successors[value] = stand_in = declare_like(module, value)
            name, value.name = value.name, ""
            stand_in.name = name
    remove_globals(module, unused)
    replace_globals(module, successors)


def _prune_debug_info(module: Module) -> None:
    """Drop the descriptions of variables that are gone, and the units that describe nothing."""
    units = [each for each in module.named_metadata.get(_UNIT_LIST, []) if isinstance(each, DINode)]
    # While the units list their subprograms, nothing else leads to a unit.
    if not units or any(unit.kind != "DICompileUnit" or unit["subprograms"] for unit in units):
        return
    described = {node for each in module.global_variables for _, node in each.attachments}
    for unit in units:
        listed = unit["globals"]
        if isinstance(listed, MDNode):
            unit["globals"] = [e for e in listed.operands if _is_alive(e, described)] or None
    live = References(*module.global_values, *[unit for unit in units if unit["globals"]])
    for name, nodes in module.named_metadata.items():
        for node in nodes if name != _UNIT_LIST else []:
            live.add(node)
    module.named_metadata[_UNIT_LIST] = [unit for unit in units if unit in live]
    if not module.named_metadata[_UNIT_LIST]:
        del module.named_metadata[_UNIT_LIST]


def _is_alive(entry: object, described: set[MDNode]) -> bool:
    if not isinstance(entry, DINode) or entry.kind != "DIGlobalVariableExpression":
        return True
    value = entry["expr"]
    # A constant that was folded away has its value here, and no variable to be attached to.
    return entry in described or (isinstance(value, DIExpression) and value.elements[:1] in _PUSHES)
