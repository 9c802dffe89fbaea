"""Arguments and results of the types that libNVVM cannot pass.

It verifies and compiles code that passes or returns a `half`, and leaves the value out of the PTX.
On an integer of an odd width it fails. Both travel in integers that take the same room in PTX.
"""

from __future__ import annotations

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.ir.attributes import AttributeSet
from bcio.ir.build_shapes import integers_like
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.functions import Function
from bcio.ir.types import ArrayType, FunctionType, IntegerType, StructType, Type
from bcio.ir.values import Value
from bcio.targets.conversion import Conversion
from bcio.targets.sites import replace


def pass_in_integers(conversion: Conversion) -> None:
    for function in conversion.visit(conversion.module.functions):
        if not function.is_intrinsic and _carrier(function.value_type) is not function.value_type:
            _change_function(function)
    for call in conversion.instructions():
        if isinstance(call, Call) and call.opcode == "call" and _is_ordinary(call.callee):
            _change_call(call)


def _is_ordinary(callee: Value) -> bool:
    is_intrinsic = isinstance(callee, Function) and callee.is_intrinsic
    return not is_intrinsic and not isinstance(callee, InlineAsm)


def _carrier(type: Type) -> Type:
    if type.scalar.kind == "half":
        return integers_like(type)
    if isinstance(type, IntegerType) and type.width > 8:
        return IntegerType.get(type.context, 1 << (type.width - 1).bit_length())
    if isinstance(type, (ArrayType, FunctionType, StructType)):
        parts = tuple(map(_carrier, type.subtypes))
        if parts != tuple(type.subtypes):
            if isinstance(type, StructType):
                return StructType.get(type.context, parts, type.is_packed)
            return type.with_subtypes(list(parts))
    return type


def _as(e: Builder, value: Value, type: Type, attributes: AttributeSet) -> Value:
    """The value in its carrier, or out of it."""
    if value.type is type:
        return value
    if isinstance(type, (ArrayType, StructType)):
        members = [type.element] * type.count if isinstance(type, ArrayType) else type.elements
        parts = [
            _as(e, e.extractvalue(value, at), member, attributes)
            for at, member in enumerate(members)
        ]
        return e.aggregate(type, parts)
    if isinstance(type, IntegerType) and isinstance(value.type, IntegerType):
        return e.int_cast(value, type, signed="signext" in attributes)
    return e.bitcast(value, type)


def _change_function(function: Function) -> None:
    attributes, old = function.attributes, function.arguments
    changed = [each for each in old if _carrier(each.type) is not each.type]
    result = _carrier(function.function_type.result)
    # The carriers come in beside the old arguments, and then take their places.
    function.change_signature([*range(len(old)), *[_carrier(v.type) for v in changed]], result)
    order = list(range(len(old)))
    for argument, carrier in zip(changed, function.arguments[len(old) :], strict=True):
        order[argument.index] = carrier.index
        if not function.is_declaration:
            e = Builder(function.entry_block.instructions[0])
            argument.replace_all_uses_with(_as(e, carrier, argument.type, argument.attributes))
    function.change_signature(order)
    for ret in function.instructions:
        if ret.opcode == "ret" and ret.operands:
            ret.set_operands([_as(Builder(ret), ret.operands[0], result, attributes.result)])


def _change_call(call: Call) -> None:
    type = _carrier(call.function_type)
    if type is call.function_type and all(_carrier(v.type) is v.type for v in call.arguments):
        return
    assert isinstance(type, FunctionType)
    e, attributes = Builder(call), call.attributes
    arguments: list[int | Value] = [
        at if _carrier(v.type) is v.type else _as(e, v, _carrier(v.type), attributes.parameter(at))
        for at, v in enumerate(call.arguments)
    ]
    callee = e.point_to(strip_pointer_casts(call.callee), type)
    twin = e.insert(call.clone())
    assert isinstance(twin, Call)
    twin.change_signature(arguments, callee, type)
    twin.tail = ""
    replace(call, _as(e, twin, call.type, attributes.result))
