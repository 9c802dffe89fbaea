"""Which values are the same object, and which can be objects at all."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import (
    has_zero_indices,
    returned_argument,
    strip_pointer_casts,
    underlying_object,
)
from bcio.ir.blocks import block_of
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantNull, ConstantPoison, ConstantUndef
from bcio.ir.functions import Argument
from bcio.ir.globals import GlobalVariable
from bcio.ir.instructions import Alloca, Instruction, MemoryAccess, Phi
from bcio.ir.types import PointerType
from bcio.ir.values import Value
from bcio.transforms.arc.runtime import Runtime

_STACK_PARAMETERS: Final = frozenset(["byval", "inalloca", "preallocated", "nest", "sret"])
# These hold selectors, classes and strings, none of which is ever freed.
_UNCOUNTED_SECTIONS: Final = (
    "__message_refs",
    "__objc_classrefs",
    "__objc_superrefs",
    "__objc_methname",
    "__cstring",
)
# How many phis of a block are searched for equivalent ones.
_MAX_PHIS: Final = 100


class Identity:
    """Finds roots, and remembers them until `forget`."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._roots: dict[Value, Value] = {}
        self._owners: dict[Value, Value] = {}

    def root(self, value: Value) -> Value:
        """The RC identity root: to retain or release `value` is to do so to this."""
        return self._roots.get(value) or self._trace(value, self._roots, False)

    def argument_root(self, call: Call) -> Value:
        return self.root(call.operands[0])

    def owner(self, value: Value) -> Value:
        """Like `root`, but a pointer into an object leads to that object too."""
        return self._owners.get(value) or self._trace(value, self._owners, True)

    def forget(self) -> None:
        self._roots.clear()
        self._owners.clear()

    def global_loaded_by(self, value: Value) -> GlobalVariable | None:
        if not isinstance(value, MemoryAccess) or value.opcode != "load":
            return None
        source = self.root(value.pointer)
        return source if isinstance(source, GlobalVariable) else None

    def is_identified(self, value: Value) -> bool:
        """Whether the value has a provenance of its own, and is no copy of another reference."""
        if isinstance(value, (Call, Argument, Constant, Alloca)):
            return True
        variable = self.global_loaded_by(value)
        return variable is not None and (
            variable.is_constant
            or variable.name.startswith("\1l_objc_msgSend_fixup_")
            or any(name in variable.section for name in _UNCOUNTED_SECTIONS)
        )

    def _trace(self, value: Value, known: dict[Value, Value], through_offsets: bool) -> Value:
        path: list[Value] = []
        # Entering each step at once also ends the cycles that unreachable code may have.
        while value not in known:
            known[value] = value
            path.append(value)
            value = self._source(value, through_offsets)
        end = known[value]
        for step in path:
            known[step] = end
        return end

    def _source(self, value: Value, through_offsets: bool) -> Value:
        if isinstance(value, Call) and self._runtime.basic_kind(value).is_forwarding:
            return value.operands[0]
        if isinstance(value, (Argument, MemoryAccess)):
            return value
        if through_offsets:
            return underlying_object(value, 1)
        if isinstance(value, Call):
            return returned_argument(value) or value
        return strip_pointer_casts(value)


def is_null_or_undef(value: Value) -> bool:
    return isinstance(value, (ConstantNull, ConstantUndef, ConstantPoison))


def is_load(value: Value) -> bool:
    return isinstance(value, MemoryAccess) and value.opcode == "load"


def could_be_object(value: Value) -> bool:
    """Whether the value is a pointer that is not plainly to static or stack memory."""
    if not isinstance(value.type, PointerType) or isinstance(value, (Constant, Alloca)):
        return False
    if isinstance(value, Argument):
        for attribute in value.attributes.attributes:
            if attribute.name in _STACK_PARAMETERS and attribute.form != "string":
                return False
    return True


def is_noop(instruction: Instruction) -> bool:
    """Whether the instruction only gives a pointer another type, and so becomes no code."""
    opcode = instruction.opcode
    if opcode == "bitcast":
        return not is_bytes(instruction) and not is_bytes(instruction.operands[0])
    return opcode == "getelementptr" and has_zero_indices(instruction)


def is_bytes(value: Value) -> bool:
    """A `bitcast` can turn a pointer into these, where it is lost from sight as in an integer."""
    return value.type.scalar.kind == "byte"


def previous_code(instruction: Instruction) -> Instruction | None:
    """The last instruction before this one in its block that is not a no-op."""
    previous = instruction.previous
    while previous is not None and is_noop(previous):
        previous = previous.previous
    return previous


def equivalent_phis(phi: Phi) -> list[Phi]:
    """The other phis of the block that take the same object along every edge."""
    others: list[Phi] = []
    current = block_of(phi).first
    while isinstance(current, Phi) and len(others) < _MAX_PHIS:
        if current is not phi:
            others.append(current)
        current = current.next
    if not others:
        return others
    inputs = _inputs_of(phi)
    return [other for other in others if _inputs_of(other) == inputs]


def _inputs_of(phi: Phi) -> dict[Value, Value]:
    return {block: strip_pointer_casts(value) for value, block in phi.incoming}
