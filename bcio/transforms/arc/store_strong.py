"""Fusing an assignment's retain, load, store and release into one `objc_storeStrong`."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction, MemoryAccess
from bcio.ir.values import Value
from bcio.transforms.arc import kinds
from bcio.transforms.arc.editor import Editor, is_simple
from bcio.transforms.arc.runtime import is_imprecise

# How far apart the four may be, in instructions.
_MAX_DISTANCE: Final = 500


def form_store_strong(editor: Editor, release: Call) -> Call | None:
    """The new call, which stands where the store did. All four must be in one block."""
    load = editor.identity.argument_root(release)
    if not isinstance(load, MemoryAccess) or load.opcode != "load" or not is_simple(load):
        return None
    store = _find_store(editor, load, release) if load.block is release.block else None
    if store is None:
        return None
    new = editor.identity.root(store.operands[0])
    retain = _find_retain(editor, store, new, release)
    if retain is None:
        return None
    editor.report("StoreStrongFormed", store, "fused a retain, a store and a release")
    call = editor.call_runtime("storeStrong", [load.pointer, new], store)
    editor.set_nounwind(call)
    call.location = store.location
    store.erase()
    release.erase()
    editor.erase_call(retain)
    if load.block is not None and not load.is_used:
        load.erase()
    return call


def _find_store(editor: Editor, load: MemoryAccess, release: Call) -> MemoryAccess | None:
    """The next write to what was loaded, if the release can be moved there."""
    store: MemoryAccess | None = None
    is_released = False
    current = load.next
    for _ in range(_MAX_DISTANCE):
        if current is None:
            break
        if current is release:
            is_released = True
        elif store is not None:
            if _holds_back(editor, current, load, release):
                break
        elif _may_overwrite(editor, current, load):
            if not isinstance(current, MemoryAccess) or not _replaces(current, load):
                break
            store = current
        if is_released and store is not None:
            return store
        current = current.next
    return None


def _holds_back(editor: Editor, instruction: Instruction, old: Value, release: Call) -> bool:
    """Whether the release of `old` has to stay below the instruction."""
    effects = editor.effects
    if effects.can_use(instruction, editor.runtime.basic_kind(instruction), old):
        return True
    kind = effects.kind(instruction)
    # `objc-arc` sinks retains to just above a release, whose object may be theirs by another name.
    if kind.is_retain:
        return True
    # An object with a precise lifetime must outlive any call that could notice its end.
    return (kind is kinds.CALL or kind is kinds.CALL_OR_USER) and not is_imprecise(release)


def _may_overwrite(editor: Editor, instruction: Instruction, load: MemoryAccess) -> bool:
    is_retain = editor.runtime.basic_kind(instruction).is_retain
    return not is_retain and editor.effects.aliasing.may_clobber(instruction, load)


def _replaces(access: MemoryAccess, load: MemoryAccess) -> bool:
    return (
        access.opcode == "store"
        and is_simple(access)
        and access.accessed_type.kind == "pointer"
        and strip_pointer_casts(access.pointer) is strip_pointer_casts(load.pointer)
    )


def _find_retain(editor: Editor, store: Instruction, new: Value, release: Call) -> Call | None:
    """The last retain before the store, if it is of `new` and can be moved there."""
    effects = editor.effects
    current = store.previous
    for _ in range(_MAX_DISTANCE):
        if current is None:
            break
        kind = effects.kind(current)
        if kind is kinds.RETAIN and isinstance(current, Call):
            return current if editor.identity.argument_root(current) is new else None
        if current is not release and effects.can_decrement(current, kind, new):
            break
        current = current.previous
    return None
