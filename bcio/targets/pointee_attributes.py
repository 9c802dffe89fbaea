"""Attributes that name what a pointer points to: `byval(T)`, `sret(T)` and `elementtype(T)`.

They get their types before any other step, while typed pointers can still tell them, and lose them
after the last, when typed pointers tell them again.
"""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.functions import Function
from bcio.records.generated.attributes import BY_NAME
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.pointers.attributes import call_attributes_with_pointees, with_pointees

_ONCE_BARE: Final = ("byval", "sret", "inalloca")


def add_types(conversion: Conversion) -> None:
    if conversion.module.has_opaque_pointers:
        return
    for function in conversion.module.functions:
        parameters = function.function_type.parameters
        _mark_interrupt_frame(conversion, function)
        function.attributes = with_pointees(function.attributes, parameters)
        for call in function.instructions:
            if isinstance(call, Call):
                _mark_interrupt_frame(conversion, call)
                call.attributes = call_attributes_with_pointees(call)


def _mark_interrupt_frame(conversion: Conversion, holder: Function | Call) -> None:
    takes_frame = holder.calling_convention == "x86_intrcc" and holder.function_type.parameters
    is_bare = takes_frame and "byval" not in holder.attributes.parameter(0)
    if is_bare and not conversion.lacks(spans.BYVAL_INTERRUPT_FRAMES):
        holder.attributes = holder.attributes.add_parameter(0, "byval")


def remove_types(conversion: Conversion) -> None:
    if conversion.module.has_opaque_pointers:
        return
    version = conversion.target.version
    bare = [name for name in _ONCE_BARE if version < BY_NAME[name].valued_since]
    stripped: dict[tuple[AttributeList, bool], AttributeList] = {}
    for function in conversion.module.functions:
        for holder in (function, *function.instructions):
            if isinstance(holder, (Function, Call)) and holder.attributes.parameters:
                key = (holder.attributes, _takes_element_types(conversion, holder))
                if key not in stripped:
                    stripped[key] = _without_types(holder.attributes, bare, key[1])
                holder.attributes = stripped[key]


def _without_types(old: AttributeList, bare: list[str], keeps_element_types: bool) -> AttributeList:
    sets = [each.add(*[name for name in bare if name in each]) for each in old.parameters]
    if not keeps_element_types:
        sets = [each.remove("elementtype") for each in sets]
    return AttributeList.get(old.context, old.function, old.result, sets)


def _takes_element_types(conversion: Conversion, holder: Function | Call) -> bool:
    """Of the uses of `elementtype`, only these two came before opaque pointers were the default."""
    if not isinstance(holder, Call):
        return False
    if isinstance(holder.callee, InlineAsm):
        return not conversion.lacks(spans.ELEMENT_TYPES_ON_ASSEMBLY)
    is_access = holder.callee.name.startswith("llvm.preserve.")
    return is_access and not conversion.lacks(BY_NAME["elementtype"])
