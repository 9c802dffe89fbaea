"""Finding another form for a machine's intrinsic that the target lacks, or declares otherwise.

A rule does not know which way a conversion goes. It states the call in other terms, and those are
looked up in turn, so rules chain across several renames. The first that reaches the target counts.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Final

from bcio.intrinsics.signature import patterns_of
from bcio.ir.constants import ConstantInt
from bcio.ir.values import Value
from bcio.targets.intrinsics import shapes
from bcio.targets.intrinsics.site import Inexpressible, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

#: Takes the emitter, the call, and the groups of its pattern. It may raise `Inexpressible`, but
#: only before it has emitted anything with an effect.
Rule = Callable[..., Value | None]
#: By a pattern for the name after the machine's prefix, in which a dot is only a dot.
Rules = dict[str, Rule]

_MODULES: Final = {
    "aarch64": "aarch64_intrinsics",
    "amdgcn": "amdgpu_intrinsics",
    "arm": "arm_intrinsics",
    "nvvm": "nvptx_intrinsics",
    "x86": "x86_intrinsics",
}


@cache
def rules_for(name: str) -> list[tuple[Rule, tuple[str, ...]]]:
    """For a name such as "nvvm.barrier0", the rules to try and what their patterns matched."""
    family, _, rest = name.partition(".")
    if family not in _MODULES:
        return []
    rules: Rules = import_module(f"{__package__}.{_MODULES[family]}").RULES
    matches = [(rule, re.fullmatch(key.replace(".", r"\."), rest)) for key, rule in rules.items()]
    return [(rule, match.groups("")) for rule, match in matches if match]


def call_as(
    e: IntrinsicEmitter, site: Site, name: str, arguments: Sequence[Value] | None = None
) -> Value:
    """A call to another intrinsic, with the same type of result."""
    given = site.arguments if arguments is None else arguments
    return e.intrinsic(name, *given, result=site.result)


def renamed(template: str) -> Rule:
    """The same arguments, for the name that the groups of the pattern make of `template`."""
    return lambda e, site, *groups: call_as(e, site, template.format(*groups))


def resized(template: str, *positions: int) -> Rule:
    """Like `renamed`, where the unsigned integers at these positions have another width."""

    def rule(e: IntrinsicEmitter, site: Site, *groups: str) -> Value:
        name, arguments = template.format(*groups), site.arguments.copy()
        signature = shapes.signature_in(name, e.conversion.target)
        if signature is None or signature.parameter_count != len(arguments):
            raise Inexpressible
        for at in positions:
            old = arguments[at]
            type = patterns_of(signature)[at - len(arguments)].build(e.context, [], False)
            is_number = isinstance(old, ConstantInt)
            arguments[at] = type(site.constant(at).unsigned) if is_number else e.int_cast(old, type)
        return call_as(e, site, name, arguments)

    return rule


def is_zero(value: Value) -> bool:
    return isinstance(value, ConstantInt) and value.is_null
