"""The constants that metadata mentions."""

from __future__ import annotations

from collections.abc import Callable

from bcio.ir.constants import Constant
from bcio.ir.metadata import Metadata, ValueAsMetadata
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.targets.metadata_graph import Rewriter


class MetadataConverter(Rewriter):
    """Local values need nothing done: they change type in place, within their wrappers."""

    def __init__(self, module: Module, convert: Callable[[Value], Value]) -> None:
        super().__init__(module)
        self._convert = convert
        self._converted: set[Value] = set()

    def substitute(self, old: Metadata) -> Metadata:
        if not isinstance(old, ValueAsMetadata):
            return old
        if not isinstance(old.value, Constant) or old.value in self._converted:
            return old
        value = self._convert(old.value)
        self._converted.add(value)
        return old if value is old.value else ValueAsMetadata.get(value)
