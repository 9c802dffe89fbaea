"""The table of releases: its named spans, and the fields of `Release`."""

from __future__ import annotations

import importlib
import pkgutil

from schemas import releases
from schemas.operands import version
from schemas.releases.capabilities import CAPABILITIES
from schemas.releases.notation import DeclaredSpan


def named_spans() -> dict[str, DeclaredSpan]:
    found: dict[str, DeclaredSpan] = {}
    for section in pkgutil.iter_modules(releases.__path__, "schemas.releases."):
        for name, span in vars(importlib.import_module(section.name)).items():
            if isinstance(span, DeclaredSpan) and found.setdefault(name, span) is not span:
                raise ValueError(f"the span {name} is declared twice")
    return found


def spans_module() -> str:
    rows = [
        f"{name}: Final = Span({version(span.since)}, {version(span.until)})"
        for name, span in named_spans().items()
    ]
    return "\n".join(
        ["from typing import Final", "from bcio.releases.span import Span", *sorted(rows)]
    )


def capabilities_module() -> str:
    return "\n".join([
        "from typing import Final",
        f"VERSIONS: Final = {tuple(map(version, releases.RELEASES))}",
        f"DEFAULT_VERSION: Final = {version(releases.DEFAULT)}",
        "class Capabilities:",
        "    def __init__(self, version: int) -> None:",
        "        #: Orders releases: 307 is LLVM 3.7 and 2200 is LLVM 22.",
        "        self.version: Final = version",
        *[
            f"        self.{name}: Final = {version(s.since)} <= version <= {version(s.until)}"
            for name, s in CAPABILITIES.items()
        ],
    ])  # fmt: skip
