"""A module's ThinLTO summary, kept as it was read."""

from __future__ import annotations

from dataclasses import dataclass, field

from bcio.ir.globals import GlobalValue


@dataclass
class SummaryRecord:
    """`names` replaces the leading pairs of operands that were ranges of the string table."""

    code: int
    operands: list[int]
    names: list[str] = field(default_factory=list)


@dataclass
class Summary:
    """It describes the module as it was read, and is dropped once the module differs."""

    block_id: int
    records: list[SummaryRecord]
    #: The globals, by the value ids that the records use.
    values: list[GlobalValue]
