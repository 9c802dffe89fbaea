"""Attributes that an older optimiser takes to promise more than they now do."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

#: With one of these the value cannot be poison, or its alignment is part of how it is passed.
_CERTAIN: Final = (
    "noundef", "dereferenceable", "byval", "byref", "inalloca", "preallocated", "sret",
)  # fmt: skip


def weaken_promises(conversion: Conversion) -> None:
    if conversion.loses(spans.POISONING_ATTRIBUTES):
        _drop_poisoning_attributes(conversion)
    if conversion.loses(spans.DECLARED_ALIAS_SCOPES):
        _drop_inlinable_noalias(conversion)


def _drop_poisoning_attributes(conversion: Conversion) -> None:
    known: dict[AttributeList, tuple[AttributeList, list[str]]] = {}

    def convert(holder: Function | Call) -> None:
        old = holder.attributes
        if old not in known:
            sets = [old.result, *old.parameters]
            dropped = [_poisoning(each) for each in sets]
            result, *parameters = [s.remove(*names) for s, names in zip(sets, dropped, strict=True)]
            new = AttributeList.get(old.context, old.function, result, parameters)
            known[old] = new, [name for names in dropped for name in names]
        holder.attributes, lost = known[old]
        for name in lost:
            conversion.losses.add_hint(f"attribute `{name}` without `noundef`")

    # On an intrinsic, `align` is that of the access, which must be right in any release.
    for function in conversion.module.functions:
        if not function.is_intrinsic:
            convert(function)
        for call in function.instructions:
            if isinstance(call, Call) and call.attributes and not _is_of_intrinsic(call):
                convert(call)


def _is_of_intrinsic(call: Call) -> bool:
    return isinstance(call.callee, Function) and call.callee.is_intrinsic


def _poisoning(attributes: AttributeSet) -> list[str]:
    if any(name in attributes for name in _CERTAIN):
        return []
    return [name for name in ("nonnull", "align") if name in attributes]


def _drop_inlinable_noalias(conversion: Conversion) -> None:
    """Inlining would turn it into scopes, which must not outlast the call in a loop around it."""
    for callee in dict.fromkeys([call.called_function for call in conversion.calls()]):
        if callee is None or callee.is_declaration or "noinline" in callee.attributes.function:
            continue
        for index, attributes in enumerate(callee.attributes.parameters):
            if "noalias" in attributes:
                callee.attributes = callee.attributes.remove_parameter(index, "noalias")
                conversion.losses.add_hint("attribute `noalias` of a function that may be inlined")
