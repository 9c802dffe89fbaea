"""The data layout.

A code generator uses its own layout, whatever the module says. So the text becomes the target's,
and `padding.py` keeps every offset where it was.
"""

from __future__ import annotations

import re
from typing import Final

from bcio.ir.layout import DataLayout
from bcio.ir.types import PointerType
from bcio.ir.walk import References
from bcio.releases.generated import spans
from bcio.support.strings import quote_name
from bcio.targets.conversion import Conversion
from bcio.targets.machines.layouts import default_layout
from bcio.targets.padding import Padder

#: Parts that older releases cannot parse: when each came, and whether code depends on it.
_SYNTAX: Final = {
    r"ni:.*": (spans.LAYOUT_NON_INTEGRAL_POINTERS, False),
    r"A0": (spans.ALLOCA_ADDRESS_SPACES, False),
    r"A\d+": (spans.ALLOCA_ADDRESS_SPACES, True),
    r"P0": (spans.LAYOUT_PROGRAM_SPACE, False),
    r"P\d+": (spans.LAYOUT_PROGRAM_SPACE, True),
    r"F.*": (spans.LAYOUT_FUNCTION_POINTERS, False),
    r"m:a": (spans.LAYOUT_XCOFF_MANGLING, True),
    r"G\d+": (spans.LAYOUT_GLOBAL_SPACE, False),
    r"m:l": (spans.LAYOUT_GOFF_MANGLING, True),
    r"ve": (spans.LAYOUTS_OF_NULL_AND_VECTORS, False),
    r"p[ue]*o.*": (spans.LAYOUTS_OF_NULL_AND_VECTORS, True),
    r"p[ue]+\d*:.*|p\d*\(.*": (spans.LAYOUT_POINTER_PROPERTIES, True),
}

#: The manglings of ELF. A change to another means another format of object file.
_ELF_MANGLINGS: Final = ("", "e", "m")


def moves_offsets(conversion: Conversion) -> bool:
    """Whether some type of the module is laid out otherwise under the target's data layout."""
    new = DataLayout(_target_text(conversion)[0])
    return Padder(conversion, conversion.module.layout, new).is_needed()


def convert_layout(conversion: Conversion) -> None:
    module, old = conversion.module, conversion.module.layout
    text, dropped = _target_text(conversion)
    for part in dropped:
        conversion.losses.add_hint(f"`{part}` in the data layout")
    new = DataLayout(text)
    _check_pointers(conversion, old, new)
    if not old.aligns_like(new):
        Padder(conversion, old, new).pad_module()
    module.data_layout = _with_vector_abi(conversion, text)


def _with_vector_abi(conversion: Conversion, text: str) -> str:
    """SystemZ once had two layouts, by the processor. What was padded for the one suits both."""
    module = conversion.module
    if module.target.family != "systemz" or not conversion.loses(spans.SYSTEMZ_HAS_ONE_LAYOUT):
        return text
    lists = [each.attributes.function.string("target-features") or "" for each in module.functions]
    if "v128" in text or not any("+vector" in each.split(",") for each in lists):
        return text
    return text.replace("-a:", "-v128:64-a:")


def _check_pointers(conversion: Conversion, old: DataLayout, new: DataLayout) -> None:
    """No padding makes up for a pointer of another size."""
    spaces = re.findall(r"-p[uezo]*(\d{0,8})[:(]", f"-{old.text}-{new.text}")
    resized = {
        space
        for space in [int(each or "0") for each in spaces]
        if old.pointer_bits(space) != new.pointer_bits(space)
    }
    for type in References(conversion.module, through_metadata=False).types if resized else ():
        if isinstance(type, PointerType) and type.address_space in resized:
            was, now = [each.pointer_bits(type.address_space) for each in (old, new)]
            raise conversion.refusal(f"it gives `{type}` {now} bits on this machine, not {was}")


def _target_text(conversion: Conversion) -> tuple[str, list[str]]:
    """The target's data layout, and the parts that it cannot say."""
    text, triple = conversion.module.data_layout, conversion.module.target
    if triple.family == "amdgpu" and conversion.crosses(spans.AMDGPU_FLAT_IS_SPACE_ZERO):
        raise conversion.refusal("AMDGPU's address spaces were renumbered in LLVM 7")
    if not text:
        return text, []
    old, new = [default_layout(triple, each) for each in (conversion.source, conversion.target)]
    if old != new:
        manglings = {DataLayout(each).mangling for each in (old, new)}
        if len(manglings) > 1 and not manglings <= set(_ELF_MANGLINGS):
            name = quote_name(conversion.module.triple)
            raise conversion.refusal(f"it makes another kind of object file for {name}")
        text = _merge(text, old, new)
    parts = [_respell(conversion, part) for part in text.split("-")]
    dropped = [part for part in parts if not _is_understood(conversion, part)]
    return "-".join([part for part in parts if part not in dropped]), dropped


def _merge(text: str, old_default: str, new_default: str) -> str:
    """The new default, except the parts in which `text` differs from the old, as an ABI's may."""
    own, old, new = [
        {_subject(part): part for part in each.split("-")}
        for each in (text, old_default, new_default)
    ]
    if own == old:
        return new_default
    order = list(own)
    for before, subject in zip(["", *new], new, strict=False):
        if subject not in order:
            order.insert(order.index(before) + 1 if before else 0, subject)
    parts = [(new if own.get(each) == old.get(each) else own).get(each) for each in order]
    return "-".join(filter(None, parts))


def _subject(part: str) -> str:
    """What a part is about, such as "i128" or "G"."""
    if part in ("e", "E"):
        return "e"
    if part[:1].isupper() or re.match(r"n\d", part):
        return part[:1]
    return re.sub(r"^p[uezo]*0?", "p", part.partition(":")[0])


def _respell(conversion: Conversion, part: str) -> str:
    if conversion.lacks(spans.LAYOUTS_OF_NULL_AND_VECTORS):
        # A null pointer of zeros is what older releases take for granted.
        part = re.sub(r"^(p[ue]*)z", r"\1", part)
    numbers = part.split(":")
    if numbers[0] == "i8" and numbers[1:2] != ["8"] and conversion.loses(spans.OVERALIGNED_BYTES):
        return f"i8:8:{numbers[-1]}"
    widths = numbers[1::3] if part.startswith("p") else []
    if any(width.isdigit() and int(width) % 8 for width in widths):
        what = f"pointers that are not whole bytes, as in `{part}` in the data layout"
        conversion.require(spans.LAYOUT_ODD_POINTER_WIDTHS, what)
    if part.startswith("p") and len(numbers) == 5 and conversion.lacks(spans.LAYOUT_INDEX_WIDTHS):
        if numbers[4] != numbers[1]:
            conversion.require(
                spans.LAYOUT_INDEX_WIDTHS, f"index width, as in `{part}` in the data layout"
            )
        return ":".join(numbers[:4])
    return part


def _is_understood(conversion: Conversion, part: str) -> bool:
    for pattern, (feature, matters) in _SYNTAX.items():
        if re.fullmatch(pattern, part):
            if matters:
                conversion.require(feature, f"`{part}` in the data layout")
            return not conversion.lacks(feature)
    return True
