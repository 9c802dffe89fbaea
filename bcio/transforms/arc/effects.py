"""What an instruction does to an object: use it, or change its count."""

from __future__ import annotations

from typing import Final

from bcio.analysis.aliasing import AliasAnalysis
from bcio.analysis.effects import direct_callee
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.instructions import BINARY_OPERATIONS, Instruction, MemoryAccess
from bcio.ir.values import Value
from bcio.transforms.arc import kinds
from bcio.transforms.arc.identity import Identity, could_be_object, is_bytes
from bcio.transforms.arc.kinds import ARCInstKind
from bcio.transforms.arc.provenance import Provenance
from bcio.transforms.arc.runtime import Runtime

# These at most pass a pointer on. No release ever follows a `ret`, so that is no use either.
_INERT_OPCODES: Final = (
    BINARY_OPERATIONS
    | frozenset(["bitcast", "getelementptr", "select", "phi", "insertelement", "alloca", "va_arg"])
    | frozenset(["ret", "br", "switch", "indirectbr"])
)
# How the names of intrinsics begin that neither use an object nor change a count.
_INERT_INTRINSICS: Final = (
    *("llvm.dbg.", "llvm.lifetime.", "llvm.invariant.start", "llvm.invariant.end"),
    *("llvm.objectsize", "llvm.prefetch", "llvm.va_start", "llvm.va_copy", "llvm.va_end"),
    *("llvm.returnaddress", "llvm.addressofreturnaddress", "llvm.frameaddress"),
    *("llvm.stacksave", "llvm.stackrestore", "llvm.stackprotector"),
    *("llvm.eh.return", "llvm.eh.typeid.for", "llvm.eh.dwarf.cfa", "llvm.eh.sjlj.lsda"),
    *("llvm.eh.sjlj.functioncontext", "llvm.init.trampoline", "llvm.adjust.trampoline"),
    "llvm.objc.arc.annotation.",
)
_COPYING_INTRINSICS: Final = ("llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p")


class Effects:
    """The analyses of one function, and the questions that the passes put to them."""

    def __init__(self, function: Function, runtime: Runtime) -> None:
        self.runtime: Final = runtime
        self.identity: Final = Identity(runtime)
        self.aliasing: Final = AliasAnalysis(function)
        self.provenance: Final = Provenance(self.identity, self.aliasing)
        self._is_counted: dict[Value, bool] = {}

    def forget(self) -> None:
        """Drop what was learnt, since one value has taken the place of another."""
        self.identity.forget()
        self.provenance.forget()
        self._is_counted.clear()

    def kind(self, instruction: Instruction) -> ARCInstKind:
        """The full classification, which looks at the operands and at what a call promises."""
        if isinstance(instruction, Call):
            kind = self.runtime.basic_kind(instruction)
            return self._kind_of_other_call(instruction) if kind is kinds.CALL_OR_USER else kind
        opcode = instruction.opcode
        if opcode in _INERT_OPCODES and not (opcode == "bitcast" and is_bytes(instruction)):
            return kinds.NONE
        operands = instruction.operands
        # To compare with a constant, the object need not be alive.
        if opcode == "icmp":
            return kinds.USER if could_be_object(operands[1]) else kinds.NONE
        for operand in operands:
            if could_be_object(operand):
                return kinds.USER
        return kinds.NONE

    def can_use(self, instruction: Instruction, kind: ARCInstKind, root: Value) -> bool:
        """Whether the instruction may need the object to be alive."""
        if kind is kinds.CALL:
            return False
        operands = instruction.operands
        if isinstance(instruction, Call):
            return self._is_among(root, instruction.arguments)
        if instruction.opcode == "store":
            # Only the object that is stored into matters, not the one that is stored.
            target = self.identity.owner(operands[1])
            return self._can_be_counted(target) and self.provenance.are_related(target, root)
        if instruction.opcode == "icmp" and not self._can_be_counted(operands[1]):
            return False
        return self._is_among(root, operands)

    def can_change_count(self, instruction: Instruction, kind: ARCInstKind, root: Value) -> bool:
        """Whether the instruction may raise or lower the object's count at once."""
        if not isinstance(instruction, Call) or not self.aliasing.may_write(instruction):
            return False
        if kind.is_autorelease or kind is kinds.INTRINSIC_USER or kind is kinds.USER:
            return False
        if self.aliasing.touches_only_arguments(instruction):
            return self._is_among(root, instruction.arguments)
        return True

    def can_decrement(self, instruction: Instruction, kind: ARCInstKind, root: Value) -> bool:
        if isinstance(instruction, MemoryAccess):
            # An atomic write may hand the object to another thread, which releases it.
            return instruction.ordering != "" and instruction.opcode not in ("load", "fence")
        return kind.can_decrement and self.can_change_count(instruction, kind, root)

    def _kind_of_other_call(self, call: Call) -> ARCInstKind:
        callee = direct_callee(call)
        if callee is not None and callee.is_intrinsic and call.opcode == "call":
            if callee.name.startswith(_INERT_INTRINSICS):
                return kinds.NONE
            if callee.name.startswith(_COPYING_INTRINSICS):
                return kinds.USER
        may_write = self.aliasing.may_write(call)
        for argument in call.arguments:
            if could_be_object(argument):
                return kinds.CALL_OR_USER if may_write else kinds.USER
        return kinds.CALL if may_write else kinds.NONE

    def _is_among(self, root: Value, operands: tuple[Value, ...]) -> bool:
        for operand in operands:
            if self._can_be_counted(operand) and self.provenance.are_related(root, operand):
                return True
        return False

    def _can_be_counted(self, value: Value) -> bool:
        """`could_be_object`, and neither in constant memory nor loaded from there."""
        answer = self._is_counted.get(value)
        if answer is None:
            answer = could_be_object(value)
            if answer and isinstance(value, Instruction):
                is_load = isinstance(value, MemoryAccess) and value.opcode == "load"
                place = value.operands[0] if is_load else value
                answer = not self.aliasing.points_to_constant_memory(place)
            self._is_counted[value] = answer
        return answer
