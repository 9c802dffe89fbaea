"""What DXIL lacks and lowering does not supply, each refused by name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from bcio.analysis.pointer_casts import opcode_of
from bcio.errors import TargetError
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import BINARY_OPERATIONS, CASTS, Alloca, Instruction
from bcio.ir.layout import DataLayout
from bcio.ir.module import Module
from bcio.ir.result_types import pointee_of
from bcio.ir.types import (
    ArrayType,
    FloatType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from bcio.ir.values import Value
from bcio.shader.flags import has_16_bits
from bcio.shader.metadata import GROUP_SHARED_SPACE, NATIVE_VECTORS, Declarations
from bcio.support.strings import quote_name
from bcio.targets.dxil.addresses import LIFETIME_MARKERS, is_step, keeps_size, moves_off_base

_BACK_END: Final = "which takes a full back end"
_ARITHMETIC: Final = (BINARY_OPERATIONS | CASTS | {"fneg", "icmp", "fcmp"}) - {"bitcast"}
# Their payloads are structs that keep their vectors.
_STAGES_WITH_VECTORS: Final = ("library", "mesh", "amplification")
_FLOATS: Final = ("half", "float", "double")
_FORBIDDEN: Final = (
    *("ptrtoint", "inttoptr", "fence", "insertvalue", "va_arg", "indirectbr"),
    *("invoke", "landingpad", "resume"),
)


def refuse_back_end_input(module: Module) -> None:
    """Asked before conversion, so that the message names what the user wrote."""
    for function in module.functions:
        if function.name.startswith("llvm.dx.") and function.is_used:
            raise _refusal(f"@{function.name} must become `dx.op` calls, {_BACK_END}")
    for value in module.global_values:
        if any(
            isinstance(type, TargetType) for type in (value.value_type, *value.value_type.subtypes)
        ):
            raise _refusal(f"@{quote_name(value.name)} has a `target` type to lower, {_BACK_END}")


def refuse_vectors(module: Module, declared: Declarations) -> None:
    if declared.shader_model >= NATIVE_VECTORS:
        return
    may_hold_vectors = declared.stage in _STAGES_WITH_VECTORS
    for function in module.functions:
        for each in function.instructions:
            vectors = [v.type for v in (each, *each.operands) if isinstance(v.type, VectorType)]
            is_intrinsic = isinstance(each, Call) and each.callee.name.startswith("llvm.")
            if vectors and (each.opcode in _ARITHMETIC or is_intrinsic or not may_hold_vectors):
                what = f"@{each.callee.name}" if isinstance(each, Call) else f"`{each.opcode}`"
                why = f"{what} on {vectors[0]} must be scalarised, {_BACK_END}"
                raise _refusal(why).within(_place(function))


def refuse_leftovers(module: Module, declared: Declarations, old_layout: DataLayout) -> None:
    """A library is only warned about, since linking it may yet remove the code in question."""
    checker = _Checker(module, declared, old_layout)
    for place, what in dict.fromkeys(checker.leftovers()):
        if not declared.is_library:
            raise _refusal(f"it does not allow {what}").within(place)
        module.warn(f"{place}: DXIL does not allow {what}")


class _Checker:
    def __init__(self, module: Module, declared: Declarations, old_layout: DataLayout) -> None:
        self.module = module
        self.layouts = (old_layout, module.layout)
        self.is_library = declared.is_library
        self._checked: set[Value] = set()
        self.widths = (1, 32, 64, *([16] if has_16_bits(declared) else []))

    def leftovers(self) -> Iterator[tuple[str, str]]:
        for variable in self.module.global_variables:
            holds_data = not variable.is_declaration or variable.address_space == GROUP_SHARED_SPACE
            if holds_data and not variable.name.startswith("llvm."):
                for what in self._in_memory(variable.value_type):
                    yield f"@{quote_name(variable.name)}", what
        for function in self.module.functions:
            for instruction in function.instructions:
                for what in self._in_instruction(instruction):
                    yield _place(function), what

    def _in_memory(self, type: Type) -> Iterator[str]:
        is_nested = isinstance(type, ArrayType) and isinstance(type.element, ArrayType)
        if is_nested and not self.is_library:
            yield f"{type}: an array of arrays must be flattened, {_BACK_END}"

    def _in_instruction(self, instruction: Instruction) -> Iterator[str]:
        if instruction.opcode in _FORBIDDEN:
            yield f"`{instruction.opcode}`"
        if instruction.opcode == "extractvalue" and not _is_result(instruction.operands[0]):
            yield f"`extractvalue` from {instruction.operands[0].type}"
        if isinstance(instruction, Alloca):
            yield from self._in_memory(instruction.allocated_type)
        values: tuple[Value, ...] = (instruction, *instruction.operands)
        if isinstance(instruction, Call):
            name = instruction.callee.name
            if name.startswith((LIFETIME_MARKERS, "llvm.dbg.")):
                return
            if name.startswith("llvm."):
                yield f"@{name}, and has no operation for it"
            if isinstance(instruction.callee, InlineAsm):
                yield "inline assembly"
            # Some arguments of operations are `i8` constants.
            values = tuple(
                v for v in values if isinstance(v.type, PointerType) or not isinstance(v, Constant)
            )
        for value in values:
            yield from self._in_type(value.type.scalar)
            if not is_step(instruction):
                yield from self._in_address(value)

    def _in_type(self, type: Type) -> Iterator[str]:
        is_odd_integer = isinstance(type, IntegerType) and type.width not in self.widths
        if is_odd_integer or (isinstance(type, FloatType) and type.kind not in _FLOATS):
            yield f"values of type {type}"

    def _in_address(self, pointer: Value) -> Iterator[str]:
        while is_step(pointer) and pointer not in self._checked:
            assert isinstance(pointer, (Instruction, ConstantExpr))
            self._checked.add(pointer)
            base = pointer.operands[0]
            old, new = pointee_of(base.type), pointee_of(pointer.type)
            if pointer.opcode == "bitcast":
                if not all(keeps_size(pointer, layout) for layout in self.layouts):
                    yield f"reaching into {old} as {new}, by a cast or offset that fits no element"
            elif opcode_of(base) == "getelementptr" and moves_off_base(pointer):
                yield f"stepping from one {old} to another that is not in the same array"
            pointer = base
        is_shared = (
            isinstance(pointer.type, PointerType)
            and pointer.type.address_space == GROUP_SHARED_SPACE
        )
        if is_shared and opcode_of(pointer) in ("phi", "select"):
            yield f"a `{opcode_of(pointer)}` of pointers to group-shared memory"


def _is_result(aggregate: Value) -> bool:
    """Only what an operation or a `cmpxchg` gives can be taken apart."""
    type = aggregate.type
    is_of_operation = isinstance(type, StructType) and type.name.startswith("dx.types.")
    return is_of_operation or opcode_of(aggregate) == "cmpxchg"


def _place(function: Function) -> str:
    return f"function @{quote_name(function.name)}"


def _refusal(why: str) -> TargetError:
    return TargetError(f"cannot convert to DXIL: {why}")
