"""Attributes as text, and the numbering of their groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.attribute_values import (
    ALL_BYTES,
    ALLOC_KINDS,
    FLOAT_CLASSES,
    Captures,
    DenormalModes,
    MemoryEffects,
    names_of_bits,
)
from bcio.ir.attributes import Attribute, AttributeSet
from bcio.ir.types import Type
from bcio.records.generated.attributes import ORDER_IN_3_7
from bcio.records.values import decode_memory, encode_memory
from bcio.releases import OLDEST, Release
from bcio.support.strings import decimal
from bcio.text.printer.types import TypePrinter

_LOW_HALF: Final = 0xFFFFFFFF
_OLDEST_RANKS: Final = {name: rank for rank, name in enumerate(ORDER_IN_3_7)}


class AttributePrinter:
    def __init__(self, types: TypePrinter) -> None:
        self.types = types
        self._groups: dict[AttributeSet, str] = {}
        self._spaced: dict[AttributeSet, str] = {}
        self._keywords: dict[AttributeSet, str] = {}

    def group(self, attributes: AttributeSet) -> str:
        """A space and the number of the group, or nothing for an empty set."""
        if not attributes.attributes:
            return ""
        found = self._groups.get(attributes)
        if found is None:
            found = self._groups[attributes] = f" #{len(self._groups)}"
        return found

    def group_definitions(self) -> list[str]:
        return [
            f"attributes{number} = {{ {self.words(group, in_group=True)} }}\n"
            for group, number in self._groups.items()
        ]

    def spaced(self, attributes: AttributeSet) -> str:
        """A space and the attributes, or nothing for an empty set."""
        if not attributes.attributes:
            return ""
        found = self._spaced.get(attributes)
        if found is None:
            found = self._spaced[attributes] = " " + self.words(attributes)
        return found

    def words(self, attributes: AttributeSet, in_group: bool = False) -> str:
        return " ".join([self.text(each, in_group) for each in self._ordered(attributes)])

    def keywords(self, attributes: AttributeSet) -> str:
        """All but the string attributes, as the comment above a function has them."""
        found = self._keywords.get(attributes)
        if found is None:
            shown = [each for each in self._ordered(attributes) if each.form != "string"]
            found = self._keywords[attributes] = " ".join([self.text(each) for each in shown])
        return found

    def text(self, attribute: Attribute, in_group: bool = False) -> str:
        name, value = attribute.name, attribute._value
        if value is None:
            return name
        if isinstance(value, str):
            quoted = self.types.quoted
            return f"{quoted(name)}={quoted(value)}" if value else quoted(name)
        if isinstance(value, Type):
            return f"{name}({self.types.text(value)})"
        if isinstance(value, int):
            return self._integer(name, value, in_group)
        assert isinstance(value, tuple)
        if attribute.form == "range":
            return f"{name}(i{value[0]} {decimal(value[1])}, {decimal(value[2])})"
        pairs = [f"({decimal(each[1])}, {decimal(each[2])})" for each in value]
        return f"{name}({', '.join(pairs)})"

    def _integer(self, name: str, value: int, in_group: bool) -> str:
        if name in ("align", "alignstack") and in_group:
            return f"{name}={value}"
        if name == "align":
            return f"align {value}"
        if name == "uwtable":
            return "uwtable(sync)" if value == 1 else "uwtable"
        if name == "dead_on_return" and value == ALL_BYTES:
            return name
        if name == "memory":
            return f"memory({_memory(value, self.types.release)})"
        spell = _PACKED.get(name)
        return f"{name}({value if spell is None else spell(value)})"

    def _ordered(self, attributes: AttributeSet) -> list[Attribute]:
        ordered = list(attributes.attributes)
        if self.types.release is OLDEST:
            ordered.sort(key=_oldest_order)
        elif self.types.release.prints_mustprogress_last:
            ordered.sort(key=lambda each: (each._order[0], each.name == "mustprogress"))
        return ordered


def _oldest_order(attribute: Attribute) -> tuple[int, int]:
    rank = 0 if attribute.form == "string" else _OLDEST_RANKS.get(attribute.name, 0)
    return attribute._order[0], rank


def _memory(bits: int, release: Release) -> str:
    effects = MemoryEffects.from_int(decode_memory(encode_memory(bits, release), release))
    kinds: list[tuple[str, str]] = list(zip(MemoryEffects._fields, effects, strict=True))
    if release.prints_joint_target_memory and effects.target_mem0 == effects.target_mem1:
        kinds[-2:] = [("target_mem", effects.target_mem0)]
    others = [f"{kind}: {access}" for kind, access in kinds if access != effects.other]
    return ", ".join(others if others and effects.other == "none" else [effects.other, *others])


def _captures(bits: int) -> str:
    captures = Captures.from_int(bits)
    other, result = ", ".join(captures.other), ", ".join(captures.result) or "none"
    if captures.other == captures.result:
        return result
    return f"{other}, ret: {result}" if other else f"ret: {result}"


def _denormal_modes(bits: int) -> str:
    modes = DenormalModes.from_int(bits)
    usual, of_float = _mode(modes.output, modes.input), _mode(modes.float_output, modes.float_input)
    if usual == of_float:
        return usual
    return f"float: {of_float}" if usual == "ieee" else f"{usual}, float: {of_float}"


def _mode(output: str, input: str) -> str:
    return output if output == input else f"{output}|{input}"


def _allocsize(bits: int) -> str:
    count = bits & _LOW_HALF
    return str(bits >> 32) if count == _LOW_HALF else f"{bits >> 32},{count}"


_PACKED: Final[dict[str, Callable[[int], str]]] = {
    "denormal_fpenv": _denormal_modes,
    "captures": _captures,
    "allocsize": _allocsize,
    "vscale_range": lambda bits: f"{bits >> 32},{bits & _LOW_HALF}",
    "allockind": lambda bits: '"' + ",".join(names_of_bits(bits, ALLOC_KINDS)) + '"',
    "nofpclass": lambda bits: " ".join(names_of_bits(bits, FLOAT_CLASSES)) or "none",
}
