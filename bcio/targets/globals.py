"""The properties of variables, functions, aliases, ifuncs and the module's own assembly."""

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.ir.assembly import AssemblyPart
from bcio.ir.constants import Constant, ConstantAggregate
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.operand_rules import address_space
from bcio.ir.types import ArrayType, PointerType, StructType
from bcio.records.generated import keywords
from bcio.releases.generated import spans
from bcio.targets.conversion import Conversion

CONSTRUCTOR_LISTS: Final = ("llvm.global_ctors", "llvm.global_dtors")


def convert_globals(conversion: Conversion) -> None:
    if conversion.loses(spans.ELF_GROUPS_THAT_KEEP_DUPLICATES):
        _dissolve_plain_groups(conversion)
    if conversion.loses(spans.RETAINED_SECTIONS):
        _report_retained(conversion)
    if conversion.lacks(spans.ASSEMBLY_PROPERTIES):
        _drop_assembly_properties(conversion)
    for value in conversion.visit(conversion.module.global_values):
        _check_symbol(conversion, value)
        _convert_hints(conversion, value)
        if _is_private_key(value) and conversion.loses(spans.PRIVATE_COMDAT_KEYS):
            # It stays local, and only gains an entry in the object's symbol table.
            value.linkage = "internal"
        if value.has_local_linkage and conversion.lacks(spans.LOCAL_DLL_STORAGE):
            # No release exports a local symbol.
            value.dll_storage = ""
        if isinstance(value, GlobalVariable):
            _convert_variable(conversion, value)


def _dissolve_plain_groups(conversion: Conversion) -> None:
    """On ELF, a `nodeduplicate` comdat only helps the linker to discard its members together."""
    module = conversion.module
    if not module.triple or module.target.object_format == "coff":
        return
    groups = {each for each in module.comdats.values() if each.selection == "nodeduplicate"}
    for value in module.global_values:
        if isinstance(value, GlobalObject) and value.comdat in groups:
            value.comdat = None
    module.comdats = {name: each for name, each in module.comdats.items() if each not in groups}
    conversion.losses.add("`nodeduplicate` comdat", len(groups))


def _report_retained(conversion: Conversion) -> None:
    module = conversion.module
    used = module.get_global("llvm.used")
    listed = None if used is None else used.initializer
    is_elf = module.triple and module.target.object_format == "elf"
    if is_elf and isinstance(listed, ConstantAggregate):
        what = "what keeps `llvm.used` from the linker's --gc-sections"
        conversion.losses.add(what, len(listed.operands))


def _drop_assembly_properties(conversion: Conversion) -> None:
    """The assembler then goes by the code generator's options, as it does for all older modules."""
    module = conversion.module
    stated = [part for part in module.assembly_parts if part.properties]
    if stated:
        conversion.losses.add("the processor and features of `module asm`", len(stated))
        module.assembly_parts = (AssemblyPart(module.assembly),)


def _is_private_key(value: GlobalValue) -> bool:
    comdat = value.comdat if isinstance(value, GlobalObject) else None
    return value.linkage == "private" and comdat is not None and comdat.name == value.name


def _check_symbol(conversion: Conversion, value: GlobalValue) -> None:
    if value.partition:
        conversion.require(spans.PARTITIONS, "`partition`")
    if isinstance(value, GlobalObject) and value.alignment > conversion.target.max_alignment:
        conversion.require(spans.HUGE_ALIGNMENTS, f"alignment of {value.alignment}")
    if value.dll_storage == "dllimport" and value.linkage == "extern_weak":
        conversion.require(spans.WEAK_IMPORTS, "`extern_weak dllimport`")
    if isinstance(value, GlobalIFunc):
        conversion.require(spans.IFUNCS, "`ifunc`")
        resolver = value.operands[0]
        if address_space(strip_pointer_casts(resolver).type) != address_space(resolver.type):
            what = "`ifunc` with a resolver in another address space"
            conversion.require(spans.RESOLVERS_IN_OTHER_ADDRESS_SPACES, what)
    elif isinstance(value, Function) and value.address_space:
        conversion.require(spans.FUNCTION_ADDRESS_SPACES, "functions in an address space")
    elif isinstance(value, GlobalAlias) and value.linkage == "available_externally":
        conversion.require(spans.AVAILABLE_EXTERNALLY_ALIASES, "`available_externally` alias")


def _convert_hints(conversion: Conversion, value: GlobalValue) -> None:
    if conversion.lacks(keywords.UNNAMED_ADDR.by_name[value.unnamed_addr]):
        conversion.losses.add_hint(f"`{value.unnamed_addr}`")
        value.unnamed_addr = ""
    if isinstance(value, Function) and conversion.lacks(spans.PREFERRED_ALIGNMENTS):
        conversion.losses.add_hint("`prefalign`", value.preferred_alignment != 0)
        value.preferred_alignment = 0
    is_ifunc = isinstance(value, GlobalIFunc)
    has_implicit = conversion.target.has_implicit_dso_local
    if value.is_implicitly_dso_local:
        value.is_dso_local = has_implicit
    elif value.is_dso_local and (
        conversion.lacks(spans.DSO_LOCAL) or (is_ifunc and not has_implicit)
    ):
        value.is_dso_local = False
        conversion.losses.add_hint("`dso_local`")


def _convert_variable(conversion: Conversion, variable: GlobalVariable) -> None:
    conversion.require(keywords.CODE_MODEL.by_name[variable.code_model], "`code_model`")
    if conversion.gains(spans.CHECKS_GLOBAL_SIZE) and variable.value_type.has_fixed_size:
        layout = conversion.module.layout
        if layout.alloc_size(variable.value_type) >> layout.index_bits(variable.address_space):
            conversion.forbid(spans.CHECKS_GLOBAL_SIZE, "variable larger than its address space")
    if variable.attributes:
        conversion.require(spans.GLOBAL_VARIABLE_ATTRIBUTES, "attributes on a variable")
    if "sanitize_memtag" in variable.sanitizer_flags:
        conversion.require(spans.SANITIZER_FLAGS, "`sanitize_memtag` on a variable")
    if conversion.lacks(spans.SANITIZER_FLAGS):
        for flag in variable.sanitizer_flags:
            conversion.losses.add(f"`{flag}`")
        variable.sanitizer_flags = frozenset()
    if variable.name in CONSTRUCTOR_LISTS and conversion.lacks(spans.TWO_FIELD_CONSTRUCTORS):
        _add_associated_data(conversion, variable)


def _add_associated_data(conversion: Conversion, variable: GlobalVariable) -> None:
    """Each entry of a list of constructors gets the third field, which was once optional."""
    array, context = variable.value_type, conversion.context
    if not isinstance(array, ArrayType) or len(array.element.subtypes) != 2:
        return
    nothing = Constant.null(conversion.module.pointer_to(context.i8))
    entry = StructType.get(context, [*array.element.subtypes, nothing.type])
    old = variable.initializer
    assert isinstance(variable.type, PointerType)
    variable.value_type = ArrayType.get(entry, array.count)
    variable.mutate_type(variable.type.pointing_to(variable.value_type))
    if isinstance(old, ConstantAggregate):
        entries = [
            ConstantAggregate.get(entry, [*each.operands, nothing])
            if isinstance(each, ConstantAggregate)
            else Constant.null(entry)
            for each in old.operands
        ]
        variable.initializer = ConstantAggregate.get(variable.value_type, entries)
    elif old is not None:
        variable.initializer = Constant.null(variable.value_type)
