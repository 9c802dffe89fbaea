"""Verifying a module before it is converted, and after."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from bcio.analysis.verifier.module import find_problems, report_problems
from bcio.analysis.verifier.problems import summarize
from bcio.errors import BcioError, TargetError
from bcio.ir.module import Module
from bcio.targets.losses import Losses


@contextmanager
def verified(module: Module, goal: str, losses: Losses, *, is_same: bool) -> Iterator[None]:
    """Around a conversion: its steps may take valid input for granted, and their result is valid.

    `is_same` says that the module is in its target's form already, so that once is enough.
    """
    before = find_problems(module)
    report_problems(before)
    try:
        yield
    except (BcioError, MemoryError):
        raise
    except Exception as error:
        # Broken debug info is the one fault that gets past the verifier.
        if not before.debug_problems:
            raise
        why = f"its debug info is broken: {summarize(before.debug_problems)}"
        raise _refusal(module, goal, why) from error
    if is_same:
        return
    after = find_problems(module)
    if after.errors:
        raise _refusal(module, goal, f"it would reject the result: {summarize(after.errors)}")
    if after.debug_problems and not before.debug_problems:
        losses.add(f"debug info: all, since {goal} rejects it: {after.debug_problems[0].message}")


def _refusal(module: Module, goal: str, why: str) -> BcioError:
    return TargetError(f"cannot convert to {goal}: {why}").within(module.origin.place)
