"""The operands that an operation takes, whether it is an instruction or a constant expression."""

from __future__ import annotations

from typing import Final

from bcio.errors import IRError
from bcio.ir.operand_rules import check_shuffle_mask, lanes_of, require_family
from bcio.ir.result_types import as_vector, comparison_type, constant_index, gep_type, shuffle_type
from bcio.ir.types import IntegerType, PointerType, StructType, Type
from bcio.ir.values import Value
from bcio.text.parser.sizes import check_sized
from bcio.text.parser.state import Parser

#: The operations that are nothing but an opcode and so many typed operands.
OPERAND_COUNTS: Final = {"select": 3, "extractelement": 2, "insertelement": 3, "shufflevector": 3}


def check_same(what: str, first: Type, second: Type) -> None:
    if first is not second:
        raise IRError(f"{what} must have the same type, not {first} and {second}")


def check_arithmetic(opcode: str, lhs: Type, rhs: Type) -> None:
    check_same("the operands", lhs, rhs)
    require_family(opcode, lhs, ("float" if opcode.startswith("f") else "integer",))


def compared(opcode: str, lhs: Type, rhs: Type) -> Type:
    """The type of an `icmp` or `fcmp`."""
    check_same("the operands", lhs, rhs)
    if opcode == "fcmp":
        require_family(opcode, lhs, ("float",))
    elif not isinstance(lhs, (IntegerType, PointerType)):
        require_family(
            opcode,
            lhs,
            (
                "integer",
                "pointer",
            ),
        )
    return comparison_type(lhs)


def plain_result(opcode: str, operands: tuple[Value, ...]) -> Type:
    """The type of one of `OPERAND_COUNTS`."""
    first, second = operands[0]._type, operands[1]._type
    if opcode == "select":
        check_same("the choices", second, operands[2]._type)
        if first.scalar is not first.context.i1 or lanes_of(first) not in (0, lanes_of(second)):
            raise IRError(f"{first} cannot choose between values of type {second}")
        if second.kind == "token":
            raise IRError("`select` cannot choose a token")
        return second
    vector = as_vector(first)
    if opcode == "shufflevector":
        check_same("the vectors", first, second)
        check_shuffle_mask(vector, operands[2])
        return shuffle_type(vector, operands[2]._type)
    if not isinstance(operands[-1]._type, IntegerType):
        raise IRError(f"the index of `{opcode}` must be an integer, not {operands[-1]._type}")
    if opcode == "extractelement":
        return vector.element
    check_same("the elements and the new one", vector.element, second)
    return vector


def gep_result(p: Parser, source_type: Type, operands: tuple[Value, ...]) -> Type:
    lanes = lanes_of(operands[0]._type)
    for at in range(1, len(operands)):
        type = operands[at]._type
        if not isinstance(type, IntegerType):
            require_family("getelementptr", type, ("integer",))
            if lanes not in (0, lanes_of(type)):
                raise IRError("the vectors in a `getelementptr` must be of one length")
            lanes = lanes_of(type)
    if len(operands) > 1:
        check_sized(p, source_type, "getelementptr")
    result = gep_type(source_type, operands)
    _check_field_indices(source_type, operands)
    return result


def _check_field_indices(type: Type, operands: tuple[Value, ...]) -> None:
    for at in range(2, len(operands)):
        index = operands[at]
        if not isinstance(type, StructType):
            type = type._subtypes[0]
        elif index._type.scalar is not type.context.i32 or lanes_of(index._type) < 0:
            raise IRError(f"an index into a struct must be an i32, not {index._type}")
        else:
            type = type._subtypes[constant_index(index)]
