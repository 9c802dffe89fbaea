"""A function's type tests and virtual calls, which devirtualisation and CFI work from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from bcio.analysis.dominators import DominatorTree
from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.analysis.summary.entries import FunctionEntry, VirtualCall
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt
from bcio.ir.functions import Function
from bcio.ir.instructions import AggregateAccess, GetElementPtr, Instruction
from bcio.ir.metadata import MDString, MetadataAsValue
from bcio.ir.module import Module
from bcio.ir.summary import guid_of
from bcio.ir.values import Value
from bcio.records.runtime import MASK64
from bcio.releases.generated import spans

_TESTS: Final = ("llvm.type.test", "llvm.public.type.test")
_CHECKED_LOADS: Final = ("llvm.type.checked.load", "llvm.type.checked.load.relative")
_WIDEST_ARGUMENT: Final = 64


def add_virtual_calls(
    entry: FunctionEntry, function: Function, module: Module, calls: list[Call]
) -> None:
    checks = [call for call in calls if _callee_name(call) in (*_TESTS, *_CHECKED_LOADS)]
    if not checks:
        return
    tracer = _Tracer(function, module)
    for check in checks:
        name = check.arguments[-1]
        # A type that is local to the module has a node for a name, and is no matter for the link.
        if not isinstance(name, MetadataAsValue) or not isinstance(name.metadata, MDString):
            continue
        type, is_checked = guid_of(name.metadata.value), _callee_name(check) in _CHECKED_LOADS
        pointers, needs_test = tracer.checked_load(check) if is_checked else tracer.test(check)
        for pointer, offset in pointers:
            for user in tracer.final_users(pointer, check):
                if isinstance(user, Call):
                    found = VirtualCall(type, offset & MASK64, is_checked, _constants(user))
                    entry.virtual_calls.append(found)
                else:
                    needs_test = needs_test or is_checked
        entry.type_tests += [type] if needs_test else []


class _Tracer:
    """From a check to the function pointers loaded under it, each with its vtable offset.

    Each of the two checks also tells whether its verdict is needed when the program runs.
    """

    def __init__(self, function: Function, module: Module) -> None:
        self.function, self.module = function, module
        self.dominators = DominatorTree(function)

    def test(self, check: Call) -> tuple[list[tuple[Value, int]], bool]:
        assumed = [_callee_name(user) == "llvm.assume" for user in check.users]
        vtable = strip_pointer_casts(check.arguments[0])
        return list(self._loads(vtable)) if any(assumed) else [], not all(assumed)

    def checked_load(self, check: Call) -> tuple[list[tuple[Value, int]], bool]:
        offset = check.arguments[1]
        if not isinstance(offset, ConstantInt):
            return [], True
        parts = [
            user
            for user in check.users
            if isinstance(user, AggregateAccess) and user.opcode == "extractvalue"
        ]
        pointers: list[tuple[Value, int]] = [
            (part, offset.unsigned) for part in parts if not part.indices[0]
        ]
        return pointers, len(parts) != len(check.users)

    def final_users(self, pointer: Value, check: Call) -> Iterator[Instruction]:
        """Those that the check guards, seen through casts."""
        takes_all = not spans.SUMMARY_FOLLOWS_DOMINATED_CALLS_ONLY.has(self.module.release)
        pending = [pointer]
        while pending:
            for user in self._users(pending.pop()):
                if takes_all or self.dominators.dominates(check, user):
                    if user.opcode == "bitcast":
                        pending.append(user)
                    else:
                        yield user

    def _loads(self, vtable: Value) -> Iterator[tuple[Value, int]]:
        follows_relative = spans.SUMMARY_FOLLOWS_RELATIVE_LOADS.has(self.module.release)
        pending, seen = [(vtable, 0)], {vtable}
        while pending:
            address, offset = pending.pop()
            for user in self._users(address):
                step = self._step(user, address)
                if step is not None and user not in seen:
                    seen.add(user)
                    pending.append((user, offset + step))
                elif user.opcode == "load":
                    yield user, offset
                elif follows_relative and _callee_name(user).startswith("llvm.load.relative."):
                    distance = user.operands[1]
                    if isinstance(distance, ConstantInt):
                        yield user, offset + distance.signed

    def _step(self, user: Instruction, address: Value) -> int | None:
        """How far past `address` the user points, if that is a constant."""
        if not isinstance(user, GetElementPtr) or user.pointer is not address:
            return 0 if user.opcode == "bitcast" else None
        added = self.module.layout.gep_offset(user.source_type, user.indices)
        return None if added is None or added.scaled else added.constant

    def _users(self, value: Value) -> list[Instruction]:
        users = [user for user in value.users if isinstance(user, Instruction)]
        return [user for user in users if user.function is self.function]


def _callee_name(value: Value) -> str:
    return (
        value.callee.name if isinstance(value, Call) and isinstance(value.callee, Function) else ""
    )


def _constants(call: Call) -> tuple[int, ...] | None:
    arguments = call.arguments[1:]
    numbers = [
        each.unsigned
        for each in arguments
        if isinstance(each, ConstantInt) and each.width <= _WIDEST_ARGUMENT
    ]
    return tuple(numbers) if len(numbers) == len(arguments) else None
