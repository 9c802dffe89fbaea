"""The casts within one function. Each value is cast to a type once, just after its definition."""

from __future__ import annotations

from collections.abc import Sequence

from bcio.analysis.control_flow import predecessor_map
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.flags import INBOUNDS, NO_FLAGS
from bcio.ir.functions import Function
from bcio.ir.instructions import EXCEPTION_PADS, Alloca, GetElementPtr, Instruction, Phi
from bcio.ir.result_types import pointee_of
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.targets.pointers import editing
from bcio.targets.pointers.addresses import Router
from bcio.targets.pointers.constants import TypedConstants
from bcio.targets.pointers.erasure import with_pointee

#: A block, and the instruction in it to insert after: None for its start.
_Place = tuple[BasicBlock, Instruction | None]


def has_room_for_casts(value: Value) -> bool:
    """Not so the result of a `callbr`, nor a phi before a `catchswitch`.

    Such a value, and each phi that takes it, must be `i8*`. Other users cast it themselves.
    """
    if isinstance(value, Phi):
        last = value._home()._last
        return last is None or last.opcode != "catchswitch"
    return not isinstance(value, Instruction) or value.opcode != "callbr"


def is_musttail(value: Value) -> bool:
    """Only one `bitcast` may come between such a call and its `ret`."""
    return isinstance(value, Call) and value.tail == "musttail"


class Casts:
    def __init__(self, function: Function, constants: TypedConstants, router: Router) -> None:
        self._function = function
        self._constants = constants
        self._router = router
        self._made: dict[tuple[Value, Type], Instruction] = {}
        self._last_of_head: dict[BasicBlock, Instruction | None] = {}
        self._leading_allocas: set[Value] = set()
        self._predecessors: dict[BasicBlock, list[BasicBlock]] | None = None
        #: By the block of an `invoke`, the new block on the way to its normal destination.
        self._detours: dict[BasicBlock, BasicBlock] = {}
        entry, last = function.entry_block, None
        for instruction in entry.instructions:
            if not isinstance(instruction, Alloca):
                break
            self._leading_allocas.add(instruction)
            last = instruction
        self._last_of_head[entry] = last

    def natural(self, value: Value) -> Value:
        """The value with whatever type it has."""
        return self._constants.convert(value) if isinstance(value, Constant) else value

    def to(self, value: Value, wanted: Type, user: Instruction) -> Value:
        if isinstance(value, Constant):
            return self._constants.convert(value, wanted)
        if value.type is wanted:
            return value
        cast = self._made.get((value, wanted))
        if cast is None:
            cast = self._new_cast(value, wanted)
            if has_room_for_casts(value):
                self._made[value, wanted] = cast
                cast.location = value.location if isinstance(value, Instruction) else None
                editing.insert_after(*self._place_after(value), cast)
            else:
                editing.insert_before(user, cast)
        return cast

    def to_each(self, values: Sequence[Value], types: list[Type], user: Instruction) -> list[Value]:
        return [self.to(value, type, user) for value, type in zip(values, types, strict=True)]

    def to_pointee(self, value: Value, pointee: Type, user: Instruction) -> Value:
        """What is no pointer, nor a vector of them, stays as it is."""
        if not isinstance(value.type.scalar, PointerType):
            return self.natural(value)
        return self.to(value, with_pointee(value.type, pointee), user)

    def finish(self) -> None:
        """Put the new blocks in their places."""
        if not self._detours:
            return
        order: list[BasicBlock] = []
        for block in self._function.blocks:
            order += [block, self._detours[block]] if block in self._detours else [block]
        self._function._blocks, self._function._blocks_view = order, None
        targets = {old: new.successors[0] for old, new in self._detours.items()}
        for target in dict.fromkeys(targets.values()):
            for phi in target.phis:
                phi._blocks = tuple(
                    [self._detours[b] if targets.get(b) is target else b for b in phi._blocks]
                )

    def _new_cast(self, value: Value, wanted: Type) -> Instruction:
        if isinstance(value.type, PointerType) and isinstance(wanted, PointerType):
            indices = self._router.to_leading(value.type, pointee_of(wanted))
            if indices is not None and not is_musttail(value):
                # Old releases make `inbounds` poison if the pointer dangles, even with no offset.
                flags = INBOUNDS if isinstance(value, Alloca) else NO_FLAGS
                return GetElementPtr(wanted, pointee_of(value.type), (value, *indices), flags)
        return Instruction("bitcast", wanted, (value,))

    def _place_after(self, value: Value) -> _Place:
        if not isinstance(value, Instruction) or value in self._leading_allocas:
            return self._after_head(self._function.entry_block)
        if isinstance(value, Phi):
            return self._after_head(value._home())
        if value.opcode == "invoke":
            return self._on_normal_edge(value), None
        return value._home(), value

    def _after_head(self, block: BasicBlock) -> _Place:
        """Past the phis and the exception pad."""
        if block not in self._last_of_head:
            last, following = None, block._first
            while following is not None and following.opcode in ("phi", *EXCEPTION_PADS):
                last, following = following, following._next
            self._last_of_head[block] = last
        return block, self._last_of_head[block]

    def _on_normal_edge(self, invoke: Instruction) -> BasicBlock:
        """A block that only this `invoke` returns to."""
        home, target = invoke._home(), invoke.successors[0]
        if home in self._detours:
            return target
        if self._predecessors is None:
            self._predecessors = predecessor_map(self._function)
        if len(self._predecessors[target]) == 1 and not isinstance(target._first, Phi):
            return target
        detour = self._detours[home] = BasicBlock(home.context)
        detour._parent = self._function
        jump = Instruction("br", home.context.void, (target,))
        jump.location = invoke.location
        detour._append_unregistered(jump)
        invoke._set_operands([detour if each is target else each for each in invoke._operands])
        return detour
