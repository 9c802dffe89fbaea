"""Intrinsics that only inform the optimiser, or that have a plainer relative."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from bcio.ir.calls import Call
from bcio.ir.constants import ConstantFloat, ConstantInt, InlineAsm
from bcio.ir.types import FunctionType
from bcio.ir.values import Value
from bcio.targets import fates
from bcio.targets.intrinsics import signatures
from bcio.targets.intrinsics.site import Expansion, Site

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_WITHOUT_EFFECT: Final = ("codeview.annotation", "coro.dead", "fake.use", "pseudoprobe")
_IDENTITIES: Final = (
    "expect.with.probability",
    "invariant.group.barrier",
    "launder.invariant.group",
    "strip.invariant.group",
    "preserve.static.offset",
)
_WITHOUT_ASSEMBLY: Final = ("dxil", "spir", "spirv")
#: Questions to which "yes" is always a right answer.
_PERMISSIONS: Final = (
    "allow.runtime.check",
    "allow.ubsan.check",
    "experimental.widenable.condition",
    "public.type.test",
)


def _lose(e: IntrinsicEmitter, site: Site) -> None:
    fates.without_intrinsic(site.name).count_in(e.conversion)


def _drop_scopes(e: IntrinsicEmitter, site: Site) -> None:
    """A scope held from one run of its declaration to the next, and would now hold throughout."""
    _lose(e, site)
    e.conversion.lost_attachments.update(["alias.scope", "noalias"])


def _opaque_effect(e: IntrinsicEmitter, site: Site) -> None:
    """Empty assembly is an effect too, and keeps a loop from being deleted."""
    if e.module.target.family in _WITHOUT_ASSEMBLY:
        e.conversion.losses.add("`llvm.sideeffect` (an endless loop may be deleted)")
        return
    type = FunctionType.get(e.context.void, [])
    assembly = InlineAsm.get(e.module.pointer_to(type), type, "", "", frozenset(["sideeffect"]))
    call = e.insert(Call.create(type, assembly, []))
    call.attributes = call.attributes.add_function("nounwind")


def _identity(e: IntrinsicEmitter, site: Site) -> Value:
    _lose(e, site)
    if "invariant.group" in site.name:
        e.conversion.lost_attachments.add("invariant.group")
    return site.arguments[0]


def _thread_local_address(e: IntrinsicEmitter, site: Site) -> Value:
    """The variable itself means the same, as long as the function stays on one thread."""
    if "presplitcoroutine" in e.function.attributes.function:
        e.conversion.losses.add("the address of a thread-local after a coroutine changes threads")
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
    "ssa.copy": lambda e, site: site.arguments[0],
    "threadlocal.address": _thread_local_address,
    "experimental.noalias.scope.decl": _drop_scopes,
    "sideeffect": _opaque_effect,
    "is.constant": _is_constant,
    "ubsantrap": _trap,
}
