"""Taking out of a program what the validator does not allow in it."""

from __future__ import annotations

from typing import Final

from bcio.ir.calls import Call
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue
from bcio.ir.metadata import MDNode, MDString, MDTuple, ValueAsMetadata, integer_in
from bcio.ir.module import Module
from bcio.ir.walk import References

_DEBUG_PREFIXES: Final = ("llvm.dbg.", "dx.source.")
_DEBUG_FLAGS: Final = ("Dwarf Version", "Debug Info Version")
# A node of `!dx.typeAnnotations` that starts with this has pairs of a function and its annotation.
_FUNCTION_ANNOTATIONS: Final = 1


def has_code(module: Module) -> bool:
    """A reflection module has none, and is all unused declarations."""
    return any(not function.is_declaration for function in module.functions)


def remove_unused(module: Module) -> None:
    """Remove the declarations and the internal globals that no code reaches.

    A resource whose symbol is among them is left with an `undef` of that type, as DXC leaves it.
    """
    live = _live_globals(module)
    dead = [value for value in module.global_values if value not in live]
    _drop_annotations(module, set(dead))
    # They may use each other, so all are emptied before any is erased. Variables come first,
    # which frees the blocks whose addresses they hold.
    for value in dead:
        if isinstance(value, Function):
            value.delete_body()
        else:
            value.set_operands(())
    for value in dead:
        value.erase()


def has_debug_info(module: Module) -> bool:
    return any(name.startswith(_DEBUG_PREFIXES) for name in module.named_metadata)


def strip_debug_info(module: Module) -> None:
    named = module.named_metadata
    for name in [name for name in named if name.startswith(_DEBUG_PREFIXES)]:
        del named[name]
    flags = [flag for flag in named.get("llvm.module.flags", []) if not _is_debug_flag(flag)]
    if flags:
        named["llvm.module.flags"] = flags
    else:
        named.pop("llvm.module.flags", None)
    for function in module.functions:
        for instruction in function.instructions:
            instruction.location = None
            if isinstance(instruction, Call) and instruction.callee.name.startswith("llvm.dbg."):
                instruction.erase()


def _is_debug_flag(flag: MDNode) -> bool:
    return any(
        isinstance(key, MDString) and key.value in _DEBUG_FLAGS for key in flag.operands[1:2]
    )


def _live_globals(module: Module) -> References:
    """All that the exported definitions and the entry points lead to."""
    roots = [v for v in module.global_values if not v.is_declaration and not v.has_local_linkage]
    for entry in module.named_metadata.get("dx.entryPoints", []):
        # Its function, and its properties, which may name that of the patch constants.
        roots += References(*filter(None, [*entry.operands[:1], *entry.operands[4:]])).globals
    return References(*roots, through_globals=True, through_metadata=False)


def _drop_annotations(module: Module, dead: set[GlobalValue]) -> None:
    kept = []
    for node in module.named_metadata.get("dx.typeAnnotations", []):
        tag = integer_in(node.operands[0]) if node.operands else None
        if tag is None or tag.value != _FUNCTION_ANNOTATIONS:
            kept.append(node)
            continue
        operands = [node.operands[0]]
        for function, annotation in zip(node.operands[1::2], node.operands[2::2], strict=False):
            if not (isinstance(function, ValueAsMetadata) and function.value in dead):
                operands += [function, annotation]
        if len(operands) > 1:
            kept.append(MDTuple.get(module.context, operands))
    if kept:
        module.named_metadata["dx.typeAnnotations"] = kept
    else:
        module.named_metadata.pop("dx.typeAnnotations", None)
