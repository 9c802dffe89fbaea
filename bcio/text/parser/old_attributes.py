"""The attributes of functions that `llvm-as` turns into newer ones."""

from __future__ import annotations

from typing import Final

from bcio.ir.attribute_values import DenormalModes
from bcio.ir.attributes import Attribute, AttributeSet
from bcio.releases.generated import spans
from bcio.text.parser.state import Parser

OLD_MEMORY: Final = frozenset(
    [
        *("readnone", "readonly", "writeonly", "argmemonly"),
        *("inaccessiblememonly", "inaccessiblemem_or_argmemonly"),
    ]
)
#: For all types, and then for `float`.
_DENORMAL_STRINGS: Final = ("denormal-fp-math", "denormal-fp-math-f32")
_DENORMAL_MODES: Final = {
    "": "ieee",
    "ieee": "ieee",
    "preserve-sign": "preservesign",
    "positive-zero": "positivezero",
    "dynamic": "dynamic",
}


def with_memory_upgraded(p: Parser, attributes: AttributeSet, start: int) -> AttributeSet:
    old = [each for each in attributes if each.form == "enum" and each.name in OLD_MEMORY]
    if not old or not p.is_outdated(
        spans.OLD_MEMORY_ATTRIBUTES, f"`{old[0].name}` on functions", start
    ):
        return attributes
    effects = AttributeSet.get(p.context, old).memory
    return attributes.remove(*old).add(Attribute.get(p.context, "memory", effects.to_int()))


def with_strings_upgraded(p: Parser, attributes: AttributeSet, start: int) -> AttributeSet:
    """For a function itself: a call keeps these strings."""
    if spans.DENORMAL_MODES_AS_STRINGS.has(p.release):
        return attributes
    strings = {each.name: each for each in attributes if each.form == "string"}
    old = strings.get("nooutline")
    if old is not None and p.is_outdated(spans.NOOUTLINE_AS_STRING, '`"nooutline"`', start):
        attributes = attributes.remove(old).add(Attribute.get(p.context, "nooutline"))
    modes: list[tuple[str, str] | None] = []
    for name in _DENORMAL_STRINGS:
        old = strings.get(name)
        modes.append(None if old is None else _denormal_modes(str(old.value)))
        if old is not None and modes[-1] is not None:
            p.prefer(spans.DENORMAL_MODES_AS_STRINGS, f'`"{name}"`', start)
            attributes = attributes.remove(old)
    if not any(modes):
        return attributes
    general = modes[0] or ("ieee", "ieee")
    bits = DenormalModes(*general, *(modes[1] or general)).to_int()
    return attributes.add(Attribute.get(p.context, "denormal_fpenv", bits))


def _denormal_modes(text: str) -> tuple[str, str] | None:
    """For results and for operands. A string that makes no sense stays a string."""
    first, _, second = text.partition(",")
    output, input = _DENORMAL_MODES.get(first), _DENORMAL_MODES.get(second or first)
    return None if output is None or input is None else (output, input)
