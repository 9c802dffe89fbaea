"""A function's instructions with typed pointers.

Definitions are converted before their uses, so a value can take the type that its operands give it.
Inference is only asked where there is a choice, and nothing here relies on its being right.
"""

# build: compile

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from bcio.analysis.control_flow import reverse_postorder
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import Constant
from bcio.ir.functions import Function
from bcio.ir.instructions import (
    AggregateAccess,
    Alloca,
    GetElementPtr,
    Instruction,
    MemoryAccess,
    Phi,
)
from bcio.ir.operand_rules import opcodes_of
from bcio.ir.result_types import extracted_type, pointee_of
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.targets.pointers.addresses import Router
from bcio.targets.pointers.calls import CallConverter
from bcio.targets.pointers.casts import Casts, has_room_for_casts, is_musttail
from bcio.targets.pointers.constants import TypedConstants
from bcio.targets.pointers.erasure import with_pointee
from bcio.targets.pointers.geometry import Geometry
from bcio.targets.pointers.inference import SAME_POINTEE, Inference
from bcio.targets.pointers.memory import MemoryConverter
from bcio.targets.pointers.signatures import Signatures
from bcio.targets.pointers.terms import AGGREGATE_KINDS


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
        self._plain = inference.terms.plain_type
        self._erase = inference.terms.eraser.map_type
        self._casts = Casts(function, constants, router)
        self._memory = MemoryConverter(function, inference, geometry, router, self._casts)
        self._calls = CallConverter(function, inference, signatures, self._casts)
        self._phis: list[Phi] = []

    def run(self) -> None:
        reachable = dict.fromkeys(reverse_postorder(self._function))
        live = [each for block in reachable for each in block.instructions]
        dead = [i for b in self._function.blocks if b not in reachable for i in b.instructions]
        for instruction in live + dead:
            if instruction.type.kind in AGGREGATE_KINDS:
                instruction.mutate_type(self._plain(instruction.type))
        for instruction in live:
            _HANDLERS.get(instruction.opcode, BodyConverter._other)(self, instruction)
        for instruction in dead:
            self._cast_forward_references(instruction)
            _HANDLERS.get(instruction.opcode, BodyConverter._other)(self, instruction)
        for phi in self._phis:
            phi.set_operands([self._casts.to(each, phi.type, phi) for each in phi.operands])
        self._casts.finish()
        self._memory.finish()

    def _cast_forward_references(self, user: Instruction) -> None:
        """Dead code may use a value before its definition, and so before its type is known."""
        if isinstance(user, Phi) or user.kind.is_pad:
            return
        operands = list(user.operands)
        for index, operand in enumerate(operands):
            pointer = operand.type.scalar
            is_opaque = isinstance(pointer, PointerType) and pointer.pointee is None
            if is_opaque and isinstance(operand, Instruction):
                cast = Instruction("bitcast", self._plain(operand.type), (operand,))
                operands[index] = Builder(user).insert(cast)
        user.set_operands(operands)

    def _alloca(self, alloca: Alloca) -> None:
        self._memory.convert_alloca(alloca)

    def _access(self, access: MemoryAccess) -> None:
        self._memory.convert_access(access)

    def _gep(self, gep: GetElementPtr) -> None:
        self._memory.convert_gep(gep)

    def _call(self, call: Call) -> None:
        self._calls.convert(call)

    def _choose_type(self, instruction: Instruction) -> None:
        if isinstance(instruction.type.scalar, PointerType):
            instruction.mutate_type(self._inference.type_of(instruction))

    def _other(self, instruction: Instruction) -> None:
        """For what takes pointers of any type, and gives one of any."""
        self._choose_type(instruction)
        if any(isinstance(each, Constant) for each in instruction.operands):
            instruction.set_operands([self._casts.natural(each) for each in instruction.operands])

    def _phi(self, phi: Phi) -> None:
        self._phis.append(phi)
        if isinstance(phi.type.scalar, PointerType):
            is_free = all(map(has_room_for_casts, (phi, *phi.operands)))
            phi.mutate_type(self._inference.type_of(phi) if is_free else self._plain(phi.type))

    def _same_pointee(self, instruction: Instruction) -> None:
        """For what hands one of its operands on, or elements of them."""
        operands = instruction.operands
        if not isinstance(instruction.type.scalar, PointerType):
            self._other(instruction)
            return
        pointers = [each for each in operands if isinstance(each.type.scalar, PointerType)]
        pointee = self._common_pointee(pointers) or pointee_of(self._inference.type_of(instruction))
        instruction.mutate_type(with_pointee(instruction.type, pointee))
        instruction.set_operands(
            [self._casts.to_pointee(v, pointee, instruction) for v in operands]
        )

    def _bitcast(self, cast: Instruction) -> None:
        if is_musttail(cast.operands[0]) and isinstance(cast.type.scalar, PointerType):
            # No second cast may come before the `ret`.
            cast.mutate_type(self._function.function_type.result)
        else:
            self._same_pointee(cast)

    def _compare(self, comparison: Instruction) -> None:
        operands = comparison.operands
        if not isinstance(operands[0].type.scalar, PointerType):
            self._other(comparison)
            return
        variables = [each for each in operands if not isinstance(each, Constant)]
        pointee = pointee_of(self._casts.natural((variables or operands)[0]).type)
        comparison.set_operands([self._casts.to_pointee(v, pointee, comparison) for v in operands])

    def _common_pointee(self, pointers: list[Value]) -> Type | None:
        """Null and undefined pointers fit any."""
        telling = [v for v in pointers if not isinstance(v, Constant) or References(v).globals]
        pointees = {pointee_of(self._casts.natural(each).type) for each in telling}
        return pointees.pop() if len(pointees) == 1 else None

    def _plain_operands(self, instruction: Instruction) -> None:
        self._choose_type(instruction)
        operands = instruction.operands
        wanted = [self._plain(self._erase(each.type)) for each in operands]
        instruction.set_operands(self._casts.to_each(operands, wanted, instruction))

    def _return(self, instruction: Instruction) -> None:
        result = self._function.function_type.result
        values = instruction.operands
        instruction.set_operands([self._casts.to(each, result, instruction) for each in values])

    def _member(self, access: AggregateAccess) -> None:
        aggregate = self._casts.natural(access.operands[0])
        member = extracted_type(aggregate.type, access.indices)
        if access.opcode == "extractvalue":
            access.mutate_type(member)
        access.set_operands(
            [aggregate, *[self._casts.to(each, member, access) for each in access.operands[1:]]]
        )


_HANDLERS: Final[dict[str, Callable[[BodyConverter, Any], None]]] = {
    **dict.fromkeys(opcodes_of("call"), BodyConverter._call),
    **dict.fromkeys(("load", "store", "cmpxchg", "atomicrmw"), BodyConverter._access),
    **dict.fromkeys(opcodes_of("member"), BodyConverter._member),
    **dict.fromkeys(("landingpad", "indirectbr"), BodyConverter._plain_operands),
    **dict.fromkeys(SAME_POINTEE, BodyConverter._same_pointee),
    "alloca": BodyConverter._alloca,
    "bitcast": BodyConverter._bitcast,
    "getelementptr": BodyConverter._gep,
    "icmp": BodyConverter._compare,
    "phi": BodyConverter._phi,
    "ret": BodyConverter._return,
}
