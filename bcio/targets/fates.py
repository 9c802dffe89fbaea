"""Carrying out `schemas/fates.py`.

Each `of_…` gives None for what may stay, and a `Loss` for what must go. It raises a refusal.
"""

# build: compile

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, NamedTuple, TypeVar

from bcio.records.generated import fates, keywords
from bcio.records.generated.attributes import BY_NAME
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.support.strings import printable
from bcio.targets.conversion import Conversion

HINT: Final = fates.HINT
WEAKENS: Final = fates.WEAKENS

_Entry = TypeVar("_Entry")
_Strings = Mapping[str, tuple[str, int, int]]


class Loss(NamedTuple):
    fate: str
    what: str

    def count_in(self, conversion: Conversion) -> None:
        if self.fate == fates.HINT:
            conversion.losses.add_hint(self.what)
        elif self.fate == fates.DEBUG:
            conversion.losses.add(f"debug info: {self.what}")
        elif self.fate != fates.IMPLIED:
            conversion.losses.add(self.what)


def entry_for(table: Mapping[str, _Entry], name: str) -> _Entry | None:
    """That of the name itself, or else of its longest prefix with a `*`."""
    if name in table:
        return table[name]
    prefixes = [each for each in table if each[-1] == "*" and name.startswith(each[:-1])]
    return table[max(prefixes, key=len)] if prefixes else None


def _outside(conversion: Conversion, span: Span, fate: str | None, what: str) -> Loss | None:
    """For something that the target lacks."""
    if fate is None or fate in (fates.REFUSED, fates.CONVERTED):
        raise span.refusal(conversion.target, what)
    return None if fate == fates.KEPT else Loss(fate, what)


def of_attribute(conversion: Conversion, name: str) -> Loss | None:
    if name not in BY_NAME:
        raise conversion.refusal(f"bcio does not know what `{name}` means")
    if not conversion.lacks(BY_NAME[name]):
        return None
    return _outside(conversion, BY_NAME[name], fates.ATTRIBUTES.get(name), f"attribute `{name}`")


def _of_string(
    conversion: Conversion, table: _Strings, name: str, what: str, value: str = ""
) -> Loss | None:
    entry = entry_for(table, name)
    if entry is None or not conversion.loses(Span(entry[1], entry[2])):
        return None
    idle = (fates.IDLE_VALUES[name],) if name in fates.IDLE_VALUES else ("0", "false")
    fate = fates.IMPLIED if value in idle else entry[0]
    return _outside(conversion, Span(entry[1], entry[2]), fate, what.format(name))


def of_string_attribute(
    conversion: Conversion, name: str, value: str, is_on_call: bool
) -> Loss | None:
    if is_on_call and name in _IGNORED_ON_CALLS:
        return None
    return _of_string(conversion, fates.STRING_ATTRIBUTES, name, 'attribute `"{}"`', value)


#: Some compilers repeat these on calls, where no release reads them.
_IGNORED_ON_CALLS: Final = ("denormal-fp-math-f32", "nvptx-f32ftz")


def of_module_flag(conversion: Conversion, key: str, value: str) -> Loss | None:
    return _of_string(conversion, fates.MODULE_FLAGS, key, 'module flag "{}"', value)


def of_named_metadata(conversion: Conversion, name: str) -> Loss | None:
    return _of_string(conversion, fates.NAMED_METADATA, name, "named metadata `!{}`")


def of_attachment(conversion: Conversion, kind: str) -> Loss | None:
    word = keywords.METADATA_KIND.by_name.get(kind)
    if word is None:
        return _of_string(conversion, fates.OTHER_ATTACHMENTS, kind, "metadata `!{}`")
    if not conversion.loses(word):
        return None
    return _outside(conversion, word, fates.METADATA_KINDS.get(kind), f"metadata `!{kind}`")


def without_attachment(kind: str) -> Loss:
    """For an attachment that the target has, but cannot take in this form or place."""
    fate = fates.DEBUG if kind == "dbg" else fates.METADATA_KINDS.get(kind, fates.WEAKENS)
    return Loss(fates.HINT if fate == fates.KEPT else fate, f"metadata `!{kind}`")


def of_bundle(conversion: Conversion, tag: str) -> Loss | None:
    word, what = keywords.BUNDLE_TAG.by_name.get(tag), f'operand bundle "{printable(tag)}"'
    if word is None:
        conversion.require(spans.OPERAND_BUNDLES, what)
    elif conversion.lacks(word):
        return _outside(conversion, word, fates.BUNDLES.get(tag), what)
    return None


def without_intrinsic(name: str) -> Loss:
    """For a call that is dropped. `name` has no `llvm.` and no suffix."""
    fate = fates.INTRINSICS[name]
    return Loss(fate, f"{'hint' if fate == fates.HINT else 'call of'} `llvm.{name}`")
