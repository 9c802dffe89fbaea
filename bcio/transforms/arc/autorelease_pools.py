"""Autorelease pools that nothing is put in, and the pass `objc-arc-apelim`."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import direct_callee
from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantAggregate
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.transforms.arc import kinds
from bcio.transforms.arc.editor import Editor

# With any other linkage, the linker may choose a definition that does more than this one.
_EXACT_LINKAGES: Final = ("external", "internal", "private")
_MAX_CALL_DEPTH: Final = 5


def eliminate_pools(module: Module) -> bool:
    """The pass `objc-arc-apelim`: clang wraps the global constructors of a file in a pool."""
    has_changed = False
    for constructor in _global_constructors(module):
        if len(constructor.blocks) == 1:
            editor = Editor(constructor, "objc-arc-apelim")
            remove_empty_pools(editor)
            has_changed |= editor.has_changed
    return has_changed


def remove_empty_pools(editor: Editor) -> None:
    """Only a pool that is pushed and popped in one block is looked at."""
    callees = _Callees(editor)
    for block in editor.function.blocks:
        _remove_from_block(editor, block, callees)


def _remove_from_block(editor: Editor, block: BasicBlock, callees: _Callees) -> None:
    pushes: list[Call] = []
    # By push, the first call that may put something in that pool.
    fillers: dict[Call, Call] = {}
    for call in block.instructions:
        if not isinstance(call, Call):
            continue
        kind = editor.runtime.basic_kind(call)
        if kind is kinds.POOL_PUSH:
            pushes.append(call)
        elif not pushes:
            continue
        elif kind is not kinds.POOL_POP:
            if pushes[-1] not in fillers and callees.may_autorelease(call, 0):
                fillers[pushes[-1]] = call
        elif strip_pointer_casts(call.operands[0]) is not pushes[-1]:
            pushes.clear()
        else:
            push = pushes.pop()
            if push in fillers:
                editor.report_miss("PoolKept", fillers[push], "kept a pool that this call may fill")
            elif push.users == [call]:
                editor.report("PoolRemoved", push, "removed an autorelease pool that stays empty")
                call.erase()
                push.erase()


class _Callees:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._known: dict[tuple[Function, int], bool] = {}

    def may_autorelease(self, call: Call, depth: int) -> bool:
        kind = self._editor.runtime.basic_kind(call)
        if kind is not kinds.CALL_OR_USER:
            return kind.fills_pool
        if not self._editor.effects.aliasing.may_write(call):
            return False
        callee = direct_callee(call)
        if callee is None or callee.is_declaration or callee.linkage not in _EXACT_LINKAGES:
            return True
        if depth > _MAX_CALL_DEPTH:
            return True
        if (callee, depth) not in self._known:
            self._known[callee, depth] = self._may_body_autorelease(callee, depth)
        return self._known[callee, depth]

    def _may_body_autorelease(self, function: Function, depth: int) -> bool:
        for block in function.blocks:
            for call in block.instructions:
                if isinstance(call, Call) and self.may_autorelease(call, depth + 1):
                    return True
        return False


def _global_constructors(module: Module) -> list[Function]:
    table = module.get_global("llvm.global_ctors")
    entries = None if table is None else table.initializer
    found = []
    for entry in () if entries is None else entries.operands:
        if isinstance(entry, ConstantAggregate) and len(entry.operands) > 1:
            constructor = entry.operands[1]
            if isinstance(constructor, Function):
                found.append(constructor)
    return found
