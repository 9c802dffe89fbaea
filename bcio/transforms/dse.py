"""`dse`: remove stores that are overwritten, that are never read, or that change nothing.

One walk goes backwards through the function. It knows which bytes every path from here overwrites
before it reads them, and which of the function's own objects some path may still read.
"""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.aliasing import (
    AliasAnalysis,
    MemoryLocation,
    is_block_operation,
    is_from_outside,
    is_identified,
)
from bcio.analysis.captures import may_be_captured
from bcio.analysis.control_flow import postorder
from bcio.analysis.effects import (
    READS,
    intrinsic_name,
    is_lifetime_marker,
    is_ordered,
    may_read_memory,
    may_throw,
)
from bcio.analysis.objects import freed_pointer, object_size
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantInt
from bcio.ir.functions import Argument, Function
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess
from bcio.ir.values import Value
from bcio.transforms.remarks import emit_remark
from bcio.transforms.utils.erasing import erase_with_operands, module_of
from bcio.transforms.utils.known_values import known_values

# How many places and objects are followed at once, which keeps the time linear.
_MAX_PLACES: Final = 32
_MAX_OBJECTS: Final = 4096
_ALL: Final = -1


def remove_dead_stores(function: Function) -> bool:
    aliasing = AliasAnalysis(function)
    known = known_values(function, aliasing)
    redundant: list[Instruction] = [
        each for each, value in known.items() if _is_plain_store(each) and each.operands[0] is value
    ]
    # These go first, since such a store must not count as overwriting another.
    _erase(redundant, "Unchanged", "the memory holds this value already")
    dead = _Search(function, aliasing).run()
    _erase(dead, "NeverRead", "nothing reads what is stored here")
    return bool(redundant or dead)


def _erase(stores: list[Instruction], name: str, reason: str) -> None:
    for store in stores:
        emit_remark("Passed", "dse", name, store, reason)
    erase_with_operands(stores)


def _is_plain_store(instruction: Instruction) -> bool:
    return instruction.opcode == "store" and not is_ordered(instruction)


class _Future:
    """What happens from some point on."""

    def __init__(self, overwritten: list[MemoryLocation], live: int) -> None:
        #: A location with no size stands for all that is freed at its base.
        self.overwritten = overwritten
        #: A bit for each local object that may be read.
        self.live = live


class _Search:
    def __init__(self, function: Function, aliasing: AliasAnalysis) -> None:
        self._function, self._aliasing = function, aliasing
        self._layout = module_of(function).layout
        objects: list[Value] = [each for each in function.arguments if "byval" in each.attributes]
        objects += [each for each in function.entry_block.instructions if isinstance(each, Alloca)]
        objects += [each for each in function.instructions if self._is_lost_allocation(each)]
        self._bits = {each: 1 << index for index, each in enumerate(objects[:_MAX_OBJECTS])}
        self._escaped = sum([b for each, b in self._bits.items() if not aliasing.is_private(each)])
        self._dead: list[Instruction] = []

    def run(self) -> list[Instruction]:
        order = postorder(self._function)
        reads: dict[Instruction, int] = {}
        ever_read = 0
        for block in order:
            for each in block.instructions:
                if may_read_memory(each) and not is_lifetime_marker(each):
                    reads[each] = self._objects_read_by(each)
                    ever_read |= reads[each]
        around_loop = _Future([], ever_read)
        futures: dict[BasicBlock, _Future] = {}
        for block in order:
            future = _join([futures.get(each, around_loop) for each in block.successors])
            for each in reversed(block.instructions):
                self._step(each, future, reads.get(each))
            futures[block] = future
        return self._dead

    def _is_lost_allocation(self, instruction: Instruction) -> bool:
        """Whether this is heap memory that nothing can reach once the function has ended."""
        return (
            isinstance(instruction, Call)
            and is_identified(instruction)
            and self._aliasing.is_hidden_from_calls(instruction)
            and not may_be_captured(instruction, ("icmp",))
        )

    def _step(self, instruction: Instruction, future: _Future, reads: int | None) -> None:
        written = self._written_by(instruction)
        if written is not None:
            if self._is_dead(written, future):
                self._dead.append(instruction)
                return
            if written.size is not None:
                future.overwritten = [*future.overwritten[1 - _MAX_PLACES :], written]
        if may_throw(instruction):
            # A caller that catches the exception can read all but this function's own objects.
            future.overwritten = [
                each
                for each in future.overwritten
                if each.base in self._bits or self._aliasing.is_hidden_from_calls(each.base)
            ]
        if isinstance(instruction, Call) and self._ends_object(instruction, future):
            return
        if reads is not None:
            future.live |= reads
            future.overwritten = [
                each for each in future.overwritten if not self._may_read(instruction, each)
            ]

    def _may_read(self, instruction: Instruction, place: MemoryLocation) -> bool:
        # The metadata of the later store says nothing of the earlier one, which is to go.
        bare = MemoryLocation(place.address, place.objects, place.size, None)
        return self._aliasing.may_read(instruction, bare)

    def _written_by(self, instruction: Instruction) -> MemoryLocation | None:
        """What the instruction writes, if it does nothing else that matters."""
        if isinstance(instruction, MemoryAccess) and _is_plain_store(instruction):
            return self._aliasing.location_of(instruction)
        if isinstance(instruction, Call) and is_block_operation(instruction):
            length, volatile = instruction.operands[2], instruction.arguments[-1]
            is_plain = isinstance(volatile, Constant) and volatile.is_null
            if is_plain and instruction.opcode == "call" and not instruction.bundles:
                size = length.unsigned if isinstance(length, ConstantInt) else None
                return self._aliasing.location(instruction.operands[0], size)
        return None

    def _is_dead(self, written: MemoryLocation, future: _Future) -> bool:
        objects = written.objects
        if objects and all(o in self._bits and not future.live & self._bits[o] for o in objects):
            return True
        return _is_covered(written, future.overwritten)

    def _ends_object(self, call: Call, future: _Future) -> bool:
        freed = freed_pointer(call)
        if freed is not None:
            place = self._aliasing.location(freed)
            if not place.scaled:
                future.overwritten = [*future.overwritten[1 - _MAX_PLACES :], place]
            return True
        if intrinsic_name(call).startswith("llvm.lifetime.end"):
            place, size = self._aliasing.location(call.arguments[-1]), call.operands[0]
            whole = object_size(place.base, self._layout)
            is_part = isinstance(size, ConstantInt) and (whole is None or size.unsigned < whole)
            if isinstance(place.base, Alloca) and not (is_part or place.offset or place.scaled):
                future.live &= ~self._bits.get(place.base, 0)
        return False

    def _objects_read_by(self, instruction: Instruction) -> int:
        if isinstance(instruction, Call):
            elsewhere, touched = self._aliasing.effects_of(instruction)
            found = self._escaped if elsewhere & READS else 0
            for place, allowed in touched:
                if allowed & READS:
                    found |= self._objects_at(place)
            return found
        if not isinstance(instruction, MemoryAccess):
            return _ALL
        found = self._escaped if instruction.ordering not in ("", "unordered") else 0
        if instruction.operands:
            found |= self._objects_at(self._aliasing.location_of(instruction))
        return found

    def _objects_at(self, place: MemoryLocation) -> int:
        if place.objects is None:
            return _ALL
        found = 0
        for each in place.objects:
            if is_identified(each) or isinstance(each, Argument):
                found |= self._bits.get(each, 0)
            else:
                found |= self._escaped if is_from_outside(each) else _ALL
        return found


def _join(futures: list[_Future]) -> _Future:
    overwritten = futures[0].overwritten if futures else []
    live = 0
    for future in futures:
        live |= future.live
        other = future.overwritten
        if other is not overwritten:
            both = [each for each in overwritten if _is_covered(each, other)]
            both += [each for each in other if each not in both and _is_covered(each, overwritten)]
            overwritten = both[-_MAX_PLACES:]
    return _Future(overwritten, live)


def _is_covered(place: MemoryLocation, others: list[MemoryLocation]) -> bool:
    ranges: list[tuple[int, int]] = []
    for other in others:
        if other.base is place.base:
            if other.size is None:
                return True
            if other.scaled == place.scaled:
                ranges.append((other.offset, other.offset + other.size))
    if place.size is None or not ranges:
        return False
    reached = place.offset
    for start, end in sorted(ranges):
        if start <= reached:
            reached = max(reached, end)
    return reached >= place.offset + place.size
