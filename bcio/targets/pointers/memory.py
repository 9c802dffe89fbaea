"""Allocas, memory accesses and GEPs with typed pointers."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.constants import Constant
from bcio.ir.flags import INBOUNDS, NO_FLAGS
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess
from bcio.ir.result_types import gep_type, pointee_of
from bcio.ir.types import ArrayType, PointerType, Type
from bcio.ir.values import Value
from bcio.targets.pointers.addresses import Router
from bcio.targets.pointers.casts import Casts
from bcio.targets.pointers.erasure import with_pointee
from bcio.targets.pointers.geometry import Geometry, is_bytes
from bcio.targets.pointers.inference import Inference

#: These decide by an alloca's type whether and where to guard it.
_STACK_PROTECTORS: Final = ("ssp", "sspstrong", "sspreq")


class MemoryConverter:
    """A pointer can be seen through its own type or, with one cast, through the inferred one."""

    def __init__(
        self,
        function: Function,
        inference: Inference,
        geometry: Geometry,
        router: Router,
        casts: Casts,
    ) -> None:
        self._function = function
        self._inference = inference
        self._geometry = geometry
        self._router = router
        self._casts = casts
        self._erase = inference.terms.eraser.map_type
        self._first_members: dict[tuple[Value, Type], Instruction] = {}
        #: Byte offsets that a rebuilt GEP has stopped using.
        self._bypassed: dict[Value, None] = {}

    def convert_alloca(self, alloca: Alloca) -> None:
        type = self._inference.content_type(alloca, alloca.allocated_type)
        view = self._inference.view_of(alloca)
        if view is not None and is_bytes(type) and self._can_change_type(alloca):
            size, unit = self._geometry.size(type), self._geometry.size(view)
            if size and unit and size % unit == 0 and not is_bytes(view):
                type = view if size == unit else ArrayType.get(view, size // unit)
        alloca.allocated_type = type
        alloca.mutate_type(with_pointee(alloca.type, type))
        alloca.set_operands([self._casts.natural(alloca.count)])

    def convert_access(self, access: MemoryAccess) -> None:
        type = self._accessed_type(access)
        if access.opcode == "load":
            access.mutate_type(type)
        address = 1 if access.opcode == "store" else 0
        access.set_operands(
            [
                self._address(access, type) if at == address else self._casts.to(each, type, access)
                for at, each in enumerate(access.operands)
            ]
        )

    def convert_gep(self, gep: GetElementPtr) -> None:
        indices = list(map(self._casts.natural, gep.indices))
        wanted = pointee_of(self._inference.type_of(gep))
        for view in self._views(gep.pointer):
            route = self._router.route(view, gep.source_type, indices, wanted, gep)
            if route is not None:
                self._bypassed.update({each: None for each in indices if each not in route.indices})
                source, indices = pointee_of(view), route.indices
                gep.flags = gep.flags if route.keeps_flags else NO_FLAGS
                break
        else:
            source = pointee_of(self._casts.natural(gep.pointer).type)
            if self._erase(source) is not gep.source_type:
                source = self._inference.content_type(gep, gep.source_type)
        gep.set_operands([self._casts.to_pointee(gep.pointer, source, gep), *indices])
        gep.source_type = source
        gep.mutate_type(gep_type(source, gep.operands))

    def finish(self) -> None:
        products = [
            each
            for each in self._bypassed
            if isinstance(each, Instruction) and each.opcode in ("shl", "mul")
        ]
        for product in [each for each in products if not (each.is_used or each.is_in_metadata)]:
            product.erase()

    def _can_change_type(self, alloca: Alloca) -> bool:
        is_guarded = any(name in self._function.attributes.function for name in _STACK_PROTECTORS)
        return self._geometry.has_offsets and alloca.alignment > 0 and not is_guarded

    def _views(self, pointer: Value) -> list[PointerType]:
        """The better first. A vector of pointers has none."""
        own = self._casts.natural(pointer).type
        if not isinstance(own, PointerType):
            return []
        inferred = self._inference.view_of(pointer)
        if inferred is None or inferred is own.pointee or is_bytes(inferred):
            return [own]
        other = own.pointing_to(inferred)
        return [other, own] if is_bytes(pointee_of(own)) else [own, other]

    def _accessed_type(self, access: MemoryAccess) -> Type:
        if access.opcode == "cmpxchg":
            return access.type.subtypes[0]
        type = access.accessed_type
        if isinstance(type.scalar, PointerType):
            # As a compiler would, cast the value rather than the address.
            for view in self._views(access.pointer):
                pointee = pointee_of(view)
                for held in [pointee, *[each for _, each in self._geometry.leading(pointee)]]:
                    if isinstance(held.scalar, PointerType) and self._erase(held) is self._erase(
                        type
                    ):
                        return held
        if access.opcode != "load":
            return self._casts.natural(access.operands[access.opcode != "store"]).type
        return self._inference.type_of(access) if isinstance(type.scalar, PointerType) else type

    def _address(self, access: MemoryAccess, type: Type) -> Value:
        pointer = access.pointer
        if not isinstance(pointer, Constant) and pointee_of(pointer.type) is not type:
            for view in self._views(pointer):
                indices = self._router.to_leading(view, type)
                if indices is not None:
                    return self._first_member(
                        self._casts.to(pointer, view, access), indices, access
                    )
        return self._casts.to_pointee(pointer, type, access)

    def _first_member(self, base: Value, indices: list[Value], access: MemoryAccess) -> Value:
        source, operands = pointee_of(base.type), (base, *indices)
        type = gep_type(source, operands)
        gep = self._first_members.get((base, type))
        if gep is None or gep.block is not access.block:
            # The access shows that an object is there, unless it may be to a device.
            flags = NO_FLAGS if "volatile" in access.flags else INBOUNDS
            gep = self._first_members[base, type] = GetElementPtr(type, source, operands, flags)
            Builder(access).insert(gep)
        return gep
