"""Appending to `llvm.global_ctors`, `llvm.used` and their kin."""

from __future__ import annotations

from bcio.errors import IRError
from bcio.ir.constants import Constant, ConstantAggregate, ConstantExpr
from bcio.ir.functions import Function
from bcio.ir.globals import GlobalValue, GlobalVariable
from bcio.ir.linkage import listed_in
from bcio.ir.module import Module
from bcio.ir.operand_rules import address_space
from bcio.ir.types import ArrayType, FunctionType, StructType, Type

__all__ = ["append_to_global_ctors", "append_to_global_dtors", "append_to_used"]


def append_to_global_ctors(function: Function, priority: int = 65535) -> None:
    """Have a `void ()` function run before `main`. A lower priority runs earlier."""
    _append_structor("llvm.global_ctors", function, priority)


def append_to_global_dtors(function: Function, priority: int = 65535) -> None:
    """Have a `void ()` function run at exit. A lower priority runs later."""
    _append_structor("llvm.global_dtors", function, priority)


def append_to_used(module: Module, *values: GlobalValue, compiler_only: bool = False) -> None:
    """Keep globals that nothing seems to use. With `compiler_only`, a linker may drop them."""
    name = "llvm.compiler.used" if compiler_only else "llvm.used"
    for value in values:
        if value.module is not module or not value.name:
            raise IRError(f"{name} takes the named globals of its own module, not {value!r}")
    type = _entry_type(module, name) or module.pointer_to(module.context.i8)
    listed = set(listed_in(module, name))
    added = [_cast(each, type) for each in dict.fromkeys(values) if each not in listed]
    if added:
        _append(module, name, added).section = "llvm.metadata"


def _append_structor(name: str, function: Function, priority: int) -> None:
    module, context = function.module, function.context
    if module is None or function.function_type is not FunctionType.get(context.void):
        raise IRError(f"{name} takes a `void ()` function in a module, not {function!r}")
    usual = StructType.get(context, [context.i32, function.type, module.pointer_to(context.i8)])
    type = _entry_type(module, name) or usual
    if not isinstance(type, StructType) or len(type.elements) < 2:
        raise IRError(f"the entries of {name} are not structs of a priority and a function")
    fields = [context.i32(priority), _cast(function, type.elements[1])]
    fields += [Constant.null(each) for each in type.elements[2:]]
    _append(module, name, [ConstantAggregate.get(type, fields)])


def _entry_type(module: Module, name: str) -> Type | None:
    array = module.get_global(name)
    type = None if array is None else array.value_type
    return type.element if isinstance(type, ArrayType) else None


def _cast(value: GlobalValue, type: Type) -> Constant:
    opcode = "bitcast" if address_space(type) == value.address_space else "addrspacecast"
    return ConstantExpr.cast(opcode, value, type)


def _append(module: Module, name: str, added: list[Constant]) -> GlobalVariable:
    array = module.get_global(name)
    old = None if array is None else array.initializer
    entries = added if old is None else old.elements + added
    contents = ConstantAggregate.get(ArrayType.get(added[0].type, len(entries)), entries)
    if array is None:
        array = module.add_global(name, contents.type, contents)
    else:
        array.replace_initializer(contents)
    array.linkage = "appending"
    return array
