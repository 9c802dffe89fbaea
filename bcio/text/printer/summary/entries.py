"""The entries of a summary, in the order of the text."""

from __future__ import annotations

from typing import Final

from bcio.errors import BcioError
from bcio.ir.module import Module
from bcio.ir.summary import Summary, SummaryRecord, guid_of
from bcio.records.generated import summary as records
from bcio.records.operand_queue import OperandQueue
from bcio.support.strings import escape
from bcio.text.printer.summary.functions import numbers
from bcio.text.printer.summary.slots import Slots, listed
from bcio.text.printer.summary.values import value_summaries, word

_TEST_KINDS: Final = "unsat byteArray inline single allOnes unknown".split()
_TEST_CONSTANTS: Final = ("alignLog2", "sizeM1", "bitMask", "inlineBits")
_CALL_KINDS: Final = "indir singleImpl branchFunnel".split()
_RESULT_KINDS: Final = "indir uniformRetVal uniqueRetVal virtualConstProp".split()
_HASH_WORDS: Final = 5


def summary_text(module: Module, summary: Summary) -> str:
    try:
        return "\n" + "".join([line + "\n" for line in _entries(module, summary)])
    except BcioError as error:
        raise error.within("GLOBALVAL_SUMMARY block").within(module._origin.place) from None


def _entries(module: Module, summary: Summary) -> list[str]:
    slots = Slots(module, summary)
    lines = []
    for module_id in slots.module_ids():
        path, words = slots.modules[module_id]
        digest = numbers(words or [0] * _HASH_WORDS)
        lines.append(
            f'{slots.module(module_id)} = module: (path: "{escape(path)}", hash: {digest})'
        )
    summaries = value_summaries(summary, slots)
    for guid, slot in slots.values.items():
        name = slots.names.get(guid)
        parts = [f'name: "{escape(name)}"' if name else f"guid: {guid}"]
        parts += ["summaries: " + listed(summaries[guid])] if guid in summaries else []
        lines.append(f"^{slot} = gv: {listed(parts)}" + (f" ; guid = {guid}" if name else ""))
    for slot, record in slots.type_ids:
        lines.append(_named_entry(slot, "typeid", record, _resolutions(record)))
    for slot, record in slots.vtable_lists:
        queue, vtables = OperandQueue(record.operands, 2), []
        while queue:
            vtables.append(f"(offset: {queue.take()}, {slots.value(queue.take())})")
        lines.append(_named_entry(slot, "typeidCompatibleVTable", record, vtables))
    if module.release.prints_summary_totals:
        flags = slots.number(records.FLAGS)
        totals = [f"flags: {flags}"] if flags else []
        totals.append(f"blockcount: {slots.number(records.BLOCK_COUNT)}")
        lines += [f"^{slot} = {total}" for slot, total in enumerate(totals, slots.count)]
    return lines


def _named_entry(slot: int, kind: str, record: SummaryRecord, parts: list[str]) -> str:
    name = record.names[0]
    body = f'name: "{escape(name)}", summary: {listed(parts)}'
    return f"^{slot} = {kind}: ({body}) ; guid = {guid_of(name)}"


def _resolutions(record: SummaryRecord) -> list[str]:
    queue = OperandQueue(record.operands, 2)
    test = [f"kind: {word(_TEST_KINDS, queue.take())}", f"sizeM1BitWidth: {queue.take()}"]
    constants = zip(_TEST_CONSTANTS, queue.take_many(len(_TEST_CONSTANTS)), strict=True)
    test += [f"{name}: {number}" for name, number in constants if number]
    calls = []
    while queue:
        offset, kind = queue.take(), word(_CALL_KINDS, queue.take())
        parts = [f"kind: {kind}"]
        if kind == "singleImpl":
            parts.append(f'singleImplName: "{escape(record.names[queue.at])}"')
        queue.take_many(2)
        results = [_result_by_arguments(queue) for _ in range(queue.take())]
        parts += ["resByArg: " + listed(results)] if results else []
        calls.append(f"(offset: {offset}, wpdRes: {listed(parts)})")
    return [
        "typeTestRes: " + listed(test),
        *(["wpdResolutions: " + listed(calls)] if calls else []),
    ]


def _result_by_arguments(queue: OperandQueue) -> str:
    arguments = numbers(queue.take_counted())
    number, info, byte, bit = queue.take_many(4)
    kind = word(_RESULT_KINDS, number)
    parts = [f"kind: {kind}"]
    parts += [f"info: {info}"] if kind.endswith("RetVal") else []
    parts += [f"byte: {byte}, bit: {bit}"] if byte or bit else []
    return f"args: {arguments}, byArg: {listed(parts)}"
