"""What linkages and comdats mean for who keeps a symbol."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.constants import constants_within
from bcio.ir.globals import Comdat, GlobalAlias, GlobalObject, GlobalValue
from bcio.ir.module import Module
from bcio.ir.values import Value

LINK_ONCE: Final = ("linkonce", "linkonce_odr")
WEAK: Final = ("weak", "weak_odr")
#: A definition with one of these may go if nothing in its module uses it.
DISCARDABLE: Final = (*LINK_ONCE, "internal", "private", "available_externally")
#: The arrays whose entries are a priority, a function, and the global that it sets up or null.
STRUCTOR_LISTS: Final = ("llvm.global_ctors", "llvm.global_dtors")


def globals_of(constant: Value) -> list[GlobalValue]:
    """The globals that a constant is, or is made of."""
    parts = [constant, *constants_within(constant)]
    return [part for part in parts if isinstance(part, GlobalValue)]


def globals_in(value: GlobalValue) -> list[GlobalValue]:
    """Those that an initialiser, an aliasee or a resolver is made of."""
    return [part for operand in value.operands for part in globals_of(operand)]


def object_of(value: GlobalValue) -> GlobalObject | None:
    """The global itself, or what an alias points into, through any other aliases."""
    seen: set[GlobalValue] = set()
    while isinstance(value, GlobalAlias) and value not in seen:
        seen.add(value)
        value = (globals_in(value) or [value])[0]
    return value if isinstance(value, GlobalObject) else None


def comdat_of(value: GlobalValue) -> Comdat | None:
    """An alias is kept or dropped with what it points into."""
    owner = object_of(value)
    return None if owner is None else owner._comdat


def comdat_members(values: Iterable[GlobalValue]) -> dict[Comdat, list[GlobalValue]]:
    members: dict[Comdat, list[GlobalValue]] = {}
    for value in values:
        comdat = comdat_of(value)
        if comdat is not None:
            members.setdefault(comdat, []).append(value)
    return members


def listed_in(module: Module, name: str) -> list[GlobalValue]:
    """The globals in an array such as `llvm.used`."""
    array = module.get_global(name)
    return [] if array is None else globals_in(array)
