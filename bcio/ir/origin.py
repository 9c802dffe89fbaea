"""What a module remembers of the file that it was read from, apart from its IR."""

# build: interpret

from __future__ import annotations

from dataclasses import dataclass, field

from bcio.containers.members import Envelope


@dataclass
class UnknownBlock:
    """A block from a newer LLVM or a vendor: its id, and its bytes from its header on."""

    id: int
    data: bytes


@dataclass
class Origin:
    #: Where the module is, for messages: a file, or a member of a container.
    place: str = ""
    #: The bitstream, and which of its modules this is.
    bitcode: bytes = b""
    index: int = 0
    envelope: Envelope | None = None
    #: The five words of the module's hash. A module that had one is written with a new one.
    hash: tuple[int, ...] = ()
    #: By name and value, the operands of those attributes that have had several encodings. A
    #: vendor's reader may know only the one that it wrote. None stands for a pointee's type.
    attribute_encodings: dict[tuple[str, int | None], list[int]] = field(default_factory=dict)
    #: Unknown top-level blocks. They cannot refer into the module, so they are written again.
    foreign_blocks: list[UnknownBlock] = field(default_factory=list)
    #: What else was not understood. It may hold ids that a rewrite would change.
    unknown_parts: list[str] = field(default_factory=list)
