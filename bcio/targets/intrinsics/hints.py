"""Intrinsics that only inform the optimiser, or that have a plainer relative."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.constants import ConstantFloat, ConstantInt
from bcio.ir.values import Value
from bcio.targets.intrinsics import signatures
from bcio.targets.intrinsics.site import Expansion, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_WITHOUT_EFFECT: Final = (
    "codeview.annotation",
    "coro.dead",
    "experimental.noalias.scope.decl",
    "fake.use",
    "pseudoprobe",
    "sideeffect",
    "stackprotectorcheck",
)
_IDENTITIES: Final = (
    "expect.with.probability",
    "invariant.group.barrier",
    "launder.invariant.group",
    "strip.invariant.group",
    "preserve.static.offset",
)
#: Questions to which "yes" is always a right answer.
_PERMISSIONS: Final = (
    "allow.runtime.check",
    "allow.ubsan.check",
    "experimental.widenable.condition",
    "public.type.test",
)


def _lose(e: IntrinsicEmitter, site: Site) -> None:
    e.conversion.losses.add_hint(f"hint `llvm.{site.name}`")


def _identity(e: IntrinsicEmitter, site: Site) -> Value:
    _lose(e, site)
    if "invariant.group" in site.name:
        e.conversion.lost_attachments.add("invariant.group")
    return site.arguments[0]


def _permit(e: IntrinsicEmitter, site: Site) -> Value:
    _lose(e, site)
    return site.result(1)


def _is_constant(e: IntrinsicEmitter, site: Site) -> Value:
    _lose(e, site)
    return site.result(int(isinstance(site.arguments[0], (ConstantInt, ConstantFloat))))


def _trap(e: IntrinsicEmitter, site: Site) -> Value:
    e.conversion.losses.add("the kind of check in `llvm.ubsantrap`")
    return e.intrinsic("trap", result=site.result)


def _allow_library_call(e: IntrinsicEmitter, site: Site) -> Value | None:
    e.conversion.losses.add(f"the promise of `llvm.{site.name}` to call no function")
    site.name = site.name.removesuffix(".inline")
    signatures.adapt(e, site)
    return e.emit(site)


EXPANSIONS: Final[dict[str, Expansion]] = {
    **dict.fromkeys(_WITHOUT_EFFECT, _lose),
    **dict.fromkeys(_IDENTITIES, _identity),
    **dict.fromkeys(_PERMISSIONS, _permit),
    **dict.fromkeys(["memcpy.inline", "memset.inline"], _allow_library_call),
    # Where these are missing, the operand itself means the same.
    **dict.fromkeys(["threadlocal.address", "ssa.copy"], lambda e, site: site.arguments[0]),
    "is.constant": _is_constant,
    "ubsantrap": _trap,
}
