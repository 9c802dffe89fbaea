"""What a container yields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from bcio.errors import FormatError


class NoBitcodeError(FormatError):
    """The file shows no damage, but holds no bitcode. The text says what it is instead."""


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
    #: What it lies in, outermost first, such as ("ar archive", "ELF object", ".llvmbc section").
    containers: tuple[str, ...] = ()
    #: How many bytes follow it that are neither bitcode nor padding.
    stray_bytes: int = 0
    #: Whether it lies in an offload container, as the code for a GPU does.
    is_offloaded: bool = False
    #: What its container shows to be wrong with it. It can be dumped or extracted, but not read.
    damage: str = ""


@dataclass
class Part:
    """A file within a container, which may be a container itself."""

    name: str
    data: bytes
    #: As in `Member`.
    damage: str = ""


@dataclass
class Section:
    """A section of an object file that is meant for bitcode."""

    name: str
    data: bytes
    #: Where its contents and its header lie in the file.
    offset: int
    header: int

    @property
    def contents(self) -> bytes:
        """Its data, after any zeros.

        Zeros tell a linker that an object could have had bitcode, and a linked program may begin
        with such markers.
        """
        return self.data.lstrip(b"\0")
