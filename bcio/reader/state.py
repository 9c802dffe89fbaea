"""The tables that the records of one module refer to by number."""

# build: optimise

from __future__ import annotations

from bcio.errors import FormatError
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import Constant
from bcio.ir.functions import Function
from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.module import Module
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.releases import newer_release
from bcio.support import strings


class Placeholder(Value):
    """Stands for a value that is used before it is defined."""

    def __init__(self, type: Type, value_id: int) -> None:
        super().__init__(type)
        self.value_id = value_id


class ModuleState:
    def __init__(self, module: Module, strtab: bytes | None) -> None:
        self.module = module
        self.context = module.context
        self.release = module.release
        self.is_newer = newer_release(module.producer) != ""
        self.strtab = strtab
        self.has_strtab = False
        self.has_relative_ids = False
        self.types: list[Type] = []
        #: While a function is read, its own values and metadata follow the module's.
        self.values: list[Value] = []
        self.metadata: list[Metadata] = []
        self.attribute_groups: dict[int, tuple[int, AttributeSet]] = {}
        self.attribute_lists: list[AttributeList] = [self.context.empty_attribute_list]
        #: Whether a `byval` or the like lacks the type that this release gives it.
        self.has_untyped_attributes = False
        self.metadata_kinds: dict[int, str] = {}
        self.bundle_tags: list[str] = []
        self.sync_scopes = ["singlethread", ""]
        #: Blocks whose address was taken before their function was read.
        self.promised_blocks: dict[Function, dict[int, BasicBlock]] = {}
        self.bodies: dict[Function, list[BasicBlock]] = {}
        #: By value id, the GUIDs that the file lists for its summary.
        self.guids: dict[int, int] = {}
        self._reported: set[str] = set()

    def type(self, type_id: int) -> Type:
        if not 0 <= type_id < len(self.types):
            raise FormatError(f"refers to type {type_id} of {len(self.types)}")
        return self.types[type_id]

    def constant(self, value_id: int) -> Constant:
        value = self.values[value_id] if 0 <= value_id < len(self.values) else None
        if not isinstance(value, Constant):
            raise FormatError(f"value {value_id} of {len(self.values)} is not a constant")
        return value

    def any_metadata(self, metadata_id: int) -> Metadata:
        if not 0 <= metadata_id < len(self.metadata):
            raise FormatError(f"refers to metadata {metadata_id} of {len(self.metadata)}")
        return self.metadata[metadata_id]

    def node(self, metadata_id: int) -> MDNode:
        found = self.any_metadata(metadata_id)
        if not isinstance(found, MDNode):
            raise FormatError(f"metadata {metadata_id} is not a node")
        return found

    def attributes(self, list_id: int) -> AttributeList:
        if list_id >= len(self.attribute_lists):
            raise FormatError(
                f"refers to attribute list {list_id} of {len(self.attribute_lists) - 1}"
            )
        return self.attribute_lists[list_id]

    def kind(self, kind_id: int) -> str:
        name = self.metadata_kinds.get(kind_id)
        if name is None:
            raise FormatError(f"the metadata kind {kind_id} has no name")
        return name

    def sync_scope(self, scope_id: int) -> str:
        if scope_id >= len(self.sync_scopes):
            raise FormatError(f"refers to sync scope {scope_id} of {len(self.sync_scopes)}")
        return self.sync_scopes[scope_id]

    def string(self, offset: int, size: int) -> str:
        if size == 0:
            return ""
        strtab = self.strtab
        if strtab is None:
            raise FormatError("a name is in the string table, which the file lacks")
        if offset + size > len(strtab):
            raise FormatError("a name lies past the end of the string table")
        return strings.decode(strtab[offset : offset + size])

    def warn(self, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            self.module.warn(message)

    def note_unknown(self, what: str) -> None:
        """Pass over a part that may hold ids, so that it cannot be written again."""
        parts = self.module._origin.unknown_parts
        if what not in parts:
            parts.append(what)
        self.warn(f"ignoring {what}, which bcio does not know")
