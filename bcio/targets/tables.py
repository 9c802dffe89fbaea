"""Generated tables of what each release says about a name."""

from __future__ import annotations

from bcio.releases import FOREVER, OLDEST_VERSION, Release, Span


def since(first: float) -> Span:
    return Span(Release.get(first).version, FOREVER)


def until(last: float) -> Span:
    return Span(OLDEST_VERSION, Release.get(last).version)
