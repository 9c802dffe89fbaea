"""From the entries of a summary to its records."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.summary.entries import (
    AliasEntry,
    CallEdge,
    FunctionEntry,
    Index,
    Target,
    VariableEntry,
)
from bcio.ir.globals import GlobalIFunc
from bcio.ir.module import Module
from bcio.ir.summary import (
    READ_ONLY_VERSION,
    TAIL_CALL_BIT,
    WRITE_ONLY_VERSION,
    Summary,
    SummaryRecord,
    global_guid,
)
from bcio.records.generated import blocks, summary_fields
from bcio.records.generated import summary as records
from bcio.releases.generated import spans
from bcio.support import strings

# The first version of the summary with a GUID in two halves.
_HALVED_GUIDS: Final = 11
_SPLIT_BIT: Final = 3
_UNIFIED_BIT: Final = 9
#: The record for virtual calls, and that for one with constant arguments, by `is_checked`.
_VIRTUAL_CALLS: Final = {
    False: (records.TYPE_TEST_ASSUME_VCALLS, records.TYPE_TEST_ASSUME_CONST_VCALL),
    True: (records.TYPE_CHECKED_LOAD_VCALLS, records.TYPE_CHECKED_LOAD_CONST_VCALL),
}


def encode_index(module: Module, index: Index, version: int) -> Summary:
    return _Encoder(module, version).encode(index)


class _Encoder:
    def __init__(self, module: Module, version: int) -> None:
        self.release, self.version = module.release, version
        self.values = module.global_values
        self.guids = [global_guid(module, value) for value in self.values]
        self.module = module
        self.ids: dict[Target, int] = {}
        for at, value in enumerate(self.values):
            # LLVM's reader of summaries does not number ifuncs, and crashes on the id of one.
            if not isinstance(value, GlobalIFunc):
                self.ids[value] = self.ids[self.guids[at]] = at
        self.next_id = len(self.values)
        self.records: list[SummaryRecord] = []

    def encode(self, index: Index) -> Summary:
        self._add(records.VERSION, [self.version])
        if spans.SUMMARY_TELLS_OF_SPLITTING.has(self.release):
            is_unified = index.is_unified and spans.SUMMARY_TELLS_OF_UNIFIED_LTO.has(self.release)
            self._add(records.FLAGS, [index.is_split << _SPLIT_BIT | is_unified << _UNIFIED_BIT])
        for entry in index.entries.values():
            for target in entry.targets:
                if target not in self.ids:
                    self._add_guid(target)
        for entry in index.entries.values():
            head = [self.ids[entry.value], self._word(entry.flags, summary_fields.VALUE_FLAGS)]
            if isinstance(entry, FunctionEntry):
                self._add_type_checks(entry)
                self._add_function(entry, head)
            elif isinstance(entry, VariableEntry):
                self._add_variable(entry, head)
            elif isinstance(entry, AliasEntry):
                self._add(records.ALIAS, [*head, self.ids[entry.aliasee]])
        for name in sorted(index.vtables, key=strings.encode):
            pairs = [part for at, vtable in index.vtables[name] for part in (at, self.ids[vtable])]
            operands = records.encode_type_id_metadata(0, 0, pairs)
            self.records.append(SummaryRecord(records.TYPE_ID_METADATA, operands, {0: name}))
        if index.block_count and spans.SUMMARY_COUNTS_BLOCKS.has(self.release):
            self._add(records.BLOCK_COUNT, [index.block_count])
        block = blocks.GLOBALVAL_SUMMARY if index.is_thin else blocks.FULL_LTO_GLOBALVAL_SUMMARY
        return Summary(block, self.records, self.values, guids=dict(enumerate(self.guids)))

    def _add(self, code: int, operands: list[int]) -> None:
        self.records.append(SummaryRecord(code, operands))

    def _word(self, flags: dict[str, int], fields: list[tuple[str, int, int, int]]) -> int:
        known = [(name, shift) for name, shift, _, since in fields if self.release.version >= since]
        return sum(flags.get(name, 0) << shift for name, shift in known)

    def _add_guid(self, target: Target) -> None:
        guid = target if isinstance(target, int) else global_guid(self.module, target)
        parts = list(divmod(guid, 1 << 32)) if self.version >= _HALVED_GUIDS else [guid]
        self._add(records.VALUE_GUID, records.encode_value_guid(self.next_id, parts))
        self.ids[target] = self.ids[guid] = self.next_id
        self.next_id += 1

    def _add_type_checks(self, entry: FunctionEntry) -> None:
        if entry.type_tests:
            self._add(records.TYPE_TESTS, list(dict.fromkeys(entry.type_tests)))
        for is_checked, (code, constant_code) in _VIRTUAL_CALLS.items():
            slots: list[int] = []
            for call in dict.fromkeys(entry.virtual_calls):
                if call.is_checked == is_checked and call.arguments is None:
                    slots += (call.type, call.offset)
                elif call.is_checked == is_checked and call.arguments is not None:
                    self._add(constant_code, [call.type, call.offset, *call.arguments])
            if slots:
                self._add(code, slots)

    def _add_function(self, entry: FunctionEntry, head: list[int]) -> None:
        # A profile may name by its GUID what the code names too.
        other = dict.fromkeys(self.ids[each] for each in entry.references)
        read, written = [
            dict.fromkeys(self.ids[each] for each in part if self.ids[each] not in other)
            for part in (entry.only_read, entry.only_written)
        ]
        edges: dict[int, CallEdge] = {}
        for callee, edge in entry.calls.items():
            merged = edges.setdefault(self.ids[callee], CallEdge())
            merged.hotness = max(merged.hotness, edge.hotness)
            merged.has_tail_call |= edge.has_tail_call
        references = [*other, *read, *written]
        flags = self._word(entry.function_flags, summary_fields.FUNCTION_FLAGS)
        operands = [*head, entry.instruction_count, flags, len(references)]
        operands += [len(read)] if self.version >= READ_ONLY_VERSION else []
        operands += [len(written)] if self.version >= WRITE_ONLY_VERSION else []
        operands += references
        marks_tails = spans.SUMMARY_MARKS_TAIL_CALLS.has(self.release)
        if not marks_tails and not entry.has_profile:
            self._add(records.PERMODULE, [*operands, *edges])
            return
        for value_id, edge in edges.items():
            is_tail = marks_tails and edge.has_tail_call
            operands += (value_id, edge.hotness | is_tail << TAIL_CALL_BIT)
        self._add(records.PERMODULE_PROFILE, operands)

    def _add_variable(self, entry: VariableEntry, head: list[int]) -> None:
        if self.version >= READ_ONLY_VERSION:
            fields = summary_fields.VARIABLE_FLAGS + summary_fields.VTABLE_FLAGS
            head = [*head, self._word(entry.variable_flags, fields)]
        references = sorted(self.ids[each] for each in entry.references)
        if not entry.slots:
            self._add(records.PERMODULE_GLOBALVAR_INIT_REFS, head + references)
            return
        slots = [part for function, at in entry.slots for part in (self.ids[function], at)]
        operands = [*head, len(references), *references, *slots]
        self._add(records.PERMODULE_VTABLE_GLOBALVAR_INIT_REFS, operands)
