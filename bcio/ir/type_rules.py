"""One rule for each opcode, which checks the types of its operands and gives that of its result.

The builder, the parser and the verifier all ask here. The table of instructions names the rules.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from bcio.errors import IRError
from bcio.ir.operand_rules import (
    check_cast,
    check_shuffle_mask,
    checked_gep_type,
    kind_of,
    lanes_of,
    require_family,
)
from bcio.ir.result_types import (
    as_vector,
    cmpxchg_type,
    comparison_type,
    extracted_type,
    shuffle_type,
)
from bcio.ir.types import FunctionType, IntegerType, Type
from bcio.ir.values import Value
from bcio.records.kinds import InstructionKind

_Operands = tuple[Value, ...]
_Indices = tuple[int, ...]


def result_type(opcode: str, operands: _Operands, stated: Type, indices: _Indices = ()) -> Type:
    """The type of such an instruction or constant expression. Misfits raise `IRError`.

    `stated` is the type that the text spells out beside the operands: what a cast, a load or a phi
    gives, what a GEP steps over, or a call's signature. Where there is none, any type will do.
    """
    kind = kind_of(opcode)
    if not kind.least_operands <= len(operands) <= kind.most_operands:
        raise IRError(f"`{opcode}` cannot have {len(operands)} operands")
    return result_of(kind, operands, stated, indices)


def result_of(
    kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices = ()
) -> Type:
    """`result_type`, for a caller that has the row of the table and the right count of operands."""
    return _RULES[kind.result](kind, operands, stated, indices)


def _check_same(what: str, first: Type, second: Type) -> None:
    if first is not second:
        raise IRError(f"{what} must have the same type, not {first} and {second}")


def _same(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    type = operands[0]._type
    _check_same("the operands", type, operands[-1]._type)
    if kind.takes:
        require_family(kind.name, type, kind.takes)
    return type


def _truth(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    return comparison_type(_same(kind, operands, stated, indices))


def _cast(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    check_cast(kind.name, operands[0]._type, stated)
    return stated


def _choice(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    condition, type = operands[0]._type, operands[1]._type
    _check_same("the choices", type, operands[2]._type)
    if condition.scalar is not type.context.i1 or lanes_of(condition) not in (0, lanes_of(type)):
        raise IRError(f"{condition} cannot choose between values of type {type}")
    if type.kind == "token":
        raise IRError("`select` cannot choose a token")
    return type


def _element(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    element, index = as_vector(operands[0]._type).element, operands[-1]._type
    if not isinstance(index, IntegerType):
        raise IRError(f"the index of `{kind.name}` must be an integer, not {index}")
    return element


def _with_element(
    kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices
) -> Type:
    element = _element(kind, operands, stated, indices)
    _check_same("the elements and the new one", element, operands[1]._type)
    return operands[0]._type


def _shuffled(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    vector = as_vector(operands[0]._type)
    _check_same("the vectors", vector, operands[1]._type)
    check_shuffle_mask(vector, operands[2])
    return shuffle_type(vector, operands[2]._type)


def _member(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    return extracted_type(operands[0]._type, indices)


def _with_member(
    kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices
) -> Type:
    member = extracted_type(operands[0]._type, indices)
    _check_same("the member and its new value", member, operands[1]._type)
    return operands[0]._type


def _address(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    return checked_gep_type(stated, operands)


def _exchanged(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    _check_same("the expected and the new value", operands[1]._type, operands[2]._type)
    return cmpxchg_type(operands[1]._type)


def _last(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    return operands[-1]._type


def _returned(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    if not isinstance(stated, FunctionType):
        raise IRError(f"`{kind.name}` needs a function type, not {stated}")
    return stated.result


def _stated(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    if stated.kind in ("void", "function", "label", "metadata"):
        raise IRError(f"`{kind.name}` cannot have type {stated}")
    return stated


def _stated_like_operands(
    kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices
) -> Type:
    for operand in operands:
        _check_same("the result and each operand", stated, operand._type)
    return _stated(kind, operands, stated, indices)


def _void(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    return stated.context.void


def _token(kind: InstructionKind, operands: _Operands, stated: Type, indices: _Indices) -> Type:
    return stated.context.token


_RULES: Final[dict[str, Callable[[InstructionKind, _Operands, Type, _Indices], Type]]] = {
    "same": _same,
    "truth": _truth,
    "cast": _cast,
    "bitcast": _cast,
    "choice": _choice,
    "element": _element,
    "with_element": _with_element,
    "shuffled": _shuffled,
    "member": _member,
    "with_member": _with_member,
    "address": _address,
    "exchanged": _exchanged,
    "last": _last,
    "returned": _returned,
    "stated": _stated,
    "stated_like_operands": _stated_like_operands,
    "void": _void,
    "token": _token,
}
