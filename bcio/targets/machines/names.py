"""The processors and features that each release knows. `generated/README.md` shows the tables."""

from __future__ import annotations

import re
from functools import cache
from typing import Final, NamedTuple

from bcio.releases import FOREVER, OLDEST_VERSION, Release, Span
from bcio.targets.machines.tables import read_table

#: Series in which each member can run what was made for those of lower numbers.
_SERIES: Final = {
    "nvptx": [r"sm_(\d+)[af]?", r"ptx(\d+)"],
    "aarch64": [r"v8\.(\d)a"],
    "arm": [r"v8\.(\d)a", r"armv8\.(\d)-a"],
    "powerpc": [r"pwr(\d+)"],
    "systemz": [r"z(\d\d)", r"arch(\d+)"],
    "bpf": [r"v(\d)"],
}


class _Entry(NamedTuple):
    releases: Span
    features: list[str]


class Names:
    """A family's processors or features, as one release knows them."""

    def __init__(self, table: str, family: str, release: Release) -> None:
        self._entries = _entries_of(table, family)
        self._series = _SERIES.get(family, [])
        self._release = release

    def lacks(self, name: str) -> bool:
        """Whether other releases know the name, and this one does not. A vendor's own is not."""
        return name in self._entries and not self.has(name)

    def has(self, name: str) -> bool:
        return name in self._entries and self._entries[name].releases.has(self._release)

    def features_of(self, processor: str) -> list[str]:
        return self._entries[processor].features

    def nearest(self, name: str) -> str | None:
        """The last before it in its series that the release knows, or else the first after."""
        for pattern in self._series:
            if own := re.fullmatch(pattern, name):
                matches = [re.fullmatch(pattern, each) for each in self._entries if self.has(each)]
                # Of two with one number, the longer name is for that very model alone.
                known = sorted([(int(m[1]), -len(m[0]), m[0]) for m in matches if m])
                lower = [each for each in known if each[0] <= int(own[1])]
                return lower[-1][2] if lower else known[0][2] if known else None
        return None


@cache
def _entries_of(table: str, family: str) -> dict[str, _Entry]:
    entries = {}
    for line in read_table(table).splitlines():
        if line.startswith(family + " "):
            _, name, releases, *features = line.split()
            first, last = releases.split("..")
            since = Release.get(first).version if first else OLDEST_VERSION
            until = Release.get(last).version if last else FOREVER
            entries[name] = _Entry(Span(since, until), features)
    return entries
