"""Metadata blocks, of the module and of functions."""

# build: optimise

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.bitstream.cursor import END, Cursor, read_vbr6_run
from bcio.errors import BcioError, FormatError
from bcio.ir.constants import ConstantInt
from bcio.ir.debug_info import DINode, new_node
from bcio.ir.globals import GlobalObject
from bcio.ir.metadata import (
    Attachments,
    DIArgList,
    MDNode,
    MDString,
    MDTuple,
    Metadata,
    UnknownNode,
    ValueAsMetadata,
)
from bcio.ir.shared_types import share_debug_types
from bcio.ir.types import Type
from bcio.reader.old_debug_info import settle_expression, settle_import, settle_subprogram
from bcio.reader.places import located
from bcio.reader.state import ModuleState, Placeholder
from bcio.records.generated import blocks, debug_nodes
from bcio.records.generated import metadata as records
from bcio.records.generated.debug_codecs import DECODERS
from bcio.records.kinds import NodeKind
from bcio.records.values import order_accessors
from bcio.support import strings

_NO_OPERANDS: Final[tuple[Metadata | None, ...]] = ()
_CODES: Final = range(max(debug_nodes.BY_CODE) + 1)
_KINDS: Final = [debug_nodes.BY_CODE.get(code) for code in _CODES]
_DECODERS: Final = DECODERS
_SUBPROGRAM: Final = debug_nodes.SUBPROGRAM
_EXPRESSION: Final = debug_nodes.EXPRESSION
_PROPERTY: Final = debug_nodes.OBJC_PROPERTY
_IMPORT: Final = debug_nodes.IMPORTED_ENTITY
_FILE: Final = debug_nodes.FILE
_SOURCE: Final = debug_nodes.FILE.by_name["source"].index
_FILE_WITH_SOURCE: Final = 6


class _Unfinished:
    """A node that refers to metadata that comes later. `refs` are as `debug_codecs` gives them."""

    def __init__(self, node: MDNode, refs: list[int], cursor: Cursor) -> None:
        self.node = node
        self.refs = refs
        self.code = cursor.code
        self.position = cursor.start
        #: Up to LLVM 3.5 a node held values directly. These are they, by operand.
        self.values: dict[int, ValueAsMetadata] | None = None


class MetadataReader:
    """Reads the metadata blocks of one scope. `finish` must follow."""

    def __init__(self, state: ModuleState) -> None:
        self.state = state
        self.context = state.context
        self.table = state.metadata
        #: Wrappers of local values that are not defined yet. The function's reader binds them.
        self.unbound: list[ValueAsMetadata] = []
        self.unfinished: list[_Unfinished] = []
        self.first_unshared = len(self.table)
        self.name = ""
        self.named: list[tuple[str, list[int]]] = []
        self.attached: list[records.GlobalDeclAttachment] = []

    def read(self, cursor: Cursor) -> None:
        cursor.enter()
        while (code := cursor.next_record()) != END:
            kind = _KINDS[code] if code < len(_KINDS) else None
            if kind is not None:
                self.debug_node(kind, cursor)
            elif code == records.NODE or code == records.DISTINCT_NODE:
                node = MDTuple(self.context, _NO_OPERANDS, code == records.DISTINCT_NODE)
                self.add_node(node, records.decode_node(cursor.operands), cursor)
            else:
                _READERS.get(code, _unknown)(self, cursor)

    def finish(self) -> None:
        for entry in self.unfinished:
            node = entry.node
            try:
                node._operands = self.operands(entry.refs)
            except BcioError as error:
                raise located(error, blocks.METADATA, entry.code, entry.position) from None
            if entry.values:
                merged = [entry.values.get(at, each) for at, each in enumerate(node._operands)]
                node._operands = tuple(merged)
            # A node that holds itself cannot be equal to another, and LLVM makes it distinct.
            node._is_distinct = node._is_distinct or node in node._operands
            node._intern()
        self.unfinished = []
        if self.context.unique_debug_types:
            share_debug_types(self.state.module, self.table, self.first_unshared)
            self.first_unshared = len(self.table)
        named = self.state.module._named_metadata
        for name, node_ids in self.named:
            named.setdefault(name, []).extend([self.state.node(each) for each in node_ids])
        for record in self.attached:
            value = self.state.constant(record.value)
            if isinstance(value, GlobalObject):
                value._attachments += read_attachments(self.state, record.kinds_and_nodes, 0)

    def debug_node(self, kind: NodeKind, cursor: Cursor) -> None:
        ops = cursor.operands
        if kind is _EXPRESSION:
            ops = settle_expression(ops, self.state.release)
        elif kind is _PROPERTY:
            ops = order_accessors(ops, self.state.release)
        elif kind is _IMPORT:
            ops = settle_import(ops, self.state.release)
        refs, scalars, layout = _DECODERS[kind.code](ops)
        if layout < 0:
            _unknown(self, cursor)
            return
        if len(scalars) > len(kind.default_scalars) and not kind.is_variadic:
            self.state.warn(f"{kind.name} has operands unknown to bcio, which are shown by number")
        if layout > 0 and kind is _SUBPROGRAM:
            scalars = settle_subprogram(scalars, self.state.release)
        node = new_node(self.context, kind, _NO_OPERANDS, scalars, ops[0] & 1 != 0)
        self.add_node(node, refs, cursor)
        if kind is _FILE and len(ops) == _FILE_WITH_SOURCE and refs[_SOURCE] == 0:
            self.keep_empty_source(node)

    def keep_empty_source(self, file: DINode) -> None:
        """Older releases store an empty source as null, and tell it from none by the length."""
        if file._operands:
            self.table[-1] = file.replace(source="")

    def add_node(self, node: MDNode, refs: list[int], cursor: Cursor) -> None:
        known = len(self.table)
        for ref in refs:
            if ref > known:
                self.unfinished.append(_Unfinished(node, refs, cursor))
                self.table.append(node)
                return
        node._operands = self.operands(refs)
        self.table.append(node._intern())

    def operands(self, refs: list[int]) -> tuple[Metadata | None, ...]:
        return tuple(self.operand(ref) for ref in refs)

    def operand(self, ref: int) -> Metadata | None:
        if ref == 0:
            return None
        if ref < 0:
            return ValueAsMetadata.get(ConstantInt.get(self.context.i64, ~ref))
        return self.state.any_metadata(ref - 1)

    def wrap(self, type: Type, value_id: int) -> ValueAsMetadata:
        values = self.state.values
        if type.kind in ("void", "metadata", "label", "function"):
            raise FormatError(f"metadata cannot hold a value of type {type}")
        if value_id >= len(values):
            wrapper = ValueAsMetadata(Placeholder(type, value_id))
            self.unbound.append(wrapper)
            return wrapper
        if values[value_id]._type is not type:
            raise FormatError(f"value {value_id} does not have type {type}")
        return ValueAsMetadata.get(values[value_id])


def read_attachments(state: ModuleState, pairs: list[int], start: int) -> Attachments:
    if (len(pairs) - start) % 2:
        raise FormatError("an attachment has a kind and no node")
    return tuple(
        [(state.kind(pairs[at]), state.node(pairs[at + 1])) for at in range(start, len(pairs), 2)]
    )


def _strings(reader: MetadataReader, cursor: Cursor) -> None:
    record = records.Strings(cursor.operands)
    blob = cursor.blob or b""
    if record.offset > len(blob) or record.count * 6 > record.offset * 8:
        raise FormatError(f"{record.count} strings do not fit their blob")
    at = record.offset
    for size in read_vbr6_run(blob[:at], record.count):
        if at + size > len(blob):
            raise FormatError("a string runs past the end of its blob")
        reader.table.append(MDString.get(reader.context, strings.decode(blob[at : at + size])))
        at += size


def _old_string(reader: MetadataReader, cursor: Cursor) -> None:
    reader.table.append(MDString.get(reader.context, records.decode_string_old(cursor.operands)))


def _value(reader: MetadataReader, cursor: Cursor) -> None:
    record = records.Value(cursor.operands)
    reader.table.append(reader.wrap(reader.state.type(record.type), record.value))


def _argument_list(reader: MetadataReader, cursor: Cursor) -> None:
    arguments = []
    for metadata_id in records.decode_arg_list(cursor.operands):
        argument = reader.state.any_metadata(metadata_id)
        if not isinstance(argument, ValueAsMetadata):
            raise FormatError(f"metadata {metadata_id} is not a value")
        arguments.append(argument)
    reader.table.append(DIArgList.get(reader.context, arguments))


def _old_node(reader: MetadataReader, cursor: Cursor) -> None:
    pairs = records.decode_old_node(cursor.operands)
    refs = []
    for at in range(0, len(pairs) - 1, 2):
        type = reader.state.type(pairs[at])
        refs.append(pairs[at + 1] + 1 if type.kind == "metadata" else 0)
    node = MDTuple(reader.context, _NO_OPERANDS, False)
    reader.unfinished.append(_Unfinished(node, refs, cursor))
    reader.unfinished[-1].values = {
        at // 2: reader.wrap(reader.state.type(pairs[at]), pairs[at + 1])
        for at in range(0, len(pairs) - 1, 2)
        if reader.state.type(pairs[at]).kind not in ("metadata", "void")
    }
    reader.table.append(node)


def _old_local_node(reader: MetadataReader, cursor: Cursor) -> None:
    """What was a node around one local value is now the value. Any other such node is emptied."""
    pairs = records.decode_old_fn_node(cursor.operands)
    if len(pairs) == 2 and reader.state.type(pairs[0]).kind not in ("metadata", "void"):
        reader.table.append(reader.wrap(reader.state.type(pairs[0]), pairs[1]))
    else:
        reader.table.append(MDTuple.get(reader.context))


def _name(reader: MetadataReader, cursor: Cursor) -> None:
    reader.name = records.decode_name(cursor.operands)


def _named_node(reader: MetadataReader, cursor: Cursor) -> None:
    reader.named.append((reader.name, records.decode_named_node(cursor.operands)))


def _kind(reader: MetadataReader, cursor: Cursor) -> None:
    record = records.Kind(cursor.operands)
    reader.state.metadata_kinds[record.id] = record.name
    order = reader.state.module._kind_order
    order.setdefault(record.name, len(order))
    reader.context.metadata_kinds.id_of(record.name)


def _global_attachment(reader: MetadataReader, cursor: Cursor) -> None:
    reader.attached.append(records.GlobalDeclAttachment(cursor.operands))


def _index(reader: MetadataReader, cursor: Cursor) -> None:
    """The index serves readers that load nodes one by one."""


def _unknown(reader: MetadataReader, cursor: Cursor) -> None:
    message = (
        f"this form of metadata record {cursor.code} is unknown to bcio, and is shown by number"
    )
    reader.state.warn(message)
    reader.table.append(UnknownNode(reader.context, cursor.code, cursor.operands))


_READERS: Final[dict[int, Callable[[MetadataReader, Cursor], None]]] = {
    records.STRINGS: _strings,
    records.STRING_OLD: _old_string,
    records.VALUE: _value,
    records.ARG_LIST: _argument_list,
    records.OLD_NODE: _old_node,
    records.OLD_FN_NODE: _old_local_node,
    records.NAME: _name,
    records.NAMED_NODE: _named_node,
    records.KIND: _kind,
    records.GLOBAL_DECL_ATTACHMENT: _global_attachment,
    records.INDEX_OFFSET: _index,
    records.INDEX: _index,
}
