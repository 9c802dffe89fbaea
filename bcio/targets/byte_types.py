"""Byte types such as `b64`. Older releases move raw memory as integers."""

from __future__ import annotations

import re

from bcio.intrinsics.table import find_intrinsic
from bcio.ir.build_shapes import integers_like
from bcio.ir.builder import Builder
from bcio.ir.constants import Constant, ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.mapping import ValueMapper
from bcio.ir.module import Module
from bcio.ir.operand_rules import family_of, lanes_of
from bcio.ir.types import ByteType, IntegerType, StructType, Type
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion


class _ByteMapper(ValueMapper):
    def substitute_type(self, type: Type) -> Type | None:
        return IntegerType.get(self.context, type.width) if isinstance(type, ByteType) else None

    def copies_struct(self, struct: StructType) -> bool:
        return bool(_bytes_in(References(struct)))

    def finish_constant(self, constant: Constant) -> Value:
        if not isinstance(constant, ConstantExpr) or constant.opcode != "bitcast":
            return constant
        value, type = constant.operands[0], constant.type
        assert isinstance(value, Constant)
        opcode = _pointer_cast(value.type, type)
        if not opcode:
            return value if value.type is type else constant
        if lanes_of(value.type) == lanes_of(type):
            return ConstantExpr.cast(opcode, value, type)
        pointers = type if opcode == "inttoptr" else value.type
        addresses = integers_like(pointers, self.module.layout.size_in_bits(pointers.scalar))
        first, second = ("bitcast", opcode) if opcode == "inttoptr" else (opcode, "bitcast")
        return ConstantExpr.cast(second, ConstantExpr.cast(first, value, addresses), type)


def replace_bytes(conversion: Conversion) -> None:
    module = conversion.module
    found = _bytes_in(References(module)) if conversion.loses(spans.BYTES) else []
    if not found:
        return
    for type in found:
        conversion.losses.add(f"type `{type}` (an integer takes its place)")
    mapper = _ByteMapper(module)
    casts = [
        each
        for each in conversion.instructions()
        if each.opcode == "bitcast" and "byte" in map(family_of, (each.type, each.operands[0].type))
    ]
    intrinsics = {each: each.function_type for each in module.functions if each.is_intrinsic}
    mapper.remap_module()
    for cast in casts:
        _repair(cast)
    for function, type in intrinsics.items():
        if function.function_type is not type:
            _rename_intrinsic(module, function)


def _rename_intrinsic(module: Module, function: Function) -> None:
    intrinsic = find_intrinsic(function.name)
    if intrinsic is None:
        return
    name = intrinsic.name + re.sub(r"b(?=\d)", "i", function.name.removeprefix(intrinsic.name))
    twin = module.get_function(name)
    if twin is None:
        function.name = name
    elif twin is not function:
        function.replace_all_uses_with(twin)
        function.erase()


def _repair(cast: Instruction) -> None:
    value, builder = cast.operands[0], Builder(cast)
    opcode = _pointer_cast(value.type, cast.type)
    if opcode and lanes_of(value.type) == lanes_of(cast.type):
        cast.replace_with(builder.cast(opcode, value, cast.type))
    else:
        cast.replace_with(builder.reinterpret(value, cast.type))


def _bytes_in(found: References) -> list[Type]:
    return [type for type in found.types if isinstance(type, ByteType)]


def _pointer_cast(source: Type, target: Type) -> str:
    """Bytes may be bitcast to and from pointers, and integers need another cast for that."""
    families = family_of(source), family_of(target)
    return {("integer", "pointer"): "inttoptr", ("pointer", "integer"): "ptrtoint"}.get(
        families, ""
    )
