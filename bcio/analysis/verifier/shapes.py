"""The class and the rule of each form of instruction. The rest is in the table of instructions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from bcio.analysis.verifier import calls, control, exceptions, memory, operations
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.types import check_result
from bcio.ir.calls import Call
from bcio.ir.instructions import (
    AggregateAccess,
    Alloca,
    CatchSwitch,
    Compare,
    GetElementPtr,
    Instruction,
    MemoryAccess,
    Phi,
    Switch,
)
from bcio.records.generated.instructions import INSTRUCTIONS
from bcio.records.kinds import InstructionKind

Rule = Callable[[Checker, Any], None]

_FORMS: Final[dict[str, tuple[type, Rule]]] = {
    "unary": (Instruction, operations.check_scalar_operation),
    "binary": (Instruction, operations.check_scalar_operation),
    "cast": (Instruction, operations.check_scalar_operation),
    "compare": (Compare, operations.check_comparison),
    "plain": (Instruction, check_result),
    "shuffle": (Instruction, check_result),
    "va_arg": (Instruction, check_result),
    "member": (AggregateAccess, operations.check_member_access),
    "address": (GetElementPtr, operations.check_address),
    "alloca": (Alloca, memory.check_alloca),
    "access": (MemoryAccess, memory.check_transfer),
    "call": (Call, calls.check_call),
    "phi": (Phi, control.check_phi),
    "return": (Instruction, control.check_return),
    "branch": (Instruction, control.check_branch),
    "switch": (Switch, control.check_switch),
    "indirect_branch": (Instruction, control.check_indirect_branch),
    "landing_pad": (Instruction, exceptions.check_landing_pad),
    "pad": (Instruction, exceptions.check_funclet_pad),
    "catch_switch": (CatchSwitch, exceptions.check_catch_switch),
    "pad_return": (Instruction, exceptions.check_funclet_return),
}
#: The opcodes that need another rule than that of their form.
_OWN_RULES: Final[dict[str, Rule]] = {
    "bitcast": operations.check_bitcast,
    "ptrtoaddr": operations.check_address_cast,
    "cmpxchg": memory.check_compare_exchange,
    "atomicrmw": memory.check_read_modify_write,
    "fence": memory.check_fence,
    "resume": exceptions.check_resume,
}


class Shape:
    def __init__(self, kind: InstructionKind) -> None:
        self.kind = kind
        self.made_as, rule = _FORMS[kind.form]
        #: Counts on the class and the number of operands being right. It may raise `IRError`.
        self.rule = _OWN_RULES.get(kind.name, rule)
        self.is_void = kind.result == "void"


SHAPES: Final = {opcode: Shape(kind) for opcode, kind in INSTRUCTIONS.items()}
