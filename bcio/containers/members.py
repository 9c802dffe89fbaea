"""What a container yields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol


class Envelope(Protocol):
    """A container that one bitstream goes back into when it is written."""

    def wrap(self, bitcode: bytes) -> bytes: ...


@dataclass
class Member:
    """One bitstream, which may hold several modules."""

    bitcode: bytes
    #: The names of the members that lead to it, outermost first; none for a file of its own.
    path: tuple[str, ...] = ()
    envelope: Envelope | None = None
    #: Whether it is meant when no module is named. A shader's ILDB and STAT parts are not.
    is_default: bool = True
