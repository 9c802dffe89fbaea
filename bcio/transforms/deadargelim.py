"""`deadargelim`: drop the unused arguments, results and varargs of local functions.

An argument or a result is dead until a use shows it to be live. A use that only passes it on, as
another argument or result, makes it live if that one is.
"""

# build: compile

from __future__ import annotations

from bcio.analysis.effects import intrinsic_name
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.module import Module
from bcio.ir.values import User, Value
from bcio.transforms.remarks import remark_on
from bcio.transforms.utils.erasing import replace_uses, unused_value
from bcio.transforms.utils.signatures import all_calls, forbid_debugger_calls


def remove_dead_arguments(module: Module) -> bool:
    calls: dict[Function, list[Call]] = {}
    for function in module.functions:
        found = all_calls(function)
        if found is not None:
            calls[function] = found
    dead = _find_dead(calls)
    unused: dict[Value, Value] = {}
    for function, sites in calls.items():
        values: list[Value] = [each for each in function.arguments if each in dead]
        if function in dead:
            values += sites
        for value in values:
            unused[value] = unused_value(value.type, module)
    replace_uses(unused)
    changed = [_shorten(function, sites, dead) for function, sites in calls.items()]
    return any(changed)


def _find_dead(calls: dict[Function, list[Call]]) -> set[Value]:
    """The dead arguments. A function stands for its result."""
    sources: dict[Value, list[Value]] = {}
    for function, sites in calls.items():
        # Where the variable arguments lie depends on the fixed ones.
        if not _reads_varargs(function):
            for argument in function.arguments:
                sources[argument] = [argument]
        if function.function_type.result.kind != "void":
            sources[function] = list(sites)
    dead = set(sources)
    feeders: dict[Value, list[Value]] = {}
    live: list[Value] = []
    for slot, values in sources.items():
        for value in values:
            for user in value.users:
                for target in _passed_on_to(user, value):
                    if target is not None and target in dead:
                        feeders.setdefault(target, []).append(slot)
                    else:
                        live.append(slot)
    while live:
        slot = live.pop()
        if slot in dead:
            dead.remove(slot)
            live += feeders.get(slot, [])
    return dead


def _passed_on_to(user: User, value: Value) -> list[Value | None]:
    """For each use, the argument or result that the value becomes; None for a real use."""
    if isinstance(user, Instruction) and user.opcode == "ret":
        return [user.function]
    callee = user.callee if isinstance(user, Call) else None
    if not isinstance(callee, Function) or not callee.has_local_linkage:
        return [None]
    arguments = callee.arguments
    return [
        arguments[index] if index < len(arguments) else None
        for index, operand in enumerate(user.operands)
        if operand is value
    ]


def _reads_varargs(function: Function) -> bool:
    return function.function_type.is_vararg and any(
        intrinsic_name(each).startswith("llvm.va_start") for each in function.instructions
    )


def _shorten(function: Function, calls: list[Call], dead: set[Value]) -> bool:
    type, count = function.function_type, len(function.arguments)
    kept = [each.index for each in function.arguments if each not in dead]
    is_vararg = _reads_varargs(function)
    dropped = [f"argument {index}" for index in range(count) if index not in kept]
    dropped += ["the varargs"] * (type.is_vararg != is_vararg) + ["the result"] * (function in dead)
    if not dropped:
        return False
    remark_on(function, "Passed", "deadargelim", "Dropped", "dropped " + ", ".join(dropped))
    function.change_signature(kept, function.context.void if function in dead else None, is_vararg)
    forbid_debugger_calls(function)
    for call in calls:
        call.change_signature([*kept, *range(count, len(call.arguments) if is_vararg else count)])
    for block in function.blocks if function in dead else ():
        last = block.terminator
        if last is not None and last.opcode == "ret":
            Builder(last).ret()
            last.erase()
    return True
