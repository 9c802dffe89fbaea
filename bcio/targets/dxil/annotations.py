"""Dropping the string attributes and the metadata that DXIL's validator does not allow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.attributes import AttributeList, AttributeSet
from bcio.ir.calls import Call
from bcio.ir.debug_info import DILocation
from bcio.ir.instructions import Instruction
from bcio.ir.metadata import MDNode, MDString, MDTuple, Metadata
from bcio.ir.module import Module
from bcio.targets.losses import Losses

_STRING_ATTRIBUTES: Final = ("fp32-denorm-mode", "waveops-include-helper-lanes")
_NAMED: Final = (
    *("llvm.ident", "llvm.module.flags", "dx.version", "dx.valver", "dx.shaderModel"),
    *("dx.entryPoints", "dx.resources", "dx.typeAnnotations", "dx.viewIdState", "dx.counters"),
    *("dx.dxrPayloadAnnotations", "dx.rootSignature", "dx.subobjects", "dx.targetTypes"),
)
# These stay in bare bitcode, and go to the ILDB part of a container.
_DEBUG_PREFIXES: Final = ("llvm.dbg.", "dx.source.", "dx.dbg.")
_ATTACHMENTS: Final = (
    *("dx.precise", "dx.controlflow.hints", "dx.nonuniform"),
    *("range", "alias.scope", "noalias"),
)
_LOOP_HINTS: Final = tuple(f"llvm.loop.unroll.{how}" for how in ("full", "disable", "count"))
_MAX_TBAA_OPERANDS: Final = 3


def filter_annotations(module: Module, losses: Losses) -> None:
    for name in list(module.named_metadata):
        if name not in _NAMED and not name.startswith(_DEBUG_PREFIXES):
            del module.named_metadata[name]
            losses.add(f"named metadata `!{name}`")
    filter = _Filter(losses)
    for function in module.functions:
        function.attributes = filter.attributes(function.attributes)
        for kind, _ in function.attachments:
            function.set_metadata(kind, None)
            losses.add(f"metadata `!{kind}` on a function")
        for instruction in function.instructions:
            if isinstance(instruction, Call):
                instruction.attributes = filter.attributes(instruction.attributes)
            filter.attachments(instruction)


class _Filter:
    def __init__(self, losses: Losses) -> None:
        self.losses = losses
        self._editors: dict[str, Callable[[MDNode], MDNode | None]] = {
            **dict.fromkeys(_ATTACHMENTS, lambda node: node),
            "llvm.loop": self._loop,
            "tbaa": _scalar_tbaa,
        }
        self._edited: dict[tuple[str, MDNode], MDNode | None] = {}

    def attributes(self, old: AttributeList) -> AttributeList:
        function, result, *parameters = map(self._set, (old.function, old.result, *old.parameters))
        return AttributeList.get(old.context, function, result, parameters)

    def attachments(self, instruction: Instruction) -> None:
        for kind, node in instruction.attachments:
            if kind.startswith(_DEBUG_PREFIXES):
                continue
            if (kind, node) not in self._edited:
                edit = self._editors.get(kind)
                self._edited[kind, node] = None if edit is None else edit(node)
            edited = self._edited[kind, node]
            if edited is not node:
                instruction.set_metadata(kind, edited)
            if edited is None:
                self.losses.add(f"metadata `!{kind}`")

    def _set(self, attributes: AttributeSet) -> AttributeSet:
        unknown = [a for a in attributes if a.form == "string" and a.name not in _STRING_ATTRIBUTES]
        for attribute in unknown:
            self.losses.add(f'attribute `"{attribute.name}"`')
        return attributes.remove(*unknown) if unknown else attributes

    def _loop(self, node: MDNode) -> MDNode | None:
        """The node must be itself and at most one hint about unrolling."""
        hints = [each for each in node.operands[1:] if not isinstance(each, DILocation)]
        kept = [hint for hint in hints if _name_of(hint) in _LOOP_HINTS][:1]
        if node.operands == (node, *kept):
            return node
        if not kept:
            return None
        self.losses.add("hint in `!llvm.loop`", len(hints) - 1)
        loop = MDTuple.get(node.context, [None, *kept], is_distinct=True)
        loop.set_operand(0, loop)
        return loop


def _name_of(hint: Metadata | None) -> str:
    first = hint.operands[0] if isinstance(hint, MDNode) and hint.operands else None
    return first.value if isinstance(first, MDString) else ""


def _scalar_tbaa(tag: MDNode) -> MDNode | None:
    """The validator knows no node for the type of a struct, which has more operands."""
    pending, seen = [tag], {tag}
    while pending:
        operands = pending.pop().operands
        if not 1 <= len(operands) <= _MAX_TBAA_OPERANDS:
            return None
        inner = [each for each in operands if isinstance(each, MDNode) and each not in seen]
        seen.update(inner)
        pending += inner
    return tag
