"""The way up from the IR to the printer, the parser and the writer, which it must not import.

`bcio/__init__.py` installs the provider, so that `str(value)` and `module.save` work.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Final, Protocol

from bcio.errors import IRError

if TYPE_CHECKING:
    from bcio.ir.context import Context
    from bcio.ir.functions import Function
    from bcio.ir.module import Module
    from bcio.ir.summary import Summary
    from bcio.ir.types import StructType
    from bcio.releases import Release

#: A file, as its path or as its bytes.
Source = str | os.PathLike[str] | bytes | bytearray | memoryview


class Provider(Protocol):
    def text_of(self, entity: object) -> str: ...

    def brief_text_of(self, entity: object) -> str: ...

    def structs_of(self, module: Module) -> list[StructType]: ...

    def parse(
        self, text: bytes, name: str, context: Context, release: Release | None
    ) -> Module: ...

    def load(self, source: Source) -> Module: ...

    def to_bytes(
        self,
        module: Module,
        target: Release | str | None,
        strict: bool,
        signatures: Module | Source | None,
        verify: bool | None,
    ) -> bytes: ...

    def summarize(self, module: Module, old: Summary, is_saved: bool) -> Summary | None: ...

    def read_file(self, source: Source) -> bytes: ...

    def write_file(self, path: str | os.PathLike[str], data: bytes) -> None: ...

    def html_of(self, entity: object) -> str: ...

    def dot_of(self, function: Function, shows_code: bool) -> str: ...

    def reduce(self, module: Module) -> Any: ...


_installed: Final[list[Provider]] = []


def install(provider: Provider) -> None:
    _installed[:] = [provider]


def provider() -> Provider:
    return _installed[0]


def text_of(entity: object) -> str:
    """The IR text of a module or of anything in one."""
    return provider().text_of(entity)


def summary_of(module: Module, *, is_saved: bool) -> Summary | None:
    """The file's ThinLTO summary while that is true of the module, and else a new one."""
    summary = module._summary
    if summary is None or not (summary.is_stale or module.is_edited):
        return summary
    return provider().summarize(module, summary, is_saved)


def unpicklable(what: str) -> IRError:
    """A copy would not be known to its context or its operands, so none is made."""
    return IRError(
        f"{what} cannot be pickled or copied apart from its module: "
        "pass the module, and names or text for what is in it"
    )
