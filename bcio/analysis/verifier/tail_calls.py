"""`musttail`: that the callee can take over the caller's frame."""

# build: interpret

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.ir.attributes import AttributeSet
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantPoison, ConstantUndef, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.operand_rules import address_space
from bcio.ir.types import PointerType, Type
from bcio.ir.values import Value
from bcio.releases.generated import spans

#: The attributes that change how an argument is passed.
_PASSING: Final = (
    *("sret", "byval", "inalloca", "inreg", "swiftself", "swiftasync", "swifterror"),
    *("preallocated", "byref"),
)
#: These conventions let the prototypes differ, but have no room for some ways of passing.
_TAIL_CONVENTIONS: Final = ("tailcc", "swifttailcc")
_BARRED_IN_TAIL_CONVENTIONS: Final = ("inalloca", "inreg", "swifterror", "preallocated", "byref")


def check_guaranteed_tail_call(checker: Checker, call: Call) -> None:
    caller, callee = checker.body.function, call.callee
    ours, theirs = caller.function_type, call.function_type
    _check_return_follows(checker, call)
    if isinstance(callee, InlineAsm):
        checker.fail("inline assembly cannot be called with `musttail`")
    elif call.calling_convention != caller.calling_convention:
        checker.fail("a `musttail` call must have the caller's calling convention")
    elif ours.is_vararg != theirs.is_vararg or not _are_alike(ours.result, theirs.result):
        checker.fail(f"{ours} cannot make a `musttail` call to {theirs}")
    elif call.calling_convention in _TAIL_CONVENTIONS and spans.TAIL_CALLS_TO_OTHER_PROTOTYPES.has(
        checker.release
    ):
        _check_tail_convention(checker, call)
    else:
        if not (isinstance(callee, Function) and callee.is_intrinsic):
            pairs = zip(ours.parameters, theirs.parameters, strict=False)
            is_alike = all(_are_alike(first, second) for first, second in pairs)
            if not is_alike or len(ours.parameters) != len(theirs.parameters):
                checker.fail(f"{ours} cannot make a `musttail` call to {theirs}")
        for index in range(len(ours.parameters)):
            if _passing(caller.attributes.parameter(index)) != _passing(
                call.attributes.parameter(index)
            ):
                checker.fail(f"a `musttail` call must pass argument {index} as the caller got it")


def _are_alike(first: Type, second: Type) -> bool:
    are_pointers = isinstance(first, PointerType) and isinstance(second, PointerType)
    return first is second or (are_pointers and address_space(first) == address_space(second))


def _passing(attributes: AttributeSet) -> list[str]:
    return [name for name in _PASSING if name in attributes]


def _check_tail_convention(checker: Checker, call: Call) -> None:
    convention = call.calling_convention
    if call.function_type.is_vararg:
        checker.fail(f"a `musttail` call with `{convention}` cannot have variable arguments")
    for attributes in (*checker.body.function.attributes.parameters, *call.attributes.parameters):
        for name in _BARRED_IN_TAIL_CONVENTIONS:
            if name in attributes:
                checker.fail(f"a `musttail` call with `{convention}` cannot involve `{name}`")


def _check_return_follows(checker: Checker, call: Call) -> None:
    result: Value = call
    following = call._next
    if following is not None and following.opcode == "bitcast" and following._operands == (call,):
        result, following = following, following._next
        message = "no bitcast may stand between a `musttail` call and its `ret`"
        checker.tolerate(message, unless=spans.CASTS_AFTER_TAIL_CALLS)
    if following is None or following.opcode != "ret":
        checker.fail("a `musttail` call must be followed by `ret`, with at most a bitcast between")
        return
    for returned in following._operands:
        if returned is not result and not isinstance(returned, (ConstantUndef, ConstantPoison)):
            checker.fail("the result of a `musttail` call must be returned")
