"""Metadata blocks, of the module and of functions, and the names of the kinds."""

# build: optimise

from __future__ import annotations

from typing import Final

from bcio.bitstream.writer import StreamWriter
from bcio.errors import TargetError
from bcio.ir.debug_info import DINode
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalObject
from bcio.ir.metadata import (
    Attachments,
    DIArgList,
    MDString,
    MDTuple,
    Metadata,
    ValueAsMetadata,
    integer_in,
)
from bcio.records.generated import blocks, debug_nodes
from bcio.records.generated import metadata as records
from bcio.records.generated.debug_codecs import ENCODERS
from bcio.records.kinds import NodeField, NodeKind
from bcio.records.runtime import MASK64
from bcio.records.values import order_accessors
from bcio.releases import Release, release_at
from bcio.support import strings
from bcio.writer.abbreviations import enter
from bcio.writer.metadata_order import MODULE
from bcio.writer.output import DROP_ADVICE, Output

_ENCODERS: Final = ENCODERS
_FILE: Final = debug_nodes.FILE
_PROPERTY: Final = debug_nodes.OBJC_PROPERTY


class MetadataWriter:
    def __init__(self, out: Output) -> None:
        self.out = out
        self.stream = out.stream
        self.order = out.ids.metadata
        self._may_exceed_release: bool | None = None
        self._missing_fields: dict[NodeKind, list[NodeField]] = {}

    def write_kinds(self) -> None:
        out = self.out
        enter(out, blocks.METADATA_KIND if out.release.has_metadata_kind_block else blocks.METADATA)
        for name, kind_id in out.ids.kind_ids.items():
            self.stream.record(records.KIND, records.encode_kind(kind_id, name))
        self.stream.leave()

    def write_module_block(self) -> None:
        out, named = self.out, self.out.module.named_metadata
        shared = self.order.owned_by(MODULE)
        if not shared and not named:
            return
        enter(out, blocks.METADATA)
        self._write_all(shared)
        for name, nodes in named.items():
            self.stream.record(records.NAME, records.encode_name(name))
            node_ids = [self.order.id_of(node) for node in nodes]
            self.stream.record(records.NAMED_NODE, records.encode_named_node(node_ids))
        for value in out.ids.globals:
            is_body = isinstance(value, Function) and not value.is_declaration
            if isinstance(value, GlobalObject) and value.attachments and not is_body:
                code = records.GLOBAL_DECL_ATTACHMENT
                out.require(blocks.METADATA, code, f"metadata on a global such as {value!r}")
                pairs = self.attachment_pairs(value.attachments)
                operands = records.encode_global_decl_attachment(out.ids.value_id(value), pairs)
                self.stream.record(code, operands)
        self.stream.leave()

    def write_function_block(self, owner: int, local: list[Metadata]) -> None:
        """`local` is what wraps the function's own values. It gets its ids here."""
        owned = self.order.owned_by(owner)
        if not owned and not local:
            return
        self.order.number_from(self.order.shared_count + len(owned), local)
        enter(self.out, blocks.METADATA)
        self._write_all(owned + local)
        self.stream.leave()

    def attachment_pairs(self, attachments: Attachments) -> list[int]:
        pairs = []
        for kind, node in attachments:
            pairs.append(self.out.ids.kind_ids[kind])
            pairs.append(self.order.id_of(node))
        return pairs

    def _write_all(self, everything: list[Metadata]) -> None:
        texts = []
        for first in everything:
            if not isinstance(first, MDString):
                break
            texts.append(first.value)
        self._write_strings(texts)
        for at in range(len(texts), len(everything)):
            metadata = everything[at]
            if isinstance(metadata, DINode):
                self.stream.record(metadata._kind.code, self._debug_node(metadata))
            elif isinstance(metadata, MDTuple):
                code = records.DISTINCT_NODE if metadata._is_distinct else records.NODE
                self.stream.record(code, records.encode_node(self._refs(metadata._operands)))
            elif isinstance(metadata, ValueAsMetadata):
                ids, value = self.out.ids, metadata._value
                value_id = ids.value_id(value)
                self.stream.record(
                    records.VALUE, records.encode_value(ids.type_id(value._type), value_id)
                )
            elif isinstance(metadata, DIArgList):
                self.out.require(blocks.METADATA, records.ARG_LIST, "DIArgList")
                arguments = [self.order.id_of(each) for each in metadata.arguments]
                self.stream.record(records.ARG_LIST, records.encode_arg_list(arguments))
            else:
                raise TargetError(
                    f"cannot write {metadata!r}: bcio does not know this record, "
                    f"so it cannot tell which of its operands are ids; {DROP_ADVICE}"
                )

    def _write_strings(self, texts: list[str]) -> None:
        if not self.out.release.has_bulk_metadata_strings:
            for text in texts:
                self.stream.record(records.STRING_OLD, records.encode_string_old(text))
        elif texts:
            encoded = [strings.encode(text) for text in texts]
            sizes = StreamWriter()
            for data in encoded:
                sizes.vbr(len(data), 6)
            sizes.align()
            head = sizes.getvalue()
            operands = records.encode_strings(len(texts), len(head))
            self.stream.record(records.STRINGS, operands, head + b"".join(encoded))

    def _refs(self, operands: tuple[Metadata | None, ...]) -> list[int]:
        order = self.order
        return [0 if operand is None else order.id_of(operand) + 1 for operand in operands]

    def _debug_node(self, node: DINode) -> list[int]:
        kind = node._kind
        version = self.version_for(node)
        inline = self.order.inline_operands(node)
        refs = self._refs(node._operands) if inline is None else self._inline_refs(node, inline)
        operands = _ENCODERS[kind.code](node._is_distinct, refs, node._scalars, version)
        if kind is _FILE and node["source"] == "" and not self.out.release.prints_empty_source:
            operands[-1] = 0
        is_property = kind is _PROPERTY
        return order_accessors(operands, self.out.release) if is_property else operands

    def _inline_refs(self, node: DINode, inline: tuple[int, ...]) -> list[int]:
        refs = []
        for at, operand in enumerate(node._operands):
            if operand is None:
                refs.append(0)
            elif at not in inline:
                refs.append(self.order.id_of(operand) + 1)
            else:
                number = integer_in(operand)
                if number is None:
                    raise TargetError(
                        f"{self.out.release} needs a constant for {operand!r} in {node!r}"
                    )
                refs.append(~(number.signed & MASK64))
        return refs

    def version_for(self, node: DINode) -> int:
        """The release whose layout the node takes: the module's, unless it is a vendor's."""
        kind, release = node._kind, self.out.release
        missing = self._missing_fields.get(kind)
        if missing is None:
            kind.require(release, kind.name)
            absent = [f for f in kind.fields if not f.has(release) and f.style != "hidden"]
            missing = self._missing_fields[kind] = absent
        version = release.version
        for field in missing:
            if node._is_set(field):
                version = min(max(version, field.since), field.until)
                if not self._may_take_layout(node, release_at(version)):
                    field.require(release, f"`{field.name}` in {kind.name}")
        known = len(kind.default_scalars)
        if len(node._scalars) > known and not kind.is_variadic and any(node._scalars[known:]):
            raise TargetError(
                f"cannot write {node!r}: it has operands that bcio does not know, "
                f"which may be ids; {DROP_ADVICE}"
            )
        return version

    def _may_take_layout(self, node: DINode, other: Release) -> bool:
        kind = node._kind
        if self._may_exceed_release is None:
            self._may_exceed_release = self.out.may_exceed_release()
        is_alike = kind.layout_for(other).inline == (self.order.inline_operands(node) or ())
        if not (self._may_exceed_release and is_alike):
            return False
        return all(f.has(other) or f.style == "hidden" or not node._is_set(f) for f in kind.fields)
