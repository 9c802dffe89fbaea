"""Weak variables: loads whose result is known, and variables that are never loaded."""

from __future__ import annotations

from typing import Final

from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.instructions import Alloca
from bcio.transforms.arc import kinds
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.kinds import ARCInstKind

_LOADS: Final = (kinds.LOAD_WEAK, kinds.LOAD_WEAK_RETAINED)
# Anything else might write a weak variable, or free the object that one holds.
_HARMLESS: Final = (kinds.NONE, kinds.USER, kinds.INTRINSIC_USER, kinds.POOL_PUSH)
# How many accesses to other variables a load looks past.
_MAX_LOOKBACK: Final = 100


def simplify_weak_variables(editor: Editor) -> None:
    for block in editor.function.blocks:
        _forward_loads(editor, block)
    for instruction in editor.function.instructions:
        if isinstance(instruction, Alloca) and _is_only_written(editor, instruction):
            _erase_variable(editor, instruction)


def _forward_loads(editor: Editor, block: BasicBlock) -> None:
    # The loads and stores whose values still hold.
    accesses: list[Call] = []
    for call in block.instructions:
        if not isinstance(call, Call):
            continue
        kind = editor.effects.kind(call)
        if kind is kinds.LOAD_WEAK and not call.is_used:
            editor.report("WeakLoadRemoved", call, "removed an unused load of a weak variable")
            call.erase()
        elif kind in _LOADS and _reuse_earlier_access(editor, call, kind, accesses):
            # As in LLVM, nothing is carried past the retain that now stands here.
            if kind is kinds.LOAD_WEAK_RETAINED:
                accesses.clear()
        elif kind in _LOADS or kind.stores_weakly:
            accesses.append(call)
        elif kind not in _HARMLESS:
            accesses.clear()


def _reuse_earlier_access(
    editor: Editor, load: Call, kind: ARCInstKind, accesses: list[Call]
) -> bool:
    for earlier in reversed(accesses[-_MAX_LOOKBACK:]):
        alias = editor.effects.aliasing.alias(load.operands[0], earlier.operands[0])
        if alias == "may":
            break
        if alias == "must":
            editor.report("WeakLoadForwarded", load, "reused what a weak variable is known to hold")
            if kind is kinds.LOAD_WEAK_RETAINED:
                editor.call_runtime("retain", [earlier], load).tail = "tail"
            is_store = editor.runtime.basic_kind(earlier).stores_weakly
            editor.replace(load, earlier.operands[1] if is_store else earlier)
            return True
    return False


def _is_only_written(editor: Editor, variable: Alloca) -> bool:
    is_destroyed = False
    for user in variable.users:
        kind = editor.runtime.basic_kind(user)
        if kind is kinds.DESTROY_WEAK:
            is_destroyed = True
        elif not kind.stores_weakly or user.operands[1] is variable:
            return False
    return is_destroyed


def _erase_variable(editor: Editor, variable: Alloca) -> None:
    calls = [user for user in variable.users if isinstance(user, Call)]
    editor.report("WeakVariableRemoved", calls[0], "removed a weak variable that is never read")
    for call in calls:
        if editor.runtime.basic_kind(call) is kinds.DESTROY_WEAK:
            call.erase()
        else:
            editor.replace(call, call.operands[1])
    variable.erase()
