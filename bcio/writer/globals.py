"""The records of the module block: its properties and its globals."""

from __future__ import annotations

from bcio.errors import BcioError, IRError, TargetError
from bcio.ir.attributes import AttributeList
from bcio.ir.functions import Function
from bcio.ir.globals import (
    Comdat,
    GlobalAlias,
    GlobalIFunc,
    GlobalObject,
    GlobalValue,
    GlobalVariable,
)
from bcio.ir.metadata import integer_in
from bcio.ir.summary import Summary
from bcio.ir.values import Value
from bcio.records.generated import blocks, keywords
from bcio.records.generated import module as records
from bcio.records.runtime import MASK64
from bcio.records.values import SANITIZER_FLAGS, encode_alignment, encode_convention
from bcio.releases import NEWEST, release_at
from bcio.releases.generated import spans
from bcio.support.strings import quote_name
from bcio.writer.output import Output

# The operands of a variable that has nothing unusual, besides its name.
_PLAIN_VARIABLE = 6


class GlobalsWriter:
    def __init__(self, out: Output) -> None:
        self.out = out
        self.ids = out.ids
        self.release = out.release
        #: That of the release whose records are written.
        self.version = out.version
        self.has_strtab = out.release.has_string_table
        self.sections: dict[str, int] = {"": 0}
        self.collectors: dict[str, int] = {"": 0}
        self.comdats: dict[Comdat | None, int] = {None: 0}

    def write(self, summary: Summary | None) -> None:
        module, stream = self.out.module, self.out.stream
        for code, text in (
            (records.TRIPLE, module.triple),
            (records.DATALAYOUT, module.data_layout),
        ):
            if text:
                stream.record(code, records.encode_triple(text))
        for part in module.assembly_parts:
            for name, setting in part.properties.items():
                spans.ASSEMBLY_PROPERTIES.require(self.release, f"`{name}` on `module asm`")
                stream.record(
                    records.ASM_PROPERTY, records.encode_asm_property(f"{name}\0{setting}")
                )
            stream.record(records.ASM, records.encode_asm(part.text))
        # A summary's reader needs the file's name before any global, to make their GUIDs.
        if self.release.has_source_filename:
            stream.record(
                records.SOURCE_FILENAME, records.encode_source_filename(module.source_filename)
            )
        if spans.GUID_LIST.has(self.release):
            self._write_guids(summary)
        for value in self.ids.globals:
            try:
                code, operands = self._fitting_record(value)
            except BcioError as error:
                raise error.within("@" + quote_name(value.name)) from None
            stream.record(code, operands)

    def _write_guids(self, summary: Summary | None) -> None:
        """They repeat the `!guid` attachments, for a reader of the summary that loads no IR."""
        values = self.ids.globals
        if summary is None:
            guids = [_attached_guid(value) for value in values]
        else:
            guids = [summary.guids.get(value_id, 0) for value_id in range(len(values))]
        if any(guids):
            halves = [half for guid in guids for half in divmod(guid, 1 << 32)]
            self.out.stream.record(records.GUIDLIST, records.encode_guidlist(halves))

    def _fitting_record(self, value: GlobalValue) -> tuple[int, list[int]]:
        """A build between two releases may have written operands that only the later one has."""
        try:
            return self._record(value)
        except TargetError:
            if self.version == NEWEST.version or not self.out.may_exceed_release():
                raise
        self.version = NEWEST.version
        return self._record(value)

    def _record(self, value: GlobalValue) -> tuple[int, list[int]]:
        if isinstance(value, GlobalVariable):
            return records.GLOBALVAR, self._variable(value)
        if isinstance(value, Function):
            return records.FUNCTION, self._function(value)
        if not value._operands:
            raise IRError("an alias or ifunc needs a target")
        if isinstance(value, GlobalIFunc):
            self.out.require(blocks.MODULE, records.IFUNC, "ifunc")
            return records.IFUNC, self._ifunc(value)
        assert isinstance(value, GlobalAlias)
        if self.release.prints_alias_value_type:
            return records.ALIAS, self._alias(value)
        return records.ALIAS_OLD, self._old_alias(value)

    def _name(self, name: str) -> tuple[int, int]:
        return self.out.strtab.add(name) if self.has_strtab else (0, 0)

    def _listed(self, table: dict[str, int], code: int, text: str) -> int:
        """The number of a section or collector, whose record is written on first use."""
        if text not in table:
            table[text] = len(table)
            self.out.stream.record(code, records.encode_sectionname(text))
        return table[text]

    def _comdat(self, comdat: Comdat | None) -> int:
        if comdat is not None and comdat not in self.comdats:
            self.comdats[comdat] = len(self.comdats)
            selection = keywords.COMDAT_SELECTION.encode(comdat.selection, self.release)
            if self.has_strtab:
                offset, size = self._name(comdat.name)
                operands = records.encode_comdat(offset, size, selection)
            else:
                operands = records.encode_comdat_old(selection, comdat.name)
            self.out.stream.record(records.COMDAT, operands)
        return self.comdats[comdat]

    def _optional(self, value: Value | None) -> int:
        return 0 if value is None else self.ids.value_id(value) + 1

    def _symbol(self, value: GlobalValue) -> _Symbol:
        return _Symbol(value, self.out, self._name(value.name))

    def _variable(self, variable: GlobalVariable) -> list[int]:
        symbol = self._symbol(variable)
        attributes = AttributeList.get(variable.context, variable.attributes)
        flags = variable.sanitizer_flags
        if not flags.issubset(SANITIZER_FLAGS):
            raise IRError(f"unknown sanitizer flag among {sorted(flags)}")
        operands = records.encode_globalvar(
            name_offset=symbol.name[0],
            name_size=symbol.name[1],
            type=self.ids.type_id(variable.value_type),
            is_constant=int(variable.is_constant),
            explicit_type=1,
            address_space=variable.address_space,
            initializer=self._optional(variable.initializer),
            linkage=symbol.linkage,
            alignment=encode_alignment(variable.alignment, self.release),
            section=self._listed(self.sections, records.SECTIONNAME, variable.section),
            visibility=symbol.visibility,
            thread_local=symbol.thread_local,
            unnamed_addr=symbol.unnamed_addr,
            externally_initialized=int(variable.is_externally_initialized),
            dll_storage=symbol.dll_storage,
            comdat=self._comdat(variable.comdat),
            attributes=self.ids.list_id(attributes),
            dso_local=symbol.dso_local,
            partition_offset=symbol.partition[0],
            partition_size=symbol.partition[1],
            sanitizer=sum([1 << bit for bit, flag in enumerate(SANITIZER_FLAGS) if flag in flags]),
            code_model=keywords.CODE_MODEL.encode(variable.code_model, self.release),
            version=self.version,
            has_strtab=self.has_strtab,
        )
        plain = _PLAIN_VARIABLE + (2 if self.has_strtab else 0)
        return operands if any(operands[plain:]) else operands[:plain]

    def _function(self, function: Function) -> list[int]:
        symbol = self._symbol(function)
        if function.preferred_alignment:
            spans.PREFERRED_ALIGNMENTS.require(release_at(self.version), "`prefalign`")
        return records.encode_function(
            name_offset=symbol.name[0],
            name_size=symbol.name[1],
            type=self.ids.type_id(function.value_type),
            calling_convention=encode_convention(function.calling_convention),
            is_declaration=int(function.is_declaration),
            linkage=symbol.linkage,
            attributes=self.ids.list_id(function.attributes),
            alignment=encode_alignment(function.alignment, self.release),
            section=self._listed(self.sections, records.SECTIONNAME, function.section),
            visibility=symbol.visibility,
            gc=self._listed(self.collectors, records.GCNAME, function.gc),
            unnamed_addr=symbol.unnamed_addr,
            prologue=self._optional(function.prologue),
            dll_storage=symbol.dll_storage,
            comdat=self._comdat(function.comdat),
            prefix=self._optional(function.prefix),
            personality=self._optional(function.personality),
            dso_local=symbol.dso_local,
            address_space=function.address_space,
            preferred_alignment=encode_alignment(function.preferred_alignment, self.release),
            partition_offset=symbol.partition[0],
            partition_size=symbol.partition[1],
            version=self.version,
            has_strtab=self.has_strtab,
        )

    def _alias(self, alias: GlobalAlias) -> list[int]:
        symbol = self._symbol(alias)
        return records.encode_alias(
            name_offset=symbol.name[0],
            name_size=symbol.name[1],
            type=self.ids.type_id(alias.value_type),
            address_space=alias.address_space,
            aliasee=self.ids.value_id(alias._operands[0]),
            linkage=symbol.linkage,
            visibility=symbol.visibility,
            dll_storage=symbol.dll_storage,
            thread_local=symbol.thread_local,
            unnamed_addr=symbol.unnamed_addr,
            dso_local=symbol.dso_local,
            partition_offset=symbol.partition[0],
            partition_size=symbol.partition[1],
            version=self.version,
            has_strtab=self.has_strtab,
        )

    def _old_alias(self, alias: GlobalAlias) -> list[int]:
        symbol = self._symbol(alias)
        if symbol.dso_local or alias.partition:
            raise TargetError(f"{self.release} has no `dso_local` or `partition`")
        return records.encode_alias_old(
            pointer_type=self.ids.type_id(alias._type),
            aliasee=self.ids.value_id(alias._operands[0]),
            linkage=symbol.linkage,
            visibility=symbol.visibility,
            dll_storage=symbol.dll_storage,
            thread_local=symbol.thread_local,
            unnamed_addr=symbol.unnamed_addr,
        )

    def _ifunc(self, ifunc: GlobalIFunc) -> list[int]:
        symbol = self._symbol(ifunc)
        return records.encode_ifunc(
            name_offset=symbol.name[0],
            name_size=symbol.name[1],
            type=self.ids.type_id(ifunc.value_type),
            address_space=ifunc.address_space,
            resolver=self.ids.value_id(ifunc._operands[0]),
            linkage=symbol.linkage,
            visibility=symbol.visibility,
            dso_local=symbol.dso_local,
            partition_offset=symbol.partition[0],
            partition_size=symbol.partition[1],
            version=self.version,
            has_strtab=self.has_strtab,
        )


def _attached_guid(value: GlobalValue) -> int:
    if not isinstance(value, GlobalObject) or value.is_declaration:
        return 0
    node = value.get_metadata("guid")
    number = integer_in(node._operands[0]) if node is not None and node._operands else None
    return 0 if number is None else number.unsigned & MASK64


class _Symbol:
    """The properties that every kind of global has, as operands."""

    def __init__(self, value: GlobalValue, out: Output, name: tuple[int, int]) -> None:
        release = out.release
        self.name = name
        self.partition = out.strtab.add(value.partition)
        self.linkage = keywords.LINKAGE.encode(value.linkage, release)
        self.visibility = keywords.VISIBILITY.encode(value.visibility, release)
        self.dll_storage = keywords.DLL_STORAGE.encode(value.dll_storage, release)
        self.thread_local = keywords.THREAD_LOCAL.encode(value.thread_local, release)
        self.unnamed_addr = keywords.UNNAMED_ADDR.encode(value.unnamed_addr, release)
        self.dso_local = int(value.is_dso_local)
