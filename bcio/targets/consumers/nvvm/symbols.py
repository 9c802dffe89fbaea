"""The names and properties of globals, as libNVVM wants them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from bcio.ir.functions import Function
from bcio.ir.globals import GlobalVariable
from bcio.ir.module import Module
from bcio.ir.types import ArrayType
from bcio.releases.generated import spans
from bcio.support.strings import encode, quote_name
from bcio.targets.consumers.nvvm.refusals import refusal
from bcio.targets.conversion import Conversion
from bcio.targets.sites import base_name, calls_of

_ILLEGAL: Final = re.compile(r"[^\w$]|^\d", re.ASCII)
#: libNVVM rejects the first row, and may derive from a body what contradicts the second.
_HINTS: Final = (
    *("uwtable", "nobuiltin", "noimplicitfloat", "noredzone", "nonlazybind"),
    *("writeonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"),
)


def drop_unused(conversion: Conversion) -> None:
    """Clang declares `threadIdx` and its like `extern_weak`, and only calls their methods."""
    for value in conversion.module.global_values:
        is_empty_list = (
            isinstance(value, GlobalVariable)
            and value.linkage == "appending"
            and isinstance(value.value_type, ArrayType)
            and not value.value_type.count
        )
        is_intrinsic = isinstance(value, Function) and value.is_intrinsic
        if (value.linkage == "extern_weak" or is_empty_list or is_intrinsic) and not value.is_used:
            value.erase()


@contextmanager
def hidden_vendor_intrinsics(module: Module) -> Iterator[None]:
    """Hide NVIDIA's own intrinsics, as in libdevice, from a conversion that would refuse them.

    In the output of a newer compiler, a name that no release has is more likely a mistake.
    """
    own = {
        each: each.name
        for each in module.functions
        if each.name.startswith("llvm.nvvm.") and not base_name(each)
    }
    if module.release.version > spans.NVVM_IR.since:
        own.clear()
    for function, name in own.items():
        function.name = name.removeprefix("llvm")
    yield
    for function, name in own.items():
        function.name = name


def drop_hints(conversion: Conversion) -> None:
    losses = conversion.losses
    for function in conversion.module.functions:
        for name in _HINTS:
            if name in function.attributes.function and not function.is_intrinsic:
                function.attributes = function.attributes.remove_function(name)
                losses.add_hint(f"attribute `{name}`")
        if function.alignment:
            function.alignment = 0
            losses.add_hint("alignment of a function, which PTX cannot state")
    for name, call in calls_of(conversion, ("prefetch", "objectsize")):
        if name == "prefetch":
            call.erase()
        else:
            # The size is unknown: zero as a lower bound, and all ones as an upper one.
            call.replace_with(0 if call.arguments[1] is conversion.context.i1(1) else -1)
        losses.add_hint(f"call of `llvm.{name}`")


def make_names_legal(conversion: Conversion) -> None:
    """The same name becomes the same in every module, so that they still link."""
    module, shown = conversion.module, []
    for value in conversion.visit(module.global_values):
        name = _ILLEGAL.sub(_escape, value.name)
        if name == value.name or value.name.startswith("llvm."):
            continue
        if not value.has_local_linkage:
            if module.get_value(name) is not None:
                raise refusal(f"such a name, and its legal form `{name}` is taken")
            shown.append(f"@{quote_name(value.name)} is now @{name}")
        while module.get_value(name) is not None:
            name += "$"
        value.name = name
    if shown:
        more = f", and {len(shown) - 1} more" if len(shown) > 1 else ""
        module.warn(f"external names were changed to be legal in PTX: {shown[0]}{more}")


def _escape(character: re.Match[str]) -> str:
    """A dot as LLVM's own NVPTX back end spells it."""
    return "_$_" if character[0] == "." else f"_${encode(character[0]).hex()}_"
