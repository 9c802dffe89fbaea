"""The attributes of a function or a call as a whole, with the string ones that LLVM reads."""

# build: interpret

from __future__ import annotations

import re
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import is_power_of_two
from bcio.ir.attribute_values import ALLOC_KINDS, names_of_bits
from bcio.ir.attributes import AttributeSet
from bcio.releases.generated import spans
from bcio.releases.span import Span

_SME_STATES: Final = ("new", "in", "out", "inout", "preserves")
#: A set may have only one of each group, in those releases. A quote marks a string attribute.
_RIVALS: Final[list[tuple[list[str], Span]]] = [
    (["noinline", "alwaysinline"], spans.ALWAYS),
    (["optnone", "optsize"], spans.ALWAYS),
    (["optnone", "minsize"], spans.ALWAYS),
    (["optdebug", "optnone"], spans.ALWAYS),
    (["optdebug", "optsize"], spans.ALWAYS),
    (["optdebug", "minsize"], spans.ALWAYS),
    (["sanitize_realtime", "sanitize_realtime_blocking"], spans.ALWAYS),
    (['"aarch64_pstate_sm_enabled', '"aarch64_pstate_sm_compatible'], spans.CHECKS_STREAMING_MODE),
    ([f'"aarch64_{state}_za' for state in _SME_STATES], spans.CHECKS_ZA_STATE),
    ([f'"aarch64_{state}_zt0' for state in _SME_STATES], spans.CHECKS_ZT0_STATE),
    # Releases with `memory` merge these as they read.
    (["readnone", "readonly", "writeonly"], spans.OLD_MEMORY_ATTRIBUTES),
    (["readnone", "inaccessiblememonly"], spans.OLD_MEMORY_ATTRIBUTES),
    (["readnone", "inaccessiblemem_or_argmemonly"], spans.OLD_MEMORY_ATTRIBUTES),
]

_BOOLEAN: Final = "(true|false|)"
_UNSIGNED: Final = r"0*\d{1,10}"
_DENORMAL: Final = "(ieee|preserve-sign|positive-zero|dynamic|)"
_BOOLEANS: Final = """
    less-precise-fpmad no-inline-line-tables no-jump-tables no-signed-zeros-fp-math
    profile-sample-accurate use-sample-profile
"""
#: The pattern that a string attribute's value must match, and the releases that check it.
_VALUES: Final[dict[str, tuple[str, Span]]] = {
    **dict.fromkeys(_BOOLEANS.split(), (_BOOLEAN, spans.CHECKS_BOOLEAN_STRINGS)),
    "no-infs-fp-math": (_BOOLEAN, spans.CHECKS_FINITE_MATH),
    "no-nans-fp-math": (_BOOLEAN, spans.CHECKS_FINITE_MATH),
    "unsafe-fp-math": (_BOOLEAN, spans.CHECKS_UNSAFE_MATH),
    "approx-func-fp-math": (_BOOLEAN, spans.CHECKS_APPROXIMATE_MATH),
    "frame-pointer": ("all|non-leaf|none|reserved|non-leaf-no-reserve", spans.CHECKS_FRAME_POINTER),
    "patchable-function-entry": (_UNSIGNED, spans.CHECKS_PATCHABLE_ENTRY),
    "patchable-function-prefix": (_UNSIGNED, spans.CHECKS_PATCHABLE_ENTRY),
    "patchable-function-entry-section": ("(?s).+", spans.CHECKS_PATCHABLE_SECTION),
    "warn-stack-size": (_UNSIGNED, spans.CHECKS_STACK_SIZE_WARNING),
    "sign-return-address": ("none|all|non-leaf", spans.CHECKS_BRANCH_PROTECTION),
    "sign-return-address-key": ("a_key|b_key", spans.CHECKS_BRANCH_PROTECTION),
    "branch-target-enforcement": (_BOOLEAN, spans.CHECKS_BRANCH_PROTECTION),
    "branch-protection-pauth-lr": (_BOOLEAN, spans.CHECKS_CONTROL_STACK_PROTECTION),
    "guarded-control-stack": (_BOOLEAN, spans.CHECKS_CONTROL_STACK_PROTECTION),
    "denormal-fp-math": (f"{_DENORMAL}(,{_DENORMAL})?", spans.CHECKS_DENORMAL_STRINGS),
    "denormal-fp-math-f32": (f"{_DENORMAL}(,{_DENORMAL})?", spans.CHECKS_DENORMAL_STRINGS),
    "alloc-variant-zeroed": ("(?s).+", spans.CHECKS_ZEROED_VARIANT),
    "target-features": ("([-+][^,]*(,[-+][^,]*)*)?", spans.CHECKS_TARGET_FEATURES),
    "vector-function-abi-variant": ("(_ZGV[^,]+(,_ZGV[^,]+)*)?", spans.CHECKS_VECTOR_VARIANTS),
}


def check_function_attributes(checker: Checker, attributes: AttributeSet) -> None:
    present = attributes._by_key
    for group, releases in _RIVALS:
        rivals = [key.lstrip('"') for key in group if key in present]
        if len(rivals) > 1:
            checker.fail(f"`{rivals[0]}` and `{rivals[1]}` exclude each other", when=releases)
    if "optnone" in present and "noinline" not in present:
        checker.fail("`optnone` needs `noinline`")
    if '"sign-return-address-key' in present and '"sign-return-address' not in present:
        message = '"sign-return-address-key" needs "sign-return-address"'
        checker.fail(message, when=spans.CHECKS_SIGNING_KEY_HAS_SCOPE)
    if attributes.string("branch-target-enforcement") == "":
        message = '"branch-target-enforcement" must be "true" or "false"'
        checker.fail(message, when=spans.TRUE_OR_FALSE_BRANCH_TARGETS)
    for attribute in attributes.attributes:
        rule = _VALUES.get(attribute.name) if attribute.form == "string" else None
        if rule is not None and re.fullmatch(rule[0], str(attribute._value)) is None:
            message = f'"{attribute.name}" cannot have the value {attribute._value!r}'
            checker.fail(message, when=rule[1])
    _check_allocation_kind(checker, attributes)
    _check_vscale_range(checker, attributes)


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
        checker.fail("`vscale_range` cannot start at 0", when=spans.CHECKS_VSCALE_MINIMUM)
    elif not is_power_of_two(least) or not (most is None or is_power_of_two(most)):
        message = "the bounds of `vscale_range` must be powers of two"
        checker.fail(message, when=spans.CHECKS_VSCALE_POWERS)
