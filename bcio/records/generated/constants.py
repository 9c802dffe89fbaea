"""Codecs for the records of the constants. Generated from `schemas/`: do not edit."""

from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    from_signed,
    from_text,
    to_signed,
    to_text,
    too_short,
)

SETTYPE: Final = 1
NULL: Final = 2
UNDEF: Final = 3
INTEGER: Final = 4
WIDE_INTEGER: Final = 5
FLOAT: Final = 6
AGGREGATE: Final = 7
STRING: Final = 8
CSTRING: Final = 9
CE_BINOP: Final = 10
CE_CAST: Final = 11
CE_GEP_OLD: Final = 12
CE_SELECT: Final = 13
CE_EXTRACTELT: Final = 14
CE_INSERTELT: Final = 15
CE_SHUFFLEVEC: Final = 16
CE_CMP: Final = 17
INLINEASM_OLD: Final = 18
CE_SHUFVEC_EX: Final = 19
CE_INBOUNDS_GEP: Final = 20
BLOCKADDRESS: Final = 21
DATA: Final = 22
INLINEASM_OLD2: Final = 23
CE_GEP_WITH_INRANGE_INDEX: Final = 24
CE_UNOP: Final = 25
POISON: Final = 26
DSO_LOCAL_EQUIVALENT: Final = 27
INLINEASM_OLD3: Final = 28
NO_CFI: Final = 29
INLINEASM: Final = 30
CE_GEP_WITH_INRANGE: Final = 31
CE_GEP: Final = 32
PTRAUTH: Final = 33
PTRAUTH2: Final = 34
BYTE: Final = 35
WIDE_BYTE: Final = 36


def decode_settype(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "type")
    return ops[0]


def encode_settype(type: int) -> list[int]:
    ops: list[int] = [type]
    return ops


def decode_integer(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "value")
    return to_signed(ops[0])


def encode_integer(value: int) -> list[int]:
    ops: list[int] = [from_signed(value)]
    return ops


def decode_wide_integer(ops: list[int]) -> list[int]:
    return ops


def encode_wide_integer(signed_words: list[int]) -> list[int]:
    ops: list[int] = []
    ops += signed_words
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Float:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "first")
        self.first = ops[0]
        self.second = ops[1] if count > 1 else -1


def encode_float(first: int, second: int) -> list[int]:
    ops: list[int] = [first]
    if second != -1:
        ops.append(second)
    return ops


def decode_aggregate(ops: list[int]) -> list[int]:
    return ops


def encode_aggregate(elements: list[int]) -> list[int]:
    ops: list[int] = []
    ops += elements
    return ops


def decode_string(ops: list[int]) -> list[int]:
    return ops


def encode_string(characters: list[int]) -> list[int]:
    ops: list[int] = []
    ops += characters
    return ops


def decode_cstring(ops: list[int]) -> list[int]:
    return ops


def encode_cstring(characters: list[int]) -> list[int]:
    ops: list[int] = []
    ops += characters
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeBinop:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "opcode")
        self.opcode = ops[0]
        if count <= 1:
            raise too_short(ops, "lhs")
        self.lhs = ops[1]
        if count <= 2:
            raise too_short(ops, "rhs")
        self.rhs = ops[2]
        self.flags = ops[3] if count > 3 else 0


def encode_ce_binop(opcode: int, lhs: int, rhs: int, flags: int) -> list[int]:
    ops: list[int] = [opcode, lhs, rhs]
    if flags != 0:
        ops.append(flags)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeCast:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "opcode")
        self.opcode = ops[0]
        if count <= 1:
            raise too_short(ops, "value_type")
        self.value_type = ops[1]
        if count <= 2:
            raise too_short(ops, "value")
        self.value = ops[2]


def encode_ce_cast(opcode: int, value_type: int, value: int) -> list[int]:
    ops: list[int] = [opcode, value_type, value]
    return ops


def decode_ce_gep_old(ops: list[int]) -> list[int]:
    return ops


def encode_ce_gep_old(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeSelect:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "condition")
        self.condition = ops[0]
        if count <= 1:
            raise too_short(ops, "if_true")
        self.if_true = ops[1]
        if count <= 2:
            raise too_short(ops, "if_false")
        self.if_false = ops[2]


def encode_ce_select(condition: int, if_true: int, if_false: int) -> list[int]:
    ops: list[int] = [condition, if_true, if_false]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeExtractelt:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "vector_type")
        self.vector_type = ops[0]
        if count <= 1:
            raise too_short(ops, "vector")
        self.vector = ops[1]
        if count <= 2:
            raise too_short(ops, "index_type")
        self.index_type = ops[2]
        self.index = ops[3] if count > 3 else -1


def encode_ce_extractelt(vector_type: int, vector: int, index_type: int, index: int) -> list[int]:
    ops: list[int] = [vector_type, vector, index_type]
    if index != -1:
        ops.append(index)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeInsertelt:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "vector")
        self.vector = ops[0]
        if count <= 1:
            raise too_short(ops, "element")
        self.element = ops[1]
        if count <= 2:
            raise too_short(ops, "index_type")
        self.index_type = ops[2]
        self.index = ops[3] if count > 3 else -1


def encode_ce_insertelt(vector: int, element: int, index_type: int, index: int) -> list[int]:
    ops: list[int] = [vector, element, index_type]
    if index != -1:
        ops.append(index)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeShufflevec:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "lhs")
        self.lhs = ops[0]
        if count <= 1:
            raise too_short(ops, "rhs")
        self.rhs = ops[1]
        if count <= 2:
            raise too_short(ops, "mask")
        self.mask = ops[2]


def encode_ce_shufflevec(lhs: int, rhs: int, mask: int) -> list[int]:
    ops: list[int] = [lhs, rhs, mask]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeCmp:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "lhs")
        self.lhs = ops[1]
        if count <= 2:
            raise too_short(ops, "rhs")
        self.rhs = ops[2]
        if count <= 3:
            raise too_short(ops, "predicate")
        self.predicate = ops[3]


def encode_ce_cmp(type: int, lhs: int, rhs: int, predicate: int) -> list[int]:
    ops: list[int] = [type, lhs, rhs, predicate]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InlineasmOld:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "packed")
        word = ops[0]
        self.has_side_effects = word >> 0 & 0x1
        self.aligns_stack = word >> 1 & 0x1
        self.is_intel = word >> 2 & 0x1
        self.can_unwind = word >> 3 & 0x1
        at = 1
        if count <= at:
            raise too_short(ops, "assembly")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "assembly")
        self.assembly = to_text(ops[at + 1 : end])
        at = end
        if count <= at:
            raise too_short(ops, "constraints")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "constraints")
        self.constraints = to_text(ops[at + 1 : end])


@mypyc_attr(acyclic=True, free_list_len=1)
class CeShufvecEx:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "lhs")
        self.lhs = ops[1]
        if count <= 2:
            raise too_short(ops, "rhs")
        self.rhs = ops[2]
        if count <= 3:
            raise too_short(ops, "mask")
        self.mask = ops[3]


def encode_ce_shufvec_ex(type: int, lhs: int, rhs: int, mask: int) -> list[int]:
    ops: list[int] = [type, lhs, rhs, mask]
    return ops


def decode_ce_inbounds_gep(ops: list[int]) -> list[int]:
    return ops


def encode_ce_inbounds_gep(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Blockaddress:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "function_type")
        self.function_type = ops[0]
        if count <= 1:
            raise too_short(ops, "function")
        self.function = ops[1]
        if count <= 2:
            raise too_short(ops, "block")
        self.block = ops[2]


def encode_blockaddress(function_type: int, function: int, block: int) -> list[int]:
    ops: list[int] = [function_type, function, block]
    return ops


def decode_data(ops: list[int]) -> list[int]:
    return ops


def encode_data(elements: list[int]) -> list[int]:
    ops: list[int] = []
    ops += elements
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InlineasmOld2:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "packed")
        word = ops[0]
        self.has_side_effects = word >> 0 & 0x1
        self.aligns_stack = word >> 1 & 0x1
        self.is_intel = word >> 2 & 0x1
        self.can_unwind = word >> 3 & 0x1
        at = 1
        if count <= at:
            raise too_short(ops, "assembly")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "assembly")
        self.assembly = to_text(ops[at + 1 : end])
        at = end
        if count <= at:
            raise too_short(ops, "constraints")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "constraints")
        self.constraints = to_text(ops[at + 1 : end])


def encode_inlineasm_old2(
    has_side_effects: int,
    aligns_stack: int,
    is_intel: int,
    can_unwind: int,
    assembly: str,
    constraints: str,
) -> list[int]:
    ops: list[int] = [has_side_effects << 0 | aligns_stack << 1 | is_intel << 2 | can_unwind << 3]
    items = from_text(assembly)
    ops.append(len(items))
    ops += items
    items = from_text(constraints)
    ops.append(len(items))
    ops += items
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeGepWithInrangeIndex:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "source_type")
        self.source_type = ops[0]
        if count <= 1:
            raise too_short(ops, "packed")
        word = ops[1]
        self.inbounds = word >> 0 & 0x1
        self.index = word >> 1 & 0x7FFFFFFF
        self.operands = ops[2:]


def encode_ce_gep_with_inrange_index(
    source_type: int, inbounds: int, index: int, operands: list[int]
) -> list[int]:
    ops: list[int] = [source_type, inbounds << 0 | index << 1]
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeUnop:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "opcode")
        self.opcode = ops[0]
        if count <= 1:
            raise too_short(ops, "value")
        self.value = ops[1]


def encode_ce_unop(opcode: int, value: int) -> list[int]:
    ops: list[int] = [opcode, value]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DsoLocalEquivalent:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "value")
        self.value = ops[1]


def encode_dso_local_equivalent(type: int, value: int) -> list[int]:
    ops: list[int] = [type, value]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InlineasmOld3:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "packed")
        word = ops[0]
        self.has_side_effects = word >> 0 & 0x1
        self.aligns_stack = word >> 1 & 0x1
        self.is_intel = word >> 2 & 0x1
        self.can_unwind = word >> 3 & 0x1
        at = 1
        if count <= at:
            raise too_short(ops, "assembly")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "assembly")
        self.assembly = to_text(ops[at + 1 : end])
        at = end
        if count <= at:
            raise too_short(ops, "constraints")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "constraints")
        self.constraints = to_text(ops[at + 1 : end])


def encode_inlineasm_old3(
    has_side_effects: int,
    aligns_stack: int,
    is_intel: int,
    can_unwind: int,
    assembly: str,
    constraints: str,
) -> list[int]:
    ops: list[int] = [has_side_effects << 0 | aligns_stack << 1 | is_intel << 2 | can_unwind << 3]
    items = from_text(assembly)
    ops.append(len(items))
    ops += items
    items = from_text(constraints)
    ops.append(len(items))
    ops += items
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class NoCfi:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "value")
        self.value = ops[1]


def encode_no_cfi(type: int, value: int) -> list[int]:
    ops: list[int] = [type, value]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Inlineasm:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "function_type")
        self.function_type = ops[0]
        if count <= 1:
            raise too_short(ops, "packed")
        word = ops[1]
        self.has_side_effects = word >> 0 & 0x1
        self.aligns_stack = word >> 1 & 0x1
        self.is_intel = word >> 2 & 0x1
        self.can_unwind = word >> 3 & 0x1
        at = 2
        if count <= at:
            raise too_short(ops, "assembly")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "assembly")
        self.assembly = to_text(ops[at + 1 : end])
        at = end
        if count <= at:
            raise too_short(ops, "constraints")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "constraints")
        self.constraints = to_text(ops[at + 1 : end])


def encode_inlineasm(
    function_type: int,
    has_side_effects: int,
    aligns_stack: int,
    is_intel: int,
    can_unwind: int,
    assembly: str,
    constraints: str,
) -> list[int]:
    ops: list[int] = [
        function_type,
        has_side_effects << 0 | aligns_stack << 1 | is_intel << 2 | can_unwind << 3,
    ]
    items = from_text(assembly)
    ops.append(len(items))
    ops += items
    items = from_text(constraints)
    ops.append(len(items))
    ops += items
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeGepWithInrange:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "source_type")
        self.source_type = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        if count <= 2:
            raise too_short(ops, "width")
        self.width = ops[2]
        self.range_then_operands = ops[3:]


def encode_ce_gep_with_inrange(
    source_type: int, flags: int, width: int, range_then_operands: list[int]
) -> list[int]:
    ops: list[int] = [source_type, flags, width]
    ops += range_then_operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class CeGep:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "source_type")
        self.source_type = ops[0]
        if count <= 1:
            raise too_short(ops, "flags")
        self.flags = ops[1]
        self.operands = ops[2:]


def encode_ce_gep(source_type: int, flags: int, operands: list[int]) -> list[int]:
    ops: list[int] = [source_type, flags]
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Ptrauth:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ops[0]
        if count <= 1:
            raise too_short(ops, "key")
        self.key = ops[1]
        if count <= 2:
            raise too_short(ops, "discriminator")
        self.discriminator = ops[2]
        if count <= 3:
            raise too_short(ops, "address")
        self.address = ops[3]


def encode_ptrauth(pointer: int, key: int, discriminator: int, address: int) -> list[int]:
    ops: list[int] = [pointer, key, discriminator, address]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class Ptrauth2:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ops[0]
        if count <= 1:
            raise too_short(ops, "key")
        self.key = ops[1]
        if count <= 2:
            raise too_short(ops, "discriminator")
        self.discriminator = ops[2]
        if count <= 3:
            raise too_short(ops, "address")
        self.address = ops[3]
        if count <= 4:
            raise too_short(ops, "deactivation_symbol")
        self.deactivation_symbol = ops[4]


def encode_ptrauth2(
    pointer: int, key: int, discriminator: int, address: int, deactivation_symbol: int
) -> list[int]:
    ops: list[int] = [pointer, key, discriminator, address, deactivation_symbol]
    return ops


def decode_byte(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "value")
    return to_signed(ops[0])


def encode_byte(value: int) -> list[int]:
    ops: list[int] = [from_signed(value)]
    return ops


def decode_wide_byte(ops: list[int]) -> list[int]:
    return ops


def encode_wide_byte(signed_words: list[int]) -> list[int]:
    ops: list[int] = []
    ops += signed_words
    return ops
