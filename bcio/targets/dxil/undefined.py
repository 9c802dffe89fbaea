"""Giving a meaning to undefined values and behaviour, where the validator does not allow them."""

from __future__ import annotations

from typing import Final

from bcio.ir.builder import Builder
from bcio.ir.constants import Constant, ConstantUndef
from bcio.ir.functions import Function
from bcio.ir.instructions import BINARY_OPERATIONS, CASTS

_READERS: Final = BINARY_OPERATIONS | CASTS | {"icmp", "fcmp", "select", "br", "switch", "ret"}


def define_undefined(function: Function, is_library: bool) -> None:
    """`undef` becomes zero. `unreachable` returns, except in a library, which may have it."""
    result = function.function_type.result
    for each in function.instructions:
        if each.opcode in _READERS:
            for index, operand in enumerate(each.operands):
                if isinstance(operand, ConstantUndef):
                    each.set_operand(index, Constant.null(operand.type))
        elif each.opcode == "unreachable" and not is_library:
            Builder(each).ret(None if result.kind == "void" else Constant.null(result))
            each.erase()
