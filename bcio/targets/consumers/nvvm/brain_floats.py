"""`bfloat`, which libNVVM lacks: it is held in `i16` and computed with in `float`.

A `float` has more than twice its precision, so one operation there and then rounding is exact.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Final

from bcio.ir.build_shapes import integers_like, shaped_like
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantFloat
from bcio.ir.flags import NO_FLAGS
from bcio.ir.instructions import Instruction
from bcio.ir.mapping import ValueMapper
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import StructType, Type
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.targets.consumers.nvvm.maths import LIBDEVICE
from bcio.targets.consumers.nvvm.ptx import inline
from bcio.targets.consumers.nvvm.refusals import refusal
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics.lowering import IntrinsicEmitter
from bcio.targets.sites import base_name, lane_by_lane

_SIGN, _QUIET = 0x8000, 0x40
_BINARY: Final = ("fadd", "fsub", "fmul", "fdiv", "frem")
_CONVERSIONS_TO: Final = ("fptrunc", "sitofp", "uitofp")
#: These do the same to the wider number, whatever their result is.
_READING: Final = ("fcmp", "fptosi", "fptoui")
#: These only pass the value on. `fabs` and `copysign` have become integer code by now.
_CARRYING: Final = ("phi", "select", "call")
_IN_FLOAT: Final = {
    *LIBDEVICE,
    *("sqrt", "floor", "ceil", "canonicalize", "fptosi.sat", "fptoui.sat", "is.fpclass"),
    *[f"{side}{kind}" for side in ("min", "max") for kind in ("num", "imum", "imumnum")],
}
_EXACT_IN_DOUBLE: Final = 53


class _Mapper(ValueMapper):
    def substitute_type(self, type: Type) -> Type | None:
        return self.context.i16 if type.kind == "bfloat" else None

    def copies_struct(self, struct: StructType) -> bool:
        return _has_bfloat(References(struct))

    def substitute_value(self, value: Value) -> Value | None:
        if isinstance(value, ConstantFloat) and value.type.kind == "bfloat":
            return self.context.i16(value.bits)
        return None


def _has_bfloat(found: References) -> bool:
    return any(type.kind == "bfloat" for type in found.types)


def _is_bfloat(value: Value) -> bool:
    return value.type.scalar.kind == "bfloat"


def replace_bfloats(conversion: Conversion) -> None:
    module = conversion.module
    if not _has_bfloat(References(module)):
        return
    for each in conversion.instructions():
        if _is_bfloat(each) or any(map(_is_bfloat, each.operands)):
            _compute_in_float(IntrinsicEmitter(conversion, each), each)
    for function in module.functions:
        if function.is_intrinsic and _has_bfloat(References(function.function_type)):
            if function.is_used:
                conversion.current = next((call.function for call in function.callers), None)
                raise refusal(f"intrinsic `{function.name}`")
            function.erase()
    _Mapper(module).remap_module()


def _compute_in_float(e: IntrinsicEmitter, operation: Instruction) -> None:
    opcode, operands = operation.opcode, operation.operands
    callee = operation.called_function if isinstance(operation, Call) else None
    if isinstance(operation, Call) and callee is not None and callee.is_intrinsic:
        _convert_intrinsic(e, base_name(callee), operation)
    elif opcode in _BINARY:
        lhs, rhs = _widened(e, operands)
        operation.replace_with(_narrowed(e, e.binary(opcode, lhs, rhs)))
    elif opcode == "fneg":
        operation.replace_with(e.bitcast(e.xor(_bits(e, operands[0]), _SIGN), operation.type))
    elif opcode == "fpext":
        operation.replace_with(e.float_cast(_widened(e, operands)[0], operation.type))
    elif opcode in _READING:
        operation.set_operands(_widened(e, operands))
    elif opcode in _CONVERSIONS_TO:
        operation.replace_with(_narrowed(e, _as_float(e, opcode, operands[0])))
    elif opcode in _CARRYING and _is_bfloat(operation):
        operation.flags = NO_FLAGS
        operation.set_metadata("fpmath", None)


def _convert_intrinsic(e: IntrinsicEmitter, name: str, call: Call) -> None:
    if name == "fma":
        call.replace_with(lane_by_lane(e, call, partial(_fused, e)))
    elif name == "fmuladd":
        lhs, rhs, addend = _widened(e, call.arguments)
        (product,) = _widened(e, [_narrowed(e, e.fmul(lhs, rhs))])
        call.replace_with(_narrowed(e, e.fadd(product, addend)))
    elif name in _IN_FLOAT:
        type = shaped_like(call.type, e.context.float) if _is_bfloat(call) else call.type
        result = e.intrinsic(name, *_widened(e, call.arguments), result=type)
        call.replace_with(_narrowed(e, result) if _is_bfloat(call) else result)


def _fused(e: Builder, arguments: Sequence[Value]) -> Value:
    """In `float` this would be rounded twice."""
    held = [_bits(e, each) for each in arguments]
    made = inline(e, "fma.rn.bf16 $0, $1, $2, $3;", e.context.i16, held, has_effect=False)
    return e.bitcast(made, e.context.bfloat)


def _bits(e: Builder, value: Value) -> Value:
    return e.bitcast(value, integers_like(value.type))


def _widened(e: Builder, values: Sequence[Value]) -> list[Value]:
    def widen(value: Value) -> Value:
        bits = e.shl(e.zext(_bits(e, value), integers_like(value.type, 32)), 16)
        return e.bitcast(bits, shaped_like(value.type, e.context.float))

    return [widen(each) if _is_bfloat(each) else each for each in values]


def _narrowed(e: Builder, value: Value) -> Value:
    """To the nearest, with ties to even. A NaN stays one, whichever of its bits are set."""
    bits = _bits(e, value)
    high = e.lshr(bits, 16)
    rounded = e.lshr(e.add(e.add(bits, 0x7FFF), e.and_(high, 1)), 16)
    result = e.select(e.compare("uno", value, value), e.or_(high, _QUIET), rounded)
    type = shaped_like(value.type, e.context.bfloat)
    return e.bitcast(e.trunc(result, integers_like(type)), type)


def _as_float(e: Builder, opcode: str, value: Value) -> Value:
    """An inexact result is the neighbour that is odd, so that rounding it again does no harm."""
    if opcode != "fptrunc":
        if scalar_width(value.type) > _EXACT_IN_DOUBLE:
            raise refusal(f"`{opcode}` from `{value.type}` to `bfloat`")
        value = e.cast(opcode, value, shaped_like(value.type, e.context.double))
    if value.type.scalar.kind == "float":
        return value
    nearest = e.float_cast(value, shaped_like(value.type, e.context.float))
    back, bits = e.float_cast(nearest, value.type), _bits(e, nearest)
    is_beyond = e.icmp("ugt", _bits(e, back), _bits(e, value))
    odd = e.or_(e.sub(bits, e.zext(is_beyond, bits.type)), 1)
    return e.bitcast(e.select(e.compare("one", back, value), odd, bits), nearest.type)
