"""The context: the owner of modules, and of everything that they share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from bcio.errors import CancelledError, IRError
from bcio.ir import services
from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.diagnostics import Diagnostic, default_handler
from bcio.ir.drafts import PendingEdits
from bcio.ir.snapshots import Snapshot
from bcio.ir.types import FloatType, IntegerType, PointerType, StructType, Type
from bcio.records.generated import keywords

if TYPE_CHECKING:
    from bcio.ir.attributes import Attribute
    from bcio.ir.debug_info import DINode
    from bcio.ir.metadata import DIArgList, MDNode, MDString, MDTuple, ValueAsMetadata
    from bcio.ir.module import Module
    from bcio.ir.values import Value

__all__ = ["Context"]


class NameTable:
    """Names numbered in the order that they were first met."""

    def __init__(self, fixed: list[str]) -> None:
        self._ids = {name: index for index, name in enumerate(fixed)}

    def id_of(self, name: str) -> int:
        """The number of `name`, which gets the next one if it is new."""
        return self._ids.setdefault(name, len(self._ids))

    def __contains__(self, name: str) -> bool:
        return name in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._ids))

    def __len__(self) -> int:
        return len(self._ids)


class Context:
    """Owns modules, and uniques their types, constants, attributes and metadata.

    Within a context, equal types (constants, attributes, nodes) are one object. Modules of any
    release, with typed or opaque pointers, can share a context. It is not thread-safe.
    """

    def __init__(
        self,
        *,
        diagnostic_handler: Callable[[Diagnostic], object] | None = None,
        progress: Callable[[str, int, int], object] | None = None,
        discard_value_names: bool = False,
        unique_debug_types: bool = False,
    ) -> None:
        #: Receives warnings and remarks. The default passes warnings to Python's `warnings`.
        self.diagnostic_handler: Callable[[Diagnostic], object] = (
            diagnostic_handler or default_handler
        )
        #: Called during long work with the stage, the steps done and their total.
        #: Returning False cancels the work with `CancelledError`.
        self.progress = progress
        #: Whether arguments, blocks and instructions go without names.
        self.discard_value_names = discard_value_names
        #: Whether modules share the debug-info types that have one `identifier`, as C++'s
        #: one-definition rule allows. It affects the metadata that is decoded from then on.
        self.unique_debug_types = unique_debug_types
        #: Asked before a pass runs, with its name and what it would run on. False skips it.
        self.pass_gate: Callable[[str, str], bool] | None = None

        self.metadata_kinds = NameTable([word.name for word in keywords.METADATA_KIND.words])
        self.bundle_tags = NameTable([word.name for word in keywords.BUNDLE_TAG.words])
        self.sync_scopes = NameTable([word.name for word in keywords.SYNC_SCOPE.words])
        self.gc_names = NameTable([])

        self._modules: list[Module] = []
        # Those whose entries are still in the tables. See `sweeping.py`.
        self._removed_modules: list[Module] = []
        self._steps_until_sweep = 0
        self._pending = PendingEdits()
        # For the values with many users whose `use_count` was asked for.
        self._use_counts: dict[Value, int] = {}
        self._types: dict[object, Type] = {}
        self._has_identified_structs = False
        # New and renamed structs are indexed when a name is next looked up.
        self._unindexed_structs: list[StructType] = []
        self._structs_by_name: dict[str, dict[StructType, None]] = {}
        self._attributes: dict[object, Attribute] = {}
        self._attribute_sets: dict[object, AttributeSet] = {}
        self._attribute_lists: dict[object, AttributeList] = {}
        self._strings: dict[str, MDString] = {}
        self._tuples: dict[object, MDTuple] = {}
        self._debug_nodes: dict[object, DINode] = {}
        self._argument_lists: dict[object, DIArgList] = {}
        self._value_metadata: dict[Value, ValueAsMetadata] = {}
        # For each global or constant within another constant, the wrappers that may hold it.
        self._metadata_holding: dict[Value, dict[ValueAsMetadata, None]] = {}
        # Variables whose typed pointer has changed, which outdates the constants made before.
        self._retyped: set[Value] = set()
        # Nodes, debug records and structs that were changed in place. They know no module.
        self._edited_in_place: set[object] = set()
        # The debug types that modules share, and the nodes that tie a type to one module.
        self._shared_types: dict[object, DINode] = {}
        self._module_bound_nodes: set[MDNode] = set()

        self.void = Type(self, "void")
        self.label = Type(self, "label")
        self.metadata = Type(self, "metadata")
        self.token = Type(self, "token")
        self.x86_mmx = Type(self, "x86_mmx")
        self.x86_amx = Type(self, "x86_amx")
        self.half = FloatType(self, "half", 16)
        self.bfloat = FloatType(self, "bfloat", 16)
        self.float = FloatType(self, "float", 32)
        self.double = FloatType(self, "double", 64)
        self.x86_fp80 = FloatType(self, "x86_fp80", 80)
        self.fp128 = FloatType(self, "fp128", 128)
        self.ppc_fp128 = FloatType(self, "ppc_fp128", 128)
        self.i1 = IntegerType.get(self, 1)
        self.i8 = IntegerType.get(self, 8)
        self.i16 = IntegerType.get(self, 16)
        self.i32 = IntegerType.get(self, 32)
        self.i64 = IntegerType.get(self, 64)
        self.ptr = PointerType.opaque(self)

        self.empty_attribute_set = AttributeSet.get(self, [])
        self.empty_attribute_list = AttributeList.get(self)

    @property
    def modules(self) -> list[Module]:
        """A snapshot of the modules that the context owns."""
        return Snapshot(self._modules)

    def remove_module(self, module: Module) -> None:
        """Stop owning `module`, so that its memory can be freed. It must not be used again.

        Its structs and debug info go with it, unless another module uses them. Plain types,
        numbers and strings stay, for other modules to share.
        """
        from bcio.ir.sweeping import note_removed

        if module not in self._modules:
            raise IRError(f"{module!r} is not in this context")
        self._disown(module)
        note_removed(module)

    def warn(self, message: str) -> None:
        """Send a warning to the diagnostic handler."""
        self.diagnostic_handler(Diagnostic("warning", message))

    def report_progress(self, stage: str, done: int, total: int) -> None:
        """Tell the progress callback, and raise `CancelledError` if it answers False."""
        if self.progress is not None and self.progress(stage, done, total) is False:
            raise CancelledError(f"cancelled while {stage}")

    def _disown(self, module: Module) -> None:
        """Remove a module, and leave what it put in the tables to the next sweep."""
        self._modules.remove(module)
        module._release_uses()
        module._stop_decoding()
        self._removed_modules.append(module)

    def _structs_named(self, name: str) -> list[StructType]:
        for struct in self._unindexed_structs:
            self._structs_by_name.setdefault(struct._name, {})[struct] = None
        self._unindexed_structs = []
        return [each for each in self._structs_by_name.get(name, ()) if each._name == name]

    def __reduce__(self) -> Any:
        raise services.unpicklable("a context")

    def __repr__(self) -> str:
        return f"<Context with {len(self._modules)} modules>"
