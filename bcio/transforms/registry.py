"""The passes that can be run by name: bcio's own, and those of plugins."""

from __future__ import annotations

import difflib
import importlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final, TypeVar

from bcio.errors import PassError
from bcio.ir.functions import Function
from bcio.ir.module import Module

__all__ = ["function_pass", "module_pass"]

ENTRY_POINT_GROUP: Final = "bcio.passes"
_PACKAGE: Final = os.path.dirname(os.path.dirname(__file__)) + os.sep

_OnFunction = TypeVar("_OnFunction", bound=Callable[[Function], bool | None])
_OnModule = TypeVar("_OnModule", bound=Callable[[Module], bool | None])


@dataclass(frozen=True)
class Pass:
    """`run` takes a function with a body, or a module, and says whether it changed it."""

    name: str
    description: str
    run: Callable[[Any], bool | None]
    is_on_module: bool = False
    #: Whether it runs even on `optnone` functions and past the bisect limit.
    is_required: bool = False
    skips_optnone: bool = True
    is_plugin: bool = False


def _imported(path: str) -> Callable[[Any], bool]:
    module, _, name = path.partition(":")
    return lambda unit: getattr(importlib.import_module(f"bcio.transforms.{module}"), name)(unit)


_passes: Final = {
    each.name: each
    for each in [
        Pass(
            "strip-pointer-casts",
            "Shorten chains of pointer casts, and call functions without casting them.",
            _imported("strip_pointer_casts:strip_casts"),
            # Unoptimised code is where the casts are, and a debugger sees no difference.
            skips_optnone=False,
        ),
        Pass(
            "strip-debug",
            "Remove debug info.",
            _imported("strip:strip_debug_info"),
            is_on_module=True,
        ),
        Pass(
            "strip",
            "Remove debug info, and the names of local values, local symbols and structs.",
            _imported("strip:strip_symbols"),
            is_on_module=True,
        ),
        Pass(
            "internalize",
            "Give internal linkage to every definition that --keep does not name.",
            _imported("internalize:internalize"),
            is_on_module=True,
        ),
        Pass(
            "globaldce",
            "Remove the functions and variables that no exported definition leads to.",
            _imported("globaldce:remove_dead_globals"),
            is_on_module=True,
        ),
        Pass(
            "mem2reg",
            "Keep in registers the allocas that are only loaded and stored.",
            _imported("mem2reg:promote_allocas"),
        ),
        Pass(
            "dce",
            "Remove unused instructions that have no effect.",
            _imported("dce:remove_dead_code"),
        ),
        Pass(
            "always-inline",
            "Inline the calls that are marked `alwaysinline`.",
            _imported("always_inline:inline_marked_calls"),
            is_on_module=True,
        ),
        Pass(
            "deadargelim",
            "Drop unused arguments, results and varargs of local functions.",
            _imported("deadargelim:remove_dead_arguments"),
            is_on_module=True,
        ),
        Pass(
            "argpromotion",
            "Pass loaded values to local functions in the place of pointers.",
            _imported("argpromotion:promote_arguments"),
            is_on_module=True,
        ),
        Pass(
            "function-attrs",
            "Infer nounwind, norecurse, memory effects and captures.",
            _imported("function_attrs:infer_attributes"),
            is_on_module=True,
        ),
        Pass(
            "mergefunc",
            "Merge functions that are equal.",
            _imported("mergefunc:merge_functions"),
            is_on_module=True,
        ),
        Pass(
            "forward-loads",
            "Replace a load by the value that was last stored or loaded there.",
            _imported("forward_loads:forward_loads"),
        ),
        Pass(
            "dse",
            "Remove stores that are overwritten or never read.",
            _imported("dse:remove_dead_stores"),
        ),
        Pass(
            "objc-arc",
            "Remove and simplify Objective-C reference counting.",
            _imported("arc.optimize:optimize"),
        ),
        Pass(
            "objc-arc-expand",
            "Use the argument of an ARC call in the place of its result.",
            _imported("arc.expand:expand"),
        ),
        Pass(
            "objc-arc-contract",
            "Fuse ARC calls into the runtime's combined entry points.",
            _imported("arc.contract:contract"),
        ),
        Pass(
            "objc-arc-apelim",
            "Remove needless autorelease pools from global constructors.",
            _imported("arc.autorelease_pools:eliminate_pools"),
            is_on_module=True,
        ),
    ]
}


def function_pass(name: str, *, required: bool = False) -> Callable[[_OnFunction], _OnFunction]:
    """Register the decorated function as a pass over each function that has a body.

    It returns False if it changed nothing. The first line of its docstring describes it. Unless it
    is `required`, it skips `optnone` functions and obeys the context's pass gate.
    """

    def register(run: _OnFunction) -> _OnFunction:
        _add(Pass(name, _summary_of(run), run, False, required, is_plugin=True))
        return run

    return register


def module_pass(name: str, *, required: bool = False) -> Callable[[_OnModule], _OnModule]:
    """Like `function_pass`, but the decorated function takes the whole module."""

    def register(run: _OnModule) -> _OnModule:
        _add(Pass(name, _summary_of(run), run, True, required, is_plugin=True))
        return run

    return register


def load_plugin(path: str) -> list[str]:
    """Run a Python file, whose decorators register its passes, and give their names."""
    import runpy

    before = set(_passes)
    try:
        runpy.run_path(path, run_name="bcio_plugin")
    except Exception as error:
        raise PassError(f"the plugin {path} failed to load: {describe_failure(error)}") from error
    return [name for name in _passes if name not in before]


def remove_passes(names: list[str]) -> None:
    for name in names:
        _passes.pop(name, None)


def describe_failure(error: Exception) -> str:
    """An exception from a plugin in one line, with the place that raised it."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((_PACKAGE, "<"))]
    place = f" at {theirs[-1].filename}:{theirs[-1].lineno}" if theirs else ""
    return f"{type(error).__name__}{place}: {error}"


def all_passes() -> list[Pass]:
    _load_entry_points()
    return list(_passes.values())


def find_pass(name: str) -> Pass:
    if name not in _passes:
        _load_entry_points()
    if name not in _passes:
        nearest = difflib.get_close_matches(name, _passes, n=1, cutoff=0.5)
        hint = f"did you mean {nearest[0]!r}?" if nearest else "bcio has " + ", ".join(_passes)
        raise PassError(f"unknown pass {name!r}; {hint}")
    return _passes[name]


def _summary_of(run: object) -> str:
    return (run.__doc__ or "").strip().partition("\n")[0]


def _add(new: Pass) -> None:
    if not new.name or set(new.name) & set(",() "):
        raise PassError(f"{new.name!r} cannot be the name of a pass")
    if new.name in _passes:
        raise PassError(f"there is a pass named {new.name!r} already")
    _passes[new.name] = new


def _load_entry_points() -> None:
    """Importing a plugin registers its passes, and importing it again does nothing."""
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            entry.load()
        except Exception as error:
            failure = describe_failure(error)
            raise PassError(f"the plugin {entry.value} failed to load: {failure}") from error
