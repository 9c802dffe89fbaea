"""Constants: that their expressions are well typed, and that what they refer to is at hand."""

from __future__ import annotations

from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.shapes import SHAPES
from bcio.analysis.verifier.signatures import intrinsic_name
from bcio.analysis.verifier.types import check_type, expect_result
from bcio.errors import IRError
from bcio.ir.constants import ConstantExpr, ConstantInt, ConstantNull, InlineAsm
from bcio.ir.functions import BlockAddress, Function
from bcio.ir.globals import GlobalValue
from bcio.ir.types import PointerType, VectorType
from bcio.ir.values import User, Value
from bcio.records.generated import keywords
from bcio.releases.generated import spans

#: The variables that LLVM reads by name, and that no code may use.
RESERVED_VARIABLES: Final = frozenset(
    ["llvm.used", "llvm.compiler.used", "llvm.global_ctors", "llvm.global_dtors"]
)


def check_constant(checker: Checker, root: Value) -> None:
    if not checker.marks.add(root):
        return
    pending = [root]
    while pending:
        constant = pending.pop()
        check_type(checker, constant._type)
        if isinstance(constant, GlobalValue):
            _check_reference(checker, constant)
            continue
        if isinstance(constant, ConstantExpr):
            _check_expression(checker, constant)
        elif isinstance(constant, BlockAddress):
            _check_block_address(checker, constant)
        elif isinstance(constant, InlineAsm):
            checker.fail("inline assembly can only be called")
        if isinstance(constant, User):
            for operand in constant._operands:
                if checker.marks.add(operand):
                    pending.append(operand)


def check_home(checker: Checker, value: GlobalValue) -> None:
    if value._parent is None:
        checker.fail(f"{checker.name(value)} has been erased from its module")
    elif value._parent is not checker.module:
        checker.fail(f"{checker.name(value)} belongs to another module")


def _check_reference(checker: Checker, value: GlobalValue) -> None:
    check_home(checker, value)
    if isinstance(value, Function):
        if value.is_intrinsic and intrinsic_name(checker, value):
            checker.fail(f"the intrinsic {checker.name(value)} can only be called")
    elif value._name in RESERVED_VARIABLES:
        message = f"nothing may use {checker.name(value)}"
        checker.fail(message, when=spans.CHECKS_USES_OF_RESERVED_VARIABLES)


def _check_block_address(checker: Checker, address: BlockAddress) -> None:
    function, block = address.function, address.block
    if block._parent is not function or function._parent is not checker.module:
        checker.fail("`blockaddress` names a block that is no longer in its function")
    elif block is function._order.first:
        checker.fail("the entry block has no address to take", address)


def _check_expression(checker: Checker, expression: ConstantExpr) -> None:
    opcode, count = expression.opcode, len(expression._operands)
    if opcode not in keywords.EXPRESSIONS.by_name:
        checker.fail(f"there is no constant expression {opcode!r}")
        return
    shape = SHAPES.get(opcode)
    least, most = (5, 5) if opcode == "ptrauth" else (1, 1)
    if shape is not None:
        least, most = shape.kind.least_operands, shape.kind.most_operands
    if not least <= count <= most:
        checker.fail(f"the constant expression `{opcode}` cannot have {count} operands")
        return
    for flag in sorted(expression.flags):
        if shape is None or flag not in shape.kind.flag_names:
            checker.fail(f"`{opcode}` cannot have the flag {flag!r}")
    try:
        if shape is not None:
            shape.rule(checker, expression)
        elif opcode == "ptrauth":
            _check_signed_pointer(checker, expression)
        elif opcode == "splat":
            _check_splat(checker, expression)
        else:
            _check_wrapped_global(checker, expression)
    except IRError as error:
        checker.fail(str(error), expression)


def _check_signed_pointer(checker: Checker, signed: ConstantExpr) -> None:
    pointer, key, discriminator, address, symbol = signed._operands
    expect_result(signed._type, pointer._type)
    if not (
        isinstance(pointer._type, PointerType)
        and isinstance(key, ConstantInt)
        and key.width == 32
        and isinstance(discriminator, ConstantInt)
        and discriminator.width == 64
        and isinstance(address._type, PointerType)
        and isinstance(symbol, (GlobalValue, ConstantNull))
    ):
        checker.fail("`ptrauth` takes a pointer, an i32, an i64, a pointer and a global", signed)


def _check_splat(checker: Checker, splat: ConstantExpr) -> None:
    type, element = splat._type, splat._operands[0]._type
    if not isinstance(type, VectorType) or type.element is not element:
        checker.fail(f"a splat of {element} cannot have type {type}")


def _check_wrapped_global(checker: Checker, wrapper: ConstantExpr) -> None:
    if not isinstance(wrapper._operands[0], GlobalValue):
        checker.fail(f"`{wrapper.opcode}` takes a global", wrapper)
    expect_result(wrapper._type, wrapper._operands[0]._type)
