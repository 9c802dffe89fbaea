"""Branch protection on AArch64 and Arm, which has moved between functions and module flags.

The flags also make the object file claim the protection, so they alone are never enough.
"""

from __future__ import annotations

from typing import Final

from bcio.ir.attributes import Attribute
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

_TARGETS: Final = "branch-target-enforcement"
_SIGNING: Final = "sign-return-address"
_KEY: Final = "sign-return-address-key"
_SIGNS_ALL: Final = "sign-return-address-all"
_HAS_B_KEY: Final = "sign-return-address-with-bkey"
#: Each is on or off, and is both a flag and an attribute.
_SWITCHES: Final = (_TARGETS, "branch-protection-pauth-lr", "guarded-control-stack")
_ATTRIBUTES: Final = (*_SWITCHES, _SIGNING, _KEY)
PROTECTION_FLAGS: Final = (_TARGETS, _SIGNING, _SIGNS_ALL, _HAS_B_KEY)
_CHANGES: Final = (
    spans.BRANCH_PROTECTION,
    spans.ARM_BRANCH_PROTECTION,
    spans.BRANCH_PROTECTION_FLAGS,
    spans.BRANCH_PROTECTION_DEFAULTS,
    spans.BRANCH_PROTECTION_COPIED,
)
#: The attributes that are in force, by name. A switch has no value.
_Protection = dict[str, str]


def convert_branch_protection(conversion: Conversion) -> None:
    module, family = conversion.module, conversion.module.target.family
    if family not in ("aarch64", "arm") or not any(map(conversion.crosses, _CHANGES)):
        return
    known = spans.ARM_BRANCH_PROTECTION if family == "arm" else spans.BRANCH_PROTECTION
    if not known.has(conversion.source):
        return
    defaults, claimed = _source_defaults(conversion), _stated_by_flags(conversion, (1, 2))
    protections = []
    for function in conversion.visit(module.functions):
        protection = _take(function, defaults)
        # Clang repeats them on calls, where they mean nothing and some verifiers mind their form.
        for call in function.instructions:
            if isinstance(call, Call) and call.attributes.function:
                call.attributes = call.attributes.remove_function(*_ATTRIBUTES)
        if function.is_declaration:
            continue
        if protection:
            conversion.require(known, "branch protection for this machine")
        _give(conversion, function, protection, claimed)
        protections.append(protection)
    _convert_flags(conversion, protections)


def _stated_by_flags(conversion: Conversion, values: tuple[int, ...]) -> _Protection:
    on = {key for key in (*_SWITCHES, *PROTECTION_FLAGS) if conversion.flag_number(key) in values}
    stated: _Protection = {name: "" for name in _SWITCHES if name in on}
    if _SIGNING in on:
        stated[_SIGNING] = "all" if _SIGNS_ALL in on else "non-leaf"
        stated[_KEY] = "b_key" if _HAS_B_KEY in on else "a_key"
    return stated


def _source_defaults(conversion: Conversion) -> _Protection:
    rules = (spans.BRANCH_PROTECTION_DEFAULTS, spans.BRANCH_PROTECTION_COPIED)
    has_defaults = any(each.has(conversion.source) for each in rules)
    return _stated_by_flags(conversion, (1,)) if has_defaults else {}


def _take(function: Function, defaults: _Protection) -> _Protection:
    protection, attributes = dict(defaults), function.attributes.function
    for name in _ATTRIBUTES:
        value = attributes.string(name)
        if value in ("false", "none"):
            protection.pop(name, None)
        elif value is not None:
            protection[name] = "" if name in _SWITCHES else value
    if _SIGNING not in protection:
        protection.pop(_KEY, None)
    function.attributes = function.attributes.remove_function(*_ATTRIBUTES)
    return protection


def _give(
    conversion: Conversion, function: Function, protection: _Protection, claimed: _Protection
) -> None:
    values = protection
    if not conversion.lacks(spans.BRANCH_PROTECTION_DEFAULTS):
        # Stated even where the flags say the same, since linking may turn those off.
        values = {name: "none" if name == _SIGNING else "false" for name in claimed if name != _KEY}
        values |= {name: value or "true" for name, value in protection.items()}
    added = [Attribute.string(function.context, name, value) for name, value in values.items()]
    function.attributes = function.attributes.add_function(*added)


def _convert_flags(conversion: Conversion, protections: list[_Protection]) -> None:
    module, on = conversion.module, 1 if conversion.lacks(spans.BRANCH_PROTECTION_COPIED) else 2
    for key in dict.fromkeys([*_SWITCHES, *PROTECTION_FLAGS]):
        if key in PROTECTION_FLAGS and conversion.lacks(spans.BRANCH_PROTECTION_FLAGS):
            module.set_flag(key, None)
        elif conversion.flag_number(key):
            module.set_flag(key, on)
    # The object's claim once followed from its functions.
    for key in (_TARGETS, _SIGNING) if conversion.gains(spans.BRANCH_PROTECTION_FLAGS) else ():
        if protections and all(key in each for each in protections):
            module.set_flag(key, on)
