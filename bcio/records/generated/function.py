"""Codecs for the records of the function. Generated from `schemas/`: do not edit."""

# build: optimise

from typing import Final

from mypy_extensions import mypyc_attr

from bcio.records.runtime import (
    Numbering,
    too_new,
    too_short,
)

DECLAREBLOCKS: Final = 1
INST_BINOP: Final = 2
INST_CAST: Final = 3
INST_GEP_OLD: Final = 4
INST_SELECT: Final = 5
INST_EXTRACTELT: Final = 6
INST_INSERTELT: Final = 7
INST_SHUFFLEVEC: Final = 8
INST_CMP: Final = 9
INST_RET: Final = 10
INST_BR: Final = 11
INST_SWITCH: Final = 12
INST_INVOKE: Final = 13
INST_UNREACHABLE: Final = 15
INST_PHI: Final = 16
INST_ALLOCA: Final = 19
INST_LOAD: Final = 20
INST_LOAD_OLD: Final = 20
INST_VAARG: Final = 23
INST_STORE_OLD: Final = 24
INST_EXTRACTVAL: Final = 26
INST_INSERTVAL: Final = 27
INST_CMP2: Final = 28
INST_VSELECT: Final = 29
INST_INBOUNDS_GEP_OLD: Final = 30
INST_INDIRECTBR: Final = 31
DEBUG_LOC_AGAIN: Final = 33
INST_CALL: Final = 34
DEBUG_LOC: Final = 35
INST_FENCE: Final = 36
INST_CMPXCHG_OLD: Final = 37
INST_ATOMICRMW_OLD: Final = 38
INST_RESUME: Final = 39
INST_LANDINGPAD_OLD: Final = 40
INST_LOADATOMIC: Final = 41
INST_LOADATOMIC_OLD: Final = 41
INST_STOREATOMIC_OLD: Final = 42
INST_GEP: Final = 43
INST_STORE: Final = 44
INST_STOREATOMIC: Final = 45
INST_CMPXCHG: Final = 46
INST_LANDINGPAD: Final = 47
INST_CLEANUPRET: Final = 48
INST_CATCHRET: Final = 49
INST_CATCHPAD: Final = 50
INST_CLEANUPPAD: Final = 51
INST_CATCHSWITCH: Final = 52
OPERAND_BUNDLE: Final = 55
INST_UNOP: Final = 56
INST_CALLBR: Final = 57
INST_FREEZE: Final = 58
INST_ATOMICRMW: Final = 59
BLOCKADDR_USERS: Final = 60
DEBUG_RECORD_VALUE: Final = 61
DEBUG_RECORD_DECLARE: Final = 62
DEBUG_RECORD_ASSIGN: Final = 63
DEBUG_RECORD_VALUE_SIMPLE: Final = 64
DEBUG_RECORD_LABEL: Final = 65
DEBUG_RECORD_DECLARE_VALUE: Final = 66


def decode_declareblocks(ops: list[int]) -> int:
    count = len(ops)
    if count <= 0:
        raise too_short(ops, "count")
    return ops[0]


def encode_declareblocks(count: int) -> list[int]:
    ops: list[int] = [count]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstBinop:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "lhs")
        self.lhs = ids.absolute(ops[0])
        at = 1
        self.lhs_type = -1
        if self.lhs >= ids.next_id:
            if count <= at:
                raise too_short(ops, "lhs_type")
            self.lhs_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "rhs")
        self.rhs = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "opcode")
        self.opcode = ops[at]
        at += 1
        self.flags = ops[at] if count > at else 0


def encode_inst_binop(
    lhs: int, lhs_type: int, rhs: int, opcode: int, flags: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(lhs)]
    if lhs >= ids.next_id:
        ops.append(lhs_type)
    ops.append(ids.relative(rhs))
    ops.append(opcode)
    if flags != 0:
        ops.append(flags)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCast:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[0])
        at = 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "type")
        self.type = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "opcode")
        self.opcode = ops[at]
        at += 1
        self.flags = ops[at] if count > at else 0


def encode_inst_cast(
    value: int, value_type: int, type: int, opcode: int, flags: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(value)]
    if value >= ids.next_id:
        ops.append(value_type)
    ops.append(type)
    ops.append(opcode)
    if flags != 0:
        ops.append(flags)
    return ops


def decode_inst_gep_old(ops: list[int]) -> list[int]:
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstSelect:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "if_true")
        self.if_true = ids.absolute(ops[0])
        at = 1
        self.if_true_type = -1
        if self.if_true >= ids.next_id:
            if count <= at:
                raise too_short(ops, "if_true_type")
            self.if_true_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "if_false")
        self.if_false = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "condition")
        self.condition = ids.absolute(ops[at])


@mypyc_attr(acyclic=True, free_list_len=1)
class InstExtractelt:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "vector")
        self.vector = ids.absolute(ops[0])
        at = 1
        self.vector_type = -1
        if self.vector >= ids.next_id:
            if count <= at:
                raise too_short(ops, "vector_type")
            self.vector_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "index")
        self.index = ids.absolute(ops[at])
        at += 1
        self.index_type = -1
        if self.index >= ids.next_id:
            if count <= at:
                raise too_short(ops, "index_type")
            self.index_type = ops[at]
            at += 1


def encode_inst_extractelt(
    vector: int, vector_type: int, index: int, index_type: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(vector)]
    if vector >= ids.next_id:
        ops.append(vector_type)
    ops.append(ids.relative(index))
    if index >= ids.next_id:
        ops.append(index_type)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstInsertelt:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "vector")
        self.vector = ids.absolute(ops[0])
        at = 1
        self.vector_type = -1
        if self.vector >= ids.next_id:
            if count <= at:
                raise too_short(ops, "vector_type")
            self.vector_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "element")
        self.element = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "index")
        self.index = ids.absolute(ops[at])
        at += 1
        self.index_type = -1
        if self.index >= ids.next_id:
            if count <= at:
                raise too_short(ops, "index_type")
            self.index_type = ops[at]
            at += 1


def encode_inst_insertelt(
    vector: int, vector_type: int, element: int, index: int, index_type: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(vector)]
    if vector >= ids.next_id:
        ops.append(vector_type)
    ops.append(ids.relative(element))
    ops.append(ids.relative(index))
    if index >= ids.next_id:
        ops.append(index_type)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstShufflevec:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "lhs")
        self.lhs = ids.absolute(ops[0])
        at = 1
        self.lhs_type = -1
        if self.lhs >= ids.next_id:
            if count <= at:
                raise too_short(ops, "lhs_type")
            self.lhs_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "rhs")
        self.rhs = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "mask")
        self.mask = ids.absolute(ops[at])
        at += 1
        self.mask_type = -1
        if self.mask >= ids.next_id:
            if count <= at:
                raise too_short(ops, "mask_type")
            self.mask_type = ops[at]
            at += 1


def encode_inst_shufflevec(
    lhs: int, lhs_type: int, rhs: int, mask: int, mask_type: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(lhs)]
    if lhs >= ids.next_id:
        ops.append(lhs_type)
    ops.append(ids.relative(rhs))
    ops.append(ids.relative(mask))
    if mask >= ids.next_id:
        ops.append(mask_type)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCmp:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "lhs")
        self.lhs = ids.absolute(ops[0])
        at = 1
        self.lhs_type = -1
        if self.lhs >= ids.next_id:
            if count <= at:
                raise too_short(ops, "lhs_type")
            self.lhs_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "rhs")
        self.rhs = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "predicate")
        self.predicate = ops[at]
        at += 1
        self.flags = ops[at] if count > at else 0


def decode_inst_ret(ops: list[int]) -> list[int]:
    return ops


def encode_inst_ret(operands: list[int]) -> list[int]:
    ops: list[int] = []
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstBr:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "target")
        self.target = ops[0]
        self.otherwise = ops[1] if count > 1 else -1
        self.condition = ids.absolute(ops[2]) if count > 2 else -1


def encode_inst_br(target: int, otherwise: int, condition: int, ids: Numbering) -> list[int]:
    ops: list[int] = [target]
    if otherwise != -1:
        ops.append(otherwise)
    if condition != -1:
        ops.append(ids.relative(condition))
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstSwitch:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "condition")
        self.condition = ids.absolute(ops[1])
        if count <= 2:
            raise too_short(ops, "default")
        self.default = ops[2]
        self.cases = ops[3:]


def encode_inst_switch(
    type: int, condition: int, default: int, cases: list[int], ids: Numbering
) -> list[int]:
    ops: list[int] = [type, ids.relative(condition), default]
    ops += cases
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstInvoke:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "attributes")
        self.attributes = ops[0]
        if count <= 1:
            raise too_short(ops, "packed")
        word = ops[1]
        self.calling_convention = word >> 0 & 0x3FF
        self.explicit_type = word >> 13 & 0x1
        if count <= 2:
            raise too_short(ops, "normal")
        self.normal = ops[2]
        if count <= 3:
            raise too_short(ops, "unwind")
        self.unwind = ops[3]
        at = 4
        self.function_type = -1
        if self.explicit_type:
            if count <= at:
                raise too_short(ops, "function_type")
            self.function_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "callee")
        self.callee = ids.absolute(ops[at])
        at += 1
        self.callee_type = -1
        if self.callee >= ids.next_id:
            if count <= at:
                raise too_short(ops, "callee_type")
            self.callee_type = ops[at]
            at += 1
        self.arguments = ops[at:]


def encode_inst_invoke(
    attributes: int,
    calling_convention: int,
    explicit_type: int,
    normal: int,
    unwind: int,
    function_type: int,
    callee: int,
    callee_type: int,
    arguments: list[int],
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [attributes, calling_convention << 0 | explicit_type << 13, normal, unwind]
    if explicit_type:
        ops.append(function_type)
    ops.append(ids.relative(callee))
    if callee >= ids.next_id:
        ops.append(callee_type)
    ops += arguments
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstPhi:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        self.incoming = ops[1:]


def encode_inst_phi(type: int, incoming: list[int]) -> list[int]:
    ops: list[int] = [type]
    ops += incoming
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstAlloca:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "count_type")
        self.count_type = ops[1]
        if count <= 2:
            raise too_short(ops, "count")
        self.count = ops[2]
        if count <= 3:
            raise too_short(ops, "packed")
        word = ops[3]
        self.alignment_low = word >> 0 & 0x1F
        self.inalloca = word >> 5 & 0x1
        self.explicit_type = word >> 6 & 0x1
        self.swifterror = word >> 7 & 0x1
        self.alignment_high = word >> 8 & 0x7
        self.address_space = ops[4] if count > 4 else -1


def encode_inst_alloca(
    type: int,
    count_type: int,
    count: int,
    alignment_low: int,
    inalloca: int,
    explicit_type: int,
    swifterror: int,
    alignment_high: int,
    address_space: int,
) -> list[int]:
    ops: list[int] = [
        type,
        count_type,
        count,
        alignment_low << 0
        | inalloca << 5
        | explicit_type << 6
        | swifterror << 7
        | alignment_high << 8,
    ]
    if address_space != -1:
        ops.append(address_space)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstLoad:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "type")
        self.type = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]


def encode_inst_load(
    pointer: int, pointer_type: int, type: int, alignment: int, is_volatile: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(pointer)]
    if pointer >= ids.next_id:
        ops.append(pointer_type)
    ops.append(type)
    ops.append(alignment)
    ops.append(is_volatile)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstLoadOld:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]


@mypyc_attr(acyclic=True, free_list_len=1)
class InstVaarg:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "list_type")
        self.list_type = ops[0]
        if count <= 1:
            raise too_short(ops, "arguments")
        self.arguments = ids.absolute(ops[1])
        if count <= 2:
            raise too_short(ops, "type")
        self.type = ops[2]


def encode_inst_vaarg(list_type: int, arguments: int, type: int, ids: Numbering) -> list[int]:
    ops: list[int] = [list_type, ids.relative(arguments), type]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstStoreOld:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]


@mypyc_attr(acyclic=True, free_list_len=1)
class InstExtractval:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "aggregate")
        self.aggregate = ids.absolute(ops[0])
        at = 1
        self.aggregate_type = -1
        if self.aggregate >= ids.next_id:
            if count <= at:
                raise too_short(ops, "aggregate_type")
            self.aggregate_type = ops[at]
            at += 1
        self.indices = ops[at:]


def encode_inst_extractval(
    aggregate: int, aggregate_type: int, indices: list[int], ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(aggregate)]
    if aggregate >= ids.next_id:
        ops.append(aggregate_type)
    ops += indices
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstInsertval:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "aggregate")
        self.aggregate = ids.absolute(ops[0])
        at = 1
        self.aggregate_type = -1
        if self.aggregate >= ids.next_id:
            if count <= at:
                raise too_short(ops, "aggregate_type")
            self.aggregate_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[at])
        at += 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1
        self.indices = ops[at:]


def encode_inst_insertval(
    aggregate: int,
    aggregate_type: int,
    value: int,
    value_type: int,
    indices: list[int],
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [ids.relative(aggregate)]
    if aggregate >= ids.next_id:
        ops.append(aggregate_type)
    ops.append(ids.relative(value))
    if value >= ids.next_id:
        ops.append(value_type)
    ops += indices
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCmp2:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "lhs")
        self.lhs = ids.absolute(ops[0])
        at = 1
        self.lhs_type = -1
        if self.lhs >= ids.next_id:
            if count <= at:
                raise too_short(ops, "lhs_type")
            self.lhs_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "rhs")
        self.rhs = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "predicate")
        self.predicate = ops[at]
        at += 1
        self.flags = ops[at] if count > at else 0


def encode_inst_cmp2(
    lhs: int, lhs_type: int, rhs: int, predicate: int, flags: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(lhs)]
    if lhs >= ids.next_id:
        ops.append(lhs_type)
    ops.append(ids.relative(rhs))
    ops.append(predicate)
    if flags != 0:
        ops.append(flags)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstVselect:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "if_true")
        self.if_true = ids.absolute(ops[0])
        at = 1
        self.if_true_type = -1
        if self.if_true >= ids.next_id:
            if count <= at:
                raise too_short(ops, "if_true_type")
            self.if_true_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "if_false")
        self.if_false = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "condition")
        self.condition = ids.absolute(ops[at])
        at += 1
        self.condition_type = -1
        if self.condition >= ids.next_id:
            if count <= at:
                raise too_short(ops, "condition_type")
            self.condition_type = ops[at]
            at += 1
        self.flags = ops[at] if count > at else 0


def encode_inst_vselect(
    if_true: int,
    if_true_type: int,
    if_false: int,
    condition: int,
    condition_type: int,
    flags: int,
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [ids.relative(if_true)]
    if if_true >= ids.next_id:
        ops.append(if_true_type)
    ops.append(ids.relative(if_false))
    ops.append(ids.relative(condition))
    if condition >= ids.next_id:
        ops.append(condition_type)
    if flags != 0:
        ops.append(flags)
    return ops


def decode_inst_inbounds_gep_old(ops: list[int]) -> list[int]:
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstIndirectbr:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "address")
        self.address = ids.absolute(ops[1])
        self.targets = ops[2:]


def encode_inst_indirectbr(
    type: int, address: int, targets: list[int], ids: Numbering
) -> list[int]:
    ops: list[int] = [type, ids.relative(address)]
    ops += targets
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCall:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "attributes")
        self.attributes = ops[0]
        if count <= 1:
            raise too_short(ops, "packed")
        word = ops[1]
        self.tail = word >> 0 & 0x1
        self.calling_convention = word >> 1 & 0x3FF
        self.musttail = word >> 14 & 0x1
        self.explicit_type = word >> 15 & 0x1
        self.notail = word >> 16 & 0x1
        self.has_flags = word >> 17 & 0x1
        at = 2
        self.flags = 0
        if self.has_flags:
            if count <= at:
                raise too_short(ops, "flags")
            self.flags = ops[at]
            at += 1
        self.function_type = -1
        if self.explicit_type:
            if count <= at:
                raise too_short(ops, "function_type")
            self.function_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "callee")
        self.callee = ids.absolute(ops[at])
        at += 1
        self.callee_type = -1
        if self.callee >= ids.next_id:
            if count <= at:
                raise too_short(ops, "callee_type")
            self.callee_type = ops[at]
            at += 1
        self.arguments = ops[at:]


def encode_inst_call(
    attributes: int,
    tail: int,
    calling_convention: int,
    musttail: int,
    explicit_type: int,
    notail: int,
    has_flags: int,
    flags: int,
    function_type: int,
    callee: int,
    callee_type: int,
    arguments: list[int],
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [
        attributes,
        tail << 0
        | calling_convention << 1
        | musttail << 14
        | explicit_type << 15
        | notail << 16
        | has_flags << 17,
    ]
    if has_flags:
        ops.append(flags)
    if explicit_type:
        ops.append(function_type)
    ops.append(ids.relative(callee))
    if callee >= ids.next_id:
        ops.append(callee_type)
    ops += arguments
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DebugLoc:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "line")
        self.line = ops[0]
        if count <= 1:
            raise too_short(ops, "column")
        self.column = ops[1]
        if count <= 2:
            raise too_short(ops, "scope")
        self.scope = ops[2]
        if count <= 3:
            raise too_short(ops, "inlined_at")
        self.inlined_at = ops[3]
        self.is_implicit_code = ops[4] if count > 4 else 0
        self.atom_group = ops[5] if count > 5 else 0
        self.atom_rank = ops[6] if count > 6 else 0


def encode_debug_loc(
    line: int,
    column: int,
    scope: int,
    inlined_at: int,
    is_implicit_code: int,
    atom_group: int,
    atom_rank: int,
    version: int,
) -> list[int]:
    ops: list[int] = [line, column, scope, inlined_at]
    if version >= 800:
        ops.append(is_implicit_code)
    elif is_implicit_code != 0:
        raise too_new("is_implicit_code")
    if version >= 2100:
        ops.append(atom_group)
    elif atom_group != 0:
        raise too_new("atom_group")
    if version >= 2100:
        ops.append(atom_rank)
    elif atom_rank != 0:
        raise too_new("atom_rank")
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstFence:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "ordering")
        self.ordering = ops[0]
        if count <= 1:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[1]


def encode_inst_fence(ordering: int, sync_scope: int) -> list[int]:
    ops: list[int] = [ordering, sync_scope]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCmpxchgOld:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "expected")
        self.expected = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "new")
        self.new = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]
        at += 1
        self.failure_ordering = ops[at] if count > at else 0
        at += 1
        self.is_weak = ops[at] if count > at else -1
        at += 1
        self.alignment = ops[at] if count > at else 0


@mypyc_attr(acyclic=True, free_list_len=1)
class InstAtomicrmwOld:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "operation")
        self.operation = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]
        at += 1
        self.alignment = ops[at] if count > at else 0


def encode_inst_atomicrmw_old(
    pointer: int,
    pointer_type: int,
    value: int,
    operation: int,
    is_volatile: int,
    ordering: int,
    sync_scope: int,
    alignment: int,
    ids: Numbering,
    version: int,
) -> list[int]:
    ops: list[int] = [ids.relative(pointer)]
    if pointer >= ids.next_id:
        ops.append(pointer_type)
    ops.append(ids.relative(value))
    ops.append(operation)
    ops.append(is_volatile)
    ops.append(ordering)
    ops.append(sync_scope)
    if version >= 1300:
        ops.append(alignment)
    elif alignment != 0:
        raise too_new("alignment")
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstResume:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[0])
        at = 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1


def encode_inst_resume(value: int, value_type: int, ids: Numbering) -> list[int]:
    ops: list[int] = [ids.relative(value)]
    if value >= ids.next_id:
        ops.append(value_type)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstLandingpadOld:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "personality")
        self.personality = ids.absolute(ops[1])
        at = 2
        self.personality_type = -1
        if self.personality >= ids.next_id:
            if count <= at:
                raise too_short(ops, "personality_type")
            self.personality_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "is_cleanup")
        self.is_cleanup = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "count")
        self.count = ops[at]
        at += 1
        self.clauses = ops[at:]


@mypyc_attr(acyclic=True, free_list_len=1)
class InstLoadatomic:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "type")
        self.type = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]


def encode_inst_loadatomic(
    pointer: int,
    pointer_type: int,
    type: int,
    alignment: int,
    is_volatile: int,
    ordering: int,
    sync_scope: int,
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [ids.relative(pointer)]
    if pointer >= ids.next_id:
        ops.append(pointer_type)
    ops.append(type)
    ops.append(alignment)
    ops.append(is_volatile)
    ops.append(ordering)
    ops.append(sync_scope)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstLoadatomicOld:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]


@mypyc_attr(acyclic=True, free_list_len=1)
class InstStoreatomicOld:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]


@mypyc_attr(acyclic=True, free_list_len=1)
class InstGep:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "flags")
        self.flags = ops[0]
        if count <= 1:
            raise too_short(ops, "source_type")
        self.source_type = ops[1]
        self.operands = ops[2:]


def encode_inst_gep(flags: int, source_type: int, operands: list[int]) -> list[int]:
    ops: list[int] = [flags, source_type]
    ops += operands
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstStore:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[at])
        at += 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]


def encode_inst_store(
    pointer: int,
    pointer_type: int,
    value: int,
    value_type: int,
    alignment: int,
    is_volatile: int,
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [ids.relative(pointer)]
    if pointer >= ids.next_id:
        ops.append(pointer_type)
    ops.append(ids.relative(value))
    if value >= ids.next_id:
        ops.append(value_type)
    ops.append(alignment)
    ops.append(is_volatile)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstStoreatomic:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[at])
        at += 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "alignment")
        self.alignment = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]


def encode_inst_storeatomic(
    pointer: int,
    pointer_type: int,
    value: int,
    value_type: int,
    alignment: int,
    is_volatile: int,
    ordering: int,
    sync_scope: int,
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [ids.relative(pointer)]
    if pointer >= ids.next_id:
        ops.append(pointer_type)
    ops.append(ids.relative(value))
    if value >= ids.next_id:
        ops.append(value_type)
    ops.append(alignment)
    ops.append(is_volatile)
    ops.append(ordering)
    ops.append(sync_scope)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCmpxchg:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "expected")
        self.expected = ids.absolute(ops[at])
        at += 1
        self.expected_type = -1
        if self.expected >= ids.next_id:
            if count <= at:
                raise too_short(ops, "expected_type")
            self.expected_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "new")
        self.new = ids.absolute(ops[at])
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]
        at += 1
        self.failure_ordering = ops[at] if count > at else 0
        at += 1
        self.is_weak = ops[at] if count > at else -1
        at += 1
        self.alignment = ops[at] if count > at else 0


def encode_inst_cmpxchg(
    pointer: int,
    pointer_type: int,
    expected: int,
    expected_type: int,
    new: int,
    is_volatile: int,
    ordering: int,
    sync_scope: int,
    failure_ordering: int,
    is_weak: int,
    alignment: int,
    ids: Numbering,
    version: int,
) -> list[int]:
    ops: list[int] = [ids.relative(pointer)]
    if pointer >= ids.next_id:
        ops.append(pointer_type)
    ops.append(ids.relative(expected))
    if expected >= ids.next_id:
        ops.append(expected_type)
    ops.append(ids.relative(new))
    ops.append(is_volatile)
    ops.append(ordering)
    ops.append(sync_scope)
    ops.append(failure_ordering)
    ops.append(is_weak)
    if version >= 1300:
        ops.append(alignment)
    elif alignment != 0:
        raise too_new("alignment")
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstLandingpad:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "type")
        self.type = ops[0]
        if count <= 1:
            raise too_short(ops, "is_cleanup")
        self.is_cleanup = ops[1]
        if count <= 2:
            raise too_short(ops, "count")
        self.count = ops[2]
        self.clauses = ops[3:]


def encode_inst_landingpad(type: int, is_cleanup: int, count: int, clauses: list[int]) -> list[int]:
    ops: list[int] = [type, is_cleanup, count]
    ops += clauses
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCleanupret:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pad")
        self.pad = ids.absolute(ops[0])
        self.unwind = ops[1] if count > 1 else -1


def encode_inst_cleanupret(pad: int, unwind: int, ids: Numbering) -> list[int]:
    ops: list[int] = [ids.relative(pad)]
    if unwind != -1:
        ops.append(unwind)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCatchret:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pad")
        self.pad = ids.absolute(ops[0])
        if count <= 1:
            raise too_short(ops, "target")
        self.target = ops[1]


def encode_inst_catchret(pad: int, target: int, ids: Numbering) -> list[int]:
    ops: list[int] = [ids.relative(pad), target]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCatchpad:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "parent")
        self.parent = ids.absolute(ops[0])
        if count <= 1:
            raise too_short(ops, "count")
        self.count = ops[1]
        self.arguments = ops[2:]


def encode_inst_catchpad(
    parent: int, count: int, arguments: list[int], ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(parent), count]
    ops += arguments
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCleanuppad:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "parent")
        self.parent = ids.absolute(ops[0])
        if count <= 1:
            raise too_short(ops, "count")
        self.count = ops[1]
        self.arguments = ops[2:]


def encode_inst_cleanuppad(
    parent: int, count: int, arguments: list[int], ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(parent), count]
    ops += arguments
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCatchswitch:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "parent")
        self.parent = ids.absolute(ops[0])
        at = 1
        if count <= at:
            raise too_short(ops, "handlers")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "handlers")
        self.handlers = ops[at + 1 : end]
        at = end
        self.unwind = ops[at] if count > at else -1


def encode_inst_catchswitch(
    parent: int, handlers: list[int], unwind: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(parent)]
    items = handlers
    ops.append(len(items))
    ops += items
    if unwind != -1:
        ops.append(unwind)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class OperandBundle:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "tag")
        self.tag = ops[0]
        self.inputs = ops[1:]


def encode_operand_bundle(tag: int, inputs: list[int]) -> list[int]:
    ops: list[int] = [tag]
    ops += inputs
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstUnop:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[0])
        at = 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "opcode")
        self.opcode = ops[at]
        at += 1
        self.flags = ops[at] if count > at else 0


def encode_inst_unop(
    value: int, value_type: int, opcode: int, flags: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [ids.relative(value)]
    if value >= ids.next_id:
        ops.append(value_type)
    ops.append(opcode)
    if flags != 0:
        ops.append(flags)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstCallbr:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "attributes")
        self.attributes = ops[0]
        if count <= 1:
            raise too_short(ops, "packed")
        word = ops[1]
        self.tail = word >> 0 & 0x1
        self.calling_convention = word >> 1 & 0x3FF
        self.explicit_type = word >> 15 & 0x1
        if count <= 2:
            raise too_short(ops, "default")
        self.default = ops[2]
        at = 3
        if count <= at:
            raise too_short(ops, "targets")
        end = at + 1 + ops[at]
        if count < end:
            raise too_short(ops, "targets")
        self.targets = ops[at + 1 : end]
        at = end
        self.function_type = -1
        if self.explicit_type:
            if count <= at:
                raise too_short(ops, "function_type")
            self.function_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "callee")
        self.callee = ids.absolute(ops[at])
        at += 1
        self.callee_type = -1
        if self.callee >= ids.next_id:
            if count <= at:
                raise too_short(ops, "callee_type")
            self.callee_type = ops[at]
            at += 1
        self.arguments = ops[at:]


def encode_inst_callbr(
    attributes: int,
    tail: int,
    calling_convention: int,
    explicit_type: int,
    default: int,
    targets: list[int],
    function_type: int,
    callee: int,
    callee_type: int,
    arguments: list[int],
    ids: Numbering,
) -> list[int]:
    ops: list[int] = [
        attributes,
        tail << 0 | calling_convention << 1 | explicit_type << 15,
        default,
    ]
    items = targets
    ops.append(len(items))
    ops += items
    if explicit_type:
        ops.append(function_type)
    ops.append(ids.relative(callee))
    if callee >= ids.next_id:
        ops.append(callee_type)
    ops += arguments
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstFreeze:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[0])
        at = 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1


def encode_inst_freeze(value: int, value_type: int, ids: Numbering) -> list[int]:
    ops: list[int] = [ids.relative(value)]
    if value >= ids.next_id:
        ops.append(value_type)
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class InstAtomicrmw:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "pointer")
        self.pointer = ids.absolute(ops[0])
        at = 1
        self.pointer_type = -1
        if self.pointer >= ids.next_id:
            if count <= at:
                raise too_short(ops, "pointer_type")
            self.pointer_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[at])
        at += 1
        self.value_type = -1
        if self.value >= ids.next_id:
            if count <= at:
                raise too_short(ops, "value_type")
            self.value_type = ops[at]
            at += 1
        if count <= at:
            raise too_short(ops, "operation")
        self.operation = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "is_volatile")
        self.is_volatile = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "ordering")
        self.ordering = ops[at]
        at += 1
        if count <= at:
            raise too_short(ops, "sync_scope")
        self.sync_scope = ops[at]
        at += 1
        self.alignment = ops[at] if count > at else 0


def encode_inst_atomicrmw(
    pointer: int,
    pointer_type: int,
    value: int,
    value_type: int,
    operation: int,
    is_volatile: int,
    ordering: int,
    sync_scope: int,
    alignment: int,
    ids: Numbering,
    version: int,
) -> list[int]:
    ops: list[int] = [ids.relative(pointer)]
    if pointer >= ids.next_id:
        ops.append(pointer_type)
    ops.append(ids.relative(value))
    if value >= ids.next_id:
        ops.append(value_type)
    ops.append(operation)
    ops.append(is_volatile)
    ops.append(ordering)
    ops.append(sync_scope)
    if version >= 1300:
        ops.append(alignment)
    elif alignment != 0:
        raise too_new("alignment")
    return ops


def decode_blockaddr_users(ops: list[int]) -> list[int]:
    return ops


def encode_blockaddr_users(functions: list[int]) -> list[int]:
    ops: list[int] = []
    ops += functions
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DebugRecordValue:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "location")
        self.location = ops[0]
        if count <= 1:
            raise too_short(ops, "variable")
        self.variable = ops[1]
        if count <= 2:
            raise too_short(ops, "expression")
        self.expression = ops[2]
        if count <= 3:
            raise too_short(ops, "value")
        self.value = ops[3]


def encode_debug_record_value(
    location: int, variable: int, expression: int, value: int
) -> list[int]:
    ops: list[int] = [location, variable, expression, value]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DebugRecordDeclare:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "location")
        self.location = ops[0]
        if count <= 1:
            raise too_short(ops, "variable")
        self.variable = ops[1]
        if count <= 2:
            raise too_short(ops, "expression")
        self.expression = ops[2]
        if count <= 3:
            raise too_short(ops, "value")
        self.value = ops[3]


def encode_debug_record_declare(
    location: int, variable: int, expression: int, value: int
) -> list[int]:
    ops: list[int] = [location, variable, expression, value]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DebugRecordAssign:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "location")
        self.location = ops[0]
        if count <= 1:
            raise too_short(ops, "variable")
        self.variable = ops[1]
        if count <= 2:
            raise too_short(ops, "expression")
        self.expression = ops[2]
        if count <= 3:
            raise too_short(ops, "value")
        self.value = ops[3]
        if count <= 4:
            raise too_short(ops, "assign_id")
        self.assign_id = ops[4]
        if count <= 5:
            raise too_short(ops, "address_expression")
        self.address_expression = ops[5]
        if count <= 6:
            raise too_short(ops, "address")
        self.address = ops[6]


def encode_debug_record_assign(
    location: int,
    variable: int,
    expression: int,
    value: int,
    assign_id: int,
    address_expression: int,
    address: int,
) -> list[int]:
    ops: list[int] = [location, variable, expression, value, assign_id, address_expression, address]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DebugRecordValueSimple:
    def __init__(self, ops: list[int], ids: Numbering) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "location")
        self.location = ops[0]
        if count <= 1:
            raise too_short(ops, "variable")
        self.variable = ops[1]
        if count <= 2:
            raise too_short(ops, "expression")
        self.expression = ops[2]
        if count <= 3:
            raise too_short(ops, "value")
        self.value = ids.absolute(ops[3])


def encode_debug_record_value_simple(
    location: int, variable: int, expression: int, value: int, ids: Numbering
) -> list[int]:
    ops: list[int] = [location, variable, expression, ids.relative(value)]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DebugRecordLabel:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "location")
        self.location = ops[0]
        if count <= 1:
            raise too_short(ops, "label")
        self.label = ops[1]


def encode_debug_record_label(location: int, label: int) -> list[int]:
    ops: list[int] = [location, label]
    return ops


@mypyc_attr(acyclic=True, free_list_len=1)
class DebugRecordDeclareValue:
    def __init__(self, ops: list[int]) -> None:
        count = len(ops)
        if count <= 0:
            raise too_short(ops, "location")
        self.location = ops[0]
        if count <= 1:
            raise too_short(ops, "variable")
        self.variable = ops[1]
        if count <= 2:
            raise too_short(ops, "expression")
        self.expression = ops[2]
        if count <= 3:
            raise too_short(ops, "value")
        self.value = ops[3]


def encode_debug_record_declare_value(
    location: int, variable: int, expression: int, value: int
) -> list[int]:
    ops: list[int] = [location, variable, expression, value]
    return ops
