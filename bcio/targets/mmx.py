"""`x86_mmx`, whose place `<1 x i64>` took in LLVM 20."""

from __future__ import annotations

from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, ConstantPoison, ConstantUndef, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, GetElementPtr, Instruction
from bcio.ir.types import FunctionType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion
from bcio.targets.emitter import replace


def replace_mmx(conversion: Conversion) -> None:
    """Within functions only: the two are passed in different registers, so the rest is refused."""
    if not conversion.loses(spans.X86_MMX):
        return
    mmx = conversion.context.x86_mmx
    for function in conversion.module.functions:
        if function.is_intrinsic:
            function.value_type = _signature(function.function_type)
    for function in conversion.module.functions:
        signature = function.function_type
        instructions = [] if mmx in signature.subtypes else function.instructions
        for instruction in instructions:
            _convert(instruction)
        for cast in instructions:
            if cast.opcode == "bitcast" and cast.type is cast.operands[0].type is _type(mmx):
                replace(cast, cast.operands[0])


def _type(type: Type) -> Type:
    return VectorType.get(type.context.i64, 1) if type.kind == "x86_mmx" else type


def _signature(old: FunctionType) -> FunctionType:
    return FunctionType.get(_type(old.result), map(_type, old.parameters), old.is_vararg)


def _operand(value: Value) -> Value:
    if isinstance(value, InlineAsm) and isinstance(value.type, PointerType):
        signature = _signature(value.function_type)
        return InlineAsm.get(value.type, signature, value.assembly, value.constraints, value.flags)
    if not isinstance(value, Constant) or value.type.kind != "x86_mmx":
        return value
    type = _type(value.type)
    if isinstance(value, (ConstantUndef, ConstantPoison)):
        return value.get(type)
    if isinstance(value, ConstantExpr) and value.opcode == "bitcast":
        bits = value.operands[0]
        return bits if bits.type is type else ConstantExpr.get("bitcast", type, [bits])
    return value


def _convert(instruction: Instruction) -> None:
    if isinstance(instruction, Call):
        callee = instruction.callee
        if isinstance(callee, InlineAsm) or (isinstance(callee, Function) and callee.is_intrinsic):
            instruction.function_type = _signature(instruction.function_type)
    elif isinstance(instruction, Alloca):
        instruction.allocated_type = _type(instruction.allocated_type)
    elif isinstance(instruction, GetElementPtr):
        instruction.source_type = _type(instruction.source_type)
    instruction._type = _type(instruction.type)
    operands = tuple([_operand(operand) for operand in instruction._operands])
    if operands != instruction._operands:
        instruction._set_operands(operands)
