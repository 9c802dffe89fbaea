"""The part of a `Builder` that knows where instructions go and how operands are given."""

# build: interpret

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.debug_info import DebugRecord, DILocation
from bcio.ir.flags import FlagWords
from bcio.ir.functions import Function
from bcio.ir.instructions import EXCEPTION_PADS, Instruction, check_local_name
from bcio.ir.metadata import Metadata
from bcio.ir.operand_rules import checked_flags, kind_of
from bcio.ir.type_rules import result_type
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.releases import NEWEST, Release

if TYPE_CHECKING:
    from bcio.ir.context import Context
    from bcio.ir.module import Module

#: A value, or a Python number (None for a null pointer) where the type is plain from the rest.
Operand = Value | Metadata | int | float | None

_Made = TypeVar("_Made", bound=Instruction)


class Inserter:
    """An insertion point, and the debug location that new instructions get."""

    def __init__(self, position: BasicBlock | Instruction, *, any_release: bool = False) -> None:
        """Start at the end of a block, or just before an instruction.

        With `any_release`, it also makes what the module's release lacks, to be converted later.
        """
        self._any_release = any_release
        #: Given to each new instruction. Moving before or after an instruction takes on its own.
        self.location: DILocation | None = None
        self._block = _block_at(position)
        self._before: Instruction | None = None
        self._precedes_debug_records = False
        # Records made here while ahead of those of `_before`. The next instruction follows them.
        self._new_records: list[DebugRecord] = []
        if isinstance(position, Instruction):
            self.position_before(position)

    @property
    def block(self) -> BasicBlock:
        """The block that the next instruction goes into."""
        if self._before is None:
            return self._block
        if self._before._block is None:
            raise IRError(f"the builder stands before {self._before!r}, which is in no block now")
        return self._before._home()

    @property
    def function(self) -> Function:
        """The function that the next instruction goes into."""
        function = self.block._parent
        if function is None:
            raise IRError(f"the builder stands in {self.block!r}, which is in no function")
        return function

    @property
    def module(self) -> Module:
        """The module that the next instruction goes into."""
        module = self.function._parent
        if module is None:
            raise IRError(f"the builder stands in {self.function!r}, which is in no module")
        return module

    @property
    def context(self) -> Context:
        """The context of that module."""
        return self._block.context

    def position_at_end(self, block: BasicBlock) -> None:
        """The location stays, unless the block is in another function."""
        self._move(_only_block(block), None, False)

    def position_at_start(self, block: BasicBlock) -> None:
        """Insert at the start of the block, after its phis and exception pad."""
        self._move(_only_block(block), block.first_insertion_point, True)

    def position_before(self, instruction: Instruction) -> None:
        """Insert just before an instruction, and use its `location`."""
        self._move(_block_at(instruction), instruction, False)
        self.location = instruction.location

    def position_after(self, instruction: Instruction) -> None:
        """Insert just after an instruction, and use its `location`."""
        self._move(_block_at(instruction), instruction._next, True)
        self.location = instruction.location

    def insert(self, instruction: _Made, name: str = "") -> _Made:
        """Put in an instruction that was made in some other way, such as by `clone`."""
        block = self.block
        kind_of(instruction.opcode).require(self._release, f"`{instruction.opcode}`")
        if name and instruction.type.kind == "void":
            raise IRError(f"this `{instruction.opcode}` has no result to name {name!r}")
        check_local_name(name)
        self._check_place(block, instruction.opcode)
        block.insert(instruction, self._before, self._precedes_debug_records)
        if self._new_records:
            self._take_new_records(instruction)
        if name:
            instruction.name = name
        if instruction.location is None:
            instruction.location = self.location
        return instruction

    def __repr__(self) -> str:
        where = (
            f"at the end of {self._block!r}" if self._before is None else f"before {self._before!r}"
        )
        return f"<Builder {where}>"

    @property
    def _release(self) -> Release:
        """The release that says which instructions, flags and keywords there are."""
        return NEWEST if self._any_release else self.module.release

    def _move(self, block: BasicBlock, before: Instruction | None, is_early: bool) -> None:
        if block._parent is not self._block._parent:
            self.location = None
        self._block, self._before, self._precedes_debug_records = block, before, is_early
        self._new_records = []

    def _add_record(self, record: DebugRecord) -> None:
        before = self._before
        if before is None:
            self._block._loose_records += (record,)
        elif self._precedes_debug_records:
            at, records = len(self._new_records), before.debug_records
            before.debug_records = (*records[:at], record, *records[at:])
            self._new_records.append(record)
        else:
            before.debug_records += (record,)

    def _take_new_records(self, instruction: Instruction) -> None:
        before, made = self._before, self._new_records
        if before is not None:
            instruction.debug_records += tuple([r for r in before.debug_records if r in made])
            before.debug_records = tuple([r for r in before.debug_records if r not in made])
        self._new_records = []

    def _check_place(self, block: BasicBlock, opcode: str) -> None:
        before = self._before
        previous = block._last if before is None else before._previous
        if before is None and block.terminator is not None:
            raise IRError(f"cannot add `{opcode}` to {block!r}, which ends in {previous!r}")
        comes_first = opcode == "phi" or opcode in EXCEPTION_PADS
        if comes_first and previous is not None and previous.opcode != "phi":
            raise IRError(f"`{opcode}` must lead its block, and cannot follow {previous!r}")
        if before is None or opcode == "phi":
            return
        if before.opcode == "phi" or (before.opcode in EXCEPTION_PADS and not comes_first):
            raise IRError(f"`{opcode}` cannot come before {before!r}, which must lead its block")

    def _add(self, instruction: _Made, name: str, flags: FlagWords) -> _Made:
        if flags:
            opcode, type = instruction.opcode, instruction.type
            instruction.flags = checked_flags(opcode, type, flags, self._release)
        return self.insert(instruction, name)

    def _make(
        self,
        opcode: str,
        operands: tuple[Value, ...],
        name: str = "",
        flags: FlagWords = "",
        stated: Type | None = None,
    ) -> Instruction:
        """Add an instruction that has nothing but operands and flags."""
        type = result_type(opcode, operands, stated or self.context.void)
        return self._add(Instruction(opcode, type, operands), name, flags)

    def _value(self, value: object, role: str) -> Value:
        """An operand whose type nothing else tells."""
        if isinstance(value, (int, float)):
            example = "i32" if isinstance(value, int) else "double"
            raise IRError(f"{role} has no plain type: write `context.{example}({value})` or such")
        if not isinstance(value, Value):
            raise IRError(f"{role} must be a value, not {value!r}")
        if value.type.context is not self.context:
            raise IRError(f"{value!r} belongs to another context")
        if value.type.kind == "void":
            raise IRError(f"{role} cannot be {value!r}, which has no result")
        return value

    def _type(self, type: object, role: str) -> Type:
        if not isinstance(type, Type):
            raise IRError(f"{role} must be a type, not {type!r}")
        self.module._check_type(type)
        return type

    def _target(self, block: object) -> BasicBlock:
        if not isinstance(block, BasicBlock):
            raise IRError(f"a block is needed, not {block!r}")
        if block._parent is not self.function:
            raise IRError(f"{block!r} is not in {self.function!r}")
        if block is self.function._order.first:
            raise IRError(f"nothing may go to the entry block of {self.function!r}")
        return block


def _block_at(position: object) -> BasicBlock:
    if isinstance(position, Instruction):
        return position._home()
    if not isinstance(position, BasicBlock):
        raise IRError(f"a builder stands at a block or an instruction, not at {position!r}")
    return position


def _only_block(block: object) -> BasicBlock:
    if not isinstance(block, BasicBlock):
        raise IRError(f"a block is needed, not {block!r}")
    return block
