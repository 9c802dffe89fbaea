"""The records of terminators, calls and exception pads."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.errors import FormatError
from bcio.ir.calls import Call, OperandBundle
from bcio.ir.constants import Constant, ConstantExpr, ConstantInt
from bcio.ir.flags import CLEANUP, NO_FLAGS
from bcio.ir.instructions import CatchSwitch, Instruction, Switch
from bcio.ir.result_types import pointee_of
from bcio.ir.types import FunctionType, IntegerType, PointerType
from bcio.ir.values import Value
from bcio.reader.attributes import with_implied_types
from bcio.reader.body import Body
from bcio.reader.instructions import InstructionReader
from bcio.records.flags import decode_flags
from bcio.records.generated import function as records
from bcio.records.runtime import to_wide, too_short
from bcio.records.values import BUNDLE_METADATA, decode_convention

_CASE_RANGES_MARK: Final = 0x4B5
_MAX_CASE_RANGE: Final = 1 << 16
_NO_BLOCKS: Final[list[int]] = []


def _return(body: Body, ops: list[int]) -> Instruction:
    operands = body.all_typed(records.decode_inst_ret(ops), 0)
    if len(operands) > 1:
        raise FormatError("ret has more than one operand")
    return Instruction("ret", body.context.void, tuple(operands))


def _branch(body: Body, ops: list[int]) -> Instruction:
    record = records.InstBr(ops, body.ids)
    target = body.block(record.target)
    if record.otherwise < 0:
        return Instruction("br", body.context.void, (target,))
    if record.condition < 0:
        raise too_short(ops, "condition")
    condition = body.value(record.condition, body.context.i1)
    return Instruction("br", body.context.void, (condition, target, body.block(record.otherwise)))


def _switch(body: Body, ops: list[int]) -> Instruction:
    if ops and ops[0] >> 16 == _CASE_RANGES_MARK:
        return _switch_with_ranges(body, ops[1:])
    record = records.InstSwitch(ops, body.ids)
    type = body.state.type(record.type)
    if len(record.cases) % 2:
        raise FormatError("a case has no block")
    operands = [body.value(record.condition, type), body.block(record.default)]
    for at in range(0, len(record.cases), 2):
        value = body.value(record.cases[at], type)
        operands.append(value if isinstance(value, ConstantInt) else _case_number(body, value))
        operands.append(body.block(record.cases[at + 1]))
    return Switch(tuple(operands))


def _case_number(body: Body, case: Value) -> Value:
    """Zig writes a fixed address as casts of a number, which LLVM folds while it reads."""
    casts: list[Value] = []
    while isinstance(case, ConstantExpr) and case.opcode in ("ptrtoint", "inttoptr"):
        casts.append(case)
        case = case._operands[0]
    type = casts[0]._type if casts else None
    is_number = isinstance(case, ConstantInt) or (isinstance(case, Constant) and case.is_null)
    if not is_number or not isinstance(type, IntegerType):
        raise FormatError("a case is not an integer constant")
    number = case.unsigned if isinstance(case, ConstantInt) else 0
    width = min([body.state.module.layout.size_in_bits(each._type) for each in casts])
    return ConstantInt.get(type, number & ((1 << width) - 1))


def _switch_with_ranges(body: Body, ops: list[int]) -> Instruction:
    """LLVM 3.2 and 3.3 gave each case a list of numbers and ranges, written out in the record."""
    record = records.InstSwitch(ops, body.ids)
    type = body.state.type(record.type)
    if not isinstance(type, IntegerType):
        raise FormatError(f"cannot switch on {type}")
    rest = record.cases[::-1]
    operands = [body.value(record.condition, type), body.block(record.default)]
    for _ in range(_take(rest)):
        numbers: list[int] = []
        for _ in range(_take(rest)):
            is_single = _take(rest)
            low = _take_number(rest, type)
            high = low if is_single else _take_number(rest, type)
            if high - low + len(numbers) + len(operands) > _MAX_CASE_RANGE:
                raise FormatError(f"the ranges hold more than {_MAX_CASE_RANGE} cases")
            numbers += range(low, high + 1)
        target = body.block(_take(rest))
        for number in numbers:
            operands += [ConstantInt.get(type, number), target]
    return Switch(tuple(operands))


def _take(reversed_operands: list[int]) -> int:
    if not reversed_operands:
        raise FormatError("the record ends in the middle of a case")
    return reversed_operands.pop()


def _take_number(reversed_operands: list[int], type: IntegerType) -> int:
    count = _take(reversed_operands) if type.width > 64 else 1
    words = [_take(reversed_operands) for _ in range(min(count, len(reversed_operands) + 1))]
    return ConstantInt.get(type, to_wide(words)).unsigned


def _indirect_branch(body: Body, ops: list[int]) -> Instruction:
    record = records.InstIndirectbr(ops, body.ids)
    address = body.value(record.address, body.state.type(record.type))
    targets = [body.block(index) for index in record.targets]
    return Instruction("indirectbr", body.context.void, (address, *targets))


def _unreachable(body: Body, ops: list[int]) -> Instruction:
    return Instruction("unreachable", body.context.void, ())


def read_bundle(body: Body, ops: list[int]) -> None:
    record = records.OperandBundle(ops)
    tags = body.state.bundle_tags
    if record.tag >= len(tags):
        raise FormatError(f"refers to bundle tag {record.tag} of {len(tags)}")
    inputs = []
    body.at = 0
    while body.at < len(record.inputs):
        if record.inputs[body.at] == BUNDLE_METADATA and body.at + 1 < len(record.inputs):
            metadata_id = body.ids.absolute(record.inputs[body.at + 1])
            inputs.append(body.value(metadata_id, body.context.metadata))
            body.at += 2
        else:
            inputs.append(body.next_typed(record.inputs))
    body.bundles.append(OperandBundle(tags[record.tag], tuple(inputs)))


def _call_of(
    body: Body,
    opcode: str,
    record: records.InstCall | records.InstInvoke | records.InstCallbr,
    successors: list[int],
) -> Call:
    state = body.state
    callee = body.typed(record.callee, record.callee_type)
    type = state.type(record.function_type) if record.explicit_type else pointee_of(callee._type)
    pointer = callee._type
    if not isinstance(type, FunctionType) or not isinstance(pointer, PointerType):
        raise FormatError(f"cannot call {pointer} as {type}")
    if pointer.pointee is not None and pointer.pointee is not type:
        raise FormatError(f"cannot call {pointer} as {type}")
    operands = _arguments(body, type, record.arguments)
    count = len(operands)
    attributes = state.attributes(record.attributes)
    if state.has_untyped_attributes:
        attributes = with_implied_types(state, attributes, [each._type for each in operands])
    for bundle in body.bundles:
        operands += bundle.inputs
    for index in successors:
        operands.append(body.block(index))
    operands.append(callee)
    call = Call(opcode, type, tuple(operands), count, attributes)
    if record.calling_convention:
        call._calling_convention = decode_convention(record.calling_convention)
    if body.bundles:
        call._bundle_sizes = tuple([(each.tag, len(each.inputs)) for each in body.bundles])
        body.bundles = []
    return call


def _arguments(body: Body, type: FunctionType, ops: list[int]) -> list[Value]:
    if len(ops) < len(type.parameters):
        raise FormatError(f"{len(ops)} arguments are too few for {type}")
    arguments: list[Value] = []
    at = 0
    for parameter in type.parameters:
        if parameter is body.context.label:
            arguments.append(body.block(ops[at]))
        else:
            arguments.append(body.value(body.ids.absolute(ops[at]), parameter))
        at += 1
    if at < len(ops):
        if not type.is_vararg:
            raise FormatError(f"there are too many arguments for {type}")
        arguments += body.all_typed(ops, at)
    return arguments


def _call(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCall(ops, body.ids)
    call = _call_of(body, "call", record, _NO_BLOCKS)
    if record.tail or record.musttail or record.notail:
        call._tail = "notail" if record.notail else "musttail" if record.musttail else "tail"
    if record.flags:
        call._flags = decode_flags("call", record.flags)
    return call


def _invoke(body: Body, ops: list[int]) -> Instruction:
    record = records.InstInvoke(ops, body.ids)
    return _call_of(body, "invoke", record, [record.normal, record.unwind])


def _call_with_branches(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCallbr(ops, body.ids)
    return _call_of(body, "callbr", record, [record.default, *record.targets])


def _resume(body: Body, ops: list[int]) -> Instruction:
    record = records.InstResume(ops, body.ids)
    return Instruction("resume", body.context.void, (body.typed(record.value, record.value_type),))


def _landing_pad(body: Body, ops: list[int]) -> Instruction:
    record = records.InstLandingpad(ops)
    clauses: list[Value] = []
    body.at = 0
    while len(clauses) < record.count:
        # Whether it is a catch or a filter also shows in its type.
        body.at += 1
        clauses.append(body.next_typed(record.clauses))
    flags = CLEANUP if record.is_cleanup else NO_FLAGS
    return Instruction("landingpad", body.state.type(record.type), tuple(clauses), flags)


def _old_landing_pad(body: Body, ops: list[int]) -> Instruction:
    """Before 3.7 each pad named the personality, which is now the function's."""
    record = records.InstLandingpadOld(ops, body.ids)
    personality = body.typed(record.personality, record.personality_type)
    known = body.function.personality
    if not isinstance(personality, Constant) or (known is not None and known is not personality):
        raise FormatError("the landing pads do not agree on a personality")
    body.function.personality = personality
    return _landing_pad(body, [record.type, record.is_cleanup, record.count, *record.clauses])


def _pad(body: Body, opcode: str, ops: list[int]) -> Instruction:
    record = records.InstCatchpad(ops, body.ids)
    parent = body.value(record.parent, body.context.token)
    arguments = body.all_typed(record.arguments, 0)
    if len(arguments) != record.count:
        raise FormatError(f"{opcode} has {len(arguments)} arguments, not {record.count}")
    return Instruction(opcode, body.context.token, (parent, *arguments))


def _catch_switch(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCatchswitch(ops, body.ids)
    indices = record.handlers if record.unwind < 0 else [*record.handlers, record.unwind]
    parent = body.value(record.parent, body.context.token)
    return CatchSwitch((parent, *[body.block(index) for index in indices]), record.unwind < 0)


def _catch_return(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCatchret(ops, body.ids)
    pad = body.value(record.pad, body.context.token)
    return Instruction("catchret", body.context.void, (pad, body.block(record.target)))


def _cleanup_return(body: Body, ops: list[int]) -> Instruction:
    record = records.InstCleanupret(ops, body.ids)
    operands = [body.value(record.pad, body.context.token)]
    if record.unwind >= 0:
        operands.append(body.block(record.unwind))
    return Instruction("cleanupret", body.context.void, tuple(operands))


READERS: Final[dict[int, InstructionReader]] = {
    records.INST_RET: _return,
    records.INST_BR: _branch,
    records.INST_SWITCH: _switch,
    records.INST_INDIRECTBR: _indirect_branch,
    records.INST_UNREACHABLE: _unreachable,
    records.INST_CALL: _call,
    records.INST_INVOKE: _invoke,
    records.INST_CALLBR: _call_with_branches,
    records.INST_RESUME: _resume,
    records.INST_LANDINGPAD: _landing_pad,
    records.INST_LANDINGPAD_OLD: _old_landing_pad,
    records.INST_CATCHPAD: lambda body, ops: _pad(body, "catchpad", ops),
    records.INST_CLEANUPPAD: lambda body, ops: _pad(body, "cleanuppad", ops),
    records.INST_CATCHSWITCH: _catch_switch,
    records.INST_CATCHRET: _catch_return,
    records.INST_CLEANUPRET: _cleanup_return,
}
