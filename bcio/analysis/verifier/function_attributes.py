"""The attributes of a function or a call as a whole, with the string ones that LLVM reads."""

# build: interpret

from __future__ import annotations

import re
from typing import Final

from bcio.analysis.verifier.checker import FOREVER, Checker
from bcio.analysis.verifier.types import is_power_of_two
from bcio.ir.attribute_values import ALLOC_KINDS, names_of_bits
from bcio.ir.attributes import AttributeSet

_SME_STATES: Final = ("new", "in", "out", "inout", "preserves")
#: A set may have only one of each group, from that release. A quote marks a string attribute.
_RIVALS: Final[list[tuple[list[str], int]]] = [
    (["noinline", "alwaysinline"], 0),
    (["optnone", "optsize"], 0),
    (["optnone", "minsize"], 0),
    (["optdebug", "optnone"], 0),
    (["optdebug", "optsize"], 0),
    (["optdebug", "minsize"], 0),
    (["sanitize_realtime", "sanitize_realtime_blocking"], 0),
    (['"aarch64_pstate_sm_enabled', '"aarch64_pstate_sm_compatible'], 16),
    ([f'"aarch64_{state}_za' for state in _SME_STATES], 19),
    ([f'"aarch64_{state}_zt0' for state in _SME_STATES], 18),
]
#: The same, for the keywords that `memory` replaced. Later releases merge them as they read.
_MEMORY_RIVALS: Final[list[list[str]]] = [
    ["readnone", "readonly", "writeonly"],
    ["readnone", "inaccessiblememonly"],
    ["readnone", "inaccessiblemem_or_argmemonly"],
]

_BOOLEAN: Final = "(true|false|)"
_UNSIGNED: Final = r"0*\d{1,10}"
_DENORMAL: Final = "(ieee|preserve-sign|positive-zero|dynamic|)"
_BOOLEANS: Final = """
    less-precise-fpmad no-infs-fp-math no-inline-line-tables no-jump-tables no-nans-fp-math
    no-signed-zeros-fp-math profile-sample-accurate use-sample-profile
"""
#: The pattern that a string attribute's value must match, and the releases that mind.
_VALUES: Final[dict[str, tuple[str, int, int]]] = {
    **dict.fromkeys(_BOOLEANS.split(), (_BOOLEAN, 13, FOREVER)),
    "unsafe-fp-math": (_BOOLEAN, 13, 21),
    "approx-func-fp-math": (_BOOLEAN, 15, 21),
    "frame-pointer": ("all|non-leaf|none|reserved|non-leaf-no-reserve", 10, FOREVER),
    "patchable-function-entry": (_UNSIGNED, 10, FOREVER),
    "patchable-function-prefix": (_UNSIGNED, 10, FOREVER),
    "patchable-function-entry-section": ("(?s).+", 21, FOREVER),
    "warn-stack-size": (_UNSIGNED, 13, FOREVER),
    "sign-return-address": ("none|all|non-leaf", 18, FOREVER),
    "sign-return-address-key": ("a_key|b_key", 18, FOREVER),
    "branch-target-enforcement": (_BOOLEAN, 18, FOREVER),
    "branch-protection-pauth-lr": (_BOOLEAN, 19, FOREVER),
    "guarded-control-stack": (_BOOLEAN, 19, FOREVER),
    "denormal-fp-math": (f"{_DENORMAL}(,{_DENORMAL})?", 20, FOREVER),
    "denormal-fp-math-f32": (f"{_DENORMAL}(,{_DENORMAL})?", 20, FOREVER),
    "alloc-variant-zeroed": ("(?s).+", 21, FOREVER),
    "target-features": ("([-+][^,]*(,[-+][^,]*)*)?", 22, FOREVER),
    "vector-function-abi-variant": ("(_ZGV[^,]+(,_ZGV[^,]+)*)?", 18, FOREVER),
}


def check_function_attributes(checker: Checker, attributes: AttributeSet) -> None:
    present = attributes._by_key
    for group, since in _RIVALS:
        _check_rivals(checker, attributes, group, since, FOREVER)
    for group in _MEMORY_RIVALS:
        _check_rivals(checker, attributes, group, 0, 15)
    if "optnone" in present and "noinline" not in present:
        checker.fail("`optnone` needs `noinline`")
    if '"sign-return-address-key' in present and '"sign-return-address' not in present:
        checker.fail('"sign-return-address-key" needs "sign-return-address"', since=19)
    for attribute in attributes.attributes:
        rule = _VALUES.get(attribute.name) if attribute.form == "string" else None
        if rule is not None and re.fullmatch(rule[0], str(attribute._value)) is None:
            message = f'"{attribute.name}" cannot have the value {attribute._value!r}'
            checker.fail(message, since=rule[1], until=rule[2])
    _check_allocation_kind(checker, attributes)
    _check_vscale_range(checker, attributes)


def _check_rivals(
    checker: Checker, attributes: AttributeSet, group: list[str], since: int, until: int
) -> None:
    rivals = [key.lstrip('"') for key in group if key in attributes._by_key]
    if len(rivals) > 1:
        checker.fail(f"`{rivals[0]}` and `{rivals[1]}` exclude each other", None, since, until)


def _check_allocation_kind(checker: Checker, attributes: AttributeSet) -> None:
    bits = attributes.integer("allockind")
    if bits is None:
        return
    kinds = names_of_bits(bits, ALLOC_KINDS)
    if len([kind for kind in kinds if kind in ("alloc", "realloc", "free")]) != 1:
        checker.fail("`allockind` needs exactly one of alloc, realloc and free")
    elif ("free" in kinds and len(kinds) > 1) or ("zeroed" in kinds and "uninitialized" in kinds):
        checker.fail(f"`allockind` cannot be all of {', '.join(kinds)}")


def _check_vscale_range(checker: Checker, attributes: AttributeSet) -> None:
    bounds = attributes.vscale_range
    if bounds is None:
        return
    least, most = bounds
    if most is not None and least > most:
        checker.fail("`vscale_range` has its bounds the wrong way round")
    elif least == 0:
        checker.fail("`vscale_range` cannot start at 0", since=14)
    elif not is_power_of_two(least) or not (most is None or is_power_of_two(most)):
        checker.fail("the bounds of `vscale_range` must be powers of two", since=17)
