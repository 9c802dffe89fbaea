"""The casts within one function. Each value is cast to a type once, just after its definition."""

# build: compile

from __future__ import annotations

from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.edges import has_sole_entry, split_edges
from bcio.ir.flags import INBOUNDS, NO_FLAGS
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, Phi
from bcio.ir.result_types import pointee_of
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.targets.pointers.addresses import Router
from bcio.targets.pointers.constants import TypedConstants
from bcio.targets.pointers.erasure import with_pointee


def has_room_for_casts(value: Value) -> bool:
    """Not so the result of a `callbr`, nor a phi before a `catchswitch`.

    Such a value, and each phi that takes it, must be `i8*`. Other users cast it themselves.
    """
    if isinstance(value, Phi):
        last = block_of(value).last
        return last is None or last.opcode != "catchswitch"
    return not isinstance(value, Instruction) or value.opcode != "callbr"


def is_musttail(value: Value) -> bool:
    """Only one `bitcast` may come between such a call and its `ret`."""
    return isinstance(value, Call) and value.tail == "musttail"


class Casts:
    def __init__(self, function: Function, constants: TypedConstants, router: Router) -> None:
        self._entry = function.entry_block
        self.constants = constants
        self._router = router
        self._made: dict[tuple[Value, Type], Instruction] = {}
        self._last_of_head: dict[BasicBlock, Instruction | None] = {}
        self._leading_allocas: set[Value] = set()
        #: By `invoke`, the casts of its result that wait for a block on its normal edge.
        self._waiting: dict[Instruction, list[Instruction]] = {}
        entry, last = function.entry_block, None
        for instruction in entry.instructions:
            if not isinstance(instruction, Alloca):
                break
            self._leading_allocas.add(instruction)
            last = instruction
        self._last_of_head[entry] = last

    def natural(self, value: Value) -> Value:
        """The value with whatever type it has."""
        return self.constants.convert(value) if isinstance(value, Constant) else value

    def to(self, value: Value, wanted: Type, user: Instruction) -> Value:
        if isinstance(value, Constant):
            return self.constants.convert(value, wanted)
        if value.type is wanted:
            return value
        cast = self._made.get((value, wanted))
        if cast is None:
            cast = self._new_cast(value, wanted)
            if has_room_for_casts(value):
                self._made[value, wanted] = cast
                cast.location = value.location if isinstance(value, Instruction) else None
                self._put_after(value, cast)
            else:
                Builder(user).insert(cast)
        return cast

    def to_each(
        self, values: tuple[Value, ...], types: list[Type], user: Instruction
    ) -> list[Value]:
        return [self.to(value, types[at], user) for at, value in enumerate(values)]

    def to_pointee(self, value: Value, pointee: Type, user: Instruction) -> Value:
        """What is no pointer, nor a vector of them, stays as it is."""
        if not isinstance(value.type.scalar, PointerType):
            return self.natural(value)
        return self.to(value, with_pointee(value.type, pointee), user)

    def finish(self) -> None:
        """Split all the edges at once, since many may lead to the same phis."""
        middles = split_edges([(block_of(each), each.successors[0]) for each in self._waiting])
        for middle, casts in zip(middles, self._waiting.values(), strict=True):
            for cast in casts:
                middle.insert(cast, middle.first)

    def _new_cast(self, value: Value, wanted: Type) -> Instruction:
        if isinstance(value.type, PointerType) and isinstance(wanted, PointerType):
            indices = self._router.to_leading(value.type, pointee_of(wanted))
            if indices is not None and not is_musttail(value):
                # Old releases make `inbounds` poison if the pointer dangles, even with no offset.
                flags = INBOUNDS if isinstance(value, Alloca) else NO_FLAGS
                return GetElementPtr(wanted, pointee_of(value.type), (value, *indices), flags)
        return Instruction("bitcast", wanted, (value,))

    def _put_after(self, value: Value, cast: Instruction) -> None:
        if not isinstance(value, Instruction) or value in self._leading_allocas:
            self._put_after_head(self._entry, cast)
        elif isinstance(value, Phi):
            self._put_after_head(block_of(value), cast)
        elif value.opcode != "invoke":
            cast.insert_after(value)
        elif has_sole_entry(normal := value.successors[0]):
            normal.insert(cast, normal.first, before_debug_records=True)
        else:
            self._waiting.setdefault(value, []).append(cast)

    def _put_after_head(self, block: BasicBlock, cast: Instruction) -> None:
        """Past the phis and the exception pad."""
        if block not in self._last_of_head:
            code = block.first_insertion_point
            self._last_of_head[block] = block.last if code is None else code.previous
        last = self._last_of_head[block]
        block.insert(cast, block.first if last is None else last.next, before_debug_records=True)
