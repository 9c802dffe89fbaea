"""Which release a module is of: the one that its producer names, or else what its records show."""

from __future__ import annotations

from bcio.reader.file import ModuleSpan
from bcio.releases import (
    NEWEST,
    OLDEST,
    Release,
    is_stock_producer,
    release_at,
    version_in_producer,
)


def release_of(span: ModuleSpan) -> tuple[Release, bool]:
    """The module's release, and whether the file is older than any that bcio can write."""
    producer = span.producer or ""
    stated = version_in_producer(producer)
    if stated is not None and (stated > NEWEST.version or is_stock_producer(producer)):
        return release_at(stated), False
    from bcio.reader.evidence import gather_evidence

    evidence = gather_evidence(span)
    likely = evidence.written_since if stated is None else stated
    # A vendor's build, or one on the way to a release, may still write what that release dropped.
    version = max(min(likely, evidence.written_until), evidence.held_since)
    return release_at(version), span.producer is None and version <= OLDEST.version
