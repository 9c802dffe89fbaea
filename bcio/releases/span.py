"""A run of releases."""

from __future__ import annotations

from typing import Final

from bcio.errors import TargetError
from bcio.releases.generated.capabilities import VERSIONS, Capabilities

OLDEST_VERSION: Final = VERSIONS[0]
FOREVER: Final = 9900


class Span:
    """The releases from `since` to `until`, by `Release.version`."""

    def __init__(self, since: int, until: int) -> None:
        self.since = since
        self.until = until

    def has(self, release: Capabilities) -> bool:
        """Whether `release` is one of the releases that have this."""
        return self.since <= release.version <= self.until

    def require(self, release: Capabilities, what: str) -> None:
        """Refuse `what` unless `release` is one of these releases."""
        if not self.has(release):
            raise self.refusal(release, what)

    def refusal(self, release: Capabilities, what: str) -> TargetError:
        """The error for `what` in a release that lacks it, which says when it came or went."""
        if release.version < self.since:
            return TargetError(f"{release} has no {what}: it came in LLVM {number_of(self.since)}")
        last = max([each for each in VERSIONS if each <= self.until], default=OLDEST_VERSION)
        return TargetError(f"{release} has no {what}: it went after LLVM {number_of(last)}")


def number_of(version: int) -> str:
    """A release as LLVM numbers it: "3.7" or "14"."""
    major, minor = divmod(version, 100)
    return f"{major}.{minor}" if minor else str(major)
