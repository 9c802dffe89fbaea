"""What each opcode looks like, and the rule that checks the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Final

from bcio.analysis.verifier import calls, control, exceptions, memory, operations
from bcio.analysis.verifier.checker import Checker
from bcio.ir.calls import Call
from bcio.ir.instructions import (
    CASTS,
    TERMINATORS,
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
from bcio.records.generated import keywords

Rule = Callable[[Checker, Any], None]

_MANY: Final = 1 << 32
#: The flags that records keep apart from those of `keywords.FLAGS`.
_OTHER_FLAGS: Final[dict[str, list[str]]] = {
    "alloca": ["inalloca", "swifterror"],
    "load": ["volatile"],
    "store": ["volatile"],
    "atomicrmw": ["volatile"],
    "cmpxchg": ["volatile", "weak"],
    "landingpad": ["cleanup"],
}
_WITH_RESULTS: Final = ("invoke", "callbr", "catchswitch")


class Shape:
    def __init__(self, opcode: str, made_as: type, least: int, most: int, rule: Rule) -> None:
        self.made_as = made_as
        self.least_operands = least
        self.most_operands = most
        self.rule = rule
        self.is_terminator = opcode in TERMINATORS
        self.is_void = opcode in ("store", "fence") or (
            self.is_terminator and opcode not in _WITH_RESULTS
        )
        table = keywords.FLAGS.get(opcode)
        self.flags = frozenset(_OTHER_FLAGS.get(opcode, []) if table is None else table.by_name)


#: The opcodes, their class, the least and the most operands, and the rule.
_ROWS: Final[list[tuple[Iterable[str], type, int, int, Rule]]] = [
    (keywords.INTEGER_OPERATION.by_name, Instruction, 2, 2, operations.check_integer_arithmetic),
    (keywords.FLOAT_OPERATION.by_name, Instruction, 2, 2, operations.check_float_arithmetic),
    (["fneg"], Instruction, 1, 1, operations.check_float_arithmetic),
    (["freeze"], Instruction, 1, 1, operations.check_freeze),
    (CASTS - {"bitcast"}, Instruction, 1, 1, operations.check_conversion),
    (["bitcast"], Instruction, 1, 1, operations.check_bitcast),
    (["icmp", "fcmp"], Compare, 2, 2, operations.check_comparison),
    (["select"], Instruction, 3, 3, operations.check_select),
    (["extractelement"], Instruction, 2, 2, operations.check_element_access),
    (["insertelement"], Instruction, 3, 3, operations.check_element_access),
    (["shufflevector"], Instruction, 3, 3, operations.check_shuffle),
    (["extractvalue"], AggregateAccess, 1, 1, operations.check_member_access),
    (["insertvalue"], AggregateAccess, 2, 2, operations.check_member_access),
    (["getelementptr"], GetElementPtr, 1, _MANY, operations.check_address),
    (["alloca"], Alloca, 1, 1, memory.check_alloca),
    (["load"], MemoryAccess, 1, 1, memory.check_load),
    (["store"], MemoryAccess, 2, 2, memory.check_store),
    (["cmpxchg"], MemoryAccess, 3, 3, memory.check_compare_exchange),
    (["atomicrmw"], MemoryAccess, 2, 2, memory.check_read_modify_write),
    (["fence"], MemoryAccess, 0, 0, memory.check_ordering),
    (["phi"], Phi, 0, _MANY, control.check_phi),
    (["ret"], Instruction, 0, 1, control.check_return),
    (["br"], Instruction, 1, 3, control.check_branch),
    (["switch"], Switch, 2, _MANY, control.check_switch),
    (["indirectbr"], Instruction, 1, _MANY, control.check_indirect_branch),
    (["unreachable"], Instruction, 0, 0, control.check_unreachable),
    (["call", "invoke", "callbr"], Call, 1, _MANY, calls.check_call),
    (["va_arg"], Instruction, 1, 1, calls.check_variable_argument),
    (["landingpad"], Instruction, 0, _MANY, exceptions.check_landing_pad),
    (["resume"], Instruction, 1, 1, exceptions.check_resume),
    (["catchpad", "cleanuppad"], Instruction, 1, _MANY, exceptions.check_funclet_pad),
    (["catchswitch"], CatchSwitch, 1, _MANY, exceptions.check_catch_switch),
    (["catchret"], Instruction, 2, 2, exceptions.check_funclet_return),
    (["cleanupret"], Instruction, 1, 2, exceptions.check_funclet_return),
]

SHAPES: Final = {
    opcode: Shape(opcode, made_as, least, most, rule)
    for opcodes, made_as, least, most, rule in _ROWS
    for opcode in opcodes
}
