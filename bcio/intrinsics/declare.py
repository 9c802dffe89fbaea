"""Adding the declaration of an intrinsic to a module."""

from __future__ import annotations

from collections.abc import Sequence

from bcio.errors import IRError
from bcio.intrinsics.mangling import suffix_for
from bcio.intrinsics.table import intrinsic_named
from bcio.ir.functions import Function
from bcio.ir.module import Module
from bcio.ir.types import Type

__all__ = ["declare_intrinsic"]


def declare_intrinsic(module: Module, name: str, overloads: Sequence[Type] = ()) -> Function:
    """The declaration of an intrinsic as the module's release has it, added if it is missing.

    `name` has no suffixes, as in "llvm.ctpop", and `overloads` are the types that they would state.
    """
    intrinsic, release = intrinsic_named(name), module.release
    if intrinsic is None or not name.startswith("llvm."):
        raise IRError(f"no release has an intrinsic `{name}`; give the name without type suffixes")
    has_pointees = not module.has_opaque_pointers
    type = intrinsic.signature_in(release).function_type(module.context, overloads, has_pointees)
    full_name = name + suffix_for(overloads, release)
    found = module.get_value(full_name)
    if found is None:
        function = module.add_function(full_name, type)
        function.attributes = intrinsic.attributes_in(release, type)
        return function
    if not isinstance(found, Function) or found.function_type is not type:
        raise IRError(f"the module has `{full_name}` already, but not as a function of type {type}")
    return found
