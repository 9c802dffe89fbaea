"""The passes `strip-debug` and `strip`."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.debug_info import DILocation, DINode
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalObject
from bcio.ir.instructions import Instruction
from bcio.ir.linkage import comdat_members, listed_in
from bcio.ir.mapping import ValueMapper
from bcio.ir.metadata import Attachments, MDNode, Metadata
from bcio.ir.module import Module
from bcio.ir.removal import remove_globals
from bcio.ir.types import StructType
from bcio.ir.values import Value
from bcio.ir.walk import References

_DEBUG_PREFIX: Final = "llvm.dbg."
# Coverage notes name compile units, and a shader's source is part of its debug info.
_DEBUG_LISTS: Final = (_DEBUG_PREFIX, "llvm.gcov", "dx.source.")
_DEBUG_KINDS: Final = ("dbg", "DIAssignID", "heapallocsite")
# Drivers know images, samplers and handles by the names of their structs.
_MEANINGFUL_STRUCTS: Final = ("dx.", "opencl.", "spirv.")
_QIR_FUNCTIONS: Final = "__quantum__"
_NAMES_ALL_STRUCTS: Final = ("dxil", "air64", "air32")


def is_debug_call(instruction: Instruction) -> bool:
    callee = instruction.callee if isinstance(instruction, Call) else None
    return isinstance(callee, Function) and callee.name.startswith(_DEBUG_PREFIX)


def strip_debug_info(module: Module) -> bool:
    lists = [name for name in module.named_metadata if name.startswith(_DEBUG_LISTS)]
    for name in lists:
        del module.named_metadata[name]
    has_changed = bool(lists)
    stripper = _Stripper(module)
    for value in module.global_values:
        edits = value.edit_count
        if isinstance(value, GlobalObject):
            value.attachments = stripper.kept(value.attachments)
        if isinstance(value, Function):
            for instruction in value.instructions:
                stripper.strip(instruction)
        has_changed = has_changed or value.edit_count != edits
    intrinsics = [each for each in module.functions if each.name.startswith(_DEBUG_PREFIX)]
    remove_globals(module, intrinsics)
    # Other metadata may still lead to a unit, which is invalid now that no list has it.
    if lists and any(map(_is_unit, References(module).nodes)):
        _NodeDropper(module).remap_metadata()
    return has_changed or stripper.met_location or bool(intrinsics)


def _is_unit(node: MDNode) -> bool:
    return isinstance(node, DINode) and node.kind == "DICompileUnit"


def strip_symbols(module: Module) -> bool:
    """Debug info, and all names that no linker or driver looks for."""
    has_changed = strip_debug_info(module)
    used = {*listed_in(module, "llvm.used"), *listed_in(module, "llvm.compiler.used")}
    keys = {comdat.name for comdat in comdat_members(module.global_values)}
    doomed: list[Value] = [
        value
        for value in module.global_values
        if value.has_local_linkage and value not in used and value.name not in keys
    ]
    for function in module.functions:
        doomed += [*function.arguments, *function.blocks, *function.instructions]
    for value in doomed:
        if value.name:
            value.name, has_changed = "", True
    for struct in _renameable_structs(module):
        struct.name, has_changed = "", True
    return has_changed


def _renameable_structs(module: Module) -> list[StructType]:
    if module.target.family.startswith(_NAMES_ALL_STRUCTS):
        return []
    # An intrinsic's own name may spell those of its types, and QIR's tools look for `%Qubit`.
    spelled = References(
        *[
            each.function_type
            for each in module.functions
            if each.is_intrinsic or each.name.startswith(_QIR_FUNCTIONS)
        ]
    )
    return [
        struct
        for struct in module.structs
        if struct.name and struct not in spelled and not struct.name.startswith(_MEANINGFUL_STRUCTS)
    ]


class _NodeDropper(ValueMapper):
    def substitute_metadata(self, metadata: Metadata) -> Metadata | None:
        return None if isinstance(metadata, DINode) else metadata


class _Stripper(ValueMapper):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.met_location = False
        self._loops: dict[MDNode, MDNode | None] = {}

    def substitute_metadata(self, metadata: Metadata) -> Metadata | None:
        if not isinstance(metadata, DILocation):
            return metadata
        self.met_location = True
        return None

    def strip(self, instruction: Instruction) -> None:
        if is_debug_call(instruction):
            instruction.erase()
            return
        instruction.location, instruction.debug_records = None, ()
        if instruction.attachments:
            instruction.attachments = self.kept(instruction.attachments)

    def kept(self, attachments: Attachments) -> Attachments:
        pairs: list[tuple[str, MDNode]] = []
        for kind, old in attachments:
            node = self._loop(old) if kind == "llvm.loop" else old
            if node is not None and kind not in _DEBUG_KINDS:
                pairs.append((kind, node))
        return tuple(pairs)

    def _loop(self, loop: MDNode) -> MDNode | None:
        """A loop's properties without its place in the source; None if it had nothing else."""
        if loop not in self._loops:
            had_more = len(loop.operands) > 1
            left = self.map_nodes([loop])
            is_emptied = not left or (had_more and len(left[0].operands) <= 1)
            self._loops[loop] = None if is_emptied else left[0]
        return self._loops[loop]
