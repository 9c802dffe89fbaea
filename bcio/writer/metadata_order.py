"""The ids of metadata. What only one function uses is written with that function, as in LLVM."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.debug_info import DINode
from bcio.ir.metadata import DIArgList, MDNode, MDString, Metadata, ValueAsMetadata
from bcio.ir.values import Value
from bcio.records.generated import debug_nodes
from bcio.records.kinds import NodeKind
from bcio.releases import Release

#: The owner of what several functions use. Functions with bodies count from 1.
MODULE: Final = 0


class MetadataOrder:
    def __init__(self, release: Release) -> None:
        self.ids: dict[Metadata, int] = {}
        #: For each kind of node that has any, the operands that its record holds as numbers.
        self.inline: dict[NodeKind, tuple[int, ...]] = {}
        for kind in debug_nodes.KINDS:
            if kind.has(release) and kind.layout_for(release).inline:
                self.inline[kind] = kind.layout_for(release).inline
        self.shared_count = 0
        # A later reader upgrades an old compile unit only if it has met its list of subprograms.
        self._delays_distinct = release.has_function_metadata_blocks
        self._owners: dict[Metadata, int] = {}
        self._owned: dict[int, list[Metadata]] = {}
        # In this order, a uniqued node refers ahead only where it lies on a cycle of such nodes.
        self._strings: list[Metadata] = []
        self._values: list[ValueAsMetadata] = []
        self._distinct: list[Metadata] = []
        self._uniqued: list[Metadata] = []

    def add_argument(self, metadata: Metadata, owner: int) -> None:
        """Metadata given to a call or a debug record, where it may hold local values."""
        if isinstance(metadata, DIArgList):
            for argument in metadata.arguments:
                self.add_argument(argument, owner)
        elif not isinstance(metadata, ValueAsMetadata) or metadata._value._is_constant():
            self.add(metadata, owner)

    def add(self, root: Metadata, owner: int) -> None:
        known = self._owners.get(root)
        if known is None:
            self._discover(root, owner)
        elif known != owner and known != MODULE:
            self._share(root)

    def constants(self) -> list[Value]:
        return [wrapper._value for wrapper in self._values]

    def number(self) -> None:
        """Give all metadata its id. Each function's follows the module's."""
        for metadata in [*self._strings, *self._values, *self._distinct, *self._uniqued]:
            self._owned.setdefault(self._owners[metadata], []).append(metadata)
        self.shared_count = len(self.owned_by(MODULE))
        for owner, owned in self._owned.items():
            first = 0 if owner == MODULE else self.shared_count
            for index, metadata in enumerate(owned):
                self.ids[metadata] = first + index
        self._owners = {}

    def owned_by(self, owner: int) -> list[Metadata]:
        return self._owned.get(owner, [])

    def id_of(self, metadata: Metadata) -> int:
        return self.ids[metadata]

    def _discover(self, root: Metadata, owner: int) -> None:
        owners = self._owners
        delayed: list[MDNode] = []
        # A None stands above a node whose operands have all been listed when it is reached.
        pending: list[Metadata | None] = [root]
        while pending or delayed:
            if not pending:
                self._push_operands(delayed.pop(), pending)
                continue
            current = pending.pop()
            if current is None:
                finished = pending.pop()
                assert finished is not None
                self._uniqued.append(finished)
                continue
            known = owners.get(current)
            if known is not None:
                if known != owner and known != MODULE:
                    self._share(current)
                continue
            owners[current] = owner
            if not isinstance(current, MDNode):
                self._add_leaf(current)
            elif current._is_distinct and self._delays_distinct:
                self._distinct.append(current)
                delayed.append(current)
            else:
                pending.append(current)
                pending.append(None)
                self._push_operands(current, pending)

    def _add_leaf(self, leaf: Metadata) -> None:
        if isinstance(leaf, MDString):
            self._strings.append(leaf)
        elif isinstance(leaf, ValueAsMetadata) and leaf._value._is_constant():
            self._values.append(leaf)
        else:
            raise IRError(f"{leaf!r} is local to a function, so no node can hold it")

    def _push_operands(self, node: MDNode, pending: list[Metadata | None]) -> None:
        inline = self.inline.get(node._kind) if isinstance(node, DINode) else None
        operands = node._operands
        at = len(operands)
        while at:
            at -= 1
            operand = operands[at]
            if operand is not None and (inline is None or at not in inline):
                pending.append(operand)

    def _share(self, root: Metadata) -> None:
        owners = self._owners
        pending: list[Metadata | None] = [root]
        while pending:
            current = pending.pop()
            if current is not None and owners.get(current, MODULE) != MODULE:
                owners[current] = MODULE
                if isinstance(current, MDNode):
                    pending.extend(current._operands)
