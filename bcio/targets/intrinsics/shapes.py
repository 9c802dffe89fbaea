"""Fitting a call to the signature that the target gives its intrinsic.

`tools/generate_signatures.py` writes `changed_signatures.txt`. It has a row for each intrinsic
whose signature is not the same in all releases from 5 on. An entry is `results/parameters`. A type
is a word such as `v4i32` or `p1`; the number of a type that the caller chooses, and that the name's
suffix states; or `*` for one that follows from those.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Final, NamedTuple

from bcio.ir.operand_rules import can_cast
from bcio.ir.types import PointerType, StructType, Type
from bcio.records.intrinsic_names import family_of, is_machine_specific
from bcio.releases import OLDEST, Release
from bcio.targets.conversion import Conversion
from bcio.targets.intrinsics.site import Site
from bcio.targets.pointers.mangling import mangle, parse_mangled
from bcio.targets.tables import ReleaseTable

if TYPE_CHECKING:
    from bcio.targets.intrinsics.lowering import IntrinsicEmitter

_TABLE: Final = ReleaseTable(__package__, "changed_signatures.txt")
_POINTEE: Final = re.compile(r"(p\d+).*")


class _Shape(NamedTuple):
    results: list[str]
    parameters: list[str]
    is_vararg: bool


def results_of(result: Type) -> tuple[Type, ...]:
    if isinstance(result, StructType):
        return result.elements
    return () if result.kind == "void" else (result,)


def word_for(type: Type) -> str:
    """Mangled, but without what a pointer points to, which `pointers/intrinsics.py` sees to."""
    word = mangle(type, OLDEST)
    return _POINTEE.sub(r"\1", word) if isinstance(type.scalar, PointerType) else word


def has_changed(conversion: Conversion, name: str) -> bool:
    """`name` has no `llvm.` and no suffix."""
    shape = _shape_in(name, conversion.target)
    return shape is not None and shape != _shape_in(name, conversion.source)


def fit(e: IntrinsicEmitter, site: Site) -> None:
    """Give the call the target's types and suffix, where that takes no more than bitcasts."""
    conversion = e.conversion
    shape = _shape_in(site.name, conversion.target)
    if shape is None or not has_changed(conversion, site.name):
        return
    types = _fitted_types(shape, site)
    if types is None:
        _report_misfit(conversion, site)
        return
    words = shape.results + shape.parameters
    chosen = {int(word): type for word, type in zip(words, types, strict=True) if word.isdigit()}
    site.suffix = e.suffix(*[chosen[number] for number in sorted(chosen)])
    if len(shape.results) == 1 and types[0] is not results_of(site.result)[0]:
        site.set_result(types[0])
    for index, type in enumerate(types[len(shape.results) :]):
        if type is not site.arguments[index].type:
            site.set_argument(index, e.cast("bitcast", site.arguments[index], type))


def _fitted_types(shape: _Shape, site: Site) -> list[Type] | None:
    """Those of the results and then of the parameters. None if the call cannot have the shape."""
    results = results_of(site.result)
    arguments = site.arguments[: len(shape.parameters)] if shape.is_vararg else site.arguments
    if (len(results), len(arguments)) != (len(shape.results), len(shape.parameters)):
        return None
    old_types = [*results, *[argument.type for argument in arguments]]
    types = []
    chosen: dict[str, Type] = {}
    for position, word in enumerate(shape.results + shape.parameters):
        old = old_types[position]
        new = _type_for(word, old, chosen)
        # A machine's registers hold bits, whichever type a release saw fit to give them.
        is_member = position < len(results) and isinstance(site.result, StructType)
        may_cast = is_machine_specific(site.full_name) and not is_member
        if new is None or not (new is old or (may_cast and can_cast("bitcast", old, new))):
            return None
        types.append(new)
    return types


def _type_for(word: str, old: Type, chosen: dict[str, Type]) -> Type | None:
    if word.isdigit():
        return old if chosen.setdefault(word, old) is old else None
    return old if word in ("*", word_for(old)) else parse_mangled(word, old.context)


def _report_misfit(conversion: Conversion, site: Site) -> None:
    name, target = site.full_name, conversion.target
    # Only for x86 does LLVM's reader upgrade every older form.
    if family_of(name) != "x86" or target.version < conversion.source.version:
        raise conversion.refusal(f"it gives the intrinsic `{name}` another signature")
    conversion.losses.add(f"the signature of `{name}`, which {target} must upgrade as it reads")


@cache
def _shape_in(name: str, release: Release) -> _Shape | None:
    text = _TABLE.entry(name, release)
    if not text:
        return None
    results, parameters = [re.findall(r"\w+|\*", part) for part in text.split("/")]
    return _Shape(results, parameters, text.endswith("..."))
