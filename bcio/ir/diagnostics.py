"""What a context reports short of an error."""

# build: interpret

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Literal

__all__ = ["BcioWarning", "Diagnostic"]


class BcioWarning(UserWarning):
    """The category under which warnings appear when the context has no handler of its own."""


@dataclass(frozen=True)
class Diagnostic:
    """A warning, or a remark from a pass."""

    severity: Literal["warning", "remark"]
    message: str

    def __str__(self) -> str:
        return f"{self.severity}: {self.message}"


def default_handler(diagnostic: Diagnostic) -> None:
    if diagnostic.severity == "warning":
        warnings.warn(diagnostic.message, BcioWarning, stacklevel=3)
