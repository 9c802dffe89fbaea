"""A call on a phi that is null along some edges need only be made along the others."""

from __future__ import annotations

from bcio.ir.blocks import BasicBlock
from bcio.ir.calls import Call
from bcio.ir.instructions import Phi
from bcio.ir.values import Value
from bcio.transforms.arc import dependencies, kinds
from bcio.transforms.arc.editor import Editor
from bcio.transforms.arc.identity import is_null_or_undef
from bcio.transforms.arc.kinds import ARCInstKind
from bcio.transforms.arc.loans import has_loans_before
from bcio.transforms.arc.runtime import is_imprecise


def push_into_predecessors(editor: Editor, original: Call, kind: ARCInstKind) -> None:
    """Only an autorelease and an imprecise release may happen sooner than they are written."""
    if kind is not kinds.AUTORELEASE and not (kind is kinds.RELEASE and is_imprecise(original)):
        return
    barrier = dependencies.needs_object if kind is kinds.RELEASE else dependencies.bounds_pool
    pending = [original]
    while pending:
        call = pending.pop()
        phi = editor.identity.argument_root(call)
        if not isinstance(phi, Phi):
            continue
        inputs = [
            (value, block)
            for value, block in phi.incoming
            if not is_null_or_undef(editor.identity.root(value))
        ]
        if len(inputs) == len(phi.operands):
            continue
        if not all(_can_end_with(editor, kind, value, block) for value, block in inputs):
            continue
        if dependencies.find_dependency(editor.effects, call, phi, barrier) is phi:
            message = f"moved a {kind.name} to the paths where its object is not null"
            editor.report("NullPathsSkipped", call, message)
            pending += [_copy_to_end(editor, call, value, block) for value, block in inputs]
            editor.erase_call(call)


def _can_end_with(editor: Editor, kind: ARCInstKind, value: Value, block: BasicBlock) -> bool:
    end = block.terminator
    if end is None or len(end.successors) != 1 or end.opcode == "catchswitch":
        return False
    return kind is not kinds.RELEASE or not has_loans_before(editor.effects, end, value)


def _copy_to_end(editor: Editor, call: Call, value: Value, block: BasicBlock) -> Call:
    end = block.terminator
    assert end is not None
    argument = editor.cast(value, call.operands[0].type, end)
    bundles = [each for each in call.bundles if each.tag != "funclet"]
    bundles += editor.funclet_bundles(block)
    copy = Call.create(call.function_type, call.callee, [argument], bundles)
    copy.attributes, copy.calling_convention = call.attributes, call.calling_convention
    copy.tail, copy.location = call.tail, call.location
    copy.insert_before(end)
    copy.name = call.name
    return copy
