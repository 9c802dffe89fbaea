"""What a summary says of a function in the records ahead of the function's own."""

from __future__ import annotations

from typing import Final

from bcio.errors import FormatError
from bcio.ir.summary import SummaryRecord
from bcio.records.generated import summary as records
from bcio.records.operand_queue import OperandQueue
from bcio.records.runtime import sign_extend, to_signed
from bcio.text.printer.summary.slots import Slots, listed

_VIRTUAL_CALLS: Final = {
    records.TYPE_TEST_ASSUME_VCALLS: "typeTestAssumeVCalls",
    records.TYPE_CHECKED_LOAD_VCALLS: "typeCheckedLoadVCalls",
}
_CONSTANT_CALLS: Final = {
    records.TYPE_TEST_ASSUME_CONST_VCALL: "typeTestAssumeConstVCalls",
    records.TYPE_CHECKED_LOAD_CONST_VCALL: "typeCheckedLoadConstVCalls",
}
_TYPE_PARTS: Final = ("typeTests", *_VIRTUAL_CALLS.values(), *_CONSTANT_CALLS.values())
_ALLOCATIONS: Final = (
    records.PERMODULE_ALLOC_INFO,
    records.COMBINED_ALLOC_INFO,
    records.COMBINED_ALLOC_INFO_NO_CONTEXT,
)
_CALL_SITES: Final = (records.PERMODULE_CALLSITE_INFO, records.COMBINED_CALLSITE_INFO)
_ALLOCATION_TYPES: Final = {0: "none", 1: "notcold", 2: "cold", 4: "hot"}
# The versions of the summary that changed the memory profile's records.
_COUNTS_CONTEXTS: Final = 10
_SHARES_STACKS: Final = 12
_FOLLOWS_FUNCTION: Final = 13


class FunctionDetails:
    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        self._parts: dict[str, list[str]] = {}
        self._stack_ids = slots.operands_of(records.STACK_IDS)
        if slots.version >= _SHARES_STACKS:
            halves = self._stack_ids
            self._stack_ids = [halves[at - 1] << 32 | halves[at] for at in range(1, len(halves), 2)]
        self._stacks = slots.operands_of(records.CONTEXT_RADIX_TREE_ARRAY)

    def add(self, record: SummaryRecord) -> None:
        code, queue = record.code, OperandQueue(record.operands)
        if code == records.TYPE_TESTS:
            for guid in record.operands:
                self._add("typeTests", self.slots.type_id(guid, ""))
        elif code in _VIRTUAL_CALLS:
            while queue:
                self._add(_VIRTUAL_CALLS[code], self._virtual_function(queue))
        elif code in _CONSTANT_CALLS:
            parts = [self._virtual_function(queue)]
            parts += ["args: " + numbers(queue.take_rest())] if queue else []
            self._add(_CONSTANT_CALLS[code], listed(parts))
        elif code == records.PARAM_ACCESS:
            while queue:
                self._add("params", self._parameter(queue))
        elif code in _CALL_SITES:
            self._add("callsites", self._call_site(queue, code == records.COMBINED_CALLSITE_INFO))
        elif code in _ALLOCATIONS:
            self._add("allocs", self._allocation(queue, code))

    def take(self) -> list[str]:
        """The fields of the function whose record has come."""
        parts, self._parts = self._parts, {}
        types = [f"{name}: {listed(parts[name])}" for name in _TYPE_PARTS if name in parts]
        if types:
            parts["typeIdInfo"] = types
        order = ("typeIdInfo", "allocs", "callsites", "params")
        return [f"{name}: {listed(parts[name])}" for name in order if name in parts]

    def _add(self, name: str, item: str) -> None:
        self._parts.setdefault(name, []).append(item)

    def _virtual_function(self, queue: OperandQueue) -> str:
        return f"vFuncId: ({self.slots.type_id(queue.take(), 'guid: ')}, offset: {queue.take()})"

    def _parameter(self, queue: OperandQueue) -> str:
        parts = [f"param: {queue.take()}", _offsets(queue)]
        calls = []
        for _ in range(queue.take()):
            parameter, callee = queue.take(), self.slots.value(queue.take())
            calls.append(f"(callee: {callee}, param: {parameter}, {_offsets(queue)})")
        return listed([*parts, "calls: " + listed(calls)] if calls else parts)

    def _call_site(self, queue: OperandQueue, is_combined: bool) -> str:
        value_id = queue.take()
        callee = self.slots.value(value_id) if value_id in self.slots.guids else "null"
        if is_combined:
            frames, versions = queue.take_many(2)
            stack, clones = queue.take_many(frames), queue.take_many(versions)
        else:
            stack, clones = queue.take_rest(), [0]
        return f"(callee: {callee}, clones: {numbers(clones)}, {self._stack(stack)})"

    def _allocation(self, queue: OperandQueue, code: int) -> str:
        is_combined = code != records.PERMODULE_ALLOC_INFO
        is_counted = is_combined or self.slots.version >= _COUNTS_CONTEXTS
        count = queue.take() if is_counted else len(queue.operands)
        version_count = queue.take() if is_combined else 0
        contexts: list[str] = []
        while queue and len(contexts) < count:
            type = _ALLOCATION_TYPES.get(queue.take(), "none")
            if code == records.COMBINED_ALLOC_INFO_NO_CONTEXT:
                stack = []
            else:
                stack = self._shared_stack(queue.take()) if self._stacks else queue.take_counted()
            contexts.append(f"(type: {type}, {self._stack(stack)})")
        versions = [_ALLOCATION_TYPES.get(each, "none") for each in queue.take_many(version_count)]
        return f"(versions: {listed(versions or ['none'])}, memProf: {listed(contexts)})"

    def _shared_stack(self, start: int) -> list[int]:
        """A length and then frames, where a negative number skips on to a common tail."""
        queue = OperandQueue(self._stacks, start)
        frames = []
        for _ in range(queue.take()):
            frame = sign_extend(queue.take() & 0xFFFFFFFF, 32)
            if frame < 0:
                queue.at -= frame + 1
                frame = queue.take()
            frames.append(frame)
        return frames

    def _stack(self, indices: list[int]) -> str:
        if any(index >= len(self._stack_ids) for index in indices):
            raise FormatError("the summary refers to a stack frame that is not defined")
        return "stackIds: " + numbers([self._stack_ids[index] for index in indices])


def details_first(found: list[SummaryRecord], version: int) -> list[SummaryRecord]:
    """The records, with those of each memory profile ahead of their function's own."""
    if version < _FOLLOWS_FUNCTION:
        return found
    ordered: list[SummaryRecord] = []
    for record in found:
        if record.code in _CALL_SITES or record.code in _ALLOCATIONS:
            ordered.insert(-1, record)
        elif record.code != records.ALLOC_CONTEXT_IDS:
            ordered.append(record)
    return ordered


def numbers(values: list[int]) -> str:
    return listed([str(value) for value in values])


def _offsets(queue: OperandQueue) -> str:
    return f"offset: [{to_signed(queue.take())}, {to_signed(queue.take()) - 1}]"
