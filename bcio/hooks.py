"""What the IR calls on to be printed and saved. Each imports its layer on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bcio.files import write_file
from bcio.ir import services

if TYPE_CHECKING:
    from bcio.ir.module import Module
    from bcio.releases import Release


def _text(entity: object) -> str:
    from bcio.ir.module import Module
    from bcio.text.printer.entities import text_of

    if isinstance(entity, Module) and entity._summary is not None:
        from bcio.saving import drop_stale_summary

        drop_stale_summary(entity)
    return text_of(entity)


def _brief(entity: object) -> str:
    from bcio.text.printer.entities import brief_text_of

    return brief_text_of(entity)


def _to_bytes(module: Module, target: Release | str | None, strict: bool) -> bytes:
    from bcio.saving import to_bytes

    return to_bytes(module, target, strict)


def _reduce(module: Module) -> object:
    from bcio.pickling import reduce_module

    return reduce_module(module)


def install() -> None:
    services.provide("text", _text)
    services.provide("brief", _brief)
    services.provide("to_bytes", _to_bytes)
    services.provide("write_file", write_file)
    services.provide("reduce", _reduce)
