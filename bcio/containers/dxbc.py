"""The DXBC container of a Direct3D shader: named parts, up to three of which hold bitcode."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Final, NamedTuple

from construct import ConstructError

from bcio.containers import dxbc_layouts as layouts
from bcio.containers.dxbc_digest import digest
from bcio.containers.members import Member, NoBitcodeError
from bcio.errors import FormatError, TargetError
from bcio.support.strings import printable

MAGIC: Final = b"DXBC"
#: The program itself, the program with debug info, and its declarations for reflection.
PROGRAM, DEBUG_PROGRAM, REFLECTION = "DXIL", "ILDB", "STAT"

# The module block comes first. From LLVM 3.8, a block that names the producer does.
_DXIL_START: Final = b"BC\xc0\xde\x21"
_LEGACY_PROGRAMS: Final = ("SHDR", "SHEX")
_DIGEST_MARKS: Final = {bytes(16): "unsigned", b"\1" * 16: "bypass", b"\2" * 16: "preview"}
_HASHES_DEBUG_PROGRAM: Final = 1
_ORDER: Final = "SFI0 ISG1 OSG1 PSG1 VERS RDAT PSV0 RTS0 ILDB STAT ILDN HASH DXIL PRIV".split()


class Part(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True)
class Program:
    """The contents of a part that holds bitcode."""

    #: The stage, by its number.
    kind: int
    shader_model: tuple[int, int]
    dxil_version: tuple[int, int]
    bitcode: bytes

    @staticmethod
    def parse(part: Part) -> Program:
        header = _parse(layouts.PROGRAM_HEADER, part.data, 0, f"the {part.name} part's header")
        start = layouts.PROGRAM_MAGIC_OFFSET + header.bitcode_offset
        if start + header.bitcode_size > len(part.data):
            raise FormatError(
                f"the {part.name} part declares {header.bitcode_size} bytes of bitcode at {start}, "
                f"but has only {len(part.data)} bytes"
            )
        return Program(
            header.kind,
            divmod(header.shader_model, 16),
            divmod(header.dxil_version, 256),
            part.data[start : start + header.bitcode_size],
        )

    def to_bytes(self) -> bytes:
        start = layouts.PROGRAM_HEADER.sizeof()
        padded = self.bitcode + bytes(-len(self.bitcode) % 4)
        fields = {
            "shader_model": self.shader_model[0] << 4 | self.shader_model[1],
            "kind": self.kind,
            "size_in_words": (start + len(padded)) // 4,
            "dxil_version": self.dxil_version[0] << 8 | self.dxil_version[1],
            "bitcode_offset": start - layouts.PROGRAM_MAGIC_OFFSET,
            "bitcode_size": len(self.bitcode),
        }
        return bytes(layouts.PROGRAM_HEADER.build(fields)) + padded


@dataclass(frozen=True)
class Container:
    """The parts, in the order of the offset table. Where a name repeats, the first counts."""

    parts: tuple[Part, ...]
    version: tuple[int, int] = (1, 0)

    @staticmethod
    def parse(data: bytes) -> Container:
        header = _header(data)
        data, start, step = data[: header.size], layouts.HEADER.sizeof(), layouts.OFFSET.sizeof()
        table_end = start + header.part_count * step
        if table_end + header.part_count * layouts.PART_HEADER.sizeof() > header.size:
            raise FormatError(
                f"a DXBC container of {header.size} bytes cannot hold {header.part_count} parts"
            )
        offsets = layouts.OFFSET[header.part_count].parse(data[start:table_end])
        places = [_locate(data, offset, index) for index, offset in enumerate(offsets)]
        # Parts that overlap would let a small file unfold into any amount of memory.
        extents = sorted((offset, end) for offset, (_, _, end) in zip(offsets, places, strict=True))
        for (_, end), (following, _) in pairwise([(0, table_end), *extents]):
            if following < end:
                raise FormatError(f"the DXBC part at {following} overlaps what comes before it")
        parts = tuple(Part(name, data[first:end]) for name, first, end in places)
        return Container(parts, (header.major, header.minor))

    def find(self, name: str) -> Part | None:
        return next((part for part in self.parts if part.name == name), None)

    def program(self, name: str = PROGRAM) -> Program:
        part = self.find(name)
        if part is not None:
            return Program.parse(part)
        if any(self.find(legacy) for legacy in _LEGACY_PROGRAMS):
            raise NoBitcodeError(
                "this is an older DXBC shader (shader model 5.1 or below): "
                f"it has no {name} part, and so no bitcode"
            )
        held = printable(", ".join(part.name for part in self.parts[:12])) or "none"
        raise NoBitcodeError(f"this DXBC container has no {name} part; its parts are: {held}")

    def program_names(self) -> list[str]:
        """The parts that hold bitcode. In older shaders, STAT is a table of counts instead."""
        names = [name for name in (PROGRAM, DEBUG_PROGRAM) if self.find(name)]
        reflection, at = self.find(REFLECTION), layouts.PROGRAM_MAGIC_OFFSET
        if reflection is not None and reflection.data.startswith(b"DXIL", at):
            names.append(REFLECTION)
        return names

    def with_part(self, name: str, data: bytes) -> Container:
        """With new contents for a part. One that is not there yet goes where DXC would put it."""
        parts, names = list(self.parts), [part.name for part in self.parts]
        if name in names:
            parts[names.index(name)] = Part(name, data)
        else:
            later = _ORDER[_ORDER.index(name if name in _ORDER else PROGRAM) :]
            at = next((at for at, each in enumerate(names) if each in later), len(parts))
            parts.insert(at, Part(name, data))
        return replace(self, parts=tuple(parts))

    def without(self, name: str) -> Container:
        return replace(self, parts=tuple(part for part in self.parts if part.name != name))

    @property
    def features(self) -> int | None:
        """The bits of the SFI0 part."""
        part = self.find("SFI0")
        return None if part is None else int(_parse(layouts.FEATURES, part.data, 0, "SFI0"))

    def with_renewed_hash(self, of_program: bool = False) -> Container:
        """HASH goes on covering the same part, unless it is to cover the program from now on."""
        part = self.find("HASH")
        if part is None:
            return self
        flags = _parse(layouts.SHADER_HASH, part.data, 0, "the HASH part").flags
        if of_program:
            flags &= ~_HASHES_DEBUG_PROGRAM
        source = DEBUG_PROGRAM if flags & _HASHES_DEBUG_PROGRAM else PROGRAM
        if self.find(source) is None:
            # It covers a debug program that is kept in another file, and is the key to that file.
            return self
        md5 = hashlib.md5(self.program(source).bitcode, usedforsecurity=False).digest()
        return self.with_part("HASH", layouts.SHADER_HASH.build({"flags": flags, "md5": md5}))

    def to_bytes(self) -> bytes:
        """The container, signed."""
        size = layouts.HEADER.sizeof() + layouts.OFFSET.sizeof() * len(self.parts)
        offsets, pieces = [], []
        for name, data in self.parts:
            head = layouts.PART_HEADER.build({"name": name.encode("latin-1"), "size": len(data)})
            offsets.append(size)
            pieces += [head, data]
            size += len(head) + len(data)
        body = layouts.OFFSET[len(offsets)].build(offsets) + b"".join(pieces)
        major, minor = self.version
        header = {"major": major, "minor": minor, "size": size, "part_count": len(offsets)}
        signature = digest(layouts.HEADER.build({**header, "digest": bytes(16)}) + body)
        return bytes(layouts.HEADER.build({**header, "digest": signature}) + body)


@dataclass(frozen=True)
class ShaderEnvelope:
    """The container that a module came from, or an empty one, and the part that it goes into."""

    container: Container
    part: str = PROGRAM
    #: Whether the module is checked before it is signed.
    is_verified: bool = True

    def wrap(self, bitcode: bytes) -> bytes:
        if not bitcode.startswith(_DXIL_START):
            raise TargetError('a shader container holds only DXIL: write for the target "dxil"')
        program = replace(self.container.program(self.part), bitcode=bitcode)
        changed = self.container.with_part(self.part, program.to_bytes())
        return changed.with_renewed_hash().to_bytes()


def members(data: bytes) -> list[Member]:
    """The DXIL, ILDB and STAT modules, in that order, as far as the container has them."""
    container = Container.parse(data)
    # With none, asking for the program gives the error that says what the container is instead.
    names = container.program_names() or [PROGRAM]
    return [
        Member(
            container.program(name).bitcode,
            (name,),
            ShaderEnvelope(container, name),
            is_default=name == names[0],
        )
        for name in names
    ]


def digest_state(data: bytes) -> str:
    """One of "valid", "wrong" and "unsigned", or the mark "bypass" or "preview"."""
    header = _header(data)
    if header.digest in _DIGEST_MARKS:
        return _DIGEST_MARKS[header.digest]
    return "valid" if header.digest == digest(data[: header.size]) else "wrong"


def _header(data: bytes) -> Any:
    if not data.startswith(MAGIC):
        raise FormatError("this is not a DXBC container: it lacks the signature")
    header = _parse(layouts.HEADER, data, 0, "the DXBC header")
    if header.size > len(data):
        raise FormatError(
            f"the DXBC container declares {header.size} bytes, but the file ends after {len(data)}"
        )
    return header


def _locate(data: bytes, offset: int, index: int) -> tuple[str, int, int]:
    """A part's name, and where its contents start and end."""
    header = _parse(layouts.PART_HEADER, data, offset, f"DXBC part {index}, at {offset},")
    name, start = header.name.decode("latin-1"), offset + layouts.PART_HEADER.sizeof()
    if start + header.size > len(data):
        raise FormatError(
            f"the {printable(name)} part declares {header.size} bytes at {start}, "
            "past the end of the container"
        )
    return name, start, start + header.size


def _parse(layout: Any, data: bytes, offset: int, what: str) -> Any:
    try:
        return layout.parse(data[offset : offset + layout.sizeof()])
    except ConstructError:
        raise FormatError(f"{what} is cut short or damaged") from None
