"""What all instructions have: an opcode, flags, metadata, a name and a place in a block."""

# build: optimise

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Final, cast

from bcio.errors import IRError
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.flags import NO_FLAGS, Flags, FlagWords
from bcio.ir.metadata import Attachments, MDNode, as_metadata, find_attachment, with_attachment
from bcio.ir.operand_rules import check_shuffle_mask, checked_flags, kind_of
from bcio.ir.result_types import as_vector
from bcio.ir.snapshots import Snapshot
from bcio.ir.type_rules import result_type
from bcio.ir.types import Type
from bcio.ir.values import User, Value, check_text
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.generated.literals import Opcode
from bcio.records.kinds import InstructionKind
from bcio.releases import NEWEST

if TYPE_CHECKING:
    from bcio.ir.blocks import BasicBlock
    from bcio.ir.functions import Function
    from bcio.ir.maybe import MaybeNone

__all__ = ["Instruction"]

TERMINATORS: Final = frozenset([name for name, kind in INSTRUCTIONS.items() if kind.is_terminator])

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
        """A snapshot of the blocks that a terminator may go to, once for each edge."""
        return Snapshot(blocks_among(self._edges()) if self._opcode in TERMINATORS else ())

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
