"""The suffixes by which an intrinsic's name states its types, as in `llvm.memset.p0i8.i64`."""

from __future__ import annotations

import re
from typing import Final

from bcio.ir.context import Context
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
from bcio.releases import OLDEST, Release

#: Before this version, a named struct is mangled as its bare name.
_DELIMITS_STRUCTS: Final = 500
_NESTED: Final = re.compile(r"([pv])(\d+)(.+)")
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


def mangle(type: Type, release: Release) -> str:
    """The suffix for `type`, without its dot."""
    if isinstance(type, IntegerType):
        return f"i{type.width}"
    if isinstance(type, StructType) and not type.is_literal:
        return f"s_{type.name}s" if release.version >= _DELIMITS_STRUCTS else type.name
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
    return _PLAIN.get(type.kind, type.kind)


def parse_mangled(word: str, context: Context) -> Type | None:
    """Numbers, `{}`, and fixed vectors of and typed pointers to these. None for any other type."""
    nested = _NESTED.fullmatch(word)
    if nested is not None:
        inner = parse_mangled(nested[3], context)
        make = PointerType.to if nested[1] == "p" else VectorType.get
        return None if inner is None else make(inner, int(nested[2]))
    if word.startswith("i"):
        return IntegerType.get(context, int(word[1:]))
    others = (context.half, context.bfloat, context.float, context.double, context.x86_mmx)
    choices = (*others, StructType.get(context, []))
    return next((each for each in choices if mangle(each, OLDEST) == word), None)
