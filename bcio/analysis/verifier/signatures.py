"""Matching the type of an intrinsic against its signature.

In a signature, `int`, `float` (both also as vectors), `vector`, `pointer` and `any` stand for any
such type, and are numbered from 0 as they come. The other words are:

- `$0`: that type again; `element0`: its element; `half0`: half as long a vector;
- `mask0`, `pointers0`: as many `i1`s or pointers as it has elements;
- `ptr`: `ptr` or `i8*`; `ref`: any pointer in address space 0;
- `...`: variable arguments; anything else: the type of that name.

Several results are a struct, and none is `void`.
"""

# build: interpret

from __future__ import annotations

import re
from typing import Final

from bcio.analysis.verifier.checker import Checker
from bcio.analysis.verifier.signature_table import TABLE
from bcio.analysis.verifier.types import is_integral, points_to
from bcio.ir.functions import Function
from bcio.ir.operand_rules import address_space, lanes_of
from bcio.ir.result_types import is_floating
from bcio.ir.types import FunctionType, IntegerType, PointerType, StructType, Type, VectorType
from bcio.records.intrinsic_names import find_intrinsic
from bcio.releases import OLDEST, Release

_ROW: Final = re.compile(r"^(?:([\d.]+)> )?(.*?) ?\((.*)\): (.*)$", re.MULTILINE)
_ALTERNATIVES: Final = re.compile(r"\{([^}]*)\}")
_OVERLOADED: Final = ("int", "float", "vector", "pointer", "any")
_DERIVED: Final = ("$", "element", "half", "mask", "pointers")


class Signature:
    def __init__(self, since: Release, results: str, parameters: str) -> None:
        self.since = since
        self.results = results.split()
        self.is_vararg = parameters.endswith("...")
        self.parameters = parameters.removesuffix("...").split()
        self.text = f"{', '.join(self.results) or 'void'} ({', '.join(parameters.split())})"

    def matches(self, type: FunctionType) -> bool:
        result = type.result
        results: tuple[Type, ...] = () if result.kind == "void" else (result,)
        if len(self.results) > 1 and isinstance(result, StructType):
            results = result.elements
        elif self.results == ["any"]:
            results = (result,)
        if (
            len(results) != len(self.results)
            or len(type.parameters) != len(self.parameters)
            or type.is_vararg != self.is_vararg
        ):
            return False
        pairs = list(zip(self.results + self.parameters, results + type.parameters, strict=True))
        chosen = [each for word, each in pairs if word in _OVERLOADED]
        return all(_fits(word, each, chosen) for word, each in pairs)


def _fits(word: str, type: Type, chosen: list[Type]) -> bool:
    if word[:-1] in _DERIVED:
        return _is_derived(word[:-1], type, chosen[int(word[-1])])
    if word == "int":
        return is_integral(type)
    if word == "float":
        return is_floating(type)
    if word == "ptr" or word == "ref":
        is_plain = isinstance(type, PointerType) and type.address_space == 0
        return is_plain and (word == "ref" or points_to(type, type.context.i8))
    name = f"i{type.width}" if isinstance(type, IntegerType) else type.kind
    return word == "any" or word == name


def _is_derived(relation: str, type: Type, model: Type) -> bool:
    if relation == "$":
        return type is model
    if relation == "element":
        return isinstance(model, VectorType) and type is model.element
    if relation == "half":
        return type.scalar is model.scalar and 2 * lanes_of(type) == lanes_of(model)
    is_suited = type.scalar is type.context.i1 if relation == "mask" else address_space(type) >= 0
    return is_suited and lanes_of(type) == lanes_of(model)


_signatures: Final[dict[str, list[Signature]]] = {}


def all_signatures() -> dict[str, list[Signature]]:
    """By the intrinsic's name, the newest first."""
    if not _signatures:
        found: dict[str, list[Signature]] = {}
        for since, results, parameters, names in _ROW.findall(TABLE):
            signature = Signature(Release.get(since) if since else OLDEST, results, parameters)
            for name in expand_names(names):
                found.setdefault(name, []).insert(0, signature)
        _signatures.update(found)
    return _signatures


def signatures_of(name: str, release: Release) -> list[Signature]:
    """The current one, and then the earlier ones, which LLVM mostly upgrades as it reads."""
    known = all_signatures().get(name, [])
    return [signature for signature in known if signature.since.version <= release.version]


def expand_names(patterns: str) -> list[str]:
    """The full names that words such as `{s,u}max` stand for."""
    names = []
    for pattern in patterns.split():
        expanded = ["llvm."]
        for position, part in enumerate(_ALTERNATIVES.split(pattern)):
            endings = part.split(",") if position % 2 else [part]
            expanded = [start + ending for start in expanded for ending in endings]
        names += expanded
    return names


def intrinsic_name(checker: Checker, function: Function) -> str:
    """Without type suffixes; empty if the module's release has no such intrinsic."""
    name = checker.intrinsic_names.get(function)
    if name is None:
        found = find_intrinsic(function._name, checker.release)
        name = checker.intrinsic_names[function] = "" if found is None else found.name
    return name
