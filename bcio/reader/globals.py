"""The records of the module block: its properties and its globals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import FormatError
from bcio.ir.assembly import PROPERTIES, AssemblyPart
from bcio.ir.constants import Constant
from bcio.ir.functions import Function
from bcio.ir.globals import (
    Comdat,
    GlobalAlias,
    GlobalIFunc,
    GlobalObject,
    GlobalValue,
    GlobalVariable,
)
from bcio.ir.result_types import pointee_of
from bcio.ir.types import FunctionType, PointerType, Type
from bcio.reader.attributes import with_implied_types
from bcio.reader.places import record_name
from bcio.reader.state import ModuleState
from bcio.records.generated import blocks, keywords
from bcio.records.generated import module as records
from bcio.records.generated.literals import (
    DLLStorage,
)
from bcio.records.values import SANITIZER_FLAGS, decode_alignment, decode_convention

# Linkages from before comdats and DLL storage classes were properties of their own.
_IMPLY_COMDAT: Final = (1, 4, 10, 11)
_IMPLY_DLL_STORAGE: Final[dict[int, DLLStorage]] = {5: "dllimport", 6: "dllexport"}
# The operands that each record has today, besides its name.
_KNOWN_LENGTHS: Final = {
    records.GLOBALVAR: 18,
    records.FUNCTION: 20,
    records.ALIAS: 11,
    records.IFUNC: 8,
}
_VARIABLE_COMDAT_AT: Final = 11
_FUNCTION_COMDAT_AT: Final = 12
_FUNCTION_ADDRESS_SPACE_AT: Final = 16


class GlobalsReader:
    def __init__(self, state: ModuleState) -> None:
        self.state = state
        self.module = state.module
        self.sections: list[str] = []
        self.collectors: list[str] = []
        self.comdats: list[Comdat] = []
        #: The functions with bodies, in the order that the bodies come.
        self.defined: list[Function] = []
        #: Operands wait for the constants: the global, what the operand is to it, and its id.
        self.operands: list[tuple[GlobalValue, str, int]] = []
        self.implied_comdats: list[GlobalObject] = []
        #: Those of the assembly that comes next.
        self.assembly_properties: dict[str, str] = {}

    def read(self, code: int, ops: list[int]) -> None:
        read = _READERS.get(code)
        if read is None:
            self.state.note_unknown(f"{record_name(blocks.MODULE, code)} of the module")
            return
        read(self, ops)
        if code in _KNOWN_LENGTHS and any(ops[_KNOWN_LENGTHS[code] + self.name_size() :]):
            self.state.note_unknown(f"further operands of {record_name(blocks.MODULE, code)}")

    def finish(self) -> None:
        """Set what had to wait for the constants and the names."""
        for value, role, value_id in self.operands:
            operand: Constant = self.state.constant(value_id)
            setattr(value, role, operand)
        is_mach_o = any(os in self.module.triple for os in ("darwin", "macos", "ios"))
        for value in [] if is_mach_o else self.implied_comdats:
            value.comdat = self.module.get_comdat(value.name)

    def name_size(self) -> int:
        return 2 if self.state.has_strtab else 0

    def add(self, value: GlobalValue, linkage: int, visibility: int, dso_local: int) -> None:
        value.linkage = keywords.LINKAGE.decode(linkage)
        if not value.has_local_linkage:
            value.visibility = keywords.VISIBILITY.decode(visibility)
        is_implied = self.state.release.has_implicit_dso_local and value.is_implicitly_dso_local
        value.is_dso_local = dso_local == 1 or is_implied
        self.state.values.append(value)

    def set_storage(self, value: GlobalValue, linkage: int, dll: int, unnamed_addr: int) -> None:
        value.dll_storage = keywords.DLL_STORAGE.decode(dll) or _IMPLY_DLL_STORAGE.get(linkage, "")
        value.unnamed_addr = keywords.UNNAMED_ADDR.decode(unnamed_addr)

    def set_placement(self, value: GlobalObject, alignment: int, section: int, comdat: int) -> None:
        value.alignment = decode_alignment(alignment)
        if section > len(self.sections) or comdat > len(self.comdats):
            raise FormatError("the global's section or comdat is not defined")
        value.section = self.sections[section - 1] if section else ""
        value.comdat = self.comdats[comdat - 1] if comdat else None

    def wait_for(self, value: GlobalValue, role: str, id_plus_one: int) -> None:
        if id_plus_one:
            self.operands.append((value, role, id_plus_one - 1))


def _space_of(pointer: Type) -> int:
    return pointer.address_space if isinstance(pointer, PointerType) else 0


def _variable(reader: GlobalsReader, ops: list[int]) -> None:
    state = reader.state
    record = records.Globalvar(ops, state.has_strtab)
    type, space = state.type(record.type), record.address_space
    if not record.explicit_type:
        type, space = pointee_of(type), _space_of(type)
    name = state.string(record.name_offset, record.name_size)
    variable: GlobalVariable = reader.module.add_global(name, type, None, space)
    reader.add(variable, record.linkage, record.visibility, record.dso_local)
    reader.set_storage(variable, record.linkage, record.dll_storage, record.unnamed_addr)
    reader.set_placement(variable, record.alignment, record.section, record.comdat)
    reader.wait_for(variable, "initializer", record.initializer)
    variable.is_constant = record.is_constant != 0
    variable.is_externally_initialized = record.externally_initialized != 0
    variable.thread_local = keywords.THREAD_LOCAL.decode(record.thread_local)
    variable.attributes = state.attributes(record.attributes).function
    variable.partition = state.string(record.partition_offset, record.partition_size)
    variable.code_model = keywords.CODE_MODEL.decode(record.code_model)
    if record.sanitizer:
        flags = [flag for bit, flag in enumerate(SANITIZER_FLAGS) if record.sanitizer >> bit & 1]
        variable.sanitizer_flags = frozenset(flags)
    if record.linkage in _IMPLY_COMDAT and len(ops) <= _VARIABLE_COMDAT_AT + reader.name_size():
        reader.implied_comdats.append(variable)


def _function(reader: GlobalsReader, ops: list[int]) -> None:
    state = reader.state
    record = records.Function(ops, state.has_strtab)
    type = state.type(record.type)
    if isinstance(type, PointerType):
        type = pointee_of(type)
    if not isinstance(type, FunctionType):
        raise FormatError(f"a function cannot have type {type}")
    space: int | None = record.address_space
    if len(ops) <= _FUNCTION_ADDRESS_SPACE_AT + reader.name_size():
        space = None if state.release.has_function_address_spaces else 0
    function = reader.module.add_function(
        state.string(record.name_offset, record.name_size), type, space
    )
    reader.add(function, record.linkage, record.visibility, record.dso_local)
    reader.set_storage(function, record.linkage, record.dll_storage, record.unnamed_addr)
    reader.set_placement(function, record.alignment, record.section, record.comdat)
    reader.wait_for(function, "personality", record.personality)
    reader.wait_for(function, "prefix", record.prefix)
    reader.wait_for(function, "prologue", record.prologue)
    function.preferred_alignment = decode_alignment(record.preferred_alignment)
    function.calling_convention = decode_convention(record.calling_convention)
    function.attributes = state.attributes(record.attributes)
    if state.has_untyped_attributes:
        function.attributes = with_implied_types(state, function.attributes, list(type.parameters))
    function.partition = state.string(record.partition_offset, record.partition_size)
    if record.gc > len(reader.collectors):
        raise FormatError(f"refers to collector {record.gc} of {len(reader.collectors)}")
    function.gc = reader.collectors[record.gc - 1] if record.gc else ""
    if not record.is_declaration:
        reader.defined.append(function)
    if record.linkage in _IMPLY_COMDAT and len(ops) <= _FUNCTION_COMDAT_AT + reader.name_size():
        reader.implied_comdats.append(function)


def _finish_alias(
    reader: GlobalsReader, alias: GlobalAlias, record: records.Alias | records.AliasOld
) -> None:
    reader.set_storage(alias, record.linkage, record.dll_storage, record.unnamed_addr)
    reader.wait_for(alias, "aliasee", record.aliasee + 1)
    alias.thread_local = keywords.THREAD_LOCAL.decode(record.thread_local)


def _alias(reader: GlobalsReader, ops: list[int]) -> None:
    state = reader.state
    record = records.Alias(ops, state.has_strtab)
    name = state.string(record.name_offset, record.name_size)
    alias = reader.module.add_alias(name, state.type(record.type), None, record.address_space)
    reader.add(alias, record.linkage, record.visibility, record.dso_local)
    alias.partition = state.string(record.partition_offset, record.partition_size)
    _finish_alias(reader, alias, record)


def _old_alias(reader: GlobalsReader, ops: list[int]) -> None:
    record = records.AliasOld(ops)
    pointer = reader.state.type(record.pointer_type)
    alias = reader.module.add_alias("", pointee_of(pointer), None, _space_of(pointer))
    reader.add(alias, record.linkage, record.visibility, 0)
    _finish_alias(reader, alias, record)


def _ifunc(reader: GlobalsReader, ops: list[int]) -> None:
    state = reader.state
    record = records.Ifunc(ops, state.has_strtab)
    name = state.string(record.name_offset, record.name_size)
    type = state.type(record.type)
    ifunc: GlobalIFunc = reader.module.add_ifunc(name, type, None, record.address_space)
    reader.add(ifunc, record.linkage, record.visibility, record.dso_local)
    reader.wait_for(ifunc, "resolver", record.resolver + 1)
    ifunc.partition = state.string(record.partition_offset, record.partition_size)


def _comdat(reader: GlobalsReader, ops: list[int]) -> None:
    if reader.state.has_strtab:
        record = records.Comdat(ops)
        name, selection = (
            reader.state.string(record.name_offset, record.name_size),
            record.selection,
        )
    else:
        old = records.ComdatOld(ops)
        name, selection = old.name, old.selection
    comdat = reader.module.get_comdat(name)
    comdat.selection = keywords.COMDAT_SELECTION.decode(selection)
    reader.comdats.append(comdat)


def _version(reader: GlobalsReader, ops: list[int]) -> None:
    version = records.decode_version(ops)
    if version > 2:
        raise FormatError(f"the module has version {version}, and bcio knows 0 to 2")
    reader.state.has_relative_ids = version >= 1
    reader.state.has_strtab = version >= 2


def _triple(reader: GlobalsReader, ops: list[int]) -> None:
    reader.module.triple = records.decode_triple(ops)


def _data_layout(reader: GlobalsReader, ops: list[int]) -> None:
    # The verifier checks it, so that a file with a newer form of layout can still be shown.
    reader.module._data_layout = records.decode_datalayout(ops)


def _assembly(reader: GlobalsReader, ops: list[int]) -> None:
    text = records.decode_asm(ops)
    lines = text if not text or text.endswith("\n") else text + "\n"
    reader.module.assembly_parts += (AssemblyPart(lines, **reader.assembly_properties),)
    reader.assembly_properties = {}


def _assembly_property(reader: GlobalsReader, ops: list[int]) -> None:
    name, _, value = records.decode_asm_property(ops).partition("\0")
    if name in PROPERTIES:
        reader.assembly_properties[name] = value
    else:
        reader.state.note_unknown(f"the property {name!r} of the module's assembly")


def _source_filename(reader: GlobalsReader, ops: list[int]) -> None:
    reader.module.source_filename = records.decode_source_filename(ops)


def _hash(reader: GlobalsReader, ops: list[int]) -> None:
    reader.module._origin.hash = tuple(records.decode_hash(ops))


def _guids(reader: GlobalsReader, ops: list[int]) -> None:
    halves = records.decode_guidlist(ops)
    guids = [halves[at - 1] << 32 | halves[at] for at in range(1, len(halves), 2)]
    reader.state.guids = {value_id: guid for value_id, guid in enumerate(guids) if guid}


def _section(reader: GlobalsReader, ops: list[int]) -> None:
    reader.sections.append(records.decode_sectionname(ops))


def _collector(reader: GlobalsReader, ops: list[int]) -> None:
    reader.collectors.append(records.decode_gcname(ops))


def _ignore(reader: GlobalsReader, ops: list[int]) -> None:
    """Hints for lazy readers, and libraries, which LLVM has ignored since 3.3."""


_READERS: Final[dict[int, Callable[[GlobalsReader, list[int]], None]]] = {
    records.VERSION: _version,
    records.TRIPLE: _triple,
    records.DATALAYOUT: _data_layout,
    records.ASM: _assembly,
    records.ASM_PROPERTY: _assembly_property,
    records.SOURCE_FILENAME: _source_filename,
    records.HASH: _hash,
    records.SECTIONNAME: _section,
    records.GCNAME: _collector,
    records.COMDAT: _comdat,
    records.GLOBALVAR: _variable,
    records.FUNCTION: _function,
    records.ALIAS: _alias,
    records.ALIAS_OLD: _old_alias,
    records.IFUNC: _ifunc,
    records.DEPLIB: _ignore,
    records.GUIDLIST: _guids,
    records.VSTOFFSET: _ignore,
    records.METADATA_VALUES: _ignore,
}
