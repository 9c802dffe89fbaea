"""The edits that the ARC passes make to a function."""

from __future__ import annotations

from typing import Final, Literal

from bcio.analysis.effects import has_call_attribute
from bcio.analysis.exceptions import funclet_pads
from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.builder import Builder
from bcio.ir.calls import Call, OperandBundle
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction, MemoryAccess
from bcio.ir.types import FunctionType, Type
from bcio.ir.values import Value
from bcio.transforms.arc.effects import Effects
from bcio.transforms.arc.identity import is_noop
from bcio.transforms.arc.runtime import Runtime
from bcio.transforms.remarks import emit_remark


class Editor:
    """One run of a pass over a function: its analyses, its edits and its remarks."""

    def __init__(self, function: Function, pass_name: str) -> None:
        module = function.module
        if module is None:
            raise IRError(f"{function!r} is not in a module")
        self.function: Final = function
        self.runtime: Final = Runtime(module)
        self.effects: Final = Effects(function, self.runtime)
        self.identity: Final = self.effects.identity
        self.has_changed = False
        self._pass_name = pass_name
        self._pads: dict[BasicBlock, Instruction] | None = None

    def report(self, name: str, at: Instruction, message: str) -> None:
        """Tell of a change that is about to be made."""
        self.has_changed = True
        emit_remark("Passed", self._pass_name, name, at, message)

    def report_miss(self, name: str, at: Instruction, message: str) -> None:
        emit_remark("Missed", self._pass_name, name, at, message)

    # Adding

    def builder(self, before: Instruction) -> Builder:
        """As in LLVM, what these passes add has no source location."""
        builder = Builder(before)
        builder.location = None
        return builder

    def call_runtime(self, name: str, arguments: list[Value], before: Instruction) -> Call:
        """Insert a call to an entry point such as "retain", with casts where pointers are typed."""
        return self.call(self.runtime.type_of(name), self.runtime.declare(name), arguments, before)

    def call(
        self, type: FunctionType, callee: Value, arguments: list[Value], before: Instruction
    ) -> Call:
        casts = [self.cast(each, type.parameters[at], before) for at, each in enumerate(arguments)]
        bundles = self.funclet_bundles(block_of(before))
        return self.builder(before).insert(Call.create(type, callee, casts, bundles))

    def cast(self, value: Value, type: Type, before: Instruction) -> Value:
        if value.type is type:
            return value
        return self.builder(before).pointer_cast(value, type, fold=False)

    def funclet_bundles(self, block: BasicBlock) -> list[OperandBundle]:
        if self._pads is None:
            self._pads = funclet_pads(self.function)
        return [OperandBundle("funclet", (self._pads[block],))] if block in self._pads else []

    # Changing

    def redirect(self, call: Call, name: str) -> None:
        """Make the call one to another entry point of the same type."""
        call.set_operands([*call.operands[:-1], self.runtime.declare(name)])

    def set_tail(self, call: Call, tail: Literal["", "tail", "notail"]) -> None:
        if call.tail != tail:
            call.tail = tail
            self.has_changed = True

    def set_nounwind(self, call: Call) -> None:
        if "nounwind" not in call.attributes.function:
            call.attributes = call.attributes.add_function("nounwind")
            self.has_changed = True

    # Removing

    def replace(self, instruction: Instruction, value: Value) -> None:
        """Erase the instruction, and give `value` to its users."""
        if instruction.is_used:
            self.effects.forget()
        instruction.replace_all_uses_with(value)
        instruction.erase()

    def erase_call(self, call: Call) -> None:
        """Erase a call that returns its argument or nothing, and whatever only it needed."""
        argument = call.operands[0]
        if call.is_used:
            call.replace_all_uses_with(argument)
        call.erase()
        pending = [argument]
        while pending:
            value = pending.pop()
            if isinstance(value, Instruction) and self._is_dead(value):
                pending += value.operands
                # Debug info can describe a variable by the pointer that was cast.
                if is_noop(value):
                    value.replace_in_metadata(value.operands[0])
                value.erase()

    def _is_dead(self, instruction: Instruction) -> bool:
        if instruction.block is None or instruction.is_used:
            return False
        if isinstance(instruction, Call):
            return (
                instruction.opcode == "call"
                and not instruction.bundles
                and not self.effects.aliasing.may_write(instruction)
                and has_call_attribute(instruction, "nounwind")
                and has_call_attribute(instruction, "willreturn")
            )
        if isinstance(instruction, MemoryAccess):
            return instruction.opcode == "load" and is_simple(instruction)
        kind = instruction.kind
        return not (kind.is_terminator or kind.writes or kind.has_effects)


def is_simple(access: MemoryAccess) -> bool:
    return not access.ordering and "volatile" not in access.flags
