"""The debug locations and alias scopes of code that has been inlined."""

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import intrinsic_name, is_debug_call
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.debug_info import DebugRecord, DILocation, DINode
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, Instruction
from bcio.ir.metadata import MDNode, MDTuple, Metadata, MetadataAsValue
from bcio.transforms.utils.erasing import erase_all

_SCOPE_LISTS: Final = ("alias.scope", "noalias")


def relocate(blocks: list[BasicBlock], call: Call, callee: Function) -> None:
    """Say of each location in `blocks` that it was inlined at the call."""
    site, caller = call.location, call.function
    scope = None if caller is None else caller.subprogram
    if site is None and scope is not None:
        site = DILocation.at(0, 0, scope)
    chains = None if site is None else _Chains(site)
    code = [each for block in blocks for each in block.instructions]
    for each in code:
        if chains is None:
            # A caller with no debug info has nowhere to hang that of the callee.
            each.location, each.debug_records = None, ()
            each.set_metadata("DIAssignID", None)
        else:
            _relocate(each, chains, callee.subprogram is None)
        loop = each.get_metadata("llvm.loop")
        if loop is not None and any(isinstance(part, DILocation) for part in loop.operands):
            each.set_metadata("llvm.loop", _relocated_loop(loop, chains))
    if chains is None:
        erase_all([each for each in code if is_debug_call(each)])


class _Chains:
    def __init__(self, site: DILocation) -> None:
        self.site = site
        # Distinct, so that two calls on one line stay two instances of the callee.
        fields = site.fields
        self._end = DINode.get(site.context, "DILocation", is_distinct=True, **fields)
        self._extended: dict[DILocation, DINode] = {}
        self.loops: dict[MDNode, MDNode] = {}

    def extend(self, location: DILocation) -> DILocation:
        outer = self._end
        for link in reversed(location.inlining_chain):
            if link not in self._extended:
                self._extended[link] = link.replace(inlinedAt=outer)
            outer = self._extended[link]
        assert isinstance(outer, DILocation)
        return outer


def _relocate(instruction: Instruction, chains: _Chains, takes_site: bool) -> None:
    if instruction.location is not None:
        instruction.location = chains.extend(instruction.location)
    elif isinstance(instruction, Call) or (takes_site and not isinstance(instruction, Alloca)):
        instruction.location = chains.site
    if instruction.debug_records:
        instruction.debug_records = tuple(
            [
                DebugRecord(each.kind, each.operands, chains.extend(each.location))
                for each in instruction.debug_records
                if isinstance(each.location, DILocation)
            ]
        )


def _relocated_loop(loop: MDNode, chains: _Chains | None) -> MDNode:
    """The copy's own node, with its start and end moved too; or without them."""
    if chains is None:
        return _self_referring(
            loop, [e for e in loop.operands[1:] if not isinstance(e, DILocation)]
        )
    if loop not in chains.loops:
        parts = [chains.extend(e) if isinstance(e, DILocation) else e for e in loop.operands[1:]]
        chains.loops[loop] = _self_referring(loop, parts)
    return chains.loops[loop]


def _self_referring(like: MDNode, rest: list[Metadata | None]) -> MDNode:
    node = MDTuple.get(like.context, [None, *rest], is_distinct=True)
    node.set_operand(0, node)
    return node


def separate_alias_scopes(code: list[Instruction]) -> None:
    """A scope holds within one run of the callee, so each copy needs scopes of its own."""
    copies: dict[MDNode, MDNode] = {}
    for each in code:
        for kind, node in each.attachments:
            if kind in _SCOPE_LISTS:
                each.set_metadata(kind, _new_scopes(node, copies))
        if intrinsic_name(each) == "llvm.experimental.noalias.scope.decl":
            listed = each.operands[0]
            if isinstance(listed, MetadataAsValue) and isinstance(listed.metadata, MDNode):
                scopes = _new_scopes(listed.metadata, copies)
                each.set_operand(0, MetadataAsValue(each.context, scopes))


def _new_scopes(scopes: MDNode, copies: dict[MDNode, MDNode]) -> MDNode:
    """A scope is its identity, its domain and perhaps a name. A domain has no domain."""
    found: list[MDNode] = []
    for scope in scopes.operands:
        domain = (
            scope.operands[1] if isinstance(scope, MDNode) and len(scope.operands) > 1 else None
        )
        if isinstance(scope, MDNode) and isinstance(domain, MDNode):
            if domain not in copies:
                copies[domain] = _self_referring(domain, list(domain.operands[1:]))
            if scope not in copies:
                copies[scope] = _self_referring(scope, [copies[domain], *scope.operands[2:]])
            found.append(copies[scope])
    return MDTuple.get(scopes.context, found)
