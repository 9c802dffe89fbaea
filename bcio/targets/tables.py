"""Generated tables of what each release says about a name."""

from __future__ import annotations

from functools import cached_property
from importlib import resources

from bcio.releases import FOREVER, OLDEST_VERSION, Release, Span


def since(first: float) -> Span:
    return Span(Release.get(first).version, FOREVER)


def until(last: float) -> Span:
    return Span(OLDEST_VERSION, Release.get(last).version)


class ReleaseTable:
    """A row has a name, and then `version:entry` for each release that changed the entry."""

    def __init__(self, package: str, file: str) -> None:
        self._file = resources.files(package).joinpath(file)

    def entry(self, name: str, release: Release) -> str:
        """Empty if the table has none."""
        found = ""
        for change in self._rows.get(name, "").split():
            version, _, entry = change.partition(":")
            if int(version) <= release.version:
                found = entry
        return found

    @cached_property
    def _rows(self) -> dict[str, str]:
        parts = [line.partition(" ") for line in self._file.read_text("ascii").splitlines()]
        return {name: row for name, _, row in parts}
