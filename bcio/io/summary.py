"""The ThinLTO summary that a module is printed and saved with."""

from __future__ import annotations

import hashlib

from bcio.analysis.summary.encoding import encode_index
from bcio.analysis.summary.index import build_index, check_summarizable, is_thin, take_omissions
from bcio.errors import TargetError
from bcio.ir.globals import GlobalObject
from bcio.ir.metadata import MDTuple
from bcio.ir.module import Module
from bcio.ir.summary import NO_SOURCE_FILE, Summary, global_guid
from bcio.records.generated.summary_fields import VERSIONS
from bcio.releases.generated import spans
from bcio.support import strings

_NO_HASH = (0,) * 5


def summary_to_print(module: Module, old: Summary) -> Summary | None:
    """Printing changes nothing and warns of nothing, since an edit may be half done."""
    try:
        check_summarizable(module)
    except TargetError:
        return None
    return _computed(module, old)


def summary_to_save(module: Module, old: Summary) -> Summary | None:
    """The module's globals also get what a summary needs to tell them apart."""
    try:
        check_summarizable(module)
    except TargetError as error:
        if old.is_requested:
            raise
        module.drop_summary()
        module.warn(f"dropping the ThinLTO summary, since the module has changed: {error}")
        return None
    for what in take_omissions(module):
        module.warn(f"the summary leaves out {what}")
    # LLVM's reader crashes on the summary of a module that names no source file.
    module.source_filename = module.source_filename or NO_SOURCE_FILE
    _name_globals(module)
    if spans.GUID_LIST.has(module.release):
        _attach_guids(module)
    # The linker puts the hash into the name of each local that it exports.
    if old.is_requested and is_thin(module) and not module.origin.hash:
        module.origin.hash = _NO_HASH
    return _computed(module, old)


def _computed(module: Module, old: Summary) -> Summary:
    release = module.release
    version = max(number for number, (first, _) in VERSIONS.items() if first <= release.version)
    # A vendor's linker may be older than the release that its file fits best.
    if module.producer is not None and old.version:
        version = min(version, old.version)
    summary = encode_index(module, build_index(module, version), version)
    summary.is_stale = True
    return summary


def _name_globals(module: Module) -> None:
    """A GUID comes from a name. Those made here differ from module to module, as LLVM's do."""
    values = module.global_values
    unnamed = [value for value in values if not value.name]
    if unnamed:
        exported = [
            each.name for each in values if not (each.is_declaration or each.has_local_linkage)
        ]
        digest = hashlib.md5(strings.encode("".join(exported)), usedforsecurity=False).hexdigest()
        for number, value in enumerate(unnamed):
            value.name = f"anon.{digest}.{number}"


def _attach_guids(module: Module) -> None:
    """One that is there already may be that of a former name, or a copy of another's."""
    for value in module.global_values:
        if isinstance(value, GlobalObject) and not value.is_declaration:
            guid = module.context.i64(global_guid(module, value))
            value.set_metadata("guid", MDTuple.get(module.context, [guid]))
