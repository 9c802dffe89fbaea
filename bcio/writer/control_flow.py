"""The records of terminators, calls and exception pads."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.errors import IRError, TargetError
from bcio.ir.calls import Call
from bcio.ir.instructions import CatchSwitch, Instruction
from bcio.ir.metadata import MetadataAsValue
from bcio.ir.types import ArrayType
from bcio.records.generated import blocks
from bcio.records.generated import function as records
from bcio.records.values import BUNDLE_METADATA, encode_convention
from bcio.writer.body import Encoder, InstructionWriter


def _return(w: InstructionWriter, instruction: Instruction) -> None:
    w.emit(records.INST_RET, records.encode_inst_ret(w.all_typed(instruction._operands)))


def _branch(w: InstructionWriter, branch: Instruction) -> None:
    operands, ids = branch._operands, w.ids
    if len(operands) == 1:
        ops = records.encode_inst_br(ids.block_id(operands[0]), -1, -1, w.numbering)
    else:
        condition = w.id(operands[0])
        ops = records.encode_inst_br(
            ids.block_id(operands[1]), ids.block_id(operands[2]), condition, w.numbering
        )
    w.emit(records.INST_BR, ops)


def _switch(w: InstructionWriter, switch: Instruction) -> None:
    operands = switch._operands
    cases = []
    for at in range(2, len(operands), 2):
        cases.append(w.id(operands[at]))
        cases.append(w.ids.block_id(operands[at + 1]))
    condition, default = operands[0], w.ids.block_id(operands[1])
    ops = records.encode_inst_switch(
        w.type(condition), w.id(condition), default, cases, w.numbering
    )
    w.emit(records.INST_SWITCH, ops)


def _indirect_branch(w: InstructionWriter, branch: Instruction) -> None:
    address, targets = branch._operands[0], w.blocks(branch._operands[1:])
    ops = records.encode_inst_indirectbr(w.type(address), w.id(address), targets, w.numbering)
    w.emit(records.INST_INDIRECTBR, ops)


def _unreachable(w: InstructionWriter, instruction: Instruction) -> None:
    w.emit(records.INST_UNREACHABLE, [])


def _write_bundles(w: InstructionWriter, call: Call) -> None:
    w.out.require(blocks.FUNCTION, records.OPERAND_BUNDLE, "operand bundles")
    for bundle in call.bundles:
        inputs: list[int] = []
        for value in bundle.inputs:
            if not isinstance(value, MetadataAsValue):
                w.push_typed(value, inputs)
            elif w.release.has_metadata_in_bundles:
                inputs += [BUNDLE_METADATA, w.numbering.relative(w.id(value))]
            else:
                raise TargetError(f"{w.release} has no metadata in operand bundles")
        w.emit(
            records.OPERAND_BUNDLE, records.encode_operand_bundle(w.ids.tag_ids[bundle.tag], inputs)
        )


def _arguments(w: InstructionWriter, call: Call) -> list[int]:
    parameters, count = call._function_type.parameters, call._argument_count
    if count < len(parameters) or (count > len(parameters) and not call._function_type.is_vararg):
        raise IRError(f"{call!r} has the wrong number of arguments for {call._function_type}")
    ops: list[int] = []
    for at in range(count):
        argument = call._operands[at]
        if at >= len(parameters):
            w.push_typed(argument, ops)
        elif argument._type is not parameters[at]:
            raise IRError(f"argument {at} of {call!r} is not of type {parameters[at]}")
        elif argument._type.kind == "label":
            ops.append(w.ids.block_id(argument))
        else:
            ops.append(w.numbering.relative(w.id(argument)))
    return ops


def _call(w: InstructionWriter, call: Instruction) -> None:
    assert isinstance(call, Call)
    if call._bundle_sizes:
        _write_bundles(w, call)
    attributes, type = w.ids.list_id(call._attributes), w.ids.type_id(call._function_type)
    convention = encode_convention(call._calling_convention)
    callee = w.id(call._operands[-1])
    callee_type, arguments = w.forward_type(call._operands[-1], callee), _arguments(w, call)
    flags, tail = w.flags(call), call._tail
    if tail and (call._opcode != "call" or tail not in ("tail", "musttail", "notail")):
        raise IRError(f"`{call._opcode}` cannot be marked {tail!r}")
    if call._opcode == "call":
        if tail == "notail" and not w.release.has_notail:
            raise TargetError(f"{w.release} has no `notail`")
        code, ops = records.INST_CALL, records.encode_inst_call(
            attributes, int(tail in ("tail", "musttail")), convention, int(tail == "musttail"), 1,
            int(tail == "notail"), int(flags != 0), flags, type, callee, callee_type, arguments,
            w.numbering,
        )  # fmt: skip
    elif call._opcode == "invoke":
        normal, unwind = w.blocks(call._edges())
        code, ops = records.INST_INVOKE, records.encode_inst_invoke(
            attributes, convention, 1, normal, unwind, type, callee, callee_type, arguments,
            w.numbering,
        )  # fmt: skip
    else:
        targets = w.blocks(call._edges())
        code, ops = records.INST_CALLBR, records.encode_inst_callbr(
            attributes, 0, convention, 1, targets[0], targets[1:], type, callee, callee_type,
            arguments, w.numbering,
        )  # fmt: skip
    w.emit(code, ops)


def _resume(w: InstructionWriter, resume: Instruction) -> None:
    value = resume._operands[0]
    w.emit(records.INST_RESUME, records.encode_inst_resume(w.id(value), w.type(value), w.numbering))


def _landing_pad(w: InstructionWriter, pad: Instruction) -> None:
    clauses: list[int] = []
    for clause in pad._operands:
        clauses.append(int(isinstance(clause._type, ArrayType)))
        w.push_typed(clause, clauses)
    is_cleanup = int("cleanup" in pad._flags)
    ops = records.encode_inst_landingpad(w.type(pad), is_cleanup, len(pad._operands), clauses)
    w.emit(records.INST_LANDINGPAD, ops)


def _pad(w: InstructionWriter, pad: Instruction) -> None:
    parent, arguments = w.id(pad._operands[0]), pad._operands[1:]
    ops = records.encode_inst_catchpad(parent, len(arguments), w.all_typed(arguments), w.numbering)
    w.emit(records.INST_CATCHPAD if pad._opcode == "catchpad" else records.INST_CLEANUPPAD, ops)


def _catch_switch(w: InstructionWriter, switch: Instruction) -> None:
    assert isinstance(switch, CatchSwitch)
    handlers = w.blocks(switch._operands[1:])
    unwind = -1 if switch.unwinds_to_caller else handlers.pop()
    ops = records.encode_inst_catchswitch(w.id(switch._operands[0]), handlers, unwind, w.numbering)
    w.emit(records.INST_CATCHSWITCH, ops)


def _catch_return(w: InstructionWriter, instruction: Instruction) -> None:
    pad, target = instruction._operands
    ops = records.encode_inst_catchret(w.id(pad), w.ids.block_id(target), w.numbering)
    w.emit(records.INST_CATCHRET, ops)


def _cleanup_return(w: InstructionWriter, instruction: Instruction) -> None:
    operands = instruction._operands
    unwind = w.ids.block_id(operands[1]) if len(operands) > 1 else -1
    w.emit(
        records.INST_CLEANUPRET,
        records.encode_inst_cleanupret(w.id(operands[0]), unwind, w.numbering),
    )


#: By form, where its instructions share a record, and else by opcode.
ENCODERS: Final[dict[str, Encoder]] = {
    "call": _call,
    "pad": _pad,
    "return": _return,
    "branch": _branch,
    "switch": _switch,
    "indirect_branch": _indirect_branch,
    "landing_pad": _landing_pad,
    "catch_switch": _catch_switch,
    "unreachable": _unreachable,
    "resume": _resume,
    "catchret": _catch_return,
    "cleanupret": _cleanup_return,
}
