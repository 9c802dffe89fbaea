"""What a linker may do with a global: the flags that every entry has."""

# build: compile

from __future__ import annotations

from bcio.analysis.pointer_casts import INTERPOSABLE
from bcio.ir.constants import ConstantExpr
from bcio.ir.globals import GlobalAlias, GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.metadata import integer_in
from bcio.ir.module import Module
from bcio.ir.values import Value
from bcio.records.generated.summary_fields import WORDS
from bcio.releases import Release
from bcio.releases.generated import spans


def value_flags(value: GlobalValue, release: Release) -> dict[str, int]:
    return {
        "linkage": WORDS["linkage"].index(value.linkage),
        "visibility": WORDS["visibility"].index(value.visibility),
        "notEligibleToImport": must_keep_name(value),
        "dsoLocal": _is_dso_local(value),
        "canAutoHide": _can_be_hidden(value, release),
    }


def must_keep_name(value: GlobalValue) -> bool:
    """Importing renames the locals that it touches. One in a section may be found by its name."""
    owner = base_object(value)
    return value.has_local_linkage and owner is not None and owner.section != ""


def base_object(value: Value | None) -> GlobalObject | None:
    """The function, variable or ifunc that a constant address lies in, if there is just one."""
    found = []
    pending, seen = [value], set()
    while pending:
        current = pending.pop()
        if isinstance(current, GlobalObject):
            found.append(current)
        elif isinstance(current, GlobalAlias) and current not in seen:
            seen.add(current)
            pending.append(current.aliasee)
        elif isinstance(current, ConstantExpr):
            pending += current.operands[: 2 if current.opcode == "add" else 1]
    return found[0] if len(found) == 1 else None


def can_be_internalized(variable: GlobalVariable, module: Module) -> bool:
    if flag_value(module, "SemanticInterposition") and not _is_dso_local(variable):
        return False
    is_shared = variable.comdat is not None or variable.dll_storage == "dllexport"
    kept_linkages = (*INTERPOSABLE, "appending", "available_externally")
    return not is_shared and variable.linkage not in kept_linkages


def flag_value(module: Module, key: str, default: int = 0) -> int:
    number = integer_in(module.get_flag(key))
    return default if number is None else number.unsigned


def _is_dso_local(value: GlobalValue) -> bool:
    return value.is_dso_local or value.is_implicitly_dso_local


def _can_be_hidden(value: GlobalValue, release: Release) -> bool:
    """Whether no other library can need this copy: each has its own, and none compares them."""
    if value.linkage != "linkonce_odr" or not value.unnamed_addr:
        return False
    is_mutable = isinstance(value, GlobalVariable) and not value.is_constant
    if value.unnamed_addr == "unnamed_addr":
        return True
    return spans.SUMMARY_HIDES_LOCAL_UNNAMED_ADDR.has(release) and not is_mutable
