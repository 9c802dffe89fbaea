"""The ids of metadata. What only one function uses is written with that function, as in LLVM."""

# build: optimise

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from bcio.errors import IRError
from bcio.ir.debug_info import DINode
from bcio.ir.marks import UNMARKED, Marks
from bcio.ir.metadata import DIArgList, MDNode, MDString, Metadata, ValueAsMetadata
from bcio.ir.values import Value
from bcio.records.generated import debug_nodes
from bcio.releases import Release

#: The owner of what several functions use. Functions with bodies count from 1.
MODULE: Final = 0


class MetadataOrder:
    def __init__(self, release: Release, marks: Marks) -> None:
        # Each piece's owner until `number` has run, and from then on its id.
        self._marks = marks
        # By the code of each kind of node that has any, the operands that are held as numbers.
        self._inline: list[tuple[int, ...] | None] = [None] * (max(debug_nodes.BY_CODE) + 1)
        for kind in debug_nodes.KINDS:
            if kind.has(release):
                self._inline[kind.code] = kind.layout_for(release).inline or None
        self.shared_count = 0
        # A later reader upgrades an old compile unit only if it has met its list of subprograms.
        self._delays_distinct = release.has_function_metadata_blocks
        self._owned: list[list[Metadata]] = []
        # In this order, a uniqued node refers ahead only where it lies on a cycle of such nodes.
        self._strings: list[Metadata] = []
        self._values: list[ValueAsMetadata] = []
        self._distinct: list[Metadata] = []
        self._uniqued: list[Metadata] = []
        # For `_discover`, which leaves them empty: the nodes whose operands are being listed, how
        # far each has come, and the distinct nodes that wait.
        self._path: list[MDNode] = []
        self._places: list[i64] = []
        self._delayed: list[MDNode] = []

    def add_argument(self, metadata: Metadata, owner: i64) -> None:
        """Metadata given to a call or a debug record, where it may hold local values."""
        if isinstance(metadata, DIArgList):
            for argument in metadata.arguments:
                self.add_argument(argument, owner)
        elif not isinstance(metadata, ValueAsMetadata) or metadata._value._is_constant():
            self.add(metadata, owner)

    def add(self, root: Metadata, owner: i64) -> None:
        known = self._marks.get(root)
        if known == UNMARKED:
            self._discover(root, owner)
        elif known != owner and known != MODULE:
            self._share(root)

    def constants(self) -> list[Value]:
        return [wrapper._value for wrapper in self._values]

    def number(self, bodies: int) -> None:
        """Give all metadata its id. Each function's follows the module's."""
        marks = self._marks
        self._owned = [[] for _ in range(MODULE + 1 + bodies)]
        values: list[Metadata] = [*self._values]
        for sort in [self._strings, values, self._distinct, self._uniqued]:
            for metadata in sort:
                self._owned[marks.get(metadata)].append(metadata)
        self._strings, self._distinct, self._uniqued = [], [], []
        self.shared_count = len(self._owned[MODULE])
        for owner, owned in enumerate(self._owned):
            self.number_from(0 if owner == MODULE else self.shared_count, owned)

    def number_from(self, next_id: i64, pieces: list[Metadata]) -> None:
        for metadata in pieces:
            self._marks.set(metadata, next_id)
            next_id += 1

    def owned_by(self, owner: i64) -> list[Metadata]:
        return self._owned[owner]

    def id_of(self, metadata: Metadata) -> int:
        found = self._marks.get(metadata)
        if found == UNMARKED:
            raise IRError(f"{metadata!r} cannot stand where it does")
        return found

    def _discover(self, root: Metadata, owner: i64) -> None:
        path, places, delayed = self._path, self._places, self._delayed
        node = self._meet(root, owner)
        at: i64 = 0
        while node is not None or delayed:
            if node is None:
                node, at = delayed.pop(), 0
            operands = node._operands
            inline = self.inline_operands(node)
            child: MDNode | None = None
            while child is None and at < len(operands):
                operand = operands[at]
                if operand is not None and (inline is None or at not in inline):
                    child = self._meet(operand, owner)
                at += 1
            if child is not None:
                path.append(node)
                places.append(at)
                node, at = child, 0
                continue
            if not (node._is_distinct and self._delays_distinct):
                self._uniqued.append(node)
            if path:
                node, at = path.pop(), places.pop()
            else:
                node = None

    def inline_operands(self, node: MDNode) -> tuple[int, ...] | None:
        return self._inline[node._kind.code] if isinstance(node, DINode) else None

    def _meet(self, metadata: Metadata, owner: i64) -> MDNode | None:
        """The result is a new node whose operands must be listed before it."""
        known = self._marks.get(metadata)
        if known != UNMARKED:
            if known != owner and known != MODULE:
                self._share(metadata)
            return None
        self._marks.set(metadata, owner)
        if not isinstance(metadata, MDNode):
            self._add_leaf(metadata)
        elif metadata._is_distinct and self._delays_distinct:
            self._distinct.append(metadata)
            self._delayed.append(metadata)
        else:
            return metadata
        return None

    def _add_leaf(self, leaf: Metadata) -> None:
        if isinstance(leaf, MDString):
            self._strings.append(leaf)
        elif isinstance(leaf, ValueAsMetadata) and leaf._value._is_constant():
            self._values.append(leaf)
        else:
            raise IRError(f"{leaf!r} is local to a function, so no node can hold it")

    def _share(self, root: Metadata) -> None:
        marks = self._marks
        marks.set(root, MODULE)
        pending = [root]
        while pending:
            current = pending.pop()
            if isinstance(current, MDNode):
                for operand in current._operands:
                    if operand is not None and marks.get(operand) > MODULE:
                        marks.set(operand, MODULE)
                        pending.append(operand)
