"""Modules."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bcio.errors import IRError
from bcio.ir import module_flags, services
from bcio.ir.assembly import AssemblyPart, joined, with_text
from bcio.ir.collector import paused_collector
from bcio.ir.constants import Constant, ConstantData
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.globals import (
    Comdat,
    GlobalAlias,
    GlobalIFunc,
    GlobalValue,
    GlobalVariable,
    check_variable_type,
)
from bcio.ir.layout import DataLayout
from bcio.ir.metadata import MDNode, Metadata
from bcio.ir.origin import Origin
from bcio.ir.services import Source
from bcio.ir.snapshots import DictSnapshot, Snapshot
from bcio.ir.triple import Triple
from bcio.ir.types import FunctionType, PointerType, StructType, Type
from bcio.ir.use_orders import UseOrders
from bcio.ir.values import Value, check_text, not_found
from bcio.releases import DEFAULT, Release
from bcio.releases.generated import spans
from bcio.support import strings

if TYPE_CHECKING:
    from bcio.ir.struct_index import StructIndex
    from bcio.ir.summary import Summary

__all__ = ["Module"]


class Module:
    """A module of IR, in the form of one LLVM release.

    Get one from `bcio.load`, or make an empty one for a `release` such as "llvm-14". Pointers are
    opaque from LLVM 15 unless `opaque_pointers` says otherwise.
    """

    def __init__(
        self,
        name: str = "",
        release: Release | str | int | float = DEFAULT,
        *,
        context: Context | None = None,
        opaque_pointers: bool | None = None,
    ) -> None:
        #: The owner of its types, constants and metadata.
        self.context = Context() if context is None else context
        #: Where the module came from; the text shows it as `ModuleID`.
        self.name = name
        self._release = Release.get(release)
        self._has_opaque_pointers = self._release.defaults_to_opaque_pointers
        if opaque_pointers is not None:
            available = (
                self._release.has_opaque_pointers
                if opaque_pointers
                else self._release.has_typed_pointers
            )
            if not available:
                raise IRError(
                    f"{self._release} has no {'opaque' if opaque_pointers else 'typed'} pointers"
                )
            self._has_opaque_pointers = opaque_pointers
        #: The identification string of the file, which is written again. None if it had none.
        self.producer: str | None = None
        #: The source file that the compiler was given.
        self.source_filename = name
        #: The `target triple`, such as "x86_64-pc-linux-gnu". See also `target`.
        self.triple = ""
        self._data_layout = ""
        self._assembly: tuple[AssemblyPart, ...] = ()
        #: By name. See `get_comdat`.
        self.comdats: dict[str, Comdat] = {}

        # Dictionaries serve as ordered sets.
        self._variables: dict[GlobalVariable, None] = {}
        self._functions: dict[Function, None] = {}
        self._aliases: dict[GlobalAlias, None] = {}
        self._ifuncs: dict[GlobalIFunc, None] = {}
        self._symbols: dict[str, GlobalValue] = {}
        self._last_suffix = 0
        self._named_metadata: dict[str, list[MDNode]] = {}
        self._metadata_loader: Callable[[], None] | None = None
        # The kinds of attachment in the order of the file, which is the order that they print in.
        self._kind_order: dict[str, int] = {}
        self._tracks_uses = False
        # None unless its file records the order of some value's uses.
        self._use_orders: UseOrders | None = None
        # Functions that were given a body all at once while the module tracked its uses.
        self._untracked: list[Function] = []
        # Types that passed `_check_type`, and whether pointers were opaque then.
        self._checked_types: dict[Type, bool] = {}
        self._layout = DataLayout("")
        self._summary: Summary | None = None
        self._struct_index: StructIndex | None = None
        # The printer's numbers for unnamed globals, and the count of edits when it gave them.
        self._slots: tuple[int, dict[Value, int]] | None = None
        self._origin = Origin()
        self._edits = 0
        # What `is_edited` compares with. Dictionaries that are edited in place leave no other mark.
        self._edits_when_read = 0
        self._header_when_read: list[object] = []
        self._lists_when_read: dict[str, list[MDNode]] = {}
        # The structs that came with its file, which the context forgets along with the module.
        self._first_struct = len(self.context._unindexed_structs)
        self._structs_read: list[StructType] = []
        self._note_unedited()
        self.context._modules.append(self)

    @staticmethod
    def parse(
        text: str,
        release: Release | str | int | float | None = None,
        *,
        name: str = "",
        context: Context | None = None,
    ) -> Module:
        """Read IR text as `release`, or else as one that it fits. It is not verified."""
        check_text(text)
        chosen = None if release is None else Release.get(release)
        owner = Context() if context is None else context
        return services.provider().parse(strings.encode(text), name, owner, chosen)

    @property
    def release(self) -> Release:
        """The release whose form the IR has. It is printed and written for that release."""
        return self._release

    @property
    def origin(self) -> Origin:
        """What the module remembers of its file: its `place` in messages, and its `envelope`."""
        return self._origin

    @property
    def has_summary(self) -> bool:
        """Whether it is saved with a ThinLTO summary, which is computed again after an edit."""
        return self._summary is not None

    @property
    def has_opaque_pointers(self) -> bool:
        """Whether its pointers are `ptr` rather than typed, as `i8*` is."""
        return self._has_opaque_pointers

    @property
    def assembly(self) -> str:
        """The `module asm` text. Assigning it keeps the properties in `assembly_parts`."""
        return "".join([part.text for part in self._assembly])

    @assembly.setter
    def assembly(self, text: str) -> None:
        self._assembly = with_text(self._assembly, text)

    @property
    def assembly_parts(self) -> tuple[AssemblyPart, ...]:
        """The `assembly`, cut where its processor or features change, as LLVM 23 allows."""
        return self._assembly

    @assembly_parts.setter
    def assembly_parts(self, parts: tuple[AssemblyPart, ...]) -> None:
        self._assembly = joined(parts)

    @property
    def data_layout(self) -> str:
        """The `target datalayout`. Assigning one that is not well formed raises `IRError`."""
        return self._data_layout

    @data_layout.setter
    def data_layout(self, text: str) -> None:
        from bcio.ir.layout_rules import check_layout

        check_layout(text)
        self._data_layout = text

    @property
    def layout(self) -> DataLayout:
        """Sizes, alignments and offsets, by `data_layout`."""
        if self._layout.text != self._data_layout:
            self._layout = DataLayout(self._data_layout, check=False)
        return self._layout

    @property
    def target(self) -> Triple:
        """The `triple`, taken apart."""
        return Triple.parse(self.triple)

    @property
    def is_edited(self) -> bool:
        """Whether anything in the module has been changed since it was read, parsed or made."""
        if self._edits != self._edits_when_read or self._header() != self._header_when_read:
            return True
        return self._named_metadata != self._lists_when_read or self._holds_edited_part()

    # What the module holds. Each list is a snapshot, so the module may be edited meanwhile.

    @property
    def functions(self) -> list[Function]:
        """A snapshot of the functions, declared or defined. See `add_function` and `erase`."""
        return Snapshot(self._functions)

    @property
    def global_variables(self) -> list[GlobalVariable]:
        """A snapshot of the variables. See `add_global` and `erase`."""
        return Snapshot(self._variables)

    @property
    def aliases(self) -> list[GlobalAlias]:
        """A snapshot of the aliases. See `add_alias` and `erase`."""
        return Snapshot(self._aliases)

    @property
    def ifuncs(self) -> list[GlobalIFunc]:
        """A snapshot of the ifuncs. See `add_ifunc` and `erase`."""
        return Snapshot(self._ifuncs)

    @property
    def global_values(self) -> list[GlobalValue]:
        """The variables, functions, aliases and ifuncs, in that order."""
        return Snapshot([*self._variables, *self._functions, *self._aliases, *self._ifuncs])

    @property
    def structs(self) -> list[StructType]:
        """The identified structs that the module uses, in the order of the text.

        They are found by a walk over the whole module, so keep the list if you need it again.
        """
        return Snapshot(services.provider().structs_of(self))

    @property
    def flags(self) -> dict[str, Metadata | None]:
        """The module flags by key, as a snapshot. See `set_flag`."""
        return DictSnapshot(module_flags.flags_of(self))

    @property
    def named_metadata(self) -> dict[str, list[MDNode]]:
        """Such as "llvm.dbg.cu". Edit the dictionary and its lists in place."""
        self._load_metadata()
        return self._named_metadata

    def function(self, name: str) -> Function:
        """The function with this name, which has no `@`. Raises `IRError` if there is none."""
        found = self.get_function(name)
        if found is None:
            raise not_found(self, "function", name, [each._name for each in self._functions])
        return found

    def global_variable(self, name: str) -> GlobalVariable:
        """The variable with this name, which has no `@`. Raises `IRError` if there is none."""
        found = self.get_global(name)
        if found is None:
            raise not_found(self, "variable", name, [each._name for each in self._variables])
        return found

    def struct(self, name: str) -> StructType:
        """The struct with a name such as "struct.point". Raises `IRError` if there is none."""
        found = self.get_struct(name)
        if found is None:
            raise not_found(self, "struct", name, [each._name for each in self.structs])
        return found

    def get_value(self, name: str) -> GlobalValue | None:
        """The function, variable, alias or ifunc with this name, which has no `@`."""
        return self._symbols.get(name)

    def get_function(self, name: str) -> Function | None:
        """The function with this name, or None. See also `function`."""
        found = self._symbols.get(name)
        return found if isinstance(found, Function) else None

    def get_global(self, name: str) -> GlobalVariable | None:
        """The global variable with this name, or None. See also `global_variable`."""
        found = self._symbols.get(name)
        return found if isinstance(found, GlobalVariable) else None

    def get_struct(self, name: str) -> StructType | None:
        """The first of `structs` that has this name, or None. See also `struct`."""
        if self._struct_index is None:
            from bcio.ir.struct_index import StructIndex

            self._struct_index = StructIndex(self)
        return self._struct_index.find(name)

    def get_flag(self, key: str) -> Metadata | None:
        """The value of a module flag such as "Dwarf Version"."""
        return module_flags.flags_of(self).get(key)

    def set_flag(
        self, key: str, value: Metadata | Constant | str | int | None, behavior: str = ""
    ) -> None:
        """Add or change a module flag, or with None remove it. A number is an `i32`.

        `behavior` is what linking does with two values: "error", "warning", "require", "override",
        "append", "append_unique", "max" or "min". Without it a flag keeps its own, or has "error".
        """
        held = self.context.i32(value) if isinstance(value, int) else value
        module_flags.set_flag(self, key, held, behavior)

    def get_comdat(self, name: str) -> Comdat:
        """The comdat of this name, which is made if there is none."""
        return self.comdats.setdefault(name, Comdat(name))

    def pointer_to(self, pointee: Type, address_space: int = 0) -> PointerType:
        """`pointee*` or `ptr`, whichever this module uses."""
        if self._has_opaque_pointers:
            return PointerType.opaque(self.context, address_space)
        return PointerType.to(pointee, address_space)

    # New globals. One whose name is taken gets a number added to it.

    def add_function(
        self, name: str, type: FunctionType, address_space: int | None = None
    ) -> Function:
        """A declaration, which becomes a definition when it is given a block."""
        if not isinstance(type, FunctionType):
            raise IRError(f"a function needs a function type, not {type!r}")
        check_text(name)
        space = self.layout.program_address_space if address_space is None else address_space
        function = Function(self._pointer_for(type, space), type)
        self._functions[function] = None
        self._adopt(function, name)
        return function

    def get_or_insert_function(self, name: str, type: FunctionType) -> Function:
        """The function of this name, which must have this type; it is declared if there is none."""
        found = self._symbols.get(name)
        if found is None:
            return self.add_function(name, type)
        if not isinstance(found, Function) or found.value_type is not type:
            raise IRError(f"{found!r} exists with type {found.value_type}, not {type}")
        return found

    def add_string(self, text: str | bytes, name: str = ".str") -> GlobalVariable:
        """A private constant that holds `text` and a NUL, as a C compiler makes for a literal."""
        if isinstance(text, str):
            check_text(text)
        data = strings.encode(text) if isinstance(text, str) else text
        value = ConstantData.string(self.context, data + b"\0")
        variable = self.add_global(name, value._type, value, self.layout.global_address_space)
        variable.linkage, variable.unnamed_addr = "private", "unnamed_addr"
        variable.is_constant, variable.alignment = True, 1
        return variable

    def add_global(
        self, name: str, type: Type, initializer: object = None, address_space: int = 0
    ) -> GlobalVariable:
        """`initializer` is a constant or what `type(...)` takes. With None, this only declares."""
        check_text(name)
        variable = GlobalVariable(self._pointer_for(type, address_space), type)
        check_variable_type(type)
        variable._parent, variable._name = self, name
        if initializer is not None:
            variable.initializer = type(initializer)
        self._variables[variable] = None
        self._adopt(variable, name)
        return variable

    def add_alias(
        self, name: str, type: Type, aliasee: Constant | None, address_space: int = 0
    ) -> GlobalAlias:
        """`type` is that of what lies at `aliasee`."""
        check_text(name)
        alias = GlobalAlias(self._pointer_for(type, address_space), type)
        alias._parent, alias._name = self, name
        alias.aliasee = aliasee
        self._aliases[alias] = None
        self._adopt(alias, name)
        return alias

    def add_ifunc(
        self, name: str, type: Type, resolver: Constant | None, address_space: int = 0
    ) -> GlobalIFunc:
        """`type` is that of the function whose address `resolver` returns."""
        check_text(name)
        ifunc = GlobalIFunc(self._pointer_for(type, address_space), type)
        ifunc._parent = self
        ifunc.resolver = resolver
        self._ifuncs[ifunc] = None
        self._adopt(ifunc, name)
        return ifunc

    def mutate_release(self, release: Release) -> None:
        """Change `release` alone: converting the IR is up to you. See `retarget`."""
        self._release, self.producer, self._kind_order = release, None, {}
        self._origin.attribute_encodings = {}

    def add_summary(self) -> None:
        """Have the module saved with a ThinLTO summary and a hash, as `clang -flto=thin` does.

        The summary is computed each time, so it covers later edits and conversions too.
        """
        from bcio.ir.summary import Summary

        self._summary = self._summary or Summary(0, [], [])
        self._summary.is_stale = self._summary.is_requested = True

    def drop_summary(self) -> bool:
        """Remove the ThinLTO summary. The result says whether there was one."""
        had_one = self._summary is not None
        self._summary = None
        # A flag that describes the summary goes too: it would clash in a full LTO link.
        if had_one and "EnableSplitLTOUnit" in self.flags:
            self.set_flag("EnableSplitLTOUnit", None)
        return had_one

    def mutate_pointers(self, *, opaque: bool) -> None:
        """Change `has_opaque_pointers` alone: converting the types is up to you."""
        self._has_opaque_pointers = opaque

    def warn(self, message: str) -> None:
        """Give the context a warning that begins with the module's file, if it has one."""
        place = self._origin.place
        self.context.warn(f"{place}: {message}" if place else message)

    def materialize(self) -> None:
        """Decode now all that would be decoded on first use."""
        self.context._pending.settle()
        with paused_collector():
            self._load_metadata()
            pending = [function for function in self._functions if function._loader is not None]
            for done, function in enumerate(pending):
                self.context.report_progress("reading", done, len(pending))
                function._load_body()

    def to_bytes(
        self,
        *,
        target: Release | str | None = None,
        strict: bool = False,
        signatures: Module | Source | None = None,
        verify: bool | None = None,
    ) -> bytes:
        """The module as bitcode, in the wrapper or shader container that it came in, if any.

        With a `target` such as "llvm-14" or "dxil", a copy is converted first. What the copy loses
        is reported as a warning, or with `strict` as an error. `retarget` describes `signatures`.

        A module that was edited, built or parsed from text is verified, with a warning if it is
        broken. `verify=True` checks any module and raises `VerificationError`, and `verify=False`
        checks nothing. Broken IR is never converted, or signed as a shader, unless `verify=False`.
        """
        return services.provider().to_bytes(self, target, strict, signatures, verify)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        target: Release | str | None = None,
        strict: bool = False,
        signatures: Module | Source | None = None,
        verify: bool | None = None,
    ) -> None:
        """Write `to_bytes` to a file. If that fails, a file that was there stays whole.

        The file is bitcode whatever its name. For text, write `str(module)`.
        """
        data = self.to_bytes(target=target, strict=strict, signatures=signatures, verify=verify)
        name = os.fsdecode(path)
        if name.lower().endswith(".ll"):
            advice = "`save` writes bitcode, not text: for text, write `str(module)` to the file"
            self.context.warn(f"{strings.printable(name)}: {advice}")
        services.provider().write_file(name, data)

    def clone(self) -> Module:
        """A copy, in a new context that has the same settings."""
        from bcio.ir.cloning import clone_module

        return clone_module(self)

    def __copy__(self) -> Module:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Module:
        return self.clone()

    def __reduce__(self) -> Any:
        return services.provider().reduce(self)

    def __str__(self) -> str:
        return services.text_of(self)

    def _repr_html_(self) -> str:
        return services.provider().html_of(self)

    def __repr__(self) -> str:
        return f"<Module {self.name!r} for {self._release}, {len(self._functions)} functions>"

    def _check_type(self, type: Type) -> None:
        if not isinstance(type, Type):
            raise IRError(f"a type is needed, not {type!r}")
        if type.context is not self.context:
            raise IRError(f"the type {type} belongs to another context")
        is_opaque = self._has_opaque_pointers
        if self._checked_types.get(type) is is_opaque or spans.MIXED_POINTERS.has(self._release):
            return
        if isinstance(type, PointerType) and (type.pointee is None) != is_opaque:
            form = "opaque" if is_opaque else "typed"
            raise IRError(
                f"the module has {form} pointers, so it cannot hold {type}: "
                "`module.pointer_to` makes the right kind"
            )
        # Only through an identified struct could this go deeper than types may nest.
        if not isinstance(type, StructType) or type.is_literal:
            for subtype in type._subtypes:
                self._check_type(subtype)
        self._checked_types[type] = is_opaque

    def _pointer_for(self, type: Type, address_space: int) -> PointerType:
        self._check_type(type)
        return self.pointer_to(type, address_space)

    def _adopt(self, value: GlobalValue, name: str) -> None:
        value._parent = self
        self._rename_global(value, name)
        self._edits += 1
        if self._tracks_uses:
            value._register()

    def _remove(self, value: GlobalValue) -> None:
        self._symbols.pop(value._name, None)
        value._parent = None
        self._edits += 1
        if isinstance(value, Function):
            del self._functions[value]
        elif isinstance(value, GlobalVariable):
            del self._variables[value]
        elif isinstance(value, GlobalAlias):
            del self._aliases[value]
        elif isinstance(value, GlobalIFunc):
            del self._ifuncs[value]

    def _rename_global(self, value: GlobalValue, name: str) -> None:
        if self._symbols.get(value._name) is value:
            del self._symbols[value._name]
        unique = name
        while unique in self._symbols:
            self._last_suffix += 1
            unique = f"{name}.{self._last_suffix}"
        value._name = unique
        if unique:
            self._symbols[unique] = value

    def _header(self) -> list[object]:
        texts = (self.source_filename, self.triple, self.data_layout, self._assembly)
        comdats = [(each.name, each.selection) for each in self.comdats.values()]
        return [self._release, self._has_opaque_pointers, texts, comdats]

    def _note_unedited(self) -> None:
        self._edits_when_read, self._header_when_read = self._edits, self._header()
        self._structs_read = self.context._unindexed_structs[self._first_struct :]
        self._note_named_metadata()

    def _note_named_metadata(self) -> None:
        self._lists_when_read = {name: list(nodes) for name, nodes in self._named_metadata.items()}

    def _holds_edited_part(self) -> bool:
        edited = self.context._edited_in_place
        if not edited:
            return False
        from bcio.ir.walk import References

        found = References(self)
        instructions = [each for function in self._functions for each in function.instructions]
        return any(part in found for part in edited) or any(
            record in edited for each in instructions for record in each._debug_records
        )

    def _kind_rank(self, kind: str) -> int:
        """Where attachments of this kind come among the others."""
        rank = self._kind_order.get(kind)
        if rank is None:
            return len(self._kind_order) + self.context.metadata_kinds.id_of(kind)
        return rank

    def _load_metadata(self) -> None:
        if self._metadata_loader is not None:
            edits = self._edits
            self._metadata_loader()
            self._edits = edits
            self._note_named_metadata()

    def _track_uses(self) -> None:
        if not self._tracks_uses:
            self.materialize()
            for value in self.global_values:
                value._register()
            for function in self._functions:
                function._track_uses()
            self._tracks_uses = True
        while self._untracked:
            self._untracked.pop()._track_uses()

    def _stop_decoding(self) -> None:
        """Give up whatever is still only in the file."""
        self._metadata_loader = None
        for function in self._functions:
            function._loader = None

    def _release_uses(self) -> None:
        """Take the module out of the use lists of the constants that it shares with others."""
        for value in self.global_values:
            value._unregister()
        for function in self._functions:
            if function._tracks_uses:
                for instruction in function.instructions:
                    instruction._unregister()
                function._tracks_uses = False
        self._tracks_uses = False
