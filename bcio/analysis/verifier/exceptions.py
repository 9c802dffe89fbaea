"""Exception handling: the pads, the edges that lead to them, and how funclets nest and unwind."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.control import check_targets
from bcio.analysis.verifier.types import check_result
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantNull
from bcio.ir.functions import Function
from bcio.ir.instructions import EXCEPTION_PADS, CatchSwitch, Instruction, Phi
from bcio.ir.operand_rules import opcodes_of
from bcio.ir.types import ArrayType, PointerType, Type
from bcio.ir.values import Value
from bcio.releases.generated import spans

_FUNCLETS: Final = sorted(opcodes_of("pad"))
#: What the first operand of each must be. "none" is the token that stands for the function itself.
_PARENTS: Final[dict[str, tuple[str, ...]]] = {
    "catchpad": ("catchswitch",),
    "cleanuppad": (*_FUNCLETS, "none"),
    "catchswitch": (*_FUNCLETS, "none"),
    "catchret": ("catchpad",),
    "cleanupret": ("cleanuppad",),
}


def check_landing_pad(checker: Checker, pad: Instruction) -> None:
    _check_placement(checker, pad)
    if not pad._operands and "cleanup" not in pad.flags:
        checker.fail("a `landingpad` needs a clause, or to be a cleanup")
    for clause in pad._operands:
        if not isinstance(clause, Constant) or not isinstance(
            clause.type, (PointerType, ArrayType)
        ):
            checker.fail("a clause must be a constant pointer to catch, or an array to filter")


def check_resume(checker: Checker, resume: Instruction) -> None:
    checker.body.exception_handling.append(resume)
    _check_personality(checker, resume)


def check_funclet_pad(checker: Checker, pad: Instruction) -> None:
    _check_placement(checker, pad)
    _check_parent(checker, pad)
    check_result(checker, pad)


def check_catch_switch(checker: Checker, switch: CatchSwitch) -> None:
    check_funclet_pad(checker, switch)
    check_targets(checker, switch._operands, 1)
    handlers = switch.handlers
    if not handlers:
        checker.fail("a `catchswitch` needs a handler")
    for handler in handlers:
        if _opcode(handler.first_non_phi) != "catchpad":
            checker.fail(f"the handler {checker.name(handler)} does not begin with a `catchpad`")


def check_funclet_return(checker: Checker, instruction: Instruction) -> None:
    checker.body.exception_handling.append(instruction)
    _check_parent(checker, instruction)
    check_targets(checker, instruction._operands, 1)


def _check_personality(checker: Checker, instruction: Instruction) -> None:
    if checker.body.function.personality is None:
        checker.fail(f"`{instruction.opcode}` needs the function to have a personality")


def _check_parent(checker: Checker, instruction: Instruction) -> None:
    allowed = _PARENTS[instruction.opcode]
    if _opcode(instruction._operands[0]) not in allowed:
        checker.fail(f"`{instruction.opcode}` must refer to `{'` or `'.join(allowed)}`")


def _check_placement(checker: Checker, pad: Instruction) -> None:
    block = pad._block
    assert block is not None
    checker.body.exception_handling.append(pad)
    _check_personality(checker, pad)
    if pad._previous is not None and not isinstance(pad._previous, Phi):
        checker.fail(f"only phis may come before a `{pad.opcode}`")
        return
    if block is checker.body.function._order.first:
        checker.fail("the entry block cannot be an exception pad", unless=spans.EARLY_VERIFIERS)
    for source in checker.body.flow.predecessors(block):
        terminator = source._last
        assert terminator is not None
        if pad.opcode == "catchpad":
            if terminator is not pad._operands[0] or _unwind_block(terminator) is block:
                checker.fail("a `catchpad` can be reached only as a handler of its `catchswitch`")
        elif not _only_unwinds_to(terminator, block):
            checker.fail(f"{checker.name(source)} reaches the pad other than by unwinding")


def _only_unwinds_to(terminator: Instruction, block: BasicBlock) -> bool:
    if _unwind_block(terminator) is not block:
        return False
    return terminator.opcode != "invoke" or terminator.successors[0] is not block


def _opcode(value: Value | None) -> str:
    if isinstance(value, Instruction):
        return value.opcode
    return "none" if isinstance(value, ConstantNull) and value.type.kind == "token" else ""


def _unwind_block(terminator: Instruction) -> BasicBlock | None:
    if isinstance(terminator, CatchSwitch):
        if terminator.unwinds_to_caller:
            return None
    elif terminator.opcode != "invoke" and terminator.opcode != "cleanupret":
        return None
    successors = terminator.successors
    return successors[-1] if successors else None


def _parent(pad: Value | None) -> Value | None:
    """The pad around a pad. None stands for the function itself."""
    if isinstance(pad, Instruction) and pad.opcode != "landingpad" and pad._operands:
        return _as_pad(pad._operands[0])
    return None


def _as_pad(token: Value) -> Value | None:
    return token if _opcode(token) in EXCEPTION_PADS else None


def check_unwinding(checker: Checker) -> None:
    """The rules that relate the pads of a function to each other."""
    instructions = checker.body.exception_handling
    _check_exception_type(checker, instructions)
    nesting = {each: _parent(each) for each in instructions if each.opcode in EXCEPTION_PADS}
    if _reports_cycle(checker, nesting, "the pad is nested within itself"):
        return
    # Where each pad unwinds to when it is left; None is the caller.
    exits: dict[Instruction, Value | None] = {}
    for instruction in instructions:
        if instruction.opcode in ("invoke", "cleanupret", "catchswitch"):
            checker.move_to(instruction)
            _check_edge(checker, instruction, nesting, exits)
    siblings: dict[Instruction, Value | None] = {}
    for pad, target in exits.items():
        switch = nesting[pad]
        if pad.opcode != "catchpad":
            siblings[pad] = target if _parent(target) is nesting[pad] else None
        elif isinstance(switch, CatchSwitch) and _unwind_pad(switch) is not target:
            checker.move_to(pad)
            checker.fail("a catch must unwind to where its `catchswitch` does")
    _reports_cycle(checker, siblings, "pads unwind to each other in a circle")


def _check_exception_type(checker: Checker, instructions: list[Instruction]) -> None:
    first: Type | None = None
    for instruction in instructions:
        if instruction.opcode == "landingpad" or instruction.opcode == "resume":
            type = (
                instruction._operands[0] if instruction.opcode == "resume" else instruction
            ).type
            if first is None:
                first = type
            elif type is not first:
                checker.move_to(instruction)
                message = f"the function's exceptions have type {first}, not {type}"
                checker.fail(message, unless=spans.EARLY_VERIFIERS)


def _reports_cycle(checker: Checker, links: dict[Instruction, Value | None], message: str) -> bool:
    starts: dict[Instruction, Instruction] = {}
    for start in links:
        current: Value | None = start
        while isinstance(current, Instruction) and current not in starts:
            starts[current] = start
            current = links.get(current)
            if isinstance(current, Instruction) and starts.get(current) is start:
                checker.move_to(current)
                checker.fail(message)
                return True
    return False


def _unwind_pad(terminator: Instruction) -> Instruction | None:
    block = _unwind_block(terminator)
    return None if block is None else block.first_non_phi


def _check_edge(
    checker: Checker,
    terminator: Instruction,
    nesting: dict[Instruction, Value | None],
    exits: dict[Instruction, Value | None],
) -> None:
    target = _unwind_pad(terminator)
    is_invoke = terminator.opcode == "invoke"
    if target is not None:
        if target.opcode not in EXCEPTION_PADS or (target.opcode == "landingpad" and not is_invoke):
            checker.fail(f"`{terminator.opcode}` cannot unwind to a `{target.opcode}`")
            return
        if target.opcode == "landingpad" or target.opcode == "catchpad":
            return
    elif terminator.opcode != "cleanupret":
        # A `catchswitch` has no way to say that it never unwinds, so "to caller" promises nothing.
        return
    start = _source_pad(terminator)
    outer = _parent(target)
    if terminator.opcode == "cleanupret" and start is not None and start is outer:
        checker.fail("a `cleanupret` must leave its cleanup")
        return
    unchecked = spans.UNCHECKED_EDGES_OF_INTRINSICS if _never_unwinds(terminator) else None
    current = start
    is_binding = True
    while isinstance(current, Instruction) and current is not outer:
        if current is target:
            checker.fail(
                "a pad cannot handle an exception that is raised within it", unless=unchecked
            )
            return
        # What leaves a catch is checked against its `catchswitch`, which speaks for it further out.
        is_binding = is_binding and (current is start or current.opcode != "catchswitch")
        if is_binding and current in nesting:
            if current in exits:
                if exits[current] is not target:
                    checker.fail("all the ways of unwinding out of a pad must lead to one place")
                return
            exits[current] = target
        current = nesting.get(current)
    if current is not outer:
        checker.fail("an unwind edge can enter only one pad", unless=unchecked)


def _source_pad(terminator: Instruction) -> Value | None:
    """The innermost pad that an exception from the terminator is raised in."""
    if isinstance(terminator, Call):
        bundle = terminator.get_bundle("funclet")
        return _as_pad(bundle.inputs[0]) if bundle is not None and bundle.inputs else None
    return _as_pad(terminator if isinstance(terminator, CatchSwitch) else terminator._operands[0])


def _never_unwinds(terminator: Instruction) -> bool:
    callee = terminator.called_function if isinstance(terminator, Call) else None
    return isinstance(callee, Function) and callee.is_intrinsic
