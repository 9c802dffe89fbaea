"""Which release has which intrinsic, and the attributes that it gives each.

`tools/generate_intrinsics.py` writes the tables in `intrinsics/`, one for each machine. A row has a
name, and then `version:list` for each release where something changed: `list` is a line of
`attribute_lists.txt`, with a `*` if the name takes type suffixes, or `-` once it is gone.
"""

from __future__ import annotations

import os
from typing import Final

from bcio.releases import FOREVER, Release, Span
from bcio.releases.generated.capabilities import Capabilities

GENERIC: Final = "generic"
_OPTIONAL_SUFFIXES: Final = 700
_MACHINES: Final = frozenset(
    "aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86"
    " xcore".split()
)


class Intrinsic(Span):
    """An intrinsic, by its name without type suffixes, and the releases that have it."""

    def __init__(self, name: str, row: str) -> None:
        pairs = [change.split(":") for change in row.split()]
        self._changes = [(int(version), state) for version, state in pairs]
        version, state = self._changes[-1]
        super().__init__(self._changes[0][0], version - 100 if state == "-" else FOREVER)
        self.name = name
        #: Whether any release adds type suffixes to the name.
        self.is_overloaded = "*" in row

    def has(self, release: Capabilities) -> bool:
        return self._state(release) != "-"

    def accepts(self, has_suffix: bool, release: Release) -> bool:
        if self.is_overloaded_in(release):
            return has_suffix or release.version >= _OPTIONAL_SUFFIXES
        return not has_suffix

    def is_overloaded_in(self, release: Release) -> bool:
        return self._state(release).endswith("*")

    def attributes_in(self, release: Release) -> list[list[str]]:
        """Those of the function, the result and each parameter: `name`, `name=1` or `name=0:4`."""
        line = _lines("attribute_lists")[int(self._state(release).rstrip("*"))]
        return [group.split() for group in line.split("|")]

    def _state(self, release: Capabilities) -> str:
        current = "-"
        for version, state in self._changes:
            if version <= release.version:
                current = state
        return current


_files: Final[dict[str, list[str]]] = {}
_rows: Final[dict[str, dict[str, str]]] = {}


def family_of(name: str) -> str:
    """The machine that an `llvm.*` name belongs to, or GENERIC."""
    first = name.removeprefix("llvm.").partition(".")[0]
    return first if first in _MACHINES else GENERIC


def is_machine_specific(name: str) -> bool:
    return family_of(name) != GENERIC


def find_intrinsic(name: str, release: Release | None = None) -> Intrinsic | None:
    """The intrinsic that a function of this name is, in that release or else in any."""
    if not name.startswith("llvm."):
        return None
    rows = _rows_of(family_of(name))
    whole = base = name.removeprefix("llvm.")
    while base:
        if base in rows:
            found = Intrinsic("llvm." + base, rows[base])
            if release is None and (base == whole or found.is_overloaded):
                return found
            if release is not None and found.has(release):
                # Like LLVM, go by the longest name alone.
                return found if found.accepts(base != whole, release) else None
        base = base.rpartition(".")[0]
    return None


def is_known_intrinsic(name: str, release: Release) -> bool:
    return find_intrinsic(name, release) is not None


def _rows_of(family: str) -> dict[str, str]:
    if family not in _rows:
        parts = [line.partition(" ") for line in _lines(family)]
        _rows[family] = {name: row for name, _, row in parts}
    return _rows[family]


def _lines(table: str) -> list[str]:
    if table not in _files:
        path = os.path.join(os.path.dirname(__file__), "intrinsics", table + ".txt")
        with open(path, encoding="ascii") as file:
            _files[table] = file.read().splitlines()
    return _files[table]
