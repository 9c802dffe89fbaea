"""Leaving out of a module what bcio does not know, so that the rest can be written."""

from __future__ import annotations

from bcio.ir.attributes import AttributeSet
from bcio.ir.debug_info import DINode, new_node
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import Metadata, UnknownNode
from bcio.ir.module import Module
from bcio.reader.places import block_name
from bcio.records.generated.attributes import BY_CODE
from bcio.releases import newer_release

__all__ = ["drop_unknown"]


def drop_unknown(module: Module) -> list[str]:
    """Remove what bcio does not know from a module of a newer LLVM, and list it.

    That is blocks, records, operands, attributes and metadata. Each also gives a warning, since
    bcio cannot tell what it meant. An unknown instruction, constant or type is still an error.
    """
    module.materialize()
    origin = module.origin
    dropper = _Dropper(module)
    dropper.remap_module()
    for variable in module.global_variables:
        variable.attributes = dropper.map_attribute_set(variable.attributes)
    blocks = [block_name(block.id) for block in origin.foreign_blocks]
    dropped = list(dict.fromkeys([*blocks, *origin.unknown_parts, *dropper.dropped]))
    origin.foreign_blocks, origin.unknown_parts = [], []
    for what in dropped:
        module.warn(f"dropping {what}")
    if dropped and module._summary is not None:
        module._summary.is_stale = True
    if newer_release(module.producer):
        # What is left is a module of the newest release that bcio knows.
        module.producer = None
    return dropped


class _Dropper(ValueMapper):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.dropped: list[str] = []

    def map_attribute_set(self, attributes: AttributeSet) -> AttributeSet:
        unknown = [a for a in attributes if a.form != "string" and a.code not in BY_CODE]
        self.dropped += [f"attribute {each.code}" for each in unknown]
        return attributes.remove(*unknown)

    def substitute_metadata(self, metadata: Metadata) -> Metadata | None:
        if isinstance(metadata, UnknownNode):
            self.dropped.append(f"metadata record {metadata.code}")
            return None
        if not isinstance(metadata, DINode) or metadata._kind.is_variadic:
            return metadata
        kind, scalars = metadata._kind, metadata._scalars
        known = len(kind.default_scalars)
        if len(scalars) == known:
            return metadata
        if any(scalars[known:]):
            self.dropped.append(f"further operands of {kind.name}")
        operands, is_distinct = metadata._operands, metadata.is_distinct
        return new_node(self.context, kind, operands, scalars[:known], is_distinct)
