"""What the IR calls on to be printed, parsed and saved. Each layer is imported on first use."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bcio.ir.context import Context
    from bcio.ir.functions import Function
    from bcio.ir.module import Module
    from bcio.ir.services import Source
    from bcio.ir.summary import Summary
    from bcio.ir.types import StructType
    from bcio.releases import Release


class Services:
    """An `ir.services.Provider`."""

    def text_of(self, entity: object) -> str:
        from bcio.text.printer.entities import text_of

        return text_of(entity)

    def brief_text_of(self, entity: object) -> str:
        from bcio.text.printer.entities import brief_text_of

        return brief_text_of(entity)

    def structs_of(self, module: Module) -> list[StructType]:
        from bcio.text.printer.struct_order import identified_structs

        return identified_structs(module)

    def parse(self, text: bytes, name: str, context: Context, release: Release | None) -> Module:
        from bcio.text.parser.module import parse_module

        return parse_module(text, name, context, release)

    def load(self, source: Source) -> Module:
        from bcio.io.loading import load

        return load(source)

    def to_bytes(
        self,
        module: Module,
        target: Release | str | None,
        strict: bool,
        signatures: Module | Source | None,
        verify: bool | None,
    ) -> bytes:
        from bcio.io.saving import to_bytes

        return to_bytes(module, target, strict, signatures, verify)

    def summarize(self, module: Module, old: Summary, is_saved: bool) -> Summary | None:
        from bcio.io.summary import summary_to_print, summary_to_save

        return (summary_to_save if is_saved else summary_to_print)(module, old)

    def read_file(self, source: Source) -> bytes:
        from bcio.io.loading import read_source

        return read_source(source)[0]

    def write_file(self, path: str | os.PathLike[str], data: bytes) -> None:
        from bcio.io.files import write_file

        write_file(path, data)

    def html_of(self, entity: object) -> str:
        from bcio.io.notebook import highlighted_html

        return highlighted_html(self.text_of(entity))

    def dot_of(self, function: Function, shows_code: bool) -> str:
        from bcio.io.dot import write_graph

        pieces: list[str] = []
        write_graph(function, shows_code, pieces.append)
        return "".join(pieces)

    def reduce(self, module: Module) -> Any:
        from bcio.io.pickling import reduce_module

        return reduce_module(module)
