"""A module's ThinLTO summary, kept as it was read."""

# build: interpret

from __future__ import annotations

from dataclasses import dataclass, field

from bcio.ir.globals import GlobalValue


@dataclass
class SummaryRecord:
    code: int
    operands: list[int]
    #: The strings that pairs of operands pick from the string table, by the index of the first.
    names: dict[int, str] = field(default_factory=dict)


@dataclass
class Summary:
    """It describes the module as it was read, and is dropped once the module differs."""

    block_id: int
    records: list[SummaryRecord]
    #: The globals, by the value ids that the records use.
    values: list[GlobalValue]
    #: The table of modules, if this is the combined index of a link and so has no IR of its own.
    modules: list[SummaryRecord] | None = None
    #: The GUIDs of a combined index, which before LLVM 5 were in a symbol table.
    symbols: list[SummaryRecord] = field(default_factory=list)
    #: By value id, the GUIDs that the file lists. Any other value's follows from its name.
    guids: dict[int, int] = field(default_factory=dict)
