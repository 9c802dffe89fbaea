"""Global variables, aliases, ifuncs and comdats. Functions are in `functions.py`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bcio.errors import IRError
from bcio.ir.constants import Constant, ConstantUndef, substitute
from bcio.ir.flags import NO_FLAGS, Flags
from bcio.ir.metadata import Attachments, MDNode, find_attachment, with_attachment
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value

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
        pending: list[Value] = [self]
        while pending:
            for user in pending.pop().users:
                if isinstance(user, Constant) and not isinstance(user, GlobalValue):
                    pending.append(user)
                elif user is not self and user._function() is not self:
                    raise IRError(f"cannot erase {self!r}: {user!r} still uses it")
        self._drop_contents()
        self._redirect_metadata(ConstantUndef.get(self.type))
        self._unregister()
        if self._parent is not None:
            self._parent._remove(self)

    def _drop_contents(self) -> None:
        self._set_operands(())

    def _redirect_metadata(self, replacement: Value) -> None:
        super()._redirect_metadata(replacement)
        context = self.context
        for wrapper in context._compound_metadata.copy():
            changed = substitute(wrapper.value, self, replacement)
            if changed is not wrapper.value:
                wrapper.value._redirect_metadata(changed)
        context._compound_metadata = list(dict.fromkeys(context._compound_metadata))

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
        self._load()
        self._attachments = attachments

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
    """Make one with `Module.add_global`."""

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
        if value is not None and value.type is not self.value_type:
            raise IRError(f"{self!r} holds {self.value_type}, so it cannot start as {value!r}")
        self._set_sole_operand(value)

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
            self._check_replacement(value)
        self._set_sole_operand(value)


class GlobalIFunc(GlobalObject):
    """A symbol whose address a resolver picks at load time. Make one with `Module.add_ifunc`."""

    @property
    def resolver(self) -> Constant | None:
        return self._sole_operand()

    @resolver.setter
    def resolver(self, value: Constant | None) -> None:
        self._set_sole_operand(value)
