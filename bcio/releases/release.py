"""The LLVM releases that bcio knows. `schemas/releases/` declares what sets them apart."""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import TargetError
from bcio.releases.generated import spans
from bcio.releases.generated.capabilities import DEFAULT_VERSION, VERSIONS, Capabilities
from bcio.releases.span import number_of
from bcio.support.frozen import enforce_final

__all__ = ["RELEASES", "Release"]


class Release(Capabilities):
    """One LLVM release. There is one object for each: get it with `Release.get`."""

    def __init__(self, version: int) -> None:
        super().__init__(version)
        self.major: Final = version // 100
        self.minor: Final = version % 100
        #: "3.7" or "22".
        self.number: Final = number_of(version)
        #: The spelling that `--target` takes.
        self.name: Final = f"llvm-{self.number}"
        #: The identification string of a file that bcio makes for this release.
        self.producer: Final = f"LLVM{self.major}.{self.minor}.0_bcio"

        self.max_alignment: Final = 1 << (32 if spans.HUGE_ALIGNMENTS.has(self) else 29)
        #: What stands between the file's name and a local symbol's, in the string behind a GUID.
        self.local_name_separator: Final = ";" if self.separates_local_names_by_semicolon else ":"

    @staticmethod
    def get(release: Release | str | int | float) -> Release:
        """The release that "llvm-14", "14", 14 or 3.7 names."""
        if isinstance(release, Release):
            return release
        found = _BY_NUMBER.get(str(release).lower().removeprefix("llvm-").removesuffix(".0"))
        if found is None:
            known = f"{OLDEST.name} to {NEWEST.name}"
            raise TargetError(f"unknown release {str(release)!r}: bcio knows {known}")
        return found

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return release_at, (self.version,)

    def __str__(self) -> str:
        return f"LLVM {self.number}"

    def __repr__(self) -> str:
        return f"<Release {self.name}>"


#: Every release that bcio knows, oldest first.
RELEASES: Final = tuple([Release(version) for version in VERSIONS])
OLDEST: Final = RELEASES[0]
NEWEST: Final = RELEASES[-1]
DEFAULT: Final = RELEASES[VERSIONS.index(DEFAULT_VERSION)]
_BY_NUMBER: Final = {release.number: release for release in RELEASES}
_PRODUCER: Final = re.compile(r"LLVM(\d{1,3})\.(\d{1,3})")


def release_at(version: int) -> Release:
    """The newest known release that is no newer than `version`, or else the oldest."""
    for release in reversed(RELEASES):
        if release.version <= version:
            return release
    return OLDEST


def is_stock_producer(producer: str) -> bool:
    """Whether a release of LLVM wrote the file, and not a vendor's fork or a build between two."""
    return _PRODUCER.match(producer) is not None and "svn" not in producer and "git" not in producer


def version_in_producer(producer: str) -> int | None:
    """The version that an identification string such as "LLVM14.0.6" states, if it states one."""
    match = _PRODUCER.match(producer)
    if match is None:
        return None
    major = int(match[1])
    return major * 100 + (int(match[2]) if major == 3 else 0)


def newer_release(producer: str | None) -> str:
    """The number of the release that a producer states, if that is too new to be known."""
    stated = version_in_producer(producer or "")
    return number_of(stated) if stated is not None and stated > NEWEST.version else ""


enforce_final(Release)
