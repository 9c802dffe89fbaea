"""The pass `objc-arc-expand`."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.transforms.arc import kinds
from bcio.transforms.arc.editor import Editor

_RETURN_THEIR_ARGUMENT: Final = (
    kinds.RETAIN,
    kinds.RETAIN_RV,
    kinds.AUTORELEASE,
    kinds.AUTORELEASE_RV,
    kinds.RETAIN_AUTORELEASE,
    kinds.RETAIN_AUTORELEASE_RV,
)


def expand(function: Function) -> bool:
    """Use each ARC call's argument for its result, so that other passes see that they are one.

    `objc-arc-contract` undoes this. The result says whether the function changed.
    """
    editor = Editor(function, "objc-arc-expand")
    for call in function.instructions:
        # The `ret` after a `musttail` call has to name the call itself.
        if not isinstance(call, Call) or call.tail == "musttail":
            continue
        kind = editor.runtime.basic_kind(call)
        if kind in _RETURN_THEIR_ARGUMENT:
            if call.is_used or call.is_in_metadata:
                editor.report("ResultReplaced", call, f"used the argument of a {kind.name}")
            call.replace_all_uses_with(call.operands[0])
    return editor.has_changed
