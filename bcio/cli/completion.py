"""The values that the shell offers after an option. Each function takes what has been typed."""

from __future__ import annotations


def targets(typed: str) -> list[str]:
    from bcio.releases import RELEASES
    from bcio.targets.consumers.table import CONSUMERS

    return [*[release.name for release in RELEASES], *CONSUMERS]


def passes(typed: str) -> list[str]:
    from bcio.transforms.registry import all_passes

    earlier, comma, _ = typed.rpartition(",")
    return [earlier + comma + each.name for each in all_passes()]
