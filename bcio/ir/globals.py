"""Global variables, aliases, ifuncs and comdats. Functions are in `functions.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bcio.errors import IRError
from bcio.ir import module_flags
from bcio.ir.constants import (
    Constant,
    ConstantExpr,
    ConstantUndef,
    final_users,
    substitute,
)
from bcio.ir.flags import NO_FLAGS, Flags
from bcio.ir.memory_image import memory_image
from bcio.ir.metadata import Attachments, MDNode, as_metadata, find_attachment, with_attachment
from bcio.ir.types import PointerType, Type

if TYPE_CHECKING:
    from bcio.ir.module import Module


class Comdat:
    """A group of sections that the linker keeps or drops together. See `Module.get_comdat`."""

    def __init__(self, name: str, selection: str = "any") -> None:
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
        self.value_type = value_type
        self.linkage = "external"
        self.visibility = "default"
        self.dll_storage = ""
        #: The TLS model: "generaldynamic", "localdynamic", "initialexec" or "localexec".
        self.thread_local = ""
        self.unnamed_addr = ""
        self.is_dso_local = False
        self.partition = ""
        self._parent: Module | None = None

    @property
    def module(self) -> Module | None:
        return self._parent

    @property
    def address_space(self) -> int:
        assert isinstance(self.type, PointerType)
        return self.type.address_space

    @property
    def is_declaration(self) -> bool:
        return False

    @property
    def has_local_linkage(self) -> bool:
        return self.linkage in ("internal", "private")

    @property
    def is_implicitly_dso_local(self) -> bool:
        is_hidden = self.visibility != "default" and self.linkage != "extern_weak"
        return is_hidden or self.has_local_linkage

    def erase(self) -> None:
        """Delete the global from its module. Nothing but itself may use it."""
        for user in final_users(self):
            if user is not self and user._function() is not self:
                raise IRError(f"cannot erase {self!r}: {user!r} still uses it")
        self._check_contents_unused("erase")
        self._drop_contents()
        if self._parent is not None:
            module_flags.forget_global(self._parent, self)
        self._redirect_metadata(ConstantUndef.get(self.type))
        self._unregister()
        self._is_erased = True
        if self._parent is not None:
            self._parent._remove(self)

    def _check_contents_unused(self, action: str) -> None:
        """Refuse to `action` the global while something else uses what is in it."""

    def _drop_contents(self) -> None:
        self._set_operands(())

    def _set_sole_operand(self, value: Constant | None) -> None:
        if value is not None:
            self._check_operand(value)
        self._set_operands([] if value is None else [value])

    def _sole_operand(self) -> Constant | None:
        operand = self._operands[0] if self._operands else None
        return operand if isinstance(operand, Constant) else None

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
        self.section = ""
        #: In bytes; 0 if none is stated.
        self.alignment = 0
        self.comdat: Comdat | None = None
        self._attachments: Attachments = ()

    @property
    def attachments(self) -> Attachments:
        """Pairs of a kind and a node. A global may have several of one kind."""
        self._load()
        return self._attachments

    @attachments.setter
    def attachments(self, attachments: Attachments) -> None:
        for _, node in attachments:
            as_metadata(self.context, node)
        self._load()
        self._attachments = tuple(attachments)

    def get_metadata(self, kind: str) -> MDNode | None:
        return find_attachment(self.attachments, kind)

    def set_metadata(self, kind: str, node: MDNode | None) -> None:
        """Make `node` the only attachment of its kind; None takes them all away."""
        self.attachments = with_attachment(self.context, self.attachments, kind, node)

    def _load(self) -> None:
        """Decode whatever of the global is still only in the file."""
        if self._parent is not None:
            self._parent._load_metadata()


class GlobalVariable(GlobalObject):
    """A variable, or with `is_constant` read-only data. Make one with `Module.add_global`."""

    def __init__(self, type: PointerType, value_type: Type) -> None:
        super().__init__(type, value_type)
        self.is_constant = False
        self.is_externally_initialized = False
        self.attributes = type.context.empty_attribute_set
        self.code_model = ""
        #: Of "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag" and
        #: "sanitize_address_dyninit".
        self.sanitizer_flags: Flags = NO_FLAGS

    @property
    def initializer(self) -> Constant | None:
        return self._sole_operand()

    @initializer.setter
    def initializer(self, value: Constant | None) -> None:
        if value is not None:
            self._check_operand(value)
            if value.type is not self.value_type:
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
        module = self._parent
        if module is None:
            raise IRError(f"{self!r} is not in a module")
        self._check_operand(value)
        check_variable_type(value.type)
        old, new = self.type, module._pointer_for(value.type, self.address_space)
        assert isinstance(old, PointerType)
        if new is old:
            self.value_type = value.type
            self.initializer = value
            return
        # Constants are rebuilt when an operand changes, but only ever with one of the same type.
        stand_in = GlobalVariable(old, self.value_type)
        stand_in._parent = module
        self._find_users()
        self._set_operands([substitute(value, self, stand_in)])
        self._replace_uses(stand_in)
        self.type, self.value_type = new, value.type
        self.context._retyped.add(self)
        stand_in._replace_uses(ConstantExpr.get("bitcast", old, [self]))
        stand_in._is_erased = True

    @property
    def is_declaration(self) -> bool:
        return not self._operands


class GlobalAlias(GlobalValue):
    """Another symbol for an address. Make one with `Module.add_alias`."""

    @property
    def aliasee(self) -> Constant | None:
        return self._sole_operand()

    @aliasee.setter
    def aliasee(self, value: Constant | None) -> None:
        if value is not None:
            self._check_operand(value)
            if value.type is not self.type:
                raise IRError(f"{self!r} has type {self.type}, so it cannot stand for {value!r}")
        self._set_sole_operand(value)


class GlobalIFunc(GlobalObject):
    """A symbol whose address a resolver picks at load time. Make one with `Module.add_ifunc`."""

    @property
    def resolver(self) -> Constant | None:
        return self._sole_operand()

    @resolver.setter
    def resolver(self, value: Constant | None) -> None:
        self._set_sole_operand(value)


def check_variable_type(type: Type) -> None:
    if type.kind in ("void", "label", "metadata", "token", "function"):
        raise IRError(f"a global variable cannot hold {type}")
