"""The part of a `Builder` that deals with memory."""

# build: interpret

from __future__ import annotations

from collections.abc import Iterable

from bcio.errors import IRError
from bcio.ir.build_values import ValueBuilder
from bcio.ir.constants import ConstantExpr
from bcio.ir.flags import NO_FLAGS, VOLATILE, FlagWords
from bcio.ir.globals import GlobalValue
from bcio.ir.inserter import Operand
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess
from bcio.ir.literals import value_of
from bcio.ir.operand_rules import (
    check_alignment,
    check_keyword,
    check_ordering,
    index_operand,
    releases_updating,
    require_family,
    strongest_failure,
)
from bcio.ir.result_types import indexed_type
from bcio.ir.type_rules import result_type
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.records.generated.literals import AtomicOperation, Ordering


class MemoryBuilder(ValueBuilder):
    """Where a `type` is left out, it is that of the typed pointer, alloca, global or GEP.

    Where an `alignment` is left out, the data layout gives it.
    """

    def alloca(
        self,
        type: Type,
        count: Value | int = 1,
        name: str = "",
        *,
        alignment: int | None = None,
        address_space: int | None = None,
    ) -> Alloca:
        """Stack space for `count` values of `type`, by default at its preferred alignment."""
        module, layout = self.module, self.module.layout
        self._require_size("alloca", self._type(type, "the type of `alloca`"))
        number = self._scalar_index(count)
        aligned = layout.preferred_alignment(type) if alignment is None else alignment
        check_alignment(aligned, module.release)
        space = layout.alloca_address_space if address_space is None else address_space
        return self.insert(Alloca(module.pointer_to(type, space), type, number, aligned), name)

    def load(
        self,
        pointer: Value,
        type: Type | None = None,
        name: str = "",
        *,
        alignment: int | None = None,
        volatile: bool = False,
        ordering: Ordering = "",
        sync_scope: str = "",
    ) -> MemoryAccess:
        """With an `ordering` such as "acquire", the load is atomic."""
        loaded = self._pointee("load", self._address("load", pointer), type)
        access = MemoryAccess("load", loaded, (pointer,))
        return self._access(access, name, alignment, volatile, ordering, sync_scope)

    def store(
        self,
        value: Operand,
        pointer: Value,
        *,
        alignment: int | None = None,
        volatile: bool = False,
        ordering: Ordering = "",
        sync_scope: str = "",
    ) -> MemoryAccess:
        """With an `ordering` such as "release", the store is atomic."""
        stored = self._stored("store", value, pointer)
        access = MemoryAccess("store", self.context.void, (stored, pointer))
        return self._access(access, "", alignment, volatile, ordering, sync_scope)

    def cmpxchg(
        self,
        pointer: Value,
        expected: Operand,
        new: Operand,
        name: str = "",
        *,
        ordering: Ordering = "seq_cst",
        failure_ordering: Ordering = "",
        weak: bool = False,
        alignment: int | None = None,
        volatile: bool = False,
        sync_scope: str = "",
    ) -> MemoryAccess:
        """The result is a pair of the old value and whether the exchange was made."""
        known = new if isinstance(new, Value) else expected
        type = self._stored("cmpxchg", known, pointer).type
        if type.kind not in ("integer", "pointer"):
            raise IRError(f"`cmpxchg` takes an integer or a pointer, not {type}")
        old = value_of(type, expected, "the value that `cmpxchg` expects")
        operands = (pointer, old, value_of(type, new, "the new value of `cmpxchg`"))
        access = MemoryAccess("cmpxchg", result_type("cmpxchg", operands, type), operands)
        check_ordering("cmpxchg", ordering)
        access.failure_ordering = failure_ordering or strongest_failure(ordering)
        check_ordering("a failing cmpxchg", access.failure_ordering)
        access.flags = frozenset(["weak"]) if weak else NO_FLAGS
        return self._access(access, name, alignment, volatile, ordering, sync_scope)

    def atomicrmw(
        self,
        operation: AtomicOperation,
        pointer: Value,
        value: Operand,
        name: str = "",
        *,
        ordering: Ordering = "seq_cst",
        alignment: int | None = None,
        volatile: bool = False,
        sync_scope: str = "",
        elementwise: bool = False,
    ) -> MemoryAccess:
        """`operation` is "add", "xchg", "umax" and so on. The result is the old value.

        With `elementwise`, each lane of a vector is atomic on its own.
        """
        check_keyword(keywords.ATOMIC_OPERATION, operation, self._release)
        check_ordering("atomicrmw", ordering)
        operand = self._stored("atomicrmw", value, pointer)
        flags = frozenset(["elementwise"]) if elementwise else NO_FLAGS
        what = f"`{' '.join(['atomicrmw', *flags, operation])}` on {operand.type}"
        releases_updating(operation, operand.type, flags).require(self._release, what)
        access = MemoryAccess("atomicrmw", operand.type, (pointer, operand))
        access.operation, access.flags = operation, flags
        return self._access(access, name, alignment, volatile, ordering, sync_scope)

    def fence(self, ordering: Ordering = "seq_cst", *, sync_scope: str = "") -> MemoryAccess:
        """Order the memory accesses before it with those after it."""
        fence = MemoryAccess("fence", self.context.void, ())
        self._synchronise(fence, ordering, sync_scope)
        return self.insert(fence)

    def getelementptr(
        self,
        pointer: Value,
        indices: Iterable[Value | int],
        source_type: Type | None = None,
        name: str = "",
        *,
        flags: FlagWords = "",
    ) -> GetElementPtr:
        """The first index steps over whole values of `source_type`, and the others go into one."""
        require_family("getelementptr", self._value(pointer, "the pointer").type, ("pointer",))
        source = self._pointee("getelementptr", pointer, source_type)
        self._require_size("getelementptr", source)
        operands = (pointer, *[index_operand(self.context, index) for index in indices])
        type = result_type("getelementptr", operands, source)
        return self._add(GetElementPtr(type, source, operands), name, flags)

    def va_arg(self, argument_list: Value, type: Type, name: str = "") -> Instruction:
        """The next variadic argument, taken as `type`."""
        self._require_size("va_arg", self._type(type, "the type of `va_arg`"))
        return self._make("va_arg", (self._address("va_arg", argument_list),), name, stated=type)

    def _address(self, opcode: str, pointer: object) -> Value:
        address = self._value(pointer, f"the pointer of `{opcode}`")
        if not isinstance(address.type, PointerType):
            raise IRError(f"`{opcode}` needs a pointer, but {address!r} has type {address.type}")
        return address

    def _pointee(self, opcode: str, pointer: Value, given: Type | None) -> Type:
        scalar = pointer.type.scalar
        stated = scalar.pointee if isinstance(scalar, PointerType) else None
        if given is None:
            known = stated or _allocated_type(pointer)
            if known is None:
                raise IRError(f"`{opcode}` needs a type, since {pointer!r} does not tell one")
            return known
        self._type(given, f"the type of `{opcode}`")
        if stated is not None and stated is not given:
            raise IRError(f"`{opcode}` of {given} cannot go through a pointer of type {scalar}")
        return given

    def _stored(self, opcode: str, value: object, pointer: object) -> Value:
        address, role = self._address(opcode, pointer), f"the value of `{opcode}`"
        given = self._value(value, role).type if isinstance(value, Value) else None
        return value_of(self._pointee(opcode, address, given), value, role)

    def _require_size(self, opcode: str, type: Type) -> None:
        try:
            self.module.layout.size_in_bits(type)
        except IRError as error:
            raise error.within(f"`{opcode}`") from None

    def _access(
        self,
        access: MemoryAccess,
        name: str,
        alignment: int | None,
        volatile: bool,
        ordering: Ordering,
        sync_scope: str,
    ) -> MemoryAccess:
        type, layout, release = access.accessed_type, self.module.layout, self.module.release
        self._require_size(access.opcode, type)
        if ordering or sync_scope:
            self._synchronise(access, ordering, sync_scope)
            require_family(f"atomic {access.opcode}", type, ("integer", "byte", "float", "pointer"))
            bits = layout.size_in_bits(type)
            if bits < 8 or bits & (bits - 1):
                raise IRError(f"{type} cannot be atomic: its size is no power of two in bytes")
        natural = layout.store_size(type) if ordering else 0
        if access.opcode in ("load", "store") or release.has_atomic_alignment:
            access.alignment = (
                (natural or layout.abi_alignment(type)) if alignment is None else alignment
            )
            check_alignment(access.alignment, release)
        elif alignment is not None and alignment != natural:
            raise IRError(f"in {release}, `{access.opcode}` is always aligned to its size")
        if volatile:
            access.flags |= VOLATILE
        return self.insert(access, name)

    def _synchronise(self, access: MemoryAccess, ordering: Ordering, sync_scope: str) -> None:
        check_ordering(access.opcode, ordering)
        release = self._release
        if sync_scope not in ("", "singlethread") and not release.has_named_sync_scopes:
            raise IRError(f"{release} has no sync scope {sync_scope!r}")
        self.context.sync_scopes.id_of(sync_scope)
        access.ordering, access.sync_scope = ordering, sync_scope


def _allocated_type(pointer: Value) -> Type | None:
    """What an opaque pointer was made to point to, where that can be seen."""
    if isinstance(pointer, Alloca):
        return pointer.allocated_type
    if isinstance(pointer, GlobalValue):
        return pointer.value_type
    if isinstance(pointer, (GetElementPtr, ConstantExpr)):
        source = pointer.source_type
        # Optimisers write any offset as a step over bytes, which says nothing of what lies there.
        if source is not None and source is not pointer.context.i8:
            return indexed_type(source, pointer._operands)
    return None
