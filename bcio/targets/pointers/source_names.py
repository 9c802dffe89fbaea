"""The structs that type-based alias metadata says an access goes through."""

# build: compile

from __future__ import annotations

import re
from typing import Final, NamedTuple

from bcio.ir.constants import ConstantInt
from bcio.ir.instructions import GetElementPtr, MemoryAccess
from bcio.ir.metadata import MDNode, MDString, integer_in
from bcio.ir.values import Value
from bcio.targets.pointers.geometry import Geometry

_MANGLED_START: Final = re.compile(r"_ZTSN?(St)?(?=\d)")
_LENGTH: Final = re.compile(r"\d{1,4}")


class FieldAccess(NamedTuple):
    #: The pointer to the struct.
    base: Value
    offset: int
    struct: MDNode


def field_access(access: MemoryAccess, geometry: Geometry) -> FieldAccess | None:
    tag = access.get_metadata("tbaa") if access.attachments else None
    if tag is None or len(tag.operands) < 3:
        return None
    struct, accessed, offset = tag.operands[0], tag.operands[1], integer_in(tag.operands[2])
    if struct is accessed or not isinstance(struct, MDNode) or offset is None:
        return None
    pointer = access.pointer
    if offset.value == 0:
        return FieldAccess(pointer, 0, struct)
    if not isinstance(pointer, GetElementPtr) or len(pointer.indices) != 1:
        return None
    index, step = pointer.indices[0], geometry.size(pointer.source_type)
    if not isinstance(index, ConstantInt) or index.signed * step != offset.value:
        return None
    return FieldAccess(pointer.pointer, offset.value, struct)


def outermost_struct(accesses: list[FieldAccess]) -> MDNode | None:
    """Of a struct and the one that it begins with, the outer reaches further. None for a union."""
    reach = max(access.offset for access in accesses)
    structs = {access.struct for access in accesses if access.offset == reach}
    return structs.pop() if len(structs) == 1 else None


def source_name(struct: MDNode) -> str:
    """As clang puts it in a type's name: with its namespaces. Empty if unknown."""
    label = _label(struct)
    return _demangle(label) if label.startswith("_ZTS") else label


def pointee_name(access: MemoryAccess) -> str:
    """The struct that a loaded or stored pointer points to, as clang tells from release 20."""
    tag = access.get_metadata("tbaa") if access.attachments else None
    accessed = tag.operands[1] if tag is not None and len(tag.operands) >= 3 else None
    label = _label(accessed) if isinstance(accessed, MDNode) else ""
    return _demangle(label.removeprefix("p1 ")) if label.startswith("p1 ") else ""


def _label(type: MDNode) -> str:
    label = type.operands[0] if type.operands else None
    return label.value if isinstance(label, MDString) else ""


def _demangle(text: str) -> str:
    """Empty for all but plain names: the instances of a template have no layout in common."""
    start = _MANGLED_START.match(text)
    if start is None:
        return ""
    names, at = ["std"] if start[1] else [], start.end()
    while (length := _LENGTH.match(text, at)) is not None:
        at = length.end() + int(length[0])
        names.append(text[length.end() : at])
    return "::".join(names) if text[at:] in ("", "E") else ""
