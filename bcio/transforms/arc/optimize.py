"""The pass `objc-arc`."""

from __future__ import annotations

from bcio.ir.functions import Function
from bcio.transforms.arc import kinds
from bcio.transforms.arc.attached_calls import AttachedCalls
from bcio.transforms.arc.autorelease_pools import remove_empty_pools
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.pairs.rewrite import optimize_pairs
from bcio.transforms.arc.return_values import forward_returned_calls
from bcio.transforms.arc.single_calls import simplify_calls
from bcio.transforms.arc.weak import simplify_weak_variables


def optimize(function: Function) -> bool:
    """Remove and simplify ARC calls. The result says whether the function changed."""
    editor = Editor(function, "objc-arc")
    if not editor.runtime.is_used_by(function):
        return False
    attached = AttachedCalls(editor)
    try:
        present = simplify_calls(editor, attached)
        if any(kind.is_weak for kind in present):
            simplify_weak_variables(editor)
        has_retain = kinds.RETAIN_BLOCK in present or any(kind.is_retain for kind in present)
        if has_retain and kinds.RELEASE in present:
            optimize_pairs(editor, attached)
        if any(kind.is_autorelease for kind in present):
            forward_returned_calls(editor, attached)
        if kinds.POOL_PUSH in present:
            remove_empty_pools(editor)
    finally:
        # A remark's handler may raise, and a stand-in that stayed would retain twice.
        attached.remove_stand_ins()
    return editor.has_changed
