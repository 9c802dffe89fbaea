"""The entry of a function."""

# build: compile

from __future__ import annotations

from typing import Final

from bcio.analysis.pointer_casts import strip_pointer_casts
from bcio.analysis.summary import hotness
from bcio.analysis.summary.entries import CallEdge, FunctionEntry, Target
from bcio.analysis.summary.references import accesses_of
from bcio.analysis.summary.symbols import base_object, value_flags
from bcio.analysis.summary.virtual_calls import add_virtual_calls
from bcio.ir.calls import Call
from bcio.ir.constants import Constant, InlineAsm
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalIFunc, GlobalValue
from bcio.ir.instructions import CatchSwitch, Instruction
from bcio.ir.metadata import values_in
from bcio.ir.module import Module
from bcio.ir.summary import READ_ONLY_VERSION, WRITE_ONLY_VERSION
from bcio.releases.generated import spans

#: The flags that only repeat an attribute.
_ATTRIBUTES: Final = {
    "noRecurse": "norecurse",
    "noInline": "noinline",
    "alwaysInline": "alwaysinline",
    "noUnwind": "nounwind",
}


def attribute_flags(function: Function) -> dict[str, int]:
    attributes = function.attributes.function
    memory = attributes.memory
    return {
        "readNone": not memory.may_read and not memory.may_write,
        "readOnly": memory.may_read and not memory.may_write,
        "returnDoesNotAlias": "noalias" in function.attributes.result,
        **{flag: name in attributes for flag, name in _ATTRIBUTES.items()},
    }


class FunctionSummarizer:
    def __init__(self, module: Module, version: int, is_thin: bool, has_hidden_uses: bool) -> None:
        self.module, self.release = module, module.release
        self.profile = hotness.Profile(module)
        # A variable that is only read gets copied to its readers, which full LTO has no way to do.
        self.tells_reads = is_thin and version >= READ_ONLY_VERSION
        self.tells_writes = is_thin and version >= WRITE_ONLY_VERSION
        #: Whether there are locals that inline assembly might name.
        self.has_hidden_uses = has_hidden_uses

    def entry_of(self, function: Function) -> FunctionEntry:
        entry = FunctionEntry(function, value_flags(function, self.release))
        code = [each for each in function.instructions if not self._is_marker(each)]
        entry.instruction_count, entry.has_profile = len(code), hotness.has_count(function)
        last = function.entry_block.last
        entry.function_flags = {
            **attribute_flags(function),
            "mayThrow": any(map(_unwinds_to_caller, code)),
            "mustBeUnreachable": last is not None and last.opcode == "unreachable",
        }
        accesses = accesses_of(function, code, self.tells_reads, self.tells_writes)
        entry.references += accesses.other
        entry.only_read += accesses.only_read
        entry.only_written += accesses.only_written
        if spans.SUMMARY_HAS_PROFILED_VTABLES.has(self.release):
            for each in code:
                is_read = self.tells_reads and each.opcode == "load"
                part = entry.only_read if is_read else entry.references
                part += [guid for guid, _ in hotness.profiled_values(each, hotness.VTABLES)]
        calls = [each for each in code if isinstance(each, Call)]
        for call in calls:
            self._add_call(entry, function, call)
        for guid in hotness.once_inlined(function):
            _add_edge(entry, guid, hotness.CRITICAL)
        add_virtual_calls(entry, function, self.module, calls)
        stays_a_call = function.function_type.is_vararg or entry.function_flags["noInline"]
        if stays_a_call and spans.NO_IMPORT_OF_WHAT_CANNOT_BE_INLINED.has(self.release):
            entry.forbid_import()
        if spans.NO_IMPORT_OF_ADDRESSED_BLOCKS.has(self.release) and _has_addressed_block(function):
            entry.forbid_import()
        return entry

    def _is_marker(self, instruction: Instruction) -> bool:
        if not isinstance(instruction, Call) or not isinstance(instruction.callee, Function):
            return False
        name = instruction.callee.name
        is_probe = name == "llvm.pseudoprobe"
        return name.startswith("llvm.dbg.") or (
            is_probe and spans.SUMMARY_SKIPS_PSEUDO_PROBES.has(self.release)
        )

    def _add_call(self, entry: FunctionEntry, function: Function, call: Call) -> None:
        callee = strip_pointer_casts(call.callee)
        if isinstance(callee, GlobalValue) and isinstance(called := base_object(callee), Function):
            if not (called.is_intrinsic and call.opcode == "call"):
                count = self.profile.count_of(call, function)
                edge = _add_edge(entry, callee, self.profile.hotness_of(count))
                edge.has_tail_call |= call.tail in ("tail", "musttail")
            return
        entry.function_flags["hasUnknownCall"] = True
        if isinstance(callee, InlineAsm):
            if self.has_hidden_uses and call.opcode == "call":
                entry.forbid_import()
        elif isinstance(callee, GlobalIFunc):
            if callee.has_local_linkage and spans.NO_IMPORT_OF_LOCAL_IFUNC_CALLS.has(self.release):
                entry.forbid_import()
        elif not isinstance(callee, Constant):
            self._add_likely_callees(entry, call)

    def _add_likely_callees(self, entry: FunctionEntry, call: Call) -> None:
        listed = call.get_metadata("callees")
        for operand in listed.operands if listed else ():
            for value in values_in(operand) if operand else ():
                if isinstance(value, Function):
                    _add_edge(entry, value, hotness.UNKNOWN)
        for guid, count in hotness.profiled_values(call, hotness.CALL_TARGETS):
            _add_edge(entry, guid, self.profile.hotness_of(count))


def _add_edge(entry: FunctionEntry, callee: Target, heat: int) -> CallEdge:
    edge = entry.calls.setdefault(callee, CallEdge())
    edge.hotness = max(edge.hotness, heat)
    return edge


def _unwinds_to_caller(instruction: Instruction) -> bool:
    """Calls do not count: the linker follows those by their edges."""
    if isinstance(instruction, CatchSwitch):
        return instruction.unwinds_to_caller
    return instruction.opcode in ("resume", "cleanupret") and not instruction.successors


def _has_addressed_block(function: Function) -> bool:
    """A copy of the function would jump back into the original. `asm goto` is copied whole."""
    addresses = [block.address for block in function.blocks if block.address is not None]
    users = [user for address in addresses for user in address.users]
    return any(not (isinstance(user, Call) and user.opcode == "callbr") for user in users)
