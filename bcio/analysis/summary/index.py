"""The entries of a whole module, and which of them another module may import."""

from __future__ import annotations

from typing import Final

from bcio.analysis.summary.assembly import assembly_symbols
from bcio.analysis.summary.entries import (
    AliasEntry,
    Entry,
    FunctionEntry,
    Index,
    Target,
    VariableEntry,
)
from bcio.analysis.summary.functions import FunctionSummarizer, attribute_flags
from bcio.analysis.summary.hotness import has_memory_profile
from bcio.analysis.summary.references import globals_in
from bcio.analysis.summary.symbols import base_object, flag_value, must_keep_name, value_flags
from bcio.analysis.summary.variables import variable_entry
from bcio.errors import TargetError
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias, GlobalIFunc, GlobalValue, GlobalVariable
from bcio.ir.module import Module
from bcio.ir.summary import stored_summary
from bcio.records.generated.summary_fields import WORDS
from bcio.releases.generated import spans
from bcio.support.strings import quote_name

_USED: Final = ("llvm.used", "llvm.compiler.used")
#: No symbol table has these, so the linker would take them for dead.
_ROOTS: Final = (*_USED, "llvm.global_ctors", "llvm.global_dtors", "llvm.global.annotations")


def check_summarizable(module: Module) -> None:
    """Refuse a module that no summary of its release describes truly."""
    release, old = module.release, stored_summary(module)
    if old is not None and old.modules is not None:
        raise TargetError("only the linker can compute the index of a whole link")
    if not spans.COMPUTED_SUMMARIES.has(release):
        raise TargetError(f"bcio cannot compute a ThinLTO summary for {release}")
    for alias in module.aliases:
        target = base_object(alias)
        if target is None or (target.is_declaration and not isinstance(target, GlobalIFunc)):
            name = quote_name(alias.name)
            raise TargetError(f"a summary cannot describe @{name}, an alias of no one definition")
    if not spans.SUMMARY_TELLS_OF_SPLITTING.has(release) and is_thin(module):
        for variable in module.global_variables:
            if not variable.is_declaration and variable.get_metadata("type"):
                raise TargetError(
                    f"ThinLTO in {release} would overlook the vtable @{quote_name(variable.name)}: "
                    "compile with -fsplit-lto-unit"
                )


def is_thin(module: Module) -> bool:
    """A summary can also come with a module for full LTO, for the sake of the thin ones."""
    return flag_value(module, "ThinLTO", default=1) != 0


def take_omissions(module: Module) -> list[str]:
    """What LLVM's summary would have beyond ours, if no one has asked for it before."""
    summary = stored_summary(module)
    if summary is None:
        return []
    found = [what for what in _omissions(module) if what not in summary.omitted]
    summary.omitted += tuple(found)
    return found


def _omissions(module: Module) -> list[str]:
    """Without these the link is right, but optimises less."""
    if not is_thin(module):
        return []
    release, found = module.release, []
    has_tags = any("sanitize_memtag" in each.attributes.function for each in module.functions)
    if has_tags and spans.SUMMARY_HAS_PARAMETER_ACCESSES.has(release):
        found.append("ThinLTO's bounds on pointer arguments, which spare stack tags")
    takes_profiles = spans.SUMMARY_HAS_MEMORY_PROFILES.has(release)
    if takes_profiles and any(map(has_memory_profile, module.functions)):
        found.append("ThinLTO's memory profile")
    if not assembly_symbols(module).is_exact:
        found.append("ThinLTO's imports from a module whose assembly has macros or conditions")
    return found


def build_index(module: Module, version: int) -> Index:
    release = module.release
    is_split = flag_value(module, "EnableSplitLTOUnit") != 0
    index = Index(is_thin(module), is_split, flag_value(module, "UnifiedLTO") != 0)
    entries = index.entries
    lists = [each.operands for each in map(module.get_global, _USED) if each is not None]
    used = [
        value for operands in lists for value in globals_in(operands) if value.has_local_linkage
    ]
    assembly = assembly_symbols(module)
    summarizer = FunctionSummarizer(module, version, index.is_thin, bool(used or assembly.local))
    counts_blocks = spans.SUMMARY_COUNTS_ALL_BLOCKS.has(release) or summarizer.profile.is_partial
    in_assembly = {module.get_value(name) for name in assembly.local if assembly.is_exact}
    fixed_names: set[Target] = set(used)
    for value in [*module.functions, *module.global_variables]:
        if value.is_declaration:
            if value in in_assembly:
                entries[value] = _assembly_entry(value, module)
                fixed_names.add(value)
        elif isinstance(value, Function):
            entries[value] = summarizer.entry_of(value)
            index.block_count += len(value.blocks) if counts_blocks else 0
        elif isinstance(value, GlobalVariable):
            entries[value] = variable_entry(value, module, index)
    for alias in module.aliases:
        # An ifunc has no entry, so an alias of one has none either.
        target = base_object(alias)
        if target is not None and target in entries:
            entries[alias] = AliasEntry(alias, value_flags(alias, release), aliasee=target)
    fixed_names.update(value for value in entries if must_keep_name(value))
    for entry in entries.values():
        if spans.NO_IMPORT_OF_LOCAL_IFUNC_USES.has(release):
            _hide_local_ifuncs(entry)
        is_tied = entry.value in fixed_names or not fixed_names.isdisjoint(entry.targets)
        if is_tied or not index.is_thin or not assembly.is_exact:
            entry.forbid_import()
    for root in _live_roots(module):
        if root in entries:
            entries[root].flags["live"] = True
    return index


def _assembly_entry(value: GlobalValue, module: Module) -> Entry:
    """The IR only declares it, and yet it is local to this module."""
    flags = value_flags(value, module.release)
    flags.update(linkage=WORDS["linkage"].index("internal"), visibility=0, live=True)
    if isinstance(value, Function):
        unseen = {"noInline": False, "mayThrow": True, "hasUnknownCall": True}
        # LLVM looks for the attributes that `memory` replaced.
        unseen |= {
            key: key.lower() in value.attributes.function for key in ("readNone", "readOnly")
        }
        return FunctionEntry(value, flags, function_flags={**attribute_flags(value), **unseen})
    is_constant = isinstance(value, GlobalVariable) and value.is_constant
    return VariableEntry(value, flags, variable_flags={"constant": is_constant})


def _hide_local_ifuncs(entry: Entry) -> None:
    """With no entry of its own, such an ifunc cannot be made visible to another module."""
    kept = [
        each
        for each in entry.references
        if not (isinstance(each, GlobalIFunc) and each.has_local_linkage)
    ]
    if len(kept) != len(entry.references):
        entry.references = kept
        entry.forbid_import()


def _live_roots(module: Module) -> list[GlobalValue]:
    roots = [value for value in map(module.get_value, _ROOTS) if value is not None]
    if spans.SUMMARY_KEEPS_RESOLVERS_ALIVE.has(module.release):
        pending = [ifunc.operands for ifunc in module.ifuncs]
        while pending:
            for value in globals_in(pending.pop()):
                if isinstance(value, GlobalAlias) and value not in roots:
                    pending.append(value.operands)
                roots.append(value)
    return roots
