"""The order in which a module is checked, and what becomes of the problems."""

from __future__ import annotations

from bcio.analysis.verifier import globals as symbols
from bcio.analysis.verifier.body import check_body
from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.functions import check_function
from bcio.analysis.verifier.metadata import check_named_metadata, check_reachable_nodes
from bcio.analysis.verifier.module_flags import check_module_flags, requires_logical_pointers
from bcio.analysis.verifier.problems import Problem, VerificationError, summarize
from bcio.analysis.verifier.runtime_intrinsics import check_recoveries
from bcio.ir.collector import paused_collector
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalVariable
from bcio.ir.layout_rules import layout_problem
from bcio.ir.marks import Marks
from bcio.ir.module import Module
from bcio.releases.span import Span

__all__ = ["verify"]


def verify(module: Module, *, strict: bool = False) -> None:
    """Check that the module is well formed for its release, or raise `VerificationError`.

    What LLVM would get past by dropping or repairing it, such as broken debug info, is a warning
    through the context; with `strict` it is an error too.
    """
    report_problems(find_problems(module), strict)


def find_problems(module: Module) -> Checker:
    module.materialize()
    with paused_collector(), Marks() as marks:
        checker = Checker(module, marks)
        _check_module(checker)
    return checker


def report_problems(checker: Checker, strict: bool = False) -> None:
    module, errors = checker.module, checker.errors
    if strict:
        errors = errors + checker.tolerated + checker.debug_problems
    else:
        _warn(module, "LLVM would repair or overlook this", checker.tolerated)
        _warn(module, "LLVM would drop the debug info", checker.debug_problems)
    if errors:
        raise VerificationError(summarize(errors), errors).within(module._origin.place)


def _warn(module: Module, consequence: str, problems: list[Problem]) -> None:
    if problems:
        place = module._origin.place
        module.context.warn(f"{place + ': ' if place else ''}{consequence}: {summarize(problems)}")


def _check_data_layout(checker: Checker) -> None:
    def require(feature: Span, what: str) -> None:
        checker.fail(f"{checker.release} takes no {what}", unless=feature)

    problem = layout_problem(checker.module.data_layout, require)
    if problem:
        checker.fail(problem)


def _check_module(checker: Checker) -> None:
    _check_data_layout(checker)
    checker.has_logical_pointers = requires_logical_pointers(checker)
    values = checker.module.global_values
    for done, value in enumerate(values):
        checker.enter(value)
        symbols.check_symbol(checker, value)
        if isinstance(value, Function):
            check_function(checker, value)
            if value._blocks:
                checker.context.report_progress("verifying", done, len(values))
                check_body(checker, value)
        elif isinstance(value, GlobalVariable):
            symbols.check_variable(checker, value)
        elif isinstance(value, GlobalAlias):
            symbols.check_alias(checker, value)
        elif isinstance(value, GlobalIFunc):
            symbols.check_ifunc(checker, value)
    symbols.check_alias_cycles(checker)
    check_recoveries(checker)
    checker.enter(None)
    if checker.has_debug_records and checker.has_debug_calls:
        checker.fail("a module cannot have both debug records and calls to llvm.dbg.*")
    symbols.check_comdats(checker)
    check_module_flags(checker)
    check_named_metadata(checker)
    check_reachable_nodes(checker)
