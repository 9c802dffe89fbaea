"""A module's own assembly."""

# build: interpret

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple

from bcio.errors import IRError

__all__ = ["AssemblyPart"]

#: The properties of a part, in the order of the text and of the file.
PROPERTIES: Final = ("target_features", "target_cpu")


class AssemblyPart(NamedTuple):
    """A run of `module asm`, with what the assembler is to assume for it, if that is stated."""

    text: str
    target_features: str = ""
    target_cpu: str = ""

    @property
    def properties(self) -> dict[str, str]:
        """Those of the two that are stated, by name."""
        return {name: value for name, value in zip(PROPERTIES, self[1:], strict=True) if value}


def joined(parts: Iterable[AssemblyPart]) -> tuple[AssemblyPart, ...]:
    """As LLVM holds them: none is empty, and neighbours differ in their properties."""
    found: list[AssemblyPart] = []
    for part in parts:
        if not part.text:
            continue
        if found and not found[-1].text.endswith("\n"):
            found[-1] = found[-1]._replace(text=found[-1].text + "\n")
        if found and found[-1][1:] == part[1:]:
            found[-1] = part._replace(text=found[-1].text + part.text)
        else:
            found.append(part)
    return tuple(found)


def with_text(parts: tuple[AssemblyPart, ...], text: str) -> tuple[AssemblyPart, ...]:
    """The parts once their whole text is `text`. Only the last one may change."""
    if not parts or not text:
        return joined([AssemblyPart(text)])
    before = "".join([part.text for part in parts[:-1]])
    if not text.startswith(before):
        raise IRError("the assembly has parts for different processors: set `assembly_parts`")
    return joined([*parts[:-1], parts[-1]._replace(text=text[len(before) :])])
