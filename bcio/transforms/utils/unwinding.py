"""Sending the exceptions of inlined code where those of its `invoke` went."""

from __future__ import annotations

from bcio.analysis.effects import has_call_attribute, intrinsic_name
from bcio.analysis.exceptions import INVOKABLE_INTRINSICS
from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.values import Value


def unwind_to_handler_of(invoke: Call, blocks: list[BasicBlock]) -> None:
    """Calls in `blocks` become invokes, and a `resume` goes on in the invoke's own handler."""
    handler, origin = invoke.successors[1], block_of(invoke)
    pad = handler.first_non_phi
    assert pad is not None
    entering = {phi: phi.incoming_value(origin) for phi in handler.phis}
    throwers: list[Instruction] = []
    resumes: list[Instruction] = []
    for block in blocks:
        for each in reversed(block.instructions):
            if isinstance(each, Call) and each.opcode == "call" and _may_unwind(each):
                throwers.append(_as_invoke(each, handler))
            elif each.opcode == "landingpad":
                # The unwinder stops at one pad of a frame, so it must answer for both.
                each.set_operands([*each.operands, *pad.operands])
                each.flags |= pad.flags
            elif each.opcode == "resume":
                resumes.append(each)
    for phi, value in entering.items():
        for thrower in throwers:
            phi.add_incoming(value, block_of(thrower))
    if resumes:
        _join_after_pad(pad, entering, resumes)


def _may_unwind(call: Call) -> bool:
    callee = call.callee
    if isinstance(callee, InlineAsm):
        return "unwind" in callee.flags
    name = intrinsic_name(call)
    can_invoke = not name or name.startswith(INVOKABLE_INTRINSICS)
    return can_invoke and not has_call_attribute(call, "nounwind")


def _as_invoke(call: Call, handler: BasicBlock) -> Call:
    block, following = block_of(call), call.next
    assert following is not None
    ends = [block.split(following), handler]
    invoke = Call.create(
        call.function_type, call.callee, call.arguments, call.bundles, "invoke", ends
    )
    invoke.attributes, invoke.calling_convention = call.attributes, call.calling_convention
    invoke.location = call.location
    invoke.attachments = tuple([each for each in call.attachments if each[0] != "prof"])
    jump = call.next
    assert jump is not None
    jump.erase()
    block.insert(invoke, call)
    call.replace_with(invoke)
    return invoke


def _join_after_pad(
    pad: Instruction, entering: dict[Phi, Value], resumes: list[Instruction]
) -> None:
    """Only an invoke may lead to a pad, so the resumed exceptions join just after it."""
    handler, following = block_of(pad), pad.next
    assert following is not None
    body = handler.split(following)
    merged: dict[Instruction, list[Value]] = {
        phi: [v] * len(resumes) for phi, v in entering.items()
    }
    merged[pad] = [each.operands[0] for each in resumes]
    joins = {old: Phi(old.type) for old in merged}
    for old, phi in joins.items():
        body.insert(phi, body.first)
        old.replace_all_uses_with(phi)
    for old, phi in joins.items():
        # What came in from the invoke may itself be a result of this handler, in a loop.
        values = [joins.get(v, v) if isinstance(v, Instruction) else v for v in merged[old]]
        phi.set_incoming([(old, handler), *zip(values, map(block_of, resumes), strict=True)])
    for each in resumes:
        Builder(each).br(body)
        each.erase()
