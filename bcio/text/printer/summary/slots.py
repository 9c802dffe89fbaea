"""The GUIDs in a summary, and the numbers of its entries."""

from __future__ import annotations

from bcio.errors import FormatError
from bcio.ir.module import Module
from bcio.ir.summary import Summary, SummaryRecord, global_guid
from bcio.ir.summary import guid_of as guid_of
from bcio.records.generated import summary as records
from bcio.records.generated import tables


def listed(items: list[str]) -> str:
    return "(" + ", ".join(items) + ")"


class Slots:
    """Entries are numbered: modules, values by GUID, vtable lists by name, type ids by GUID."""

    def __init__(self, module: Module, summary: Summary) -> None:
        self.release = module.release
        self._records = summary.records
        self.version = self.number(records.VERSION)
        self.guids: dict[int, int] = {}
        self.names: dict[int, str] = {}
        #: By the first field's name, the number of fields, and the bits.
        self.flag_texts: dict[tuple[str, int, int], str] = {}
        for value_id, value in enumerate(summary.values):
            guid = summary.guids.get(value_id) or global_guid(module, value)
            self.guids[value_id] = guid
            self.names[guid] = value.name
        for record in self.all_of(records.VALUE_GUID):
            entry = records.ValueGuid(record.operands)
            self.guids[entry.value] = sum(
                [half << 32 * at for at, half in enumerate(entry.guid[::-1])]
            )
        #: By id, the path and the hash of each module.
        self.modules = _module_table(summary)
        if not self.modules and (summary.values or module._origin.hash):
            # A hash is of the bits of a file, and an edited module has none yet.
            self.modules[0] = (module.name, [] if summary.is_stale else list(module._origin.hash))
        self._modules = {
            key: at for at, key in enumerate(sorted(self.modules, key=self._path_order))
        }
        first = len(self.modules)
        self.values = {guid: at for at, guid in enumerate(sorted(set(self.guids.values())), first)}
        first += len(self.values)
        vtables = sorted(self.all_of(records.TYPE_ID_METADATA), key=lambda each: each.names[0])
        self.vtable_lists = list(enumerate(vtables, first))
        if self.release.numbers_vtable_lists_as_values:
            # A value of the same name then shares the list's number, in LLVM's text as in ours.
            renumbered = {guid_of(record.names[0]): at for at, record in self.vtable_lists}
            self.values = {guid: renumbered.get(guid, at) for guid, at in self.values.items()}
        type_ids = sorted(self.all_of(records.TYPE_ID), key=lambda each: guid_of(each.names[0]))
        self.type_ids = list(enumerate(type_ids, first + len(vtables)))
        self.count = first + len(vtables) + len(type_ids)
        self._type_ids = {guid_of(record.names[0]): at for at, record in self.type_ids}

    def all_of(self, code: int) -> list[SummaryRecord]:
        return [record for record in self._records if record.code == code]

    def operands_of(self, code: int) -> list[int]:
        return [operand for record in self.all_of(code) for operand in record.operands]

    def number(self, code: int) -> int:
        return (self.operands_of(code) or [0])[0]

    def guid(self, value_id: int) -> int:
        if value_id not in self.guids:
            raise FormatError(f"the summary refers to value {value_id}, which is not defined")
        return self.guids[value_id]

    def value(self, value_id: int) -> str:
        return f"^{self.values[self.guid(value_id)]}"

    def module(self, module_id: int) -> str:
        if module_id not in self._modules:
            raise FormatError(f"the summary refers to module {module_id}, which is not defined")
        return f"^{self._modules[module_id]}"

    def module_ids(self) -> list[int]:
        return list(self._modules)

    def type_id(self, guid: int, otherwise: str) -> str:
        return f"^{self._type_ids[guid]}" if guid in self._type_ids else f"{otherwise}{guid}"

    def _path_order(self, module_id: int) -> tuple[str, int]:
        return self.modules[module_id][0] if self.release.sorts_summary_modules else "", module_id


def _module_table(summary: Summary) -> dict[int, tuple[str, list[int]]]:
    table: dict[int, tuple[str, list[int]]] = {}
    words: list[int] = []
    for record in summary.modules or []:
        if record.code == tables.MST_ENTRY:
            entry = tables.MstEntry(record.operands)
            words = []
            table[entry.module] = (entry.path, words)
        else:
            words += record.operands
    return table
