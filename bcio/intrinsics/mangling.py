"""The suffixes by which an intrinsic's name states its types, as in `llvm.memset.p0i8.i64`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from bcio.ir.types import (
    ArrayType,
    FunctionType,
    IntegerType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
)
from bcio.releases import Release
from bcio.releases.generated import spans

_PLAIN: Final = {
    "void": "isVoid",
    "metadata": "Metadata",
    "half": "f16",
    "bfloat": "bf16",
    "float": "f32",
    "double": "f64",
    "x86_fp80": "f80",
    "fp128": "f128",
    "ppc_fp128": "ppcf128",
    "x86_mmx": "x86mmx",
    "x86_amx": "x86amx",
}


def suffix_for(types: Iterable[Type], release: Release) -> str:
    """What follows an intrinsic's name when it is overloaded on these types, such as ".p0.i64"."""
    return "".join(["." + mangle(type, release) for type in types])


def mangle(type: Type, release: Release) -> str:
    """The suffix for `type`, without its dot."""
    if isinstance(type, IntegerType):
        return f"i{type.width}"
    if isinstance(type, StructType) and not type.is_literal:
        return f"s_{type.name}s" if spans.DELIMITED_STRUCT_SUFFIXES.has(release) else type.name
    parts = []
    for subtype in type.subtypes:
        parts.append(mangle(subtype, release))
    inner = "".join(parts)
    if isinstance(type, PointerType):
        return f"p{type.address_space}{inner}"
    if isinstance(type, ArrayType):
        return f"a{type.count}{inner}"
    if isinstance(type, VectorType):
        return f"{'nxv' if type.is_scalable else 'v'}{type.count}{inner}"
    if isinstance(type, StructType):
        return f"sl_{inner}s"
    if isinstance(type, FunctionType):
        return f"f_{inner}{'vararg' if type.is_vararg else ''}f"
    if isinstance(type, TargetType):
        return "_".join([f"t{type.name}", *parts, *map(str, type.integers)]) + "t"
    # A byte type is mangled as it is spelled.
    return _PLAIN.get(type.kind) or str(type)
