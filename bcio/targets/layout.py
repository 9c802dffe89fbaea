"""The data layout.

A code generator uses its own layout, whatever the module says. So the text becomes the target's,
and `padding.py` keeps every offset where it was.
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from bcio.ir.layout import DataLayout
from bcio.releases import Span
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.padding import Padder


class _Change(NamedTuple):
    """On the machines that `triples` matches, the releases of `form` have `new` in place of `old`.

    With no `old`, `new` comes after the last of the parts that `after` matches.
    """

    triples: str
    form: Span
    new: str
    old: str = ""
    after: str = ".*"


_X86: Final = r"x86_64|i[3-9]86"
_MSVC_X86: Final = r"i[3-9]86-.*(windows(?!-(gnu|cygnus|itanium))|win32)"
_AARCH64: Final = r"aarch64|arm64"
_AMD: Final = r"amdgcn|r600"
_POINTERS: Final = r"[eE]|m:.*|p.*"
_INTEGERS: Final = r"[eE]|[mp].*|F.*|i\d.*"
_MIXED_POINTERS: Final = "p270:32:32-p271:32:32-p272:64:64"

# Oldest first. Going down, they are undone from the last.
_CHANGES: Final = (
    _Change("nvptx", spans.NVPTX_ALIGNS_I128, "i128:128", after=_INTEGERS),
    _Change("arm(?!64)|thumb", spans.ARM_FUNCTION_POINTERS, "Fi8", after=_POINTERS),
    _Change("amdgcn", spans.AMDGPU_NON_INTEGRAL_POINTERS, "ni:7"),
    _Change(_X86, spans.X86_MIXED_POINTERS, _MIXED_POINTERS, after=_POINTERS),
    _Change(_AMD, spans.AMDGPU_GLOBAL_SPACE, "G1", after="(?!ni).*"),
    _Change("powerpc64", spans.POWERPC_WIDE_VECTORS, "v256:256:256-v512:512:512"),
    _Change("powerpc64", spans.POWERPC_STACK_ALIGNMENT, "S128", after="(?!v).*"),
    _Change("wasm", spans.WASM_NON_INTEGRAL_POINTERS, "ni:1:10:20"),
    _Change("wasm", spans.WASM_REFERENCE_POINTERS, "p10:8:8-p20:8:8", after=_POINTERS),
    _Change(_MSVC_X86, spans.MSVC_ALIGNS_F80, "f80:128", "f80:32"),
    _Change("riscv64", spans.RISCV_NATIVE_I32, "n32:64", "n64"),
    _Change("s390x", spans.SYSTEMZ_VECTOR_ALIGNMENT, "v128:64", after="(?![an]).*"),
    _Change(
        "amdgcn", spans.AMDGPU_BUFFER_POINTERS, "p7:160:256:256:32-p8:128:128", after=_POINTERS
    ),
    _Change("amdgcn", spans.AMDGPU_BUFFER_POINTERS, "ni:7:8", "ni:7"),
    _Change("powerpc64le", spans.POWERPC_FUNCTION_POINTERS, "Fn32", after="[eE]|m:.*"),
    _Change(rf"({_X86})(?!.*iamcu)", spans.X86_ALIGNS_I128, "i128:128", after=_INTEGERS),
    _Change("amdgcn", spans.AMDGPU_STRIDED_POINTERS, "p9:192:256:256:32", after=_POINTERS),
    _Change("amdgcn", spans.AMDGPU_STRIDED_POINTERS, "ni:7:8:9", "ni:7:8"),
    _Change(_AARCH64, spans.AARCH64_FUNCTION_POINTERS, "Fn32"),
    _Change("loongarch64", spans.LOONGARCH_NATIVE_I32, "n32:64", "n64"),
    _Change(r"spir(v?(32|64))?-|spirv(32|64)|spir(64)?$", spans.SPIR_GLOBAL_SPACE, "G1"),
    _Change(_AARCH64, spans.AARCH64_MIXED_POINTERS, _MIXED_POINTERS, after=_POINTERS),
    _Change(
        "wasm|powerpc64|sparc|mips64", spans.MORE_MACHINES_ALIGN_I128, "i128:128", after=_INTEGERS
    ),
    _Change("nvptx64", spans.NVPTX_TENSOR_POINTERS, "p6:32:32", after=_POINTERS),
    _Change("amdgcn", spans.AMDGPU_BUFFER_INDEX_WIDTH, "p8:128:128:128:48", "p8:128:128"),
    _Change("nvptx", spans.NVPTX_ALIGNS_I256, "i256:256", after=_INTEGERS),
    _Change(_AMD, spans.AMDGPU_ELF_MANGLING, "m:e", after="[eE]"),
    _Change("s390x", spans.SYSTEMZ_STACK_ALIGNMENT, "S64", after="[eE]"),
)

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


def moves_offsets(conversion: Conversion) -> bool:
    """Whether some type of the module is laid out otherwise under the target's data layout."""
    new = DataLayout(_target_text(conversion)[0])
    return Padder(conversion, conversion.module.layout, new).is_needed()


def convert_layout(conversion: Conversion) -> None:
    module, old = conversion.module, conversion.module.layout
    text, dropped = _target_text(conversion)
    for part in dropped:
        conversion.losses.add(f"`{part}` in the data layout")
    new = DataLayout(text)
    # Pointers aside: a release adds address spaces, but does not resize those that it had.
    if not old.aligns_like(new):
        Padder(conversion, old, new).pad_module()
    module.data_layout = text


def _target_text(conversion: Conversion) -> tuple[str, list[str]]:
    """The target's data layout, and the parts that it cannot say."""
    text, triple = conversion.module.data_layout, conversion.module.triple
    flat = spans.AMDGPU_FLAT_IS_SPACE_ZERO
    if conversion.module.target.family == "amdgpu" and conversion.crosses(flat):
        raise conversion.refusal("AMDGPU's address spaces were renumbered in LLVM 7")
    if not text:
        return text, []
    is_going_up = conversion.is_upward
    for change in _CHANGES if is_going_up else reversed(_CHANGES):
        if re.match(change.triples, triple):
            if conversion.gains(change.form):
                text = _apply(change, text)
            elif conversion.loses(change.form):
                text = _swap(text, change.new, change.old)
    parts = [_respell(conversion, part) for part in text.split("-")]
    dropped = [part for part in parts if not _is_understood(conversion, part)]
    return "-".join([part for part in parts if part not in dropped]), dropped


def _swap(text: str, old: str, new: str) -> str:
    return f"-{text}-".replace(f"-{old}-", f"-{new}-" if new else "-").strip("-")


def _apply(change: _Change, text: str) -> str:
    if change.old:
        return _swap(text, change.old, change.new)
    parts = text.split("-")
    if _subject(change.new) in map(_subject, parts):
        return text
    places = [at + 1 for at, part in enumerate(parts) if re.fullmatch(change.after, part)]
    parts.insert(max(places, default=0), change.new)
    return "-".join(parts)


def _subject(part: str) -> str:
    """What a part is about, such as "i128" or "G"."""
    return part[:1] if part[:1].isupper() else part.partition(":")[0]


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
