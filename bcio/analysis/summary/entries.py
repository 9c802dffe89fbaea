"""What a summary says of each global, before it is put into records."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from bcio.ir.globals import GlobalValue

#: A global of the module, or the GUID of one that only a profile names.
Target = GlobalValue | int


class VirtualCall(NamedTuple):
    #: The GUID of the class's type identifier, and the offset of the slot in its vtables.
    type: int
    offset: int
    #: Whether it comes from `llvm.type.checked.load`, and not from an assumed `llvm.type.test`.
    is_checked: bool
    #: Those after `this`, if all are constant integers.
    arguments: tuple[int, ...] | None


@dataclass
class CallEdge:
    """All the calls from one function to another."""

    hotness: int = 0
    has_tail_call: bool = False


@dataclass
class Entry:
    value: GlobalValue
    #: Each word of flags is by the names in `schemas/summary.py`.
    flags: dict[str, int]
    references: list[Target] = field(default_factory=list)

    @property
    def targets(self) -> list[Target]:
        """All that a copy in another module would have to name."""
        return self.references

    def forbid_import(self) -> None:
        self.flags["notEligibleToImport"] = True


@dataclass
class FunctionEntry(Entry):
    function_flags: dict[str, int] = field(default_factory=dict)
    instruction_count: int = 0
    has_profile: bool = False
    #: Further references: what the function only loads from, and what it only stores to.
    only_read: list[Target] = field(default_factory=list)
    only_written: list[Target] = field(default_factory=list)
    calls: dict[Target, CallEdge] = field(default_factory=dict)
    type_tests: list[int] = field(default_factory=list)
    virtual_calls: list[VirtualCall] = field(default_factory=list)

    @property
    def targets(self) -> list[Target]:
        return [*self.references, *self.only_read, *self.only_written, *self.calls]


@dataclass
class VariableEntry(Entry):
    variable_flags: dict[str, int] = field(default_factory=dict)
    #: Each function in a vtable, with its offset.
    slots: list[tuple[GlobalValue, int]] = field(default_factory=list)


@dataclass
class AliasEntry(Entry):
    aliasee: GlobalValue = field(kw_only=True)


@dataclass
class Index:
    is_thin: bool
    is_split: bool
    is_unified: bool
    entries: dict[GlobalValue, Entry] = field(default_factory=dict)
    #: By type identifier, the vtables that have it, each with the offset of its address point.
    vtables: dict[str, list[tuple[int, GlobalValue]]] = field(default_factory=dict)
    block_count: int = 0
