"""The edits that the ARC passes make to a function."""

from __future__ import annotations

from typing import Final

from bcio.analysis.aliasing import has_call_attribute
from bcio.analysis.exceptions import funclet_pads
from bcio.errors import IRError
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call, OperandBundle
from bcio.ir.functions import Function
from bcio.ir.instructions import BINARY_OPERATIONS, CASTS, Instruction, MemoryAccess
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.ir.values import Value
from bcio.transforms.arc.effects import Effects
from bcio.transforms.arc.identity import is_noop
from bcio.transforms.arc.runtime import Runtime
from bcio.transforms.remarks import emit_remark

_PURE_OPCODES: Final = (
    BINARY_OPERATIONS
    | CASTS
    | frozenset(["alloca", "getelementptr", "phi", "select", "icmp", "fcmp", "fneg", "freeze"])
    | frozenset(["extractvalue", "insertvalue", "extractelement", "insertelement", "shufflevector"])
)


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

    def call_runtime(self, name: str, arguments: list[Value], before: Instruction) -> Call:
        """Insert a call to an entry point such as "retain", with casts where pointers are typed."""
        return self.call(self.runtime.type_of(name), self.runtime.declare(name), arguments, before)

    def call(
        self, type: FunctionType, callee: Value, arguments: list[Value], before: Instruction
    ) -> Call:
        casts = [self.cast(each, type.parameters[at], before) for at, each in enumerate(arguments)]
        call = Call.create(type, callee, casts, self.funclet_bundles(before._home()))
        call.insert_before(before)
        return call

    def cast(self, value: Value, type: Type, before: Instruction) -> Value:
        source = value.type
        if source is type:
            return value
        is_other_space = (
            isinstance(source, PointerType)
            and isinstance(type, PointerType)
            and source.address_space != type.address_space
        )
        cast = Instruction("addrspacecast" if is_other_space else "bitcast", type, (value,))
        cast.insert_before(before)
        return cast

    def funclet_bundles(self, block: BasicBlock) -> list[OperandBundle]:
        if self._pads is None:
            self._pads = funclet_pads(self.function)
        return [OperandBundle("funclet", (self._pads[block],))] if block in self._pads else []

    # Changing

    def redirect(self, call: Call, name: str) -> None:
        """Make the call one to another entry point of the same type."""
        call._set_operands([*call._operands[:-1], self.runtime.declare(name)])

    def set_tail(self, call: Call, tail: str) -> None:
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
        instruction._discard()

    def erase_call(self, call: Call) -> None:
        """Erase a call that returns its argument or nothing, and whatever only it needed."""
        argument = call._operands[0]
        if call.is_used:
            call.replace_all_uses_with(argument)
        call._discard()
        pending = [argument]
        while pending:
            value = pending.pop()
            if isinstance(value, Instruction) and self._is_dead(value):
                pending += value._operands
                # Debug info can describe a variable by the pointer that was cast.
                if is_noop(value):
                    value._redirect_metadata(value._operands[0])
                value._discard()

    def _is_dead(self, instruction: Instruction) -> bool:
        if instruction._block is None or instruction._users is not None:
            return False
        if isinstance(instruction, Call):
            return (
                instruction.opcode == "call"
                and not instruction._bundle_sizes
                and not self.effects.aliasing.may_write(instruction)
                and has_call_attribute(instruction, "nounwind")
                and has_call_attribute(instruction, "willreturn")
            )
        if isinstance(instruction, MemoryAccess):
            return instruction.opcode == "load" and is_simple(instruction)
        return instruction.opcode in _PURE_OPCODES


def is_simple(access: MemoryAccess) -> bool:
    return not access.ordering and "volatile" not in access.flags
