"""Which intrinsic a function is, and whether its type is one that LLVM takes for it."""

from __future__ import annotations

import re
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.intrinsics.mangling import suffix_for
from bcio.intrinsics.table import Intrinsic, find_intrinsic, is_machine_specific
from bcio.ir.functions import Function
from bcio.ir.types import FunctionType
from bcio.releases import is_stock_producer
from bcio.releases.generated import spans

_ALTERNATIVES: Final = re.compile(r"\{([^}]*)\}")


def expand_names(patterns: str) -> list[str]:
    """The full names that words such as `{s,u}max` stand for."""
    names = []
    for pattern in patterns.split():
        expanded = ["llvm."]
        for position, part in enumerate(_ALTERNATIVES.split(pattern)):
            endings = part.split(",") if position % 2 else [part]
            expanded = [start + ending for start in expanded for ending in endings]
        names += expanded
    return names


def intrinsic_name(checker: Checker, function: Function) -> str:
    """Without type suffixes; empty if the module's release has no such intrinsic."""
    name = checker.intrinsic_names.get(function)
    if name is None:
        found = find_intrinsic(function._name, checker.release)
        name = checker.intrinsic_names[function] = "" if found is None else found.name
    return name


#: LLVM still upgrades forms of these that are older than the table.
_HAD_OLDER_FORMS: Final = frozenset(
    expand_names("""
        x86.sse41.{ptestc,ptestz,ptestnzc,insertps,dppd,dpps,mpsadbw} x86.avx.dp.ps.256
        x86.avx2.mpsadbw x86.xop.vfrcz.{ss,sd} x86.xop.vpermil2{pd,ps}{,.256}
    """)
)
_TOOK_ONE_ARGUMENT: Final = ("llvm.ctlz", "llvm.cttz")


def check_signature(checker: Checker, callee: Function) -> list[int] | None:
    """The positions of the constant arguments; None if rules would not find their arguments."""
    type, intrinsic = callee.function_type, find_intrinsic(callee._name, checker.release)
    if intrinsic is None or not _is_described(checker, intrinsic):
        declared = callee.attributes
        return [at for at in range(len(type.parameters)) if "immarg" in declared.parameter(at)]
    signature = intrinsic.signature_in(checker.release)
    if signature.match(type) is not None:
        return list(signature.constant_arguments)
    if not _is_other_form(checker, intrinsic, callee):
        checker.fail(f"{intrinsic.name} has the signature {signature}, not {type}")
    return None


def check_name_is_free(checker: Checker, function: Function) -> None:
    """LLVM names an intrinsic anew as it reads, and all unnamed structs look alike in a name."""
    type, intrinsic = function.function_type, find_intrinsic(function._name, checker.release)
    if intrinsic is None or "s_s" not in function._name:
        return
    overloads = intrinsic.signature_in(checker.release).match(type)
    if overloads is not None:
        name = intrinsic.name + suffix_for(overloads, checker.release)
        if checker.is_new("intrinsic", (name, type)) and not checker.is_new("intrinsic", name):
            checker.fail(f"two intrinsics on unnamed structs would both be read as {name}")


def _is_stock(checker: Checker) -> bool:
    producer = checker.module.producer
    return producer is None or is_stock_producer(producer)


def _is_described(checker: Checker, intrinsic: Intrinsic) -> bool:
    """The table has no machine's signatures from the oldest releases, nor from a vendor's fork."""
    is_covered = spans.KNOWN_MACHINE_SIGNATURES.has(checker.release) and _is_stock(checker)
    return is_covered or not is_machine_specific(intrinsic.name)


def _is_other_form(checker: Checker, intrinsic: Intrinsic, callee: Function) -> bool:
    """LLVM upgrades most earlier forms as it reads, and a fork may be ahead of its release."""
    type, current = callee.function_type, intrinsic.signature_in(checker.release)
    if intrinsic.name in _TOOK_ONE_ARGUMENT:
        return type.parameters == (type.result,)
    others = intrinsic.signatures(checker.release if _is_stock(checker) else None)
    # An upgrade goes by the number of parameters, and overlooks variable ones.
    return intrinsic.name in _HAD_OLDER_FORMS or any(
        other.match(FunctionType.get(type.result, type.parameters, other.is_vararg)) is not None
        for other in others
        if not other.has_types_of(current)
    )
