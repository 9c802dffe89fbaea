"""Instructions. Operands are in the order of the text, except that a call's callee is last.

The constructors take the result's type and check nothing; `Builder` works out types and checks.
"""

# build: optimise

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final, Literal, cast

from bcio.errors import IRError
from bcio.ir.flags import NO_FLAGS, Flags
from bcio.ir.instruction_base import TERMINATORS as TERMINATORS
from bcio.ir.instruction_base import Instruction
from bcio.ir.instruction_base import blocks_among as blocks_among
from bcio.ir.instruction_base import check_local_name as check_local_name
from bcio.ir.instruction_base import rename_local as rename_local
from bcio.ir.list_instructions import Phi, Switch
from bcio.ir.operand_rules import checked_gep_type, opcodes_of
from bcio.ir.snapshots import Snapshot
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.generated.literals import AtomicOperation, Ordering, Predicate

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock

__all__ = [
    "AggregateAccess",
    "Alloca",
    "CatchSwitch",
    "Compare",
    "GetElementPtr",
    "Instruction",
    "MemoryAccess",
    "Phi",
    "Switch",
]

EXCEPTION_PADS: Final = frozenset([name for name, kind in INSTRUCTIONS.items() if kind.is_pad])
CASTS: Final = opcodes_of("cast")
BINARY_OPERATIONS: Final = opcodes_of("binary")


class Alloca(Instruction):
    """Stack space. Its operand is the number of elements. Flags: "inalloca", "swifterror"."""

    def __init__(self, type: Type, allocated_type: Type, count: Value, alignment: int) -> None:
        super().__init__("alloca", type, (count,))
        self._allocated_type: Type = allocated_type
        self._alignment: int = alignment

    @property
    def allocated_type(self) -> Type:
        """The type of each element."""
        return self._allocated_type

    @allocated_type.setter
    def allocated_type(self, type: Type) -> None:
        self._allocated_type = self._changed(self._allocated_type, type)

    @property
    def alignment(self) -> int:
        """In bytes; 0 if none is stated, as releases before 11 allow."""
        return self._alignment

    @alignment.setter
    def alignment(self, alignment: int) -> None:
        self._alignment = self._changed(self._alignment, alignment)

    @property
    def count(self) -> Value:
        """How many elements there is room for."""
        return self._operands[0]

    def _copy(self) -> Instruction:
        return Alloca(self._type, self._allocated_type, self.count, self._alignment)


class MemoryAccess(Instruction):
    """A `load`, `store`, `cmpxchg`, `atomicrmw` or `fence`.

    Flags: "volatile", "weak", "elementwise".
    """

    def __init__(
        self, opcode: str, type: Type, operands: tuple[Value, ...], alignment: int = 0
    ) -> None:
        super().__init__(opcode, type, operands)
        self._alignment: int = alignment
        self._ordering: Ordering = ""
        self._failure_ordering: Ordering = ""
        self._operation: AtomicOperation | Literal[""] = ""
        self._sync_scope: str = ""

    @property
    def alignment(self) -> int:
        """In bytes; 0 if none is stated."""
        return self._alignment

    @alignment.setter
    def alignment(self, alignment: int) -> None:
        self._alignment = self._changed(self._alignment, alignment)

    @property
    def ordering(self) -> Ordering:
        """Such as "monotonic" or "acquire"; empty if the access is not atomic."""
        return self._ordering

    @ordering.setter
    def ordering(self, ordering: Ordering) -> None:
        self._ordering = self._changed(self._ordering, ordering)

    @property
    def failure_ordering(self) -> Ordering:
        """The ordering of a `cmpxchg` that fails."""
        return self._failure_ordering

    @failure_ordering.setter
    def failure_ordering(self, ordering: Ordering) -> None:
        self._failure_ordering = self._changed(self._failure_ordering, ordering)

    @property
    def operation(self) -> AtomicOperation | Literal[""]:
        """What an `atomicrmw` does: "add", "xchg" and so on."""
        return self._operation

    @operation.setter
    def operation(self, operation: AtomicOperation | Literal[""]) -> None:
        self._operation = self._changed(self._operation, operation)

    @property
    def sync_scope(self) -> str:
        """The threads that an atomic access is ordered with; empty for the whole system."""
        return self._sync_scope

    @sync_scope.setter
    def sync_scope(self, scope: str) -> None:
        self._sync_scope = self._changed(self._sync_scope, scope)

    @property
    def pointer(self) -> Value:
        """The address that is accessed. A `fence` raises `IRError`."""
        if self._opcode == "fence":
            raise IRError("a fence has no pointer")
        return self._operands[1 if self._opcode == "store" else 0]

    @property
    def accessed_type(self) -> Type:
        """The type of what is read or written."""
        if self._opcode in ("load", "fence"):
            return self._type
        return self._operands[0 if self._opcode == "store" else 1]._type

    def _copy(self) -> Instruction:
        twin = MemoryAccess(self._opcode, self._type, self._operands, self._alignment)
        twin.ordering = self._ordering
        twin.failure_ordering = self.failure_ordering
        twin.operation = self.operation
        twin.sync_scope = self._sync_scope
        return twin


class GetElementPtr(Instruction):
    """An address computation. Flags: "inbounds" (which implies "nusw"), "nusw", "nuw"."""

    def __init__(
        self, type: Type, source_type: Type, operands: tuple[Value, ...], flags: Flags = NO_FLAGS
    ) -> None:
        super().__init__("getelementptr", type, operands, flags)
        self._source_type: Type = source_type

    @property
    def source_type(self) -> Type:
        """What the first index steps over, and the others go into."""
        return self._source_type

    @source_type.setter
    def source_type(self, type: Type) -> None:
        self._source_type = self._changed(self._source_type, type)

    @property
    def pointer(self) -> Value:
        """The address that it starts from."""
        return self._operands[0]

    @property
    def indices(self) -> tuple[Value, ...]:
        """The operands after the pointer."""
        return self._operands[1:]

    def _check_operands(self, operands: tuple[Value, ...]) -> None:
        # The index of a field decides the type of all that follows it.
        type = checked_gep_type(self._source_type, operands)
        if type is not self._type:
            raise IRError(f"the type of {self!r} would change to {type}")

    def _copy(self) -> Instruction:
        return GetElementPtr(self._type, self._source_type, self._operands)

    def _stated_type(self) -> Type:
        return self._source_type


class Compare(Instruction):
    """An `icmp` or `fcmp`."""

    def __init__(self, opcode: str, type: Type, predicate: str, lhs: Value, rhs: Value) -> None:
        super().__init__(opcode, type, (lhs, rhs))
        self._predicate = cast("Predicate", predicate)

    @property
    def predicate(self) -> Predicate:
        """Such as "eq", "ult" or "oge"."""
        return self._predicate

    @predicate.setter
    def predicate(self, predicate: Predicate) -> None:
        self._predicate = self._changed(self._predicate, predicate)

    def _copy(self) -> Instruction:
        return Compare(
            self._opcode, self._type, self._predicate, self._operands[0], self._operands[1]
        )


class AggregateAccess(Instruction):
    """An `extractvalue` or `insertvalue`."""

    def __init__(
        self, opcode: str, type: Type, operands: tuple[Value, ...], indices: tuple[int, ...]
    ) -> None:
        super().__init__(opcode, type, operands)
        self._indices: tuple[int, ...] = indices

    @property
    def indices(self) -> tuple[int, ...]:
        """The way from the aggregate to the member."""
        return self._indices

    @indices.setter
    def indices(self, indices: int | Iterable[int]) -> None:
        path = (indices,) if isinstance(indices, int) else tuple(indices)
        self._indices = self._changed(self._indices, path)

    def _copy(self) -> Instruction:
        return AggregateAccess(self._opcode, self._type, self._operands, self.indices)

    def _member_path(self) -> tuple[int, ...]:
        return self._indices


class CatchSwitch(Instruction):
    """Its operands are the parent pad, the handlers, and last the block to unwind to, if any."""

    def __init__(self, operands: tuple[Value, ...], unwinds_to_caller: bool) -> None:
        super().__init__("catchswitch", operands[0]._type.context.token, operands)
        self._unwinds_to_caller: bool = unwinds_to_caller

    @property
    def unwinds_to_caller(self) -> bool:
        """Whether an exception that no handler takes leaves the function."""
        return self._unwinds_to_caller

    @unwinds_to_caller.setter
    def unwinds_to_caller(self, unwinds: bool) -> None:
        self._unwinds_to_caller = self._changed(self._unwinds_to_caller, unwinds)

    @property
    def handlers(self) -> list[BasicBlock]:
        """A snapshot of the blocks that may catch the exception, in the order tried."""
        return Snapshot(self.successors if self.unwinds_to_caller else self.successors[:-1])

    def _copy(self) -> Instruction:
        return CatchSwitch(self._operands, self.unwinds_to_caller)
