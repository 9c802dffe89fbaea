"""The pointer types that intrinsics take in releases with typed pointers, and their names.

`tools/generate_pointer_intrinsics.py` writes `intrinsic_pointers.txt`. A row has a name, and then
`version:shape` for each release that changed it. A shape has a rule for each result and parameter:

    -        nothing is prescribed          =2    the type at position 2
    to2      points to the type at 2        of2   points to the element type of the vector at 2
    f32@1    points to `float` (mangled), in address space 1 if one is given

A leading `+` means that the type is mangled into the name. An intrinsic with no row takes `i8*`.
"""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import TargetError
from bcio.ir.types import FunctionType, PointerType, StructType, Type
from bcio.records.intrinsic_names import find_intrinsic
from bcio.releases import OLDEST, Release
from bcio.targets.pointers.erasure import with_pointee
from bcio.targets.pointers.mangling import mangle, parse_mangled
from bcio.targets.tables import ReleaseTable

_TABLE: Final = ReleaseTable(__package__, "intrinsic_pointers.txt")
_REFERENCE: Final = re.compile(r"(=|to|of)(\d+)")


def opaque_name(name: str, typed: FunctionType, opaque: FunctionType, release: Release) -> str:
    """What the intrinsic `name` is called once its type is `opaque`."""
    base, overloaded = _split_name(name, _positions(typed), release)
    return _join_name(base, overloaded, _positions(opaque), release)


def typed_intrinsic(
    name: str, opaque: FunctionType, wish: FunctionType, release: Release
) -> tuple[str, FunctionType]:
    """The name and type in `release`, which is `wish` as far as the intrinsic leaves a choice."""
    types = _positions(wish)
    rules = _rules_for(name, release)
    if rules is None or len(rules[1]) != len(types):
        base, overloaded = _split_name(name, _positions(opaque), release)
        return _join_name(base, overloaded, types, release), wish
    base, shape = rules
    # A rule may refer to a position that has a rule of its own, but to none further.
    for _ in range(2):
        types = [
            _apply(rule.lstrip("+"), at, types, name, release) for at, rule in enumerate(shape)
        ]
    overloaded = [position for position, rule in enumerate(shape) if rule.startswith("+")]
    count = len(types) - len(wish.parameters)
    result = types[0] if count == 1 and not _is_tuple(wish.result) else wish.result
    signature = FunctionType.get(result, types[count:], wish.is_vararg)
    return _join_name(base, overloaded, _positions(signature), release), signature


def _is_tuple(type: Type) -> bool:
    return isinstance(type, StructType) and type.is_literal


def _positions(type: FunctionType) -> list[Type]:
    """Each result, since several come as a struct, and then the parameters."""
    if _is_tuple(type.result):
        return [*type.result.subtypes, *type.parameters]
    return list(type.parameters if type.result.kind == "void" else type.subtypes)


def _split_name(name: str, types: list[Type], release: Release) -> tuple[str, list[int]]:
    """The name without its suffixes, and the position of the type that each spells."""
    overloaded: list[int] = []
    # An unnamed struct among the types adds a number, to tell the declarations apart.
    if "s_s" in name:
        name = re.sub(r"\.\d+$", "", name)
    for position in reversed(range(len(types))):
        for style in (release, OLDEST):
            suffix = "." + mangle(types[position], style)
            if name.endswith(suffix):
                name = name.removesuffix(suffix)
                overloaded.insert(0, position)
                break
    return name, overloaded


def _join_name(base: str, overloaded: list[int], types: list[Type], release: Release) -> str:
    return ".".join([base, *[mangle(types[position], release) for position in overloaded]])


def _apply(rule: str, position: int, types: list[Type], name: str, release: Release) -> Type:
    type = types[position]
    pointer = type.scalar
    if rule in ("", "-") or not isinstance(pointer, PointerType):
        return type
    reference = _REFERENCE.fullmatch(rule)
    if reference is None:
        spelling, _, space = rule.partition("@")
        if space and int(space) != pointer.address_space:
            raise TargetError(
                f"in {release}, @{name} takes a pointer into address space {space}, "
                f"not {pointer.address_space}"
            )
        pointee = parse_mangled(spelling, type.context)
        assert pointee is not None
    else:
        pointee = types[int(reference[2])]
        if reference[1] == "=":
            return pointee
        if reference[1] == "of":
            pointee = pointee.scalar
    return with_pointee(type, pointee)


def _rules_for(name: str, release: Release) -> tuple[str, list[str]] | None:
    intrinsic = find_intrinsic(name)
    if intrinsic is None:
        return None
    shape = _TABLE.entry(intrinsic.name.removeprefix("llvm."), release)
    return (intrinsic.name, shape.split(",")) if shape else None
