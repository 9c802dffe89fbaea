"""Global variables, aliases, ifuncs and comdats. Functions are in `functions.py`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from bcio.errors import IRError
from bcio.ir import module_flags
from bcio.ir.attributes import AttributeSet
from bcio.ir.constants import (
    Constant,
    ConstantExpr,
    ConstantUndef,
    final_users,
    substitute,
)
from bcio.ir.flags import NO_FLAGS, Flags, FlagWords, flags_from
from bcio.ir.memory_image import memory_image
from bcio.ir.metadata import Attachments, MDNode, as_metadata, find_attachment, with_attachment
from bcio.ir.types import PointerType, Type
from bcio.ir.values import User, Value
from bcio.records.generated.literals import (
    CodeModel,
    ComdatSelection,
    DLLStorage,
    Linkage,
    ThreadLocalModel,
    UnnamedAddr,
    Visibility,
)

if TYPE_CHECKING:
    from bcio.ir.maybe import MaybeNone
    from bcio.ir.module import Module

__all__ = ["Comdat", "GlobalAlias", "GlobalIFunc", "GlobalObject", "GlobalValue", "GlobalVariable"]


class Comdat:
    """A group of sections that the linker keeps or drops together. See `Module.get_comdat`."""

    def __init__(self, name: str, selection: ComdatSelection = "any") -> None:
        self.name = name
        #: "any", "exactmatch", "largest", "nodeduplicate" or "samesize".
        self.selection = selection

    def __repr__(self) -> str:
        return f"<Comdat {self.name!r} {self.selection}>"


class GlobalValue(Constant):
    """Something with a symbol. Its `type` is a pointer, and `value_type` is what lies there.

    Its properties are spelled as in the text, and are empty where the text has nothing.
    """

    def __init__(self, type: PointerType, value_type: Type) -> None:
        super().__init__(type)
        self._value_type: Type = value_type
        self._linkage: Linkage = "external"
        self._visibility: Visibility = "default"
        self._dll_storage: DLLStorage = ""
        self._thread_local: ThreadLocalModel = ""
        self._unnamed_addr: UnnamedAddr = ""
        self._is_dso_local: bool = False
        self._partition: str = ""
        self._parent: Module | None = None
        self._edits = 0

    @property
    def value_type(self) -> Type:
        """The type of what lies at the global's address."""
        return self._value_type

    @value_type.setter
    def value_type(self, type: Type) -> None:
        self._value_type = self._changed(self._value_type, type)

    @property
    def linkage(self) -> Linkage:
        """How a linker treats the symbol: "external", "internal", "linkonce_odr" and so on.

        As in LLVM, assigning "internal" or "private" resets `visibility` and `dll_storage`.
        """
        return self._linkage

    @linkage.setter
    def linkage(self, linkage: Linkage) -> None:
        self._linkage = self._changed(self._linkage, linkage)
        if self.has_local_linkage:
            # Text that gave a local symbol either of these would not parse.
            self.visibility, self.dll_storage = "default", ""

    @property
    def visibility(self) -> Visibility:
        """Who may refer to the symbol: "default", "hidden" or "protected"."""
        return self._visibility

    @visibility.setter
    def visibility(self, visibility: Visibility) -> None:
        self._visibility = self._changed(self._visibility, visibility)

    @property
    def dll_storage(self) -> DLLStorage:
        """Either "dllimport" or "dllexport", or empty."""
        return self._dll_storage

    @dll_storage.setter
    def dll_storage(self, storage: DLLStorage) -> None:
        self._dll_storage = self._changed(self._dll_storage, storage)

    @property
    def thread_local(self) -> ThreadLocalModel:
        """The TLS model, such as "generaldynamic"; empty if threads share the global."""
        return self._thread_local

    @thread_local.setter
    def thread_local(self, local: ThreadLocalModel) -> None:
        self._thread_local = self._changed(self._thread_local, local)

    @property
    def unnamed_addr(self) -> UnnamedAddr:
        """Either "unnamed_addr" or "local_unnamed_addr" if the address does not matter."""
        return self._unnamed_addr

    @unnamed_addr.setter
    def unnamed_addr(self, addr: UnnamedAddr) -> None:
        self._unnamed_addr = self._changed(self._unnamed_addr, addr)

    @property
    def is_dso_local(self) -> bool:
        """Whether the symbol is stated to resolve within the same program or library."""
        return self._is_dso_local

    @is_dso_local.setter
    def is_dso_local(self, local: bool) -> None:
        self._is_dso_local = self._changed(self._is_dso_local, local)

    @property
    def partition(self) -> str:
        """The loadable partition that the global is in, or empty."""
        return self._partition

    @partition.setter
    def partition(self, partition: str) -> None:
        self._partition = self._changed(self._partition, partition)

    @property
    def module(self) -> Module | MaybeNone:
        """The module that it is in; None once it is erased."""
        return self._parent

    @property
    def address_space(self) -> int:
        """The address space that it lies in."""
        assert isinstance(self._type, PointerType)
        return self._type.address_space

    @property
    def is_declaration(self) -> bool:
        """Whether it is defined in another module."""
        return False

    @property
    def has_local_linkage(self) -> bool:
        """Whether its linkage is "internal" or "private", so no other module can name it."""
        return self.linkage in ("internal", "private")

    @property
    def is_implicitly_dso_local(self) -> bool:
        """Whether its linkage or visibility makes it `dso_local` without that being stated."""
        is_hidden = self.visibility != "default" and self.linkage != "extern_weak"
        return is_hidden or self.has_local_linkage

    @property
    def edit_count(self) -> int:
        """Grows with each edit to the global or its body, which tells when an analysis is stale."""
        return self._edits

    def copy_properties_from(self, other: GlobalValue) -> None:
        """Take on the linkage, visibility, section and so on of another, but not its attributes."""
        self.linkage, self.visibility = other.linkage, other.visibility
        self.dll_storage, self.thread_local = other.dll_storage, other.thread_local
        self.unnamed_addr, self.is_dso_local = other.unnamed_addr, other.is_dso_local
        self.partition = other.partition

    def mutate_type(self, type: Type) -> None:
        """Change the type with no check, so it is up to you to update all the users."""
        self._type = self._changed(self._type, type)

    def set_operands(self, operands: Iterable[Value]) -> None:
        """Replace all the operands at once. That their number and types fit is up to you."""
        User.set_operands(self, operands)

    def erase(self) -> None:
        """Delete the global from its module. Nothing but itself may use it."""
        for user in final_users(self):
            if user is not self and user._function() is not self:
                raise IRError(f"cannot erase {self!r}: {user!r} still uses it")
        self._check_contents_unused("erase")
        self._drop_contents()
        if self._parent is not None:
            module_flags.forget_global(self._parent, self)
        self._redirect_metadata(ConstantUndef.get(self._type))
        self._unregister()
        self._is_erased = True
        if self._parent is not None:
            self._parent._remove(self)

    def _check_contents_unused(self, action: str) -> None:
        """Refuse to `action` the global while something else uses what is in it."""

    def _drop_contents(self) -> None:
        self._set_operands(())

    def _set_sole_operand(self, value: Value | None) -> None:
        if value is not None:
            self._check_operand(value)
        self._set_operands([] if value is None else [value])

    def _sole_operand(self) -> Constant | None:
        operand = self.operands[0] if self._operands else None
        return operand if isinstance(operand, Constant) else None

    def _home(self) -> Module:
        if self._parent is None:
            raise IRError(f"{self!r} is not in a module")
        return self._parent

    def _note_edit(self) -> None:
        self._edits += 1
        if self._parent is not None:
            self._parent._edits += 1

    def _change_value_type(self, type: Type, operand: Constant | None = None) -> None:
        """Users go on seeing the old type, with typed pointers through a cast."""
        module = self._home()
        old, new = self._type, module._pointer_for(type, self.address_space)
        assert isinstance(old, PointerType)
        if new is old:
            self.value_type = type
            if operand is not None:
                self._set_operands([operand])
            return
        # Constants are rebuilt when an operand changes, but only ever with one of the same type.
        stand_in = GlobalVariable(old, self.value_type)
        stand_in._parent = module
        self._find_users()
        if operand is not None:
            self._set_operands([substitute(operand, self, stand_in)])
        self._replace_uses(stand_in)
        self._type, self.value_type = new, type
        self.context._retyped.add(self)
        stand_in._replace_uses(ConstantExpr.get("bitcast", old, [self]))
        stand_in._is_erased = True

    def _module(self) -> Module | None:
        return self._parent

    def _find_users(self) -> None:
        if self._parent is not None:
            self._parent._track_uses()

    def _rename(self, name: str) -> None:
        if self._parent is None:
            self._name = name
        else:
            self._parent._rename_global(self, name)


class GlobalObject(GlobalValue):
    """A global that is more than another name for one: a variable, a function or an ifunc."""

    def __init__(self, type: PointerType, value_type: Type) -> None:
        super().__init__(type, value_type)
        self._section: str = ""
        self._alignment: int = 0
        self._comdat: Comdat | None = None
        self._attachments: Attachments = ()

    @property
    def section(self) -> str:
        """The section of the object file, or empty for the usual one."""
        return self._section

    @section.setter
    def section(self, section: str) -> None:
        self._section = self._changed(self._section, section)

    @property
    def alignment(self) -> int:
        """In bytes; 0 if none is stated."""
        return self._alignment

    @alignment.setter
    def alignment(self, alignment: int) -> None:
        self._alignment = self._changed(self._alignment, alignment)

    @property
    def comdat(self) -> Comdat | None:
        """The group that a linker keeps or drops it with. See `Module.get_comdat`."""
        return self._comdat

    @comdat.setter
    def comdat(self, comdat: Comdat | None) -> None:
        self._comdat = self._changed(self._comdat, comdat)

    @property
    def attachments(self) -> Attachments:
        """Pairs of a kind and a node. A global may have several of one kind."""
        self._load()
        return self._attachments

    @attachments.setter
    def attachments(self, pairs: Iterable[tuple[str, MDNode]]) -> None:
        attachments = tuple(pairs)
        for _, node in attachments:
            as_metadata(self.context, node)
        self._load()
        self._attachments = self._changed(self._attachments, attachments)

    def get_metadata(self, kind: str) -> MDNode | None:
        """The first attachment of a kind such as "dbg", if there is one."""
        return find_attachment(self.attachments, kind)

    def set_metadata(self, kind: str, node: MDNode | None) -> None:
        """Make `node` the only attachment of its kind; None takes them all away."""
        self.attachments = with_attachment(self.context, self.attachments, kind, node)

    def copy_properties_from(self, other: GlobalValue) -> None:
        """As for any global. It takes the section and alignment too."""
        super().copy_properties_from(other)
        if isinstance(other, GlobalObject):
            self.section, self.alignment = other.section, other.alignment

    def _load(self) -> None:
        """Decode whatever of the global is still only in the file."""
        if self._parent is not None:
            self._parent._load_metadata()


class GlobalVariable(GlobalObject):
    """A variable, or with `is_constant` read-only data. Make one with `Module.add_global`."""

    def __init__(self, type: PointerType, value_type: Type) -> None:
        super().__init__(type, value_type)
        self._is_read_only: bool = False
        self._is_externally_initialized: bool = False
        self._attributes: AttributeSet = type.context.empty_attribute_set
        self._code_model: CodeModel = ""
        self._sanitizer_flags: Flags = NO_FLAGS

    @property
    def is_constant(self) -> bool:
        """Whether the program never writes to it."""
        return self._is_read_only

    @is_constant.setter
    def is_constant(self, constant: bool) -> None:
        self._is_read_only = self._changed(self._is_read_only, constant)

    @property
    def is_externally_initialized(self) -> bool:
        """Whether something outside the program may set it before the program starts."""
        return self._is_externally_initialized

    @is_externally_initialized.setter
    def is_externally_initialized(self, initialized: bool) -> None:
        self._is_externally_initialized = self._changed(
            self._is_externally_initialized, initialized
        )

    @property
    def attributes(self) -> AttributeSet:
        """Its string attributes, such as "bss-section"."""
        return self._attributes

    @attributes.setter
    def attributes(self, attributes: AttributeSet) -> None:
        self._attributes = self._changed(self._attributes, attributes)

    @property
    def code_model(self) -> CodeModel:
        """Such as "small" or "large"; empty for that of the module."""
        return self._code_model

    @code_model.setter
    def code_model(self, model: CodeModel) -> None:
        self._code_model = self._changed(self._code_model, model)

    @property
    def sanitizer_flags(self) -> Flags:
        """Such as "no_sanitize_address" and "sanitize_memtag"."""
        return self._sanitizer_flags

    @sanitizer_flags.setter
    def sanitizer_flags(self, flags: FlagWords) -> None:
        self._sanitizer_flags = self._changed(self._sanitizer_flags, flags_from(flags))

    @property
    def initializer(self) -> Constant | None:
        """Its first value; None for a declaration. Assign a constant or what a type takes."""
        return self._sole_operand()

    @initializer.setter
    def initializer(self, given: object) -> None:
        value = given if given is None or isinstance(given, Value) else self._value_type(given)
        if value is not None:
            self._check_operand(value)
            if value._type is not self.value_type:
                raise IRError(
                    f"{self!r} holds {self.value_type}, so it cannot start as {value!r}; "
                    "`replace_initializer` can change its type"
                )
        self._set_sole_operand(value)

    def initializer_bytes(self) -> bytes:
        """The initialiser as it lies in memory, by the module's data layout.

        Padding and undefined parts are zero. An address has no bytes yet, so it is an error.
        """
        value = self.initializer
        if value is None or self._parent is None:
            raise IRError(f"{self!r} has no initializer")
        try:
            return memory_image(value, self._parent.layout)
        except IRError as error:
            raise error.within(repr(self)) from None

    def replace_initializer(self, value: Constant) -> None:
        """Set the initialiser, and make its type the variable's own.

        Users go on seeing the old type, with typed pointers through a cast. Keeping them within
        the bounds of the new one is up to you.
        """
        self._check_operand(value)
        check_variable_type(value._type)
        self._change_value_type(value._type, value)

    def copy_properties_from(self, other: GlobalValue) -> None:
        """As for any global. From a variable it also takes fields such as `is_constant`."""
        super().copy_properties_from(other)
        if isinstance(other, GlobalVariable):
            self.is_constant, self.code_model = other.is_constant, other.code_model
            self.is_externally_initialized = other.is_externally_initialized
            self.sanitizer_flags = other.sanitizer_flags

    @property
    def is_declaration(self) -> bool:
        """Whether it has no initializer."""
        return not self._operands

    def _can_wait(self) -> bool:
        return True


class GlobalAlias(GlobalValue):
    """Another symbol for an address. Make one with `Module.add_alias`."""

    @property
    def aliasee(self) -> Constant | None:
        """The address that the alias stands for."""
        return self._sole_operand()

    @aliasee.setter
    def aliasee(self, value: Constant | None) -> None:
        if value is not None:
            self._check_operand(value)
            if value._type is not self._type:
                raise IRError(f"{self!r} has type {self._type}, so it cannot stand for {value!r}")
        self._set_sole_operand(value)


class GlobalIFunc(GlobalObject):
    """A symbol whose address a resolver picks at load time. Make one with `Module.add_ifunc`."""

    @property
    def resolver(self) -> Constant | None:
        """The function that returns the address."""
        return self._sole_operand()

    @resolver.setter
    def resolver(self, value: Constant | None) -> None:
        self._set_sole_operand(value)


def check_variable_type(type: Type) -> None:
    if type.kind in ("void", "label", "metadata", "token", "function"):
        raise IRError(f"a global variable cannot hold {type}")
