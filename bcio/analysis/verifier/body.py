"""The one walk over a function's instructions, with the rules that hold for every opcode."""

# build: optimise

from __future__ import annotations

from mypy_extensions import i64

from bcio.analysis.verifier.attachments import check_instruction_attachments
from bcio.analysis.verifier.checker import Body, Checker
from bcio.analysis.verifier.constants import check_constant, check_home
from bcio.analysis.verifier.debug_uses import check_location, check_record, check_subprogram
from bcio.analysis.verifier.exceptions import check_unwinding
from bcio.analysis.verifier.metadata import check_metadata_operand
from bcio.analysis.verifier.shapes import SHAPES
from bcio.analysis.verifier.swifterror import check_swifterror_uses
from bcio.analysis.verifier.tokens import check_tokens
from bcio.analysis.verifier.types import check_type, expect_result
from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, InlineAsm
from bcio.ir.debug_info import DILocation
from bcio.ir.functions import Argument, Function
from bcio.ir.instructions import TERMINATORS, Instruction, Phi
from bcio.ir.marks import UNMARKED
from bcio.ir.metadata import MetadataAsValue
from bcio.ir.operand_rules import check_fast_math
from bcio.ir.values import Value
from bcio.records.kinds import InstructionKind
from bcio.releases.generated import spans


def check_body(checker: Checker, function: Function) -> None:
    body = Body(function)
    checker.enter(function, body)
    check_subprogram(checker, function)
    for parameter in function.attributes.parameters:
        body.has_swifterror = body.has_swifterror or "swifterror" in parameter._by_key
    errors = len(checker.errors)
    for block in function._blocks:
        _check_block(checker, function, block)
    # These count on each instruction being sound in itself.
    if len(checker.errors) == errors:
        if body.exception_handling:
            check_unwinding(checker)
        if body.token_calls:
            check_tokens(checker)
        if body.has_swifterror:
            check_swifterror_uses(checker)
        if "naked" in function.attributes.function._by_key:
            _check_arguments_unused(checker, function)


def _check_block(checker: Checker, function: Function, block: BasicBlock) -> None:
    checker.block = block
    checker.block_number += 1
    void, marks = checker.context.void, checker.marks
    location: DILocation | None = None
    instruction = block._first
    while instruction is not None:
        checker.instruction = instruction
        type = instruction._type
        if marks.get(type) == UNMARKED:
            check_type(checker, type)
        if isinstance(instruction, Phi):
            _check_incoming(checker, function, instruction)
        else:
            _check_operands(checker, function, instruction)
        _check_instruction(checker, instruction)
        if type is not void:
            marks.set(instruction, checker.block_number)
        elif instruction._name:
            checker.fail("an instruction with no result cannot have a name")
        if instruction._location is not location and instruction._location is not None:
            location = instruction._location
            check_location(checker, location)
        if instruction._attachments:
            check_instruction_attachments(checker, instruction)
        for record in instruction._debug_records:
            check_record(checker, record)
        instruction = instruction._next
    checker.instruction = None
    if block._last is None or block._last._opcode not in TERMINATORS:
        checker.fail("the block does not end in a terminator")


def _check_instruction(checker: Checker, instruction: Instruction) -> None:
    shape = SHAPES.get(instruction._opcode)
    if shape is None:
        checker.fail(f"there is no instruction {instruction._opcode!r}")
        return
    kind, count = shape.kind, len(instruction._operands)
    if not isinstance(instruction, shape.made_as):
        checker.fail(f"`{kind.name}` must be made as {shape.made_as.__name__}")
    elif not kind.least_operands <= count <= kind.most_operands:
        checker.fail(f"`{kind.name}` cannot have {count} operands")
    else:
        if kind.is_terminator and instruction._next is not None:
            checker.fail("a terminator must be the last in its block")
        try:
            if instruction._flags:
                _check_flags(checker, instruction, kind)
            if shape.is_void:
                expect_result(instruction._type, checker.context.void)
            shape.rule(checker, instruction)
        except IRError as error:
            checker.fail(str(error))


def _check_flags(checker: Checker, instruction: Instruction, kind: InstructionKind) -> None:
    flags = instruction._flags
    if not flags <= kind.flag_names:
        for flag in sorted(flags - kind.flag_names):
            checker.fail(f"`{kind.name}` cannot have the flag {flag!r}")
    elif "nnan" in kind.flag_names:
        check_fast_math(kind, instruction._type, flags)


def _check_operands(checker: Checker, function: Function, user: Instruction) -> None:
    block, marks, here = user._block, checker.marks, checker.block_number
    assert block is not None
    count: i64 = len(user._operands)
    if isinstance(user, Call) and count and _check_direct_callee(checker, user._operands[-1]):
        count -= 1
    for operand in user._operands:
        count -= 1
        if count < 0 or marks.get(operand) == here:
            continue
        if isinstance(operand, Function) and operand.is_intrinsic:
            _check_intrinsic_operand(checker, user, operand)
        elif operand._is_constant():
            check_constant(checker, operand)
        elif not isinstance(operand, Instruction):
            _check_local(checker, function, operand)
        elif _check_result(checker, function, operand, block, user):
            marks.set(operand, here)


def _check_direct_callee(checker: Checker, callee: Value) -> bool:
    """Check the callee if it is one of those that may stand nowhere else, and say if it was."""
    if isinstance(callee, Function):
        check_home(checker, callee)
        return True
    return isinstance(callee, InlineAsm)


def _check_intrinsic_operand(checker: Checker, user: Instruction, intrinsic: Function) -> None:
    check_home(checker, intrinsic)
    bundle = user.get_bundle("clang.arc.attachedcall") if isinstance(user, Call) else None
    if bundle is None or intrinsic not in bundle.inputs:
        checker.fail(f"the intrinsic {checker.name(intrinsic)} can only be called")


def _check_incoming(checker: Checker, function: Function, phi: Phi) -> None:
    sources = phi._blocks
    for position in range(min(len(sources), len(phi._operands))):
        value = phi._operands[position]
        if isinstance(value, Instruction):
            _check_result(checker, function, value, sources[position], phi)
        elif isinstance(value, Constant):
            check_constant(checker, value)
        else:
            _check_local(checker, function, value)


def _check_result(
    checker: Checker, function: Function, value: Instruction, block: BasicBlock, user: Instruction
) -> bool:
    """Whether `value` is at hand in `block`: at its end for a phi, and else where `user` stands."""
    home = value._block
    if home is None or home._parent is None:
        checker.fail("an operand is an instruction that has been erased or detached")
        return False
    if home._parent is not function:
        checker.fail(f"an operand is an instruction of {checker.name(home._parent)}")
        return False
    if value._type is checker.context.void:
        checker.fail("an operand is an instruction with no result")
        return False
    flow = checker.body.flow
    if home is not block:
        is_available = flow.is_available(value, home, block)
    elif not isinstance(user, Phi):
        is_available = not flow.tree.is_reachable(block)
    elif value._opcode == "invoke":
        is_normal_edge = value.successors[:1] == [user._block]
        is_available = is_normal_edge or not flow.tree.is_reachable(block)
    else:
        is_available = True
    if not is_available:
        checker.fail(f"the definition of {checker.name(value)} does not dominate this use")
    return is_available


def _check_local(checker: Checker, function: Function, operand: Value) -> None:
    if isinstance(operand, Argument):
        if operand.function is not function:
            checker.fail(f"an operand is an argument of {checker.name(operand.function)}")
    elif isinstance(operand, BasicBlock):
        if operand._parent is None:
            checker.fail("an operand is a block that has been erased")
        elif operand._parent is not function:
            checker.fail(f"an operand is a block of {checker.name(operand._parent)}")
    elif isinstance(operand, MetadataAsValue):
        check_metadata_operand(checker, operand.metadata)
    else:
        checker.fail("an operand is a value that nothing defines")


def _check_arguments_unused(checker: Checker, function: Function) -> None:
    for instruction in function.instructions:
        if any(isinstance(operand, Argument) for operand in instruction._operands):
            checker.move_to(instruction)
            message = "a `naked` function cannot use its arguments"
            checker.fail(message, when=spans.CHECKS_NAKED_ARGUMENTS)
