"""Removing or replacing many globals at once, with no use lists and no needless decoding.

Nothing here asks who uses a global: the caller knows, as from `References`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir import module_flags
from bcio.ir.block_order import BlockOrder
from bcio.ir.constants import CompoundConstant, Constant, ConstantExpr, ConstantUndef
from bcio.ir.functions import POINTER_CASTS, BlockAddress, Function
from bcio.ir.globals import GlobalObject, GlobalValue
from bcio.ir.map_values import OperandMapper
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, PointerType
from bcio.ir.values import User, Value

#: Constant expressions whose operand must be a global itself, and no cast of one.
_WRAPPERS: Final = ("dso_local_equivalent", "no_cfi")


def make_declaration(value: GlobalObject) -> None:
    """Drop a variable's initialiser or a function's body, which stays undecoded if it is so."""
    _discard_contents(value)
    value.linkage, value.comdat = "external", None


def remove_globals(module: Module, values: Iterable[GlobalValue]) -> None:
    """Erase globals that only each other use. All bodies that stay must be decoded."""
    to_erase = list(values)
    module._load_metadata()
    for value in to_erase:
        _discard_contents(value)
    for value in to_erase:
        module_flags.forget_global(module, value)
        value._redirect_metadata(ConstantUndef.get(value._type))
        value._unregister()
        value._is_erased = True
        module._remove(value)


def replace_globals(module: Module, successors: dict[Value, Constant]) -> None:
    """Put constants in the place of globals, which are erased, and of block addresses.

    A successor of another type is cast, and may have a successor itself. This is one pass over the
    module, however many there are.
    """
    if not successors:
        return
    replacer = _Replacer(module, successors)
    for value in module.global_values:
        replacer.rewrite(value)
        if isinstance(value, Function):
            for instruction in value.instructions:
                replacer.rewrite(instruction)
    for old in successors:
        old._redirect_metadata(replacer.map_value(old))
    remove_globals(module, [old for old in successors if isinstance(old, GlobalValue)])


def declare_like(module: Module, symbol: GlobalValue) -> GlobalObject:
    """A nameless function or variable that can stand for an alias or an ifunc of `module`."""
    type, space = symbol.value_type, symbol.address_space
    if isinstance(type, FunctionType):
        return module.add_function("", type, space)
    variable = module.add_global("", type, None, space)
    variable.thread_local = symbol.thread_local
    return variable


def dead_address(address: BlockAddress) -> Constant:
    """What LLVM leaves of the address of a block that is gone: not null, and not to be used."""
    return ConstantExpr.get("inttoptr", address._type, [address.context.i32(1)])


def cast_pointer(pointer: Value, like: PointerType) -> Value:
    """A constant pointer as one of another type, with one cast at most."""
    source = pointer._type
    if source is like:
        return pointer
    if isinstance(pointer, ConstantExpr) and pointer.opcode == "bitcast":
        return cast_pointer(pointer._operands[0], like)
    is_near = isinstance(source, PointerType) and source.address_space == like.address_space
    return ConstantExpr.get("bitcast" if is_near else "addrspacecast", like, [pointer])


def fold_pointer_casts(constant: Constant) -> Value:
    """A cast of a cast, or to the same type, in its shortest form, and a cast outside `no_cfi`."""
    type = constant._type
    is_cast = isinstance(constant, ConstantExpr) and constant.opcode in POINTER_CASTS
    if is_cast and isinstance(type, PointerType):
        return cast_pointer(constant._operands[0], type)
    if isinstance(constant, ConstantExpr) and constant.opcode in _WRAPPERS:
        wrapped = constant._operands[0]
        if isinstance(wrapped, ConstantExpr) and wrapped.opcode in POINTER_CASTS:
            assert isinstance(type, PointerType)
            symbol = wrapped._operands[0]
            return cast_pointer(ConstantExpr.get(constant.opcode, symbol._type, [symbol]), type)
    return constant


def _discard_contents(value: GlobalValue) -> None:
    if isinstance(value, Function):
        value._home()._load_metadata()
        # Use lists, and metadata with the address of a block, must hear of each part that goes.
        if not value._tracks_uses and value not in value.context._metadata_holding:
            for block in value._blocks:
                block._parent, block._is_erased = None, True
            value._loader, value._order = None, BlockOrder()
        value._drop_contents()
        value._arguments = None
    else:
        value._drop_contents()


class _Replacer(OperandMapper):
    def __init__(self, module: Module, successors: dict[Value, Constant]) -> None:
        super().__init__(module)
        self.successors = successors

    def substitute_value(self, value: Value) -> Value | None:
        if value not in self.successors:
            is_made_of_globals = isinstance(value, CompoundConstant) and value._home is not None
            return None if is_made_of_globals else value
        last = value
        while last in self.successors:
            last = self.successors[last]
        assert isinstance(value._type, PointerType)
        return cast_pointer(last, value._type)

    def finish_constant(self, constant: Constant) -> Value:
        return fold_pointer_casts(constant)

    def rewrite(self, user: User) -> None:
        for operand in user.operands:
            if isinstance(operand, Constant) and self.map_value(operand) is not operand:
                user._set_operands(
                    [self.map_value(v) if isinstance(v, Constant) else v for v in user._operands]
                )
                return
