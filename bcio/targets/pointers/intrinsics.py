"""The pointer types that intrinsics take in releases with typed pointers, and their names."""

from __future__ import annotations

import re
from typing import Final

from bcio.errors import IRError, TargetError
from bcio.intrinsics.mangling import mangle, suffix_for
from bcio.intrinsics.patterns import Pattern
from bcio.intrinsics.signature import (
    IntrinsicSignature,
    chosen_positions,
    patterns_of,
    pointed_vector,
    positions_of,
)
from bcio.intrinsics.table import find_intrinsic
from bcio.ir.types import FunctionType, PointerType, StructType, Type
from bcio.releases import OLDEST, Release
from bcio.targets.pointers.erasure import with_pointee

#: These are declared to take any pointer, but the verifier, a code generator or NVVM wants more.
_ACCESSES_ITS_VALUE: Final = re.compile(
    r"llvm\.(nvvm\.(ld[gu]|atomic)\.|amdgcn\.((flat\.|global\.)?atomic\.|ds\.f)"
    r"|(masked|vp)\.(load|store)$)"
)


def opaque_name(name: str, typed: FunctionType, opaque: FunctionType, release: Release) -> str:
    """What the intrinsic `name` is called once its type is `opaque`."""
    base, overloaded = _split_name(name, _positions(typed), release)
    return _join_name(base, overloaded, _positions(opaque), release)


def typed_intrinsic(
    name: str, opaque: FunctionType, wish: FunctionType, release: Release
) -> tuple[str, FunctionType]:
    """The name and type in `release`, which is `wish` as far as the intrinsic leaves a choice."""
    intrinsic = find_intrinsic(name, release)
    signature = None if intrinsic is None else intrinsic.signature_in(release)
    types = None if signature is None else positions_of(signature, wish)
    if intrinsic is None or signature is None or types is None:
        base, overloaded = _split_name(name, _positions(opaque), release)
        return _join_name(base, overloaded, _positions(wish), release), wish
    _settle_choices(intrinsic.name, signature, types)
    overloaded = chosen_positions(signature)
    chosen = [types[position] for position in overloaded]
    pairs = zip(patterns_of(signature), types, strict=True)
    types = [_prescribed(pattern, type, chosen, name, release) for pattern, type in pairs]
    count = len(types) - len(wish.parameters)
    is_single = count == 1 and not _is_tuple(wish.result)
    if not is_single:
        types[:count] = wish.result.subtypes
    typed = FunctionType.get(types[0] if is_single else wish.result, types[count:], wish.is_vararg)
    return _join_name(intrinsic.name, overloaded, types, release), typed


def _settle_choices(name: str, signature: IntrinsicSignature, types: list[Type]) -> None:
    """Give their pointees to the overloaded pointers that cannot point to just anything."""
    overloaded = chosen_positions(signature)
    addresses = [at for at in overloaded if at < 2 and isinstance(types[at], PointerType)]
    if addresses and _ACCESSES_ITS_VALUE.match(name):
        # The value is the result, or else the first parameter that is not the address.
        at = addresses[-1]
        types[at] = with_pointee(types[at], types[1 - at])
    for number, at in enumerate(overloaded):
        vector = pointed_vector(signature, number)
        if vector is not None and isinstance(types[at].scalar, PointerType):
            types[at] = with_pointee(types[at], types[overloaded[vector]].scalar)


def _prescribed(
    pattern: Pattern, type: Type, chosen: list[Type], name: str, release: Release
) -> Type:
    pointer = type.scalar
    if not isinstance(pointer, PointerType):
        return type
    try:
        wanted = pattern.build(type.context, chosen, has_pointees=True).scalar
    except IRError:
        # A declaration with a wrong signature is the verifier's business.
        return type
    if not isinstance(wanted, PointerType) or wanted.pointee is None:
        return type
    if wanted.address_space != pointer.address_space:
        raise TargetError(
            f"in {release}, @{name} takes a pointer into address space {wanted.address_space}, "
            f"not {pointer.address_space}"
        )
    return with_pointee(type, wanted.pointee)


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
    return base + suffix_for([types[position] for position in overloaded], release)
