"""Naming the operands of a record, by the shapes that the schemas declare."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, cast

from bcio.errors import FormatError
from bcio.records.generated import blocks
from bcio.records.generated.debug_codecs import DECODERS
from bcio.records.generated.shapes import RECORDS, Field, Shape
from bcio.records.runtime import to_signed
from bcio.support import strings

# A relative id is a distance back, modulo 2**32, so one this large leads forward.
_FORWARD = 1 << 31
_STRING_TABLE_RECORDS = {"COMDAT": True, "COMDAT_OLD": False}


class Named(NamedTuple):
    """A field: its name, how it is shown, and how many operands it takes."""

    name: str
    text: str
    taken: int


@dataclass
class Surroundings:
    """What the records before one say of how to read it."""

    module_version: int = 0


def name_record(
    block_id: int, code: int, operands: list[int], around: Surroundings
) -> tuple[str, list[Named]] | None:
    """The record's name and fields; None if the schemas lack it. Every operand is in one field."""
    shapes = _candidates(block_id, code, operands, around)
    if not shapes:
        return None
    attempts = [(shape[0], *_match(shape[3], operands, around)) for shape in shapes]
    name, named, _ = next((each for each in attempts if each[2]), attempts[0])
    return name, named


def listed(name: str, operands: list[int]) -> Named:
    return Named(name, str(operands), len(operands))


def quoted(operands: list[int]) -> str:
    is_text = all(operand < 256 for operand in operands)
    return f'"{strings.escape_bytes(bytes(operands))}"' if is_text else str(operands)


def _candidates(block_id: int, code: int, operands: list[int], around: Surroundings) -> list[Shape]:
    shapes = RECORDS.get((block_id, code), [])
    if block_id == blocks.METADATA and code in DECODERS and len(shapes) > 1:
        try:
            layout = DECODERS[code](operands)[2]
        except FormatError:
            layout = -1
        # With no layout that fits, any names for the fields would mislead.
        return [shapes[layout]] if layout >= 0 else [(*shapes[0][:3], ())]
    has_strtab = around.module_version >= 2
    return [each for each in shapes if _STRING_TABLE_RECORDS.get(each[0], has_strtab) == has_strtab]


def _match(
    fields: tuple[Field, ...], operands: list[int], around: Surroundings
) -> tuple[list[Named], bool]:
    """The fields as far as there are operands, and whether the two came out even."""
    if around.module_version == 0 and any(shape == "forward_type" for _, shape, _ in fields):
        # With absolute ids, only the types of all earlier values tell which operands are present.
        return [listed("operands", operands)], True
    named: list[Named] = []
    flags = {"has_strtab": int(around.module_version >= 2)}
    at = 0
    for name, shape, detail in fields:
        if shape == "when" and not flags.get(str(detail)):
            continue
        if shape == "forward_type" and (at == 0 or operands[at - 1] < _FORWARD):
            continue
        if at == len(operands) and shape not in ("rest", "text"):
            if shape in ("added", "trailing"):
                continue
            return named, False
        if shape == "packed":
            parts = _unpack(operands[at], cast(dict[str, int], detail))
            flags |= parts
            named.append(Named(name, _packed_text(operands[at], parts), 1))
        else:
            named.append(_field(name, shape, operands, at))
        at += named[-1].taken
    if at < len(operands):
        return [*named, listed("further" if named else "operands", operands[at:])], False
    return named, True


def _field(name: str, shape: str, operands: list[int], at: int) -> Named:
    if shape in ("rest", "text"):
        rest = operands[at:]
        is_text = shape == "text" or name == "characters"
        return Named(name, quoted(rest) if is_text else str(rest), len(rest))
    if shape in ("counted", "counted_text"):
        items = operands[at + 1 : at + 1 + min(operands[at], len(operands))]
        if len(items) < operands[at]:
            return listed(name, operands[at:])
        return Named(name, quoted(items) if shape == "counted_text" else str(items), 1 + len(items))
    return Named(name, str(to_signed(operands[at]) if shape == "signed" else operands[at]), 1)


def _unpack(word: int, widths: dict[str, int]) -> dict[str, int]:
    parts = {}
    for name, width in widths.items():
        word, parts[name] = divmod(word, 1 << width)
    return parts


def _packed_text(word: int, parts: dict[str, int]) -> str:
    shown = " ".join([f"{name}={value}" for name, value in parts.items() if value])
    return f"{word}({shown})" if shown else str(word)
