"""Keeping one copy of each debug type that the one-definition rule names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.debug_info import DINode
from bcio.ir.metadata import MDNode
from bcio.records.generated import dwarf

_FORWARD_DECLARATION: Final[int] = next(
    row[1] for row in dwarf.FLAGS["DIFlag"] if row[0] == "DIFlagFwdDecl"
)
_LOCAL_SCOPES: Final = ("DISubprogram", "DILexicalBlock", "DILexicalBlockFile")


class DebugTypes:
    """The destination's composite types that have an `identifier`, and their members."""

    def __init__(self) -> None:
        self.by_key: dict[object, DINode] = {}
        self.shared: set[MDNode] = set()
        self._members: dict[object, DINode] = {}

    def enter(self, nodes: Iterable[MDNode]) -> None:
        for node in nodes:
            if isinstance(node, DINode) and (key := key_of(node)) is not None:
                self.by_key.setdefault(key, node)
                self.shared.add(node)

    def first_like(self, node: DINode) -> DINode:
        """Units may declare one method with other paths to its header. The first stands for all."""
        if node.kind != "DISubprogram" or node["scope"] not in self.shared:
            return node
        name = node["linkageName"]
        key: object = (node["scope"], name, node["templateParams"])
        return self._members.setdefault(key, node) if name else node


def key_of(node: DINode) -> object:
    """What the copies of a type have in common; None if the node is not to be shared."""
    if node.kind != "DICompositeType" or not node["identifier"]:
        return None
    # A type within a function belongs to that very copy of the function.
    seen: set[DINode] = set()
    scope: object = node["scope"]
    while isinstance(scope, DINode) and scope not in seen and "scope" in scope:
        if scope.kind in _LOCAL_SCOPES:
            return None
        seen.add(scope)
        scope = scope["scope"]
    return (node["tag"], node["identifier"])


def is_forward_declaration(node: DINode) -> bool:
    return bool(node["flags"] & _FORWARD_DECLARATION)
