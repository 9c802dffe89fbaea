"""Calls to intrinsics: the signature, the constant arguments, and then each one's own rule."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.analysis.exceptions import INVOKABLE_INTRINSICS
from bcio.analysis.verifier import numeric_intrinsics, runtime_intrinsics
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.debug_uses import check_debug_call
from bcio.analysis.verifier.signatures import (
    check_name_is_free,
    check_signature,
    expand_names,
    intrinsic_name,
)
from bcio.intrinsics.table import find_intrinsic
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, ConstantFloat, ConstantInt
from bcio.ir.functions import Function
from bcio.ir.values import Value
from bcio.releases.generated import spans

Rule = Callable[[Checker, Call, str], None]

_ROWS: Final[dict[str, Rule]] = {
    "dbg.{declare,value,addr,assign,label}": check_debug_call,
    **numeric_intrinsics.RULES,
    **runtime_intrinsics.RULES,
}
_RULES: Final = {name: rule for names, rule in _ROWS.items() for name in expand_names(names)}


def check_intrinsic_declaration(checker: Checker, function: Function) -> None:
    if spans.CHECKS_UNUSED_INTRINSICS.has(checker.release) and not _is_retired(checker, function):
        _constant_arguments(checker, function)
    if not spans.NUMBERED_INTRINSIC_NAMES.has(checker.release):
        check_name_is_free(checker, function)


def check_intrinsic_call(checker: Checker, call: Call, callee: Function) -> None:
    name = intrinsic_name(checker, callee)
    if _is_retired(checker, callee):
        return
    if callee.value_type is not call._function_type:
        checker.fail(f"the intrinsic has type {callee.value_type}, but is called as another")
        return
    if call._opcode == "invoke" and name not in INVOKABLE_INTRINSICS:
        checker.fail(f"{checker.name(callee)} cannot be invoked")
    elif call._opcode == "callbr" and name != "llvm.amdgcn.kill":
        checker.fail(f"`callbr` cannot call {checker.name(callee)}")
    immediates = _constant_arguments(checker, callee)
    if immediates is None:
        return
    for position in immediates:
        if not _is_number(call._operands[position]):
            checker.fail(f"argument {position} must be a plain number")
            return
    rule = _RULES.get(name)
    if rule is not None:
        rule(checker, call, name)
    elif name.startswith("llvm.x86.t"):
        for argument in call.arguments:
            if isinstance(argument, Constant) and argument._type.kind == "x86_amx":
                checker.fail("a tile cannot be a constant", when=spans.CHECKS_CONSTANT_TILES)


def _constant_arguments(checker: Checker, function: Function) -> list[int] | None:
    """The signature is checked, and reported, once."""
    if function not in checker.immediates:
        checker.immediates[function] = check_signature(checker, function)
    return checker.immediates[function]


def _is_retired(checker: Checker, callee: Function) -> bool:
    """LLVM rewrites the calls to such an intrinsic as it reads, whatever they look like."""
    found = checker.retired.get(callee)
    if found is None:
        former = find_intrinsic(callee._name)
        found = former is not None and former.until < checker.release.version
        checker.retired[callee] = found
    return found


def _is_number(value: Value) -> bool:
    """LLVM folds an expression that mentions no global into a number as it reads."""
    if isinstance(value, ConstantExpr):
        return value._home is None
    return isinstance(value, (ConstantInt, ConstantFloat))
