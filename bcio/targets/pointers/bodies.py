"""A function's instructions with typed pointers.

Definitions are converted before their uses, so a value can take the type that its operands give it.
Inference is only asked where there is a choice, and nothing here relies on its being right.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from bcio.analysis.control_flow import reverse_postorder
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import (
    EXCEPTION_PADS,
    AggregateAccess,
    Alloca,
    GetElementPtr,
    Instruction,
    MemoryAccess,
    Phi,
)
from bcio.ir.result_types import extracted_type, pointee_of
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.values import Value
from bcio.targets.pointers import editing
from bcio.targets.pointers.addresses import Router
from bcio.targets.pointers.casts import Casts, has_room_for_casts
from bcio.targets.pointers.constants import TypedConstants
from bcio.targets.pointers.erasure import with_pointee
from bcio.targets.pointers.geometry import Geometry
from bcio.targets.pointers.inference import PASS_THROUGH, SAME_POINTEE, Inference
from bcio.targets.pointers.memory import MemoryConverter
from bcio.targets.pointers.signatures import Signatures


class BodyConverter:
    def __init__(
        self,
        function: Function,
        inference: Inference,
        geometry: Geometry,
        router: Router,
        constants: TypedConstants,
        signatures: Signatures,
    ) -> None:
        self._function = function
        self._inference = inference
        self._signatures = signatures
        self._plain = inference.terms.plain_type
        self._erase = inference.terms.eraser.erase
        self._casts = Casts(function, constants, router)
        self._memory = MemoryConverter(function, inference, geometry, router, self._casts)
        self._phis: list[Phi] = []

    def run(self) -> None:
        reachable = dict.fromkeys(reverse_postorder(self._function))
        live = [each for block in reachable for each in block.instructions]
        dead = [i for b in self._function.blocks if b not in reachable for i in b.instructions]
        for instruction in live + dead:
            if instruction.type.kind in ("struct", "array", "target"):
                instruction.type = self._plain(instruction.type)
        for instruction in live:
            _HANDLERS.get(instruction.opcode, BodyConverter._other)(self, instruction)
        for instruction in dead:
            self._cast_forward_references(instruction)
            _HANDLERS.get(instruction.opcode, BodyConverter._other)(self, instruction)
        for phi in self._phis:
            phi._set_operands([self._casts.to(each, phi.type, phi) for each in phi._operands])
        self._casts.finish()
        self._memory.finish()

    def _cast_forward_references(self, user: Instruction) -> None:
        """Dead code may use a value before its definition, and so before its type is known."""
        if isinstance(user, Phi) or user.opcode in EXCEPTION_PADS:
            return
        operands = list(user._operands)
        for index, operand in enumerate(operands):
            pointer = operand.type.scalar
            is_opaque = isinstance(pointer, PointerType) and pointer.pointee is None
            if is_opaque and isinstance(operand, Instruction):
                operands[index] = cast = Instruction(
                    "bitcast", self._plain(operand.type), (operand,)
                )
                editing.insert_before(user, cast)
        user._set_operands(operands)

    def _alloca(self, alloca: Alloca) -> None:
        self._memory.convert_alloca(alloca)

    def _access(self, access: MemoryAccess) -> None:
        self._memory.convert_access(access)

    def _gep(self, gep: GetElementPtr) -> None:
        self._memory.convert_gep(gep)

    def _choose_type(self, instruction: Instruction) -> None:
        if isinstance(instruction.type.scalar, PointerType):
            instruction.type = self._inference.type_of(instruction)

    def _other(self, instruction: Instruction) -> None:
        """For what takes pointers of any type, and gives one of any."""
        self._choose_type(instruction)
        instruction._set_operands(list(map(self._casts.natural, instruction._operands)))

    def _phi(self, phi: Phi) -> None:
        self._phis.append(phi)
        if isinstance(phi.type.scalar, PointerType):
            is_free = all(map(has_room_for_casts, (phi, *phi._operands)))
            phi.type = self._inference.type_of(phi) if is_free else self._plain(phi.type)

    def _same_pointee(self, instruction: Instruction) -> None:
        """For what hands one of its operands on, or elements of them."""
        operands = instruction._operands
        if not isinstance(instruction.type.scalar, PointerType):
            is_aggregate = instruction.type.kind in ("struct", "array")
            instruction._set_operands(
                [
                    self._casts.to(each, instruction.type, instruction)
                    if is_aggregate and each.type.kind == instruction.type.kind
                    else self._casts.natural(each)
                    for each in operands
                ]
            )
            return
        pointers = [each for each in operands if isinstance(each.type.scalar, PointerType)]
        pointee = self._common_pointee(pointers) or pointee_of(self._inference.type_of(instruction))
        instruction.type = with_pointee(instruction.type, pointee)
        instruction._set_operands(
            [self._casts.to_pointee(v, pointee, instruction) for v in operands]
        )

    def _compare(self, comparison: Instruction) -> None:
        operands = comparison._operands
        if not isinstance(operands[0].type.scalar, PointerType):
            self._other(comparison)
            return
        variables = [each for each in operands if not isinstance(each, Constant)]
        pointee = pointee_of(self._casts.natural((variables or operands)[0]).type)
        comparison._set_operands([self._casts.to_pointee(v, pointee, comparison) for v in operands])

    def _common_pointee(self, pointers: list[Value]) -> Type | None:
        """Null and undefined pointers fit any."""
        telling = [v for v in pointers if not isinstance(v, Constant) or v._module() is not None]
        pointees = {pointee_of(self._casts.natural(each).type) for each in telling}
        return pointees.pop() if len(pointees) == 1 else None

    def _plain_operands(self, instruction: Instruction) -> None:
        self._choose_type(instruction)
        operands = instruction._operands
        wanted = [self._plain(self._erase(each.type)) for each in operands]
        instruction._set_operands(self._cast_all(operands, wanted, instruction))

    def _cast_all(
        self, values: tuple[Value, ...], types: list[Type], user: Instruction
    ) -> list[Value]:
        return [self._casts.to(v, type, user) for v, type in zip(values, types, strict=True)]

    def _return(self, instruction: Instruction) -> None:
        result = self._function.function_type.result
        values = instruction._operands
        instruction._set_operands([self._casts.to(each, result, instruction) for each in values])

    def _member(self, access: AggregateAccess) -> None:
        aggregate = self._casts.natural(access._operands[0])
        member = extracted_type(aggregate.type, access.indices)
        if access.opcode == "extractvalue":
            access.type = member
        access._set_operands(
            [aggregate, *[self._casts.to(each, member, access) for each in access._operands[1:]]]
        )

    # Calls

    def _call(self, call: Call) -> None:
        callee, opaque = call.callee, call.function_type
        arguments = call.arguments
        intrinsic = self._signatures.original_name(callee) if isinstance(callee, Function) else ""
        result, types = self._wished_types(call, intrinsic)
        if call.tail == "musttail" or intrinsic.startswith("llvm.experimental.deoptimize"):
            # The `ret` must follow at once.
            returned = self._function.function_type.result
            result = returned if self._erase(returned) is opaque.result else result
        types = self._signatures.as_stated(types, call.attributes)
        count = len(opaque.parameters)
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
            callee = self._casts.to_pointee(callee, signature, call)
        others = map(self._casts.natural, call._operands[len(arguments) : -1])
        call._set_operands([*self._cast_all(arguments, types, call), *others, callee])
        call.function_type, call.type = signature, signature.result
        call.attributes = self._signatures.attributes(
            call.attributes, isinstance(callee, InlineAsm)
        )

    def _wished_types(self, call: Call, intrinsic: str) -> tuple[Type, list[Type]]:
        """For the result and each argument."""
        opaque = call.function_type
        types = [self._casts.natural(each).type for each in call.arguments]
        count = len(opaque.parameters)
        if intrinsic.startswith(PASS_THROUGH) and types:
            return types[0], types
        if intrinsic:
            # The rest of a statepoint's arguments must match the callee's `elementtype`.
            is_statepoint = intrinsic.startswith("llvm.experimental.gc.statepoint")
            count = len(types) if is_statepoint else count
            types[:count] = [self._plain(self._erase(each)) for each in types[:count]]
            return self._plain(opaque.result), types
        if not isinstance(call.callee, InlineAsm):
            known = pointee_of(self._casts.natural(call.callee).type)
            if isinstance(known, FunctionType) and self._erase(known) is opaque:
                types[:count] = known.parameters
                if has_room_for_casts(call):
                    return known.result, types
        is_free = has_room_for_casts(call) and isinstance(opaque.result.scalar, PointerType)
        return self._inference.type_of(call) if is_free else self._plain(opaque.result), types


_HANDLERS: Final[dict[str, Callable[[BodyConverter, Any], None]]] = {
    **dict.fromkeys(("call", "invoke", "callbr"), BodyConverter._call),
    **dict.fromkeys(("load", "store", "cmpxchg", "atomicrmw"), BodyConverter._access),
    **dict.fromkeys(("extractvalue", "insertvalue"), BodyConverter._member),
    **dict.fromkeys(("landingpad", "indirectbr"), BodyConverter._plain_operands),
    **dict.fromkeys(SAME_POINTEE, BodyConverter._same_pointee),
    "alloca": BodyConverter._alloca,
    "getelementptr": BodyConverter._gep,
    "icmp": BodyConverter._compare,
    "phi": BodyConverter._phi,
    "ret": BodyConverter._return,
}
