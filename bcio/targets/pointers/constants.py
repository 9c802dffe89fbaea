"""Constants with typed pointers. The globals among them must have their types already."""

# build: compile

from __future__ import annotations

from bcio.errors import TargetError
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantNull,
    ConstantPoison,
    ConstantUndef,
)
from bcio.ir.flags import INBOUNDS, NO_FLAGS
from bcio.ir.functions import BlockAddress
from bcio.ir.globals import GlobalValue
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import MDNode
from bcio.ir.module import Module
from bcio.ir.result_types import gep_type, pointee_of
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.targets.pointers.addresses import Router
from bcio.targets.pointers.erasure import with_pointee
from bcio.targets.pointers.geometry import member_type
from bcio.targets.pointers.inference import Inference


class TypedConstants(ValueMapper):
    """Maps attributes and metadata. An operand's type depends on its user: see `convert`."""

    def __init__(
        self, module: Module, inference: Inference, router: Router, maps_nodes: bool
    ) -> None:
        super().__init__(module)
        self._maps_nodes = maps_nodes
        self._inference = inference
        self._router = router
        self._holds_pointers = inference.terms.eraser.holds_pointers
        self._known: dict[tuple[Value, Type | None], Value] = {}

    def substitute_type(self, type: Type) -> Type | None:
        return self._inference.terms.plain_type(type)

    def substitute_value(self, value: Value) -> Value | None:
        """Local values have changed their types in place."""
        return self.convert(value) if isinstance(value, Constant) else value

    def shares_node(self, node: MDNode) -> bool:
        return not self._maps_nodes

    def convert(self, value: Value, wanted: Type | None = None) -> Value:
        """The constant with the type `wanted`, or else with the one that needs no cast."""
        if not isinstance(value, (ConstantExpr, ConstantAggregate)) and not self._holds_pointers(
            value.type
        ):
            return value
        found = self._known.get((value, wanted))
        if found is None:
            if isinstance(value, ConstantExpr):
                found = self._expression(value, wanted)
            else:
                found = self._simple(value, wanted)
            if wanted is not None:
                found = self._cast(found, wanted)
            self._known[value, wanted] = found
        return found

    def _simple(self, value: Value, wanted: Type | None) -> Value:
        if isinstance(value, GlobalValue):
            return value
        if isinstance(value, BlockAddress):
            return BlockAddress.get(value.block)
        type = wanted or self._inference.terms.plain_type(value.type)
        if isinstance(value, ConstantNull):
            return Constant.null(type)
        if isinstance(value, (ConstantUndef, ConstantPoison)):
            return value.get(type)
        if not isinstance(value, ConstantAggregate):
            raise TargetError(f"{value!r} can only be called")
        elements = []
        for index, element in enumerate(value.operands):
            elements.append(self.convert(element, member_type(type, index)))
        return ConstantAggregate.get(type, elements)

    def _expression(self, value: ConstantExpr, wanted: Type | None) -> Value:
        if value.source_type is not None:
            return self._gep(value, value.source_type, wanted)
        plain_type = self._inference.terms.plain_type
        type, opcode = plain_type(value.type), value.opcode
        if opcode in ("ptrtoint", "bitcast", "addrspacecast", "dso_local_equivalent", "no_cfi"):
            operands = [self.convert(value.operands[0])]
            if isinstance(type.scalar, PointerType):
                type = with_pointee(type, pointee_of(operands[0].type))
            if opcode == "bitcast" and operands[0].type is type:
                return operands[0]
        else:
            operands = []
            for operand in value.operands:
                operands.append(self.convert(operand, plain_type(operand.type)))
            if opcode == "inttoptr":
                type = wanted or type
        return ConstantExpr.get(opcode, type, operands, value.flags, value.predicate)

    def _gep(self, gep: ConstantExpr, opaque: Type, wanted: Type | None) -> Value:
        base, *indices = map(self.convert, gep.operands)
        flags = gep.flags
        route = None
        # `inrange` counts indices, so they have to stay as they are.
        is_pinned = (
            gep.in_range
            and self._inference.terms.eraser.map_type(pointee_of(base.type)) is not opaque
        )
        if isinstance(base.type, PointerType) and not is_pinned:
            hint = pointee_of(wanted or self._inference.type_of(gep))
            route = self._router.route(base.type, opaque, indices, hint, None)
        if route is None:
            source = self._inference.content_type(gep, opaque)
            base = self.convert(gep.operands[0], with_pointee(base.type, source))
        else:
            indices, flags = route.indices, flags if route.keeps_flags else NO_FLAGS
        return _constant_gep((base, *indices), flags, gep.in_range)

    def _cast(self, value: Value, wanted: Type) -> Value:
        if value.type is wanted:
            return value
        if isinstance(value.type, PointerType) and isinstance(wanted, PointerType):
            indices = self._router.to_leading(value.type, pointee_of(wanted))
            if indices is not None:
                # The null of a weak symbol that is missing lies in no object.
                is_object = isinstance(value, GlobalValue) and value.linkage != "extern_weak"
                return _constant_gep((value, *indices), INBOUNDS if is_object else NO_FLAGS)
        return ConstantExpr.get("bitcast", wanted, [value])


def _constant_gep(
    operands: tuple[Value, ...], flags: frozenset[str], in_range: tuple[int, ...] = ()
) -> Value:
    source = pointee_of(operands[0].type)
    type = gep_type(source, operands)
    return ConstantExpr.get("getelementptr", type, operands, flags, "", source, in_range)
