"""Global variables, aliases, ifuncs and comdats as text, and what they share with functions."""

from __future__ import annotations

from bcio.ir.constants import ConstantExpr
from bcio.ir.globals import Comdat, GlobalIFunc, GlobalObject, GlobalValue, GlobalVariable
from bcio.records.values import SANITIZER_FLAGS
from bcio.text.printer.instructions import InstructionPrinter


def comdat_text(printer: InstructionPrinter, comdat: Comdat) -> str:
    selection: str = comdat.selection
    if selection == "nodeduplicate" and not printer.release.prints_nodeduplicate:
        selection = "noduplicates"
    return f"${printer.types.name(comdat.name)} = comdat {selection}"


def symbol_words(printer: InstructionPrinter, value: GlobalValue) -> str:
    """Linkage, locality, visibility and DLL storage, each after a space."""
    is_implied = printer.release.has_implicit_dso_local and value.is_implicitly_dso_local
    words = (
        "" if value.linkage == "external" else value.linkage,
        "dso_local" if value.is_dso_local and not is_implied else "",
        "" if value.visibility == "default" else value.visibility,
        value.dll_storage,
    )
    return "".join([" " + word for word in words if word])


def placement(printer: InstructionPrinter, value: GlobalObject) -> list[str]:
    """Section, partition, comdat and alignment, with a variable's own words among them."""
    quoted = printer.types.quoted
    parts = []
    if value.section:
        parts.append("section " + quoted(value.section))
    if value.partition:
        parts.append("partition " + quoted(value.partition))
    if isinstance(value, GlobalVariable):
        if value.code_model:
            parts.append("code_model " + quoted(value.code_model))
        parts += [flag for flag in SANITIZER_FLAGS if flag in value.sanitizer_flags]
    comdat = value.comdat
    if comdat is not None:
        is_own = comdat.name == value._name
        parts.append("comdat" if is_own else f"comdat(${printer.types.name(comdat.name)})")
    if value.alignment:
        parts.append(f"align {value.alignment}")
    return parts


def _opening(printer: InstructionPrinter, value: GlobalValue) -> str:
    text = printer.values.text(value) + " ="
    if value.is_declaration and value.linkage == "external":
        text += " external"
    text += symbol_words(printer, value)
    if value.thread_local:
        is_default = value.thread_local == "generaldynamic"
        text += " thread_local" if is_default else f" thread_local({value.thread_local})"
    return f"{text} {value.unnamed_addr}" if value.unnamed_addr else text


def variable_text(printer: InstructionPrinter, variable: GlobalVariable) -> str:
    text = _opening(printer, variable)
    if variable.address_space:
        text += f" addrspace({variable.address_space})"
    if variable.is_externally_initialized:
        text += " externally_initialized"
    text += " constant " if variable.is_constant else " global "
    text += printer.types.text(variable.value_type)
    if variable._operands:
        text += " " + printer.values.text(variable._operands[0])
    text = ", ".join([text, *placement(printer, variable)])
    text += printer.metadata.attachments(variable.attachments, ", ")
    return text + printer.attributes.group(variable.attributes)


def indirect_symbol_text(printer: InstructionPrinter, value: GlobalValue) -> str:
    """An alias or an ifunc."""
    text = _opening(printer, value) + (" ifunc " if isinstance(value, GlobalIFunc) else " alias ")
    if printer.release.prints_alias_value_type:
        text += printer.types.text(value.value_type) + ", "
    if not value._operands:
        text += "<<NULL ALIASEE>>"
    elif isinstance(value._operands[0], ConstantExpr):
        text += printer.values.text(value._operands[0])
    else:
        text += printer.values.typed(value._operands[0])
    if value.partition:
        text += ", partition " + printer.types.quoted(value.partition)
    if isinstance(value, GlobalIFunc):
        text += printer.metadata.attachments(value.attachments, ", ")
    return text
