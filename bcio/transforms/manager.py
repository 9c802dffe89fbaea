"""Running a pipeline of passes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack

from bcio.errors import BcioError, PassError
from bcio.ir.collector import paused_collector
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.support.strings import quote_name
from bcio.transforms.registry import Pass, describe_failure, find_pass

__all__ = ["run_passes"]

#: Wraps each run of a pass on a function or a module, to time it or to look at the result.
Instrument = Callable[[Pass, Function | Module], AbstractContextManager[object]]

# LLVM's pipelines say what each pass runs on, which bcio knows anyway.
_NESTING = re.compile(r"\b(?:module|function)\(|\)")


def run_passes(module: Module, passes: str | Iterable[str]) -> bool:
    """Run passes in order, named in a list or as "a,b". The result says if any changed the module.

    Remarks go to the context's diagnostic handler, and its `pass_gate` may skip a pass.
    """
    return run_pipeline(module, parse_pipeline(passes), [])


def parse_pipeline(passes: str | Iterable[str]) -> list[Pass]:
    names = _NESTING.sub("", passes if isinstance(passes, str) else ",".join(passes)).split(",")
    return [find_pass(name.strip()) for name in names if name.strip()]


def run_pipeline(module: Module, pipeline: list[Pass], instruments: list[Instrument]) -> bool:
    has_changed = False
    with paused_collector():
        for step in pipeline:
            units: list[Function | Module] = [module]
            if not step.is_on_module:
                units = [function for function in module.functions if not function.is_declaration]
            for done, unit in enumerate(units):
                module.context.report_progress(f"running {step.name}", done, len(units))
                if _should_run(step, unit):
                    has_changed |= _run(step, unit, instruments)
    return has_changed


def describe(unit: Function | Module) -> str:
    return "the module" if isinstance(unit, Module) else f"function @{quote_name(unit.name)}"


def _should_run(step: Pass, unit: Function | Module) -> bool:
    # An earlier run of the pass may have erased this function.
    if isinstance(unit, Function) and (unit.module is None or unit.is_declaration):
        return False
    if step.is_required:
        return True
    if step.skips_optnone and isinstance(unit, Function) and "optnone" in unit.attributes.function:
        return False
    gate = unit.context.pass_gate
    return gate is None or gate(step.name, describe(unit))


def _run(step: Pass, unit: Function | Module, instruments: list[Instrument]) -> bool:
    with ExitStack() as stack:
        for instrument in instruments:
            stack.enter_context(instrument(step, unit))
        try:
            return step.run(unit) is not False
        except BcioError as error:
            raise error.within(f"pass {step.name} on {describe(unit)}") from None
        except Exception as error:
            if not step.is_plugin:
                raise
            failure = PassError(describe_failure(error))
            raise failure.within(f"pass {step.name} on {describe(unit)}") from error
