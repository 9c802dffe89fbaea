"""The types that x86's code generator has passed in two ways: `i128` and `half`.

Both ends of a call are compiled alike, so only calls between objects can disagree. But a front end
spells out `va_arg` by the ABI, so a variable argument must lie where the ABI says.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from bcio.ir.attributes import Attribute, AttributeList
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.triple import Triple
from bcio.ir.types import IntegerType, PointerType, Type
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

_INTEGER_REGISTERS: Final = 6
_PAIR_BITS: Final = 128
_PAIR_ALIGNMENT: Final = 16
_LOSS: Final = "the way that `{}` is passed to and from other objects (it becomes the target's)"


def report_conventions(conversion: Conversion) -> None:
    module = conversion.module
    if module.target.family != "x86":
        return
    moves_pairs = _is_system_v(module.target) and conversion.crosses(spans.X86_KEEPS_I128_WHOLE)
    moves_halves = conversion.crosses(spans.X86_HALF_IN_VECTOR_REGISTERS)
    for function in conversion.visit(module.functions):
        if function.is_intrinsic or function.has_local_linkage:
            continue
        type = function.function_type
        if moves_halves and any(each.scalar.kind == "half" for each in type.subtypes):
            conversion.losses.add(_LOSS.format("half"))
        if moves_pairs and _pairs_on_stack(type.parameters, function.attributes):
            conversion.losses.add(_LOSS.format("i128"))


def place_variable_arguments(conversion: Conversion, call: Call) -> None:
    """An older release splits an `i128` that finds one register left, and aligns it to 8 bytes."""
    fixed = len(call.function_type.parameters)
    if not any(_is_pair(each.type) for each in call.arguments[fixed:]):
        return
    if not _is_system_v(conversion.module.target) or not conversion.loses(
        spans.X86_KEEPS_I128_WHOLE
    ):
        return
    places = _pairs_on_stack([each.type for each in call.arguments], call.attributes)
    if places and (call.tail == "musttail" or places[0] < fixed):
        conversion.require(spans.X86_KEEPS_I128_WHOLE, "right way to pass this call's `i128`")
    for at in places:
        _pass_in_memory(call, at)


def _is_system_v(target: Triple) -> bool:
    return target.family == "x86" and "64" in target.arch and target.object_format != "coff"


def _is_pair(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.width == _PAIR_BITS


def _pairs_on_stack(types: Sequence[Type], attributes: AttributeList) -> list[int]:
    free, found = _INTEGER_REGISTERS, []
    for at, type in enumerate(types):
        if _is_pair(type) and free < 2:
            found.append(at)
        elif isinstance(type, (IntegerType, PointerType)):
            free -= 0 if "byval" in attributes.parameter(at) else 1 + _is_pair(type)
    return found


def _pass_in_memory(call: Call, at: int) -> None:
    value, context, function = call.arguments[at], call.context, call.function
    assert isinstance(function, Function)
    entry = Builder(function.entry_block)
    entry.position_at_start(function.entry_block)
    slot = entry.alloca(value.type, alignment=_PAIR_ALIGNMENT)
    Builder(call).store(value, slot, alignment=_PAIR_ALIGNMENT)
    arguments = [slot if each == at else each for each in range(len(call.arguments))]
    call.change_signature(arguments, function_type=call.function_type)
    copied = Attribute.get(context, "byval", value.type)
    aligned = Attribute.get(context, "align", _PAIR_ALIGNMENT)
    call.attributes = call.attributes.add_parameter(at, copied, aligned)
    if call.tail == "tail":
        call.tail = ""
