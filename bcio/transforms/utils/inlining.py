"""Putting a copy of a function's body in the place of a call."""

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import direct_callee, has_call_attribute, intrinsic_name
from bcio.analysis.linkage import is_interposable
from bcio.analysis.objects import byval_type
from bcio.errors import IRError
from bcio.intrinsics.declare import declare_intrinsic
from bcio.intrinsics.table import intrinsic_named
from bcio.ir.blocks import BasicBlock, block_of
from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.cloning import BodyMapper
from bcio.ir.constants import ConstantInt, ConstantUndef
from bcio.ir.functions import Argument, Function
from bcio.ir.instructions import Alloca, Instruction, Phi
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.transforms.utils.attributes import merge_for_inlining, missing_feature
from bcio.transforms.utils.erasing import module_of, unused_value
from bcio.transforms.utils.inlined_metadata import relocate, separate_alias_scopes
from bcio.transforms.utils.unwinding import unwind_to_handler_of

__all__ = ["inline_call", "why_not_inlinable"]

# These act on the frame or the arguments of the function that they are in.
_FRAME_INTRINSICS: Final = (
    "llvm.va_start",
    "llvm.localescape",
    "llvm.icall.branch.funnel",
    "llvm.experimental.deoptimize",
    "llvm.experimental.convergence.entry",
)
_UNMOVABLE: Final = ("naked", "optnone", "presplitcoroutine", "coroutine.presplit")


def why_not_inlinable(call: Call) -> str | None:
    """The reason why `inline_call` would refuse the call, or None."""
    callee, caller = direct_callee(call), call.function
    if callee is None or caller is None or call.opcode == "callbr":
        return "it is not a direct call with the callee's signature"
    if callee.is_declaration:
        return "the callee has no body"
    if is_interposable(callee):
        return "the linker may replace the callee"
    traits = callee.get_analysis(_Traits)
    if traits.obstacle is not None:
        return traits.obstacle
    if any(bundle.tag != "funclet" for bundle in call.bundles):
        return "the call has an operand bundle"
    if callee.gc and caller.gc not in ("", callee.gc):
        return "the two have different garbage collectors"
    if callee.personality is not None and caller.personality not in (None, callee.personality):
        return "the two have different personalities"
    if ("strictfp" in callee.attributes.function) != ("strictfp" in caller.attributes.function):
        return "only one of the two is `strictfp`"
    missing = missing_feature(caller, callee)
    if missing is not None:
        return f"the callee needs the target feature {missing}"
    if traits.has_funclets and (call.bundles or call.opcode == "invoke"):
        return "the callee's funclets would have to nest in the caller's"
    if traits.has_must_tail and (call.tail == "musttail" or callee.function_type.is_vararg):
        return "the callee's `musttail` call would lose its guarantee"
    return None


def inline_call(call: Call) -> None:
    """Replace a `call` or an `invoke` by a copy of the callee's body. See `why_not_inlinable`."""
    reason = why_not_inlinable(call)
    callee, caller = direct_callee(call), call.function
    if reason is not None or callee is None or caller is None:
        raise IRError(f"cannot inline {call!r}: {reason}")
    mapper = BodyMapper(module_of(caller), callee, copies_subprogram=False)
    for argument, value in zip(callee.arguments, call.arguments, strict=False):
        mapper.values[argument] = _passed(argument, value, call)
    blocks = mapper.copy_blocks(callee.blocks, caller, after=block_of(call))
    merge_for_inlining(caller, callee)
    caller.gc = caller.gc or callee.gc
    if callee.personality is not None:
        caller.personality = callee.personality
    relocate(blocks, call, callee)
    code = [each for block in blocks for each in block.instructions]
    separate_alias_scopes(code)
    for each in code:
        if isinstance(each, Call):
            _adapt_call(each, call, callee)
    returns = [each for each in code if each.opcode == "ret"]
    _place_allocas(code, blocks[0], returns, call)
    if call.opcode == "invoke":
        unwind_to_handler_of(call, blocks)
    if call.opcode == "call" and len(blocks) == 1 and returns:
        _splice(call, blocks[0], returns[0])
    else:
        _branch(call, blocks[0], returns)


class _Traits:
    """What a body has that bears on inlining it anywhere."""

    def __init__(self, function: Function) -> None:
        self.has_funclets = self.has_must_tail = False
        self.obstacle: str | None = None
        own, space = function.attributes.function, module_of(function).layout.alloca_address_space
        for name in _UNMOVABLE:
            if name in own:
                self.obstacle = f"the callee is `{name}`"
        if any(block.address is not None for block in function.blocks):
            self.obstacle = "the address of a block of the callee is taken"
        for argument in function.arguments:
            type = argument.type
            if (
                "byval" in argument.attributes
                and isinstance(type, PointerType)
                and type.address_space != space
            ):
                self.obstacle = "a `byval` argument is not on the stack"
        for each in function.instructions:
            self.has_funclets |= each.kind.is_pad and each.opcode != "landingpad"
            if not isinstance(each, Call):
                continue
            self.has_must_tail |= each.tail == "musttail"
            if each.called_function is function:
                self.obstacle = "the callee is recursive"
            elif intrinsic_name(each).startswith(_FRAME_INTRINSICS):
                self.obstacle = f"the callee uses {intrinsic_name(each)}"
            elif has_call_attribute(each, "returns_twice") and "returns_twice" not in own:
                self.obstacle = "the callee calls a function that returns twice"


def _passed(argument: Argument, value: Value, call: Call) -> Value:
    """What the body sees of an argument, which for `byval` is a copy."""
    type, caller = byval_type(argument), call.function
    if type is None or caller is None:
        return value
    module, context = module_of(caller), call.context
    alignment = max(argument.attributes.alignment or 1, module.layout.preferred_alignment(type))
    builder = Builder(caller.entry_block)
    builder.position_at_start(caller.entry_block)
    copy = builder.alloca(type, name=argument.name, alignment=alignment)
    builder.position_before(call)
    target, source = builder.point_to(copy, context.i8), builder.point_to(value, context.i8)
    memcpy = declare_intrinsic(module, "llvm.memcpy", [target.type, source.type, context.i64])
    # Older releases take the alignment before the flag for `volatile`.
    rest = [1, 0] if memcpy.function_type.parameters[3] is context.i32 else [0]
    builder.call(
        memcpy, [target, source, module.layout.alloc_size(type), *rest], bundles=call.bundles
    )
    return builder.pointer_cast(copy, value.type)


def _adapt_call(inner: Call, call: Call, callee: Function) -> None:
    # A tail call promises not to touch its caller's stack, which the arguments may now be on.
    if inner.tail in ("tail", "musttail"):
        has_copies = any("byval" in each for each in callee.attributes.parameters)
        inner.tail = "tail" if call.tail in ("tail", "musttail") and not has_copies else ""
    # Code generation drops a call in a funclet that does not name it.
    if call.bundles and not intrinsic_name(inner).startswith(("llvm.dbg.", "llvm.assume")):
        inner.bundles = [*inner.bundles, *call.bundles]


def _place_allocas(
    code: list[Instruction], entry: BasicBlock, returns: list[Instruction], call: Call
) -> None:
    """Those of a fixed size join the caller's. The room of the others is given back on return."""
    caller = call.function
    assert caller is not None
    is_dynamic = False
    for each in reversed(code):
        if not isinstance(each, Alloca):
            continue
        if (
            each.block is entry
            and isinstance(each.count, ConstantInt)
            and "inalloca" not in each.flags
        ):
            caller.entry_block.insert(each, caller.entry_block.first, before_debug_records=True)
        else:
            is_dynamic = True
    if is_dynamic:
        builder = Builder(entry)
        builder.position_at_start(entry)
        saved = builder.call(_stack_intrinsic(caller, "llvm.stacksave"), bundles=call.bundles)
        restore = _stack_intrinsic(caller, "llvm.stackrestore")
        for each in returns:
            Builder(each).call(restore, [saved], bundles=call.bundles)


def _stack_intrinsic(caller: Function, name: str) -> Function:
    module, intrinsic = module_of(caller), intrinsic_named(name)
    pointer = module.pointer_to(module.context.i8, module.layout.alloca_address_space)
    assert intrinsic is not None
    overloads: list[Type] = (
        [pointer] if intrinsic.signature_in(module.release).overload_count else []
    )
    return declare_intrinsic(module, name, overloads)


def _splice(call: Call, body: BasicBlock, ret: Instruction) -> None:
    """A body of one block needs no branches."""
    block, waiting = block_of(call), call.debug_records
    call.debug_records = ()
    for each in body.instructions:
        records, each.debug_records = waiting + each.debug_records, ()
        waiting = ()
        if each is ret:
            call.debug_records = records
        else:
            block.insert(each, call)
            each.debug_records = records
    _replace(call, ret.operands[0] if ret.operands else None)
    body.erase()


def _branch(call: Call, entry: BasicBlock, returns: list[Instruction]) -> None:
    head, caller = block_of(call), entry.function
    assert caller is not None
    records, call.debug_records = call.debug_records, ()
    # The new block stands between the head and the copy. An invoke ends it, as its successors know.
    rest = head.split(call)
    last = returns[-1].block if returns else None
    if last is not None:
        rest.move_after(last)
    jump = head.terminator
    assert jump is not None
    jump.set_operands([entry])
    jump.debug_records = records
    result: Value | None = None
    if call.type.kind != "void":
        incoming = [(each.operands[0], block_of(each)) for each in returns]
        if len(incoming) > 1:
            result = phi = Phi(call.type)
            rest.insert(phi, call)
            phi.set_incoming(incoming)
        else:
            result = incoming[0][0] if incoming else unused_value(call.type, module_of(caller))
    for each in returns:
        Builder(each).br(rest)
        each.erase()
    if call.opcode == "invoke":
        normal, handler = call.successors
        for each_phi in handler.phis:
            each_phi.remove_incoming(rest)
            # Older releases reject a phi with no entries.
            if handler.user_count == 1:
                each_phi.replace_with(unused_value(each_phi.type, module_of(caller)))
        Builder(call).br(normal)
    _replace(call, result)


def _replace(call: Call, result: Value | None) -> None:
    # Only code that cannot be reached hands a call its own result.
    if result is call:
        result = ConstantUndef.get(call.type)
    if result is None:
        call.erase()
    else:
        call.replace_with(result)
