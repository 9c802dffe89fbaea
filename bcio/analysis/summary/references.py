"""The globals that code and data refer to, and those that a function only reads or only writes."""

# build: compile

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from bcio.ir.calls import Call
from bcio.ir.constants import CompoundConstant, constants_within
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import Instruction
from bcio.ir.values import Value

#: A set with an order, so that the same module always gives the same bytes.
Globals = dict[GlobalValue, None]


class Accesses(NamedTuple):
    other: list[GlobalValue]
    only_read: list[GlobalValue]
    only_written: list[GlobalValue]


def globals_in(values: Iterable[Value]) -> Globals:
    """The address of a block does not count as a reference to its function."""
    found: Globals = {}
    for value in values:
        if isinstance(value, GlobalValue):
            found[value] = None
        elif isinstance(value, CompoundConstant):
            for part in [value, *constants_within(value)]:
                if isinstance(part, CompoundConstant) and not isinstance(part, BlockAddress):
                    found.update({v: None for v in part.operands if isinstance(v, GlobalValue)})
    return found


def accesses_of(
    function: Function, code: list[Instruction], tells_reads: bool, tells_writes: bool
) -> Accesses:
    """The linker makes a constant of a variable that is only read, so a doubt counts as "other".

    LLVM has its doubts about a load whose result is used further up the function, and about one
    that feeds a store.
    """
    other = globals_in(function.operands)
    loads: list[Instruction] = []
    stores: list[Instruction] = []
    passed: set[Instruction] = set()
    for instruction in code:
        roots: list[Value] = [instruction]
        if "volatile" not in instruction.flags:
            if tells_reads and instruction.opcode == "load":
                loads.append(instruction)
                passed.add(instruction)
                continue
            if tells_writes and instruction.opcode == "store":
                stores.append(instruction)
                roots = [instruction.operands[0]]
        inputs = _inputs(roots, passed)
        if inputs:
            other.update(globals_in(inputs))
    read = globals_in(load.operands[0] for load in loads)
    stored = globals_in(_inputs(stores, set()))
    other.update({value: None for value in stored if value in read})
    return Accesses(
        list(other),
        [value for value in read if value not in other],
        [value for value in stored if value not in other],
    )


def _inputs(roots: Iterable[Value], passed: set[Instruction]) -> list[Value]:
    """The constants that the roots are computed from, short of `passed`, which grows."""
    found: list[Value] = []
    pending = list(roots)
    while pending:
        value = pending.pop()
        if isinstance(value, (GlobalValue, CompoundConstant)):
            found.append(value)
        elif isinstance(value, Instruction) and value not in passed:
            passed.add(value)
            is_direct_call = isinstance(value, Call) and isinstance(value.callee, GlobalValue)
            for operand in value.operands[:-1] if is_direct_call else value.operands:
                pending.append(operand)
    return found
