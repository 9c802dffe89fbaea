"""The tables of what becomes of each thing in a release that lacks it."""

from __future__ import annotations

from schemas import fates
from schemas.operands import version

_OF_KEYWORDS = ("ATTRIBUTES", "METADATA_KINDS", "BUNDLES", "INTRINSICS")
_OF_STRINGS = ("STRING_ATTRIBUTES", "MODULE_FLAGS", "OTHER_ATTACHMENTS", "NAMED_METADATA")


def _by_name(rows: list[tuple[object, str]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for entry, names in rows:
        for name in map(str.strip, names.split(",")):
            if name in table:
                raise ValueError(f"{name} has two outcomes")
            table[name] = entry
    return dict(sorted(table.items()))


def fates_module() -> str:
    lines = ["from typing import Final"]
    for name in ("KEPT", "IMPLIED", "HINT", "DEBUG", "WEAKENS", "CONVERTED", "REFUSED"):
        lines.append(f"{name}: Final = {getattr(fates, name)!r}")
    for name in _OF_KEYWORDS:
        lines.append(f"{name}: Final = {_by_name(list(getattr(fates, name).items()))!r}")
    lines.append("# Each with its fate, and the first and the last release that read it.")
    for name in _OF_STRINGS:
        rows: list[tuple[object, str]] = [
            ((fate, version(span.since), version(span.until)), names)
            for fate, span, names in getattr(fates, name)
        ]
        lines.append(f"{name}: Final = {_by_name(rows)!r}")
    lines.append(f"IDLE_VALUES: Final = {fates.IDLE_VALUES!r}")
    return "\n".join(lines)
