"""Copying functions and variables from one module into another."""

# build: interpret

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar, cast

from bcio.errors import LinkError
from bcio.ir.collector import paused_collector
from bcio.ir.globals import GlobalValue
from bcio.ir.module import Module
from bcio.linker.destination import Destination
from bcio.linker.joining import copy_part, destination_like, scratch_context
from bcio.linker.linking import have_one_form, take_form
from bcio.targets.retarget import retarget

__all__ = ["copy_global", "copy_globals"]

_Global = TypeVar("_Global", bound=GlobalValue)


def copy_global(value: _Global, module: Module, *, recursive: bool = True) -> _Global:
    """Copy a function or a variable into another module, of any release, and give the copy.

    All that it needs and `module` lacks comes too. Without `recursive` that is only declared,
    unless it is local. Symbols meet as in a link: a declaration is filled in, a local one may be
    renamed, and two definitions are a `LinkError` unless one of them may give way.
    """
    return cast(_Global, copy_globals([value], module, recursive=recursive)[0])


def copy_globals(
    values: Iterable[GlobalValue], module: Module, *, recursive: bool = True
) -> list[GlobalValue]:
    """`copy_global` for several of one module, which then share the local things that they use."""
    roots = list(values)
    source = roots[0].module if roots else None
    if not roots:
        return []
    if source is None or any(root.module is not source for root in roots):
        raise LinkError("the globals to copy must all be in one module")
    if source is module:
        raise LinkError(
            f"{roots[0]!r} is in that module already: `Function.clone` copies within it"
        )
    with paused_collector():
        if not have_one_form(source, module):
            part = destination_like(source, scratch_context(module.context))
            roots = copy_part(part, roots, source, recursive)
            part.module.origin.place, source = source.origin.place, part.finish()
            take_form(source, module, retarget)
            if any(root.module is not source for root in roots):
                raise LinkError(f"a global to copy does not survive conversion to {module.release}")
        destination = Destination(module)
        copies = copy_part(destination, roots, source, recursive)
        names = [copy.name for copy in copies]
        destination.finish()
    # An appending array is made anew at the end.
    return [module.get_value(name) or copy for name, copy in zip(names, copies, strict=True)]
