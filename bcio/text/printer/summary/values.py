"""The summaries of functions, variables and aliases."""

from __future__ import annotations

from typing import Final

from bcio.ir.summary import READ_ONLY_VERSION, TAIL_CALL_BIT, WRITE_ONLY_VERSION, Summary
from bcio.records.generated import summary as records
from bcio.records.generated.summary_fields import (
    FUNCTION_FLAGS,
    VALUE_FLAGS,
    VARIABLE_FLAGS,
    VTABLE_FLAGS,
    WORDS,
)
from bcio.records.operand_queue import OperandQueue
from bcio.text.printer.summary.functions import FunctionDetails, details_first
from bcio.text.printer.summary.slots import Slots, listed

_Fields = list[tuple[str, int, int, int]]
_KINDS: Final = {
    records.PERMODULE: "function",
    records.PERMODULE_PROFILE: "function",
    records.PERMODULE_RELBF: "function",
    records.COMBINED: "function",
    records.COMBINED_PROFILE: "function",
    records.PERMODULE_GLOBALVAR_INIT_REFS: "variable",
    records.PERMODULE_VTABLE_GLOBALVAR_INIT_REFS: "variable",
    records.COMBINED_GLOBALVAR_INIT_REFS: "variable",
    records.ALIAS: "alias",
    records.COMBINED_ALIAS: "alias",
}
# The versions of the summary that added an operand.
_HAS_FUNCTION_FLAGS: Final = 4
_HAS_ENTRY_COUNT: Final = 6
_FREQUENCY_BITS: Final = 28


def word(words: list[str], number: int) -> str:
    """`words` are those for 0, 1 and so on."""
    return words[number] if number < len(words) else str(number)


def value_summaries(summary: Summary, slots: Slots) -> dict[int, list[str]]:
    """By GUID. A combined index may have several for one."""
    found: dict[int, list[str]] = {}
    details = FunctionDetails(slots)
    is_combined = summary.modules is not None
    for record in details_first(summary.records, slots.version):
        kind = _KINDS.get(record.code)
        if kind is None:
            details.add(record)
            continue
        queue = OperandQueue(record.operands)
        guid = slots.guid(queue.take())
        parts = ["module: " + slots.module(queue.take() if is_combined else 0)]
        parts.append("flags: " + _flags(slots, queue.take(), VALUE_FLAGS))
        if kind == "function":
            parts += _function(slots, queue, record.code, details.take(), is_combined)
        elif kind == "variable":
            parts += _variable(slots, queue, record.code)
        else:
            parts.append("aliasee: " + slots.value(queue.take()))
        found.setdefault(guid, []).append(f"{kind}: {listed(parts)}")
    return found


def _flags(slots: Slots, bits: int, fields: _Fields) -> str:
    """Few sets of flags differ, and each is spelled out once."""
    key = (fields[0][0], len(fields), bits)
    if key not in slots.flag_texts:
        slots.flag_texts[key] = listed(
            [
                f"{name}: {word(WORDS.get(name, []), bits >> shift & (1 << width) - 1)}"
                for name, shift, width, since in fields
                if slots.release.version >= since
            ]
        )
    return slots.flag_texts[key]


def _function(
    slots: Slots, queue: OperandQueue, code: int, details: list[str], is_combined: bool
) -> list[str]:
    parts = [f"insts: {queue.take()}"]
    flags = queue.take() if slots.version >= _HAS_FUNCTION_FLAGS else 0
    if flags:
        parts.append("funcFlags: " + _flags(slots, flags, FUNCTION_FLAGS))
    if is_combined and slots.version >= _HAS_ENTRY_COUNT:
        queue.take()
    count = queue.take()
    read_only = queue.take() if slots.version >= READ_ONLY_VERSION else 0
    write_only = queue.take() if slots.version >= WRITE_ONLY_VERSION else 0
    references = [slots.value(each) for each in queue.take_many(count)]
    for at in range(max(count - read_only - write_only, 0), count):
        references[at] = ("readonly " if at < count - write_only else "writeonly ") + references[at]
    calls = []
    while queue:
        calls.append(_call(slots, queue, code))
    return parts + _named("calls", calls) + details + _named("refs", references)


def _call(slots: Slots, queue: OperandQueue, code: int) -> str:
    parts = ["callee: " + slots.value(queue.take())]
    is_tail = 0
    if code == records.PERMODULE_RELBF:
        is_tail, frequency = divmod(queue.take(), 1 << _FREQUENCY_BITS)
        parts += [f"relbf: {frequency}"] if frequency else []
    elif code in (records.PERMODULE_PROFILE, records.COMBINED_PROFILE):
        is_tail, hotness = divmod(queue.take(), 1 << TAIL_CALL_BIT)
        parts += ["hotness: " + word(WORDS["hotness"], hotness)] if hotness else []
    return listed([*parts, "tail: 1"] if is_tail else parts)


def _variable(slots: Slots, queue: OperandQueue, code: int) -> list[str]:
    is_vtable = code == records.PERMODULE_VTABLE_GLOBALVAR_INIT_REFS
    parts = []
    if slots.version >= READ_ONLY_VERSION:
        fields = VARIABLE_FLAGS + VTABLE_FLAGS if is_vtable else VARIABLE_FLAGS
        parts.append("varFlags: " + _flags(slots, queue.take(), fields))
    references = queue.take_counted() if is_vtable else queue.take_rest()
    functions = []
    while queue:
        functions.append(f"(virtFunc: {slots.value(queue.take())}, offset: {queue.take()})")
    parts += _named("vTableFuncs", functions)
    return parts + _named("refs", [slots.value(each) for each in references])


def _named(name: str, items: list[str]) -> list[str]:
    return [f"{name}: {listed(items)}"] if items else []
