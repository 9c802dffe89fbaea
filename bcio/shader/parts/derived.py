"""All the derived parts of a shader, and how they take the place of those in a container."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Final, NamedTuple

from construct import ConstructError

from bcio.containers import dxbc_layouts
from bcio.containers.dxbc import Container
from bcio.errors import TargetError
from bcio.shader.flags import Usage, features_of
from bcio.shader.metadata import OLD_COMPILER, PATCH_CONSTANTS, STAGES
from bcio.shader.parts.pipeline import pipeline_part
from bcio.shader.parts.runtime_data import plain_name, runtime_part
from bcio.shader.parts.signatures import signature_part
from bcio.shader.parts.subobjects import Subobject, read_subobjects

_SIGNATURES: Final = ("ISG1", "OSG1", "PSG1")
DERIVED: Final = ("SFI0", *_SIGNATURES, "PSV0", "RDAT")
_NEWEST_VALIDATOR: Final = (1, 9)


class Quirks(NamedTuple):
    """How builds of DXC differ for one validator version. Each rejects the other's parts."""

    #: Snapshots of 1.7 repeat a semantic's name in a signature, as all did before.
    repeats_names: bool = False
    #: Older builds fill in the dependency tables of a geometry shader's last stream only.
    fills_one_stream: bool = False
    #: Snapshots of 1.7 say that a function which annotates a handle needs shader model 6.6.
    counts_annotations: bool = False


_RELEASED: Final = Quirks()
_SNAPSHOT: Final = Quirks(repeats_names=True, fills_one_stream=True, counts_annotations=True)


def derived_parts(
    usage: Usage, subobjects: Sequence[Subobject] = (), quirks: Quirks = _RELEASED
) -> dict[str, bytes]:
    """In DXC's order."""
    declared = usage.declared
    if unknown := [entry.stage for entry in declared.entries if entry.stage not in STAGES]:
        raise TargetError(f"an entry point has stage {unknown[0]}, which bcio does not know")
    parts = {"SFI0": dxbc_layouts.FEATURES.build(features_of(declared.flags))}
    shares_names = not quirks.repeats_names and not declared.is_validated_before(7)
    try:
        if declared.is_library:
            return parts | {"RDAT": runtime_part(usage, subobjects, quirks.counts_annotations)}
        for side, name in enumerate(_SIGNATURES):
            if side != PATCH_CONSTANTS or declared.entries[0].signatures[side]:
                parts[name] = signature_part(declared, side, shares_names)
        return parts | {"PSV0": pipeline_part(usage, quirks.fills_one_stream)}
    except ConstructError as error:
        field = str(error.path).rpartition(" ")[2]
        raise TargetError(f"the shader's metadata has a `{field}` that no part can hold") from None


def subobjects_of(container: Container) -> list[Subobject]:
    part = container.find("RDAT")
    return [] if part is None else read_subobjects(part.data)


def with_derived_parts(
    container: Container, now: Usage, before: Usage | None, renamed: Mapping[str, str]
) -> Container:
    """`before` is the container's own program. A part that the edit does not reach is kept."""
    held = {name: part.data for name in DERIVED if (part := container.find(name))}
    subobjects = subobjects_of(container)
    quirks, old = _match(before, subobjects, held) if before else (_quirks_of_compiler(now), {})
    names = {plain_name(was): plain_name(name) for was, name in renamed.items()}
    new = derived_parts(now, [s.renamed(names) for s in subobjects], quirks)
    for name in DERIVED:
        if new.get(name) == old.get(name):
            continue
        if name in held and held[name] != old.get(name):
            raise TargetError(
                f"the edit changes the {name} part, but the container's is not the one that bcio "
                "derives from its program; --new-container makes all such parts anew"
            )
        if name not in held and now.declared.validator_version > _NEWEST_VALIDATOR:
            raise TargetError(f"bcio does not know the {name} part of so new a validator")
        container = container.with_part(name, new[name]) if name in new else container.without(name)
    return container


def _match(
    usage: Usage, subobjects: Sequence[Subobject], held: dict[str, bytes]
) -> tuple[Quirks, dict[str, bytes]]:
    """The quirks that give a container's parts, or else those of its compiler; and their parts."""
    likely = _quirks_of_compiler(usage)
    others = [Quirks(*each) for each in product([False, True], repeat=len(Quirks._fields))]
    for quirks in dict.fromkeys([likely, *others]):
        if (made := derived_parts(usage, subobjects, quirks)) == held:
            return quirks, made
    return likely, derived_parts(usage, subobjects, likely)


def _quirks_of_compiler(usage: Usage) -> Quirks:
    is_old = usage.declared.is_validated_before(8) and usage.declared.compiler == OLD_COMPILER
    return _SNAPSHOT if is_old else _RELEASED
