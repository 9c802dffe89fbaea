"""What can be done to an ARC call by looking at little but the call itself."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.constants import ConstantPoison, ConstantUndef
from bcio.ir.globals import GlobalVariable
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.metadata import MDTuple
from bcio.ir.types import Type
from bcio.ir.values import Value
from bcio.transforms.arc import kinds, return_values
from bcio.transforms.arc.attached_calls import AttachedCalls
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.identity import is_noop, is_null_or_undef
from bcio.transforms.arc.kinds import ARCInstKind
from bcio.transforms.arc.null_phis import push_into_predecessors

# Bounds on the search for one call. Past them, the call stays as it is.
_MAX_PHIS: Final = 1000
_MAX_USERS: Final = 500


def simplify_calls(editor: Editor, attached: AttachedCalls) -> set[ARCInstKind]:
    """The result is the kinds of call that remain."""
    simplifier = _Simplifier(editor, attached)
    for block in editor.function.blocks:
        for instruction in block.instructions:
            if isinstance(instruction, Call) and instruction.block is not None:
                simplifier.visit(instruction)
        simplifier.stop_waiting()
    return simplifier.remaining


class _Simplifier:
    def __init__(self, editor: Editor, attached: AttachedCalls) -> None:
        self._editor = editor
        self._attached = attached
        self.remaining: Final[set[ARCInstKind]] = set()
        # An inlined callee's autoreleaseRV, if the caller's retainRV or claim turns out to be next.
        self._waiting: Call | None = None

    def visit(self, call: Call) -> None:
        kind = self._editor.runtime.basic_kind(call)
        if kind is kinds.CALL_OR_USER or kind is kinds.USER or kind is kinds.NONE:
            # The inliner leaves intrinsics between the two, but any real call may be counting.
            if not call.callee.name.startswith("llvm.") or call.is_terminator:
                self.stop_waiting()
            return
        carrier = self._attached.carriers.get(call)
        if carrier is None and self._cancel_with_waiting(call, kind):
            return
        self.stop_waiting()
        if carrier is not None:
            if carrier.is_terminator:
                self.remaining.add(kind)
        elif kind is kinds.AUTORELEASE_RV:
            self._waiting = call
        else:
            self._simplify(call, kind)

    def stop_waiting(self) -> None:
        waiting, self._waiting = self._waiting, None
        if waiting is not None:
            self._simplify(waiting, kinds.AUTORELEASE_RV)

    def _cancel_with_waiting(self, call: Call, kind: ARCInstKind) -> bool:
        editor, waiting = self._editor, self._waiting
        if waiting is None or not (kind is kinds.RETAIN_RV or kind is kinds.UNSAFE_CLAIM_RV):
            return False
        if not return_values.are_on_one_object(editor, waiting, call):
            return False
        self._waiting = None
        editor.report(
            "InlinedPairRemoved", call, f"cancelled an autoreleaseRV with this {kind.name}"
        )
        # A claim is a retainRV and then a release, of which the release stays.
        is_claim = kind is kinds.UNSAFE_CLAIM_RV
        release = editor.call_runtime("release", [call.operands[0]], call) if is_claim else None
        for each in (waiting, call):
            each.replace_all_uses_with(each.operands[0])
            editor.erase_call(each)
        if release is not None:
            release.tail = "tail"
            self._simplify(release, kinds.RELEASE)
        return True

    def _simplify(self, call: Call, kind: ARCInstKind) -> None:
        editor = self._editor
        if _erase_if_pointless(editor, call, kind):
            return
        kind = return_values.demote_if_unpaired(editor, call, kind)
        if kind.is_autorelease and _is_last_to_know(editor, call):
            call, kind = _release_at_once(editor, call), kinds.RELEASE
        if kind.is_always_tail and not call.tail:
            editor.set_tail(call, "tail")
        if kind.is_never_tail:
            editor.set_tail(call, "")
        if kind.is_no_throw:
            editor.set_nounwind(call)
        self.remaining.add(kind)
        push_into_predecessors(editor, call, kind)


def _erase_if_pointless(editor: Editor, call: Call, kind: ARCInstKind) -> bool:
    if kind.is_noop_on_inert and _is_inert(editor, call.operands[0]):
        editor.report("NoopRemoved", call, f"removed a {kind.name} of null or a constant object")
        if kind is not kinds.RELEASE:
            call.replace_all_uses_with(call.operands[0])
        call.erase()
    elif kind is kinds.NOOP_CAST:
        editor.report("NoopRemoved", call, "removed a cast that only the front end needed")
        editor.erase_call(call)
    elif kind.is_weak and _has_null_variable(call, kind):
        editor.report("NullWeakVariable", call, f"this {kind.name} is given no variable")
        _replace_with_undefined_behavior(editor, call)
    else:
        return False
    return True


def _is_inert(editor: Editor, argument: Value) -> bool:
    """Whether the value is always null, or a global that is marked as not counted."""
    phis: set[Value] = set()
    pending = [argument]
    while pending and len(phis) < _MAX_PHIS:
        value = editor.identity.root(pending.pop())
        if isinstance(value, Phi):
            if value not in phis:
                phis.add(value)
                pending += value.operands
        elif isinstance(value, GlobalVariable):
            if "objc_arc_inert" not in value.attributes:
                return False
        elif not is_null_or_undef(value):
            return False
    return not pending


def _has_null_variable(call: Call, kind: ARCInstKind) -> bool:
    has_two = kind is kinds.COPY_WEAK or kind is kinds.MOVE_WEAK
    return is_null_or_undef(call.operands[0]) or (has_two and is_null_or_undef(call.operands[1]))


def _replace_with_undefined_behavior(editor: Editor, call: Call) -> None:
    """A store to nowhere is how LLVM says "unreachable" without changing the control flow."""
    context = call.context
    nowhere = _undefined(editor, editor.runtime.module.pointer_to(context.i1))
    editor.builder(call).store(context.i1(1), nowhere, alignment=1)
    if call.type is context.void:
        call.erase()
    else:
        editor.replace(call, _undefined(editor, call.type))


def _undefined(editor: Editor, type: Type) -> Value:
    # LLVM went over to `poison` here in the release that dropped typed pointers.
    is_old = editor.runtime.module.release.has_typed_pointers
    return ConstantUndef.get(type) if is_old else ConstantPoison.get(type)


def _is_last_to_know(editor: Editor, autorelease: Call) -> bool:
    """Whether nothing but counting calls with unused results ever sees the object."""
    if autorelease.is_used:
        return False
    value = autorelease.operands[0]
    while isinstance(value, Instruction) and _only_passes_on(editor, value):
        value = value.operands[0]
    if is_null_or_undef(value) or not editor.identity.is_identified(value):
        return False
    return _has_one_use(value) or (
        value.user_count <= _MAX_USERS
        and all(not user.is_used and editor.identity.root(user) is value for user in value.users)
    )


def _only_passes_on(editor: Editor, instruction: Instruction) -> bool:
    is_copy = is_noop(instruction) or editor.runtime.basic_kind(instruction).is_forwarding
    return is_copy and _has_one_use(instruction)


def _has_one_use(value: Value) -> bool:
    return value.user_count == 1 and value.use_count == 1


def _release_at_once(editor: Editor, autorelease: Call) -> Call:
    editor.report("AutoreleaseToRelease", autorelease, "released an unused object at once")
    release = editor.call_runtime("release", [autorelease.operands[0]], autorelease)
    release.set_metadata(kinds.IMPRECISE, MDTuple.get(release.context))
    editor.erase_call(autorelease)
    return release
