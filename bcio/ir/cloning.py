"""Copying a function within its module, and a module into a context of its own."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from mypy_extensions import mypyc_attr

from bcio.errors import IRError
from bcio.ir.collector import paused_collector
from bcio.ir.constants import constants_within, final_users
from bcio.ir.context import Context
from bcio.ir.debug_info import DINode
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import Comdat, GlobalValue
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import MDNode, MDTuple, Metadata, MetadataAsValue, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.use_orders import copy_orders

# The debug nodes that may belong to one function. Types, files and the rest are shared.
_LOCAL_KINDS: Final = frozenset(
    [
        "DILocation",
        "DILexicalBlock",
        "DILexicalBlockFile",
        "DILocalVariable",
        "DILabel",
        "DIImportedEntity",
        "DIAssignID",
    ]
)


def clone_module(original: Module) -> Module:
    original.materialize()
    twin = Module(original.name, original.release, context=_context_like(original.context))
    twin._has_opaque_pointers, twin.producer = original.has_opaque_pointers, original.producer
    twin.source_filename, twin.assembly_parts = original.source_filename, original.assembly_parts
    twin.triple, twin._data_layout = original.triple, original.data_layout
    twin.comdats = {
        key: Comdat(each.name, each.selection) for key, each in original.comdats.items()
    }
    twin._kind_order, twin._origin = original._kind_order.copy(), replace(original._origin)
    mapper = ValueMapper(twin)
    with paused_collector():
        pairs = [(value, mapper.copy_declaration(value)) for value in original.global_values]
        for value, copy in pairs:
            mapper.copy_contents(value, copy)
        for name, nodes in original.named_metadata.items():
            twin.named_metadata[name] = mapper.map_nodes(nodes)
    if original._use_orders is not None:
        copy_orders(original, twin, mapper.values)
    if original._summary is not None:
        copies: dict[GlobalValue, GlobalValue] = dict(pairs)
        values = [copies[value] for value in original._summary.values if value in copies]
        twin._summary = replace(original._summary, values=values)
    if not original.is_edited:
        twin._note_unedited()
    return twin


def _context_like(old: Context) -> Context:
    new = Context(
        diagnostic_handler=old.diagnostic_handler,
        progress=old.progress,
        discard_value_names=old.discard_value_names,
        unique_debug_types=old.unique_debug_types,
    )
    new.pass_gate = old.pass_gate
    for source, table in (
        (old.metadata_kinds, new.metadata_kinds),
        (old.bundle_tags, new.bundle_tags),
        (old.sync_scopes, new.sync_scopes),
    ):
        for name in source:
            table.id_of(name)
    return new


def clone_function(original: Function, name: str) -> Function:
    module = original._parent
    if module is None:
        raise IRError(f"{original!r} is not in a module")
    _check_self_contained(original)
    mapper = BodyMapper(module, original)
    twin = mapper.copy_declaration(original, name)
    assert isinstance(twin, Function)
    # Where the body calls the original, the copy does too.
    mapper.values[original] = original
    # No other module would define the copy of an `available_externally` body.
    if original.linkage == "available_externally":
        twin.linkage, twin.visibility, twin.dll_storage = "internal", "default", ""
    mapper.copy_contents(original, twin)
    old = original.subprogram
    new = mapper.map_metadata(old)
    if old is not None and isinstance(new, DINode) and new.kind == "DISubprogram":
        _adopt_subprogram(original, twin, old, new)
    return twin


def _check_self_contained(function: Function) -> None:
    # Through a table in a global, the copy would jump into the original.
    for block in function.blocks:
        for user in [] if block._address is None else final_users(block._address):
            if user._function() is not function:
                raise IRError(f"cannot clone {function!r}: {user!r} holds the address of {block!r}")
    for instruction in function.instructions:
        for operand in instruction._operands:
            if operand._is_detached():
                raise IRError(
                    f"cannot clone {function!r}: it uses {operand!r}, which is in no block"
                )


def _adopt_subprogram(original: Function, twin: Function, old: DINode, new: DINode) -> None:
    if new["linkageName"] == original._name:
        new["linkageName"] = twin._name
    if new["function"] is not None:
        new["function"] = twin
    for unit, listed in original._listed_subprograms():
        if old in listed._operands:
            unit["subprograms"] = MDTuple.get(new.context, [*listed._operands, new])


@mypyc_attr(allow_interpreted_subclasses=True)
class BodyMapper(ValueMapper):
    """For a second copy of a function's code in the same module.

    It copies the nodes that stand for that very code, and all that lead to one. Others are shared.
    """

    def __init__(self, module: Module, function: Function, copies_subprogram: bool = True) -> None:
        super().__init__(module, copies_nodes=True)
        self._function = function
        self._subprogram = function.subprogram if copies_subprogram else None
        self._own: set[MDNode] = set()
        holders = self._holders()
        pending = [node for node in holders if self._is_own(node)]
        for instruction in function.instructions:
            pending += [node for kind, node in instruction._attachments if kind == "llvm.loop"]
        while pending:
            node = pending.pop()
            if node not in self._own:
                self._own.add(node)
                pending += holders.get(node, [])
        # In LLVM 3.7 a subprogram is uniqued, and would stay itself.
        if self._subprogram is not None:
            self._anchor(self._subprogram)

    def shares_node(self, node: MDNode) -> bool:
        return node not in self._own

    def _holders(self) -> dict[MDNode, list[MDNode]]:
        """Each node in reach that may be local, with the nodes that have it as an operand."""
        holders: dict[MDNode, list[MDNode]] = {
            root: []
            for root in self._roots()
            if isinstance(root, MDNode) and self._may_be_own(root)
        }
        pending = list(holders)
        while pending:
            node = pending.pop()
            for operand in node._operands:
                if isinstance(operand, MDNode) and self._may_be_own(operand):
                    if operand not in holders:
                        holders[operand] = []
                        pending.append(operand)
                    holders[operand].append(node)
        return holders

    def _roots(self) -> list[Metadata | None]:
        """Not `References`, which would go on through all the module's debug info for each copy."""
        found: list[Metadata | None] = [self._subprogram]
        found += [node for _, node in self._function.attachments]
        for each in self._function.instructions:
            found.append(each._location)
            found += [node for _, node in each._attachments]
            found += [v.metadata for v in each._operands if isinstance(v, MetadataAsValue)]
            for record in each._debug_records:
                found += [record.location, *record.operands]
        return found

    def _may_be_own(self, node: MDNode) -> bool:
        if isinstance(node, DINode):
            return node is self._subprogram or node.kind in _LOCAL_KINDS
        return isinstance(node, MDTuple)

    def _is_own(self, node: MDNode) -> bool:
        if node is self._subprogram or (isinstance(node, DINode) and node.kind == "DIAssignID"):
            return True
        return any(
            isinstance(part, BlockAddress) and part.function is self._function
            for operand in node._operands
            if isinstance(operand, ValueAsMetadata)
            for part in [operand._value, *constants_within(operand._value)]
        )
