"""Offload binaries in the globals of a host's module, where they wait under `-flto`."""

from __future__ import annotations

from collections.abc import Iterator

from bcio.containers.formats import OFFLOADING_SECTION
from bcio.containers.members import Member
from bcio.containers.search import Place, search
from bcio.containers.view import View
from bcio.ir.constants import ConstantData
from bcio.ir.globals import GlobalVariable
from bcio.ir.module import Module

#: What `Member.containers` calls the module that an embedded one lies in.
HOST = "host module"
# Clang's name for such a global, and that of its section. One or both stand in the bitcode as text.
_SIGNS = (b"llvm.embedded.object", OFFLOADING_SECTION.encode())


def may_hold_objects(host: Member) -> bool:
    """A quick test, which spares reading every module of a file only to list them."""
    return any(sign in host.bitcode for sign in _SIGNS)


def objects_in(
    module: Module, host: Member, file: str
) -> Iterator[tuple[GlobalVariable, bytes, Place]]:
    """Each global that will become a section `.llvm.offloading`, with its bytes and its place."""
    if not may_hold_objects(host):
        return
    for variable in module.global_variables:
        value = variable.initializer
        if variable.section.startswith(OFFLOADING_SECTION) and isinstance(value, ConstantData):
            place = Place(file, host.path, host.containers).inside(HOST, True)
            yield variable, value.data, place


def members_in(module: Module, host: Member, file: str) -> list[Member]:
    results = [search(View(data), place) for _, data, place in objects_in(module, host, file)]
    return [member for each in results if not isinstance(each, str) for member in each]
