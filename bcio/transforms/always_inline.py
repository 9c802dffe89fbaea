"""`always-inline`: inline the calls that are marked so, and drop the callees that are left over."""

# build: compile

from __future__ import annotations

from bcio.analysis.call_graph import CallGraph
from bcio.analysis.effects import direct_callee, has_call_attribute
from bcio.ir.calls import Call
from bcio.ir.constants import final_users
from bcio.ir.functions import Function
from bcio.ir.linkage import DISCARDABLE, comdat_members
from bcio.ir.module import Module
from bcio.transforms.remarks import emit_remark
from bcio.transforms.utils.inlining import inline_call, why_not_inlinable


def inline_marked_calls(module: Module) -> bool:
    has_changed = False
    # Callees come first, so that what is copied has no marked calls left in it.
    functions = [each for component in CallGraph(module).components() for each in component]
    for function in functions:
        # Each block from its end, so that splitting it has little to move.
        for each in [each for block in function.blocks for each in reversed(block.instructions)]:
            if isinstance(each, Call) and _is_marked(each):
                has_changed |= _inline(each)
    return _erase_unused(module, functions[::-1]) or has_changed


def _is_marked(call: Call) -> bool:
    return has_call_attribute(call, "alwaysinline") and "noinline" not in call.attributes.function


def _inline(call: Call) -> bool:
    callee, reason = direct_callee(call), why_not_inlinable(call)
    name = "the call" if callee is None else callee.name
    if reason is not None:
        emit_remark("Missed", "always-inline", "NotInlined", call, f"{name} stays: {reason}")
        return False
    emit_remark("Passed", "always-inline", "Inlined", call, f"inlined {name}")
    inline_call(call)
    return True


def _erase_unused(module: Module, callers_first: list[Function]) -> bool:
    groups, has_changed = comdat_members(module.global_values), False
    for function in callers_first:
        comdat = function.comdat
        if (
            "alwaysinline" in function.attributes.function
            and function.linkage in DISCARDABLE
            and (comdat is None or len(groups[comdat]) == 1)
            and not final_users(function)
        ):
            function.erase()
            has_changed = True
    return has_changed
