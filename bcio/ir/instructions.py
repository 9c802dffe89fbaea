"""Instructions. Operands are in the order of the text, except that a call's callee is last.

The constructors take the result's type and check nothing; `Builder` works out types and checks.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Final, Literal, cast

from bcio.errors import IRError
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.drafts import LONG, Draft
from bcio.ir.flags import NO_FLAGS, Flags, FlagWords
from bcio.ir.metadata import Attachments, MDNode, as_metadata, find_attachment, with_attachment
from bcio.ir.operand_rules import (
    check_cases,
    check_shuffle_mask,
    checked_flags,
    checked_gep_type,
    kind_of,
    opcodes_of,
)
from bcio.ir.result_types import as_vector
from bcio.ir.snapshots import Snapshot
from bcio.ir.type_rules import result_type
from bcio.ir.types import Type
from bcio.ir.values import User, Value, check_text, operand_for
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.generated.literals import (
    AtomicOperation,
    Opcode,
    Ordering,
    Predicate,
)
from bcio.records.kinds import InstructionKind
from bcio.releases import NEWEST

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock
    from bcio.ir.functions import Function
    from bcio.ir.maybe import MaybeNone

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

TERMINATORS: Final = frozenset([name for name, kind in INSTRUCTIONS.items() if kind.is_terminator])
EXCEPTION_PADS: Final = frozenset([name for name, kind in INSTRUCTIONS.items() if kind.is_pad])
CASTS: Final = opcodes_of("cast")
BINARY_OPERATIONS: Final = opcodes_of("binary")

_INTERCHANGEABLE: Final = ("binary", "cast")
_NO_ATTACHMENTS: Final[Attachments] = ()
_NO_RECORDS: Final[tuple[DebugRecord, ...]] = ()


class Instruction(User):
    """An instruction. Those with more than an opcode, operands and flags have subclasses."""

    def __init__(
        self, opcode: str, type: Type, operands: tuple[Value, ...], flags: Flags = NO_FLAGS
    ) -> None:
        super().__init__(type, operands)
        self._opcode = cast("Opcode", opcode)
        self._flags: Flags = flags
        self._location: DILocation | None = None
        self._attachments: Attachments = _NO_ATTACHMENTS
        self._debug_records: tuple[DebugRecord, ...] = _NO_RECORDS
        self._block: BasicBlock | None = None
        self._previous: Instruction | None = None
        self._next: Instruction | None = None

    @property
    def opcode(self) -> Opcode:
        """Assigning another is checked: it must have the same form, and fit the types and flags."""
        return self._opcode

    @opcode.setter
    def opcode(self, opcode: Opcode) -> None:
        kind, module = kind_of(opcode), self._module()
        if opcode == self._opcode:
            return
        if kind.form != self.kind.form or kind.form not in _INTERCHANGEABLE:
            raise IRError(f"{self!r} cannot become `{opcode}`, which has another form")
        result_type(opcode, self._operands, self._type)
        if not self._flags <= kind.flag_names:
            raise IRError(f"`{opcode}` cannot have the flags of {self!r}")
        if module is not None:
            kind.require(module.release, f"`{opcode}`")
        self._opcode = opcode
        self._note_edit()

    @property
    def kind(self) -> InstructionKind:
        """What all instructions of this opcode have in common: operands, flags and traits."""
        return kind_of(self._opcode)

    @property
    def flags(self) -> Flags:
        """Its keywords: "nsw", "inbounds", "nnan", "volatile", "weak", "cleanup" and so on.

        Assign them as the builder takes them: "nsw nuw", or a list. Those are checked at once, and
        a `frozenset` is checked on saving.
        """
        return self._flags

    @flags.setter
    def flags(self, words: FlagWords) -> None:
        if isinstance(words, frozenset):
            flags: Flags = words
        else:
            module = self._module()
            release = NEWEST if module is None else module.release
            flags = checked_flags(self._opcode, self._type, words, release)
        self._flags = self._changed(self._flags, flags)

    @property
    def location(self) -> DILocation | None:
        """The `!dbg` attachment."""
        return self._location

    @location.setter
    def location(self, location: DILocation | None) -> None:
        self._location = self._changed(self._location, location)

    @property
    def attachments(self) -> Attachments:
        """The other attachments, as pairs of a kind and a node."""
        return self._attachments

    @attachments.setter
    def attachments(self, pairs: Iterable[tuple[str, MDNode]]) -> None:
        self._attachments = self._changed(self._attachments, tuple(pairs))

    @property
    def debug_records(self) -> tuple[DebugRecord, ...]:
        """The debug records that stand just before this instruction."""
        return self._debug_records

    @debug_records.setter
    def debug_records(self, records: Iterable[DebugRecord]) -> None:
        self._debug_records = self._changed(self._debug_records, tuple(records))

    @property
    def block(self) -> BasicBlock | MaybeNone:
        """The block that it is in; None once it is detached or erased."""
        block = self._block
        if block is not None and block._is_outdated:
            return block.context._pending.stand_ins[block]
        return block

    @property
    def function(self) -> Function | MaybeNone:
        """The function that it is in; None once it is detached or erased."""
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
        """Whether it is of a kind that ends a block."""
        return self._opcode in TERMINATORS

    @property
    def successors(self) -> list[BasicBlock]:
        """The blocks that a terminator may go to, once for each edge."""
        return [] if self._opcode not in TERMINATORS else blocks_among(self._edges())

    def get_metadata(self, kind: str) -> MDNode | None:
        """The attachment of a kind such as "tbaa" or "dbg", if there is one."""
        if kind == "dbg" and self._location is not None:
            return self._location
        return find_attachment(self._attachments, kind)

    def set_metadata(self, kind: str, node: MDNode | None) -> None:
        """Attach `node` under a kind such as "tbaa"; None takes the attachment away."""
        if kind == "dbg":
            as_metadata(self.context, node)
            self.location = node if isinstance(node, DILocation) else None
            node = None if isinstance(node, DILocation) else node
        self.attachments = with_attachment(self.context, self._attachments, kind, node)

    def insert_before(self, position: Instruction) -> None:
        """Put the instruction just before another, moving it if it is in a block already.

        The debug records of `position` move to before this instruction, as in LLVM.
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

        Debug info that mentions it then says that the value is lost. Erasing a terminator leaves
        the phis of its successors as they are.
        """
        for user in self.users:
            if user is not self:
                raise IRError(f"cannot erase {self!r}: {user!r} still uses it")
        self._discard()
        self._is_erased = True

    def replace_with(self, value: Value | int | float) -> None:
        """Erase the instruction, and give `value` to its users. If unnamed, it gets the name."""
        name = self._name
        if value is self:
            return
        if self._type.kind != "void":
            self.replace_all_uses_with(value)
        self.erase()
        if name and isinstance(value, Instruction) and not value._name:
            value.name = name

    def clone(self) -> Instruction:
        """A copy that has no name. It counts as a user of its operands once it is in a block."""
        twin = self._copy()
        twin.flags = self._flags
        twin.location = self._location
        twin.attachments = self._attachments
        return twin

    def _copy(self) -> Instruction:
        return Instruction(self._opcode, self._type, self._operands)

    def _check_operand(self, value: Value) -> None:
        super()._check_operand(value)
        if self._opcode == "landingpad" and not value._is_constant():
            raise IRError(f"a clause of `landingpad` must be a constant, not {value!r}")

    def _check_operands(self, operands: tuple[Value, ...]) -> None:
        if self._opcode == "shufflevector" and operands[2] is not self._operands[2]:
            check_shuffle_mask(as_vector(operands[0]._type), operands[2])

    def _stated_type(self) -> Type:
        """The type that the text spells out beside the operands. See `result_type`."""
        return self._type

    def _member_path(self) -> tuple[int, ...]:
        return ()

    def _check_new_type(self, type: Type) -> None:
        if not isinstance(type, Type) or type.context is not self.context:
            raise IRError(f"a type of this context is needed, not {type!r}")
        stated = type if self._stated_type() is self._type else self._stated_type()
        due = result_type(self._opcode, self._operands, stated, self._member_path())
        if due is not type:
            raise IRError(f"the operands of {self!r} give it type {due}, not {type}")
        if self.is_used:
            raise IRError(f"cannot change the type of {self!r}: {self.users[0]!r} uses it")

    def _check_block(self, block: Value) -> None:
        self._check_operand(block)
        if block._as_block() is None:
            raise IRError(f"a block is needed, not {block!r}")

    def _is_detached(self) -> bool:
        return self._block is None

    def _edges(self) -> tuple[Value, ...]:
        """The operands among which a terminator has its successors."""
        return self.operands

    def _leads_to(self, block: BasicBlock) -> bool:
        return block in self.successors

    def _discard(self) -> None:
        """Erase without asking who uses the result."""
        self._leave_debug_info()
        if self._block is not None:
            self._home()._unlink(self)
        self._unregister()

    def _home(self) -> BasicBlock:
        block = self.block
        if block is None:
            raise IRError(f"{self!r} is not in a block")
        return block

    def _function(self) -> Function | None:
        return None if self._block is None else self._block._parent

    def _find_users(self) -> None:
        if self._block is not None:
            self._block._find_users()

    def _rename(self, name: str) -> None:
        if name and self._type.kind == "void":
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


def blocks_among(values: tuple[Value, ...]) -> list[BasicBlock]:
    blocks = []
    for value in values:
        block = value._as_block()
        if block is not None:
            blocks.append(block)
    return blocks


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


class ListInstruction(Instruction):
    """An instruction that may have thousands of operands, which are edited through a draft."""

    def set_operand(self, index: int, value: Value | int | float) -> None:
        """Replace one operand with a value of the same type."""
        draft = self._draft()
        draft.close_holes()
        count = len(draft.operands.items)
        old = draft.operands.items[index] if -count <= index < count else None
        if old is None:
            raise IRError(f"{self!r} has no operand {index}")
        self._substitute(draft, [index % count], old, self._checked_substitute(old, value))

    def replace_operand(self, old: Value, new: Value | int | float) -> None:
        """Replace `old` wherever it is an operand of this instruction."""
        value, draft = self._checked_substitute(old, new), self._draft()
        self._substitute(draft, draft.operands.find(old), old, value)

    def _substitute(self, draft: Draft, places: list[int], old: Value, new: Value) -> None:
        if new is not old:
            self._check_substitute(draft, places, new)
            self._put_all(draft, places, new)

    def _check_substitute(self, draft: Draft, places: list[int], new: Value) -> None:
        """Refuse a value that has the right type and yet does not fit in these places."""

    def _replace_operand(self, old: Value, new: Value) -> None:
        if new is not old:
            draft = self._draft()
            self._put_all(draft, draft.operands.find(old), new)

    def _put_all(self, draft: Draft, places: list[int], value: Value | None) -> None:
        for at in places:
            self._put(draft, at, value)
        if places:
            self._commit(draft)

    def _append(self, draft: Draft, value: Value) -> None:
        draft.operands.append(value)
        if self._is_registered:
            value._add_user(self)

    def _commit(self, draft: Draft) -> None:
        self._note_edit()
        if len(self._operands) < LONG:
            self._take(draft)
        else:
            self._is_outdated = True
            self.context._pending.code[self] = None

    def _settle(self) -> None:
        if self._is_outdated:
            pending = self.context._pending
            self._is_outdated = False
            del pending.code[self]
            self._take(pending.drafts[self])

    def _take(self, draft: Draft) -> None:
        draft.close_holes()
        operands = cast("tuple[Value, ...]", tuple(draft.operands.items))
        self._operands = draft.held_operands = operands


class Phi(ListInstruction):
    """A `phi`. Its operands are the incoming values. As in LLVM, it is no user of the blocks."""

    def __init__(
        self, type: Type, values: tuple[Value, ...] = (), blocks: tuple[BasicBlock, ...] = ()
    ) -> None:
        super().__init__("phi", type, values)
        self._blocks = blocks

    @property
    def incoming_blocks(self) -> tuple[BasicBlock, ...]:
        """The block of each entry, in the order of the `operands`."""
        self._settle()
        return self._blocks

    @property
    def incoming(self) -> list[tuple[Value, BasicBlock]]:
        """A snapshot of the entries: each a value, and the block that it comes from."""
        return Snapshot(zip(self.operands, self.incoming_blocks, strict=True))

    def incoming_value(self, block: BasicBlock) -> Value:
        """The value when control comes from `block`, which must have an entry."""
        draft = self._draft()
        places = draft.blocks.find(block)
        value = draft.operands.items[places[0]] if places else None
        if value is None:
            raise IRError(f"{self!r} has no entry for {block!r}")
        return value

    def set_incoming(self, incoming: Iterable[tuple[Value | int | float, BasicBlock]]) -> None:
        """Replace all the entries at once."""
        pairs = [(self._checked_entry(value, block), block) for value, block in incoming]
        self._set_operands([value for value, _ in pairs])
        self._blocks = self._changed(self._blocks, tuple([block for _, block in pairs]))

    def add_incoming(self, incoming: Value | int | float, block: BasicBlock, /) -> None:
        """Add an entry: the phi has this value when control comes from `block`."""
        value = self._checked_entry(incoming, block)
        draft = self._draft()
        self._append(draft, value)
        draft.blocks.append(block)
        self._commit(draft)

    def remove_incoming(self, block: BasicBlock) -> None:
        """Drop every entry for `block`."""
        self._drop_entries([block])

    def replace_incoming_block(self, old: BasicBlock, new: BasicBlock) -> None:
        """Make the entries for `old` be for `new`, with the same values."""
        self._check_block(new)
        draft = self._draft()
        places = [] if new is old else draft.blocks.find(old)
        for at in places:
            draft.blocks.put(at, new)
        if places:
            self._commit(draft)

    def _checked_entry(self, incoming: Value | int | float, block: BasicBlock) -> Value:
        value = operand_for(self._type, incoming)
        self._check_operand(value)
        self._check_block(block)
        if value._type is not self._type:
            raise IRError(f"a phi of type {self._type} cannot take {value!r}")
        return value

    def _drop_entries(self, blocks: Collection[BasicBlock]) -> None:
        draft = self._draft()
        self._drop_at(draft, draft.blocks.find_all(blocks))

    def _redirect_entry(self, old: BasicBlock, new: BasicBlock) -> None:
        """`old` has an entry for each of its edges, and `new` needs only one in their place."""
        draft = self._draft()
        self._drop_at(draft, draft.blocks.find(old)[1:])
        self.replace_incoming_block(old, new)

    def _drop_at(self, draft: Draft, places: list[int]) -> None:
        for at in places:
            draft.blocks.put(at, None)
        self._put_all(draft, places, None)

    def _comes_only_from(self, value: Value, blocks: set[BasicBlock]) -> bool:
        draft = self._draft()
        return all(draft.blocks.items[at] in blocks for at in draft.operands.find(value))

    def _draft(self, blocks: tuple[Value, ...] = ()) -> Draft:
        return super()._draft(self._blocks)

    def _take(self, draft: Draft) -> None:
        super()._take(draft)
        self._blocks = draft.held_blocks = cast("tuple[BasicBlock, ...]", tuple(draft.blocks.items))

    def _copy(self) -> Instruction:
        return Phi(self._type, self.operands, self.incoming_blocks)


class Switch(ListInstruction):
    """A `switch`. Its operands are the condition, the default, then each case's value and block."""

    def __init__(self, operands: tuple[Value, ...]) -> None:
        super().__init__("switch", operands[0]._type.context.void, operands)

    @property
    def cases(self) -> list[tuple[Value, BasicBlock]]:
        """A snapshot of the cases: each a number, and the block that it leads to."""
        operands = self.operands
        return Snapshot(zip(operands[2::2], blocks_among(operands[3::2]), strict=True))

    @property
    def default(self) -> BasicBlock:
        """Where control goes if no case fits."""
        operand = self._draft().operands.items[1] if self._is_outdated else self._operands[1]
        return cast("BasicBlock", operand)

    def add_case(self, value: Value | int, block: BasicBlock) -> None:
        """Go to `block` for this number, which must have no case yet."""
        number = self._checked_substitute(self._operands[0], value)
        self._check_block(block)
        check_cases((number,))
        draft = self._draft()
        if _case_at(draft, number):
            raise IRError(f"`switch` has the case {number} already")
        self._append(draft, number)
        self._append(draft, block)
        self._commit(draft)

    def remove_case(self, value: Value | int) -> None:
        """Drop the case for this number. The phis of its block are left as they are."""
        # The case's block must hear that it loses an edge.
        self.default._find_users()
        number, draft = operand_for(self._operands[0]._type, value), self._draft()
        at = _case_at(draft, number) if number._is_constant() else 0
        if not at:
            raise IRError(f"`switch` has no case {number}")
        self._put_all(draft, [at, at + 1], None)

    def _check_substitute(self, draft: Draft, places: list[int], new: Value) -> None:
        cases = [new for at in places if at and at % 2 == 0]
        if cases:
            check_cases((*cases, new) if _case_at(draft, new) else tuple(cases))

    def _leads_to(self, block: BasicBlock) -> bool:
        return len(self._draft().operands.find(block)) > 0

    def _copy(self) -> Instruction:
        return Switch(self.operands)


def _case_at(draft: Draft, number: Value) -> int:
    """The place of a case's number, or else 0, which is that of the condition."""
    return max(draft.operands.find(number), default=0)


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
