"""LLVM's releases, and spans of them. The named spans are in `generated/spans.py`."""

# build: compile

from bcio.releases.release import (
    DEFAULT,
    NEWEST,
    OLDEST,
    RELEASES,
    Release,
    is_stock_producer,
    newer_release,
    release_at,
    version_in_producer,
)
from bcio.releases.span import FOREVER, OLDEST_VERSION, Span

__all__ = [
    "DEFAULT", "FOREVER", "NEWEST", "OLDEST", "OLDEST_VERSION", "RELEASES", "Release", "Span",
    "is_stock_producer", "newer_release", "release_at", "version_in_producer",
]  # fmt: skip
