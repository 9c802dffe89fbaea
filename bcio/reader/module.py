"""The module block. Its parts may come in any order, so they are found first and read after."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.bitstream.cursor import BLOCK, END, Cursor
from bcio.errors import BcioError, FormatError
from bcio.ir.collector import paused_collector, paused_collector_for_piece
from bcio.ir.context import Context
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.module import Module
from bcio.ir.use_orders import module_orders
from bcio.reader.attributes import read_groups, read_lists
from bcio.reader.constants import finish_constants, read_constants
from bcio.reader.file import ModuleSpan
from bcio.reader.function import read_function
from bcio.reader.globals import GlobalsReader
from bcio.reader.inference import release_of
from bcio.reader.metadata import MetadataReader
from bcio.reader.newer import place_with_age
from bcio.reader.old_debug_info import drop_outdated_debug_info
from bcio.reader.places import block_name, located, located_at
from bcio.reader.state import ModuleState
from bcio.reader.summary import read_guid_table, read_module_table, read_summary
from bcio.reader.types import read_types
from bcio.reader.use_orders import read_use_orders
from bcio.records.generated import blocks, tables
from bcio.records.generated import module as records
from bcio.releases import OLDEST, Release
from bcio.support import strings

BlockReader = Callable[[ModuleState, Cursor], None]


class _Entry:
    """A record of the module block or, with a `block`, a block of constants among them."""

    def __init__(self, cursor: Cursor, block: Cursor | None) -> None:
        self.code = cursor.code
        self.operands = cursor.operands
        self.position = cursor.start
        self.block = block


class _Outline:
    """The module block, with its nested blocks not yet read."""

    def __init__(self, cursor: Cursor) -> None:
        self.entries: list[_Entry] = []
        self.blocks: dict[int, list[Cursor]] = {}
        cursor.enter()
        while (code := cursor.advance()) != END:
            if code != BLOCK:
                self.entries.append(_Entry(cursor, None))
                continue
            if cursor.block_id == blocks.CONSTANTS:
                self.entries.append(_Entry(cursor, cursor.fork()))
            elif cursor.block_id != blocks.BLOCKINFO:
                self.blocks.setdefault(cursor.block_id, []).append(cursor.fork())
            cursor.skip()
        self.end = cursor.start

    def take(self, block_id: int) -> list[Cursor]:
        return self.blocks.pop(block_id, [])


def read_module(
    span: ModuleSpan, context: Context, name: str, place: str, release: Release | None = None
) -> Module:
    """Read all but the function bodies and the metadata, which follow on first use.

    `name` becomes the module's, and `place` is how messages refer to it. The `release` is
    worked out from the file, unless it is given.
    """
    place = place_with_age(place, span.producer)
    try:
        release, is_before_oldest = release_of(span) if release is None else (release, False)
    except BcioError as error:
        raise error.within(place) from None
    module = Module(name, release, context=context)
    module.producer = span.producer
    origin = module._origin
    origin.place, origin.bitcode, origin.index = place, span.cursor.data, span.index
    origin.foreign_blocks = span.foreign_blocks
    state = ModuleState(module, span.strtab)
    try:
        with paused_collector():
            _read_outline(state, span.cursor.fork())
    except BcioError as error:
        context._disown(module)
        raise error.within(place) from None
    for block in span.foreign_blocks:
        state.warn(f"{block_name(block.id)} is unknown to bcio, and is kept as it is")
    module._note_unedited()
    if is_before_oldest and drop_outdated_debug_info(module):
        state.warn(f"dropping debug info from before {OLDEST}, as LLVM does")
    return module


def _read_outline(state: ModuleState, cursor: Cursor) -> None:
    try:
        outline = _Outline(cursor)
    except BcioError as error:
        raise located_at(error, cursor) from None
    for block_id, read in _TABLES:
        _read_blocks(state, outline.take(block_id), read)
    reader = GlobalsReader(state)
    # The layout decides where functions live, wherever its record stands.
    layouts = [entry for entry in outline.entries if entry.code == records.DATALAYOUT]
    for entry in layouts + outline.entries:
        if entry.block is not None:
            _read_blocks(state, [entry.block], read_constants)
            continue
        try:
            reader.read(entry.code, entry.operands)
        except BcioError as error:
            raise located(error, blocks.MODULE, entry.code, entry.position) from None
    symbol_tables = outline.take(blocks.VALUE_SYMTAB)
    _read_blocks(state, symbol_tables, _read_names)
    try:
        _defer_bodies(state, reader.defined, outline.take(blocks.FUNCTION))
        finish_constants(state, 0)
        reader.finish()
    except BcioError as error:
        raise located(error, blocks.MODULE, END, outline.end) from None
    metadata_blocks = outline.take(blocks.METADATA_KIND) + outline.take(blocks.METADATA)
    state.module._metadata_loader = _MetadataLoader(state, metadata_blocks).load
    _read_blocks(state, outline.take(blocks.USELIST), _read_use_orders)
    _read_summaries(state, outline)
    _read_blocks(state, symbol_tables, read_guid_table)
    for block_id in outline.blocks:
        state.note_unknown(block_name(block_id))


def _read_summaries(state: ModuleState, outline: _Outline) -> None:
    summaries = outline.take(blocks.GLOBALVAL_SUMMARY) + outline.take(
        blocks.FULL_LTO_GLOBALVAL_SUMMARY
    )
    _read_blocks(state, summaries, read_summary)
    _read_blocks(state, outline.take(blocks.MODULE_STRTAB), read_module_table)


def _read_blocks(state: ModuleState, starts: list[Cursor], read: BlockReader) -> None:
    for start in starts:
        cursor = start.fork()
        try:
            read(state, cursor)
        except BcioError as error:
            raise located(error, start.block_id, cursor.code, cursor.start) from None


def _read_strings(cursor: Cursor) -> list[str]:
    found = []
    cursor.enter()
    while cursor.next_record() != END:
        found.append(tables.decode_bundle_tag(cursor.operands))
    return found


def _read_bundle_tags(state: ModuleState, cursor: Cursor) -> None:
    state.bundle_tags = _read_strings(cursor)
    for tag in state.bundle_tags:
        state.context.bundle_tags.id_of(tag)


def _read_sync_scopes(state: ModuleState, cursor: Cursor) -> None:
    # The first two have fixed meanings, whatever the file calls them.
    state.sync_scopes[2:] = _read_strings(cursor)[2:]
    for scope in state.sync_scopes:
        state.context.sync_scopes.id_of(scope)


def _read_use_orders(state: ModuleState, cursor: Cursor) -> None:
    read_use_orders(cursor, state.values, [], module_orders(state.module))


def _read_names(state: ModuleState, cursor: Cursor) -> None:
    if state.has_strtab:
        return
    cursor.enter()
    while (code := cursor.next_record()) != END:
        if code in (tables.VST_ENTRY, tables.VST_FNENTRY):
            ops = cursor.operands
            entry = tables.VstEntry(ops) if code == tables.VST_ENTRY else tables.VstFnentry(ops)
            value = state.values[entry.value] if entry.value < len(state.values) else None
            if not isinstance(value, GlobalValue):
                raise FormatError(f"value {entry.value} is not a global")
            value.name = entry.name


_TABLES: Final[list[tuple[int, BlockReader]]] = [
    (blocks.TYPE, read_types),
    (blocks.PARAMATTR_GROUP, read_groups),
    (blocks.PARAMATTR, read_lists),
    (blocks.OPERAND_BUNDLE_TAGS, _read_bundle_tags),
    (blocks.SYNC_SCOPE_NAMES, _read_sync_scopes),
]


class _MetadataLoader:
    def __init__(self, state: ModuleState, starts: list[Cursor]) -> None:
        self.state = state
        self.starts = starts
        self.failure = ""

    def load(self) -> None:
        state = self.state
        if self.failure:
            raise FormatError(self.failure)
        reader = MetadataReader(state)
        try:
            with paused_collector():
                _read_blocks(state, self.starts, lambda _, cursor: reader.read(cursor))
                self.finish(reader)
        except BcioError as error:
            self.failure = str(error.within(state.module._origin.place))
            raise
        state.module._metadata_loader = None

    def finish(self, reader: MetadataReader) -> None:
        try:
            reader.finish()
            if reader.unbound:
                raise FormatError("metadata refers to a value that the module lacks")
        except BcioError as error:
            raise located(error, blocks.METADATA, END, self.starts[-1].start) from None


class _BodyLoader:
    def __init__(self, state: ModuleState, function: Function, start: Cursor) -> None:
        self.state = state
        self.function = function
        self.start = start

    def load(self) -> None:
        module = self.state.module
        module._load_metadata()
        try:
            with paused_collector_for_piece():
                read_function(self.state, self.function, self.start)
        except BcioError as error:
            name = strings.quote_name(self.function.name)
            raise error.within(f"function @{name}").within(module._origin.place) from None


def _defer_bodies(state: ModuleState, functions: list[Function], starts: list[Cursor]) -> None:
    if len(functions) != len(starts):
        raise FormatError(
            f"{len(functions)} functions are defined, but there are {len(starts)} bodies"
        )
    for function, start in zip(functions, starts, strict=True):
        function._loader = _BodyLoader(state, function, start).load
