"""The pass `objc-arc-contract`, which readies ARC calls for code generation."""

from __future__ import annotations

import re
from typing import Final

from bcio.analysis.effects import has_call_attribute
from bcio.intrinsics.table import is_known_intrinsic
from bcio.ir.blocks import block_of
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.instructions import Alloca, Instruction
from bcio.ir.module import Module
from bcio.ir.types import FunctionType
from bcio.transforms.arc import dependencies, kinds
from bcio.transforms.arc.argument_uses import ArgumentUses
from bcio.transforms.arc.attached_calls import AttachedCalls
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.identity import is_null_or_undef, previous_code
from bcio.transforms.arc.kinds import ARCInstKind
from bcio.transforms.arc.store_strong import form_store_strong

_SYSTEM_AND_VERSION: Final = re.compile(r"([a-z]+)(\d{1,4})")
# The first version of each system whose runtime has `objc_claimAutoreleasedReturnValue`.
_CLAIM_SINCE: Final = {
    "macos": 13,
    "macosx": 13,
    "darwin": 21,
    "ios": 16,
    "tvos": 16,
    "watchos": 9,
    "bridgeos": 7,
}


def contract(function: Function) -> bool:
    """Fuse ARC calls, and drop those that served only the optimiser. Says if anything changed."""
    editor = Editor(function, "objc-arc-contract")
    if not editor.runtime.is_used_by(function):
        return False
    attached = AttachedCalls(editor)
    try:
        _Contractor(editor, attached).run()
    finally:
        attached.remove_stand_ins()
    for carrier in attached.carriers.values():
        _finish_carrier(editor, carrier)
    return editor.has_changed


class _Contractor:
    def __init__(self, editor: Editor, attached: AttachedCalls) -> None:
        self._editor = editor
        self._attached = attached
        self._uses = ArgumentUses(editor)
        self._marker = editor.runtime.marker()
        self._strong_stores: list[Call] = []

    def run(self) -> None:
        function = self._editor.function
        for block in function.blocks:
            instructions = block.instructions
            self._uses.enter_block(instructions)
            for call in instructions:
                is_present = call.block is not None
                if is_present and isinstance(call, Call) and call not in self._attached.carriers:
                    self._visit(call, self._editor.runtime.basic_kind(call))
        if self._strong_stores and not _may_lend_its_frame(function):
            for call in self._strong_stores:
                call.tail = "tail"

    def _visit(self, call: Call, kind: ARCInstKind) -> None:
        editor = self._editor
        if kind is kinds.RELEASE:
            store = form_store_strong(editor, call)
            if store is not None:
                self._strong_stores.append(store)
        elif kind is kinds.INIT_WEAK:
            _store_null_directly(editor, call)
        elif kind is kinds.INTRINSIC_USER or kind is kinds.NONE:
            editor.report("UseRemoved", call, "removed a mark that kept an object alive")
            call.erase()
        elif kind.is_autorelease:
            if not _fuse_with_retain(editor, call, kind):
                self._uses.prefer_result_of(call)
        elif kind.is_retain or kind is kinds.UNSAFE_CLAIM_RV:
            if kind is not kinds.RETAIN or _promote_retain(editor, call):
                self._add_marker(call)
            self._uses.prefer_result_of(call)
        elif kind is kinds.RETAIN_AUTORELEASE or kind is kinds.RETAIN_AUTORELEASE_RV:
            self._uses.prefer_result_of(call)

    def _add_marker(self, call: Call) -> None:
        editor = self._editor
        if self._marker is None:
            return
        previous = _code_before(call)
        root = editor.identity.argument_root(call)
        if previous is not None and editor.identity.root(previous) is root:
            editor.report("MarkerAdded", call, "marked the call whose result this takes over")
            type = FunctionType.get(call.context.void)
            pointer = editor.runtime.module.pointer_to(type)
            assembly = InlineAsm.get(pointer, type, self._marker, "", frozenset(["sideeffect"]))
            editor.call(type, assembly, [], call)


def _code_before(call: Call) -> Instruction | None:
    """What runs just before the call, which at the top of a block may be an `invoke`."""
    previous = previous_code(call)
    if previous is not None:
        return previous
    predecessors = block_of(call).predecessors
    return predecessors[0].terminator if len(predecessors) == 1 else None


def _promote_retain(editor: Editor, retain: Call) -> bool:
    source = editor.identity.argument_root(retain)
    if not isinstance(source, Call) or previous_code(retain) is not source:
        return False
    editor.report("RetainRVFormed", retain, "made a RetainRV of a retain that follows its call")
    editor.redirect(retain, "retainAutoreleasedReturnValue")
    return True


def _fuse_with_retain(editor: Editor, autorelease: Call, kind: ARCInstKind) -> bool:
    root = editor.identity.argument_root(autorelease)
    if kind is kinds.AUTORELEASE_RV:
        fused, barrier = "retainAutoreleaseReturnValue", dependencies.retains_or_interrupts_return
    else:
        fused, barrier = "retainAutorelease", dependencies.retains_or_bounds_pool
    retain = dependencies.find_dependency(editor.effects, autorelease, root, barrier)
    if not isinstance(retain, Call) or editor.runtime.basic_kind(retain) is not kinds.RETAIN:
        return False
    editor.report("RetainAutoreleaseFormed", autorelease, f"fused this and a retain into {fused}")
    editor.redirect(retain, fused)
    editor.erase_call(autorelease)
    editor.effects.forget()
    return True


def _store_null_directly(editor: Editor, init: Call) -> None:
    """The runtime has nothing to note of a weak variable that starts as null."""
    if is_null_or_undef(init.operands[1]):
        editor.report("WeakInitToStore", init, "stored null in a weak variable with no call")
        null = Constant.null(init.type)
        editor.builder(init).store(null, init.operands[0])
        editor.replace(init, null)


def _may_lend_its_frame(function: Function) -> bool:
    """Whether a callee could be given an address in the frame, which a tail call gives up."""
    if function.function_type.is_vararg:
        return True
    if any("byval" in argument.attributes for argument in function.arguments):
        return True
    return any(
        has_call_attribute(each, "returns_twice")
        if isinstance(each, Call)
        else isinstance(each, Alloca)
        for each in function.instructions
    )


def _finish_carrier(editor: Editor, carrier: Call) -> None:
    # Code generation puts the attached call after it, so it cannot be a tail call.
    if carrier.opcode == "call":
        editor.set_tail(carrier, "notail")
    module = editor.runtime.module
    retain = module.get_function("llvm.objc.retainAutoreleasedReturnValue")
    inputs = [value for bundle in carrier.bundles for value in bundle.inputs]
    for index, value in enumerate(inputs, len(carrier.arguments)):
        if value is retain and _has_claim(module):
            editor.report("ClaimFormed", carrier, "attached a claim, which needs no marker")
            carrier.set_operand(index, editor.runtime.declare("claimAutoreleasedReturnValue"))


def _has_claim(module: Module) -> bool:
    target = module.target
    match = _SYSTEM_AND_VERSION.match(target.os) if target.family == "aarch64" else None
    if match is None or match[1] not in _CLAIM_SINCE or int(match[2]) < _CLAIM_SINCE[match[1]]:
        return False
    return is_known_intrinsic("llvm.objc.claimAutoreleasedReturnValue", module.release)
