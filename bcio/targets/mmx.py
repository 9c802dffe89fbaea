"""`x86_mmx`, whose place `<1 x i64>` took in LLVM 20."""

from __future__ import annotations

from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import MDNode
from bcio.ir.types import FunctionType, PointerType, Type, VectorType
from bcio.ir.values import Value
from bcio.ir.walk import References
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion


class _MmxMapper(ValueMapper):
    """It leaves the type wherever another holds it, so that such a type is refused later."""

    def substitute_type(self, type: Type) -> Type:
        return VectorType.get(self.context.i64, 1) if type is self.context.x86_mmx else type

    def shares_node(self, node: MDNode) -> bool:
        return True

    def finish_constant(self, constant: Constant) -> Value:
        if isinstance(constant, InlineAsm) and isinstance(constant.type, PointerType):
            text, signature = constant.assembly, self.signature(constant.function_type)
            return InlineAsm.get(
                constant.type, signature, text, constant.constraints, constant.flags
            )
        if isinstance(constant, ConstantExpr) and self.is_idle_cast(constant):
            return constant.operands[0]
        return constant

    def signature(self, old: FunctionType) -> FunctionType:
        parameters = [self.map_type(each) for each in old.parameters]
        return FunctionType.get(self.map_type(old.result), parameters, old.is_vararg)

    def is_idle_cast(self, cast: ConstantExpr | Instruction) -> bool:
        vector = self.map_type(self.context.x86_mmx)
        return cast.opcode == "bitcast" and cast.type is cast.operands[0].type is vector


def replace_mmx(conversion: Conversion) -> None:
    """Within functions only: the two are passed in different registers, so the rest is refused."""
    module, mmx = conversion.module, conversion.context.x86_mmx
    if not conversion.loses(spans.X86_MMX) or mmx not in References(module, through_metadata=False):
        return
    mapper = _MmxMapper(module)
    for function in module.functions:
        if function.is_intrinsic:
            function.value_type = mapper.signature(function.function_type)
    for function in module.functions:
        instructions = [] if mmx in function.function_type.subtypes else function.instructions
        for instruction in instructions:
            if isinstance(instruction, Call) and _has_no_convention(instruction.callee):
                instruction.function_type = mapper.signature(instruction.function_type)
            mapper.remap_instruction(instruction)
        for instruction in instructions:
            if mapper.is_idle_cast(instruction):
                instruction.replace_with(instruction.operands[0])


def _has_no_convention(callee: Value) -> bool:
    return isinstance(callee, InlineAsm) or (isinstance(callee, Function) and callee.is_intrinsic)
