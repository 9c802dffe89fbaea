"""Blocks of constants."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import TargetError
from bcio.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantByte,
    ConstantData,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantPoison,
    InlineAsm,
)
from bcio.ir.functions import BlockAddress
from bcio.ir.types import ArrayType, Type
from bcio.ir.values import Value
from bcio.records.flags import encode_flags
from bcio.records.generated import blocks, keywords
from bcio.records.generated import constants as records
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.runtime import MASK64, from_range, from_wide
from bcio.records.values import ASM_FLAGS, encode_predicate
from bcio.writer.abbreviations import enter
from bcio.writer.output import Output

_Record = tuple[int, list[int]]


def write_constants(out: Output, constants: list[Constant]) -> None:
    if not constants:
        return
    stream = out.stream
    enter(out, blocks.CONSTANTS)
    type: Type = out.module.context.i32
    for constant in constants:
        if constant._type is not type or constant is constants[0]:
            type = constant._type
            stream.record(records.SETTYPE, records.encode_settype(out.ids.type_id(type)))
        data = constant.data if isinstance(constant, ConstantData) else None
        if data is None or not isinstance(type, ArrayType) or len(data) != type.count:
            code, operands = _record(out, constant)
            stream.record(code, operands)
        elif data.find(0) == len(data) - 1:
            stream.byte_record(records.CSTRING, data[:-1])
        else:
            stream.byte_record(records.STRING, data)
    stream.leave()


def _record(out: Output, constant: Constant) -> _Record:
    if constant.is_null:
        return records.NULL, []
    if isinstance(constant, (ConstantInt, ConstantFloat, ConstantByte)):
        return _number(constant)
    if isinstance(constant, ConstantExpr):
        opcode = constant.opcode
        if opcode not in _ENCODERS:
            raise TargetError(f"`{opcode}` cannot be a constant expression")
        out.require_span(keywords.EXPRESSIONS.by_name[opcode], f"constant expression `{opcode}`")
        return _ENCODERS[opcode](out, constant, _ids(out, constant._operands))
    if isinstance(constant, ConstantData) and not out.ids.parts_of(constant):
        return records.DATA, records.encode_data(constant.numbers)
    if isinstance(constant, (ConstantAggregate, ConstantData)):
        return records.AGGREGATE, records.encode_aggregate(_ids(out, out.ids.parts_of(constant)))
    if isinstance(constant, InlineAsm):
        return _inline_asm(out, constant)
    if isinstance(constant, BlockAddress):
        ids, function = out.ids, constant.function
        block = ids.addressed_block_id(constant)
        operands = records.encode_blockaddress(
            ids.type_id(function._type), ids.value_id(function), block
        )
        return records.BLOCKADDRESS, operands
    if isinstance(constant, ConstantPoison):
        out.require(blocks.CONSTANTS, records.POISON, "`poison`")
        return records.POISON, []
    return records.UNDEF, []


def _ids(out: Output, values: tuple[Value, ...]) -> list[int]:
    return [out.ids.value_id(value) for value in values]


def _number(number: Value) -> _Record:
    if isinstance(number, ConstantInt):
        if number.width <= 64:
            return records.INTEGER, records.encode_integer(number.signed)
        return records.WIDE_INTEGER, records.encode_wide_integer(from_wide(number.unsigned))
    if isinstance(number, ConstantByte):
        if number.width <= 64:
            return records.BYTE, records.encode_byte(number.value)
        return records.WIDE_BYTE, records.encode_wide_byte(from_wide(number.unsigned))
    if not isinstance(number, ConstantFloat):
        raise TargetError(f"only a number can be a `splat`, and {number!r} is none")
    bits = number.bits
    if number._type.kind == "x86_fp80":
        return records.FLOAT, records.encode_float(bits >> 16, bits & 0xFFFF)
    is_wide = number._type.kind in ("fp128", "ppc_fp128")
    return records.FLOAT, records.encode_float(bits & MASK64, bits >> 64 if is_wide else -1)


def _inline_asm(out: Output, asm: InlineAsm) -> _Record:
    effects, aligns, intel, unwinds = [int(flag in asm.flags) for flag in ASM_FLAGS]
    rest = records.encode_inlineasm_old3(
        effects, aligns, intel, unwinds, asm.assembly, asm.constraints
    )
    if out.release.has_typed_inline_asm:
        return records.INLINEASM, [out.ids.type_id(asm.function_type), *rest]
    if unwinds:
        out.require(blocks.CONSTANTS, records.INLINEASM_OLD3, "inline assembly that unwinds")
    is_oldest = records.INLINEASM_OLD2 in out.codes_of(blocks.CONSTANTS)
    return records.INLINEASM_OLD2 if is_oldest else records.INLINEASM_OLD3, rest


def _operand_type(out: Output, expression: ConstantExpr, index: int) -> int:
    return out.ids.type_id(expression._operands[index]._type)


def _binary(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    opcode = expression.opcode
    flags = encode_flags(opcode, expression.flags, out.release)
    return records.CE_BINOP, records.encode_ce_binop(
        INSTRUCTIONS[opcode].code, ids[0], ids[1], flags
    )


def _cast(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    code = keywords.CAST.encode(expression.opcode, out.release)
    return records.CE_CAST, records.encode_ce_cast(code, _operand_type(out, expression, 0), ids[0])


def _compare(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    predicate = encode_predicate(expression.opcode, expression.predicate, out.release)
    type = _operand_type(out, expression, 0)
    return records.CE_CMP, records.encode_ce_cmp(type, ids[0], ids[1], predicate)


def _gep(out: Output, gep: ConstantExpr, ids: list[int]) -> _Record:
    assert gep.source_type is not None
    source = out.ids.type_id(gep.source_type)
    flags = encode_flags(gep.opcode, gep.flags, out.release)
    pairs = [each for at, value in enumerate(ids) for each in (_operand_type(out, gep, at), value)]
    if len(gep.in_range) == 1:
        code = records.CE_GEP_WITH_INRANGE_INDEX
        out.require(blocks.CONSTANTS, code, "`inrange` on an index")
        return code, records.encode_ce_gep_with_inrange_index(source, flags, gep.in_range[0], pairs)
    if gep.in_range:
        out.require(blocks.CONSTANTS, records.CE_GEP_WITH_INRANGE, "`inrange` with offsets")
        start, end, width = gep.in_range
        rest = from_range(start, end, width) + pairs
        return records.CE_GEP_WITH_INRANGE, records.encode_ce_gep_with_inrange(
            source, flags, width, rest
        )
    if out.release.has_gep_wrap_flags:
        return records.CE_GEP, records.encode_ce_gep(source, flags, pairs)
    return records.CE_INBOUNDS_GEP if flags else records.CE_GEP_OLD, [source, *pairs]


def _extract_element(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    vector, index = _operand_type(out, expression, 0), _operand_type(out, expression, 1)
    return records.CE_EXTRACTELT, records.encode_ce_extractelt(vector, ids[0], index, ids[1])


def _insert_element(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    index = _operand_type(out, expression, 2)
    return records.CE_INSERTELT, records.encode_ce_insertelt(ids[0], ids[1], index, ids[2])


def _shuffle(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    if expression._type is expression._operands[0]._type:
        return records.CE_SHUFFLEVEC, records.encode_ce_shufflevec(ids[0], ids[1], ids[2])
    type = _operand_type(out, expression, 0)
    return records.CE_SHUFVEC_EX, records.encode_ce_shufvec_ex(type, ids[0], ids[1], ids[2])


def _wrapped_global(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    code = records.NO_CFI if expression.opcode == "no_cfi" else records.DSO_LOCAL_EQUIVALENT
    return code, records.encode_no_cfi(_operand_type(out, expression, 0), ids[0])


def _signed_pointer(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    symbol = expression._operands[4]
    if (
        isinstance(symbol, Constant)
        and symbol.is_null
        and records.PTRAUTH in out.codes_of(blocks.CONSTANTS)
    ):
        return records.PTRAUTH, records.encode_ptrauth(ids[0], ids[1], ids[2], ids[3])
    out.require(blocks.CONSTANTS, records.PTRAUTH2, "`ptrauth` with a deactivation symbol")
    return records.PTRAUTH2, records.encode_ptrauth2(ids[0], ids[1], ids[2], ids[3], ids[4])


def _unary(out: Output, expression: ConstantExpr, ids: list[int]) -> _Record:
    return records.CE_UNOP, records.encode_ce_unop(INSTRUCTIONS[expression.opcode].code, ids[0])


#: By form, where its operations share a record, and else by opcode.
_EXPRESSIONS: Final[dict[str, Callable[[Output, ConstantExpr, list[int]], _Record]]] = {
    "binary": _binary,
    "unary": _unary,
    "cast": _cast,
    "compare": _compare,
    **dict.fromkeys(["no_cfi", "dso_local_equivalent"], _wrapped_global),
    "address": _gep,
    "extractelement": _extract_element,
    "insertelement": _insert_element,
    "shuffle": _shuffle,
    "ptrauth": _signed_pointer,
    "select": lambda out, e, ids: (
        records.CE_SELECT,
        records.encode_ce_select(ids[0], ids[1], ids[2]),
    ),
    "splat": lambda out, e, ids: _number(e._operands[0]),
}
_ENCODERS: Final = {
    name: _EXPRESSIONS.get(name) or _EXPRESSIONS[INSTRUCTIONS[name].form]
    for name in keywords.EXPRESSIONS.by_name
}
