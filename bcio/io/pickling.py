"""Modules are pickled as bitcode, with the little that a bitstream does not hold."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from typing import Any, Final

from bcio.ir.context import Context
from bcio.ir.diagnostics import default_handler
from bcio.ir.module import Module
from bcio.reader.file import find_modules
from bcio.reader.module import read_module
from bcio.releases import Release
from bcio.writer.file import encode_modules

_OF_MODULE: Final = ("name", "producer", "source_filename", "_has_opaque_pointers")
_OF_CONTEXT: Final = ("discard_value_names", "unique_debug_types")
# Reading the new bitstream fills these in.
_READ_ANEW: Final = ("bitcode", "index", "foreign_blocks", "unknown_parts")


def reduce_module(module: Module) -> tuple[Callable[..., Module], tuple[object, ...]]:
    """The copy gets a context of its own, without the handlers: they seldom can be pickled."""
    return restore_module, _flatten(module)


def restore_module(bitcode: bytes, release: str, state: dict[str, dict[str, Any]]) -> Module:
    """Pickles name this function, so its name and parameters must stay."""
    # Whatever reading has to say was said when the original was read.
    context = Context(diagnostic_handler=lambda diagnostic: None, **state["context"])
    place = state["origin"]["place"]
    module = read_module(find_modules(bitcode)[0], context, "", place, Release.get(release))
    context.diagnostic_handler = default_handler
    for owner, values in ((module, state["module"]), (module._origin, state["origin"])):
        for name, value in values.items():
            setattr(owner, name, value)
    module._note_unedited()
    # Or else it would be saved unchecked, as a file that a compiler wrote is.
    if state.get("history", {}).get("is_edited"):
        module._edits += 1
    return module


def _flatten(module: Module) -> tuple[bytes, str, dict[str, dict[str, Any]]]:
    origin = module._origin
    kept = [field.name for field in fields(origin) if field.name not in _READ_ANEW]
    state = {
        "module": {name: getattr(module, name) for name in _OF_MODULE},
        "context": {name: getattr(module.context, name) for name in _OF_CONTEXT},
        "origin": {name: getattr(origin, name) for name in kept},
        "history": {"is_edited": module.is_edited or not origin.bitcode},
    }
    return encode_modules([module]), module.release.name, state
