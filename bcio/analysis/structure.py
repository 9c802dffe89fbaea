"""A function's structure: all that its code means, without its names and debug info."""

from __future__ import annotations

import hashlib
from typing import Final

from bcio.analysis.control_flow import reverse_postorder
from bcio.analysis.effects import intrinsic_name, is_debug_call
from bcio.analysis.linkage import is_interposable
from bcio.ir.attributes import AttributeList
from bcio.ir.calls import Call
from bcio.ir.constants import CompoundConstant, Constant, ConstantExpr
from bcio.ir.debug_info import DILocation
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue, GlobalVariable
from bcio.ir.instructions import (
    AggregateAccess,
    Alloca,
    CatchSwitch,
    Compare,
    GetElementPtr,
    Instruction,
    MemoryAccess,
    Phi,
)
from bcio.ir.metadata import MDNode, Metadata, MetadataAsValue
from bcio.ir.types import ArrayType, FunctionType, PointerType, StructType, Type
from bcio.ir.values import Value

__all__ = ["structural_hash"]

# Attachments that promise nothing.
_NOTES: Final = ("prof", "DIAssignID", "srcloc", "heapallocsite", "annotation")


def structure_of(function: Function) -> tuple[object, ...]:
    """Two functions of a module do the same if these are equal."""
    blocks = list(dict.fromkeys([*reverse_postorder(function), *function.blocks]))
    code = [each for block in blocks for each in block.instructions if not is_debug_call(each)]
    own: list[Value] = [*function.arguments, *blocks, *code]
    numbers = {value: number for number, value in enumerate(own)}
    scopes: dict[Metadata | None, int] = {}
    # A call by a name that the linker may give to other code need not lead back here.
    itself = None if is_interposable(function) else function
    parts: list[object] = [function.type, function.function_type, function.calling_convention]
    parts += [function.gc, function.section, function.personality, function.attributes]
    for instruction in code:
        parts += [instruction.opcode, instruction.type, len(instruction.operands)]
        parts += sorted(instruction.flags)
        parts += _details(instruction)
        operands = list(instruction.operands)
        if isinstance(instruction, Phi):
            operands += instruction.incoming_blocks
        elif isinstance(instruction, Call) and instruction.callee is itself:
            operands.pop()
            parts.append("itself")
        for operand in operands:
            if isinstance(operand, BlockAddress) and operand.function is function:
                parts += ["address", numbers[operand.block]]
            elif isinstance(operand, MetadataAsValue):
                held = operand.metadata
                is_scope = intrinsic_name(instruction) == "llvm.experimental.noalias.scope.decl"
                parts.append(
                    _promise("noalias", held, scopes)
                    if is_scope and isinstance(held, MDNode)
                    else held
                )
            else:
                parts.append(numbers.get(operand, operand))
        parts += [
            _promise(kind, node, scopes)
            for kind, node in instruction.attachments
            if kind not in _NOTES
        ]
    return tuple(parts)


def structural_hash(function: Function) -> str:
    """Hex digits that are the same for the same code, in any file of the same release.

    The names of the function, its values and its structs do not count, nor do debug info, metadata
    and attributes. A global counts by its name, and a private constant by its contents.
    """
    texts: list[str] = []
    pending = list(structure_of(function))
    # Each compound part is spelled out once, and then goes by its number.
    seen: dict[object, int] = {}
    while pending:
        part = pending.pop()
        if isinstance(part, (Metadata, AttributeList, _Promise)):
            continue
        if not isinstance(part, (Type, Constant)):
            texts.append(repr(part))
        elif part in seen:
            texts.append(f"#{seen[part]}")
        else:
            seen[part] = len(seen)
            pending += _parts_of_type(part) if isinstance(part, Type) else _parts_of_constant(part)
    return hashlib.blake2b("\n".join(texts).encode(), digest_size=16).hexdigest()


class _Promise:
    """An attachment. It is equal to another of the same kind and contents."""

    def __init__(self, key: tuple[object, ...]) -> None:
        self.key = key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Promise) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def _promise(kind: str, node: MDNode, scopes: dict[Metadata | None, int]) -> _Promise:
    if kind in ("alias.scope", "noalias"):
        # Scopes and their domains mean something only within one function, so they go by number.
        named = [e for s in node.operands if isinstance(s, MDNode) for e in (s, *s.operands[1:2])]
        return _Promise((kind, *[scopes.setdefault(each, len(scopes)) for each in named]))
    if kind == "llvm.loop":
        # Each loop has a node of its own, which begins with itself.
        return _Promise((kind, *[e for e in node.operands[1:] if not isinstance(e, DILocation)]))
    return _Promise((kind, node))


def _details(each: Instruction) -> list[object]:
    """What an instruction has besides its opcode, type, flags and operands."""
    if isinstance(each, MemoryAccess):
        return [
            each.alignment,
            each.ordering,
            each.failure_ordering,
            each.operation,
            each.sync_scope,
        ]
    if isinstance(each, Call):
        bundles = tuple([(bundle.tag, len(bundle.inputs)) for bundle in each.bundles])
        return [each.function_type, each.attributes, each.calling_convention, each.tail, bundles]
    if isinstance(each, GetElementPtr):
        return [each.source_type]
    if isinstance(each, Compare):
        return [each.predicate]
    if isinstance(each, Alloca):
        return [each.allocated_type, each.alignment]
    if isinstance(each, AggregateAccess):
        return [each.indices]
    return [each.unwinds_to_caller] if isinstance(each, CatchSwitch) else []


def _parts_of_type(type: Type) -> list[object]:
    if isinstance(type, StructType):
        return [*type.elements, len(type.elements), type.is_packed, type.kind]
    if isinstance(type, PointerType):
        return [type.address_space, type.kind]
    if isinstance(type, ArrayType):
        return [type.element, type.count, type.kind]
    if isinstance(type, FunctionType):
        return [*type.subtypes, len(type.subtypes), type.is_vararg, type.kind]
    return [str(type)]


def _parts_of_constant(constant: Constant) -> list[object]:
    if isinstance(constant, GlobalValue):
        if (
            isinstance(constant, GlobalVariable)
            and constant.is_constant
            and constant.linkage == "private"
        ):
            return [constant.initializer, "private"]
        return [constant.name, "global"]
    if isinstance(constant, ConstantExpr):
        details = [
            constant.source_type,
            constant.predicate,
            *sorted(constant.flags),
            constant.opcode,
        ]
        return [*constant.operands, constant.type, *details]
    if isinstance(constant, CompoundConstant):
        return [*constant.operands, constant.type, "compound"]
    # The text would begin with the type, and so with the name of a struct.
    return [constant.type, str(constant).removeprefix(str(constant.type))]
