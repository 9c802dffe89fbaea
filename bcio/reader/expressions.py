"""The records of constants that are made of other constants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import FormatError
from bcio.ir.blocks import BasicBlock
from bcio.ir.constants import Constant, ConstantAggregate, ConstantExpr, ConstantInt
from bcio.ir.flags import INBOUNDS, NO_FLAGS, Flags
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.limits import MAX_INTEGER_WIDTH
from bcio.ir.result_types import gep_type, is_floating, pointee_of
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.reader.state import ModuleState
from bcio.records.flags import decode_flags
from bcio.records.generated import constants as records
from bcio.records.generated import keywords
from bcio.records.runtime import sign_extend, to_range

_FLOAT_OPERATION: Final = keywords.FLOAT_OPERATION
_INTEGER_OPERATION: Final = keywords.INTEGER_OPERATION


class Recipe:
    """How to make a constant expression, once its operands exist."""

    def __init__(self, opcode: str, type: Type, operand_ids: list[int]) -> None:
        self.opcode = opcode
        self.type = type
        self.operand_ids = operand_ids
        self.flags: Flags = NO_FLAGS
        self.predicate = ""
        self.source_type: Type | None = None
        self.in_range: tuple[int, ...] = ()

    def build(self, state: ModuleState) -> Constant:
        return self.make(state, tuple([state.constant(each) for each in self.operand_ids]))

    def make(self, state: ModuleState, operands: tuple[Value, ...]) -> Constant:
        return ConstantExpr.get(
            self.opcode,
            self.type,
            operands,
            self.flags,
            self.predicate,
            self.source_type,
            self.in_range,
        )


class _AggregateRecipe(Recipe):
    def make(self, state: ModuleState, operands: tuple[Value, ...]) -> Constant:
        return ConstantAggregate.get(self.type, operands)


class _GepRecipe(Recipe):
    def make(self, state: ModuleState, operands: tuple[Value, ...]) -> Constant:
        if not operands:
            raise FormatError("getelementptr has no pointer")
        source_type = self.source_type or pointee_of(operands[0]._type)
        if gep_type(source_type, operands) is not self.type:
            raise FormatError(f"this getelementptr cannot have type {self.type}")
        self.source_type = source_type
        return super().make(state, operands)


class _SignedPointerRecipe(Recipe):
    def make(self, state: ModuleState, operands: tuple[Value, ...]) -> Constant:
        if not all(isinstance(operand, ConstantInt) for operand in operands[1:3]):
            raise FormatError("the key and discriminator of ptrauth must be integers")
        # The IR always has the fifth operand, which came in LLVM 22.
        no_symbol = Constant.null(state.context.ptr)
        return super().make(state, operands if len(operands) == 5 else (*operands, no_symbol))


class _BlockAddressRecipe(Recipe):
    def __init__(self, type: Type, function_id: int, index: int) -> None:
        super().__init__("blockaddress", type, [function_id])
        self.index = index

    def make(self, state: ModuleState, operands: tuple[Value, ...]) -> Constant:
        function = operands[0]
        if not isinstance(function, Function) or function.is_declaration:
            raise FormatError("a block address needs a function with a body")
        body = state.bodies.get(function)
        if body is None:
            promised = state.promised_blocks.setdefault(function, {})
            block = promised.setdefault(self.index, BasicBlock(state.context))
        elif self.index < len(body):
            block = body[self.index]
        else:
            raise FormatError(f"refers to block {self.index} of {len(body)}")
        return BlockAddress._of(function, block)


def binary_opcode(code: int, type: Type) -> str:
    return (_FLOAT_OPERATION if is_floating(type) else _INTEGER_OPERATION).decode(code)


def _aggregate(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    return _AggregateRecipe("aggregate", type, records.decode_aggregate(ops))


def _unary(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeUnop(ops)
    return Recipe(keywords.UNARY_OPERATION.decode(record.opcode), type, [record.value])


def _binary(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeBinop(ops)
    recipe = Recipe(binary_opcode(record.opcode, type), type, [record.lhs, record.rhs])
    if not is_floating(type):
        recipe.flags = decode_flags(recipe.opcode, record.flags)
    return recipe


def _cast(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeCast(ops)
    return Recipe(keywords.CAST.decode(record.opcode), type, [record.value])


def _gep_of(type: Type, source_type: Type | None, flags: Flags, pairs: list[int]) -> Recipe:
    recipe = _GepRecipe("getelementptr", type, pairs[1::2])
    recipe.source_type = source_type
    recipe.flags = flags
    return recipe


def _old_gep(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    pairs = records.decode_ce_gep_old(ops)
    if len(pairs) % 2 == 0:
        return _gep_of(type, None, NO_FLAGS, pairs)
    return _gep_of(type, state.type(pairs[0]), NO_FLAGS, pairs[1:])


def _old_inbounds_gep(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    recipe = _old_gep(state, type, ops)
    recipe.flags = INBOUNDS
    return recipe


def _gep_with_index(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeGepWithInrangeIndex(ops)
    flags = INBOUNDS if record.inbounds else NO_FLAGS
    recipe = _gep_of(type, state.type(record.source_type), flags, record.operands)
    recipe.in_range = (record.index,)
    return recipe


def _gep(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeGep(ops)
    flags = decode_flags("getelementptr", record.flags)
    return _gep_of(type, state.type(record.source_type), flags, record.operands)


def _gep_with_range(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeGepWithInrange(ops)
    width = record.width
    if not 1 <= width <= MAX_INTEGER_WIDTH:
        raise FormatError(f"a range cannot have {width} bits")
    start, end, at = to_range(record.range_then_operands, 0, width)
    recipe = _gep(state, type, [record.source_type, record.flags, *record.range_then_operands[at:]])
    recipe.in_range = (sign_extend(start, width), sign_extend(end, width), width)
    return recipe


def _select(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeSelect(ops)
    return Recipe("select", type, [record.condition, record.if_true, record.if_false])


def _extract_element(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeExtractelt(ops)
    index = record.index if record.index >= 0 else record.index_type
    return Recipe("extractelement", type, [record.vector, index])


def _insert_element(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeInsertelt(ops)
    index = record.index if record.index >= 0 else record.index_type
    return Recipe("insertelement", type, [record.vector, record.element, index])


def _shuffle(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeShufflevec(ops)
    return Recipe("shufflevector", type, [record.lhs, record.rhs, record.mask])


def _resizing_shuffle(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeShufvecEx(ops)
    return Recipe("shufflevector", type, [record.lhs, record.rhs, record.mask])


def _compare(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.CeCmp(ops)
    is_float = is_floating(state.type(record.type))
    recipe = Recipe("fcmp" if is_float else "icmp", type, [record.lhs, record.rhs])
    table = keywords.FLOAT_PREDICATE if is_float else keywords.INTEGER_PREDICATE
    recipe.predicate = table.decode(record.predicate)
    return recipe


def _block_address(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.Blockaddress(ops)
    return _BlockAddressRecipe(type, record.function, record.block)


def _local_equivalent(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    return Recipe("dso_local_equivalent", type, [records.DsoLocalEquivalent(ops).value])


def _no_cfi(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    return Recipe("no_cfi", type, [records.NoCfi(ops).value])


def _old_signed_pointer(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    record = records.Ptrauth(ops)
    operand_ids = [record.pointer, record.key, record.discriminator, record.address]
    return _SignedPointerRecipe("ptrauth", type, operand_ids)


def _signed_pointer(state: ModuleState, type: Type, ops: list[int]) -> Recipe:
    recipe = _old_signed_pointer(state, type, ops)
    recipe.operand_ids.append(records.Ptrauth2(ops).deactivation_symbol)
    return recipe


RECIPES: Final[dict[int, Callable[[ModuleState, Type, list[int]], Recipe]]] = {
    records.AGGREGATE: _aggregate,
    records.CE_UNOP: _unary,
    records.CE_BINOP: _binary,
    records.CE_CAST: _cast,
    records.CE_GEP_OLD: _old_gep,
    records.CE_INBOUNDS_GEP: _old_inbounds_gep,
    records.CE_GEP_WITH_INRANGE_INDEX: _gep_with_index,
    records.CE_GEP: _gep,
    records.CE_GEP_WITH_INRANGE: _gep_with_range,
    records.CE_SELECT: _select,
    records.CE_EXTRACTELT: _extract_element,
    records.CE_INSERTELT: _insert_element,
    records.CE_SHUFFLEVEC: _shuffle,
    records.CE_SHUFVEC_EX: _resizing_shuffle,
    records.CE_CMP: _compare,
    records.BLOCKADDRESS: _block_address,
    records.DSO_LOCAL_EQUIVALENT: _local_equivalent,
    records.NO_CFI: _no_cfi,
    records.PTRAUTH: _old_signed_pointer,
    records.PTRAUTH2: _signed_pointer,
}
