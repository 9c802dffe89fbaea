"""What the intrinsics for memory, frames and garbage collection demand beyond their signatures."""

# build: interpret

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.analysis.verifier.attachments import check_scope_list
from bcio.analysis.verifier.bundles import callee_name
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.numeric_intrinsics import number_at
from bcio.analysis.verifier.types import is_power_of_two
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantInt, ConstantNull, ConstantPoison, ConstantUndef
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.instructions import Alloca, Instruction
from bcio.ir.metadata import MDNode, MetadataAsValue
from bcio.ir.operand_rules import scalar_width
from bcio.ir.types import FunctionType, IntegerType, PointerType
from bcio.ir.values import Value
from bcio.records.generated.attributes import BY_NAME
from bcio.records.kinds import AttributeKind
from bcio.releases.generated import spans

STATEPOINT: Final = "llvm.experimental.gc.statepoint"
# A statepoint has an id, a patch size, a callee, an argument count and flags, then the arguments.
_STATEPOINT_CALLEE: Final = 2
_STATEPOINT_HEADER: Final = 5
_STATEPOINT_FLAGS: Final = 3
_SIZED_ASSUMPTIONS: Final = ("align", "dereferenceable", "dereferenceable_or_null")


def _assume(checker: Checker, call: Call, name: str) -> None:
    if not call._bundle_sizes:
        return
    for tag, inputs in call.bundles:
        kinds = [value.type.kind for value in inputs]
        if tag == "separate_storage":
            is_right = kinds == ["pointer", "pointer"]
        elif tag == "align":
            is_right = kinds in (["pointer", "integer"], ["pointer", "integer", "integer"])
        elif tag in BY_NAME:
            is_right = len(inputs) in _counts_for(BY_NAME[tag])
        else:
            is_right = tag == "ignore"
        if not is_right:
            checker.fail(
                f"cannot assume {tag!r} of {len(inputs)} such values",
                when=spans.CHECKS_ASSUMED_BUNDLES,
            )
        elif not _is_exact_assumption(tag, inputs):
            why = f"{tag!r} cannot be assumed of such values"
            checker.fail(why, when=spans.CHECKS_ASSUMED_VALUES)
    if number_at(call, 0) != 1:
        checker.fail(
            f"{name} with bundles must have the condition `true`",
            when=spans.CHECKS_ASSUMED_CONDITION,
        )


def _counts_for(kind: AttributeKind) -> Sequence[int]:
    """A parameter's attribute is assumed of one value, and a function's of none."""
    if kind.form == "int":
        return [2]
    return [count for count, position in enumerate("fp") if position in kind.positions] or range(3)


def _is_exact_assumption(tag: str, inputs: Sequence[Value]) -> bool:
    kinds = tuple([value.type.kind for value in inputs])
    if tag in _SIZED_ASSUMPTIONS:
        are_narrow = all(0 < scalar_width(each.type) <= 64 for each in inputs[1:])
        return kinds[:2] == ("pointer", "integer") and are_narrow
    if tag == "noundef":
        return len(inputs) == 1
    exact = {"cold": (), "nonnull": ("pointer",)}
    return kinds == exact.get(tag) or tag in ("ignore", "separate_storage")


def _begin_coroutine(checker: Checker, call: Call, name: str) -> None:
    if not callee_name(call._operands[0]).startswith("llvm.coro.id"):
        checker.fail(f"{name} takes the token of llvm.coro.id", when=spans.CHECKS_COROUTINE_IDS)


def _identify_coroutine(checker: Checker, call: Call, name: str) -> None:
    alignment, promise, function = [strip_pointer_casts(each) for each in call.arguments[:3]]
    if not (
        isinstance(alignment, ConstantInt)
        and isinstance(promise, (ConstantNull, Alloca))
        and isinstance(function, (ConstantNull, Function))
    ):
        why = f"{name} takes a constant, an alloca or null, and a function or null"
        checker.fail(why, when=spans.CHECKS_COROUTINE_IDS)


def _structured_alloca(checker: Checker, call: Call, name: str) -> None:
    if "elementtype" not in call.attributes.result:
        checker.fail(f"the result of {name} needs `elementtype`")


def _atomic_elements(checker: Checker, call: Call, name: str) -> None:
    size = number_at(call, 3)
    if not is_power_of_two(size):
        checker.fail("the size of an element must be a power of two")
    elif isinstance(call._operands[2], ConstantInt) and number_at(call, 2) % size:
        checker.fail("the length must be whole elements", when=spans.WHOLE_ATOMIC_ELEMENTS)
    for index in (0,) if ".memset." in name else (0, 1):
        if (call.attributes.parameter(index).alignment or 0) < size:
            checker.fail(f"argument {index} needs an `align` of at least {size}")


def _prefetch(checker: Checker, call: Call, name: str) -> None:
    if number_at(call, 1) > 1 or number_at(call, 2) > 3:
        checker.fail(f"{name} takes 0 or 1 for reading or writing, and a locality up to 3")
    if number_at(call, 3) > 1:
        checker.fail(f"{name} takes 0 or 1 for the cache", when=spans.CHECKS_PREFETCHED_CACHE)


def _lifetime(checker: Checker, call: Call, name: str) -> None:
    if not isinstance(call._operands[0], (Alloca, ConstantPoison)):
        checker.fail(f"{name} applies only to an alloca", unless=spans.SIZED_LIFETIMES)


def _thread_local_address(checker: Checker, call: Call, name: str) -> None:
    variable = call._operands[0]
    if not isinstance(variable, GlobalValue) or not variable.thread_local:
        checker.fail(
            f"{name} takes a thread-local global", when=spans.CHECKS_THREAD_LOCAL_ADDRESSES
        )


def _scope_declaration(checker: Checker, call: Call, name: str) -> None:
    argument = call._operands[0]
    scopes = argument.metadata if isinstance(argument, MetadataAsValue) else None
    if isinstance(scopes, MDNode) and len(scopes._operands) == 1:
        check_scope_list(checker, scopes)
    else:
        checker.fail(f"{name} takes a list of one scope")


def _start_variable_arguments(checker: Checker, call: Call, name: str) -> None:
    if not checker.body.function.function_type.is_vararg:
        checker.fail(
            f"{name} needs a function with variable arguments",
            when=spans.CHECKS_VARIABLE_ARGUMENT_STARTS,
        )


def _trampoline(checker: Checker, call: Call, name: str) -> None:
    if not isinstance(strip_pointer_casts(call._operands[1]), Function):
        checker.fail(f"the second argument of {name} must be a function")


def _stack_protector(checker: Checker, call: Call, name: str) -> None:
    if not isinstance(strip_pointer_casts(call._operands[1]), Alloca):
        checker.fail(f"the second argument of {name} must be an alloca")


def _escape(checker: Checker, call: Call, name: str) -> None:
    function = checker.body.function
    entry = function._order.first
    if call._block is not entry or function in checker.escaped_counts:
        checker.fail(f"{name} can be called only once, in the entry block")
    checker.escaped_counts[function] = call._argument_count
    for argument in call.arguments:
        slot = strip_pointer_casts(argument)
        is_fixed = isinstance(slot, Alloca) and isinstance(slot.count, ConstantInt)
        if not is_fixed and not isinstance(argument, ConstantNull):
            checker.fail(f"{name} takes only allocas of a fixed size")


def _recover(checker: Checker, call: Call, name: str) -> None:
    parent = strip_pointer_casts(call._operands[0])
    if isinstance(parent, Function) and not parent.is_declaration:
        checker.recoveries.append(call)
    else:
        checker.fail(f"the first argument of {name} must be a function that is defined here")


def check_recoveries(checker: Checker) -> None:
    """Once all functions have been seen: that each recovered slot is one that escaped."""
    for call in checker.recoveries:
        parent, index = strip_pointer_casts(call._operands[0]), number_at(call, 2)
        if index >= checker.escaped_counts.get(parent, 0):
            checker.enter(call.function)
            checker.move_to(call)
            checker.fail(f"{checker.name(parent)} passes no slot {index} to llvm.localescape")


def _exception_value(checker: Checker, call: Call, name: str) -> None:
    pad = call._operands[0]
    if not isinstance(pad, Instruction) or pad.opcode != "catchpad":
        checker.fail(f"{name} takes a catchpad")


def _deoptimization(checker: Checker, call: Call, name: str) -> None:
    if call.get_bundle("deopt") is None:
        checker.fail(f'{name} needs a "deopt" bundle')
    following = call._next
    if name.endswith("deoptimize"):
        returned = () if call.type.kind == "void" else (call,)
        if following is None or following.opcode != "ret" or following._operands != returned:
            checker.fail(f"the result of {name} must be returned at once")


def _needs_collector(checker: Checker, call: Call, name: str) -> None:
    if not checker.body.function.gc:
        checker.fail(f"{name} needs the function to have a `gc`")


def _root(checker: Checker, call: Call, name: str) -> None:
    _needs_collector(checker, call, name)
    slot, description = strip_pointer_casts(call._operands[0]), call._operands[1]
    if not isinstance(slot, Alloca) or not isinstance(description, Constant):
        checker.fail(f"{name} takes an alloca and a constant")
    elif description.is_null and not isinstance(slot.allocated_type, PointerType):
        checker.fail("a root that is no pointer needs a description that is not null")


def _wrapped_type(statepoint: Call) -> FunctionType | None:
    pointer = statepoint._operands[_STATEPOINT_CALLEE].type
    type = statepoint.attributes.parameter(_STATEPOINT_CALLEE).type("elementtype")
    if type is None and isinstance(pointer, PointerType):
        type = pointer.pointee
    return type if isinstance(type, FunctionType) else None


def _statepoint(checker: Checker, call: Call, name: str) -> None:
    _needs_collector(checker, call, name)
    checker.body.token_calls.append(call)
    type, count = _wrapped_type(call), number_at(call, 3)
    if type is None:
        checker.fail(
            "the statepoint's callee needs a function type as its `elementtype`",
            when=spans.CHECKS_ELEMENT_TYPES_OF_INTRINSICS,
        )
        return
    given = tuple([argument.type for argument in call.arguments[_STATEPOINT_HEADER:][:count]])
    fixed = given[: len(type.parameters)] if type.is_vararg else given
    if fixed != type.parameters or len(given) != count:
        checker.fail(f"the statepoint's arguments do not fit {type}")
    elif call._argument_count < _STATEPOINT_HEADER + count + 2:
        checker.fail("the statepoint lacks its counts of transition and deopt arguments")
    if number_at(call, 4) > _STATEPOINT_FLAGS:
        checker.fail("the statepoint has flags that mean nothing")


def _statepoint_of(checker: Checker, token: Value) -> Call | None:
    """After unwinding, a landing pad stands for the statepoint that was invoked."""
    if isinstance(token, Instruction) and token.opcode == "landingpad" and token._block is not None:
        sources = checker.body.flow.predecessors(token._block)
        invoke = sources[0]._last if len(sources) == 1 else None
        token = token if invoke is None else invoke
    is_statepoint = callee_name(token).startswith(STATEPOINT)
    is_whole = isinstance(token, Call) and token._argument_count >= _STATEPOINT_HEADER
    return token if isinstance(token, Call) and is_statepoint and is_whole else None


def _projection(checker: Checker, call: Call, name: str) -> None:
    token = call._operands[0]
    statepoint = _statepoint_of(checker, token)
    if statepoint is None:
        # Optimisations leave these in code that cannot be reached.
        is_undefined = isinstance(token, (ConstantUndef, ConstantPoison))
        is_result = name.endswith("result")
        allowed = spans.STATEPOINT_RESULTS_OF_UNDEF if is_result else spans.RELOCATIONS_OF_UNDEF
        checker.fail(
            f"{name} takes the token of a statepoint",
            when=spans.CHECKS_STATEPOINT_TOKENS,
            unless=allowed if is_undefined else None,
        )
    elif name.endswith("result"):
        type = _wrapped_type(statepoint)
        if type is not None and type.result is not call.type:
            checker.fail(f"the statepoint's callee returns {type.result}, not {call.type}")
    else:
        _check_relocation(checker, call, statepoint)


def _check_relocation(checker: Checker, call: Call, statepoint: Call) -> None:
    bundle = statepoint.get_bundle("gc-live")
    live = statepoint.arguments if bundle is None else bundle.inputs
    if max(number_at(call, 1), number_at(call, 2)) >= len(live):
        checker.fail("the statepoint has no such live value")
        return
    before, after = live[number_at(call, 2)].type, call.type
    pointer, moved = before.scalar, after.scalar
    if not (
        isinstance(pointer, PointerType)
        and isinstance(moved, PointerType)
        and pointer.address_space == moved.address_space
        and before.kind == after.kind
    ):
        checker.fail(f"{before} cannot be relocated as {after}")


def _gathers_token(checker: Checker, call: Call, name: str) -> None:
    checker.body.token_calls.append(call)


def _typed_access(checker: Checker, call: Call, name: str) -> None:
    pointers = [
        at for at, each in enumerate(call.arguments) if not isinstance(each.type, IntegerType)
    ]
    if any("elementtype" not in call.attributes.parameter(at) for at in pointers):
        checker.tolerate(
            f"the pointer of {name} needs `elementtype`",
            when=spans.CHECKS_ELEMENT_TYPES_OF_INTRINSICS,
        )


RULES: Final[dict[str, Callable[[Checker, Call, str], None]]] = {
    "assume": _assume,
    "mem{cpy,move,set}.element.unordered.atomic": _atomic_elements,
    "prefetch": _prefetch,
    "coro.begin{,.custom.abi}": _begin_coroutine,
    "coro.id": _identify_coroutine,
    "structured.alloca": _structured_alloca,
    "lifetime.{start,end}": _lifetime,
    "threadlocal.address": _thread_local_address,
    "experimental.noalias.scope.decl": _scope_declaration,
    "va_start": _start_variable_arguments,
    "init.trampoline": _trampoline,
    "stackprotector": _stack_protector,
    "localescape": _escape,
    "localrecover": _recover,
    "eh.exception{code,pointer}": _exception_value,
    "experimental.{guard,deoptimize}": _deoptimization,
    "gcread gcwrite": _needs_collector,
    "gcroot": _root,
    "experimental.gc.statepoint": _statepoint,
    "experimental.gc.{result,relocate}": _projection,
    "call.preallocated.{setup,arg,teardown}": _gathers_token,
    "experimental.convergence.{anchor,entry,loop}": _gathers_token,
    "aarch64.{ldxr,ldaxr,stxr,stlxr} arm.{ldrex,ldaex,strex,stlex}": _typed_access,
    "preserve.{array,struct}.access.index": _typed_access,
}
