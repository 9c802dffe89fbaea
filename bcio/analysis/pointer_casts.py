"""Looking through what only renames a pointer. Instructions and constant expressions are alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.ir.calls import Call
from bcio.ir.constants import Constant, ConstantExpr, ConstantInt
from bcio.ir.flags import NO_FLAGS, Flags
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalAlias
from bcio.ir.instructions import Instruction, Phi
from bcio.ir.types import PointerType
from bcio.ir.values import User, Value

__all__ = [
    "strip_in_bounds_constant_offsets",
    "strip_pointer_casts",
    "strip_pointer_casts_and_aliases",
    "strip_pointer_casts_for_alias_analysis",
    "strip_pointer_casts_same_representation",
    "underlying_object",
]

_INVARIANT_GROUP_BARRIERS: Final = (
    "llvm.launder.invariant.group",
    "llvm.strip.invariant.group",
    "llvm.invariant.group.barrier",
)
_SAME_OBJECT_INTRINSICS: Final = (
    *_INVARIANT_GROUP_BARRIERS,
    "llvm.ptrmask",
    "llvm.threadlocal.address",
    "llvm.aarch64.irg",
    "llvm.aarch64.tagp",
    "llvm.amdgcn.make.buffer.rsrc",
)
# The linker may put another definition in the place of one with these.
INTERPOSABLE: Final = ("weak", "linkonce", "extern_weak", "common")


def strip_pointer_casts(value: Value) -> Value:
    """Look through bitcasts, address-space casts, all-zero GEPs and `returned` arguments."""
    return _follow(value, _cast_source)


def strip_pointer_casts_and_aliases(value: Value) -> Value:
    """`strip_pointer_casts`, and from an alias on to what it names."""
    return _follow(value, _cast_or_alias_source)


def strip_pointer_casts_same_representation(value: Value) -> Value:
    """`strip_pointer_casts`, but a change of address space, which may change the bits, stays."""
    return _follow(value, _same_bits_source)


def strip_pointer_casts_for_alias_analysis(value: Value) -> Value:
    """`strip_pointer_casts`, and through phis of one input and invariant-group barriers."""
    return _follow(value, same_address_source)


def strip_in_bounds_constant_offsets(value: Value) -> Value:
    """`strip_pointer_casts`, but the GEPs looked through are the `inbounds` ones of constants."""
    return _follow(value, _in_bounds_source)


def underlying_object(value: Value, max_steps: int | None = None) -> Value:
    """The alloca, global, argument or other value that a pointer is some offset from."""
    return _follow(value, _object_source, -1 if max_steps is None else max_steps)


def returned_argument(call: Call) -> Value | None:
    """The argument that the call, or the function that it calls, marks as `returned`."""
    callee = call.callee
    lists = [call.attributes]
    if isinstance(callee, Function) and callee.value_type is call.function_type:
        lists.append(callee.attributes)
    for attributes in lists:
        for index, parameter in enumerate(attributes.parameters):
            if "returned" in parameter and index < len(call.arguments):
                return call.operands[index]
    return None


def opcode_of(value: Value) -> str:
    """The opcode of an instruction or a constant expression; empty for any other value."""
    if isinstance(value, Instruction):
        return value.opcode
    return value.opcode if isinstance(value, ConstantExpr) else ""


def has_zero_indices(gep: User) -> bool:
    return all(isinstance(index, Constant) and index.is_null for index in gep.operands[1:])


def _follow(value: Value, source_of: Callable[[Value], Value | None], steps: int = -1) -> Value:
    # Unreachable code may define a value by itself.
    seen: set[Value] = set()
    while steps != 0 and isinstance(value.type, PointerType):
        source = source_of(value)
        if source is None or not isinstance(source.type, PointerType):
            break
        seen.add(value)
        value = source
        steps -= 1
        if value in seen:
            break
    return value


def _flags_of(value: Value) -> Flags:
    if isinstance(value, Instruction):
        return value.flags
    return value.flags if isinstance(value, ConstantExpr) else NO_FLAGS


def _cast_source(value: Value) -> Value | None:
    if isinstance(value, Call):
        return returned_argument(value)
    if not isinstance(value, User):
        return None
    opcode = opcode_of(value)
    is_cast = opcode == "bitcast" or opcode == "addrspacecast"
    is_same = is_cast or (opcode == "getelementptr" and has_zero_indices(value))
    return value.operands[0] if is_same else None


def _cast_or_alias_source(value: Value) -> Value | None:
    return value.aliasee if isinstance(value, GlobalAlias) else _cast_source(value)


def _same_bits_source(value: Value) -> Value | None:
    return None if opcode_of(value) == "addrspacecast" else _cast_source(value)


def same_address_source(value: Value) -> Value | None:
    if isinstance(value, Phi):
        return value.operands[0] if len(value.operands) == 1 else None
    return _intrinsic_argument(value, _INVARIANT_GROUP_BARRIERS) or _cast_source(value)


def _in_bounds_source(value: Value) -> Value | None:
    if not isinstance(value, User) or opcode_of(value) != "getelementptr":
        return _cast_source(value)
    is_constant = all(isinstance(index, ConstantInt) for index in value.operands[1:])
    return value.operands[0] if is_constant and "inbounds" in _flags_of(value) else None


def _object_source(value: Value) -> Value | None:
    if isinstance(value, GlobalAlias):
        return None if value.linkage in INTERPOSABLE else value.aliasee
    if isinstance(value, User) and opcode_of(value) == "getelementptr":
        return value.operands[0]
    return _intrinsic_argument(value, _SAME_OBJECT_INTRINSICS) or same_address_source(value)


def _intrinsic_argument(value: Value, names: tuple[str, ...]) -> Value | None:
    if isinstance(value, Call) and value.callee.name.startswith(names) and value.arguments:
        return value.operands[0]
    return None
