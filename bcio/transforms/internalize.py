"""The pass `internalize`."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Final

from bcio.ir.globals import GlobalObject, GlobalValue, GlobalVariable
from bcio.ir.linkage import comdat_members, comdat_of, listed_in
from bcio.ir.module import Module
from bcio.ir.symbol_search import named
from bcio.releases.generated import spans
from bcio.support.strings import printable

__all__ = ["internalize"]

# A code generator, or the host of a GPU program, refers to these by name.
_KNOWN_OUTSIDE: Final = (
    "__stack_chk_fail",
    "__stack_chk_guard",
    "__ssp_canary_word",
    "__llvm_rpc_client",
)


def internalize(module: Module, keep: str | Iterable[str] = ()) -> bool:
    """Give internal linkage to all definitions but those in `keep`, and say if any changed.

    Each is a symbol, a demangled name or a pattern such as "lua_*". Even `main` must be
    listed. What is `dllexport` or in `llvm.used` is always kept.
    """
    values = module.global_values
    kept = set(listed_in(module, "llvm.used"))
    for name in [keep] if isinstance(keep, str) else keep:
        found = named(values, name) or [each for each in values if fnmatchcase(each.name, name)]
        if not found:
            module.warn(f"there is no symbol {printable(name)} to keep")
        kept.update(found)
    return make_internal(module, values, kept)


def make_internal(
    module: Module, values: Sequence[GlobalValue], kept: Container[GlobalValue]
) -> bool:
    """With each member of a comdat, `values` must have all the others."""
    exported = {value for value in values if _stays_visible(value, kept)}
    hidden = [value for value in values if value not in exported and comdat_of(value) is None]
    has_changed = False
    for comdat, members in comdat_members(values).items():
        if not exported.isdisjoint(members):
            continue
        hidden += members
        # The group still keeps its sections together, but must not give way to a namesake.
        if len(members) == 1 or not _has_private_groups(module):
            for member in members:
                if isinstance(member, GlobalObject):
                    member.comdat, has_changed = None, True
        elif comdat.selection != "nodeduplicate":
            comdat.selection, has_changed = "nodeduplicate", True
    for value in hidden:
        if not value.has_local_linkage:
            value.linkage, value.visibility, value.dll_storage = "internal", "default", ""
            has_changed = True
    return has_changed


def _stays_visible(value: GlobalValue, kept: Container[GlobalValue]) -> bool:
    if value.has_local_linkage:
        return False
    if value.is_declaration or value.linkage in ("available_externally", "appending"):
        return True
    if isinstance(value, GlobalVariable) and value.is_externally_initialized:
        return True
    is_special = value.name in _KNOWN_OUTSIDE or value.name.startswith("llvm.")
    return is_special or value.dll_storage == "dllexport" or value in kept


def _has_private_groups(module: Module) -> bool:
    format = module.target.object_format
    keeps_duplicates = spans.ELF_GROUPS_THAT_KEEP_DUPLICATES.has(module.release)
    return format == "coff" or (format == "elf" and keeps_duplicates)
