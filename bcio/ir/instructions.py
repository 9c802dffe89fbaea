"""Instructions. Operands are in the order of the text, except that a call's callee is last.

The constructors take the result's type and check nothing; `Builder` works out types and checks.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final

from bcio.errors import IRError
from bcio.ir.constants import ConstantPoison, ConstantUndef
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.flags import NO_FLAGS, Flags
from bcio.ir.metadata import Attachments, MDNode, as_metadata, find_attachment, with_attachment
from bcio.ir.operand_rules import check_cases, check_shuffle_mask, checked_gep_type
from bcio.ir.result_types import as_vector
from bcio.ir.types import Type
from bcio.ir.values import User, Value, check_text, operand_for
from bcio.records import keywords

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock
    from bcio.ir.functions import Function

TERMINATORS: Final = frozenset(
    [
        "ret",
        "br",
        "switch",
        "indirectbr",
        "invoke",
        "callbr",
        "resume",
        "unreachable",
        "catchswitch",
        "catchret",
        "cleanupret",
    ]
)
EXCEPTION_PADS: Final = frozenset(["landingpad", "catchpad", "cleanuppad", "catchswitch"])
CASTS: Final = frozenset(keywords.CAST.by_name)
BINARY_OPERATIONS: Final = frozenset(
    [*keywords.INTEGER_OPERATION.by_name, *keywords.FLOAT_OPERATION.by_name]
)

_NO_ATTACHMENTS: Final[Attachments] = ()
_NO_RECORDS: Final[tuple[DebugRecord, ...]] = ()


class Instruction(User):
    """An instruction. Those with more to them than an opcode, operands and flags have subclasses.

    `flags` holds its keywords: "nsw", "inbounds", "nnan", "volatile", "weak", "cleanup" and so on.
    """

    def __init__(
        self, opcode: str, type: Type, operands: tuple[Value, ...], flags: Flags = NO_FLAGS
    ) -> None:
        super().__init__(type, operands)
        self.opcode = opcode
        self.flags = flags
        #: The `!dbg` attachment.
        self.location: DILocation | None = None
        #: The other attachments, as pairs of a kind and a node.
        self.attachments = _NO_ATTACHMENTS
        #: The debug records that stand just before this instruction.
        self.debug_records = _NO_RECORDS
        self._block: BasicBlock | None = None
        self._previous: Instruction | None = None
        self._next: Instruction | None = None

    @property
    def block(self) -> BasicBlock | None:
        return self._block

    @property
    def function(self) -> Function | None:
        return self._function()

    @property
    def previous(self) -> Instruction | None:
        """The instruction before this one in its block."""
        return self._previous

    @property
    def next(self) -> Instruction | None:
        """The instruction after this one in its block."""
        return self._next

    @property
    def is_terminator(self) -> bool:
        return self.opcode in TERMINATORS

    @property
    def successors(self) -> list[BasicBlock]:
        """The blocks that a terminator may go to, once for each edge."""
        return [] if self.opcode not in TERMINATORS else blocks_among(self._edges())

    def get_metadata(self, kind: str) -> MDNode | None:
        if kind == "dbg" and self.location is not None:
            return self.location
        return find_attachment(self.attachments, kind)

    def set_metadata(self, kind: str, node: MDNode | None) -> None:
        """Attach `node` under a kind such as "tbaa"; None takes the attachment away."""
        if kind == "dbg":
            as_metadata(self.context, node)
            self.location = node if isinstance(node, DILocation) else None
            node = None if isinstance(node, DILocation) else node
        self.attachments = with_attachment(self.context, self.attachments, kind, node)

    def insert_before(self, position: Instruction) -> None:
        """Put the instruction just before another, moving it if it is in a block already.

        The debug records of `position` come to stand before this instruction, as in LLVM.
        """
        position._home().insert(self, position)

    def insert_after(self, position: Instruction) -> None:
        """Put the instruction just after another, moving it if it is in a block already."""
        if position is not self and position._next is not self:
            position._home().insert(self, position._next, before_debug_records=True)

    def detach(self) -> None:
        """Take the instruction out of its block, to insert it elsewhere. Its uses remain."""
        self._home()._unlink(self)

    def erase(self) -> None:
        """Delete the instruction, which nothing else may use.

        Debug info that mentions it comes to say that the value is lost. Erasing a terminator leaves
        the phis of its successors as they are.
        """
        for user in self.users:
            if user is not self:
                raise IRError(f"cannot erase {self!r}: {user!r} still uses it")
        self._discard()
        self._is_erased = True

    def clone(self) -> Instruction:
        """A copy that has no name. It counts as a user of its operands once it is in a block."""
        twin = self._copy()
        twin.flags = self.flags
        twin.location = self.location
        twin.attachments = self.attachments
        return twin

    def _copy(self) -> Instruction:
        return Instruction(self.opcode, self.type, self._operands)

    def _check_operand(self, value: Value) -> None:
        super()._check_operand(value)
        if self.opcode == "landingpad" and not value._is_constant():
            raise IRError(f"a clause of `landingpad` must be a constant, not {value!r}")

    def _check_operands(self, operands: tuple[Value, ...]) -> None:
        if self.opcode == "shufflevector" and operands[2] is not self._operands[2]:
            check_shuffle_mask(as_vector(operands[0].type), operands[2])

    def _check_block(self, block: Value) -> None:
        self._check_operand(block)
        if block._as_block() is None:
            raise IRError(f"a block is needed, not {block!r}")

    def _is_adrift(self) -> bool:
        return self._block is None

    def _edges(self) -> tuple[Value, ...]:
        """The operands among which a terminator has its successors."""
        return self._operands

    def _discard(self) -> None:
        """Erase without asking who uses the result."""
        self._leave_debug_info()
        if self._block is not None:
            self._block._unlink(self)
        self._unregister()

    def _leave_debug_info(self) -> None:
        """Make the debug info that mentions the result say that it is lost."""
        if self in self.context._value_metadata:
            module = self._module()
            has_poison = module is not None and module.release.has_poison
            lost = ConstantPoison.get(self.type) if has_poison else ConstantUndef.get(self.type)
            self._redirect_metadata(lost)

    def _home(self) -> BasicBlock:
        if self._block is None:
            raise IRError(f"{self!r} is not in a block")
        return self._block

    def _function(self) -> Function | None:
        return None if self._block is None else self._block._parent

    def _find_users(self) -> None:
        if self._block is not None:
            self._block._find_users()

    def _rename(self, name: str) -> None:
        if name and self.type.kind == "void":
            raise IRError(f"{self!r} has no result to name")
        rename_local(self, name)


def check_local_name(name: str) -> None:
    check_text(name)
    if "\0" in name:
        raise IRError(f"LLVM allows no NUL in the name of a local value, as in {name!r}")


def rename_local(value: Value, name: str) -> None:
    check_local_name(name)
    function = value._function()
    if function is not None:
        function._rename_local(value, name)
    else:
        value._name = "" if value.context.discard_value_names else name


def blocks_among(values: Iterable[Value]) -> list[BasicBlock]:
    blocks = [value._as_block() for value in values]
    return [block for block in blocks if block is not None]


class Alloca(Instruction):
    """Stack space. Its operand is the number of elements. Flags: "inalloca", "swifterror"."""

    def __init__(self, type: Type, allocated_type: Type, count: Value, alignment: int) -> None:
        super().__init__("alloca", type, (count,))
        self.allocated_type = allocated_type
        #: In bytes; 0 if none is stated, as releases before 11 allow.
        self.alignment = alignment

    @property
    def count(self) -> Value:
        return self._operands[0]

    def _copy(self) -> Instruction:
        return Alloca(self.type, self.allocated_type, self.count, self.alignment)


class MemoryAccess(Instruction):
    """A `load`, `store`, `cmpxchg`, `atomicrmw` or `fence`. Flags: "volatile", "weak"."""

    def __init__(
        self, opcode: str, type: Type, operands: tuple[Value, ...], alignment: int = 0
    ) -> None:
        super().__init__(opcode, type, operands)
        #: In bytes; 0 if none is stated.
        self.alignment = alignment
        #: "monotonic", "acquire" and so on; empty if the access is not atomic.
        self.ordering = ""
        #: The ordering of a `cmpxchg` that fails.
        self.failure_ordering = ""
        #: What an `atomicrmw` does: "add", "xchg" and so on.
        self.operation = ""
        #: Empty for the whole system.
        self.sync_scope = ""

    @property
    def pointer(self) -> Value:
        if self.opcode == "fence":
            raise IRError("a fence has no pointer")
        return self._operands[1 if self.opcode == "store" else 0]

    @property
    def accessed_type(self) -> Type:
        """The type of what is read or written."""
        if self.opcode in ("load", "fence"):
            return self.type
        return self._operands[0 if self.opcode == "store" else 1].type

    def _copy(self) -> Instruction:
        twin = MemoryAccess(self.opcode, self.type, self._operands, self.alignment)
        twin.ordering = self.ordering
        twin.failure_ordering = self.failure_ordering
        twin.operation = self.operation
        twin.sync_scope = self.sync_scope
        return twin


class GetElementPtr(Instruction):
    """An address computation. Flags: "inbounds" (which implies "nusw"), "nusw", "nuw"."""

    def __init__(
        self, type: Type, source_type: Type, operands: tuple[Value, ...], flags: Flags = NO_FLAGS
    ) -> None:
        super().__init__("getelementptr", type, operands, flags)
        self.source_type = source_type

    @property
    def pointer(self) -> Value:
        return self._operands[0]

    @property
    def indices(self) -> tuple[Value, ...]:
        return self._operands[1:]

    def _check_operands(self, operands: tuple[Value, ...]) -> None:
        # The index of a field decides the type of all that follows it.
        type = checked_gep_type(self.source_type, operands)
        if type is not self.type:
            raise IRError(f"the type of {self!r} would change to {type}")

    def _copy(self) -> Instruction:
        return GetElementPtr(self.type, self.source_type, self._operands)


class Compare(Instruction):
    """An `icmp` or `fcmp`."""

    def __init__(self, opcode: str, type: Type, predicate: str, lhs: Value, rhs: Value) -> None:
        super().__init__(opcode, type, (lhs, rhs))
        self.predicate = predicate

    def _copy(self) -> Instruction:
        return Compare(self.opcode, self.type, self.predicate, self._operands[0], self._operands[1])


class AggregateAccess(Instruction):
    """An `extractvalue` or `insertvalue`."""

    def __init__(
        self, opcode: str, type: Type, operands: tuple[Value, ...], indices: tuple[int, ...]
    ) -> None:
        super().__init__(opcode, type, operands)
        self.indices = indices

    def _copy(self) -> Instruction:
        return AggregateAccess(self.opcode, self.type, self._operands, self.indices)


class Phi(Instruction):
    """Its operands are the incoming values. As in LLVM, it is not a user of the blocks."""

    def __init__(
        self, type: Type, values: tuple[Value, ...] = (), blocks: tuple[BasicBlock, ...] = ()
    ) -> None:
        super().__init__("phi", type, values)
        self._blocks = blocks

    @property
    def incoming_blocks(self) -> tuple[BasicBlock, ...]:
        return self._blocks

    @property
    def incoming(self) -> list[tuple[Value, BasicBlock]]:
        return list(zip(self._operands, self._blocks, strict=True))

    def add_incoming(self, incoming: Value | int | float, block: BasicBlock, /) -> None:
        """Add an entry: the phi has this value when control comes from `block`."""
        value = operand_for(self.type, incoming)
        self._check_operand(value)
        self._check_block(block)
        if value.type is not self.type:
            raise IRError(f"a phi of type {self.type} cannot take {value!r}")
        self._operands += (value,)
        self._blocks += (block,)
        if self._is_registered:
            value._add_user(self)

    def remove_incoming(self, block: BasicBlock) -> None:
        """Drop every entry for `block`."""
        self._drop_entries({block})

    def replace_incoming_block(self, old: BasicBlock, new: BasicBlock) -> None:
        self._check_block(new)
        self._blocks = tuple([new if block is old else block for block in self._blocks])

    def _drop_entries(self, blocks: set[BasicBlock]) -> None:
        kept = [pair for pair in self.incoming if pair[1] not in blocks]
        if len(kept) < len(self._blocks):
            self._set_operands([value for value, _ in kept])
            self._blocks = tuple([source for _, source in kept])

    def _copy(self) -> Instruction:
        return Phi(self.type, self._operands, self._blocks)


class Switch(Instruction):
    """Its operands are the condition, the default block, then a value and a block for each case."""

    def __init__(self, operands: tuple[Value, ...]) -> None:
        super().__init__("switch", operands[0].type.context.void, operands)

    @property
    def cases(self) -> list[tuple[Value, BasicBlock]]:
        return list(zip(self._operands[2::2], blocks_among(self._operands[3::2]), strict=True))

    @property
    def default(self) -> BasicBlock:
        return blocks_among(self._operands[1:2])[0]

    def add_case(self, value: Value | int, block: BasicBlock) -> None:
        number = self._checked_substitute(self._operands[0], value)
        self._check_block(block)
        check_cases((number,))
        if number in self._operands[2:]:
            raise IRError(f"`switch` has the case {number} already")
        self._operands += (number, block)
        if self._is_registered:
            number._add_user(self)
            block._add_user(self)

    def remove_case(self, value: Value | int) -> None:
        """The phis of the block that the case led to are left as they are."""
        number, operands = operand_for(self._operands[0].type, value), self._operands
        if not number._is_constant() or number not in operands[2:]:
            raise IRError(f"`switch` has no case {number}")
        at = operands.index(number, 2)
        self._set_operands(operands[:at] + operands[at + 2 :])

    def _check_operands(self, operands: tuple[Value, ...]) -> None:
        check_cases(operands[2::2])

    def _copy(self) -> Instruction:
        return Switch(self._operands)


class CatchSwitch(Instruction):
    """Its operands are the parent pad, the handlers, and last the block to unwind to, if any."""

    def __init__(self, operands: tuple[Value, ...], unwinds_to_caller: bool) -> None:
        super().__init__("catchswitch", operands[0].type.context.token, operands)
        self.unwinds_to_caller = unwinds_to_caller

    @property
    def handlers(self) -> list[BasicBlock]:
        return self.successors if self.unwinds_to_caller else self.successors[:-1]

    def _copy(self) -> Instruction:
        return CatchSwitch(self._operands, self.unwinds_to_caller)
