"""Returned objects.

A callee's autoreleaseRV and its caller's retainRV cancel at run time, but only if nothing runs
between them. A call that cannot take part in that is better off as the plain one.
"""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import opcode_of
from bcio.ir.calls import Call
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.values import Value
from bcio.transforms.arc import dependencies, kinds
from bcio.transforms.arc.attached_calls import AttachedCalls
from bcio.transforms.arc.dependencies import find_dependency
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.identity import equivalent_phis, is_null_or_undef, previous_code
from bcio.transforms.arc.kinds import ARCInstKind
from bcio.transforms.arc.runtime import is_tail_call

# An object with more users is taken to be returned, without a look at each.
_MAX_USERS: Final = 500


def demote_if_unpaired(editor: Editor, call: Call, kind: ARCInstKind) -> ARCInstKind:
    """Turn a retainRV or autoreleaseRV with no partner into the plain call. Gives the new kind."""
    if kind is kinds.RETAIN_RV and not _follows_its_call(editor, call):
        editor.report("PlainRetain", call, "made a retain of a RetainRV that follows no call")
        editor.redirect(call, "retain")
        return kinds.RETAIN
    if kind is kinds.AUTORELEASE_RV and not _may_be_handed_over(editor, call):
        editor.report("PlainAutorelease", call, "made an autorelease of what is never returned")
        editor.redirect(call, "autorelease")
        return kinds.AUTORELEASE
    return kind


def are_on_one_object(editor: Editor, first: Call, second: Call) -> bool:
    ours, theirs = editor.identity.argument_root(first), editor.identity.argument_root(second)
    return ours is theirs or (isinstance(theirs, Phi) and ours in equivalent_phis(theirs))


def forward_returned_calls(editor: Editor, attached: AttachedCalls) -> None:
    """Remove the retain and the autorelease from `return autorelease(retain(f()))`."""
    if editor.function.function_type.result.kind != "pointer":
        return
    for block in editor.function.blocks:
        last = block.terminator
        if last is not None and last.opcode == "ret" and last.operands:
            _forward_returned_call(editor, attached, last)


def _forward_returned_call(editor: Editor, attached: AttachedCalls, ret: Instruction) -> None:
    effects, kind_of = editor.effects, editor.runtime.basic_kind
    source = editor.identity.root(ret.operands[0])
    if not isinstance(source, Call) or source.opcode != "call":
        return
    if kind_of(source) is not kinds.CALL_OR_USER:
        return
    autorelease = find_dependency(effects, ret, source, dependencies.needs_object)
    if not isinstance(autorelease, Call) or not kind_of(autorelease).is_autorelease:
        return
    if editor.identity.argument_root(autorelease) is not source:
        return
    retain = find_dependency(effects, autorelease, source, dependencies.changes_count)
    if not isinstance(retain, Call) or not dependencies.is_retain_of(effects, retain, source):
        return
    if find_dependency(effects, retain, source, dependencies.changes_count) is not source:
        return
    is_relay = kind_of(retain) is kinds.RETAIN_RV and kind_of(autorelease) is kinds.AUTORELEASE_RV
    if is_relay and not is_tail_call(source):
        reason = "kept a RetainRV and AutoreleaseRV: only a tail call keeps the object off the pool"
        editor.report_miss("NotATailCall", source, reason)
        return
    editor.report("ReturnForwarded", source, "returned a result with no retain and autorelease")
    attached.erase(retain)
    editor.erase_call(autorelease)


def _follows_its_call(editor: Editor, retain: Call) -> bool:
    source = editor.identity.argument_root(retain)
    if not isinstance(source, Call):
        return False
    previous = previous_code(retain)
    if source.opcode == "invoke":
        return previous is None and source.successors[0] is retain.block
    return previous is source


def _may_be_handed_over(editor: Editor, autorelease: Call) -> bool:
    root = editor.identity.argument_root(autorelease)
    if is_null_or_undef(root):
        return True
    pending: list[Value] = [root]
    if isinstance(root, Phi):
        pending += equivalent_phis(root)
    seen = set(pending)
    while pending:
        value = pending.pop()
        if value.user_count > _MAX_USERS:
            return True
        for user in value.users:
            opcode = opcode_of(user)
            if opcode == "ret" or editor.runtime.basic_kind(user) is kinds.RETAIN_RV:
                return True
            if opcode == "bitcast" and isinstance(user, Instruction) and user not in seen:
                seen.add(user)
                pending.append(user)
    return False
