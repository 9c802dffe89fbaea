"""The rules that tie a call which makes a token to the calls that take it."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.bundles import callee_name
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.numeric_intrinsics import number_at
from bcio.analysis.verifier.runtime_intrinsics import STATEPOINT
from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.values import Value
from bcio.releases.generated import spans

_PREALLOCATED: Final = "llvm.call.preallocated."
_CONVERGENCE: Final = "llvm.experimental.convergence."
_PROJECTIONS: Final = ("llvm.experimental.gc.result", "llvm.experimental.gc.relocate")


def check_tokens(checker: Checker) -> None:
    calls = checker.body.token_calls
    names = [callee_name(call) for call in calls]
    if any(name.startswith(STATEPOINT) for name in names):
        _check_statepoint_uses(checker)
    if any(name.startswith(_CONVERGENCE) for name in names):
        _check_convergence(checker)
    consumed: set[Value] = set()
    for call in dict.fromkeys(calls):
        checker.move_to(call)
        _check_preallocation(checker, call, consumed)


def _check_statepoint_uses(checker: Checker) -> None:
    for instruction in checker.body.function.instructions:
        uses_token = any(callee_name(each).startswith(STATEPOINT) for each in instruction._operands)
        if uses_token and not callee_name(instruction).startswith(_PROJECTIONS):
            checker.move_to(instruction)
            checker.fail("only gc.result and gc.relocate can use a statepoint's token")


def _check_preallocation(checker: Checker, call: Call, consumed: set[Value]) -> None:
    name, bundle = callee_name(call), call.get_bundle("preallocated")
    if name in (_PREALLOCATED + "arg", _PREALLOCATED + "teardown"):
        setup = call._operands[0]
        if not isinstance(setup, Call) or callee_name(setup) != _PREALLOCATED + "setup":
            checker.fail(f"{name} takes a token from {_PREALLOCATED}setup")
        elif name.endswith("arg") and number_at(call, 1) >= number_at(setup, 0):
            checker.fail(f"only {number_at(setup, 0)} arguments were set up")
        elif name.endswith("arg") and "preallocated" not in call.attributes.function:
            checker.fail(f"a call to {name} needs `preallocated`")
    elif bundle is not None and len(bundle.inputs) == 1:
        setup = bundle.inputs[0]
        count = len([each for each in call.attributes.parameters if "preallocated" in each])
        if setup in consumed:
            checker.fail("only one call can take what was set up")
        elif isinstance(setup, Call) and (count == 0 or count != number_at(setup, 0)):
            checker.fail(f"{number_at(setup, 0)} arguments were set up, but the call has {count}")
        consumed.add(setup)


def _is_convergent(call: Call) -> bool:
    callee = call.callee
    is_declared = isinstance(callee, Function) and "convergent" in callee.attributes.function
    return is_declared or "convergent" in call.attributes.function


def _check_convergence(checker: Checker) -> None:
    """For a function that controls convergence with tokens."""
    function = checker.body.function
    for block in function._blocks:
        is_first = True
        for call in block.instructions:
            if not isinstance(call, Call):
                continue
            name = callee_name(call)
            has_token = call.get_bundle("convergencectrl") is not None
            checker.move_to(call)
            if name.startswith(_CONVERGENCE):
                _check_control(checker, name.removeprefix(_CONVERGENCE), has_token, is_first)
            elif not _is_convergent(call):
                continue
            elif not has_token:
                checker.fail("the function controls convergence, so this call needs a token too")
            is_first = False


def _check_control(checker: Checker, kind: str, has_token: bool, is_first: bool) -> None:
    function = checker.body.function
    if has_token != (kind == "loop"):
        checker.fail("of the convergence intrinsics, `loop` and no other takes a token")
    if kind != "anchor" and not is_first:
        message = f"no convergent call may come before `{kind}` in its block"
        checker.fail(message, when=spans.CHECKS_CONVERGENCE_ORDER)
    if kind == "entry" and (
        checker.block is not function._order.first
        or "convergent" not in function.attributes.function
    ):
        checker.fail("`entry` belongs in the entry block of a convergent function")
