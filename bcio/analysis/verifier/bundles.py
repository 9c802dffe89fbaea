"""Operand bundles whose tags LLVM gives a meaning."""

# build: interpret

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantInt
from bcio.ir.functions import Function
from bcio.ir.instructions import Instruction
from bcio.ir.types import PointerType
from bcio.ir.values import Value
from bcio.records.generated import keywords
from bcio.releases.generated import spans

Inputs = tuple[Value, ...]

_CLAIMS: Final = frozenset(
    prefix + name
    for prefix in ("objc_", "llvm.objc.")
    for name in (
        "retainAutoreleasedReturnValue",
        "claimAutoreleasedReturnValue",
        "unsafeClaimAutoreleasedReturnValue",
    )
)
_UNIQUE_TAGS: Final = frozenset(keywords.BUNDLE_TAG.by_name) - {"align", "deactivation-symbol"}


def callee_name(value: Value) -> str:
    """The name of what `value` calls, if it is a call."""
    return value._operands[-1]._name if isinstance(value, Call) else ""


def _is_i32(value: Value) -> bool:
    return isinstance(value, ConstantInt) and value.width == 32


def _is_funclet(value: Value) -> bool:
    return isinstance(value, Instruction) and value.kind.form == "pad"


def _is_signing(inputs: Inputs) -> bool:
    return len(inputs) == 2 and _is_i32(inputs[0]) and inputs[1].type is inputs[1].context.i64


def _one(test: Callable[[Value], bool]) -> Callable[[Inputs], bool]:
    return lambda inputs: len(inputs) == 1 and test(inputs[0])


#: What a bundle must hold, in words and as a test.
_CONTENTS: Final[dict[str, tuple[str, Callable[[Inputs], bool]]]] = {
    "funclet": ("one catchpad or cleanuppad", _one(_is_funclet)),
    "cfguardtarget": ("one value", _one(lambda value: True)),
    "ptrauth": ("a constant i32 and an i64", _is_signing),
    "kcfi": ("one constant i32", _one(_is_i32)),
    "preallocated": (
        "one token from llvm.call.preallocated.setup",
        _one(lambda value: callee_name(value) == "llvm.call.preallocated.setup"),
    ),
    "convergencectrl": (
        "one token from a convergence intrinsic",
        _one(lambda value: callee_name(value).startswith("llvm.experimental.convergence.")),
    ),
    "clang.arc.attachedcall": (
        "one of the runtime functions that claim a result",
        _one(lambda value: isinstance(value, Function) and value._name in _CLAIMS),
    ),
}


def check_bundles(checker: Checker, call: Call) -> None:
    seen: set[str] = set()
    for tag, inputs in call.bundles:
        if tag not in _UNIQUE_TAGS or not keywords.BUNDLE_TAG.by_name[tag].has(checker.release):
            continue
        if tag in seen:
            checker.fail(f'a call can have only one "{tag}" bundle')
        seen.add(tag)
        contents = _CONTENTS.get(tag)
        if contents is not None and not contents[1](inputs):
            message = f'a "{tag}" bundle must hold {contents[0]}'
            if tag != "clang.arc.attachedcall":
                checker.fail(message)
            elif inputs:
                checker.fail(message, when=spans.ATTACHED_ARC_FUNCTIONS)
            else:
                checker.tolerate(message, when=spans.ATTACHED_ARC_FUNCTIONS)
    if "preallocated" in seen or "convergencectrl" in seen:
        checker.body.token_calls.append(call)
    callee = call.callee
    if (
        "ptrauth" in seen
        and isinstance(callee, Function)
        and callee.value_type is call.function_type
    ):
        checker.fail('a direct call cannot have a "ptrauth" bundle')
    if "clang.arc.attachedcall" in seen and not isinstance(call.type, PointerType):
        is_declared = isinstance(callee, Function) and "noreturn" in callee.attributes.function
        if call.type.kind != "void" or not (is_declared or "noreturn" in call.attributes.function):
            checker.fail('a call with "clang.arc.attachedcall" must return a pointer, or never')
