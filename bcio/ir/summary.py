"""A module's ThinLTO summary, as records."""

# build: interpret

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final

from bcio.ir.globals import GlobalValue
from bcio.records.generated import summary as records
from bcio.support import strings

if TYPE_CHECKING:
    from bcio.ir.module import Module

# The first versions of the summary to tell what is only read, and what is only written.
READ_ONLY_VERSION: Final = 5
WRITE_ONLY_VERSION: Final = 7
#: In the operand that has a call's hotness.
TAIL_CALL_BIT: Final = 3
#: What a GUID is made from in the place of an empty name.
NO_SOURCE_FILE: Final = "<unknown>"


@dataclass
class SummaryRecord:
    code: int
    operands: list[int]
    #: The strings that pairs of operands pick from the string table, by the index of the first.
    names: dict[int, str] = field(default_factory=dict)


@dataclass
class Summary:
    """It describes the module as it was read. Once the module differs, another is computed."""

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
    #: Whether it differs from the file's even if the module is not edited.
    is_stale: bool = False
    #: Whether `add_summary` asked for it, so that it is an error to go without.
    is_requested: bool = False
    #: What the user has been told that a computed summary lacks.
    omitted: tuple[str, ...] = ()

    @property
    def version(self) -> int:
        """Zero if there are no records yet."""
        found = (each.operands for each in self.records if each.code == records.VERSION)
        return records.decode_version(next(found, [0]))


def stored_summary(module: Module) -> Summary | None:
    """The one that the module was read with or given, which an edit may have outdated."""
    return module._summary


def guid_of(name: str) -> int:
    import hashlib  # It loads OpenSSL, which most runs have no use for.

    digest = hashlib.md5(strings.encode(name), usedforsecurity=False).digest()
    return int.from_bytes(digest[:8], "little")


def global_guid(module: Module, value: GlobalValue) -> int:
    """That of a local also depends on the name of the source file."""
    name = value.name.removeprefix("\x01")
    if value.has_local_linkage:
        name = (
            (module.source_filename or NO_SOURCE_FILE) + module.release.local_name_separator + name
        )
    return guid_of(name)
