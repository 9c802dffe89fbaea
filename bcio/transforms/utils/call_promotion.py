"""Turning an indirect call into a direct one where the pointer turns out to be a known function."""

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.blocks import block_of
from bcio.ir.builder import Builder
from bcio.ir.call_locations import ensure_location
from bcio.ir.calls import Call
from bcio.ir.constants import InlineAsm
from bcio.ir.edges import split_edge
from bcio.ir.functions import Function
from bcio.ir.instructions import Phi

__all__ = ["promote_indirect_call"]


def promote_indirect_call(call: Call, target: Function) -> Call:
    """Make `if (pointer == target) target(...) else pointer(...)`, and give the direct call.

    `target` must have the signature that the `call` or `invoke` calls with.
    """
    reason = _obstacle(call, target)
    if reason is not None:
        raise IRError(f"cannot promote {call!r}: {reason}")
    head = block_of(call)
    records, call.debug_records = call.debug_records, ()
    indirect = head.split(call)
    following = call.next
    join = (
        split_edge(indirect, call.successors[0]) if following is None else indirect.split(following)
    )
    function, jump = head.function, head.terminator
    assert function is not None and jump is not None
    direct, twin = function.add_block(after=head), call.clone()
    assert isinstance(twin, Call)
    direct.append(twin)
    twin.callee = target
    for kind in ("prof", "callees"):
        twin.set_metadata(kind, None)
    ensure_location(twin)
    if call.is_terminator:
        for phi in call.successors[1].phis:
            phi.add_incoming(phi.incoming_value(indirect), direct)
    else:
        builder = Builder(direct)
        builder.location = call.location
        builder.br(join)
    jump.debug_records = records
    builder = Builder(jump)
    builder.cond_br(builder.icmp("eq", call.callee, target), direct, indirect)
    jump.erase()
    if call.type.kind != "void":
        result = Phi(call.type)
        join.insert(result, join.first)
        call.replace_all_uses_with(result)
        result.set_incoming([(twin, direct), (call, indirect)])
    return twin


def _obstacle(call: Call, target: Function) -> str | None:
    if call.opcode == "callbr" or isinstance(call.callee, (Function, InlineAsm)):
        return "it is not an indirect call"
    if call.tail == "musttail":
        return "a `musttail` call must be followed by `ret`"
    if any(bundle.tag not in ("funclet", "deopt") for bundle in call.bundles):
        return "its operand bundle cannot go on a second, direct call"
    if target.function_type is not call.function_type or target.type is not call.callee.type:
        return f"{target!r} has another signature"
    if target.module is None or call.function is None or target.module is not call.function.module:
        return f"{target!r} is not in its module"
    if target.calling_convention != call.calling_convention:
        return f"{target!r} has another calling convention"
    return None
