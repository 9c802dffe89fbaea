"""The external functions that converted code calls: those of the C library and other runtimes."""

from __future__ import annotations

from collections.abc import Sequence

from bcio.ir.builder import Builder
from bcio.ir.calls import Call
from bcio.ir.constants import ConstantExpr
from bcio.ir.module import Module
from bcio.ir.types import FunctionType, Type
from bcio.ir.values import Value


def declare_external(module: Module, name: str, type: FunctionType) -> Value:
    """The external function of this name, as a pointer to `type`. It must not throw."""
    found = module.get_value(name)
    if found is not None and found.has_local_linkage:
        # A local symbol is not the library's function, and its name matters to nobody else.
        found.name = name + ".local"
        found = None
    if found is None:
        function = module.add_function(name, type)
        function.attributes = function.attributes.add_function("nounwind")
        return function
    wanted = module.pointer_to(type, found.address_space)
    return found if found.type is wanted else ConstantExpr.get("bitcast", wanted, [found])


def call_external(builder: Builder, name: str, result: Type, arguments: Sequence[Value]) -> Call:
    """Call the external function of this name, which is declared if the module lacks it."""
    type = FunctionType.get(result, [argument.type for argument in arguments])
    callee = declare_external(builder.module, name, type)
    return builder.insert(Call.create(type, callee, arguments))
