"""The Objective-C runtime as one module spells it."""

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import direct_callee
from bcio.intrinsics.table import find_intrinsic, is_known_intrinsic
from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.metadata import MDString
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, Type
from bcio.ir.values import Value
from bcio.transforms.arc import kinds
from bcio.transforms.arc.kinds import ARCInstKind, EntryPoint

# Clang calls none of these for code that counts by hand.
_SIGNS_OF_ARC: Final = (
    "objc_retainAutoreleasedReturnValue",
    "objc_unsafeClaimAutoreleasedReturnValue",
    "objc_autoreleaseReturnValue",
    "objc_retainAutorelease",
    "objc_retainAutoreleaseReturnValue",
    "objc_retainBlock",
    "objc_storeStrong",
    "clang.arc.use",
)


class Runtime:
    """Recognises calls to the runtime, and declares its entry points."""

    def __init__(self, module: Module) -> None:
        self.module: Final = module
        self.object_type: Final = module.pointer_to(module.context.i8)
        self._types: Final[dict[str, Type]] = {
            "o": self.object_type,
            "a": module.pointer_to(self.object_type),
            "i": module.context.i32,
            "v": module.context.void,
        }
        self._kinds: dict[Value, ARCInstKind] = {}
        self._has_plain_names: bool | None = None

    def basic_kind(self, value: Value) -> ARCInstKind:
        """The kind by the callee alone: CALL_OR_USER for other calls, and USER for the rest."""
        if not isinstance(value, Call):
            return kinds.USER
        callee = direct_callee(value)
        if callee is None or value.opcode != "call":
            return kinds.CALL_OR_USER
        kind = self._kinds.get(callee)
        if kind is None:
            kind = self._kinds[callee] = self._kind_of_function(callee)
        return kind

    def is_used_by(self, function: Function) -> bool:
        """Whether the function makes any call that the passes know, attached calls included."""
        for block in function.blocks:
            instruction = block.first
            while instruction is not None:
                if isinstance(instruction, Call) and (
                    self.basic_kind(instruction) is not kinds.CALL_OR_USER
                    or has_attached_call(instruction)
                ):
                    return True
                instruction = instruction.next
        return False

    def type_of(self, name: str) -> FunctionType:
        signature = kinds.ENTRY_POINTS[name].signature
        parts = [self._types[letter] for letter in signature.rstrip("*")]
        return FunctionType.get(parts[0], parts[1:], signature.endswith("*"))

    def declare(self, name: str) -> Value:
        """What to call for an entry point such as "retain". The module gets it if it lacks it."""
        entry = kinds.ENTRY_POINTS[name]
        symbol = entry.plain_name if self.has_plain_names() else entry.intrinsic_name
        found = self.module.get_value(symbol)
        if found is not None and self._kinds.get(found) is entry.kind:
            return found
        type = self.type_of(name)
        if found is None:
            function = self.module.add_function(symbol, type)
            function.attributes = self._attributes_for(entry)
            return function
        pointer = self.module.pointer_to(type, found.address_space)
        return found if found.type is pointer else ConstantExpr.get("bitcast", pointer, [found])

    def has_plain_names(self) -> bool:
        """Whether `objc_retain` and the like are ARC's calls here.

        Since it has had intrinsics for ARC, clang has used the plain names for `[x retain]` and
        `[x release]` in code that counts by hand. Such code keeps none of ARC's promises.
        """
        if self._has_plain_names is None:
            self._has_plain_names = self._find_spelling()
        return self._has_plain_names

    def marker(self) -> str | None:
        """The assembly by which this machine's runtime sees that a retainRV follows a call."""
        found = self.module.get_flag(kinds.MARKER)
        for node in self.module.named_metadata.get(kinds.MARKER, []):
            found = node.operands[0] if node.operands else found
        return found.value if isinstance(found, MDString) else None

    def _find_spelling(self) -> bool:
        module = self.module
        for entry in kinds.ENTRY_POINTS.values():
            if module.get_function(entry.intrinsic_name) is not None:
                return False
        return (
            not is_known_intrinsic("llvm.objc.retain", module.release)
            or "llvm.ident" not in module.named_metadata
            or self.marker() is not None
            or any(module.get_function(name) is not None for name in _SIGNS_OF_ARC)
        )

    def _kind_of_function(self, function: Function) -> ARCInstKind:
        entry = kinds.BY_SYMBOL.get(function.name)
        if entry is None or function.value_type is not self.type_of(entry.name):
            return kinds.CALL_OR_USER
        return entry.kind if function.is_intrinsic or self.has_plain_names() else kinds.CALL_OR_USER

    def _attributes_for(self, entry: EntryPoint) -> AttributeList:
        context = self.module.context
        intrinsic = find_intrinsic(entry.intrinsic_name, self.module.release)
        if intrinsic is None or self.has_plain_names():
            return context.empty_attribute_list.add_function("nounwind")
        return intrinsic.attributes_in(self.module.release, self.type_of(entry.name))


def has_attached_call(call: Call) -> bool:
    """Whether a retainRV or a claim of the result rides on the call, as an operand bundle."""
    return call.type.kind == "pointer" and call.get_bundle(kinds.ATTACHED_CALL) is not None


def is_imprecise(release: Call) -> bool:
    return release.get_metadata(kinds.IMPRECISE) is not None


def is_tail_call(call: Call) -> bool:
    return call.tail == "tail" or call.tail == "musttail"
