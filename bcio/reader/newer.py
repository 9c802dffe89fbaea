"""Files from an LLVM that is newer than any that bcio knows."""

# build: interpret

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from bcio.ir.instructions import Instruction
from bcio.reader.body import Body
from bcio.records.generated import blocks
from bcio.records.generated.shapes import RECORDS
from bcio.releases import NEWEST, newer_release

_Reader = Callable[[Body, list[int]], Instruction]
_ONE_OPERAND = ("int", "value", "signed", "packed", "added", "trailing")


def place_with_age(place: str, producer: str | None) -> str:
    """Every error and warning about a newer file says that it is newer."""
    number = newer_release(producer)
    if not number:
        return place
    age = f"from LLVM {number}, which is newer than the {NEWEST} that bcio knows"
    return f"{place} ({age})" if place else f"a file {age}"


def watching_for_operands(readers: dict[int, _Reader]) -> dict[int, _Reader]:
    """Readers that also notice operands past the known ones, by which instructions grow."""
    return {code: partial(_read, read, code) for code, read in readers.items()}


def _read(read: _Reader, code: int, body: Body, ops: list[int]) -> Instruction:
    instruction = read(body, ops)
    name, _, _, fields = RECORDS[blocks.FUNCTION, code][0]
    length = 0
    for _, shape, _ in fields:
        if shape == "forward_type":
            length += body.ids.absolute(ops[length - 1]) >= body.ids.next_id
        elif shape in _ONE_OPERAND:
            length += 1
        else:
            return instruction
    if any(ops[length:]):
        body.state.note_unknown(f"further operands of {name}")
    return instruction
