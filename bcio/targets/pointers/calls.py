"""Calls with typed pointers."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.attributes import Attribute, AttributeList, AttributeSet
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.result_types import pointee_of
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.targets.pointers.casts import Casts, has_room_for_casts
from bcio.targets.pointers.erasure import with_pointee
from bcio.targets.pointers.inference import PASS_THROUGH, Inference
from bcio.targets.pointers.signatures import Signatures

#: A direct call has these if its callee does. A call through a cast has to state them.
_INHERITED: Final = (
    *("zeroext", "signext", "inreg", "nest", "swiftself", "swiftasync"),
    *("returns_twice", "convergent", "noduplicate"),
)
_STATEPOINT: Final = "llvm.experimental.gc.statepoint"
#: Among a statepoint's arguments, the function that it calls and that function's first argument.
_WRAPPED_CALLEE: Final = 2
_WRAPPED_ARGUMENTS: Final = 5
_RELOCATED_GEPS: Final = ("llvm.preserve.array.access.index.", "llvm.preserve.struct.access.index.")


class CallConverter:
    def __init__(
        self, function: Function, inference: Inference, signatures: Signatures, casts: Casts
    ) -> None:
        self._function = function
        self._inference = inference
        self._signatures = signatures
        self._casts = casts
        self._plain = inference.terms.plain_type
        self._erase = inference.terms.eraser.map_type

    def convert(self, call: Call) -> None:
        callee, opaque = call.callee, call.function_type
        count = len(opaque.parameters)
        types = [self._casts.natural(each).type for each in call.arguments]
        intrinsic = self._signatures.original_name(callee)
        if intrinsic:
            result, types = self._for_intrinsic(call, intrinsic, types)
        else:
            result, types = self._for_callee(call, types)
        types = self._signatures.as_stated(types, call.attributes)
        call.attributes = self._casts.constants.map_attributes(call.attributes)
        if intrinsic.startswith(_STATEPOINT):
            _fit_wrapped_callee(call, types)
        signature = FunctionType.get(result, types[:count], opaque.is_vararg)
        if isinstance(callee, InlineAsm):
            type = with_pointee(callee.type, signature)
            assert isinstance(type, PointerType)
            callee = InlineAsm.get(
                type, signature, callee.assembly, callee.constraints, callee.flags
            )
        elif intrinsic and isinstance(callee, Function):
            callee = declaration = self._signatures.declare(callee, signature)
            signature = declaration.function_type
            types[:count] = signature.parameters
        else:
            is_direct = self._erase(pointee_of(self._casts.natural(callee).type)) is opaque
            if is_direct and isinstance(callee, Function) and callee.value_type is not signature:
                call.attributes = _inheriting(call.attributes, callee.attributes)
            callee = self._casts.to_pointee(callee, signature, call)
        arguments = self._casts.to_each(call.arguments, types, call)
        others = map(self._casts.natural, call.operands[len(arguments) : -1])
        call.set_operands([*arguments, *others, callee])
        call.function_type = signature
        call.mutate_type(signature.result)

    def _for_callee(self, call: Call, types: list[Type]) -> tuple[Type, list[Type]]:
        """The callee's own types if it has fitting ones, and else those of the arguments."""
        opaque = call.function_type
        if not isinstance(call.callee, InlineAsm):
            known = pointee_of(self._casts.natural(call.callee).type)
            if isinstance(known, FunctionType) and self._erase(known) is opaque:
                return known.result, [*known.parameters, *types[len(known.parameters) :]]
        is_free = has_room_for_casts(call) and isinstance(opaque.result.scalar, PointerType)
        return self._inference.type_of(call) if is_free else self._plain(opaque.result), types

    def _for_intrinsic(self, call: Call, name: str, types: list[Type]) -> tuple[Type, list[Type]]:
        """The types to use where the intrinsic leaves a choice."""
        if name.startswith(PASS_THROUGH) and types:
            return types[0], types
        result = self._plain(call.function_type.result)
        if name.startswith("llvm.experimental.deoptimize"):
            # The `ret` must follow at once.
            result = self._function.function_type.result
        elif name.startswith(_RELOCATED_GEPS):
            result = self._relocated_member(call, ".struct." in name) or result
        count = len(call.function_type.parameters)
        return result, [*[self._plain(self._erase(each)) for each in types[:count]], *types[count:]]

    def _relocated_member(self, call: Call, is_field: bool) -> Type | None:
        """The BPF back end replaces the call with a GEP, which must have the same type."""
        type, number = call.attributes.parameter(0).type("elementtype"), call.arguments[1]
        if type is None or not isinstance(number, ConstantInt):
            return None
        type = self._plain(type)
        # The number is that of a struct's field, or of the array dimensions to go through.
        for index in [number.unsigned] if is_field else [0] * min(number.unsigned, type.depth):
            if index >= len(type.subtypes):
                return None
            type = type.subtypes[index]
        return with_pointee(call.type, type)


def _fit_wrapped_callee(statepoint: Call, types: list[Type]) -> None:
    """Its parameters must have the very types of the arguments that it is passed."""
    stated = statepoint.attributes.parameter(_WRAPPED_CALLEE).type("elementtype")
    if isinstance(stated, FunctionType) and len(types) >= _WRAPPED_ARGUMENTS:
        passed = types[_WRAPPED_ARGUMENTS:][: len(stated.parameters)]
        fitted = FunctionType.get(stated.result, passed, stated.is_vararg)
        types[_WRAPPED_CALLEE] = with_pointee(types[_WRAPPED_CALLEE], fitted)
        attribute = Attribute.get(fitted.context, "elementtype", fitted)
        statepoint.attributes = statepoint.attributes.add_parameter(_WRAPPED_CALLEE, attribute)


def _inheriting(own: AttributeList, callee: AttributeList) -> AttributeList:
    def joined(ours: AttributeSet, theirs: AttributeSet) -> AttributeSet:
        return ours.add(*[name for name in _INHERITED if name in theirs])

    count = max(len(own.parameters), len(callee.parameters))
    return AttributeList.get(
        own.context,
        joined(own.function, callee.function),
        joined(own.result, callee.result),
        [joined(own.parameter(index), callee.parameter(index)) for index in range(count)],
    )
