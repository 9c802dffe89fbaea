"""What the IR calls on to be printed, saved and copied. Each layer is imported on first use."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from bcio.ir import services

_PROVIDERS = {
    "brief": "text.printer.entities:brief_text_of",
    "parse": "text.parser.module:parse_module",
    "to_bytes": "saving:to_bytes",
    "write_file": "files:write_file",
    "reduce": "pickling:reduce_module",
    "clone": "pickling:clone_module",
    "structs": "text.printer.struct_order:identified_structs",
}


def _text(entity: object) -> str:
    from bcio.ir.module import Module
    from bcio.text.printer.entities import text_of

    if isinstance(entity, Module) and entity._summary is not None:
        from bcio.saving import drop_stale_summary

        drop_stale_summary(entity)
    return text_of(entity)


def _imported(path: str) -> Callable[..., object]:
    module, _, name = path.partition(":")
    return lambda *arguments: getattr(import_module(f"bcio.{module}"), name)(*arguments)


def install() -> None:
    services.provide("text", _text)
    for name, path in _PROVIDERS.items():
        services.provide(name, _imported(path))
