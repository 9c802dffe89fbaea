"""Stating a function's attributes in the words of its release, and merging them on inlining."""

from __future__ import annotations

from typing import Final

from bcio.analysis.effects import (
    ARGUMENT_MEMORY,
    INACCESSIBLE_MEMORY,
    READS,
    WRITES,
)
from bcio.ir.attributes import Attribute, AttributeSet
from bcio.ir.functions import Function
from bcio.records.generated.attributes import BY_NAME
from bcio.releases import Release
from bcio.releases.generated import spans

# The older keywords, each with all that it allows, the strictest first. One of each may stand.
_OLD_ACCESSES: Final = {"readnone": 0, "readonly": READS, "writeonly": WRITES}
_OLD_PLACES: Final = {
    "argmemonly": ARGUMENT_MEMORY,
    "inaccessiblememonly": INACCESSIBLE_MEMORY,
    "inaccessiblemem_or_argmemonly": ARGUMENT_MEMORY | INACCESSIBLE_MEMORY,
}
MEMORY_KINDS: Final[tuple[str, ...]] = ("memory", *_OLD_ACCESSES, *_OLD_PLACES)

_PROTECTORS: Final = ("sspreq", "sspstrong", "ssp")
# The caller needs these if the callee has them.
_INHERITED: Final = """
    null_pointer_is_valid null-pointer-is-valid noimplicitfloat speculative_load_hardening
    no-jump-tables probe-stack stack-probe-size
""".split()
# The caller keeps these only if the callee has them too.
_KEPT_IF_SHARED: Final = """
    mustprogress less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math
    unsafe-fp-math approx-func-fp-math
""".split()
VECTOR_WIDTH: Final = "min-legal-vector-width"
_FEATURES: Final = "target-features"


def with_memory(attributes: AttributeSet, access: int, release: Release) -> AttributeSet:
    """The set with as much as the release can say of `access`, which is `MemoryEffects` bits."""
    rest = attributes.remove(*MEMORY_KINDS)
    if spans.MEMORY_ATTRIBUTE.has(release):
        return rest.add(Attribute.get(attributes.context, "memory", access))
    for table in [_OLD_ACCESSES, _OLD_PLACES] if access else [_OLD_ACCESSES]:
        fitting = [
            name for name in table if not access & ~table[name] and BY_NAME[name].has(release)
        ]
        rest = rest.add(*fitting[:1])
    return rest


def missing_feature(caller: Function, callee: Function) -> str | None:
    """A target feature that the callee's code may use, and that the caller's machine lacks.

    A caller that names no machine is compiled for whatever the code generator is told.
    """
    own = caller.attributes.function
    ours, theirs = own.string(_FEATURES), callee.attributes.function.string(_FEATURES)
    if theirs is None or theirs == ours or (ours is None and "target-cpu" not in own):
        return None
    present = (ours or "").split(",")
    return next((e for e in theirs.split(",") if e.startswith("+") and e not in present), None)


def merge_for_inlining(caller: Function, callee: Function) -> None:
    """Make the caller's attributes right for the callee's code too."""
    own, other = caller.attributes.function, callee.attributes.function
    for name in _INHERITED:
        found = other.find(name)
        if found is not None and found.value != "false" and own.string(name) in (None, "false"):
            own = own.add(found)
    for name in _KEPT_IF_SHARED:
        if name in own and own.find(name) is not other.find(name) and own.string(name) != "false":
            own = own.remove(name)
    # A caller with no stack protector may be the code that sets up the guard.
    if any(name in own for name in _PROTECTORS):
        strongest = next(name for name in _PROTECTORS if name in own or name in other)
        own = own if strongest in own else own.remove(*_PROTECTORS).add(strongest)
    ours, theirs = own.string(VECTOR_WIDTH) or "", other.string(VECTOR_WIDTH) or ""
    if ours.isdecimal() and not theirs.isdecimal():
        own = own.remove(VECTOR_WIDTH)
    elif ours.isdecimal() and int(theirs) > int(ours):
        own = own.add(Attribute.string(own.context, VECTOR_WIDTH, theirs))
    caller.attributes = caller.attributes.with_function(own)
