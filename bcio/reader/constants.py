"""Blocks of constants. A constant may refer to a later one, so those made of others come last."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.bitstream.cursor import END, Cursor
from bcio.errors import BcioError, FormatError
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantByte,
    ConstantData,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantPoison,
    ConstantUndef,
    InlineAsm,
    data_element_size,
)
from bcio.ir.result_types import pointee_of
from bcio.ir.types import (
    ByteType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    Type,
    VectorType,
)
from bcio.reader.expressions import RECIPES, Recipe
from bcio.reader.places import located, unknown_record
from bcio.reader.state import ModuleState, Placeholder
from bcio.records.generated import blocks
from bcio.records.generated import constants as records
from bcio.records.runtime import MASK64, to_bytes, to_wide
from bcio.records.values import ASM_FLAGS

# A few bytes of a damaged file must not ask for gigabytes.
_MAX_SPELLED_SPLAT: Final = 1 << 12


class _Pending(Placeholder):
    """A constant whose record has been read, but whose operands may not have been."""

    def __init__(self, recipe: Recipe, value_id: int, code: int, position: int) -> None:
        super().__init__(recipe.type, value_id)
        self.recipe = recipe
        self.code = code
        self.position = position
        self.is_open = False


def read_constants(state: ModuleState, cursor: Cursor) -> None:
    """Add a block's constants to the values. `finish_constants` must follow."""
    values = state.values
    type: Type = state.context.i32
    cursor.enter()
    while (code := cursor.next_record()) != END:
        ops = cursor.operands
        if code == records.SETTYPE:
            type = state.type(records.decode_settype(ops))
        elif code == records.INTEGER:
            values.append(_integer(state, type, records.decode_integer(ops)))
        elif code in _SIMPLE:
            values.append(_SIMPLE[code](state, type, ops))
        elif code in RECIPES:
            values.append(
                _Pending(RECIPES[code](state, type, ops), len(values), code, cursor.start)
            )
        else:
            raise unknown_record()


def finish_constants(state: ModuleState, first: int) -> None:
    """Build the pending constants from value id `first` on, each after its operands."""
    values = state.values
    for value_id in range(first, len(values)):
        value = values[value_id]
        if not isinstance(value, _Pending):
            continue
        stack = [value]
        while stack:
            pending = stack[-1]
            try:
                _advance(state, pending, stack)
            except BcioError as error:
                raise located(error, blocks.CONSTANTS, pending.code, pending.position) from None


def _advance(state: ModuleState, pending: _Pending, stack: list[_Pending]) -> None:
    values = state.values
    if values[pending.value_id] is not pending:
        stack.pop()
        return
    depth = len(stack)
    for operand_id in pending.recipe.operand_ids:
        operand = values[operand_id] if operand_id < len(values) else None
        if isinstance(operand, _Pending):
            if operand.is_open or operand is pending:
                raise FormatError("the constant is made of itself")
            stack.append(operand)
    pending.is_open = True
    if len(stack) == depth:
        values[pending.value_id] = pending.recipe.build(state)
        stack.pop()


def _splat_if_vector(state: ModuleState, type: Type, scalar: Constant) -> Constant:
    """Where the text does not tell them apart, a splat is the vector of its equal elements."""
    if not isinstance(type, VectorType):
        return scalar
    if type.is_scalable or type.count > _MAX_SPELLED_SPLAT or not state.release.prints_splats:
        return ConstantExpr.get("splat", type, [scalar])
    return ConstantAggregate.get(type, [scalar] * type.count)


def _integer(state: ModuleState, type: Type, value: int) -> Constant:
    scalar = type.scalar
    if not isinstance(scalar, IntegerType):
        raise FormatError(f"an integer cannot have type {type}")
    return _splat_if_vector(state, type, ConstantInt.get(scalar, value))


def _wide_integer(state: ModuleState, type: Type, ops: list[int]) -> Constant:
    return _integer(state, type, to_wide(records.decode_wide_integer(ops)))


def _byte(state: ModuleState, type: Type, value: int) -> Constant:
    scalar = type.scalar
    if not isinstance(scalar, ByteType):
        raise FormatError(f"a byte cannot have type {type}")
    return _splat_if_vector(state, type, ConstantByte.get(scalar, value))


def _float(state: ModuleState, type: Type, ops: list[int]) -> Constant:
    record = records.Float(ops)
    scalar = type.scalar
    if not isinstance(scalar, FloatType) or (scalar.width > 64 and record.second < 0):
        raise FormatError(f"this float cannot have type {type}")
    if scalar.kind == "x86_fp80":
        # The first operand has the top 64 of the 80 bits.
        bits = record.first << 16 | record.second & 0xFFFF
    else:
        bits = record.first | (record.second & MASK64) << 64
    return _splat_if_vector(
        state, type, ConstantFloat.from_bits(scalar, bits & ((1 << scalar.width) - 1))
    )


def _string(state: ModuleState, type: Type, ops: list[int]) -> Constant:
    if data_element_size(type) != 1:
        raise FormatError(f"a string cannot have type {type}")
    return ConstantData.get(type, to_bytes(records.decode_string(ops)))


def _terminated_string(state: ModuleState, type: Type, ops: list[int]) -> Constant:
    return _string(state, type, [*records.decode_cstring(ops), 0])


def _data(state: ModuleState, type: Type, ops: list[int]) -> Constant:
    return ConstantData.from_numbers(type, records.decode_data(ops))


def _assembly(type: Type, function_type: Type, record: records.InlineasmOld3) -> Constant:
    if not isinstance(type, PointerType) or not isinstance(function_type, FunctionType):
        raise FormatError("inline assembly needs the type of a function")
    bits = (record.has_side_effects, record.aligns_stack, record.is_intel, record.can_unwind)
    flags = frozenset([name for name, bit in zip(ASM_FLAGS, bits, strict=True) if bit])
    return InlineAsm.get(type, function_type, record.assembly, record.constraints, flags)


def _old_inline_asm(state: ModuleState, type: Type, ops: list[int]) -> Constant:
    return _assembly(type, pointee_of(type), records.InlineasmOld3(ops))


def _inline_asm(state: ModuleState, type: Type, ops: list[int]) -> Constant:
    function_type = state.type(records.Inlineasm(ops).function_type)
    return _assembly(type, function_type, records.InlineasmOld3(ops[1:]))


_SIMPLE: Final[dict[int, Callable[[ModuleState, Type, list[int]], Constant]]] = {
    records.NULL: lambda state, type, ops: Constant.null(type),
    records.UNDEF: lambda state, type, ops: ConstantUndef.get(type),
    records.POISON: lambda state, type, ops: ConstantPoison.get(type),
    records.WIDE_INTEGER: _wide_integer,
    records.BYTE: lambda state, type, ops: _byte(state, type, records.decode_byte(ops)),
    records.WIDE_BYTE: lambda state, type, ops: _byte(
        state, type, to_wide(records.decode_wide_byte(ops))
    ),
    records.FLOAT: _float,
    records.STRING: _string,
    records.CSTRING: _terminated_string,
    records.DATA: _data,
    records.INLINEASM_OLD: _old_inline_asm,
    records.INLINEASM_OLD2: _old_inline_asm,
    records.INLINEASM_OLD3: _old_inline_asm,
    records.INLINEASM: _inline_asm,
}
